package receiver

import (
	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/cells"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
)

// The window of a PDC is the PSNs above CACK_PSN that it tracks.
const (
	windowPSNs = 1024
	wordPSNs   = 64
	ringWords  = windowPSNs / wordPSNs
	// staleWords is how far behind the window a PSN still counts as a duplicate; an ACK's offset must reach it.
	staleWords = 256
	// nearBits of their difference order any two PSNs in the window's words.
	nearBits = 12

	// The cycles from a visit to its standing, and to its coverage.
	standingCycles = 4
	coverageCycles = 7
)

var (
	wordBits = hdl.IndexBits(wordPSNs)
	ringBits = hdl.IndexBits(ringWords)
)

// A visit is one packet's business with a window.
type visit struct {
	Index   hdl.UInt
	Opens   hdl.Bit `doc:"The window begins afresh, at the start PSN."`
	Updates hdl.Bit `doc:"If not, the visit only looks."`
	Request hdl.Bit `doc:"A request with this PSN has arrived."`
	Accept  hdl.Bit `doc:"It is to be marked as received."`
	Clears  hdl.Bit `doc:"All PSNs before the cleared one count as received."`

	Start, PSN, Cleared hdl.UInt
}

// A standing is where a visit's PSN stood before the visit.
type standing struct {
	InWindow hdl.Bit
	Received hdl.Bit
	Highest  hdl.Bit `doc:"No request so far had one as high."`
}

// coverage is what an ACK may say after a visit.
type coverage struct {
	Next hdl.UInt `doc:"CACK_PSN + 1."`
	Sack hdl.UInt `doc:"From the next PSN, rounded down to a multiple of 8."`
}

// windowState is a PDC's window, but for the words in the ring.
type windowState struct {
	Word hdl.UInt `doc:"The head's first PSN, divided by 64. All earlier PSNs are received."`
	Top  hdl.UInt `doc:"The low bits of the highest PSN seen, plus 1."`
	Used hdl.UInt `doc:"Bit i: the word i+1 after the head has been written. If not, it counts as zero."`
	Full hdl.UInt `doc:"Bit i: that word is all ones."`
	Head hdl.UInt `doc:"The first word of the bitmap."`
}

// A place is where a PSN's word lies.
type place struct {
	Stale, InHead, InRing hdl.Bit
	Slot                  hdl.UInt `doc:"In the ring: the words between the head and it."`
}

func placeOf(m *hdl.Module, name string, psn, head hdl.UInt) place {
	gap := hdl.Let(m, name, psn.From(wordBits).Add(head.Not()))
	return place{Stale: gap.From(hdl.IndexBits(staleWords)).All().And(gap.All().Not()), InHead: gap.All(),
		InRing: arch.InRange(gap, ringWords), Slot: gap.Low(ringBits)}
}

// A survey is a visit measured against the window.
type survey struct {
	PSN, Cleared place
	Used         hdl.Bit `doc:"The PSN's word in the ring has been written."`
	InHead       hdl.Bit `doc:"The PSN's bit is set in the head."`
	InRing       hdl.Bit `doc:"It is set in its word of the ring."`
	Fills        hdl.Bit `doc:"All other bits of that word are."`
	Passed       hdl.Bit `doc:"CACK_PSN has reached that bit of the head."`
	Highest      hdl.Bit
	ClearSeen    hdl.Bit `doc:"CLEAR_PSN is no higher than a PSN seen before."`
}

// marked is a window with a visit's bits set, before the head moves on.
type marked struct {
	Moves   hdl.Bit  `doc:"The head is complete."`
	Slot    hdl.UInt `doc:"The first word of the ring that is not."`
	Cleared hdl.Bit  `doc:"CLEAR_PSN lies in the ring."`
	State   windowState
}

// moved is a window whose new head, if it has one, is being read.
type moved struct {
	Updates, Moves, HeadUsed hdl.Bit
	Cleared                  hdl.UInt `doc:"The bits of the new head that count as received."`
	State                    windowState
}

// A front is the two words that a SACK bitmap can touch.
type front struct {
	Word, Bits hdl.UInt
}

