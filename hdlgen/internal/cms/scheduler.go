// Package cms is congestion management: which PDC may send a packet, and when.
package cms

import (
	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/cells"
	"github.com/uetnic/uetnic/hdlgen/internal/cms/nscc"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
	"github.com/uetnic/uetnic/hw/abi"
)

const (
	// FlightBits holds the nominal bytes in flight toward one destination: a window and a packet more.
	FlightBits = 25
	// AckedAnyway is how many full packets in flight on a PDC make the receiver ACK without being asked.
	AckedAnyway = 4
	// mostOverhead is the most that a packet counts for in a window, beside its payload.
	mostOverhead = arch.RequestBytes + 8 + 40 + 16 + 16
	// dueFraction is the bits of a cycle that the rate limiter keeps.
	dueFraction = 8
)

// A Candidate is a PDC that has something to send, and its congestion context.
type Candidate struct {
	Destination, PDC hdl.UInt
}

// CandidateShape is the shape of a Candidate.
func CandidateShape(p arch.Params) Candidate {
	return Candidate{Destination: arch.Index(p.Contexts()), PDC: arch.Index(p.PDCs)}
}

// A Joining makes a PDC a candidate.
type Joining struct {
	Opens     hdl.Bit `doc:"The PDC is new."`
	Candidate Candidate
}

// FullPacket is the most that a packet counts for in a window, from a register.
func FullPacket(m *hdl.Module, mtu hdl.UInt) hdl.UInt {
	return hdl.Delay(m.Note("The most that a packet counts for in a window."), "full_packet", arch.FullPayload(mtu).Plus(mostOverhead))
}

// ResponseContext is the congestion context of a PDC's read data.
func ResponseContext(p arch.Params, pdc hdl.UInt) hdl.UInt {
	return hdl.Cat(hdl.True, pdc.Extend(hdl.IndexBits(p.Contexts())-1))
}

// An Offer is a PDC's answer to its turn.
type Offer struct {
	Packet  hdl.Bit `doc:"It has a packet to send."`
	More    hdl.Bit `doc:"And another after that."`
	Free    hdl.Bit `doc:"The packet will never leave the card, so no limit holds it back."`
	Blocked hdl.Bit `doc:"No tracker is free for it, so it goes to the back of the line."`
}

// A Cost is what a granted packet counts for.
type Cost struct {
	Payload hdl.UInt `doc:"Against the rate."`
	Nominal hdl.UInt `doc:"Against the window."`
}

// CostShape is the shape of a Cost.
func CostShape() Cost {
	return Cost{Payload: hdl.Bits(arch.LengthBits), Nominal: hdl.Bits(arch.LengthBits)}
}

// Advice helps a PDC decide whether a granted packet should ask for an ACK.
type Advice struct {
	Stalls  hdl.Bit  `doc:"More packets, which would draw an ACK unasked, may not follow for long."`
	Waiting hdl.Bit  `doc:"The next packet must wait for the window, or for other PDCs."`
	Window  hdl.UInt `doc:"Less a full packet."`
}

// A Release returns bytes to a window. They wrap, so it can take some too.
type Release struct {
	Destination, Bytes hdl.UInt
}

// ReleaseShape is the shape of a Release.
func ReleaseShape(p arch.Params) Release {
	return Release{Destination: arch.Index(p.Contexts()), Bytes: hdl.Bits(FlightBits)}
}

// Inputs are the scheduler's. Offer and Cost follow a turn by two and three cycles.
type Inputs struct {
	Now                 hdl.UInt
	MTU, ResponseWindow hdl.UInt // the settings
	Stores              hdl.Flow[arch.Store]
	Candidates          hdl.Stream[Joining] // a PDC comes again only after it has made an offer without a packet, or sent its last
	Releases            hdl.Stream[Release]
	Windows             hdl.Stream[nscc.Window]
	Restarting          hdl.Flow[hdl.UInt] // a context whose new windows are void
	Room                hdl.Bit            // a turn may start
	Offer               Offer
	Cost                Cost
}

