package vfio

import (
	"errors"
	"fmt"
	"os"
	"strconv"
	"time"

	"golang.org/x/sys/unix"

	"github.com/uetnic/uetnic/internal/pci"
)

const (
	kernelDriver = "vfio-pci"
	// unbindTimeout bounds the wait for a process to give a card up.
	unbindTimeout = time.Minute
)

// A Device is a card as the kernel lists it.
type Device struct {
	Address string // such as 0000:01:00.0
	Driver  string // the kernel driver that has it, if any; Open needs vfio-pci
}

// A system is where the kernel's files are.
type system struct {
	tree  pci.Tree
	nodes string                        // VFIO's device files
	store func(file, text string) error // writes to the tree
}

var thisSystem = system{pci.System, "/dev/vfio", store}

// List returns the cards of this machine by address. It needs no rights. It goes by
// PCI ID, which any Corundum design has: only [Open] tells whether one holds our core.
func List() ([]Device, error) { return thisSystem.list() }

// Bind gives a card to the kernel's vfio-pci driver until the next boot, and takes it from
// any other, unless that has a network interface up on it. It needs root.
func Bind(address string) error { return thisSystem.bind(address) }

// Unbind undoes [Bind]. A process that has the card open loses it. It needs root.
func Unbind(address string) error { return thisSystem.unbind(address) }

func (s system) list() (devices []Device, err error) {
	cards, err := s.tree.Cards()
	for _, c := range cards {
		devices = append(devices, Device{c.Address, c.Driver})
	}
	return devices, err
}

// card reads a device, and refuses one that is not a card.
func (s system) card(address string) (pci.Device, error) {
	d, err := s.tree.Device(address)
	if err == nil && !d.IsCard() {
		err = fmt.Errorf("%s is not a uetnic card: its PCI ID is %04x:%04x, not %04x:%04x", d.Address, d.Vendor, d.Device, pci.CardVendor, pci.CardDevice)
	}
	return d, err
}

var errNoIOMMU = errors.New("no IOMMU guards it: turn on VT-d, AMD-Vi or the SMMU in the firmware, and on Intel boot with intel_iommu=on")

func (s system) bind(address string) error {
	d, err := s.card(address)
	if err != nil || d.Driver == kernelDriver {
		return err
	}
	if err = s.checkBind(d); err == nil {
		err = s.handOver(d, kernelDriver)
	}
	if err != nil {
		return fmt.Errorf("bind %s: %w", d.Address, err)
	}
	return nil
}

// checkBind finds what would make a bind fail or do harm, before the card is taken from its driver.
func (s system) checkBind(d pci.Device) error {
	if d.Group < 0 {
		return errNoIOMMU
	}
	if _, err := os.Stat(s.tree.Path("bus/pci/drivers", kernelDriver)); err != nil {
		return errors.New("the kernel has no vfio-pci driver: run `sudo modprobe vfio-pci`")
	}
	interfaces, _ := os.ReadDir(d.Path("net")) // most have none
	for _, i := range interfaces {
		text, _ := d.Text("net/" + i.Name() + "/flags")
		if flags, err := strconv.ParseUint(text, 0, 32); err == nil && flags&unix.IFF_UP != 0 {
			return fmt.Errorf("%s has interface %s up on it: if nothing needs that, run `sudo ip link set %[2]s down`", d.Driver, i.Name())
		}
	}
	return nil
}

func (s system) unbind(address string) error {
	d, err := s.card(address)
	if err != nil || d.Driver != kernelDriver {
		return err
	}
	if err := s.handOver(d, ""); err != nil {
		return fmt.Errorf("unbind %s: %w", d.Address, err)
	}
	return nil
}

// handOver offers a device to the driver named, or to all. If that fails, it puts back what it changed.
// The unbind goes first: while the kernel holds that up, the override can be neither read nor put back.
func (s system) handOver(d pci.Device, to string) error {
	if d.Driver != "" {
		if err := s.store(d.Path("driver/unbind"), d.Address); err != nil {
			return err
		}
	}
	was, err := d.Text("driver_override")
	if was == "(null)" {
		was = ""
	}
	if err == nil {
		err = s.store(d.Path("driver_override"), to)
	}
	if err == nil {
		if err = s.offer(d, to); err != nil {
			err = errors.Join(err, s.store(d.Path("driver_override"), was))
		}
	}
	if err != nil && d.Driver != "" {
		err = errors.Join(err, s.probe(d))
	}
	return err
}

// offer fails if a driver is named and does not take the device.
func (s system) offer(d pci.Device, to string) error {
	if err := s.probe(d); err != nil || to == "" {
		return err
	}
	now, err := s.card(d.Address)
	if err == nil && now.Driver != to {
		err = fmt.Errorf("%s refused it; the kernel's log says why", to)
	}
	return err
}

func (s system) probe(d pci.Device) error {
	return s.store(s.tree.Path("bus/pci/drivers_probe"), d.Address)
}

// store writes a line to a file of sysfs. The kernel holds up an unbind until the card's owner lets go.
func store(file, text string) error {
	f, err := os.OpenFile(file, os.O_WRONLY, 0)
	if errors.Is(err, os.ErrPermission) {
		return fmt.Errorf("only root may do that: %w", err)
	} else if err != nil {
		return err
	}
	done := make(chan error, 1)
	go func() {
		_, err := f.WriteString(text + "\n")
		done <- errors.Join(err, f.Close())
	}()
	select {
	case err := <-done:
		return err
	case <-time.After(unbindTimeout):
		return fmt.Errorf("the kernel has not finished after %v: end the process that has the card open", unbindTimeout)
	}
}
