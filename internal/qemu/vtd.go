package qemu

import (
	"errors"
	"fmt"
)

// QEMU gives a proxy device physical memory alone, so the device does the IOMMU's work itself.
// The formats are those of Intel's Virtualization Technology for Directed I/O, in legacy mode.

const (
	pageBits  = 12
	pageSize  = 1 << pageBits
	levelBits = 9
	frameMask = 1<<52 - pageSize // the address in an entry or a register

	entryPresent = 1 << 0 // of root, context and interrupt entries
	largePage    = 1 << 7
	passThrough  = 2 // a context's translation type

	// Writes to the megabyte at interruptWindow are interrupts, and are never translated.
	interruptWindow     = 0xfee00000
	interruptWindowSize = 1 << 20
)

// An access is a direction of DMA, as the bit of a page entry that allows it.
type access uint64

const (
	reading access = 1 << iota
	writing
)

func (a access) String() string {
	if a == writing {
		return "write"
	}
	return "read"
}

// A requester is a device's bus, slot and function, as PCIe packs them.
type requester uint16

// An iommu holds the two registers that say where the guest keeps its tables.
// It caches nothing, since it does not see invalidations.
type iommu struct {
	rootTable, interruptTable uint64
}

// translate returns the physical address behind an IOVA, and whether it lies in a large page.
func (u iommu) translate(memory *ram, from requester, iova uint64, need access) (address uint64, large bool, err error) {
	root := memory.load(u.rootTable&frameMask + 16*uint64(from>>8))
	if root&entryPresent == 0 {
		return 0, false, errors.New("the IOMMU does not know the card's bus")
	}
	contextAt := root&frameMask + 16*uint64(from&0xff)
	context := memory.load(contextAt)
	switch {
	case context&entryPresent == 0:
		return 0, false, errors.New("the card is in no IOMMU domain")
	case context>>2&3 == passThrough:
		return iova, false, nil
	}
	levels := memory.load(contextAt+8)&7 + 2
	width := pageBits + levelBits*levels
	if levels > 5 || iova>>width != 0 {
		return 0, false, fmt.Errorf("the IOMMU translates only %d bits", width)
	}
	for table := context & frameMask; ; {
		width -= levelBits
		entry := memory.load(table + 8*(iova>>width%(1<<levelBits)))
		switch {
		case entry&uint64(reading|writing) == 0:
			return 0, false, errors.New("the page is not mapped")
		case entry&uint64(need) == 0:
			return 0, false, fmt.Errorf("the page is mapped without the right to %v", need)
		case width == pageBits || entry&largePage != 0:
			size := uint64(1) << width
			return entry&frameMask/size*size + iova%size, size > pageSize, nil
		}
		table = entry & frameMask
	}
}

// A message is an MSI: the write of data to an address in the interrupt window.
type message struct {
	address uint64
	data    uint32
}

// remap turns a device's message into one that the APIC understands.
func (u iommu) remap(memory *ram, from requester, m message) (message, error) {
	const (
		hasSubhandle = 1 << 3
		remappable   = 1 << 4
	)
	if m.address&remappable == 0 {
		return message{}, errors.New("the interrupt is not in remappable format")
	}
	index := m.address>>5&0x7fff | m.address&4<<13
	if m.address&hasSubhandle != 0 {
		index += uint64(uint16(m.data))
	}
	if entries := uint64(2) << (u.interruptTable & 0xf); index >= entries {
		return message{}, fmt.Errorf("interrupt %d is beyond a table of %d", index, entries)
	}
	at := u.interruptTable&frameMask + 16*index
	entry := memory.load(at)
	if entry&entryPresent == 0 {
		return message{}, fmt.Errorf("interrupt %d is not set up", index)
	}
	if owner := requester(memory.load(at + 8)); owner != from {
		return message{}, fmt.Errorf("interrupt %d belongs to device %#04x", index, uint16(owner))
	}
	modeAndHint, delivery, vector, apic := entry&0xc, entry>>5&7, entry>>16&0xff, entry>>40&0xff
	return message{interruptWindow | apic<<12 | modeAndHint, uint32(delivery<<8 | vector)}, nil
}
