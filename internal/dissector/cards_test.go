package dissector_test

import (
	"bytes"
	"io"
	"slices"
	"testing"

	"github.com/uetnic/uetnic/host/uet"
	"github.com/uetnic/uetnic/internal/decode"
	"github.com/uetnic/uetnic/sim"
	"github.com/uetnic/uetnic/wire"
)

// tourFrames is what a tour must put on the link under any protection. Of the card's NACKs, the tests lack only
// UNEXP_EVENT: it follows a failed DMA write, which the simulated shell never reports.
func tourFrames() []string {
	want := []string{
		"pds.type=RUDI_REQ ses.opcode=WRITE", "pds.type=RUDI_REQ ses.opcode=READ", "pds.type=RUDI_RESP ses=Response",
		"pds.type=RUDI_RESP ses=ResponseWithData payload_bytes=4096", "pds.type=UUD_REQ ses.opcode=DATAGRAM_SEND",
		"pds.syn=1", "pds.retx=1", "ses.som=0 ses.eom=0", "ses.opcode=WRITE ses.hd=1", "ses.opcode=READ ses.som=0", "ses.rel=0",
		"ses=SmallRequest ses.opcode=WRITE", "ses=SmallRequest ses.opcode=NO_OP", "ses=SmallRequest ses.opcode=FETCHING_ATOMIC",
		"ses=MediumRequest ses.hd=0", "ses=MediumRequest ses.hd=1", "ses=MediumRequest ses.opcode=TAGGED_SEND",
		"extension=RendezvousExtension", "extension.atomic_opcode=SUM", "extension.atomic_opcode=CSWAP",
		"pds.type=ACK_CC ses=ResponseWithData payload_bytes=8", "pds.type=ACK_CC ses=SmallResponseWithData payload_bytes=8",
		"ses.response_opcode=DEFAULT_RESPONSE", "ses.return_code=BAD_MKEY", "ses.response_opcode=RESPONSE ses.return_code=OK ses.modified_length=0",
		"pds.ctl_type=PROBE", "pds.p=1", "pds.ctl_type=CLEAR_COMMAND", "pds.req=CLEAR", "pds.ctl_type=CLOSE_COMMAND",
	}
	for _, mode := range []string{"pds.type=RUD_REQ", "pds.type=ROD_REQ"} {
		want = append(want, mode+" ses=ResponseWithData payload_bytes=4096")
		for op := wire.OpNoOp; op <= wire.OpTSendFetchAtomic; op++ {
			if op != wire.OpDatagramSend && op != wire.OpDeferrableRTR {
				want = append(want, mode+" ses=StandardRequest ses.opcode="+op.String())
			}
		}
	}
	return slices.Concat(want, []string{"ses.opcode=DEFERRABLE_RTR"},
		nacks(wire.NackTrimmed, wire.NackTrimmedLastHop, wire.NackRODOOO, wire.NackNoGtdDelAvail, wire.NackNoSESMsgAvail))
}

func nacks(codes ...wire.NackCode) (want []string) {
	for _, code := range codes {
		want = append(want, "pds.nack_code="+code.String())
	}
	return want
}

func TestAgreesOnSimulatedCardsInClear(t *testing.T) {
	tour := newTour(t, sim.Config{Protection: uet.CRC})
	tour.everything()
	tour.strayRequests()
	tour.ok(tour.Close())
	var packets []packet
	for _, frame := range tour.frames {
		packets = append(packets, whole(frame))
	}
	frames := agree(t, wire.Parser{}, pcapOf(t, packets))
	wantSeen(t, frames, tourFrames()...)
	wantSeen(t, frames, nacks(wire.NackNoPDCAvail, wire.NackNoPktBuffer, wire.NackNoResource,
		wire.NackInvDPDCID, wire.NackPDCHdrMismatch, wire.NackInvalidSyn, wire.NackPDCModeMismatch)...)
	if i := slices.IndexFunc(frames, func(f fields) bool { return f["check"] != "crc_passed" || f["malformed"] != "" }); i >= 0 {
		t.Errorf("frame %d is not sound: %v", i+1, frames[i])
	}
}

func TestAgreesOnSimulatedCardsSealed(t *testing.T) {
	var capture, log bytes.Buffer
	tour := newTour(t, sim.Config{Pcap: &capture, KeyLog: &log})
	tour.everything()
	tour.ok(tour.Close())
	wantSeen(t, agree(t, wire.Parser{}, capture.Bytes()), "tss=TSS tss.sp=0")

	keys := must(wire.ReadKeyLog(&log))(t)
	summary := must(decode.Print(io.Discard, &capture, decode.Options{Keys: keys}))(t)
	if want := (decode.Summary{Frames: len(tour.frames), Verified: len(tour.frames)}); summary != want {
		t.Errorf("with the key log decode finds %+v, want %+v", summary, want)
	}
	// The dissector does not decrypt, so it gets what the seals held.
	var opened []packet
	for _, frame := range tour.frames {
		f := must(keys.Open(must(wire.Parse(frame))(t)))(t)
		f.CRC = true
		opened = append(opened, whole(must(f.Marshal())(t)))
	}
	wantSeen(t, agree(t, wire.Parser{}, pcapOf(t, opened)), append(tourFrames(), nacks(wire.NackNewStartPSN)...)...)
}
