// Package layout describes a header, register or descriptor once, as a Go
// struct with tags. Codecs, RTL and reference pages all come from that struct.
//
//	type Request struct {
//		_      struct{} `bytes:"12" order:"big" doc:"A reliable request."`
//		Syn    bool     `bits:"13,1"`
//		PSN    uint32   `bits:"32,32" doc:"Packet sequence number."`
//		DPDCID uint16   `bits:"80,16" when:"Syn=0"`
//	}
//
// The bits tag gives a field's first bit and its width. A field is a bool, an
// integer, or a byte array, which is byte-aligned and kept in memory order.
// Bits that no field covers are reserved.
//
// A field with a when tag is present only while another, unconditional field
// has the given value. Two fields may overlap only if they are never present
// together.
package layout

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// Order says how a record's bits are numbered.
type Order int

const (
	// BigEndian makes bit 0 the top bit of byte 0. A field starts with its most significant bit.
	BigEndian Order = iota
	// LittleEndian makes bit 0 the low bit of byte 0. A field starts with its least significant bit.
	LittleEndian
)

// A Field is a run of bits in a record.
type Field struct {
	Name       string // the Go name
	Bit, Width int
	Signed     bool   // two's complement
	Bytes      bool   // a byte array, in memory order
	When       string // "Selector=value", or empty if the field is always present
	Doc        string
}

// Condition splits When. It reports false for a field that is always present.
func (f Field) Condition() (selector string, value uint64, ok bool) {
	selector, text, _ := strings.Cut(f.When, "=")
	value, err := strconv.ParseUint(text, 0, 64)
	return selector, value, err == nil
}

// A Record is a fixed number of bytes, divided into fields.
type Record struct {
	Name   string // the Go name
	Bytes  int
	Order  Order
	Doc    string
	Fields []Field // in the order declared
}

// Field finds a field by its Go name.
func (r Record) Field(name string) (Field, bool) {
	i := r.index(name)
	if i < 0 {
		return Field{}, false
	}
	return r.Fields[i], true
}

func (r Record) index(name string) int {
	return slices.IndexFunc(r.Fields, func(f Field) bool { return f.Name == name })
}

// Of returns the description of struct type T. It panics if the tags are wrong.
func Of[T any]() Record { return planOf(reflect.TypeFor[T]()).record() }

// OfValue is Of for the type of v, a struct or a pointer to one.
func OfValue(v any) Record {
	t := reflect.TypeOf(v)
	if t == nil {
		panic("layout: nil has no layout")
	}
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	return planOf(t).record()
}

// A plan is a checked Record, with what the codec needs to reach each field.
type plan struct {
	Record
	access []access // parallel to Fields
}

type access struct {
	index    int // in the Go struct
	selector int // the selector's index in the Go struct, or -1
	value    uint64
}

func (p *plan) record() Record {
	r := p.Record
	r.Fields = slices.Clone(r.Fields)
	return r
}

var plans sync.Map // reflect.Type to *plan

func planOf(t reflect.Type) *plan {
	if p, ok := plans.Load(t); ok {
		return p.(*plan)
	}
	p, err := describe(t)
	if err != nil {
		panic(fmt.Sprintf("layout: %v: %v", t, err))
	}
	plans.Store(t, p)
	return p
}

func describe(t reflect.Type) (*plan, error) {
	if t.Kind() != reflect.Struct {
		return nil, errors.New("not a struct")
	}
	p := &plan{Record: Record{Name: t.Name()}}
	for i := range t.NumField() {
		sf := t.Field(i)
		if sf.Name == "_" {
			if err := p.readHeading(sf.Tag); err != nil {
				return nil, err
			}
			continue
		}
		f, err := readField(sf)
		if err != nil {
			return nil, fmt.Errorf("field %s: %w", sf.Name, err)
		}
		p.Fields = append(p.Fields, f)
		p.access = append(p.access, access{index: i, selector: -1})
	}
	if p.Bytes == 0 {
		return nil, errors.New("no `_ struct{}` field with bytes and order tags")
	}
	for i, f := range p.Fields {
		if err := p.place(i); err != nil {
			return nil, fmt.Errorf("field %s: %w", f.Name, err)
		}
	}
	return p, nil
}

func (p *plan) readHeading(tag reflect.StructTag) error {
	if p.Bytes != 0 {
		return errors.New("more than one _ field; reserved bits need no field")
	}
	n, err := strconv.Atoi(tag.Get("bytes"))
	if err != nil || n <= 0 {
		return fmt.Errorf("bytes tag %q is not a positive number", tag.Get("bytes"))
	}
	switch order := tag.Get("order"); order {
	case "big":
		p.Order = BigEndian
	case "little":
		p.Order = LittleEndian
	default:
		return fmt.Errorf("order tag %q is neither big nor little", order)
	}
	p.Bytes, p.Doc = n, tag.Get("doc")
	return nil
}

func readField(sf reflect.StructField) (Field, error) {
	f := Field{Name: sf.Name, When: sf.Tag.Get("when"), Doc: sf.Tag.Get("doc")}
	if !sf.IsExported() {
		return f, errors.New("not exported")
	}
	first, width, _ := strings.Cut(sf.Tag.Get("bits"), ",")
	var errBit, errWidth error
	f.Bit, errBit = strconv.Atoi(strings.TrimSpace(first))
	f.Width, errWidth = strconv.Atoi(strings.TrimSpace(width))
	if errBit != nil || errWidth != nil || f.Bit < 0 || f.Width <= 0 {
		return f, fmt.Errorf(`bits tag %q is not "first,width"`, sf.Tag.Get("bits"))
	}
	capacity := 1
	switch t, zero := sf.Type, reflect.Zero(sf.Type); {
	case t.Kind() == reflect.Bool:
	case zero.CanUint(), zero.CanInt():
		capacity, f.Signed = t.Bits(), zero.CanInt()
	case t.Kind() == reflect.Array && t.Elem() == reflect.TypeFor[byte]():
		capacity, f.Bytes = 8*t.Len(), true
		if f.Bit%8 != 0 || f.Width != capacity {
			return f, fmt.Errorf("%v must start on a byte and be %d bits wide", t, capacity)
		}
	default:
		return f, fmt.Errorf("%v is not a bool, an integer or a byte array", t)
	}
	if f.Width > capacity {
		return f, fmt.Errorf("%d bits do not fit in %v", f.Width, sf.Type)
	}
	return f, nil
}

// place checks field i against the record and the fields before it, and resolves its condition.
func (p *plan) place(i int) error {
	f := p.Fields[i]
	if f.Bit+f.Width > 8*p.Bytes {
		return fmt.Errorf("ends at bit %d, past the record's %d bytes", f.Bit+f.Width-1, p.Bytes)
	}
	a := &p.access[i]
	if f.When != "" {
		name, value, ok := f.Condition()
		s := p.index(name)
		if !ok || s < 0 {
			return fmt.Errorf(`when tag %q is not "Field=number" for a field of this record`, f.When)
		}
		if sel := p.Fields[s]; sel.When != "" || sel.Bytes || sel.Signed || value>>sel.Width != 0 {
			return fmt.Errorf("when tag %q needs an unconditional, unsigned field that can hold the value", f.When)
		}
		a.selector, a.value = p.access[s].index, value
	}
	for j, g := range p.Fields[:i] {
		b := p.access[j]
		exclusive := a.selector >= 0 && a.selector == b.selector && a.value != b.value
		if f.Bit < g.Bit+g.Width && g.Bit < f.Bit+f.Width && !exclusive {
			return fmt.Errorf("overlaps %s", g.Name)
		}
	}
	return nil
}
