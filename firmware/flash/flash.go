// Package flash loads a bitstream into a card's FPGA through an FTDI JTAG cable. The design
// lasts until the power goes: nothing here writes the configuration flash.
//
// It has run against models of the cable and the FPGA, and never on hardware.
package flash

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/uetnic/uetnic/firmware/flash/internal/fpga"
	"github.com/uetnic/uetnic/firmware/flash/internal/mpsse"
	"github.com/uetnic/uetnic/firmware/flash/internal/slot"
	"github.com/uetnic/uetnic/firmware/flash/internal/tap"
	"github.com/uetnic/uetnic/internal/pci"
)

// Errors wrap these, where the caller can do something about them.
var (
	ErrChoose    = errors.New("choose one") // a cable, a card or an FPGA must be named
	ErrWrongPart = errors.New("wrong part")
	ErrInUse     = slot.ErrInUse
)

// NoCard is the [Options.Card] for an FPGA that is not on this machine's PCIe bus.
const NoCard = slot.None

// Options say how to drive a cable. All but the first two are for [Load] alone.
type Options struct {
	// Pins names the cable's wiring: plain (the default), alveo, hs2 or hs3.
	Pins string
	// Hz is the most that TCK may be, from 100 kHz to 30 MHz. The default is 6 MHz.
	Hz int

	// Card is the PCI address of the card that the cable leads to, or NoCard. It has no default, since nothing ties the two.
	Card string
	// Position chooses among several FPGAs of the right part, counting from 1 at TDI. It may be 0 if there is one.
	Position int
	// Progress, if set, is told now and then how many bytes have been sent.
	Progress func(sent, total int64)
}

// Beside TCK, TDI and TMS, some cables have pins that enable their buffers.
var wirings = map[string]mpsse.Pins{
	"plain": {Low: 0x08, LowOut: 0x0b},
	"alveo": {Low: 0xe8, LowOut: 0xeb},
	"hs2":   {Low: 0xe8, LowOut: 0xeb, High: 0x00, HighOut: 0x60},
	"hs3":   {Low: 0x88, LowOut: 0x8b, High: 0x20, HighOut: 0x30},
}

// Validate finds what is wrong with the options themselves.
func (o Options) Validate() error {
	_, known := wirings[o.Pins]
	switch {
	case !known && o.Pins != "":
		return fmt.Errorf("the pins must be plain, alveo, hs2 or hs3, not %q", o.Pins)
	case o.Hz != 0 && (o.Hz < mpsse.MinHz || o.Hz > mpsse.MaxHz):
		return fmt.Errorf("the JTAG clock must be from 100 kHz to 30 MHz, not %d Hz", o.Hz)
	case o.Position < 0:
		return fmt.Errorf("positions count from 1, so there is no %d", o.Position)
	case o.Card == "" || o.card() == NoCard:
		return nil
	}
	if _, err := pci.ParseAddress(o.Card); err != nil {
		return fmt.Errorf("%w, nor %s", err, NoCard)
	}
	return nil
}

func (o Options) card() string { return strings.ToLower(strings.TrimSpace(o.Card)) }

// A Chain is what answers on a cable.
type Chain struct {
	Devices []Device `json:"devices"` // from TDI to TDO
	IRBits  int      `json:"ir_bits"` // the measured length of all instruction registers together
}

// A Device is one member of a Chain.
type Device struct {
	Position int    `json:"position"` // from 1
	IDCODE   IDCODE `json:"idcode"`   // 0 if it has none
	Part     string `json:"part"`     // empty unless it can be loaded
	IRBits   int    `json:"ir_bits"`  // 0 if the measurement leaves that open, or contradicts the part
}

// Scan reads a cable's chain. It does not disturb a running design.
func Scan(usb USB, o Options) (Chain, error) {
	if err := o.Validate(); err != nil {
		return Chain{}, err
	}
	port, err := o.start(usb)
	if err != nil {
		return Chain{}, err
	}
	defer port.Stop()
	found, err := port.Scan(irBits)
	chain := Chain{IRBits: found.IRBits}
	for i, d := range found.Devices {
		part, _ := fpga.Find(d.IDCODE)
		chain.Devices = append(chain.Devices, Device{i + 1, IDCODE(d.IDCODE), part.String(), d.IRBits})
	}
	return chain, err
}

func (o Options) start(usb USB) (tap.Port, error) {
	engine, err := mpsse.Start(usb, wirings[cmp.Or(o.Pins, "plain")], cmp.Or(o.Hz, 6_000_000))
	return tap.Port{Engine: engine}, err
}

func irBits(idcode uint32) int {
	part, _ := fpga.Find(idcode)
	return part.IRBits()
}
