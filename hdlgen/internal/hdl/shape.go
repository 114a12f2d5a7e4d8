package hdl

import (
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/uetnic/uetnic/internal/layout"
)

// A form is the SystemVerilog type of a value: a vector, or a packed struct if it has members.
type form struct {
	width   int
	name    string // from the Go type
	members []member
}

// keywordSuffix follows, in the SystemVerilog only, a field whose Go name is a keyword there.
const keywordSuffix = "_"

type member struct {
	name, doc string
	lo        int
	form      *form
}

var (
	uintType = reflect.TypeFor[UInt]()
	bitType  = reflect.TypeFor[Bit]()
	// qualifiers matches the import paths in the name of a generic type.
	qualifiers = regexp.MustCompile(`[^\[\],]*\.|·\d+`)
)

// children calls visit for each member of a struct. A slice of values counts as members name_0, name_1, ...
func children(v reflect.Value, visit func(name, doc string, v reflect.Value)) {
	Require(v.Kind() == reflect.Struct, "%s is not a hardware value", v.Type())
	for i := range v.NumField() {
		f := v.Type().Field(i)
		Require(f.IsExported(), "field %s of %s must be exported", f.Name, v.Type())
		name := layout.Snake(f.Name)
		if f.Type.Kind() != reflect.Slice {
			visit(name, f.Tag.Get("doc"), v.Field(i))
			continue
		}
		for j := v.Field(i).Len() - 1; j >= 0; j-- {
			visit(fmt.Sprintf("%s_%d", name, j), "", v.Field(i).Index(j))
		}
	}
}

func isLeaf(v reflect.Value) bool { return v.Type() == uintType || v.Type() == bitType }

func leafOf(v reflect.Value, path string) *expr {
	if u, ok := v.Interface().(UInt); ok {
		Require(u.e != nil, "%s was never given a value", path)
		return u.e
	}
	return v.Interface().(Bit).expr()
}

// leaves lists the vectors of a value, highest first.
func leaves(value any) []*expr {
	var list []*expr
	var walk func(v reflect.Value, path string)
	walk = func(v reflect.Value, path string) {
		if isLeaf(v) {
			list = append(list, leafOf(v, path))
			return
		}
		children(v, func(name, _ string, v reflect.Value) { walk(v, path+"."+name) })
	}
	v := reflect.ValueOf(value)
	walk(v, v.Type().Name())
	return list
}

func formOf(value any) *form { return formOfValue(reflect.ValueOf(value), "value") }

func formOfValue(v reflect.Value, path string) *form {
	if isLeaf(v) {
		return &form{width: leafOf(v, path).width}
	}
	words := strings.FieldsFunc(qualifiers.ReplaceAllString(v.Type().Name(), ""), func(r rune) bool {
		return strings.ContainsRune("[],", r)
	})
	Require(len(words) > 0, "a struct of signals needs a named Go type")
	f := &form{name: layout.Snake(words[0])}
	for _, word := range words[1:] {
		f.name += "_" + layout.Snake(strings.Replace(word, "UInt", "Uint", 1))
	}
	children(v, func(name, doc string, child reflect.Value) {
		if sub := formOfValue(child, v.Type().Name()+"."+name); sub.width > 0 {
			if reserved[name] {
				name += keywordSuffix
			}
			checkName(name)
			f.members = append(f.members, member{name: name, doc: doc, form: sub})
		}
	})
	for i := range slices.Backward(f.members) {
		f.members[i].lo = f.width
		f.width += f.members[i].form.width
	}
	return f
}

