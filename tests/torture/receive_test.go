package torture

import (
	"errors"
	"fmt"
	"math/bits"
	"slices"
	"time"

	"github.com/uetnic/uetnic/host/uet"
)

// A tag has few values in its low bits, so that receives compete, and the size's magnitude, so that most have room.
const (
	channelBits = 0x7
	sizeShift   = 8
	noiseBits   = 0x7fff_ffff_ffff_0000
	atomicBit   = 1 << 63 // no receive ignores it, so only an atomic's own matches it

	minUntagged = 4 // bytes of a buffer, which are then enough to tell messages apart
)

// A receive is a buffer for a message, and what came of it.
type receive struct {
	uet.Receive
	owner  *member
	size   int
	buffer *buffer
	atomic *op           // the tagged atomic that it is for
	when   time.Duration // it is due, or was posted

	cancelled, ended bool
	result           uet.Completion
	placed           []byte
}

func (r *receive) String() string {
	return fmt.Sprintf("receive %d (%d bytes at %v, flags %#b, tag %#x, ignore %#x, rank %d, posted at %v, result %+v)",
		r.Context, r.size, r.owner, r.Flags, r.Tag, r.Ignore, r.Rank, r.when, r.result)
}

func (r *receive) matches(o *op) bool {
	return r.Flags&uet.Tagged == o.flags&uet.Tagged && (r.Tag^o.tag)&^r.Ignore == 0 &&
		(r.Flags&uet.FromRank == 0 || r.Rank == o.lane.from.cfg.Rank)
}

func (e *episode) newReceive(m *member, size int, match uet.Receive) *receive {
	if match.Flags&uet.Tagged == 0 {
		size = max(size, minUntagged)
	}
	r := &receive{Receive: match, owner: m, size: size}
	r.buffer = e.newBuffer(m, uet.Destination, size, r)
	r.Data, r.Into, r.List = r.buffer.fields()
	return r
}

func (e *episode) planSend(l *lane, size int) {
	if !enabled("rendezvous") && !l.deferrable {
		size = min(size, l.from.cfg.EagerLimit)
	}
	tagged := l.reliable() && e.sometimes("tagged", 70)
	if !tagged && size%2 == 0 == (l.mode == uet.UUD) {
		size ^= 1 // the length tells a datagram from a message
	}
	o := e.newOp(l, uet.KindSend, size)
	e.addImmediate(o)
	e.addReadError(o)
	var match uet.Receive
	if tagged {
		o.flags |= uet.Tagged
		o.tag = e.Uint64()&pick[uint64](e.bench, channelBits, channelBits|noiseBits) | uint64(bits.Len(uint(size)))<<sizeShift
		match = uet.Receive{Flags: uet.Tagged, Ignore: pick(e.bench, 0, noiseBits, noiseBits|e.Uint64()&channelBits)}
		match.Tag = o.tag ^ e.Uint64()&match.Ignore
	}
	if e.percent(60) {
		match.Flags, match.Rank = match.Flags|uet.FromRank, l.from.cfg.Rank
	}
	room := pick(e.bench, size, 1<<bits.Len(uint(size)), max(size, smallBytes))
	if e.sometimes("truncation", 10) {
		room = e.IntN(size + 1)
	}
	e.schedule(e.newReceive(o.to, room, match))
}

func (e *episode) planTaggedAtomic(l *lane) {
	o := e.newOp(l, uet.KindAtomic, pick(e.bench, 4, 8))
	o.flags, o.tag, o.offset = o.flags|uet.Tagged, atomicBit|uint64(o.id), uint64(o.size*e.IntN(4))
	r := e.newReceive(o.to, int(o.offset)+o.size+e.IntN(9), uet.Receive{Flags: uet.Tagged, Tag: o.tag})
	_, before := r.buffer.contents()
	r.atomic, o.found = o, before[o.offset:][:o.size]
	o.left = o.apply()
	e.schedule(r)
}

// schedule posts the receive before its message, or at some time after.
func (e *episode) schedule(r *receive) {
	if e.percent(50) {
		e.postReceive(r)
		return
	}
	r.when = e.Sim.Now() + time.Duration(e.IntN(int(60*us)))
	r.owner.planned = append(r.owner.planned, r)
}

