package sender

import (
	"fmt"

	"github.com/uetnic/uetnic/hdlgen/internal/cells"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
	"github.com/uetnic/uetnic/hdlgen/internal/ses"
)

// An inquiry states where each block keeps the packets of the audited PDC. Its paths start in the sender.
type inquiry struct {
	top      *hdl.Module
	pdc      hdl.UInt
	followed mark
	ghosts   int
}

func look[T any](q *inquiry, path string) T { return hdl.Find[T](q.top, "sender/"+path) }

// stage is a register and its valid bit.
func stage[T any](q *inquiry, path string) hdl.Flow[T] {
	return hdl.NewFlow(look[hdl.Bit](q, path+"_valid_q"), look[T](q, path+"_q"))
}

func (q *inquiry) count(port string) hdl.UInt { return look[hdl.UInt](q, "audited_"+port+"_q") }

func (q *inquiry) lemma(given, holds hdl.Bit, message string) {
	q.top.Lemma(given.Not().Or(holds), "lemma: "+message)
}

// one counts a packet if it is there and of the audited PDC.
func (q *inquiry) one(there hdl.Bit, pdc hdl.UInt) hdl.UInt {
	return there.And(pdc.Eq(q.pdc)).UInt(q.followed.Number.Width())
}

// A load is the audited packets in one place, with what must hold of them given the number of the oldest, if anything.
type load struct {
	packets hdl.UInt
	sound   func(number hdl.UInt) hdl.Bit
}

func (q *inquiry) counted(there hdl.Bit, pdc hdl.UInt) load {
	return load{packets: q.one(there, pdc)}
}

func (q *inquiry) tracked(there hdl.Bit, pdc, tracker hdl.UInt) load {
	return load{q.one(there, pdc), func(number hdl.UInt) hdl.Bit {
		return q.followed.Valid.And(q.followed.Number.Eq(number), tracker.Ne(q.followed.Tracker)).Not()
	}}
}

func placed(packets, offset hdl.UInt) load {
	return load{packets, func(number hdl.UInt) hdl.Bit { return number.Low(offset.Width()).Eq(offset) }}
}

func (q *inquiry) run(j hdl.Flow[job]) load {
	return placed(hdl.Only(j.Valid.And(j.Data.PDC.Eq(q.pdc), j.Data.Cause.resends().Not()), j.Data.Count), j.Data.From)
}

// A line is the places that packets pass in order, added from the first.
type line struct {
	*inquiry
	next, held hdl.UInt // the number of the next to enter, and how many are in the places so far
}

func (q *inquiry) line(next hdl.UInt) *line { return &line{q, next, hdl.Zero(next.Width() + 4)} }

func (l *line) add(name string, at load) {
	l.held = l.held.Add(at.packets.Extend(l.held.Width()))
	l.check(name, at, l.oldest())
}

func (l *line) oldest() hdl.UInt { return l.next.Sub(l.held.Low(l.next.Width())) }

func (l *line) check(name string, at load, number hdl.UInt) {
	if at.sound != nil {
		l.lemma(at.packets.Any(), at.sound(number), name+" has the right packet")
	}
}

// conserves asserts that all packets that have not left by a port are in the line.
func (l *line) conserves(block, port string) {
	l.top.Assert(l.held.Eq(l.next.Sub(l.count(port)).Extend(l.held.Width())), "the "+block+" lost or made a packet")
}

