package launch

import (
	"errors"
	"regexp"
)

var (
	// firstEntry matches up to the first comma outside brackets.
	firstEntry = regexp.MustCompile(`^((?:[\w.-]|\[\d+(?:-\d+)?(?:,\d+(?:-\d+)?)*\])+)(?:,|$)`)
	ranges     = regexp.MustCompile(`\[(\d+)[^]]*\]`)
)

// firstHost expands the first name of a Slurm host list: that of r[2-3]n[01-04,07],login is r2n01.
func firstHost(list string) (string, error) {
	entry := firstEntry.FindStringSubmatch(list)
	if entry == nil {
		return "", errors.New("that is not a list of hosts, such as n[01-04,07]")
	}
	return ranges.ReplaceAllString(entry[1], "$1"), nil
}
