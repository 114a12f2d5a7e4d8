package hdl_test

import (
	"math/big"
	"math/rand/v2"
	"slices"

	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
)

// A circuit is a random design, and a model of it.
type circuit struct {
	composer
	inputs, outputs map[string]term
	stimulus        map[string]*big.Int
	resetting       bool
	edges           []func() (commit func()) // each samples its inputs, and returns how its state changes
}

const termDepth = 3

func newCircuit(top *hdl.Module, seed uint64, rounds int) *circuit {
	c := &circuit{composer: composer{Rand: rand.New(rand.NewPCG(seed, 0)), m: top, names: new(int)},
		inputs: map[string]term{}, outputs: map[string]term{}, stimulus: map[string]*big.Int{}}
	for _, width := range []int{1, 7, 32, 64, 130, 130} {
		name := c.name("in")
		c.inputs[name+"_i"] = term{hdl.Input(top, name, hdl.Bits(width)), func() *big.Int { return c.stimulus[name+"_i"] }}
		c.leaves = append(c.leaves, c.inputs[name+"_i"])
	}
	for range rounds {
		c.structs()
		c.records()
		c.memories()
		c.functions()
		for range 40 {
			c.show("expression", c.term(c.width(), termDepth))
		}
	}
	return c
}

// show makes t an output.
func (c *circuit) show(stem string, t term) {
	name := c.name(stem)
	hdl.Output(c.m, name, t.UInt)
	c.outputs[name+"_o"] = t
}

// keep shows t and lets later terms use it.
func (c *circuit) keep(stem string, t term) {
	c.show(stem, t)
	var value *big.Int // remembered within a cycle, or the model's work would grow exponentially
	c.edges = append(c.edges, func() func() { return func() { value = nil } })
	c.leaves = append(c.leaves, term{t.UInt, func() *big.Int {
		if value == nil {
			value = t.value()
		}
		return value
	}})
}

// clock is the model's rising edge.
func (c *circuit) clock() {
	var commits []func()
	for _, edge := range c.edges {
		commits = append(commits, edge())
	}
	for _, commit := range commits {
		commit()
	}
}

// state models a register, which starts at zero.
func (c *circuit) state(next func(old *big.Int) *big.Int) func() *big.Int {
	q := new(big.Int)
	c.edges = append(c.edges, func() func() {
		d := next(q)
		return func() { q = d }
	})
	return func() *big.Int { return q }
}

// busyBit is a bit that is far from constant.
func (c *circuit) busyBit() term { return c.leaves[4].field(c.IntN(130), 1) }

type Core struct {
	Flag  hdl.Bit
	Table hdl.UInt // a keyword
}

type Middle struct {
	Count hdl.UInt
	Cores []Core
}

type Outer struct {
	Head   hdl.UInt
	Middle Middle
	Lanes  []hdl.UInt
}

// vectors lists the parts of o from the highest to the lowest.
func (o Outer) vectors() []hdl.UInt {
	m := o.Middle
	return []hdl.UInt{o.Head, m.Count, m.Cores[1].Flag.UInt(1), m.Cores[1].Table, m.Cores[0].Flag.UInt(1), m.Cores[0].Table, o.Lanes[1], o.Lanes[0]}
}

func (c *circuit) outer(widths []int) (Outer, func() *big.Int) {
	var p []term
	for _, width := range widths {
		p = append(p, c.term(width, c.IntN(2)))
	}
	return Outer{p[0].UInt, Middle{p[1].UInt, []Core{{p[4].Bit(0), p[5].UInt}, {p[2].Bit(0), p[3].UInt}}},
		[]hdl.UInt{p[7].UInt, p[6].UInt}}, joined(p...)
}

// showParts shows each field of o, a part of each, and a run of bits across fields.
func (c *circuit) showParts(stem string, o Outer, value func() *big.Int) {
	whole := term{hdl.Pack(o), value}
	lo := whole.Width()
	for _, v := range o.vectors() {
		lo -= v.Width()
		field := term{v, whole.field(lo, v.Width()).value}
		c.show(stem+"_field", field)
		from := c.IntN(v.Width())
		c.show(stem+"_part", field.field(from, 1+c.IntN(v.Width()-from)))
	}
	from := c.IntN(whole.Width())
	c.show(stem+"_across", whole.field(from, 1+c.IntN(whole.Width()-from)))
}

