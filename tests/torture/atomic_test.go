package torture

import (
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/uetnic/uetnic/host/uet"
)

func integer(b []byte) uint64 {
	return binary.LittleEndian.Uint64(append(slices.Clone(b), 0, 0, 0, 0))
}

func (e *episode) drawAtomic(o *op) {
	o.atomic = uet.Atomic{
		Op:      pick(e.bench, uet.Min, uet.Max, uet.Sum, uet.Or, uet.And, uet.Xor, uet.Load, uet.Swap, uet.CompareSwap),
		Type:    pick(e.bench, uet.Int32, uet.Uint32),
		Operand: e.Uint64(),
		Compare: pick(e.bench, 0, 0, uint64(1)<<e.IntN(64)), // how it differs from what it will find
	}
	if o.size == 8 {
		o.atomic.Type = pick(e.bench, uet.Int64, uet.Uint64)
	}
	if o.atomic.Op == uet.Load || e.percent(60) {
		o.flags = o.flags&^uet.Silent | uet.Fetch
	}
}

// apply fixes the atomic's compare value, and returns what it makes of o.found.
func (o *op) apply() []byte {
	a, unused := &o.atomic, 64-8*o.size
	old := integer(o.found)
	a.Compare ^= old
	less := a.Operand<<unused < old<<unused
	if a.Type == uet.Int32 || a.Type == uet.Int64 {
		less = int64(a.Operand<<unused) < int64(old<<unused)
	}
	result := old
	switch {
	case a.Op == uet.Sum:
		result += a.Operand
	case a.Op == uet.Or:
		result |= a.Operand
	case a.Op == uet.And:
		result &= a.Operand
	case a.Op == uet.Xor:
		result ^= a.Operand
	case a.Op == uet.Swap, a.Op == uet.Min && less, a.Op == uet.Max && !less, a.Op == uet.CompareSwap && a.Compare<<unused == old<<unused:
		result = a.Operand
	}
	return binary.LittleEndian.AppendUint64(nil, result)[:o.size]
}

// A counter is a word to which all cards add 1, in any order.
type counter struct {
	*cell
	first         uint64
	planned, done uint64
	fetched       map[uint64]*op // by the additions that came before
}

func (c *counter) String() string { return fmt.Sprintf("the %d-byte counter of %v", c.size, c.owner) }

// rise returns how many additions lead to value.
func (c *counter) rise(value uint64) uint64 {
	return (value - c.first) << (64 - 8*c.size) >> (64 - 8*c.size)
}

func (e *episode) planCount(l *lane) {
	o := e.newOp(l, uet.KindAtomic, pick(e.bench, 4, 8))
	o.atomic.Op, o.atomic.Operand = uet.Sum, 1
	var c *counter
	if a := o.to.filling[purpose{access: readWrite}]; a != nil && !a.revoked {
		if i := slices.IndexFunc(a.counters, func(c *counter) bool { return c.size == o.size }); i >= 0 {
			c = a.counters[i]
			c.users++
		}
	}
	if c == nil {
		c = &counter{fetched: map[uint64]*op{}}
		c.cell = e.allocate(o.to, purpose{access: readWrite}, o.size, o.size, c)
		binary.LittleEndian.PutUint32(c.of(c.mem), -uint32(e.IntN(20))) // it will carry
		c.first, c.wild, c.counters = integer(c.of(c.mem)), true, append(c.counters, c)
	}
	c.planned++
	o.counter, o.aside, o.key, o.offset = c, c.arena, c.key, c.offset()
}

func (e *episode) endCount(o *op, value uint64) {
	c := o.counter
	c.users--
	if o.err != nil {
		return
	}
	c.done++
	if o.flags&uet.Fetch != 0 {
		n := c.rise(value)
		if n >= c.planned || c.fetched[n] != nil || o.size == 4 && value>>32 != 0 {
			e.fail("%v fetched %#x from %v, which started at %#x and has had %d additions; so did %v", o, value, c, c.first, c.planned, c.fetched[n])
		}
		c.fetched[n] = o
	}
}

func (e *episode) checkCounter(c *counter) {
	if n := c.rise(integer(c.of(c.mem))); n < c.done || n > c.planned {
		e.fail("%v rose by %d, but %d additions succeeded and %d failed", c, n, c.done, c.planned-c.done)
	}
}
