package hosts

import (
	"errors"
	"net/netip"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/sirupsen/logrus"

	"github.com/uetnic/uetnic/driver"
	"github.com/uetnic/uetnic/internal/control"
	"github.com/uetnic/uetnic/internal/device"
	"github.com/uetnic/uetnic/internal/rundir"
	"github.com/uetnic/uetnic/internal/twohost"
)

// busyPair returns once the first size of a sweep that would take hours has been verified. No silence ends it sooner.
func (s *site) busyPair() (server, client *process) {
	const both = "write --secret ours --timeout 1h"
	server, client = s.pair(both, both+" -a -s 256M -n 20")
	client.await(&client.stdout, " 2 B")
	return server, client
}

func TestAHostThatEndsFailsTheOtherByName(t *testing.T) {
	s := newSite(t)
	rack := s.rack("")

	server, client := s.busyPair()
	must(t, client.Process.Kill())
	server.expect(1, "uetnic: the client at 127.0.0.1:", "is gone")

	server, client = s.busyPair()
	must(t, server.Process.Kill())
	client.expect(1, "uetnic: the server at 127.0.0.1:", "is gone")

	server, client = s.busyPair()
	must(t, server.Process.Signal(syscall.SIGINT))
	server.expect(1, "uetnic: interrupted")
	client.expect(1, "failed: it was interrupted")

	server, _ = s.server("write --tss off")
	must(t, rack.Process.Kill())
	server.expect(1, "the card is lost")
}

// A watchedBus knows where the last memory is that its card may only read.
type watchedBus struct {
	device.Bus
	source uint64
}

func (b *watchedBus) Map(addr uint64, length int, rights driver.Rights) (uint64, error) {
	if rights == driver.DeviceRead {
		b.source = addr
	}
	return b.Bus.Map(addr, length, rights)
}

// The test is the client, and changes a byte of its own first message between filling and sending it.
func TestOneWrongByteFailsBothHosts(t *testing.T) {
	s := newSite(t)
	s.rack("")
	server, port := s.server("send --tss off --json")
	card, err := device.Open(filepath.Join(s.dir, rundir.Card(1)), device.Options{})
	must(t, err)
	defer func() { must(t, card.Close()) }()
	bus := &watchedBus{Bus: card.Bus}
	card.Bus = bus
	memory, err := os.OpenFile("/proc/self/mem", os.O_RDWR, 0)
	must(t, err)
	defer func() { must(t, memory.Close()) }()

	changed := false
	_, err = twohost.Run(t.Context(), card, twohost.Config{
		Params: twohost.Params{Operation: "send", TSS: "off", Size: 1000, Iters: 3, Mode: "rud", CC: "nscc", Spray: "recycle"},
		Client: true, Address: "127.0.0.1:" + port, Timeout: time.Hour, Log: logrus.StandardLogger(),
		Prefix: netip.MustParsePrefix("192.0.2.2/24"), MAC: [6]byte{2, 5: 0xaa},
		Progress: func(int64, int64) {
			if at, b := int64(bus.source)+2*driver.PageSize+777, []byte{0}; !changed {
				_, readErr := memory.ReadAt(b, at)
				_, writeErr := memory.WriteAt([]byte{b[0] ^ 4}, at)
				must(t, errors.Join(readErr, writeErr))
				changed = true
			}
		},
	})
	const want = "verification failed: A to B: message 0: byte 777 of 1000 is"
	if !errors.Is(err, control.ErrFailed) || !strings.Contains(err.Error(), want) {
		t.Errorf("the client gave %v", err)
	}
	server.expect(1, want)
	if got := server.object(); got["verified"] != false || !strings.Contains(got["error"].(string), want) {
		t.Errorf("the server reported %v", got)
	}
}
