package hdl_test

import (
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
)

type Pair struct{ Left, Right hdl.UInt }

type hidden struct{ inside hdl.UInt }

func TestMistakesNameTheirGoLine(t *testing.T) {
	var m *hdl.Module
	var a8, b9 hdl.UInt
	var bit hdl.Bit
	var line int
	blame := func() { _, _, line, _ = runtime.Caller(1) } // the mistake is on the caller's line
	ram := func() *hdl.RAM[hdl.UInt] { return hdl.NewRAM(m, "r", a8, 256, hdl.Block) }
	child := func() *hdl.Module { return m.Child("c", "child", "") }
	invert := func(in *hdl.Module) *hdl.Function {
		return in.Func("f", "", func(f *hdl.Module) hdl.UInt { return hdl.Arg(f, "x", a8).Not() })
	}

	for _, c := range []struct {
		want     string
		generate func()
	}{
		{"width mismatch: + of 8 bits and 9", func() { blame(); a8.Add(b9) }},
		{"width mismatch: & of 8 bits and 9", func() { blame(); a8.And(hdl.Zero(9)) }},
		{"width mismatch: < of 9 bits and 8", func() { blame(); b9.Lt(a8) }},
		{"width mismatch: choice of 8 bits and 9", func() { blame(); hdl.Mux(hdl.True, a8, b9) }},
		{"width mismatch: choice.right of 8 bits and 9", func() { blame(); hdl.If(bit, Pair{a8, a8}).Else(Pair{a8, b9}) }},
		{"width mismatch: choice", func() { blame(); hdl.Pick(b9, append(slices.Repeat([]hdl.UInt{a8}, 511), b9)) }},
		{"width mismatch: w.left of 8 bits and 9", func() { blame(); hdl.Drive(hdl.Wire(m, "w", Pair{a8, b9}), Pair{b9, a8}) }},
		{"width mismatch: r_q of 8 bits and 9", func() { blame(); hdl.DataReg(m, "r", a8).Next(b9) }},
		{"width mismatch: s of 8 bits and 9", func() { blame(); hdl.StreamWire(m, "s", a8).Drive(hdl.NewStream(m, "t", bit, b9)) }},
		{"width mismatch: r of 8 bits and 9", func() { blame(); ram().Write(bit, a8, b9) }},
		{"width mismatch: r takes an address of 8 bits, not 9", func() { blame(); ram().Write(bit, b9, a8) }},
		{"width mismatch: r takes an address of 8 bits, not 9", func() { blame(); ram().Read("x", bit, b9) }},
		{"width mismatch: t takes an address of 1 bits, not 8", func() { blame(); hdl.NewROM(m, "t", 2, []uint64{1, 2}).At(a8) }},
		{"width mismatch: argument x of f of 8 bits and 9", func() { blame(); invert(m).Call(b9) }},
		{"width mismatch: unpacking 9 bits into 16", func() { blame(); hdl.Unpack(Pair{a8, a8}, b9) }},
		{"width mismatch: bigRecord.Kind has 3 bits, not 8", func() { blame(); hdl.Compose[bigRecord](m, "h", hdl.Fields{"Kind": a8}) }},
		{"width mismatch: Kind has 3 bits and is not a flag", func() { blame(); hdl.Parse[bigRecord](m, "h", a8.Extend(72)).Flag("Kind") }},
		{"bits 0 to 71 of a 8-bit value", func() { blame(); hdl.Parse[bigRecord](m, "h", a8) }},
		{"bigRecord has no field Knid", func() { blame(); hdl.Parse[bigRecord](m, "h", a8.Extend(72)).Get("Knid") }},
		{"bits 8 to 8 of a 8-bit value", func() { blame(); a8.Bit(8) }},
		{"extending 9 bits to 8", func() { blame(); b9.Extend(8) }},
		{"256 does not fit in 8 bits", func() { blame(); a8.Is(256) }},
		{"8 bits do not split into 9 lanes", func() { blame(); ram().WriteLanes(bit, a8, a8, b9) }},
		{"f takes 1 arguments, not 2", func() { blame(); invert(m).Call(a8, a8) }},

		{"w in top is never driven", func() { blame(); hdl.Wire(m, "w", a8) }},
		{"r_q in child is never driven", func() { blame(); hdl.Reg(child(), "r", hdl.False) }},
		{"s_ready in top is never driven", func() { blame(); hdl.InputStream(m, "s", a8) }},
		{"s_ready in child is never driven", func() { blame(); hdl.NewStream(m, "s", bit, a8).Into(child(), "s") }},
		{"r in top is never driven", func() { blame(); hdl.NewRAM(m, "r", a8, 4, hdl.Block) }},

		{"w is driven twice; first at hdl/mistakes_test.go", func() { w := hdl.Wire(m, "w", a8); hdl.Drive(w, a8); blame(); hdl.Drive(w, a8) }},
		{"l is driven twice", func() { blame(); hdl.Drive(hdl.Let(m, "l", a8), a8) }},
		{"a_i is driven twice", func() { blame(); hdl.Drive(a8, a8) }},
		{"r_q is driven twice", func() { r := hdl.DataReg(m, "r", a8); r.Next(a8); blame(); r.When(bit, a8) }},
		{"s_ready is driven twice", func() { s := hdl.NewStream(m, "s", bit, a8); s.Accept(bit); blame(); s.Accept(bit) }},
		{"r is driven twice", func() { r := ram(); r.Write(bit, a8, a8); blame(); r.Write(bit, a8, a8) }},
		{"only a whole Wire", func() { blame(); hdl.Drive(hdl.Wire(m, "w", b9).Low(8), a8) }},

		{"combinational loop: top.w <- top.next <- top.w", func() {
			w := hdl.Wire(m, "w", a8)
			next := hdl.Let(m, "next", w.Plus(1))
			func() { blame(); hdl.Drive(w, next) }()
		}},
		{"combinational loop: child.x_i <- top.w <- top.c_y <- child.y_o <- child.x_i", func() {
			c, w := child(), hdl.Wire(m, "w", a8)
			func() { blame(); hdl.Drive(w, hdl.Out(c, "y", hdl.In(c, "x", w).Not())) }()
		}},
		{"combinational loop: top.w <- top.x <- top.w", func() {
			r, w := hdl.NewRAM(m, "r", a8, 256, hdl.Distributed), hdl.Wire(m, "w", a8)
			r.Write(bit, a8, a8)
			func() { blame(); hdl.Drive(w, invert(m).Call(r.Peek("x", w))) }()
		}},

		{"a_i belongs to top and cannot be used in child", func() { blame(); hdl.Let(child(), "x", a8.Not()) }},
		{"x_i belongs to child and cannot be used in top", func() { blame(); hdl.Output(m, "y", hdl.In(child(), "x", a8)) }},
		{"bit_i belongs to top and cannot be used in child", func() { blame(); child().Raise("flag", bit) }},
		{"a_i belongs to top and cannot be used in f", func() { blame(); m.Func("f", "", func(*hdl.Module) hdl.UInt { return a8 }) }},
		{"function f belongs to another module", func() { blame(); hdl.Let(m, "y", invert(child()).Call(a8)) }},

		{`"output" is a SystemVerilog keyword`, func() { blame(); hdl.Let(m, "output", a8) }},
		{`"table" is a SystemVerilog keyword`, func() { blame(); hdl.NewRAM(m, "table", a8, 4, hdl.Block) }},
		{`"a b" is not a SystemVerilog identifier`, func() { blame(); hdl.Let(m, "a b", a8) }},
		{"top already has something named a_i", func() { blame(); hdl.Input(m, "a", a8) }},

		{"Pair.right was never given a value", func() { blame(); hdl.Let(m, "p", Pair{Left: a8}) }},
		{"core.flag has a shape but no value", func() { blame(); hdl.Let(m, "p", Core{Table: a8}) }},
		{"is used as a value", func() { blame(); hdl.Let(m, "p", hdl.Bits(8).Add(a8)) }},
		{"a UInt that was never given a value", func() { blame(); a8.Add(hdl.UInt{}) }},
		{"must be exported", func() { blame(); hdl.Let(m, "p", hidden{inside: a8}) }},
		{"the reset value of r is not a constant", func() { blame(); hdl.Reg(m, "r", a8) }},
		{"r is a block RAM", func() { blame(); ram().Peek("x", a8) }},
		{"two places in top report the event e", func() { m.Pulse("e", bit); child().Pulse("e", hdl.True); blame(); m.Taps() }},
	} {
		_, err := hdl.Elaborate("x", "top", "", func(top *hdl.Module) {
			m, a8, b9, bit = top, hdl.Input(top, "a", hdl.Bits(8)), hdl.Input(top, "b", hdl.Bits(9)), hdl.Input(top, "bit", hdl.Bit{})
			c.generate()
		})
		where := fmt.Sprint("hdl/mistakes_test.go:", line)
		if mistake, ok := errors.AsType[*hdl.Error](err); !ok || mistake.Where != where || !strings.Contains(mistake.Problem, c.want) {
			t.Errorf("got %v, want %s: %s", err, where, c.want)
		}
	}
}
