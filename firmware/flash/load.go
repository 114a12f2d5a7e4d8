package flash

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/uetnic/uetnic/firmware/flash/internal/fpga"
	"github.com/uetnic/uetnic/firmware/flash/internal/slot"
	"github.com/uetnic/uetnic/firmware/flash/internal/tap"
)

// A State is what a load has left in the FPGA.
type State string

// The states.
const (
	Untouched State = "untouched" // it is as it was
	Blank     State = "blank"     // it runs no design
	Unknown   State = "unknown"   // it stopped answering, or did not do as told
	Running   State = "running"   // it runs the new design
)

// A Result is what [Load] has done.
type Result struct {
	State   State    `json:"state"`
	Status  uint32   `json:"status"`  // the FPGA's status register, or 0 if it was not read
	Removed []string `json:"removed"` // the PCI functions that were taken off the bus
	// NeedsReboot is true if the design runs and only a warm reboot of the card's host can give it its BARs.
	// If the card had them before, a rescan of the bus may do.
	NeedsReboot bool `json:"needs_reboot"`
}

var host = slot.System

// Load takes the card off the PCIe bus, loads the FPGA and checks that it has started. It does
// none of that unless the chain holds the bitstream's part and no card of this machine is in use.
//
// The Result is true with an error too. Ending ctx stops the load, unless it is at its very end.
func Load(ctx context.Context, usb USB, b *Bitstream, o Options) (Result, error) {
	r := Result{State: Untouched, Removed: []string{}}
	if err := o.Validate(); err != nil {
		return r, err
	} else if b == nil || b.data == nil {
		return r, errors.New("the bitstream must come from Parse")
	} else if o.Card == "" {
		return r, fmt.Errorf("%w: nothing tells which card a cable leads to, so give --device %s", ErrChoose, host.Choices())
	}
	card, err := host.Hold(o.card())
	if err != nil {
		return r, err
	}
	defer card.Close()
	port, err := o.start(usb)
	if err != nil {
		return r, err
	}
	defer port.Stop()
	device, err := find(port, b, o.Position)
	if err != nil {
		return r, err
	} else if ctx.Err() != nil {
		return r, interrupted{ctx.Err(), "before the load"}
	}

	removed, err := card.Remove()
	if r.Removed = append(r.Removed, removed...); err != nil {
		return r, err
	}
	err = r.configure(ctx, device, b.data, o.Progress)
	r.NeedsReboot = err == nil && !card.SameBARs
	return r, err
}

func (r *Result) configure(ctx context.Context, device fpga.FPGA, data []byte, progress func(sent, total int64)) error {
	if progress == nil {
		progress = func(_, _ int64) {}
	}
	total := int64(len(data))
	r.State = Unknown
	if err := device.Erase(); err != nil {
		return err
	}
	// A bitstream ends in padding, and a design may start without it.
	const padding = 4096
	mayStart := len(data) < padding
	err := device.Fill(data, func(sent int) error {
		progress(int64(sent), total)
		if mayStart = len(data)-sent < padding; !mayStart && ctx.Err() != nil {
			return interrupted{ctx.Err(), fmt.Sprintf("after %d of %d bytes", sent, total)}
		}
		return nil
	})
	if err != nil {
		if device.Reset(); !mayStart {
			r.State = Blank
		}
		return err
	}
	progress(total, total)
	switch r.Status, err = device.Start(); {
	case err == nil:
		r.State = Running
	case errors.Is(err, fpga.ErrCRC), errors.Is(err, fpga.ErrNotDone):
		r.State = Blank
	}
	return err
}

type interrupted struct {
	cause error
	when  string
}

func (e interrupted) Error() string { return "interrupted " + e.when }
func (e interrupted) Unwrap() error { return e.cause }

// find returns the FPGA that the bitstream is for, at a position if that is not 0.
func find(port tap.Port, b *Bitstream, position int) (fpga.FPGA, error) {
	chain, err := port.Scan(irBits)
	if err != nil {
		return fpga.FPGA{}, err
	} else if position > len(chain.Devices) {
		return fpga.FPGA{}, fmt.Errorf("%w: the chain's last position is %d, not %d", ErrChoose, len(chain.Devices), position)
	}
	var fits []int
	var seen []string
	for i, d := range chain.Devices {
		if position != 0 && position != i+1 {
			continue
		}
		if b.part.Is(d.IDCODE) {
			fits = append(fits, i+1)
		}
		name := "an unknown device"
		if part, known := fpga.Find(d.IDCODE); known {
			name = part.String()
		}
		seen = append(seen, fmt.Sprintf("%s (IDCODE %v) at position %d", name, IDCODE(d.IDCODE), i+1))
	}
	if len(fits) == 0 {
		return fpga.FPGA{}, fmt.Errorf("%w: the file is for %s (IDCODE %v), but the chain has %s", ErrWrongPart, b.Part, b.IDCODE, strings.Join(seen, ", and "))
	} else if len(fits) > 1 {
		return fpga.FPGA{}, fmt.Errorf("%w: the chain has several FPGAs of that part, so give --position one of %v", ErrChoose, fits)
	}
	target, ok := chain.Target(fits[0] - 1)
	if !ok {
		return fpga.FPGA{}, fmt.Errorf("the chain's instruction registers measure %d bits, which does not show where the %d of %v lie", chain.IRBits, b.part.IRBits(), b.part)
	}
	device := fpga.FPGA{Target: target, Part: b.part}
	return device, device.Identify()
}
