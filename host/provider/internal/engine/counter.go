package engine

import (
	"time"

	"github.com/uetnic/uetnic/host/provider/internal/fi"
)

// A Counter counts the operations that have succeeded, and those that have failed.
type Counter struct {
	child
	counts [2]uint64
}

// An Outcome is one of a counter's two counts.
type Outcome int

// The outcomes.
const (
	Succeeded Outcome = iota
	Failed
)

// OpenCounter returns a counter at zero.
func (d *Domain) OpenCounter() *Counter { return &Counter{child: d.adopt()} }

func (c *Counter) count(err error) {
	switch {
	case c == nil:
	case err == nil:
		c.counts[Succeeded]++
	default:
		c.counts[Failed]++
	}
}

// Read makes progress, and returns a count.
func (c *Counter) Read(o Outcome) (n uint64) {
	_ = c.domain.locked(func() error { c.domain.dev.progress(); n = c.counts[o]; return nil }) // a panic has been told
	return n
}

// Add adds to a count.
func (c *Counter) Add(o Outcome, n uint64) error {
	return c.domain.locked(func() error { c.counts[o] += n; return nil })
}

// Set replaces a count.
func (c *Counter) Set(o Outcome, n uint64) error {
	return c.domain.locked(func() error { c.counts[o] = n; return nil })
}

// Wait returns once threshold operations have succeeded. It gives [fi.EAVAIL] if one fails first.
func (c *Counter) Wait(threshold uint64, timeout time.Duration) error {
	return c.domain.locked(func() error {
		dev, failures := c.domain.dev, c.counts[Failed]
		dev.await(timeout, func() bool { return c.counts[Succeeded] >= threshold || c.counts[Failed] != failures })
		switch {
		case c.counts[Succeeded] >= threshold:
			return nil
		case c.counts[Failed] != failures:
			return fi.EAVAIL
		case dev.failed != nil:
			return fi.EIO
		}
		return fi.ETIMEDOUT
	})
}
