package driver

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/uetnic/uetnic/hw/abi"
)

// Counters are a card's event counts since it was opened, by the names in abi.Counters.
type Counters map[string]uint64

// Since returns how far each count has risen from an earlier reading, across a wrap too.
func (c Counters) Since(earlier Counters) Counters {
	rise := make(Counters, len(c))
	for name, n := range c {
		rise[name] = (n - earlier[name]) & (1<<abi.CounterBits - 1)
	}
	return rise
}

// Counters reads every counter, one after another. Each takes three round trips over PCIe.
func (c *Card) Counters() (Counters, error) {
	counts := Counters{}
	for i, counter := range abi.Counters() {
		n, err := c.readCounter(i)
		if err != nil {
			return nil, err
		}
		counts[counter.Name] = n
	}
	return counts, nil
}

// Counter reads one counter.
func (c *Card) Counter(name string) (uint64, error) {
	i := slices.IndexFunc(abi.Counters(), func(c abi.Counter) bool { return c.Name == name })
	if i < 0 {
		return 0, fmt.Errorf("the card has no counter named %q", name)
	}
	return c.readCounter(i)
}

func (c *Card) readCounter(i int) (uint64, error) {
	if c.err != nil {
		return 0, c.err
	}
	offset := abi.CountersOffset + 8*uint32(i)
	high := c.bus.Read32(offset + 4)
	for range 3 { // carries are 17 seconds apart at the least
		low, again := c.bus.Read32(offset), c.bus.Read32(offset+4)
		if again == math.MaxUint32 {
			return 0, c.silent()
		}
		if again == high {
			return uint64(high)<<32 | uint64(low), nil
		}
		high = again
	}
	return 0, c.lose(errors.New("the high half of a counter changes with every read"))
}
