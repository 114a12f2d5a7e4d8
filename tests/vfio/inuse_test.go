//go:build vfio

package vfio_test

import (
	"encoding/json"
	"regexp"
	"slices"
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

func runJSON(t *testing.T, result any, command string) {
	t.Helper()
	text := start(t, "uetnic %s --json --device %s", command, qemu.Address(client)).expect(succeeded).Stdout
	check(t, json.Unmarshal([]byte(text), result))
}

// wantHealthy runs doctor, which must read the card's registers, and find only what is amiss with this guest.
func wantHealthy(t *testing.T, owner int) {
	type card struct {
		PID           int
		RegistersRead bool `json:"registers_read"`
	}
	var got struct {
		Cards    []card
		Findings []struct{ Name, Problem string }
	}
	runJSON(t, &got, "doctor")
	if !slices.Equal(got.Cards, []card{{owner, true}}) || len(got.Findings) != 1 || got.Findings[0].Name != "aer-off" {
		t.Errorf("doctor says %+v; want the owner %d, and that AER is off", got, owner)
	}
}

func TestFreeCard(t *testing.T) {
	watchPCIe(t)
	var info struct {
		Device         string
		Simulated, TSS bool
		Width          int
	}
	if runJSON(t, &info, "info"); info.Device != qemu.Address(client) || !info.Simulated || !info.TSS || info.Width != 512 {
		t.Errorf("info says %+v", info)
	}
	start(t, "uetnic info --device pci").expect(failed, qemu.Address(0), qemu.Address(1))
	wantHealthy(t, 0)
}

func TestCardInUse(t *testing.T) {
	watchPCIe(t)
	const someAtomics = 2000 // bytes
	r := startPerf(t, "atomic --iters 10000000 --depth 8 --interrupts")
	r.awaitData(someAtomics)

	t.Run("the kernel takes its interrupts", func(t *testing.T) {
		before := taken(t, client)
		if !eventually(func() bool { return taken(t, client) > before+5 }) {
			t.Errorf("the kernel's count has stayed near %d", before)
		}
	})
	t.Run("stats", func(t *testing.T) {
		var sent [2]uint64
		for i := range sent {
			var got struct {
				Cards []struct {
					PID      int
					Counters map[string]uint64
				}
			}
			if runJSON(t, &got, "stats"); len(got.Cards) != 1 || got.Cards[0].PID != r[client].pid {
				t.Fatalf("stats says %+v, but the owner is %d", got, r[client].pid)
			}
			sent[i] = got.Cards[0].Counters["requests_sent"]
			r.awaitData(someAtomics)
		}
		if sent[0] == 0 || sent[1] <= sent[0] {
			t.Errorf("requests_sent went from %d to %d", sent[0], sent[1])
		}
	})
	t.Run("doctor", func(t *testing.T) { wantHealthy(t, r[client].pid) })
	t.Run("info, which would reset it, is refused", func(t *testing.T) {
		start(t, "uetnic info --device %s", qemu.Address(client)).expect(failed, "open already")
	})
	r.awaitData(someAtomics)
}
