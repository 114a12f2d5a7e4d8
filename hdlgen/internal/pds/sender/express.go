package sender

import (
	"fmt"
	"slices"

	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/cells"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
	"github.com/uetnic/uetnic/hdlgen/internal/ses"
)

// rosterBits makes it rare that a packet is taken to have others of its PDC ahead of it when it has none.
const rosterBits = 16

// A parcel is a packet whose payload is in a pocket.
type parcel struct {
	Pocket hdl.UInt
	Packet Packet
}

type expressInputs struct {
	pushed    arch.Pushed
	cuts      hdl.Flow[ses.Cut]
	numbered  hdl.Flow[numbered] // three cycles after its cut
	freshLeft hdl.Bit            // a packet has left the lane of new data
}

type expressOutputs struct {
	takes   hdl.Bit  // the numbered packet, which so stays out of the lane of new data
	lane    Lane     // Arriving holds while it has any packet
	pockets hdl.UInt // a bit for each that is in use
}

// express is the lane of packets whose payload was pushed.
func express(parent *hdl.Module, p arch.Params, in expressInputs) expressOutputs {
	m := parent.Child("express", "express", "Keeps the inline data of pushed work in pockets, and sends each such packet past the payload that others have "+
		"prefetched. If one of those is of its own PDC, it takes their lane instead and reads its slot, so a PDC's packets leave in order. "+
		"A pocket serves once: a resend reads the slot.")
	pushed, cuts, packets := in.pushed.Into(m), in.cuts.Into(m, "cut"), in.numbered.Into(m, "numbered")
	full := hdl.Reg(m.Note("A bit for each pocket that has the data of a slot."), "full", hdl.Zero(arch.Pockets))
	filled, released, piece := pushed.Filled, pushed.Released.Stage(m, "released"), cuts.Data.Piece
	var fills, wanted, void []hdl.Bit
	for i := range arch.Pockets {
		fills = append(fills, filled.Valid.And(filled.Data.Pocket.Is(i)))
		slot := hdl.Capture(m, fmt.Sprint("slot_", i), fills[i], filled.Data.Slot)
		wanted, void = append(wanted, slot.Eq(piece.Ticket.Slot)), append(void, released.Valid.And(slot.Eq(released.Data)))
	}
	found := hdl.Capture(m, "found", cuts.Valid, hdl.Only(piece.Manner.Response.Not(), hdl.Join(wanted).And(full.Q)))

	m.Assert(packets.Valid.Xor(hdl.Delay(m, "cut_3", hdl.Delay(m, "cut_2", hdl.Delay(m, "cut_1", cuts.Valid)))).Not(), "a packet was not numbered three cycles after its cut")

	room, takes := hdl.Wire(m, "room", hdl.Bit{}), hdl.Wire(m, "takes", hdl.Bit{})
	sent := packets.If(packets.Data.Void.Not())
	behind := cells.Roster(m, "prefetching", p.PDCs, rosterBits, hdl.NewFlow(sent.Valid.And(takes.Not()), sent.Data.Packet.PDC),
		hdl.Delay(m, "fresh_left", hdl.In(m, "fresh_left", in.freshLeft)), hdl.NewFlow(cuts.Valid, cuts.Data.Owner.PDC))
	hdl.Drive(takes, sent.Valid.And(room, hdl.Delay(m, "may_pass", found.Any().And(behind.Not()))))
	parcels, fits := cells.Queue(m, "parcels", hdl.NewFlow(takes, parcel{cells.FirstSet(found), sent.Data.Packet}), arch.Pockets, 1)
	hdl.Drive(room, fits)
	arch.Count(m, "payloads_pushed", takes)

	free := hdl.Wire(m, "free", hdl.Bit{})
	offered := parcels.Gate(m, "offered", free)
	beats, copying := unpocket(m, p, pushed.Words, offered.Taken(), free)
	spent := hdl.Only(offered.Fire(), cells.OneHot(offered.Data.Pocket, arch.Pockets))
	full.Next(full.Q.And(spent.Or(hdl.Join(void)).Not()).Or(hdl.Join(fills)))
	// Not by OneHot: synthesis would share that shifter with the one above, and so put the lane's ready before this output.
	copied := make([]hdl.Bit, arch.Pockets)
	for i := range copied {
		copied[i] = copying.Valid.And(copying.Data.Is(i))
	}
	pockets := hdl.Let(m, "in_use", full.Q.Or(hdl.Join(copied)))
	m.Assert(pushed.Words.Valid.And(pockets.At(pushed.Words.Data.Pocket)).Not(), "a pocket in use was written")

	waiting := hdl.Reg(m, "waiting", hdl.Zero(hdl.CountBits(arch.Pockets)))
	cells.Tally(waiting, takes, offered.Fire())
	return expressOutputs{takes: hdl.Out(m, "takes", takes), pockets: hdl.Out(m, "pockets", pockets), lane: Lane{
		Packets:  hdl.Carry(offered, arch.Fetched[Packet]{Meta: offered.Data.Packet, Failed: hdl.False}).OutOf(m, "packet"),
		Beats:    beats.OutOf(m, "beat"),
		Arriving: hdl.Out(m, "waiting", waiting.Q.Any())}}
}

