package eth

import (
	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/cells"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
	"github.com/uetnic/uetnic/hdlgen/internal/tss"
)

// The state in this file serves only assertions, so synthesis sees none of it.

// assertAuthentic says what a packet needs, under TSS, to be good or to move the replay horizon.
func assertAuthentic(m *hdl.Module, mode format, opened tss.Opened[hdl.Bit], endings hdl.Stream[ending], arrivals hdl.Flow[arch.Arrival]) {
	v, e := opened.Verdicts.Data, endings.Data
	sealed := hdl.Delay(m, "was_sealed", mode.Sealed)
	fresh := hdl.Let(m, "fresh", opened.Verdicts.Valid.And(v.Keyed, v.Stale.Not(), e.Arrival.Good))
	wasFresh := hdl.Delay(m, "was_fresh", fresh)
	authentic := hdl.Reg(m, "authentic", hdl.False)
	authentic.When(fresh, e.Arrival.Trimmed.Not().And(v.Tag.Eq(e.Trailer))).Next(hdl.False)

	good, whole := arrivals.Valid.And(sealed, arrivals.Data.Good), arrivals.Data.Trimmed.Not()
	m.Assert(good.And(whole).Not().Or(authentic.Q), "a packet left TSS without a good tag")
	m.Assert(good.Not().Or(wasFresh), "a packet was good though stale or without a key")
	m.Assert(opened.Moved.Not().Or(authentic.Q), "a forgery moved the replay horizon")
	m.Cover(good.And(whole, opened.Moved), "a sealed packet is good")
}

// assertPaired follows one packet from the wire, whose proof must meet its own ending. Checks end in the order in which they begin.
func assertPaired(m *hdl.Module, depth int, in stripped, dequeued hdl.Bit, merged queued, proved hdl.Bit) {
	tally := func(name string, event hdl.Bit) hdl.UInt {
		n := hdl.Reg(m, name, hdl.Zero(hdl.CountBits(2*max(depth, loopPackets))))
		return n.When(event, n.Q.Plus(1)).Q
	}
	unended := hdl.Reg(m.Note("A packet's opening has been queued, and its ending has not."), "unended", hdl.False)
	unended.When(in.openings.Valid, hdl.True).When(in.endings.Valid, hdl.False)
	m.Assert(hdl.Mux(unended.Q, in.openings.Valid.Not().Or(in.endings.Valid), in.endings.Valid.Not()), "openings and endings do not alternate")
	checking := hdl.Reg(m, "in_check", hdl.Zero(hdl.CountBits(2*loopPackets)))
	checking.When(merged.openings.Fire().Or(proved), cells.Step(checking.Q, merged.openings.Fire(), proved))

	waits, checked, ended := hdl.Reg(m, "followed_waits", hdl.False), hdl.Reg(m, "followed_checked", hdl.False), hdl.Reg(m, "followed_ended", hdl.False)
	follows := hdl.Let(m, "follows", in.openings.Valid.And(waits.Q.Or(checked.Q).Not(), hdl.Any(m, "picked", hdl.True)))
	ticket := hdl.Capture(m, "ticket", follows, tally("queued", in.openings.Valid))
	begins := hdl.Let(m, "followed_begins", waits.Q.And(dequeued, tally("dequeued", dequeued).Eq(ticket)))
	ahead := hdl.DataReg(m.Note("The checks that end before its own."), "ahead", checking.Q)
	ahead.When(begins, checking.Q.Sub(proved.UInt(checking.Q.Width()))).When(proved, ahead.Q.Plus(-1))
	due := hdl.Let(m, "followed_proved", checked.Q.And(proved, ahead.Q.Is(0)))
	waits.When(follows, hdl.True).When(begins, hdl.False)
	checked.When(begins, hdl.True).When(due, hdl.False)
	ended.When(follows, hdl.False).When(in.endings.Valid, hdl.True)
	own := hdl.Capture(m, "followed_ending", in.endings.Valid.And(ended.Q.Not()), in.endings.Data)
	m.Assert(due.Not().Or(ended.Q.And(hdl.Pack(merged.endings.Data).Eq(hdl.Pack(own)))), "a packet's proof met another's ending")
	m.Cover(due.And(checking.Q.Gt(checking.Q.Lit(1))), "a packet is judged with another behind it")
}
