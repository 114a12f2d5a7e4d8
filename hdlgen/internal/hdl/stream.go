package hdl

// A Flow carries Data in each cycle in which Valid holds. Its receiver cannot refuse.
type Flow[T any] struct {
	Valid Bit
	Data  T
}

// NewFlow pairs a valid bit with its data.
func NewFlow[T any](valid Bit, data T) Flow[T] { return Flow[T]{valid, data} }

// If keeps only the items for which cond holds.
func (f Flow[T]) If(cond Bit) Flow[T] { return Flow[T]{f.Valid.And(cond), f.Data} }

// Into passes a flow of m's parent into m.
func (f Flow[T]) Into(m *Module, name string) Flow[T] {
	return Flow[T]{In(m, name+"_valid", f.Valid), In(m, name, f.Data)}
}

// OutOf passes a flow of m to its parent.
func (f Flow[T]) OutOf(m *Module, name string) Flow[T] {
	return Flow[T]{Out(m, name+"_valid", f.Valid), Out(m, name, f.Data)}
}

// Stage is the flow a cycle later: one step of a pipeline that never stalls.
func (f Flow[T]) Stage(m *Module, name string) Flow[T] {
	data := Capture(m, name, f.Valid, f.Data)
	return Flow[T]{Delay(m, name+"_valid", f.Valid), data}
}

// FlowWire declares a flow that [Flow.Drive] gives later.
func FlowWire[T any](m *Module, name string, shape T) Flow[T] {
	data := Wire(m, name, shape)
	return Flow[T]{Wire(m, name+"_valid", Bit{}), data}
}

// Drive gives a FlowWire its value.
func (f Flow[T]) Drive(source Flow[T]) {
	Drive(f.Valid, source.Valid)
	Drive(f.Data, source.Data)
}

// A Stream moves Data in each cycle in which Valid and Ready hold. Valid never waits for Ready,
// and holds until the item is taken. Exactly one receiver must call [Stream.Accept].
type Stream[T any] struct {
	Valid, Ready Bit
	Data         T
}

// NewStream offers data whenever valid holds.
func NewStream[T any](m *Module, name string, valid Bit, data T) Stream[T] {
	return Stream[T]{Valid: valid, Ready: Wire(m, name+"_ready", Bit{}), Data: data}
}

// Carry is s with other data: accepting the result accepts s.
func Carry[T, U any](s Stream[T], data U) Stream[U] {
	return Stream[U]{Valid: s.Valid, Ready: s.Ready, Data: data}
}

// Accept says when the receiver takes an item, and returns the items taken.
func (s Stream[T]) Accept(ready Bit) Flow[T] {
	Drive(s.Ready, ready)
	return s.Taken()
}

// Fire holds in the cycle in which an item moves.
func (s Stream[T]) Fire() Bit { return s.Valid.And(s.Ready) }

// Taken is the items as they move.
func (s Stream[T]) Taken() Flow[T] { return Flow[T]{s.Fire(), s.Data} }

// Gate holds items back unless open holds.
func (s Stream[T]) Gate(m *Module, name string, open Bit) Stream[T] {
	out := NewStream(m, name, s.Valid.And(open), s.Data)
	s.Accept(out.Ready.And(open))
	return out
}

// Into passes a stream of m's parent into m.
func (s Stream[T]) Into(m *Module, name string) Stream[T] {
	inner := NewStream(m, name, In(m, name+"_valid", s.Valid), In(m, name, s.Data))
	s.Accept(Out(m, name+"_ready", inner.Ready))
	return inner
}

// OutOf passes a stream of m to its parent, and asserts that it never withdraws an item.
func (s Stream[T]) OutOf(m *Module, name string) Stream[T] {
	outer := NewStream(m.parent, m.instance[len("u_"):]+"_"+name, Out(m, name+"_valid", s.Valid), Out(m, name, s.Data))
	s.Accept(In(m, name+"_ready", outer.Ready))
	waited := Delay(m, name+"_waited", s.Valid.And(s.Ready.Not()))
	m.Assert(waited.Not().Or(s.Valid), name+" was withdrawn before it was taken")
	return outer
}

// StreamWire declares a stream that [Stream.Drive] gives later.
func StreamWire[T any](m *Module, name string, shape T) Stream[T] {
	f := FlowWire(m, name, shape)
	return NewStream(m, name, f.Valid, f.Data)
}

// Drive connects a source to a StreamWire.
func (s Stream[T]) Drive(source Stream[T]) {
	Flow[T]{s.Valid, s.Data}.Drive(Flow[T]{source.Valid, source.Data})
	source.Accept(s.Ready)
}

// InputFlow declares the ports name_valid_i and name_i of the top module.
func InputFlow[T any](m *Module, name string, shape T) Flow[T] {
	return Flow[T]{Input(m, name+"_valid", Bit{}), Input(m, name, shape)}
}

// OutputFlow declares the ports name_valid_o and name_o of the top module.
func OutputFlow[T any](m *Module, name string, f Flow[T]) {
	Output(m, name+"_valid", f.Valid)
	Output(m, name, f.Data)
}

// InputStream is InputFlow with name_ready_o.
func InputStream[T any](m *Module, name string, shape T) Stream[T] {
	f := InputFlow(m, name, shape)
	s := NewStream(m, name, f.Valid, f.Data)
	Output(m, name+"_ready", s.Ready)
	return s
}

// OutputStream is OutputFlow with name_ready_i.
func OutputStream[T any](m *Module, name string, s Stream[T]) {
	OutputFlow(m, name, Flow[T]{s.Valid, s.Data})
	s.Accept(Input(m, name+"_ready", Bit{}))
}
