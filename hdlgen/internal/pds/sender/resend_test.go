package sender_test

import (
	"slices"
	"testing"

	"github.com/uetnic/uetnic/hw/abi"
	"github.com/uetnic/uetnic/wire"
)

// succeed waits for the slots from 0 up to n to complete without an error, in any order.
func (r *rig) succeed(n, limit int) {
	r.t.Helper()
	seen := make([]bool, n)
	for _, c := range r.completions.Await(n, limit) {
		if slot := c.Int("ticket.slot"); slot < n && !seen[slot] && c.Int("result.outcome") == int(abi.OutcomeOK) {
			seen[slot] = true
		} else {
			r.t.Fatalf("got the completion %v", c)
		}
	}
	r.completions.Items = nil
}

// The data of the oldest read comes last, so the head steps over all of them while the write after them is trimmed.
func TestAResendAmidARunOfAnswersLosesNoCompletion(t *testing.T) {
	const reads = 8
	r := newRig(t, 1, patient)
	for lag := range 24 {
		first := len(r.sent)
		for slot := range reads {
			r.postOp(abi.OpRead, slot, 0, 8)
		}
		r.post(reads, 0, 8)
		write := r.await(first+reads+1, 1000)
		for _, p := range slices.Backward(r.sent[first : first+reads]) {
			r.deliveries.Send(values{"request": p.pds.PSN - r.sent[0].pds.PSN})
		}
		r.Step(reads + lag)
		r.nack(write, wire.NackTrimmed, 0)
		again := r.await(first+reads+2, 1000)
		if again.pds.PSN != write.pds.PSN {
			t.Fatalf("after a trim of %#x came %+v", write.pds.PSN, again.pds)
		}
		r.ack(again, again.pds.PSN, 0, wire.RCOK)
		r.succeed(reads+1, 500)
	}
}

// The card keeps the packets that wait for a turn in a ring of 256, and these lie across its end.
func TestResendsGoOldestFirstWhereverTheyLie(t *testing.T) {
	const before, packets = 250, 10
	r := newRig(t, 1, func(s *abi.Settings) { unhurried(s); s.NSCC = false })
	for slot := range before {
		r.post(slot, 0, 8)
	}
	last := r.await(before, 2000)
	r.ack(last, last.pds.PSN, 0, wire.RCOK)
	r.succeed(before, 2000)

	r.post(0, 0, packets*4096)
	r.await(before+packets, 2000)
	r.store(abi.TableDestination, 0, &abi.Destination{Window: 4250})
	for _, p := range slices.Backward(r.sent[before+1:]) {
		r.nack(p, wire.NackTrimmed, 0)
	}
	r.Step(200)
	last = r.sent[before]
	for n := 1; n < packets; n++ {
		r.received(last, last.pds.PSN, n, nil)
		if last = r.await(before+packets+n, 1000); last.pds.PSN != r.sent[before+n].pds.PSN {
			t.Fatalf("resend %d is of packet %d", n, last.pds.PSN-r.sent[before].pds.PSN)
		}
	}
}

func TestANackOfTheFirstCopyIsStaleOnceASecondHasLeft(t *testing.T) {
	r := newRig(t, 1, patient)
	r.post(0, 0, 8)
	first := r.await(1, 1000)
	for copies := 2; copies < 7; copies++ {
		r.nack(r.sent[copies-2], wire.NackTrimmed, 0)
		r.await(copies, 1000)
		r.nack(first, wire.NackTrimmed, 0)
		if got := r.since(copies, 3*readCycles); got != nil {
			t.Fatalf("after %d copies, a NACK of the first brought another", copies)
		}
	}
}

// The second packet is a hole. The third is resent much later, so only an ACK of that very copy shows the hole to be a loss.
func TestAnAckIsEvidenceOfLossOnlyIfItTellsWhichCopyArrived(t *testing.T) {
	for _, c := range []struct {
		resends, acked int // the third packet's, and which of its copies
		want           []int
	}{{1, 0, nil}, {1, 1, []int{1}}, {2, 0, nil}, {2, 1, nil}} {
		r := newRig(t, 1, func(s *abi.Settings) { patient(s); s.ReorderTime = 500 })
		r.post(0, 0, 3*4096)
		r.await(3, 1000)
		r.Step(1000)
		for i := range c.resends {
			r.nack(r.sent[2+i], wire.NackTrimmed, 0)
			r.await(4+i, 1000)
		}
		r.ack(r.sent[2+c.acked], r.sent[0].pds.PSN, 0b10, wire.RCOK)
		if got := r.since(3+c.resends, 1000); !slices.Equal(got, c.want) {
			t.Errorf("%+v: resent %v", c, got)
		}
	}
}

// The second packet's refusal overtakes an earlier NACK.
func TestALateNackResendsNoPacketThatHasItsAnswer(t *testing.T) {
	for _, c := range []struct {
		code  wire.NackCode
		named int
		want  []int
	}{{wire.NackRODOOO, 2, []int{0, 2, 3}}, {wire.NackTrimmed, 1, nil}} {
		r := newRig(t, 0, patient)
		r.setMode(0, abi.ModeROD)
		for slot := range 4 {
			r.post(slot, 0, 8)
		}
		r.await(4, 1000)
		start := r.sent[0].pds.PSN
		r.ack(r.sent[1], start-1, 0, wire.RCBadMKey)
		r.nack(r.sent[c.named], c.code, start)
		if got := r.since(4, 1000); !slices.Equal(got, c.want) {
			t.Errorf("after %v came %v, want %v", c.code, got, c.want)
		}
	}
}
