package uet

import (
	"errors"

	"github.com/uetnic/uetnic/driver"
)

// A Mode is how a Peer delivers.
type Mode = driver.Mode

// The delivery modes. Under TSS the last two can be replayed, so both endpoints must be Replayable.
const (
	RUD  = driver.RUD  // exactly once, in any order; the default
	ROD  = driver.ROD  // exactly once, in the order posted
	RUDI = driver.RUDI // at least once: reads, and writes without immediate data, of Idempotent regions
	UUD  = driver.UUD  // at most one try: untagged sends of at most one MTU
)

// An Option changes what [Endpoint.Connect] makes.
type Option func(*peerOptions) error

type peerOptions struct {
	mode                          Mode
	compact, absolute, deferrable bool
	limits                        driver.Limits
}

// Delivery chooses the peer's mode.
func Delivery(mode Mode) Option {
	return func(o *peerOptions) error { o.mode = mode; return nil }
}

// Compact sends small and medium headers where an operation of one packet allows them.
func Compact() Option {
	return func(o *peerOptions) error { o.compact = true; return nil }
}

// Absolute uses absolute addressing, which reaches a Service endpoint of any job.
// A service cannot answer another job, so sends of any length travel whole, and tagged atomics are refused.
func Absolute() Option {
	return func(o *peerOptions) error { o.absolute = true; return nil }
}

// Deferrable makes sends above the EagerLimit deferrable sends, which this side
// sends again when the target is ready. By default the target reads them, by rendezvous.
func Deferrable() Option {
	return func(o *peerOptions) error { o.deferrable = true; return nil }
}

// RateLimit paces the payload to so many Gb/s. By default only the link limits it.
// It governs all that this card sends to the peer's card, from any endpoint.
func RateLimit(gbps float64) Option {
	return func(o *peerOptions) error {
		if gbps == 0 {
			return errors.New("a rate limit of 0 could never send")
		}
		o.limits.RateGbps = gbps
		return nil
	}
}

// Window limits the bytes in flight to the peer's card, from any endpoint, headers
// included. By default it is what the link carries in 1.5 base round trips. NSCC works below it.
func Window(bytes int) Option {
	return func(o *peerOptions) error { o.limits.Window = bytes; return nil }
}
