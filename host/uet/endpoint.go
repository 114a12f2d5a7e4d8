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

const defaultDepth = 512

// EndpointConfig describes an endpoint. A size left at zero takes its default.
type EndpointConfig struct {
	JobID      uint32 // 24 bits; an endpoint takes requests only from its own job
	Rank       uint32 // its identity in the requests that it sends
	Service    bool   // it also takes requests from Absolute peers of any job
	Replayable bool   // it may use and serve RUDI and UUD under TSS, although they can be replayed

	Depth         int // operations in flight, receives aside; 512, or all that a smaller card has
	MaxReceives   int // receives posted and not yet polled; 65,536
	EagerLimit    int // the longest send that travels whole; 16 KiB
	MaxUnexpected int // bytes that messages may cost while they wait for a Receive; 64 MiB
	InboxEvents   int // packets that the card can hand over between polls: a power of two from 4 to 32,768; 1,024
	InboxBytes    int // and their bytes: a power of two from 16 KiB to 2 MiB; 1 MiB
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

// InFlight counts the operations, receives aside, that have not ended or whose completions have yet to be polled.
func (e *Endpoint) InFlight() int { return e.queue.InFlight() }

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
		work[i] = driver.Work{Data: w.Data, RemoteKey: uint64(w.Key), RemoteOffset: w.Offset, Tag: w.Context}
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
// It does not wait. Its error is about the card, never about one operation.
//
// Poll also does the host's share of the work: it matches messages, answers large
// sends, frees the slots of silent operations and starts fenced ones. done may be nil.
func (e *Endpoint) Poll(done []Completion) (int, error) {
	n, err := e.queue.Poll(e.done[:min(len(done), len(e.done))])
	for i, c := range e.done[:n] {
		done[i] = Completion{Context: c.Tag}
		if c.Outcome != driver.OutcomeOK {
			peer := e.peers[slices.IndexFunc(e.peers, func(p *Peer) bool { return p.route == c.Route })]
			done[i].Err = newOpError(peer.address, c)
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

// Close closes the endpoint with its peers and regions. Operations that have not
// completed, receives too, are cancelled. Poll still returns their completions, and then [ErrClosed].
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
