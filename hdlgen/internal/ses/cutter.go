// Package ses is the semantic sublayer: it cuts messages into packets, and checks and places those that arrive.
package ses

import (
	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/cells"
	"github.com/uetnic/uetnic/hdlgen/internal/cms"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
	"github.com/uetnic/uetnic/hw/abi"
)

// positionShift turns a packet's position in its message into a byte offset.
var positionShift = hdl.IndexBits(abi.MinMTU)

// A Message is the data of one operation.
type Message struct {
	Ticket          arch.Ticket
	Length, Address hdl.UInt
}

// A Posting adds a message to a PDC's queue.
type Posting struct {
	Opens   hdl.Bit `doc:"It is the first of a new PDC."`
	Owner   cms.Candidate
	Message Message
}

// A Piece is one packet's part of a message.
type Piece struct {
	Ticket   arch.Ticket
	Position hdl.UInt `doc:"Its offset in the message, in units of the least MTU."`
	Last     hdl.Bit
	Length   hdl.UInt
}

// PieceShape is the shape of a Piece.
func PieceShape(p arch.Params) Piece {
	return Piece{Ticket: p.TicketShape(), Position: hdl.Bits(32 - positionShift), Length: hdl.Bits(arch.LengthBits)}
}

// A Cut is a new packet.
type Cut struct {
	Owner   cms.Candidate
	Void    hdl.Bit `doc:"The PDC has failed. This stands for the rest of its message, and is not sent."`
	AckNow  hdl.Bit
	Nominal hdl.UInt
	Piece   Piece
	Address hdl.UInt
}

// A Retirement says that a PDC's oldest packet has ended.
type Retirement struct {
	PDC    hdl.UInt
	Failed hdl.Bit `doc:"So has the PDC."`
	Last   hdl.Bit `doc:"So has a message."`
}

// CutterInputs are the cutter's. Turns, Granted and Advice keep the times that package cms gives them.
type CutterInputs struct {
	Settings    arch.Settings
	Postings    hdl.Stream[Posting]
	Retirements hdl.Stream[Retirement]
	Turns       hdl.Flow[hdl.UInt]
	Granted     hdl.Bit
	Advice      cms.Advice
}

// CutterOutputs are the cutter's. A cut follows its turn by four cycles.
type CutterOutputs struct {
	Candidates hdl.Stream[cms.Candidate]
	Offer      cms.Offer
	Cost       cms.Cost
	Cuts       hdl.Flow[Cut]
}

type sendQueue struct {
	Destination hdl.UInt
	Queued      hdl.Bit  `doc:"A message waits."`
	Listed      hdl.Bit  `doc:"The scheduler knows of the PDC."`
	Failed      hdl.Bit  `doc:"The PDC has failed, so messages end unsent."`
	InFlight    hdl.UInt `doc:"Packets cut and not retired."`
	Tail        hdl.UInt `doc:"The newest message's slot."`
	Position    hdl.UInt `doc:"How much has been cut from the oldest message, in units of the least MTU."`
	Head        Message  `doc:"That message; its length is what remains."`
}

type queueEvent struct {
	Turn, Advance, Post, Retire, Failed hdl.Bit
	Posting                             Posting
}

type cutting struct {
	PDC           hdl.UInt
	Granted, Last hdl.Bit
	Advance       hdl.Bit `doc:"Another message moves up to the head."`
	Cost          cms.Cost
	Before        sendQueue
}

type messageLink struct {
	From hdl.UInt
	To   Message
}

