package vfio

import (
	"cmp"
	"errors"
	"fmt"
	"runtime"
	"time"

	"github.com/uetnic/uetnic/hw/abi"
	"github.com/uetnic/uetnic/internal/monitor"
	"github.com/uetnic/uetnic/internal/pci"
	"github.com/uetnic/uetnic/internal/register"
	"github.com/uetnic/uetnic/internal/stamp"
)

// Config says how to use a card.
type Config struct {
	// Interrupts makes Wait sleep until the card raises MSI-X. That frees the CPU, and adds latency.
	Interrupts bool
}

// ErrVersion is wrapped by [Open] if the core and this driver are of different releases.
var ErrVersion = errors.New("use a core and a driver of one release")

// How long the card may take to answer, by its own clock, and by the wall clock if it is simulated.
const (
	patience     = time.Second
	wallPatience = 2 * time.Minute
)

// Open takes the card at a PCI address for this process, resets its core and enables its port.
// The card must be bound to vfio-pci: see [Bind]. If it is open already, the error wraps
// [driver.ErrBusy] and [syscall.EBUSY]. The caller must Close the Bus, after the card on it.
//
// Until then it shows the card's counters to `uetnic stats`, on a socket that is private to the user.
func Open(address string, cfg Config) (*Bus, error) {
	address, err := pci.ParseAddress(address)
	if err != nil {
		return nil, err
	}
	owner, open := monitor.ForPCI(address), func() (*Bus, error) { return thisSystem.open(address, cfg) }
	return monitor.AfterVisit(owner, func() (*Bus, error) { return afterLastOwner(owner, leaveTime, open) })
}

func (s system) open(address string, cfg Config) (*Bus, error) {
	if !haveMMIO {
		return nil, fmt.Errorf("the VFIO driver runs on amd64 and arm64, not on %s", runtime.GOARCH)
	}
	card, err := s.card(address)
	if err != nil {
		return nil, err
	}
	b := &Bus{address: card.Address, opened: time.Now()}
	b.mu.Lock()
	defer b.mu.Unlock()
	if err = b.device.open(s.nodes, card); err == nil {
		err = b.start(cfg)
	}
	if err != nil {
		err = cmp.Or(b.err(), fmt.Errorf("card %s: %w", b.address, err))
		_ = b.release() // it can only repeat the cause
		return nil, err
	}
	b.shown.Start(monitor.ForPCI(b.address), b, b.Simulated())
	return b, nil
}

func (b *Bus) start(cfg Config) (err error) {
	if b.iommu, err = newIOMMU(b.device.container); err != nil {
		return err
	}
	if err := b.device.allow(commandMemory); err != nil {
		return err
	}
	if b.shell, err = b.device.mapBAR(shellRegion, b.lose); err != nil {
		return err
	}
	if b.core, err = b.device.mapBAR(coreRegion, b.lose); err != nil {
		return err
	}
	info, err := b.identify()
	if err != nil {
		return err
	}
	if err := b.reset(); err != nil {
		return err
	}
	b.started = true
	// The port stays enabled after Close: a disabled one keeps frames, and lets them out stale.
	b.shell.write(b.blocks.port+portTransmit, portEnable)
	b.shell.write(b.blocks.port+portReceive, portEnable)
	if cfg.Interrupts {
		if err := b.startInterrupts(info); err != nil {
			return fmt.Errorf("%w; poll instead", err)
		}
	}
	return cmp.Or(b.giveUpOn(requestIRQ, errRequested), b.giveUpOn(errorIRQ, errPCIe), b.err())
}

// identify makes sure of what the card is, before anything is written to it.
func (b *Bus) identify() (info abi.Info, err error) {
	b.blocks, err = blockReader{b.shell.read, uint64(len(b.shell.mem))}.findShell()
	if errors.Is(err, errSilent) {
		return info, err
	} else if err != nil {
		return info, fmt.Errorf("%w; load a uetnic bitstream", err)
	}
	b.build, b.stamped = stamp.Read(b.shell.read)
	if clock := b.blocks.clock; clock != 0 {
		b.simulated = &simulatedClock{read: func(offset uint32) uint32 { return b.shell.read(clock + offset) }}
	}
	switch info = register.Read[abi.Info](b.core.read, abi.InfoOffset); {
	case info.Magic != abi.Magic:
		return info, fmt.Errorf("the core's first register is %#08x, not %#08x; check the bitstream", info.Magic, abi.Magic)
	case info.Version != abi.Version:
		return info, fmt.Errorf("it has register map version %d and this driver knows only %d: %w", info.Version, abi.Version, ErrVersion)
	}
	return info, nil
}

