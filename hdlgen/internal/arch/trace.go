package arch

import "github.com/uetnic/uetnic/hdlgen/internal/hdl"

// Passes tells the trace that work is at the end of one of abi.Stages. Every such report takes one cycle to get there.
func Passes(m *hdl.Module, stage string, cond hdl.Bit) {
	m.Pulse(PassesTap(stage), hdl.Delay(m, "trace_"+PassesTap(stage), cond))
}

// Stalls tells the trace that a stage keeps work waiting. Several places may say so.
func Stalls(m *hdl.Module, stage string, cond hdl.Bit) { m.Raise(StallsTap(stage), cond) }

// PassesTap is the name under which [Passes] reaches the top.
func PassesTap(stage string) string { return stage + "_passed" }

// StallsTap is the same for [Stalls].
func StallsTap(stage string) string { return stage + "_stalls" }

// Waits reports whether a stream's item is offered and not taken.
func Waits[T any](s hdl.Stream[T]) hdl.Bit { return s.Valid.And(s.Ready.Not()) }