// addQueue gives each entry a ghost that counts the packets from it to the newest, so that no lemma needs a long sum.
func addQueue[T any](l *line, path string, weigh func(hdl.Flow[T]) load) {
	places := cells.Contents[T](l.top, "sender/"+path)
	head, entries := places[0], places[1:]
	pushed := weigh(hdl.NewFlow(look[hdl.Bit](l.inquiry, path+"/in_valid_i"), look[T](l.inquiry, path+"/in_i"))).packets
	read, write := look[hdl.UInt](l.inquiry, path+"/read_q"), look[hdl.UInt](l.inquiry, path+"/write_q")
	var behind []hdl.UInt
	for i, entry := range entries {
		l.ghosts++
		n := hdl.DataReg(l.top, fmt.Sprint("behind_", l.ghosts), pushed)
		n.Next(hdl.Mux(write.Is(i).And(entry.Valid.Not()), pushed, n.Q.Add(pushed)))
		behind = append(behind, hdl.Only(entry.Valid, n.Q))
	}
	for i, entry := range entries {
		at, later, wide := weigh(entry.Flow), (i+1)%len(entries), pushed.Width()+1
		l.lemma(entry.Valid, behind[i].Extend(wide).Eq(at.packets.Extend(wide).Add(hdl.Only(read.Is(later).Not(), behind[later]).Extend(wide))), path+" adds up")
		l.check(path, at, l.oldest().Sub(behind[i]))
	}
	l.held = l.held.Add(hdl.Pick(read, behind).Extend(l.held.Width()))
	l.add(path+"'s head", weigh(head.Flow))
}

// beside gives the two events that are on their way with a table's requests, the newer first.
func beside[T any](q *inquiry, block, table string, index func(T) hdl.UInt) (events [2]hdl.Flow[T]) {
	for i, names := range [][2]string{{"event_early", "reading"}, {"event", "entry"}} {
		events[i] = stage[T](q, block+"/"+names[0])
		request := stage[hdl.UInt](q, block+"/"+table+"/"+names[1])
		q.lemma(hdl.True, events[i].Valid.Xor(request.Valid).Not().And(request.Valid.Not().Or(request.Data.Eq(index(events[i].Data)))), table+" keeps step with its events")
	}
	return events
}

// current is the audited PDC's entry in a table. The core takes no work until its tables are clear.
func current(q *inquiry, table string) hdl.UInt {
	number := func(name string) hdl.UInt { return look[hdl.UInt](q, table+"/"+name+"_q") }
	cleared := number("sweep").Top()
	q.top.Assume(cleared.Or(look[hdl.Bit](q, table+"/request_valid_i").Not()), "no request comes while a table is cleared")
	entry := hdl.Only(cleared, hdl.Pick(q.pdc, hdl.Entries[hdl.UInt](q.top, "sender/"+table+"/entries")))
	reading, up := stage[hdl.UInt](q, table+"/reading"), stage[hdl.UInt](q, table+"/entry")
	q.lemma(reading.Valid.Or(up.Valid), cleared, table+" is used only once clear")
	q.lemma(reading.Valid.And(reading.Data.Eq(q.pdc)), hdl.Mux(number("missed").Any(), number("written"), number("stored")).Eq(entry), table+" reads the latest")
	q.lemma(up.Valid.And(up.Data.Eq(q.pdc)), number("state").Eq(entry), table+" gives the latest")
	return entry
}

