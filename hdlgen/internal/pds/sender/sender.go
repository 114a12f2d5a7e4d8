// Package sender is the send half of the packet delivery sublayer.
//
//	           keeper, lobby
//	                 |
//	work, duties > intake > cutter <> scheduler < NSCC
//	                        v  v  ^                ^
//	                        |  |  +------------ signals > path selection
//	                        |  arrears            ^            v
//	                        v     v               |            v
//	replies > identity > ledger > walker > trackers > warden > fetch payload > transmitter > port
//	                      v  ^                v
//	                      timers            retirer > completions
//
// A packet is known by its PDC and its offset from the PDC's start PSN, so that a secure start renumbers
// every packet by changing that one field. The card keeps no payload: a resend reads host memory again.
// Only a packet whose data was pushed goes from the ledger straight to the transmitter, by the express lane.
// RUDI and UUD take the same way, on PDCs that their targets know nothing of.
package sender

import (
	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/cells"
	"github.com/uetnic/uetnic/hdlgen/internal/cms"
	"github.com/uetnic/uetnic/hdlgen/internal/cms/nscc"
	"github.com/uetnic/uetnic/hdlgen/internal/cms/spray"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
	"github.com/uetnic/uetnic/hdlgen/internal/ses"
)

// A Packet is a data packet on its way from host memory to the port.
type Packet struct {
	PDC, Context, Tracker hdl.UInt
	Offset                hdl.UInt `doc:"From the start PSN."`
	AckNow                hdl.Bit
	Revoked               hdl.Bit `doc:"It is read data whose region is gone, so it reports that instead."`
	Piece                 ses.Piece
}

// A Lane is packets whose payload has been read, with room for their headers left free before it.
type Lane struct {
	Packets  hdl.Stream[arch.Fetched[Packet]]
	Beats    hdl.Stream[arch.Beat]
	Arriving hdl.Bit // the next packet's payload has begun to arrive
}

// LaneWire declares a Lane that [Lane.Drive] gives later.
func LaneWire(m *hdl.Module, name string, p arch.Params) Lane {
	shape := Packet{PDC: arch.Index(p.PDCs), Context: arch.Index(p.Contexts()), Tracker: arch.Index(p.Trackers), Offset: hdl.Bits(32), Piece: ses.PieceShape(p)}
	return Lane{hdl.StreamWire(m, name, arch.Fetched[Packet]{Meta: shape}), hdl.StreamWire(m, name+"_beat", p.BeatShape()), hdl.Wire(m, name+"_arriving", hdl.Bit{})}
}

// Drive connects a reader to a LaneWire.
func (l Lane) Drive(packets hdl.Stream[arch.Fetched[Packet]], beats hdl.Stream[arch.Beat], arriving hdl.Bit) {
	l.Packets.Drive(packets)
	l.Beats.Drive(beats)
	hdl.Drive(l.Arriving, arriving)
}

// Inputs are the sender's.
type Inputs struct {
	Now           hdl.UInt
	Settings      arch.Settings
	Stores        hdl.Flow[arch.Store]
	Watched       hdl.UInt // the destination whose window the host reads
	Work          hdl.Stream[arch.Work]
	Pushed        arch.Pushed // only if the core takes pushed work
	Duties        hdl.Stream[arch.Duty]
	Deliveries    hdl.Flow[arch.Delivery]
	Kept, Settled hdl.Bit // a packet has entered the receive buffer; the oldest there has been placed
	FreePDCs      hdl.Stream[hdl.UInt]
	PeerWaits     hdl.Bit // a peer has just been refused a PDC
	Replies       hdl.Flow[arch.Reply]
	Answers       hdl.Stream[arch.Short] // the receive half's, to share the port
	Fresh, Resent Lane                   // the ends of the fetches in Outputs
}

// Outputs are the sender's.
type Outputs struct {
	Fresh, Resent hdl.Stream[arch.Load[Packet]]
	Packets       arch.Outbound
	Completions   hdl.Stream[arch.Completion]
	Homings       hdl.Flow[arch.Homing]
	Expectations  hdl.Flow[arch.Expectation]
	Window        hdl.UInt // of the watched destination
	Served        hdl.Bit  // a response slot is free again
	Pockets       hdl.UInt // a bit for each that is in use, if the core takes pushed work
	FreedPDCs     hdl.Flow[hdl.UInt]
	FreedLent     hdl.Bit // that PDC was a peer's
	WorkWaits     hdl.Bit // work has just been found to wait long for a PDC
	Alarm         hdl.Flow[hdl.UInt]
}

