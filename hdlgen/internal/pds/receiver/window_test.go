package receiver_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hw/abi"
	"github.com/uetnic/uetnic/wire"
)

// writes is the flow's packets from first up to end.
func (f flow) writes(first, end int, changes ...func(*packet)) (packets []packet) {
	for n := first; n < end; n++ {
		packets = append(packets, f.write(n, changes...))
	}
	return packets
}

// acked sends packets, and lists those that got an ACK of their own.
func (r *rig) acked(f flow, packets ...packet) (list []int) {
	_, answers := r.run(packets...)
	for _, a := range answers {
		list = append(list, int(a.ack.CackPSN-f.start)+int(a.ack.AckPSNOffset))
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
		r.equal("CACK_PSN, the offset and the bitmap", []any{a.CackPSN, a.AckPSNOffset, a.SackBitmap},
			[]any{f.psn(1024), int16(-1023), uint64(1)<<(f.psn(1025)%8) - 1})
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
		a := r.ask(f.write(n, retx, badKey), placement{})
		r.equal("the answer", []any{a.ack.CackPSN, int(a.ack.AckPSNOffset), a.ack.Req, a.response.ReturnCode, a.ack.RcvdBytes},
			[]any{f.psn(99), n - 99, wire.ReqNone, wire.RCOK, uint32((102*116 + 255) / 256)})
	}
	for _, n := range []int{-40000, 1 << 16, 1 << 31} {
		r.ignore(f.write(n+100, retx, func(p *packet) { p.request().ClearPSNOffset = -1 }))
	}
	r.covers(f, 100)
	r.counted(map[string]int{"pdcs_accepted": 1, "requests_received": 102, "rx_duplicates": 8, "rx_out_of_window": 3})
}

func TestOnlyClearPassesARefusal(t *testing.T) {
	r := newRig(t, small(128), abi.ProtectCRC)
	f := r.open(peer)
	a := r.ask(f.write(1, badKey), placement{}).ack
	r.equal("the bitmap", a.SackBitmap, uint64(0x3f))
	r.ask(f.write(1, retx), placementOf(1)) // judged afresh
	r.run(slices.Concat(f.writes(2, 4, badKey), f.writes(4, 10), f.writes(10, 300, badKey), f.writes(300, 305))...)
	r.covers(f, 2)

	r.ignore(f.clear(306))
	r.ignore(f.clear(1))
	r.run(f.write(5, f.clearing(8)), f.write(2000, f.clearing(1999)))
	r.covers(f, 2)
	r.ignore(f.clear(4))
	r.covers(f, 10)
	a = r.ask(f.write(305, ar, f.clearing(300)), placementOf(305)).ack
	r.equal("CACK_PSN and the bytes received", []uint32{a.CackPSN, a.RcvdBytes}, []uint32{f.psn(305), (14*116 + 255) / 256})
	r.ask(f.write(299, retx), placement{})
}

func TestWhichPacketsAreAcknowledged(t *testing.T) {
	r := newRig(t, arch.Default(), abi.ProtectCRC)
	f := r.open(peer)
	r.equal("small packets", r.acked(f, f.writes(1, 33)...), []int{16, 32})
	r.equal("full packets", r.acked(f, f.writes(33, 41, sized(4096))...), []int{36, 40})
	r.equal("flags", r.acked(f, f.write(41), f.write(42, ar), f.write(43, retx), f.write(44, marked), peer.write(45), f.write(46)),
		[]int{42, 43, 44, 45})
	r.equal("late arrivals", r.acked(f, f.write(50, ar), f.write(48), f.write(47), f.write(51), f.write(49)), []int{50, 48, 47})
	r.equal("a probe's ACK", r.ask(f.probe(), placement{}), answer{host: 7, ack: wire.AckCC{Type: wire.TypeAckCC, P: true,
		AckPSNOffset: -0x4111, CackPSN: 0x28, SPDCID: 1, DPDCID: 9, MPR: 8, SackBitmap: 1,
		RcvdBytes: (44*116 + 8*4204 + 255) / 256, OOOCount: 0xffff}})
}

