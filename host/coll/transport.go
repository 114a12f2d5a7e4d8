package coll

import (
	"context"
	"time"
)

// A transport is what the collectives need of a [stripe.Group].
type transport interface {
	// expose lets the other ranks write mem, and waits until it knows how to write theirs.
	expose(ctx context.Context, mem []byte, drive driver) error
	// write posts as many as there is room for. Their bytes land in any order, once each.
	write(writes []write) (int, error)
	// poll returns events, which are valid until the next poll.
	poll() ([]event, error)
	// wait returns when a card may have written host memory, or at the deadline.
	wait(deadline time.Duration) error
	// settled reports whether all writes have completed, and other ranks have been told of theirs.
	settled() bool
	now() time.Duration
	// withdraw takes the memory back, and cancels the writes that are in flight.
	withdraw() error
}

// A driver is [Comm.drive].
type driver func(ctx context.Context, turn func() (moved, done bool), waitsFor func() string) error

// A write goes from this rank's memory to another's.
type write struct {
	rank, offset int
	data         []byte
	notice       notice
	notify       bool
	kind, buffer uint8 // these come back with its completion
}

// The kinds of write.
const (
	forData = iota
	forLetter
	forCredit
	kinds
)

// An event is another rank's notice, or the completion of a write.
type event struct {
	notified bool
	rank     int
	notice   notice

	kind, buffer uint8
	err          error
}
