package wiring

import (
	"math"
	"time"
)

// The sizes on the wire from which the default queues are derived. They are htsim's.
const (
	QueueUnit = 4160 // a full packet
	AckUnit   = 64
)

// Queues are the default sizes of an output's data queue, in bytes.
type Queues struct {
	Trimming, Dropping int // what it holds if it trims, and if it drops
	MarkFrom, MarkTo   int
}

// DefaultQueues derives them from the hosts' rate, and the round trip of a QueueUnit and an AckUnit.
func DefaultQueues(gbps float64, roundTrip time.Duration) Queues {
	packets := int(math.Ceil(float64(roundTrip) * gbps / 8 / QueueUnit))
	return Queues{
		Trimming: packets * QueueUnit, Dropping: 5 * packets * QueueUnit,
		MarkFrom: (packets + 4) / 5 * QueueUnit, MarkTo: (4*packets + 4) / 5 * QueueUnit,
	}
}

// Slowed returns what a queue holds on a link at a fraction of its speed.
func Slowed(queue int, speed float64) int {
	if speed == 1 {
		return queue
	}
	return max(1, int(float64(queue)*speed)/QueueUnit*QueueUnit)
}

// dataPerTrimmed leaves trimmed packets a quarter of a link for which data waits too.
const dataPerTrimmed = 3

// A TrimShare keeps an output's trimmed packets from starving its data. Each draws a resend that may be trimmed
// again, so those of enough senders would fill the link for good. The zero value has its whole burst.
type TrimShare struct{ owed int } // bytes, to data

// IsSpent reports whether trimmed packets are a burst of so many bytes beyond their share, and so must let data pass.
func (s *TrimShare) IsSpent(burst int) bool { return s.owed >= dataPerTrimmed*burst }

// SentTrimmed counts a trimmed packet. What it takes of an otherwise idle link runs up no lasting debt.
func (s *TrimShare) SentTrimmed(bytes, burst int) {
	if !s.IsSpent(burst) {
		s.owed += dataPerTrimmed * bytes
	}
}

// SentData counts a data packet.
func (s *TrimShare) SentData(bytes int) { s.owed = max(0, s.owed-bytes) }
