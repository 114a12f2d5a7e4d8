package faults

import (
	"encoding/binary"
	"testing"

	"github.com/uetnic/uetnic/host/uet"
	"github.com/uetnic/uetnic/sim"
)

// sixteens is an endpoint whose every queue has 16 entries.
var sixteens = uet.EndpointConfig{Depth: 16, MaxReceives: 16, InboxEvents: 16, InboxBytes: 16 * kib}

func TestAFullCompletionQueueSaysTryAgainAndHoldsThePeerOff(t *testing.T) {
	const writes, slots, doomed = 100, 16, 3
	r := newRig(t, sim.Config{Timing: impatient})
	small, peer := r.open(r.A.Card, sixteens), r.open(r.B.Card, uet.EndpointConfig{})
	r.join(small, peer)
	small.asleep = true
	onSmall, onPeer, data := blank(writes), blank(writes), pattern(writes, 0)
	smallKey, peerKey := r.register(small, onSmall, uet.RemoteWrite).Key(), r.register(peer, onPeer, uet.RemoteWrite).Key()
	var out, in []uet.Write
	var receives []uet.Receive
	for i := range uint64(writes) {
		out = append(out, uet.Write{To: small.peer, Data: data[i:][:1], Key: peerKey, Offset: i, Context: i})
		in = append(in, uet.Write{To: peer.peer, Data: data[i:][:1], Key: smallKey, Offset: i, Context: i, Immediate: i, Flags: uet.WithImmediate})
		receives = append(receives, uet.Receive{Data: blank(1), Context: i})
	}
	out[doomed].Offset = writes

	n, err := small.Receive(receives...)
	expect(t, "receives taken", n, slots)
	expectIs(t, "the next receive", err, uet.ErrAgain)
	n, err = small.Write(out...)
	expect(t, "writes taken beside them", n, slots)
	expectIs(t, "the next write", err, uet.ErrAgain)
	r.posted(peer.Write(in...))

	r.pass(r.A.Timing().GiveUpTime() * 3)
	r.deliver(r.a, r.b, pattern(8*kib, 1))
	r.deliver(r.b, r.a, pattern(8*kib, 2))
	if len(peer.done) > slots {
		t.Errorf("%d of the peer's writes have ended, with room for %d", len(peer.done), slots)
	}
	_, err = small.Write(out[slots])
	expectIs(t, "a write before any poll", err, uet.ErrAgain)
	for i := range uint64(slots) {
		expect(t, "cancelled", small.Cancel(i), true)
	}

	small.asleep = false
	postAll(r.bench, small.Write, out[slots:])
	expectEachOnce(t, r.succeed(peer, writes))
	kinds := map[uet.Kind][]uet.Completion{}
	for _, c := range r.take(small, 2*writes+slots) {
		switch {
		case c.Kind == uet.KindReceive:
			expectIs(t, "a receive", c.Err, uet.ErrCancelled)
		case c.Kind == uet.KindWrite && c.Context == doomed:
			expectIs(t, "the write out of bounds", c.Err, uet.ErrRefused)
		case c.Kind == uet.KindRemoteWrite:
			expect(t, "the next immediate data", c.Immediate, uint64(len(kinds[c.Kind])))
			fallthrough
		default:
			must(t, c.Err)
		}
		kinds[c.Kind] = append(kinds[c.Kind], c)
	}
	expect(t, "writes and receives", [2]int{len(kinds[uet.KindWrite]), len(kinds[uet.KindReceive])}, [2]int{writes, slots})
	expectEachOnce(t, kinds[uet.KindWrite])
	expectEachOnce(t, kinds[uet.KindReceive])
	r.expectQuiet()
	expectBytes(t, "the peer's writes", onSmall, data)
	data[doomed] = untouched
	expectBytes(t, "the writes", onPeer, data)
}

// In ROCm/mori#653 counters of different widths were mixed, and an empty queue looked full for ever.
func TestQueuesFillAndDrainAcrossTheEndsOfTheirRings(t *testing.T) { fillAndDrain(t, 512-5) }

func fillAndDrain(t *testing.T, warmUp int) {
	const slots = 256
	r := newRig(t, sim.Config{})
	cfg := uet.EndpointConfig{Depth: slots, InboxEvents: slots, InboxBytes: 16 * kib}
	from, to := r.open(r.A.Card, cfg), r.open(r.B.Card, cfg)
	r.join(from, to)
	next := uint64(0)
	prepare := func(n int) (sends []uet.Send, check func()) {
		got := blank(8 * n)
		for i := range uint64(n) {
			sends = append(sends, uet.Send{To: from.peer, Data: binary.LittleEndian.AppendUint64(nil, next+i), Context: i})
			r.posted(to.Receive(uet.Receive{Data: got[8*i:][:8], Context: i}))
		}
		return sends, func() {
			expectEachOnce(t, r.succeed(from, n))
			expectEachOnce(t, r.succeed(to, n))
			for ; len(got) > 0; got, next = got[8:], next+1 {
				if number := binary.LittleEndian.Uint64(got); number != next {
					t.Fatalf("message %d came in place of %d", number, next)
				}
			}
		}
	}
	sends, check := prepare(warmUp)
	postAll(r.bench, from.Send, sends)
	check()

	for range 4 {
		sends, check := prepare(slots + 1)
		to.asleep = true
		n, err := from.Send(sends...)
		expect(t, "sends that an empty queue takes", n, slots)
		expectIs(t, "one more", err, uet.ErrAgain)
		postAll(r.bench, from.Send, sends[n:])
		r.pass(30 * us)
		expect(t, "sends that an empty inbox takes", len(from.done), slots)
		to.asleep = false
		check()
	}
	r.expectQuiet()
}