// Outputs are the scheduler's. Granted and Advice follow a turn by two and three cycles.
type Outputs struct {
	Turns   hdl.Flow[hdl.UInt] // PDCs, at least arch.PacketCycles apart
	Granted hdl.Bit
	Advice  Advice
	Gauges  hdl.Flow[Gauge]
	Alarm   hdl.Flow[hdl.UInt]
}

type limits struct {
	Threshold hdl.UInt `doc:"The window less a full packet: the most in flight at which another may leave."`
	ByteTime  hdl.UInt
	Burst     hdl.UInt
}

type congestionContext struct {
	Limits   limits
	InFlight hdl.UInt
	Running  hdl.Bit  `doc:"Its token exists."`
	Parked   hdl.Bit  `doc:"The token waits here for the window."`
	Current  hdl.UInt `doc:"The parked token's PDC."`
	Others   hdl.Bit  `doc:"More PDCs wait for a turn, in a linked list."`
	Head     hdl.UInt
	Tail     hdl.UInt
	Due      hdl.UInt `doc:"When the rate allows the next packet, with 8 bits of fraction."`
}

type contextEvent struct {
	Turn, Settle, Join, Release hdl.Bit
	Resize                      hdl.Bit `doc:"It sets the window."`
	Configure                   hdl.Bit `doc:"It sets the rate."`
	Token                       Candidate
	Bytes                       hdl.UInt
	Limits                      limits
}

// A turnResult is what the cycles after a turn need from it.
type turnResult struct {
	Granted, Advance hdl.Bit
	Destination      hdl.UInt
	Before           congestionContext
}

// A settlement is the part of a turn that takes longer than one cycle to work out.
type settlement struct {
	Granted, Advance hdl.Bit
	Nominal          hdl.UInt
	Head             hdl.UInt
	Start, Duration  hdl.UInt
}

type link struct {
	From, To hdl.UInt
}

