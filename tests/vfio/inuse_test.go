//go:build vfio

package vfio_test

import (
	"regexp"
	"strconv"
	"testing"

	"github.com/uetnic/uetnic/internal/qemu"
)

// taken returns how many of a card's interrupts the guest's kernel has handled for its present owner.
func taken(t *testing.T, card int) int {
	var table []byte
	check(t, call("Read", "/proc/interrupts", &table))
	row := regexp.MustCompile(`(?m)^ *\d+: +(\d+) .*vfio-msix\[0\]\(` + qemu.Address(card)).FindSubmatch(table)
	if row == nil {
		t.Fatalf("card %d has no interrupt:\n%s", card, table)
	}
	n, err := strconv.Atoi(string(row[1]))
	check(t, err)
	return n
}

func TestCardInUse(t *testing.T) {
	watchPCIe(t)
	r := startEndless(t, "send --interrupts")
	t.Run("the kernel takes its interrupts", func(t *testing.T) {
		for card := range r {
			before := taken(t, card)
			if !eventually(func() bool { return taken(t, card) > before+2 }) {
				t.Errorf("the kernel's count for card %d has not risen from %d", card, before)
			}
		}
	})
	t.Run("a second owner is refused", func(t *testing.T) {
		start(t, "uetnic perf write --tss off --ip 10.0.0.3 --listen 127.0.0.1 --device %s", qemu.Address(client)).expect(failed, "open already")
	})
	before := counts()[server].BytesWritten
	r[client].await("go on", func() bool { return counts()[server].BytesWritten > before+64<<10 })
}
