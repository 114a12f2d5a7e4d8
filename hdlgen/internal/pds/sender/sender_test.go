package sender_test

import (
	"bytes"
	"fmt"
	"slices"
	"testing"

	"github.com/uetnic/uetnic/hw/abi"
	"github.com/uetnic/uetnic/wire"
)

func TestMessageIsCutAndNumbered(t *testing.T) {
	r := newRig(t, 1, nil)
	r.post(5, 0, 2*4096+1)
	r.post(6, 0, 0)
	last := r.await(4, 1000)
	start := r.sent[0].pds.PSN
	for i, want := range []wire.StandardRequest{
		{SOM: true, MessageID: 6, RequestLength: 8193},
		{MessageID: 6, RequestLength: 8193, PayloadLength: 4096, MessageOffset: 4096},
		{EOM: true, MessageID: 6, RequestLength: 8193, PayloadLength: 1, MessageOffset: 8192},
		{SOM: true, EOM: true, MessageID: 7},
	} {
		want.Opcode, want.DC, want.Rel, want.JobID, want.PIDOnFEP, want.BufferOffset, want.MatchBits = wire.OpWrite, true, true, 7, 3, 0x1000, 0xcafe
		pds := wire.Request{Type: wire.TypeRUDReq, NextHdr: wire.NextStandardRequest, AR: want.EOM, Syn: true,
			ClearPSNOffset: int16(-1 - i), PSN: start + uint32(i), SPDCID: 1, PSNOffset: uint16(i)}
		got := r.sent[i]
		if got.pds != pds || got.ses != want || !bytes.Equal(got.payload, hostBytes(5<<24+4096*uint64(i), []int{4096, 4096, 1, 0}[i])) {
			t.Errorf("packet %d is %+v %+v with %d bytes; want %+v %+v", i, got.pds, got.ses, len(got.payload), pds, want)
		}
	}
	r.ack(last, last.pds.PSN, 0, wire.RCOK)
	r.expect(100, abi.OutcomeOK, 0, 5, 6)
	r.post(7, 0, 1)
	if got := r.await(5, 1000).pds; got.Syn || got.DPDCID != 1+remotePDC || got.ClearPSNOffset != -1 {
		t.Errorf("after the first ACK a packet has %+v", got)
	}
}

func TestSmallPacketEveryFourCycles(t *testing.T) {
	for _, c := range []struct{ pdcs, destinations int }{{1, 1}, {3, 1}, {1000, 1}, {1000, 1000}} {
		t.Run(fmt.Sprintf("%d PDCs to %d destinations", c.pdcs, c.destinations), func(t *testing.T) {
			r := newRig(t, 0, nil)
			for i := range c.pdcs {
				r.store(abi.TableDestination, i, &abi.Destination{Window: 1 << 21})
				r.store(abi.TableRoute, i, &abi.Route{IP: peerIP, Valid: true, Destination: uint16(i % c.destinations)})
			}
			r.ackAll(300)
			const n, warm = 4000, 500
			for i := range n {
				r.post(i, i%c.pdcs, 8)
			}
			r.completions.Await(n, 5*n)
			if len(r.sent) != n {
				t.Fatalf("%d packets for %d messages", len(r.sent), n)
			}
			if cycles := r.sent[n-1].cycle - r.sent[warm-1].cycle; cycles > 4*(n-warm) {
				t.Errorf("%d packets took %d cycles", n-warm, cycles)
			}
			if cycles := r.completions.Cycles[n-1] - r.completions.Cycles[warm-1]; cycles > 4*(n-warm)+4 {
				t.Errorf("%d completions took %d cycles", n-warm, cycles)
			}
		})
	}
}

func TestPDCsOfOneDestinationTakeTurns(t *testing.T) {
	r := newRig(t, 3, nil)
	for i := range 3 {
		r.post(i, i, 20*4096)
	}
	r.await(40, 5000)
	for i := 12; i < 40; i++ {
		if a, b, c := r.sent[i-3].pds.SPDCID, r.sent[i-1].pds.SPDCID, r.sent[i].pds.SPDCID; a != c || b == c {
			t.Fatalf("packet %d is from PDC %d, after %d and, three before, %d", i, c, b, a)
		}
	}
}

