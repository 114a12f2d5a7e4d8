package amo_test

import (
	"encoding/hex"
	"math"
	"strings"
	"testing"

	"github.com/uetnic/uetnic/host/uet/internal/amo"
	"github.com/uetnic/uetnic/wire"
)

func TestWireForm(t *testing.T) {
	pad := strings.Repeat("00", 12)
	for want, r := range map[string]amo.Request{
		"02040000" + "01020304":                          {Op: wire.AtomicSum, Type: wire.DatatypeInt32, Operand: 0x01020304},
		"0a070000" + "0102030405060708":                  {Op: wire.AtomicBXor, Type: wire.DatatypeUint64, Operand: 0x0102030405060708},
		"0d050000" + pad + "000000aa" + pad + "000000bb": {Op: wire.AtomicCSwap, Type: wire.DatatypeUint32, Compare: 0xaa, Operand: 0xbb},
	} {
		b := r.Append(nil)
		if got := hex.EncodeToString(b); got != want {
			t.Errorf("%+v is %s, want %s", r, got, want)
		}
		if got, code := amo.Parse(b); got != r || code != wire.RCOK {
			t.Errorf("%s is %+v, %v", want, got, code)
		}
	}
	for text, want := range map[string]wire.ReturnCode{
		"02": wire.RCAMOUnsupportedSize, "0204000001": wire.RCAMOUnsupportedSize,
		"0404000000000001": wire.RCAMOUnsupportedOp, "020a000000000001": wire.RCAMOUnsupportedDT,
	} {
		b, _ := hex.DecodeString(text)
		if _, got := amo.Parse(b); got != want {
			t.Errorf("%s gives %v, want %v", text, got, want)
		}
	}
}

func TestApply(t *testing.T) {
	const minus1 = math.MaxUint64
	for _, c := range []struct {
		op                 wire.AtomicOpcode
		typ                wire.AtomicDatatype
		old, operand, want uint64
	}{
		{wire.AtomicMin, wire.DatatypeInt32, 5, minus1, math.MaxUint32},
		{wire.AtomicMin, wire.DatatypeUint32, 5, minus1, 5},
		{wire.AtomicMax, wire.DatatypeInt64, 5, minus1, 5},
		{wire.AtomicMax, wire.DatatypeUint64, 5, minus1, minus1},
		{wire.AtomicSum, wire.DatatypeUint32, math.MaxUint32, 2, 1},
		{wire.AtomicSum, wire.DatatypeInt64, math.MaxUint32, 2, 1<<32 + 1},
		{wire.AtomicBOr, wire.DatatypeInt32, 12, 10, 14},
		{wire.AtomicBAnd, wire.DatatypeInt32, 12, 10, 8},
		{wire.AtomicBXor, wire.DatatypeInt32, 12, 10, 6},
		{wire.AtomicRead, wire.DatatypeInt32, 12, 10, 12},
		{wire.AtomicWrite, wire.DatatypeInt32, 12, 10, 10},
		{wire.AtomicCSwap, wire.DatatypeInt32, 7, 10, 10},
		{wire.AtomicCSwap, wire.DatatypeInt64, 7, 10, 7},
	} {
		if got := (amo.Request{Op: c.op, Type: c.typ, Operand: c.operand, Compare: 1<<32 + 7}).Apply(c.old); got != c.want {
			t.Errorf("%+v gives %d", c, got)
		}
	}
}
