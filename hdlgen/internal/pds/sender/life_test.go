package sender_test

import (
	"testing"

	"github.com/uetnic/uetnic/hw/abi"
	"github.com/uetnic/uetnic/wire"
)

const patrol = 2000

func patient(s *abi.Settings) {
	s.ProbeTime, s.PatrolTime, s.IdlePatrols, s.StalePatrols = 1<<23, patrol, 2, 8
}

// establish completes one write, in slot 0.
func (r *rig) establish() packet {
	r.post(0, 0, 8)
	p := r.await(1, 1000)
	r.ack(p, p.pds.PSN, 0, wire.RCOK)
	r.expect(100, abi.OutcomeOK, 0, 0)
	return p
}

func TestLostPDCIsReopened(t *testing.T) {
	for _, secure := range []bool{false, true} {
		r := newRig(t, 1, patient)
		old := r.establish()
		r.post(1, 0, 2*4096)
		r.await(3, 1000)
		r.nack(r.sent[2], wire.NackInvDPDCID, 0)
		if r.Step(400); len(r.sent) != 3 {
			t.Fatal("reopened while the oldest packet may have been executed")
		}
		r.nack(r.sent[1], wire.NackInvDPDCID, 0)
		r.nack(r.sent[1], wire.NackInvDPDCID, 0)
		r.Step(1000)
		start, want := r.await(5, 1).pds.PSN-1, 5
		if secure {
			start, want = 0xffff_ffff, 7
			r.nack(r.sent[3], wire.NackNewStartPSN, start)
			r.Step(1000)
		}
		if len(r.sent) != want || start-old.pds.PSN+1<<16 < 1<<17 {
			t.Fatalf("%d packets, want %d; the start went from %#x to %#x", len(r.sent), want, old.pds.PSN, start)
		}
		for i, p := range r.sent[want-2:] {
			if !p.pds.Syn || p.pds.PSN != start+uint32(i) || int(p.pds.PSNOffset) != i || int(p.pds.ClearPSNOffset) != -1-i {
				t.Errorf("packet %d of the new PDC has %+v", i, p.pds)
			}
		}
		r.ack(r.sent[want-1], start+1, 0, wire.RCOK)
		r.expect(100, abi.OutcomeOK, 0, 1)
	}
}

func TestResendThatFindsNoPDCFails(t *testing.T) {
	r := newRig(t, 1, patient)
	r.establish()
	r.post(1, 0, 8)
	r.nack(r.await(2, 1000), wire.NackTrimmed, 0)
	r.nack(r.await(3, 1000), wire.NackInvDPDCID, 0)
	r.expect(100, abi.OutcomeRejected, int(wire.NackInvDPDCID), 1)
}

func TestAskedCloseWaitsOnePatrolAndGivesUp(t *testing.T) {
	r := newRig(t, 1, func(s *abi.Settings) { patient(s); s.IdlePatrols = 100 })
	r.post(0, 0, 8)
	p := r.await(1, 1000)
	r.reply(&wire.Ack{Type: wire.TypeAck, Req: wire.ReqClose, CackPSN: p.pds.PSN, SPDCID: 1 + remotePDC, DPDCID: 1})
	acked := r.now
	r.Step(14 * patrol)
	if len(r.sent) != 1+8 || r.sent[1].cycle < acked+patrol {
		t.Fatalf("%d packets followed, want 8 Closes after a patrol's pause", len(r.sent)-1)
	}
	for i, c := range r.sent[1:] {
		if c.control == nil || c.control.CtlType != wire.CtlCloseCommand || c.control.PSN != p.pds.PSN+1 || c.control.Retx != (i > 0) {
			t.Errorf("Close %d is %+v", i, c.control)
		}
	}
}

func TestCancelledPDCClosesIfItsTargetKnowsIt(t *testing.T) {
	for _, c := range []struct {
		established, answered bool
		closes                int
	}{{false, false, 0}, {true, true, 1}, {true, false, 2}} {
		r := newRig(t, 1, patient)
		freed := r.Count("pdcs_closed")
		if c.established {
			r.establish()
		}
		const writes = 1500 // most end unsent, and they outnumber the PSNs of a target's window
		for slot := range writes {
			r.post(slot, 0, 8)
		}
		r.Step(5 * writes)
		sent, last := len(r.sent), r.sent[len(r.sent)-1]
		r.onPacket = func(p packet) {
			if p.control == nil || p.control.CtlType != wire.CtlCloseCommand || p.control.PSN != last.pds.PSN+1 || p.control.DPDCID != 1+remotePDC {
				t.Errorf("%+v follows %+v", p.control, last.pds)
			} else if c.answered {
				r.reply(&wire.Ack{Type: wire.TypeAck, CackPSN: r.sent[0].pds.PSN, AckPSNOffset: int16(sent), SPDCID: 1 + remotePDC, DPDCID: 1})
			}
		}
		r.store(abi.TableRoute, 0, &abi.Route{})
		r.completions.Await(writes, 30*writes)
		if r.Step((2+c.closes)*patrol + 100); len(r.sent)-sent != c.closes || *freed != 1 {
			t.Errorf("%+v: %d Closes, and %d PDCs freed", c, len(r.sent)-sent, *freed)
		}
	}
}