func window(parent *hdl.Module, p arch.Params, in hdl.Flow[visit]) (hdl.Flow[standing], hdl.Flow[coverage]) {
	m := parent.Child("window", "pds_window", "Tracks which PSNs each PDC has received, in words of 64. The head word, "+
		"which holds the oldest hole, is part of the PDC's state; the 16 after it are a ring in RAM. The state also "+
		"says which of those are in use, so none is ever cleared, and which are full, so the head jumps over any "+
		"number of them at once.\n\nA visit reads its PSN's word, writes it back, and then reads the new head and the "+
		"word after it from the even and odd banks. The state is written back in time for a visit four cycles later.")
	in = in.Into(m, "visit")
	v, after := follow(m, "held", in, standingCycles)
	bit := v.PSN.Low(wordBits)
	own := hdl.Let(m, "own_bit", cells.OneHot(bit, wordPSNs))
	fresh := windowState{Word: v.Start.From(wordBits), Top: v.Start.Low(nearBits), Used: hdl.Zero(ringWords),
		Full: hdl.Zero(ringWords), Head: cells.Below(v.Start.Low(wordBits), wordPSNs)}
	table := cells.NewTable(m, "windows", fresh, p.PDCs, hdl.NewFlow(in.Valid, in.Data.Index))
	old := hdl.Let(m, "old", hdl.Mux(v.Opens, fresh, table.State))

	// Cycle 1 reads the PSN's word; cycle 3 writes it, and cycle 4 reads the front.
	ownWord := v.PSN.Field(wordBits, ringBits)
	headWord := hdl.Wire(m, "head_word", ownWord)
	write := hdl.FlowWire(m, "write", own)
	even, odd := ring(m, p, v.Index, hdl.NewFlow(after[1].Or(after[4]), hdl.Mux(after[1], ownWord, headWord)), ownWord, write)
	word := hdl.Let(m, "word", hdl.Mux(ownWord.Bit(0), odd, even))

	// Cycle 2: compare.
	at := placeOf(m, "psn_gap", v.PSN, old.Word)
	s := hdl.Capture(m, "survey", after[2], survey{
		PSN: at, Cleared: placeOf(m, "cleared_gap", v.Cleared, old.Word),
		Used: old.Used.At(at.Slot), InHead: old.Head.At(bit), InRing: word.At(bit), Fills: word.Or(own).All(),
		Passed:    old.Head.Or(hdl.Ones(wordPSNs).Shl(1).ShlBy(bit)).All(),
		Highest:   cells.Reached(v.PSN.Low(nearBits), old.Top),
		ClearSeen: cells.Reached(old.Top, v.Cleared.Low(nearBits)),
	})

	// Cycle 3: set bits. The ring's last word is in the window only as far as CACK_PSN has come in the head.
	inRing := hdl.Let(m, "in_ring", s.PSN.InRing.And(s.PSN.Slot.All().Not().Or(s.Passed)))
	inWindow := hdl.Let(m, "in_window", inRing.Or(s.PSN.InHead.And(s.Passed.Not())))
	stood := hdl.NewFlow(after[3], standing{InWindow: inWindow, Highest: s.Highest,
		Received: s.PSN.Stale.Or(s.PSN.InHead.And(s.InHead), inRing.And(s.Used, s.InRing))}).Stage(m, "standing")
	write.Drive(hdl.NewFlow(after[3].And(v.Accept, inRing), only(s.Used, word).Or(own)))
	seen := hdl.Let(m, "seen", v.Request.And(inWindow))
	clears := hdl.Let(m, "clears", v.Clears.And(s.ClearSeen.Or(seen)))
	clearedBits := hdl.Let(m, "cleared_bits", cells.Below(v.Cleared.Low(wordBits), wordPSNs))
	slot := hdl.Let(m, "slot", only(v.Accept.And(inRing), cells.OneHot(s.PSN.Slot, ringWords)))
	set := hdl.Let(m, "set", windowState{
		Word: old.Word,
		Top:  hdl.Mux(seen.And(s.Highest), v.PSN.Low(nearBits).Plus(1), old.Top),
		Used: old.Used.Or(slot),
		Full: old.Full.Or(only(s.Used.And(s.Fills), slot)),
		Head: old.Head.Or(only(v.Accept.And(s.PSN.InHead), own)).Or(only(clears.And(s.Cleared.InHead), clearedBits)),
	})
	clearsRing := hdl.Let(m, "clears_ring", clears.And(s.Cleared.InRing))
	k := hdl.Capture(m, "marked", after[3], marked{
		Moves: clearsRing.Or(set.Head.All()), Cleared: clearsRing, State: set,
		Slot: cells.FirstSet(set.Full.Or(only(clearsRing, cells.Below(s.Cleared.Slot, ringWords))).Not()),
	})

	// Cycle 4: move on.
	steps := hdl.Let(m, "steps", only(k.Moves, k.Slot.Extend(ringBits+1).Plus(1)))
	hdl.Drive(headWord, k.State.Word.Low(ringBits).Add(steps.Low(ringBits)))
	shifted := k.State
	shifted.Word = shifted.Word.Add(steps.Extend(shifted.Word.Width()))
	shifted.Used, shifted.Full = shifted.Used.ShrBy(steps), shifted.Full.ShrBy(steps)
	loading := cells.Stage(m, "moved", hdl.NewFlow(after[4], moved{Updates: v.Updates, Moves: k.Moves, HeadUsed: k.State.Used.At(k.Slot),
		Cleared: only(k.Cleared.And(k.Slot.Eq(s.Cleared.Slot)), v.Cleared.Low(wordBits)), State: shifted}))

	// Cycle 5: write the state back.
	d := loading.Data
	next, isOdd := d.State, d.State.Word.Bit(0)
	next.Head = hdl.Let(m, "head", hdl.Mux(d.Moves, only(d.HeadUsed, hdl.Mux(isOdd, odd, even)).Or(cells.Below(d.Cleared, wordPSNs)), next.Head))
	table.Write(loading.Valid.And(d.Updates), table.Index, next)
	fronts := hdl.NewFlow(loading.Valid, front{Word: next.Word, Bits: hdl.Cat(only(next.Used.Bit(0), hdl.Mux(isOdd, even, odd)), next.Head)})

	return stood.OutOf(m, "standing"), cover(m, fronts.Stage(m, "front")).OutOf(m, "coverage")
}

