package sender

import (
	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/cells"
	"github.com/uetnic/uetnic/hdlgen/internal/cms"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
	"github.com/uetnic/uetnic/hdlgen/internal/ses"
	"github.com/uetnic/uetnic/hdlgen/internal/ses/header"
	"github.com/uetnic/uetnic/hw/abi"
)

// parties are the two ends of a PDC, fixed for its life.
type parties struct {
	Lent    hdl.Bit `doc:"The peer has opened the PDC."`
	Mode    hdl.UInt
	To      header.Addressee
	MAC, IP hdl.UInt
}

type opening struct {
	PDC           hdl.UInt
	Remote, Start hdl.UInt `doc:"If it is lent, the peer's number for it and its start PSN."`
	Parties       parties
}

type slotGoal struct {
	Slot hdl.UInt
	Goal header.Goal
}

type slotResponse struct {
	Slot     hdl.UInt
	Permit   arch.Permit
	Response arch.Response
}

type route struct {
	Valid                 hdl.Bit
	Bound                 hdl.Bit `doc:"It has had this PDC. The keeper knows whether it still does."`
	PDC                   hdl.UInt
	Parked, Served        hdl.UInt `doc:"Its tasks that have entered the lobby, and left it."`
	Mode                  hdl.UInt
	Absolute              hdl.Bit
	Endpoint, Destination hdl.UInt
	MAC, IP, PID          hdl.UInt
}

// A routeEvent is work, unless one of its bits is set.
type routeEvent struct {
	Store, Duty hdl.Bit
	Work        task
}

type intakeInputs struct {
	settings  arch.Settings
	stores    hdl.Flow[arch.Store]
	work      hdl.Stream[arch.Work]
	duties    hdl.Stream[arch.Duty]
	served    hdl.Flow[hdl.UInt] // response slots
	free      hdl.Stream[hdl.UInt]
	answer    permission // two cycles after a lease
	emptied   hdl.Bit
	patrols   hdl.Bit
	mayCancel hdl.Bit // a route may be stored
}

type intakeOutputs struct {
	postings hdl.Stream[ses.Posting]
	openings hdl.Flow[opening] // at least arch.PacketCycles apart
	goals    hdl.Flow[slotGoal]
	owed     hdl.Flow[slotResponse]
	refusals hdl.Stream[arch.Completion]
	leases   hdl.Flow[lease]
	waiting  hdl.Bit // work is in the lobby
	lacked   hdl.Bit // some has just found no PDC free
	overdue  hdl.Bit // and has waited for a whole patrol
}

// A standing is what a task's route says of it.
type standing struct {
	Known, Suited hdl.Bit  `doc:"The route is its endpoint's, and has a mode that can carry it."`
	InTurn        hdl.Bit  `doc:"No earlier task of the route is in the lobby."`
	Asks          hdl.Bit  `doc:"The keeper has been asked about the PDC."`
	Waited        hdl.UInt `doc:"In patrols."`
}

// A prospect is what may become of an event, before the keeper has spoken.
type prospect struct {
	Usable, Serves          hdl.Bit `doc:"It is work that may go now, or read data."`
	Refused                 hdl.Bit
	Overdue, Starved, Spent hdl.Bit `doc:"It has waited for a whole patrol, for the idle time, and for as long as it may."`
}

