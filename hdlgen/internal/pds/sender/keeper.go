package sender

import (
	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/cells"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
)

const (
	// maxCloses is the Close commands, one for each patrol, after which a PDC is freed without an answer.
	maxCloses = 8
	// failedCloses is as many for a PDC that has failed or was cancelled, whose peer may well be dead.
	failedCloses = 2
	// A PDC takes no more messages once they may need 2^(spentBits-1) PSNs, so it stays well below 2^31.
	spentBits = 31
)

// A life is what decides when a PDC closes.
type life struct {
	Used     hdl.Bit
	Open     hdl.Bit  `doc:"It takes its route's messages."`
	Failed   hdl.Bit  `doc:"It has failed or was cancelled."`
	Over     hdl.Bit  `doc:"Its Close has an answer; or, if lent, the receive half has ended it."`
	Lent     hdl.Bit  `doc:"A peer opened it, and it carries read data."`
	Mute     hdl.Bit  `doc:"Its mode has no PDC at the target, so it needs no Close."`
	Closes   hdl.UInt `doc:"Close commands sent."`
	Age      hdl.UInt `doc:"Patrols that have found it without messages."`
	Messages hdl.UInt `doc:"Posted and not yet ended."`
	Route    hdl.UInt
	Spent    hdl.UInt `doc:"At least the PSNs that all its messages need."`
}

// A lease adds a message to a PDC, unless it ends or cancels.
type lease struct {
	Opens      hdl.Bit `doc:"The PDC is new. If not, the lease is granted only if the PDC is open for this route."`
	Last       hdl.Bit `doc:"The PDC is to take no more after this."`
	Lent, Mute hdl.Bit `doc:"As in a life. A lent PDC takes messages whatever their route."`
	Ends       hdl.Bit `doc:"The receive half has ended the lent PDC."`
	Cancels    hdl.Bit `doc:"The route is gone. If the PDC is its own, its messages are to fail."`
	PDC, Route hdl.UInt
	PSNs       hdl.UInt
}

// A notice is a change in a PDC's life.
type notice struct {
	PDC           hdl.UInt
	Ended, Failed hdl.Bit `doc:"A message has ended, and so has the PDC."`
	Asked         hdl.Bit `doc:"The target asks for a close."`
	Closed        hdl.Bit `doc:"A reply may be the answer to a Close."`
}

type lifeEvent struct {
	Leases, Visits hdl.Bit
	Lease          lease
	Notice         notice
}

// A farewell is a step toward freeing a PDC.
type farewell struct {
	PDC   hdl.UInt
	Frees hdl.Bit `doc:"Clear its tables. Otherwise send a Close."`
	Again hdl.Bit `doc:"The Close is a resend."`
	Lent  hdl.Bit
}

// A permission is the answer to a lease.
type permission struct {
	Granted hdl.Bit
	Held    hdl.Bit `doc:"The PDC has messages of this route."`
}

type keeperInputs struct {
	now      hdl.UInt
	settings arch.Settings
	leases   hdl.Flow[lease]
	ended    hdl.Stream[notice]
	replies  hdl.Flow[notice]
	namings  hdl.Flow[pdcNaming]
	waiting  hdl.Bit // work is in the lobby
	lacked   hdl.Bit // work or a peer has just been refused a PDC
}

type keeperOutputs struct {
	answer    permission // two cycles after a lease
	emptied   hdl.Bit    // a PDC that takes no more messages has ended its last
	cancels   hdl.Stream[hdl.UInt]
	mayCancel hdl.Bit // the cancel of one more stored route fits, beside one under way
	patrols   hdl.Bit // a round starts
	closes    hdl.Stream[farewell]
	releases  hdl.Stream[farewell] // each after the Closes of its PDC have been taken
	alarm     hdl.Flow[hdl.UInt]
}

