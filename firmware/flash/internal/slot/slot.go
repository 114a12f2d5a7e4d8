// Package slot takes a card off the PCIe bus before its FPGA is erased.
//
// Nothing ties a JTAG cable to a PCI address. So the user names the card, and in case
// that is the wrong one, no card of ours in the machine may be in use.
package slot

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"github.com/uetnic/uetnic/internal/pci"
)

// None names no card: the FPGA is not on this machine's bus.
const None = "none"

const removeTimeout = time.Minute

// ErrInUse is wrapped by the refusal of a card that a process or a driver has.
var ErrInUse = errors.New("is in use")

// makers are the PCI vendors under which the boards appear with their factory images.
var makers = map[uint16]string{0x10ee: "Xilinx", 0x1ce4: "Exablaze", 0x1c2c: "Silicom", 0x1ded: "Alibaba"}

// A Host is the machine that holds the cards.
type Host struct {
	Tree      pci.Tree
	OpenGroup func(group int) (*os.File, error) // fails with EBUSY if a process has that IOMMU group
}

// System is this machine.
var System = Host{pci.System, func(group int) (*os.File, error) {
	return os.OpenFile(groupNode(group), os.O_RDWR, 0)
}}

func groupNode(group int) string { return filepath.Join("/dev/vfio", strconv.Itoa(group)) }

func mayBeFPGA(d pci.Device) bool { return d.IsCard() || makers[d.Vendor] != "" }

// slotOf drops the function from an address.
func slotOf(address string) string { return address[:strings.LastIndexByte(address, '.')] }

// Choices says what the user could name.
func (h Host) Choices() string {
	devices, _ := h.Tree.Devices() // it is only advice
	var choices []string
	for _, d := range devices {
		switch {
		case d.IsCard():
			choices = append(choices, d.Address+" (a uetnic or Corundum card)")
		case mayBeFPGA(d) && strings.HasSuffix(d.Address, ".0"):
			choices = append(choices, fmt.Sprintf("%s (%s %04x:%04x)", d.Address, makers[d.Vendor], d.Vendor, d.Device))
		}
	}
	return strings.Join(append(choices, None+" if it is not on this machine's bus"), ", or ")
}

// A Slot is a card that is ready to be removed. Until Close, no process can open any card of ours.
type Slot struct {
	// SameBARs is true if the card has a core's BARs already, so that its bridge has room for them.
	SameBARs bool

	functions []function
	groups    map[int]*os.File
}

type function struct {
	address string
	remove  *os.File
}

// Hold finds all that would keep the card at an address, or None, from being removed. It changes nothing.
func (h Host) Hold(address string) (*Slot, error) {
	s := &Slot{groups: map[int]*os.File{}}
	if err := s.hold(h, address); err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

func (s *Slot) hold(h Host, address string) error {
	if address != None {
		d, err := h.Tree.Device(address)
		if err != nil {
			return fmt.Errorf("%w; name %s", err, h.Choices())
		} else if !mayBeFPGA(d) {
			return fmt.Errorf("%s is not an FPGA card that flash knows: its PCI ID is %04x:%04x; name %s", d.Address, d.Vendor, d.Device, h.Choices())
		}
		_, err = os.Stat(d.Path("resource2"))
		address, s.SameBARs = d.Address, d.IsCard() && err == nil
	}
	devices, err := h.Tree.Devices()
	if err != nil {
		return err
	}
	for _, d := range slices.Backward(devices) { // function 0 goes last
		named := address != None && slotOf(d.Address) == slotOf(address)
		if !named && !d.IsCard() {
			continue
		}
		if err := s.keepFree(h, d); err != nil && named {
			return err
		} else if err != nil {
			return fmt.Errorf("nothing shows that the cable does not lead to another card, and %w", err)
		}
		if !named {
			continue
		}
		remove, err := os.OpenFile(d.Path("remove"), os.O_WRONLY, 0)
		if err != nil {
			return fmt.Errorf("cannot take %s off the bus, which needs root: %w", d.Address, err)
		}
		s.functions = append(s.functions, function{d.Address, remove})
	}
	return nil
}

// keepFree refuses a device that is in use. It opens only the IOMMU group, which does nothing to the device.
func (s *Slot) keepFree(h Host, d pci.Device) error {
	switch {
	case d.Driver == "" || d.Driver == "pci-stub" || s.groups[d.Group] != nil && d.Driver == "vfio-pci":
		return nil
	case d.Driver != "vfio-pci":
		return fmt.Errorf("%s %w by the kernel's %s driver: if nothing needs it, run `echo %[1]s | sudo tee %[4]s`", d.Address, ErrInUse, d.Driver, d.Path("driver/unbind"))
	}
	group, err := h.OpenGroup(d.Group)
	if errors.Is(err, unix.EBUSY) {
		return fmt.Errorf("%s %w: `sudo fuser -v %s` names the process", d.Address, ErrInUse, groupNode(d.Group))
	} else if err != nil {
		return fmt.Errorf("it cannot be told whether %s is free: %w", d.Address, err)
	}
	s.groups[d.Group] = group
	return nil
}

// Remove takes every function of the card off the bus. It returns those that have gone, also with an error.
func (s *Slot) Remove() (removed []string, err error) {
	for _, f := range s.functions {
		done := make(chan error, 1)
		go func() {
			_, err := f.remove.WriteString("1\n")
			done <- err
		}()
		select {
		case err = <-done:
		case <-time.After(removeTimeout):
			err = fmt.Errorf("the kernel has not finished after %v", removeTimeout)
		}
		if err != nil {
			return removed, fmt.Errorf("taking %s off the bus: %w", f.address, err)
		}
		removed = append(removed, f.address)
	}
	return removed, nil
}

// Close lets processes open the cards again.
func (s *Slot) Close() {
	for _, f := range s.functions {
		_ = f.remove.Close()
	}
	for _, group := range s.groups {
		_ = group.Close()
	}
}