func intake(parent *hdl.Module, p arch.Params, in intakeInputs) intakeOutputs {
	m := parent.Child("intake", "intake", "Checks the route of each work, opens a PDC if the route has none that is open, and passes the message to that PDC's queue. "+
		"A route's work keeps its order, and gets a new PDC only once the last has ended its messages. Read data for a peer takes the same way, to the peer's PDC. "+
		"A route comes up in cycle 2, and the keeper's word on its PDC in cycle 4.")
	s, free := hdl.In(m, "settings", in.settings), in.free.Into(m, "free_pdc")
	unsettled := hdl.Reg(m.Note("Work that is neither posted nor refused. The lobby has a place for each."), "unsettled", hdl.Zero(hdl.CountBits(p.WorkSlots)))
	entering := in.work.Into(m, "work").Gate(m, "entering", unsettled.Q.Top().Not())
	work := cells.Hold(m, "held_work", entering)
	answer, patrols, duties := hdl.In(m, "answer", in.answer), hdl.In(m, "patrols", in.patrols), in.duties.Into(m, "duty")
	index, stored := storedRoute(m, p, in.stores.Into(m, "store"))

	message, suits, goal := readWork(m, s.MTU, work.Data)
	fresh := task{hdl.False, s.StalePatrols, stored.Parked, work.Data.Route, suits, work.Data.Origin, message}
	parked, signs := hdl.FlowWire(m, "parked", fresh), hdl.Wire(m, "signs", lobbySigns{})
	held := lobby(m, p, lobbyInputs{parked: parked, signs: signs, pdcFree: free.Valid, patrols: patrols})
	fresh.Since = held.clock

	// Events come four cycles apart, so one register holds each until it is decided.
	room := hdl.Wire(m, "room", hdl.Bit{})
	slots := cells.Keep(m, "response_slot", cells.Pool(m, "response_slots", p.ResponseSlots(), in.served.Into(m, "served")))
	storing := cells.Latch(m, "storing", index).Gate(m, "cancellable", hdl.In(m, "may_cancel", in.mayCancel))
	admitted := routeEvents(m, storing, duties.Gate(m, "housed", slots.Valid.Or(duties.Data.Ends)),
		cells.Alternate(m, "next_task", held.retries, hdl.Carry(work, fresh)), room)
	event := hdl.Capture(m, "current", admitted.Valid, admitted.Data)
	duty, slot := hdl.Capture(m, "duty", duties.Fire(), duties.Data), hdl.Capture(m, "duty_slot", duties.Fire(), slots.Data)
	owed := hdl.NewFlow(hdl.Delay(m, "owes", slots.Accept(duties.Fire().And(duties.Data.Ends.Not())).Valid), slotResponse{slot, duty.Permit, duty.Response})
	table := cells.NewTable(m, "routes", stored, p.Routes, hdl.NewFlow(admitted.Valid, admitted.Data.Work.Route))
	t, r := event.Work, table.State

	isWork := hdl.Let(m, "is_work", event.Store.Or(event.Duty).Not())
	stands := hdl.Let(m, "stands", standing{Known: r.Valid.And(r.Endpoint.Eq(t.Message.Ticket.Endpoint)), Suited: t.Suits.of(r.Mode),
		InTurn: hdl.Mux(t.Waited, t.Number, r.Parked).Eq(r.Served), Asks: hdl.False, Waited: held.clock.Sub(t.Since)})
	stands.Asks = hdl.Let(m, "asks", table.Valid.And(event.Duty.Or(r.Bound.And(event.Store.Or(stands.Known.And(stands.Suited, stands.InTurn))))))
	asked := cells.Stage(m, "asked", hdl.NewFlow(table.Valid, stands))
	a := asked.Data
	sound := a.Known.And(a.Suited)
	decides := cells.Stage(m, "decides", hdl.NewFlow(asked.Valid, prospect{
		Usable: isWork.And(sound, a.InTurn), Serves: event.Duty.And(duty.Ends.Not()), Refused: isWork.And(sound.Not(), a.InTurn.Or(t.Waited.Not())),
		Overdue: a.Waited.From(1).Any(), Starved: a.Waited.Gt(s.IdlePatrols.Extend(a.Waited.Width())), Spent: a.Waited.Gt(s.StalePatrols)}))
	d := decides.Data

	// New work does not pass work that waits for a PDC.
	leased := hdl.Let(m, "leased", a.Asks.And(answer.Granted))
	drains := hdl.Let(m, "drains", a.Asks.And(answer.Held))
	needs := hdl.Let(m, "needs_pdc", decides.Valid.And(d.Usable, leased.Or(drains).Not()))
	binds := hdl.Let(m, "binds", free.Accept(needs.And(t.Waited.Or(held.occupied.Not()))).Valid)
	opens := hdl.Let(m, "opens", binds.Or(decides.Valid.And(d.Serves, leased.Not())))
	needy := hdl.Let(m, "needy", needs.And(binds.Not()))
	posts := hdl.Let(m, "posts", opens.Or(decides.Valid.And(leased)))
	refuses := hdl.Let(m, "refuses", decides.Valid.And(d.Refused).Or(needy.And(d.Spent)))
	parks := hdl.Let(m, "parks", decides.Valid.And(isWork, posts.Or(refuses).Not()))
	settles := hdl.Let(m, "settles", isWork.And(t.Waited, posts.Or(refuses)))
	cells.Tally(unsettled, entering.Fire(), hdl.Delay(m, "gone", isWork.And(posts.Or(refuses))))
	arch.Count(m, "pdcs_opened", binds)

	// A task that waits behind its own route's messages is not waiting for a PDC, however long they take.
	later := t
	later.Number, later.Since = hdl.Mux(t.Waited, t.Number, r.Parked), hdl.Mux(drains, held.clock, t.Since)
	parked.Drive(hdl.NewFlow(parks, later).Stage(m, "parking"))
	hdl.Drive(signs, hdl.Delay(m, "told", lobbySigns{Settled: settles, Needy: needy.And(d.Spent.Not()),
		Stirred: hdl.In(m, "emptied", in.emptied).Or(decides.Valid.And(event.Store))}))
	next := hdl.Mux(event.Store, stored, r)
	next.Bound, next.PDC = next.Bound.Or(binds), hdl.Mux(binds, free.Data, r.PDC)
	next.Parked, next.Served = hdl.Mux(parks.And(t.Waited.Not()), r.Parked.Plus(1), r.Parked), hdl.Mux(settles, r.Served.Plus(1), r.Served)
	table.Write(hdl.Delay(m, "changes", decides.Valid), table.Index, hdl.Capture(m, "changed", decides.Valid, next))

	// If work has waited for the idle time, no PDC is falling idle; so on each patrol a busy one is told to.
	starving, evicts := hdl.Reg(m, "starving", hdl.False), hdl.Reg(m, "evicts", hdl.False)
	starving.When(patrols, hdl.False).When(needy.And(d.Starved), hdl.True)
	evicts.When(patrols, starving.Q).When(decides.Valid.And(leased, isWork), hdl.False)
	wanted := lease{Opens: hdl.False, Last: evicts.Q, Lent: event.Duty, Mute: unconnected(r.Mode), Ends: event.Duty.And(duty.Ends), Cancels: event.Store,
		PDC: hdl.Mux(event.Duty, duty.PDC, r.PDC), Route: t.Route, PSNs: t.Message.Length.From(hdl.IndexBits(abi.MinMTU))}
	first := wanted
	first.Opens, first.PDC = hdl.True, hdl.Mux(event.Duty.Or(leased), wanted.PDC, free.Data)
	opened := hdl.NewFlow(opens, first).Stage(m, "first_lease")

	posting := ses.Posting{Opens: leased.Not(), Owner: cms.Candidate{Destination: r.Destination.Extend(hdl.IndexBits(p.Contexts())), PDC: first.PDC}, Message: t.Message}
	posting.Message.Manner.Mode, posting.Message.Manner.Headroom = r.Mode, t.Message.Manner.Headroom.Add(pdsBytes(r.Mode, s.Credited(p)))
	ends := parties{event.Duty, r.Mode, header.Addressee{Origin: t.Origin, Absolute: r.Absolute, PID: r.PID}, r.MAC, r.IP}
	owing, peer := dutyMessage(p, duty, slot, s.Credited(p)), ends
	peer.Mode, peer.To.Origin.Domain, peer.MAC, peer.IP = owing.Manner.Mode, duty.Peer.Domain, duty.Peer.MAC, duty.Peer.IP
	posting.Owner.Destination = hdl.Mux(event.Duty, cms.ResponseContext(p, duty.PDC), posting.Owner.Destination)
	posting.Message = hdl.Mux(event.Duty, owing, posting.Message)
	postings, postRoom := cells.Queue(m, "postings", hdl.NewFlow(posts, posting).Stage(m, "posted"), 4, 2)

	outcome := hdl.If(a.Known.Not(), arch.ResultOf(abi.OutcomeBadRoute)).ElseIf(a.Suited, arch.ResultOf(abi.OutcomeNoPDC)).Else(arch.ResultOf(abi.OutcomeBadOp))
	refusals, refuseRoom := cells.Queue(m, "refusals",
		hdl.NewFlow(refuses, arch.Completion{Ticket: t.Message.Ticket, Result: outcome, Value: hdl.Zero(64)}).Stage(m, "refused"), 4, 2)
	hdl.Drive(room, postRoom.And(refuseRoom))

	return intakeOutputs{
		postings: postings.OutOf(m, "posting"),
		openings: hdl.NewFlow(opens, opening{first.PDC, duty.Remote, duty.Start, hdl.Mux(event.Duty, peer, ends)}).Stage(m, "opening").OutOf(m, "opening"),
		goals:    hdl.NewFlow(work.Valid, slotGoal{work.Data.Ticket.Slot, goal}).OutOf(m, "goal"),
		owed:     owed.OutOf(m, "owed"),
		refusals: refusals.OutOf(m, "refusal"),
		leases:   hdl.NewFlow(stands.Asks.Or(opened.Valid), hdl.Mux(opened.Valid, opened.Data, wanted)).OutOf(m, "lease"),
		waiting:  hdl.Out(m, "waiting", held.occupied),
		lacked:   hdl.Out(m, "lacked", hdl.Delay(m, "lacked", needy.And(free.Valid.Not()))),
		overdue:  hdl.Out(m, "overdue", hdl.Delay(m, "overdue", needy.And(d.Overdue))),
	}
}

