package abi_test

import (
	"bytes"
	"testing"

	"github.com/uetnic/uetnic/hw/abi"
	"github.com/uetnic/uetnic/internal/layout"
)

// FuzzCodecs checks the generated codecs against the layouts that they come from.
func FuzzCodecs(f *testing.F) {
	f.Add(bytes.Repeat([]byte{0xff}, 64))
	f.Add(bytes.Repeat([]byte("\x81\x42\x24\x18\xa5\x5a\x01"), 10))
	f.Fuzz(func(t *testing.T, b []byte) {
		b = append(bytes.Clone(b), make([]byte, 64)...)
		agree[abi.Work](t, b)
		agree[abi.Completion](t, b)
		agree[abi.Event](t, b)
	})
}

func agree[T comparable, P interface {
	*T
	Get([]byte)
	Put([]byte)
}](t *testing.T, b []byte) {
	var got, want T
	P(&got).Get(b)
	if err := layout.Decode(b, &want); err != nil || got != want {
		t.Errorf("read %+v, want %+v (%v)", got, want, err)
	}
	put, encoded := bytes.Clone(b), bytes.Clone(b)
	P(&got).Put(put)
	if err := layout.Encode(encoded, &want); err != nil || !bytes.Equal(put, encoded) {
		t.Errorf("wrote %x, want %x (%v)", put, encoded, err)
	}
}
