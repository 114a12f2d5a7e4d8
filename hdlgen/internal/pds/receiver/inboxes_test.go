package receiver_test

import (
	"testing"

	"github.com/uetnic/uetnic/hdlgen/internal/hdltest"
	"github.com/uetnic/uetnic/hw/abi"
	"github.com/uetnic/uetnic/wire"
)

func TestInboxRoomIsExact(t *testing.T) {
	r := newRig(t, small(128), abi.ProtectCRC)
	r.settings.MTU = 3
	r.enable()
	f := r.open(peer)
	at := func(unit, bytes int) placement { return placement{payloadsOf(pid) + 64*uint64(unit), 56, bytes} }
	r.ask(f.write(1, send, ar, sized(8192)), at(0, 8192))
	r.ask(f.write(2, send, ar, sized(1)), at(128, 1))
	r.nack(f.write(3, send, sized(8129)), wire.NackNoSESMsgAvail, 1)
	r.ask(f.write(3, send, ar, sized(8064)), at(129, 8064))
	r.credit(pid, 0, 256) // one more than was taken
	r.nack(f.write(4, send, sized(65)), wire.NackNoSESMsgAvail, 1)
	r.credit(pid, 0, 1)
	r.ask(f.write(4, send, ar, sized(65)), at(255, 65))

	r.credit(pid, 0, 257)
	r.nack(f.write(5, immediate), wire.NackNoSESMsgAvail, 1)
	r.ignore(f.write(5, datagram))
	r.ask(f.write(6, ar), placementOf(6))
	r.credit(pid, 1, 257)
	r.ask(f.write(5, send, ar), at(1, 8))
	r.equal("another endpoint's inbox", r.one(f.write(7, send, elsewhere)).address, payloadsOf(otherPID))
	r.openEndpoint(pid, 2)
	r.ask(f.write(8, send, ar), at(0, 8))
	r.counted(map[string]int{"pdcs_accepted": 1, "requests_received": 9, "rx_inbox_full": 4})
}

// The host returns room while packets take it, for longer than the counts take to wrap, and keeps storing another endpoint.
func TestCreditsAndPacketsMeet(t *testing.T) {
	r := newRig(t, small(128), abi.ProtectCRC)
	r.openEndpoint(pid, 4)
	const n, units = 5600, mtu / 64
	taken, returned, others, othersRoom := 0, 0, 0, 4
	r.placements.OnItem = func(v hdltest.Values) {
		if !v.Bool("length") {
			return
		}
		if v.Int("meta.endpoint") == otherPID {
			others++
			return
		}
		if want := payloadsOf(pid) + uint64(taken*mtu%(256*64)); v.Uint("address") != want || taken == returned+16 {
			t.Fatalf("datagram %d went to %#x, not %#x, with %d returned", taken, v.Uint("address"), want, returned)
		}
		taken++
	}
	r.Each(func() {
		if r.credits.Waiting() == 0 && returned < taken && r.Rand.IntN(5) == 0 {
			returned++
			r.credit(pid, returned, returned*units)
		}
	})
	for range n / 8 {
		r.send(peer.writes(0, 7, sized(mtu), datagram)...)
		r.send(peer.write(0, datagram, elsewhere))
	}
	for i := range 50 {
		r.Step(385)
		r.openEndpoint(otherPID, uint8(2+i%2))
		othersRoom += 4 << (i % 2)
	}
	r.run()
	if taken*units < 1<<16 || taken == n/8*7 {
		t.Errorf("%d of %d datagrams were taken", taken, n/8*7)
	}
	r.equal("datagrams to the other endpoint", others, othersRoom)
	r.counted(map[string]int{"requests_received": taken + others, "rx_inbox_full": n - taken - others})
}

func TestAStoreRestartsAnInboxUnderTraffic(t *testing.T) {
	r := newRig(t, small(128), abi.ProtectCRC)
	for delay := range 4 {
		r.openEndpoint(pid, 5)
		for range 20 {
			r.send(peer.write(0, datagram))
		}
		r.Step(20 + delay)
		r.openEndpoint(pid, 2)
		rulings, _ := r.run()
		var units []uint64
		for _, g := range rulings {
			if g.length > 0 {
				units = append(units, (g.address-payloadsOf(pid))/64)
			}
		}
		r.equal("the last payloads' units", units[max(0, len(units)-4):], []uint64{0, 1, 2, 3})
	}
}

// told sends packets that must all be taken, and lists those of which the first endpoint is told.
func (r *rig) told(f flow, packets ...packet) (list []int) {
	r.t.Helper()
	rulings, _ := r.run(packets...)
	for i, g := range rulings {
		if g == (ruling{}) {
			r.t.Fatalf("packet %d was not taken", i)
		}
		if g.told == pid {
			list = append(list, int(g.to.psn-f.start))
		}
	}
	return list
}

func TestTheWatcherHearsOfProgressAndFailure(t *testing.T) {
	r := newRig(t, small(128), abi.ProtectCRC)
	r.openEndpoint(pid, 6)
	f := r.open(peer)
	r.equal("sends in order", r.told(f, f.write(1, send), f.write(3), f.write(2), f.write(4, badKey)), []int(nil))
	r.equal("a send that overtakes", r.told(f, f.write(8, send), f.write(5, part(0, 2)), f.write(7), f.write(6), f.write(10), f.write(9)), []int{6})
	r.equal("a write with header data", r.told(f, f.write(11, part(0, 3), immediate), f.write(12, part(1, 3)), f.write(13, part(2, 3))), []int{13})
	r.run(f.clear(14))
	r.equal("one that fails and is cut short", r.told(f, f.write(14, part(0, 5), immediate), f.write(15, part(1, 5), aborted),
		f.write(16, badKey), f.write(18), f.write(17)), []int{15})

	r.run(f.write(21, send))
	r.ignore(f.write(20, send, elsewhere))
	r.equal("another endpoint's sends, in order", r.told(f, f.write(19, send, elsewhere), f.write(20, send, elsewhere)), []int{19, 20})

	r.equal("a message that ends before a hole", r.told(f, f.write(22, part(0, 2), immediate), f.write(25, send), f.write(23, part(1, 2)), f.write(24)), []int{23, 24})
	r.run(f.clear(26))
	r.equal("a send whose first packet is late", r.told(f, f.write(27, part(1, 3), send), f.write(26, part(0, 3), send), f.write(28, part(2, 3), send, aborted)), []int{28})
}

func TestNewsNeedsRoomOnlyInAnOpenInbox(t *testing.T) {
	r := newRig(t, small(128), abi.ProtectCRC)
	f := r.open(peer)
	r.run(f.writes(3, 7, send)...)
	r.run(f.write(1, part(0, 2)))
	r.nack(f.write(2), wire.NackNoSESMsgAvail, 1)
	r.store(abi.TableEndpoint, pid, &abi.Endpoint{})
	r.equal("the watcher told", r.ask(f.write(2, ar, elsewhere), placementOf(2)).told, 0)
	r.covers(f, 7)
}
