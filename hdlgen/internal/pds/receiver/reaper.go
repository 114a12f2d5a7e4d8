package receiver

import (
	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/cells"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
)

// A seat is where the directory lists a PDC.
type seat struct {
	Row, Way hdl.UInt
}

// A removal takes a PDC out of the directory and frees it.
type removal struct {
	Index hdl.UInt
	Seat  seat
}

func removalShape(p arch.Params) removal {
	return removal{Index: arch.Index(p.PDCs), Seat: seat{Row: arch.Index(p.PDCs), Way: arch.Index(ways)}}
}

// A tenancy is what decides when a PDC that a peer opened ends.
type tenancy struct {
	Alive   hdl.Bit
	Pending hdl.Bit  `doc:"Nothing has been executed on it."`
	Age     hdl.UInt `doc:"Patrols since its last packet."`
	Seat    seat
}

// A sign is what a packet means for the PDC that it names.
type sign struct {
	Created hdl.Bit
	Renews  hdl.Bit `doc:"The packet is its owner's, as one that creates it is."`
	Pending hdl.Bit `doc:"If so: the PDC is not open yet."`
	Rival   hdl.Bit `doc:"Its owner seems to have begun another PDC under the same number."`
	Ousts   hdl.Bit `doc:"It has proved that."`
	Seat    seat    `doc:"If it was created."`
}

type reaperEvent struct {
	Packet, Closes hdl.Bit
	Index          hdl.UInt
}

type reaperInputs struct {
	now      hdl.UInt
	settings arch.Settings
	named    hdl.Flow[hdl.UInt] // the PDC of each packet
	sign     sign               // two cycles later
	closed   hdl.Flow[hdl.UInt]
}

type reaperOutputs struct {
	alive    hdl.Bit // with the sign
	removals hdl.Stream[removal]
	alarm    hdl.Flow[hdl.UInt]
}

func reap(parent *hdl.Module, p arch.Params, in reaperInputs) reaperOutputs {
	m := parent.Child("reaper", "pds_reaper", "Ends the PDCs that peers opened: on a Close, for a proven rival, or after a silence. An open PDC "+
		"outlasts its initiator's retries, or a resent SYN would be executed again. It ends sooner, after one whole pause between "+
		"patrols, if it is only pending or has a rival. Every packet consults the same entry, so none is served by a PDC that has ended.")
	now, s := hdl.In(m, "now", in.now), hdl.In(m, "settings", in.settings)
	named, told, closed := in.named.Into(m, "named"), hdl.In(m, "sign", in.sign), in.closed.Into(m, "closed")
	used := hdl.FlowWire(m, "used", named.Data)
	round := cells.Patrol(m, "patrol", now, s.PatrolTime, used)

	offered := hdl.NewStream(m, "close_offered", closed.Valid, reaperEvent{hdl.False, hdl.True, closed.Data})
	closes := cells.Hold(m, "close", offered)
	m.Assert(closed.Valid.Not().Or(offered.Ready), "a Close was lost")
	requests := cells.Fill(m, "request", hdl.NewFlow(named.Valid, reaperEvent{hdl.True, hdl.False, named.Data}),
		cells.Priority(m, "other_event", closes, hdl.Carry(round.Visits, reaperEvent{hdl.False, hdl.False, round.Visits.Data})))
	table := cells.NewTable(m, "tenancies", tenancy{Age: s.StalePatrols, Seat: told.Seat}, p.PDCs, hdl.NewFlow(requests.Valid, requests.Data.Index))
	event, t := cells.Beside(m, "event", requests).Data, table.State

	visited := hdl.Let(m, "visited", event.Packet.Or(event.Closes).Not())
	quiet := hdl.Let(m, "quiet", t.Age.From(1).Any())
	aged := t
	aged.Alive = t.Alive.And(event.Closes.Or(visited.And(quiet, t.Pending.Or(t.Age.Ge(s.StalePatrols)))).Not())
	aged.Age = hdl.Mux(visited, t.Age.Plus(1), t.Age)
	next := table.Update(heed(m, aged, event.Packet, quiet, told))
	ends := hdl.Delay(m, "was_alive", table.Valid.And(t.Alive)).And(hdl.Delay(m, "stays_alive", next.Alive).Not())
	used.Drive(hdl.NewFlow(table.Valid.And(t.Alive.Or(event.Packet.And(told.Created))), table.Index))

	ended := hdl.NewFlow(hdl.Let(m, "ends", ends), hdl.Capture(m, "ended", table.Valid, removal{table.Index, t.Seat}))
	byClose := hdl.Delay(m, "by_close", event.Closes)
	arch.Count(m, "pdcs_released", ended.Valid.And(byClose))
	arch.Count(m, "pdcs_expired", ended.Valid.And(byClose.Not()))
	removals, _ := cells.Queue(m, "removals", ended, p.PDCs, 1)
	return reaperOutputs{hdl.Out(m, "alive", t.Alive), removals.OutOf(m, "removal"), round.Alarm.OutOf(m, "alarm")}
}

// heed is a module of its own so that synthesis keeps it shallow, since a sign comes late in its cycle.
func heed(parent *hdl.Module, t tenancy, packet, quiet hdl.Bit, told sign) tenancy {
	m := parent.Child("heed", "pds_heed", "What a packet makes of its PDC's tenancy. Purely combinational.")
	t, packet, quiet, told = hdl.In(m, "tenancy", t), hdl.In(m, "packet", packet), hdl.In(m, "quiet", quiet), hdl.In(m, "sign", told)
	created, renewed := packet.And(told.Created), packet.And(told.Renews)
	return hdl.Out(m, "next", tenancy{Alive: created.Or(t.Alive.And(packet.And(told.Ousts.Or(quiet.And(told.Rival))).Not())),
		Pending: hdl.Mux(renewed, told.Pending, t.Pending), Age: hdl.Only(renewed.Not(), t.Age), Seat: hdl.Mux(created, told.Seat, t.Seat)})
}
