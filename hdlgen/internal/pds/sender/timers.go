package sender

import (
	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/cells"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
	"github.com/uetnic/uetnic/hw/abi"
	"github.com/uetnic/uetnic/wire"
)

const (
	// maxProbes is the probes before the first timeout.
	maxProbes = 3
	// maxDoublings caps the back-off.
	maxDoublings = 6
	// patientRetries is the timeouts for which a PDC waits for read data in silence. After that each brings a probe.
	patientRetries = 5
	// maxNoPDC is the NACKs for lack of a PDC after which the sender gives up. Other shortages may last for ever.
	maxNoPDC = 8192
)

// news is what an event means for its PDC's timer.
type news struct {
	PDC             hdl.UInt
	Active          hdl.Bit `doc:"Packets are in flight, or wait for credit."`
	Progress        hdl.Bit
	Shortage, NoPDC hdl.Bit
	Cut, Unasked    hdl.Bit `doc:"A packet was cut; and if so, it is a read request without ar."`
	Delivered       hdl.Bit `doc:"Read data has come."`
}

// An expiry is what a PDC does after waiting in vain.
type expiry struct {
	PDC            hdl.UInt
	Probe, Timeout hdl.Bit
	Excused        hdl.Bit `doc:"Instead of either, its read requests are taken to wait behind the data of others."`
	Overdue        hdl.Bit `doc:"The wait is longer than queued read data could explain."`
	Silence        hdl.Bit `doc:"The wait was not for room at the target."`
	Cancel         hdl.Bit `doc:"It fails even with nothing in flight."`
	Failure        arch.Result
}

func expiryShape(p arch.Params) expiry {
	return expiry{PDC: arch.Index(p.PDCs), Failure: arch.ResultOf(abi.OutcomeOK)}
}

type timer struct {
	Armed    hdl.Bit `doc:"The PDC has an item in the alarm."`
	Active   hdl.Bit
	Refused  hdl.Bit `doc:"It waits after a NACK for lack of room."`
	Unasked  hdl.Bit `doc:"Its newest packet is a read request without ar, which only its data need answer."`
	Inside   hdl.Bit `doc:"None of its packets in flight has left the card yet."`
	Grace    hdl.Bit `doc:"None has left since the wait began. The first to do so begins it anew."`
	Probes   hdl.UInt
	Retries  hdl.UInt
	Refusals hdl.UInt `doc:"NACKs for lack of a PDC."`
	Backoff  hdl.UInt `doc:"The wait after the next timeout."`
	Stalls   hdl.UInt `doc:"Resends in a row that found the target without room."`
	Pause    hdl.UInt `doc:"The wait after the next such NACK."`
	Due      hdl.UInt
}

type timerEvent struct {
	Wake, Departs hdl.Bit
	News          news
}

