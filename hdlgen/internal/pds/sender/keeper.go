package sender

import (
	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/cells"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
)

const (
	// maxCloses is the Close commands, one for each patrol, after which a PDC is freed without an answer.
	maxCloses = 8
	// A PDC takes no more messages once they may need 2^(spentBits-1) PSNs, so it stays well below 2^31.
	spentBits = 31
)

// A life is what decides when a PDC closes.
type life struct {
	Used     hdl.Bit
	Open     hdl.Bit  `doc:"It takes its route's messages."`
	Over     hdl.Bit  `doc:"It has failed, or its Close has an answer."`
	Closes   hdl.UInt `doc:"Close commands sent."`
	Age      hdl.UInt `doc:"Patrols that have found it without messages."`
	Messages hdl.UInt `doc:"Posted and not yet ended."`
	Route    hdl.UInt
	Spent    hdl.UInt `doc:"At least the PSNs that all its messages need."`
}

// A lease adds a message to a PDC.
type lease struct {
	Opens      hdl.Bit `doc:"The PDC is new. If not, the lease is granted only if the PDC is open for this route."`
	Last       hdl.Bit `doc:"The PDC is to take no more after this."`
	PDC, Route hdl.UInt
	PSNs       hdl.UInt
}

// A notice is a change in a PDC's life.
type notice struct {
	PDC           hdl.UInt
	Ended, Failed hdl.Bit `doc:"A message has ended, and so has the PDC."`
	Asked         hdl.Bit `doc:"The target asks for a close."`
	Closed        hdl.Bit `doc:"A reply names the PSN that a Close would have."`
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
}

type keeperInputs struct {
	now       hdl.UInt
	settings  arch.Settings
	leases    hdl.Flow[lease]
	ended     hdl.Stream[notice]
	replies   hdl.Flow[notice]
	waiting   hdl.Bit // work waits for a PDC
	peerWaits hdl.Bit // a peer has just been refused one
}

type keeperOutputs struct {
	granted  hdl.Bit // two cycles after a lease
	patrols  hdl.Bit // a round starts
	closes   hdl.Stream[farewell]
	releases hdl.Stream[farewell] // each after the Closes of its PDC have been taken
	alarm    hdl.Flow[hdl.UInt]
}

func keep(parent *hdl.Module, p arch.Params, in keeperInputs) keeperOutputs {
	m := parent.Child("keeper", "keeper", "Counts each PDC's messages, and closes it once it has had none for the idle time. "+
		"When PDCs are short, one patrol's pause is enough; by then no copy of a SYN is left in the network. "+
		"The same entry grants new messages, so none can race a close.")
	now, s := hdl.In(m, "now", in.now), hdl.In(m, "settings", in.settings)
	waiting, peerWaits := hdl.In(m, "waiting", in.waiting), hdl.In(m, "peer_waits", in.peerWaits)
	used := hdl.FlowWire(m, "used", arch.Index(p.PDCs))
	round := cells.Patrol(m, "patrol", now, s.PatrolTime, used)
	refused := hdl.Reg(m.Note("A peer was refused a PDC since the last round began."), "refused", hdl.False)
	refused.When(peerWaits, hdl.True).When(round.Starts, hdl.False)
	short := hdl.Reg(m, "scarce", hdl.False)
	short.When(round.Starts, waiting.Or(refused.Q))

	room := hdl.Wire(m, "room", hdl.Bit{})
	replies, _ := cells.Lossy(m, "replies", in.replies.Into(m, "reply"), 16)
	requests := lifeEvents(m, in.leases.Into(m, "lease"), cells.Alternate(m, "notice", replies, in.ended.Into(m, "ended")),
		round.Visits.Gate(m, "visiting", room))
	shape := life{Closes: hdl.Bits(hdl.CountBits(maxCloses)), Age: s.IdlePatrols, Messages: hdl.Bits(hdl.CountBits(p.WorkSlots)),
		Route: arch.Index(p.Routes), Spent: hdl.Bits(spentBits)}
	table := cells.NewTable(m, "lives", shape, p.PDCs, hdl.NewFlow(requests.Valid, requests.Data.Notice.PDC))
	event := cells.Beside(m, "event", requests).Data
	granted := grant(m, event.Leases, event.Lease.Route, table.State)
	d := decideLife(m, granted, event, table.State, s.IdlePatrols, short.Q, room)
	table.Update(d.Next)
	// Waiting work counts patrols too, so it keeps them going.
	watched := hdl.Let(m, "watched", table.Valid.And(table.State.Used.Or(event.Leases)))
	reminds := hdl.Let(m, "reminds", waiting.And(round.Starts.Or(hdl.Delay(m, "was_waiting", waiting).Not())))
	used.Drive(hdl.NewFlow(watched.Or(reminds), hdl.Mux(watched, table.Index, table.Index.Lit(0))))

	parting := hdl.NewFlow(table.Valid.And(d.Closes.Or(d.Releases)), farewell{table.Index, d.Releases, table.State.Closes.Any()}).Stage(m, "parting")
	farewells, hasRoom := cells.Queue(m, "farewells", parting, 16, 2)
	hdl.Drive(room, hasRoom)
	releases, closes := cells.Route(m, "farewell", farewells, farewells.Data.Frees)
	// A Close leaves its register before a release may enter the other.
	closing := cells.Hold(m, "close", closes)
	return keeperOutputs{granted: hdl.Out(m, "granted", granted), patrols: hdl.Out(m, "patrols", round.Starts),
		closes:   closing.OutOf(m, "close"),
		releases: cells.Hold(m, "freeing", releases.Gate(m, "releasable", closing.Valid.Not())).OutOf(m, "freeing"),
		alarm:    round.Alarm.OutOf(m, "alarm")}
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
	Closes, Releases hdl.Bit
	Next             life
}

