package pcap

import (
	"bytes"
	"encoding/hex"
	"errors"
	"io"
	"reflect"
	"testing"
	"time"
)

func TestFormat(t *testing.T) {
	var file bytes.Buffer
	want := []Record{{0, []byte{0xaa}}, {2*time.Second + 5, []byte{1, 2, 3}}}
	w := NewWriter(&file)
	for _, r := range want {
		w.Add(r.At, r.Frame)
	}
	if err := w.Flush(); err != nil {
		t.Fatal(err)
	}
	const wantHex = "4d3cb2a1" + "02000400" + "0000000000000000" + "ffff0000" + "01000000" +
		"00000000" + "00000000" + "01000000" + "01000000" + "aa" +
		"02000000" + "05000000" + "03000000" + "03000000" + "010203"
	if got := hex.EncodeToString(file.Bytes()); got != wantHex {
		t.Errorf("wrote\n%s, want\n%s", got, wantHex)
	}
	if got, err := ReadAll(bytes.NewReader(file.Bytes())); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("read %v, %v; want %v", got, err, want)
	}
	for cut := 1; cut < 19; cut++ {
		if _, err := ReadAll(bytes.NewReader(file.Bytes()[:file.Len()-cut])); err == nil {
			t.Errorf("a capture short of %d bytes was read without an error", cut)
		}
	}
}

func TestFlushReportsAFailedWrite(t *testing.T) {
	r, pipe := io.Pipe()
	full := errors.New("disk full")
	r.CloseWithError(full)
	w := NewWriter(pipe)
	w.Add(0, []byte{1})
	if err := w.Flush(); !errors.Is(err, full) {
		t.Errorf("got %v, want %v", err, full)
	}
}
