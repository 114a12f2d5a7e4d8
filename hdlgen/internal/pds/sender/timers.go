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
}

// An expiry is what a PDC does after waiting in vain.
type expiry struct {
	PDC            hdl.UInt
	Probe, Timeout hdl.Bit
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
	Probes   hdl.UInt
	Retries  hdl.UInt
	Refusals hdl.UInt `doc:"NACKs for lack of a PDC."`
	Backoff  hdl.UInt `doc:"The wait after the next timeout."`
	Stalls   hdl.UInt `doc:"Resends in a row that found the target without room."`
	Pause    hdl.UInt `doc:"The wait after the next such NACK."`
	Due      hdl.UInt
}

type timerEvent struct {
	Wake hdl.Bit
	News news
}

func timers(parent *hdl.Module, p arch.Params, now hdl.UInt, s arch.Settings, told hdl.Flow[news]) (hdl.Stream[expiry], hdl.Flow[hdl.UInt]) {
	m := parent.Child("timers", "timers", "Watches each PDC that has packets in flight or waits for credit. Without progress it probes three times, "+
		"then times out with a doubling wait, and at last fails. Progress only moves the time in the table; "+
		"the PDC's item in the alarm finds that out when it wakes.")
	now, s, told = hdl.In(m, "now", now), hdl.In(m, "settings", s), told.Into(m, "news")
	after := func(name string, wait hdl.UInt) hdl.UInt {
		return hdl.Capture(m, name, hdl.True, now.Add(wait.Extend(arch.TimeBits)))
	}
	probeAt, shortageAt, latest := after("probe_at", s.ProbeTime), after("shortage_at", s.ShortageTime), after("latest_wake", s.RetryTime)

	sleepers := hdl.FlowWire(m, "sleeper", cells.Sleeper[hdl.UInt]{Item: told.Data.PDC, At: now})
	woken, alarm := cells.Alarm(m, "alarm", now, sleepers, p.PDCs)
	room := hdl.Wire(m, "room", hdl.Bit{})
	wake := timerEvent{hdl.True, hdl.ZeroOf(told.Data)}
	wake.News.PDC = woken.Data
	requests := cells.Fill(m, "request", hdl.NewFlow(told.Valid, timerEvent{hdl.False, told.Data}), hdl.Carry(woken, wake).Gate(m, "admitted", room))
	shape := timer{Probes: hdl.Bits(hdl.CountBits(maxProbes)), Retries: s.MaxRetries, Refusals: hdl.Bits(hdl.CountBits(maxNoPDC)),
		Backoff: hdl.Bits(s.RetryTime.Width() + maxDoublings), Stalls: hdl.Bits(hdl.CountBits(maxDoublings)), Pause: hdl.Bits(s.ShortageTime.Width() + maxDoublings), Due: now}
	table := cells.NewTable(m, "timers", shape, p.PDCs, hdl.NewFlow(requests.Valid, requests.Data.News.PDC))
	event, t := cells.Beside(m, "event", requests).Data, table.State
	n := event.News

	restarts := hdl.Let(m, "restarts", event.Wake.Not().And(n.Progress.Or(t.Active.Not())))
	expires := hdl.Let(m, "expires", event.Wake.And(t.Active, now.Ge(t.Due)))
	probing := hdl.Let(m, "probing", t.Probes.Ne(t.Probes.Lit(maxProbes)))
	fresh := timer{Refused: hdl.False, Probes: t.Probes.Lit(0), Retries: t.Retries.Lit(0), Refusals: t.Refusals.Lit(0),
		Backoff: s.RetryTime.Extend(t.Backoff.Width()), Stalls: t.Stalls.Lit(0), Pause: s.ShortageTime.Extend(t.Pause.Width()), Due: probeAt, Armed: t.Armed, Active: t.Active}
	short, probed, retried := fresh, t, t
	// A target may lack room for as long as its host does not poll, so the sender asks ever less often.
	lasting := hdl.Let(m, "lasting", n.NoPDC.Or(restarts).Not())
	doubles := hdl.Let(m, "doubles", t.Retries.Any().And(t.Stalls.Is(maxDoublings).Not()))
	short.Refused, retried.Refused = hdl.True, hdl.False
	short.Probes, short.Due = t.Probes.Lit(maxProbes), hdl.Mux(lasting, now.Add(t.Pause.Extend(arch.TimeBits)), shortageAt)
	short.Stalls = hdl.Mux(lasting, t.Stalls.Add(doubles.UInt(t.Stalls.Width())), fresh.Stalls)
	short.Pause = hdl.If(lasting.Not(), fresh.Pause).ElseIf(doubles, t.Pause.Shl(1)).Else(t.Pause)
	short.Refusals = t.Refusals.Add(n.NoPDC.And(t.Refusals.Top().Not()).UInt(t.Refusals.Width()))
	probed.Probes, probed.Due = t.Probes.Plus(1), probeAt
	retried.Retries, retried.Due = t.Retries.Plus(1), now.Add(t.Backoff.Extend(arch.TimeBits))
	retried.Backoff = hdl.Mux(t.Retries.Lt(t.Retries.Lit(maxDoublings)), t.Backoff.Shl(1), t.Backoff)

	next := hdl.If(expires, hdl.Mux(probing, probed, retried)).ElseIf(n.Shortage, short).ElseIf(restarts, fresh).Else(t)
	next.Active = hdl.Mux(event.Wake, t.Active, n.Active)
	next.Armed = hdl.Mux(event.Wake, t.Active, t.Armed.Or(n.Active))
	next = table.Update(next)

	// Progress can bring the time forward, so no sleep is longer than the first back-off.
	sleeps := table.Valid.And(hdl.Mux(event.Wake, t.Active, n.Active.And(t.Armed.Not())))
	sleeping := hdl.NewFlow(sleeps, cells.Sleeper[hdl.UInt]{Item: table.Index, At: next.Due}).Stage(m, "sleeping")
	sleepers.Drive(hdl.NewFlow(sleeping.Valid, cells.Sleeper[hdl.UInt]{Item: sleeping.Data.Item, At: hdl.Min(sleeping.Data.At, latest)}).Stage(m, "capped"))

	failure := hdl.If(t.Refusals.Top(), arch.Result{Outcome: hdl.Const(4, abi.OutcomeRejected), Code: hdl.Const(8, wire.NackNoPDCAvail)}).
		ElseIf(probing.Not().And(t.Retries.Ge(s.MaxRetries)), arch.ResultOf(abi.OutcomeTimeout)).Else(arch.ResultOf(abi.OutcomeOK))
	expired := hdl.NewFlow(table.Valid.And(expires), expiry{table.Index, probing, probing.Not(), t.Retries.Ge(t.Retries.Lit(patientRetries)), t.Refused.Not(), hdl.False, failure}).Stage(m, "expired")
	arch.Count(m, "timeouts", expired.Valid.And(expired.Data.Timeout))
	expiries, hasRoom := cells.Queue(m, "expiries", expired, 8, 4)
	hdl.Drive(room, hasRoom)
	return expiries.OutOf(m, "expiry"), alarm.OutOf(m, "alarm")
}
