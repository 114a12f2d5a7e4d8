// Package responder does all that follows a packet's placement.
//
//	placed > wait for its atomic > take its turn +> ACK, NACK or RUDI response
//	                                             +> events for the host
//	                                             +> a duty or a delivery for the send half
//	                                             +> a RUDI read's data
//
// Admission has decided everything but whether the DMA works. Packets take their turns strictly in order, since
// ACKs are cumulative. A turn may wait for host memory or the send half, but never for the link.
package responder

import (
	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/cms/rccc"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
	"github.com/uetnic/uetnic/hdlgen/internal/ses/target"
	"github.com/uetnic/uetnic/hw/abi"
)

// Inputs are what the responder takes from the rest of the core.
type Inputs struct {
	Now      hdl.UInt
	Stores   hdl.Flow[arch.Store]
	Kept     hdl.Bit                          // a packet entered the receive buffer
	Placed   hdl.Stream[arch.Placed[Pending]] // one for each such packet, in order
	Nacks    hdl.Flow[Nack]
	Ended    hdl.Flow[hdl.UInt]               // PDCs of peers that are over; all may end in one burst
	Scarce   hdl.Bit                          // someone has just been found to lack a PDC
	Outcomes hdl.Stream[target.Outcome]       // one for each atomic; unused without atomics
	Noted    hdl.Stream[arch.Placed[hdl.Bit]] // one for each event
	Loaded   hdl.Stream[arch.Fetched[Parcel]] // one for each load
	Beats    hdl.Stream[arch.Beat]            // the beats of each load
	Grants   hdl.Stream[rccc.Grant]           // unused without RCCC
}

// Outputs are what the responder gives to the rest of the core.
type Outputs struct {
	Answers    hdl.Stream[arch.Short]    // ACKs, NACKs, Credits, and RUDI responses without data
	Atomics    hdl.Stream[target.Atomic] // the zero value without atomics
	Events     hdl.Stream[arch.Note[hdl.Bit]]
	Duties     hdl.Stream[arch.Duty]
	Over       hdl.Bit // the end of a PDC has joined the duties
	Deliveries hdl.Flow[arch.Delivery]
	Settled    hdl.Bit // once for each kept packet, in order, after its placement and any delivery
	Loads      hdl.Stream[arch.Load[Parcel]]
	Packets    arch.Outbound // RUDI responses with data
}

// New builds the responder.
func New(parent *hdl.Module, p arch.Params, in Inputs) Outputs {
	m := parent.Child("responder", "pds_responder", "Does all that follows a packet's placement, in the order of arrival: "+
		"its atomic, its answer, its events, and what it means for a read. Nothing here waits for the link: "+
		"a full queue costs an answer, and is counted.")
	now, stores, kept := hdl.In(m, "now", in.Now.Low(StampBits)), in.Stores.Into(m, "store"), hdl.In(m, "kept", in.Kept)
	nacks := in.Nacks.Into(m, "nack")

	var out Outputs
	var next oldest
	if placed := in.Placed.Into(m, "placed"); p.Atomics {
		next, out.Atomics = awaitAtomics(m, placed, in.Outcomes.Into(m, "outcome"))
		out.Atomics = out.Atomics.OutOf(m, "atomic")
	} else {
		next = awaitNothing(m, placed)
	}
	free := hdl.Wire(m.Note("A turn that starts now finds room for all that it may cause."), "free", hdl.Bit{})
	over := hdl.FlowWire(m, "over", arch.Index(p.PDCs))
	t := takeTurns(m, p, next, free, over)

	if p.RCCC {
		in.Grants = in.Grants.Into(m, "grant")
	}
	answers, unanswered := answer(m, p, now, t, respond(m, p, t), nacks, in.Grants, hdl.In(m, "scarce", in.Scarce), over)
	events, eventsFit, writes := post(m, p, t, stores, in.Noted.Into(m, "noted"))
	duties, dutiesFit, ends := assign(m, p, t, kept, in.Ended.Into(m, "ended"))
	deliveries, settled := deliver(m, t)
	lane := serveReads(m, p, t, in.Loaded.Into(m, "loaded"), in.Beats.Into(m, "loaded_beat"))
	fence(m, stores, passage{In: kept, Out: t.ends}, writes, lane.reads)

	over.Drive(ends)
	hdl.Drive(free, eventsFit.And(dutiesFit, nacks.Valid.Not()))
	arch.Count(m, "answers_dropped", unanswered.Or(lane.dropped))

	out.Answers, out.Events, out.Duties = answers.OutOf(m, "answer"), events.OutOf(m, "note"), duties.OutOf(m, "duty")
	out.Deliveries, out.Settled = deliveries.OutOf(m, "delivery"), hdl.Out(m, "settled", settled)
	out.Over = hdl.Out(m, "over", ends.Valid)
	out.Loads, out.Packets = lane.loads.OutOf(m, "load"), lane.packets.OutOf(m, "packet")
	return out
}

func (e Envelope) is(mode abi.Mode) hdl.Bit { return e.Mode.Is(int(mode)) }
