package sender_test

import (
	"bytes"
	"encoding/binary"
	"testing"

	"github.com/uetnic/uetnic/hw/abi"
	"github.com/uetnic/uetnic/wire"
)

// setMode stores a route of that mode.
func (r *rig) setMode(route int, mode abi.Mode) {
	r.store(abi.TableRoute, route, &abi.Route{IP: peerIP, PID: 3, Valid: true, Mode: mode})
}

// answerFetch gives p its old value, while CACK_PSN stays at cack.
func (r *rig) answerFetch(p packet, cack uint32, value uint64) {
	a := &wire.AckCC{Type: wire.TypeAckCC, NextHdr: wire.NextResponseWithData, Req: wire.ReqClear, Retx: p.pds.Retx,
		AckPSNOffset: int16(p.pds.PSN - cack), CackPSN: cack, SPDCID: p.pds.SPDCID + remotePDC, DPDCID: p.pds.SPDCID, SackPSNOffset: 1, SackBitmap: 1<<64 - 1}
	headers := r.encode(a, &wire.ResponseWithData{Opcode: wire.OpResponseWithData, ReturnCode: wire.RCOK, PayloadLength: 8})
	r.replies.Send(values{"from.ip": peerIP[:], "bytes": binary.BigEndian.AppendUint64(headers, value)})
}

func (r *rig) quiet(cycles int, why string) {
	r.t.Helper()
	if r.Step(cycles); len(r.completions.Items) > 0 {
		r.t.Fatalf("%v completed %s", r.completions.Items[0], why)
	}
}

func TestLostFetchResultIsAskedForAgain(t *testing.T) {
	r := newRig(t, 1, patient)
	for slot := range 20 {
		r.postOp(abi.OpFetchAtomic, slot, 0, 12)
		r.Step(300)
	}
	if len(r.sent) != 16 {
		t.Fatalf("%d fetches are in flight; the target stores 16 responses", len(r.sent))
	}
	cack := r.sent[0].pds.PSN - 1
	for i, p := range r.sent[1:] {
		r.answerFetch(p, cack, 1<<40+uint64(i)+1)
	}
	r.quiet(400, "before the first fetch had its value")
	if again := r.sent[16:]; len(again) != 1 || again[0].pds.PSN != cack+1 || !again[0].pds.Retx {
		t.Fatalf("want only the first fetch again, got %+v", again)
	}
	r.answerFetch(r.sent[16], cack, 1<<40)
	for i, c := range r.completions.Await(16, 400) {
		if c.Int("ticket.slot") != i || c.Uint("value") != 1<<40+uint64(i) {
			t.Errorf("completion %d is %v", i, c)
		}
	}
	if p := r.await(18, 100); p.control == nil || p.control.CtlType != wire.CtlClearCommand || p.control.Payload != cack+16 {
		t.Errorf("want one Clear of all 16, got %+v", p.control)
	}
}

func TestSuccessWithoutDataIsAnError(t *testing.T) {
	r := newRig(t, 1, patient)
	r.postOp(abi.OpRead, 0, 0, 8)
	p := r.await(1, 1000)
	r.answerFetch(p, p.pds.PSN-1, 7)
	r.expect(200, abi.OutcomeRefused, int(wire.RCUnsupportedSize), 0)
}

func TestReadEndsOnlyWithItsDataAndAfterThePacketsBeforeIt(t *testing.T) {
	r := newRig(t, 1, patient)
	r.postOp(abi.OpRead, 0, 0, 2*4096+5)
	r.post(1, 0, 8)
	last := r.await(4, 1000)
	for i, p := range r.sent[:3] {
		if p.ses.Opcode != wire.OpRead || len(p.payload) != 0 || i > 0 && (int(p.ses.MessageOffset) != 4096*i || int(p.ses.PayloadLength) != []int{0, 4096, 5}[i]) {
			t.Errorf("request %d is %+v with %d bytes", i, p.ses, len(p.payload))
		}
	}
	r.ack(last, last.pds.PSN, 0, wire.RCOK)
	r.deliveries.Send(values{"request": 2}, values{"request": 0}, values{"request": 0}, values{"request": 65})
	r.quiet(200, "while data was missing")

	r.Set("kept", values{"": 1})
	r.Step(1)
	r.Set("kept", values{"": 0})
	r.deliveries.Send(values{"request": 1})
	r.expect(200, abi.OutcomeOK, 0, 1)
	r.quiet(200, "while a packet in the receive buffer could still write its buffer")
	r.Set("settled", values{"": 1})
	r.Step(1)
	r.Set("settled", values{"": 0})
	r.expect(100, abi.OutcomeOK, 0, 0)
}

