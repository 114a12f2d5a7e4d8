package cells

import "github.com/uetnic/uetnic/hdlgen/internal/hdl"

// Roster follows a pipeline that keeps its order and holds fewer than 2^bits items, and tells whether any item with a key is in it.
//
// The answer comes two cycles after the question, and covers all that entered before that cycle. It never misses an item.
// It may see one that has left: always in the two cycles after, and otherwise with a chance of the items inside over 2^bits.
func Roster(parent *hdl.Module, name string, keys, bits int, enters hdl.Flow[hdl.UInt], leaves hdl.Bit, asks hdl.Flow[hdl.UInt]) (inside hdl.Bit) {
	m := parent.Child(name, "roster", "Tells whether a pipeline that keeps its order holds an item with a given key. Items are numbered as they enter, "+
		"and each key has the number of its latest. That needs no clearing: a stale number can only make the answer yes.")
	enters, leaves, asks = enters.Into(m, "enters"), hdl.In(m, "leaves", leaves), asks.Into(m, "asks")
	next, oldest, count := hdl.Reg(m, "next", hdl.Zero(bits)), hdl.Reg(m, "oldest", hdl.Zero(bits)), hdl.Reg(m, "count", hdl.Zero(bits))
	next.When(enters.Valid, next.Q.Plus(1))
	oldest.When(leaves, oldest.Q.Plus(1))
	Tally(count, enters.Valid, leaves)

	numbers := hdl.NewRAM(m, "numbers", next.Q, keys, StyleFor(keys))
	numbers.Write(enters.Valid, enters.Data, next.Q)
	latest, asked := numbers.Read("latest", asks.Valid, asks.Data), asks.Stage(m, "asked")
	brings := func(key hdl.UInt) hdl.Bit { return enters.Valid.And(enters.Data.Eq(key)) }
	missed := hdl.Capture(m.Note("The number was written as it was read."), "missed", asks.Valid, brings(asks.Data))
	return hdl.Out(m, "inside", hdl.Capture(m, "inside", asked.Valid, latest.Sub(oldest.Q).Lt(count.Q).Or(missed, brings(asked.Data))))
}
