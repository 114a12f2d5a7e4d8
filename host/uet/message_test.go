package uet_test

import (
	"errors"
	"fmt"
	"slices"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/uetnic/uetnic/host/uet"
	"github.com/uetnic/uetnic/sim"
)

func TestSendsOfEverySizeMatchInTheOrderSent(t *testing.T) {
	sizes := []int{0, 70000, 1, 64, 65, 16385, 4096, 4097, 16384, 30001, 8}
	for name, options := range map[string][]uet.Option{
		"rendezvous": nil, "deferrable": {uet.Deferrable()}, "ordered and compact": {uet.Delivery(uet.ROD), uet.Compact()},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, rough, uet.EndpointConfig{InboxEvents: 8, InboxBytes: 32 << 10}, options...)
			mappings := r.A.Bus.Stats().Mappings + r.B.Bus.Stats().Mappings
			for round, room := range []int{80000, 80000, 20000, 0} {
				for i, size := range sizes {
					r.posted(r.a.Send(uet.Send{To: r.a.Peer, Data: pattern(size), Tag: uint64(i), Immediate: uint64(size), Flags: uet.Tagged | uet.WithImmediate}))
				}
				if round%2 == 1 {
					r.until(func() bool { return r.b.Stats().Unexpected == len(sizes) })
				}
				buffers := make([][]byte, len(sizes))
				for i := range buffers {
					buffers[i] = make([]byte, room+1)
					receive := uet.Receive{Data: buffers[i][:room], Ignore: 0xff, Flags: uet.Tagged, Context: uint64(i)}
					if round == 1 {
						receive.Data, receive.List = nil, [][]byte{buffers[i][:5], nil, buffers[i][5:room]}
					}
					r.posted(r.b.Receive(receive))
				}
				sent, received := r.finish(len(sizes), len(sizes))
				slices.SortFunc(received, byContext)
				for i, size := range sizes {
					must(t, sent[i].Err)
					c, placed := received[i], min(size, room)
					if placed < size {
						expectIs(t, c.Err, uet.ErrTruncated)
						c.Err = nil
					}
					expect(t, "completion", c, uet.Completion{
						Context: uint64(i), Kind: uet.KindReceive, Length: placed, Dropped: size - placed,
						Flags: uet.Tagged | uet.WithImmediate, Source: r.A.IP, Rank: 10, Tag: uint64(i), Immediate: uint64(size),
					})
					expectBytes(t, fmt.Sprint("round ", round), buffers[i], append(pattern(size)[:placed], make([]byte, room+1-placed)...))
				}
			}
			expect(t, "stats", [2]uet.Stats{r.a.Stats(), r.b.Stats()}, [2]uet.Stats{})
			expect(t, "mappings", r.A.Bus.Stats().Mappings+r.B.Bus.Stats().Mappings, mappings)
		})
	}
}

func TestReceivesChooseByTagAndRankAndCanBeCancelled(t *testing.T) {
	r := newRig(t, rough, uet.EndpointConfig{MaxReceives: 5})
	var got [5][2]byte
	r.posted(r.b.Receive(
		uet.Receive{Data: got[0][:], Flags: uet.Tagged | uet.FromRank, Tag: 0x12, Rank: 11, Context: 0},
		uet.Receive{Data: got[1][:], Flags: uet.Tagged, Tag: 0x20, Ignore: 0xf, Context: 1},
		uet.Receive{Data: got[2][:], Flags: uet.Tagged | uet.FromRank, Tag: 0x12, Rank: 10, Context: 2},
		uet.Receive{Data: got[3][:], Context: 3},
		uet.Receive{Data: got[4][:], Context: 4},
	))
	_, err := r.b.Receive(uet.Receive{})
	expectIs(t, err, uet.ErrAgain)
	expect(t, "cancelled, and again", [2]bool{r.b.Cancel(3), r.b.Cancel(3)}, [2]bool{true, false})
	r.posted(r.a.Send(
		uet.Send{To: r.a.Peer, Data: []byte("a"), Flags: uet.Tagged | uet.Inject, Tag: 0x12},
		uet.Send{To: r.a.Peer, List: [][]byte{{'b'}, {}, {'c'}}, Flags: uet.Silent},
		uet.Send{To: r.a.Peer, Data: []byte("d"), Flags: uet.Tagged | uet.Inject, Tag: 0x2f},
	))
	r.posted(r.b.Send(uet.Send{To: r.connect(r.b, r.b), Data: []byte("me"), Flags: uet.Tagged | uet.Inject, Tag: 0x12}))
	_, done := r.finish(0, 5)
	expectIs(t, done[0].Err, uet.ErrCancelled)
	expect(t, "buffers", got, [5][2]byte{{'m', 'e'}, {'d'}, {'a'}, {}, {'b', 'c'}})
}

