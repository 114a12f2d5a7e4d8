package sender

import (
	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/cells"
	"github.com/uetnic/uetnic/hdlgen/internal/cms"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
	"github.com/uetnic/uetnic/hdlgen/internal/ses"
	"github.com/uetnic/uetnic/hw/abi"
)

const (
	// ledgerDepth bounds the events that may still leave the ledger after its room has fallen.
	ledgerDepth = 12
	// nearBits counts to more than the widest window.
	nearBits = 12
)

type account struct {
	Destination hdl.UInt
	Heard       hdl.Bit     `doc:"An ACK has come, so the PDC can be probed."`
	Failure     arch.Result `doc:"Why the PDC failed, if it has."`
	Received    hdl.UInt    `doc:"The highest rcvd_bytes reported."`
	Head        hdl.UInt    `doc:"The oldest packet without a response: CLEAR_PSN + 1."`
	Next        hdl.UInt
}

type ledgerEvent struct {
	Cut       hdl.Bit
	Expiry    expiry
	Reaches   hdl.UInt `doc:"Covered, or one more if the response in the ACK is for that very packet."`
	PastNamed hdl.UInt
	Report    report
}

// An entry is an event with its account before and after, and what was decided.
type entry struct {
	Valid         hdl.Bit `doc:"An ACK that covers no packet yet to be cut."`
	InFlight      hdl.Bit `doc:"The named packet is."`
	Event         ledgerEvent
	Before, After account
}

type numbered struct {
	Void    hdl.Bit
	Packet  Packet
	Address hdl.UInt
}

type pdcHead struct {
	PDC, Head hdl.UInt
}

type control struct {
	PDC   hdl.UInt
	Probe hdl.Bit `doc:"Otherwise a Clear command."`
}

type ledgerOutputs struct {
	numbered hdl.Flow[numbered]
	jobs     hdl.Flow[job] // later than the packets that they name
	heads    hdl.Flow[pdcHead]
	news     hdl.Flow[news]
	traffic  hdl.Flow[cms.Traffic]
	controls hdl.Flow[control]
	notices  hdl.Flow[notice]
	reopens  hdl.Flow[pdcHead]
	freed    hdl.Flow[hdl.UInt] // PDCs
}

func ledger(parent *hdl.Module, p arch.Params, cuts hdl.Flow[ses.Cut], tracker hdl.UInt, reports hdl.Stream[report], expiries hdl.Stream[expiry], room hdl.Bit) ledgerOutputs {
	m := parent.Child("ledger", "ledger", "Numbers each PDC's packets and moves its head past those that have a response. "+
		"All else that an event calls for follows from the account before and after it.")
	cuts, tracker = cuts.Into(m, "cut"), hdl.In(m, "tracker", tracker)
	requests := ledgerEvents(m, cuts, reports.Into(m, "report"), expiries.Into(m, "expiry"), hdl.In(m, "room", room))
	shape := account{Destination: arch.Index(p.Destinations), Failure: arch.ResultOf(abi.OutcomeOK),
		Received: hdl.Bits(24), Head: hdl.Bits(32), Next: hdl.Bits(32)}
	table := cells.NewTable(m, "accounts", shape, p.PDCs, hdl.NewFlow(requests.Valid, requests.Data.Report.PDC))
	event, a := cells.Beside(m, "event", requests).Data, table.State
	// Cuts are four cycles apart, so one register holds each for as long as it is needed.
	cut, tracker := hdl.Capture(m, "held_cut", cuts.Valid, cuts.Data), hdl.Capture(m, "held_tracker", cuts.Valid, tracker)

	decided := decide(m, event, cut.Owner.Destination, a)
	table.Update(decided.After)
	e := cells.Stage(m, "entry", hdl.NewFlow(table.Valid, decided))
	arch.Count(m, "pdcs_failed", e.Valid.And(e.Data.After.Failure.Failed(), e.Data.Before.Failure.Failed().Not()))

	packet := Packet{PDC: table.Index, Tracker: tracker, Offset: a.Next, AckNow: cut.AckNow, Piece: cut.Piece}
	out := consequences(m, e, cut.Nominal)
	out.numbered = hdl.NewFlow(table.Valid.And(event.Cut), numbered{cut.Void.Or(a.Failure.Failed()), packet, cut.Address}).
		Stage(m, "numbered").OutOf(m, "numbered")
	out.jobs = planJob(m, p, e.If(e.Data.Event.Report.Verdict.Frees.Not())).OutOf(m, "job")
	return out
}

