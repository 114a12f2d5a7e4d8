package wire_test

import (
	"bytes"
	"errors"
	"slices"
	"testing"

	"github.com/uetnic/uetnic/wire"
)

func TestInspectKeepsTheWholeHeadersOfACutFrame(t *testing.T) {
	const pdsEnd, sesEnd = 54, 98
	want, b := writeFrame(t, path4), withCRC(t, writeInner)
	for n := range b {
		f, faults := wire.Parser{}.Inspect(b[:n], len(b))
		if len(faults) != 1 || !errors.Is(faults[0], wire.ErrCut) || f.CRC {
			t.Fatalf("%d bytes: CRC is %v, with faults %v", n, f.CRC, faults)
		}
		if (f.PDS != nil) != (n >= pdsEnd) || (f.SES != nil) != (n >= sesEnd) || f.HasAllHeaders() != (n >= sesEnd) {
			t.Fatalf("%d bytes: got %+v", n, f)
		}
		if n >= sesEnd {
			wantEqual(t, []any{f.PDS, f.SES, string(f.Payload)}, []any{want.PDS, want.SES, "hello"[:min(n-sesEnd, 5)]})
		}
	}
	if f, faults := (wire.Parser{}).Inspect(b, len(b)+4); faults != nil || !f.CRC {
		t.Errorf("with only its padding cut: CRC is %v, with faults %v", f.CRC, faults)
	}
}

func TestInspectReadsOnAfterFaults(t *testing.T) {
	b := bytes.Clone(withCRC(t, writeInner))
	b[24]++       // the IPv4 checksum
	b[len(b)-5]++ // the payload
	f, faults := wire.Parser{}.Inspect(b, len(b))
	if !slices.EqualFunc(faults, []error{wire.ErrMalformed, wire.ErrCRC}, errors.Is) || f.CRC {
		t.Errorf("CRC is %v, with faults %v", f.CRC, faults)
	}
	wantEqual(t, []any{f.SES, string(f.Payload)}, []any{writeFrame(t, path4).SES, "hellp"})
}
