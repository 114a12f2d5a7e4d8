package vfio

import (
	"sync"
	"time"
)

// A simulatedClock reads the nanoseconds that a simulated shell counts.
type simulatedClock struct {
	read func(offset uint32) uint32 // within the clock's block

	mu     sync.Mutex
	last   time.Duration
	lastAt time.Time
}

// now never goes back. Once the card stops answering it goes on by the wall clock, so that waits still end.
func (c *simulatedClock) now() time.Duration {
	c.mu.Lock()
	defer c.mu.Unlock()
	wall := time.Now()
	if t, ok := c.sample(); ok {
		c.last = max(c.last, t)
	} else if !c.lastAt.IsZero() {
		c.last += wall.Sub(c.lastAt)
	}
	c.lastAt = wall
	return c.last
}

func (c *simulatedClock) sample() (t time.Duration, ok bool) {
	// Reads are slow, and the high word changes only every 4 s: that of the last sample is the first guess.
	high := uint32(c.last >> 32)
	for range 4 {
		low, again := c.read(clockLow), c.read(clockHigh)
		if again == allOnes {
			break
		}
		if again == high {
			return time.Duration(high)<<32 | time.Duration(low), true
		}
		high = again
	}
	return 0, false
}
