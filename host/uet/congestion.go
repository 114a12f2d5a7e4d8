package uet

import (
	"fmt"

	"github.com/uetnic/uetnic/driver"
)

// Congestion is how a card shares the fabric with others. Its zero value is NSCC and recycled paths, on a fabric that trims.
type Congestion = driver.Congestion

// An Algorithm is how a card decides what it may have in flight. [Window] and [RateLimit] stay the ceiling under each.
type Algorithm = driver.Algorithm

// The algorithms. RCCC and Both need a card with RCCC at each end.
const (
	NSCC  = driver.NSCC  // the window follows delay, ECN marks and trims; the default
	RCCC  = driver.RCCC  // the receiver grants credit, within a fixed window
	Both  = driver.Both  // a packet needs NSCC's window and the receiver's credit
	Fixed = driver.Fixed // a fixed window
)

// A Spraying is how a card spreads packets over the fabric's paths. ROD keeps to one path under each.
type Spraying = driver.Spraying

// The ways to spray.
const (
	Recycle    = driver.Recycle    // prefer the paths whose packets came back unmarked; the default
	Oblivious  = driver.Oblivious  // use all paths evenly, whatever comes back
	SinglePath = driver.SinglePath // keep each peer to one path
)

// ParseAlgorithm reads nscc, rccc, both or fixed, in either case.
func ParseAlgorithm(name string) (Algorithm, error) { return driver.ParseAlgorithm(name) }

// ParseSpraying reads recycle, oblivious or single, in either case.
func ParseSpraying(name string) (Spraying, error) { return driver.ParseSpraying(name) }

// Congestion returns the congestion control in force.
func (c *Card) Congestion() Congestion { return c.dev.Congestion() }

// Window reads the card's present window toward the peer's card, in bytes with headers.
// It reads a register, which takes a microsecond or two.
func (p *Peer) Window() (int, error) {
	if p.closed || p.endpoint.closed {
		return 0, fmt.Errorf("the peer %v is %w", p.address, ErrClosed)
	}
	return p.link.remote.destination.Window()
}
