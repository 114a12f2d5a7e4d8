package hdlgen

import (
	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/cells"
	"github.com/uetnic/uetnic/hdlgen/internal/csr"
	"github.com/uetnic/uetnic/hdlgen/internal/dma"
	"github.com/uetnic/uetnic/hdlgen/internal/eth"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
	"github.com/uetnic/uetnic/hdlgen/internal/raw"
)

// buildCore joins the blocks of the core.
func buildCore(top *hdl.Module, p arch.Params) {
	card := csr.Open(top, p)
	m, s, stores := card.Core, card.Settings, card.Stores
	ctrl, data := dma.NewChannel(top, m, p, "ctrl", card.Halt), dma.NewChannel(top, m, p, "data", card.Halt)
	port, rawOpen := eth.NewPort(m, p, s, stores), hdl.Wire(m, "raw_open", hdl.Bit{})
	received := port.Receive(card.Now, macIn(top, p).Into(m, "rx"), rawOpen)
	out, alarm, window := transport(card, p, ctrl, data, received.Packets)
	posts, credits := card.RawWrites()
	open, rawFrames := raw.New(m, p, ctrl, data, raw.Inputs{Stores: stores, Posts: posts, Credits: credits, Received: received.Others})
	hdl.Drive(rawOpen, open)
	frames, keyLeft := port.Transmit(out, card.Watch.Domain)
	stopped := macOut(top, eth.Share(m, p, frames, rawFrames).OutOf(m, "tx"), card.Halt)

	dma.Interrupts(data, ctrl, card.InterruptWrites())
	dma.CountErrors(ctrl, data)
	card.Close(ctrl.Close().And(data.Close(), stopped), received.Misses, alarm, csr.Watched{Window: window, KeyLeft: keyLeft})
}

func macIn(top *hdl.Module, p arch.Params) hdl.Flow[eth.Frame] {
	shape := eth.FrameShape(p)
	frame := eth.Frame{Data: hdl.Input(top, "rx_data", shape.Data), Keep: hdl.Input(top, "rx_keep", shape.Keep),
		Last: hdl.Input(top, "rx_last", hdl.Bit{}), Bad: hdl.Input(top, "rx_bad", hdl.Bit{})}
	valid := hdl.Input(top, "rx_valid", hdl.Bit{})
	arch.Passes(top, "link", valid)
	return hdl.NewFlow(valid, frame).Stage(top, "rx")
}

// macOut sends frames to the MAC through registers that a soft reset spares. While halt holds no
// new frame starts, and stopped says that none is under way.
func macOut(top *hdl.Module, frames hdl.Stream[eth.Frame], halt hdl.Bit) (stopped hdl.Bit) {
	inFrame := hdl.Reg(top, "tx_in_frame", hdl.False)
	passing := frames.Gate(top, "tx_passing", inFrame.Q.Or(halt.Not()))
	inFrame.When(passing.Fire(), passing.Data.Last.Not())
	out := cells.Skid(top, "tx", passing)
	hdl.Output(top, "tx_data", out.Data.Data)
	hdl.Output(top, "tx_keep", out.Data.Keep)
	hdl.Output(top, "tx_last", out.Data.Last)
	hdl.Output(top, "tx_valid", out.Valid)
	out.Accept(hdl.Input(top, "tx_ready", hdl.Bit{}))
	arch.Passes(top, "seal", out.Valid)
	arch.Stalls(top, "link", arch.Waits(out))
	return inFrame.Q.Not()
}
