package hdl

import (
	"math/big"
	"slices"
)

type op int

const (
	opShape  op = iota // a width and no value
	opConst            // value; text names it, if it has a name
	opRef              // bits lo and up of sig
	opSlice            // bits lo and up of args[0], which is not a signal
	opConcat           // args, high part first
	opRepeat           // args[0], as often as fits
	opUnary            // text args[0]
	opBinary           // args[0] text args[1]
	opMux              // args[0] ? args[1] : args[2]
	opCall             // fn(args)
	opIndex            // mem[args[0]]
)

// maxTerms bounds one statement. An unnamed subexpression is printed at each use, so sharing can explode.
const maxTerms = 20_000

// An expr is an immutable tree whose width is known.
type expr struct {
	op    op
	width int
	args  []*expr
	text  string
	value *big.Int
	sig   *signal
	lo    int
	fn    *Function
	mem   *memory
	terms int
}

func node(e expr) *expr {
	Require(e.width > 0, "a value of %d bits", e.width)
	e.terms = 1
	for _, a := range e.args {
		e.terms += a.terms
	}
	Require(e.terms <= maxTerms, "an expression of over %d terms: name its shared parts with Let", maxTerms)
	return &e
}

// walk visits e and all beneath it.
func (e *expr) walk(visit func(*expr)) {
	visit(e)
	for _, a := range e.args {
		a.walk(visit)
	}
}

func ones(width int) *big.Int {
	one := big.NewInt(1)
	return new(big.Int).Sub(new(big.Int).Lsh(one, uint(width)), one)
}

func constant(width int, v *big.Int) *expr {
	Require(v.Sign() >= 0 && v.BitLen() <= width, "%d does not fit in %d bits", v, width)
	return node(expr{op: opConst, width: width, value: v})
}

func zeros(width int) *expr { return constant(width, new(big.Int)) }

func (e *expr) isZero() bool { return e.op == opConst && e.value.Sign() == 0 }
func (e *expr) isOnes() bool { return e.op == opConst && e.value.Cmp(ones(e.width)) == 0 }

// same reports whether two expressions are plainly one value.
func same(a, b *expr) bool {
	if a == b {
		return true
	}
	if a.op != b.op || a.width != b.width {
		return false
	}
	return a.op == opRef && a.sig == b.sig && a.lo == b.lo || a.op == opConst && a.value.Cmp(b.value) == 0
}

func slice(e *expr, lo, width int) *expr {
	Require(lo >= 0 && width > 0 && lo+width <= e.width, "bits %d to %d of a %d-bit value", lo, lo+width-1, e.width)
	if width == e.width {
		return e
	}
	switch e.op {
	case opShape:
		return node(expr{op: opShape, width: width})
	case opConst:
		v := new(big.Int).Rsh(e.value, uint(lo))
		return constant(width, v.And(v, ones(width)))
	case opRef:
		return node(expr{op: opRef, width: width, sig: e.sig, lo: e.lo + lo})
	case opSlice:
		return slice(e.args[0], e.lo+lo, width)
	case opConcat:
		var parts []*expr
		top := e.width
		for _, a := range e.args {
			top -= a.width
			if from, to := max(lo, top), min(lo+width, top+a.width); from < to {
				parts = append(parts, slice(a, from-top, to-from))
			}
		}
		return concat(parts...)
	case opMux:
		return mux(e.args[0], slice(e.args[1], lo, width), slice(e.args[2], lo, width))
	default:
		return node(expr{op: opSlice, width: width, lo: lo, args: []*expr{e}})
	}
}

// concat joins parts, high first, and fuses neighbours that continue one another.
func concat(parts ...*expr) *expr {
	var flat []*expr
	width := 0
	for _, part := range parts {
		width += part.width
		pieces := []*expr{part}
		if part.op == opConcat {
			pieces = part.args
		}
		for _, p := range pieces {
			if n := len(flat); n > 0 {
				if joined := fuse(flat[n-1], p); joined != nil {
					flat[n-1] = joined
					continue
				}
			}
			flat = append(flat, p)
		}
	}
	if len(flat) == 1 {
		return flat[0]
	}
	return node(expr{op: opConcat, width: width, args: slices.Clip(flat)})
}

func fuse(hi, lo *expr) *expr {
	width := hi.width + lo.width
	switch {
	case hi.op != lo.op:
	case hi.op == opRef && hi.sig == lo.sig && hi.lo == lo.lo+lo.width:
		return node(expr{op: opRef, width: width, sig: lo.sig, lo: lo.lo})
	case hi.op == opConst && hi.text == "" && lo.text == "":
		v := new(big.Int).Lsh(hi.value, uint(lo.width))
		return constant(width, v.Or(v, lo.value))
	case hi.op == opMux && same(hi.args[0], lo.args[0]):
		a, b := fuse(hi.args[1], lo.args[1]), fuse(hi.args[2], lo.args[2])
		if a != nil && b != nil {
			return mux(hi.args[0], a, b)
		}
	}
	return nil
}

func sameWidth(what string, a, b *expr) {
	Require(a.width == b.width, "width mismatch: %s of %d bits and %d bits", what, a.width, b.width)
}

func mux(sel, a, b *expr) *expr {
	sameWidth("choice", a, b)
	switch {
	case sel.isOnes() || same(a, b):
		return a
	case sel.isZero():
		return b
	case a.width == 1 && b.isZero():
		return binary("&", sel, a)
	case a.width == 1 && a.isOnes():
		return binary("|", sel, b)
	}
	return node(expr{op: opMux, width: a.width, args: []*expr{sel, a, b}})
}

// binary applies an operator whose result is as wide as its operands. It drops identities, so that
// generic generators do not litter their output with them.
func binary(operator string, a, b *expr) *expr {
	sameWidth(operator, a, b)
	switch {
	case operator == "&" && (a.isZero() || b.isOnes()), operator == "|" && (a.isOnes() || b.isZero()):
		return a
	case operator == "&" && (b.isZero() || a.isOnes()), operator == "|" && (b.isOnes() || a.isZero()):
		return b
	case b.isZero() && b.text == "":
		return a
	case a.isZero() && a.text == "" && operator != "-":
		return b
	}
	return node(expr{op: opBinary, width: a.width, text: operator, args: []*expr{a, b}})
}

// compare folds comparisons that cannot vary, which linters refuse.
func compare(operator string, a, b *expr) *expr {
	sameWidth(operator, a, b)
	switch {
	case operator == "<" && (b.isZero() || a.isOnes()), operator == ">" && (a.isZero() || b.isOnes()):
		return zeros(1)
	case operator == ">=" && (b.isZero() || a.isOnes()), operator == "<=" && (a.isZero() || b.isOnes()):
		return constant(1, ones(1))
	}
	return node(expr{op: opBinary, width: 1, text: operator, args: []*expr{a, b}})
}

func invert(e *expr) *expr {
	switch {
	case e.op == opConst:
		return constant(e.width, new(big.Int).Xor(e.value, ones(e.width)))
	case e.op == opUnary && e.text == "~":
		return e.args[0]
	}
	return node(expr{op: opUnary, width: e.width, text: "~", args: []*expr{e}})
}

func reduce(operator string, e *expr) *expr {
	if e.width == 1 {
		return e
	}
	return node(expr{op: opUnary, width: 1, text: operator, args: []*expr{e}})
}