// decide is the one cycle of logic between an account and its next value.
func decide(parent *hdl.Module, outer ledgerEvent, destination hdl.UInt, before account) entry {
	m := parent.Child("decision", "ledger_decision", "What one event makes of a PDC's account. Purely combinational.")
	event, destination, a := hdl.In(m, "event", outer), hdl.In(m, "destination", destination), hdl.In(m, "account", before)
	r, v := event.Report, event.Report.Verdict
	dead := hdl.Let(m, "dead", a.Failure.Failed())
	inFlight := hdl.Let(m, "named_in_flight", v.Probe.Not().And(cells.Reached(r.Named, a.Head), cells.Reached(r.Named, a.Next).Not()))
	valid := hdl.Let(m, "valid_ack", v.Ack.And(dead.Not(), cells.Reached(a.Next, event.Reaches)))
	current := hdl.Let(m, "current_ack", cells.Reached(event.Reaches, a.Head))
	// These lie within a window of each other, so their low bits tell them apart.
	near := func(x, y hdl.UInt) hdl.Bit { return x.Low(nearBits).Eq(y.Low(nearBits)) }
	answersHead := hdl.Let(m, "answers_head", v.Answered.And(inFlight, near(r.Named, a.Head)))
	fails := hdl.Let(m, "fails", v.Fatal.And(inFlight).Or(event.Expiry.Failure.Failed().And(near(a.Head, a.Next).Not())))

	// A new start makes a new PDC at the target, which counts from nothing.
	a.Heard, a.Failure = a.Heard.And(v.Frees.Or(v.Restart).Not()), hdl.Mux(v.Frees, hdl.ZeroOf(a.Failure), a.Failure)
	received := hdl.Mux(v.Frees.Or(v.Restart), a.Received.Lit(0), a.Received)

	next := a
	next.Destination = hdl.Mux(event.Cut, destination, a.Destination)
	next.Heard = a.Heard.Or(valid)
	next.Failure = hdl.Mux(fails, hdl.Mux(v.Fatal, arch.Result{Outcome: hdl.Const(4, abi.OutcomeRejected), Code: v.Code}, event.Expiry.Failure), a.Failure)
	next.Received = hdl.Mux(valid.And(v.HasBytes, current.Or(inFlight), cells.Reached(r.Received, a.Received)), r.Received, received)
	next.Next = hdl.If(v.Frees, a.Next.Lit(0)).ElseIf(event.Cut, a.Next.Plus(1)).Else(a.Next)
	next.Head = hdl.If(fails.Or(dead, v.Frees), next.Next).ElseIf(valid.And(current), event.Reaches).
		ElseIf(valid.And(answersHead), event.PastNamed).Else(a.Head)
	return entry{hdl.Out(m, "valid", valid), hdl.Out(m, "in_flight", inFlight), outer, before, hdl.Out(m, "next", next)}
}

// ledgerEvents merges cuts, which cannot wait, with reports and expiries.
func ledgerEvents(m *hdl.Module, cuts hdl.Flow[ses.Cut], reports hdl.Stream[report], expiries hdl.Stream[expiry], room hdl.Bit) hdl.Flow[ledgerEvent] {
	r := reports.Data
	answersNext := r.Verdict.Answered.And(r.Named.Eq(r.Covered))
	reported := cells.Hold(m, "reported", hdl.Carry(reports, ledgerEvent{hdl.False, hdl.ZeroOf(expiries.Data),
		hdl.Mux(answersNext, r.Covered.Plus(1), r.Covered), r.Named.Plus(1), r}))

	// The other events borrow a report's numbers, to save a choice. Until the first report, that register holds anything.
	cut := reported.Data
	cut.Cut, cut.Expiry, cut.Report.Verdict = hdl.False, hdl.ZeroOf(expiries.Data), hdl.ZeroOf(r.Verdict)
	expired := cut
	cut.Cut, cut.Report.PDC = hdl.True, cuts.Data.Owner.PDC
	expired.Expiry, expired.Report.PDC = expiries.Data, expiries.Data.PDC
	// No expiry may outlive its PDC.
	reported = reported.Gate(m, "in_turn", reported.Data.Report.Verdict.Frees.And(expiries.Valid).Not())
	others := cells.Alternate(m, "other_event", reported, hdl.Carry(expiries, expired))
	return cells.Fill(m, "request", hdl.NewFlow(cuts.Valid, cut), others.Gate(m, "admitted", room))
}

