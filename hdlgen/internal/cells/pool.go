package cells

import "github.com/uetnic/uetnic/hdlgen/internal/hdl"

// Pool hands out the numbers below size, a power of two: each once, and then those that were returned,
// oldest first. It needs no clearing after reset, and holding free numbers does not make it busy.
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
	return out.OutOf(m, "free")
}
