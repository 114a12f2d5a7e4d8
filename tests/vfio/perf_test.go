//go:build vfio

package vfio_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"syscall"
	"testing"

	"github.com/uetnic/uetnic/internal/qemu"
	"github.com/uetnic/uetnic/tests/vfio/guest"
)

// The cards, by the part that they play in uetnic perf.
const (
	client = 0
	server = 1
)

// A run is the two processes of uetnic perf, by card.
type run [2]*process

func startPerf(t *testing.T, arguments string) (r run) {
	t.Helper()
	const line = "uetnic perf %s --json --timeout 5m --secret " + guestSecret + " --device %s --ip 10.0.0.%d/24 %s"
	r[server] = start(t, line, arguments, qemu.Address(server), 1+server, "--listen 127.0.0.1")
	r[server].awaitWords("waiting for a client")
	r[client] = start(t, line, arguments, qemu.Address(client), 1+client, "127.0.0.1")
	return r
}

// startLongWrite returns while a write is under way that takes the simulator many seconds more.
func startLongWrite(t *testing.T, flags string) run {
	t.Helper()
	r := startPerf(t, "write --size 2K --depth 8 --iters 2000 "+flags)
	r.awaitData(32 << 10)
	return r
}

// awaitData waits for the server's card to place so many more bytes.
func (r run) awaitData(bytes uint64) {
	r[client].t.Helper()
	before := counts()[server].BytesWritten
	r[client].await("move data", func() bool { return counts()[server].BytesWritten >= before+bytes })
}

type report struct {
	Verified, TSS, Interrupts bool
	Messages                  int
	Retransmits               uint64
	Counters                  map[string]uint64 // of both cards
}

func parseReport(t *testing.T, text string, messages int) (r report) {
	t.Helper()
	check(t, json.Unmarshal([]byte(text), &r))
	if !r.Verified || !r.TSS || r.Messages != messages {
		t.Fatalf("want %d messages verified under TSS, but got %s", messages, text)
	}
	return r
}

// verified waits for both ends to succeed, and returns the client's report.
func (r run) verified(t *testing.T, messages int) report {
	t.Helper()
	result := parseReport(t, r[client].expect(succeeded).Stdout, messages)
	parseReport(t, r[server].expect(succeeded).Stdout, messages)
	return result
}

// wantUsable checks that both cards work for new processes.
func wantUsable(t *testing.T) {
	t.Helper()
	startPerf(t, "write --size 5000 --iters 8").verified(t, 8)
}

func TestPerfVerifiesOverALossyLink(t *testing.T) {
	// Each run has 500 packets of data or more, so that the link spares them all once in four million runs.
	for _, c := range []struct {
		arguments string
		messages  int
	}{
		{"write --size 4500 --offset 3", 250},
		{"read --size 4500 --offset 3", 250},
		{"send --size 4500 --offset 3", 250},
		{"atomic", 500},
	} {
		for _, interrupts := range []bool{false, true} {
			arguments := fmt.Sprintf("%s --iters %d --depth 64 --interrupts=%v", c.arguments, c.messages, interrupts)
			t.Run(arguments, func(t *testing.T) {
				before := watchPCIe(t)
				r := startPerf(t, arguments).verified(t, c.messages)
				lost := int64(r.Counters["tx_frames"] - r.Counters["rx_frames"])
				t.Logf("%d frames lost, %d packets resent, %d interrupts", lost, r.Retransmits, r.Counters["interrupts"])
				if lost <= 0 || r.Retransmits == 0 {
					t.Error("the run met no loss")
				}
				if r.Interrupts != interrupts || (r.Counters["interrupts"] > 0) != interrupts {
					t.Errorf("the report says interrupts: %v, and the cores count %d", r.Interrupts, r.Counters["interrupts"])
				}
				for card, after := range counts() {
					least := uint64(1) // opening a card asks for one, and only a send gives the server completions to wait for
					if card == client || strings.HasPrefix(arguments, "send") {
						least++
					}
					if raised := after.Interrupts - before[card].Interrupts; interrupts && raised < least || !interrupts && raised != 0 {
						t.Errorf("card %d sent the guest %d interrupts", card, raised)
					}
				}
			})
		}
	}
}

func TestKillInMidTransferThenANewRun(t *testing.T) {
	for round := range 20 {
		victim, interrupts := round%2, round%4 >= 2
		ok := t.Run(fmt.Sprint(round), func(t *testing.T) {
			watchPCIe(t)
			r := startLongWrite(t, fmt.Sprint("--interrupts=", interrupts))
			r[victim].signal(syscall.SIGKILL)
			r[victim].expect(killed)
			r[1-victim].expect(failed, "127.0.0.1")
			wantUsable(t)
		})
		if !ok {
			break
		}
	}
}

func TestLostCardFailsPendingWork(t *testing.T) {
	vanish := func(*testing.T) { machine.Device(client).Vanish() }
	for _, c := range []struct {
		name, flags string
		harm        func(*testing.T)
		says        string
	}{
		{"all ones", "", vanish, "all ones"},
		{"all ones while asleep", "--interrupts", vanish, "all ones"},
		{"no DMA", "", func(t *testing.T) {
			const command, memoryAlone = 4, 2
			check(t, call("Write", guest.Patch{Path: sysfs(client, "config"), Offset: command, Data: []byte{memoryAlone}}, new(int)))
		}, "bus master"},
		{"unbound", "--interrupts", func(t *testing.T) {
			start(t, "uetnic unbind %s", qemu.Address(client)).expect(succeeded)
			start(t, "uetnic info --device %s", qemu.Address(client)).expect(failed, "uetnic bind")
			start(t, "uetnic bind %s", qemu.Address(client)).expect(succeeded)
		}, "unbound"},
	} {
		t.Run(c.name, func(t *testing.T) {
			r := startLongWrite(t, c.flags)
			c.harm(t)
			t.Log(r[client].expect(failed, c.says).Stderr)
			r[server].expect(failed)
			wantUsable(t)
		})
	}
}
