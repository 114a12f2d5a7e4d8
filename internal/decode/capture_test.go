package decode_test

import (
	"bytes"
	"compress/gzip"
	"encoding/binary"
	"encoding/json"
	"errors"
	"io"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/uetnic/uetnic/internal/decode"
)

const (
	micros, nanos = 0xa1b2c3d4, 0xa1b23c4d
	ethernet      = 1
	linuxCooked   = 113
)

var big, little binary.ByteOrder = binary.BigEndian, binary.LittleEndian

func pack(order binary.ByteOrder, values ...any) (b []byte) {
	for _, v := range values {
		if n, ok := v.(int); ok {
			v = uint32(n)
		}
		b = must(binary.Append(b, order, v))
	}
	return b
}

// classic is a pcap file of plainB twice, at 2 s and the fraction.
func classic(order binary.ByteOrder, magic uint32, link, fraction int) []byte {
	record := pack(order, 2, fraction, len(plainB), len(plainB), plainB)
	return pack(order, magic, []uint16{2, 4}, 0, 0, 65535, link, record, record)
}

func block(order binary.ByteOrder, kind int, values ...any) []byte {
	body := pack(order, values...)
	body = append(body, make([]byte, -len(body)&3)...)
	return pack(order, kind, len(body)+12, body, len(body)+12)
}

// pcapng has plainB on each of its interfaces, at 2.000003 s.
func pcapng(order binary.ByteOrder, links ...uint16) []byte {
	b := block(order, 0x0a0d0d0a, 0x1a2b3c4d, []uint16{1, 0}, int64(-1))
	for i, link := range links {
		b = slices.Concat(b, block(order, 1, link, uint16(0), 0), block(order, 0xbad, 1, 2),
			block(order, 6, i, 0, 2000003, len(plainB), len(plainB), plainB))
	}
	return b
}

func zipped(b []byte) []byte {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	must(w.Write(b))
	return must(&out, w.Close()).Bytes()
}

func formats() map[string][]byte {
	return map[string][]byte{
		"nanoseconds":             classic(little, nanos, ethernet, 3000),
		"microseconds":            classic(little, micros, ethernet, 3),
		"big-endian nanoseconds":  classic(big, nanos, ethernet, 3000),
		"big-endian microseconds": classic(big, micros, ethernet, 3),
		"gzip":                    zipped(classic(little, micros, ethernet, 3)),
		"pcapng":                  pcapng(little, ethernet, ethernet),
		"big-endian pcapng":       pcapng(big, ethernet, ethernet),
		"two sections":            slices.Concat(pcapng(big, ethernet), pcapng(little, ethernet)),
		"gzipped pcapng":          zipped(pcapng(little, ethernet, ethernet)),
	}
}

func TestEveryFormatReadsAlike(t *testing.T) {
	for name, file := range formats() {
		got := printed(t, file, decode.Options{})
		if strings.Count(got, " 2.000003000  CRC ok ") != 2 || !strings.HasSuffix(got, "\n2 frames: 2 verified\n") {
			t.Errorf("%s: got\n%s", name, got)
		}
	}
}

func TestATruncatedFileKeepsItsWholeFramesAndFails(t *testing.T) {
	// The places between records, at which a file can end unnoticed.
	boundaries := map[string]int{"nanoseconds": 2, "pcapng": 6, "gzip": 0, "gzipped pcapng": 0}
	for name, want := range boundaries {
		file, clean, most := formats()[name], 0, 0
		for n := 4; n < len(file); n++ {
			var out bytes.Buffer
			s, err := decode.Print(&out, bytes.NewReader(file[:n]), decode.Options{JSON: true})
			if most = max(most, s.Verified); err == nil {
				clean++
				continue
			}
			var result struct {
				Verified bool
				Error    string
			}
			closed := json.Unmarshal(out.Bytes(), &result) == nil && result.Error == err.Error() && !result.Verified
			if !strings.Contains(err.Error(), "truncated") || closed == errors.As(err, new(decode.OpenError)) {
				t.Fatalf("%s, %d bytes: %v, after %s", name, n, err, &out)
			}
		}
		if clean != want || most == 0 {
			t.Errorf("%s: %d lengths passed as whole, want %d; at most %d frames were read", name, clean, want, most)
		}
	}
}

