// Package sender is the send half of the packet delivery sublayer, in RUD mode.
//
//	   keeper, lobby
//	         |
//	work > intake > cutter <> scheduler
//	                  v
//	replies > identity > ledger > walker > trackers > fetch payload > transmitter > port
//	                      v  ^                v
//	                      timers            retirer > completions
//
// A packet is known by its PDC and its offset from the PDC's start PSN, so that a secure start renumbers
// every packet by changing that one field. The card keeps no payload: a resend reads host memory again.
package sender

import (
	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/cells"
	"github.com/uetnic/uetnic/hdlgen/internal/cms"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
	"github.com/uetnic/uetnic/hdlgen/internal/ses"
)

// A Packet is a data packet on its way from host memory to the port.
type Packet struct {
	PDC, Tracker hdl.UInt
	Offset       hdl.UInt `doc:"From the start PSN."`
	AckNow       hdl.Bit
	Piece        ses.Piece
}

// A Lane is packets whose payload has been read, with arch.RequestBytes left free before it.
type Lane struct {
	Packets  hdl.Stream[arch.Fetched[Packet]]
	Beats    hdl.Stream[arch.Beat]
	Arriving hdl.Bit // the next packet's payload has begun to arrive
}

// LaneWire declares a Lane that [Lane.Drive] gives later.
func LaneWire(m *hdl.Module, name string, p arch.Params) Lane {
	shape := Packet{PDC: arch.Index(p.PDCs), Tracker: arch.Index(p.Trackers), Offset: hdl.Bits(32), Piece: ses.PieceShape(p)}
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
	Work          hdl.Stream[arch.Work]
	FreePDCs      hdl.Stream[hdl.UInt]
	PeerWaits     hdl.Bit // a peer has just been refused a PDC
	Replies       hdl.Flow[arch.Reply]
	Answers       hdl.Stream[arch.Short] // the receive half's, to share the port
	Fresh, Resent Lane                   // the ends of the fetches in Outputs
}

// Outputs are the sender's.
type Outputs struct {
	Fresh, Resent hdl.Stream[arch.Fetch[Packet]]
	Packets       arch.Outbound
	Completions   hdl.Stream[arch.Completion]
	FreedPDCs     hdl.Flow[hdl.UInt]
	WorkWaits     hdl.Bit // work has just been found to wait long for a PDC
	Alarm         hdl.Flow[hdl.UInt]
}