func TestUnexpectedMessagesStopAtTheCapAndNoneIsLost(t *testing.T) {
	const count = 100
	r := newRig(t, rough, uet.EndpointConfig{MaxUnexpected: 5000, InboxEvents: 16})
	for tag := range uint64(count) {
		r.posted(r.a.Send(uet.Send{To: r.a.Peer, Data: []byte{byte(tag)}, Flags: uet.Tagged, Tag: tag}))
	}
	_, err := r.b.Wait(make([]uet.Completion, 1), 200*time.Microsecond)
	expectIs(t, err, uet.ErrStalled)
	expect(t, "stats", r.b.Stats(), uet.Stats{Unexpected: 20, UnexpectedBytes: 20 * 257, Stalled: true, Stalls: 1})
	got := make([]byte, count)
	for i := range got {
		r.posted(r.b.Receive(uet.Receive{Data: got[i : i+1], Flags: uet.Tagged, Ignore: 0xff}))
	}
	r.succeed(count, count)
	expect(t, "in order", slices.IsSorted(got) && len(slices.Compact(got)) == count, true)
}

func TestLargeSendsOutnumberTheDepthAndTheRegions(t *testing.T) {
	const count = 12
	r := newRig(t, sim.Config{Seed: 1}, uet.EndpointConfig{Depth: 2, EagerLimit: 100})
	for _, s := range []*side{r.a, r.b} {
		for range s.Card().Info().Regions - 2 {
			register(t, s.End, nil, uet.RemoteRead)
		}
	}
	source := mmap(t, 2*4096)
	copy(source, pattern(5000))
	must(t, unix.Mprotect(source, unix.PROT_READ))
	var tag uint64
	r.until(func() bool {
		for ; tag < count; tag++ {
			if _, err := r.a.Send(uet.Send{To: r.a.Peer, Data: source[:5000], Flags: uet.Tagged, Tag: tag}); err != nil {
				expectIs(t, err, uet.ErrAgain)
				break
			}
		}
		return r.b.Stats().Unexpected == count
	})
	_, err := r.a.Register(nil, uet.RemoteRead)
	expectIs(t, err, uet.ErrAgain)
	got := make([]byte, count*5000)
	for i := range count {
		r.posted(r.b.Receive(uet.Receive{Data: got[i*5000:][:5000], Flags: uet.Tagged, Tag: uint64(count - 1 - i)}))
	}
	r.succeed(count, count)
	expectBytes(t, "received", got, slices.Repeat(source[:5000], count))
}

func TestARendezvousPassesSendsThatAFullInboxHolds(t *testing.T) {
	r := newRig(t, sim.Config{Seed: 1}, uet.EndpointConfig{Depth: 256, InboxEvents: 4})
	r.posted(r.b.Send(uet.Send{To: r.b.Peer, Data: pattern(50000)}))
	for range 2 { // the second round refills the slots of those that the inbox took
		_, _ = r.a.Send(slices.Repeat([]uet.Send{{To: r.a.Peer, Flags: uet.Inject}}, r.a.Depth())...)
		_, err := r.a.Wait(make([]uet.Completion, 1), 50*time.Microsecond)
		expectIs(t, err, uet.ErrDeadline)
	}
	expect(t, "sends that are held", r.a.InFlight(), r.a.Depth())
	got := make([]byte, 50000)
	r.posted(r.a.Receive(uet.Receive{Data: got}))
	r.until(func() bool { return len(r.a.done) == 1 }, r.a)
	expectBytes(t, "received", got, pattern(50000))
}

