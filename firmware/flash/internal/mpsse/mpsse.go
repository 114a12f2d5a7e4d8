// Package mpsse clocks JTAG through the serial engine of an FTDI FT232H, FT2232H or FT4232H.
// The commands are those of FTDI's application note AN_108.
package mpsse

import (
	"bytes"
	"fmt"
	"math/bits"
	"slices"
)

// The range of TCK.
const (
	MinHz = 100_000
	MaxHz = 30_000_000
)

// Vendor requests and their values.
const (
	requestReset   = 0x00
	requestLatency = 0x09
	requestMode    = 0x0b

	resetPort, purgeOut, purgeIn = 0, 1, 2
	modeOff, modeMPSSE           = 0x0000, 0x0200
	latencyMS                    = 2
)

// Commands. The shifts go least significant bit first, change TDI as TCK falls, and sample TDO as it rises.
const (
	opBytes = 0x19
	opBits  = 0x1b
	opTMS   = 0x4b
	andRead = 0x20

	opLowPins      = 0x80
	opHighPins     = 0x82
	opNoLoopback   = 0x85
	opDivisor      = 0x86
	opSendNow      = 0x87
	opFastClock    = 0x8a
	opNoThreePhase = 0x8d
	opNoAdaptive   = 0x97
	opInvalid      = 0xaa
	badCommand     = 0xfa // the answer to it, before the command itself
)

// SendBytes is the most in one command, which then fills a transfer.
const SendBytes = writeBytes - 3

// Pins are the levels and directions (1 drives) of a cable's two groups of pins.
type Pins struct{ Low, LowOut, High, HighOut byte }

// An Engine queues commands until it needs an answer. After an error it does nothing and reads zeros: see Sync.
type Engine struct {
	link
	Hz int // the rate of TCK
}

// Start sets up a chip in any state, with the fastest TCK that is not above hz. It drives no pin unless the chip answers as an MPSSE.
func Start(usb USB, pins Pins, hz int) (*Engine, error) {
	divisor := (MaxHz+hz-1)/hz - 1
	e := &Engine{link{usb: usb}, MaxHz / (divisor + 1)}
	e.control(requestReset, resetPort)
	e.control(requestLatency, latencyMS)
	e.control(requestMode, modeOff)
	e.control(requestMode, modeMPSSE)
	e.control(requestReset, purgeOut)
	e.control(requestReset, purgeIn)
	if e.Sync() == nil {
		e.queue(opFastClock, opNoAdaptive, opNoThreePhase, opNoLoopback, opDivisor, byte(divisor), byte(divisor>>8))
		e.queue(opLowPins, pins.Low, pins.LowOut)
		if pins.HighOut != 0 {
			e.queue(opHighPins, pins.High, pins.HighOut)
		}
	}
	if err := e.Sync(); err != nil {
		e.Stop()
		return nil, fmt.Errorf("starting the cable's JTAG engine: %w", err)
	}
	return e, nil
}

// Stop lets the queued commands run, if they can, and makes the chip a serial port again.
func (e *Engine) Stop() {
	_ = e.Sync() // the caller has its outcome already
	_ = e.usb.Control(requestMode, modeOff, timeout)
}

// Sync waits until the chip has run every command, and returns the first error so far.
func (e *Engine) Sync() error {
	e.queue(opInvalid)
	if got := e.answer(2); !bytes.Equal(got, []byte{badCommand, opInvalid}) {
		e.fail(fmt.Errorf("the cable is out of step: it answered a test with % X", got))
	}
	return e.err
}

// Err returns the first error so far. Commands may still be queued.
func (e *Engine) Err() error { return e.err }

// TMS clocks out the low n bits of path, up to 7, with TDI high.
func (e *Engine) TMS(path byte, n int) { e.queue(opTMS, byte(n-1), 0x80|path) }

// Idle gives at least n clocks with TMS as it is. It shifts zeros, since the
// commands that only clock are reported to do nothing on Alveo cards.
func (e *Engine) Idle(n int) { e.Send(make([]byte, (n+7)/8)) }

// Send shifts bytes out, each from its most significant bit, with TMS as it is.
func (e *Engine) Send(data []byte) {
	for part := range slices.Chunk(data, SendBytes) {
		command := append(make([]byte, 0, 3+len(part)), opBytes, byte(len(part)-1), byte((len(part)-1)>>8))
		for _, b := range part {
			command = append(command, bits.Reverse8(b))
		}
		e.queue(command...)
	}
}

// Exchange shifts out 1 to 8,000 bits, raises TMS with the last, and returns what TDO gave.
// More would stop the chip: its answer waits in a buffer of 1 KiB until all is written.
func (e *Engine) Exchange(out []bool) (in []bool) {
	body, last := out[:len(out)-1], out[len(out)-1:]
	n := len(body) / 8
	widths := slices.Repeat([]int{8}, n) // of the bits in each byte of the answer
	if n > 0 {
		e.queue(append([]byte{opBytes | andRead, byte(n - 1), byte((n - 1) >> 8)}, pack(body[:8*n])...)...)
	}
	if odd := body[8*n:]; len(odd) > 0 {
		e.queue(opBits|andRead, byte(len(odd)-1), pack(odd)[0])
		widths = append(widths, len(odd))
	}
	e.queue(opTMS|andRead, 0, pack(last)[0]<<7|1)
	widths = append(widths, 1)
	for i, b := range e.answer(len(widths)) {
		for bit := 8 - widths[i]; bit < 8; bit++ { // they enter the byte from its top
			in = append(in, b>>bit&1 != 0)
		}
	}
	return in
}

// Shift is Exchange with no answer, so it needs no transfer of its own.
func (e *Engine) Shift(out []bool) {
	body, last := out[:len(out)-1], out[len(out)-1:]
	for part := range slices.Chunk(body, 8) {
		e.queue(opBits, byte(len(part)-1), pack(part)[0])
	}
	e.queue(opTMS, 0, pack(last)[0]<<7|1)
}

// Zeros shifts out exactly n zeros, with TMS as it is.
func (e *Engine) Zeros(n int) {
	for ; n > 0; n -= 8 {
		e.queue(opBits, byte(min(n, 8)-1), 0)
	}
}

func pack(levels []bool) []byte {
	packed := make([]byte, (len(levels)+7)/8)
	for i, high := range levels {
		if high {
			packed[i/8] |= 1 << (i % 8)
		}
	}
	return packed
}
