package vfio

import (
	"errors"
	"fmt"
	"time"

	"github.com/uetnic/uetnic/hw/abi"
	"github.com/uetnic/uetnic/internal/pci"
)

const (
	// shortestSleep is the least wait that is worth an interrupt.
	shortestSleep = 10 * time.Microsecond
	// longestSleep bounds how long a card that has died goes unnoticed.
	longestSleep = 100 * time.Millisecond
	// simulatedNap is wall time left to a simulator between looks at its card.
	simulatedNap = 200 * time.Microsecond
)

var armed = wordsOf(abi.Arm{Armed: true})

// An interrupt is MSI-X vector 0. The shell gives the core no way to raise it, but a message is
// only a DMA write: the driver copies it from the shell's table, and the core writes it itself.
type interrupt struct {
	event
	entry   uint32   // of the table, in BAR0
	message []uint32 // an abi.Interrupt
}

func (b *Bus) startInterrupts(info abi.Info) error {
	if !info.CanInterrupt {
		return errors.New("its core cannot interrupt")
	}
	config, err := b.device.readConfig(256)
	if err != nil {
		return err
	}
	const barBits = 7
	msix, found := config.Capability(pci.CapMSIX)
	table := config.Uint32(msix + 4)
	if !found || table&barBits != shellRegion {
		return errors.New("it has no MSI-X table in BAR0")
	}
	e, err := b.listen(msixIRQ)
	if err != nil {
		return err
	}
	b.interrupt = &interrupt{event: e, entry: table &^ barBits}
	message := b.readMessage()
	if message.Address == 0 || message.Address%4 != 0 {
		return fmt.Errorf("its MSI-X table holds no message, but the address %#x", message.Address)
	}
	b.arm(wordsOf(abi.Arm{Armed: true, Now: true}))
	if !b.await(func() bool { signalled, _ := e.sleep(0); return signalled }) {
		return fmt.Errorf("a trial interrupt (%#x written to %#x) did not arrive, as happens where a hypervisor emulates the MSI-X table", message.Data, message.Address)
	}
	return nil
}

func (b *Bus) readMessage() abi.Interrupt {
	at := b.interrupt.entry
	message := abi.Interrupt{Address: uint64(b.shell.read(at)) | uint64(b.shell.read(at+4))<<32, Data: b.shell.read(at + 8)}
	b.interrupt.message = wordsOf(message)
	return message
}

// arm gives the message each time, since a soft reset clears it.
func (b *Bus) arm(how []uint32) {
	b.core.writeWords(abi.InterruptOffset, b.interrupt.message)
	b.core.writeWords(abi.ArmOffset, how)
}

// sleep waits for an interrupt. The core remembers writes from before it is armed, so none is missed.
func (b *Bus) sleep(d time.Duration) {
	if b.simulated != nil {
		d = max(d, simulatedNap)
	}
	b.arm(armed)
	switch signalled, err := b.interrupt.sleep(min(d, longestSleep)); {
	case err != nil:
		b.lose(fmt.Errorf("wait for its interrupt: %w", err))
	case !signalled:
		b.probe()
	}
}