// Cutter keeps a queue of messages for each PDC, and cuts one packet for each turn that is granted.
func Cutter(parent *hdl.Module, p arch.Params, in CutterInputs) CutterOutputs {
	m := parent.Child("cutter", "cutter", "Keeps each PDC's messages in a linked list, and cuts a packet from the oldest on each granted turn. "+
		"When that ends the message, a second event three cycles later moves the next one up, just in time for the next turn.")
	s, granted := hdl.In(m, "settings", in.Settings), hdl.In(m, "granted", in.Granted)
	message := in.Postings.Data.Message
	shape := sendQueue{Destination: arch.Index(p.Destinations), InFlight: hdl.Bits(hdl.CountBits(p.PDCWindow)),
		Tail: message.Ticket.Slot, Position: PieceShape(p).Position, Head: message}
	cut := hdl.FlowWire(m, "cut", cutting{PDC: arch.Index(p.PDCs), Cost: cms.CostShape(), Before: shape})
	listing := hdl.FlowWire(m, "listing", cms.CandidateShape(p))
	candidates, room := cells.Queue(m, "candidates", listing, 16, 5)

	requests := queueEvents(m, in, hdl.NewFlow(cut.Valid.And(cut.Data.Advance), cut.Data.PDC), room)
	table := cells.NewTable(m, "queues", shape, p.PDCs, hdl.NewFlow(requests.Valid, requests.Data.Posting.Owner.PDC))
	event, q := cells.Beside(m, "event", requests).Data, table.State
	posted := event.Posting.Message
	links := hdl.NewRAM(m.Note("For a queued message's slot, the message behind it."), "links", message, p.WorkSlots, cells.StyleFor(p.WorkSlots))
	behind := hdl.Capture(m, "next_message", hdl.Delay(m, "link_read", cut.Valid), links.Read("behind_head", cut.Valid, cut.Data.Before.Head.Ticket.Slot))

	left := q.Head.Length
	full := hdl.Delay(m, "full_payload", arch.FullPayload(s.MTU))
	stride := full.From(positionShift).Extend(q.Position.Width())
	fits := hdl.Let(m, "fits", arch.ByMTU(s.MTU, func(bytes int) hdl.Bit {
		n := hdl.IndexBits(bytes)
		return left.From(n + 1).Any().Not().And(left.Bit(n).And(left.Low(n).Any()).Not())
	}))
	last := hdl.Let(m, "last", q.Failed.Or(fits))
	only := hdl.Let(m, "only_message", q.Head.Ticket.Slot.Eq(q.Tail))
	offer := hdl.Let(m, "offer", cms.Offer{Packet: q.Queued.And(q.InFlight.Top().Not()), More: last.And(only).Not(), Free: q.Failed})
	cuts := hdl.Let(m, "cuts", event.Turn.And(granted))
	starts := hdl.Let(m, "starts", event.Post.And(q.Queued.Not()).Or(event.Advance))
	lists := hdl.Let(m, "lists", q.Listed.Not().And(event.Post.Or(event.Retire.And(q.Queued))))

	next := q
	next.Destination = hdl.Mux(event.Post, event.Posting.Owner.Destination, q.Destination)
	next.Queued = event.Post.Or(q.Queued.And(cuts.And(offer.More.Not()).Not()))
	next.Listed = lists.Or(q.Listed.And(event.Turn.And(offer.Packet.Not().Or(granted.And(offer.More.Not()))).Not()))
	next.Failed = q.Failed.And(event.Post.And(event.Posting.Opens).Not()).Or(event.Retire.And(event.Failed))
	next.InFlight = hdl.If(cuts, q.InFlight.Plus(1)).ElseIf(event.Retire, q.InFlight.Plus(-1)).Else(q.InFlight)
	next.Tail = hdl.Mux(event.Post, posted.Ticket.Slot, q.Tail)
	next.Position = hdl.If(cuts, q.Position.Add(stride)).ElseIf(starts, q.Position.Lit(0)).Else(q.Position)
	next.Head = hdl.If(event.Advance, behind).ElseIf(starts, posted).Else(q.Head)
	next.Head.Length = hdl.Mux(cuts, hdl.Cat(left.From(positionShift).Sub(stride), left.Low(positionShift)), next.Head.Length)
	next = table.Update(next)

	linked := hdl.NewFlow(table.Valid.And(event.Post, q.Queued), messageLink{q.Tail, posted}).Stage(m, "linked")
	links.Write(linked.Valid, linked.Data.From, linked.Data.To)
	listing.Drive(hdl.NewFlow(table.Valid.And(lists), cms.Candidate{Destination: next.Destination, PDC: table.Index}).Stage(m, "listed"))
	payload := hdl.Mux(fits, left.Low(arch.LengthBits), full)
	cut.Drive(cells.Stage(m, "turned", hdl.NewFlow(table.Valid.And(event.Turn),
		cutting{table.Index, granted, last, granted.And(last, only.Not()), cms.Cost{Payload: payload, Nominal: payload.Plus(arch.RequestBytes)}, q})))

	c, zero := cut.Data, hdl.Zero(arch.LengthBits)
	cost := hdl.Let(m, "cost", cms.Cost{Payload: hdl.Mux(c.Before.Failed, zero, c.Cost.Payload),
		Nominal: hdl.Mux(c.Before.Failed, zero, s.NominalBytes(c.Cost.Nominal))})
	return CutterOutputs{
		Candidates: candidates.OutOf(m, "candidate"),
		Offer:      hdl.Out(m, "offer", offer),
		Cost:       hdl.Out(m, "cost", cost),
		Cuts:       hdl.NewFlow(cut.Valid.And(c.Granted), packet(p, c, cost, hdl.In(m, "advice", in.Advice))).Stage(m, "packet").OutOf(m, "cut"),
	}
}

// packet describes the packet that a turn cut.
//
// It asks for an ACK where the receiver might otherwise sit on it. Asking whenever the window fills
// would, over time, split the window into ever smaller groups, each with an ACK of its own.
func packet(p arch.Params, c cutting, cost cms.Cost, advice cms.Advice) Cut {
	q := c.Before
	few := q.InFlight.Lt(q.InFlight.Lit(cms.AckedAnyway))
	address := q.Head.Address.Add(q.Position.AppendZeros(positionShift).Extend(64))
	return Cut{
		Owner: cms.Candidate{Destination: q.Destination, PDC: c.PDC}, Void: q.Failed, Nominal: cost.Nominal,
		AckNow: c.Last.Or(advice.Stalls, advice.Waiting.And(few), q.InFlight.Is(p.PDCWindow-1)),
		Piece:  Piece{q.Head.Ticket, q.Position, c.Last, cost.Payload}, Address: address,
	}
}

// queueEvents merges all that touches a queue. Turns and advances keep fixed times; the rest fills in.
func queueEvents(m *hdl.Module, in CutterInputs, advances hdl.Flow[hdl.UInt], room hdl.Bit) hdl.Flow[queueEvent] {
	postings, retirements, turns := in.Postings.Into(m, "posting"), in.Retirements.Into(m, "retirement"), in.Turns.Into(m, "turn")
	blank := queueEvent{hdl.False, hdl.False, hdl.False, hdl.False, hdl.False, postings.Data}
	post, retire, timed := blank, blank, blank
	post.Post = hdl.True
	retire.Retire, retire.Failed, retire.Posting.Owner.PDC = hdl.True, retirements.Data.Failed, retirements.Data.PDC
	timed.Turn, timed.Advance, timed.Posting.Owner.PDC = turns.Valid, advances.Valid, hdl.Mux(turns.Valid, turns.Data, advances.Data)
	others := cells.Alternate(m, "other_event", hdl.Carry(postings, post), hdl.Carry(retirements, retire))
	return cells.Fill(m, "request", hdl.NewFlow(turns.Valid.Or(advances.Valid), timed), others.Gate(m, "admitted", room))
}
