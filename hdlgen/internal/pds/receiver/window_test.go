package receiver_test

import (
	"slices"
	"testing"

	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hw/abi"
	"github.com/uetnic/uetnic/wire"
)

// acked sends packets, and lists those that got an ACK of their own.
func (r *rig) acked(f flow, packets ...packet) (list []int) {
	rulings, _ := r.run(packets...)
	for _, g := range rulings {
		if g.ack.due {
			list = append(list, int(g.to.psn-f.start))
		}
	}
	return list
}

func TestFillingAHoleAcknowledgesTheWholeWindow(t *testing.T) {
	r := newRig(t, small(128), abi.ProtectCRC)
	for i, start := range []uint32{0xffff_ffff, 0xffff_fe3e, 0x7fff_ff15} { // the hole at a word's start, end and middle
		f := r.open(flow{local: uint16(1 + i), start: start})
		r.run(f.writes(2, 1025)...)
		r.ignore(f.write(1025, ar))
		r.covers(f, 1)
		a := r.ask(f.write(1, retx), placementOf(1)).ack
		r.equal("the coverage and the bitmap", []any{a.covered, a.sack}, []any{f.psn(1025), uint64(1)<<(f.psn(1025)%8) - 1})
		r.ask(f.write(1025, ar), placementOf(1025))
		r.counted(map[string]int{"pdcs_accepted": 1, "requests_received": 1026, "rx_out_of_window": 1})
	}
}

func TestDuplicatesAreNeverExecuted(t *testing.T) {
	r := newRig(t, small(128), abi.ProtectCRC)
	f := r.open(peer)
	r.run(append(f.writes(1, 100), f.write(101), f.write(500))...)
	for _, n := range []int{0, 99, 101, 500} {
		r.ignore(f.write(n, ar))
		r.equal("the ACK", r.ask(f.write(n, retx, badKey), placement{}).ack,
			ack{due: true, covered: f.psn(100), rcvdBytes: (102*116 + 255) / 256, sack: 0b101})
	}
	for _, n := range []int{-40000, 1 << 16, 1 << 31} {
		r.ignore(f.write(n+100, retx, func(p *packet) { p.request().ClearPSNOffset = -1 }))
	}
	r.covers(f, 100)
	r.counted(map[string]int{"pdcs_accepted": 1, "requests_received": 102, "rx_duplicates": 8, "rx_out_of_window": 3})
}

func TestWhichPacketsAreAcknowledged(t *testing.T) {
	r := newRig(t, small(128), abi.ProtectCRC)
	f := r.open(peer)
	r.equal("small packets", r.acked(f, f.writes(1, 33)...), []int{16, 32})
	r.equal("full packets", r.acked(f, f.writes(33, 48, sized(mtu))...), []int{47})
	r.equal("flags", r.acked(f, f.write(48), f.write(49, ar), f.write(50, retx), f.write(51, marked), peer.write(52), f.write(53)),
		[]int{49, 50, 51, 52})
	r.equal("late arrivals", r.acked(f, f.write(57, ar), f.write(55), f.write(54), f.write(58), f.write(56)), []int{57, 55, 54})
	r.equal("a probe's ACK", r.one(f.probe()).ack, ack{due: true, probe: true, bare: true, covered: 0x30, rcvdBytes: (44*116 + 15*1132 + 255) / 256})
}

func TestFullQueuesChangeNothing(t *testing.T) {
	r := newRig(t, small(128), abi.ProtectCRC)
	r.nack(peer.write(0, spilt), wire.NackNoPktBuffer, 0)
	r.nack(peer.write(0, rudi, spilt), wire.NackNoPktBuffer, 0)
	_, nacks := r.run(peer.write(0, datagram, spilt), r.home(peer.in(abi.ModeRUDI), 0).data(0, spilt))
	r.equal("NACKs for a datagram and for RUDI data", len(nacks), 0)
	r.counted(map[string]int{"rx_no_buffer": 4})
	f := r.open(peer)

	// The buffer stops taking placements, and starts again while packets still come.
	const n = 600
	r.send(f.writes(1, 1+n)...)
	for _, r.placements.Stall = range []float64{1, 0.9, 1} {
		r.Step(400 * arch.PacketCycles)
	}
	r.placements.Stall = 0
	rulings, nacks := r.run()
	if len(nacks) < 100 || len(rulings) != n {
		t.Fatalf("%d packets found no room, and %d had a ruling", len(nacks), len(rulings))
	}
	var again []packet
	for i, g := range rulings {
		want := placementOf(1 + i)
		if slices.Contains(nacks, nack{code: wire.NackNoPktBuffer, to: r.envelopeOf(f.write(1+i), f.remote)}) {
			want, again = placement{}, append(again, f.write(1+i, retx))
		}
		r.equal("the placement", g.placement, want)
	}
	r.run(again...)
	r.covers(f, 1+n)
	r.counted(map[string]int{"pdcs_accepted": 1, "requests_received": 1 + n, "rx_no_buffer": len(again)})
}

func TestAPacketEveryFourCycles(t *testing.T) {
	for _, pdcs := range []int{1, 100} {
		r := newRig(t, arch.Default(), abi.ProtectCRC)
		r.openEndpoint(pid, 10)
		const n = 600
		for i := range n {
			r.send(flow{host: i % pdcs, local: 1}.write(i/pdcs, []change{ar, send, read}[i%3]))
		}
		r.run()
		for i := range n {
			if placed := r.placements.Cycles[i] - r.arrivals.Cycles[0]; placed != 17+4*i {
				t.Fatalf("%d PDCs: packet %d was placed %d cycles after the first arrival", pdcs, i, placed)
			}
		}
		r.counted(map[string]int{"pdcs_accepted": pdcs, "requests_received": n})
	}
}

func TestOrderedDeliveryNacksEachGapOnce(t *testing.T) {
	r := newRig(t, small(128), abi.ProtectCRC)
	f := peer.in(abi.ModeROD)
	r.equal("the PSN that a late first arrival is told", r.nack(f.write(2), wire.NackRODOOO, 1), f.start)
	f.remote = 1
	r.ignore(f.write(3))
	r.equal("the PSN told once the sender has gone back", r.nack(f.write(1), wire.NackRODOOO, 1), f.start)
	r.run(f.writes(0, 16)...)
	r.equal("the PSN of the next gap", r.nack(f.write(17), wire.NackRODOOO, 1), f.psn(16))
	r.run(f.write(16))
	r.nack(f.write(17, badKey), wire.NackNoGtdDelAvail, 1)
	r.ignore(f.write(18))
	r.covers(f, 17)
	r.counted(map[string]int{"pdcs_accepted": 1, "requests_received": 17, "rx_out_of_order": 5, "rx_no_response_room": 1})
}
