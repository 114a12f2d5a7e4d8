package uet

import (
	"math/bits"

	"github.com/uetnic/uetnic/fabric/model/internal/engine"
)

// A pdc is a connection: here its initiator's half, and in a field of their own what its target keeps.
type pdc struct {
	t       *transport
	context *context
	next    *pdc // in its context's line

	queue []*engine.Message // those with packets yet to be cut
	index int32             // the next such packet of the first

	listed  bool
	paused  bool   // it has timed out, and cuts nothing until a packet ends
	entropy uint16 // if it keeps to a single path

	head, cut int64     // PSNs: the oldest packet that has not ended, and the next to be cut
	trackers  []tracker // a ring of those between
	owed      int32     // how many of them are lost and wait for a turn
	firstOwed int64     // none before this one does

	// Its share of the window is the first less the second, in nominal bytes.
	unheard, waiting int32
	received         uint64 // the most bytes that its target has reported

	timer   timer
	credit  *credit // nil unless it needs credit
	arrived arrivals
}

// A tracker is all that is kept of a packet in flight.
type tracker struct {
	message *engine.Message
	sent    engine.Time // when it last left
	index   int32
	entropy uint16
	resends uint8 // 0, 1, or 2 for more
	pending bool  // it waits to be read and sent
	due     bool  // it is lost, and waits for a turn
}

// A trackerPool keeps the rings of idle PDCs, by the logarithm of their size.
type trackerPool struct {
	spare [17][][]tracker
	arena engine.Arena[tracker]
}

func (p *trackerPool) take(size int) []tracker {
	spare := &p.spare[bits.Len(uint(size))]
	last := len(*spare) - 1
	if last < 0 {
		return p.arena.New(size)
	}
	ring := (*spare)[last]
	*spare = (*spare)[:last]
	return ring
}

func (p *trackerPool) give(ring []tracker) {
	if ring != nil {
		spare := &p.spare[bits.Len(uint(len(ring)))]
		*spare = append(*spare, ring)
	}
}

func (d *pdc) Link() **pdc { return &d.next }

func (d *pdc) tracker(psn int64) *tracker { return &d.trackers[psn&int64(len(d.trackers)-1)] }

func (d *pdc) isInFlight(psn int64) bool { return psn >= d.head && psn < d.cut }

func (d *pdc) nominal(tr *tracker) int32 {
	return int32(tr.message.Payload(int(tr.index)) + d.t.nominalOverhead)
}

// Send implements engine.Conn.
func (d *pdc) Send(m *engine.Message) {
	if d.credit != nil {
		d.credit.post(len(d.queue) == 0 && d.head == d.cut)
	}
	d.queue = append(d.queue, m)
	d.context.list(d)
	d.t.net.At(d.t.net.Now(), (*posting)(d.context.card), nil)
}

// A posting is a card once it has all the messages that were posted together, so that the first gets no head start.
type posting card

func (k *posting) Handle(*engine.Packet) { (*card)(k).schedule() }

func (d *pdc) hasWork() bool { return d.owed > 0 || len(d.queue) > 0 }

// offers is the PDC's answer to its turn: whether it has a packet, if window and rate allow one.
func (d *pdc) offers() bool {
	if d.credit != nil && !d.consultWallet() {
		return false
	}
	return d.owed > 0 || len(d.queue) > 0 && !d.paused && d.cut-d.head < int64(d.t.pdcWindow)
}

// send uses a turn, for the oldest lost packet or else a new one. It returns the payload that counts against the rate.
func (d *pdc) send() (payload int) {
	empty, nominal := d.head == d.cut, int32(fullPacket)
	if payload = engine.MTU; d.owed > 0 {
		for d.firstOwed = max(d.firstOwed, d.head); !d.tracker(d.firstOwed).due; {
			d.firstOwed++
		}
		d.resend(d.firstOwed)
	} else {
		nominal = d.cutPacket()
		payload = int(nominal) - d.t.nominalOverhead
	}
	if d.credit != nil {
		d.credit.pay(nominal)
	}
	d.watch(empty, empty)
	return payload
}

func (d *pdc) cutPacket() (nominal int32) {
	t, c, m := d.t, d.context, d.queue[0]
	if int(d.cut-d.head) == len(d.trackers) {
		d.widen()
	}
	tr := d.tracker(d.cut)
	*tr = tracker{message: m, index: d.index}
	d.index++
	last := int(d.index) == m.Packets()
	asks := last || d.cut-d.head == int64(t.pdcWindow-1) || c.mayStall(t, d) || d.credit != nil && d.credit.isScant()
	if last {
		if d.queue[0], d.index = nil, 0; len(d.queue) == 1 {
			d.queue = d.queue[:0]
		} else {
			d.queue = d.queue[1:]
		}
	}
	c.card.read(d, d.cut, flagIf(asks, asksAck))
	d.cut++
	nominal = d.nominal(tr)
	d.setShare(d.unheard+nominal, d.waiting)
	return nominal
}

// widen doubles the ring of trackers.
func (d *pdc) widen() {
	const leastRing = 4
	old := d.trackers
	d.trackers = d.t.rings.take(max(leastRing, 2*len(old)))
	for psn := d.head; psn < d.cut; psn++ {
		*d.tracker(psn) = old[psn&int64(len(old)-1)]
	}
	d.t.rings.give(old)
}

// setShare changes what the PDC takes of its context's window.
func (d *pdc) setShare(unheard, waiting int32) {
	c := d.context
	c.inFlight -= int(max(0, d.unheard-d.waiting))
	d.unheard, d.waiting = max(0, unheard), max(0, waiting)
	if c.inFlight += int(max(0, d.unheard-d.waiting)); c.inFlight == 0 {
		c.window.Drain()
	}
}

// depart finishes a data packet as the link takes it.
func (d *pdc) depart(p *engine.Packet) {
	n, again := d.t.net, has(p, resent)
	p.Entropy = uint32(d.pickPath(again, false))
	if d.credit != nil {
		p.Words[countWord] = uint64(d.credit.target)
	}
	if d.isInFlight(p.Seq) {
		tr := d.tracker(p.Seq)
		if tr.pending, tr.sent, tr.entropy = false, n.Now(), uint16(p.Entropy); again {
			tr.resends = min(tr.resends+1, 2)
		}
	}
	if again {
		n.Counts.Retransmits++
	} else {
		n.Counts.Packets++
		d.timer.departed(d.t)
	}
}

// sendControl sends a probe or a credit request. A volley tries several paths, and any other takes one that is known to work.
func (d *pdc) sendControl(kind uint8, volley bool, count *uint64) {
	const volleySize = 4
	copies := 1
	if volley {
		copies = volleySize
	}
	for range copies {
		p := d.t.net.NewPacket()
		if p.Entropy, p.Sent = uint32(d.pickPath(false, !volley)), d.t.net.Now(); d.credit != nil {
			p.Words[countWord] = uint64(d.credit.target)
		}
		d.context.card.sendShort(p, (*target)(d), d.context.to, kind, d.t.shortWireBytes)
		*count++
	}
}