func keep(parent *hdl.Module, p arch.Params, in keeperInputs) keeperOutputs {
	m := parent.Child("keeper", "keeper", "Counts each PDC's messages, and closes it once it has had none for the idle time. "+
		"When PDCs are short, one patrol's pause is enough; by then no copy of a SYN is left in the network. "+
		"The same entry grants new messages, so none can race a close. A PDC that has failed closes too, or it would hold its target's until that is stale.")
	now, s := hdl.In(m, "now", in.now), hdl.In(m, "settings", in.settings)
	waiting, lacked := hdl.In(m, "waiting", in.waiting), hdl.In(m, "lacked", in.lacked)
	used := hdl.FlowWire(m, "used", arch.Index(p.PDCs))
	round := cells.Patrol(m, "patrol", now, s.PatrolTime, used)
	refused := hdl.Reg(m.Note("Someone was refused a PDC since the last round began."), "refused", hdl.False)
	refused.When(lacked, hdl.True).When(round.Starts, hdl.False)
	short := hdl.Reg(m, "scarce", hdl.False)
	short.When(round.Starts, refused.Q)

	room := hdl.Wire(m, "room", hdl.Bit{})
	replies, _ := cells.Lossy(m, "replies", in.replies.Into(m, "reply"), 16)
	requests := lifeEvents(m, in.leases.Into(m, "lease"), cells.Alternate(m, "notice", replies, in.ended.Into(m, "ended")),
		round.Visits.Gate(m, "visiting", room))
	shape := life{Closes: hdl.Bits(hdl.CountBits(maxCloses)), Age: s.IdlePatrols, Messages: hdl.Bits(hdl.CountBits(p.WorkSlots)),
		Route: arch.Index(p.Routes), Spent: hdl.Bits(spentBits)}
	table := cells.NewTable(m, "lives", shape, p.PDCs, hdl.NewFlow(requests.Valid, requests.Data.Notice.PDC))
	event := cells.Beside(m, "event", requests).Data
	l := table.State
	namings := in.namings.Into(m, "naming")
	established := hdl.Delay(m, "established", copyOf(m, "named", p.PDCs, hdl.NewFlow(namings.Valid, namings.Data.PDC),
		namings.Data.Naming.Established, hdl.NewFlow(requests.Valid, requests.Data.Notice.PDC)))
	answer := grant(m, event.Leases, event.Lease, l)
	d := decideLife(m, answer, event, l, s.IdlePatrols, established, short.Q, room)
	table.Update(d.Next)
	// A PDC is cancelled once in its life, and the sender never holds all, so no store waits for this room.
	cancels, mayCancel := cells.Queue(m, "cancels", hdl.NewFlow(table.Valid.And(d.Cancels), table.Index).Stage(m, "cancelled"), p.PDCs, 2)
	emptied := hdl.Delay(m, "emptied", table.Valid.And(event.Notice.Ended, l.Messages.Is(1), l.Lent.Not(), l.Open.Not().Or(l.Spent.Top())))
	// Waiting work counts patrols too, so it keeps them going.
	watched := hdl.Let(m, "watched", table.Valid.And(table.State.Used.Or(event.Leases)))
	reminds := hdl.Let(m, "reminds", waiting.And(round.Starts.Or(hdl.Delay(m, "was_waiting", waiting).Not())))
	used.Drive(hdl.NewFlow(watched.Or(reminds), hdl.Mux(watched, table.Index, table.Index.Lit(0))))

	parting := hdl.NewFlow(table.Valid.And(d.Closes.Or(d.Releases)), farewell{table.Index, d.Releases, l.Closes.Any(), d.Next.Lent}).Stage(m, "parting")
	farewells, hasRoom := cells.Queue(m, "farewells", parting, 16, 2)
	hdl.Drive(room, hasRoom)
	releases, closes := cells.Route(m, "farewell", farewells, farewells.Data.Frees)
	// A Close leaves its register before a release may enter the other.
	closing := cells.Hold(m, "close", closes)
	return keeperOutputs{answer: hdl.Out(m, "answer", answer), emptied: hdl.Out(m, "emptied", emptied), cancels: cancels.OutOf(m, "cancel"),
		mayCancel: hdl.Out(m, "may_cancel", mayCancel),
		patrols:   hdl.Out(m, "patrols", round.Starts),
		closes:    closing.OutOf(m, "close"),
		releases:  cells.Hold(m, "freeing", releases.Gate(m, "releasable", closing.Valid.Not())).OutOf(m, "freeing"),
		alarm:     round.Alarm.OutOf(m, "alarm")}
}

// lifeEvents merges leases, which cannot wait, with notices and the patrol's visits.
func lifeEvents(m *hdl.Module, leases hdl.Flow[lease], notices hdl.Stream[notice], visits hdl.Stream[hdl.UInt]) hdl.Flow[lifeEvent] {
	blank := lifeEvent{hdl.False, hdl.False, leases.Data, hdl.ZeroOf(notices.Data)}
	leased, noticed, visited := blank, blank, blank
	leased.Leases, leased.Notice.PDC = hdl.True, leases.Data.PDC
	noticed.Notice = notices.Data
	visited.Visits, visited.Notice.PDC = hdl.True, visits.Data
	return cells.Fill(m, "request", hdl.NewFlow(leases.Valid, leased),
		cells.Priority(m, "other_event", hdl.Carry(notices, noticed), hdl.Carry(visits, visited)))
}

