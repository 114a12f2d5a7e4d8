package ses

import (
	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/cells"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
)

type queueEvent struct {
	Turn, Advance, Pay, Post, Retire, Pause, Owe, Grant hdl.Bit
	Failed, Unwanted, Wakes                             hdl.Bit
	Number                                              hdl.UInt `doc:"An arrear's offset, or a grant's credit."`
	Posting                                             Posting  `doc:"Every event has its PDC here, and a retirement its slot."`
}

// A sequel is what follows a turn, three cycles later.
type sequel struct {
	PDC          hdl.UInt
	Advance, Pay hdl.Bit
}

// A hint is a halt, an arrear or a grant.
type hint struct {
	Pause, Failed, Wakes, Owe, Grant hdl.Bit
	PDC, Number                      hdl.UInt
}

// causes are all that touches a queue, but for sequels.
type causes struct {
	turns       hdl.Flow[hdl.UInt]
	postings    hdl.Stream[Posting]
	retirements hdl.Stream[Retirement]
	hints       hdl.Stream[hint]
}

func (in CutterInputs) into(m *hdl.Module) causes {
	halts, arrears, grants := in.Halts.Into(m, "halt"), in.Arrears.Into(m, "arrear"), in.Grants.Into(m, "grant")
	no, yes := hdl.False, hdl.True
	hints := cells.Priority(m, "next_hint", hdl.Carry(halts, hint{yes, halts.Data.Failed, halts.Data.Wakes, no, no, halts.Data.PDC, grants.Data.Credit}),
		hdl.Carry(arrears, hint{no, no, no, yes, no, arrears.Data.Owner.PDC, arrears.Data.Offset.Extend(arch.CreditBits)}),
		hdl.Carry(grants, hint{no, no, no, no, yes, grants.Data.PDC, grants.Data.Credit}))
	return causes{in.Turns.Into(m, "turn"), in.Postings.Into(m, "posting"), in.Retirements.Into(m, "retirement"), cells.Hold(m, "hint", hints)}
}

// queueEvents is a module of its own so that synthesis keeps it shallow, since a turn comes late in its cycle.
func queueEvents(parent *hdl.Module, in causes, sequels hdl.Flow[sequel], room hdl.Bit) hdl.Flow[queueEvent] {
	m := parent.Child("events", "cutter_events", "Merges all that touches a queue. Turns and their sequels keep fixed times; the rest fills in.")
	turns, postings, retirements := in.turns.Into(m, "turn"), in.postings.Into(m, "posting"), in.retirements.Into(m, "retirement")
	hints, sequels := in.hints.Into(m, "hint"), sequels.Into(m, "sequel")
	h, r := hints.Data, retirements.Data
	blank := hdl.ZeroOf(queueEvent{Posting: postings.Data, Number: h.Number})
	blank.Posting, blank.Number = postings.Data, h.Number
	post, retire, hinted, timed := blank, blank, blank, blank
	post.Post = hdl.True
	retire.Retire, retire.Failed, retire.Unwanted = hdl.True, r.Failed, r.Unwanted
	retire.Posting.Owner.PDC, retire.Posting.Message.Ticket.Slot = r.PDC, r.Slot
	hinted.Pause, hinted.Failed, hinted.Owe, hinted.Grant, hinted.Posting.Owner.PDC = h.Pause, h.Failed, h.Owe, h.Grant, h.PDC
	hinted.Wakes = h.Wakes
	timed.Turn, timed.Posting.Owner.PDC = turns.Valid, hdl.Mux(turns.Valid, turns.Data, sequels.Data.PDC)
	timed.Advance, timed.Pay = sequels.Valid.And(sequels.Data.Advance), sequels.Valid.And(sequels.Data.Pay)
	others := cells.Priority(m, "other_event", hdl.Carry(hints, hinted), cells.Alternate(m, "traffic_event", hdl.Carry(postings, post), hdl.Carry(retirements, retire)))
	return cells.Fill(m, "request", hdl.NewFlow(turns.Valid.Or(timed.Advance, timed.Pay), timed), others.Gate(m, "admitted", hdl.In(m, "room", room))).OutOf(m, "request")
}
