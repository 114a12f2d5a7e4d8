package pcap

import (
	"bytes"
	"encoding/binary"
	"slices"
	"testing"
	"time"
)

// FuzzReadAll checks that the frames of any file lie in that file, and survive being written again.
func FuzzReadAll(f *testing.F) {
	write := func(t testing.TB, records []Record) []byte {
		var file bytes.Buffer
		w := NewWriter(&file)
		for _, r := range records {
			w.Add(r.At, r.Frame)
		}
		if err := w.Flush(); err != nil {
			t.Fatal(err)
		}
		return file.Bytes()
	}
	seed := write(f, []Record{{1500 * time.Millisecond, []byte("one frame")}, {2 * time.Second, []byte("another")}})
	f.Add(seed[24:])
	f.Add(seed[24 : len(seed)-1])
	f.Add(binary.LittleEndian.AppendUint64(make([]byte, 8), 1<<64-1))
	f.Fuzz(func(t *testing.T, body []byte) {
		// The file header stays, since it bounds what a record may make the reader allocate.
		file := slices.Concat(seed[:24], body)
		records, err := ReadAll(bytes.NewReader(file))
		for _, r := range records {
			if len(body) < 16+len(r.Frame) || !bytes.HasPrefix(body[16:], r.Frame) {
				t.Fatalf("the frame %x is not the next in the file", r.Frame)
			}
			body = body[16+len(r.Frame):]
		}
		if err == nil && len(body) > 0 {
			t.Errorf("the last %d bytes were ignored without an error", len(body))
		}
		again, err := ReadAll(bytes.NewReader(write(t, records)))
		if err != nil || !slices.EqualFunc(again, records, func(a, b Record) bool { return bytes.Equal(a.Frame, b.Frame) }) {
			t.Errorf("%v was read again as %v, %v", records, again, err)
		}
	})
}