// A write comes in each cycle around the one in which its route's PDC closes.
func TestWorkNeverFollowsAClose(t *testing.T) {
	const pause, writes = 100, 250
	r := newRig(t, 1, func(s *abi.Settings) { patient(s); s.PatrolTime, s.IdlePatrols = pause, 1 })
	opened, freed := r.Count("pdcs_opened"), r.Count("pdcs_closed")
	closed := map[uint16]bool{}
	r.onPacket = func(p packet) {
		if p.control == nil && closed[p.pds.SPDCID] {
			t.Fatalf("%+v follows its PDC's Close", p.pds)
		}
		closed[p.pds.SPDCID] = p.control != nil
		r.reply(&wire.Ack{Type: wire.TypeAck, CackPSN: p.pds.PSN, SPDCID: p.pds.SPDCID + remotePDC, DPDCID: p.pds.SPDCID})
	}
	kept := 0
	for gap := range writes {
		before := *opened
		r.post(gap, 0, 8)
		r.expect(1000, abi.OutcomeOK, 0, gap)
		if *opened == before {
			kept++
		}
		r.Step(pause + gap)
	}
	if r.Step(10 * pause); *freed != *opened || kept < 10 || *opened < 10 {
		t.Errorf("%d PDCs opened and %d freed, and %d writes found theirs open", *opened, *freed, kept)
	}
}

func TestPDCTakesNoMoreThanHalfThePSNs(t *testing.T) {
	r := newRig(t, 1, patient)
	waited := r.Count("work_waited")
	for i := range 257 {
		if r.Step(20); *waited > 0 {
			t.Fatalf("the PDC took no more after %d messages", i)
		}
		r.post(i, 0, 1<<32-1)
	}
	r.post(257, 0, 0)
	if r.Step(50); *waited != 1 {
		t.Error("a message joined others that may need 2^30 PSNs")
	}
}

const spareRoute = 1024

// exhaust puts a write in flight on every PDC, and leaves the spare route without one.
func exhaust(t *testing.T) *rig {
	const pdcs = 1024
	r := newRig(t, pdcs, patient)
	for i := range pdcs {
		r.post(i, i, 8)
	}
	r.await(pdcs, 8*pdcs)
	r.store(abi.TableRoute, spareRoute, &abi.Route{IP: peerIP, Valid: true})
	return r
}

func TestWorkWithoutAPDCDelaysNoOtherAndFailsInTime(t *testing.T) {
	r := exhaust(t)
	r.post(2000, spareRoute, 8)
	r.post(2001, 1, 8)
	if p := r.await(1025, 2*readCycles); p.ses.MessageID != 2002 {
		t.Fatalf("sent %+v", p.ses)
	}
	if r.Step(8 * patrol); len(r.completions.Items) != 0 {
		t.Fatal("the work did not wait")
	}
	r.expect(8*patrol, abi.OutcomeNoPDC, 0, 2000)
}

func TestBusyPDCMakesWayForWorkThatStarves(t *testing.T) {
	r := exhaust(t)
	r.post(2000, spareRoute, 8)
	// Route 1 always has a write in flight, for as long as its PDC takes new ones.
	last := r.sent[1]
	for slot := 2001; last.ses.MessageID != 2001; slot++ {
		if slot > 2100 {
			t.Fatal("the waiting work never got a PDC")
		}
		sent := len(r.sent)
		r.post(slot, 1, 8)
		r.Step(patrol / 4)
		if last.control != nil {
			r.ack(last, last.pds.PSN-1, 0, wire.RCOK)
			r.reply(&wire.Ack{Type: wire.TypeAck, CackPSN: last.pds.PSN, SPDCID: last.pds.SPDCID + remotePDC, DPDCID: last.pds.SPDCID})
		} else {
			r.ack(last, last.pds.PSN, 0, wire.RCOK)
		}
		if len(r.sent) > sent {
			last = r.sent[sent]
		}
	}
}

// Route 1's PDC is never idle, and none of its messages ends. Once it takes no more, its next write has to wait too.
func TestBusyPDCIsToldToCloseOnlyAfterWorkHasWaitedForTheIdleTime(t *testing.T) {
	const round = patrol + 1024 // a patrol visits each PDC, and then pauses
	const idle, gap = 2 * round, 100
	r := exhaust(t)
	waited := r.Count("work_waited")
	r.post(2000, spareRoute, 8)
	began := r.now
	for slot := 2001; *waited < 2 && r.now < began+idle+3*round; slot++ {
		r.post(slot, 1, 8)
		r.Step(gap)
	}
	if took := r.now - began; *waited != 2 || took < idle {
		t.Errorf("after %d cycles, %d writes wait; want 2, after %d cycles and at most three patrols more", took, *waited, idle)
	}
}