// New builds the send half.
func New(parent *hdl.Module, p arch.Params, outer Inputs) Outputs {
	m := parent.Child("sender", "sender", "The send half of the transport: from work to packets, and from ACKs to resends and completions.")
	now, s, stores := hdl.In(m, "now", outer.Now), hdl.In(m, "settings", outer.Settings), outer.Stores.Into(m, "store")

	answer, patrols, emptied := hdl.Wire(m, "answer", permission{}), hdl.Wire(m, "patrols", hdl.Bit{}), hdl.Wire(m, "emptied", hdl.Bit{})
	mayCancel := hdl.Wire(m, "may_cancel", hdl.Bit{})
	served := hdl.FlowWire(m, "served", arch.Index(p.ResponseSlots()))
	work := outer.Work.Into(m, "work")
	taken := intake(m, p, intakeInputs{settings: s, stores: stores, work: work, duties: outer.Duties.Into(m, "duty"),
		served: served, free: outer.FreePDCs.Into(m, "free_pdc"), answer: answer, emptied: emptied, patrols: patrols, mayCancel: mayCancel})
	notices := hdl.FlowWire(m, "notice", notice{PDC: arch.Index(p.PDCs)})
	ends := hdl.FlowWire(m, "message_end", notices.Data)
	ended, endRoom := cells.Queue(m, "ends", cells.Stage(m, "message_ended", ends), 16, 2)
	namings := hdl.FlowWire(m, "named", pdcNaming{arch.Index(p.PDCs), naming{Remote: hdl.Bits(16), Start: hdl.Bits(32), Base: hdl.Bits(32)}})
	kept := keep(m, p, keeperInputs{now: now, settings: s, leases: taken.leases, ended: ended, replies: notices, namings: namings,
		waiting: taken.waiting, lacked: taken.lacked.Or(hdl.In(m, "peer_waits", outer.PeerWaits))})
	hdl.Drive(answer, kept.answer)
	hdl.Drive(emptied, kept.emptied)
	hdl.Drive(patrols, kept.patrols)
	hdl.Drive(mayCancel, kept.mayCancel)

	retirements := hdl.StreamWire(m, "retirement", ses.Retirement{PDC: arch.Index(p.PDCs), Slot: arch.Index(p.WorkSlots)})
	releases := hdl.StreamWire(m, "released", cms.ReleaseShape(p))
	halted := hdl.FlowWire(m, "halted", ses.Halt{PDC: arch.Index(p.PDCs)})
	halts, _ := cells.Lossy(m, "halts", halted, 8)
	mayCut, supply := hdl.Wire(m, "may_cut", hdl.Bit{}), hdl.Wire(m, "supply", ses.Supply{})
	grants, owed := hdl.StreamWire(m, "grant", cms.GrantShape(p)), hdl.StreamWire(m, "arrear", ses.ArrearShape(p))
	windows, restarting := hdl.StreamWire(m, "new_window", nscc.WindowShape(p)), hdl.FlowWire(m, "restarting", arch.Index(p.Contexts()))
	cutter, scheduler := schedule(m, p, ses.CutterInputs{Settings: s, Postings: taken.postings, Retirements: retirements, Halts: halts, Arrears: owed, Grants: grants, Supply: supply},
		cms.Inputs{Now: now, MTU: s.MTU, ResponseWindow: s.ResponseWindow, Stores: stores, Releases: releases, Windows: windows, Restarting: restarting, Room: mayCut})
	cuts := cutter.Cuts

	freed := hdl.FlowWire(m, "freed", arch.Index(p.Trackers))
	free := cells.Pool(m, "free_trackers", p.Trackers, freed)
	spare := cells.Keep(m, "spare_tracker", free)
	spare.Accept(cuts.Valid)
	hdl.Drive(supply, ses.Ration(m, p, cuts.Valid, freed.Valid))

	mayReport := hdl.Wire(m, "may_report", hdl.Bit{})
	expiries := hdl.StreamWire(m, "expiry", expiryShape(p))
	reopens := hdl.FlowWire(m, "reopen", pdcHead{arch.Index(p.PDCs), hdl.Bits(32)})
	datagrams := hdl.FlowWire(m, "datagram", p.DeliveryShape())
	reports, naming, homings := identify(m, p, identityInputs{settings: s, openings: taken.openings, replies: outer.Replies.Into(m, "reply"),
		reopens: reopens, releases: kept.releases})
	book := ledger(m, p, ledgerInputs{settings: s, cuts: cuts, tracker: spare.Data, passes: cutter.Passes, gauges: scheduler.Gauges, reports: reports, expiries: expiries, cancels: kept.cancels, room: mayReport,
		deliveries: gather(m, p, outer.Deliveries.Into(m, "delivery"), datagrams)})
	namings.Drive(naming)
	granted, grantRoom := cells.Queue(m, "grants", book.grants, 32, ledgerDepth)
	grants.Drive(granted)
	reopens.Drive(book.reopens)
	notices.Drive(book.notices)
	halted.Drive(book.halts)
	departures := hdl.FlowWire(m, "departed", arch.Index(p.PDCs))
	expired, timerAlarm := timers(m, p, now, s, book.news, departures)
	expiries.Drive(expired)
	takes, markRoom, takeRoom := arrears(m, p, cutter.Arrears, book.heads)
	visits, jobRoom := walk(m, p, now, book.numbered, book.jobs, takes)

	fresh, resent, rewinding := outer.Fresh.into(m, "fresh"), outer.Resent.into(m, "resent"), hdl.Wire(m, "rewinding", hdl.Bit{})
	fast, ready := expressOutputs{takes: hdl.False}, fresh.Packets.Valid
	departing := hdl.NewFlow(fresh.Packets.Fire(), fresh.Packets.Data.Meta.PDC)
	if p.Push {
		fast = express(m, p, expressInputs{pushed: outer.Pushed.Into(m), cuts: cuts, numbered: book.numbered, freshLeft: fresh.Packets.Fire()})
		packets := fast.lane.Packets
		departing = hdl.NewFlow(departing.Valid.Or(packets.Fire()), hdl.Mux(packets.Valid, packets.Data.Meta.PDC, departing.Data))
		ready, fast.pockets = ready.Or(packets.Valid), hdl.Out(m, "pockets", fast.pockets)
	} else {
		arch.Count(m, "payloads_pushed", hdl.False)
	}
	feedback, mayFind := hdl.FlowWire(m, "feedback", spray.FeedbackShape(p)), hdl.Wire(m, "may_find", hdl.Bit{})
	sent := transmit(m, p, transmitInputs{now: now, settings: s, openings: taken.openings, goals: taken.goals, owed: taken.owed, naming: naming, rewinding: rewinding,
		feedback: feedback, targets: cutter.Targets, begs: book.begs,
		heads: book.floors, controls: book.controls, closes: kept.closes, answers: outer.Answers.Into(m, "answer"), fresh: fresh, resent: resent, express: fast.lane})
	datagrams.Drive(sent.datagrams)
	departures.Drive(departing.Stage(m, "departing"))
	tracked := track(m, p, now, s, book.numbered, fast.takes, sent.stamps, visits, mayFind)
	hdl.Drive(rewinding, tracked.rewinding)

	told := signal(m, p, s, book.echoes, tracked.findings)
	feedback.Drive(told.feedback)
	hdl.Drive(mayFind, told.room)
	owed.Drive(cells.Hold(m, "next_arrear", told.arrears.Gate(m, "markable", markRoom)))
	released, flightRoom := cms.Account(m, p, book.traffic, told.corrections, ledgerDepth)
	releases.Drive(released)
	hdl.Drive(mayReport, hdl.Delay(m, "ledger_room", jobRoom.And(flightRoom, grantRoom, told.echoRoom)))
	lent := hdl.NewFlow(taken.openings.Valid.And(taken.openings.Data.Parties.Lent), taken.openings.Data.PDC)
	control := cms.Control(m, p, cms.ControlInputs{Now: now, Settings: s, Stores: stores, Lent: lent, Gauges: scheduler.Gauges,
		Signals: told.signals, Watched: hdl.In(m, "watched", outer.Watched)})
	windows.Drive(control.Windows)
	restarting.Drive(control.Restarting)

	retired := retire(m, p, tracked.ended, tracked.values)
	freed.Drive(retired.freed)
	served.Drive(retired.served)
	// The keeper hears of a message's end only once the cutter has, so nothing of a freed PDC is left there.
	retirements.Drive(retired.retirements.Gate(m, "retiring", endRoom))
	r := retirements.Data
	ends.Drive(hdl.NewFlow(retirements.Fire().And(r.Last), notice{PDC: r.PDC, Ended: hdl.True, Failed: r.Failed, Asked: hdl.False, Closed: hdl.False}))
	expectations, reads := expect(m, sent.expected, retired.reads, hdl.In(m, "kept", outer.Kept), hdl.In(m, "settled", outer.Settled))
	completions := cells.Alternate(m, "ending", retired.completions, cells.Alternate(m, "rare_ending", reads, taken.refusals))

	audit(m, p, round{drawn: free.Taken(), cuts: cuts, tracker: spare.Data, numbered: book.numbered, jobs: book.jobs, visits: visits, ended: tracked.ended,
		freed: freed, freedFrom: retired.freedFrom, retirements: retirements, posts: taken.postings.Fire(), clears: book.clears})

	trace(m, p, work, taken.postings, cuts, ready)

	// A turn may start in the very cycle in which the one before it takes the spare tracker.
	hdl.Drive(mayCut, hdl.Delay(m, "cut_room", tracked.room.And(mayReport, takeRoom, cutter.Room)).And(hdl.Mux(cuts.Valid, free.Valid, spare.Valid)))
	return Outputs{
		Fresh:  guard(m, p, "fresh", stores, taken.owed, tracked.fresh, fresh.taken()).OutOf(m, "fresh_fetch"),
		Resent: guard(m, p, "resent", stores, taken.owed, tracked.resent, resent.taken()).OutOf(m, "resent_fetch"),
		Packets: arch.Outbound{Departures: sent.packets.Departures.OutOf(m, "departure"),
			Beats: sent.packets.Beats.OutOf(m, "beat")},
		Completions:  cells.Hold(m, "completion", completions).OutOf(m, "completion"),
		Homings:      homings.OutOf(m, "homing"),
		Expectations: expectations.OutOf(m, "expectation"),
		Window:       hdl.Out(m, "window", control.Watched),
		Pockets:      fast.pockets,
		Served:       hdl.Out(m, "served", served.Valid),
		FreedPDCs:    hdl.NewFlow(book.freed.Valid, book.freed.Data.PDC).OutOf(m, "freed_pdc"),
		FreedLent:    hdl.Out(m, "freed_lent", book.freed.Data.Lent),
		WorkWaits:    hdl.Out(m, "work_waits", taken.overdue),
		Alarm:        cells.Earlier(m, "alarm", cells.Earlier(m, "work_alarm", scheduler.Alarm, timerAlarm), kept.alarm).OutOf(m, "alarm"),
	}
}

