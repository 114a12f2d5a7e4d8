package cosim

import (
	"math/bits"

	"github.com/uetnic/uetnic/fabric"
	"github.com/uetnic/uetnic/internal/rates"
	"github.com/uetnic/uetnic/internal/vmodel"
)

const (
	minFrame, maxFrame = 60, 9214
	fcsBytes           = 4
	txFIFOBeats        = 32

	// hostileRxLag is how far gaps may put the receiver behind the wire.
	hostileRxLag = fabric.Microsecond
)

// transmitter is the MAC's sending half. A frame cuts through a short FIFO,
// which drains at the link's rate.
type transmitter struct {
	card             *Card
	channel          *fabric.Channel // nil while unconnected
	gbps             float64
	offer            offer
	data, keep, last vmodel.Pin
	stall            stallPoint

	fifo     queue[fabric.Time] // when each beat in it goes on the wire
	wireFree fabric.Time
	frames   queue[txFrame] // not yet given to the network
	open     *txFrame       // the last of them, until the core ends it
}

type txFrame struct {
	bytes      []byte
	start, end fabric.Time // its first byte goes on the wire; its last leaves the core
}

func (t *transmitter) init(c *Card) {
	t.card, t.stall = c, c.hostile.newPoint()
	t.data, t.keep, t.last = c.pin("tx_data_o"), c.pin("tx_keep_o"), c.pin("tx_last_o")
	t.offer = c.newOffer("tx_valid_o", "tx_ready_i", 0, t.data.Bytes(), t.keep.Bytes(), t.last.Bytes())
	t.gbps = rates.Link(t.data.Width(), clockMHz)
}

func (t *transmitter) datapathGbps() float64 { return float64(t.data.Width()) / float64(CycleTime) }

func (t *transmitter) isFull() bool { return t.fifo.len() >= txFIFOBeats }

func (t *transmitter) step() {
	c := t.card
	for t.fifo.len() > 0 && *t.fifo.front() <= c.now {
		t.fifo.pop()
	}
	taken := t.offer.take(!t.isFull() && !c.hostile.stalled(t.stall))
	if t.open != nil && !t.offer.valid.Bool() {
		c.fault("the core paused inside a frame, after %d bytes", len(t.open.bytes))
	}
	if taken {
		t.takeBeat()
	}
}

func (t *transmitter) takeBeat() {
	c := t.card
	if t.open == nil {
		t.open = t.frames.push()
		*t.open = txFrame{bytes: t.open.bytes[:0], start: max(c.now+cycleTime, t.wireFree)}
		if t.channel != nil {
			t.gbps = t.channel.GbpsAt(t.open.start)
		}
	}
	f := t.open
	*t.fifo.push() = f.start + fabric.Serialize(len(f.bytes), t.gbps)
	f.bytes = append(f.bytes, t.data.Bytes()[:t.beatLength()]...)
	if len(f.bytes) > maxFrame {
		c.fault("the core sent a frame of over %d bytes", maxFrame)
	}
	if t.last.Bool() {
		if len(f.bytes) < minFrame {
			c.fault("the core sent a frame of %d bytes; the least is %d", len(f.bytes), minFrame)
		}
		f.end, t.open = c.now+cycleTime, nil
		t.wireFree = f.start + fabric.Serialize(len(f.bytes)+fabric.FrameOverhead, t.gbps)
	}
}

func (t *transmitter) beatLength() int {
	keep, n := t.keep.Bytes(), 0
	for _, b := range keep {
		n += bits.OnesCount8(b)
	}
	ok := n == t.keep.Width() || n > 0 && t.last.Bool()
	for i, b := range keep {
		ok = ok && b == laneByte(i, 0, n)
	}
	if !ok {
		t.card.fault("the core sent tx_keep_o = %x (low byte first): only a last beat may be short, and it starts at byte 0", keep)
	}
	return n
}

// openSince returns when the frame that the core is still sending starts.
func (t *transmitter) openSince() fabric.Time {
	if t.open == nil {
		return fabric.Never
	}
	return t.open.start
}

// flush gives whole frames to the network. One that took the core longer than
// cutThrough to send leaves late by the excess.
func (t *transmitter) flush(cutThrough fabric.Time) {
	for t.frames.len() > 0 && t.frames.front() != t.open {
		if f := t.frames.pop(); t.channel != nil {
			t.channel.Send(max(f.start, f.end-cutThrough), f.bytes)
		}
	}
}

// receiver is the MAC's receiving half. It passes each beat on as soon as the
// wire has delivered it, and the last once the FCS is in too.
type receiver struct {
	card                         *Card
	gbps                         float64
	data, keep, last, bad, valid vmodel.Pin
	gap                          stallPoint

	frames queue[fabric.Frame]
	passed int // bytes of the oldest frame
}

func (r *receiver) init(c *Card) {
	r.card, r.gap = c, c.hostile.newPoint()
	r.data, r.keep, r.last = c.pin("rx_data_i"), c.pin("rx_keep_i"), c.pin("rx_last_i")
	r.bad, r.valid = c.pin("rx_bad_i"), c.pin("rx_valid_i")
}

// Receive implements fabric.Receiver.
func (r *receiver) Receive(f *fabric.Frame) {
	if b := r.card.bay; b != nil {
		if b.card == nil {
			return
		}
		r = &b.card.rx // the cable leads to whichever card is in the bay now
	}
	slot := r.frames.push()
	*slot = fabric.Frame{Bytes: append(slot.Bytes[:0], f.Bytes...), At: f.At, BadFCS: f.BadFCS}
}

func (r *receiver) nextWork() fabric.Time {
	if r.frames.len() == 0 {
		return fabric.Never
	}
	f := r.frames.front()
	needed := r.passed + len(r.data.Bytes())
	if needed >= len(f.Bytes) {
		needed = len(f.Bytes) + fcsBytes
	}
	return f.At + fabric.Serialize(needed, r.gbps)
}

func (r *receiver) step() {
	c := r.card
	r.valid.SetBool(false)
	arrived := r.nextWork()
	if arrived > c.now || c.hostile.stalled(r.gap) && c.now-arrived < hostileRxLag {
		return
	}
	c.stayAwake()
	f, lanes := r.frames.front(), r.data.Bytes()
	n := copy(lanes, f.Bytes[r.passed:])
	c.hostile.blank(lanes[n:])
	setLanes(r.keep.Bytes(), 0, n)
	r.passed += n
	last := r.passed == len(f.Bytes)
	r.valid.SetBool(true)
	r.last.SetBool(last)
	r.bad.SetBool(last && f.BadFCS)
	if last {
		r.frames.pop()
		r.passed = 0
	}
}
