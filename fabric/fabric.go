// Package fabric simulates the network between cards as discrete events. It
// sees only the bytes on the wire, and the same seed gives the same run.
//
// Nothing here is safe for concurrent use.
package fabric

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"time"
)

// The default link.
const (
	DefaultGbps    = 100
	DefaultLatency = 300 * time.Nanosecond // MAC, FEC and cable, one way
)

// FrameOverhead is what a frame costs beyond its bytes: preamble, FCS and gap.
const FrameOverhead = 24

// maxDelay bounds latencies and delays, so that sums of times cannot overflow.
const maxDelay = 10 * time.Second

// A Frame is an Ethernet frame without preamble or FCS. A Frame that the fabric
// passes to a function is valid only until that returns.
type Frame struct {
	Bytes  []byte
	At     Time // when its first byte leaves or, for a Receiver, arrives
	BadFCS bool
}

// A Receiver is the port at the end of a channel.
type Receiver interface {
	// Receive announces a frame one link latency before its first byte arrives.
	// Frames come in order of arrival and never overlap on the wire.
	Receive(f *Frame)
}

// A Network holds links and the clock that they share.
type Network struct {
	Scheduler

	// Tap, if set, sees every frame as its first byte leaves a station, before
	// filters and faults. It must not change or keep the frame.
	Tap func(at time.Duration, frame []byte)

	seed      uint64
	streams   uint64 // of random numbers
	lookAhead Time
	spare     []*flight
}

// New returns an empty network whose faults follow seed.
func New(seed uint64) *Network { return &Network{seed: seed, lookAhead: Never} }

// newRandom returns a stream of its own that follows the seed.
func (n *Network) newRandom() *rand.Rand {
	n.streams++
	return rand.New(rand.NewPCG(n.seed, n.streams*0x9e3779b97f4a7c15))
}

// LookAhead returns the least latency of any station's link, or Never without one.
// Nothing that is sent at time t can reach a receiver before t plus this.
func (n *Network) LookAhead() Time { return n.lookAhead }

// LinkConfig describes a link. Its zero value is the default link, faultless.
type LinkConfig struct {
	Gbps    float64       // 0 means DefaultGbps
	Latency time.Duration // one way; 0 means DefaultLatency
	Faults  Faults        // of each direction
	Classes Classes       // the zero value means the defaults
}

// A Link is a cable: a channel each way.
type Link struct{ AtoB, BtoA *Channel }

// Connect joins two ports.
func (n *Network) Connect(a, b Receiver, cfg LinkConfig) (*Link, error) {
	gbps, latency := cmp.Or(cfg.Gbps, DefaultGbps), cmp.Or(cfg.Latency, DefaultLatency)
	if !(gbps >= 0.001 && gbps <= maxGbps) {
		return nil, fmt.Errorf("link rate is %v Gb/s; it must be from 0.001 to %d", gbps, maxGbps)
	}
	if latency < 0 || latency > maxDelay {
		return nil, fmt.Errorf("link latency is %v; it must be positive and at most %v", latency, maxDelay)
	}
	if err := cmp.Or(cfg.Faults.Validate(), cfg.Classes.Validate()); err != nil {
		return nil, err
	}
	n.lookAhead = min(n.lookAhead, TimeOf(latency))
	channel := func(to Receiver) *Channel {
		return &Channel{
			net: n, to: to, gbps: gbps, latency: TimeOf(latency), faults: cfg.Faults, classes: cfg.Classes.orDefault(),
			random: n.newRandom(),
		}
	}
	return &Link{AtoB: channel(b), BtoA: channel(a)}, nil
}

// Counts returns the sum over both directions.
func (l *Link) Counts() Counts {
	a, b := l.AtoB.counts, l.BtoA.counts
	return Counts{
		Frames: a.Frames + b.Frames, Bytes: a.Bytes + b.Bytes,
		Lost: a.Lost + b.Lost, Corrupted: a.Corrupted + b.Corrupted, Trimmed: a.Trimmed + b.Trimmed,
		Duplicated: a.Duplicated + b.Duplicated, Reordered: a.Reordered + b.Reordered,
		DataFrames: a.DataFrames + b.DataFrames, DataLost: a.DataLost + b.DataLost,
	}
}