// rebuild makes a value of shape's type whose i-th vector, counting from the highest, is leaf(i).
func rebuild[T any](shape T, leaf func(i int) *expr) T {
	n := 0
	var walk func(v reflect.Value)
	walk = func(v reflect.Value) {
		switch v.Type() {
		case uintType:
			v.Set(reflect.ValueOf(UInt{leaf(n)}))
			n++
		case bitType:
			v.Set(reflect.ValueOf(Bit{leaf(n)}))
			n++
		default:
			for i := range v.NumField() {
				if f := v.Field(i); f.Kind() == reflect.Slice { // the copy must not share the shape's elements
					f.Set(reflect.AppendSlice(reflect.MakeSlice(f.Type(), 0, f.Len()), f))
				}
			}
			children(v, func(_, _ string, v reflect.Value) { walk(v) })
		}
	}
	walk(reflect.ValueOf(&shape).Elem())
	return shape
}

// matching returns the vectors of two values, which must agree in every width.
func matching(what string, a, b any) (as, bs []*expr) {
	as, bs = leaves(a), leaves(b)
	Require(len(as) == len(bs), "width mismatch: %s of %d fields and %d fields", what, len(as), len(bs))
	for i := range as {
		if as[i].width != bs[i].width {
			sameWidth(what+formOf(a).fields()[i].Name, as[i], bs[i])
		}
	}
	return as, bs
}

// fields lists a form's vectors, highest first, each named by its path with a leading dot.
func (f *form) fields() []Field {
	if f.members == nil {
		return []Field{{Width: f.width}}
	}
	var list []Field
	for _, m := range f.members {
		for _, sub := range m.form.fields() {
			list = append(list, Field{Name: "." + strings.TrimSuffix(m.name, keywordSuffix) + sub.Name, Lo: m.lo + sub.Lo, Width: sub.Width})
		}
	}
	return list
}

// WidthOf is the number of bits in a value.
func WidthOf[T any](v T) int { return formOf(v).width }

// Pack is all the bits of a value.
func Pack[T any](v T) UInt { return UInt{concat(leaves(v)...)} }

// Unpack reads bits as a value of the given shape.
func Unpack[T any](shape T, bits UInt) T {
	parts, top := leaves(shape), bits.Width()
	Require(WidthOf(shape) == top, "width mismatch: unpacking %d bits into %d", top, WidthOf(shape))
	return rebuild(shape, func(i int) *expr {
		top -= parts[i].width
		return slice(bits.e, top, parts[i].width)
	})
}

// ZeroOf is the value of that shape with every bit clear.
func ZeroOf[T any](shape T) T {
	parts := leaves(shape)
	return rebuild(shape, func(i int) *expr { return zeros(parts[i].width) })
}

// Mux is a if sel holds, and otherwise b.
func Mux[T any](sel Bit, a, b T) T {
	as, bs := matching("choice", a, b)
	return rebuild(a, func(i int) *expr { return mux(sel.expr(), as[i], bs[i]) })
}

// A Choice is a chain of conditions of which the first that holds gives the value.
type Choice[T any] struct {
	conditions []Bit
	values     []T
}

// If starts a Choice.
func If[T any](cond Bit, v T) Choice[T] { return Choice[T]{}.ElseIf(cond, v) }

// ElseIf adds a case below those before it.
func (c Choice[T]) ElseIf(cond Bit, v T) Choice[T] {
	return Choice[T]{append(slices.Clip(c.conditions), cond), append(slices.Clip(c.values), v)}
}

// Else ends the chain with the value for when no condition holds.
func (c Choice[T]) Else(v T) T {
	for i := range slices.Backward(c.conditions) {
		v = Mux(c.conditions[i], c.values[i], v)
	}
	return v
}

// Pick is options[index], as a balanced tree. An index past the end picks some option.
func Pick[T any](index UInt, options []T) T {
	if len(options) == 1 {
		return options[0]
	}
	top := IndexBits(len(options)) - 1
	return Mux(index.Bit(top), Pick(index, options[1<<top:]), Pick(index, options[:1<<top]))
}

// Only is v if cond holds, and otherwise zero.
func Only[T any](cond Bit, v T) T { return Mux(cond, v, ZeroOf(v)) }
