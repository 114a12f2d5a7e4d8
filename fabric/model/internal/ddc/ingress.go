package ddc

import "github.com/uetnic/uetnic/fabric/model/internal/engine"

// A leaf is a line card: an ingress for its hosts' packets, and an egress toward them.
type leaf struct {
	*chassis
	node *engine.Node

	voqs     map[int]*voq // by host and class
	released [classes]struct{ head, tail *frame }
	sprayer  *engine.Timer

	shaper
}

// A voq holds one leaf's packets for one port and class. Its counts, and those in its
// requests and grants, run from the start, so each makes up for any that was lost.
type voq struct {
	leaf     *leaf
	from, to int // leaves
	packets  engine.Queue
	retry    *engine.Timer
	since    engine.Time // it has waited for a grant

	queued, released, granted int64 // bytes, as at the egress port
	frames                    int64

	far stream // the egress's half
}

// Forward implements engine.Forwarder, at the ingress.
func (c *chassis) Forward(at *engine.Node, p *engine.Packet) {
	class := data
	if p.Lane == c.lanes[acks] {
		class = acks
	}
	v := c.leaves[at.ID].voq(int(p.Dst), class)
	v.packets.Push(p)
	if v.queued += int64(p.Bytes); !v.retry.IsSet() {
		v.await()
	}
	v.ask(request)
}

func (l *leaf) voq(host, class int) *voq {
	v := l.voqs[host*classes+class]
	if v == nil {
		v = &voq{leaf: l, from: l.node.ID, to: l.routes.Leaf(host)}
		v.far = stream{voq: v, scheduler: &l.schedulers[host], class: class}
		v.retry, v.far.timer = l.net.NewTimer(v.askAgain), l.net.NewTimer(v.far.timeOut)
		l.voqs[host*classes+class] = v
	}
	return v
}

// local reports whether v's packets stay in their leaf.
func (v *voq) local() bool { return v.from == v.to }

func (v *voq) ask(k kind) {
	*v.leaf.requests++
	v.leaf.tell(k, v, v.queued)
}

func (v *voq) await() {
	v.since = v.leaf.net.Now()
	v.retry.Set(v.since + v.leaf.retry)
}

// askAgain backs off, so that a queue whose leaf is cut off costs few events.
func (v *voq) askAgain() {
	now := v.leaf.net.Now()
	v.retry.Set(now + max(v.leaf.retry, (now-v.since)/8))
	v.ask(repeatedRequest)
}

// takeGrant lets packets go. One goes whole once its first byte is granted, and later grants pay for the rest.
// Parts of packets from many queues could otherwise fill the egress's window for good.
func (v *voq) takeGrant(upTo int64) {
	l := v.leaf
	for v.granted = max(v.granted, upTo); v.released < v.granted; v.frames++ {
		p := v.packets.Pop()
		v.released += int64(p.Bytes)
		f, bytes := take(&l.spareFrames), int(p.Bytes)-preambleAndGap
		*f = frame{packet: p, leaf: v.to, stream: &v.far, number: v.frames, end: v.released, first: engine.Never}
		if v.local() {
			l.net.Vacate(p)
			v.far.deliver(f)
			continue
		}
		f.uncut, f.cells = bytes, l.cellsFor(bytes)
		if q := &l.released[v.far.class]; q.head == nil {
			q.head, q.tail = f, f
		} else {
			q.tail.next, q.tail = f, f
		}
	}
	if v.retry.Clear(); v.packets.Head() != nil {
		v.await()
	}
	if !l.sprayer.IsSet() {
		l.spray()
	}
}

func (c *chassis) cellsFor(bytes int) int { return (bytes + c.cell - 1) / c.cell }

// spray cuts released packets into cells, for as long as an uplink has room.
func (l *leaf) spray() {
	for class := range l.released {
		q := &l.released[class]
		for q.head != nil {
			f := q.head
			next := f.next // f may end with its last cell
			if wake := l.cut(f); wake != 0 {
				l.sprayer.Set(wake)
				return
			}
			q.head = next
		}
	}
}

// cut returns 0 if all of f has left, or else when to go on.
func (l *leaf) cut(f *frame) (wake engine.Time) {
	r, now := l.routes.Route(l.node, f.leaf), l.net.Now()
	for uncut := f.uncut; uncut > 0; uncut -= l.cell {
		payload := min(uncut, l.cell)
		k := fullCell
		if payload < l.cell {
			k = shortCell
		}
		out, wake := r.nextWithRoom(k, now)
		if wake != 0 {
			f.uncut = uncut
			return wake
		}
		if uncut == payload {
			l.net.Vacate(f.packet)
		}
		*l.cells++
		l.send(out, cell{kind: k, bytes: uint16(payload + l.header), frame: f})
	}
	return 0
}
