package sender_test

import (
	"testing"

	"github.com/uetnic/uetnic/hw/abi"
	"github.com/uetnic/uetnic/wire"
)

var controlCounters = map[wire.CtlType]string{wire.CtlProbe: "probes_sent", wire.CtlClearCommand: "clears_sent",
	wire.CtlCloseCommand: "closes_sent", wire.CtlCreditRequest: "credit_requests_sent"}

func (p packet) counter() string {
	switch {
	case p.control != nil:
		return controlCounters[p.control.CtlType]
	case p.pds.Retx:
		return "resends"
	case p.pds.NextHdr == wire.NextResponseWithData:
		return "responses_sent"
	}
	return "requests_sent"
}

func TestCountersAgreeWithTheWire(t *testing.T) {
	const quiet = 1000
	r := creditRig(t, 7, func(s *abi.Settings) { patient(s); s.ProbeTime = quiet })
	r.Step(quiet / 2)
	counted, seen := map[string]*int{}, map[string]int{}
	for _, name := range []string{"requests_sent", "responses_sent", "resends", "probes_sent", "clears_sent", "closes_sent", "credit_requests_sent"} {
		counted[name] = r.Count(name)
	}
	var last packet
	r.onPacket = func(p packet) {
		if seen[p.counter()]++; p.control == nil {
			last = p
		}
	}

	r.Step(quiet) // starved
	r.grant(1, 1000)
	r.Step(2 * quiet)
	r.nack(last, wire.NackTrimmed, 0)
	r.Step(quiet / 2)
	r.ack(last, last.pds.PSN-1, 0, wire.RCBadMKey)
	r.expect(200, abi.OutcomeRefused, int(wire.RCBadMKey), 0)
	r.Step(5 * patrol) // idle
	r.duties.Send(values{"pdc": 900, "peer.ip": peerIP[:], "remote": 901 + remotePDC, "length": 100})
	r.Until(quiet, "read data", func() bool { return seen["responses_sent"] > 0 })

	for name, n := range counted {
		if *n != seen[name] || *n == 0 {
			t.Errorf("%s is %d, and %d such packets left; want the same, and some", name, *n, seen[name])
		}
	}
}