// consequences tells the timers, the window and the transmitter what an event means for them.
func consequences(m *hdl.Module, e hdl.Flow[entry], nominal hdl.UInt) ledgerOutputs {
	event, before, after := e.Data.Event, e.Data.Before, e.Data.After
	pdc, v := event.Report.PDC, event.Report.Verdict
	drained := hdl.Let(m, "drained", after.Head.Eq(after.Next))
	grown := hdl.Let(m, "grown", after.Received.Sub(before.Received))
	received := hdl.Mux(arch.InRange(grown, 1<<(cms.FlightBits-8)), grown.Low(cms.FlightBits-8), hdl.Ones(cms.FlightBits-8))

	// A PDC that waits for one at the target must not fill the window of those that could make way for it.
	traffic := cms.Traffic{Owner: cms.Candidate{Destination: after.Destination, PDC: pdc}, Sent: event.Cut, Drained: drained.Or(v.NoPDC.And(e.Data.InFlight)),
		Bytes: hdl.Mux(event.Cut, nominal.Extend(cms.FlightBits), hdl.Mux(v.Ack, received, received.Lit(0)).AppendZeros(8))}
	progress := after.Head.Ne(before.Head).Or(after.Received.Ne(before.Received), v.Restart)
	told := news{PDC: pdc, Active: drained.Not(), Progress: progress,
		Shortage: v.Shortage.And(e.Data.InFlight), NoPDC: v.NoPDC}

	// The target holds CACK_PSN below a refusal until it hears that the response was seen.
	clears := e.Data.Valid.And(v.WantsClear.Or(v.Probe), cells.Reached(event.Report.Covered, after.Head).Not())
	probes := event.Expiry.Probe.And(after.Heard, drained.Not())

	// A Close has the next PSN. And if the first copy of the oldest packet found no PDC, nothing in flight was executed.
	named := event.Report.Named
	life := notice{PDC: pdc, Ended: hdl.False, Failed: hdl.False, Asked: v.WantsClose.And(e.Data.Valid, e.Data.InFlight),
		Closed: named.Eq(after.Next).And(v.Fatal.Or(v.Gone, v.Ack.And(v.Probe.Not())))}
	reopens := v.Gone.And(v.Fatal.Not(), e.Data.InFlight, named.Low(nearBits).Eq(after.Head.Low(nearBits)))
	arch.Count(m, "pdcs_closed", e.Valid.And(v.Frees))
	return ledgerOutputs{
		notices:  hdl.NewFlow(e.Valid.And(life.Asked.Or(life.Closed)), life).Stage(m, "notice").OutOf(m, "notice"),
		reopens:  hdl.NewFlow(e.Valid.And(reopens), pdcHead{pdc, after.Head}).Stage(m, "reopen").OutOf(m, "reopen"),
		freed:    hdl.NewFlow(e.Valid.And(v.Frees), pdc).Stage(m, "freed").OutOf(m, "freed"),
		heads:    hdl.NewFlow(e.Valid, pdcHead{pdc, after.Head}).OutOf(m, "head"),
		news:     hdl.NewFlow(e.Valid, told).Stage(m, "news").OutOf(m, "news"),
		traffic:  hdl.NewFlow(e.Valid, traffic).Stage(m, "traffic").OutOf(m, "traffic"),
		controls: hdl.NewFlow(e.Valid.And(clears.Or(probes)), control{pdc, probes}).Stage(m, "control").OutOf(m, "control"),
	}
}
