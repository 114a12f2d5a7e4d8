package cells_test

import (
	"testing"

	"github.com/uetnic/uetnic/hdlgen/internal/cells"
	"github.com/uetnic/uetnic/hdlgen/internal/formal"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
)

// The set-up follows one key, and counts the items that must leave before its latest has.
func TestProofARosterMissesNoItem(t *testing.T) {
	const keys, bits = 4, 3
	formal.Prove(t, formal.Proof{
		Build: func(top *hdl.Module) {
			key, inside, ahead := hdl.Chosen(top, "key", hdl.Zero(2)), hdl.Reg(top, "inside", hdl.Zero(bits)), hdl.Reg(top, "ahead", hdl.Zero(bits))
			enters, asks := hdl.InputFlow(top, "enters", key).If(inside.Q.All().Not()), hdl.InputFlow(top, "asks", key)
			leaves := hdl.Input(top, "leaves", hdl.Bit{}).And(inside.Q.Any())
			answer := cells.Roster(top, "roster", keys, bits, enters, leaves, asks)
			level := hdl.Let(top, "level", cells.Step(inside.Q, enters.Valid, leaves))
			inside.Next(level)
			ahead.When(enters.Valid.And(enters.Data.Eq(key)), level).When(leaves.And(ahead.Q.Any()), ahead.Q.Plus(-1))
			due := hdl.Delay(top, "due", hdl.Delay(top, "asked", asks.Valid.And(asks.Data.Eq(key))))
			top.Assert(due.And(ahead.Q.Any(), answer.Not()).Not(), "an item was missed")
			top.Cover(due.And(inside.Q.Gt(inside.Q.Lit(2)), answer.Not()), "only other keys' items are inside")
		},
		Method: formal.Reachability(),
		Depth:  16,
		Claims: []formal.Claim{{Assertion: "an item was missed", Covers: []string{"only other keys' items are inside"},
			Bugs: []formal.Bug{formal.Stuck("a number is read as it is written", "roster/missed_q", 0)}}},
	})
}
