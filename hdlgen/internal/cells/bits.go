package cells

import "github.com/uetnic/uetnic/hdlgen/internal/hdl"

// FirstSet is the position of the lowest set bit of a vector whose width is a power of two, found
// by a tree. With no bit set it is the highest position.
func FirstSet(v hdl.UInt) hdl.UInt {
	if v.Width() == 2 {
		return v.Bit(0).Not().UInt(1)
	}
	low, high := v.Low(v.Width()/2), v.From(v.Width()/2)
	return hdl.Cat(low.Any().Not(), hdl.Mux(low.Any(), FirstSet(low), FirstSet(high)))
}

// Below has its lowest n bits set; all of them if n is width or more.
func Below(n hdl.UInt, width int) hdl.UInt { return hdl.Ones(width).ShlBy(n).Not() }

// OneHot has only bit n set.
func OneHot(n hdl.UInt, width int) hdl.UInt { return hdl.Const(width, 1).ShlBy(n) }

// Reached reports whether a wrapping count, such as a time, has come to goal or passed it by less than half its range.
func Reached(now, goal hdl.UInt) hdl.Bit { return now.Sub(goal).Top().Not() }

// Random gives the next 32 bits of a 64-bit xorshift sequence each time step holds. The sequence restarts
// from seed for as long as reseed holds. It suits start PSNs, not keys.
func Random(m *hdl.Module, name string, seed hdl.UInt, reseed, step hdl.Bit) hdl.UInt {
	state := hdl.DataReg(m, name, seed)
	shuffle := m.Func(name+"_shuffle", "One step of xorshift64.", func(f *hdl.Module) hdl.UInt {
		x := hdl.Arg(f, "x0", seed)
		x = hdl.Let(f, "x1", x.Xor(x.Shl(13)))
		x = hdl.Let(f, "x2", x.Xor(x.Shr(7)))
		return x.Xor(x.Shl(17))
	})
	state.When(reseed, shuffle.Call(seed)).When(step, shuffle.Call(state.Q))
	return state.Q.Low(32).Xor(state.Q.From(32))
}
