package qemu

import (
	"context"
	"fmt"
	"strconv"
	"sync"
	"time"
)

// bootTimeout bounds the wait for the guest's kernel to turn its IOMMU on.
const bootTimeout = 5 * time.Minute

// Plug hot-plugs the cards as soon as the guest has turned its IOMMU on: QEMU 7.2 may crash if a proxy
// device is there any earlier. Call it once. If it reports false the guest is ending, and Close tells why.
func (m *Machine) Plug(ctx context.Context) bool {
	defer context.AfterFunc(ctx, func() { m.end(errClosed) })()
	err := m.plug()
	if err != nil {
		m.fail(err)
	}
	return err == nil
}

// fail ends the guest. A broken socket is mostly the sign of QEMU's own end, which says more.
func (m *Machine) fail(err error) {
	if hungUp(err) {
		select {
		case <-m.exited:
		case <-time.After(answerTimeout):
		}
	}
	m.end(err)
}

func (m *Machine) plug() error {
	chipset, monitor := newChipset(m.sockets[chipsetSocket]), newMonitor(m.sockets[monitorSocket])
	if err := monitor.execute("qmp_capabilities", nil); err != nil {
		return err
	}
	unit, err := awaitIOMMU(chipset)
	if err != nil {
		return err
	}
	// A proxy lets go of QEMU's big lock while it talks, so the guest
	// must not be setting up one card while QEMU adds the next.
	if err := monitor.execute("stop", nil); err != nil {
		return err
	}
	m.workers.Go(func() {
		if err := m.interrupts.drain(m.life, chipset.deliver); err != nil {
			m.fail(err)
		}
	})
	for card, d := range m.devices {
		d.iommu = unit
		socket := firstCardSocket + card
		m.workers.Go(func() {
			if err := serveProxy(m.sockets[socket], d); err != nil {
				m.end(fmt.Errorf("card %d of the guest: %w", card, err))
			}
		})
		if err := monitor.execute("device_add", map[string]string{
			"driver": "x-pci-proxy-dev", "id": fmt.Sprint("card", card),
			"bus": fmt.Sprint("port", card), "fd": strconv.Itoa(inherited(socket)),
		}); err != nil {
			return err
		}
	}
	return monitor.execute("cont", nil)
}

func awaitIOMMU(c *chipset) (iommu, error) {
	for deadline := time.Now().Add(bootTimeout); time.Now().Before(deadline); time.Sleep(100 * time.Millisecond) {
		if unit, on, err := c.findIOMMU(); on || err != nil {
			return unit, err
		}
	}
	return iommu{}, fmt.Errorf("the guest's IOMMU is still off after %v: its kernel needs CONFIG_INTEL_IOMMU and CONFIG_IRQ_REMAP", bootTimeout)
}

// pending holds interrupts, so that a card need not wait for QEMU, which may itself be
// waiting for a card. Like an APIC, it merges an interrupt with an equal one that it holds.
type pending struct {
	messages sync.Map
	wake     chan struct{}
}

func newPending() *pending { return &pending{wake: make(chan struct{}, 1)} }

func (p *pending) add(m message) {
	p.messages.Store(m, nil)
	select {
	case p.wake <- struct{}{}:
	default:
	}
}

// drain delivers interrupts until ctx ends.
func (p *pending) drain(ctx context.Context, deliver func(message) error) error {
	for {
		select {
		case <-ctx.Done():
			return nil
		case <-p.wake:
		}
		for m := range p.messages.Range {
			p.messages.Delete(m)
			if err := deliver(m.(message)); err != nil {
				return err
			}
		}
	}
}