func TestALargeSendNeedsAWayBack(t *testing.T) {
	r := newRig(t, sim.Config{Seed: 1, Protection: uet.CRC}, uet.EndpointConfig{})
	must(t, r.Restart(1)) // so that B has never had a peer
	var err error
	r.b.Endpoint, err = r.B.OpenEndpoint(uet.EndpointConfig{})
	must(t, err)
	r.posted(r.a.Send(uet.Send{To: r.a.Peer, Data: pattern(20000)}))
	r.posted(r.b.Receive(uet.Receive{Data: make([]byte, 20000)}))
	r.until(func() bool { return len(r.b.done) == 1 })
	must(t, r.a.Peer.Close())
	sent, received := r.finish(1, 1)
	expectIs(t, sent[0].Err, uet.ErrCancelled)
	expectIs(t, received[0].Err, uet.ErrNoPeer)
}

func TestTheReceiveOfASendThatWasGivenUpFails(t *testing.T) {
	for want, options := range map[error][]uet.Option{uet.ErrRefused: nil, uet.ErrIncomplete: {uet.Deferrable()}} {
		r := newRig(t, rough, uet.EndpointConfig{})
		peer := r.connect(r.a, r.b, options...)
		r.posted(r.a.Send(uet.Send{To: peer, Data: pattern(20000)}))
		r.until(func() bool { return r.b.Stats().Unexpected == 1 })
		must(t, peer.Close())
		got := make([]byte, 20000)
		r.posted(r.b.Receive(uet.Receive{Data: got}))
		_, received := r.finish(1, 1)
		expectIs(t, received[0].Err, want)
		expectBytes(t, "the buffer", got, make([]byte, 20000))
	}
}

func TestDatagramsAndServices(t *testing.T) {
	r := newRig(t, sim.Config{Seed: 1}, uet.EndpointConfig{Replayable: true}, uet.Delivery(uet.UUD))
	got := make([]byte, 20000)
	r.posted(r.b.Receive(uet.Receive{Data: got}))
	r.posted(r.a.Send(uet.Send{To: r.a.Peer, Data: pattern(4096)}))
	_, done := r.succeed(1, 1)
	expectBytes(t, "datagram", got[:done[0].Length], pattern(4096))

	var err error
	r.b.Endpoint, err = r.B.OpenEndpoint(uet.EndpointConfig{JobID: 9, Service: true})
	must(t, err)
	r.posted(r.b.Receive(uet.Receive{Data: got}))
	r.posted(r.a.Send(uet.Send{To: r.connect(r.a, r.b)}))
	done, _ = r.finish(1, 0)
	expectText(t, done[0].Err, "BAD_JOB_ID")
	r.posted(r.a.Send(uet.Send{To: r.connect(r.a, r.b, uet.Absolute()), Data: pattern(20000)}))
	r.succeed(1, 1)
	expectBytes(t, "request", got, pattern(20000))
}

func TestClosingEndsEachOperationOnce(t *testing.T) {
	for _, what := range []string{"peer", "endpoint", "card"} {
		r := newRig(t, rough, uet.EndpointConfig{Depth: 16})
		remote, local := pattern(200000), make([]byte, 200000)
		key, p := register(t, r.b.End, remote, uet.RemoteRead|uet.RemoteWrite).Key(), r.a.Peer
		r.posted(r.a.Send(uet.Send{To: p, Data: pattern(50000), Context: 0}))
		r.posted(r.a.Read(uet.Read{From: p, Data: local, Key: key, Context: 1}))
		r.posted(r.a.Write(uet.Write{To: p, Data: pattern(200000), Key: key, Flags: uet.Silent, Context: 2}))
		r.posted(r.a.NoOp(uet.NoOp{To: p, Flags: uet.Fence, Context: 3}))
		r.posted(r.a.Receive(uet.Receive{Context: 4}))
		r.until(func() bool { return local[0] != 0 })
		must(t, map[string]func() error{"peer": p.Close, "endpoint": r.a.Close, "card": r.A.Close}[what]())
		if what == "peer" {
			r.a.Cancel(4)
		}
		before := slices.Clone(local)
		must(t, r.Sim.Sleep(100*time.Microsecond))
		expectBytes(t, "memory after closing the "+what, local, before)

		done := make([]uet.Completion, 6)
		n, err := r.a.Poll(done)
		must(t, err)
		expect(t, "completions", n, 5)
		slices.SortFunc(done[:n], byContext)
		for i, c := range done[:n] {
			expect(t, "context", c.Context, uint64(i))
			expectIs(t, c.Err, uet.ErrCancelled)
		}
		_, err = r.a.Poll(done)
		expect(t, what+" closed", errors.Is(err, uet.ErrClosed), what != "peer")
	}
}