// The read's last request, which would ask for an ACK, cannot leave yet. Data for another PDC streams in meanwhile.
func TestWaitingReadIsProbedOnlyOnceNoDataStreamsOrItIsOverdue(t *testing.T) {
	const probe, retry = 1000, 100
	for streams, want := range map[int]int{0: probe, 3 * probe / 2: 3 * probe, 20 * probe: 4*probe + 31*retry} {
		r := newRig(t, 1, func(s *abi.Settings) { s.ProbeTime, s.RetryTime = probe, retry })
		r.establish()
		r.postOp(abi.OpRead, 1, 0, 65*4096)
		r.await(1+64, 1000)
		for at := 1; at < streams; at += probe / 4 {
			r.after(at, func() { r.deliveries.Send(values{"pdc": 1}) })
		}
		if waited := r.await(1+64+1, 10*probe).cycle - r.sent[1].cycle; waited < want-probe/2 || waited > want+probe/2 {
			t.Errorf("with data for %d cycles the first probe or resend came after %d, want about %d", streams, waited, want)
		}
	}
}

func TestReadDataUsesThePeersPDCAndStopsWithItsRegion(t *testing.T) {
	const pdc, start, address = 900, 0xffff_ffff, 0x5000
	r := newRig(t, 0, patient)
	returned := 0
	r.Each(func() { returned += r.Get("returned_valid").Int("") })
	r.store(abi.TableRegion, 5, &abi.Region{Valid: true})
	r.duties.Send(values{"pdc": pdc, "peer.ip": peerIP[:], "remote": pdc + 1 + remotePDC, "start": uint32(start), "length": 100, "address": address,
		"permit.region": 5, "permit.edition": 1, "response.request": 9, "response.offset": 4096, "response.total": 4196})
	check := func(p packet, code wire.ReturnCode, data []byte) {
		t.Helper()
		var h wire.ResponseWithData
		r.decode(p.bytes[12:], &h)
		if p.pds.Syn || p.pds.PSN != start || p.pds.DPDCID != pdc+1+remotePDC || p.pds.NextHdr != wire.NextResponseWithData || h.ReturnCode != code ||
			h.ReadRequestMessageID != 9 || h.MessageOffset != 4096 || int(h.PayloadLength) != len(data) || !bytes.Equal(p.bytes[32:], data) {
			t.Fatalf("got %+v %+v and %d bytes", p.pds, h, len(p.bytes)-32)
		}
	}
	check(r.await(1, 1000), wire.RCOK, hostBytes(address, 100))
	r.store(abi.TableRegion, 5, &abi.Region{Valid: true})
	r.nack(r.sent[0], wire.NackTrimmed, 0)
	check(r.await(2, 1000), wire.RCBadMKey, nil)

	r.duties.Send(values{"pdc": pdc, "ends": true})
	if r.Step(3 * patrol); returned != 0 {
		t.Fatal("the PDC was freed with a packet in flight")
	}
	r.ack(r.sent[1], start, 0, wire.RCOK)
	if r.quiet(4*patrol, "but read data has no completion"); returned != 1 || len(r.sent) != 2 {
		t.Errorf("the PDC was freed %d times, after %d packets", returned, len(r.sent))
	}
}

func TestRODGoesBackOnOnePath(t *testing.T) {
	r := newRig(t, 0, patient)
	r.setMode(0, abi.ModeROD)
	first := r.establish().pds.PSN + 1
	r.post(1, 0, 6*4096)
	r.await(7, 2000)
	r.nack(r.sent[4], wire.NackRODOOO, first+2)
	r.Step(1000)
	if len(r.sent) != 11 {
		t.Fatalf("%d packets were resent, want 4", len(r.sent)-7)
	}
	for i, p := range r.sent[7:] {
		if p.pds.Type != wire.TypeRODReq || p.pds.PSN != first+2+uint32(i) || p.entropy != r.sent[0].entropy {
			t.Errorf("resend %d has %+v and entropy %d", i, p.pds, p.entropy)
		}
	}
}