// trace reports on the stages from work to a payload that is ready.
func trace(m *hdl.Module, p arch.Params, work hdl.Stream[arch.Work], postings hdl.Stream[ses.Posting], cuts hdl.Flow[ses.Cut], ready hdl.Bit) {
	arch.Stalls(m, "route", arch.Waits(work))
	arch.Passes(m, "route", postings.Valid)
	uncut := hdl.Reg(m.Note("Messages that wait in their PDCs' queues."), "uncut", hdl.Zero(hdl.CountBits(p.WorkSlots+p.ResponseSlots())))
	cells.Tally(uncut, hdl.Delay(m, "queued", postings.Fire()), cuts.Valid.And(cuts.Data.Piece.Last))
	recent := hdl.Reg(m.Note("A packet was cut in the last few cycles."), "cut_recently", hdl.Zero(arch.PacketCycles-1))
	recent.When(cuts.Valid, hdl.Ones(arch.PacketCycles-1)).Next(recent.Q.Shr(1))
	arch.Stalls(m, "schedule", uncut.Q.Any().And(cuts.Valid.Or(recent.Q.Bit(0)).Not()))
	arch.Passes(m, "schedule", cuts.Valid)
	arch.Passes(m, "payload", ready)
}

// gather queues the deliveries of read data and of datagrams. Each is for a packet in flight, so only repeated ones can be dropped.
func gather(m *hdl.Module, p arch.Params, reads, datagrams hdl.Flow[arch.Delivery]) hdl.Stream[arch.Delivery] {
	offered := hdl.NewStream(m, "datagram_offered", datagrams.Valid, datagrams.Data)
	held := cells.Hold(m, "datagram_left", offered)
	m.Assert(datagrams.Valid.Not().Or(offered.Ready), "the end of a datagram was lost")
	deliveries, _ := cells.Lossy(m, "deliveries", cells.Fill(m, "delivered", reads, held), p.Trackers)
	return deliveries
}

