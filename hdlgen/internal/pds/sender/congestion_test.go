package sender_test

import (
	"bytes"
	"slices"
	"testing"

	"github.com/uetnic/uetnic/hw/abi"
	"github.com/uetnic/uetnic/wire"
)

// nominal is a full packet's UDP length plus 40, under the CRC: UDP, PDS and SES headers, payload and trailer.
const nominal = 40 + 8 + 12 + 44 + 4096 + 4

func unhurried(s *abi.Settings) { s.ProbeTime, s.ReorderTime = 1_000_000, 1_000_000 }

// received acknowledges p, with all up to cack covered and so many full packets received in all.
func (r *rig) received(p packet, cack uint32, packets int, adjust func(*wire.AckCC)) {
	a := &wire.AckCC{Type: wire.TypeAckCC, NextHdr: wire.NextResponse, Retx: p.pds.Retx, AckPSNOffset: int16(p.pds.PSN - cack), CackPSN: cack,
		SPDCID: p.pds.SPDCID + remotePDC, DPDCID: p.pds.SPDCID, SackPSNOffset: 1, SackBitmap: ^uint64(0), RcvdBytes: uint32(packets*nominal+255) / 256}
	if adjust != nil {
		adjust(a)
	}
	r.replies.Send(values{"from.ip": peerIP[:], "entropy": p.entropy, "bytes": r.encode(a, &wire.Response{ReturnCode: wire.RCOK})})
}

func (r *rig) grant(pdc uint16, credit int) {
	r.reply(&wire.Control{Type: wire.TypeControl, CtlType: wire.CtlCredit, SPDCID: pdc + remotePDC, DPDCID: pdc, Payload: uint32(credit) << 8})
}

// since runs for a while, and gives the offsets of the data packets from the n-th packet on.
func (r *rig) since(n, cycles int) (offsets []int) {
	r.Step(cycles)
	for _, p := range r.sent[n:] {
		if p.control == nil {
			offsets = append(offsets, int(p.pds.PSN-r.sent[0].pds.PSN))
		}
	}
	return offsets
}

func (r *rig) window() int { return r.Get("window").Int("") }

func TestResendsWaitForTheWindowAndGoOldestFirst(t *testing.T) {
	r := newRig(t, 1, func(s *abi.Settings) { unhurried(s); s.NSCC = false })
	r.post(0, 0, 10*4096)
	r.await(10, 2000)
	r.post(1, 0, 0)
	r.await(11, 1000)
	r.store(abi.TableDestination, 0, &abi.Destination{Window: 2 * 4250})
	r.post(2, 0, 4096)
	for _, i := range []int{7, 3, 5, 9, 4, 8, 6, 2} {
		r.nack(r.sent[i], wire.NackTrimmed, 0)
	}
	if got := r.since(11, 1000); got != nil {
		t.Fatalf("packets %v left while two filled the window", got)
	}
	start := r.sent[0].pds.PSN
	r.received(r.sent[1], start+1, 2, nil)
	if got := r.since(11, 1000); !slices.Equal(got, []int{2}) || !bytes.Equal(r.sent[11].payload, r.sent[2].payload) {
		t.Fatalf("beside a small packet, the window let out %v", got)
	}
	// Packet 3 was not lost after all, and its turn passes unused.
	r.received(r.sent[11], start+3, 4, nil)
	for n := 12; n < 19; n++ {
		p := r.await(n+1, 1000)
		r.received(p, p.pds.PSN, n-7, nil)
	}
	if got := r.since(12, 1000); !slices.Equal(got, []int{4, 5, 6, 7, 8, 9, 11}) {
		t.Errorf("then came %v", got)
	}
	r.expect(100, abi.OutcomeOK, 0, 0, 1, 2)

	// Nothing has leaked from the window, or into it.
	r.post(3, 0, 5*4096)
	if got := r.since(19, 1500); len(got) != 2 {
		t.Errorf("a window of two packets let out %v", got)
	}
}

func TestSmallResendsGetTheirChangeBack(t *testing.T) {
	r := newRig(t, 1, func(s *abi.Settings) { unhurried(s); s.NSCC = false })
	r.post(0, 0, 3*4096)
	for i := range 20 {
		r.post(1+i, 0, 8)
	}
	r.await(23, 2000)
	r.store(abi.TableDestination, 0, &abi.Destination{Window: 2 * 4250})
	for _, p := range r.sent[3:23] {
		r.nack(p, wire.NackTrimmed, 0)
	}
	r.Step(500)
	r.received(r.sent[2], r.sent[2].pds.PSN, 3, nil)
	if got := r.since(23, 2000); len(got) != 20 {
		t.Errorf("a window with room for 36 small packets let out %v", got)
	}
}