// Schedule gives turns to PDCs, within the window and rate of each one's destination.
func Schedule(parent *hdl.Module, p arch.Params, in Inputs) Outputs {
	m := parent.Child("scheduler", "scheduler", "Chooses the PDC that sends next. Each congestion context with work has one token, "+
		"which names its current PDC. Tokens take turns, a packet each, and so do the PDCs of a context. A token "+
		"whose window is full parks in its context until bytes are released; one that is ahead of its rate sleeps in an alarm.\n\n"+
		"A turn brings up the context and the PDC's queue in the same cycle, so both agree on the grant. "+
		"Three cycles later a second event settles its cost, just in time for the next turn.")
	now := hdl.In(m, "now", in.Now)
	fullPacket := FullPacket(m, hdl.In(m, "mtu", in.MTU))
	usual := hdl.In(m, "usual_window", in.ResponseWindow)
	offer, cost := hdl.In(m, "offer", in.Offer), hdl.In(m, "cost", in.Cost)

	issued := hdl.FlowWire(m, "issued", CandidateShape(p))
	sleepers := hdl.FlowWire(m, "sleeper", cells.Sleeper[Candidate]{Item: CandidateShape(p), At: now})
	woken, alarm := cells.Alarm(m, "sleepers", now, sleepers, p.Contexts())
	turns := takeTurns(m, p, issued, woken, hdl.In(m, "room", in.Room))

	shape := congestionContext{Limits: limits{hdl.Bits(24), hdl.Bits(24), hdl.Bits(24)}, InFlight: hdl.Bits(FlightBits),
		Current: arch.Index(p.PDCs), Head: arch.Index(p.PDCs), Tail: arch.Index(p.PDCs), Due: hdl.Bits(arch.TimeBits + dueFraction)}
	turned := hdl.FlowWire(m, "turned", turnResult{Destination: arch.Index(p.Contexts()), Before: shape})
	stored, entry := arch.StoresTo[abi.Destination](m, "destination", in.Stores.Into(m, "store"), abi.TableDestination, p.Destinations)
	requests := contextEvents(m, p, in, stored, entry, turns, hdl.NewFlow(turned.Valid, turned.Data.Destination), shape.Limits, fullPacket)
	table := cells.NewTable(m, "contexts", shape, p.Contexts(), hdl.NewFlow(requests.Valid, requests.Data.Token.Destination))
	event, c := cells.Beside(m, "event", requests).Data, table.State
	links := hdl.NewRAM(m.Note("For a waiting PDC, the one behind it."), "links", shape.Head, p.PDCs, cells.StyleFor(p.PDCs))
	settled := settle(m, now, turned, cost, links)

	open := hdl.Let(m, "window_open", c.InFlight.Le(c.Limits.Threshold.Extend(FlightBits)))
	allowed := hdl.Let(m, "allowed", offer.Blocked.Not().And(offer.Free.Or(open.And(now.Ge(c.Due.From(dueFraction))))))
	granted := hdl.Let(m, "granted", offer.Packet.And(allowed))
	held := hdl.Let(m, "held", event.Turn.And(offer.Packet, allowed.Or(offer.Blocked).Not()))
	passes := hdl.Let(m.Note("The turn is over, used or not."), "passes", event.Turn.And(offer.Packet.Not().Or(allowed, offer.Blocked)))
	stays := hdl.Let(m, "stays", offer.Packet.And(offer.More.Or(offer.Blocked)))
	// A failed PDC keeps the turn, so that its messages end without waiting for the others' window and rate.
	yields := hdl.Let(m, "yields", c.Others.And(stays.And(offer.Free).Not()))
	pops := hdl.Let(m, "pops", passes.And(yields))
	pushes := hdl.Let(m, "pushes", pops.And(stays).Or(event.Join.And(c.Running)))
	alone := hdl.Let(m, "one_waits", c.Head.Eq(c.Tail))
	unparks := hdl.Let(m, "unparks", c.Parked.And(event.Release.Or(event.Resize)))

	next := c
	next.Limits = hdl.Mux(event.Configure, event.Limits, c.Limits)
	next.Limits.Threshold = hdl.Mux(event.Resize, event.Limits.Threshold, c.Limits.Threshold)
	next.InFlight = hdl.If(event.Release, c.InFlight.Sub(event.Bytes)).
		ElseIf(event.Settle.And(settled.Granted), c.InFlight.Add(settled.Nominal.Extend(FlightBits))).Else(c.InFlight)
	next.Running = event.Join.Or(c.Running.And(passes.And(c.Others.Or(stays).Not()).Not()))
	next.Parked = held.And(open.Not()).Or(c.Parked.And(unparks.Not()))
	next.Current = hdl.Mux(event.Turn, event.Token.PDC, c.Current)
	next.Others = pushes.Or(c.Others.And(pops.And(alone).Not()))
	next.Head = hdl.If(event.Settle.And(settled.Advance), settled.Head).
		ElseIf(pops.And(alone).Or(c.Others.Not()), event.Token.PDC).Else(c.Head)
	next.Tail = hdl.Mux(pushes, event.Token.PDC, c.Tail)
	next.Due = hdl.Mux(event.Settle.And(settled.Granted), settled.Start.Add(settled.Duration.Extend(c.Due.Width())), c.Due)
	next = table.Update(next)

	linked := hdl.NewFlow(table.Valid.And(pushes, c.Others), link{c.Tail, event.Token.PDC}).Stage(m, "linked")
	links.Write(linked.Valid, linked.Data.From, linked.Data.To)
	token := Candidate{table.Index, hdl.If(event.Turn.And(yields), c.Head).ElseIf(unparks, c.Current).Else(event.Token.PDC)}
	issues := passes.And(c.Others.Or(stays)).Or(event.Join.And(c.Running.Not()), unparks)
	issued.Drive(hdl.NewFlow(hdl.Delay(m, "issues", table.Valid.And(issues)), hdl.Capture(m, "token", table.Valid, token)))
	isTurn := table.Valid.And(event.Turn)
	sleepers.Drive(hdl.NewFlow(hdl.Delay(m, "sleeps", table.Valid.And(held, open)),
		hdl.Capture(m, "sleep", isTurn, cells.Sleeper[Candidate]{Item: event.Token, At: c.Due.From(dueFraction)})))
	turned.Drive(cells.Stage(m, "result", hdl.NewFlow(isTurn, turnResult{granted, pops.And(alone.Not()), table.Index, c})))
	m.Assert(hdl.Delay(m, "was_free", isTurn.And(offer.Free)).And(cost.Payload.Any()).Not(), "a free packet has a payload")
	assertRate(m, rateInputs{now, stored, entry, turns, offer, granted, cost, turned.Data.Before.Limits.ByteTime})

	changed := hdl.NewFlow(table.Valid, contextChange{table.Index, next.Limits, next.InFlight, event.Turn, c.Running, next.Running})
	return Outputs{
		Turns:   hdl.NewFlow(turns.Valid, turns.Data.PDC).OutOf(m, "turn"),
		Granted: hdl.Out(m, "granted", granted),
		Advice:  hdl.Out(m, "advice", advise(m, turned.Data.Before, fullPacket, usual)),
		Gauges:  gauge(m, p, changed, fullPacket).OutOf(m, "gauge"),
		Alarm:   alarm.OutOf(m, "alarm"),
	}
}

