package cells

import "github.com/uetnic/uetnic/hdlgen/internal/hdl"

// Pool hands out the numbers below size, a power of two: each once, and then those that were returned,
// oldest first. It needs no clearing after reset, and holding free numbers does not make it busy.
// Only a number that is out may be returned.
func Pool(parent *hdl.Module, name string, size int, returned hdl.Flow[hdl.UInt]) hdl.Stream[hdl.UInt] {
	m := parent.Child(name, "pool", "Hands out free numbers: each once, and then those returned, oldest first.")
	returned = returned.Into(m, "returned")
	bits := hdl.IndexBits(size)
	fresh := hdl.Reg(m.Note("The first number never handed out."), "fresh", hdl.Zero(bits+1))
	write, read := hdl.Reg(m, "write", hdl.Zero(bits+1)), hdl.Reg(m, "read", hdl.Zero(bits+1))
	ram := hdl.NewRAM(m, "numbers", returned.Data, size, StyleFor(size))
	ram.Write(returned.Valid, write.Q.Low(bits), returned.Data)
	write.When(returned.Valid, write.Q.Plus(1))

	loaded, offered := hdl.Reg(m, "loaded", hdl.False), hdl.Reg(m, "offered", hdl.False)
	load := hdl.Let(m, "load", write.Q.Ne(read.Q).And(loaded.Q.Not()))
	oldest := ram.Read("oldest", load, read.Q.Low(bits))
	read.When(load, read.Q.Plus(1))

	used := fresh.Q.Top()
	offer := hdl.Let(m, "offer", offered.Q.Not().And(used.Not().Or(loaded.Q)))
	out := hdl.NewStream(m, "free", offered.Q, hdl.Capture(m, "number", offer, hdl.Mux(used, oldest, fresh.Q.Low(bits))))
	fresh.When(offer.And(used.Not()), fresh.Q.Plus(1))
	loaded.When(load, hdl.True).When(offer.And(used), hdl.False)
	offered.When(offer, hdl.True).When(out.Ready, hdl.False)
	auditPool(m, size, out, returned)
	return out.OutOf(m, "free")
}

// poolPatience is the most cycles in a row in which a pool may hold a number and offer none.
const poolPatience = 2

// auditPool asserts what a pool and its users owe each other, from its ports alone. A number is out while its
// bits in two RAMs differ. Reset leaves junk there, which counts for nothing until the number is first handed out.
func auditPool(m *hdl.Module, size int, offer hdl.Stream[hdl.UInt], returned hdl.Flow[hdl.UInt]) {
	zero := hdl.Zero(hdl.CountBits(size))
	known := hdl.Reg(m.Note("The numbers below this have been handed out since reset."), "known", zero)
	known.When(offer.Fire().And(known.Q.Top().Not()), known.Q.Plus(1))
	m.Assert(offer.Valid.Not().Or(known.Q.Top(), offer.Data.Eq(known.Q.Low(offer.Data.Width()))), "a number was skipped")

	given, back := hdl.NewRAM(m, "given", hdl.Bit{}, size, hdl.Distributed), hdl.NewRAM(m, "back", hdl.Bit{}, size, hdl.Distributed)
	look := func(name string, n hdl.UInt) (g, b, isOut hdl.Bit) {
		g, b = given.Peek(name+"_given", n), back.Peek(name+"_back", n)
		return g, b, g.Xor(b).And(n.Extend(zero.Width()).Lt(known.Q))
	}
	_, offerBack, offerIsOut := look("offer", offer.Data)
	returnGiven, _, returnIsOut := look("return", returned.Data)
	given.Write(offer.Fire(), offer.Data, offerBack.Not())
	back.Write(returned.Valid, returned.Data, returnGiven)
	m.Assert(offer.Valid.And(offerIsOut).Not(), "a number was handed out twice")
	m.Assert(returned.Valid.Not().Or(returnIsOut), "a number was returned that was not out")

	lent := hdl.Reg(m.Note("How many are out."), "lent", zero)
	lent.When(offer.Fire().Or(returned.Valid), Step(lent.Q, offer.Fire(), returned.Valid))
	withholds := lent.Q.Top().Or(offer.Valid).Not()
	withheld := hdl.Reg(m, "withheld", hdl.Zero(hdl.CountBits(poolPatience)))
	withheld.Next(hdl.Only(withholds, withheld.Q.Plus(1)))
	m.Assert(withholds.And(withheld.Q.Is(poolPatience)).Not(), "a number was lost")
}