func timers(parent *hdl.Module, p arch.Params, now hdl.UInt, s arch.Settings, told hdl.Flow[news], departures hdl.Flow[hdl.UInt]) (hdl.Stream[expiry], hdl.Flow[hdl.UInt]) {
	m := parent.Child("timers", "timers", "Watches each PDC that has packets in flight or waits for credit. Without progress it probes three times, "+
		"then times out with a doubling wait, and at last fails. Progress only moves the time in the table; "+
		"the PDC's item in the alarm finds that out when it wakes. When many contexts send, a packet waits for the link "+
		"for longer than a round trip, which must not count.")
	now, s, told = hdl.In(m, "now", now), hdl.In(m, "settings", s), told.Into(m, "news")
	after := func(name string, wait hdl.UInt) hdl.UInt {
		return hdl.Capture(m, name, hdl.True, now.Add(wait.Extend(arch.TimeBits)))
	}
	probeAt, shortageAt, latest := after("probe_at", s.ProbeTime), after("shortage_at", s.ShortageTime), after("latest_wake", s.RetryTime)

	sleepers := hdl.FlowWire(m, "sleeper", cells.Sleeper[hdl.UInt]{Item: told.Data.PDC, At: now})
	woken, alarm := cells.Alarm(m, "alarm", now, sleepers, p.PDCs)
	room := hdl.Wire(m, "room", hdl.Bit{})
	departed, _ := cells.Lossy(m, "departures", departures.Into(m, "departure"), 8)
	wake, departure := timerEvent{hdl.True, hdl.False, hdl.ZeroOf(told.Data)}, timerEvent{hdl.False, hdl.True, hdl.ZeroOf(told.Data)}
	wake.News.PDC, departure.News.PDC = woken.Data, departed.Data
	requests := cells.Fill(m, "request", hdl.NewFlow(told.Valid, timerEvent{hdl.False, hdl.False, told.Data}),
		cells.Priority(m, "other_event", hdl.Carry(departed, departure), hdl.Carry(woken, wake).Gate(m, "admitted", room)))
	shape := timer{Probes: hdl.Bits(hdl.CountBits(maxProbes)), Retries: s.MaxRetries, Refusals: hdl.Bits(hdl.CountBits(maxNoPDC)),
		Backoff: hdl.Bits(s.RetryTime.Width() + maxDoublings), Stalls: hdl.Bits(hdl.CountBits(maxDoublings)), Pause: hdl.Bits(s.ShortageTime.Width() + maxDoublings), Due: now}
	table := cells.NewTable(m, "timers", shape, p.PDCs, hdl.NewFlow(requests.Valid, requests.Data.News.PDC))
	event, t := cells.Beside(m, "event", requests).Data, table.State
	n := event.News

	restarts := hdl.Let(m, "restarts", event.Wake.Not().And(n.Progress.Or(t.Active.Not(), event.Departs.And(t.Grace))))
	expires := hdl.Let(m, "expires", event.Wake.And(t.Active, now.Ge(t.Due)))
	probing := hdl.Let(m, "probing", t.Probes.Ne(t.Probes.Lit(maxProbes)))
	fresh := timer{Refused: hdl.False, Probes: t.Probes.Lit(0), Retries: t.Retries.Lit(0), Refusals: t.Refusals.Lit(0),
		Backoff: s.RetryTime.Extend(t.Backoff.Width()), Stalls: t.Stalls.Lit(0), Pause: s.ShortageTime.Extend(t.Pause.Width()), Due: probeAt,
		Armed: t.Armed, Active: t.Active, Unasked: t.Unasked, Inside: t.Inside, Grace: event.Departs.Not()}
	short, probed, retried := fresh, t, t
	// A target may lack room for as long as its host does not poll, so the sender asks ever less often.
	lasting := hdl.Let(m, "lasting", n.NoPDC.Or(restarts).Not())
	doubles := hdl.Let(m, "doubles", t.Retries.Any().And(t.Stalls.Is(maxDoublings).Not()))
	short.Refused, retried.Refused = hdl.True, hdl.False
	short.Probes, short.Due = t.Probes.Lit(maxProbes), hdl.Mux(lasting, now.Add(t.Pause.Extend(arch.TimeBits)), shortageAt)
	short.Stalls = hdl.Mux(lasting, t.Stalls.Add(doubles.UInt(t.Stalls.Width())), fresh.Stalls)
	short.Pause = hdl.If(lasting.Not(), fresh.Pause).ElseIf(doubles, t.Pause.Shl(1)).Else(t.Pause)
	short.Refusals = t.Refusals.Add(n.NoPDC.And(t.Refusals.Top().Not()).UInt(t.Refusals.Width()))
	short.Grace, retried.Grace = hdl.False, hdl.False
	probed.Probes, probed.Due = t.Probes.Plus(1), probeAt
	retried.Retries, retried.Due = t.Retries.Plus(1), now.Add(t.Backoff.Extend(arch.TimeBits))
	retried.Backoff = hdl.Mux(t.Retries.Lt(t.Retries.Lit(maxDoublings)), t.Backoff.Shl(1), t.Backoff)

	next := hdl.If(expires, hdl.Mux(probing, probed, retried)).ElseIf(n.Shortage, short).ElseIf(restarts, fresh).Else(t)
	next.Active = hdl.Mux(event.Wake.Or(event.Departs), t.Active, n.Active)
	next.Inside = hdl.Mux(t.Active, t.Inside.And(event.Departs.Or(n.Progress).Not()), n.Cut)
	next.Armed = hdl.Mux(event.Wake, t.Active, t.Armed.Or(n.Active))
	next.Unasked = hdl.Mux(n.Cut, n.Unasked, t.Unasked)
	next = table.Update(next)

	// Progress can bring the time forward, so no sleep is longer than the first back-off.
	sleeps := table.Valid.And(hdl.Mux(event.Wake, t.Active, n.Active.And(t.Armed.Not())))
	sleeping := hdl.NewFlow(sleeps, cells.Sleeper[hdl.UInt]{Item: table.Index, At: next.Due}).Stage(m, "sleeping")
	sleepers.Drive(hdl.NewFlow(sleeping.Valid, cells.Sleeper[hdl.UInt]{Item: sleeping.Data.Item, At: hdl.Min(sleeping.Data.At, latest)}).Stage(m, "capped"))

	failure := hdl.If(t.Refusals.Top(), arch.Result{Outcome: hdl.Const(4, abi.OutcomeRejected), Code: hdl.Const(8, wire.NackNoPDCAvail)}).
		ElseIf(probing.Not().And(t.Retries.Ge(s.MaxRetries)), arch.ResultOf(abi.OutcomeTimeout)).Else(arch.ResultOf(abi.OutcomeOK))
	// While read data streams in, an ACK for each request that waits its turn would take 3% of the link from it.
	streamsUntil := hdl.Reg(m, "streams_until", hdl.ZeroOf(now))
	streamsUntil.When(told.Valid.And(told.Data.Delivered), probeAt)
	overdue := hdl.Let(m, "overdue", t.Retries.Ge(t.Retries.Lit(patientRetries)))
	excused := hdl.Let(m, "excused", t.Unasked.And(hdl.Delay(m, "streaming", now.Lt(streamsUntil.Q)), overdue.Not(), t.Retries.Lt(s.MaxRetries.Shr(1))))
	expired := hdl.NewFlow(table.Valid.And(expires),
		expiry{table.Index, probing.And(excused.Or(t.Inside).Not()), probing.Or(excused).Not(), excused, overdue, t.Refused.Not(), hdl.False, failure}).Stage(m, "expired")
	arch.Count(m, "timeouts", expired.Valid.And(expired.Data.Timeout))
	expiries, hasRoom := cells.Queue(m, "expiries", expired, 8, 4)
	hdl.Drive(room, hasRoom)
	return expiries.OutOf(m, "expiry"), alarm.OutOf(m, "alarm")
}