func ledgerLemmas(q *inquiry) {
	a := hdl.Unpack(look[account](q, "ledger/accounts/state_q"), current(q, "ledger/accounts"))
	events := beside(q, "ledger", "accounts", func(e ledgerEvent) hdl.UInt { return e.Report.PDC })
	waiting := stage[ledgerEvent](q, "ledger/waiting")
	q.lemma(waiting.Valid, waiting.Data.Cut.Not(), "no cut waits")
	numbering := q.line(q.count("cuts"))
	for i, e := range events {
		cuts := e.Valid.And(e.Data.Cut)
		q.lemma(cuts, hdl.Cat(hdl.Pack(e.Data.Report.Verdict), hdl.Pack(e.Data.Expiry)).Is(0).And(look[hdl.UInt](q, "recent_cuts_q").Bit(i)), "a cut is recent, and only a cut")
		numbering.add("a cut", q.tracked(cuts, e.Data.Report.PDC, look[hdl.UInt](q, "ledger/held_tracker_q")))
	}
	bits := numbering.next.Width()
	next := a.Next.Low(bits)
	q.lemma(hdl.True, next.Eq(numbering.oldest()), "the account counts the cuts")
	n := stage[numbered](q, "ledger/numbered")
	newest := q.tracked(n.Valid, n.Data.Packet.PDC, n.Data.Packet.Tracker)
	numbering.add("numbered", newest)
	q.lemma(newest.packets.Any(), n.Data.Packet.Offset.Low(bits).Eq(q.count("numbers")), "the offset is the count")
	numbering.conserves("numbering", "numbers")

	inFlight := a.Next.Sub(a.Head)
	q.lemma(hdl.True, inFlight.From(bits).Is(0).And(cells.Reached(a.Next, a.Covered)), "neither the head nor CACK_PSN passes the cuts")
	for i := range ses.AnswerSpan {
		q.lemma(a.Wants.Or(a.Settled).Bit(i), place(a.Head.Lit(i)).Sub(place(a.Head)).Extend(32).Lt(inFlight.Low(bits).Extend(32)), "each bit is a packet's")
	}
	ending := q.line(next)
	ending.add("the account", placed(inFlight.Low(bits), a.Head.Low(bits)))
	e := stage[entry](q, "ledger/entry")
	event, before, after := e.Data.Event, e.Data.Before, e.Data.After
	v := event.Report.Verdict
	passed := hdl.Only(e.Valid.And(event.Report.PDC.Eq(q.pdc), v.Frees.Not()), after.Head.Low(bits).Sub(before.Head.Low(bits)))
	q.lemma(v.Resend.Or(v.Rewind, v.Restart, event.Expiry.Timeout).And(after.Failure.Failed().Not()), passed.Is(0), "a resend leaves the head alone")
	ending.add("the entry", placed(passed, before.Head.Low(bits)))
	q.lemma(newest.packets.Any(), ending.held.Any(), "a packet is numbered before its job is planned")
	ending.add("the draft", q.run(stage[job](q, "ledger/draft")))
	ending.add("the plan", q.run(stage[job](q, "ledger/planned")))
	ending.conserves("ledger", "runs")

	mine := func(f hdl.Bit) hdl.Bit { return f.And(e.Valid, event.Report.PDC.Eq(q.pdc)) }
	q.top.Cover(mine(passed.Is(2).And(e.Data.Valid, before.Failure.Failed().Not())), "one ACK ends two packets")
	q.top.Cover(mine(passed.Is(1).And(before.Settled.Any(), before.Failure.Failed().Not())), "a packet ends by its own answer")
	q.top.Cover(mine(passed.Is(2).And(before.Failure.Failed())), "a failure ends two packets")
}

func walkerLemmas(q *inquiry) {
	l := q.line(q.count("runs"))
	addQueue(l, "walker/jobs", q.run)
	j := hdl.NewFlow(look[hdl.Bit](q, "walker/running_q"), look[job](q, "walker/current_q"))
	q.lemma(j.Valid, j.Data.Count.Any(), "a run has a packet left")
	l.add("the current job", q.run(j))
	finding := stage[visit](q, "walker/finding")
	q.lemma(finding.Valid.And(finding.Data.ends()), look[hdl.UInt](q, "walker/hole_q").Is(0), "a run has no holes")
	for _, v := range []hdl.Flow[visit]{finding, stage[visit](q, "walker/found")} {
		l.add("a step", placed(q.one(v.Valid.And(v.Data.ends()), v.Data.PDC), v.Data.Tracker))
	}
	reading := stage[visit](q, "walker/reading")
	reading.Data.Tracker = look[hdl.UInt](q, "walker/tracker_q")
	for _, v := range []hdl.Flow[visit]{reading, stage[visit](q, "walker/visit_spare"), stage[visit](q, "walker/visit")} {
		l.add("a visit", q.tracked(v.Valid.And(v.Data.ends()), v.Data.PDC, v.Data.Tracker))
	}
	l.conserves("walker", "visits")

	f, freed := q.followed, q.count("returns")
	indexed := hdl.Pick(hdl.Cat(q.pdc, f.Number.Low(j.Data.From.Width())), hdl.Entries[hdl.UInt](q.top, "sender/walker/index"))
	q.lemma(f.Valid.And(f.Number.Sub(freed).Lt(q.count("numbers").Sub(freed))), indexed.Eq(f.Tracker), "the index has the tracker")
	q.top.Cover(q.run(j).packets.Is(2).And(j.Data.Holes.Any(), q.count("visits").Any()), "a second run has two packets and holes")
}

