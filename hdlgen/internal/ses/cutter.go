package ses

import (
	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/cells"
	"github.com/uetnic/uetnic/hdlgen/internal/cms"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
)

// A Posting adds a message to a PDC's queue.
type Posting struct {
	Opens   hdl.Bit `doc:"It is the first of a new PDC."`
	Owner   cms.Candidate
	Message Message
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

// A Pass is a turn that cut no new packet, but concerns the ledger. It comes when a cut would.
type Pass struct {
	PDC     hdl.UInt
	Resends hdl.Bit `doc:"It was granted to a resend, and cost a full packet."`
	Starved hdl.Bit `doc:"The PDC has a packet but no credit."`
	Asks    hdl.Bit `doc:"And is to send a Credit request."`
}

// An Arrear is a lost packet that must wait for a turn of its PDC.
type Arrear struct {
	Takes  hdl.Bit `doc:"Instead, the PDC has a turn for its oldest."`
	First  hdl.Bit `doc:"No other of the PDC's waits."`
	Owner  cms.Candidate
	Offset hdl.UInt `doc:"Modulo the window."`
}

// ArrearShape is the shape of an Arrear.
func ArrearShape(p arch.Params) Arrear {
	return Arrear{Owner: cms.CandidateShape(p), Offset: arch.Index(p.PDCWindow)}
}

// A Retirement says that a PDC's oldest packet has ended.
type Retirement struct {
	PDC      hdl.UInt
	Failed   hdl.Bit `doc:"So has the PDC."`
	Last     hdl.Bit `doc:"So has a message."`
	Unwanted hdl.Bit `doc:"The target wants no more of the message in this slot."`
	Slot     hdl.UInt
}

// A Halt stops a PDC from cutting until one of its packets ends. It is a hint, which may be lost.
type Halt struct {
	PDC    hdl.UInt
	Failed hdl.Bit `doc:"Instead, the PDC has failed."`
	Wakes  hdl.Bit `doc:"Instead, it has nothing in flight and cannot ask for credit, so it is to speculate."`
}

// CutterInputs are the cutter's. Turns, Granted and Advice keep the times that package cms gives them.
type CutterInputs struct {
	Settings    arch.Settings
	Postings    hdl.Stream[Posting]
	Retirements hdl.Stream[Retirement]
	Halts       hdl.Stream[Halt]
	Arrears     hdl.Stream[Arrear]
	Grants      hdl.Stream[cms.Grant]
	Supply      Supply
	Turns       hdl.Flow[hdl.UInt]
	Granted     hdl.Bit
	Advice      cms.Advice
}

// CutterOutputs are the cutter's. A cut follows its turn by four cycles.
type CutterOutputs struct {
	Candidates hdl.Stream[cms.Joining]
	Room       hdl.Bit // a turn may start in the next cycle; one of a PDC that was reopened makes it a candidate again
	Offer      cms.Offer
	Cost       cms.Cost
	Cuts       hdl.Flow[Cut]
	Passes     hdl.Flow[Pass]
	Arrears    hdl.Flow[Arrear]    // those that came in and still matter, and their turns, in order
	Targets    hdl.Flow[cms.Grant] // the credit that each PDC asks for
}

type sendQueue struct {
	Destination hdl.UInt
	Queued      hdl.Bit  `doc:"A message waits."`
	Listed      hdl.Bit  `doc:"The scheduler knows of the PDC."`
	Astray      hdl.Bit  `doc:"But from its last life, and perhaps in another context."`
	Credited    hdl.Bit  `doc:"Its packets need receiver credit."`
	Owes        hdl.Bit  `doc:"Resends wait, and go before new packets."`
	Owed        hdl.UInt `doc:"How many."`
	Failed      hdl.Bit  `doc:"The PDC has failed, so messages end unsent."`
	Paused      hdl.Bit  `doc:"The target lacks room or is silent, so nothing is cut until a packet ends."`
	InFlight    hdl.UInt `doc:"Packets cut and not retired."`
	Tail        hdl.UInt `doc:"The newest message's slot."`
	Position    hdl.UInt `doc:"How much has been cut from the oldest message, in units of the least MTU."`
	Head        Message  `doc:"That message; its length is what remains."`
}

type cutting struct {
	PDC           hdl.UInt
	Granted, Last hdl.Bit
	Advance       hdl.Bit `doc:"Another message moves up to the head."`
	Starved, Asks hdl.Bit
	Length        hdl.UInt
	Before        sendQueue
}

// Cutter keeps a queue of messages for each PDC, and cuts one packet for each turn that is granted.
func Cutter(parent *hdl.Module, p arch.Params, in CutterInputs) CutterOutputs {
	m := parent.Child("cutter", "cutter", "Keeps each PDC's messages in a linked list, and cuts a packet from the oldest on each granted turn. "+
		"When that ends the message, a second event three cycles later moves the next one up, just in time for the next turn; "+
		"the same event pays for the packet under receiver credit. A turn goes to a resend first, if any waits.")
	s, granted := hdl.In(m, "settings", in.Settings), hdl.In(m, "granted", in.Granted)
	supply := hdl.In(m, "supply", in.Supply)
	message := in.Postings.Data.Message
	shape := sendQueue{Destination: arch.Index(p.Contexts()), InFlight: hdl.Bits(hdl.CountBits(p.PDCWindow)),
		Owed: hdl.Bits(hdl.CountBits(2 * p.PDCWindow)),
		Tail: message.Ticket.Slot, Position: PieceShape(p).Position, Head: message}
	cut := hdl.FlowWire(m, "cut", cutting{PDC: arch.Index(p.PDCs), Length: hdl.Bits(arch.LengthBits), Before: shape})
	listing := hdl.FlowWire(m, "listing", cms.Joining{Candidate: cms.CandidateShape(p)})
	candidates, room := cells.Queue(m, "candidates", listing, 16, 8)

	requests := queueEvents(m, in.into(m), hdl.NewFlow(cut.Valid, sequel{cut.Data.PDC, cut.Data.Advance, cut.Data.Granted.And(cut.Data.Before.Credited)}), room)
	pdcs := hdl.NewFlow(requests.Valid, requests.Data.Posting.Owner.PDC)
	table := cells.NewTable(m, "queues", shape, p.PDCs, pdcs)
	event, q := cells.Beside(m, "event", requests).Data, table.State
	posted := event.Posting.Message
	linked := hdl.NewFlow(table.Valid.And(event.Post, q.Queued), messageLink{q.Tail, posted}).Stage(m, "linked")
	behind := chain(m, p, linked, hdl.NewFlow(cut.Valid, cut.Data.Before.Head))

	left := q.Head.Length
	full := hdl.Delay(m, "full_payload", arch.FullPayload(s.MTU))
	stride := full.From(positionShift).Extend(q.Position.Width())
	fits := hdl.Let(m, "fits", Fits(s.MTU, left))
	last := hdl.Let(m, "last", q.Failed.Or(fits))
	only := hdl.Let(m, "only_message", q.Head.Ticket.Slot.Eq(q.Tail))
	means := hdl.Wire(m, "means", cms.Means{})
	offer, starved := makeOffer(m, q, supply, s.MTU, means.Solvent)
	starts := hdl.Let(m, "starts", event.Post.And(q.Queued.Not()).Or(event.Advance))
	opens, returns := event.Post.And(event.Posting.Opens), event.Turn.And(q.Astray)
	// An arrear may come after its packet has ended. And only those that have, unseen, could fill the count.
	owes := hdl.Let(m, "owes", event.Owe.And(q.InFlight.Any(), q.Failed.Not(), q.Owed.Top().Not()))
	forgives := hdl.Let(m, "forgives", event.Failed.Or(event.Retire.And(q.InFlight.Is(1))))
	stirs := event.Post.Or(event.Retire.And(q.Queued), owes, q.Credited.And(event.Grant.Or(event.Failed, event.Wakes)))
	lists := hdl.Let(m, "lists", q.Listed.Not().And(stirs).Or(returns))

	next := q
	next.Destination = hdl.Mux(event.Post, event.Posting.Owner.Destination, q.Destination)
	next.Queued = event.Post.Or(q.Queued)
	next.Listed = lists.Or(q.Listed.And(event.Turn.And(offer.Packet.Not()).Not()))
	next.Astray = hdl.Mux(opens, q.Listed, q.Astray.And(event.Turn.Not()))
	next.Credited = hdl.Mux(event.Post, s.Credited(p).And(posted.Manner.Unconnected().Not()), q.Credited)
	next.Owes, next.Owed = owes.Or(q.Owes.And(forgives.Not())), hdl.Only(forgives.Not(), hdl.Mux(owes, q.Owed.Plus(1), q.Owed))
	next.Failed = q.Failed.And(opens.Not()).Or(event.Failed)
	next.Paused = event.Retire.Not().And(q.Paused.Or(event.Pause.And(q.InFlight.Any())))
	next.Tail = hdl.Mux(event.Post, posted.Ticket.Slot, q.Tail)
	shortens := hdl.Let(m, "shortens", event.Retire.And(event.Unwanted, q.Head.Ticket.Slot.Eq(posted.Ticket.Slot)))
	next.Head = hdl.If(event.Advance, behind).ElseIf(starts, posted).Else(q.Head)
	next.Head.Length = hdl.Mux(shortens, left.Lit(0), next.Head.Length)
	next.InFlight = hdl.Mux(event.Retire, q.InFlight.Plus(-1), q.InFlight)
	next.Position = hdl.Mux(starts, q.Position.Lit(0), q.Position)

	after, resent := next, next
	after.Queued, after.Listed = offer.More, offer.More
	resent.Listed, resent.Owes, resent.Owed = offer.More, q.Owed.From(1).Any(), q.Owed.Plus(-1)
	after.InFlight, after.Position = q.InFlight.Plus(1), q.Position.Add(stride)
	after.Head.Length = hdl.Cat(left.From(positionShift).Sub(stride), left.Low(positionShift))
	next = choose(m, event.Turn, granted, hdl.Mux(q.Owes, resent, after), next)
	next = table.Update(next)

	listing.Drive(hdl.NewFlow(table.Valid.And(lists), cms.Joining{Opens: opens.Or(returns), Candidate: cms.Candidate{Destination: next.Destination, PDC: table.Index}}).Stage(m, "listed"))
	payload := hdl.Mux(fits.And(q.Owes.Not()), left.Low(arch.LengthBits), full)
	cut.Drive(cells.Stage(m, "turned", hdl.NewFlow(table.Valid.And(event.Turn),
		cutting{table.Index, granted, last, granted.And(last, only.Not(), q.Owes.Not()), starved, starved.And(means.Asks), payload, q})))

	// No rcvd_bytes would return what a packet without a PDC took from the window.
	c, zero := cut.Data, hdl.Zero(arch.LengthBits)
	head := c.Before.Head
	piece := Piece{head.Ticket, head.Manner, c.Before.Position, c.Last, c.Length}
	overhead := hdl.Capture(m, "overhead", table.Valid.And(event.Turn), s.NominalBytes(q.Head.Manner.Headroom.Extend(arch.LengthBits)))
	cost := hdl.Let(m, "cost", cms.Cost{Payload: hdl.Mux(c.Before.Failed, zero, c.Length),
		Nominal: hdl.If(c.Before.Owes, cms.FullPacket(m, s.MTU)).ElseIf(c.Before.Failed.Or(head.Manner.Unconnected()), zero).Else(piece.Payload().Add(overhead))})
	advice := hdl.In(m, "advice", in.Advice)
	funds, targets := credit(m, p, s, pdcs, cms.Dealing{Opens: opens, Wakes: event.Post.And(q.Queued.Not(), q.InFlight.Any().Not()).Or(event.Wakes),
		Needs: event.Post.Or(owes),
		Hears: event.Retire.Or(owes), Starves: event.Turn.And(starved), Pays: event.Pay, Granted: event.Grant,
		Cost: hdl.Capture(m, "price", cut.Valid, cost.Nominal), Credit: event.Number}, cut, advice.Window)
	hdl.Drive(means, funds)

	// An arrear keeps its place among the turns.
	owing := hdl.NewFlow(table.Valid.And(owes.Or(event.Turn.And(q.Owes))), Arrear{Takes: event.Turn, First: q.Owes.Not(),
		Owner: cms.Candidate{Destination: q.Destination, PDC: table.Index}, Offset: event.Number.Low(hdl.IndexBits(p.PDCWindow))}).Stage(m, "owing")
	resends := hdl.Let(m, "resends", c.Granted.And(c.Before.Owes))
	made := Cut{Owner: cms.Candidate{Destination: c.Before.Destination, PDC: c.PDC}, Void: c.Before.Failed, Nominal: cost.Nominal,
		AckNow: asksForAck(m, p, c, supply, advice, c.Before.Credited.And(means.Scant)), Piece: piece, Address: head.Address.Add(piece.Offset().Extend(64))}
	return CutterOutputs{
		Candidates: candidates.OutOf(m, "candidate"),
		Room:       hdl.Out(m, "room", room),
		Offer:      hdl.Out(m, "offer", offer),
		Cost:       hdl.Out(m, "cost", cost),
		Cuts:       hdl.NewFlow(cut.Valid.And(c.Granted, c.Before.Owes.Not()), made).Stage(m, "packet").OutOf(m, "cut"),
		Passes: hdl.NewFlow(cut.Valid.And(resends.Or(c.Before.Credited.And(c.Granted.Not()))), Pass{c.PDC, resends, c.Starved, c.Asks}).
			Stage(m, "pass").OutOf(m, "pass"),
		Arrears: owing.If(owing.Data.Takes.Not().Or(c.Granted)).OutOf(m, "owing"),
		Targets: targets.OutOf(m, "target"),
	}
}

// credit keeps the PDCs' wallets in step with their queues, if the core has receiver credit.
func credit(m *hdl.Module, p arch.Params, s arch.Settings, pdcs hdl.Flow[hdl.UInt], dealing cms.Dealing, cut hdl.Flow[cutting], window hdl.UInt) (cms.Means, hdl.Flow[cms.Grant]) {
	if !p.RCCC {
		return hdl.ZeroOf(cms.Means{}), hdl.NewFlow(hdl.False, hdl.ZeroOf(cms.GrantShape(p)))
	}
	const requestShift = 4 // a read's requests take no more than about a 16th of its bytes
	q := cut.Data.Before
	left := hdl.Mux(q.Head.Manner.Read, q.Head.Length.Shr(requestShift), q.Head.Length)
	need := cms.Need{Plenty: q.Queued.And(q.Head.Ticket.Slot.Ne(q.Tail)), Bytes: hdl.Only(q.Queued, left), Resends: q.Owed, Window: window}
	return cms.Wallet(m, p, cms.WalletInputs{MTU: s.MTU, Requests: pdcs.If(s.RCCC), Dealing: dealing, Needs: hdl.NewFlow(cut.Valid.And(q.Credited), need)})
}

// makeOffer is a module of its own so that synthesis keeps it shallow, since the scheduler decides in the same cycle.
func makeOffer(parent *hdl.Module, q sendQueue, supply Supply, mtu hdl.UInt, solvent hdl.Bit) (offer cms.Offer, starved hdl.Bit) {
	m := parent.Child("offering", "cutter_offer", "A PDC's answer to its turn. Purely combinational.")
	q, supply = hdl.In(m, "state", q), hdl.In(m, "supply", supply)
	broke := hdl.Let(m, "broke", q.Credited.And(hdl.In(m, "solvent", solvent).Not(), q.Failed.Not()))
	fresh := q.Queued.And(q.InFlight.Top().Not(), q.Failed.Or(q.Paused.Not().And(supply.allows(q.InFlight, q.Head.Manner))))
	last := q.Failed.Or(Fits(hdl.In(m, "mtu", mtu), q.Head.Length))
	return hdl.Out(m, "offer", cms.Offer{Packet: fresh.Or(q.Owes).And(broke.Or(q.Astray).Not()), Free: q.Failed,
			More:    hdl.Mux(q.Owes, q.Queued.Or(q.Owed.From(1).Any()), last.And(q.Head.Ticket.Slot.Eq(q.Tail)).Not()),
			Blocked: supply.Reserved.And(q.Head.Manner.Response.Or(q.Failed, q.Owes).Not())}),
		hdl.Out(m, "starved", broke.And(q.Queued.Or(q.Owes), q.Astray.Not()))
}

// choose is a module of its own so that synthesis keeps it shallow, since the grant comes late in its cycle.
func choose(parent *hdl.Module, turn, granted hdl.Bit, cut, uncut sendQueue) sendQueue {
	m := parent.Child("choice", "cutter_choice", "A queue with or without a packet cut from it. Purely combinational.")
	cuts := hdl.In(m, "turn", turn).And(hdl.In(m, "granted", granted))
	cut, next := hdl.In(m, "cut", cut), hdl.In(m, "uncut", uncut)
	next.Queued, next.Listed = hdl.Mux(cuts, cut.Queued, next.Queued), hdl.Mux(cuts, cut.Listed, next.Listed)
	next.InFlight, next.Position = hdl.Mux(cuts, cut.InFlight, next.InFlight), hdl.Mux(cuts, cut.Position, next.Position)
	next.Owes, next.Owed = hdl.Mux(cuts, cut.Owes, next.Owes), hdl.Mux(cuts, cut.Owed, next.Owed)
	next.Head.Length = hdl.Mux(cuts, cut.Head.Length, next.Head.Length)
	return hdl.Out(m, "next", next)
}

// asksForAck sets ar where the receiver might otherwise sit on it. Asking whenever the window fills
// would, over time, split the window into ever smaller groups, each with an ACK of its own. A read is answered by
// its data, beside which an ACK for each request would cost 3% of the link; and read data has no messages to end,
// unless so little is in flight that its turns must be far apart.
func asksForAck(parent *hdl.Module, p arch.Params, c cutting, supply Supply, advice cms.Advice, scant hdl.Bit) hdl.Bit {
	inFlight, manner := c.Before.InFlight, c.Before.Head.Manner
	carries := manner.Read.Not()
	few := arch.InRange(inFlight, cms.AckedAnyway)
	asks := c.Last.And(manner.Response.And(c.Advance, few.Not()).Not()).Or(carries.And(supply.Scarce.Or(scant, inFlight.Is(p.PDCWindow-1))))
	m := parent.Child("asking", "cutter_asking", "Whether a packet asks for an ACK. Purely combinational, and a module of its own since the advice comes late.")
	advice = hdl.In(m, "advice", advice)
	stalls := advice.Stalls.Or(advice.Waiting.And(hdl.In(m, "few", few)))
	return hdl.Out(m, "ack_now", hdl.In(m, "asks", asks).Or(hdl.In(m, "carries", carries).And(stalls)))
}
