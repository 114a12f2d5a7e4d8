package units

import (
	"testing"
	"time"
)

func TestSizes(t *testing.T) {
	for text, want := range map[string]Size{
		"0": 0, "4096": 4096, "010": 10, "64b": 64, "4K": 4096, "4k": 4096, "4KiB": 4096, "4kb": 4096,
		"4 KiB": 4096, "1M": 1048576, "1.5m": 1572864, "2G": 2147483648, "1T": 1099511627776,
	} {
		var got Size
		if err := got.Set(text); err != nil || got != want {
			t.Errorf("%q gave %d, %v; want %d", text, got, err, want)
		}
	}
	for _, text := range []string{"", "-1", "K", "4X", "1.5", "0.3K", "1e3", "4iB", "8388608T", "9223372036854775808"} {
		if got, err := ParseSize(text); err == nil {
			t.Errorf("%q was read as %d", text, got)
		}
	}
	for n, want := range map[int64]string{0: "0 B", 4097: "4097 B", 4096: "4 KiB", 1572864: "1536 KiB", 1 << 50: "1024 TiB"} {
		if got := FormatSize(n); got != want {
			t.Errorf("%d prints as %q, want %q", n, got, want)
		}
	}
}

func TestDurations(t *testing.T) {
	for text, want := range map[string]time.Duration{"0": 0, "5us": 5000, "5US": 5000, "5µs": 5000, "1.5 ms": 1500000} {
		var got Duration
		if err := got.Set(text); err != nil || got != Duration(want) {
			t.Errorf("%q gave %v, %v; want %v", text, got, err, want)
		}
	}
	for _, text := range []string{"", "5", "-1us", "soon"} {
		if got, err := ParseDuration(text); err == nil {
			t.Errorf("%q was read as %v", text, got)
		}
	}
	if got := Duration(1500).String(); got != "1.5us" {
		t.Errorf("1,500 ns prints as %q", got)
	}
}
