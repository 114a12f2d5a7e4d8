package cells_test

import (
	"testing"

	"github.com/uetnic/uetnic/hdlgen/internal/cells"
	"github.com/uetnic/uetnic/hdlgen/internal/formal"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
)

// keepsOrder counts the items that wait in the queue, and follows any one of them to the exit.
func keepsOrder(top *hdl.Module, in hdl.Flow[hdl.UInt], out hdl.Stream[hdl.UInt]) {
	hdl.OutputStream(top, "out", out)
	length := cells.Length(top, "queue")
	waiting, ahead, following := hdl.Reg(top, "waiting", hdl.ZeroOf(length)), hdl.DataReg(top, "ahead", length), hdl.Reg(top, "following", hdl.False)
	picks := in.Valid.And(following.Q.Not(), hdl.Any(top, "picks", hdl.True))
	item, leaves := hdl.Capture(top, "item", picks, in.Data), following.Q.And(out.Fire(), ahead.Q.Is(0))
	waiting.Next(cells.Step(waiting.Q, in.Valid, out.Fire()))
	ahead.Next(cells.Step(hdl.Mux(picks, waiting.Q, ahead.Q), hdl.False, out.Fire()))
	following.When(picks, hdl.True).When(leaves, hdl.False)

	top.Assert(leaves.And(out.Data.Ne(item)).Not(), "another item left in its place")
	top.Assert(out.Valid.And(waiting.Q.Is(0)).Not(), "an item was invented")
	hidden := waiting.Q.Any().And(out.Valid.Not())
	once := hdl.Delay(top, "hidden_once", hidden)
	top.Assert(hidden.And(hdl.Delay(top, "hidden_twice", hidden.And(once))).Not(), "an item is not offered")
	top.Lemma(waiting.Q.Eq(length).And(following.Q.Not().Or(ahead.Q.Lt(length))), "the queue holds what is counted")
	for _, place := range cells.Contents[hdl.UInt](top, "queue") {
		top.Lemma(following.Q.And(place.Valid, place.Ahead.Eq(ahead.Q), place.Data.Ne(item)).Not(), "the item is in its place")
	}
	top.Cover(leaves.And(waiting.Q.Gt(waiting.Q.Lit(2))), "an item leaves with others behind it")
}

func orderClaim() formal.Claim {
	return formal.Claim{Assertion: "another item left in its place", Covers: []string{"an item leaves with others behind it"},
		Bugs: []formal.Bug{{Name: "the reader stands still", Signal: "queue/read_q", Change: formal.StuckAt(0)}}}
}

func overflowClaim(bug formal.Bug) formal.Claim {
	return formal.Claim{Assertion: "the queue overflowed", Covers: []string{"the queue is full"}, Bugs: []formal.Bug{bug}}
}

var alwaysRoom = formal.Bug{Name: "there is always room", Signal: "queue/room_q", Change: formal.StuckAt(1)}

func TestProofAFIFONeverOverflowsAndKeepsOrder(t *testing.T) {
	formal.Prove(t, formal.Proof{
		Build: func(top *hdl.Module) {
			in := hdl.InputStream(top, "in", hdl.Bits(2))
			keepsOrder(top, in.Taken(), cells.FIFO(top, "queue", in, 8))
		},
		Method: formal.Induction(2),
		Depth:  16,
		Claims: []formal.Claim{overflowClaim(alwaysRoom), orderClaim()},
	})
}

func TestProofALossyQueueLosesOnlyWhatItReports(t *testing.T) {
	formal.Prove(t, formal.Proof{
		Build: func(top *hdl.Module) {
			in := hdl.InputFlow(top, "in", hdl.Bits(2))
			out, dropped := cells.Lossy(top, "queue", in, 4)
			keepsOrder(top, in.If(dropped.Not()), out)
			top.Assert(dropped.And(hdl.Find[hdl.UInt](top, "waiting_q").Lt(hdl.Const(4, 4))).Not(), "an item that fitted was dropped")
		},
		Method: formal.Induction(2),
		Depth:  16,
		Claims: []formal.Claim{overflowClaim(alwaysRoom), orderClaim()},
	})
}

// The writer sends anything that the queue's promise allows.
func TestProofAQueueKeepsItsPromise(t *testing.T) {
	const depth, slack = 8, 3
	late := formal.Bug{Name: "room goes a cycle late", Signal: "queue/room_o",
		Change: func(m *hdl.Module, sound hdl.UInt) hdl.UInt { return sound.Or(hdl.Delay(m, "late", sound)) }}
	formal.Prove(t, formal.Proof{
		Build: func(top *hdl.Module) {
			may := hdl.Wire(top, "may", hdl.Bit{})
			in := hdl.InputFlow(top, "in", hdl.Bits(1)).If(may)
			out, room := cells.Queue(top, "queue", in, depth, slack)
			level := hdl.Find[hdl.UInt](top, "queue/level_q")
			left := hdl.Reg(top, "left", hdl.ZeroOf(level))
			left.Next(cells.Step(hdl.Mux(room, level.Lit(slack), left.Q), hdl.False, in.Valid))
			hdl.Drive(may, room.Or(left.Q.Any()))
			top.Lemma(left.Q.Le(level.Lit(depth).Sub(level)), "what is promised is free")
			keepsOrder(top, in, out)
		},
		Method: formal.Induction(2),
		Depth:  16,
		Claims: []formal.Claim{overflowClaim(late), orderClaim()},
	})
}
