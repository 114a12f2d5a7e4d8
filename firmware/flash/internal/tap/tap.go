// Package tap walks the IEEE 1149.1 state machine of a chain of devices.
// Bits are in the order shifted, so those of the device nearest TDO come first.
package tap

import (
	"slices"

	"github.com/uetnic/uetnic/firmware/flash/internal/mpsse"
)

// A Port is a chain, which rests in Run-Test/Idle between calls once it has been Reset.
type Port struct{ *mpsse.Engine }

// Reset passes through Test-Logic-Reset, which selects each device's IDCODE or else its bypass bit.
func (p Port) Reset() { p.TMS(0b011111, 6) }

func (p Port) enterDR() { p.TMS(0b001, 3) }
func (p Port) enterIR() { p.TMS(0b0011, 4) }
func (p Port) update()  { p.TMS(0b01, 2) }

func (p Port) scanDR(out []bool) []bool {
	p.enterDR()
	defer p.update()
	return p.Exchange(out)
}

func (p Port) scanIR(out []bool) []bool {
	p.enterIR()
	defer p.update()
	return p.Exchange(out)
}

func ones(n int) []bool { return slices.Repeat([]bool{true}, n) }

func fromNumber(value uint32, n int) []bool {
	levels := make([]bool, n)
	for i := range levels {
		levels[i] = value>>i&1 != 0
	}
	return levels
}

func toNumber(levels []bool) (value uint32) {
	for i, high := range levels {
		if high {
			value |= 1 << i
		}
	}
	return value
}

// A Target is one device of a chain, with all the others in bypass.
type Target struct {
	Port
	IRBits          int
	irAfter, irAll  int // instruction bits between it and TDO, and in the chain
	before, further int // devices between TDI and it, and between it and TDO
}

// Instruct loads an instruction, and returns what the register had captured.
func (t Target) Instruct(code uint32) uint32 {
	out := ones(t.irAll)
	copy(out[t.irAfter:], fromNumber(code, t.IRBits))
	return toNumber(t.scanIR(out)[t.irAfter:][:t.IRBits])
}

// Read32 reads a data register, whose first bit becomes bit 0.
func (t Target) Read32() uint32 {
	return toNumber(t.scanDR(make([]bool, t.further+32))[t.further:])
}

// Write shifts data through the device in one scan, each byte from its most significant bit.
// It tells sent how far it is, now and then, and ends the scan there if that returns an error.
func (t Target) Write(data []byte, sent func(bytes int) error) (err error) {
	t.enterDR()
	defer t.update()
	if t.before > 0 {
		// The bypass bits before the device reach it as zeros. More zeros make a whole word of them.
		t.Zeros(32 - t.before)
	}
	body, last := data[:len(data)-1], data[len(data)-1]
	for at := 0; at < len(body) && err == nil; {
		n := min(mpsse.SendBytes, len(body)-at)
		t.Send(body[at : at+n])
		at += n
		if err = t.Err(); err == nil {
			err = sent(at)
		}
	}
	tail := fromNumber(uint32(last), 8)
	slices.Reverse(tail)
	t.Shift(append(tail, make([]bool, t.before)...))
	return err
}
