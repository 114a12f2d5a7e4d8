package jtagtest

import "fmt"

type state int

const (
	reset state = iota
	idle
	selectDR
	captureDR
	shiftDR
	exit1DR
	pauseDR
	exit2DR
	updateDR
	selectIR
	captureIR
	shiftIR
	exit1IR
	pauseIR
	exit2IR
	updateIR
)

// next is IEEE 1149.1's state diagram: where TMS low and TMS high lead.
var next = [...][2]state{
	reset: {idle, reset}, idle: {idle, selectDR},
	selectDR: {captureDR, selectIR}, captureDR: {shiftDR, exit1DR}, shiftDR: {shiftDR, exit1DR}, exit1DR: {pauseDR, updateDR},
	pauseDR: {pauseDR, exit2DR}, exit2DR: {shiftDR, updateDR}, updateDR: {idle, selectDR},
	selectIR: {captureIR, reset}, captureIR: {shiftIR, exit1IR}, shiftIR: {shiftIR, exit1IR}, exit1IR: {pauseIR, updateIR},
	pauseIR: {pauseIR, exit2IR}, exit2IR: {shiftIR, updateIR}, updateIR: {idle, selectDR},
}

// A TAP is a device on the chain. Unless it is an FPGA's, any instruction but BYPASS is a fault.
type TAP struct {
	IDCODE  uint32 // 0 if it has none
	IRBits  int
	Capture uint64 // what its instruction register captures, beside the lowest bit
	Faults  []string

	fpga        *FPGA
	state       state
	instruction string
	register    uint64 // the one between TDI and TDO
	width       int
}

// AtRest reports whether no scan is under way.
func (t *TAP) AtRest() bool { return t.state == idle || t.state == reset }

// clock takes a rising edge, and returns what the device was driving before it.
func (t *TAP) clock(tms, tdi bool, period float64) (tdo bool) {
	tdo = true
	if t.fpga != nil {
		t.fpga.clearing -= period
	}
	switch t.state {
	case reset:
		t.instruction = "IDCODE"
	case idle:
		if t.instruction == "JSTART" {
			t.fpga.startClock()
		}
	case captureIR:
		if t.register, t.width = t.Capture|1, t.IRBits; t.fpga != nil {
			t.register |= t.fpga.captured() << (t.IRBits - 6)
		}
	case captureDR:
		t.captureDR()
	case shiftDR, shiftIR:
		tdo = t.register&1 != 0
		t.register = t.register>>1 | number(tdi)<<(t.width-1)
		if t.state == shiftDR && t.instruction == "CFG_IN" {
			t.fpga.shiftIn(tdi)
		}
	case updateIR:
		t.updateIR()
	}
	t.state = next[t.state][number(tms)]
	return tdo
}

func (t *TAP) captureDR() {
	t.register, t.width = 0, 1
	switch {
	case t.instruction == "IDCODE" && t.IDCODE != 0:
		t.register, t.width = uint64(t.IDCODE), 32
	case t.instruction == "CFG_OUT":
		t.register, t.width = t.fpga.readOut(), 32
	case t.instruction == "CFG_IN":
		t.fpga.startScan()
	}
}

func (t *TAP) updateIR() {
	t.instruction = "BYPASS"
	if t.register == 1<<t.IRBits-1 {
		return
	}
	if name, ok := instructions[t.IRBits][t.register]; ok && t.fpga != nil {
		t.instruction = name
		t.fpga.instructed(name)
		return
	}
	t.Faults = append(t.Faults, fmt.Sprintf("device %08X got the instruction %#x", t.IDCODE, t.register))
}