type lifeDecision struct {
	Closes, Releases, Cancels hdl.Bit
	Next                      life
}

// grant is a module of its own so that synthesis keeps it shallow, since the intake acts on it in the same cycle.
func grant(parent *hdl.Module, leases hdl.Bit, wanted lease, l life) permission {
	m := parent.Child("grant", "keeper_grant", "Whether a PDC takes another message. Purely combinational.")
	leases, wanted, l = hdl.In(m, "leases", leases), hdl.In(m, "lease", wanted), hdl.In(m, "life", l)
	own := hdl.Let(m, "own", l.Route.Eq(wanted.Route))
	takes := hdl.Mux(wanted.Lent, l.Used, own.And(l.Open, l.Spent.Top().Not()))
	return hdl.Out(m, "answer", permission{Granted: leases.And(takes, wanted.Ends.Or(wanted.Cancels).Not()),
		Held: own.And(l.Messages.Any(), l.Lent.Not())})
}

func decideLife(parent *hdl.Module, answer permission, event lifeEvent, l life, idlePatrols hdl.UInt, established, short, room hdl.Bit) lifeDecision {
	m := parent.Child("decision", "keeper_decision", "What one event makes of a PDC's life. Purely combinational.")
	answer, event, l = hdl.In(m, "answer", answer), hdl.In(m, "event", event), hdl.In(m, "life", l)
	idlePatrols, short, room = hdl.In(m, "idle_patrols", idlePatrols), hdl.In(m, "scarce", short), hdl.In(m, "room", room)
	n, wanted, granted := event.Notice, event.Lease, answer.Granted
	opens, ends := hdl.Let(m, "opens", event.Leases.And(wanted.Opens)), hdl.Let(m, "ends", event.Leases.And(wanted.Ends))
	cancels := hdl.Let(m, "cancels", event.Leases.And(wanted.Cancels, answer.Held, l.Failed.Not()))
	empty := hdl.Let(m, "empty", l.Messages.Any().Not())
	idle := hdl.Let(m, "idle", event.Visits.And(l.Used, empty))
	answered := hdl.Let(m, "answered", n.Closed.And(l.Used, l.Closes.Any()))
	// A Close needs the target's number for the PDC.
	forsaken := hdl.Let(m, "forsaken", l.Failed.And(l.Mute.Or(hdl.In(m, "established", established).Not(), l.Closes.Is(failedCloses))))
	over := hdl.Let(m, "over", l.Over.Or(forsaken, l.Closes.Is(maxCloses)))
	releases := hdl.Let(m, "releases", room.And(answered.Or(ends.And(empty), idle.And(over, l.Age.Any()))))
	retires := hdl.Let(m, "retires", room.And(idle, over.Or(l.Lent).Not(), l.Age.Any(), short.Or(l.Open.Not(), l.Age.Ge(idlePatrols))))
	closes := hdl.Let(m, "closes", retires.And(l.Mute.Not()))

	next := l
	next.Used = opens.Or(ends, l.Used).And(releases.Not())
	next.Open = hdl.Mux(opens, wanted.Lent.Not(), l.Open.And(retires.Or(n.Failed, n.Asked, cancels, granted.And(wanted.Last)).Not()))
	next.Failed = opens.Or(ends).Not().And(l.Failed.Or(n.Failed.And(l.Lent.Not()), cancels))
	next.Over = opens.Not().And(l.Over.Or(answered, ends, retires.And(l.Mute)))
	next.Lent, next.Mute = hdl.Mux(opens.Or(ends), wanted.Lent, l.Lent), hdl.Mux(opens, wanted.Mute, l.Mute)
	next.Closes = hdl.If(opens.Or(ends), l.Closes.Lit(0)).ElseIf(closes, l.Closes.Plus(1)).Else(l.Closes)
	next.Age = hdl.If(opens.Or(n.Ended), l.Age.Lit(0)).ElseIf(idle.And(l.Age.All().Not()), l.Age.Plus(1)).Else(l.Age)
	next.Messages = hdl.If(opens.Or(granted), l.Messages.Plus(1)).ElseIf(n.Ended, l.Messages.Plus(-1)).Else(l.Messages)
	next.Route = hdl.Mux(opens, wanted.Route, l.Route)
	psns := wanted.PSNs.Extend(spentBits)
	next.Spent = hdl.If(opens, psns).ElseIf(granted, l.Spent.Add(psns).Plus(1)).Else(l.Spent)
	return hdl.Out(m, "decision", lifeDecision{closes, releases, cancels, next})
}
