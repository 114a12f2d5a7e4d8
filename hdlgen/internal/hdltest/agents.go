package hdltest

import "github.com/uetnic/uetnic/internal/vmodel"

// handshake is the valid and ready pins of a flow or stream.
type handshake struct {
	b            *Bench
	name         string
	valid, ready vmodel.Pin
	stream       bool
}

func (b *Bench) handshake(name, validSuffix, readySuffix string) handshake {
	b.t.Helper()
	h := handshake{b: b, name: name, stream: b.model.HasPin(name + readySuffix)}
	_, h.valid = b.port(name + validSuffix)
	if h.stream {
		h.ready = b.model.Pin(name + readySuffix)
	}
	return h
}

func (h handshake) fired() bool { return h.valid.Bool() && (!h.stream || h.ready.Bool()) }

// A Source feeds an input flow or stream.
type Source struct {
	Idle   float64 // the chance of waiting a cycle before offering an item
	Gap    int     // the fewest cycles from one item to the next
	Cycles []int   // when each item was taken

	handshake
	queue   []Values
	offered bool
}

// Source starts feeding the input of that name.
func (b *Bench) Source(name string) *Source {
	b.t.Helper()
	s := &Source{handshake: b.handshake(name, "_valid_i", "_ready_o")}
	b.agents = append(b.agents, s)
	return s
}

// Send queues items.
func (s *Source) Send(items ...Values) { s.queue = append(s.queue, items...) }

// Waiting is the number of items not yet taken.
func (s *Source) Waiting() int { return len(s.queue) }

func (s *Source) drive() {
	rested := len(s.Cycles) == 0 || s.b.Cycle >= s.Cycles[len(s.Cycles)-1]+s.Gap
	if !s.offered && len(s.queue) > 0 && rested && s.b.Rand.Float64() >= s.Idle {
		s.b.Set(s.name, s.queue[0])
		s.offered = true
	}
	s.valid.SetBool(s.offered)
}

func (s *Source) observe() {
	if s.fired() {
		s.queue, s.offered, s.Cycles = s.queue[1:], false, append(s.Cycles, s.b.Cycle)
	}
}

// A Sink collects from an output flow or stream.
type Sink struct {
	Stall  float64 // the chance of not being ready in a cycle
	Items  []Values
	Cycles []int        // when each item came
	OnItem func(Values) // called for each, if not nil

	handshake
}

// Sink starts collecting from the output of that name.
func (b *Bench) Sink(name string) *Sink {
	b.t.Helper()
	s := &Sink{handshake: b.handshake(name, "_valid_o", "_ready_i")}
	b.agents = append(b.agents, s)
	return s
}

// Await runs until n items have come in all, for at most limit cycles, and returns them.
func (s *Sink) Await(n, limit int) []Values {
	s.b.t.Helper()
	s.b.Until(limit, "items from "+s.name, func() bool { return len(s.Items) >= n })
	return s.Items
}

func (s *Sink) drive() {
	if s.stream {
		s.ready.SetBool(s.b.Rand.Float64() >= s.Stall)
	}
}

func (s *Sink) observe() {
	if !s.fired() {
		return
	}
	item := s.b.Get(s.name)
	s.Items, s.Cycles = append(s.Items, item), append(s.Cycles, s.b.Cycle)
	if s.OnItem != nil {
		s.OnItem(item)
	}
}
