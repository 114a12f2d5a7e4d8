package ddc

import (
	"cmp"
	"slices"

	"github.com/uetnic/uetnic/fabric/model/internal/engine"
)

// A frame is a packet on its way as cells.
type frame struct {
	cells       int // that have yet to arrive or be lost
	broken      bool
	leaf        int         // its egress
	first, last engine.Time // arrivals of its cells

	packet *engine.Packet
	stream *stream
	number int64 // in its queue
	end    int64 // the queue's bytes up to and with it

	uncut int // bytes, at the ingress
	next  *frame
}

// A stream is what an egress knows of one virtual output queue.
type stream struct {
	voq       *voq // only to address cells
	scheduler *scheduler
	class     int
	next      *stream // that is asking

	requested, granted int64
	settled            int64 // bytes that have arrived or been given up

	expected int64    // the number of the next frame
	waiting  []*frame // later or broken ones, in order
	timer    *engine.Timer
}

// cellEnded takes the time at which a cell arrives, or Never. The egress looks at f once all that will arrive have.
func (f *frame) cellEnded(arrival engine.Time) {
	if arrival == engine.Never {
		f.broken = true
	} else {
		f.first, f.last = min(f.first, arrival), max(f.last, arrival)
	}
	if f.cells--; f.cells > 0 {
		return
	}
	if c := f.stream.scheduler.chassis; f.first == engine.Never {
		c.discard(f)
	} else {
		c.net.At(f.last, f, nil)
	}
}

func (c *chassis) discard(f *frame) {
	c.net.Free(f.packet)
	c.spareFrames = append(c.spareFrames, f)
}

// Handle implements engine.Handler, at the egress.
func (f *frame) Handle(*engine.Packet) {
	s := f.stream
	l, bytes := s.scheduler.leaf, int(f.packet.Bytes)
	l.owe(float64(bytes-preambleAndGap+l.header*l.cellsFor(bytes-preambleAndGap)) - l.estimate(bytes))
	if f.number < s.expected {
		l.discard(f) // it was given up
		return
	}
	f.broken = f.broken || f.last-f.first > l.reassembly
	at, _ := slices.BinarySearchFunc(s.waiting, f.number, func(w *frame, number int64) int { return cmp.Compare(w.number, number) })
	s.waiting = slices.Insert(s.waiting, at, f)
	s.drain()
}

// drain passes on the packets that are whole and in order.
func (s *stream) drain() {
	passed := 0
	for _, f := range s.waiting {
		if f.number != s.expected || f.broken {
			break
		}
		s.deliver(f)
		passed++
	}
	s.waiting = slices.Delete(s.waiting, 0, passed)
	s.watch()
}

func (s *stream) deliver(f *frame) {
	s.expected = f.number + 1
	s.settle(f.end)
	s.scheduler.port.Send(f.packet)
	s.scheduler.spareFrames = append(s.scheduler.spareFrames, f)
}

func (s *stream) settle(upTo int64) {
	if s.account(s.granted, max(s.settled, upTo)); !s.scheduler.timer.IsSet() {
		s.scheduler.wake()
	}
}

// account sets the two counts, and keeps the port's sum of their differences.
func (s *stream) account(granted, settled int64) {
	s.scheduler.inFabric += max(0, granted-settled) - max(0, s.granted-s.settled)
	s.granted, s.settled = granted, settled
}

// watch times a missing cell from the first that shows it to be missing. If none has come at all, it times the grants.
func (s *stream) watch() {
	switch c := s.scheduler.chassis; {
	case len(s.waiting) > 0:
		s.timer.Set(s.waiting[0].first + c.reassembly)
	case s.granted > s.settled && !s.voq.local():
		s.timer.Set(c.net.Now() + c.reassembly)
	default:
		s.timer.Clear()
	}
}

// timeOut gives up the packets that are missing cells, or else frees the window of grants that brought nothing.
func (s *stream) timeOut() {
	if len(s.waiting) == 0 {
		s.settle(s.granted)
		return
	}
	c, f := s.scheduler.chassis, s.waiting[0]
	*c.timeouts += uint64(f.number - s.expected)
	if s.expected = f.number; f.broken {
		*c.timeouts++
		s.expected++
		s.settle(f.end)
		s.waiting = slices.Delete(s.waiting, 0, 1)
		c.discard(f)
	}
	s.drain()
}
