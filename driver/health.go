package driver

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/uetnic/uetnic/hw/abi"
)

const (
	// CheckInterval is how often [Card.Check] looks at the card.
	CheckInterval = 100 * time.Millisecond
	// patience, beyond all that the card's own timers allow, is how long work may show no progress.
	patience = time.Second
)

// A pulse is what Check last saw of the card's work.
type pulse struct {
	next, since time.Duration // the next look; when steps last changed, or there was no work
	steps       uint64
}

// Check loses a card that reads as all ones, that something else has reset, or whose work neither
// moves nor ends. Call it while polling: it reads registers only once in a [CheckInterval].
func (c *Card) Check() error {
	now := c.Now()
	if c.err != nil || now < c.pulse.next {
		return c.err
	}
	c.pulse.next = now + CheckInterval
	switch settings := c.bus.Read32(abi.SettingsOffset); {
	case settings == math.MaxUint32:
		return c.silent()
	case settings&encode(abi.Settings{Enable: true})[0] == 0:
		return c.lose(errors.New("it has been reset or loaded again since it was opened"))
	}
	if !slices.ContainsFunc(c.queues, func(q *Queue) bool { return !q.drained() }) {
		c.pulse.steps, c.pulse.since = math.MaxUint64, now
		return nil
	}
	steps, err := c.steps()
	if err != nil {
		return err
	}
	if steps != c.pulse.steps {
		c.pulse.steps, c.pulse.since = steps, now
	}
	if still := now - c.pulse.since; still > patience+c.timing.StaleTime() {
		advice := "check that it is still a bus master, and look for IOMMU and PCIe faults in the kernel's log"
		if !c.LinkUp() {
			advice = "its link is down"
		}
		return c.lose(fmt.Errorf("its work has neither moved nor ended for %v; %s", still.Round(time.Millisecond), advice))
	}
	return nil
}

// steps rises whenever the card gets on with the host's work. Completions count only where the host can see them.
func (c *Card) steps() (steps uint64, err error) {
	for _, name := range []string{"requests_sent", "resends", "probes_sent", "acks_received", "nacks_received"} {
		n, err := c.Counter(name)
		if err != nil {
			return 0, err
		}
		steps += n
	}
	for _, q := range c.queues {
		seen := q.polled
		for seen != q.posted && q.written(seen) != nil {
			seen++
		}
		steps += uint64(seen)
	}
	return steps, nil
}

// Isolate takes all memory from a lost card. Once it returns nil, the buffers of work in flight are the caller's again.
// Of a closed card it tells whether Close took all.
func (c *Card) Isolate() error {
	switch {
	case c.closed():
		return c.exposed
	case !errors.Is(c.err, ErrLost):
		return errors.New("only a lost card can be isolated: close any other")
	}
	_, err := c.cutOff()
	return err
}
