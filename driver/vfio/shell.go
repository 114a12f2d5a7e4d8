package vfio

import (
	"errors"
	"fmt"

	"github.com/uetnic/uetnic/hw/abi"
	"github.com/uetnic/uetnic/internal/stamp"
)

// A blockKind is the type and version that a block of the shell's registers starts with.
type blockKind struct {
	name         string
	typ, version uint32
}

// The blocks of Corundum's shell that the driver uses, and one that only a simulated shell has.
var (
	interfacesBlock  = blockKind{"interfaces", 0xc000, 0x100}
	portBlock        = blockKind{"port", 0xc002, 0x200}
	portControlBlock = blockKind{"port control", 0xc003, 0x300}
	applicationBlock = blockKind{"application", 0xc005, 0x200}
	clockBlock       = blockKind{"simulated clock", 0x55450001, 0x100}
)

// Offsets within a block.
const (
	blockVersion = 0x04
	blockNext    = 0x08
	blockBytes   = 0x20 // as much as the driver uses of any

	applicationID   = 0x0c
	interfaceOffset = 0x0c
	interfaceCount  = 0x10
	interfaceList   = 0x18
	portList        = 0x0c
	portTransmit    = 0x10
	portReceive     = 0x14
	clockLow        = 0x0c
	clockHigh       = 0x10
)

// Bits of portTransmit and portReceive.
const (
	portEnable = 1 << 0
	portReady  = 1 << 16
)

const (
	firstBlockVersion = 0x100
	mostBlocks        = 256
)

var errNoBlock = errors.New("the shell lacks a block of registers")

// A shell says where in BAR0 the driver's blocks are.
type shell struct {
	port  uint32 // the first port's control block
	clock uint32 // 0 on a board
}

// A Build says how a bitstream was built: for which board and link rate, from which commit and design, with what, and when.
type Build = stamp.Stamp

// Build returns what `uetnic board` recorded in the shell, or false for a bitstream of another origin.
func (b *Bus) Build() (Build, bool) { return b.build, b.stamped }

// A blockReader walks lists of blocks in a BAR.
type blockReader struct {
	read func(offset uint32) uint32
	size uint64
}

// findShell reads BAR0, writing nothing, and refuses a shell that does not hold our core.
func (r blockReader) findShell() (s shell, err error) {
	switch version := r.read(blockVersion); version { // the first type is all ones by design
	case firstBlockVersion:
	case allOnes:
		return s, errSilent
	default:
		return s, fmt.Errorf("BAR0 does not start as Corundum's shell does: its second word is %#x", version)
	}
	application, err := r.find(0, 0, applicationBlock)
	if err != nil {
		return s, err
	}
	if id := r.read(application + applicationID); id != abi.Magic {
		return s, fmt.Errorf("the shell holds application %#08x, not uetnic's %#08x", id, abi.Magic)
	}
	interfaces, err := r.find(0, 0, interfacesBlock)
	if err != nil {
		return s, err
	}
	if r.read(interfaces+interfaceCount) == 0 {
		return s, errors.New("the shell has no network interface")
	}
	region := r.read(interfaces + interfaceOffset)
	port, err := r.find(region, r.read(interfaces+interfaceList), portBlock)
	if err != nil {
		return s, err
	}
	if s.port, err = r.find(region, r.read(port+portList), portControlBlock); err != nil {
		return s, err
	}
	if s.clock, err = r.find(0, 0, clockBlock); errors.Is(err, errNoBlock) {
		return s, nil
	}
	return s, err
}

// find returns the offset in the BAR of the first block of a kind. A list's pointers count from its region.
func (r blockReader) find(region, first uint32, kind blockKind) (uint32, error) {
	next := first
	for range mostBlocks {
		if far := uint64(region) + uint64(next); far%4 != 0 || far+blockBytes > r.size {
			return 0, fmt.Errorf("the shell's list of blocks points to %#x, which is no register of BAR0", far)
		}
		at := region + next
		if r.read(at) == kind.typ {
			// The low byte counts changes that keep the layout.
			if version := r.read(at + blockVersion); version>>8 != kind.version>>8 {
				return 0, fmt.Errorf("the shell's %s block has version %#x, and this driver knows only %#x", kind.name, version, kind.version)
			}
			return at, nil
		}
		if next = r.read(at + blockNext); next == 0 {
			return 0, fmt.Errorf("%w: %s (type %#x)", errNoBlock, kind.name, kind.typ)
		}
	}
	return 0, fmt.Errorf("the shell's list of blocks loops: it has not ended after %d", mostBlocks)
}
