// Package device opens a card by the name that --device gives it.
package device

import (
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/uetnic/uetnic/driver"
	"github.com/uetnic/uetnic/driver/remote"
	"github.com/uetnic/uetnic/driver/vfio"
	"github.com/uetnic/uetnic/internal/pci"
	"github.com/uetnic/uetnic/internal/rates"
	"github.com/uetnic/uetnic/internal/register"
	"github.com/uetnic/uetnic/internal/rundir"
	"github.com/uetnic/uetnic/internal/stamp"
)

// Names lists the forms of a name, for help texts.
const Names = "pci (the only card), a PCI address, serve:N (card N of 'uetnic sim serve'), or the path of its socket"

// Options say how to use a card.
type Options struct {
	Interrupts bool // sleep until the card interrupts, and do not poll; only for a card on PCI
}

// A Bus is a [driver.Bus] that its owner must close, after the card on it.
type Bus interface {
	driver.Bus
	io.Closer
}

// A Device is a card that this process has taken.
type Device struct {
	Bus       Bus
	Name      string // a PCI address, serve:N or a path
	Options   Options
	Simulated bool // under `sim serve`, even if it appears on PCI
}

// A place is a name that has been parsed. Just one field is set.
type place struct {
	onlyCard bool
	address  string
	socket   string
	served   *int
}

func parse(name string, options Options) (p place, err error) {
	word := strings.ToLower(strings.TrimSpace(name))
	number, served := strings.CutPrefix(word, "serve:")
	address, addressErr := pci.ParseAddress(word)
	switch {
	case word == "pci":
		return place{onlyCard: true}, nil
	case addressErr == nil:
		return place{address: address}, nil
	case served:
		n, err := strconv.ParseUint(number, 10, 16)
		if err != nil {
			return p, fmt.Errorf("the device %q needs the number of a card, as in serve:0", name)
		}
		p.served = new(int(n))
	case strings.Contains(name, "/") || strings.HasSuffix(name, ".sock"):
		p.socket = name
	default:
		return p, fmt.Errorf("%q names no device; give %s", name, Names)
	}
	if options.Interrupts {
		return p, fmt.Errorf("interrupts are for a card on PCI, and %s is reached by a socket", name)
	}
	return p, nil
}

// Check refuses a name or options that could never work. It touches no card.
func Check(name string, options Options) error {
	_, err := parse(name, options)
	return err
}

// Resolve returns the one spelling of a name. The path of a socket starts at folder.
func Resolve(name, folder string) (string, error) {
	switch p, err := parse(name, Options{}); {
	case err != nil:
		return "", err
	case p.onlyCard:
		return "pci", nil
	case p.served != nil:
		return fmt.Sprintf("serve:%d", *p.served), nil
	case p.address != "":
		return p.address, nil
	case filepath.IsAbs(name):
		return filepath.Clean(name), nil
	}
	return filepath.Abs(filepath.Join(folder, name))
}

// Open takes the card that has one of the [Names].
func Open(name string, options Options) (*Device, error) {
	p, err := parse(name, options)
	switch {
	case err != nil:
	case p.onlyCard:
		var cards []vfio.Device
		if cards, err = vfio.List(); err == nil {
			p.address, err = only(cards)
		}
	case p.served != nil:
		name = fmt.Sprintf("serve:%d", *p.served)
		p.socket, err = rundir.Path(rundir.Card(*p.served))
	}
	if err != nil {
		return nil, err
	}
	if p.address != "" {
		bus, err := vfio.Open(p.address, vfio.Config{Interrupts: options.Interrupts})
		if err != nil {
			return nil, err
		}
		return &Device{Bus: bus, Name: p.address, Options: options, Simulated: bus.Simulated()}, nil
	}
	bus, err := remote.Open(p.socket)
	if err != nil {
		return nil, err
	}
	return &Device{Bus: bus, Name: name, Simulated: true}, nil
}

func only(cards []vfio.Device) (address string, err error) {
	var addresses []string
	for _, c := range cards {
		addresses = append(addresses, c.Address)
	}
	switch len(cards) {
	case 0:
		return "", errors.New("this machine has no card on PCI; 'uetnic doctor' looks for the cause")
	case 1:
		return addresses[0], nil
	}
	return "", fmt.Errorf("this machine has %d cards, so name one: %s", len(cards), strings.Join(addresses, ", "))
}

// Close frees the card for another process.
func (d *Device) Close() error { return d.Bus.Close() }

// LinkGbps is the rate of the board's link. If the bitstream does not say, it follows the core's width.
func (d *Device) LinkGbps() float64 {
	if build, ok := stamp.Of(d.Bus); ok {
		return float64(build.LinkGbps)
	}
	const infoOffset = 0 // in every version of the register map
	info := register.Read[driver.Info](d.Bus.Read32, infoOffset)
	return rates.Link(int(info.Width), int(info.ClockMHz))
}