func TestRODResendsKeepTheirOrderUnderASmallWindow(t *testing.T) {
	r := newRig(t, 0, func(s *abi.Settings) { unhurried(s); s.NSCC = false })
	r.store(abi.TableRoute, 0, &abi.Route{IP: peerIP, Valid: true, Mode: abi.ModeROD})
	r.post(0, 0, 8*4096)
	r.await(8, 2000)
	start := r.sent[0].pds.PSN
	r.store(abi.TableDestination, 0, &abi.Destination{Window: 2 * 4250})
	r.nack(r.sent[1], wire.NackRODOOO, start)
	r.await(10, 1000)
	r.nack(r.sent[9], wire.NackRODOOO, start) // the first resend is lost too
	for n := 10; n < 18; n++ {
		p := r.await(n+1, 1000)
		r.received(p, p.pds.PSN, n-9, nil)
	}
	if got := r.since(8, 500); !slices.Equal(got, []int{0, 1, 0, 1, 2, 3, 4, 5, 6, 7}) {
		t.Errorf("resent %v", got)
	}
}

func TestSignalsReachTheWindow(t *testing.T) {
	const ceiling = 60_000
	r := newRig(t, 1, unhurried)
	r.store(abi.TableDestination, 0, &abi.Destination{Window: ceiling})
	r.post(0, 0, 12*4096)
	r.await(12, 2000)
	r.nack(r.sent[11], wire.NackTrimmed, 0)
	if r.Step(100); r.window() != ceiling-nominal {
		t.Errorf("after a trim the window is %d", r.window())
	}
	r.nack(r.sent[10], wire.NackNoResource, 0)
	if r.Step(3000); r.window() != ceiling-nominal {
		t.Errorf("after a wait for room the window is %d", r.window())
	}
}

func TestBaseIsTheRoundTripOfFullPacketsLessTheServiceTime(t *testing.T) {
	const trip, service, gain = 1000, 10, 50
	r := newRig(t, 1, func(s *abi.Settings) { unhurried(s); s.BaseTime, s.CardTime, s.WindowGain = 2000, 0, 16*gain })
	r.onPacket = func(p packet) {
		r.after(trip, func() {
			r.received(p, p.pds.PSN, len(r.sent), func(a *wire.AckCC) { a.ServiceTime = service })
		})
	}
	r.post(0, 0, 8)
	r.expect(2000, abi.OutcomeOK, 0, 0)
	if r.Step(100); r.window() != 2000*gain {
		t.Errorf("after a small packet the window is %d", r.window())
	}
	r.post(1, 0, 4096)
	r.expect(2000, abi.OutcomeOK, 0, 1)
	// The card's clock starts before the packet's 65 beats, and stops a little after the ACK.
	if r.Step(100); r.window()/gain < trip-32*service+65 || r.window()/gain > trip-32*service+100 {
		t.Errorf("the window stands for a base of %d cycles", r.window()/gain)
	}
}

func TestATrimLowersTheBaseToAQuarterAtMost(t *testing.T) {
	const gain = 50
	for trip, want := range map[int][2]int{300: {2000, 2000}, 600: {665, 700}} {
		r := newRig(t, 1, func(s *abi.Settings) { unhurried(s); s.BaseTime, s.CardTime, s.WindowGain = 2000, 0, 16*gain })
		r.onPacket = func(p packet) {
			if !p.pds.Retx {
				r.after(trip, func() { r.nack(p, wire.NackTrimmedLastHop, 0) })
			}
		}
		r.post(0, 0, 4096)
		r.await(2, 2000)
		// The trim itself takes a packet off the window.
		if r.Step(100); (r.window()+4250)/gain < want[0] || r.window()/gain > want[1] {
			t.Errorf("after a NACK in %d cycles, the window stands for a base of %d", trip, r.window()/gain)
		}
	}
}

// creditRig has sent a first window of four packets, and had them acknowledged.
func creditRig(t *testing.T, packets int, adjust func(*abi.Settings)) *rig {
	r := newRig(t, 1, func(s *abi.Settings) { s.NSCC, s.RCCC = false, true; adjust(s) })
	r.store(abi.TableDestination, 0, &abi.Destination{Window: 4 * 4250})
	r.post(0, 0, packets*4096)
	r.await(4, 1000)
	r.grant(1, 0) // too early to be heeded
	r.received(r.sent[0], r.sent[0].pds.PSN, 0, nil)
	r.Step(50)
	r.received(r.sent[3], r.sent[3].pds.PSN, 4, nil)
	return r
}

