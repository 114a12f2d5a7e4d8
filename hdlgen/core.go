package hdlgen

import (
	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/cells"
	"github.com/uetnic/uetnic/hdlgen/internal/csr"
	"github.com/uetnic/uetnic/hdlgen/internal/dma"
	"github.com/uetnic/uetnic/hdlgen/internal/eth"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
	"github.com/uetnic/uetnic/hdlgen/internal/pds/receiver"
	"github.com/uetnic/uetnic/hdlgen/internal/pds/sender"
)

// buildCore joins the blocks of the core.
func buildCore(top *hdl.Module, p arch.Params) {
	card := csr.Open(top, p)
	m, s, stores := card.Core, card.Settings, card.Stores
	ctrl, data := dma.NewChannel(top, m, p, "ctrl", card.Halt), dma.NewChannel(top, m, p, "data", card.Halt)
	forSender, forReceiver := sharePDCs(m, p)

	packets, misses := eth.Receive(m, p, s, stores, macIn(top, p).Into(m, "rx"))
	kept := hdl.FlowWire(m, "kept", hdl.Bit{})
	placed := hdl.StreamWire(m, "placed", arch.Placed[receiver.Pending]{Meta: receiver.PendingShape(p)})
	rx := receiver.New(m, p, receiver.Inputs{Now: card.Now, Settings: s, Stores: stores,
		Packets: packets, Kept: kept, Placed: placed, FreePDCs: forReceiver})
	keeps, places := dma.Buffer(data, "receive_buffer", packets.Beats, rx.Placements)
	kept.Drive(keeps)
	placed.Drive(places)

	completions := hdl.StreamWire(m, "completion", p.CompletionShape())
	fresh, resent := sender.LaneWire(m, "fresh", p), sender.LaneWire(m, "resent", p)
	tx := sender.New(m, p, sender.Inputs{Now: card.Now, Settings: s, Stores: stores,
		Work:     dma.Rings(ctrl, s, stores, card.Doorbells, completions),
		FreePDCs: forSender, Replies: rx.Replies, Answers: rx.Answers, Fresh: fresh, Resent: resent})
	completions.Drive(tx.Completions)
	// A lane must cover the latency of a read at full rate: about three full packets at 512 bits.
	laneBytes := 64 * max(p.Width, 512)
	resent.Drive(dma.Reader(data, "resent_payload", dma.ReaderSize{Bytes: laneBytes / 2, Fetches: 16, Headroom: arch.RequestBytes}, tx.Resent))
	fresh.Drive(dma.Reader(data, "fresh_payload", dma.ReaderSize{Bytes: laneBytes, Fetches: 128, Headroom: arch.RequestBytes}, tx.Fresh))
	stopped := macOut(top, eth.Transmit(m, p, s, stores, tx.Packets).OutOf(m, "tx"), card.Halt)

	dma.CountErrors(ctrl, data)
	card.Close(ctrl.Close().And(data.Close(), stopped), misses, tx.Alarm)
}

// sharePDCs deals free PDCs to the two halves. Each keeps one ready, so neither can have the very last.
func sharePDCs(m *hdl.Module, p arch.Params) (forSender, forReceiver hdl.Stream[hdl.UInt]) {
	never := hdl.NewFlow(hdl.False, hdl.ZeroOf(arch.Index(p.PDCs)))
	free := cells.Pool(m, "free_pdcs", p.PDCs, never)
	stocked := hdl.Wire(m, "sender_has_pdc", hdl.Bit{})
	forReceiver, rest := cells.Route(m, "free_pdc", free, stocked)
	forSender = cells.Keep(m, "spare_pdc", rest)
	hdl.Drive(stocked, forSender.Valid)
	return forSender, forReceiver
}

func macIn(top *hdl.Module, p arch.Params) hdl.Flow[eth.Frame] {
	shape := eth.FrameShape(p)
	frame := eth.Frame{Data: hdl.Input(top, "rx_data", shape.Data), Keep: hdl.Input(top, "rx_keep", shape.Keep),
		Last: hdl.Input(top, "rx_last", hdl.Bit{}), Bad: hdl.Input(top, "rx_bad", hdl.Bit{})}
	return hdl.NewFlow(hdl.Input(top, "rx_valid", hdl.Bit{}), frame).Stage(top, "rx")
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
	return inFrame.Q.Not()
}
