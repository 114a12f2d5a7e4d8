package uet

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/uetnic/uetnic/driver"
)

// Sizes of a write, in bytes.
const (
	MaxInline = driver.MaxInline  // up to this, data is copied when posted and needs no Region
	MaxWrite  = driver.MaxMessage // 4 GiB - 1
)

const defaultDepth = 512

// EndpointConfig describes an endpoint.
type EndpointConfig struct {
	JobID uint32 // 24 bits; an endpoint takes writes only from its own job
	Rank  uint32 // its identity in the requests that it sends
	Depth int    // writes in flight; 0 means 512, or all that a smaller card has
}

// An Endpoint posts writes and owns the memory that peers write.
type Endpoint struct {
	card    *Card
	queue   *driver.Queue
	peers   []*Peer
	regions []*Region

	// Scratch space, so that posting and polling allocate nothing.
	work []driver.Work
	done []driver.Completion
}

// OpenEndpoint opens an endpoint.
func (c *Card) OpenEndpoint(cfg EndpointConfig) (*Endpoint, error) {
	depth := cmp.Or(cfg.Depth, min(defaultDepth, int(c.Info().WorkSlots)))
	q, err := c.dev.OpenQueue(driver.QueueConfig{JobID: cfg.JobID, Initiator: cfg.Rank, Depth: depth, Domain: c.domain})
	if err != nil {
		return nil, fmt.Errorf("open an endpoint: %w", err)
	}
	return &Endpoint{card: c, queue: q, work: make([]driver.Work, depth+1), done: make([]driver.Completion, depth)}, nil
}

// Card returns the endpoint's card.
func (e *Endpoint) Card() *Card { return e.card }

// Address returns what peers connect to.
func (e *Endpoint) Address() Address {
	return Address{IP: e.card.ip, MAC: e.card.mac, PID: uint16(e.queue.PID())}
}

// Depth is the most writes that may be in flight.
func (e *Endpoint) Depth() int { return len(e.done) }

// InFlight counts the writes whose completions have yet to be polled.
func (e *Endpoint) InFlight() int { return e.queue.InFlight() }

// A Write copies bytes into a peer's region.
type Write struct {
	To     *Peer
	Data   []byte  // of any alignment, from 0 to MaxWrite bytes
	From   *Region // holds Data; not needed up to MaxInline bytes
	Key    Key     // of the peer's region
	Offset uint64  // in the peer's region
	Tag    uint64  // the caller's own; it comes back in the completion
}

// A Completion ends one write.
type Completion struct {
	Tag uint64
	Err error // nil if all the bytes are in the target's memory; else a *WriteError
}

// Write posts writes with one doorbell and reports how many. If that is not all,
// the error is about the next one; [ErrAgain] means only that it must wait for a
// completion to be polled.
//
// Each write posted gets one completion. Writes arrive and complete in any
// order. Data longer than MaxInline must not change until its completion.
func (e *Endpoint) Write(writes ...Write) (int, error) {
	work := e.work[:min(len(writes), e.Depth()-e.InFlight()+1)] // one too many draws ErrAgain
	for i := range work {
		w := &writes[i]
		work[i] = driver.Work{Data: w.Data, RemoteKey: uint64(w.Key), RemoteOffset: w.Offset, Tag: w.Tag}
		if w.To != nil {
			work[i].Route = w.To.route
		}
		if w.From != nil {
			work[i].Memory = w.From.memory
		}
	}
	n, err := e.queue.Post(work)
	clear(work)
	return n, err
}

// Poll fills done with the completions that are ready, and reports how many.
// It does not wait. Its error is about the card, never about one write.
func (e *Endpoint) Poll(done []Completion) (int, error) {
	n, err := e.queue.Poll(e.done[:min(len(done), len(e.done))])
	for i, c := range e.done[:n] {
		done[i] = Completion{Tag: c.Tag}
		if c.Outcome != driver.OutcomeOK {
			peer := e.peers[slices.IndexFunc(e.peers, func(p *Peer) bool { return p.route == c.Route })]
			done[i].Err = newWriteError(peer.address, c)
		}
	}
	return n, err
}

// Wait is Poll, but waits for at least one completion. After timeout, by the
// card's clock, it returns [ErrDeadline], and the writes stay in flight.
func (e *Endpoint) Wait(done []Completion, timeout time.Duration) (int, error) {
	now := e.card.Now()
	deadline := now + min(timeout, math.MaxInt64-now)
	for {
		late := e.card.Now() >= deadline
		switch n, err := e.Poll(done); {
		case n > 0 || err != nil:
			return n, err
		case len(done) == 0:
			return 0, errors.New("a wait needs room for at least one completion")
		case e.InFlight() == 0:
			return 0, errors.New("there is nothing to wait for: no write is in flight")
		case late:
			return 0, ErrDeadline
		}
		if err := e.card.Wait(deadline); err != nil {
			return 0, err
		}
	}
}

// Close closes the endpoint with its peers and regions. While writes are in
// flight it returns [ErrBusy]; only [Card.Close] abandons those.
func (e *Endpoint) Close() error {
	if err := e.queue.Idle(); err != nil {
		return err
	}
	for len(e.regions) > 0 {
		if err := e.regions[len(e.regions)-1].Deregister(); err != nil {
			return err
		}
	}
	for len(e.peers) > 0 {
		if err := e.peers[len(e.peers)-1].Close(); err != nil {
			return err
		}
	}
	return e.queue.Close()
}
