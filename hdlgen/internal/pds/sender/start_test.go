package sender_test

import (
	"testing"

	"github.com/uetnic/uetnic/hw/abi"
	"github.com/uetnic/uetnic/wire"
)

func TestOnlyThePeersFirstReplyGivesANewStart(t *testing.T) {
	const start = 0x1234_5678
	r := newRig(t, 1, patient)
	ignored := r.Count("replies_ignored")
	follows := func(what string, slot int, syn bool) packet {
		t.Helper()
		r.Step(50)
		r.post(slot, 0, 8)
		p := r.await(slot+1, 1000)
		if want := r.sent[0].pds.PSN + uint32(slot); p.pds.PSN != want || p.pds.Syn != syn {
			t.Fatalf("after %s came %+v; want PSN %#x and SYN %t", what, p.pds, want, syn)
		}
		return p
	}
	first := follows("nothing", 0, true)
	r.replies.Send(values{"from.ip": 1, "bytes": r.encode(
		&wire.Nack{Type: wire.TypeNack, NackCode: wire.NackNewStartPSN, NackPSN: first.pds.PSN, DPDCID: first.pds.SPDCID, Payload: start})})
	follows("a new start from a stranger", 1, true)
	unsent := first
	unsent.pds.PSN--
	r.nack(unsent, wire.NackNewStartPSN, start)
	last := follows("a new start for a PSN before the first", 2, true)

	r.ack(first, first.pds.PSN, 0, wire.RCOK)
	r.nack(last, wire.NackNewStartPSN, start)
	last = follows("a new start that an ACK overtook", 3, false)
	r.ack(last, last.pds.PSN, 0, wire.RCOK)
	if r.expect(100, abi.OutcomeOK, 0, 0, 1, 2, 3); *ignored != 2 {
		t.Errorf("%d replies were counted as ignored, want 2", *ignored)
	}
}

// A probe needs the target's number for the PDC, which a reopened one has yet to learn.
func TestAReopenedPDCIsProbedOnlyOnceItsTargetKnowsIt(t *testing.T) {
	const quiet = 1000
	r := newRig(t, 1, func(s *abi.Settings) { s.ProbeTime, s.RetryTime = quiet, quiet })
	r.establish()
	r.post(1, 0, 8)
	r.post(2, 0, 8)
	r.await(3, 1000)
	r.nack(r.sent[1], wire.NackInvDPDCID, 0)
	r.await(6, 6*quiet) // both again, and the first after its timeout
	for _, p := range r.sent[3:] {
		if p.control != nil || !p.pds.Syn {
			t.Fatalf("before any answer came %+v", p.pds)
		}
	}
	r.ack(r.sent[5], r.sent[5].pds.PSN, 0, wire.RCOK)
	if c := r.await(7, 2*quiet).control; c == nil || c.CtlType != wire.CtlProbe || c.DPDCID != 1+remotePDC {
		t.Errorf("after an answer came %+v, want a probe", c)
	}
}
