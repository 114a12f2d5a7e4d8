package link

import (
	"context"
	"fmt"

	"github.com/uetnic/uetnic/fabric/internal/wiring"
	"github.com/uetnic/uetnic/fabric/model/internal/engine"
	"github.com/uetnic/uetnic/fabric/model/internal/param"
)

const (
	seqBits  = 20
	seqMask  = 1<<seqBits - 1
	halfSeqs = 1 << (seqBits - 1)
	numbered = 1 << seqBits // in a LinkSeq: the frame has a number
)

// The kinds of ordered set. Each has a sequence number: the first to be used, or the one expected.
const (
	llrInit uint8 = iota
	llrEcho
	llrAck
	llrNack
)

// llr is what all ends of link-level retry have in common.
type llr struct {
	net                       *engine.Network
	bytes, frames, ackSpacing int
	mostReplays               int
	timeout, mostAge          engine.Time
	starting                  int // ends that the clock's start waits for

	nacks, replayed, timeouts, flushes *uint64
}

// A retrier is one end of a link. It sends by one half of its fields, and receives by the other.
type retrier struct {
	*llr
	port *engine.Port

	agreed    bool   // its INIT has been echoed; until then frames leave without numbers, and are not kept
	first     uint32 // the number of kept[0]
	kept      []keptFrame
	store     []keptFrame // along which kept slides
	keptBytes int
	cursor    int // the next of kept to replay, or its length
	replays   int // since the last progress
	timer     *engine.Timer
	own       engine.Queue // frames that end at the other end of the link

	expected uint32
	nacked   bool // it has sent its one NACK for this gap
	nextAck  engine.Time
	acker    *engine.Timer
}

type keptFrame struct {
	*engine.Packet
	sent engine.Time
}

func fitLLR(n *engine.Network, set param.Scope) {
	const mostBytes, second = 1 << 30, 1000 * engine.Millisecond
	l := &llr{
		net: n, nacks: n.Counter("llr_nacks"), replayed: n.Counter("llr_replayed"),
		timeouts: n.Counter("llr_timeouts"), flushes: n.Counter("llr_flushes"),
	}
	roundTrip, inFlight := longest(n)
	l.ackSpacing = set.Size("llr_ack_spacing", 2048, 400, 16<<10, param.Public, "of link time between ACKs")
	l.bytes = set.Size("llr_bytes", min(max(102400, inFlight+l.ackSpacing+2*maxFrame), mostBytes), maxFrame, mostBytes, param.Public,
		"in the replay buffer: SAI's example, or what the link's rate needs")
	l.frames = set.Int("llr_frames", min(l.bytes/minFrame, halfSeqs-1), 1, halfSeqs-1, param.Assumed, "in the replay buffer: as many as fit; SAI's example has 100")
	l.timeout = set.Time("llr_timer", max(10*engine.Microsecond, 2*roundTrip), engine.Microsecond, second, param.Public,
		"without an ACK, before a replay: SAI's example, or two of a link's round trips")
	l.mostReplays = set.Int("llr_replays", 255, 0, 255, param.Public, "in a row, before the buffer is flushed")
	l.mostAge = set.Time("llr_age", 10*l.timeout, engine.Microsecond, 10*second, param.Public, "at which a frame is flushed, and not replayed")

	ends := make([]retrier, len(n.Ports))
	for i := range ends {
		r := &ends[i]
		// The first numbers are not drawn from n.Random, so that a seed gives the same paths with LLR and without.
		*r = retrier{llr: l, port: &n.Ports[i], first: uint32(wiring.Mix(n.Seed^uint64(i)<<32)) & seqMask}
		r.timer, r.acker, r.port.Link = n.NewTimer(r.timeOut), n.NewTimer(r.acknowledge), r
	}
	n.OnChange(func(lower *engine.Port) {
		for _, o := range []*engine.Port{lower, lower.Peer} {
			if r := &ends[o.ID]; !r.agreed {
				r.introduce()
			}
			o.Kick()
		}
	})
	n.BeforeStart(func(ctx context.Context) error { return l.start(ctx, ends) })
}

// start has every live link agree on its numbers, as it does long before a job begins.
func (l *llr) start(ctx context.Context, ends []retrier) error {
	const limit = 10_000 * engine.Millisecond
	for i := range ends {
		if ends[i].port.Speed() > 0 {
			l.starting++
			ends[i].introduce()
		}
	}
	if l.starting == 0 {
		return nil
	}
	if err := l.net.Prepare(ctx, limit); err != nil {
		return fmt.Errorf("starting link-level retry: %w", err)
	}
	return nil
}

func (r *retrier) signal(kind uint8, seq uint32) {
	sendOrderedSet(r.net, r.port, r.port.Peer.Link.(*retrier), kind, seq)
}

func (r *retrier) introduce() {
	if r.port.Speed() > 0 {
		r.signal(llrInit, r.first)
		r.arm()
	}
}

// slack is how late an ACK may rightly be for reasons of rate, which on a slowed link can be longer than the timer.
func (r *retrier) slack() engine.Time { return r.port.WireTime(maxFrame + r.ackSpacing) }

