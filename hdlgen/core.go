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
	fromSender, fromReceiver := hdl.FlowWire(m, "sender_freed", arch.Index(p.PDCs)), hdl.FlowWire(m, "receiver_freed", arch.Index(p.PDCs))
	forSender, forReceiver := sharePDCs(m, p, fromSender, fromReceiver)
	workWaits := hdl.Wire(m, "work_waits", hdl.Bit{})

	packets, misses := eth.Receive(m, p, s, stores, macIn(top, p).Into(m, "rx"))
	kept := hdl.FlowWire(m, "kept", hdl.Bit{})
	placed := hdl.StreamWire(m, "placed", arch.Placed[receiver.Pending]{Meta: receiver.PendingShape(p)})
	rx := receiver.New(m, p, receiver.Inputs{Now: card.Now, Settings: s, Stores: stores,
		Packets: packets, Kept: kept, Placed: placed, FreePDCs: forReceiver, WorkWaits: workWaits})
	keeps, places := dma.Buffer(data, "receive_buffer", packets.Beats, rx.Placements)
	kept.Drive(keeps)
	placed.Drive(places)

	completions := hdl.StreamWire(m, "completion", p.CompletionShape())
	fresh, resent := sender.LaneWire(m, "fresh", p), sender.LaneWire(m, "resent", p)
	tx := sender.New(m, p, sender.Inputs{Now: card.Now, Settings: s, Stores: stores,
		Work:     dma.Rings(ctrl, s, stores, card.Doorbells, completions),
		FreePDCs: forSender, PeerWaits: rx.PeerWaits, Replies: rx.Replies, Answers: rx.Answers, Fresh: fresh, Resent: resent})
	completions.Drive(tx.Completions)
	fromSender.Drive(tx.FreedPDCs)
	fromReceiver.Drive(rx.FreedPDCs)
	hdl.Drive(workWaits, tx.WorkWaits)
	// A lane must cover the latency of a read at full rate: about three full packets at 512 bits.
	laneBytes := 64 * max(p.Width, 512)
	resent.Drive(dma.Reader(data, "resent_payload", dma.ReaderSize{Bytes: laneBytes / 2, Fetches: 16, Headroom: arch.RequestBytes}, tx.Resent))
	fresh.Drive(dma.Reader(data, "fresh_payload", dma.ReaderSize{Bytes: laneBytes, Fetches: 128, Headroom: arch.RequestBytes}, tx.Fresh))
	stopped := macOut(top, eth.Transmit(m, p, s, stores, tx.Packets).OutOf(m, "tx"), card.Halt)

	dma.CountErrors(ctrl, data)
	card.Close(ctrl.Close().And(data.Close(), stopped), misses, cells.Earlier(m, "alarm", tx.Alarm, rx.Alarm))
}

// sharePDCs deals free PDCs to the two halves.
func sharePDCs(parent *hdl.Module, p arch.Params, fromSender, fromReceiver hdl.Flow[hdl.UInt]) (forSender, forReceiver hdl.Stream[hdl.UInt]) {
	m := parent.Child("pdcs", "pdc_dealer", "Deals free PDCs to the two halves, each of which keeps one ready. Neither may have them all, "+
		"or two cards could each wait for the other to take a PDC.")
	fromSender, fromReceiver = fromSender.Into(m, "sender_freed"), fromReceiver.Into(m, "receiver_freed")
	queued, _ := cells.Queue(m, "returning", fromReceiver, p.PDCs, 1)
	free := cells.Pool(m, "free_pdcs", p.PDCs, cells.Fill(m, "returned", fromSender, queued))
	holds := func(name string, takes, gives hdl.Bit) hdl.UInt {
		held := hdl.Reg(m, name, hdl.Zero(hdl.IndexBits(p.PDCs)))
		return held.When(takes.Or(gives), cells.Step(held.Q, takes, gives)).Q
	}
	senderWants, receiverMay := hdl.Wire(m, "sender_wants", hdl.Bit{}), hdl.Wire(m, "receiver_may", hdl.Bit{})
	toSender, rest := cells.Route(m, "free_pdc", free, senderWants)
	toReceiver := rest.Gate(m, "allowed", receiverMay)
	stocked := hdl.Reg(m, "stocked", hdl.False)
	forSender = hdl.NewStream(m, "spare_pdc", stocked.Q, hdl.Capture(m, "spare_pdc", toSender.Accept(hdl.True).Valid, toSender.Data))
	stocked.When(toSender.Valid, hdl.True).When(forSender.Ready, hdl.False)
	// The receiver keeps its own spare, so the offer to it may pass to the sender instead.
	forReceiver = hdl.NewStream(parent, "receiver_pdc", hdl.Out(m, "receiver_pdc_valid", toReceiver.Valid), hdl.Out(m, "receiver_pdc", toReceiver.Data))
	asked, sending := hdl.In(m, "receiver_pdc_ready", forReceiver.Ready), holds("sender_holds", toSender.Fire(), fromSender.Valid)
	toReceiver.Accept(asked)
	// The sender goes first until it holds half, so that overload both ways starves neither.
	hdl.Drive(senderWants, forSender.Valid.Not().And(sending.All().Not(), sending.Top().And(asked).Not()))
	hdl.Drive(receiverMay, holds("receiver_holds", toReceiver.Fire(), fromReceiver.Valid).All().Not())
	return forSender.OutOf(m, "sender_pdc"), forReceiver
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
