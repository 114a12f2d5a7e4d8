package qemu

import (
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"
)

const allOnes = 1<<32 - 1

type registers interface {
	Read32(offset uint32) uint32
	Write32(offset, value uint32)
}

// A core is the simulated part of a card, with its port and its clock.
type core interface {
	registers
	Now() time.Duration
	LinkUp() bool
	SetPort(tx, rx bool)
	reset() error
	release() error
}

// Counts say what a [Device] has seen.
type Counts struct {
	BytesRead, BytesWritten uint64 // by DMA
	LargePages              uint64 // DMAs that went through a page of 2 MiB or more
	Unmastered              uint64 // DMAs refused since bus mastering was off
	Faults                  uint64 // DMAs and interrupts that the IOMMU refused
	Interrupts              uint64
	OddAccesses             uint64 // register accesses that were not whole, aligned words
	Resets                  uint64 // of its bus, the one at power-on included
}

// A Device is one card as a PCI function.
type Device struct {
	requester requester
	iommu     iommu
	interrupt func(message) // must not block
	fault     func(error)   // is called with mu held

	firmware atomic.Pointer[map[uint32]uint32]

	// Only the goroutine that answers QEMU uses these, and never while it holds mu,
	// since the core may wait for a DMA to end.
	core  core
	shell *shell

	// mu is held throughout a DMA, so that none is under way
	// once the guest has been told that bus mastering is off.
	mu     sync.Mutex
	config configSpace
	memory ram
	gone   bool
	counts Counts
}

// Counts returns the counts so far.
func (d *Device) Counts() Counts {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.counts
}

// SetFirmware gives the shell's firmware block these words, by their offsets in BAR0, as another bitstream would.
func (d *Device) SetFirmware(words map[uint32]uint32) { d.firmware.Store(&words) }

// Vanish drops the card off the bus, as when its FPGA is reloaded.
// It reads all ones and does no DMA until the guest resets its bus.
func (d *Device) Vanish() {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.gone = true
}

// ReadDMA fills p from within one page of the guest, and reports whether that was allowed.
func (d *Device) ReadDMA(iova uint64, p []byte) bool { return d.dma(iova, p, reading) }

// WriteDMA stores p within one page of the guest, or raises an interrupt, and reports whether that was allowed.
func (d *Device) WriteDMA(iova uint64, p []byte) bool { return d.dma(iova, p, writing) }

func (d *Device) dma(iova uint64, p []byte, direction access) bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.gone || !d.config.enabled(busMaster) {
		d.counts.Unmastered++
		return false
	}
	var err error
	if iova-interruptWindow < interruptWindowSize {
		err = d.raise(iova, p, direction)
	} else {
		err = d.move(iova, p, direction)
	}
	if err != nil {
		d.counts.Faults++
		d.fault(fmt.Errorf("the IOMMU refused a %v of %d bytes at %#x: %w", direction, len(p), iova, err))
	}
	return err == nil
}

func (d *Device) move(iova uint64, p []byte, direction access) error {
	if iova%pageSize+uint64(len(p)) > pageSize {
		return errors.New("it crosses a page")
	}
	address, large, err := d.iommu.translate(&d.memory, d.requester, iova, direction)
	if err != nil {
		return err
	}
	guest := d.memory.bytes(address, len(p))
	switch {
	case guest == nil:
		return fmt.Errorf("there is no RAM at %#x", address)
	case direction == writing:
		store(guest, p)
		d.counts.BytesWritten += uint64(len(p))
	default:
		copy(p, guest)
		d.counts.BytesRead += uint64(len(p))
	}
	if large {
		d.counts.LargePages++
	}
	return nil
}

func (d *Device) raise(address uint64, p []byte, direction access) error {
	if direction != writing || len(p) != 4 {
		return errors.New("only interrupts may go there")
	}
	m, err := d.iommu.remap(&d.memory, d.requester, message{address, le.Uint32(p)})
	if err == nil {
		d.counts.Interrupts++
		d.interrupt(m)
	}
	return err
}

// reset is a reset of the card's bus. As on a board, that resets shell and core alike.
func (d *Device) reset() error {
	d.mu.Lock()
	d.config, d.gone = newConfigSpace(), false
	d.counts.Resets++
	d.mu.Unlock()

	err := d.core.reset()
	d.shell = newShell(d.core, &d.firmware)
	return err
}

func (d *Device) close() error { return errors.Join(d.core.release(), d.setMemory(nil, nil)) }

func (d *Device) setMemory(spans []span, files []int) error {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.memory.remap(spans, files)
}

func (d *Device) readConfig(offset, length uint32) uint32 {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.gone {
		return allOnes
	}
	return d.config.read(offset, length)
}

func (d *Device) writeConfig(offset, length, value uint32) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.config.write(offset, length, value)
}

// readBAR and writeBAR make two accesses of a 64-bit one, low word first, as the shell does.
func (d *Device) readBAR(address uint64, length uint32) uint64 {
	target, offset := d.route(address, length)
	if target == nil {
		return 1<<64 - 1
	}
	value := uint64(target.Read32(offset))
	if length == 8 {
		value |= uint64(target.Read32(offset+4)) << 32
	}
	return value
}

func (d *Device) writeBAR(address uint64, length uint32, value uint64) {
	target, offset := d.route(address, length)
	if target == nil {
		return
	}
	target.Write32(offset, uint32(value))
	if length == 8 {
		target.Write32(offset+4, uint32(value>>32))
	}
}

// route returns the registers at a bus address, or nil if nothing answers such an access.
func (d *Device) route(address uint64, length uint32) (registers, uint32) {
	d.mu.Lock()
	defer d.mu.Unlock()
	bar, offset, ok := d.config.decode(address)
	switch {
	case !ok || d.gone:
		return nil, 0
	case length != 4 && length != 8 || offset%length != 0:
		d.counts.OddAccesses++
		d.fault(fmt.Errorf("the guest touched %d bytes at %#x of BAR%d, whose registers are whole words", length, offset, bar))
		return nil, 0
	case bar == shellBAR:
		return d.shell, offset
	}
	return d.core, offset
}
