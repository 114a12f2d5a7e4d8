// Package receiver is the target's half of the packet delivery sublayer (PDS), up to admission.
//
// Packets pass through a pipeline that never stalls, at least [arch.PacketCycles] apart:
//
//	headers > classify > find the PDC > admit > placements
//	               +---> SES checks ------^
//
// Everything is decided at admission, in order. An ACK is a snapshot of the window as its packet left it, which
// travels with the packet's placement to package responder. NACKs acknowledge nothing, and go there at once.
package receiver

import (
	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/cells"
	"github.com/uetnic/uetnic/hdlgen/internal/cms/rccc"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
	"github.com/uetnic/uetnic/hdlgen/internal/pds/responder"
	"github.com/uetnic/uetnic/hdlgen/internal/ses/target"
)

// Inputs are what the receiver takes from the rest of the core.
type Inputs struct {
	Now          hdl.UInt
	Settings     arch.Settings
	Stores       hdl.Flow[arch.Store]
	Packets      arch.Inbound
	Kept         hdl.Flow[hdl.Bit]    // in the cycle after each last beat: whether the receive buffer had room
	FreePDCs     hdl.Stream[hdl.UInt] // the receiver holds one in reserve
	Credits      hdl.Flow[arch.Credit]
	Homings      hdl.Flow[arch.Homing]
	Expectations hdl.Flow[arch.Expectation]
	Served       hdl.Bit // one response slot is free again
}

// Outputs are what the receiver gives to the rest of the core.
type Outputs struct {
	Placements hdl.Stream[arch.Placement[responder.Pending]] // one for each kept packet, in order
	Nacks      hdl.Flow[responder.Nack]                      // at least [arch.PacketCycles] apart
	Replies    hdl.Flow[arch.Reply]                          // answers that arrived
	Ended      hdl.Flow[hdl.UInt]                            // PDCs of peers, which no later packet finds
	PeerWaits  hdl.Bit                                       // a peer has just been refused a PDC
	Alarm      hdl.Flow[hdl.UInt]

	// Only with RCCC, and as [rccc.Inputs] describes them.
	Demands hdl.Flow[rccc.Demand]
	Lapses  hdl.Flow[hdl.UInt]
}

type placement = arch.Placement[responder.Pending]

// New builds the receiver.
func New(parent *hdl.Module, p arch.Params, in Inputs) Outputs {
	m := parent.Child("receiver", "pds_receiver", "The target's half of PDS, up to admission. It finds each packet's PDC, "+
		"has SES check it, reserves all that it needs, and tells the receive buffer where its payload goes. Its ACK is "+
		"decided then too, and travels with the placement. Nothing here waits for the transmit side or the host: "+
		"a lack of room costs a NACK, and is counted.")
	settings, now := hdl.In(m, "settings", in.Settings), hdl.In(m, "now", in.Now)
	stores, kept, free := in.Stores.Into(m, "store"), in.Kept.Into(m, "kept"), in.FreePDCs.Into(m, "free_pdc")
	packets := arch.Inbound{Beats: in.Packets.Beats.Into(m, "beat"), Arrivals: in.Packets.Arrivals.Into(m, "arrival")}

	room := hdl.Wire(m.Note("One more placement fits, besides those in the pipeline."), "room", hdl.Bit{})
	sorted := classify(m, p, settings, now.Low(responder.StampBits), room, headers(m, p, packets, kept))
	verdicts := target.Check(m, p, stores, in.Expectations.Into(m, "expectation"), sorted.semantic)
	closing := hdl.FlowWire(m, "closing", free.Data)
	found := lookup(m, p, lookupInputs{now: now, settings: settings, packets: sorted.packets, free: free, closed: closing,
		homings: in.Homings.Into(m, "homing")})
	hdl.Require(target.Cycles == lookupCycles, "SES's verdict on a packet must come with its PDC")
	admitted := admit(m, p, admitInputs{ackBytes: settings.AckBytes, located: found.located, verdict: verdicts.Data,
		stores: stores, credits: in.Credits.Into(m, "credit"), served: hdl.In(m, "served", in.Served)})
	closing.Drive(admitted.closed)
	placements, roomy := queuePlacements(m, p, admitted.rulings)
	hdl.Drive(room, roomy)

	out := Outputs{
		Placements: placements.OutOf(m, "placement"),
		Nacks:      admitted.nacks.OutOf(m, "nack"),
		Replies:    sorted.replies.OutOf(m, "reply"),
		Ended:      found.freed.OutOf(m, "ended_pdc"),
		PeerWaits:  hdl.Out(m, "peer_waits", found.refused),
		Alarm:      found.alarm.OutOf(m, "alarm"),
	}
	if p.RCCC {
		out.Demands, out.Lapses = admitted.demands.OutOf(m, "demand"), trail(m, found.lapses).OutOf(m, "lapse")
	}
	return out
}

// pace counts the n cycles after each packet: after[i] is set in the i-th of them, and after[0] as it comes.
func pace(m *hdl.Module, name string, comes hdl.Bit, n int) (after []hdl.Bit) {
	step := hdl.Reg(m.Note("Bit i is set i+1 cycles after a packet comes."), name+"_step", hdl.Zero(n))
	step.Next(hdl.Cat(step.Q.Low(n-1), comes))
	m.Assert(comes.And(step.Q.Low(min(n, arch.PacketCycles)-1).Any()).Not(), "packets came too close together")
	cells.Busy(m, step.Q.Any())
	after = []hdl.Bit{comes}
	for i := range n {
		after = append(after, step.Q.Bit(i))
	}
	return after
}

// follow holds an item for the n cycles after it comes, and paces them.
// Items are at least [arch.PacketCycles] apart, so that many steps of the pipeline share one copy.
func follow[T any](m *hdl.Module, name string, in hdl.Flow[T], n int) (item T, after []hdl.Bit) {
	hdl.Require(n >= 2 && n <= arch.PacketCycles, "%s cannot be held for %d cycles", name, n)
	after = pace(m, name, in.Valid, n)
	return hdl.Capture(m, name, in.Valid, in.Data), after
}