func TestPacketsNeedCreditAfterTheFirstWindow(t *testing.T) {
	r := creditRig(t, 12, unhurried)
	if got := r.since(0, 1000); len(got) != 4 || !bytes.Equal(r.sent[1].payload, hostBytes(4096, 4096)) {
		t.Fatalf("without credit came %v", got)
	}
	if want := r.sent[3].target * 256; want < 3*4096 || want > 6*4250 {
		t.Errorf("a PDC with a window of four packets asks for %d bytes", want)
	}
	r.grant(1, 17) // just over a packet
	if got := r.since(4, 1000); !slices.Equal(got, []int{4, 5}) || !r.sent[5].pds.AR {
		t.Fatalf("the first grant let out %v, or the last asks for no ACK", got)
	}
	r.grant(1, 32)
	r.grant(1, 1<<23+40) // from the past
	if got := r.since(6, 1000); got != nil {
		t.Fatalf("a grant that only paid the debt let out %v", got)
	}

	// A trimmed packet pays again, and the peer has yet to hear of it.
	r.nack(r.sent[4], wire.NackTrimmedLastHop, 0)
	beg := r.await(7, 300).control
	if beg == nil || beg.CtlType != wire.CtlCreditRequest || beg.DPDCID != 1+remotePDC || beg.Payload>>24 != 1 || int(beg.Payload&0xffffff) < r.sent[5].target {
		t.Fatalf("after a trim came %+v", beg)
	}
	r.nack(r.sent[5], wire.NackTrimmedLastHop, 0)
	r.Step(200)
	r.grant(1, 34)
	if got := r.since(7, 1000); !slices.Equal(got, []int{4}) {
		t.Errorf("credit for one packet let out %v", got)
	}
}

func TestStarvedPDCAsksAgainAndThenFails(t *testing.T) {
	r := creditRig(t, 6, func(s *abi.Settings) { s.ProbeTime, s.RetryTime, s.MaxRetries = 500, 500, 3 })
	r.post(1, 0, 8)
	r.onPacket = func(packet) { r.grant(1, 0) }
	r.expect(10_000, abi.OutcomeNoCredit, 0, 0, 1)
	for _, p := range r.sent[4:] {
		if p.control == nil || p.control.CtlType != wire.CtlCreditRequest {
			t.Fatalf("a starved PDC sent %+v", p.pds)
		}
	}
	if n := len(r.sent) - 4; n != 1+3+3*4 {
		t.Errorf("%d requests; want one for the new message, one for each of three probes, and four for each of three retries", n)
	}

	// The route starts afresh.
	r.ackAll(100)
	r.post(2, 0, 4096)
	r.expect(1000, abi.OutcomeOK, 0, 2)
}

func TestStarvedPDCCanBeCancelled(t *testing.T) {
	r := creditRig(t, 6, unhurried)
	r.Step(500)
	r.store(abi.TableRoute, 0, &abi.Route{})
	r.expect(200, abi.OutcomeCancelled, 0, 0)
}

func TestPDCWhoseLostPacketArrivesStopsAskingForCredit(t *testing.T) {
	r := creditRig(t, 5, func(s *abi.Settings) { s.ProbeTime, s.RetryTime, s.MaxRetries = 500, 500, 3 })
	r.grant(1, 1)
	last := r.await(5, 1000)
	r.nack(last, wire.NackTrimmed, 0)
	r.await(6, 300)
	r.received(last, last.pds.PSN, 5, nil)
	r.expect(100, abi.OutcomeOK, 0, 0)
	r.onPacket = func(packet) { r.grant(1, 1) }
	if r.Step(10_000); len(r.sent) > 7 {
		t.Errorf("it sent %d more packets", len(r.sent)-6)
	}
	r.ackAll(100)
	r.post(1, 0, 8)
	if r.expect(1000, abi.OutcomeOK, 0, 1); r.sent[len(r.sent)-1].pds.Syn {
		t.Error("the PDC had failed")
	}
}

func TestCreditDoesNotKeepAPDCWhoseDataNeverArrivesAlive(t *testing.T) {
	r := creditRig(t, 6, func(s *abi.Settings) { s.ProbeTime, s.RetryTime, s.MaxRetries = 500, 500, 3 })
	credit := 1
	r.grant(1, credit)
	r.onPacket = func(p packet) {
		if p.control == nil {
			r.nack(p, wire.NackTrimmed, 0)
		} else if p.control.CtlType == wire.CtlCreditRequest {
			credit += 17
			r.grant(1, credit)
		}
	}
	r.expect(10_000, abi.OutcomeTimeout, 0, 0)
}

