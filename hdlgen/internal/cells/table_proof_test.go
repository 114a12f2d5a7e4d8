package cells_test

import (
	"testing"

	"github.com/uetnic/uetnic/hdlgen/internal/cells"
	"github.com/uetnic/uetnic/hdlgen/internal/formal"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
)

// The lemmas of the cells must be inductive by themselves, since every proof of a block takes them on.
func TestProofATableGivesWhatWasLastWritten(t *testing.T) {
	proveTable(t, false, formal.Bug{Name: "a write during the read is missed", Signal: "table/missed_q", Change: formal.StuckAt(0)})
}

func TestProofAFrugalTableGivesWhatWasLastWritten(t *testing.T) {
	proveTable(t, true, formal.Bug{Name: "a write during the read is missed", Signal: "table/fresh", Change: formal.StuckAt(0)},
		formal.Bug{Name: "an entry outlives reset", Signal: "table/marked", Change: formal.StuckAt(1)})
}

func proveTable(t *testing.T, frugal bool, bugs ...formal.Bug) {
	formal.Prove(t, formal.Proof{
		Build: func(top *hdl.Module) {
			if frugal {
				top.BeFrugal()
			}
			index := hdl.Bits(2)
			requests := cells.Space(top, "spaced", cells.Skid(top, "skid", hdl.InputStream(top, "request", index)), 3)
			round := cells.Patrol(top, "patrol", hdl.Input(top, "now", hdl.Bits(4)), hdl.Const(2, 3), requests.Taken())
			request := cells.Fill(top, "request_or_visit", requests.Accept(hdl.True), round.Visits)
			cleared := hdl.Wire(top, "cleared", hdl.Bit{})
			table := cells.NewTable(top, "table", hdl.Bits(4), 4, request.If(cleared))
			write, next := hdl.InputFlow(top, "write", index).If(cleared), hdl.Input(top, "next", hdl.Bits(4))
			table.Write(write.Valid, write.Data, next)
			hdl.Drive(cleared, hdl.Find[hdl.UInt](top, "table/sweep_q").Top())

			chosen, last := hdl.Chosen(top, "chosen", index.Lit(0)), hdl.Reg(top, "last", hdl.Zero(4))
			last.When(write.Valid.And(write.Data.Eq(chosen)), next)
			up := table.Valid.And(table.Index.Eq(chosen))
			top.Assert(up.Not().Or(table.State.Eq(last.Q)), "the entry is stale")
			holds := cleared
			if frugal {
				holds = holds.And(hdl.Pick(chosen, hdl.Entries[hdl.Bit](top, "table/marks")))
			}
			top.Lemma(hdl.Mux(holds, hdl.Pick(chosen, hdl.Entries[hdl.UInt](top, "table/entries")), last.Q.Lit(0)).Eq(last.Q), "the RAM has the last write")
			top.Cover(up.And(last.Q.Any()), "a written entry comes up")
		},
		Method: formal.Induction(2),
		Depth:  12,
		Claims: []formal.Claim{{
			Assertion: "the entry is stale",
			Covers:    []string{"a written entry comes up"},
			Bugs:      bugs,
		}},
	})
}
