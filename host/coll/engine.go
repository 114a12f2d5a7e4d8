package coll

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/uetnic/uetnic/host/coll/internal/arith"
	"github.com/uetnic/uetnic/host/coll/internal/flagged"
	"github.com/uetnic/uetnic/host/uet"
)

// run carries out the task. Data sets off at once, but none reaches the output until all ranks are known to agree.
func (c *Comm) run(ctx context.Context, mine claim) error {
	c.task.schedule()
	c.agreement.begin(mine)
	err := c.drive(ctx, c.turn, c.waitsFor)
	c.agreement.serial++
	c.task.Call = Call{} // the buffers are the caller's again
	return cmp.Or(c.agreement.dissent(), c.failure, err)
}

// turn gives the agreement and each stream one go. A write that fails stops only the streams:
// its target may have left over a disagreement, which the other ranks have yet to learn of.
func (c *Comm) turn() (moved, done bool) {
	moved = c.agree()
	over := c.agreementOver()
	if c.failure != nil || c.agreement.dissent() != nil {
		return moved, over && c.flying[forLetter] == 0
	}
	done = over
	for i := range c.task.streams {
		if s := &c.task.streams[i]; c.task.advance(s) {
			if done = false; c.canRun(&s.step, over) {
				c.runStep(&s.step)
				s.step, moved = step{}, true
			}
		}
	}
	return moved, done && c.mayLeave()
}

// mayLeave reports whether no rank needs this one to poll before its next call. On one plane the cards see
// the credits home by themselves. On several, a write completes only by the polling of both its ends.
func (c *Comm) mayLeave() bool {
	if c.flying[forLetter]+c.flying[forData] > 0 {
		return false
	}
	return c.planes == 1 || c.creditsDue+c.flying[forCredit] == 0 && c.net.settled()
}

// moment is the most patience that is left once something has failed.
const moment = time.Second

// drive calls turn until it is done, or until nothing has moved for the timeout.
func (c *Comm) drive(ctx context.Context, turn func() (moved, done bool), waitsFor func() string) error {
	const glance = 10 * time.Millisecond // at ctx
	for last := c.net.now(); ; {
		now := c.net.now()
		heard, err := c.collect()
		if err != nil {
			return err
		}
		moved, done := turn()
		if err := c.flush(); err != nil || done {
			return err
		}
		switch deadline := last + min(c.cfg.Timeout, math.MaxInt64-last); {
		case ctx.Err() != nil:
			return context.Cause(ctx)
		case heard || moved:
			last = now
		case now >= deadline:
			return fmt.Errorf("%w: nothing moved for %v, while rank %d waited for %s", uet.ErrDeadline, c.cfg.Timeout, c.rank, waitsFor())
		default:
			if err := c.net.wait(min(deadline, now+glance)); err != nil {
				return err
			}
		}
	}
}

func (c *Comm) waitsFor() string {
	switch {
	case !c.agreementOver() && c.agreement.round == 0:
		return fmt.Sprintf("rank %d to make the call", c.awaited())
	case !c.agreementOver():
		return fmt.Sprintf("rank %d, or one that it waits for, to make the call", c.awaited())
	}
	for i := range c.task.streams {
		switch from, to := c.obstacle(&c.task.streams[i].step); {
		case from != nil:
			return fmt.Sprintf("data from rank %d", from.from)
		case to != nil:
			return fmt.Sprintf("room at rank %d", to.to)
		}
	}
	return ownWrites()
}

func ownWrites() string { return "its own writes to complete" }

// obstacle returns a pipe that has yet to bring the step's data, or one that has no room for it.
func (c *Comm) obstacle(s *step) (from, to *pipe) {
	if s.size <= 0 {
		return nil, nil
	}
	for _, link := range s.sources {
		if link != own && !c.pipe(link, c.task.Protocol).ready(c.mem, s.size) {
			return c.pipe(link, c.task.Protocol), nil
		}
	}
	for _, link := range s.sinks {
		if p := c.pipe(link, c.task.Protocol); !p.open() {
			return nil, p
		}
	}
	return nil, nil
}

