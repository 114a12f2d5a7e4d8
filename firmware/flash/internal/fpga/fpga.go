// Package fpga configures an UltraScale FPGA through its TAP, in the steps of AMD's UG570.
// Its instructions reach only the volatile configuration: none leads to the flash or the fuses.
package fpga

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math/bits"

	"github.com/uetnic/uetnic/firmware/flash/internal/tap"
)

// The instruction register has a field for each die, with the master's at the top.
const (
	dieBits = 6

	cfgOut   = 0x04
	cfgIn    = 0x05
	idcode   = 0x09
	jprogram = 0x0b
	jstart   = 0x0c
	iscNoop  = 0x14
	standBy  = 0x24 // for the other dies, while the master takes data

	// What the master's field captures.
	capturedInit = 1 << 4
	capturedDone = 1 << 5
)

// Bits of the status register.
const (
	statusCRCError = 1 << 0
	statusStarted  = 1 << 4
	statusDone     = 1 << 14
	statusIDError  = 1 << 15
)

// Waits are counted in clocks, which the cable spaces evenly whatever the host does.
const (
	pollsPerSecond = 10
	patience       = 2 // seconds
	settleClocks   = 120_000
	startClocks    = 2000
)

// The ways in which a load fails.
var (
	ErrNotErased = errors.New("the FPGA did not clear its configuration")
	ErrCRC       = errors.New("the FPGA found a CRC error: the file is damaged, or the cable garbled it, which a lower --clock may mend")
	ErrNotDone   = errors.New("DONE stays low")
)

// An FPGA is a device of a known part.
type FPGA struct {
	tap.Target
	Part Part
}

// instruct gives the master die one instruction and the rest another. It returns what the master captured.
func (f FPGA) instruct(master, others uint32) uint32 {
	code := master
	for range f.Part.Dies - 1 {
		code = code<<dieBits | others
	}
	return f.Instruct(code) >> (f.IRBits - dieBits)
}

func (f FPGA) all(code uint32) uint32 { return f.instruct(code, code) }

// await repeats an instruction until the master captures the bits wanted.
func (f FPGA) await(code, mask, want uint32) (captured uint32, ok bool) {
	for range patience * pollsPerSecond {
		f.Idle(f.Hz / pollsPerSecond)
		if captured = f.all(code); captured&mask == want || f.Err() != nil {
			break
		}
	}
	return captured, captured&mask == want
}

// Identify makes sure that instructions reach the device, with one that changes nothing.
func (f FPGA) Identify() error {
	f.all(idcode)
	got := f.Read32()
	f.Reset()
	if err := f.Sync(); err != nil || f.Part.Is(got) {
		return err
	}
	return fmt.Errorf("the FPGA answers its IDCODE instruction with %08X, so the chain is not as it seems", got)
}

// Erase ends the running design.
func (f FPGA) Erase() error {
	f.all(jprogram)
	f.all(iscNoop)
	captured, ok := f.await(iscNoop, capturedInit|capturedDone, capturedInit)
	switch err := f.Err(); {
	case err != nil:
		return err
	case captured&capturedDone != 0:
		return fmt.Errorf("%w: DONE is still high after %d s", ErrNotErased, patience)
	case !ok:
		return fmt.Errorf("%w: INIT is still low after %d s; check the board's power", ErrNotErased, patience)
	}
	f.Idle(settleClocks)
	return nil
}

// Fill sends a bitstream, as [tap.Target.Write] does.
func (f FPGA) Fill(data []byte, sent func(bytes int) error) error {
	f.instruct(cfgIn, standBy)
	return f.Write(data, sent)
}

// Start runs the start-up sequence and returns the status register, which is zero if it could not be read.
func (f FPGA) Start() (status uint32, err error) {
	f.Idle(settleClocks)
	f.all(jstart)
	f.Idle(startClocks)
	_, done := f.await(jstart, capturedDone, capturedDone)
	f.Idle(startClocks) // DONE is not the sequence's last step
	status = f.status()
	switch err := f.Sync(); {
	case err != nil:
		return 0, err
	case status == 0 || status == 1<<32-1:
		return 0, fmt.Errorf("the FPGA's status register reads %08X: check the board's power and the JTAG connector", status)
	case status&statusIDError != 0:
		return status, fmt.Errorf("the FPGA refused the bitstream's IDCODE (status %08X)", status)
	case status&statusCRCError != 0:
		return status, fmt.Errorf("%w (status %08X)", ErrCRC, status)
	case !done || status&statusDone == 0:
		return status, fmt.Errorf("%w, with no CRC error in the first die (status %08X): check the board's power, and the clocks that the design waits for", ErrNotDone, status)
	case status&statusStarted == 0:
		return status, fmt.Errorf("DONE is high, but start-up has not ended (status %08X)", status)
	}
	return status, nil
}

func (f FPGA) status() uint32 {
	const sync, noop, readStatus = 0xaa995566, 0x20000000, 0x2800e001
	var request []byte
	for _, word := range []uint32{sync, noop, readStatus, noop, noop} {
		request = binary.BigEndian.AppendUint32(request, word)
	}
	f.Reset()
	defer f.Reset()
	_ = f.Fill(request, func(int) error { return nil }) // the engine keeps the error
	f.instruct(cfgOut, standBy)
	return bits.Reverse32(f.Read32())
}