// grant is a module of its own so that synthesis keeps it shallow, since the intake acts on it in the same cycle.
func grant(parent *hdl.Module, leases hdl.Bit, route hdl.UInt, l life) hdl.Bit {
	m := parent.Child("grant", "keeper_grant", "Whether a PDC takes another message of a route. Purely combinational.")
	l = hdl.In(m, "life", l)
	return hdl.Out(m, "granted", hdl.In(m, "leases", leases).And(l.Open, l.Spent.Top().Not(), l.Route.Eq(hdl.In(m, "route", route))))
}

func decideLife(parent *hdl.Module, granted hdl.Bit, event lifeEvent, l life, idlePatrols hdl.UInt, short, room hdl.Bit) lifeDecision {
	m := parent.Child("decision", "keeper_decision", "What one event makes of a PDC's life. Purely combinational.")
	event, l = hdl.In(m, "event", event), hdl.In(m, "life", l)
	idlePatrols, short, room = hdl.In(m, "idle_patrols", idlePatrols), hdl.In(m, "scarce", short), hdl.In(m, "room", room)
	n, wanted := event.Notice, event.Lease
	opens := hdl.Let(m, "opens", event.Leases.And(wanted.Opens))
	granted = hdl.In(m, "granted", granted)
	idle := hdl.Let(m, "idle", event.Visits.And(l.Used, l.Messages.Any().Not()))
	answered := hdl.Let(m, "answered", n.Closed.And(l.Used, l.Closes.Any()))
	over := hdl.Let(m, "over", l.Over.Or(l.Closes.Is(maxCloses)))
	releases := hdl.Let(m, "releases", room.And(answered.Or(idle.And(over, l.Age.Any()))))
	closes := hdl.Let(m, "closes", room.And(idle, over.Not(), l.Age.Any(), short.Or(l.Open.Not(), l.Age.Ge(idlePatrols))))

	next := l
	next.Used = opens.Or(l.Used.And(releases.Not()))
	next.Open = opens.Or(l.Open.And(closes.Or(n.Failed, n.Asked, granted.And(wanted.Last)).Not()))
	next.Over = opens.Not().And(l.Over.Or(n.Failed, answered))
	next.Closes = hdl.If(opens, l.Closes.Lit(0)).ElseIf(closes, l.Closes.Plus(1)).Else(l.Closes)
	next.Age = hdl.If(opens.Or(n.Ended), l.Age.Lit(0)).ElseIf(idle.And(l.Age.All().Not()), l.Age.Plus(1)).Else(l.Age)
	next.Messages = hdl.If(opens.Or(granted), l.Messages.Plus(1)).ElseIf(n.Ended, l.Messages.Plus(-1)).Else(l.Messages)
	next.Route = hdl.Mux(opens, wanted.Route, l.Route)
	psns := wanted.PSNs.Extend(spentBits)
	next.Spent = hdl.If(opens, psns).ElseIf(granted, l.Spent.Add(psns).Plus(1)).Else(l.Spent)
	return hdl.Out(m, "decision", lifeDecision{closes, releases, next})
}
