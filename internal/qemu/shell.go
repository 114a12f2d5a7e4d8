package qemu

import (
	"sync/atomic"

	"github.com/uetnic/uetnic/hw/abi"
)

// Where the shell's register blocks lie in BAR0. All but the clock are where a board with one
// interface has them. Each opens with its type, its version and the offset of the next.
const (
	firmwareBlock    = 0x00
	unusedBlock      = 0x40
	interfacesBlock  = 0x50
	applicationBlock = 0x70
	clockBlock       = 0x80 // simulated time, which no board has
	interfaceBlock   = 0x80000
	portBlock        = 0x81000
	portControlBlock = 0x81010

	clockLow, clockHigh  = clockBlock + 0x0c, clockBlock + 0x10
	txControl, rxControl = portControlBlock + 0x10, portControlBlock + 0x14
)

// Bits of txControl and rxControl.
const (
	portEnable = 1 << 0
	linkReady  = 1 << 16
	portPaused = 3 << 24 // asked to pause, and paused
)

// shellConstants are the words of BAR0 that never change. Those not listed read as 0.
var shellConstants = func() map[uint32]uint32 {
	words := map[uint32]uint32{}
	for at, block := range map[uint32][]uint32{
		firmwareBlock:    {0xffffffff, 0x100, unusedBlock},
		unusedBlock:      {0, 0, interfacesBlock},
		interfacesBlock:  {0xc000, 0x100, applicationBlock, 0, 1, barBytes, interfaceBlock}, // offset, count, stride, list
		applicationBlock: {0xc005, 0x200, clockBlock, abi.Magic},
		clockBlock:       {0x55450001, 0x100, 0},
		interfaceBlock:   {0xc001, 0x400, portBlock},
		portBlock:        {0xc002, 0x200, 0, portControlBlock},
		portControlBlock: {0xc003, 0x300, 0},
	} {
		for i, word := range block {
			words[at+4*uint32(i)] = word
		}
	}
	return words
}()

// A shell is BAR0: the registers of the FPGA design around the core.
type shell struct {
	core     core
	firmware *atomic.Pointer[map[uint32]uint32] // the identity, which outlasts a reset
	tx, rx   bool
	// The core raises an interrupt by a DMA write of its own, so the table is only storage.
	vectors [4 * msixVectors]uint32
}

// newShell starts with the port disabled and every vector masked.
func newShell(c core, firmware *atomic.Pointer[map[uint32]uint32]) *shell {
	s := &shell{core: c, firmware: firmware}
	for i := 3; i < len(s.vectors); i += 4 {
		s.vectors[i] = 1
	}
	c.SetPort(false, false)
	return s
}

func (s *shell) Read32(offset uint32) uint32 {
	switch offset {
	case clockLow:
		return uint32(s.core.Now())
	case clockHigh:
		return uint32(s.core.Now() >> 32)
	case txControl:
		return s.control(s.tx)
	case rxControl:
		return s.control(s.rx)
	}
	if word := s.vectorWord(offset); word != nil {
		return *word
	}
	if words := s.firmware.Load(); words != nil && (*words)[offset] != 0 {
		return (*words)[offset]
	}
	return shellConstants[offset]
}

func (s *shell) Write32(offset, value uint32) {
	switch offset {
	case txControl:
		s.tx = value&portEnable != 0
		s.core.SetPort(s.tx, s.rx)
	case rxControl:
		s.rx = value&portEnable != 0
		s.core.SetPort(s.tx, s.rx)
	}
	if word := s.vectorWord(offset); word != nil {
		*word = value
	}
}

func (s *shell) control(enabled bool) uint32 {
	word := uint32(portPaused)
	if enabled {
		word = portEnable
	}
	if s.core.LinkUp() {
		word |= linkReady
	}
	return word
}

func (s *shell) vectorWord(offset uint32) *uint32 {
	if i := (offset - msixTable) / 4; i < uint32(len(s.vectors)) {
		return &s.vectors[i]
	}
	return nil
}
