package boot

import (
	"errors"
	"os"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"github.com/uetnic/uetnic/driver/vfio"
	"github.com/uetnic/uetnic/internal/pci"
)

// The kernel announces a device before it gives it addresses and lets drivers have it.
const (
	settleTimeout = 10 * time.Second
	settlePause   = 20 * time.Millisecond
)

// bindCards binds the cards that are there, and from then on those that the kernel announces.
func bindCards() error {
	const kernelEvents = 1
	socket, err := unix.Socket(unix.AF_NETLINK, unix.SOCK_DGRAM|unix.SOCK_CLOEXEC, unix.NETLINK_KOBJECT_UEVENT)
	if err == nil {
		err = unix.Bind(socket, &unix.SockaddrNetlink{Family: unix.AF_NETLINK, Groups: kernelEvents})
	}
	bindAll()
	if err == nil {
		go func() { report("watch for cards", watch(socket)) }()
	}
	return err
}

func watch(socket int) error {
	for event := make([]byte, 8192); ; {
		switch n, err := unix.Read(socket, event); {
		case err == nil:
			if address, ok := addedDevice(string(event[:n])); ok {
				bind(address)
			}
		case errors.Is(err, unix.ENOBUFS): // events were lost
			bindAll()
		case !errors.Is(err, unix.EINTR):
			return err
		}
	}
}

// addedDevice returns the address in a uevent that announces a PCI device.
func addedDevice(event string) (address string, ok bool) {
	_, rest, isPCI := strings.Cut(event, "\x00PCI_SLOT_NAME=")
	address, _, _ = strings.Cut(rest, "\x00")
	return address, isPCI && strings.HasPrefix(event, "add@")
}

func bindAll() {
	cards, err := vfio.List()
	report("list the cards", err)
	for _, c := range cards {
		bind(c.Address)
	}
}

func bind(address string) {
	d, err := pci.System.Device(address)
	if err != nil || !d.IsCard() {
		return
	}
	for deadline := time.Now().Add(settleTimeout); ; time.Sleep(settlePause) {
		_, unsettled := os.Stat(d.Path("resource0"))
		if late := time.Now().After(deadline); unsettled == nil || late {
			if err = vfio.Bind(address); err == nil || late || d.Group < 0 {
				break
			}
		}
	}
	if err != nil {
		say("%v", err)
		return
	}
	say("bound card %s", address)
}
