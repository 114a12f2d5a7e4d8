// Package qemu runs a Linux guest in which simulated cards are PCI devices behind an IOMMU.
//
// Each card is the far end of an x-pci-proxy-dev. QEMU forwards configuration and BAR accesses
// to it, and shares the guest's memory. The rest of a chipset's work is done here: DMA goes
// through the guest's VT-d tables, and interrupts through its remapping table.
package qemu

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os/exec"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"time"

	"golang.org/x/sys/unix"

	"github.com/uetnic/uetnic/internal/tools"
)

// bootTimeout bounds the wait for the guest's kernel to turn its IOMMU on.
const bootTimeout = 5 * time.Minute

// A Machine is a running QEMU. It ends with this process, however that ends.
type Machine struct {
	config  Config
	sockets []*net.UnixConn
	workers sync.WaitGroup
	exited  chan struct{}

	life context.Context // its cause is the first reason to end
	end  context.CancelCauseFunc
}

var errClosed = errors.New("the guest has ended")

// Start boots a guest. Its cards appear when [Machine.Plug] is called.
func Start(c Config) (*Machine, error) {
	if err := c.Check(); err != nil {
		return nil, err
	}
	program, err := tools.Find("qemu-system-x86_64")
	if err != nil {
		return nil, err
	}
	m := &Machine{config: c, exited: make(chan struct{})}
	m.life, m.end = context.WithCancelCause(context.Background())
	cmd := exec.CommandContext(m.life, program, c.arguments()...)
	for range firstCardSocket + len(c.Cards) {
		ours, theirs, err := socketPair()
		if err != nil {
			return nil, errors.Join(err, m.closeSockets())
		}
		defer theirs.Close() //nolint:errcheck // QEMU has its own copy by then
		m.sockets, cmd.ExtraFiles = append(m.sockets, ours), append(cmd.ExtraFiles, theirs)
	}
	started := make(chan error)
	go m.run(cmd, started)
	if err := <-started; err != nil {
		return nil, errors.Join(fmt.Errorf("starting QEMU: %w", err), m.closeSockets())
	}
	return m, nil
}

func (m *Machine) run(cmd *exec.Cmd, started chan<- error) {
	// The signal comes when the thread that started QEMU ends, so that thread must last.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	defer close(m.exited)
	var complaints tail
	cmd.SysProcAttr = &unix.SysProcAttr{Pdeathsig: unix.SIGKILL, Setpgid: true}
	cmd.Stderr, cmd.WaitDelay = &complaints, time.Second
	err := cmd.Start()
	started <- err
	if err == nil {
		err = cmd.Wait()
	}
	if err != nil {
		m.end(errors.New(strings.TrimSpace(fmt.Sprintf("QEMU failed (%v)\n%s", err, complaints))))
	}
	m.end(errClosed)
}

// Console returns the guest's console, ttyS0. The guest stalls unless it is read.
func (m *Machine) Console() net.Conn { return m.sockets[consoleSocket] }

// Serial returns the guest's second serial port, ttyS1.
func (m *Machine) Serial() net.Conn { return m.sockets[serialSocket] }

// Done is closed once QEMU has ended. [Machine.Close] then tells why.
func (m *Machine) Done() <-chan struct{} { return m.exited }

// Close kills QEMU and releases the cards. It returns the failure that ended the guest earlier, if any.
// It may not run at the same time as [Machine.Plug].
func (m *Machine) Close() error {
	m.end(errClosed)
	<-m.exited
	m.workers.Wait()
	err := context.Cause(m.life)
	if errors.Is(err, errClosed) {
		err = nil
	}
	return errors.Join(err, m.closeSockets())
}

func (m *Machine) closeSockets() (err error) {
	for _, s := range m.sockets {
		if e := s.Close(); !errors.Is(e, net.ErrClosed) {
			err = errors.Join(err, e)
		}
	}
	return err
}

// Plug hot-plugs the cards as soon as the guest has turned its IOMMU on. Call it once.
// QEMU 7.2 may crash if a proxy device is there any earlier.
func (m *Machine) Plug(ctx context.Context) ([]*Device, error) {
	defer context.AfterFunc(ctx, func() { m.end(errClosed) })()
	devices, err := m.plug()
	if err == nil {
		return devices, nil
	}
	m.fail(err)
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	return nil, context.Cause(m.life)
}

// fail ends the guest. A broken socket is mostly the sign of QEMU's own failure, which says more.
func (m *Machine) fail(err error) {
	if hungUp(err) {
		select {
		case <-m.exited:
		case <-time.After(answerTimeout):
		}
	}
	m.end(err)
}

func (m *Machine) plug() ([]*Device, error) {
	chipset, monitor := newChipset(m.sockets[chipsetSocket]), newMonitor(m.sockets[monitorSocket])
	if err := monitor.execute("qmp_capabilities", nil); err != nil {
		return nil, err
	}
	unit, err := awaitIOMMU(chipset)
	if err != nil {
		return nil, err
	}
	// A proxy lets go of QEMU's big lock while it talks, so the guest
	// must not be setting up one card while QEMU adds the next.
	if err := monitor.execute("stop", nil); err != nil {
		return nil, err
	}
	interrupt := m.deliverInterrupts(chipset)
	var devices []*Device
	for card, claim := range m.config.Cards {
		d := &Device{requester: requester(busOf(card) << 8), iommu: unit, claim: claim, interrupt: interrupt, fault: func(err error) {
			if m.config.Fault != nil {
				m.config.Fault(card, err)
			}
		}}
		if err := d.reset(); err != nil {
			return nil, err
		}
		socket := firstCardSocket + card
		m.workers.Go(func() {
			if err := errors.Join(serveProxy(m.sockets[socket], d), d.close()); err != nil {
				m.end(fmt.Errorf("card %d of the guest: %w", card, err))
			}
		})
		if err := monitor.execute("device_add", map[string]string{
			"driver": "x-pci-proxy-dev", "id": fmt.Sprint("card", card),
			"bus": fmt.Sprint("port", card), "fd": strconv.Itoa(inherited(socket)),
		}); err != nil {
			return nil, err
		}
		devices = append(devices, d)
	}
	return devices, monitor.execute("cont", nil)
}

func awaitIOMMU(c *chipset) (iommu, error) {
	for deadline := time.Now().Add(bootTimeout); time.Now().Before(deadline); time.Sleep(100 * time.Millisecond) {
		if unit, on, err := c.findIOMMU(); on || err != nil {
			return unit, err
		}
	}
	return iommu{}, fmt.Errorf("the guest's IOMMU is still off after %v: its kernel needs CONFIG_INTEL_IOMMU and CONFIG_IRQ_REMAP", bootTimeout)
}

// deliverInterrupts returns a function that passes a message on without waiting for QEMU,
// which may itself be waiting for a card. Like an APIC, it merges a message with an equal one that is pending.
func (m *Machine) deliverInterrupts(c *chipset) func(message) {
	var pending sync.Map
	wake := make(chan struct{}, 1)
	m.workers.Go(func() {
		for {
			select {
			case <-m.life.Done():
				return
			case <-wake:
			}
			for key := range pending.Range {
				pending.Delete(key)
				if err := c.deliver(key.(message)); err != nil {
					m.fail(err)
					return
				}
			}
		}
	})
	return func(msg message) {
		pending.Store(msg, nil)
		select {
		case wake <- struct{}{}:
		default:
		}
	}
}
