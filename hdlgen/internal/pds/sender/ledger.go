package sender

import (
	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/cells"
	"github.com/uetnic/uetnic/hdlgen/internal/cms"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
	"github.com/uetnic/uetnic/hdlgen/internal/ses"
	"github.com/uetnic/uetnic/hw/abi"
)

// ledgerDepth bounds the events that may still leave the ledger after its room has fallen.
const ledgerDepth = 12

// A ledgerEvent with no bit set, in it or in its parts, is a nudge: it only lets the head take a step.
type ledgerEvent struct {
	Cut, Passes hdl.Bit
	Pass        ses.Pass
	Expiry      expiry
	Report      report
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
	PDC, Context hdl.UInt
	Probe        hdl.Bit `doc:"Otherwise a Clear command, or among those a Credit request."`
	Volley       hdl.Bit `doc:"Send several, on different paths."`
}

type freedPDC struct {
	Lent hdl.Bit
	PDC  hdl.UInt
}

type ledgerInputs struct {
	cuts       hdl.Flow[ses.Cut]
	tracker    hdl.UInt // for the cut
	passes     hdl.Flow[ses.Pass]
	settings   arch.Settings
	gauges     hdl.Flow[cms.Gauge]
	reports    hdl.Stream[report]
	deliveries hdl.Stream[arch.Delivery]
	expiries   hdl.Stream[expiry]
	cancels    hdl.Stream[hdl.UInt]
	room       hdl.Bit
}

type ledgerOutputs struct {
	numbered hdl.Flow[numbered]
	jobs     hdl.Flow[job]  // later than the packets that they name
	echoes   hdl.Flow[echo] // one for each job that says so, and before it
	grants   hdl.Flow[cms.Grant]
	begs     hdl.Flow[control] // Credit requests
	heads    hdl.Flow[pdcHead]
	floors   hdl.Flow[pdcHead] // the heads for the wire: a failed PDC's stays just above all that it sent
	news     hdl.Flow[news]
	traffic  hdl.Flow[cms.Traffic]
	controls hdl.Flow[control]
	notices  hdl.Flow[notice]
	reopens  hdl.Flow[pdcHead]
	freed    hdl.Flow[freedPDC]
	halts    hdl.Flow[ses.Halt]
	clears   hdl.Flow[hdl.UInt] // PDCs as their accounts are cleared, for assertions only
}

