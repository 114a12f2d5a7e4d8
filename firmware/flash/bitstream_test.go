package flash

import (
	"bytes"
	"compress/gzip"
	"errors"
	"math/bits"
	"slices"
	"strings"
	"testing"
	"unicode"

	"github.com/uetnic/uetnic/firmware/flash/internal/bitfile"
	"github.com/uetnic/uetnic/internal/jtagtest"
)

func TestHeaderTextsStayText(t *testing.T) {
	bin := jtagtest.Design(u50, 2, 10)
	b, err := Parse(jtagtest.Bit("top\x1b]0 x\a\r\n\xff;UserID=0XFFFFFFFF", "xcu55n-fsvh2892-2L-e\x1b[2J", bin))
	check(t, err)
	if b.Design != "top ]0 x   \ufffd" || b.Part != "xcu55n-fsvh2892-2L-e [2J" || b.Built != "2026/01/02 03:04:05" || b.IDCODE != 0x04b77093 || b.Bytes != len(bin) {
		t.Errorf("got %q, %q, %q, %v and %d bytes", b.Design, b.Part, b.Built, b.IDCODE, b.Bytes)
	}
	if b, err := Parse(bin); err != nil || b.Part != "xcu50 or xcu55n" {
		t.Errorf("the .bin is %v, %v", b, err)
	}
}

func TestEveryCutIsNoticed(t *testing.T) {
	single, triple := jtagtest.Design(ku3p, 1, 20), jtagtest.Design(u200, 3, 20)
	for name, file := range map[string][]byte{
		"a .bit":      jtagtest.Bit("top", "xcku3p-ffvb676-2-e", single),
		"a .bin":      single[:len(single)-4*401], // up to its last command
		"three dies'": triple[:len(triple)-4],
	} {
		if _, err := Parse(file); err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		for n := 1; n < len(file); n++ {
			if _, err := Parse(file[:n]); !errors.Is(err, bitfile.ErrCut) {
				t.Errorf("%s of %d bytes, cut to %d: %v", name, len(file), n, err)
			}
		}
	}
}

func TestBadFilesAreNamed(t *testing.T) {
	bin := jtagtest.Design(ku3p, 1, 20)
	edit := func(old, with string) []byte { return bytes.Replace(bin, []byte(old), []byte(with), 1) }
	each := func(n int, change func([]byte)) []byte {
		file := slices.Clone(bin)
		for group := range slices.Chunk(file, n) {
			change(group)
		}
		return file
	}
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, err := w.Write(bin)
	check(t, errors.Join(err, w.Close()))
	const prepare = "\x30\x00\x80\x01\x00\x00\x00\x01" // the command before the frames
	for words, file := range map[string][]byte{
		"it is empty":                      {},
		"limit of 256 MiB":                 make([]byte, MaxBytes+1),
		"compressed with gzip":             packed.Bytes(),
		"an .mcs image":                    []byte(":020000040100F9\r\n"),
		"is not a bitstream":               []byte("hello"),
		"does not open with padding":       bytes.Repeat([]byte{0xff}, 1<<20),
		"byte-swapped in each 32-bit word": each(4, slices.Reverse),
		"byte-swapped in each 16-bit word": each(2, slices.Reverse),
		"bit-swapped in each byte":         each(1, func(b []byte) { b[0] = bits.Reverse8(b[0]) }),
		"where field b belongs":            bytes.Replace(jtagtest.Bit("top", "x", bin), []byte("\x00b"), []byte("\x00x"), 1),
		"damaged: its header promises":     append(jtagtest.Bit("top", "xcku3p", bin), '\n'),
		"partial bitstream":                jtagtest.Bit("top;PARTIAL=TRUE", "xcku3p", bin),
		`says "xcu50", but its data`:       jtagtest.Bit("top", "xcu50", bin),
		"IDCODE 0362D093, which is none":   jtagtest.Design(0x0362d093, 1, 20),
		"data for 2 dies, and xcku3p":      jtagtest.Design(ku3p, 2, 20),
		"more than 4 dies":                 jtagtest.Design(u250, 5, 20),
		"starts no packet":                 edit(prepare, "\x00\x00\x00\x00"),
		"is not a write":                   edit(prepare, "\x28\x00\xe0\x01"),
		"encrypted":                        edit(prepare, "\x30\x01\x60\x01\x00\x00\x00\x00"),
		"fallback image":                   edit(prepare, "\x30\x00\x80\x01\x00\x00\x00\x0f"),
		"lacks the IDCODE":                 edit("\x30\x01\x80\x01", "\x30\x00\x20\x01"),
	} {
		_, err := Parse(file)
		wantWords(t, err, words)
	}
}

// FuzzParse wants printable words of every file, and of a good one that its data is its end and is a good .bin.
func FuzzParse(f *testing.F) {
	f.Add(jtagtest.Design(u50, 2, 4))
	f.Add(jtagtest.Bit("top;COMPRESS=TRUE", "xcku3p-ffvb676-2-e", jtagtest.Design(ku3p, 1, 4)))
	f.Fuzz(func(t *testing.T, file []byte) {
		var text string
		if b, err := Parse(file); err != nil {
			text = err.Error()
		} else {
			text = b.Design + b.Part + b.Built
			again, err := Parse(b.data)
			if !bytes.HasSuffix(file, b.data) || err != nil || again.IDCODE != b.IDCODE || again.Bytes != b.Bytes {
				t.Errorf("the data alone is %v, %v", again, err)
			}
		}
		if strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsPrint(r) }) {
			t.Errorf("%q is not plain text", text)
		}
	})
}