func trackerLemmas(q *inquiry) {
	l := q.line(q.count("visits"))
	for _, e := range beside(q, "trackers", "entries", func(e trackerEvent) hdl.UInt { return e.Step.Tracker }) {
		l.add("a visit", q.tracked(e.Valid.And(e.Data.Visit, e.Data.Step.ends()), e.Data.Step.PDC, e.Data.Step.Tracker))
	}
	weigh := func(e hdl.Flow[ending]) load { return q.tracked(e.Valid, e.Data.PDC, e.Data.Tracker) }
	l.add("an ending", weigh(stage[ending](q, "trackers/over")))
	addQueue(l, "trackers/ended", weigh)
	l.conserves("tracker table", "endings")
	q.top.Cover(l.held.Is(2).And(look[hdl.Bit](q, "trackers/fencing_q")), "two endings wait at the fence")
}

func retirerLemmas(q *inquiry) {
	freeing := q.line(q.count("endings"))
	for _, name := range []string{"retirer/early", "retirer/event"} {
		e := stage[ending](q, name)
		freeing.add(name, q.tracked(e.Valid, e.Data.PDC, e.Data.Tracker))
	}
	freeing.conserves("retirer", "returns")
	telling := q.line(q.count("returns"))
	addQueue(telling, "retirer/retirements", func(r hdl.Flow[ses.Retirement]) load { return q.counted(r.Valid, r.Data.PDC) })
	telling.conserves("retirer's queue", "retirements")
	q.top.Cover(q.count("retirements").Is(2), "two packets retire")
}

// cutterLemmas finds its fields by name, since their types are the cutter's own.
func cutterLemmas(q *inquiry) {
	bit := func(path string) hdl.Bit { return look[hdl.Bit](q, "cutter/"+path) }
	number := func(path string) hdl.UInt { return look[hdl.UInt](q, "cutter/"+path) }
	inFlight := hdl.FieldOf(q.top, "sender/cutter/queues/state_q.in_flight", current(q, "cutter/queues"))
	l := q.line(q.count("cuts"))
	l.add("a turn", q.counted(bit("turned_valid_q").And(bit("turned_q.granted"), bit("turned_q.before.owes").Not()), number("turned_q.pdc")))
	l.add("a cut", q.counted(bit("packet_valid_q"), number("packet_q.owner.pdc")))
	for _, names := range [][2]string{{"event_early_q", "queues/reading"}, {"event_q", "queues/entry"}} {
		request := stage[hdl.UInt](q, "cutter/"+names[1])
		retires := request.Valid.And(bit(names[0] + ".retire"))
		q.lemma(retires, bit(names[0]+".turn").Not(), "a retirement is no turn")
		l.add("a retirement", q.counted(retires, request.Data))
	}
	q.lemma(hdl.True, bit("event_early_valid_q").Xor(bit("queues/reading_valid_q")).Not(), "the queues keep step with their events")
	held := l.held.Add(l.next.Sub(q.count("retirements")).Extend(l.held.Width()))
	q.lemma(hdl.True, held.Eq(inFlight.Extend(held.Width())).And(inFlight.Le(inFlight.Lit(1<<(inFlight.Width()-1)))), "the cutter counts the packets")
	q.top.Cover(inFlight.Top(), "the window is full")
}
