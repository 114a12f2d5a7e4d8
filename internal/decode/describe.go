package decode

import (
	"fmt"
	"reflect"
	"strings"
	"sync"

	"github.com/uetnic/uetnic/internal/layout"
	"github.com/uetnic/uetnic/wire"
)

// The layers of UET. Their names start those of their fields: pds.psn.
const (
	LayerEntropy   = "entropy"
	LayerTSS       = "tss"
	LayerPDS       = "pds"
	LayerSES       = "ses"
	LayerExtension = "extension"
)

// exactBits is the most that a JSON number holds exactly in every reader.
const exactBits = 53

// A Format is a header of package wire as it is shown.
type Format struct {
	Name, Doc string
	Bytes     int
	Fields    []Field
}

// A Field is a field of a header as it is shown.
type Field struct {
	layout.Field
	Label string            // in snake case
	Flag  bool              // a bool
	Hex   bool              // too wide to read in decimal
	Codes map[uint64]string // the values that have names; nil if the field is not a code
}

var formats sync.Map // reflect.Type to *Format

// FormatOf describes the header that h points to.
func FormatOf(h any) *Format {
	t := reflect.TypeOf(h).Elem()
	if f, ok := formats.Load(t); ok {
		return f.(*Format)
	}
	record := layout.OfValue(h)
	format := &Format{Name: record.Name, Doc: record.Doc, Bytes: record.Bytes}
	for _, f := range record.Fields {
		goField, _ := t.FieldByName(f.Name)
		label := layout.Snake(f.Name)
		if goField.Type == reflect.TypeFor[wire.ResponseOpcode]() {
			label = "response_" + label // a filter on one name can know just one set of codes
		}
		format.Fields = append(format.Fields, Field{
			Field: f,
			Label: label,
			Flag:  goField.Type.Kind() == reflect.Bool,
			Hex:   !f.Bytes && f.Width > exactBits,
			Codes: codesOf(goField.Type, f.Width),
		})
	}
	formats.Store(t, format)
	return format
}

// codesOf asks a type for the name of each value. One without a name prints as a number.
func codesOf(t reflect.Type, width int) map[uint64]string {
	if !t.Implements(reflect.TypeFor[fmt.Stringer]()) {
		return nil
	}
	codes, v := map[uint64]string{}, reflect.New(t).Elem()
	for code := range uint64(1) << width {
		v.SetUint(code)
		if name := fmt.Sprint(v.Interface()); !strings.HasPrefix(name, "0x") {
			codes[code] = name
		}
	}
	return codes
}
