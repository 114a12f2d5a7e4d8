package receiver

import (
	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
	"github.com/uetnic/uetnic/hdlgen/internal/ses/target"
	"github.com/uetnic/uetnic/hw/abi"
	"github.com/uetnic/uetnic/wire"
)

// A plea is what a packet asks of admission.
type plea struct {
	Numbered hdl.Bit `doc:"It is a request or read data with a PSN, on its PDC."`
	Admitted hdl.Bit `doc:"It has room for a placement."`
	Loose    hdl.Bit `doc:"It is admitted, and is a RUDI or UUD packet that may be executed."`
	Ordered  hdl.Bit `doc:"It is ROD."`
	Answered hdl.Bit `doc:"It is a RUDI request."`
	Refused  hdl.Bit `doc:"SES refuses it."`
	Stray    hdl.Bit `doc:"It is read data that nothing expects."`
	Follows  hdl.Bit `doc:"It may be refused only once its message's first packet has been seen."`
	Final    hdl.Bit `doc:"It is its message's last packet."`
	Eager    hdl.Bit `doc:"It gets an ACK at once if it is new."`
	Retx     hdl.Bit
	Action   target.Action
	Kind     kind `doc:"No bit is set unless it is admitted, on its PDC."`
}

func pleaOf(l located, v target.Verdict) plea {
	pkt, k, e := l.Packet, l.Packet.Kind, l.Packet.Envelope
	rudi := pkt.in(abi.ModeRUDI)
	return plea{
		Numbered: l.Known.And(k.Request.Or(k.Data), rudi.Not()), Admitted: pkt.Admitted,
		Loose:   pkt.Admitted.And(k.Loose.Or(k.Data.And(rudi))),
		Ordered: pkt.in(abi.ModeROD), Answered: k.Loose.And(rudi),
		Refused: v.Refused, Stray: k.Data.And(v.Stray.Or(l.Known.Not())),
		Follows: v.Summary.First.Not().And(v.Summary.Opcode.Ne(hdl.Named("SesOpRead", 6, wire.OpRead))),
		Final:   v.Summary.Last,
		Eager:   pkt.AR.Or(pkt.Syn, e.Retx, e.Marked), Retx: e.Retx,
		Action: v.Action, Kind: hdl.Only(l.Known.And(pkt.Admitted), k),
	}
}

// findings are what the tables say of a packet.
type findings struct {
	Standing  standing
	Guarantee guarantee
	Sighting  sighting
	Vacancy   vacancy
	Spent     hdl.Bit `doc:"Its region belongs to another message."`
	Slot      hdl.Bit `doc:"A response slot is free."`
	News      hdl.Bit `doc:"If it is ROD and too early, its sender does not know."`
}

// A fate is all that is decided about a packet.
type fate struct {
	Marks   hdl.Bit `doc:"Its PSN is marked as received."`
	Acts    hdl.Bit `doc:"Its action is carried out."`
	Refused hdl.Bit `doc:"It is taken, but its response is an error."`
	Posts   hdl.Bit `doc:"It takes an event of its endpoint's."`
	Carries hdl.Bit `doc:"And room for its payload."`
	Tells   hdl.Bit `doc:"It takes an event of the watcher's."`
	Owes    hdl.Bit `doc:"It takes a response slot."`
	Stores  hdl.Bit `doc:"Its response is kept."`
	Replays hdl.Bit `doc:"It gets the response that was kept."`
	Closes  hdl.Bit
	Urgent  hdl.Bit `doc:"It gets an ACK at once."`
	Echoes  hdl.Bit `doc:"It gets a RUDI response."`

	Early   hdl.Bit `doc:"It is turned away because it is not the gap-free PSN."`
	Blocked hdl.Bit `doc:"It is the gap-free PSN, and lacks room."`
	Nack    hdl.Bit `doc:"Admission refuses it, with this code."`
	Code    hdl.UInt

	Missing       hdl.Bit `doc:"Its PSN is in the window, and had not been received."`
	Next, Highest hdl.Bit
}

