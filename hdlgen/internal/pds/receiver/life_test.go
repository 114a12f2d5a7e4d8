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
	r.Sink("freed").OnItem = func(v hdltest.Values) { r.free.Send(v) }
	r.settings.PatrolTime, r.settings.StalePatrols = patrol, stalePatrols
	r.enable()
	return r
}

// close is the Close command after the flow's first n packets.
func (f flow) close(n int) packet {
	return f.control(wire.CtlCloseCommand, 0, 0).with(func(p *packet) { p.pds.(*wire.Control).PSN = f.psn(n) })
}

func TestCloseFreesThePDCOnce(t *testing.T) {
	r := newAgingRig(t, abi.ProtectCRC)
	const lives = 10 // more than the PDCs, and than the ways of a set
	for i := range lives {
		f := r.open(flow{host: 1, local: 1, start: uint32(i) << 20})
		r.ask(f.write(2, ar), placementOf(2))
		r.ignore(f.close(1))
		r.ignore(f.close(1 << 20))
		_, answers := r.run(f.close(3), f.close(3))
		a := answers[0].ack
		r.equal("the PSN that the ACK names", a.CackPSN+uint32(a.AckPSNOffset), f.psn(3))
		r.equal("a repeated Close's NACK", r.ask(f.close(3), placement{}).nack.NackCode, wire.NackInvDPDCID)
		r.nack(f.write(1), wire.NackInvDPDCID, 0)
	}
	r.equal("PDCs released", *r.counts["pdcs_released"], lives)
}

func TestNewStartWaitsForTheOldPDCsSilence(t *testing.T) {
	for protection, patrols := range map[abi.Protection]int{abi.ProtectCRC: 2, abi.ProtectTSS: stalePatrols + 1} {
		r := newAgingRig(t, protection)
		old, reborn := r.open(peer), flow{host: peer.host, domain: domain, local: peer.local, start: 5 << 20}
		for range 3 * stalePatrols {
			r.Step(patrol / 2)
			r.nack(reborn.write(0), wire.NackNoPDCAvail, 0)
			r.covers(old, 1)
		}
		if protection == abi.ProtectTSS {
			r.Step((stalePatrols - 1) * patrol)
			r.nack(reborn.write(0), wire.NackNoPDCAvail, 0)
			r.covers(old, 1)
		}
		r.Step(patrols * (patrol + 20))
		if protection == abi.ProtectCRC {
			r.nack(reborn.write(0), wire.NackNoPDCAvail, 0)
		}
		r.open(reborn)
		r.nack(old.write(1), wire.NackInvDPDCID, 0)
	}
}

func TestFullTargetAsksForOneClose(t *testing.T) {
	r := newAgingRig(t, abi.ProtectCRC)
	var f flow
	for i := range 4 {
		f = r.open(flow{host: 1, local: uint16(1 + i)})
	}
	r.equal("req with no one waiting", r.ask(f.write(1, ar), placementOf(1)).ack.Req, wire.ReqNone)
	r.nack(peer.write(0), wire.NackNoPDCAvail, 0)
	r.equal("req after a refusal", r.ask(f.write(2, ar), placementOf(2)).ack.Req, wire.ReqClose)
	r.equal("req after that", r.ask(f.write(3, ar), placementOf(3)).ack.Req, wire.ReqNone)
	r.run(f.close(4))
	r.equal("the PDC that the waiting peer gets", r.open(peer).remote, f.remote)
}
