package receiver

import (
	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/cells"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
)

// The window of a PDC is the PSNs from the gap-free one on that it tracks.
const (
	wordPSNs  = 64
	ringWords = arch.WindowPSNs / wordPSNs
	// staleWords is how far behind the window a PSN still counts as a duplicate; an ACK's offset must reach it.
	staleWords = 256
	// nearBits of their difference order any two PSNs in the window's words.
	nearBits = 12
)

var (
	wordBits = hdl.IndexBits(wordPSNs)
	ringBits = hdl.IndexBits(ringWords)
)

// A frontier is the word of a window that holds the gap-free PSN.
type frontier struct {
	Word hdl.UInt `doc:"Its first PSN, divided by 64. All earlier PSNs are received."`
	Head hdl.UInt `doc:"Its bits, of which at least one is clear."`
}

// passed reports whether the gap-free PSN is above a PSN, of which the low bits may be enough.
func (f frontier) passed(psn hdl.UInt) hdl.Bit {
	word := psn.From(wordBits)
	head := f.Word.Low(word.Width())
	above := hdl.Ones(wordPSNs).Shl(1).ShlBy(psn.Low(wordBits))
	return cells.Reached(word, head).Not().Or(word.Eq(head).And(f.Head.Or(above).All()))
}

// A standing is where a packet's PSN stands in the window.
type standing struct {
	InWindow hdl.Bit
	Received hdl.Bit
	Next     hdl.Bit `doc:"It is the gap-free PSN."`
	Leaps    hdl.Bit `doc:"If so: the PSN after it is received."`
	Highest  hdl.Bit `doc:"No PSN as high is received."`
}

// coverage is a window as a packet leaves it.
type coverage struct {
	GapFree hdl.UInt
	Sack    hdl.UInt `doc:"From the gap-free PSN, rounded down to a multiple of 8."`
}

// windowState is a PDC's window, but for the words in the ring.
type windowState struct {
	Top   hdl.UInt `doc:"The low bits of the highest PSN received, plus 1."`
	Used  hdl.UInt `doc:"Bit i: the word i+1 after the head has been written. If not, it counts as zero."`
	Full  hdl.UInt `doc:"Bit i: that word is all ones."`
	Front frontier
}

// A survey is a PSN measured against the window.
type survey struct {
	Stale, InHead, InRing hdl.Bit  `doc:"Where its word lies."`
	Slot                  hdl.UInt `doc:"In the ring: the words between the head and its own."`
	Used                  hdl.Bit  `doc:"That word has been written."`
	HeadBit, RingBit      hdl.Bit  `doc:"Its bit in the head, and in its word of the ring."`
	FillsHead, FillsRing  hdl.Bit  `doc:"All other bits there are set."`
	Leads                 hdl.Bit  `doc:"All lower bits of the head are."`
	Leaps, Highest        hdl.Bit
	Steps                 hdl.UInt `doc:"The full words that follow the head."`
}

// marked is a window with a packet's bit set, whose new head, if it has one, is still in the ring.
type marked struct {
	Moves, HeadUsed hdl.Bit
	Second          hdl.Bit `doc:"The bit is in the word after the head."`
	State           windowState
}

// A front is the two words that a SACK bitmap can touch.
type front struct {
	Word, Bits hdl.UInt
}

type windowOutputs struct {
	frontier frontier // in cycle 2; without meaning if the PDC is fresh
	standing standing // in cycle 3
	coverage coverage // in cycle 7
}

