package csr

import (
	"fmt"

	"github.com/uetnic/uetnic/hdlgen/internal/dma"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
	"github.com/uetnic/uetnic/hw/abi"
)

// written is the words that the host writes to one register, as a signal of Core.
func (c *Card) written(name, register string, address int) hdl.Flow[hdl.UInt] {
	w := c.host.writes
	return hdl.NewFlow(w.Valid.And(w.Data.Address.Eq(offset(register, address))), w.Data.Value).Into(c.Core, name)
}

// RawWrites is the words that the host writes to abi.RawPost and abi.RawCredit, as signals of Core.
func (c *Card) RawWrites() (posts, credits hdl.Flow[hdl.UInt]) {
	return c.written("raw_post", "RawPost", abi.RawPostOffset), c.written("raw_credit", "RawCredit", abi.RawCreditOffset)
}

// InterruptWrites is the same for the interrupt's registers.
func (c *Card) InterruptWrites() dma.InterruptWrites {
	writes := dma.InterruptWrites{Arm: c.written("interrupt_arm", "Arm", abi.ArmOffset)}
	for i := range hdl.SizeOf[abi.Interrupt]() / wordBytes {
		writes.Message = append(writes.Message, c.written(fmt.Sprint("interrupt_word", i), fmt.Sprint("InterruptWord", i), abi.InterruptOffset+i*wordBytes))
	}
	return writes
}
