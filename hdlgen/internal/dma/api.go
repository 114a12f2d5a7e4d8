// Package dma moves bytes between the card and host memory through the shell's DMA engine.
package dma

import (
	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
)

const unbuilt = "dma: this generator has only its signature"

// A Channel is one of the shell's two DMA channels.
type Channel struct{}

// NewChannel declares a channel's ports on top and brings them into core.
func NewChannel(top, core *hdl.Module, p arch.Params, name string, halt hdl.Bit) *Channel {
	panic(unbuilt)
}

// Close merges the channel's users.
func (c *Channel) Close() (quiet hdl.Bit) { panic(unbuilt) }

// CountErrors counts the failed transfers of both channels. Call it before Close.
func CountErrors(a, b *Channel) { panic(unbuilt) }

// ReaderSize sizes a Reader.
type ReaderSize struct{ Bytes, Fetches, Headroom int }

// Reader reads host memory.
func Reader[M any](c *Channel, name string, size ReaderSize, in hdl.Stream[arch.Fetch[M]]) (done hdl.Stream[arch.Fetched[M]], beats hdl.Stream[arch.Beat]) {
	panic(unbuilt)
}

// Buffer is the receive buffer.
func Buffer[M any](c *Channel, name string, in hdl.Flow[arch.Beat], decisions hdl.Stream[arch.Placement[M]]) (kept hdl.Flow[hdl.Bit], done hdl.Stream[arch.Placed[M]]) {
	panic(unbuilt)
}

// A Doorbell tells of new work.
type Doorbell struct{ Endpoint, Posted hdl.UInt }

// Rings fetches work and writes completions.
func Rings(c *Channel, s arch.Settings, stores hdl.Flow[arch.Store], doorbells hdl.Flow[Doorbell], completions hdl.Stream[arch.Completion]) hdl.Stream[arch.Work] {
	panic(unbuilt)
}
