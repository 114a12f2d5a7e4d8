// Package receiver is the target's half of the packet delivery sublayer (PDS), for RUD writes.
//
// Packets pass through a pipeline that never stalls, at least [arch.PacketCycles] apart:
//
//	headers > classify > find the PDC > window > placements > (DMA) > answers
//	               +---> SES checks ------^
//
// Everything is decided at admission, in order. An ACK is a snapshot of the window as its packet left
// it, which travels with the packet's placement and so leaves only after the DMA status of all that it
// acknowledges. NACKs acknowledge nothing, and go straight to the answers.
package receiver

import (
	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/cells"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
	"github.com/uetnic/uetnic/hdlgen/internal/ses"
)

// Inputs are what the receiver takes from the rest of the core.
type Inputs struct {
	Settings  arch.Settings
	Stores    hdl.Flow[arch.Store]
	Packets   arch.Inbound
	Kept      hdl.Flow[hdl.Bit]                // in the cycle after each last beat: whether the receive buffer had room
	Placed    hdl.Stream[arch.Placed[Pending]] // one for each placement, in order
	FreePDCs  hdl.Stream[hdl.UInt]             // the receiver holds one in reserve
	WorkWaits hdl.Bit                          // this card's own work has just been found to lack a PDC
	Now       hdl.UInt
}

// Outputs are what the receiver gives to the rest of the core.
type Outputs struct {
	Placements hdl.Stream[arch.Placement[Pending]] // one for each kept packet, in order
	Answers    hdl.Stream[arch.Short]              // ACKs and NACKs to send
	Replies    hdl.Flow[arch.Reply]                // ACKs and NACKs that arrived
	FreedPDCs  hdl.Flow[hdl.UInt]
	PeerWaits  hdl.Bit // a peer has just been refused a PDC
	Alarm      hdl.Flow[hdl.UInt]
}

// Pending is what waits for a placement to end.
type Pending struct {
	Live   hdl.Bit `doc:"The packet was written or earned an ACK. If not, the rest has no meaning."`
	Opens  hdl.Bit `doc:"It is the first of its PDC."`
	Due    hdl.Bit `doc:"The ACK is to be sent."`
	Answer answer
}

// PendingShape is the shape of a Pending.
func PendingShape(p arch.Params) Pending { return Pending{Answer: answerShape(p)} }

// New builds the receiver.
func New(parent *hdl.Module, p arch.Params, in Inputs) Outputs {
	m := parent.Child("receiver", "pds_receiver", "The target's half of PDS. It finds each packet's PDC, refuses "+
		"duplicates, has SES check the rest, and tells the receive buffer where each payload goes. An ACK is "+
		"decided then, but travels with the placement and leaves only after the DMA status. Nothing here waits "+
		"for the transmit side or the host: a full queue costs a NACK or an answer, and is counted.")
	settings, time := hdl.In(m, "settings", in.Settings), hdl.In(m, "now", in.Now)
	now := time.Low(stampBits)
	stores, kept := in.Stores.Into(m, "store"), in.Kept.Into(m, "kept")
	packets := arch.Inbound{Beats: in.Packets.Beats.Into(m, "beat"), Arrivals: in.Packets.Arrivals.Into(m, "arrival")}
	placed, free := in.Placed.Into(m, "placed"), in.FreePDCs.Into(m, "free_pdc")

	room := hdl.Wire(m.Note("One more placement fits, besides those in the pipeline."), "room", hdl.Bit{})
	sorted := classify(m, settings, now, room, headers(m, p, packets, kept))
	verdicts := ses.Target(m, p, stores, sorted.requests)
	closing := hdl.FlowWire(m, "closing", free.Data)
	found := lookup(m, p, lookupInputs{now: time, settings: settings, packets: sorted.packets, free: free, closed: closing})
	hdl.Require(ses.TargetCycles <= lookupCycles && lookupCycles < ses.TargetCycles+arch.PacketCycles,
		"SES's verdict on a packet must be at hand when its PDC is found")
	decisions, nacks, closed := admit(m, p, settings.AckBytes, found.located, verdicts.Data)
	closing.Drive(closed)
	placements, roomy := queuePlacements(m, decisions)
	hdl.Drive(room, roomy)
	fence(m, stores, kept.Valid.And(kept.Data), placed.Fire())

	return Outputs{
		Placements: placements.OutOf(m, "placement"),
		Answers:    answers(m, p, now, placed, nacks, found.refused.Or(hdl.In(m, "work_waits", in.WorkWaits))).OutOf(m, "answer"),
		Replies:    sorted.replies.OutOf(m, "reply"),
		FreedPDCs:  found.freed.OutOf(m, "freed_pdc"),
		PeerWaits:  hdl.Out(m, "peer_waits", found.refused),
		Alarm:      found.alarm.OutOf(m, "alarm"),
	}
}

// follow holds an item for the n cycles after it comes; after[i] is set in the i-th of them, and after[0] as it comes.
// Items are at least [arch.PacketCycles] apart, so that many steps of the pipeline share one copy.
func follow[T any](m *hdl.Module, name string, in hdl.Flow[T], n int) (item T, after []hdl.Bit) {
	hdl.Require(n >= 2 && n <= arch.PacketCycles, "%s cannot be held for %d cycles", name, n)
	step := hdl.Reg(m.Note("Bit i is set i+1 cycles after "+name+"_q loads."), name+"_step", hdl.Zero(n))
	step.Next(hdl.Cat(step.Q.Low(n-1), in.Valid))
	m.Assert(in.Valid.And(step.Q.Low(n-1).Any()).Not(), "packets came too close together")
	cells.Busy(m, step.Q.Any())
	after = []hdl.Bit{in.Valid}
	for i := range n {
		after = append(after, step.Q.Bit(i))
	}
	return hdl.Capture(m, name, in.Valid, in.Data), after
}

// only is v if cond holds, and otherwise zero.
func only(cond hdl.Bit, v hdl.UInt) hdl.UInt { return hdl.Mux(cond, v, v.Lit(0)) }