func (l Lane) taken() hdl.Flow[Packet] { return hdl.NewFlow(l.Packets.Fire(), l.Packets.Data.Meta) }

func (l Lane) into(m *hdl.Module, name string) Lane {
	return Lane{l.Packets.Into(m, name), l.Beats.Into(m, name+"_beat"), hdl.In(m, name+"_arriving", l.Arriving)}
}

// schedule joins the cutter and the scheduler, which decide each packet together.
func schedule(m *hdl.Module, p arch.Params, queues ses.CutterInputs, limits cms.Inputs) (ses.CutterOutputs, cms.Outputs) {
	limits.Candidates = hdl.StreamWire(m, "candidate", cms.Joining{Candidate: cms.CandidateShape(p)})
	limits.Offer, limits.Cost = hdl.Wire(m, "offer", cms.Offer{}), hdl.Wire(m, "cost", cms.CostShape())
	scheduler := cms.Schedule(m, p, limits)
	queues.Turns, queues.Granted, queues.Advice = scheduler.Turns, scheduler.Granted, scheduler.Advice
	cutter := ses.Cutter(m, p, queues)
	limits.Candidates.Drive(cutter.Candidates)
	hdl.Drive(limits.Offer, cutter.Offer)
	hdl.Drive(limits.Cost, cutter.Cost)
	return cutter, scheduler
}
