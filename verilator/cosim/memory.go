package cosim

import (
	"fmt"
	"unsafe"

	"github.com/uetnic/uetnic/internal/iommu"
)

// ownMemory is one card's view of this process's memory.
type ownMemory struct {
	iommu.Table
	card *Card
}

func (m *ownMemory) ReadDMA(addr uint64, p []byte) bool {
	return m.Allows(addr, iommu.Read) && m.move(p, bytesAt(addr, len(p)), addr)
}

func (m *ownMemory) WriteDMA(addr uint64, p []byte) bool {
	return m.Allows(addr, iommu.Write) && m.move(bytesAt(addr, len(p)), p, addr)
}

func (m *ownMemory) move(dst, src []byte, addr uint64) bool {
	moved := iommu.Survives(func() { copy(dst, src) })
	if !moved {
		m.card.sim.fail(fmt.Errorf("card %d: the memory at %#x was freed or protected while it was mapped", m.card.index, addr))
	}
	return moved
}

//go:nocheckptr
func bytesAt(addr uint64, n int) []byte { return unsafe.Slice((*byte)(unsafe.Add(nil, addr)), n) }
