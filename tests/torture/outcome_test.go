package torture

import (
	"errors"
	"slices"

	"github.com/uetnic/uetnic/host/uet"
)

// end checks how an operation ended, and what it did to memory.
func (e *episode) end(o *op, c uet.Completion) {
	l := o.lane
	o.ended, o.err = true, c.Err
	l.flying = slices.DeleteFunc(l.flying, func(other *op) bool { return other == o })
	e.open, e.progress = e.open-1, e.Sim.Now()
	e.unreadable = slices.DeleteFunc(e.unreadable, func(addr uint64) bool { return addr == o.unreadable })
	if e.lawless {
		e.endLawless(o)
		return
	}
	e.checkOutcome(o)
	if l.shaken && o.err == nil && o.posted > l.to.opened && o.posted > l.from.opened && len(l.flying) == 0 {
		l.shaken = false
	}
	switch {
	case o.counter != nil:
		e.endCount(o, c.Value)
	case o.err == nil && o.flags&uet.Fetch != 0 && !o.inDoubt() && c.Value != integer(o.found):
		e.fail("%v fetched %#x, want %#x", o, c.Value, integer(o.found))
	}
	if o.local != nil {
		e.checkLocal(o)
		o.local.release()
	}
	if o.remote != nil && !slices.ContainsFunc(*o.chain, func(o *op) bool { return !o.ended }) {
		e.checkRemote(o.remote, *o.chain)
	}
	if !o.filler {
		e.tallyOp(o)
	}
}

func (e *episode) checkOutcome(o *op) {
	failure, _ := errors.AsType[*uet.OpError](o.err)
	switch {
	case o.err == nil:
		// A receive that is too short may not want the unreadable byte, and a datagram succeeds by leaving.
		if o.refusal != 0 || o.unreadable != 0 && !o.hosted() && o.lane.mode != uet.UUD {
			e.fail("%v succeeded", o)
		}
	case o.refusal != 0 && errors.Is(o.err, uet.ErrRefused) && failure != nil && failure.ReturnCode == o.refusal:
		e.tally["refusal"]++
	case !slices.ContainsFunc(o.excuses(), func(cause error) bool { return errors.Is(o.err, cause) }):
		e.fail("no fault explains the failure of %v", o)
	}
}

// inDoubt reports whether an earlier operation of the chain may have failed.
func (o *op) inDoubt() bool {
	return o.chain != nil && slices.ContainsFunc((*o.chain)[:slices.Index(*o.chain, o)], func(earlier *op) bool {
		return earlier.err != nil || !earlier.ended && earlier.excuses() != nil
	})
}

func hasAtomic(chain []*op) bool {
	return slices.ContainsFunc(chain, func(o *op) bool { return o.kind == uet.KindAtomic })
}

func (e *episode) checkLocal(o *op) {
	got, before := o.local.contents()
	switch {
	case o.kind != uet.KindRead || o.refusal != 0:
		e.expect(o, "its buffer", got, before)
	case o.err == nil && !o.inDoubt():
		e.expect(o, "its buffer", got, o.found)
	case len(*o.chain) == 1 || !hasAtomic(*o.chain):
		choices := append([][]byte{o.found, (*o.chain)[0].found}, o.remote.may...)
		if o.err != nil {
			choices = append(choices, before)
		}
		if o.unreadable != 0 {
			choices = append(choices, make([]byte, o.size))
		}
		e.expect(o, "its buffer", got, choices...)
	}
}

// checkRemote checks a cell whose operations have all ended. What failed may still land in part, so is checked last.
func (e *episode) checkRemote(c *cell, chain []*op) {
	c.users--
	if slices.ContainsFunc(chain, func(o *op) bool { return o.err != nil }) {
		c.wild = len(chain) > 1 && hasAtomic(chain)
		return
	}
	last := chain[len(chain)-1]
	e.expect(last, "the target", c.of(c.mem), last.left)
	// A duplicate of a RUDI write may land again, and the target has not been told of every write yet.
	if last.kind == uet.KindWrite && (last.lane.mode == uet.RUDI || last.flags&uet.WithImmediate != 0 && last.delivered == 0) {
		c.settle()
	} else {
		c.reuse()
	}
	if c.access&uet.UseOnce != 0 && !c.revoked && !last.lane.closed {
		e.planSecondUse(last)
	}
}

func (e *episode) tallyOp(o *op) {
	l := o.lane
	e.count("under-256-bytes", o.size < smallBytes)
	e.count("over-64-KiB", o.size > hugeBytes)
	if o.err != nil {
		e.tally["failed"]++
		e.count("dma-error", o.unreadable != 0)
		e.count("use-once", o.aside != nil && o.aside.access&uet.UseOnce != 0 && !o.aside.revoked)
		e.count("deregister", o.remote != nil && o.remote.revoked && !o.to.dead)
		return
	}
	e.tally[o.kind.String()]++
	e.count("rod", l.mode == uet.ROD)
	e.count("rudi", l.mode == uet.RUDI)
	e.count("loopback", l.from.site.node == l.to.node)
	e.count("compact", l.compact)
	e.count("absolute", l.absolute)
	e.count("list", o.local != nil && o.local.list)
	e.count("fence", o.flags&uet.Fence != 0)
	e.count("silent", o.flags&uet.Silent != 0)
	e.count("inject", o.flags&uet.Inject != 0)
	e.count("tagged-atomic", o.hosted() && o.kind == uet.KindAtomic)
	e.count("rendezvous", o.hosted() && o.kind == uet.KindSend && !l.deferrable)
	e.count("deferrable", o.hosted() && o.kind == uet.KindSend && l.deferrable)
}
