package responder

import (
	"testing"

	"github.com/uetnic/uetnic/hdlgen/internal/formal"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
)

// anyResponder has any placements, NACKs, grants and ends of PDCs. Its queues may be full at any time.
func anyResponder(top *hdl.Module) {
	p := params(512, false)
	p.PDCs, p.RCCC = 2, true
	generate(top, p)
	for _, path := range []string{"events/fits_o", "duties/room", "duties/fits_o", "duties/ripe_q", "answers/overflows", "answers/credit_leaves"} {
		hdl.Cut(top, "responder/"+path)
	}
}

func TestProofNoACKCoversAFailedWrite(t *testing.T) {
	bug := func(name, signal string, value int) formal.Bug {
		return formal.Bug{Name: name, Signal: "responder/" + signal, Change: formal.StuckAt(value)}
	}
	const earned, failed = "an ACK is not the one that its packet earned", "an ACK covers a write that failed"
	formal.Prove(t, formal.Proof{
		Build:  anyResponder,
		Method: formal.Reachability(),
		Assume: []string{"being cleared"},
		Only:   []string{earned, failed},
		Depth:  16,
		Claims: []formal.Claim{{
			Assertion: earned,
			Covers:    []string{"a PDC that was broken opens again"},
			Bugs:      []formal.Bug{bug("every cycle brings an answer", "answers/due", 1)},
		}, {
			Assertion: failed,
			Covers:    []string{"a sound packet earns an ACK on a broken PDC"},
			Bugs:      []formal.Bug{bug("a broken PDC is forgotten", "turns/fate_q.late", 0)},
		}},
	})
}