func TestForeignAndDamagedFilesAreRefused(t *testing.T) {
	start, sum := pcapng(little, ethernet), zipped(captureOf(plainB))
	for _, c := range []struct {
		file []byte
		want string
	}{
		{nil, "empty"},
		{[]byte("10.0.0.1 0 00"), "not a pcap or pcapng file"},
		{zipped([]byte("text")), "not a pcap or pcapng file"},
		{unhex("28b52ffd 00"), "zstd"},
		{flip(sum, -8), "checksum"},
		{classic(little, micros, linuxCooked, 0), "link type 113 (Linux SLL), not Ethernet"},
		{pcapng(little, linuxCooked), "link type 113 (Linux SLL), not Ethernet"},
		{pack(little, captureOf(plainB), 0, 0, 1<<30, 1<<30), "past 1 frame: capture length"},
		{pack(little, start, 6, 1<<30, 0, 0, 0, 1<<29, 1<<29, make([]byte, 17<<20)), "past 1 frame: more than 16 MiB"},
	} {
		if _, err := decode.Print(io.Discard, bytes.NewReader(c.file), decode.Options{}); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
}

func TestAnotherInterfaceDoesNotHideTheEthernetOne(t *testing.T) {
	got := printed(t, pcapng(little, linuxCooked, ethernet), decode.Options{})
	if !strings.Contains(got, "link type 113") || !strings.HasSuffix(got, "2 frames: 1 verified, 1 not UET\n") {
		t.Errorf("got\n%s", got)
	}
}

// A repeater gives one record again and again, and calls before ahead of each.
type repeater struct {
	record []byte
	left   int
	before func()
}

func (r *repeater) Read(p []byte) (int, error) {
	if r.before(); r.left == 0 {
		return 0, io.EOF
	}
	r.left--
	return copy(p, r.record), nil
}

func repeated(frame []byte, n int, before func()) io.Reader {
	header := captureOf()
	return io.MultiReader(bytes.NewReader(header), &repeater{captureOf(frame)[len(header):], n, before})
}

func TestEachFrameIsPrintedBeforeTheNextIsRead(t *testing.T) {
	var out strings.Builder
	var seen []int
	in := repeated(plainB, 3, func() { seen = append(seen, strings.Count(out.String(), `"number"`)) })
	if _, err := decode.Print(&out, in, decode.Options{JSON: true}); err != nil || !slices.Equal(seen, []int{0, 1, 2, 3}) {
		t.Errorf("the reads found %v frames printed; %v", seen, err)
	}
}

func TestAFailedWriteStopsTheReading(t *testing.T) {
	r, w := io.Pipe()
	must(0, r.Close())
	s, err := decode.Print(w, repeated(plainB, 1000, func() {}), decode.Options{})
	if !errors.Is(err, io.ErrClosedPipe) || s.Frames > 1 {
		t.Errorf("got %v after %d frames", err, s.Frames)
	}
}

func BenchmarkPrintSealed4K(b *testing.B) {
	frame := must(sealedOf(slices.Concat(writeInner, make([]byte, 4091)), key).Marshal())
	b.SetBytes(int64(len(frame)))
	must(decode.Print(io.Discard, repeated(frame, b.N, func() {}), decode.Options{Keys: logOf(key)}))
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	b.ReportMetric(float64(stats.HeapSys)/(1<<20), "heap-MiB")
}

// FuzzCapture checks that any file is refused, or gives one JSON object that counts its frames.
func FuzzCapture(f *testing.F) {
	for _, file := range formats() {
		f.Add(file)
	}
	f.Add(captureOf(sealB, trimmedSealedB))
	f.Add(slices.Concat(pcapng(little, ethernet), block(little, 3, len(plainB), plainB), block(little, 5, 0, 0, 0),
		block(little, 4, []uint16{1, 8}, []byte("\x0a\x00\x00\x01abc\x00"), 0)))
	f.Fuzz(func(t *testing.T, file []byte) {
		var out bytes.Buffer
		s, err := decode.Print(&out, bytes.NewReader(file), decode.Options{JSON: true, Data: true, Keys: logOf(key)})
		if errors.As(err, new(decode.OpenError)) && out.Len() == 0 {
			return
		}
		var result struct{ Frames []struct{} }
		if err := json.Unmarshal(out.Bytes(), &result); err != nil || len(result.Frames) != s.Frames {
			t.Errorf("%v in %s", err, &out)
		}
	})
}