// unpocket keeps the pockets' words, and turns each parcel into beats. It drives free, and names the pocket that it is reading.
//
// The payload is copied a word a cycle into a ring of one pocket's size, starting at the packet's headroom. Every beat shows
// its part of that ring, so nothing is shifted: the words that wrap lie under the headers of the first beat, and in place in the next.
func unpocket(m *hdl.Module, p arch.Params, writes hdl.Flow[arch.PocketWord], parcels hdl.Flow[parcel], free hdl.Bit) (hdl.Stream[arch.Beat], hdl.Flow[hdl.UInt]) {
	ram := hdl.NewRAM(m, "words", writes.Data.Value, arch.Pockets*arch.PocketWords, hdl.Distributed)
	ram.Write(writes.Valid, hdl.Cat(writes.Data.Pocket, writes.Data.Index), writes.Data.Value)

	const endBits = 7 // of the offset of a packet's last byte
	piece, bits := parcels.Data.Packet.Piece, hdl.IndexBits(arch.PocketWords)
	length, headroom := piece.Length.Low(endBits), piece.Manner.Headroom
	pocket := hdl.Capture(m, "pocket", parcels.Valid, parcels.Data.Pocket)
	lastWord := hdl.Capture(m, "last_word", parcels.Valid, hdl.Only(length.Any(), length.Plus(-1).Field(2, bits)))
	copying, showing := hdl.Reg(m, "copying", hdl.False), hdl.Reg(m, "showing", hdl.False)
	from, to := hdl.DataReg(m, "from", lastWord), hdl.DataReg(m, "to", lastWord)
	from.When(parcels.Valid, from.Q.Lit(0)).When(copying.Q, from.Q.Plus(1))
	to.When(parcels.Valid, headroom.From(2)).When(copying.Q, to.Q.Plus(1))
	copied := hdl.Let(m, "copied", copying.Q.And(from.Q.Eq(lastWord)))
	copying.When(parcels.Valid, hdl.True).When(copied, hdl.False)
	word := ram.Peek("word", hdl.Cat(pocket, from.Q))
	var words []hdl.UInt
	for i := range arch.PocketWords {
		words = append(words, hdl.Capture(m, fmt.Sprint("ring_", i), copying.Q.And(to.Q.Is(i)), word))
	}
	twice := hdl.Join(slices.Repeat(words, 2))

	beat := arch.Beat{Last: hdl.True, Data: twice.Resize(p.Width)}
	shown := hdl.Wire(m, "shown", hdl.Bit{})
	if laneBits := hdl.IndexBits(p.BeatBytes()); laneBits < endBits {
		lastBeat := hdl.Capture(m, "last_beat", parcels.Valid, length.Add(headroom.Extend(endBits)).Plus(-1).From(laneBits))
		index := hdl.DataReg(m, "beat_index", lastBeat)
		index.When(parcels.Valid, index.Q.Lit(0)).When(shown, index.Q.Plus(1))
		beat = arch.Beat{Last: index.Q.Eq(lastBeat), Data: hdl.Pick(index.Q, twice.Split(p.Width))}
	}
	beats := hdl.NewStream(m, "beat", showing.Q, beat)
	hdl.Drive(shown, beats.Fire())
	showing.When(copied, hdl.True).When(shown.And(beat.Last), hdl.False)
	hdl.Drive(free, copying.Q.Or(showing.Q).Not())
	cells.Busy(m, free.Not())
	return beats, hdl.NewFlow(copying.Q, pocket)
}
