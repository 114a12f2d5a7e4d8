package cells_test

import (
	"testing"

	"github.com/uetnic/uetnic/hdlgen/internal/cells"
	"github.com/uetnic/uetnic/hdlgen/internal/formal"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
)

func provenPool(top *hdl.Module) {
	const size, bits = 4, 2
	returned := hdl.InputFlow(top, "back", hdl.Bits(bits))
	free := cells.Pool(top, "pool", size, returned)
	hdl.OutputStream(top, "free", free)

	number := func(name string) hdl.UInt { return hdl.Find[hdl.UInt](top, "pool/"+name+"_q") }
	flag := func(name string) hdl.Bit { return hdl.Find[hdl.Bit](top, "pool/"+name+"_q") }
	count := func(b hdl.Bit) hdl.UInt { return b.UInt(bits + 2) }
	fresh, known, read, level := number("fresh"), number("known"), number("read"), number("write").Sub(number("read"))
	given, back := hdl.Entries[hdl.Bit](top, "pool/given"), hdl.Entries[hdl.Bit](top, "pool/back")
	stored := hdl.Entries[hdl.UInt](top, "pool/numbers")
	lent := count(hdl.False)
	for n := range size {
		out := count(given[n].Xor(back[n]).And(known.Gt(known.Lit(n))))
		places := out.Add(count(fresh.Le(fresh.Lit(n)))).Add(count(flag("loaded").And(number("oldest").Is(n)))).Add(count(free.Valid.And(free.Data.Is(n))))
		for i, entry := range stored {
			places = places.Add(count(entry.Is(n).And(hdl.Const(bits, i).Sub(read.Low(bits)).Extend(bits + 1).Lt(level))))
		}
		top.Assert(places.Is(1), "a number is not in exactly one place")
		lent = lent.Add(out)
	}
	top.Lemma(level.Le(level.Lit(size)).And(fresh.Le(fresh.Lit(size)), known.Le(fresh), number("lent").Extend(bits+2).Eq(lent)), "the counts are sound")
	top.Lemma(fresh.Eq(known.Add(free.Valid.And(known.Top().Not()).UInt(bits+1))), "only the offer is fresh and unknown")

	top.Cover(known.Top().And(lent.Is(0)), "all come back")
	top.Cover(read.Top().And(free.Fire(), returned.Valid), "one comes back as another leaves, after a lap")
}

func TestProofAPoolNeitherLosesNorRepeats(t *testing.T) {
	formal.Prove(t, formal.Proof{
		Build:  provenPool,
		Method: formal.Induction(3),
		Assume: []string{"was not out"},
		Depth:  24,
		Claims: []formal.Claim{{
			Assertion: "handed out twice",
			Covers:    []string{"after a lap"},
			Bugs:      []formal.Bug{{Name: "the read pointer sticks", Signal: "pool/read_q", Change: formal.StuckAt(0)}},
		}, {
			Assertion: "a number was lost",
			Covers:    []string{"all come back"},
			Bugs: []formal.Bug{{Name: "a load overwrites the last", Signal: "pool/load", Change: func(m *hdl.Module, _ hdl.UInt) hdl.UInt {
				return hdl.Find[hdl.UInt](m, "write_q").Ne(hdl.Find[hdl.UInt](m, "read_q")).UInt(1)
			}}},
		}},
	})
}
