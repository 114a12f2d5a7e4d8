package flash

import (
	"fmt"

	"github.com/uetnic/uetnic/firmware/flash/internal/bitfile"
	"github.com/uetnic/uetnic/firmware/flash/internal/fpga"
)

// MaxBytes is the size of the longest file that [Parse] takes.
const MaxBytes = bitfile.MaxBytes

// An IDCODE says what a device on a JTAG chain is. Its top four bits are the revision.
type IDCODE uint32

func (id IDCODE) String() string { return fmt.Sprintf("%08X", uint32(id)) }

// MarshalText writes eight hexadecimal digits.
func (id IDCODE) MarshalText() ([]byte, error) { return []byte(id.String()), nil }

// A Bitstream is a whole design for a known part. Only [Parse] makes one. Its texts are safe to print.
type Bitstream struct {
	Design string `json:"design"` // empty for a .bin
	Built  string `json:"built"`  // empty for a .bin
	Part   string `json:"part"`   // for a .bin, all the parts that have its IDCODE
	IDCODE IDCODE `json:"idcode"`
	Bytes  int    `json:"bytes"` // of configuration data

	part fpga.Part
	data []byte
}

// Parse checks the content of a .bit or .bin file, which must not change afterwards.
func Parse(file []byte) (*Bitstream, error) {
	f, err := bitfile.Parse(file)
	if err != nil {
		return nil, err
	}
	part, known := fpga.Find(f.IDCODE)
	b := &Bitstream{f.Design, f.Built, f.Part, IDCODE(f.IDCODE), len(f.Data), part, f.Data}
	switch {
	case !known:
		return nil, fmt.Errorf("%w: it is for IDCODE %v, which is none of %s", ErrWrongPart, b.IDCODE, fpga.Known())
	case f.Part == "":
		b.Part = part.String()
	case !part.Called(f.Part):
		return nil, fmt.Errorf("%w: its header says %q, but its data is for %v", ErrWrongPart, f.Part, part)
	}
	// A .bin that is cut between two dies has whole packets.
	if f.Dies < part.Dies {
		return nil, fmt.Errorf("%w: it has data for %d of the %d dies of %v", bitfile.ErrCut, f.Dies, part.Dies, part)
	} else if f.Dies > part.Dies {
		return nil, fmt.Errorf("it is damaged: it has data for %d dies, and %v has %d", f.Dies, part, part.Dies)
	}
	return b, nil
}
