package cosim

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/uetnic/uetnic/fabric"
	"github.com/uetnic/uetnic/internal/bay"
	"github.com/uetnic/uetnic/internal/vmodel"
)

const (
	resetTime = 8 * cycleTime
	// settleTime is how long a core may take to lower idle_o after an input.
	settleTime = 16 * cycleTime
)

// A Card is a core in its shell, and the host's [driver.Bus] to it.
type Card struct {
	// OnWrite, if set, is called as each PCIe packet lands in host memory.
	OnWrite func(addr uint64, length int, at time.Duration)
	// FailRead, if set, is called as each DMA read request, of at most 512
	// bytes, reaches the host. If it returns true, the request fails.
	FailRead func(addr uint64, length int) bool

	sim     *Sim
	index   int
	library *vmodel.Library
	model   *vmodel.Model
	wave    *wave
	stats   Stats
	err     error

	// A cycle sees the inputs that arrived by its start, now. What the core
	// hands over in it takes effect at its end.
	now        fabric.Time
	resetUntil fabric.Time
	awakeUntil fabric.Time
	working    bool          // the shell has work in this cycle
	cycleCost  time.Duration // real time, to choose between one thread and many

	reset, time, idle, deadline vmodel.Pin
	missing                     []string // ports that the core lacks

	hostile hostility
	regs    registerPort
	reader  dmaReader
	writer  dmaWriter
	tx      transmitter
	rx      receiver
	pcie    pcieLink

	own        ownMemory
	memory     bay.Memory // own, unless the card is in a bay
	bay        *cardBay
	news       *uint64 // counts its writes, and those of the cards that share its Wait
	seenWrites uint64  // the simulation's count when Wait last returned outside a task
}

// Stats count what the shell has seen of a card.
type Stats struct {
	Clocked uint64 // cycles that were simulated, not skipped

	Reads, ReadBytes uint64 // read requests, and the bytes returned
	FailedReads      uint64

	Writes, WrittenBytes uint64 // PCIe packets that landed in host memory
	DroppedWrites        uint64 // those that the IOMMU refused

	Mappings int // now in force
}

// Stats returns the counts so far.
func (c *Card) Stats() Stats {
	s := c.stats
	s.Mappings = c.own.Len()
	return s
}

// newCard powers up a card at the edge of the window.
func newCard(s *Sim, library *vmodel.Library, index int) (*Card, error) {
	model, err := library.New()
	if err != nil {
		return nil, err
	}
	c := &Card{sim: s, news: new(uint64), index: index, library: library, model: model, now: s.edge}
	c.resetUntil, c.awakeUntil = c.now+resetTime, c.now+resetTime+settleTime
	c.own.card, c.memory = c, &c.own
	c.hostile = hostility{on: s.cfg.Hostile, seed: mix(mix(s.cfg.Seed) + uint64(c.index))}
	c.reset, c.time = c.pin("rst_i"), c.pin("time_i")
	c.idle, c.deadline = c.pin("idle_o"), c.pin("deadline_o")
	c.regs.init(c)
	c.reader.init(c)
	c.writer.init(c)
	c.tx.init(c)
	c.rx.init(c)
	c.pcie.init(c) // by the rate of the transmitter
	if len(c.missing) > 0 {
		return nil, errors.Join(fmt.Errorf("the core lacks %d of the shell's ports, first %s", len(c.missing), c.missing[0]), model.Close())
	}
	return c, nil
}

func (c *Card) pin(name string) vmodel.Pin {
	if !c.model.HasPin(name) {
		c.missing = append(c.missing, name)
		return vmodel.Pin{}
	}
	return c.model.Pin(name)
}

func (c *Card) close() error {
	err := c.model.Close()
	if c.wave != nil {
		defer c.wave.file.Abort()
		if err == nil {
			err = c.wave.finish()
		}
	}
	return err
}

// fault stops the card, and with it the simulation, unless the card is in a bay.
func (c *Card) fault(format string, args ...any) {
	c.err = cmp.Or(c.err, fmt.Errorf("card %d at %d ns: %w", c.index, c.now.Duration(), fmt.Errorf(format, args...)))
}

// stayAwake notes that this cycle has work in the shell or input for the core.
func (c *Card) stayAwake() {
	c.working, c.awakeUntil = true, max(c.awakeUntil, c.now+cycleTime+settleTime)
}

// coreIsActive reports whether the core has work, or offers the shell some.
func (c *Card) coreIsActive() bool {
	return !c.idle.Bool() || c.tx.offer.valid.Bool() || c.reader.descriptors.offered() || c.writer.descriptors.offered()
}

func (c *Card) coreDeadline() fabric.Time {
	return fabric.Time(min(c.deadline.Uint(), uint64(endOfTime/cycleTime))) * cycleTime
}

// nextWork returns the next cycle that must be simulated, given the inputs known
// so far, or endOfTime.
func (c *Card) nextWork() fabric.Time {
	if c.now < c.awakeUntil || c.coreIsActive() {
		return c.now
	}
	return max(c.now, min(c.coreDeadline(), c.nextInput()))
}

// nextInput returns the cycle in which something next reaches the shell, as far as is known.
func (c *Card) nextInput() fabric.Time {
	return ceilTo(min(c.regs.nextWork(), c.reader.nextWork(), c.rx.nextWork(), endOfTime), cycleTime)
}

// quietCycles returns for how many cycles, from this one up to end, the shell would drive
// the same inputs, unless the core changed a handshake or idle_o.
func (c *Card) quietCycles(end fabric.Time) uint64 {
	if c.working || c.now < c.resetUntil || c.err != nil || c.hostile.on || c.sim.cfg.NoSkip || c.tx.isFull() {
		return 1
	}
	if end = min(end, c.nextInput()); c.idle.Bool() {
		end = min(end, c.awakeUntil, c.coreDeadline())
	}
	return uint64(max((end-c.now)/cycleTime, 1))
}

// runTo simulates the cycles before end. A card that is idle until then keeps
// its old time, and makes up for it when it wakes.
func (c *Card) runTo(end fabric.Time) {
	for c.now < end && c.err == nil {
		switch next := c.nextWork(); {
		case next == c.now:
			c.step(end)
		case c.sim.cfg.NoSkip:
			if c.step(end); c.coreIsActive() {
				c.fault("the core claimed to be idle, but woke with no input before its deadline")
			}
		case next < end:
			c.model.Skip(uint64((next - c.now) / cycleTime))
			c.now = next
		default:
			return
		}
	}
}

// step simulates one cycle, and more before end if the shell has no part in them. No output of the core
// depends combinationally on an input, so each part reads outputs, sets inputs and knows its handshakes.
func (c *Card) step(end fabric.Time) {
	c.working = false
	c.time.SetUint(uint64(c.now / cycleTime))
	c.reset.SetBool(c.now < c.resetUntil)
	if c.now >= c.resetUntil {
		if c.idle.Bool() && c.now >= c.coreDeadline() {
			c.stayAwake()
		}
		c.hostile.draw(c.now)
		c.regs.step()
		c.reader.step()
		c.writer.step()
		c.tx.step()
		c.rx.step()
	}
	cycles, err := c.model.Coast(c.quietCycles(end))
	if c.now += fabric.Time(cycles-1) * cycleTime; err != nil {
		c.fault("%w", err)
	}
	c.stats.Clocked += cycles
	c.now += cycleTime
}
