// Package pci reads what Linux says of PCI devices in sysfs. It changes nothing.
package pci

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
)

// The identity of a card: that of the shell around the core.
const (
	CardVendor = 0x1234
	CardDevice = 0x1001
)

// A Tree is the folder where sysfs is mounted, or a copy of it.
type Tree string

// System is this machine's tree.
const System Tree = "/sys"

// Path names a file in the tree.
func (t Tree) Path(elem ...string) string {
	return filepath.Join(string(t), filepath.Join(elem...))
}

// A Device is one PCI function, as it was when it was read.
type Device struct {
	Tree           Tree
	Address        string // such as 0000:01:00.0
	Vendor, Device uint16
	Class          uint32 // such as 0x020000
	Driver         string // empty if it has none
	Group          int    // its IOMMU group, or -1
	NUMANode       int    // or -1
}

var addressForm = regexp.MustCompile(`^([0-9a-f]{4,8}:)?[0-9a-f]{2}:[01][0-9a-f]\.[0-7]$`)

// ParseAddress returns an address as sysfs spells it. The domain may be left out.
func ParseAddress(s string) (string, error) {
	switch m := addressForm.FindStringSubmatch(strings.ToLower(strings.TrimSpace(s))); {
	case m == nil:
		return "", fmt.Errorf("%q is not a PCI address such as 0000:01:00.0 or 01:00.0", s)
	case m[1] == "":
		return "0000:" + m[0], nil
	default:
		return m[0], nil
	}
}

// Devices lists all devices by address. A machine without PCI has none.
func (t Tree) Devices() ([]Device, error) {
	devices, err := t.devicesIn(t.Path("bus/pci/devices"))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return devices, err
}

// Cards lists the devices that have a card's identity.
func (t Tree) Cards() (cards []Device, err error) {
	devices, err := t.Devices()
	for _, d := range devices {
		if d.IsCard() {
			cards = append(cards, d)
		}
	}
	return cards, err
}

// devicesIn reads the devices that a folder names, but for those that go away meanwhile.
func (t Tree) devicesIn(dir string) (devices []Device, err error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	for _, entry := range entries {
		if !addressForm.MatchString(entry.Name()) {
			continue
		}
		switch d, err := t.Device(entry.Name()); {
		case err == nil:
			devices = append(devices, d)
		case !errors.Is(err, fs.ErrNotExist):
			return nil, err
		}
	}
	return devices, nil
}

// Device reads one device. If there is none, the error wraps [fs.ErrNotExist].
func (t Tree) Device(address string) (Device, error) {
	address, err := ParseAddress(address)
	if err != nil {
		return Device{}, err
	}
	d := Device{Tree: t, Address: address, Group: -1, NUMANode: -1}
	var ids [3]int64
	for i, name := range []string{"vendor", "device", "class"} {
		if ids[i], err = d.number(name); errors.Is(err, fs.ErrNotExist) {
			return Device{}, fmt.Errorf("there is no PCI device %s: %w", address, fs.ErrNotExist)
		} else if err != nil {
			return Device{}, err
		}
	}
	d.Vendor, d.Device, d.Class = uint16(ids[0]), uint16(ids[1]), uint32(ids[2])
	d.Driver = d.linked("driver")
	if group, err := strconv.Atoi(d.linked("iommu_group")); err == nil {
		d.Group = group
	}
	if node, err := d.number("numa_node"); err == nil {
		d.NUMANode = int(node)
	}
	return d, nil
}

// IsCard reports whether d has a card's identity. Only its registers tell whether it holds our core.
func (d Device) IsCard() bool { return d.Vendor == CardVendor && d.Device == CardDevice }

// Path names one of the device's files.
func (d Device) Path(elem ...string) string {
	return d.Tree.Path("bus/pci/devices", d.Address, filepath.Join(elem...))
}

// Text reads one of the device's files, without the space around it.
func (d Device) Text(name string) (string, error) {
	b, err := os.ReadFile(d.Path(name))
	return strings.TrimSpace(string(b)), err
}

func (d Device) number(name string) (int64, error) {
	text, err := d.Text(name)
	if err != nil {
		return 0, err
	}
	n, err := strconv.ParseInt(text, 0, 64)
	if err != nil {
		return 0, fmt.Errorf("%s holds %q, not a number", d.Path(name), text)
	}
	return n, nil
}

// linked returns the last element of a link's target, or nothing.
func (d Device) linked(name string) string {
	target, err := os.Readlink(d.Path(name))
	if err != nil {
		return ""
	}
	return filepath.Base(target)
}

// GroupMates lists the other devices in d's IOMMU group.
func (d Device) GroupMates() (mates []Device, err error) {
	if d.Group < 0 {
		return nil, nil
	}
	members, err := d.Tree.devicesIn(d.Tree.Path("kernel/iommu_groups", strconv.Itoa(d.Group), "devices"))
	for _, m := range members {
		if m.Address != d.Address {
			mates = append(mates, m)
		}
	}
	return mates, err
}

// BlocksGroup reports whether d's driver keeps VFIO from using d's IOMMU group.
func (d Device) BlocksGroup() bool {
	switch d.Driver {
	case "", "pci-stub", "pcieport":
		return false
	}
	return !strings.Contains(d.Driver, "vfio")
}