// New builds the send half.
func New(parent *hdl.Module, p arch.Params, outer Inputs) Outputs {
	m := parent.Child("sender", "sender", "The send half of the transport: from work to packets, and from ACKs to resends and completions.")
	now, s, stores := hdl.In(m, "now", outer.Now), hdl.In(m, "settings", outer.Settings), outer.Stores.Into(m, "store")

	granted, patrols := hdl.Wire(m, "granted", hdl.Bit{}), hdl.Wire(m, "patrols", hdl.Bit{})
	taken := intake(m, p, intakeInputs{settings: s, stores: stores, work: outer.Work.Into(m, "work"),
		free: outer.FreePDCs.Into(m, "free_pdc"), granted: granted, patrols: patrols})
	notices := hdl.FlowWire(m, "notice", notice{PDC: arch.Index(p.PDCs)})
	endRoom, ends := hdl.Wire(m, "end_room", hdl.Bit{}), hdl.FlowWire(m, "message_end", notices.Data)
	ended, roomy := cells.Queue(m, "ends", ends, 16, 1)
	hdl.Drive(endRoom, roomy)
	kept := keep(m, p, keeperInputs{now: now, settings: s, leases: taken.leases, ended: ended, replies: notices,
		waiting: taken.waiting, peerWaits: hdl.In(m, "peer_waits", outer.PeerWaits)})
	hdl.Drive(granted, kept.granted)
	hdl.Drive(patrols, kept.patrols)

	retirements := hdl.StreamWire(m, "retirement", ses.Retirement{PDC: arch.Index(p.PDCs)})
	releases := hdl.StreamWire(m, "released", cms.ReleaseShape(p))
	mayCut := hdl.Wire(m, "may_cut", hdl.Bit{})
	cuts, paceAlarm := schedule(m, p, ses.CutterInputs{Settings: s, Postings: taken.postings, Retirements: retirements},
		cms.Inputs{Now: now, MTU: s.MTU, Stores: stores, Releases: releases, Room: mayCut})

	freed := hdl.FlowWire(m, "freed", arch.Index(p.Trackers))
	free := cells.Pool(m, "free_trackers", p.Trackers, freed)
	spare := cells.Keep(m, "spare_tracker", free)
	spare.Accept(cuts.Valid)

	mayReport := hdl.Wire(m, "may_report", hdl.Bit{})
	expiries := hdl.StreamWire(m, "expiry", expiryShape(p))
	reopens := hdl.FlowWire(m, "reopen", pdcHead{arch.Index(p.PDCs), hdl.Bits(32)})
	reports, naming := identify(m, p, identityInputs{settings: s, openings: taken.openings, replies: outer.Replies.Into(m, "reply"),
		reopens: reopens, releases: kept.releases})
	book := ledger(m, p, cuts, spare.Data, reports, expiries, mayReport)
	reopens.Drive(book.reopens)
	notices.Drive(book.notices)
	expired, timerAlarm := timers(m, p, now, s, book.news)
	expiries.Drive(expired)
	released, flightRoom := cms.Account(m, p, book.traffic, ledgerDepth)
	releases.Drive(released)
	visits, jobRoom := walk(m, p, now, book.numbered, book.jobs)
	hdl.Drive(mayReport, hdl.Delay(m, "ledger_room", jobRoom.And(flightRoom)))

	sent := transmit(m, p, transmitInputs{now: now, settings: s, openings: taken.openings, goals: taken.goals, naming: naming,
		heads: book.heads, controls: book.controls, closes: kept.closes, answers: outer.Answers.Into(m, "answer"),
		fresh: outer.Fresh.into(m, "fresh"), resent: outer.Resent.into(m, "resent")})
	tracked := track(m, p, now, s, book.numbered, sent.stamps, visits)
	retired := retire(m, p, tracked.ended)
	freed.Drive(retired.freed)
	// The keeper hears of a message's end only once the cutter has, so nothing of a freed PDC is left there.
	retirements.Drive(retired.retirements.Gate(m, "retiring", endRoom))
	r := retirements.Data
	ends.Drive(hdl.NewFlow(retirements.Fire().And(r.Last), notice{PDC: r.PDC, Ended: hdl.True, Failed: r.Failed, Asked: hdl.False, Closed: hdl.False}))

	// A turn may start in the very cycle in which the one before it takes the spare tracker.
	hdl.Drive(mayCut, hdl.Delay(m, "cut_room", tracked.room.And(mayReport)).And(hdl.Mux(cuts.Valid, free.Valid, spare.Valid)))
	return Outputs{
		Fresh:  tracked.fresh.OutOf(m, "fresh_fetch"),
		Resent: tracked.resent.OutOf(m, "resent_fetch"),
		Packets: arch.Outbound{Departures: sent.packets.Departures.OutOf(m, "departure"),
			Beats: sent.packets.Beats.OutOf(m, "beat")},
		Completions: cells.Hold(m, "completion", cells.Alternate(m, "ending", retired.completions, taken.refusals)).OutOf(m, "completion"),
		FreedPDCs:   book.freed.OutOf(m, "freed_pdc"),
		WorkWaits:   hdl.Out(m, "work_waits", taken.overdue),
		Alarm:       cells.Earlier(m, "alarm", cells.Earlier(m, "work_alarm", paceAlarm, timerAlarm), kept.alarm).OutOf(m, "alarm"),
	}
}

func (l Lane) into(m *hdl.Module, name string) Lane {
	return Lane{l.Packets.Into(m, name), l.Beats.Into(m, name+"_beat"), hdl.In(m, name+"_arriving", l.Arriving)}
}

// schedule joins the cutter and the scheduler, which decide each packet together.
func schedule(m *hdl.Module, p arch.Params, queues ses.CutterInputs, limits cms.Inputs) (cuts hdl.Flow[ses.Cut], alarm hdl.Flow[hdl.UInt]) {
	limits.Candidates = hdl.StreamWire(m, "candidate", cms.CandidateShape(p))
	limits.Offer, limits.Cost = hdl.Wire(m, "offer", cms.Offer{}), hdl.Wire(m, "cost", cms.CostShape())
	scheduler := cms.Schedule(m, p, limits)
	queues.Turns, queues.Granted, queues.Advice = scheduler.Turns, scheduler.Granted, scheduler.Advice
	cutter := ses.Cutter(m, p, queues)
	limits.Candidates.Drive(cutter.Candidates)
	hdl.Drive(limits.Offer, cutter.Offer)
	hdl.Drive(limits.Cost, cutter.Cost)
	return cutter.Cuts, scheduler.Alarm
}
