// Package measure does the work of package perf, which shows users a part of it. [Run] drives two
// endpoints that are in this process and share a clock, and a [Host] one of two that do not.
package measure

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/uetnic/uetnic/driver"
	"github.com/uetnic/uetnic/host/uet"
	"github.com/uetnic/uetnic/internal/units"
)

// MaxSize is the longest message, and the longest payload.
const MaxSize = units.GiB

// An Op is what a run's messages are.
type Op uint8

// The operations.
const (
	Write Op = iota
	Read
	Send   // tagged, into receives that are posted beforehand
	Atomic // fetch-adds of 1 on one word, whose Size is 4 or 8
)

// String returns the name in lower case.
func (o Op) String() string {
	if o > Atomic {
		return fmt.Sprintf("operation %d", uint8(o))
	}
	return [...]string{"write", "read", "send", "atomic"}[o]
}

// Config describes a run.
type Config struct {
	Op       Op
	Mode     uet.Mode // RUD, ROD, or for writes and reads RUDI, which under TSS needs Replayable endpoints
	Size     int      // bytes in a message
	Iters    int      // messages each way; 0 chooses enough for a steady figure
	Depth    int      // messages in flight each way; 0 means the endpoints' depth, and 1 measures latency
	PDCs     int      // connections that the messages take in turn; 0 means 1
	Bidir    bool     // both endpoints start messages
	RateGbps float64  // limit on the payload each way; 0 for none
	Offset   int      // of both buffers from their alignment, below 4,096
	Seed     uint64   // of the messages' content

	// Rotate, unless 0, is how often the keys of both endpoints' domains are rotated while the run is timed.
	// The domains must have no other members.
	Rotate time.Duration

	// EagerLimit is that of both endpoints, as in [uet.EndpointConfig]. It decides the ceiling of sends.
	EagerLimit int

	// Payload, unless nil, is sent once in place of generated content: in
	// messages of Size bytes, or in one if Size is 0. Iters must be 0.
	Payload []byte

	// Bulk opens one more endpoint on each card. While the run is timed, the first writes to the second
	// at line rate, and each of the run's messages follows a random pause. Depth must be 1.
	Bulk bool

	// Breakdown fills in [Result.Stages] from the cards' traces. It sends one more message, after the run.
	Breakdown bool

	// Each of these may be nil. The clock runs from Started to Stopped.
	Started, Stopped func()
	Progress         func(arrived, total int64) // in bytes, or in messages if those are empty
}

// A Result is what a run measured. Under Bidir, all but the latencies and
// counters is of the slower direction.
type Result struct {
	Verified bool // every message arrived intact, and nothing else changed

	Size      int
	Depth     int // in flight at most; large messages are limited by memory
	Messages  int
	Bytes     int64
	Elapsed   time.Duration // from the first post to the last completion
	Rotations int           // of the keys, in that time

	GoodputGbps float64
	CeilingGbps float64 // what the link allows for such messages
	MmsgPerSec  float64
	Latency     Latency
	BulkGbps    float64 // the goodput of the bulk flow beside the run
	Stages      []Stage // under Breakdown

	Counters [2]driver.Counters // what each card counted after the warm-up
	Received []byte             // the payload, from the memory that it was moved to
}

func (r *Result) setRates() {
	ns := float64(max(r.Elapsed.Nanoseconds(), 1))
	r.GoodputGbps, r.MmsgPerSec = 8*float64(r.Bytes)/ns, 1e3*float64(r.Messages)/ns
}

// Latency is the time from posting a message until all its bytes are in the memory
// that they go to. For a send it ends at the completion of the receive, and for an
// atomic or an empty message at its own.
type Latency struct{ P50, P99, Max time.Duration }

