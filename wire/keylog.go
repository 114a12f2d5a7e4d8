package wire

import (
	"bufio"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"net/netip"
	"slices"
	"strconv"
	"strings"
)

// A KeyLogEntry records a key that sealed packets.
type KeyLogEntry struct {
	Source netip.Addr
	AN     uint8
	Key    Key
}

// String gives the entry's line, without a newline: SOURCE-IP AN KEY-HEX IVMASK-HEX.
func (e KeyLogEntry) String() string {
	return fmt.Sprintf("%v %d %x %x", e.Source, e.AN, e.Key.AES, e.Key.IVMask)
}

// A KeyLog holds the keys that decrypt a capture.
type KeyLog []KeyLogEntry

// WriteTo writes a line for each entry.
func (l KeyLog) WriteTo(w io.Writer) (int64, error) {
	var text strings.Builder
	for _, e := range l {
		fmt.Fprintln(&text, e)
	}
	n, err := io.WriteString(w, text.String())
	return int64(n), err
}

// ReadKeyLog reads what WriteTo wrote. It skips blank lines, and comments from # on.
func ReadKeyLog(r io.Reader) (KeyLog, error) {
	var log KeyLog
	lines := bufio.NewScanner(r)
	n := 1
	for ; lines.Scan(); n++ {
		line, _, _ := strings.Cut(strings.TrimPrefix(lines.Text(), "\ufeff"), "#")
		words := strings.Fields(line)
		if len(words) == 0 {
			continue
		}
		e, err := parseKeyLogEntry(words)
		if err != nil {
			return nil, fmt.Errorf("key log line %d: %w", n, err)
		}
		log = append(log, e)
	}
	if err := lines.Err(); err != nil {
		return nil, fmt.Errorf("key log line %d: %w", n, err)
	}
	return log, nil
}

// parseKeyLogEntry quotes none of the words in its errors, since any may be a misplaced key.
func parseKeyLogEntry(words []string) (e KeyLogEntry, err error) {
	if len(words) != 4 {
		return e, fmt.Errorf("%d words, not the 4 of SOURCE-IP AN KEY-HEX IVMASK-HEX", len(words))
	}
	if e.Source, err = netip.ParseAddr(words[0]); err != nil {
		return e, errors.New("the source is not an IP address")
	}
	an, err := strconv.ParseUint(words[1], 10, 1)
	if err != nil {
		return e, errors.New("the AN is neither 0 nor 1")
	}
	e.AN = uint8(an)
	if err := parseHex(e.Key.AES[:], words[2], "key"); err != nil {
		return e, err
	}
	err = parseHex(e.Key.IVMask[:], words[3], "IV mask")
	return e, err
}

func parseHex(dst []byte, word, what string) error {
	b, err := hex.DecodeString(word)
	if err != nil || len(b) != len(dst) {
		return fmt.Errorf("the %s is not %d hexadecimal digits", what, 2*len(dst))
	}
	copy(dst, b)
	return nil
}

// Open decrypts a sealed frame with whichever key of its source and AN fits.
// A trimmed frame cannot prove its key, so it gets the newest that yields a PDS header.
func (l KeyLog) Open(f *Frame) (*Frame, error) {
	if f.TSS == nil {
		return nil, errors.New("the frame is not sealed")
	}
	err := fmt.Errorf("the key log has no key for %v with AN %d", f.Source(), f.TSS.AN)
	for _, e := range slices.Backward(l) {
		if e.Source != f.Source() || e.AN != f.TSS.AN {
			continue
		}
		var plain *Frame
		plain, err = f.Open(e.Key)
		if err == nil || !f.Trimmed && !errors.Is(err, ErrICV) {
			return plain, err
		}
	}
	return nil, err
}