func (c *circuit) structs() {
	widths := []int{c.width(), c.width(), 1, c.width(), 1, c.width(), c.width(), c.width()}
	a, aValue := c.outer(widths)
	b, bValue := c.outer(widths)
	a = hdl.Let(c.m, c.name("named"), a)
	c.showParts("named", a, aValue)

	child := c.m.Child(c.name("child"), "child", "")
	sel := c.busyBit()
	inner := hdl.In(child, "a", a)
	inner.Middle.Cores[0].Table = hdl.Let(child, "inverted", inner.Middle.Cores[0].Table.Not()).Not() // so that fields are chosen one by one
	chosen := hdl.Out(child, "chosen", hdl.Mux(hdl.In(child, "sel", sel.Bit(0)), inner, hdl.In(child, "b", b)))
	chosenValue := either(sel, term{value: aValue}, term{value: bValue})
	c.showParts("ported", chosen, chosenValue)

	raw := c.term(hdl.WidthOf(a), 1)
	c.showParts("unpacked", hdl.Let(c.m, c.name("unpacked"), hdl.Unpack(a, raw.UInt)), raw.value)

	first, second, head, init := c.busyBit(), c.busyBit(), c.term(widths[0], 1), randomBits(c.Rand, raw.Width())
	r := hdl.Reg(c.m, c.name("held"), hdl.Unpack(a, hdl.Big(raw.Width(), init)))
	amended := r.Q
	amended.Head = head.UInt
	r.When(first.Bit(0), chosen).When(second.Bit(0), amended)
	held := c.state(func(old *big.Int) *big.Int {
		switch {
		case c.resetting:
			return init
		case first.holds():
			return chosenValue()
		case second.holds():
			return joined(head, term{raw.UInt, func() *big.Int { return old }}.field(0, raw.Width()-head.Width()))()
		}
		return old
	})
	c.showParts("held", r.Q, held)
	c.keep("held", term{hdl.Pack(r.Q), held})
}

type bigRecord struct {
	_    struct{} `bytes:"9" order:"big"`
	Kind uint8    `bits:"0,3"`
	Span uint32   `bits:"5,22"`
	Text [3]byte  `bits:"32,24"`
	Last uint16   `bits:"60,12"`
}

type littleRecord struct {
	_    struct{} `bytes:"9" order:"little"`
	Kind uint8    `bits:"0,3"`
	Span uint32   `bits:"5,22"`
	Text [3]byte  `bits:"32,24"`
	Last uint16   `bits:"60,12"`
}

// swapped is the number that n bytes make in the other order.
func swapped(v *big.Int, n int) *big.Int {
	bytes := v.FillBytes(make([]byte, n))
	slices.Reverse(bytes)
	return new(big.Int).SetBytes(bytes)
}

func (c *circuit) records() {
	raw := c.term(72, 1)
	be, le := hdl.Parse[bigRecord](c.m, c.name("big"), raw.UInt), hdl.Parse[littleRecord](c.m, c.name("little"), raw.UInt)
	for _, at := range []struct {
		name      string
		lo, width int
	}{{"Kind", 0, 3}, {"Span", 5, 22}, {"Last", 60, 12}} {
		c.show("big", term{be.Get(at.name), func() *big.Int { return bitsOf(swapped(raw.value(), 9), 72-at.lo-at.width, at.width) }})
		c.show("little", term{le.Get(at.name), raw.field(at.lo, at.width).value})
	}
	c.show("big", term{be.Get("Text"), raw.field(32, 24).value})
	c.show("little", term{le.Get("Text"), raw.field(32, 24).value})

	kind, span, text, last := c.term(3, 1), c.term(22, 1), c.term(24, 1), c.term(12, 1)
	fields := hdl.Fields{"Kind": kind.UInt, "Span": span.UInt, "Text": text.UInt, "Last": last.UInt}
	gap := func(width int) term { return term{hdl.Zero(width), func() *big.Int { return number(0) }} }
	c.show("composed", term{hdl.Compose[littleRecord](c.m, c.name("composed"), fields), joined(last, gap(4), text, gap(5), span, gap(2), kind)})
	inOrder := joined(kind, gap(2), span, gap(5), term{text.UInt, func() *big.Int { return swapped(text.value(), 3) }}, gap(4), last)
	c.show("composed", term{hdl.Compose[bigRecord](c.m, c.name("composed"), fields), func() *big.Int { return swapped(inOrder(), 9) }})
}

