package cells

import "github.com/uetnic/uetnic/hdlgen/internal/hdl"

// A Place is somewhere that a queue can hold an item.
type Place[T any] struct {
	hdl.Flow[T]
	Ahead hdl.UInt // the items that will leave before this one; as wide as [Length]
}

// Contents observes every place of the Queue, FIFO or Lossy at a path beneath m, for a proof's lemmas. T is as for [hdl.Find].
func Contents[T any](m *hdl.Module, path string) []Place[T] {
	level, read := hdl.Find[hdl.UInt](m, path+"/level_q"), hdl.Find[hdl.UInt](m, path+"/read_q")
	var places []Place[T]
	ahead := hdl.Zero(level.Width() + 1)
	for _, register := range outputRegisters(level) {
		valid := hdl.Find[hdl.Bit](m, path+register+"_valid_q")
		places = append(places, Place[T]{hdl.NewFlow(valid, hdl.Find[T](m, path+register+"_q")), ahead})
		ahead = ahead.Add(valid.UInt(ahead.Width()))
	}
	for i, item := range hdl.Entries[T](m, path+"/items") {
		older := read.Lit(i).Sub(read)
		places = append(places, Place[T]{hdl.NewFlow(older.Extend(level.Width()).Lt(level), item), ahead.Add(older.Extend(ahead.Width()))})
	}
	return places
}

// Length observes how many items that queue holds, in two bits more than an index of its RAM.
func Length(m *hdl.Module, path string) hdl.UInt {
	level := hdl.Find[hdl.UInt](m, path+"/level_q")
	length := level.Extend(level.Width() + 1)
	for _, register := range outputRegisters(level) {
		length = length.Add(hdl.Find[hdl.Bit](m, path+register+"_valid_q").UInt(length.Width()))
	}
	return length
}

// outputRegisters names the registers after the RAM of a queue with this level, the last one first.
func outputRegisters(level hdl.UInt) []string {
	if StyleFor(1<<(level.Width()-1)) == hdl.Block {
		return []string{"/out", "/head"}
	}
	return []string{"/head"}
}
