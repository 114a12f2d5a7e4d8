package receiver_test

import (
	"testing"

	"github.com/uetnic/uetnic/hdlgen/internal/hdltest"
	"github.com/uetnic/uetnic/hw/abi"
	"github.com/uetnic/uetnic/wire"
)

const (
	patrol       = 500
	stalePatrols = 10
)

// newAgingRig has four PDCs, which come back once freed, and short patrols.
func newAgingRig(t *testing.T, protection abi.Protection) *rig {
	r := newRig(t, small(128), protection)
	r.Sink("ended").OnItem = func(v hdltest.Values) { r.free.Send(v) }
	r.settings.PatrolTime, r.settings.StalePatrols = patrol, stalePatrols
	r.enable()
	return r
}

func TestCloseFreesThePDCOnce(t *testing.T) {
	r := newAgingRig(t, abi.ProtectCRC)
	const lives = 10 // more than the PDCs, and than the ways of a set
	for i := range lives {
		f := r.open(flow{host: 1, local: 1, start: uint32(i) << 20})
		r.ask(f.write(2, ar), placementOf(2))
		r.ignore(f.close(1))
		r.ignore(f.close(1 << 20))
		rulings, _ := r.run(f.close(3), f.close(3))
		r.equal("the ACK", []any{rulings[0].to.psn, rulings[0].ack.due, rulings[0].ack.bare}, []any{f.psn(3), true, true})
		r.nack(f.close(3), wire.NackInvDPDCID, 0)
		r.nack(f.write(1), wire.NackInvDPDCID, 0)
	}
	r.equal("PDCs released", *r.counts["pdcs_released"], lives)
}

func TestNewStartWaitsForTheOldPDCsSilence(t *testing.T) {
	r := newAgingRig(t, abi.ProtectCRC)
	old, reborn := r.open(peer), flow{host: peer.host, domain: domain, local: peer.local, start: 5 << 20}
	for range 3 * stalePatrols {
		r.Step(patrol / 2)
		r.nack(reborn.write(0), wire.NackNoPDCAvail, 0)
		r.covers(old, 1)
	}
	r.Step(2 * (patrol + 20))
	r.nack(reborn.write(0), wire.NackNoPDCAvail, 0)
	r.open(reborn)
	r.nack(old.write(1), wire.NackInvDPDCID, 0)
}

func TestOnlyARivalThatAnswersItsChallengeEndsASecurePDC(t *testing.T) {
	r := newAgingRig(t, abi.ProtectTSS)
	old, rival := r.open(peer), flow{host: peer.host, domain: domain, local: peer.local, start: 5 << 20}
	proof, overlapping := rival, rival
	for range 3 { // replays, even after a silence
		r.Step(3 * patrol)
		proof.start = r.nack(rival.write(0), wire.NackNewStartPSN, 0)
		r.covers(old, 1)
	}
	// The old initiator would take a new start for this PSN as its own.
	overlapping.start = old.start - 1
	r.nack(overlapping.write(1), wire.NackNoPDCAvail, 0)
	r.covers(old, 1)

	r.nack(proof.write(0), wire.NackNoPDCAvail, 0)
	r.nack(old.write(1), wire.NackInvDPDCID, 0)
	reborn, recorded := r.open(proof), old
	recorded.remote = 0
	for _, replay := range []flow{recorded, rival, proof} {
		r.nack(replay.write(0), wire.NackNewStartPSN, 0)
		r.covers(reborn, 1)
	}

	// Replays keep no PDC alive either.
	for range stalePatrols + 2 {
		r.Step(patrol)
		r.run(rival.write(0))
	}
	r.equal("PDCs ended without a Close", *r.counts["pdcs_expired"], 2)
}

func TestALaterPDCInheritsNothing(t *testing.T) {
	r := newAgingRig(t, abi.ProtectCRC)
	for life := range 5 { // the fifth has the first's index, and its PSNs too
		f := peer.in(abi.ModeROD)
		rulings, nacks := r.run(f.write(5))
		r.equal("the first packet, though early", []any{rulings[0].opens, rulings[0].ack.due, len(nacks)}, []any{true, false, 1})
		first := r.ask(f.write(0), placementOf(0))
		r.equal("the next", []any{first.opens, first.told, first.ack.holding, first.ack.rcvdBytes}, []any{false, 0, false, 1})
		f.remote = first.to.pdc
		r.ask(f.write(1, badKey), placement{})
		r.equal("the life", r.one(f.write(2, part(0, 9), immediate)).life, life)
		r.nack(f.write(4), wire.NackRODOOO, f.remote)
		r.credit(pid, life+1, 0)
		r.ask(f.close(3), placement{})
	}
}
