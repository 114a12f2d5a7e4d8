package amo

import (
	"bytes"
	"testing"

	"github.com/uetnic/uetnic/wire"
)

// FuzzParse checks that an accepted request is supported, has the length of its form, and is read again as written.
func FuzzParse(f *testing.F) {
	f.Add([]byte("\x02\x07\x00\x00\x01\x02\x03\x04\x05\x06\x07\x08"))
	f.Add(append([]byte("\x0d\x04\x00\x00"), bytes.Repeat([]byte{0xfe}, 32)...))
	f.Add([]byte("\x02\x0a\x00\x00\x3f\x80\x00\x00"))
	f.Add([]byte("\x0c\x05\x00\x00\x01"))
	f.Fuzz(func(t *testing.T, b []byte) {
		r, code := Parse(b)
		if code != wire.RCOK {
			return
		}
		written := r.Append(nil)
		again, code := Parse(written)
		if code != wire.RCOK || again != r || r.Check() != wire.RCOK || len(written) != len(b) || !bytes.HasSuffix(b, written[len(b)-r.Size():]) {
			t.Errorf("%x was read as %+v, written as %x, and read again as %+v, %v", b, r, written, again, code)
		}
	})
}