func ledger(parent *hdl.Module, p arch.Params, in ledgerInputs) ledgerOutputs {
	m := parent.Child("ledger", "ledger", "Numbers each PDC's packets and moves its head past those that have a response. "+
		"CACK_PSN moves it in one jump. But while packets need answers of their own it takes a step with each event, and a nudge follows "+
		"for as long as it can take another. All else that an event calls for follows from the account before and after it.")
	cuts, tracker := in.cuts.Into(m, "cut"), hdl.In(m, "tracker", in.tracker)
	s := hdl.In(m, "settings", in.settings)
	nudged := hdl.FlowWire(m, "nudged", arch.Index(p.PDCs))
	// Nudges go before all events that can cause one, so no more wait than there are events under way.
	nudges, _ := cells.Queue(m, "nudges", nudged, 16, 1)
	requests := ledgerEvents(m, cuts, nudges, in)
	answers := hdl.Bits(ses.AnswerSpan)
	shape := account{Destination: arch.Index(p.Contexts()), Failure: arch.ResultOf(abi.OutcomeOK),
		Granted: hdl.Bits(nearBits), Received: hdl.Bits(24), Head: hdl.Bits(32), Covered: hdl.Bits(32), Next: hdl.Bits(32), Began: hdl.Bits(32), Wants: answers, Settled: answers}
	table := cells.NewTable(m, "accounts", shape, p.PDCs, hdl.NewFlow(requests.Valid, requests.Data.Report.PDC))
	event, a := cells.Beside(m, "event", requests).Data, table.State
	// Cuts are four cycles apart, so one register holds each for as long as it is needed.
	cut, tracker := hdl.Capture(m, "held_cut", cuts.Valid, cuts.Data), hdl.Capture(m, "held_tracker", cuts.Valid, tracker)

	decided := decide(m, event, cut, a)
	table.Update(decided.After)
	v := event.Report.Verdict
	m.Assert(table.Valid.And(v.Fatal.Or(v.Gone).And(v.Result.Failed().Not()).Or(event.Expiry.Cancel.And(event.Expiry.Failure.Failed().Not()), v.Frees.And(v.Ack))).Not(),
		"an event contradicts itself")
	m.Assert(table.Valid.And(event.Cut, cells.Reached(a.Next.Plus(1), a.Covered).Not()).Not(), "a PDC ran half of all PSNs ahead of its CACK_PSN")
	e := cells.Stage(m, "entry", hdl.NewFlow(table.Valid, decided))
	goesOn := hdl.Let(m, "goes_on", e.Data.After.canStep())
	nudged.Drive(hdl.NewFlow(e.Valid.And(goesOn, e.Data.Event.Cut.Or(e.Data.Event.Passes).Not()), e.Data.Event.Report.PDC).Stage(m, "nudging"))

	packet := Packet{PDC: table.Index, Context: cut.Owner.Destination, Tracker: tracker, Offset: a.Next, AckNow: cut.AckNow, Revoked: hdl.False, Piece: cut.Piece}
	out := consequences(m, e, hdl.Mux(e.Data.Event.Cut, cut.Nominal, cms.FullPacket(m, s.MTU)), cut.Piece.Manner.Read.And(cut.AckNow.Not()), goesOn)
	out.numbered = hdl.NewFlow(table.Valid.And(event.Cut), numbered{cut.Void.Or(a.Failure.Failed()), packet, cut.Address}).
		Stage(m, "numbered").OutOf(m, "numbered")
	// A resend needs no turn if it only takes its own place in the window again. Before the peer knows the PDC, there is no credit to be had.
	gauges := in.gauges.Into(m, "gauge")
	roomy := copyOf(m, "roomy", p.Contexts(), hdl.NewFlow(gauges.Valid, gauges.Data.Destination), gauges.Data.Roomy, hdl.NewFlow(e.Valid, e.Data.After.Destination))
	credited := hdl.Capture(m, "credited", e.Valid, s.Credited(p).And(e.Data.Event.Report.Verdict.Direct.Not()))
	prompt := hdl.Mux(credited, hdl.Capture(m, "heard", e.Valid, e.Data.After.Heard).Not(), roomy)
	out.jobs = planJob(m, p, e.If(e.Data.Event.Report.Verdict.Frees.Not()), prompt).OutOf(m, "job")
	out.clears = hdl.Observe(parent, hdl.Let(m, "clears", hdl.NewFlow(table.Valid.And(v.Frees), table.Index)))
	return out
}

// ledgerEvents merges cuts and passes, which cannot wait, with all else.
func ledgerEvents(m *hdl.Module, cuts hdl.Flow[ses.Cut], nudges hdl.Stream[hdl.UInt], in ledgerInputs) hdl.Flow[ledgerEvent] {
	reports, deliveries := in.reports.Into(m, "report"), in.deliveries.Into(m, "delivery")
	expiries, cancels := in.expiries.Into(m, "expiry"), in.cancels.Into(m, "cancel")
	quiet := hdl.ZeroOf(expiries.Data)
	cancel := quiet
	cancel.PDC, cancel.Cancel, cancel.Failure = cancels.Data, hdl.True, arch.ResultOf(abi.OutcomeCancelled)
	expiries = cells.Priority(m, "mishap", hdl.Carry(cancels, cancel), expiries)

	// The other events borrow a report's numbers, to save a choice. Until the first report, those hold anything.
	passes := in.passes.Into(m, "pass")
	blank := ledgerEvent{hdl.False, hdl.False, hdl.ZeroOf(passes.Data), quiet, reports.Data}
	reported := blank
	blank.Report.Verdict = hdl.ZeroOf(blank.Report.Verdict)
	cut, expired, delivered, nudge := blank, blank, blank, blank
	cut.Cut, cut.Passes, cut.Pass = cuts.Valid, passes.Valid, hdl.Only(passes.Valid, passes.Data)
	cut.Report.PDC = hdl.Mux(cuts.Valid, cuts.Data.Owner.PDC, passes.Data.PDC)
	expired.Expiry, expired.Report.PDC = expiries.Data, expiries.Data.PDC
	nudge.Report.PDC = nudges.Data
	d, r := deliveries.Data, &delivered.Report
	r.PDC, r.Named = d.PDC, hdl.Cat(r.Named.From(d.Request.Width()), d.Request)
	r.Verdict.Settles, r.Verdict.Direct, r.Verdict.Delivered, r.Verdict.Result = hdl.True, hdl.True, hdl.True, d.Result

	// No expiry may outlive its PDC.
	heard := hdl.Carry(reports, reported).Gate(m, "in_turn", reports.Data.Verdict.Frees.And(expiries.Valid).Not())
	others := cells.Alternate(m, "other_event", cells.Alternate(m, "answer", heard, hdl.Carry(deliveries, delivered)), hdl.Carry(expiries, expired))
	room := hdl.In(m, "room", in.room)
	waiting := cells.Hold(m, "waiting", others)
	cut.Report, nudge.Report = borrow(waiting.Data.Report, cut.Report), borrow(waiting.Data.Report, nudge.Report)
	return cells.Fill(m, "request", hdl.NewFlow(cuts.Valid.Or(passes.Valid), cut), cells.Priority(m, "next_event", hdl.Carry(nudges, nudge), waiting).Gate(m, "admitted", room))
}