func TestPDCWithCreditWaitsForItsRateAsLongAsItTakes(t *testing.T) {
	r := creditRig(t, 6, func(s *abi.Settings) { s.ProbeTime, s.RetryTime, s.MaxRetries = 300, 300, 2 })
	r.store(abi.TableDestination, 0, &abi.Destination{Window: 4 * 4250, ByteTime: 16 * 10_000})
	r.store(abi.TableRoute, 1, &abi.Route{IP: peerIP, Valid: true})
	r.ackAll(100)
	r.post(1, 1, 8*4096) // its first packet spends the rate, and its second holds the context's turn
	r.Step(500)
	r.grant(2, 1000)
	r.grant(1, 1000)
	r.expect(50_000, abi.OutcomeOK, 0, 0)
}

func TestStarvedPDCFailsOnceItsPeerHasLostIt(t *testing.T) {
	r := creditRig(t, 6, func(s *abi.Settings) { s.ProbeTime = 500 })
	r.nack(r.await(5, 1000), wire.NackInvDPDCID, 0)
	r.expect(200, abi.OutcomeRejected, int(wire.NackInvDPDCID), 0)
}

func TestTrimmedSYNNeedsNoCredit(t *testing.T) {
	r := newRig(t, 1, func(s *abi.Settings) { unhurried(s); s.RCCC = true })
	r.store(abi.TableDestination, 0, &abi.Destination{Window: 1 << 20, ByteTime: 1})
	r.post(0, 0, 4096)
	r.nack(r.await(1, 1000), wire.NackTrimmed, 0)
	if p := r.await(2, 500); p.control != nil || !p.pds.Retx {
		t.Errorf("then came %+v", p.pds)
	}
}

// The read's ACK is lost, and its data ends it. The PDC can then neither ask for credit nor take any.
func TestPDCThatOnlyReadDataHasAnsweredSpeculatesAgain(t *testing.T) {
	r := newRig(t, 1, func(s *abi.Settings) { s.RCCC, s.NSCC, s.ProbeTime, s.RetryTime = true, false, 1000, 100_000 })
	r.store(abi.TableDestination, 0, &abi.Destination{Window: 1 << 20, ByteTime: 10 << 16})
	r.postOp(abi.OpRead, 0, 0, 100) // it spends the rate, so the write's turn comes after its end
	r.post(1, 0, 8)
	r.await(1, 1000)
	r.deliveries.Send(values{"request": 0})
	r.expect(200, abi.OutcomeOK, 0, 0)
	if p := r.await(2, 3000); p.control != nil || !p.pds.Syn || p.pds.Retx {
		t.Errorf("then came %+v", p.pds)
	}
}

func TestResendsThatWaitStillObeyTheWindowAfterATimeout(t *testing.T) {
	r := newRig(t, 1, func(s *abi.Settings) { s.NSCC, s.ProbeTime, s.RetryTime, s.ReorderTime = false, 1000, 100_000, 100_000 })
	r.post(0, 0, 12*4096)
	r.await(12, 2000)
	r.store(abi.TableDestination, 0, &abi.Destination{Window: 2 * 4250})
	for _, p := range r.sent[2:12] {
		r.nack(p, wire.NackTrimmed, 0)
	}
	if got := r.since(12, 6000); !slices.Equal(got, []int{0, 2, 3}) {
		t.Errorf("after the timeout came %v; want its own resend, and a window of two", got)
	}
}

func TestAStoredWindowOutlastsOneThatNSCCHadUnderWay(t *testing.T) {
	const wide, narrow = 200_000, 20_000
	r := newRig(t, 1, unhurried)
	for lag := range 60 {
		r.store(abi.TableDestination, 0, &abi.Destination{Window: wide})
		r.post(0, 0, 4096)
		p := r.await(2*lag+1, 1000)
		r.nack(p, wire.NackTrimmed, 0)
		r.Step(lag)
		r.store(abi.TableDestination, 0, &abi.Destination{Window: narrow})
		p = r.await(2*lag+2, 1000)
		if got := r.window(); got > narrow {
			t.Fatalf("stored %d cycles after a trim, a window of %d became %d", lag, narrow, got)
		}
		r.ack(p, p.pds.PSN, 0, wire.RCOK)
		r.expect(200, abi.OutcomeOK, 0, 0)
	}
}
