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
	"sync"
	"time"

	"github.com/sirupsen/logrus"
	"golang.org/x/sys/unix"

	"github.com/uetnic/uetnic/internal/serve"
	"github.com/uetnic/uetnic/internal/tools"
)

// Program is the QEMU that runs a guest.
const Program = "qemu-system-x86_64"

// A Machine is a running QEMU. It ends with this process, however that ends.
type Machine struct {
	devices    []*Device
	interrupts *pending
	sockets    []*net.UnixConn
	workers    sync.WaitGroup
	exited     chan struct{}

	life context.Context // its cause is the first reason to end
	end  context.CancelCauseFunc
}

var (
	errClosed  = errors.New("the guest has ended")
	errCrashed = errors.New("QEMU failed")
)

// Start claims the guest's cards and boots it. The cards appear in it when [Machine.Plug] is called.
// The caller must Close the machine.
func Start(rack *serve.Rack, c Config) (*Machine, error) {
	if err := c.Check(); err != nil {
		return nil, err
	}
	m := &Machine{interrupts: newPending(), exited: make(chan struct{})}
	m.life, m.end = context.WithCancelCause(context.Background())
	if err := m.start(rack, c); err != nil {
		m.end(err)
		return nil, errors.Join(err, m.release())
	}
	return m, nil
}

func (m *Machine) start(rack *serve.Rack, c Config) error {
	program, err := tools.Find(Program)
	if err != nil {
		return err
	}
	for card := range c.Cards {
		d := &Device{requester: requester(busOf(card) << 8), interrupt: m.interrupts.add, fault: warnSparingly(c.Log.WithField("card", card))}
		if err := claim(rack, card, d); err != nil {
			return err
		}
		m.devices = append(m.devices, d)
		if err := d.reset(); err != nil {
			return err
		}
	}
	cmd := exec.CommandContext(m.life, program, c.arguments()...)
	for range firstCardSocket + c.Cards {
		ours, theirs, err := socketPair()
		if err != nil {
			return err
		}
		defer theirs.Close() //nolint:errcheck // QEMU has its own copy by then
		m.sockets, cmd.ExtraFiles = append(m.sockets, ours), append(cmd.ExtraFiles, theirs)
	}
	started := make(chan error)
	go m.run(cmd, started)
	return <-started
}

func warnSparingly(log logrus.FieldLogger) func(error) {
	var last time.Time
	return func(err error) {
		if time.Since(last) >= time.Second {
			last = time.Now()
			log.Warn(err)
		}
	}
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
		m.end(fmt.Errorf("%w (%w)\n%s", errCrashed, err, complaints))
	}
	m.end(errClosed)
}

// Device returns one of the guest's cards.
func (m *Machine) Device(card int) *Device { return m.devices[card] }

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
	return errors.Join(err, m.release())
}

func (m *Machine) release() (err error) {
	for _, d := range m.devices {
		err = errors.Join(err, d.close())
	}
	for _, s := range m.sockets {
		if e := s.Close(); !errors.Is(e, net.ErrClosed) {
			err = errors.Join(err, e)
		}
	}
	return err
}
