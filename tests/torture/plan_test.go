package torture

import (
	"math"
	"slices"

	"github.com/uetnic/uetnic/host/uet"
	"github.com/uetnic/uetnic/wire"
)

const (
	smallBytes = 256
	hugeBytes  = 64 << 10
)

// drawSize gives 90% of sizes under 256 bytes, and 0.1% over 64 KiB.
func (e *episode) drawSize() int {
	switch p := 100 * e.Float64(); {
	case p < 2:
		return 0
	case p < 90:
		return e.IntN(smallBytes)
	case p < 91:
		return (1+e.IntN(4))*e.mtu + e.IntN(3) - 1
	case p < 99.9:
		return int(smallBytes * math.Pow(hugeBytes/smallBytes, e.Float64()))
	default:
		return hugeBytes + 1 + e.IntN(4*hugeBytes)
	}
}

// feed posts what was turned away before, and then new operations in bursts on one lane.
func (e *episode) feed(m *member, total int) {
	for _, l := range m.lanes {
		e.postBacklog(l)
	}
	turn := min(8+total/100, 128)
	for misses, end := 0, min(total, len(e.ops)+turn); misses < 3 && !e.lull && len(e.ops) < end && m.InFlight() < m.Depth(); m.burst-- {
		if m.burst <= 0 || m.lane.closed {
			m.lane, m.burst = pick(e.bench, m.lanes...), 1<<e.IntN(6)
		}
		if len(m.lane.backlog) > 0 || m.lane.outdated() {
			misses, m.burst = misses+1, 0
			continue
		}
		e.plan(m.lane, e.drawSize())
	}
}

// plan builds one operation, or a chain of them, and offers it to the endpoint.
func (e *episode) plan(l *lane, size int) {
	if l.mode == uet.UUD && size >= e.mtu {
		l = l.from.lanes[slices.IndexFunc(l.from.lanes, func(other *lane) bool { return other.to == l.to && other.reliable() })]
		if l.outdated() {
			return
		}
	}
	small := size < smallBytes && l.reliable()
	switch {
	case l.mode == uet.UUD || l.reliable() && e.sometimes("send", 33):
		e.planSend(l, size)
	case small && !l.absolute && e.sometimes("tagged-atomic", 2):
		e.planTaggedAtomic(l)
	case small && e.sometimes("atomic", 8):
		e.planCount(l)
	case small && e.percent(1):
		e.newOp(l, uet.KindNoOp, 0)
	case e.sometimes("refusal", 2):
		e.planRefusal(l, max(size, 1))
	case l.reliable() && e.sometimes("use-once", 0.5):
		e.planUseOnce(l, size)
	case l.reliable() && (l.mode == uet.ROD && e.percent(15) || e.sometimes("fence", 0.5)):
		e.planChain(l, size, 2+e.IntN(3))
	default:
		e.planChain(l, size, 1)
	}
	e.postBacklog(l)
}

func (e *episode) newOp(l *lane, kind uet.Kind, size int) *op {
	o := &op{id: len(e.ops), kind: kind, lane: l, to: l.to.member, size: size}
	if e.sometimes("fence", 0.5) {
		o.flags |= uet.Fence
	}
	if e.sometimes("silent", 10) {
		o.flags |= uet.Silent
	}
	switch kind {
	case uet.KindWrite, uet.KindSend:
		if size <= uet.MaxInline && e.sometimes("inject", 30) {
			o.flags = o.flags&^uet.Silent | uet.Inject
		}
		o.local = e.newBuffer(l.from, uet.Source, size, o)
		o.data, _ = o.local.contents()
	case uet.KindRead:
		o.local = e.newBuffer(l.from, uet.Destination, size, o)
	case uet.KindAtomic:
		e.drawAtomic(o)
	}
	e.ops, l.backlog = append(e.ops, o), append(l.backlog, o)
	e.open++
	return o
}

// drawKind chooses an access to a region. Only an element can take an atomic.
func (e *episode) drawKind(element bool) uet.Kind {
	switch {
	case element && e.percent(75):
		return uet.KindAtomic
	case e.sometimes("read", 40) || !enabled("write"):
		return uet.KindRead
	default:
		return uet.KindWrite
	}
}

// drawElement may turn a small size into that of an integer.
func (e *episode) drawElement(l *lane, size int) (_, align int) {
	if size < smallBytes && l.reliable() && e.sometimes("atomic", 20) {
		size = pick(e.bench, 4, 8)
		return size, size
	}
	return size, 1
}

// target returns the purpose of a region that the lane can reach.
func (e *episode) target(l *lane, access uet.Access) purpose {
	if l.mode == uet.RUDI {
		access |= uet.Idempotent
	}
	return purpose{access: access}
}

