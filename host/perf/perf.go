// Package perf measures writes, reads, sends and atomics between two open endpoints, and
// verifies every byte that they move. It takes all its time from the cards, which must be
// in this process and share a clock.
package perf

import (
	"context"

	"github.com/uetnic/uetnic/host/uet"
	"github.com/uetnic/uetnic/internal/measure"
)

type (
	// Config describes a run.
	Config = measure.Config
	// An Op is what a run's messages are.
	Op = measure.Op
	// A Result is what a run measured.
	Result = measure.Result
	// Latency is the time from posting a message until all its bytes are in the memory that they go to.
	Latency = measure.Latency
	// A Stage is one step of a message's way, as the cards' traces saw it.
	Stage = measure.Stage
)

// The operations.
const (
	Write  = measure.Write
	Read   = measure.Read
	Send   = measure.Send   // tagged, into receives that are posted beforehand
	Atomic = measure.Atomic // fetch-adds of 1 on one word, whose Size is 4 or 8
)

// MaxSize is the longest message, and the longest payload.
const MaxSize = measure.MaxSize

// ErrCorrupt is wrapped by the error of a run that found a wrong byte, value or order.
var ErrCorrupt = measure.ErrCorrupt

// Run has a start messages toward b, and under Bidir b toward a too. It connects
// the endpoints and opens their PDCs before it starts the clock.
//
// The endpoints must be of one job and have nothing in flight. After an error
// the result holds what is known, and the caller should close the cards.
func Run(ctx context.Context, a, b *uet.Endpoint, cfg Config) (Result, error) {
	return measure.Run(ctx, a, b, cfg)
}

// Overheads returns the bytes that a link carries beside the payload of each packet of a RUD write,
// and for an ACK without a response. Both count the preamble, FCS and gap.
func Overheads(network uet.Network, ipv6 bool, protection uet.Protection, algorithm uet.Algorithm) (write, ack int) {
	return measure.Overheads(network, ipv6, protection, algorithm)
}
