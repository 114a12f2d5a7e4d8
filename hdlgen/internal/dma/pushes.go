package dma

import (
	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/cells"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
	"github.com/uetnic/uetnic/hw/abi"
)

// rosterBits makes it rare that a push is taken to be behind other work when it is not.
const rosterBits = 16

// A PushWord is a write to a window for pushes. It comes at least two cycles from any other, and from any Doorbell.
type PushWord struct {
	Endpoint hdl.UInt `doc:"In range."`
	Window   hdl.UInt
	Index    hdl.UInt `doc:"Among the words of a slot."`
	Value    hdl.UInt
}

// PushWordShape is the shape of a PushWord.
func PushWordShape(p arch.Params) PushWord {
	return PushWord{Endpoint: arch.Index(p.Endpoints), Window: arch.Index(abi.PushWindows), Index: arch.Index(abi.SlotBytes / 4), Value: hdl.Bits(32)}
}

// A pushName tells one push from another.
type pushName struct{ Endpoint, Window hdl.UInt }

// A pushFate is what the other steps make of the push that is held. Each bit is a wire that holds for one cycle.
type pushFate struct {
	next    hdl.Bit // two cycles after its doorbell: it is its ring's next entry, and no earlier one is still being read
	claimed hdl.Bit // it has its slot, and no earlier slot of its endpoint is still being read
	fetched hdl.Bit // or else the slot is read after all, or is not to be had
	claim   claim
}

// A push is the held one, as each step needs it.
type push struct {
	whole   hdl.Bit // beside a doorbell: it ends a sound push, which is now held
	entries hdl.Stream[postedSlot]
	slots   hdl.Stream[arch.Record[claim]]
	data    arch.Pushed // but for Released
}

func (r rings) pushFateWires() pushFate {
	wire := func(name string) hdl.Bit { return hdl.Wire(r.m, "push_"+name, hdl.Bit{}) }
	return pushFate{wire("next"), wire("claimed"), wire("fetched"),
		hdl.Wire(r.m, "push_claim", claim{Ticket: r.p.TicketShape(), Base: hdl.Bits(hostAddressBits - hdl.IndexBits(abi.SlotBytes))})}
}

// takePushes gathers pushes, and holds each until the other steps have decided on it. Pockets has a bit for each that is in use.
func (r rings) takePushes(words hdl.Flow[PushWord], doorbells hdl.Flow[Doorbell], pockets hdl.UInt, fate pushFate) push {
	m := r.m.Child("pushes", "ring_pushes", "Gathers the words of one push at a time, in any order. Its doorbell finds it whole if as many words came "+
		"as the descriptor says, none of them twice, and none of another push in between. It is then held, so the next can gather. "+
		"A push that goes no further is simply forgotten: its doorbell is an ordinary one too, and the work is in host memory.")
	words, doorbells, pockets = words.Into(m, "word"), doorbells.Into(m, "doorbell"), hdl.In(m, "pockets", pockets)
	next, claimed, fetched := hdl.In(m, "next", fate.next), hdl.In(m, "claimed", fate.claimed), hdl.In(m, "fetched", fate.fetched)
	bell, held := doorbells.Data, hdl.Reg(m, "held", hdl.False)
	heldPocket := hdl.DataReg(m, "held_pocket", arch.Index(arch.Pockets))
	g := gatherPush(m, words, doorbells, pockets.Or(hdl.Only(held.Q, cells.OneHot(heldPocket.Q, arch.Pockets))).Not())

	work := hdl.Parse[abi.Work](m, "gathered", hdl.Join(g.words).Extend(8*hdl.SizeOf[abi.Work]()))
	named := g.name.Endpoint.Eq(bell.Endpoint).And(g.name.Window.Eq(bell.Posted.Low(g.name.Window.Width())))
	whole := hdl.Let(m, "whole", doorbells.Valid.And(bell.Pushed, named, g.sound, g.seen.Bit(0), g.count.Eq(work.Get("Pushed")), held.Q.Not()))
	// The wide registers follow the gathering until they are needed, which keeps that decision off their enables.
	follows := hdl.Let(m, "follows", doorbells.Valid.And(held.Q.Not()))
	var heldWords []hdl.UInt
	for i, word := range g.words {
		heldWords = append(heldWords, hdl.DataReg(m, numbered("held_word", i), word).When(follows.And(g.seen.Bit(i).Not()), hdl.ZeroOf(word)).When(follows, word).Q)
	}
	heldPocket.When(follows, g.pocket)
	data := hdl.Capture(m.Note("The words of data that are in the pocket."), "held_data", follows, hdl.Only(g.housed, g.seen.From(arch.PocketWords)))
	entry := hdl.Capture(m, "held_entry", follows, postedSlot{Unread: hdl.False, Pushed: hdl.True, Endpoint: bell.Endpoint, Slot: bell.Slot.Extend(counterBits)})

	entryValid, slotValid := hdl.Reg(m, "entry_valid", hdl.False), hdl.Reg(m, "slot_valid", hdl.False)
	entries := hdl.NewStream(m, "entry", entryValid.Q, entry)
	slots := hdl.NewStream(m, "slot", slotValid.Q, arch.Record[claim]{Meta: hdl.Capture(m, "claim", claimed, hdl.In(m, "claim", fate.claim)), Failed: hdl.False, Bytes: hdl.Join(heldWords)})
	entryValid.When(next, hdl.True).When(entries.Ready, hdl.False)
	slotValid.When(claimed, hdl.True).When(slots.Ready, hdl.False)
	due := hdl.Delay(m, "due", hdl.Delay(m, "asking", whole))
	held.When(whole, hdl.True).When(due.And(next.Not()).Or(fetched, slots.Fire()), hdl.False)
	m.Assert(next.And(due.Not()).Or(claimed.Or(fetched).And(held.Q.Not())).Not(), "a push that is not held was decided on")
	cells.Busy(m, held.Q)
	arch.Count(m, "work_pushed", slots.Fire())

	w := hdl.Parse[abi.Work](m, "held", slots.Data.Bytes.Extend(8*hdl.SizeOf[abi.Work]()))
	var lacking []hdl.Bit
	for i := range arch.PocketWords {
		length := w.Get("Length").Low(hdl.CountBits(abi.InlineBytes))
		lacking = append(lacking, length.Gt(length.Lit(4*i)).And(data.Bit(i).Not()))
	}
	// Inline data of any greater length is refused, and so never asked for.
	complete := hdl.Capture(m, "complete", due, w.Flag("Inline").And(hdl.Join(lacking).Any().Not(), hdl.Capture(m, "held_housed", follows, g.housed)))
	filled := hdl.NewFlow(hdl.Delay(m, "fills", claimed.And(complete)), arch.Pocketed{Pocket: heldPocket.Q, Slot: slots.Data.Meta.Ticket.Slot})
	return push{whole: hdl.Out(m, "whole", whole), entries: entries.OutOf(m, "entry"), slots: slots.OutOf(m, "slot"),
		data: arch.Pushed{Words: g.data.OutOf(m, "pocket_word"), Filled: filled.OutOf(m, "pocketed")}}
}