// planChain aims operations at one cell, in an order that ROD or fences must keep.
func (e *episode) planChain(l *lane, size, length int) {
	size, align := e.drawElement(l, size)
	p := e.target(l, readWrite)
	if l.compact && l.to.node == spared && e.percent(70) {
		p.access |= uet.Optimized
	}
	var last *op
	var c *cell
	for range length {
		o := e.newOp(l, e.drawKind(align > 1), size)
		if c == nil {
			c = e.allocate(o.to, p, size, align, o)
		} else if l.mode != uet.ROD {
			o.flags |= uet.Fence
		}
		o.aim(c, last)
		last = o
	}
	if length == 1 {
		e.addImmediate(last)
		e.addReadError(last)
	}
}

// aim has o follow the previous operation on c, and works out what it finds and leaves there.
func (o *op) aim(c *cell, previous *op) {
	o.remote, o.key, o.offset = c, c.key, c.offset()
	o.chain, o.found = &[]*op{}, slices.Clone(c.of(c.want))
	if previous != nil {
		o.chain, o.found = previous.chain, previous.left
	}
	*o.chain = append(*o.chain, o)
	switch o.kind {
	case uet.KindWrite:
		o.left = o.data
	case uet.KindAtomic:
		o.left = o.apply()
	default:
		o.left = o.found
	}
	c.may = append(c.may, o.left)
}

func (e *episode) addImmediate(o *op) {
	if (o.kind == uet.KindSend || o.kind == uet.KindWrite && o.lane.reliable()) && e.sometimes("immediate", 30) {
		o.flags, o.immediate = o.flags|uet.WithImmediate, e.Uint64()
		if o.kind == uet.KindWrite {
			e.notices[o.immediate] = o
		}
	}
}

// addReadError may make one byte of the operation's source unreadable to the card.
func (e *episode) addReadError(o *op) {
	if o.size <= uet.MaxInline || o.local.list || !e.sometimes("dma-error", 0.5+float64(min(o.size/e.mtu, 5))) {
		return
	}
	source := o.local.cells[0]
	if o.kind == uet.KindRead {
		source = o.remote
	}
	o.unreadable = addressOf(source.of(source.live)) + uint64(e.IntN(o.size))
	e.unreadable = append(e.unreadable, o.unreadable)
}

func (e *episode) failRead(node int, addr uint64, length int) bool {
	fails := slices.ContainsFunc(e.unreadable, func(bad uint64) bool { return bad-addr < uint64(length) })
	if fails {
		e.failedReads[node]++
	}
	return fails
}

// planRefusal builds an access that the target must refuse without touching a byte.
func (e *episode) planRefusal(l *lane, size int) {
	size, align := e.drawElement(l, size)
	o := e.newOp(l, e.drawKind(align > 1), size)
	e.addImmediate(o)
	o.refusal = pick(e.bench, wire.RCBadMKey, wire.RCPermViolation, wire.RCBadAddr)
	access := readWrite
	if o.refusal == wire.RCPermViolation {
		access = uet.RemoteRead
		if o.kind == uet.KindRead || o.flags&uet.Fetch != 0 && e.percent(50) {
			access = uet.RemoteWrite
		}
	}
	c := e.allocate(o.to, e.target(l, access), size, align, o)
	c.users-- // it will not be touched, so nothing waits for it
	o.aside, o.key, o.offset = c.arena, c.key, c.offset()/uint64(align)*uint64(align)
	switch o.refusal {
	case wire.RCBadMKey:
		o.key ^= 1 << (16 + e.IntN(32))
	case wire.RCBadAddr:
		justPast := uint64((c.end - c.start - size + align) / align * align)
		o.offset = pick(e.bench, justPast, justPast, o.offset+1<<32, o.offset+1<<48, (math.MaxUint64-uint64(size))&-uint64(align))
	}
}

func (e *episode) planUseOnce(l *lane, size int) {
	size, align := e.drawElement(l, size)
	o := e.newOp(l, e.drawKind(align > 1), size)
	a := e.newArena(o.to, purpose{access: readWrite | uet.UseOnce}, size)
	o.aim(a.take(size, align, o), nil)
}

// planSecondUse reaches a use-once region again, after it has served first.
func (e *episode) planSecondUse(first *op) {
	o := e.newOp(first.lane, e.drawKind(first.kind == uet.KindAtomic), first.size)
	o.aside, o.key, o.refusal = first.remote.arena, first.key, wire.RCBadMKey
	o.aside.users++ // it stays registered until its endpoint closes
}
