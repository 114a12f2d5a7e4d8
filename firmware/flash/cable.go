package flash

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/uetnic/uetnic/firmware/flash/internal/mpsse"
	"github.com/uetnic/uetnic/firmware/flash/internal/usbfs"
	"github.com/uetnic/uetnic/internal/printable"
)

// USB is channel A of an FTDI chip: its first interface, claimed. [Cable.Open] gives one, and so could any USB library
// that has the methods of [mpsse.USB].
type USB = mpsse.USB

// A Cable is an FTDI chip that could drive JTAG. It may as well be a serial adapter, wired to anything.
// Its texts are safe to print.
type Cable struct {
	Name        string `json:"name"` // its serial number if that is a plain word and its alone, and otherwise its path
	Path        string `json:"path"` // the USB bus and ports, such as 1-4.2
	Serial      string `json:"serial"`
	Chip        string `json:"chip"`
	Description string `json:"description"`
}

const ftdi = 0x0403

// chips go by product and release. The FT2232D has the FT2232H's product ID, and too slow an engine.
var chips = map[[2]uint16]string{{0x6010, 0x0700}: "FT2232H", {0x6011, 0x0800}: "FT4232H", {0x6014, 0x0900}: "FT232H"}

var (
	usbRoot   = usbfs.System
	plainWord = regexp.MustCompile(`^\w[\w.-]*$`)
)

// Cables lists this machine's cables. It needs no rights, and sends nothing to any.
func Cables() (cables []Cable, err error) {
	devices, err := usbRoot.List()
	for _, d := range devices {
		if chip := chips[[2]uint16{d.Product, d.Release}]; d.Vendor == ftdi && chip != "" {
			cables = append(cables, Cable{d.Path, d.Path, tame(d.Serial), chip, tame(d.Maker + " " + d.Described)})
		}
	}
	for i, c := range cables {
		if plainWord.MatchString(c.Serial) && !usbfs.IsPath(c.Serial) && len(called(cables, c.Serial)) == 1 {
			cables[i].Name = c.Serial
		}
	}
	return cables, err
}

func tame(text string) string { return strings.TrimSpace(printable.Text([]byte(text))) }

// called returns the cable at a path, or else those with that serial number. No serial number can pose as a path.
func called(cables []Cable, name string) []Cable {
	return slices.DeleteFunc(slices.Clone(cables), func(c Cable) bool {
		if usbfs.IsPath(name) {
			return c.Path != name
		}
		return name == "" || !strings.EqualFold(c.Serial, name)
	})
}

// FindCable returns the one cable with that serial number or path. It never picks one itself.
func FindCable(name string) (Cable, error) {
	cables, err := Cables()
	if err != nil {
		return Cable{}, err
	} else if len(cables) == 0 {
		return Cable{}, errors.New("no JTAG cable is plugged in: this machine's USB has no FTDI FT232H, FT2232H or FT4232H")
	}
	name = strings.TrimSpace(name)
	switch found := called(cables, name); {
	case len(found) == 1:
		return found[0], nil
	case len(found) > 1:
		return Cable{}, fmt.Errorf("%w: several cables have the serial number %q, so give --cable one of %s", ErrChoose, name, describe(found))
	case name == "":
		return Cable{}, fmt.Errorf("%w: an FTDI chip may be a serial adapter, so give --cable one of %s", ErrChoose, describe(cables))
	}
	return Cable{}, fmt.Errorf("no JTAG cable is called %q; this machine has %s", name, describe(cables))
}

func describe(cables []Cable) string {
	var names []string
	for _, c := range cables {
		names = append(names, fmt.Sprintf("%s (%s %q)", c.Name, c.Chip, c.Description))
	}
	return strings.Join(names, ", ")
}

// Open claims the cable's first interface, and takes it from the kernel's serial driver until Close.
func (c Cable) Open() (USB, error) {
	if d, ok := usbRoot.Find(c.Path); !ok || d.Vendor != ftdi || tame(d.Serial) != c.Serial {
		return nil, fmt.Errorf("cable %s is no longer at %s", c.Name, c.Path)
	}
	usb, err := usbRoot.Open(c.Path)
	if err != nil {
		return nil, fmt.Errorf("cable %s: %w", c.Name, err)
	}
	return usb, nil
}
