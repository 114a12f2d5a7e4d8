//go:build formal

package receiver

import (
	"testing"

	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/formal"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
)

// anyLookup has any packets, time, settings, Closes, Homings, free PDCs and random numbers.
func anyLookup(top *hdl.Module) {
	p := proofParams(2)
	closed := hdl.InputFlow(top, "closed", arch.Index(p.PDCs))
	lookup(top, p, lookupInputs{now: hdl.Input(top, "now", hdl.Bits(arch.TimeBits)), settings: freeSettings(top), packets: anyPackets(top, p),
		free: hdl.InputStream(top, "free", arch.Index(p.PDCs)), closed: closed, homings: hdl.InputFlow(top, "homing", p.HomingShape())})
	hdl.Cut(top, "lookup/random_q")

	top.Lemma(spaced(hdl.Find[hdl.UInt](top, "lookup/held_step_q")), "packets keep their distance")
	cleared := hdl.Find[hdl.UInt](top, "lookup/reaper/tenancies/sweep_q").Top()
	contexts, pacts := hdl.Entries[context](top, "lookup/contexts"), hdl.Entries[pact](top, "lookup/pacts")
	for i, t := range hdl.Entries[tenancy](top, "lookup/reaper/tenancies/entries") {
		top.Lemma(cleared.And(t.Alive).Not().Or(same(pacts[i], pact{contexts[i].Open, contexts[i].Start})), "a PDC that is alive has the context that was agreed")
	}
}

// without is the bug of a condition that leaves out a part: it is true whenever the signals at the paths are.
func without(name, signal string, paths ...string) formal.Bug {
	return formal.Bug{Name: name, Signal: signal, Change: func(m *hdl.Module, sound hdl.UInt) hdl.UInt {
		rest := hdl.Ones(1)
		for _, path := range paths {
			rest = rest.And(hdl.Find[hdl.UInt](m, path))
		}
		return sound.Or(rest)
	}}
}

func TestProofOnlyTheRightSYNOpensOrEndsASecurePDC(t *testing.T) {
	formal.Prove(t, formal.Proof{
		Build:  anyLookup,
		Method: formal.Induction(lookupCycles),
		Assume: []string{"lookup: packets came too close together", "classified inconsistently", "being cleared", "a Close was lost"},
		Ignore: []string{"reaper/removals", "of the card's own began afresh"},
		Depth:  20,
		Claims: []formal.Claim{{
			Assertion: "a secure PDC opened without the start that was drawn for it",
			Covers:    []string{"a secure PDC opens"},
			Bugs:      []formal.Bug{bug("any start opens a pending PDC", "lookup/right_start", 1)},
		}, {
			Assertion: "a packet joined a PDC that is not open, or that has another start",
			Covers:    []string{"a second SYN joins a secure PDC"},
			Bugs:      []formal.Bug{without("a rival is executed", "lookup/theirs", "rival")},
		}, {
			Assertion: "a packet without the challenge ended or disturbed a secure PDC",
			Covers:    []string{"a rival is challenged", "a rival ends a secure PDC"},
			Bugs:      []formal.Bug{bug("any rival ends the PDC", "lookup/evidence_q.proven", 1)},
		}, {
			Assertion: "a packet that is not whole changed a PDC",
			Covers:    []string{"a trimmed SYN has a pending PDC's start"},
			Bugs:      []formal.Bug{without("a trimmed request counts as one", "lookup/request", "held_q.kind.trimmed")},
		}},
	})
}
