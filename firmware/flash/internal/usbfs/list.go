// Package usbfs reaches the first interface of a USB device through Linux's sysfs and /dev/bus/usb.
package usbfs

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

// A Root is the folder that holds sys and dev.
type Root string

// System is this machine's root.
const System Root = "/"

// Info is what the kernel knows of a device. Its texts are the device's own words.
type Info struct {
	Path                     string // the bus and the ports, such as 1-4.2
	Vendor, Product, Release uint16
	Serial, Maker, Described string
}

var pathForm = regexp.MustCompile(`^\d+-\d+(\.\d+)*$`)

// IsPath reports whether a name has the form of a device's path.
func IsPath(name string) bool { return pathForm.MatchString(name) }

func (r Root) folder(elem ...string) string {
	return filepath.Join(string(r), "sys/bus/usb/devices", filepath.Join(elem...))
}

// List returns all devices by path, and sends nothing to any. A machine without USB has none.
func (r Root) List() (devices []Info, err error) {
	entries, err := os.ReadDir(r.folder())
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	for _, entry := range entries {
		if d, ok := r.Find(entry.Name()); ok {
			devices = append(devices, d)
		}
	}
	return devices, err
}

// Find returns the device at a path.
func (r Root) Find(path string) (Info, bool) {
	if !IsPath(path) {
		return Info{}, false
	}
	dir := r.folder(path)
	d := Info{
		Path:   path,
		Vendor: number(dir, "idVendor", 16), Product: number(dir, "idProduct", 16), Release: number(dir, "bcdDevice", 16),
		Serial: text(dir, "serial"), Maker: text(dir, "manufacturer"), Described: text(dir, "product"),
	}
	return d, d.Vendor != 0
}

// text reads an attribute. One that the device lacks is empty.
func text(dir, name string) string {
	b, _ := os.ReadFile(filepath.Join(dir, name))
	return strings.TrimSpace(string(b))
}

func number(dir, name string, base int) uint16 {
	n, _ := strconv.ParseUint(text(dir, name), base, 16)
	return uint16(n)
}

func (r Root) node(path string) string {
	dir := r.folder(path)
	return filepath.Join(string(r), fmt.Sprintf("dev/bus/usb/%03d/%03d", number(dir, "busnum", 10), number(dir, "devnum", 10)))
}

// endpoints are the bulk endpoints of an interface.
type endpoints struct {
	in, out    uint32
	packetSize int // of in
}

func (r Root) endpoints(path string) (e endpoints, err error) {
	dir := r.folder(fmt.Sprintf("%s:%d.0", path, number(r.folder(path), "bConfigurationValue", 10)))
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		ep := filepath.Join(dir, entry.Name())
		if !strings.HasPrefix(entry.Name(), "ep_") || text(ep, "type") != "Bulk" {
			continue
		}
		if address := uint32(number(ep, "bEndpointAddress", 16)); address&0x80 != 0 {
			e.in, e.packetSize = address, int(number(ep, "wMaxPacketSize", 16))
		} else {
			e.out = address
		}
	}
	if e.in == 0 || e.out == 0 || e.packetSize < 8 {
		return e, errors.New("its first interface lacks a bulk endpoint each way")
	}
	return e, nil
}
