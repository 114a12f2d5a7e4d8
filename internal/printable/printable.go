// Package printable keeps text from a peer, a device or a file from steering a terminal.
package printable

import (
	"strings"
	"unicode"
)

// Text has a space for each character that does not print, and U+FFFD for each byte that is not UTF-8.
func Text(text []byte) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsPrint(r) {
			return r
		}
		return ' '
	}, string(text))
}
