package layout

import (
	"bytes"
	"fmt"
	"reflect"
	"strings"
	"testing"
)

type kind uint8

type big struct {
	_      struct{} `bytes:"8" order:"big" doc:"A header."`
	Kind   kind     `bits:"0,5" doc:"Which."`
	Next   uint8    `bits:"5,4"`
	Syn    bool     `bits:"13,1"`
	Delta  int16    `bits:"16,12"`
	ID     uint16   `bits:"32,16" when:"Syn=0"`
	Offset uint16   `bits:"36,12" when:"Syn=1"`
	Tag    [2]byte  `bits:"48,16"`
}

type little struct {
	_    struct{} `bytes:"12" order:"little"`
	Flag bool     `bits:"0,1"`
	Wide uint64   `bits:"4,64"`
	Neg  int8     `bits:"76,4"`
	Tag  [2]byte  `bits:"80,16"`
}

func TestKnownBytes(t *testing.T) {
	for _, tc := range []struct {
		value any
		bytes string
	}{
		{big{Kind: 2, Next: 3, Delta: -2, ID: 0x1234, Tag: [2]byte{0xaa, 0xbb}}, "\x11\x80\xff\xe0\x12\x34\xaa\xbb"},
		{big{Syn: true, Delta: 2047, Offset: 0x876}, "\x00\x04\x7f\xf0\x08\x76\x00\x00"},
		{little{Flag: true, Wide: 0xfedcba9876543210, Neg: -8, Tag: [2]byte{1, 2}}, "\x01\x21\x43\x65\x87\xa9\xcb\xed\x0f\x80\x01\x02"},
	} {
		got := bytes.Repeat([]byte{0xff}, len(tc.bytes)+1)
		if err := Encode(got, tc.value); err != nil || string(got) != tc.bytes+"\xff" {
			t.Errorf("Encode(%+v) = %x, %v; want %x and the next byte untouched", tc.value, got, err, tc.bytes)
		}
		back := reflect.New(reflect.TypeOf(tc.value))
		if err := Decode([]byte(tc.bytes), back.Interface()); err != nil || back.Elem().Interface() != tc.value {
			t.Errorf("Decode(%x) = %+v, %v; want %+v", tc.bytes, back.Elem(), err, tc.value)
		}
	}
}

func TestUpdateKeepsReservedBitsAndIgnoresAbsentFields(t *testing.T) {
	got := bytes.Repeat([]byte{0xff}, 8)
	want := "\x00\x7f\x00\x0f\xf0\x00\x00\x00"
	if err := Update(got, &big{Syn: true, ID: 0x1234}); err != nil || string(got) != want {
		t.Errorf("got %x, %v; want %x", got, err, want)
	}
}

func TestCodecErrors(t *testing.T) {
	b := bytes.Repeat([]byte{7}, 8)
	for want, err := range map[string]error{
		"big.Kind: 32 does not fit in 5 bits": Encode(b, big{Kind: 32}),
		"big.Delta: 2048 does not fit":        Encode(b, big{Delta: 2048}),
		"big.Delta: -2049 does not fit":       Encode(b, big{Delta: -2049}),
		"there is room for 7":                 Encode(b[:7], big{}),
		"there are only 7":                    Decode(b[:7], &big{}),
		"cannot encode <nil>":                 Encode(b, nil),
		"cannot encode *layout.big":           Encode(b, (*big)(nil)),
		"cannot decode into layout.big":       Decode(b, big{}),
		"cannot decode into *layout.big":      Decode(b, (*big)(nil)),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	if !bytes.Equal(b, bytes.Repeat([]byte{7}, 8)) {
		t.Errorf("a failed Encode wrote %x", b)
	}
}

func TestRecord(t *testing.T) {
	Of[big]().Fields[0].Bit = 99 // must not reach the cache
	r := OfValue(&big{})
	want := Record{Name: "big", Bytes: 8, Order: BigEndian, Doc: "A header.", Fields: []Field{
		{Name: "Kind", Width: 5, Doc: "Which."},
		{Name: "Next", Bit: 5, Width: 4},
		{Name: "Syn", Bit: 13, Width: 1},
		{Name: "Delta", Bit: 16, Width: 12, Signed: true},
		{Name: "ID", Bit: 32, Width: 16, When: "Syn=0"},
		{Name: "Offset", Bit: 36, Width: 12, When: "Syn=1"},
		{Name: "Tag", Bit: 48, Width: 16, Bytes: true},
	}}
	if !reflect.DeepEqual(r, want) {
		t.Errorf("got %+v\nwant %+v", r, want)
	}
}

func TestBadDescriptionsPanic(t *testing.T) {
	const heading = `bytes:"4" order:"big"`
	for _, tc := range []struct {
		heading   string
		zero      any
		tag, want string
	}{
		{`bytes:"0" order:"big"`, false, `bits:"16,1"`, "bytes tag"},
		{`bytes:"4"`, false, `bits:"16,1"`, "order tag"},
		{heading, false, ``, "field B: bits tag"},
		{heading, false, `bits:"16,2"`, "do not fit in bool"},
		{heading, uint8(0), `bits:"16,9"`, "do not fit in uint8"},
		{heading, uint8(0), `bits:"25,8"`, "past the record"},
		{heading, "", `bits:"16,8"`, "is not a bool"},
		{heading, [1]byte{}, `bits:"17,8"`, "must start on a byte"},
		{heading, uint8(0), `bits:"15,8"`, "overlaps A"},
		{heading, uint8(0), `bits:"8,8" when:"S=0"`, "overlaps A"},
		{heading, uint8(0), `bits:"16,8" when:"T=0"`, "a field of this record"},
		{heading, uint8(0), `bits:"16,8" when:"S=2"`, "can hold the value"},
		{heading, uint8(0), `bits:"16,8" when:"A=1"`, "unconditional"},
	} {
		typ := reflect.StructOf([]reflect.StructField{
			{Name: "_", PkgPath: "layout", Type: reflect.TypeFor[struct{}](), Tag: reflect.StructTag(tc.heading)},
			{Name: "S", Type: reflect.TypeFor[bool](), Tag: `bits:"0,1"`},
			{Name: "A", Type: reflect.TypeFor[uint8](), Tag: `bits:"8,8" when:"S=0"`},
			{Name: "B", Type: reflect.TypeOf(tc.zero), Tag: reflect.StructTag(tc.tag)},
		})
		func() {
			defer func() {
				if got := fmt.Sprint(recover()); !strings.Contains(got, tc.want) {
					t.Errorf("%s %s: panic %q, want %q", tc.heading, tc.tag, got, tc.want)
				}
			}()
			OfValue(reflect.New(typ).Interface())
		}()
	}
}

func TestSnake(t *testing.T) {
	for name, want := range map[string]string{
		"PSNOffset": "psn_offset", "IPv4": "ipv4", "SrcIPv6": "src_ipv6", "CCType": "cc_type", "PIDOnFEP": "pid_on_fep",
		"MaxPDCs": "max_pdcs", "PDCsOpen": "pdcs_open", "CRC32": "crc32", "Key0Lo": "key0_lo", "CCCID": "ccc_id",
		"TSSWithSSI": "tss_with_ssi", "M": "m", "": "",
	} {
		if got := Snake(name); got != want {
			t.Errorf("Snake(%q) = %q, want %q", name, got, want)
		}
	}
}
