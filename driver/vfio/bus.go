// Package vfio is the [driver.Bus] of a card on PCIe, through Linux's VFIO.
// It runs on amd64 and arm64, and needs an IOMMU.
package vfio

import (
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/uetnic/uetnic/driver"
	"github.com/uetnic/uetnic/driver/internal/publish"
	"github.com/uetnic/uetnic/hw/abi"
)

// Why a card is lost.
var (
	errSilent    = errors.New("its registers read as all ones; check that it is powered and its PCIe link is up")
	errFault     = errors.New("an access to its registers faulted: it has been removed, or its memory decoding is off")
	errRequested = errors.New("the kernel took it back: it is being unbound or removed")
	errPCIe      = errors.New("PCIe reported an error that cannot be corrected; the kernel's log has the details")
	errClosed    = fmt.Errorf("its bus is %w", driver.ErrClosed)
)

// A Bus is an open card. Its methods are safe for concurrent use, but only one goroutine may Wait.
type Bus struct {
	address     string
	shell, core *bar
	blocks      shell
	build       Build
	stamped     bool
	opened      time.Time
	simulated   *simulatedClock // nil on a board
	interrupt   *interrupt      // nil when polling
	lost        atomic.Pointer[error]
	shown       publish.Publisher

	mu      sync.Mutex // guards the rest
	device  device
	iommu   iommu
	events  []event
	started bool // the core is known to be ours, and may be running
}

var _ interface {
	driver.Bus
	driver.Port
} = (*Bus)(nil)

// Read32 implements [driver.Bus].
func (b *Bus) Read32(offset uint32) uint32 {
	if b.lost.Load() != nil {
		return allOnes
	}
	value := b.core.read(offset)
	if value == allOnes { // which a counter may hold
		b.probe()
	}
	return value
}

// Write32 implements [driver.Bus].
func (b *Bus) Write32(offset, value uint32) {
	if offset == abi.ControlOffset {
		b.shown.BeginReset()
		defer b.shown.EndReset()
	}
	if b.lost.Load() == nil {
		b.core.write(offset, value)
	}
}

// probe checks that the card still answers.
func (b *Bus) probe() {
	if b.core.read(abi.InfoOffset) == allOnes {
		b.lose(errSilent)
	}
}

// Map implements [driver.Bus]. The kernel pins the pages, and counts them against the locked-memory limit.
func (b *Bus) Map(addr uint64, length int, rights driver.Rights) (iova uint64, err error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if err := b.err(); err != nil {
		return 0, err
	}
	iova, err = b.iommu.add(addr, length, rights)
	return iova, b.mappingError("map", addr, length, err)
}

// Unmap implements [driver.Bus]. It works on a lost card too.
func (b *Bus) Unmap(addr uint64, length int) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.mappingError("unmap", addr, length, b.iommu.remove(addr, length))
}

// mappingError names the range. If the mappings are in doubt, it takes them all from the card.
func (b *Bus) mappingError(verb string, addr uint64, length int, err error) error {
	if err == nil {
		return nil
	}
	err = fmt.Errorf("%s %d bytes at %#x: %w", verb, length, addr, err)
	if errors.Is(err, errAstray) {
		b.lose(err)
		return errors.Join(err, b.release())
	}
	return err
}

// Simulated reports whether the card is one that `uetnic sim serve` shows to a virtual machine, and not a board.
func (b *Bus) Simulated() bool { return b.simulated != nil }

// Now implements [driver.Bus]. It is the monotonic clock, but for a simulated card, which has its own.
func (b *Bus) Now() time.Duration {
	if b.simulated != nil {
		return b.simulated.now()
	}
	return time.Since(b.opened)
}

// Wait implements [driver.Bus]. Without [Config.Interrupts] it returns at once, so the caller spins.
func (b *Bus) Wait(deadline time.Duration) error {
	if b.lost.Load() != nil || b.interrupt == nil && b.simulated == nil {
		return b.err()
	}
	switch now := b.Now(); {
	case deadline <= now:
	case b.interrupt != nil && deadline-now >= shortestSleep:
		b.sleep(deadline - now)
	case b.simulated != nil:
		time.Sleep(simulatedNap)
		b.probe()
	}
	return b.err()
}

// LinkUp implements [driver.Port]. The link must be up in both directions.
func (b *Bus) LinkUp() bool {
	if b.lost.Load() != nil {
		return false
	}
	both := b.shell.read(b.blocks.port+portTransmit) & b.shell.read(b.blocks.port+portReceive)
	if both == allOnes {
		b.probe()
		return false
	}
	return both&portReady != 0
}

// lose puts the card out of use for good. The first cause stands.
func (b *Bus) lose(cause error) {
	err := fmt.Errorf("card %s: %w", b.address, cause)
	b.lost.CompareAndSwap(nil, &err)
}

func (b *Bus) err() error {
	if err := b.lost.Load(); err != nil {
		return *err
	}
	return nil
}
