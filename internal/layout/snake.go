package layout

import (
	"strings"
	"unicode"
)

// mixedCase respells the words whose capitals do not show where they start and end.
var mixedCase = strings.NewReplacer("IPv", "Ipv", "PCIe", "Pcie", "RoCE", "Roce", "QoS", "Qos", "CCCID", "CccID")

// Snake turns a Go name into the one that RTL and reference pages use:
// PSNOffset becomes psn_offset, IPv4 ipv4 and MaxPDCs max_pdcs.
func Snake(goName string) string {
	name := []rune(mixedCase.Replace(goName))
	var b strings.Builder
	for i, r := range name {
		if i > 0 && startsWord(name, i) {
			b.WriteByte('_')
		}
		b.WriteRune(unicode.ToLower(r))
	}
	return b.String()
}

func startsWord(name []rune, i int) bool {
	lower := func(j int) bool { return j < len(name) && unicode.IsLower(name[j]) }
	if !unicode.IsUpper(name[i]) || name[i-1] == '_' {
		return false
	}
	if lower(i - 1) {
		return true
	}
	// After capitals or digits a word starts at the last capital, unless all that follows is a plural s.
	return lower(i+1) && (name[i+1] != 's' || lower(i+2))
}