// judge gives a plea's fate a cycle later. It holds until the next.
func judge(parent *hdl.Module, in hdl.Flow[plea], found findings) fate {
	m := parent.Child("judge", "pds_judge", "Decides a packet's fate. It gets all that it needs, or nothing.\n\n"+
		"A response that an ACK's loss must not turn into the default is kept until CLEAR_PSN passes it: a refusal, "+
		"a fetch's old value or a deferral.")
	in, found = in.Into(m, "plea"), hdl.In(m, "findings", found)
	c, at, seen, room := in.Data, found.Standing, found.Sighting, found.Vacancy
	numbered := hdl.Let(m, "numbered", c.Numbered.And(c.Admitted))
	unseen := hdl.Let(m, "unseen", numbered.And(at.InWindow, at.Received.Not()))
	duplicate := hdl.Let(m, "duplicate", numbered.And(at.Received))

	// What it needs.
	refused := hdl.Let(m, "refused", c.Refused.Or(found.Spent))
	sound := hdl.Let(m, "sound", refused.Or(c.Stray).Not())
	does := hdl.Let(m, "does", hdl.Only(sound, c.Action))
	stores := hdl.Let(m, "stores", c.Numbered.And(refused.Or(does.Fetches, does.Defers)))
	owes := hdl.Let(m, "owes", c.Numbered.And(does.Reads))
	tells := hdl.Let(m, "tells", seen.Watched.And(room.WatcherOpen, does.Posts.And(seen.Own).Not(), refused.Or(at.Next.And(at.Leaps.Or(seen.Ends, c.Final)))))

	// What stands in its way.
	early := hdl.Let(m, "early", unseen.And(at.Next.Not(), c.Ordered.Or(refused.And(c.Follows), does.Posts.And(seen.Watched, seen.Own.Not()))))
	timely := hdl.Let(m, "timely", unseen.And(early.Not()).Or(c.Loose))
	noStore := hdl.Let(m, "no_store", stores.And(found.Guarantee.Fits.Not()))
	noSlot := hdl.Let(m, "no_slot", owes.And(found.Slot.Not()))
	noInbox := hdl.Let(m, "no_inbox", does.Posts.And(room.Event.Not()).Or(does.Carries.And(room.Payload.Not()), tells.And(room.WatcherEvent.Not())))
	lacks := hdl.Let(m, "lacks", timely.And(noStore.Or(noSlot, noInbox)))
	taken := hdl.Let(m, "taken", timely.And(lacks.Not()))
	marks := hdl.Let(m, "marks", taken.And(c.Numbered))

	// A Close comes after all requests. One from an earlier PDC of the same numbers lies outside the window.
	closes := hdl.Let(m, "closes", c.Kind.Close.And(at.InWindow, at.Highest))
	// A duplicate without retx is the network's doing, and the first copy had its answer.
	resent := hdl.Let(m, "resent", duplicate.And(c.Retx))

	count := func(name string, cond hdl.Bit) { arch.Count(m, name, in.Valid.And(cond)) }
	count("requests_received", taken.And(sound))
	count("requests_refused", taken.And(refused))
	count("rx_stray_responses", taken.And(c.Stray))
	count("rx_duplicates", duplicate)
	count("rx_out_of_window", numbered.And(at.InWindow.Or(at.Received).Not()))
	count("rx_out_of_order", early)
	count("rx_no_response_room", lacks.And(noStore.Or(noSlot)))
	count("rx_inbox_full", lacks.And(noStore.Or(noSlot).Not()))

	return hdl.Out(m, "fate", hdl.Capture(m, "fate", in.Valid, fate{
		Marks: marks, Acts: taken.And(sound), Refused: taken.And(refused), Posts: taken.And(does.Posts), Carries: taken.And(does.Carries),
		Tells: marks.And(tells), Owes: taken.And(owes), Stores: taken.And(stores), Replays: resent.And(found.Guarantee.Kept), Closes: closes,
		Urgent: marks.And(stores.Or(c.Eager)).Or(resent, closes, c.Kind.Probe, c.Kind.Clear.And(found.Guarantee.Uncovers)),
		Echoes: taken.And(c.Answered, does.Reads.Not()),
		Early:  early, Blocked: c.Numbered.And(at.Next, lacks.Or(c.Admitted.Not())),
		Nack: lacks.And(c.Numbered.Or(c.Answered)).Or(early.And(c.Ordered, found.News)),
		Code: hdl.If(early, nackCode("RodOoo", wire.NackRODOOO)).ElseIf(noStore, nackCode("NoGtdDelAvail", wire.NackNoGtdDelAvail)).
			ElseIf(noSlot, nackCode("NoResource", wire.NackNoResource)).Else(nackCode("NoSesMsgAvail", wire.NackNoSESMsgAvail)),
		Missing: at.InWindow.And(at.Received.Not()), Next: at.Next, Highest: at.Highest,
	}))
}

func fateShape() fate { return fate{Code: hdl.Bits(8)} }
