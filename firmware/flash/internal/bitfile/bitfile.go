// Package bitfile reads the .bit and .bin files that Vivado writes for 7-series and UltraScale parts.
package bitfile

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/uetnic/uetnic/internal/printable"
	"github.com/uetnic/uetnic/internal/units"
)

const (
	// MaxBytes is over twice what the largest Alveo needs.
	MaxBytes = 256 << 20
	// maxPreamble bounds what comes before the sync word: Vivado writes 80 bytes.
	maxPreamble = 4096
	maxText     = 200

	magic = "\x00\x09\x0f\xf0\x0f\xf0\x0f\xf0\x0f\xf0\x00\x00\x01"
)

// ErrCut is wrapped by the error for a file that ends too soon.
var ErrCut = errors.New("it is cut short")

// A File is a bitstream whose packets are whole.
type File struct {
	Design, Part, Built string // from the header of a .bit, with nothing that could steer a terminal

	IDCODE uint32 // that of the first die, which is the part's
	Dies   int
	Data   []byte // what the FPGA is sent
}

// Parse tells a .bit from a .bin by its content. The File refers to b.
func Parse(b []byte) (*File, error) {
	f := &File{Data: b}
	switch {
	case len(b) == 0:
		return nil, errors.New("it is empty")
	case len(b) > MaxBytes:
		return nil, fmt.Errorf("it is longer than the limit of %s", units.FormatSize(MaxBytes))
	case strings.HasPrefix(magic, string(b[:min(len(b), len(magic))])):
		if err := f.readHeader(b[min(len(b), len(magic)):]); err != nil {
			return nil, err
		}
	}
	if err := checkForm(f.Data); err != nil {
		return nil, err
	}
	if err := f.walk(f.Data, 0); err != nil {
		return nil, err
	}
	return f, nil
}

// readHeader reads the fields a to d, which are texts, and e, which is the data.
func (f *File) readHeader(b []byte) error {
	errHeader := fmt.Errorf("%w: it ends within its header", ErrCut)
	var texts []string
	for _, key := range []byte("abcd") {
		if len(b) < 3 {
			return errHeader
		} else if b[0] != key {
			return fmt.Errorf("its header is damaged: it has byte %#02x where field %c belongs", b[0], key)
		}
		end := 3 + int(binary.BigEndian.Uint16(b[1:]))
		if len(b) < end {
			return errHeader
		}
		texts, b = append(texts, string(b[3:end])), b[end:]
	}
	if len(b) < 5 {
		return errHeader
	} else if b[0] != 'e' {
		return fmt.Errorf("its header is damaged: it has byte %#02x where field e belongs", b[0])
	}
	f.Data = b[5:]
	switch promised, have := int64(binary.BigEndian.Uint32(b[1:])), int64(len(f.Data)); {
	case have < promised:
		return fmt.Errorf("%w: its header promises %d bytes of data, and %d follow", ErrCut, promised, have)
	case have > promised:
		return fmt.Errorf("it is damaged: its header promises %d bytes of data, and %d follow", promised, have)
	}
	design := strings.Split(strings.TrimRight(texts[0], "\x00"), ";")
	if slices.Contains(design[1:], "PARTIAL=TRUE") {
		return errors.New("it is a partial bitstream, and only a whole design can be loaded")
	}
	f.Design, f.Part, f.Built = tame(design[0]), tame(texts[1]), tame(tame(texts[2])+" "+tame(texts[3]))
	return nil
}

func tame(text string) string {
	return strings.TrimSpace(printable.Text([]byte(text[:min(len(text), maxText)])))
}

// Files that people mistake for a bitstream, by how they start.
var otherForms = []struct{ start, what string }{
	{"\x1f\x8b", "compressed with gzip: unpack it first"},
	{"\xfd7zXZ\x00", "compressed with xz: unpack it first"},
	{"\x28\xb5\x2f\xfd", "compressed with zstd: unpack it first"},
	{"BZh", "compressed with bzip2: unpack it first"},
	{"PK\x03\x04", "a zip archive: unpack it first"},
	{":02000004", "an .mcs image for the configuration flash: use the design's .bit file"},
	{"Xilinx ASCII", "an .rbt text: use the design's .bit file"},
	{"version https://git-lfs", "a Git LFS pointer: run `git lfs pull`"},
}

// The sync word as it reads in a file made for some other port than JTAG.
var otherOrders = []struct{ sync, what string }{
	{"\x66\x55\x99\xaa", "byte-swapped in each 32-bit word"},
	{"\x99\xaa\x66\x55", "byte-swapped in each 16-bit word"},
	{"\x55\x66\xaa\x99", "swapped in the halves of each 32-bit word"},
	{"\x55\x99\xaa\x66", "bit-swapped in each byte"},
	{"\x66\xaa\x99\x55", "bit-swapped in each 32-bit word"},
}

// checkForm names what data is, unless it opens with padding and the sync word.
func checkForm(data []byte) error {
	head := data[:min(len(data), maxPreamble)]
	for _, form := range otherForms {
		if bytes.HasPrefix(head, []byte(form.start)) {
			return fmt.Errorf("it is %s", form.what)
		}
	}
	for ; len(head) >= 4; head = head[4:] {
		if word := binary.BigEndian.Uint32(head); word == syncWord {
			return nil
		} else if !isPadding(word) {
			break
		}
	}
	if len(head) < 4 && len(data) < maxPreamble && (len(data) == 0 || data[0] == 0xff) {
		return fmt.Errorf("%w: it ends before its sync word", ErrCut)
	}
	for _, order := range otherOrders {
		if bytes.Contains(data[:min(len(data), maxPreamble)], []byte(order.sync)) {
			return fmt.Errorf("it is %s, as for a parallel flash or a processor: use the design's .bit file", order.what)
		}
	}
	return errors.New("it is not a bitstream: it does not open with padding and the sync word AA995566")
}
