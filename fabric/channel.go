package fabric

import "math/rand/v2"

// maxBacklog is the longest queue at a receiver that a duplicate may join.
// Without it, duplicates on a full link would pile up for ever.
const maxBacklog = 10 * Microsecond

// A Channel is one direction of a link.
//
// A frame leaves its sender, meets the filter and the faults, waits out any
// delay on its own, and then queues for the receiver at the link's rate.
type Channel struct {
	// Filter, if set, decides the fate of each frame, on top of the random
	// faults. It may change the frame's bytes, and may call Inject.
	Filter func(f *Frame) Verdict

	net     *Network
	to      Receiver
	gbps    float64
	latency Time
	faults  Faults
	classes Classes
	random  *rand.Rand
	counts  Counts
	relays  bool   // its sender is a switch
	cable   *cable // set if it leads from a host into a Clos, whose schedule may slow it

	senderFree, receiverFree Time // when the wire is next free, at each end
}

// Gbps returns the channel's nominal rate.
func (c *Channel) Gbps() float64 { return c.gbps }

// GbpsAt returns the rate of a frame that starts to leave at time t, which may be ahead of the network's clock.
// It changes nothing, so stations may call it concurrently while the network stands still.
func (c *Channel) GbpsAt(t Time) float64 {
	if c.cable == nil {
		return c.gbps
	}
	return c.gbps * c.cable.paceAt(t)
}

// Counts returns the counts so far.
func (c *Channel) Counts() Counts { return c.counts }

// SetFaults changes the faults for frames that the network has yet to see.
func (c *Channel) SetFaults(f Faults) error {
	err := f.Validate()
	if err == nil {
		c.faults = f
	}
	return err
}

// Send sends a copy of frame. Its first byte leaves at the given time, or as
// soon after as the frames sent before it allow.
func (c *Channel) Send(at Time, frame []byte) { c.send(Frame{Bytes: frame, At: at}) }

func (c *Channel) send(f Frame) {
	at := max(f.At, c.senderFree, c.net.Now())
	c.senderFree = at + c.wireTime(f.Bytes, at)
	c.net.At(at, c.newFlight(f, false))
}

// Inject adds a copy of f as if a third party had sent it at f.At, or now if
// that has passed. The tap, the filter, the faults and the counts miss it.
func (c *Channel) Inject(f Frame) { c.net.At(f.At, c.newFlight(f, true)) }

func (c *Channel) wireTime(frame []byte, at Time) Time {
	return Serialize(len(frame)+FrameOverhead, c.GbpsAt(at))
}

// A flight is a frame on its way. Flights are reused, with their buffers.
type flight struct {
	Frame
	channel   *Channel
	judged    bool // it is past the faults
	duplicate bool
	into      *ingress // set while it arrives at a switch
}

func (c *Channel) newFlight(frame Frame, judged bool) *flight {
	f := reuse(&c.net.spare)
	frame.Bytes = append(f.Bytes[:0], frame.Bytes...)
	*f = flight{Frame: frame, channel: c, judged: judged}
	return f
}

// reuse takes a spare value, or makes one.
func reuse[T any](spare *[]*T) *T {
	last := len(*spare) - 1
	if last < 0 {
		return new(T)
	}
	v := (*spare)[last]
	*spare = (*spare)[:last]
	return v
}

// Fire implements Event.
func (f *flight) Fire() {
	c := f.channel
	if f.into != nil {
		f.into.forward(&f.Frame)
	} else if f.judged {
		c.deliver(f)
	} else if delay, survives := c.judge(f); survives && delay == 0 && c.net.Next() > c.net.Now() {
		c.deliver(f) // its event would be the next
	} else if survives {
		f.judged = true
		c.net.At(c.net.Now()+delay, f)
		return
	}
	c.net.spare = append(c.net.spare, f)
}

// judge shows a leaving frame to the tap and the filter, and applies its faults.
func (c *Channel) judge(f *flight) (delay Time, survives bool) {
	f.At = c.net.Now()
	if c.net.Tap != nil && !c.relays {
		c.net.Tap(f.At.Duration(), f.Bytes)
	}
	dscp, isIP := f.DSCP()
	isData := isIP && dscp != c.classes.Control
	c.counts.Frames++
	c.counts.Bytes += uint64(len(f.Bytes))
	count(&c.counts.DataFrames, isData)

	var v Verdict
	if c.Filter != nil {
		v = c.Filter(&f.Frame)
	}
	v = c.faults.draw(c.random, v)
	bit := c.random.Uint64()
	if v.Drop || len(f.Bytes) == 0 {
		c.counts.Lost++
		count(&c.counts.DataLost, isData)
		return 0, false
	}
	trimmed := v.Trim && f.trim(c.classes)
	if v.Corrupt {
		bit %= 8 * uint64(len(f.Bytes))
		f.Bytes[bit/8] ^= 1 << (bit % 8)
	}
	f.BadFCS, f.duplicate = f.BadFCS || v.BadFCS, v.Duplicate
	corrupted := v.Corrupt || f.BadFCS
	count(&c.counts.Trimmed, trimmed)
	count(&c.counts.Corrupted, corrupted)
	count(&c.counts.Reordered, v.Delay > 0)
	count(&c.counts.DataLost, isData && (trimmed || corrupted))
	return TimeOf(c.faults.Delay + v.Delay), true
}

func (c *Channel) deliver(f *flight) {
	c.arrive(f)
	if f.duplicate && c.receiverFree-c.net.Now() <= maxBacklog+c.wireTime(f.Bytes, c.net.Now()) {
		c.counts.Duplicated++
		c.arrive(f)
	}
}

func (c *Channel) arrive(f *flight) {
	if len(f.Bytes) == 0 {
		return
	}
	start := max(c.net.Now(), c.receiverFree)
	c.receiverFree = start + c.wireTime(f.Bytes, start)
	f.At = start + c.latency
	c.to.Receive(&f.Frame)
}

func count(n *uint64, happened bool) {
	if happened {
		*n++
	}
}
