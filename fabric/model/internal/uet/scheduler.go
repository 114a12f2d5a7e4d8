package uet

import (
	"github.com/uetnic/uetnic/fabric/model/internal/engine"
	"github.com/uetnic/uetnic/fabric/model/internal/nscc"
)

// ackedAnyway is how many full packets in flight on a PDC make its target ACK without being asked.
const ackedAnyway = 4

// A context is the window, rate and paths from one card to another. Its bytes are nominal.
type context struct {
	card   *card
	next   *context
	pdcs   line[pdc, *pdc] // those with work
	to     int32
	parked bool // it has work, and waits for the window

	inFlight  int
	threshold int         // the window less a full packet: the most in flight at which another may be cut
	due       engine.Time // when the rate allows that

	paths  paths
	window nscc.Window
}

func (c *context) Link() **context { return &c.next }

// list gives a PDC turns until it has nothing that it may send.
func (c *context) list(d *pdc) {
	if d.listed {
		return
	}
	if d.listed = true; c.pdcs.head == nil {
		c.card.running++
		c.card.turns.push(c)
	}
	c.pdcs.push(d)
}

// schedule gives turns, a packet each, for as long as the card has room for what they cut.
func (k *card) schedule() {
	for k.turns.head != nil && k.prefetched < k.t.prefetch {
		k.turns.pop().turn(k.t)
	}
}

func (c *context) turn(t *transport) {
	d, now := c.pdcs.head, t.net.Now()
	stays := d.offers()
	switch {
	case !stays:
	case c.inFlight > c.threshold:
		c.parked = true
		return
	case now < c.due:
		t.net.At(c.due, c, nil)
		return
	default:
		payload := d.send()
		if stays = d.hasWork(); t.byteTime > 0 {
			c.due = max(c.due, now-t.payloadTime(engine.MTU)) + t.payloadTime(payload)
		}
	}
	if d.listed = stays; !stays || d.next != nil {
		if c.pdcs.pop(); stays {
			c.pdcs.push(d)
		}
	}
	if c.pdcs.head != nil {
		c.card.turns.push(c)
	} else {
		c.card.running--
	}
}

// Handle implements engine.Handler: the rate allows another packet.
func (c *context) Handle(*engine.Packet) {
	c.card.turns.push(c)
	c.card.schedule()
}

// mayStall reports whether the packet that d is about to cut should ask for an ACK, as those that would draw one may be long in following.
func (c *context) mayStall(t *transport, d *pdc) bool {
	closing, others := c.inFlight+fullPacket > c.threshold, d.next != nil
	narrow := float64(c.threshold) < 0.75*t.tuning.Ceiling || c.threshold < ackedAnyway*fullPacket
	return t.byteTime > 0 || closing && (narrow || others) || (closing || others) && d.cut-d.head < ackedAnyway
}

// isRoomy reports whether a lost packet may take its own place again at once: the context
// is about within its window, and has no rate limit, no need of credit and no rival for the link.
func (c *context) isRoomy(t *transport) bool {
	return !t.credited && t.byteTime == 0 && c.card.running <= 1 && c.inFlight <= c.threshold+min(4*fullPacket, c.threshold/4+fullPacket)
}

// signal tells NSCC what became of some bytes.
func (c *context) signal(t *transport, s nscc.Signal) {
	if !t.adapts {
		return
	}
	s.Marked, s.InFlight = s.Marked && t.heedsMarks, c.inFlight
	switch c.window.Take(t.tuning, t.net.Now(), s) {
	case nscc.Decreased:
		*t.counts.decreases++
	case nscc.Adapted:
		*t.counts.adapts++
	}
}

func (c *context) resize(t *transport) { c.threshold = max(0, c.window.Bytes()-fullPacket) }

// proceed ends an event. The scheduler hears of bytes released before NSCC has worked out the new window, so it spends them under the old one.
func (c *context) proceed(t *transport) {
	c.unpark()
	c.resize(t)
	c.unpark()
}

func (c *context) unpark() {
	if c.parked && c.inFlight <= c.threshold {
		c.parked = false
		c.card.turns.push(c)
	}
	c.card.schedule()
}