func (e *episode) postReceives(m *member) {
	for ; len(m.planned) > 0 && m.planned[0].when <= e.Sim.Now(); m.planned = m.planned[1:] {
		e.postReceive(m.planned[0])
	}
}

func (e *episode) postReceive(r *receive) {
	m := r.owner
	r.Context, r.when = uint64(len(e.receives)), e.Sim.Now()
	e.receives, m.posted, m.site.received = append(e.receives, r), append(m.posted, r), append(m.site.received, r)
	if n, err := m.Receive(r.Receive); n != 1 || err != nil {
		e.fail("%v: posting gave %d, %v", r, n, err)
	}
	if r.atomic == nil && e.sometimes("cancel", 2) {
		r.cancelled = m.Cancel(r.Context)
	}
}

// cancelStale cancels the receives whose messages have probably gone to others.
func (e *episode) cancelStale(m *member, age time.Duration) {
	for _, r := range m.posted {
		if !r.cancelled && e.Sim.Now()-r.when >= age && (r.atomic == nil || r.atomic.ended) {
			r.cancelled = m.Cancel(r.Context)
		}
	}
}

// sweep gives a receive to each message that waits, since its own may have taken another.
func (e *episode) sweep(m *member) {
	for _, match := range []uet.Receive{{}, {Flags: uet.Tagged, Ignore: ^uint64(atomicBit)}} {
		for waiting := m.Stats().Unexpected; waiting > 0; waiting-- {
			r := e.newReceive(m, pick(e.bench, smallBytes, smallBytes, 4*e.drawSize(), hugeBytes/4), match)
			if e.postReceive(r); m.Stats().Unexpected >= waiting {
				r.cancelled = r.cancelled || m.Cancel(r.Context)
				break
			}
		}
	}
}

// finishReceives takes in what is still on its way, and ends the receives that are left.
func (e *episode) finishReceives() {
	for quiet := 0; quiet < 3; quiet++ {
		e.must(e.Sim.Sleep(10 * us))
		for _, s := range e.sites {
			e.poll(s.member)
			e.postReceives(s.member)
			e.cancelStale(s.member, 0)
			e.sweep(s.member)
			if e.poll(s.member); len(s.planned)+len(s.posted) > 0 {
				quiet = 0
			}
		}
		e.checkProgress()
	}
}

func (e *episode) completeReceive(m *member, c uet.Completion) {
	if c.Context >= uint64(len(e.receives)) {
		e.fail("%v got a completion for no receive: %+v", m, c)
	}
	r := e.receives[c.Context]
	if r.ended || r.owner != m {
		e.fail("%v got a completion that is not due, %+v, for %v", m, c, r)
	}
	e.endReceive(r, c)
}

// endReceive checks what it can without knowing which message came.
func (e *episode) endReceive(r *receive, c uet.Completion) {
	r.ended, r.result = true, c
	r.owner.posted = slices.DeleteFunc(r.owner.posted, func(other *receive) bool { return other == r })
	got, before := r.buffer.contents()
	r.buffer.release()
	switch o := r.atomic; {
	case r.cancelled != errors.Is(c.Err, uet.ErrCancelled) && (r.cancelled || !r.owner.dead):
		e.fail("Cancel gave %v for %v", r.cancelled, r)
	case e.lawless:
	case o != nil:
		after := slices.Clone(before)
		copy(after[o.offset:], o.left)
		if c.Err == nil {
			o.delivered++
			before = after
		}
		e.expect(o, "its receive's buffer", got, before, after)
	case r.whole():
		if c.Length < 0 || c.Length > r.size || (c.Dropped > 0) != (c.Err != nil) || c.Dropped > 0 && c.Length != r.size {
			e.fail("the lengths of %v make no sense", r)
		}
		r.placed = got[:c.Length]
		e.expect(r, "the rest of its buffer", got[c.Length:], before[c.Length:])
	case r.cancelled && c.Rank == 0:
		e.expect(r, "its buffer", got, before)
		e.tally["cancel"]++
	}
}

// whole reports whether the receive got all that it had room for.
func (r *receive) whole() bool {
	return r.result.Err == nil || errors.Is(r.result.Err, uet.ErrTruncated)
}