// borrow is a report's PDC and verdict, with the numbers of another.
func borrow(numbers, r report) report {
	numbers.PDC, numbers.Verdict = r.PDC, r.Verdict
	return numbers
}

// consequences tells the timers, the window and the transmitter what an event means for them.
func consequences(m *hdl.Module, e hdl.Flow[entry], nominal hdl.UInt, unasked, goesOn hdl.Bit) ledgerOutputs {
	event, before, after := e.Data.Event, e.Data.Before, e.Data.After
	pdc, v := event.Report.PDC, event.Report.Verdict
	drained := hdl.Let(m, "drained", after.Head.Eq(after.Next))
	grown := hdl.Let(m, "grown", after.Received.Sub(before.Received))
	received := hdl.Mux(arch.InRange(grown, 1<<(cms.FlightBits-8)), grown.Low(cms.FlightBits-8), hdl.Ones(cms.FlightBits-8))

	// A PDC whose target lacks room, or may be dead, must not fill the window of the others.
	shortage := hdl.Let(m, "shortage", v.Shortage.And(e.Data.InFlight))
	stalls := hdl.Let(m, "stalls", shortage.Or(event.Expiry.Timeout))
	sends := hdl.Let(m, "sends", event.Cut.Or(event.Pass.Resends))
	traffic := cms.Traffic{Owner: cms.Candidate{Destination: after.Destination, PDC: pdc}, Sent: sends, Defers: hdl.False, Size: hdl.Zero(arch.LengthBits),
		Drained: drained, Stalled: stalls.Or(event.Expiry.Excused),
		Bytes: hdl.Mux(sends, nominal.Extend(cms.FlightBits), hdl.Mux(v.Ack, received, received.Lit(0)).AppendZeros(8))}
	moved := hdl.Let(m, "moved", near(after.Head, before.Head).Not())
	// If the oldest packet waits for read data, a later one's lack of room must not stop the count of its retries.
	told := news{PDC: pdc, Active: drained.Not().Or(after.Starved),
		Progress: moved.Or(after.Received.Ne(before.Received), v.Restart, e.Data.Settles, before.Starved.And(sends, near(before.Head, before.Next))),
		Shortage: shortage.And(after.headCovered().Not()), NoPDC: v.NoPDC, Cut: event.Cut, Unasked: unasked, Delivered: v.Delivered}

	// The target holds CACK_PSN below a stored response until it hears that the response was seen.
	due := e.Data.Valid.And(v.WantsClear.Or(v.Probe)).Or(moved.And(after.Holding))
	clears := due.And(goesOn.Or(after.Failure.Failed(), cells.Reached(after.Covered, after.Head)).Not())
	// Silence may mean dead paths, each way, and any answer shows one that works.
	volley := hdl.Let(m, "volley", event.Expiry.Timeout.And(event.Expiry.Silence))
	probes := hdl.Mux(after.uncovered(), event.Expiry.Probe.Or(volley), event.Expiry.Overdue).And(after.Heard, drained.Not(), after.Failure.Failed().Not())

	// A Close has the next PSN. And if the first copy of the oldest packet found no PDC, nothing in flight was executed;
	// but the target that has lost the start of a message cannot finish it.
	named := event.Report.Named
	life := notice{PDC: pdc, Ended: hdl.False, Failed: hdl.False, Asked: v.WantsClose.And(e.Data.Valid, e.Data.InFlight),
		Closed: named.Eq(after.Next).Or(before.Failure.Failed()).And(v.Fatal.Or(v.Gone, v.Ack.And(v.Probe.Not())))}
	reopens := v.Gone.And(v.Fatal.Not(), e.Data.InFlight, near(named, after.Head), after.Began.Eq(after.Head))
	arch.Count(m, "pdcs_closed", e.Valid.And(v.Frees, v.Lent.Not()))
	fails := hdl.Let(m, "fails", after.Failure.Failed().And(before.Failure.Failed().Not()))
	arch.Count(m, "pdcs_failed", e.Valid.And(fails))
	// No packet's end would tell a starved PDC that it has failed, so its timer goes on saying so.
	pines, dead := after.Starved.And(event.Expiry.Probe.Or(event.Expiry.Timeout, event.Expiry.Excused)), after.Failure.Failed()
	begs := event.Pass.Asks.Or(pines).And(after.Heard, dead.Not())
	// Read data can end a PDC's packets although no ACK has come. Only another packet will then draw one.
	wakes := hdl.Let(m, "wakes", pines.And(after.Heard.Not(), drained))
	heard := echo{Named: e.Data.InFlight, Probe: v.Probe, Bytes: hdl.Mux(received.Top(), hdl.Ones(16), received.Low(16)), Signs: event.Report.Signs}
	// The messages that end unsent after a failure take numbers too, which could carry its Close beyond the target's window.
	floors := hdl.NewFlow(e.Valid.And(before.Failure.Failed().Not()), pdcHead{pdc, hdl.Mux(dead, after.Next, after.Head)})
	return ledgerOutputs{
		echoes:   hdl.NewFlow(e.Valid.And(e.Data.echoes()), heard).Stage(m, "echo").OutOf(m, "echo"),
		grants:   hdl.NewFlow(e.Valid.And(v.Grant), cms.Grant{PDC: pdc, Credit: event.Report.Received}).OutOf(m, "grant"),
		begs:     hdl.NewFlow(e.Valid.And(begs), control{pdc, after.Destination, hdl.False, volley}).Stage(m, "beg").OutOf(m, "beg"),
		halts:    hdl.NewFlow(e.Valid.And(stalls.Or(fails, wakes)), ses.Halt{PDC: pdc, Failed: fails.Or(pines.And(dead)), Wakes: wakes}).Stage(m, "halt").OutOf(m, "halt"),
		notices:  hdl.NewFlow(e.Valid.And(life.Asked.Or(life.Closed)), life).Stage(m, "notice").OutOf(m, "notice"),
		reopens:  hdl.NewFlow(e.Valid.And(reopens), pdcHead{pdc, after.Head}).Stage(m, "reopen").OutOf(m, "reopen"),
		freed:    hdl.NewFlow(e.Valid.And(v.Frees), freedPDC{v.Lent, pdc}).Stage(m, "freed").OutOf(m, "freed"),
		heads:    hdl.NewFlow(e.Valid, pdcHead{pdc, after.Head}).OutOf(m, "head"),
		floors:   floors.OutOf(m, "floor"),
		news:     hdl.NewFlow(e.Valid, told).Stage(m, "news").OutOf(m, "news"),
		traffic:  hdl.NewFlow(e.Valid, traffic).Stage(m, "traffic").OutOf(m, "traffic"),
		controls: hdl.NewFlow(e.Valid.And(clears.Or(probes)), control{pdc, after.Destination, probes, volley.And(probes)}).Stage(m, "control").OutOf(m, "control"),
	}
}
