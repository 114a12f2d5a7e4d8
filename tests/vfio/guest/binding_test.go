//go:build vfio

package guest

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/uetnic/uetnic/driver/vfio"
	"github.com/uetnic/uetnic/host/uet"
	"github.com/uetnic/uetnic/hw/abi"
)

func boundTo(address string) string {
	link, err := os.Readlink(filepath.Join("/sys/bus/pci/devices", address, "driver"))
	if err != nil {
		return ""
	}
	return filepath.Base(link)
}

func openAndClose(t *testing.T, address string) {
	t.Helper()
	bus, err := vfio.Open(address, vfio.Config{})
	check(t, err)
	if magic := bus.Read32(abi.InfoOffset); magic != abi.Magic {
		t.Errorf("the first register is %#x", magic)
	}
	check(t, bus.Close())
}

func TestUnbindAndBind(t *testing.T) {
	address := addresses[0]
	for range 2 { // the second finds nothing to do
		check(t, vfio.Unbind(address))
	}
	cards, err := vfio.List()
	check(t, err)
	if want := []vfio.Device{{Address: address}, {Address: addresses[1], Driver: "vfio-pci"}}; !slices.Equal(cards, want) || boundTo(address) != "" {
		t.Errorf("the cards are %v, want %v; the kernel says %q", cards, want, boundTo(address))
	}
	if _, err := vfio.Open(address, vfio.Config{}); err == nil || !strings.Contains(err.Error(), "not bound") {
		t.Errorf("opening an unbound card: %v", err)
	}
	for range 2 {
		check(t, vfio.Bind(address))
	}
	if got := boundTo(address); got != "vfio-pci" {
		t.Errorf("the kernel says that the driver is %q", got)
	}
	openAndClose(t, address)
}

func TestBindLeavesOtherDevicesAlone(t *testing.T) {
	const rootPort = "0000:00:04.0"
	if err := vfio.Bind(rootPort); err == nil || boundTo(rootPort) != "pcieport" {
		t.Errorf("binding the root port: %v; its driver is %q", err, boundTo(rootPort))
	}
}

func TestBusyCardIsRefusedAndUnharmed(t *testing.T) {
	near, _ := openPair(t)
	if _, err := vfio.Open(addresses[0], vfio.Config{}); !errors.Is(err, unix.EBUSY) {
		t.Errorf("a second open: %v", err)
	}
	check(t, posted(near.NoOp(uet.NoOp{To: near.peer})))
	complete(t, near)
}

func TestUnbindTakesTheCardFromItsOwner(t *testing.T) {
	near, _ := openPair(t)
	check(t, posted(near.Receive(uet.Receive{Data: make([]byte, 100)})))
	check(t, vfio.Unbind(addresses[0]))
	defer func() { check(t, vfio.Bind(addresses[0])) }()
	done := make([]uet.Completion, 1)
	_, err := near.Wait(done, patience)
	if err = errors.Join(err, done[0].Err); !errors.Is(err, uet.ErrLost) || !strings.Contains(err.Error(), "unbound") {
		t.Errorf("the owner's wait ended with: %v", err)
	}
}
