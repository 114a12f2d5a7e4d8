// Package hdl describes synchronous hardware in Go and emits it as SystemVerilog.
//
// A value is a [Bit], a [UInt], or a Go struct of values, which becomes a packed struct with its first
// field in the high bits. Nothing is resized implicitly. A shape is a value of which only the widths
// matter; any value serves as one, and [Bits] makes a bare one.
//
// A generator is an ordinary function. It opens a module with [Module.Child], brings its arguments
// in with [In] or [Stream.Into], and returns results through [Out] or [Stream.OutOf]; the ports follow
// from those calls. Instances whose text is the same share one SystemVerilog module.
//
// There is one clock, and reset is synchronous and active high.
//
// A mistake (unequal widths, an undriven or twice-driven signal, a combinational loop, a signal used
// outside its module) makes [Elaborate] return an [Error] that names the generator's line.
package hdl
