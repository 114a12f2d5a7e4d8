package doctor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"syscall"
	"time"

	"github.com/uetnic/uetnic/driver"
	"github.com/uetnic/uetnic/driver/vfio"
	"github.com/uetnic/uetnic/hw/abi"
	"github.com/uetnic/uetnic/internal/monitor"
	"github.com/uetnic/uetnic/internal/rundir"
	"github.com/uetnic/uetnic/internal/stats"
)

const oneRelease = "Load the bitstream of this uetnic's release, or install the uetnic of the bitstream's."

// askOwner returns nil if the card has no owner, or one that does not answer.
func (e *exam) askOwner(ctx context.Context) (_ *monitor.Snapshot, owned bool) {
	switch s, err := monitor.Fetch(ctx, e.card.Monitor); {
	case err == nil:
		return &s, true
	case errors.Is(err, monitor.ErrNoOwner), errors.Is(err, fs.ErrPermission), errors.As(err, new(syscall.Errno)):
		return nil, false // if an owner is out of reach, opening the card will tell
	default:
		e.find(Error, "owner-silent", err.Error(), "Continue that process if it is stopped; otherwise end it, and run this again.")
		return nil, true
	}
}

// checkRegisters looks at a card in use for the second time, or else opens it.
func (e *exam) checkRegisters(ctx context.Context, first *monitor.Snapshot, owned bool) Card {
	seen := Card{Device: e.card.Name}
	switch {
	case first != nil:
		s, err := monitor.Fetch(ctx, e.card.Monitor)
		if err != nil { // the owner has finished meanwhile
			s = *first
		}
		seen.Read, seen.PID = true, s.PID
		e.checkState(s)
		e.checkCounters(s, stats.Rise(*first, s))
	case !owned && e.openable() && ctx.Err() == nil:
		s, err := e.visit(ctx)
		if seen.Read = err == nil; seen.Read {
			e.checkState(s)
		} else {
			e.explain(err)
		}
	}
	if !seen.Read {
		e.checkMTU(nil)
	}
	return seen
}

// openable reports whether no finding so far would just come again as an error of opening.
func (e *exam) openable() bool {
	for _, f := range e.findings {
		if f.Severity == Error && f.Name != "aer-errors" && f.Name != "aer-rising" {
			return false
		}
	}
	return true
}

// visit opens a card, which the kernel or the server refuses if it is in use. It sets nothing up, so the card sends nothing.
func (e *exam) visit(ctx context.Context) (s monitor.Snapshot, err error) {
	const versionOffset = abi.InfoOffset + 4 // in every version
	defer monitor.Visit(e.card.Monitor)()
	bus, err := e.open(e.card.Name)
	if err != nil {
		return s, err
	}
	defer func() { err = errors.Join(err, bus.Close()) }()
	if magic := bus.Read32(abi.InfoOffset); magic != abi.Magic {
		return s, fmt.Errorf("its first register is %#08x, not %#08x", magic, abi.Magic)
	}
	s.Info.ABIVersion = bus.Read32(versionOffset)
	port, knows := bus.(driver.Port)
	for began := time.Now(); ; sleep(ctx, 20*time.Millisecond) {
		late := time.Since(began) >= e.linkTime || ctx.Err() != nil
		if s.LinkUp = !knows || port.LinkUp(); s.LinkUp || late {
			return s, nil
		}
	}
}

func (e *exam) explain(err error) {
	switch {
	case errors.Is(err, syscall.EBUSY), errors.Is(err, driver.ErrBusy):
		e.find(Note, "owner-hidden", fmt.Sprintf("it is in use, but its owner does not show it in %s: %v", rundir.Name(), err),
			fmt.Sprintf("Run this as the owner's user, with the same $%s and $XDG_RUNTIME_DIR, or in the guest that has the card.", rundir.Variable))
	case errors.Is(err, vfio.ErrVersion):
		e.find(Error, "abi-mismatch", err.Error(), oneRelease)
	default:
		e.find(Error, "open-failed", err.Error(), "Do as that says. If the card does not answer, load the bitstream again and reboot; `sudo dmesg` may tell more.")
	}
}

func (e *exam) checkState(s monitor.Snapshot) {
	if v := s.Info.ABIVersion; v != abi.Version {
		e.find(Error, "abi-mismatch", fmt.Sprintf("it has register map version %d, and this uetnic knows only %d", v, abi.Version), oneRelease)
	}
	if !s.LinkUp {
		e.find(Error, "link-down", "its Ethernet link is down",
			"Check the cable and its modules, and that the switch's port is enabled at the card's speed. At 100 Gb/s the card uses RS-FEC, so the switch must too.")
	}
	e.checkMTU(s.Settings)
}

// checkCounters takes the counts since the owner set the card up, and their rise while the doctor looked.
func (e *exam) checkCounters(s monitor.Snapshot, rise map[string]uint64) {
	n := s.Counters
	if reads, writes := n["dma_read_errors"], n["dma_write_errors"]; reads+writes > 0 {
		e.find(Error, "dma-errors", fmt.Sprintf("%d reads and %d writes of host memory have failed", reads, writes),
			"Look in `sudo dmesg` for IOMMU faults, which mean memory that was not mapped, and for PCIe errors.")
	}
	if bad := n["rx_bad_fcs"]; bad > 0 {
		e.find(Warning, "link-errors", fmt.Sprintf("%d of %d frames arrived with a bad FCS", bad, n["rx_frames"]),
			"Clean or replace the cable and its modules, and check that both ends use the same FEC.")
	}
	if s.Settings != nil && s.LinkUp {
		e.checkLosses(*s.Settings, cmp.Or(blackHole(rise), blackHole(n)))
	}
}
