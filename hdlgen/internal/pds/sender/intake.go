package sender

import (
	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/cells"
	"github.com/uetnic/uetnic/hdlgen/internal/cms"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
	"github.com/uetnic/uetnic/hdlgen/internal/ses"
	"github.com/uetnic/uetnic/hw/abi"
)

// parties are the two ends of a PDC, fixed for its life.
type parties struct {
	Origin       arch.Origin
	MAC, IP, PID hdl.UInt
}

type opening struct {
	PDC     hdl.UInt
	Parties parties
}

type slotGoal struct {
	Slot hdl.UInt
	Goal ses.Goal
}

type route struct {
	Valid                 hdl.Bit
	Bound                 hdl.Bit `doc:"It has had this PDC. The keeper knows whether it still does."`
	PDC                   hdl.UInt
	Endpoint, Destination hdl.UInt
	MAC, IP, PID          hdl.UInt
}

type routeEvent struct {
	Store hdl.Bit
	Work  task
}

type intakeInputs struct {
	settings arch.Settings
	stores   hdl.Flow[arch.Store]
	work     hdl.Stream[arch.Work]
	free     hdl.Stream[hdl.UInt]
	granted  hdl.Bit // two cycles after a lease
	patrols  hdl.Bit
}

type intakeOutputs struct {
	postings hdl.Stream[ses.Posting]
	openings hdl.Flow[opening] // at least arch.PacketCycles apart
	goals    hdl.Flow[slotGoal]
	refusals hdl.Stream[arch.Completion]
	leases   hdl.Flow[lease]
	waiting  hdl.Bit // work waits for a PDC
	overdue  hdl.Bit // some has just been found to have waited for a whole patrol
}