func TestModesCarryOnlyWhatSuitsThem(t *testing.T) {
	r := newRig(t, 1, patient)
	r.setMode(1, abi.ModeRUDI)
	r.setMode(2, abi.ModeUUD)
	r.postOp(abi.OpDatagram, 0, 0, 8)
	r.postOp(abi.OpSend, 1, 1, 8)
	r.postOp(abi.OpWrite, 2, 2, 8)
	r.postOp(abi.OpDatagram, 3, 2, 4097)
	r.postOp(abi.OpAtomic, 4, 0, 4097)
	r.expect(200, abi.OutcomeBadOp, 0, 0, 1, 2, 3, 4)

	r.postOp(abi.OpDatagram, 5, 2, 4096)
	r.expect(400, abi.OutcomeOK, 0, 5)
	if p := r.await(1, 100); p.pds.Type != wire.TypeUUDReq || !bytes.Equal(p.bytes[4+44:], hostBytes(5<<24, 4096)) {
		t.Errorf("the datagram has type %v and %d bytes", p.pds.Type, len(p.bytes))
	}

	r.post(6, 1, 4097)
	r.await(3, 1000)
	respond := func(p packet) {
		var h wire.RUDI
		r.decode(p.bytes, &h)
		r.reply(&wire.RUDI{Type: wire.TypeRUDIResp, NextHdr: wire.NextResponse, PktID: h.PktID}, &wire.Response{ReturnCode: wire.RCOK})
	}
	respond(r.sent[2])
	respond(r.sent[2])
	r.quiet(200, "while one of its packets had no response")
	respond(r.sent[1])
	r.expect(200, abi.OutcomeOK, 0, 6)
	if r.Step(8 * patrol); len(r.sent) != 3 {
		t.Errorf("%d more packets followed, but there is no PDC to close", len(r.sent)-3)
	}
}

func TestRefusalCutsAMessageShort(t *testing.T) {
	r := newRig(t, 1, patient)
	r.onPacket = func(p packet) {
		if p.control == nil {
			r.after(100, func() { r.ack(p, p.pds.PSN-1, 0, wire.RCBadMKey) })
		}
	}
	r.post(0, 0, 1<<30)
	r.expect(5000, abi.OutcomeRefused, int(wire.RCBadMKey), 0)
	for _, p := range r.sent {
		if p.ses.EOM && len(p.payload) == 0 {
			return
		}
	}
	t.Error("no empty packet ended the message")
}

func TestStoringARouteCancelsItsWork(t *testing.T) {
	r := newRig(t, 2, patient)
	r.post(0, 0, 1<<24)
	r.post(1, 0, 8)
	r.post(2, 1, 8)
	r.Step(500)
	r.store(abi.TableRoute, 0, &abi.Route{})
	r.expect(5000, abi.OutcomeCancelled, 0, 0, 1)
	r.quiet(1000, "although its route was not stored")
}

func TestRouteKeepsItsOrderAcrossPDCs(t *testing.T) {
	r := newRig(t, 1, patient)
	r.post(0, 0, 8)
	r.post(1, 0, 8)
	second := r.await(2, 1000)
	r.reply(&wire.Ack{Type: wire.TypeAck, Req: wire.ReqClose, CackPSN: second.pds.PSN - 1, SPDCID: 1 + remotePDC, DPDCID: 1})
	r.expect(100, abi.OutcomeOK, 0, 0)
	for slot := 2; slot < 40; slot++ {
		r.post(slot, 0, 8)
	}
	if r.quiet(20*patrol, "while it waited for its route's last PDC"); len(r.sent) != 2 {
		t.Fatal("work passed a message on the route's last PDC")
	}
	r.ack(second, second.pds.PSN, 0, wire.RCOK)
	for slot := 40; slot < 80; slot++ {
		r.post(slot, 0, 8)
	}
	r.await(80, 1500)
	for i, p := range r.sent[2:80] {
		if int(p.ses.MessageID) != i+3 || p.pds.SPDCID == second.pds.SPDCID {
			t.Fatalf("packet %d is of message %d on PDC %d", i+2, p.ses.MessageID, p.pds.SPDCID)
		}
	}
}

