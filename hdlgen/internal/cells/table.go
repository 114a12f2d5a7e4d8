package cells

import "github.com/uetnic/uetnic/hdlgen/internal/hdl"

// deepestProved is the largest table that gets a lemma for each entry.
const deepestProved = 32

// A Table is state in RAM behind a read-modify-write pipeline. Reset clears every entry.
//
// A request brings up its entry two cycles later, with all writes of the cycles before that forwarded.
// So if the entry is written back in the cycle in which it comes up, requests may follow one another
// in every cycle, for any entries; if it is written n cycles later, they must be n+1 cycles apart.
// State comes straight from a register, and the way back costs one level of logic.
type Table[S any] struct {
	Valid hdl.Bit  // a request's entry is here
	Index hdl.UInt // which one
	State S

	writeValid hdl.Bit
	writeIndex hdl.UInt
	writeState S
}

// NewTable declares a table and its requests. [Table.Write] or [Table.Update] must follow.
func NewTable[S any](parent *hdl.Module, name string, shape S, depth int, request hdl.Flow[hdl.UInt]) *Table[S] {
	t := &Table[S]{
		writeValid: hdl.Wire(parent, name+"_write", hdl.Bit{}),
		writeIndex: hdl.Wire(parent, name+"_write_index", request.Data),
		writeState: hdl.Wire(parent, name+"_next", shape),
	}
	m := parent.Child(name, "table", "State in RAM, cleared after reset. A request brings up its entry two "+
		"cycles later. The writes of those two cycles are forwarded, so back-to-back requests for one entry see each other.")
	request = request.Into(m, "request")
	write := hdl.NewFlow(t.writeValid, t.writeIndex).Into(m, "write")
	next := hdl.In(m, "write_state", t.writeState)

	build := readEarly[S]
	if m.Frugal() && StyleFor(depth) == hdl.Distributed {
		build = readLate[S]
	}
	reading, state := build(m, depth, request, write, next)
	entry := Stage(m, "entry", reading).OutOf(m, "index")

	t.Valid, t.Index, t.State = entry.Valid, entry.Data, hdl.Out(m, "state", state)
	return t
}

// readEarly reads the RAM as a request comes, which suits any kind of RAM. It gives the request a cycle later, and its entry after another.
func readEarly[S any](m *hdl.Module, depth int, request, write hdl.Flow[hdl.UInt], next S) (reading hdl.Flow[hdl.UInt], state S) {
	sweep := Sweep(m, "sweep", depth)
	ram := hdl.NewRAM(m, "entries", next, depth, StyleFor(depth))
	ram.Write(sweep.Valid.Or(write.Valid), hdl.Mux(sweep.Valid, sweep.Data, write.Data), hdl.Mux(sweep.Valid, hdl.ZeroOf(next), next))
	clearBehind[S](m, "entries", depth, sweep)

	reading = request.Stage(m, "reading")
	stored := ram.Read("stored", request.Valid, request.Data)
	missed := hdl.Capture(m.Note("The entry was written as it was read."), "missed", request.Valid,
		write.Valid.And(write.Data.Eq(request.Data)))
	written := hdl.Capture(m, "written", write.Valid, next)
	return reading, hdl.Capture(m, "state", reading.Valid,
		hdl.If(write.Valid.And(write.Data.Eq(reading.Data)), next).ElseIf(missed, written).Else(stored))
}

// readLate does the same in half the LUTs, for LUT RAM alone. It reads a cycle later, so only one write is left to forward,
// and reset clears a mark beside each entry rather than the entry.
func readLate[S any](m *hdl.Module, depth int, request, write hdl.Flow[hdl.UInt], next S) (reading hdl.Flow[hdl.UInt], state S) {
	sweep := Sweep(m, "sweep", depth)
	marks := hdl.NewRAM(m.Note("The entry has been written since reset. If not, it counts as zero."), "marks", hdl.Bit{}, depth, hdl.Distributed)
	marks.Write(sweep.Valid.Or(write.Valid), hdl.Mux(sweep.Valid, sweep.Data, write.Data), sweep.Valid.Not())
	clearBehind[hdl.Bit](m, "marks", depth, sweep)
	ram := hdl.NewRAM(m, "entries", next, depth, hdl.Distributed)
	ram.Write(write.Valid, write.Data, next)

	reading = request.Stage(m, "reading")
	match := m.Child("match", "table_match", "Compares two indexes. It is a module so that synthesis does not copy it into each bit of the entry.")
	same := hdl.Out(match, "same", hdl.In(match, "written", write.Data).Eq(hdl.In(match, "read", reading.Data)))
	fresh := hdl.Let(m.Note("The entry is written as it is read."), "fresh", write.Valid.And(same))
	return reading, hdl.Capture(m, "state", reading.Valid,
		hdl.If(fresh, next).ElseIf(marks.Peek("marked", reading.Data), ram.Peek("stored", reading.Data)).Else(hdl.ZeroOf(next)))
}

func clearBehind[T any](m *hdl.Module, ram string, depth int, sweep hdl.Flow[hdl.UInt]) {
	if depth > deepestProved {
		return
	}
	for i, entry := range hdl.Entries[T](m, ram)[:depth-1] {
		m.Lemma(sweep.Valid.And(sweep.Data.Gt(sweep.Data.Lit(i)), hdl.Pack(entry).Any()).Not(), "the entries behind the sweep are clear")
	}
}

// Write stores an entry when enable holds.
func (t *Table[S]) Write(enable hdl.Bit, index hdl.UInt, next S) {
	hdl.Drive(t.writeValid, enable)
	hdl.Drive(t.writeIndex, index)
	hdl.Drive(t.writeState, next)
}

// Update writes back every entry in the cycle in which it comes up, and returns next by its name.
func (t *Table[S]) Update(next S) S {
	t.Write(t.Valid, t.Index, next)
	return t.writeState
}

// Beside delays what belongs to a table's request until the entry comes up.
func Beside[T any](m *hdl.Module, name string, request hdl.Flow[T]) hdl.Flow[T] {
	return request.Stage(m, name+"_early").Stage(m, name)
}