func TestACKsWaitForDMA(t *testing.T) {
	r := newRig(t, small(128), abi.ProtectCRC)
	f := r.open(peer)
	for skew, want := range map[uint64]uint16{32_000: 1001, 1 << 21: 0} {
		r.holdDMA = true
		r.equal("ACKs before the status", r.acked(f, f.write(1, retx)), []int(nil))
		r.holdDMA = false
		r.timeSkew += skew
		_, answers := r.run()
		r.equal("the service time", answers[0].ack.ServiceTime, want)
	}
}

func TestNoACKCoversAFailedWrite(t *testing.T) {
	r := newRig(t, small(128), abi.ProtectCRC)
	f, other := r.open(peer), r.open(flow{local: 1})
	r.dmaTime, r.failAt = 50, placementOf(2).address
	_, answers := r.run(f.write(1, ar), f.write(2), other.write(1, ar), f.write(3), f.write(4, ar), f.write(2, retx), f.probe())
	var got []string
	for _, a := range answers {
		if a.nack.Type == wire.TypeNack {
			got = append(got, fmt.Sprint(a.nack.NackCode, a.nack.NackPSN-f.start, a.nack.SPDCID))
		} else {
			got = append(got, fmt.Sprintf("ACK %x", a.ack.CackPSN))
		}
	}
	r.equal("answers", got, []string{"ACK fffffff6", "UNEXP_EVENT 2 1", "ACK 1", "UNEXP_EVENT 4 1", "UNEXP_EVENT 2 1", "UNEXP_EVENT 11 1"})
}

func TestFullQueuesChangeNothing(t *testing.T) {
	r := newRig(t, arch.Default(), abi.ProtectCRC)
	r.nack(peer.write(0, spilt), wire.NackNoPktBuffer, 0)
	r.counted(map[string]int{"rx_no_buffer": 1})
	f := r.open(peer)

	// The buffer stops taking placements, and starts again while packets still come.
	const n = 600
	r.send(f.writes(1, 1+n)...)
	for _, r.placementSink.Stall = range []float64{1, 0.9, 1} {
		r.Step(400 * arch.PacketCycles)
	}
	r.placementSink.Stall = 0
	placements, answers := r.run()
	var again []packet
	want := make([]placement, n)
	for i := range want {
		want[i] = placementOf(1 + i)
	}
	for _, a := range answers {
		if i := int(a.nack.NackPSN - f.start); a.nack.NackCode == wire.NackNoPktBuffer {
			want[i-1], again = placement{}, append(again, f.write(i, retx))
		}
	}
	r.equal("placements", placements, want)
	if len(again) < 100 {
		t.Fatalf("only %d packets found no room", len(again))
	}

	// So does the transmit side, which costs answers but no placement.
	r.answerSink.Stall = 1
	r.send(again...)
	r.Step(len(again)*arch.PacketCycles + 50)
	r.answerSink.Stall = 0
	placements, answers = r.run()
	r.equal("discards among the resends", slices.Contains(placements, placement{}), false)
	r.equal("answers kept", len(answers), 66)
	r.covers(f, 1+n)
	r.counted(map[string]int{"pdcs_accepted": 1, "requests_received": 1 + n, "rx_no_buffer": len(again), "answers_dropped": len(again) - 66})
}

func TestAPacketEveryFourCycles(t *testing.T) {
	for _, pdcs := range []int{1, 100} {
		r := newRig(t, arch.Default(), abi.ProtectCRC)
		const n = 600
		for i := range n {
			r.send(flow{host: i % pdcs, local: 1}.write(i / pdcs))
		}
		r.run()
		for i := range n {
			placed, answered := r.placementSink.Cycles[i]-r.arrivals.Cycles[0], r.answerSink.Cycles[i]-r.placed.Cycles[0]
			if placed != 16+4*i || answered != 5+4*i {
				t.Fatalf("%d PDCs: packet %d was placed %d cycles after the first arrival, and answered %d after the first status",
					pdcs, i, placed, answered)
			}
		}
		r.counted(map[string]int{"pdcs_accepted": pdcs, "requests_received": n, "acks_sent": n})
	}
}
