package security

import (
	"slices"
	"strings"
	"testing"

	"github.com/uetnic/uetnic/fabric"
	"github.com/uetnic/uetnic/host/uet"
	"github.com/uetnic/uetnic/sim"
	"github.com/uetnic/uetnic/wire"
)

// resealed returns a card's frame as that card would seal it in a domain. The cards joined the domains in the order of their SDIs.
func (b *bench) resealed(frame []byte, sdi uint32) []byte {
	sealed, plain := b.read(frame)
	keys := slices.DeleteFunc(b.keys(), func(e wire.KeyLogEntry) bool { return e.Source != sealed.Source() })
	header := *sealed.TSS
	header.SDI = sdi
	return marshal(plain.Seal(header, keys[sdi-1].Key))
}

// Each kind of packet is taken off the link, and comes in other forms with the same headers. Only that of its own domain may act.
func TestAPDCTakesNoPlaintextAndNothingFromAnotherDomain(t *testing.T) {
	// A long round trip keeps probes and resends away.
	cfg := sim.Config{Congestion: credited}
	cfg.Timing.NetworkRoundTrip, cfg.Timing.IdleTime = 200*us, us
	b := newBench(t, cfg)
	b.join(2, fixedKey(2))
	s := b.newStream(b.pair(uet.EndpointConfig{}), 4*kib)
	a, fetched := s.ends[0], blank(100)
	write := func() { s.post(4 * kib) }
	forms := []string{" with a CRC", " without one", " in the other domain", " in its own"}
	for _, c := range []struct {
		kind  string
		start func()
		acted func() bool
		ends  int // operations
	}{
		{"request", write, func() bool { return !isBlank(s.mem) }, 1},
		{"ACK", write, func() bool { return len(a.done) > 0 }, 1},
		{trimNack, write, func() bool { return b.count(b.A, "resends_nack") > 0 }, 1},
		{"read data", func() { b.posted(a.Read(uet.Read{From: a.peer, Data: fetched, Key: s.key})) }, func() bool { return !isBlank(fetched) }, 1},
		{closing, func() {}, func() bool { return b.count(b.B, "pdcs_released") > 0 }, 0},
	} {
		var held record
		trim := b.trimOnce()
		b.filter(func(side int, f *fabric.Frame) fabric.Verdict {
			switch {
			case b.kind(f.Bytes) == c.kind && held.bytes == nil:
				held.bytes = slices.Clone(f.Bytes)
				return fabric.Verdict{Drop: true}
			case c.kind == trimNack:
				return trim(side, f)
			}
			return fabric.Verdict{}
		})
		c.start()
		if !b.poll(b.A.Timing().StaleTime(), func() bool { return held.bytes != nil }) {
			t.Fatalf("no %s was sent", c.kind)
		}
		unopened := b.total("rx_bad_icv", "rx_key_miss", "rx_stale")
		for i, frame := range [][]byte{b.inClear(held.bytes, true), b.inClear(held.bytes, false), b.resealed(held.bytes, 2), b.resealed(held.bytes, 1)} {
			b.inject(held.side(), frame, us)
			b.pass(10 * us)
			expect(t, c.kind+forms[i]+" acted", c.acted(), i == 3)
		}
		expect(t, "sealed frames that did not open", b.total("rx_bad_icv", "rx_key_miss", "rx_stale"), unopened)
		b.succeed(a, c.ends)
	}
}

func TestAnEndpointRefusesAMemberOfAnotherDomain(t *testing.T) {
	b := newBench(t, sim.Config{})
	first, second := b.pair(uet.EndpointConfig{}), b.join(2, fixedKey(2))

	// Each knows the other's address and memory key, and both cards hold the keys of both domains.
	strangers := [2]*end{b.open(0, uet.EndpointConfig{}), b.open(1, uet.EndpointConfig{Domain: second[1].Domain()})}
	b.connect(strangers)
	x := b.newExchange(strangers, 0)
	landed := x.watch()
	x.start()
	for side, e := range strangers {
		for _, c := range b.take(e, 5) {
			expectIs(t, c.Kind.String(), c.Err, uet.ErrRefused)
		}
		expect(t, "the memory is untouched", isBlank(x.mem[side][:offeredAt]), true)
	}
	expect(t, "bytes written", *landed, 0)
	expect(t, "events and atomics", b.total("events", "atomics_done"), 0)
	b.newExchange(first, 1).run()
	b.newExchange(second, 2).run()
}

func TestRUDIAndUUDNeedBothEndpointsToBeReplayable(t *testing.T) {
	b := newBench(t, sim.Config{})
	from := b.open(0, uet.EndpointConfig{Replayable: true})
	for _, replayable := range []bool{false, true} {
		to := b.open(1, uet.EndpointConfig{Replayable: replayable})
		b.connect([2]*end{from, to})
		peers := map[uet.Mode]*uet.Peer{}
		for _, mode := range []uet.Mode{uet.RUDI, uet.UUD} {
			_, err := to.Connect(from.Address(), uet.Delivery(mode))
			if (err == nil) != replayable || err != nil && !strings.Contains(err.Error(), "Replayable") {
				t.Errorf("with Replayable %v, connecting gave %v", replayable, err)
			}
			peers[mode], err = from.Connect(to.Address(), uet.Delivery(mode))
			must(t, err)
		}

		written, received, fetched := blank(100), blank(100), blank(100)
		const access = uet.RemoteWrite | uet.RemoteRead | uet.Idempotent
		b.posted(to.Receive(uet.Receive{Data: received}))
		b.posted(from.Write(uet.Write{To: peers[uet.RUDI], Data: pattern(100, 0), Key: b.register(to, written, access).Key()}))
		b.posted(from.Read(uet.Read{From: peers[uet.RUDI], Data: fetched, Key: b.register(to, pattern(100, 1), access).Key()}))
		b.posted(from.Send(uet.Send{To: peers[uet.UUD], Data: pattern(100, 2)}))
		for _, c := range b.take(from, 3) {
			if replayable || c.Kind == uet.KindSend { // a datagram's sender hears nothing
				must(t, c.Err)
			} else {
				expectIs(t, c.Kind.String(), c.Err, uet.ErrRefused)
			}
		}
		b.pass(5 * us)
		expect(t, "the write, the datagram and the read came", [3]bool{!isBlank(written), !isBlank(received), !isBlank(fetched)},
			[3]bool{replayable, replayable, replayable})
	}
}