// A gathering is the push whose words are coming in.
type gathering struct {
	name   pushName
	seen   hdl.UInt   // a bit for each word of the slot; none once its endpoint has rung
	count  hdl.UInt   // of those in the descriptor
	sound  hdl.Bit    // none came twice
	words  []hdl.UInt // of the descriptor, where seen
	housed hdl.Bit    // its data goes to the pocket
	pocket hdl.UInt
	data   hdl.Flow[arch.PocketWord]
}

func gatherPush(m *hdl.Module, words hdl.Flow[PushWord], doorbells hdl.Flow[Doorbell], freePockets hdl.UInt) gathering {
	const slotWords = abi.SlotBytes / 4
	w, open := words.Data, hdl.Reg(m.Note("Words have come since their endpoint's last doorbell."), "open", hdl.False)
	name := hdl.Capture(m, "name", words.Valid, pushName{w.Endpoint, w.Window})
	starts := hdl.Let(m, "starts", open.Q.And(name.Endpoint.Eq(w.Endpoint), name.Window.Eq(w.Window)).Not())
	open.When(words.Valid, hdl.True).When(doorbells.Valid.And(doorbells.Data.Endpoint.Eq(name.Endpoint)), hdl.False)

	seen, count, torn := hdl.DataReg(m, "seen", hdl.Bits(slotWords)), hdl.DataReg(m, "count", hdl.Bits(hdl.CountBits(abi.PushWords))), hdl.DataReg(m, "torn", hdl.Bit{})
	describes := hdl.Let(m, "describes", w.Index.Lt(w.Index.Lit(abi.PushWords)))
	seen.When(words.Valid, hdl.Only(starts.Not(), seen.Q).Or(cells.OneHot(w.Index, slotWords)))
	count.When(words.Valid, hdl.Only(starts.Not(), count.Q).Add(describes.UInt(count.Q.Width())))
	torn.When(words.Valid, starts.Not().And(torn.Q.Or(seen.Q.At(w.Index))))
	g := gathering{name: name, seen: seen.Q, count: count.Q, sound: open.Q.And(torn.Q.Not()),
		housed: hdl.Capture(m, "housed", words.Valid.And(starts), freePockets.Any()),
		pocket: hdl.Capture(m, "pocket", words.Valid.And(starts), cells.FirstSet(freePockets))}
	for i := range abi.PushWords {
		g.words = append(g.words, hdl.Capture(m, numbered("word", i), words.Valid.And(w.Index.Is(i)), w.Value))
	}
	datum := words.If(w.Index.Top()).Stage(m, "datum")
	g.data = hdl.NewFlow(datum.Valid.And(g.housed), arch.PocketWord{Pocket: g.pocket, Index: datum.Data.Index.Low(hdl.IndexBits(arch.PocketWords)), Value: datum.Data.Value})
	return g
}
