package csr

import (
	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
	"github.com/uetnic/uetnic/hw/abi"
)

// trace serves Trace, Clock and each StageTrace. It takes the stages' reports out of taps, and says whether a count is rising.
func (c *Card) trace(taps map[string]hdl.Bit) (answer hdl.UInt, counting hdl.Bit) {
	m := c.child("trace", "trace_registers", "While the trace runs, notes when work first passes the end of each stage, and counts the cycles in which each keeps work waiting.")
	write, read := c.host.writes.Into(m, "write"), c.host.reads.Into(m, "read")
	// Reports and the time are both a cycle old.
	now := hdl.In(m, "now", hdl.Out(c.Core, "trace_time", c.Now.Low(abi.ClockBits)))
	order := hdl.NewFlow(write.Valid.And(write.Data.Address.Eq(offset("Trace", abi.TraceOffset))), hdl.Parse[abi.Trace](m, "order", write.Data.Value).Flag("Run"))
	running := hdl.Reg(m, "running", hdl.False).When(order.Valid, order.Data).Q
	clears := hdl.Let(m, "clears", m.Resetting().Or(order.Valid.And(order.Data)))
	reported := func(name string) (hdl.Bit, bool) {
		bit, found := taps[name]
		if delete(taps, name); !found {
			return hdl.False, false
		}
		return running.And(hdl.In(m, name, bit)), true
	}

	var words []hdl.UInt
	counting = hdl.False
	for _, stage := range abi.Stages() {
		fields := hdl.Fields{"Passed": hdl.False}
		if passes, found := reported(arch.PassesTap(stage.Name)); found {
			passed, at := hdl.DataReg(m, stage.Name+"_seen", hdl.Bit{}), hdl.DataReg(m, stage.Name+"_at", now)
			passed.When(clears, hdl.False).When(passes, hdl.True)
			fields["Passed"], fields["At"] = passed.Q, at.When(clears, hdl.ZeroOf(now)).When(passes.And(passed.Q.Not()), now).Q
		}
		if stalls, found := reported(arch.StallsTap(stage.Name)); found {
			count := hdl.DataReg(m, stage.Name+"_stalled", hdl.Bits(wordBits))
			fields["Stalls"], counting = count.When(clears, hdl.Zero(wordBits)).When(stalls, count.Q.Plus(1)).Q, counting.Or(stalls)
		}
		words = append(words, hdl.Compose[abi.StageTrace](m, stage.Name+"_trace", fields).Split(wordBits)...)
	}
	return answerRead(m, read, wordAt(read.Data, "Stages", abi.StagesOffset, words).Or(wordAt(read.Data, "Clock", abi.ClockOffset, []hdl.UInt{now.Extend(wordBits)}))),
		hdl.Out(m, "counting", counting)
}