// Validate refuses what makes no sense on any card.
func (c Config) Validate() error {
	const maxIters = 1<<31 - 1
	switch {
	case c.Size < 0 || c.Size > MaxSize:
		return fmt.Errorf("size is %d bytes; it must be from 0 to %s", c.Size, units.FormatSize(MaxSize))
	case len(c.Payload) > MaxSize:
		return fmt.Errorf("the payload is longer than the limit of %s", units.FormatSize(MaxSize))
	case c.Iters < 0 || c.Iters > maxIters:
		return fmt.Errorf("iters is %d; it must be from 1 to %d", c.Iters, maxIters)
	case c.Payload != nil && c.Iters != 0:
		return errors.New("a payload is sent once, so it takes no iters")
	case c.Depth < 0:
		return fmt.Errorf("depth is %d; it must be at least 1", c.Depth)
	case c.PDCs < 0:
		return fmt.Errorf("pdcs is %d; it must be at least 1", c.PDCs)
	case c.Bulk && (c.Depth != 1 || c.Bidir):
		return errors.New("beside a bulk flow a run measures latency, so its depth must be 1, one way")
	case c.Rotate < 0:
		return fmt.Errorf("rotate is %v; it must be more than 0", c.Rotate)
	case !(c.RateGbps >= 0):
		return fmt.Errorf("rate is %v Gb/s; it must be more than 0", c.RateGbps)
	case c.Offset < 0 || c.Offset >= driver.PageSize:
		return fmt.Errorf("offset is %d; it must be from 0 to %d", c.Offset, driver.PageSize-1)
	}
	return c.validateOp()
}

// ValidateOn is Validate, and also refuses what makes no sense on cards with that protection and timing.
func (c Config) ValidateOn(protection uet.Protection, timing driver.Timing) error {
	switch err, least := c.Validate(), 4*timing.BaseRoundTrip(); {
	case err != nil || c.Rotate == 0:
		return err
	case protection != uet.TSS:
		return errors.New("without TSS there are no keys to rotate")
	case c.Rotate < least:
		return fmt.Errorf("rotate is %v; it must be at least %v, four base round trips, so that each key's packets can arrive", c.Rotate, least)
	}
	return nil
}

func (c Config) validateOp() error {
	switch {
	case c.Op > Atomic:
		return fmt.Errorf("there is no %v", c.Op)
	case c.Mode != uet.RUD && c.Mode != uet.ROD && c.Mode != uet.RUDI:
		return errors.New("the mode must be RUD, ROD or RUDI: a run cannot verify what may be lost")
	case c.Mode == uet.RUDI && c.Op != Write && c.Op != Read:
		return fmt.Errorf("RUDI may deliver a message twice, so it takes only write and read, not %v", c.Op)
	case c.Mode == uet.RUDI && c.PDCs > 1:
		return fmt.Errorf("pdcs is %d, but RUDI has no PDCs", c.PDCs)
	case c.Op != Atomic:
		return nil
	case c.Payload != nil:
		return errors.New("an atomic adds to one word, so it takes no payload")
	case c.RateGbps != 0:
		return errors.New("an atomic has no payload to pace, so it takes no rate")
	case c.Size != 4 && c.Size != 8:
		return fmt.Errorf("size is %d bytes; that of an atomic must be 4 or 8", c.Size)
	case c.Offset%c.Size != 0:
		return fmt.Errorf("offset is %d; that of an atomic must be a multiple of its size, %d", c.Offset, c.Size)
	}
	return nil
}

// plan fills in the defaults, and limits Depth to the buffers that fit.
func (c Config) plan(depth int, linkGbps float64) Config {
	const footprint = 64 * units.MiB // of all buffers, unless that leaves fewer than two messages in flight
	c.PDCs, c.Depth = max(c.PDCs, 1), min(cmp.Or(c.Depth, depth), depth)
	switch {
	case c.Payload != nil:
		c.Size = min(cmp.Or(c.Size, len(c.Payload)), len(c.Payload))
		c.Iters = max(1, divideUp(len(c.Payload), c.Size))
	case c.Iters == 0:
		c.Iters = c.defaultIters(linkGbps)
	}
	fit := footprint / (2 * c.directions()) / max(c.Size, 1)
	if c.Size <= footprint/2 {
		fit = max(fit, 2) // one arrives while the other's ACK returns
	}
	c.Depth = max(1, min(c.Depth, c.Iters, fit))
	return c
}

// defaultIters aims at 1.4 ms of traffic, of which starting and draining take under 0.5%.
func (c Config) defaultIters(linkGbps float64) int {
	const (
		bytesAt100G  = 16 * units.MiB
		leastBytes   = 2 * units.MiB // so that the pacer's burst is under 0.5% too
		mostMessages = 8000
		mostRounds   = 256 // of Depth messages, each of which takes a round trip
	)
	gbps := min(cmp.Or(c.RateGbps, linkGbps), linkGbps)
	bytes := max(leastBytes, int(bytesAt100G*gbps/100))
	return min(divideUp(bytes, c.Size), mostMessages, mostRounds*c.Depth)
}

func (c Config) directions() int {
	if c.Bidir {
		return 2
	}
	return 1
}

func divideUp(n, by int) int {
	by = max(by, 1)
	return (n + by - 1) / by
}
