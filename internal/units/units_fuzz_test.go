package units

import (
	"math"
	"strconv"
	"strings"
	"testing"
	"unicode"
)

// FuzzSize checks an accepted size against floating-point arithmetic, and that it is read again as printed.
func FuzzSize(f *testing.F) {
	for _, seed := range []string{"0", "4096", "4 KiB", "1.5m", "8388607T", "8388608T", "0.3K", "-1", "1e3"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		n, err := ParseSize(text)
		if err != nil {
			return
		}
		trimmed := strings.ToUpper(strings.TrimSpace(text))
		digits := strings.TrimRightFunc(trimmed, func(r rune) bool { return !unicode.IsDigit(r) })
		want, err := strconv.ParseFloat(digits, 64)
		for i, prefix := range "KMGT" {
			if strings.ContainsRune(trimmed, prefix) {
				want = math.Ldexp(want, 10*(i+1))
			}
		}
		if err != nil || n < 0 || math.Abs(float64(n)-want) > want*1e-12 {
			t.Errorf("%q was read as %d, want %v (%v)", text, n, want, err)
		}
		for _, printed := range []string{FormatSize(n), Size(n).String()} {
			if again, err := ParseSize(printed); err != nil || again != n {
				t.Errorf("%d was printed as %q and read again as %d, %v", n, printed, again, err)
			}
		}
	})
}

// FuzzDuration checks that an accepted time is not negative, and is read again as printed.
func FuzzDuration(f *testing.F) {
	for _, seed := range []string{"0", "300ns", "1.5 US", "5µs", "1h2m3s", "-1ms", "5", "2562048h"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		d, err := ParseDuration(text)
		if err != nil {
			return
		}
		printed := FormatDuration(d)
		again, err := ParseDuration(printed)
		if d < 0 || err != nil || again != d || strings.ContainsFunc(printed, func(r rune) bool { return r > unicode.MaxASCII }) {
			t.Errorf("%q was read as %v, printed as %q and read again as %v, %v", text, d, printed, again, err)
		}
	})
}