func (r *retrier) arm() { r.timer.Set(r.net.Now() + r.timeout + r.slack()) }

// protects reports whether a frame that leaves now is numbered and kept.
func (r *retrier) protects() bool { return r.agreed && r.port.Speed() > 0 }

// sendOwn sends a frame to the other end's p.To, in order with the others.
func (r *retrier) sendOwn(p *engine.Packet) {
	p.Extra = ownFrame{}
	r.own.Push(p)
	r.port.Kick()
}

type ownFrame struct{}

// Next implements engine.LinkLayer.
func (r *retrier) Next() (replay *engine.Packet, hold bool) {
	if r.protects() {
		if r.cursor < len(r.kept) {
			r.cursor++
			*r.replayed++
			return r.net.Copy(r.kept[r.cursor-1].Packet), false
		}
		if len(r.kept) == r.frames || r.keptBytes+maxFrame > r.bytes {
			return nil, true
		}
	}
	p := r.own.Pop()
	if p != nil {
		r.Sent(p)
	}
	return p, false
}

// Sent implements engine.LinkLayer.
func (r *retrier) Sent(p *engine.Packet) {
	if p.LinkSeq = 0; !r.protects() {
		return
	}
	p.LinkSeq = numbered | (r.first+uint32(len(r.kept)))&seqMask
	if len(r.kept) == cap(r.kept) {
		if len(r.store) <= 2*len(r.kept) {
			r.store = make([]keptFrame, 4*len(r.kept)+4)
		}
		r.kept = r.store[:copy(r.store, r.kept)]
	}
	r.kept, r.keptBytes = append(r.kept, keptFrame{r.net.Copy(p), r.net.Now()}), r.keptBytes+int(p.Bytes)
	if r.cursor = len(r.kept); !r.timer.IsSet() {
		r.arm()
	}
}

// Handle implements engine.Handler, for ordered sets.
func (r *retrier) Handle(p *engine.Packet) {
	kind, seq := p.Kind, p.LinkSeq
	r.net.Free(p)
	switch count := int((seq - r.first) & seqMask); {
	case kind == llrInit:
		r.expected, r.nacked = seq, false
		r.signal(llrEcho, seq)
	case kind == llrEcho:
		if !r.agreed && count == 0 {
			r.agree()
		}
	case r.agreed && count <= len(r.kept):
		if count > 0 {
			r.release(count)
		}
		if kind == llrNack && len(r.kept) > 0 {
			r.replay()
		}
	}
}

func (r *retrier) agree() {
	r.agreed = true
	if r.timer.Clear(); r.starting > 0 {
		if r.starting--; r.starting == 0 {
			r.net.Finish()
		}
	}
}

// release forgets the oldest frames.
func (r *retrier) release(count int) {
	for _, f := range r.kept[:count] {
		r.keptBytes -= int(f.Bytes)
		r.net.Free(f.Packet)
	}
	r.kept, r.first = r.kept[count:], (r.first+uint32(count))&seqMask
	r.cursor, r.replays = max(0, r.cursor-count), 0
	if r.timer.Clear(); len(r.kept) > 0 {
		r.arm()
	}
	r.port.Kick()
}

func (r *retrier) timeOut() {
	if r.agreed {
		*r.timeouts++
		r.replay()
	} else {
		r.introduce()
	}
}

// replay goes back to the oldest frame, or gives all up and starts again with INIT.
func (r *retrier) replay() {
	if r.replays++; r.replays > r.mostReplays || r.net.Now()-r.kept[0].sent > r.mostAge+4*r.slack() {
		*r.flushes++
		r.release(len(r.kept))
		r.agreed = false
		r.introduce()
		return
	}
	r.cursor = 0
	r.arm()
	r.port.Kick()
}

// Arrived implements engine.LinkLayer.
func (r *retrier) Arrived(p *engine.Packet) bool {
	if !r.accepts(p) {
		return false
	}
	if _, ends := p.Extra.(ownFrame); ends {
		p.To.Handle(r.net.Copy(p))
		return false
	}
	return true
}

func (r *retrier) accepts(p *engine.Packet) bool {
	ahead := (p.LinkSeq - r.expected) & seqMask
	switch intact := !p.Is(engine.Damaged); {
	case intact && p.LinkSeq&numbered == 0:
		return true
	case intact && ahead == 0:
		r.expected, r.nacked = (r.expected+1)&seqMask, false
		r.oweAck()
		return true
	case intact && ahead >= halfSeqs: // its ACK was lost or late
		r.oweAck()
	case !r.nacked:
		r.nacked = true
		*r.nacks++
		r.signal(llrNack, r.expected)
	}
	return false
}

func (r *retrier) oweAck() {
	if r.net.Now() >= r.nextAck {
		r.acknowledge()
	} else {
		r.acker.Set(r.nextAck)
	}
}

func (r *retrier) acknowledge() {
	r.acker.Clear()
	r.nextAck = r.net.Now() + r.port.WireTime(r.ackSpacing)
	r.signal(llrAck, r.expected)
}
