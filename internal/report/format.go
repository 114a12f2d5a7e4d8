package report

import (
	"math"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/uetnic/uetnic/internal/units"
)

// A measure is a family of units, each of which is step times the last.
type measure struct {
	step  float64
	names []string
}

var (
	inNanoseconds = measure{1000, []string{"ns", "µs", "ms", "s"}}
	inBytes       = measure{units.KiB, []string{"B", "KiB", "MiB", "GiB", "TiB"}}
	inGbps        = measure{1000, []string{"Gb/s", "Tb/s"}}
	inPerSecond   = measure{1000, []string{"/s", "k/s", "M/s", "G/s"}}
)

// unit returns the largest unit that value fills.
func (m measure) unit(value float64) (size float64, name string) {
	size, i := 1.0, 0
	for ; i < len(m.names)-1 && value >= size*m.step; i++ {
		size *= m.step
	}
	return size, m.names[i]
}

func (m measure) format(value float64) string {
	size, name := m.unit(value)
	return significant(value/size, 4) + "\u00a0" + name
}

// significant prints so many digits, and no zeros after the last that counts.
func significant(value float64, digits int) string {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(value, 'g', digits, 64), 64) // it has just been printed
	return strconv.FormatFloat(rounded, 'f', -1, 64)
}

func timeText(d time.Duration) string { return inNanoseconds.format(float64(d)) }
func sizeText(n int64) string         { return inBytes.format(float64(n)) }

func ratioText(d, ideal time.Duration) string {
	return strconv.FormatFloat(float64(d)/float64(ideal), 'f', 2, 64) + "×"
}

// countText groups the digits in threes.
func countText[N int | int64](n N) string {
	digits := strconv.FormatInt(int64(n), 10)
	for at := len(digits) - 3; at > 0; at -= 3 {
		digits = digits[:at] + "," + digits[at:]
	}
	return digits
}

// coordinate prints a position to a precision finer than any screen's.
func coordinate(value float64) string {
	return strconv.FormatFloat(math.Round(100*value)/100, 'f', -1, 64)
}

// The most characters of a caller's text that the page keeps.
const (
	maxName = 100
	maxText = 2000
)

// clip also replaces what HTML or XML may not hold.
func clip(text string, most int) string {
	text = strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' || unicode.Is(unicode.Noncharacter_Code_Point, r) {
			return unicode.ReplacementChar
		}
		return r
	}, strings.ToValidUTF8(text, "\ufffd"))
	for at := range text {
		if most--; most < 0 {
			return text[:at] + "…"
		}
	}
	return text
}

// wrap breaks a text at spaces, into lines of at most so many bytes unless a word is longer.
func wrap(text string, width int) (lines []string) {
	for word := range strings.FieldsSeq(text) {
		if last := len(lines) - 1; last >= 0 && len(lines[last])+len(word) < width {
			lines[last] += " " + word
		} else {
			lines = append(lines, word)
		}
	}
	return lines
}

func first[T any](items []T, most int) []T { return items[:min(len(items), most)] }
