package csr

import (
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
	"github.com/uetnic/uetnic/hw/abi"
)

// RawWrites is the words that the host writes to abi.RawPost and abi.RawCredit, as signals of Core.
func (c *Card) RawWrites() (posts, credits hdl.Flow[hdl.UInt]) {
	w := c.host.writes
	written := func(name, register string, address int) hdl.Flow[hdl.UInt] {
		return hdl.NewFlow(w.Valid.And(w.Data.Address.Eq(offset(register, address))), w.Data.Value).Into(c.Core, name)
	}
	return written("raw_post", "RawPost", abi.RawPostOffset), written("raw_credit", "RawCredit", abi.RawCreditOffset)
}
