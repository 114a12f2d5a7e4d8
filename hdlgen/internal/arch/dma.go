package arch

import "github.com/uetnic/uetnic/hdlgen/internal/hdl"

// A Fetch asks a reader for bytes of host memory.
type Fetch[M any] struct {
	Meta    M        `doc:"Comes back unchanged."`
	Length  hdl.UInt `doc:"May be 0, which causes no DMA."`
	Address hdl.UInt
}

// A Load asks a reader for a packet's payload.
type Load[M any] struct {
	Meta     M        `doc:"Comes back unchanged."`
	Headroom hdl.UInt `doc:"Bytes to leave free before it, in HeaderBits bits."`
	Length   hdl.UInt `doc:"May be 0, which causes no DMA."`
	Address  hdl.UInt
}

// A Record is the few bytes that a Fetch asked for.
type Record[M any] struct {
	Meta   M
	Failed hdl.Bit `doc:"The DMA failed, and the bytes hold anything."`
	Bytes  hdl.UInt
}

// A Note asks a writer to put a few bytes in host memory, with one DMA. A Placed follows.
type Note[M any] struct {
	Meta    M        `doc:"Comes back unchanged."`
	Length  hdl.UInt `doc:"Never 0."`
	Address hdl.UInt
	Bytes   hdl.UInt
}

// Fetched says that the oldest Load has ended.
type Fetched[M any] struct {
	Meta   M
	Failed hdl.Bit `doc:"The DMA failed, and the beats hold anything."`
}

// A Placement is the receiver's decision on a packet in the buffer.
type Placement[M any] struct {
	Meta    M        `doc:"Comes back unchanged."`
	Skip    hdl.UInt `doc:"The bytes before the payload, in HeaderBits bits."`
	Length  hdl.UInt `doc:"The payload bytes to write; 0 for none."`
	Address hdl.UInt
}

// Placed says that the oldest Placement or Note has ended, and all before it.
type Placed[M any] struct {
	Meta   M
	Failed hdl.Bit `doc:"The DMA failed."`
}