func (c *Comm) canRun(s *step, agreed bool) bool {
	if s.store && !agreed || len(s.sinks) > 0 && len(c.free) == 0 {
		return false
	}
	from, to := c.obstacle(s)
	return from == nil && to == nil
}

func (c *Comm) runStep(s *step) {
	t := &c.task
	work, buffer := c.scratch[:s.size], 0
	if len(s.sinks) > 0 {
		buffer, c.free = c.free[len(c.free)-1], c.free[:len(c.free)-1]
		if t.Protocol == Bulk {
			work = c.sendBuffer(buffer)[:s.size]
		}
	}
	result := c.operand(s, s.sources[0], work)
	for _, link := range s.sources[1:] {
		op := arith.Op(t.Op)
		if t.Op == Avg {
			op = arith.Sum
		}
		arith.Combine(arith.Type(t.Type), op, work, result, c.operand(s, link, c.scratch[bulkSlot:][:s.size]))
		result = work
	}
	if s.final && t.Op == Avg {
		arith.Divide(arith.Type(t.Type), result, c.size)
	}
	if len(s.sinks) > 0 {
		c.send(s.sinks, buffer, result)
	}
	if s.store {
		place(t.span(t.Out, s), result)
	}
	for _, link := range s.sources {
		if link != own && c.pipe(link, t.Protocol).release() {
			p := c.pipe(link, t.Protocol)
			c.post(write{rank: p.from, notice: p.notice(credit), notify: true, kind: forCredit})
		}
	}
}

// place is copy, but spares the work when the bytes are there already.
func place(dst, src []byte) []byte {
	if &dst[0] != &src[0] {
		copy(dst, src)
	}
	return dst[:len(src)]
}

func (c *Comm) operand(s *step, link int, buf []byte) []byte {
	if link == own {
		return c.task.span(c.task.In, s)
	}
	return c.pipe(link, c.task.Protocol).read(c.mem, buf)
}

// send writes data to the next slot of each link, out of one send buffer.
func (c *Comm) send(links []int, buffer int, data []byte) {
	if c.task.Protocol == Bulk {
		data = place(c.sendBuffer(buffer), data)
	} else {
		data = flagged.Encode(c.sendBuffer(buffer), data)
	}
	for _, link := range links {
		p := c.pipe(link, c.task.Protocol)
		c.post(write{rank: p.to, data: data, offset: p.offsetOf(p.sent), notice: p.notice(p.slotOf(p.sent)), notify: !p.flagged, kind: forData, buffer: uint8(buffer)})
		if p.sent++; p.sent%p.batch() == 0 {
			c.creditsDue++
		}
	}
	c.readers[buffer] = len(links)
}

func (c *Comm) post(w write) {
	c.outbox = append(c.outbox, w)
	c.flying[w.kind]++
}

func (c *Comm) flush() error {
	if len(c.outbox) == 0 {
		return nil
	}
	n, err := c.net.write(c.outbox)
	c.outbox = slices.Delete(c.outbox, 0, n)
	return err
}

// collect takes the notices and completions that have come, and reports whether there were any.
func (c *Comm) collect() (bool, error) {
	events, err := c.net.poll()
	for i := range events {
		if c.failure = cmp.Or(c.failure, c.take(&events[i])); c.failure != nil {
			c.cfg.Timeout = min(c.cfg.Timeout, moment) // the rank that refused a write may never call again
		}
	}
	return len(events) > 0, err
}

func (c *Comm) take(e *event) error {
	if e.notified {
		if id := int(e.notice >> noticeShift); id >= len(c.pipes) || !c.pipes[id].hear(e.notice, e.rank) {
			return fmt.Errorf("rank %d sent the notice %#x, which is none of this Comm's: nothing else may use its group", e.rank, uint32(e.notice))
		}
		if e.notice.slot() == credit {
			c.creditsDue--
		}
		return nil
	}
	c.flying[e.kind]--
	if e.kind == forData {
		if c.readers[e.buffer]--; c.readers[e.buffer] == 0 {
			c.free = append(c.free, int(e.buffer))
		}
	}
	return e.err
}
