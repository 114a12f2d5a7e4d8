package responder

import (
	"testing"

	"github.com/uetnic/uetnic/wire"
)

// grant offers a random one.
func (r *rig) grant() {
	o, credit := r.anyPacket(r.Rand.IntN(r.p.PDCs)).origin, r.Rand.Uint32()>>8
	r.grants.Send(values{"pdc": o.pdc, "credit": credit, "entropy": o.entropy, "to.remote": o.peerPDC,
		"to.peer.mac": o.mac, "to.peer.ip": o.ip[:], "to.peer.domain": o.domain})
	r.want.credits = append(r.want.credits, o.leaves(true, encode(
		wire.Control{Type: wire.TypeControl, CtlType: wire.CtlCredit, SPDCID: uint16(o.pdc + 1), DPDCID: o.peerPDC, Payload: credit << 8})))
}

func TestCreditsWaitForTheLinkAndAreNeverDropped(t *testing.T) {
	r := fullRig(t)
	r.answers.Stall = 1
	for range 20 {
		r.grant()
	}
	r.Step(100)
	if taken := len(r.grants.Cycles); taken != 5 {
		t.Errorf("a stalled link let in %d grants, want 4 in the queue and 1 leaving", taken)
	}
	r.answers.Stall = 0
	r.finish()

	r.answers.Stall = 1
	for range 100 {
		r.send(r.with(acked))
	}
	r.Step(400)
	dropped := *r.counts["answers_dropped"]
	r.want.answers = r.want.answers[:100-dropped]
	r.grant()
	r.Step(20)
	r.answers.Stall = 0
	r.finish()
	r.count("answers_dropped", dropped)
	if dropped == 0 {
		t.Error("the queue never filled")
	}
}
