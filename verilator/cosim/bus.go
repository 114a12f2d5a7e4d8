package cosim

import (
	"fmt"
	"math"
	"time"

	"github.com/uetnic/uetnic/driver"
	"github.com/uetnic/uetnic/fabric"
	"github.com/uetnic/uetnic/internal/iommu"
)

var _ driver.Bus = (*Card)(nil)

// Read32 implements [driver.Bus]. Simulated time passes while it waits.
func (c *Card) Read32(offset uint32) uint32 {
	if !c.checkOffset(offset) {
		return math.MaxUint32
	}
	answer := new(registerAnswer)
	c.send(access{offset: offset, answer: answer}, 0)
	if c.sim.await(condition{deadline: fabric.Never, counter: &answer.arrived, stubborn: true}) != nil {
		return math.MaxUint32
	}
	return answer.value
}

// Write32 implements [driver.Bus].
func (c *Card) Write32(offset, value uint32) {
	if c.checkOffset(offset) {
		c.send(access{offset: offset, value: value}, 4)
	}
}

// send starts an access with so many bytes of data on its way to the core.
func (c *Card) send(a access, payload int) {
	now := c.sim.host.Now()
	if t := c.sim.current; t != nil && t.probing {
		a.at, a.probe = now+c.pcie.down.latency, true
		*c.regs.probes.push() = a
		return
	}
	a.at = c.pcie.down.send(now, payload)
	*c.regs.queue.push() = a
}

// checkOffset reports whether an access may go ahead.
func (c *Card) checkOffset(offset uint32) bool {
	if offset%4 != 0 || offset >= registerSpace {
		c.sim.fail(fmt.Errorf("card %d: register offset %#x must be a multiple of 4 below %#x", c.index, offset, registerSpace))
	}
	return c.sim.err == nil
}

// Map implements [driver.Bus].
func (c *Card) Map(addr uint64, length int, rights driver.Rights) (iova uint64, err error) {
	if err := c.own.AddOwn(addr, length, iommu.Rights(rights)); err != nil {
		return 0, err
	}
	return addr, nil
}

// Unmap implements [driver.Bus].
func (c *Card) Unmap(addr uint64, length int) error { return c.own.Remove(addr, length) }

// Now implements [driver.Bus]. All cards of a simulation show the same time.
func (c *Card) Now() time.Duration { return c.sim.Now() }

// Wait implements [driver.Bus]. It returns at the instant that a write lands in
// host memory: in a task of [Sim.Run], a write by this card; otherwise one by
// any card, so that a single loop can drive them all.
func (c *Card) Wait(deadline time.Duration) error {
	writes, seen := &c.sim.writes, &c.seenWrites
	if t := c.sim.current; t != nil && c.index < len(t.seen) {
		writes, seen = c.news, &t.seen[c.index]
	}
	err := c.sim.await(condition{deadline: fabric.TimeOf(deadline), counter: writes, seen: *seen})
	*seen = *writes
	return err
}

// ShareWait has the Wait of each of these cards return for a write by any of them, so that
// one task can drive them all. Call it outside [Sim.Run].
func ShareWait(cards ...*Card) {
	news := new(uint64)
	for _, c := range cards {
		c.news = news
	}
}