func (c *circuit) memories() {
	const laneCount = 3
	for _, style := range []hdl.Style{hdl.Block, hdl.Distributed} {
		laneWidth := c.width()
		data, address := c.term(laneCount*laneWidth, 1), c.leaves[2].field(c.IntN(30), 2)
		write, lanes := c.busyBit(), term{hdl.Ones(laneCount), func() *big.Int { return mask(laneCount) }}
		ram := hdl.NewRAM(c.m, c.name("ram"), data.UInt, 4, style)
		if c.IntN(2) == 0 {
			ram.Write(write.Bit(0), address.UInt, data.UInt)
		} else {
			lanes = c.term(laneCount, 1)
			ram.WriteLanes(write.Bit(0), address.UInt, data.UInt, lanes.UInt)
		}
		var entries []func() *big.Int
		for i := range int64(4) {
			entries = append(entries, c.state(func(old *big.Int) *big.Int {
				if !write.holds() || address.value().Int64() != i {
					return old
				}
				next, fresh, enabled := new(big.Int).Set(old), data.value(), lanes.value()
				for bit := range data.Width() {
					if enabled.Bit(bit/laneWidth) == 1 {
						next.SetBit(next, bit, fresh.Bit(bit))
					}
				}
				return next
			}))
		}
		read, at := c.busyBit(), c.term(2, 1)
		entry := term{value: func() *big.Int { return entries[at.value().Int64()]() }}
		c.keep("read", term{ram.Read(c.name("entry"), read.Bit(0), at.UInt), c.state(func(old *big.Int) *big.Int {
			return either(read, entry, term{value: func() *big.Int { return old }})()
		})})
		if style == hdl.Distributed {
			c.keep("peek", term{ram.Peek(c.name("entry"), at.UInt), entry.value})
		}
	}
}

func (c *circuit) functions() {
	contents, romWidth := make([]uint64, 16), min(c.width(), 64)
	for i := range contents {
		contents[i] = randomBits(c.Rand, romWidth).Uint64()
	}
	rom := hdl.NewROM(c.m, c.name("rom"), romWidth, contents)
	lookUp := func(index term) term {
		return term{rom.At(index.UInt), func() *big.Int { return number(contents[index.value().Int64()]) }}
	}
	c.keep("rom", lookUp(c.term(4, 1)))

	for _, outline := range []bool{false, true} {
		var x, y *big.Int
		var result term
		xWidth, yWidth := c.width(), c.width()
		f := c.m.Func(c.name("function"), "", func(f *hdl.Module) hdl.UInt {
			pair := hdl.Arg(f, c.name("pair"), Core{Table: hdl.Bits(xWidth)})
			body := composer{c.Rand, f, []term{
				{hdl.Pack(pair), func() *big.Int { return x }},
				{hdl.Arg(f, c.name("y"), hdl.Bits(yWidth)), func() *big.Int { return y }},
			}, c.names}
			if !outline {
				body.leaves = append(body.leaves, lookUp(body.term(4, 1)))
			}
			result = body.term(min(c.width(), 64), termDepth)
			return result.UInt
		})
		if outline {
			f.Outline()
		}
		for range 2 {
			a, b := c.term(xWidth+1, 1), c.term(yWidth, 1)
			call := term{f.Call(a.UInt, b.UInt), func() *big.Int {
				x, y = a.value(), b.value()
				return result.value()
			}}
			c.show("call", c.fit(call, c.width()))
			c.keep("called", term{hdl.Capture(c.m, c.name("result"), hdl.True, call.UInt), c.state(func(*big.Int) *big.Int { return call.value() })})
		}
	}
}