// reset leaves the core blank and bus mastering on. An owner that was killed has left the core
// running, with IOVAs that this process may come to use, so nothing may be mapped yet. The reset
// waits for DMA in flight, which needs bus mastering to end; the empty domain refuses it all.
func (b *Bus) reset() error {
	b.stopCore()
	if err := b.device.allow(commandMemory | commandMaster); err != nil {
		return err
	}
	if b.await(b.ready) {
		return nil
	}
	if b.device.canReset && b.err() == nil {
		if _, err := ioctlValue(b.device.fd, deviceReset, 0); err != nil {
			return fmt.Errorf("its core stays in reset, and a PCIe reset failed: %w", err)
		}
		b.stopCore()
		if b.await(b.ready) {
			return nil
		}
	}
	return errStuck
}

var errStuck = fmt.Errorf("its core did not come out of reset within %v; load the bitstream again", patience)

// stopCore starts a soft reset, unless one is under way, and returns once the core has seen it.
func (b *Bus) stopCore() {
	writeRegister(b.core, abi.ControlOffset, abi.Control{Reset: true})
	b.probe()
}

func (b *Bus) ready() bool { return register.Read[abi.Status](b.core.read, abi.StatusOffset).Ready }

// await polls until done. The last look comes after the deadline, so a process that was descheduled does not blame the card.
func (b *Bus) await(done func() bool) bool {
	start, wallStart := b.Now(), time.Now()
	for {
		late := b.Now()-start > patience || time.Since(wallStart) > wallPatience
		if done() {
			return true
		}
		if late {
			return false
		}
		time.Sleep(simulatedNap)
	}
}

// giveUpOn has an interrupt of VFIO's own release the card, whatever the owner is doing.
func (b *Bus) giveUpOn(index uint32, cause error) error {
	e, err := b.listen(index)
	if errors.Is(err, errNoIRQ) {
		return nil
	} else if err != nil {
		return err
	}
	go func() {
		if e.park() {
			_ = b.end(cause) // Wait tells the cause
		}
	}()
	return nil
}

// listen returns an event for an interrupt, which release closes.
func (b *Bus) listen(index uint32) (event, error) {
	e, err := newEvent()
	if err != nil {
		return e, err
	}
	b.events = append(b.events, e)
	if err := b.device.route(index, e); err != nil {
		return e, fmt.Errorf("enable VFIO's interrupt %d: %w", index, err)
	}
	return e, nil
}

// Close resets the core, which wipes its keys, ends all mappings and frees the card for another process.
func (b *Bus) Close() error { return b.end(errClosed) }

func (b *Bus) end(cause error) error {
	b.lose(cause)
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.release()
}

// release gives back all that is held. A card that reads all ones seems ready, so it is not waited for.
func (b *Bus) release() (err error) {
	b.shown.Stop()
	if b.started {
		b.started = false
		if b.stopCore(); !b.await(b.ready) {
			err = fmt.Errorf("card %s: %w", b.address, errStuck)
		}
		// Closing the files does both too, unless a forked child has copies. A card that is gone refuses the first.
		_ = b.device.allow(commandMemory)
		b.iommu.withdraw()
	}
	for _, registers := range []*bar{b.shell, b.core} {
		if registers != nil {
			err = errors.Join(err, registers.revoke())
		}
	}
	err = errors.Join(err, b.device.close())
	b.iommu.mapDMA, b.iommu.unmapDMA = nil, nil
	if b.interrupt != nil {
		b.interrupt.signal()
	}
	for _, e := range b.events {
		err = errors.Join(err, e.Close())
	}
	b.events = nil
	return err
}
