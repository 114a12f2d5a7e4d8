package arch

import "github.com/uetnic/uetnic/hdlgen/internal/hdl"

// A Fetch asks a reader for bytes of host memory.
type Fetch[M any] struct {
	Meta    M        `doc:"Comes back unchanged."`
	Length  hdl.UInt `doc:"May be 0, which causes no DMA."`
	Address hdl.UInt
}

// Fetched says that the oldest Fetch has ended.
type Fetched[M any] struct {
	Meta   M
	Failed hdl.Bit `doc:"The DMA failed, and the beats hold anything."`
}

// A Placement is the receiver's decision on a packet in the buffer.
type Placement[M any] struct {
	Meta    M        `doc:"Comes back unchanged."`
	Length  hdl.UInt `doc:"The payload bytes to write; 0 for none."`
	Address hdl.UInt
}

// Placed says that the oldest Placement has ended, and all before it.
type Placed[M any] struct {
	Meta   M
	Failed hdl.Bit `doc:"The DMA failed."`
}