// storedRoute gives the index of each route that the host stores, and from the next cycle on its entry.
func storedRoute(m *hdl.Module, p arch.Params, stores hdl.Flow[arch.Store]) (hdl.Flow[hdl.UInt], route) {
	index, entry := arch.StoresTo[abi.Route](m, "route", stores, abi.TableRoute, p.Routes)
	endpoint, destination, none := entry.Get("Endpoint"), entry.Get("Destination"), hdl.Zero(hdl.CountBits(p.WorkSlots))
	return index, hdl.Capture(m, "stored", index.Valid, route{
		Valid: entry.Flag("Valid").And(arch.InRange(endpoint, p.Endpoints), arch.InRange(destination, p.Destinations)),
		Bound: hdl.False, PDC: hdl.ZeroOf(arch.Index(p.PDCs)), Parked: none, Served: none, Mode: entry.Get("Mode"), Absolute: entry.Flag("Absolute"),
		Endpoint: endpoint.Low(hdl.IndexBits(p.Endpoints)), Destination: destination.Low(hdl.IndexBits(p.Destinations)),
		MAC: entry.Get("MAC"), IP: entry.Get("IP"), PID: entry.Get("PID"),
	})
}

// routeEvents merges stores, duties and tasks, four cycles apart. A duty looks up route 0, and writes it back as it was.
func routeEvents(m *hdl.Module, storing hdl.Stream[hdl.UInt], duties hdl.Stream[arch.Duty], tasks hdl.Stream[task], room hdl.Bit) hdl.Flow[routeEvent] {
	work := routeEvent{hdl.False, hdl.False, tasks.Data}
	store, duty := work, work
	store.Store, store.Work.Route = hdl.True, storing.Data
	duty.Duty, duty.Work.Route = hdl.True, storing.Data.Lit(0)
	messages := cells.Alternate(m, "next_message", hdl.Carry(duties, duty), hdl.Carry(tasks, work)).Gate(m, "roomy", room)
	return cells.Space(m, "admitted", cells.Priority(m, "next_event", hdl.Carry(storing, store), messages), arch.PacketCycles).Accept(hdl.True)
}
