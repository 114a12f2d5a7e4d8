package job

import (
	"fmt"

	"github.com/uetnic/uetnic/fabric/model/internal/engine"
)

// A link is the FIFO of a path. The sender needs a free slot for each slice; the receiver takes slices in order, and frees their slots.
type link struct {
	path
	round            *round
	conns            *conns     // if it leaves its server
	reduction        *reduction // or goes to a switch group, and comes back with the result
	sender, receiver *stage     // nil until that end has come to it

	sent, room int // the sender's
	taken      int // the receiver's
	full       uint64
	sums       []sum // by slot
}

// conns are a path's connections: for its slices, and back for freeing their slots. Each is made when first used.
type conns struct{ forth, back engine.Conn }

// A reduction is what the members of a switch group have sent, by slice, until all have had the result.
type reduction struct {
	group   engine.Group
	pending map[int]*partial
}

type partial struct {
	sum   sum
	reads int
}

// put sends a slice. The link must have room.
func (l *link) put(bytes int64, s sum) {
	r, index := l.round, l.sent
	l.sent, l.room, bytes = l.sent+1, l.room-1, r.withFlags(bytes)
	if l.reduction != nil {
		l.reduce(index, bytes, s)
		return
	}
	next := func() { l.arrive(index, s) }
	if l.via != l.to {
		arrive := next
		r.open[l.from]++
		next = func() { l.post(r.connect(&l.conns.forth, l.via, l.to), bytes, arrive) }
	}
	if l.via == l.from {
		next()
	} else {
		r.copyLocal(l.from, l.via, bytes, next)
	}
}

// reduce gives a switch group a slice. What comes back is the sum of those that have been given by then.
func (l *link) reduce(index int, bytes int64, s sum) {
	pending := l.reduction.pending
	if pending[index] == nil {
		pending[index] = new(partial)
	}
	p := pending[index]
	p.sum += s
	l.round.open[l.from]++
	l.post(l.reduction.group, bytes, func() {
		if p.reads++; p.reads == l.round.Servers {
			delete(pending, index)
		}
		l.arrive(index, p.sum)
	})
}

// post writes a slice through the fabric. Its GPU stays in the collective until that is complete.
func (l *link) post(c engine.Conn, bytes int64, arrived func()) {
	r := l.round
	m := &engine.Message{From: r.hosts[l.via], To: r.hosts[l.to], Bytes: bytes, OnReceived: arrived}
	m.OnSent = func() {
		r.messages.add(r.net.Now() - m.Posted)
		r.release(l.from)
	}
	r.net.Post(r.transport, c, m)
}

func (l *link) arrive(index int, s sum) {
	slot := index % len(l.sums)
	if l.full>>slot&1 != 0 {
		l.round.net.Fail(fmt.Errorf("slice %d from GPU %d overran the FIFO of GPU %d", index, l.from, l.to))
	}
	l.full, l.sums[slot] = l.full|1<<slot, s
	l.receiver.advance()
}

// ready reports whether the next slice has arrived.
func (l *link) ready() bool { return l.full>>(l.taken%len(l.sums))&1 != 0 }

// take returns the next slice, which must be ready. A slot that this collective will not fill
// again is freed in silence: the barrier before the next tells the sender as much.
func (l *link) take() sum {
	r, slot := l.round, l.taken%len(l.sums)
	l.full &^= 1 << slot
	switch l.taken++; {
	case l.taken+len(l.sums) > l.slices:
	case l.reduction != nil:
		r.net.After(0, l.freed)
	case l.via == l.to:
		l.freedNearby()
	default:
		m := &engine.Message{From: r.hosts[l.to], To: r.hosts[l.via], Bytes: r.notice, OnReceived: l.freed}
		if l.via != l.from {
			m.OnReceived = l.freedNearby
		}
		r.net.Post(r.transport, r.connect(&l.conns.back, l.to, l.via), m)
	}
	return l.sums[slot]
}

// freedNearby passes the news of a free slot across the sender's server.
func (l *link) freedNearby() { l.round.net.After(l.round.localLatency, l.freed) }

func (l *link) freed() {
	l.room++
	l.sender.advance()
}