func TestWindowsHoldPacketsBack(t *testing.T) {
	r := newRig(t, 1, func(s *abi.Settings) { s.ProbeTime = 100_000 })
	r.store(abi.TableDestination, 1, &abi.Destination{Window: 3 * 4250})
	r.store(abi.TableRoute, 1, &abi.Route{IP: peerIP, Valid: true, Destination: 1})
	r.post(0, 1, 100*4096)
	r.Step(1500)
	if len(r.sent) != 3 || !r.sent[2].pds.AR {
		t.Fatalf("a window of three packets let %d out, or the last asks for no ACK", len(r.sent))
	}
	for i := range 300 {
		r.post(1+i, 0, 8)
	}
	r.Step(3000)
	if len(r.sent) != 3+256 {
		t.Errorf("a silent peer got %d packets on one PDC, want 256", len(r.sent)-3)
	}
}

func TestHoleIsResentOnlyAfterTheReorderTime(t *testing.T) {
	r := newRig(t, 1, nil)
	r.post(0, 0, 12*4096)
	r.await(12, 2000)
	cack := r.sent[0].pds.PSN
	r.ack(r.sent[6], cack, 0b111110, wire.RCOK) // 5 packets, or 422 cycles, after the hole
	r.Step(400)
	if len(r.sent) != 12 {
		t.Fatal("a gap alone caused a resend")
	}
	for range 2 { // the second ACK finds the resend too young
		r.ack(r.sent[7], cack, 0b1111110, wire.RCOK)
		r.Step(400)
	}
	if got := r.sent[12:]; len(got) != 1 || got[0].pds.PSN != cack+1 || !got[0].pds.Retx || !got[0].pds.AR || !bytes.Equal(got[0].payload, r.sent[1].payload) {
		t.Fatalf("%d packets were resent; want only the second", len(got))
	}
}

func TestProbeFindsALostTail(t *testing.T) {
	r := newRig(t, 1, nil)
	r.post(0, 0, 2*4096)
	r.await(2, 1000)
	r.ack(r.sent[0], r.sent[0].pds.PSN, 0, wire.RCOK)
	acked, quiet := r.now, int(abi.DefaultSettings().ProbeTime)
	probe := r.await(3, 2*quiet)
	if probe.control == nil || probe.control.CtlType != wire.CtlProbe || probe.cycle < acked+quiet || probe.cycle > acked+quiet+100 {
		t.Fatalf("%d cycles after the last ACK came %+v", probe.cycle-acked, probe.pds)
	}
	r.ack(probe, r.sent[0].pds.PSN, 0, wire.RCOK)
	if got := r.await(4, 400); got.pds.PSN != r.sent[1].pds.PSN {
		t.Errorf("resent %+v", got.pds)
	}
}

func TestTimeoutsBackOffAndFailThePDC(t *testing.T) {
	r := newRig(t, 1, func(s *abi.Settings) { s.ProbeTime, s.RetryTime, s.MaxRetries = 100, 400, 9 })
	r.post(0, 0, 8)
	r.expect(110_000, abi.OutcomeTimeout, 0, 0)
	var waits []int
	for i := 2; i < len(r.sent); i++ {
		waits = append(waits, (r.sent[i].cycle-r.sent[i-1].cycle+200)/400)
	}
	if want := []int{1, 2, 4, 8, 16, 32, 64, 64}; !slices.Equal(waits, want) {
		t.Errorf("waited %v retry times, want %v", waits, want)
	}
	sent := len(r.sent)
	r.post(1, 0, 0)
	if got := r.await(sent+1, 500).pds; !got.Syn || got.Retx || got.SPDCID == r.sent[0].pds.SPDCID {
		t.Errorf("later work went out with %+v, want a new PDC", got)
	}
}

func TestFailureEndsQueuedMessagesUnsent(t *testing.T) {
	r := newRig(t, 1, nil)
	r.post(1, 0, 1<<30)
	r.post(2, 0, 0)
	r.nack(r.await(1, 1000), wire.NackClosingInErr, 0)
	r.expect(2000, abi.OutcomeRejected, int(wire.NackClosingInErr), 1, 2)
	r.Step(500) // for those that already have their headers
	sent := len(r.sent)
	if r.Step(500); len(r.sent) != sent {
		t.Error("a failed PDC sent more")
	}
}

func TestShortageUsesNoRetry(t *testing.T) {
	r := newRig(t, 1, func(s *abi.Settings) { s.MaxRetries, s.RetryTime = 2, 1000 })
	r.onPacket = func(p packet) { r.nack(p, wire.NackNoPktBuffer, 0) }
	r.post(0, 0, 8)
	r.await(10, 300_000)
	for i, p := range r.sent[1:] {
		if gap, want := p.cycle-r.sent[i].cycle, 1000<<min(max(i-1, 0), 6); gap < want || gap > want+300 {
			t.Errorf("resend %d came after %d cycles, want %d", i, gap, want)
		}
	}
	r.ackAll(1)
	r.expect(65_000, abi.OutcomeOK, 0, 0)
}

