package qemu

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/sirupsen/logrus"
)

// MaxCards is how many cards' BARs fit below 4 GiB, where QEMU's proxy needs them.
const MaxCards = 8

// A Config describes a guest. It has one emulated CPU, 2 GiB of memory and an Intel IOMMU.
type Config struct {
	Kernel, Initrd string // the files to boot
	Append         string // more kernel arguments
	Cards          int    // the guest has the first so many cards of the rack
	IOMMUBits      int    // the width of an IOVA: 39 or 48

	// Forward, if not 0, is a TCP port on the host's 127.0.0.1 that leads to the same port
	// of the guest, at 10.0.2.15 on a virtio NIC. The guest has no other way out.
	Forward uint16

	// USBSerial, if set, is a FIFO. The guest then has an FTDI serial adapter on USB, which hears what it sends.
	USBSerial string

	// Log is told of DMAs, interrupts and register accesses that are refused: one a second for each card, at most.
	Log logrus.FieldLogger
}

// Check finds what is wrong with the configuration without starting anything.
func (c Config) Check() error {
	if c.Cards < 1 || c.Cards > MaxCards {
		return fmt.Errorf("a guest takes 1 to %d cards, not %d", MaxCards, c.Cards)
	}
	if c.IOMMUBits != 39 && c.IOMMUBits != 48 {
		return fmt.Errorf("the IOMMU has 39 or 48 bits, not %d", c.IOMMUBits)
	}
	return errors.Join(checkFile("kernel", c.Kernel), checkFile("initramfs", c.Initrd))
}

func checkFile(what, path string) error {
	info, err := os.Stat(path)
	if err != nil {
		return fmt.Errorf("the guest's %s: %w", what, err)
	}
	if !info.Mode().IsRegular() || info.Size() == 0 {
		return fmt.Errorf("the guest's %s, %s, is empty or is not a plain file", what, path)
	}
	return nil
}

// The sockets that QEMU inherits, in order. One for each card follows.
const (
	consoleSocket = iota
	serialSocket
	monitorSocket
	chipsetSocket
	firstCardSocket
)

// inherited gives the number by which QEMU knows a socket.
func inherited(socket int) int { return 3 + socket }

// Address returns the PCI address of a card in the guest. Each is behind a root port of its own.
func Address(card int) string { return fmt.Sprintf("0000:%02x:00.0", busOf(card)) }

func busOf(card int) int { return card + 1 }

func (c Config) arguments() []string {
	args := []string{
		"-nodefaults", "-no-user-config", "-no-reboot", "-display", "none",
		"-machine", "q35,memory-backend=ram", "-accel", "tcg", "-cpu", "max,la57=off", "-m", "2G",
		"-object", "memory-backend-memfd,id=ram,size=2G,share=on",
		"-device", fmt.Sprintf("intel-iommu,intremap=on,eim=off,aw-bits=%d", c.IOMMUBits),
		"-kernel", c.Kernel, "-initrd", c.Initrd,
		// The last three spare an emulated CPU work that proves nothing here.
		"-append", strings.TrimSpace("console=ttyS0 quiet panic=-1 intel_iommu=on iommu.passthrough=0 " +
			"no_timer_check mitigations=off cryptomgr.notests " + c.Append),
	}
	for socket, id := range [...]string{consoleSocket: "console", serialSocket: "serial", monitorSocket: "monitor", chipsetSocket: "chipset"} {
		args = append(args, "-chardev", fmt.Sprintf("socket,id=%s,fd=%d", id, inherited(socket)))
	}
	args = append(args,
		"-serial", "chardev:console", "-serial", "chardev:serial",
		"-mon", "chardev=monitor,mode=control",
		"-object", "qtest,id=qtest,chardev=chipset,log=none")
	for card := range c.Cards {
		args = append(args, "-device", fmt.Sprintf("pcie-root-port,id=port%d,chassis=%d,addr=%x,io-reserve=0,pref32-reserve=64M", card, busOf(card), 4+card))
	}
	if c.USBSerial != "" {
		args = append(args, "-chardev", "pipe,id=usb,path="+strings.ReplaceAll(c.USBSerial, ",", ",,"),
			"-device", "qemu-xhci,addr=3", "-device", "usb-serial,chardev=usb")
	}
	if c.Forward == 0 {
		return append(args, "-nic", "none")
	}
	return append(args,
		"-netdev", fmt.Sprintf("user,id=forward,restrict=on,ipv6=off,hostfwd=tcp:127.0.0.1:%d-10.0.2.15:%[1]d", c.Forward),
		"-device", "virtio-net-pci,netdev=forward,addr=2,romfile=")
}
