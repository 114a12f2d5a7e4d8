package mpsse

import (
	"errors"
	"fmt"
	"os"
	"syscall"
	"time"
)

// USB is channel A of an FTDI chip: its first interface, claimed. Package flash exports it.
// A call that outlasts its timeout returns an error that wraps [os.ErrDeadlineExceeded],
// and one to a device that is gone returns one that wraps [syscall.ENODEV].
type USB interface {
	// Control sends a request of type 0x40 and index 1, with no data.
	Control(request uint8, value uint16, timeout time.Duration) error
	// Write is one transfer to the bulk OUT endpoint.
	Write(p []byte, timeout time.Duration) (int, error)
	// Read is one transfer from the bulk IN endpoint, with the chip's status bytes left in.
	Read(p []byte, timeout time.Duration) (int, error)
	// PacketSize is that of the bulk IN endpoint.
	PacketSize() int
	Close() error
}

// The ways in which a cable fails.
var (
	ErrUnplugged = errors.New("the cable was unplugged, or its USB link failed")
	ErrShortRead = errors.New("a USB read came up short")
	ErrStalled   = errors.New("the cable has stopped taking commands")
)

const (
	// timeout bounds each transfer and each answer. The longest transfer takes 1.3 s at MinHz.
	timeout = 5 * time.Second
	// writeBytes is the most in one transfer.
	writeBytes = 16 << 10
	// statusBytes open every packet from the chip.
	statusBytes = 2
)

// A link carries bytes to and from the chip. After its first error it does nothing.
type link struct {
	usb    USB
	queued []byte
	err    error
}

func (l *link) fail(err error) {
	for _, gone := range []error{syscall.ENODEV, syscall.ESHUTDOWN, syscall.EPROTO, syscall.EILSEQ, syscall.ETIME} {
		if errors.Is(err, gone) {
			err = fmt.Errorf("%w: %w", ErrUnplugged, err)
			break
		}
	}
	if l.err == nil {
		l.err = err
	}
}

func (l *link) control(request uint8, value uint16) {
	if l.err != nil {
		return
	}
	if err := l.usb.Control(request, value, timeout); err != nil {
		l.fail(fmt.Errorf("USB request %#02x: %w", request, err))
	}
}

// queue adds a command. It does not split one between transfers, so that a host
// that dies between two leaves no command half sent.
func (l *link) queue(command ...byte) {
	if len(l.queued)+len(command) > writeBytes {
		l.flush()
	}
	l.queued = append(l.queued, command...)
}

func (l *link) flush() {
	p := l.queued
	if l.queued = p[:0]; l.err != nil || len(p) == 0 {
		return
	}
	switch n, err := l.usb.Write(p, timeout); {
	case errors.Is(err, os.ErrDeadlineExceeded):
		l.fail(fmt.Errorf("%w: a USB write took over %v", ErrStalled, timeout))
	case err != nil:
		l.fail(fmt.Errorf("USB write: %w", err))
	case n != len(p):
		l.fail(fmt.Errorf("%w: it took %d of %d bytes", ErrStalled, n, len(p)))
	}
}

// answer sends what is queued, and returns the n bytes that it asks for. After an error they are zeros.
func (l *link) answer(n int) []byte {
	l.queue(opSendNow)
	l.flush()
	var got []byte
	packet := make([]byte, l.usb.PacketSize())
	for deadline := time.Now().Add(timeout); l.err == nil && len(got) < n; {
		late := time.Now().After(deadline) // before the read, so that a process that was stopped tries once more
		switch size, err := l.usb.Read(packet, timeout); {
		case errors.Is(err, os.ErrDeadlineExceeded), err == nil && size == statusBytes && late:
			l.fail(fmt.Errorf("%w: %d of %d bytes came in %v", ErrShortRead, len(got), n, timeout))
		case err != nil:
			l.fail(fmt.Errorf("USB read: %w", err))
		case size < statusBytes:
			l.fail(fmt.Errorf("%w: a packet of %d bytes has no room for its status", ErrShortRead, size))
		default:
			got = append(got, packet[statusBytes:size]...)
		}
	}
	if len(got) > n {
		l.fail(fmt.Errorf("the cable is out of step: it sent %d bytes where %d were due", len(got), n))
	}
	if l.err != nil {
		return make([]byte, n)
	}
	return got
}