func intake(parent *hdl.Module, p arch.Params, in intakeInputs) intakeOutputs {
	m := parent.Child("intake", "intake", "Checks the route of each work, opens a PDC if the route has none that is open, and passes the message to that PDC's queue. "+
		"A route comes up in cycle 2, and the keeper's word on its PDC in cycle 4.")
	s, work, free := hdl.In(m, "settings", in.settings), in.work.Into(m, "work"), in.free.Into(m, "free_pdc")
	granted, patrols := hdl.In(m, "granted", in.granted), hdl.In(m, "patrols", in.patrols)
	index, entry := arch.StoresTo[abi.Route](m, "route", in.stores.Into(m, "store"), abi.TableRoute, p.Routes)
	endpoint, destination := entry.Get("Endpoint"), entry.Get("Destination")
	stored := hdl.Capture(m, "stored", index.Valid, route{
		Valid: entry.Flag("Valid").And(arch.InRange(endpoint, p.Endpoints), arch.InRange(destination, p.Destinations)),
		Bound: hdl.False, PDC: hdl.ZeroOf(free.Data),
		Endpoint: endpoint.Low(hdl.IndexBits(p.Endpoints)), Destination: destination.Low(hdl.IndexBits(p.Destinations)),
		MAC: entry.Get("MAC"), IP: entry.Get("IP"), PID: entry.Get("PID"),
	})

	w := work.Data
	fresh := task{hdl.False, s.StalePatrols, w.Route, w.Origin, ses.Message{Ticket: w.Ticket, Length: w.Length, Address: w.Address}}
	parked, settled := hdl.FlowWire(m, "parked", fresh), hdl.Wire(m, "settled", hdl.Bit{})
	held := lobby(m, p, lobbyInputs{parked: parked, settled: settled, pdcFree: free.Valid, patrols: patrols})
	fresh.Since = held.clock

	// Events come four cycles apart, so one register holds each until it is decided.
	room := hdl.Wire(m, "room", hdl.Bit{})
	tasks := cells.Alternate(m, "next_task", held.retries, hdl.Carry(work, fresh)).Gate(m, "roomy", room)
	storing := cells.Latch(m, "storing", index)
	store := routeEvent{hdl.True, tasks.Data}
	store.Work.Route = storing.Data
	admitted := cells.Space(m, "admitted", cells.Priority(m, "next_event", hdl.Carry(storing, store),
		hdl.Carry(tasks, routeEvent{hdl.False, tasks.Data})), arch.PacketCycles).Accept(hdl.True)
	event := hdl.Capture(m, "current", admitted.Valid, admitted.Data)
	table := cells.NewTable(m, "routes", stored, p.Routes, hdl.NewFlow(admitted.Valid, admitted.Data.Work.Route))
	t, r := event.Work, table.State

	usable := hdl.Let(m, "usable", event.Store.Not().And(r.Valid, r.Endpoint.Eq(t.Message.Ticket.Endpoint)))
	asks := hdl.Let(m, "asks", table.Valid.And(usable, r.Bound))
	asked := cells.Stage(m, "asked", hdl.NewFlow(table.Valid, standing{usable, asks, held.clock.Sub(t.Since)}))
	a := asked.Data
	decides := cells.Stage(m, "decides", hdl.NewFlow(asked.Valid, patience{a.Waited.From(1).Any(), a.Waited.Gt(s.IdlePatrols.Extend(a.Waited.Width())), a.Waited.Gt(s.StalePatrols)}))

	// New work does not pass work that waits for a PDC.
	isWork := hdl.Let(m, "is_work", decides.Valid.And(event.Store.Not()))
	leased := hdl.Let(m, "leased", a.Asks.And(granted))
	needs := hdl.Let(m, "needs_pdc", decides.Valid.And(a.Usable, leased.Not()))
	opens := free.Accept(needs.And(t.Waited.Or(held.occupied.Not()))).Valid
	parks := hdl.Let(m, "parks", needs.And(opens.Not(), decides.Data.Spent.Not()))
	parked.Drive(hdl.NewFlow(parks, t).Stage(m, "parking"))
	hdl.Drive(settled, hdl.Delay(m, "settles", isWork.And(t.Waited, parks.Not())))
	bound := r
	bound.Bound, bound.PDC = hdl.True, free.Data
	table.Write(hdl.Delay(m, "changes", opens.Or(decides.Valid.And(event.Store))), table.Index, hdl.Capture(m, "changed", decides.Valid, hdl.Mux(event.Store, stored, bound)))
	arch.Count(m, "pdcs_opened", opens)

	// If work has waited for the idle time, no PDC is falling idle; so on each patrol a busy one is told to.
	starving, evicts := hdl.Reg(m, "starving", hdl.False), hdl.Reg(m, "evicts", hdl.False)
	starving.When(patrols, hdl.False).When(parks.And(decides.Data.Starved), hdl.True)
	evicts.When(patrols, starving.Q).When(decides.Valid.And(leased), hdl.False)
	wanted := lease{hdl.False, evicts.Q, r.PDC, t.Route, t.Message.Length.From(hdl.IndexBits(abi.MinMTU))}
	first := wanted
	first.Opens, first.PDC = hdl.True, free.Data
	opened := hdl.NewFlow(opens, first).Stage(m, "first_lease")

	accepted := hdl.Let(m, "accepted", leased.Or(opens))
	postings, postRoom := cells.Queue(m, "postings", hdl.NewFlow(isWork.And(accepted), ses.Posting{Opens: leased.Not(),
		Owner: cms.Candidate{Destination: r.Destination, PDC: hdl.Mux(leased, r.PDC, free.Data)}, Message: t.Message}).Stage(m, "posted"), 4, 2)
	refusals, refuseRoom := cells.Queue(m, "refusals", hdl.NewFlow(isWork.And(accepted.Or(parks).Not()), arch.Completion{Ticket: t.Message.Ticket,
		Result: hdl.Mux(a.Usable, arch.ResultOf(abi.OutcomeNoPDC), arch.ResultOf(abi.OutcomeBadRoute))}).Stage(m, "refused"), 4, 2)
	hdl.Drive(room, postRoom.And(refuseRoom))

	goal := slotGoal{w.Ticket.Slot, ses.Goal{Length: w.Length, RemoteOffset: w.RemoteOffset, RemoteKey: w.RemoteKey}}
	return intakeOutputs{
		postings: postings.OutOf(m, "posting"),
		openings: hdl.NewFlow(opens, opening{free.Data, parties{t.Origin, r.MAC, r.IP, r.PID}}).Stage(m, "opening").OutOf(m, "opening"),
		goals:    hdl.NewFlow(work.Valid, goal).OutOf(m, "goal"),
		refusals: refusals.OutOf(m, "refusal"),
		leases:   hdl.NewFlow(asks.Or(opened.Valid), hdl.Mux(opened.Valid, opened.Data, wanted)).OutOf(m, "lease"),
		waiting:  hdl.Out(m, "waiting", held.occupied),
		overdue:  hdl.Out(m, "overdue", hdl.Delay(m, "overdue", parks.And(decides.Data.Overdue))),
	}
}

// A standing is what a task's route says of it.
type standing struct {
	Usable hdl.Bit
	Asks   hdl.Bit  `doc:"The keeper has been asked for the route's PDC."`
	Waited hdl.UInt `doc:"In patrols."`
}

// patience is whether a task has waited for a whole patrol, for the idle time, and for as long as it may.
type patience struct {
	Overdue, Starved, Spent hdl.Bit
}
