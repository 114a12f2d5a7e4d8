package driver

import "time"

// PageSize is the unit in which a [Bus] maps memory.
const PageSize = 4096

// Rights say what a card may do to mapped memory. The values are those of
// VFIO's VFIO_DMA_MAP_FLAG_READ and VFIO_DMA_MAP_FLAG_WRITE.
type Rights uint8

// The rights, which may be combined.
const (
	DeviceRead  Rights = 1 << iota // the card may read the memory
	DeviceWrite                    // the card may write it
)

// A Bus joins the driver to one card: its registers, the IOMMU before it, and
// the clock that the host goes by. Code above a Bus cannot tell a board from a
// simulation. A Bus need not be safe for concurrent use.
type Bus interface {
	// Read32 reads the register at a byte offset, a multiple of 4. It takes a
	// round trip over PCIe and comes after all earlier writes. As on PCIe, a
	// read that fails gives all ones; Wait then tells why, if the Bus knows.
	Read32(offset uint32) uint32

	// Write32 writes a register. The write is posted: the call returns at once
	// and the card sees it later, in order, and after all that the caller has
	// stored in mapped memory.
	Write32(offset, value uint32)

	// Map lets the card reach the process's memory at addr, and returns its
	// address for the card. Mappings that are neighbours in the process are
	// neighbours for the card, and pages that are mapped again right after Unmap
	// get the address that they had. The range is one or more whole pages of
	// PageSize bytes, aligned, and must stay allocated until Unmap. Like the
	// kernel, Map refuses a range that overlaps a mapping (EEXIST), rights that
	// the process itself lacks (EFAULT), and no rights or part of a page (EINVAL).
	//
	// A Bus must keep addr as a number. The page around a small Go object may
	// start in a free one, and a pointer to that stops the garbage collector.
	Map(addr uint64, length int, rights Rights) (iova uint64, err error)

	// Unmap ends one mapping, given exactly the range that Map was given. It
	// refuses part of a mapping (EINVAL) and memory that is not mapped (ENOENT).
	// Once it returns, the card no longer touches that memory.
	Unmap(addr uint64, length int) error

	// Now returns the time since an arbitrary start. It never goes back. Host
	// code takes all its time from here, never from the wall clock.
	Now() time.Duration

	// Wait returns when the card may have written host memory since Wait last
	// returned, or when Now reaches deadline. It may return early, so callers
	// poll memory and the clock in a loop. Reaching the deadline is no error:
	// an error means that the card is lost for good.
	Wait(deadline time.Duration) error
}

// A Port is a Bus that knows the state of the card's Ethernet link.
type Port interface {
	LinkUp() bool
}
