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
	PDC, Start hdl.UInt
	Parties    parties
}

type slotGoal struct {
	Slot hdl.UInt
	Goal ses.Goal
}

type route struct {
	Valid                 hdl.Bit
	Bound                 hdl.Bit `doc:"It has a PDC."`
	PDC                   hdl.UInt
	Endpoint, Destination hdl.UInt
	MAC, IP, PID          hdl.UInt
}

type routeEvent struct {
	Store hdl.Bit
	Index hdl.UInt
}

type intakeOutputs struct {
	postings hdl.Stream[ses.Posting]
	openings hdl.Flow[opening] // at least arch.PacketCycles apart
	goals    hdl.Flow[slotGoal]
	refusals hdl.Stream[arch.Completion]
}

func intake(parent *hdl.Module, p arch.Params, s arch.Settings, stores hdl.Flow[arch.Store], work hdl.Stream[arch.Work], free hdl.Stream[hdl.UInt]) intakeOutputs {
	m := parent.Child("intake", "intake", "Checks the route of each work, opens a PDC for a route's first, and passes the message to that PDC's queue.")
	s, work, free = hdl.In(m, "settings", s), work.Into(m, "work"), free.Into(m, "free_pdc")
	index, entry := arch.StoresTo[abi.Route](m, "route", stores.Into(m, "store"), abi.TableRoute, p.Routes)
	endpoint, destination := entry.Get("Endpoint"), entry.Get("Destination")
	stored := hdl.Capture(m, "stored", index.Valid, route{
		Valid: entry.Flag("Valid").And(arch.InRange(endpoint, p.Endpoints), arch.InRange(destination, p.Destinations)),
		Bound: hdl.False, PDC: hdl.ZeroOf(free.Data),
		Endpoint: endpoint.Low(hdl.IndexBits(p.Endpoints)), Destination: destination.Low(hdl.IndexBits(p.Destinations)),
		MAC: entry.Get("MAC"), IP: entry.Get("IP"), PID: entry.Get("PID"),
	})

	// Work comes four cycles apart, so one register holds it until its route is up.
	room := hdl.Wire(m, "room", hdl.Bit{})
	admitted := cells.Space(m, "admitted", work, arch.PacketCycles).Accept(room)
	w := hdl.Capture(m, "current", admitted.Valid, admitted.Data)
	requests := cells.Fill(m, "request", hdl.NewFlow(admitted.Valid, routeEvent{hdl.False, admitted.Data.Route}),
		cells.Latch(m, "storing", hdl.NewFlow(index.Valid, routeEvent{hdl.True, index.Data})))
	table := cells.NewTable(m, "routes", stored, p.Routes, hdl.NewFlow(requests.Valid, requests.Data.Index))
	event, r := cells.Beside(m, "event", requests).Data, table.State

	isWork := hdl.Let(m, "is_work", table.Valid.And(event.Store.Not()))
	usable := hdl.Let(m, "usable", r.Valid.And(r.Endpoint.Eq(w.Ticket.Endpoint)))
	opens := free.Accept(isWork.And(usable, r.Bound.Not())).Valid
	bound := r
	bound.Bound, bound.PDC = r.Bound.Or(opens), hdl.Mux(r.Bound, r.PDC, free.Data)
	table.Update(hdl.Mux(event.Store, stored, bound))
	arch.Count(m, "pdcs_opened", opens)

	accepted := hdl.Let(m, "accepted", usable.And(r.Bound.Or(free.Valid)))
	postings, postRoom := cells.Queue(m, "postings", hdl.NewFlow(isWork.And(accepted), ses.Posting{
		Owner:   cms.Candidate{Destination: r.Destination, PDC: bound.PDC},
		Message: ses.Message{Ticket: w.Ticket, Length: w.Length, Address: w.Address}}), 4, 2)
	refusals, refuseRoom := cells.Queue(m, "refusals", hdl.NewFlow(isWork.And(accepted.Not()), arch.Completion{Ticket: w.Ticket,
		Result: hdl.Mux(usable, arch.ResultOf(abi.OutcomeNoPDC), arch.ResultOf(abi.OutcomeBadRoute))}), 4, 2)
	hdl.Drive(room, postRoom.And(refuseRoom))

	start := cells.Random(m, "starts", s.Seed, s.Enable.Not(), opens)
	opened := opening{free.Data, start, parties{w.Origin, r.MAC, r.IP, r.PID}}
	goal := slotGoal{w.Ticket.Slot, ses.Goal{Length: w.Length, RemoteOffset: w.RemoteOffset, RemoteKey: w.RemoteKey}}
	return intakeOutputs{
		postings: postings.OutOf(m, "posting"),
		openings: hdl.NewFlow(opens, opened).Stage(m, "opening").OutOf(m, "opening"),
		goals:    hdl.NewFlow(isWork, goal).OutOf(m, "goal"),
		refusals: refusals.OutOf(m, "refusal"),
	}
}
