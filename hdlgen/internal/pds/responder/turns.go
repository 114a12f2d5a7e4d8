package responder

import (
	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/cells"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
	"github.com/uetnic/uetnic/hdlgen/internal/ses/target"
	"github.com/uetnic/uetnic/hw/abi"
)

// atomicsInFlight is the most packets from the oldest atomic that has not ended to the newest that has begun.
const atomicsInFlight = 32

// oldest is the next packet for which all DMA has ended.
type oldest struct {
	packet hdl.Stream[Pending]
	result target.Outcome // Failed is of its placement or its atomic
}

func awaitNothing(m *hdl.Module, placed hdl.Stream[arch.Placed[Pending]]) oldest {
	held := cells.Hold(m, "oldest", placed)
	return oldest{hdl.Carry(held, held.Data.Meta), target.Outcome{Failed: held.Data.Failed, Old: hdl.Zero(64)}}
}

func awaitAtomics(parent *hdl.Module, placed hdl.Stream[arch.Placed[Pending]], outcomes hdl.Stream[target.Outcome]) (oldest, hdl.Stream[target.Atomic]) {
	m := parent.Child("atomics", "pds_await_atomics", "Starts each atomic as soon as its packet is placed, so that "+
		"many overlap. That packet, and all behind it, then wait for the outcome.")
	placed, outcomes = placed.Into(m, "placed"), outcomes.Into(m, "outcome")
	isAtomic := func(p Pending) hdl.Bit { return p.Live.And(p.Action.Atomic) }

	newest := placed.Data.Meta
	started := hdl.NewStream(m, "started", placed.Fire().And(isAtomic(newest)), target.Atomic{
		Kind: newest.Atomic, Address: newest.Address, Compare: newest.Summary.MatchBits, Operand: newest.Summary.HeaderData})
	atomics := cells.Hold(m, "atomic", started)
	// The queue's output holds one too, which the slack makes up for.
	waiting, room := cells.Queue(m, "waiting", placed.Taken(), atomicsInFlight, 2)
	placed.Accept(room.And(started.Ready))

	needs := hdl.Let(m, "needs_outcome", isAtomic(waiting.Data.Meta))
	ready := waiting.Gate(m, "complete", needs.Not().Or(outcomes.Valid))
	outcomes.Accept(ready.Ready.And(needs, waiting.Valid))
	result := target.Outcome{Failed: waiting.Data.Failed.Or(needs.And(outcomes.Data.Failed)), Old: outcomes.Data.Old}
	return oldest{hdl.Carry(ready, ready.Data.Meta).OutOf(m, "oldest"), hdl.Out(m, "result", result)}, atomics.OutOf(m, "atomic")
}

// A fate is what DMA did to a packet and its PDC.
type fate struct {
	Failed hdl.Bit `doc:"Its write or its atomic failed."`
	Breaks hdl.Bit `doc:"And that breaks its PDC."`
	Late   hdl.Bit `doc:"Its PDC was broken before it came."`
}

func (f fate) broken() hdl.Bit { return f.Breaks.Or(f.Late) }

// A turn is the two cycles in which a packet is handled. Its fate is known in the second.
type turn struct {
	starts, ends hdl.Bit
	packet       Pending
	result       target.Outcome
	fate         fate
}

func (t turn) into(m *hdl.Module) turn {
	return turn{hdl.In(m, "turn_starts", t.starts), hdl.In(m, "turn_ends", t.ends), hdl.In(m, "packet", t.packet),
		hdl.In(m, "result", t.result), hdl.In(m, "fate", t.fate)}
}

// acts holds in the second cycle of a turn whose packet has a meaning.
func (t turn) acts() hdl.Bit { return t.ends.And(t.packet.Live) }

// takeTurns starts a turn when free holds. Over names PDCs that have had their last turn, in cycles in which none ends.
func takeTurns(parent *hdl.Module, p arch.Params, next oldest, free hdl.Bit, over hdl.Flow[hdl.UInt]) turn {
	m := parent.Child("turns", "pds_turns", "Gives each packet a turn of two cycles, and knows which PDCs are broken.\n\n"+
		"A write that failed is already marked as received. So that no ACK ever covers it, its PDC is broken from "+
		"then on. A fetch has a guaranteed response that can carry the error, and read data has a delivery, so those break nothing.")
	in, failed := next.packet.Into(m, "oldest"), hdl.In(m, "failed", next.result.Failed)
	free, over = hdl.In(m, "free", free), over.Into(m, "over")
	ends := hdl.Reg(m, "ends", hdl.False)
	starts := hdl.Let(m, "starts", in.Valid.And(free, ends.Q.Not()))
	ends.Next(starts)
	in.Accept(ends.Q)

	packet, from := in.Data, in.Data.From
	connected := from.Envelope.is(abi.ModeRUD).Or(from.Envelope.is(abi.ModeROD))
	peers := hdl.Let(m.Note("The packet is on a PDC that a peer opened."), "peers",
		packet.Live.And(from.Known, connected, packet.Ack.Homeward.Or(packet.Action.Delivers).Not()))
	flags := hdl.NewRAM(m, "broken_pdcs", hdl.Bit{}, p.PDCs, hdl.Distributed)
	f := hdl.Capture(m, "fate", starts, fate{
		Failed: failed,
		Breaks: peers.And(failed, packet.Action.Fetches.Not()),
		Late:   peers.And(flags.Peek("was_broken", from.Index), packet.Opens.Not()),
	})
	sweep := cells.Sweep(m, "sweep", p.PDCs)
	m.Assert(starts.And(sweep.Valid).Not(), "a turn came while the tables were being cleared")
	flags.Write(sweep.Valid.Or(over.Valid, ends.Q.And(peers)), hdl.If(sweep.Valid, sweep.Data).ElseIf(ends.Q, from.Index).Else(over.Data),
		ends.Q.And(f.broken()))
	return turn{hdl.Out(m, "starts", starts), hdl.Out(m, "ends", ends.Q), next.packet.Data, next.result, hdl.Out(m, "fate", f)}
}