func advise(parent *hdl.Module, before congestionContext, fullPacket, usualWindow hdl.UInt) Advice {
	m := parent.Child("advice", "scheduler_advice", "Whether the packet after a granted one will have to wait, and for how long.")
	c, fullPacket, usual := hdl.In(m, "context", before), hdl.In(m, "full_packet", fullPacket), hdl.In(m, "usual_window", usualWindow)
	closing := c.InFlight.Add(fullPacket.Extend(FlightBits)).Gt(c.Limits.Threshold.Extend(FlightBits))
	// One lost ACK would stall a window that congestion has made small.
	narrow := c.Limits.Threshold.Lt(hdl.Delay(m, "narrow_window", usual.Sub(usual.Shr(2)))).
		Or(c.Limits.Threshold.Lt(fullPacket.AppendZeros(hdl.IndexBits(AckedAnyway)).Extend(usual.Width())))
	return hdl.Out(m, "advice", Advice{Stalls: c.Limits.ByteTime.Any().Or(closing.And(narrow.Or(c.Others))), Waiting: c.Others.Or(closing), Window: c.Limits.Threshold})
}

// takeTurns queues tokens and starts their turns. A token that has the scheduler to itself skips the
// queue, which lets it turn every four cycles.
func takeTurns(m *hdl.Module, p arch.Params, issued hdl.Flow[Candidate], woken hdl.Stream[Candidate], room hdl.Bit) hdl.Flow[Candidate] {
	direct := hdl.NewStream(m, "direct", issued.Valid, issued.Data)
	queued, _ := cells.Queue(m, "tokens", cells.Fill(m, "queueing", issued.If(direct.Ready.Not()), woken), p.Contexts(), 1)
	next := cells.Hold(m, "next_token", cells.Priority(m, "oldest_token", queued, direct))
	return cells.Space(m, "turn", next, arch.PacketCycles).Accept(room)
}

