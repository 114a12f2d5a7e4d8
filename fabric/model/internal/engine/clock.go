package engine

import (
	"math/bits"
	"slices"

	"github.com/uetnic/uetnic/fabric"
)

// Time is simulated time in picoseconds.
type Time = fabric.Time

// Units of Time, and a time later than any event.
const (
	Nanosecond  = fabric.Nanosecond
	Microsecond = fabric.Microsecond
	Millisecond = 1000 * Microsecond
	Never       = fabric.Never
)

// A Handler is what an event calls. It owns the packet, if there is one.
type Handler interface{ Handle(p *Packet) }

// HandlerFunc makes a Handler of a function.
type HandlerFunc func(p *Packet)

// Handle implements Handler.
func (f HandlerFunc) Handle(p *Packet) { f(p) }

type event struct {
	at Time
	to Handler
	p  *Packet
}

// The wheel has a slot for each nanosecond or so of the next 33 us, which is where nearly all events fall.
const (
	slotBits = 10
	slots    = 1 << 15
)

// A Clock fires events in order of time, and those of one time in the order they were scheduled.
// An event costs the same however many are pending, which a heap's does not. The zero value is ready.
type Clock struct {
	now     Time
	slot    int64 // the open one, counted from time 0
	allowed int   // events that Run may still fire

	open  []event  // those of the open slot
	order []uint64 // for each, its time within the slot and its index
	fired int      // how many of order
	warm  int      // how many of order have had their memory fetched
	mixed []uint64 // scratch space for sorting

	wheel   [slots]bucket
	filled  [slots / 64]uint64
	inWheel int // slots that are filled
	chunks  chunkPool

	far      fabric.Scheduler // events beyond the wheel
	spareFar []*farEvent
	warming  warming
}

// Now returns the current time.
func (c *Clock) Now() Time { return c.now }

// At has h handle p at time t, or now if t has passed. p may be nil.
func (c *Clock) At(t Time, h Handler, p *Packet) {
	e := event{max(t, c.now), h, p}
	switch slot := int64(e.at >> slotBits); {
	case slot == c.slot:
		key := orderOf(e.at, len(c.open))
		i, _ := slices.BinarySearch(c.order[c.fired:], key)
		c.open, c.order = append(c.open, e), slices.Insert(c.order, c.fired+i, key)
	case slot-c.slot < slots:
		c.file(slot%slots, e)
	default:
		f := take(&c.spareFar)
		*f = farEvent{c, e}
		c.far.At(e.at, f)
	}
}

// After calls f when so much time has passed.
func (c *Clock) After(d Time, f func()) { c.At(c.now+d, call(f), nil) }

type call func()

func (f call) Handle(*Packet) { f() }

func orderOf(at Time, index int) uint64 { return uint64(at&(1<<slotBits-1))<<32 | uint64(index) }

func (c *Clock) file(i int64, e event) {
	if c.wheel[i].first == nil {
		c.filled[i/64] |= 1 << (i % 64)
		c.inWheel++
	}
	c.wheel[i].add(e, &c.chunks)
}

// A farEvent fires when the wheel comes to cover its time.
type farEvent struct {
	clock *Clock
	event
}

func (f *farEvent) Fire() {
	f.clock.file(int64(f.at>>slotBits)%slots, f.event)
	f.clock.spareFar = append(f.clock.spareFar, f)
}

// take returns a spare value, or a new one.
func take[T any](spare *[]*T) *T {
	last := len(*spare) - 1
	if last < 0 {
		return new(T)
	}
	v := (*spare)[last]
	*spare = (*spare)[:last]
	return v
}

// Next returns Never if no event is pending, or else a time that is not later than the next.
func (c *Clock) Next() Time {
	switch {
	case c.fired < len(c.order):
		return c.open[uint32(c.order[c.fired])].at
	case c.inWheel > 0:
		for slot := c.slot + 1; ; slot += 64 - slot%64 {
			if word := c.filled[slot%slots/64] >> (slot % 64); word != 0 {
				return Time(slot+int64(bits.TrailingZeros64(word))) << slotBits
			}
		}
	}
	return c.far.Next()
}

// Run fires events up to and including time t, and moves the clock there unless t is Never. It reports
// false if it stopped before that: after so many events, or after one that called Stop.
func (c *Clock) Run(t Time, events int) (reached bool) {
	for c.allowed = events; c.allowed > 0; c.allowed-- {
		for c.fired == len(c.order) {
			next := c.Next()
			if next > t || next == Never {
				c.reach(t)
				return true
			}
			c.turn(int64(next >> slotBits))
		}
		if c.fired >= c.warm {
			c.warmUp()
		}
		e := c.open[uint32(c.order[c.fired])]
		if e.at > t {
			c.reach(t)
			return true
		}
		c.now = e.at
		c.fired++
		e.to.Handle(e.p)
	}
	return false
}

// Stop makes Run return after this event.
func (c *Clock) Stop() { c.allowed = 0 }

// reach moves the clock to a time before which nothing is pending.
func (c *Clock) reach(t Time) {
	if t != Never && t > c.now {
		if c.now = t; int64(t>>slotBits) > c.slot {
			c.turn(int64(t >> slotBits))
		}
	}
}

// turn opens a later slot. All before it are empty.
func (c *Clock) turn(slot int64) {
	c.slot, c.open, c.order, c.fired, c.warm = slot, c.open[:0], c.order[:0], 0, 0
	c.far.RunUntil(Time(slot+slots)<<slotBits - 1)
	i := slot % slots
	if c.wheel[i].first == nil {
		return
	}
	c.open = c.wheel[i].drain(c.open, &c.chunks)
	c.filled[i/64] &^= 1 << (i % 64)
	c.inWheel--
	for index := range c.open {
		c.order = append(c.order, orderOf(c.open[index].at, index))
	}
	c.sort()
}

// sort puts a slot's events in order. Many take two passes by half the bits of their time, so that each costs the same in any network.
func (c *Clock) sort() {
	const few, digitBits = 16, slotBits / 2
	if len(c.order) <= few {
		slices.Sort(c.order)
		return
	}
	c.mixed = append(c.mixed[:0], c.order...)
	for shift := 32; shift < 32+slotBits; shift += digitBits {
		var starts [1 << digitBits]int32
		for _, key := range c.order {
			starts[key>>shift%(1<<digitBits)]++
		}
		var sum int32
		for digit, count := range starts {
			starts[digit], sum = sum, sum+count
		}
		for _, key := range c.order {
			at := &starts[key>>shift%(1<<digitBits)]
			c.mixed[*at] = key
			*at++
		}
		c.order, c.mixed = c.mixed, c.order
	}
}