// window sets a packet's bit if marks holds in cycle 4.
func window(parent *hdl.Module, p arch.Params, in hdl.Flow[visit], marks hdl.Bit) windowOutputs {
	m := parent.Child("window", "pds_window", "Tracks which PSNs each PDC has received, in words of 64. The head word, "+
		"which holds the oldest hole, is part of the PDC's state; the 16 after it are a ring in RAM. The state also "+
		"says which of those are in use, so none is ever cleared, and which are full, so the head jumps over any "+
		"number of them at once.\n\nA visit reads its PSN's word, writes it back, and reads the new head and the "+
		"word after it from the even and odd banks. The state is written back in time for a visit four cycles later.")
	in, marks = in.Into(m, "visit"), hdl.In(m, "marks", marks)
	v, after := follow(m, "held", in, 4)
	bit := v.PSN.Low(wordBits)
	own := hdl.Let(m, "own_bit", cells.OneHot(bit, wordPSNs))
	fresh := windowState{Top: v.Start.Low(nearBits), Used: hdl.Zero(ringWords), Full: hdl.Zero(ringWords),
		Front: frontier{Word: v.Start.From(wordBits), Head: cells.Below(v.Start.Low(wordBits), wordPSNs)}}
	table := cells.NewTable(m, "windows", fresh, p.PDCs, hdl.NewFlow(in.Valid, in.Data.Index))
	old := hdl.Let(m, "old", hdl.Mux(v.Fresh, fresh, table.State))
	head := old.Front.Head

	// Cycle 1 reads the PSN's word; cycle 4 writes it, and reads the front.
	ownWord := v.PSN.Field(wordBits, ringBits)
	headWord := hdl.Wire(m, "head_word", ownWord)
	write := hdl.FlowWire(m, "write", own)
	even, odd := ring(m, p, v.Index, hdl.NewFlow(after[1].Or(after[4]), hdl.Mux(after[1], ownWord, headWord)), ownWord, write)
	word := hdl.Let(m, "word", hdl.Mux(ownWord.Bit(0), odd, even))

	// Cycle 2: compare.
	gap := hdl.Let(m, "gap", v.PSN.From(wordBits).Add(old.Front.Word.Not()))
	beyond := old.Used.Bit(0).And(hdl.Mux(ownWord.Bit(0), even, odd).Bit(0))
	s := hdl.Capture(m, "survey", after[2], survey{
		Stale: gap.From(hdl.IndexBits(staleWords)).All().And(gap.All().Not()), InHead: gap.All(), InRing: arch.InRange(gap, ringWords),
		Slot: gap.Low(ringBits), Used: old.Used.At(gap.Low(ringBits)), HeadBit: head.At(bit), RingBit: word.At(bit),
		FillsHead: head.Or(own).All(), FillsRing: word.Or(own).All(), Leads: head.Or(cells.Below(bit, wordPSNs).Not()).All(),
		Leaps: hdl.Cat(beyond, head.From(1)).At(bit), Highest: cells.Reached(v.PSN.Low(nearBits), old.Top),
		Steps: cells.FirstSet(old.Full.Not()),
	})

	// Cycle 3: set the bit, on trial. The ring's last word is in the window only as far as the gap-free PSN has come in the head.
	passed := hdl.Let(m, "passed", s.Leads.And(s.HeadBit))
	inRing := hdl.Let(m, "in_ring", s.InRing.And(s.Slot.All().Not().Or(passed)))
	stood := standing{InWindow: inRing.Or(s.InHead.And(passed.Not())), Received: s.Stale.Or(s.InHead.And(s.HeadBit), inRing.And(s.Used, s.RingBit)),
		Next: s.InHead.And(s.Leads, s.HeadBit.Not()), Leaps: s.Leaps, Highest: s.Highest}
	slot := hdl.Let(m, "slot", hdl.Only(s.InRing, cells.OneHot(s.Slot, ringWords)))
	moves := hdl.Let(m, "moves", s.InHead.And(s.FillsHead))
	steps := hdl.Let(m, "steps", hdl.Only(moves, s.Steps.Extend(ringBits+1).Plus(1)))
	written := hdl.Capture(m, "written", after[3], hdl.Only(s.Used, word).Or(own))
	trial := hdl.Capture(m, "trial", after[3], marked{Moves: moves, HeadUsed: old.Used.At(s.Steps), Second: slot.Bit(0), State: windowState{
		Top:   hdl.Mux(s.Highest, v.PSN.Low(nearBits).Plus(1), old.Top),
		Used:  old.Used.ShrBy(steps).Or(slot),
		Full:  old.Full.ShrBy(steps).Or(hdl.Only(s.Used.And(s.FillsRing), slot)),
		Front: frontier{Word: old.Front.Word.Add(steps.Extend(old.Front.Word.Width())), Head: head.Or(hdl.Only(s.InHead, own))},
	}})

	// Cycle 4: keep that or not.
	chosen := hdl.Let(m, "chosen", hdl.Mux(marks, trial, marked{Moves: hdl.False, HeadUsed: hdl.False, Second: hdl.False, State: old}))
	hdl.Drive(headWord, chosen.State.Front.Word.Low(ringBits))
	write.Drive(hdl.NewFlow(after[4].And(marks, s.InRing), written))
	loading := cells.Stage(m, "loading", hdl.NewFlow(after[4], chosen))

	// Cycle 5: write the state back.
	d := loading.Data
	next, isOdd := d.State, d.State.Front.Word.Bit(0)
	next.Front.Head = hdl.Let(m, "head", hdl.Mux(d.Moves, hdl.Only(d.HeadUsed, hdl.Mux(isOdd, odd, even)), next.Front.Head))
	table.Write(hdl.Delay(m, "updates", after[4].And(v.Known)), table.Index, next)
	second := hdl.Mux(d.Second, written, hdl.Only(next.Used.Bit(0), hdl.Mux(isOdd, even, odd)))
	fronts := hdl.NewFlow(loading.Valid, front{Word: next.Front.Word, Bits: hdl.Cat(second, next.Front.Head)}).Stage(m, "front")

	// Cycle 6: find the oldest hole.
	f := fronts.Data
	hole := hdl.Let(m, "hole", cells.FirstSet(f.Bits.Low(wordPSNs).Not()))
	covered := hdl.Capture(m, "coverage", fronts.Valid,
		coverage{GapFree: hdl.Cat(f.Word, hole), Sack: f.Bits.ShrBy(hole.From(3).AppendZeros(3)).Low(wordPSNs)})
	return windowOutputs{hdl.Out(m, "frontier", table.State.Front), hdl.Out(m, "standing", stood), hdl.Out(m, "coverage", covered)}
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