// ring is the words after each PDC's head. A read brings the word that it names and the next, and they stay until the next read.
func ring(m *hdl.Module, p arch.Params, pdc hdl.UInt, read hdl.Flow[hdl.UInt], writeAt hdl.UInt, write hdl.Flow[hdl.UInt]) (even, odd hdl.UInt) {
	bank := func(name string, holds hdl.Bit, word hdl.UInt) hdl.UInt {
		depth := p.PDCs * ringWords / 2
		ram := hdl.NewRAM(m, name+"_words", write.Data, depth, cells.StyleFor(depth))
		ram.Write(write.Valid.And(holds), hdl.Cat(pdc, writeAt.From(1)), write.Data)
		return ram.Read(name, read.Valid, hdl.Cat(pdc, word.From(1)))
	}
	first := hdl.Let(m, "read_word", read.Data)
	return bank("even", writeAt.Bit(0).Not(), first.Plus(1)), bank("odd", writeAt.Bit(0), first)
}

// cover finds the oldest hole. The head has one, unless a CLEAR_PSN completed it just as it was
// loaded; CACK_PSN then stops at its end until the next visit.
func cover(m *hdl.Module, in hdl.Flow[front]) hdl.Flow[coverage] {
	word, bits := in.Data.Word, in.Data.Bits
	head := bits.Low(wordPSNs)
	hole := hdl.Let(m, "hole", cells.FirstSet(head.Not()))
	return hdl.NewFlow(in.Valid, hdl.Mux(hdl.Let(m, "complete", head.All()),
		coverage{Next: word.Plus(1).AppendZeros(wordBits), Sack: bits.From(wordPSNs)},
		coverage{Next: hdl.Cat(word, hole), Sack: bits.ShrBy(hole.From(3).AppendZeros(3)).Low(wordPSNs)},
	)).Stage(m, "coverage")
}