func TestSilentPeersLeaveTrackersForOthers(t *testing.T) {
	const silent = 12
	r := newRig(t, silent+1, patient)
	for route := range silent {
		for i := range 300 {
			r.post(300*route+i, route, 8)
		}
	}
	r.Step(20000)
	held := len(r.sent)
	r.post(4000, silent, 64*4096)
	if r.Step(5000); len(r.sent)-held != 32 {
		t.Errorf("beside %d packets to silent peers, another PDC could send %d; want 32", held, len(r.sent)-held)
	}
}

func TestLongRunOfStepsBesideNewPackets(t *testing.T) {
	r := newRig(t, 1, patient)
	r.ackAll(50)
	r.postOp(abi.OpRead, 0, 0, 8)
	for slot := 1; slot < 600; slot++ {
		r.post(slot, 0, 8)
	}
	r.await(256, 3000)
	r.Step(200)
	r.onPacket = nil
	r.deliveries.Send(values{"request": 0})
	r.completions.Await(256, 3000)
}

func TestCancelWaitsForNoOtherRoute(t *testing.T) {
	for name, limits := range map[string]abi.Destination{"rate": {Window: 1 << 23, ByteTime: 1 << 15}, "window": {Window: 1}} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, 2, func(s *abi.Settings) { s.ProbeTime, s.RetryTime = 500, 1<<20 })
			r.store(abi.TableDestination, 0, &limits)
			r.post(100, 1, 1<<20)
			slots := make([]int, 50)
			for i := range slots {
				slots[i] = i
				r.post(i, 0, 4096)
			}
			r.Step(300)
			r.store(abi.TableRoute, 0, &abi.Route{})
			r.expect(5000, abi.OutcomeCancelled, 0, slots...)
		})
	}
}

func TestCancelNeedsNoFreeTracker(t *testing.T) {
	const routes = 260
	r := newRig(t, routes, patient)
	slot := 0
	for route := range routes - 1 {
		// As many as the ration allows at each stage.
		packets := 4
		if route < 4 {
			packets = 256
		} else if route < 20 {
			packets = 32
		}
		for range packets {
			r.post(slot, route, 8)
			slot++
		}
		r.Step(5 * packets)
	}
	r.Step(1000)
	sent := len(r.sent)
	r.post(4001, routes-1, 8)
	if r.Step(1000); len(r.sent) != sent {
		t.Fatalf("after %d packets the trackers had not run out", sent)
	}
	r.store(abi.TableRoute, routes-1, &abi.Route{})
	r.expect(2000, abi.OutcomeCancelled, 0, 4001)
}

func TestReadWithoutDataFailsBesideAShortage(t *testing.T) {
	r := newRig(t, 1, func(s *abi.Settings) { s.MaxRetries, s.RetryTime = 2, 1000 })
	r.postOp(abi.OpRead, 0, 0, 8)
	read := r.await(1, 1000)
	r.ack(read, read.pds.PSN, 0, wire.RCOK)
	r.onPacket = func(p packet) {
		if p.control == nil {
			r.nack(p, wire.NackNoGtdDelAvail, 0)
		}
	}
	r.post(1, 0, 8)
	r.expect(20_000, abi.OutcomeTimeout, 0, 1, 0) // a read first waits for its buffer to close
}

func TestPDCIsNotReopenedInMidMessage(t *testing.T) {
	r := newRig(t, 1, func(s *abi.Settings) { s.ProbeTime = 500 })
	r.store(abi.TableDestination, 0, &abi.Destination{Window: 1})
	r.post(0, 0, 2*4096)
	first := r.await(1, 1000)
	r.onPacket = func(p packet) {
		if p.pds.Syn {
			t.Error("the rest of a message went to a new PDC")
		} else if p.control == nil {
			r.nack(p, wire.NackInvDPDCID, 0)
		}
	}
	r.ack(first, first.pds.PSN, 0, wire.RCOK)
	r.expect(5000, abi.OutcomeRejected, int(wire.NackInvDPDCID), 0)
}

func TestPDCIsEstablishedAfterItsFirstReadsHaveEnded(t *testing.T) {
	r := newRig(t, 1, patient)
	r.onPacket = func(p packet) { r.deliveries.Send(values{"request": len(r.sent) - 1}) }
	r.postOp(abi.OpRead, 0, 0, 300*4096)
	r.expect(10_000, abi.OutcomeOK, 0, 0)
	r.ackAll(10)
	r.post(1, 0, 8)
	r.expect(1000, abi.OutcomeOK, 0, 1)
}
