// Package gen writes Go codecs for records on hot paths, where reflection is too slow.
package gen

import (
	"bytes"
	"fmt"
	"go/format"
	"reflect"
	"strings"

	"github.com/uetnic/uetnic/internal/layout"
)

// Source returns a file for package pkg that gives the type of each value Put
// and Get methods. They allocate nothing and work on whole words. They do what
// layout.Encode and layout.Decode do, except that they panic on a short buffer
// and that Put cuts a value to its field's width.
func Source(pkg string, values ...any) ([]byte, error) {
	var body bytes.Buffer
	for _, v := range values {
		c, err := newCodec(&body, v)
		if err != nil {
			return nil, err
		}
		c.put()
		c.get()
	}
	head := "// Code generated from the layout tags. DO NOT EDIT.\n\npackage " + pkg + "\n"
	if bytes.Contains(body.Bytes(), []byte("binary.")) {
		head += "\nimport \"encoding/binary\"\n"
	}
	src, err := format.Source(append([]byte(head), body.Bytes()...))
	if err != nil {
		return nil, fmt.Errorf("generate codecs for package %q: %w", pkg, err)
	}
	return src, nil
}

// A word is a part of a record that is loaded or stored at once.
type word struct{ offset, bytes int }

func (w word) name() string { return fmt.Sprintf("w%d", w.offset) }

// A codec writes the methods of one record.
type codec struct {
	layout.Record
	out    *bytes.Buffer
	types  map[string]reflect.Type // by field name
	words  []word
	binary string // the byte order, as an expression
}

func newCodec(out *bytes.Buffer, v any) (*codec, error) {
	c := &codec{Record: layout.OfValue(v), out: out, types: map[string]reflect.Type{}, binary: "binary.LittleEndian"}
	if c.Order == layout.BigEndian {
		c.binary = "binary.BigEndian"
	}
	t := reflect.TypeOf(v)
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	for _, f := range c.Fields {
		sf, _ := t.FieldByName(f.Name)
		if from := sf.Type.PkgPath(); !f.Bytes && from != "" && from != t.PkgPath() {
			return nil, fmt.Errorf("%s.%s: type %v comes from another package", c.Name, f.Name, sf.Type)
		}
		c.types[f.Name] = sf.Type
	}
	for offset, size := 0, 8; offset < c.Bytes; offset += size {
		for offset+size > c.Bytes {
			size /= 2
		}
		c.words = append(c.words, word{offset, size})
	}
	return c, nil
}

func (c *codec) linef(format string, args ...any) { fmt.Fprintf(c.out, format+"\n", args...) }

func (c *codec) isBool(name string) bool { return c.types[name].Kind() == reflect.Bool }

func (c *codec) piece(f layout.Field, w word) layout.Piece {
	if f.Bytes {
		return layout.Piece{}
	}
	return f.Clip(c.Order, 8*w.offset, 8*w.bytes)
}

// when writes body so that it runs only while f is present.
func (c *codec) when(f layout.Field, body func()) {
	selector, value, ok := f.Condition()
	switch {
	case !ok:
		body()
		return
	case !c.isBool(selector):
		c.linef("if x.%s == %d {", selector, value)
	case value == 0:
		c.linef("if !x.%s {", selector)
	default:
		c.linef("if x.%s {", selector)
	}
	body()
	c.linef("}")
}

func (c *codec) put() {
	c.linef("\n// Put writes x to the first %d bytes of b.", c.Bytes)
	c.linef("func (x *%s) Put(b []byte) {\n_ = b[%d]", c.Name, c.Bytes-1)
	for _, w := range c.words {
		c.linef("var %s uint64", w.name())
		for _, f := range c.Fields {
			if p := c.piece(f, w); p.Width > 0 {
				c.when(f, func() { c.putPiece(f, w, p) })
			}
		}
		if w.bytes == 1 {
			c.linef("b[%d] = byte(%s)", w.offset, w.name())
		} else {
			c.linef("%s.PutUint%d(b[%d:], %s)", c.binary, 8*w.bytes, w.offset, convert(fmt.Sprint("uint", 8*w.bytes), "uint64", w.name()))
		}
	}
	for _, f := range c.Fields {
		if f.Bytes {
			c.when(f, func() { c.linef("copy(b[%d:%d], x.%s[:])", f.Bit/8, (f.Bit+f.Width)/8, f.Name) })
		}
	}
	c.linef("}")
}

func (c *codec) putPiece(f layout.Field, w word, p layout.Piece) {
	if c.isBool(f.Name) {
		c.linef("if x.%s {\n%s |= 1 << %d\n}", f.Name, w.name(), p.WordShift)
		return
	}
	value := convert("uint64", c.types[f.Name].Name(), "x."+f.Name)
	c.linef("%s |= %s", w.name(), move(value, p.FieldShift, p, p.WordShift))
}

func (c *codec) get() {
	c.linef("\n// Get fills x from the first %d bytes of b.", c.Bytes)
	c.linef("func (x *%s) Get(b []byte) {\n_ = b[%d]", c.Name, c.Bytes-1)
	for _, w := range c.words {
		c.load(w)
	}
	var conditional []layout.Field
	for _, f := range c.Fields {
		if f.When != "" {
			conditional = append(conditional, f)
		}
	}
	if len(conditional) > 0 {
		c.linef("*x = %s{}", c.Name)
	}
	for _, f := range c.Fields {
		if f.When == "" {
			c.getField(f)
		}
	}
	for _, f := range conditional {
		c.when(f, func() { c.getField(f) })
	}
	c.linef("}")
}

// load declares w's variable, if any field needs it.
func (c *codec) load(w word) {
	for _, f := range c.Fields {
		if c.piece(f, w).Width == 0 {
			continue
		}
		value := fmt.Sprintf("%s.Uint%d(b[%d:])", c.binary, 8*w.bytes, w.offset)
		if w.bytes == 1 {
			value = fmt.Sprintf("b[%d]", w.offset)
		}
		c.linef("%s := %s", w.name(), convert("uint64", fmt.Sprint("uint", 8*w.bytes), value))
		return
	}
}

func (c *codec) getField(f layout.Field) {
	if f.Bytes {
		c.linef("copy(x.%s[:], b[%d:%d])", f.Name, f.Bit/8, (f.Bit+f.Width)/8)
		return
	}
	var pieces []string
	for _, w := range c.words {
		if p := c.piece(f, w); p.Width > 0 {
			pieces = append(pieces, move(w.name(), p.WordShift, p, p.FieldShift))
		}
	}
	value, typ := strings.Join(pieces, " | "), c.types[f.Name]
	switch {
	case c.isBool(f.Name):
		value += " != 0"
	case f.Signed && f.Width < typ.Bits():
		value = fmt.Sprintf("%s(%s) << %d >> %[3]d", typ.Name(), value, typ.Bits()-f.Width)
	default:
		value = convert(typ.Name(), "uint64", value)
	}
	c.linef("x.%s = %s", f.Name, value)
}

// move returns an expression that takes piece p from one place in a uint64 to another.
// The three operators have one precedence, so it needs no brackets.
func move(value string, from int, p layout.Piece, to int) string {
	if from > 0 {
		value += fmt.Sprintf(" >> %d", from)
	}
	if from+p.Width < 64 {
		value += fmt.Sprintf(" & %#x", p.Mask())
	}
	if to > 0 {
		value += fmt.Sprintf(" << %d", to)
	}
	return value
}

func convert(to, from, value string) string {
	if to == from {
		return value
	}
	return to + "(" + value + ")"
}
