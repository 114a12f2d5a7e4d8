package hdl

import (
	"fmt"
	"math/big"
	"strings"
)

// unusedName is the signal that reads bits which nothing else does. Linters know the prefix.
const unusedName, unusedGhostName = "unused_bits", "unused_by_assertions"

// A printer spells the expressions of one module, and notes which bits they read.
//
// Every operator has operands of its own width, and widths change only through braces, functions and
// casts, so SystemVerilog's rules of context never widen an operation.
type printer struct {
	lib  *library
	read map[*signal]*big.Int
}

func literal(e *expr) string {
	switch {
	case e.width == 1:
		return "1'b" + e.value.String()
	case e.value.BitLen() <= 13 && (e.width < 4 || !e.isOnes()):
		return fmt.Sprintf("%d'd%d", e.width, e.value)
	}
	return fmt.Sprintf("%d'h%x", e.width, e.value)
}

// members names bits lo and up of a value called name, as few whole members and part selects.
func members(name string, f *form, lo, width int) []string {
	switch {
	case width == f.width:
		return []string{name}
	case f.members == nil && width == 1:
		return []string{fmt.Sprintf("%s[%d]", name, lo)}
	case f.members == nil:
		return []string{fmt.Sprintf("%s[%d:%d]", name, lo+width-1, lo)}
	}
	var parts []string
	for _, m := range f.members {
		if from, to := max(lo, m.lo), min(lo+width, m.lo+m.form.width); from < to {
			parts = append(parts, members(name+"."+m.name, m.form, from-m.lo, to-from)...)
		}
	}
	return parts
}

// parts spells e as the items of a concatenation.
func (p *printer) parts(e *expr) []string {
	switch e.op {
	case opRef:
		if p.read[e.sig] == nil {
			p.read[e.sig] = new(big.Int)
		}
		p.read[e.sig].Or(p.read[e.sig], new(big.Int).Lsh(ones(e.width), uint(e.lo)))
		return members(e.sig.name, e.sig.form, e.lo, e.width)
	case opConcat:
		var parts []string
		for _, a := range e.args {
			parts = append(parts, p.parts(a)...)
		}
		return parts
	default:
		return []string{p.expr(e)}
	}
}

func (p *printer) expr(e *expr) string {
	switch e.op {
	case opConst:
		if e.text != "" {
			return p.lib.constant(e)
		}
		return literal(e)
	case opRef, opConcat:
		parts := p.parts(e)
		if len(parts) == 1 {
			return parts[0]
		}
		return "{" + strings.Join(parts, ", ") + "}"
	case opSlice:
		return p.lib.selector(e) + "(" + p.expr(e.args[0]) + ")"
	case opRepeat:
		return fmt.Sprintf("{%d{%s}}", e.width, p.expr(e.args[0]))
	case opUnary:
		return p.unary(e)
	case opBinary:
		return p.binary(e)
	case opMux:
		otherwise := p.operand
		if e.args[2].op == opMux {
			otherwise = p.expr
		}
		return p.condition(e.args[0]) + " ? " + p.operand(e.args[1]) + " : " + otherwise(e.args[2])
	case opCall:
		args := make([]string, len(e.args))
		for i, a := range e.args {
			args[i] = p.expr(a)
		}
		return e.fn.name + "(" + strings.Join(args, ", ") + ")"
	default:
		return e.mem.name + "[" + p.expr(e.args[0]) + "]"
	}
}

// alone spells e where it is all of a value or condition. Only there can a cast select bits: Yosys
// gives the expression around a cast the width of the cast's operand, and so keeps carries that should be lost.
func (p *printer) alone(e *expr) string {
	switch {
	case e.op != opSlice:
		return p.expr(e)
	case e.lo == 0:
		return fmt.Sprintf("%d'(%s)", e.width, p.expr(e.args[0]))
	}
	return fmt.Sprintf("%d'(%s >> %d)", e.width, p.operand(e.args[0]), e.lo)
}

// condition is operand for a logical operator.
func (p *printer) condition(e *expr) string {
	if e.op == opSlice {
		return p.alone(e)
	}
	return p.operand(e)
}

func (p *printer) unary(e *expr) string {
	a, operator := e.args[0], e.text
	if operator == "~" && e.width == 1 {
		operator = "!"
	}
	switch {
	case a.op == opSlice && operator == "!": // without brackets, Yosys would negate the cast's width
		return "!(" + p.alone(a) + ")"
	case a.op == opUnary:
		return operator + "(" + p.expr(a) + ")"
	}
	return operator + p.operand(a)
}

func (p *printer) binary(e *expr) string {
	a, b, operator := e.args[0], e.args[1], e.text
	additive := func(s string) bool { return s == "+" || s == "-" }
	left, right := p.operand, p.operand
	if a.op == opBinary && (a.text == operator && strings.ContainsAny(operator, "&|^") || additive(a.text) && additive(operator)) {
		left = p.expr
	}
	switch {
	case e.width == 1 && (operator == "&" || operator == "|"):
		operator, right = operator+operator, p.condition
		if a.op == opSlice {
			left = p.condition
		}
	case (operator == "<<" || operator == ">>") && b.op == opConst:
		right = func(e *expr) string { return e.value.String() }
	}
	return left(a) + " " + operator + " " + right(b)
}

// operand is expr with brackets wherever a reader would have to recall a precedence.
func (p *printer) operand(e *expr) string {
	if e.op == opBinary || e.op == opMux || e.op == opUnary && e.text != "~" {
		return "(" + p.expr(e) + ")"
	}
	return p.expr(e)
}

// assignments spells "target = e" as rows of target and value: member by member where e is put
// together from parts, and otherwise whole.
func (p *printer) assignments(target string, f *form, e *expr) [][2]string {
	if f.members != nil {
		if whole := wholeOf(e); whole != nil {
			e = whole
		} else if e.op == opConcat {
			var rows [][2]string
			for _, m := range f.members {
				rows = append(rows, p.assignments(target+"."+m.name, m.form, slice(e, m.lo, m.form.width))...)
			}
			return rows
		}
	}
	return [][2]string{{target, p.alone(e)}}
}

// wholeOf returns the value whose consecutive slices e joins, if it is that.
func wholeOf(e *expr) *expr {
	if e.op != opConcat || e.args[0].op != opSlice {
		return nil
	}
	whole := e.args[0].args[0]
	top := whole.width
	for _, a := range e.args {
		top -= a.width
		if a.op != opSlice || a.args[0] != whole || a.lo != top {
			return nil
		}
	}
	if top != 0 {
		return nil
	}
	return whole
}

// unread lists the signals of which some bit was never read.
func (p *printer) unread(signals []*signal) []string {
	var names []string
	for _, s := range signals {
		if read := p.read[s]; s.kind != kindOutput && (read == nil || read.Cmp(ones(s.form.width)) != 0) {
			names = append(names, s.name)
		}
	}
	return names
}