func TestSecureStartRenumbersAcrossWrap(t *testing.T) {
	r := newRig(t, 1, nil)
	r.post(0, 0, 3*4096)
	r.await(3, 1000)
	const start = 0xffff_fffe
	for _, p := range r.sent[:3] {
		r.nack(p, wire.NackNewStartPSN, start)
	}
	r.Step(1000)
	if len(r.sent) != 6 {
		t.Fatalf("%d resends, want 3", len(r.sent)-3)
	}
	for i, p := range r.sent[3:] {
		if p.pds.PSN != start+uint32(i) || !p.pds.Syn || int(p.pds.PSNOffset) != i {
			t.Errorf("resend %d has %+v", i, p.pds)
		}
	}
	r.ack(r.sent[5], 0, 0, wire.RCOK)
	r.expect(100, abi.OutcomeOK, 0, 0)
}

func TestRefusalFailsOnlyItsMessageAndIsCleared(t *testing.T) {
	r := newRig(t, 1, nil)
	r.post(0, 0, 2*4096)
	r.post(1, 0, 8)
	r.await(3, 1000)
	first := r.sent[0].pds.PSN
	r.ack(r.sent[0], first-1, 0, wire.RCBadMKey)
	if c := r.await(4, 200).control; c == nil || c.CtlType != wire.CtlClearCommand || c.Payload != first {
		t.Fatalf("after a refusal came %+v, want a Clear of %#x", c, first)
	}
	r.ack(r.sent[1], first+1, 0, wire.RCOK)
	r.expect(100, abi.OutcomeRefused, int(wire.RCBadMKey), 0)
	r.ack(r.sent[2], first+2, 0, wire.RCOK)
	r.expect(100, abi.OutcomeOK, 0, 1)
}

func TestCompletionWaitsForAResendsRead(t *testing.T) {
	r := newRig(t, 1, nil)
	r.post(0, 0, 8)
	p := r.await(1, 1000)
	r.nack(p, wire.NackTrimmed, 0)
	r.ack(p, p.pds.PSN, 0, wire.RCOK)
	if r.Step(readCycles); len(r.completions.Items) != 0 {
		t.Fatal("the buffer was given back while the card still read it")
	}
	r.expect(200, abi.OutcomeOK, 0, 0)
}

func TestFailedReadSendsNoData(t *testing.T) {
	r := newRig(t, 1, nil)
	r.failRead = func(address uint64) bool { return address == 4096 }
	r.ackAll(50)
	r.post(0, 0, 3*4096)
	r.expect(2000, abi.OutcomeDMA, 0, 0)
	if p := r.sent[1]; !p.ses.IE || !bytes.Equal(p.payload, make([]byte, 4096)) || r.sent[2].ses.IE {
		t.Errorf("the unreadable packet has %+v, and must hold only zeros", p.ses)
	}
}

func TestForeignAndImpossibleRepliesChangeNothing(t *testing.T) {
	r := newRig(t, 1, nil)
	r.post(0, 0, 8)
	p := r.await(1, 1000)
	r.ack(p, p.pds.PSN+1, 0, wire.RCOK) // covers a packet never sent
	other := p
	other.pds.SPDCID++
	r.ack(other, p.pds.PSN, 0, wire.RCOK)
	other = p
	other.pds.PSN += 1 << 16
	r.nack(other, wire.NackClosingInErr, 0)
	r.replies.Send(values{"from.ip": 1, "bytes": r.encode(&wire.Ack{Type: wire.TypeAck, CackPSN: p.pds.PSN, SPDCID: 1 + remotePDC, DPDCID: 1})})
	if r.Step(300); len(r.completions.Items) != 0 {
		t.Fatalf("completed %v", r.completions.Items)
	}
	r.nack(p, wire.NackClosingInErr, 0)
	r.expect(100, abi.OutcomeRejected, int(wire.NackClosingInErr), 0)
}

func TestWorkNeedsItsEndpointsRoute(t *testing.T) {
	r := newRig(t, 0, nil)
	r.store(abi.TableRoute, 1, &abi.Route{IP: peerIP, Valid: true, Endpoint: 1})
	r.post(0, 0, 8)
	r.post(1, 1, 8)
	r.expect(100, abi.OutcomeBadRoute, 0, 0, 1)
}
