// Package units reads and prints sizes and times as the command line writes
// them. [Size] and [Duration] serve as flag values and in text formats.
package units

import (
	"fmt"
	"math/big"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// A Size is a number of bytes.
type Size int64

// Sizes are all powers of 1,024, however they are spelled.
const (
	KiB = 1 << (10 * (iota + 1))
	MiB
	GiB
	TiB
)

const prefixes = "KMGT"

var sizeSyntax = regexp.MustCompile(`^(\d+(?:\.\d+)?) *(?:([KMGT])(?:I?B|I)?|B)?$`)

// ParseSize reads a size such as 4096, 4K, 4KiB or 1.5M, in any case.
func ParseSize(text string) (int64, error) {
	m := sizeSyntax.FindStringSubmatch(strings.ToUpper(strings.TrimSpace(text)))
	if m == nil {
		return 0, fmt.Errorf("%q is not a size: write it like 4096, 4K, 4KiB or 1M", text)
	}
	n, ok := new(big.Rat).SetString(m[1])
	if ok && m[2] != "" {
		n.Mul(n, big.NewRat(KiB<<(10*strings.Index(prefixes, m[2])), 1))
	}
	if !ok || !n.IsInt() {
		return 0, fmt.Errorf("%q is not a whole number of bytes", text)
	}
	if !n.Num().IsInt64() {
		return 0, fmt.Errorf("the size %q is too large", text)
	}
	return n.Num().Int64(), nil
}

// FormatSize prints n exactly, in the largest unit that divides it: "4 KiB",
// "4097 B". ParseSize reads it back.
func FormatSize(n int64) string {
	unit := "B"
	for i := 0; i < len(prefixes) && n != 0 && n%KiB == 0; i++ {
		n, unit = n/KiB, prefixes[i:i+1]+"iB"
	}
	return strconv.FormatInt(n, 10) + " " + unit
}

// String implements flag.Value.
func (s Size) String() string { return strings.ReplaceAll(FormatSize(int64(s)), " ", "") }

// Set implements flag.Value.
func (s *Size) Set(text string) error {
	n, err := ParseSize(text)
	if err == nil {
		*s = Size(n)
	}
	return err
}

// Type implements pflag.Value.
func (*Size) Type() string { return "size" }

// UnmarshalText implements encoding.TextUnmarshaler.
func (s *Size) UnmarshalText(text []byte) error { return s.Set(string(text)) }

// A Duration is a time that is not negative.
type Duration time.Duration

// ParseDuration reads a time such as 300ns, 5us or 1.5ms, in any case. Only 0
// may go without a unit.
func ParseDuration(text string) (time.Duration, error) {
	d, err := time.ParseDuration(strings.ToLower(strings.ReplaceAll(strings.TrimSpace(text), " ", "")))
	if err != nil {
		return 0, fmt.Errorf("%q is not a time: write it like 300ns, 5us or 2ms", text)
	}
	if d < 0 {
		return 0, fmt.Errorf("the time %q is negative", text)
	}
	return d, nil
}

// FormatDuration prints d exactly, in ASCII: "1.5us".
func FormatDuration(d time.Duration) string { return strings.Replace(d.String(), "µ", "u", 1) }

// String implements flag.Value.
func (d Duration) String() string { return FormatDuration(time.Duration(d)) }

// Set implements flag.Value.
func (d *Duration) Set(text string) error {
	v, err := ParseDuration(text)
	if err == nil {
		*d = Duration(v)
	}
	return err
}

// Type implements pflag.Value.
func (*Duration) Type() string { return "time" }

// UnmarshalText implements encoding.TextUnmarshaler.
func (d *Duration) UnmarshalText(text []byte) error { return d.Set(string(text)) }