// contextEvents merges all that touches a context. Turns and their settlements keep fixed times; the rest fills in.
func contextEvents(m *hdl.Module, p arch.Params, in Inputs, index hdl.Flow[hdl.UInt], entry hdl.Record,
	turns hdl.Flow[Candidate], settles hdl.Flow[hdl.UInt], shape limits, fullPacket hdl.UInt) hdl.Flow[contextEvent] {
	blank := hdl.ZeroOf(contextEvent{Token: CandidateShape(p), Bytes: hdl.Bits(FlightBits), Limits: shape})
	candidates, releases := in.Candidates.Into(m, "candidate"), in.Releases.Into(m, "release")

	windows, restarting := in.Windows.Into(m, "window"), in.Restarting.Into(m, "restarting")
	void, windows := cells.Route(m, "new_window", windows, restarting.Valid.And(restarting.Data.Eq(windows.Data.Context)))
	void.Accept(hdl.True)
	configure, resize, join, release := blank, blank, blank, blank
	threshold := func(window hdl.UInt) hdl.UInt {
		full := fullPacket.Extend(window.Width())
		return hdl.Mux(window.Lt(full), window.Lit(0), window.Sub(full))
	}
	configure.Configure, configure.Resize, configure.Token.Destination = hdl.True, hdl.True, index.Data.Extend(blank.Token.Destination.Width())
	configure.Limits = limits{threshold(entry.Get("Window")), entry.Get("ByteTime"), entry.Get("Burst")}
	resize.Resize, resize.Token.Destination, resize.Limits.Threshold = hdl.True, windows.Data.Context, threshold(windows.Data.Bytes)
	// No host configures the contexts of read data, so they take their window as their PDC first joins.
	join.Limits.Threshold = hdl.Delay(m, "response_threshold", threshold(hdl.In(m, "response_window", in.ResponseWindow)))
	join.Join, join.Token = hdl.True, candidates.Data.Candidate
	join.Resize = candidates.Data.Opens.And(join.Token.Destination.Top())
	release.Release, release.Token.Destination, release.Bytes = hdl.True, releases.Data.Destination, releases.Data.Bytes
	// New windows come many cycles apart, and one that NSCC had worked out before a store must not follow that.
	others := cells.Priority(m, "other_event", cells.Hold(m, "resize", hdl.Carry(windows, resize)), cells.Latch(m, "configure", hdl.NewFlow(index.Valid, configure)),
		cells.Alternate(m, "traffic_event", hdl.Carry(candidates, join), hdl.Carry(releases, release)))

	timed := others.Data
	timed.Turn, timed.Settle, timed.Join, timed.Release = turns.Valid, settles.Valid, hdl.False, hdl.False
	timed.Resize, timed.Configure = hdl.False, hdl.False
	timed.Token = Candidate{hdl.Mux(turns.Valid, turns.Data.Destination, settles.Data), turns.Data.PDC}
	return cells.Fill(m, "request", hdl.NewFlow(turns.Valid.Or(settles.Valid), timed), others)
}

// settle works out, in the two cycles after a turn, the list's new head and when the rate allows the next packet.
func settle(m *hdl.Module, now hdl.UInt, turned hdl.Flow[turnResult], cost Cost, links *hdl.RAM[hdl.UInt]) settlement {
	r, c := turned.Data, turned.Data.Before
	product := cost.Payload.Mul(c.Limits.ByteTime)
	first := hdl.NewFlow(turned.Valid, settlement{r.Granted, r.Advance, cost.Nominal, c.Head, c.Due, product}).Stage(m, "costing")
	behind := links.Read("behind_head", turned.Valid, c.Head)
	floor := hdl.Capture(m.Note("Rate left unused before this time is lost."), "floor", turned.Valid,
		hdl.Cat(hdl.False, now).Sub(c.Limits.Burst.Extend(arch.TimeBits+1)))

	s := first.Data
	lapsed := floor.Top().Not().And(floor.Low(arch.TimeBits).Gt(s.Start.From(dueFraction)))
	// Rounded down, durations would gain on the rate without bound.
	const dropped = priceFraction - dueFraction
	s.Head, s.Duration = behind, s.Duration.Plus(1<<dropped-1).From(dropped)
	s.Start = hdl.Mux(lapsed, floor.Low(arch.TimeBits).AppendZeros(dueFraction), s.Start)
	return hdl.Capture(m, "settlement", first.Valid, s)
}
