package uet

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/uetnic/uetnic/driver"
	"github.com/uetnic/uetnic/host/internal/fifo"
	"github.com/uetnic/uetnic/internal/share"
)

// DefaultEagerLimit is the [EndpointConfig.EagerLimit] of an endpoint that sets none.
const DefaultEagerLimit = 16 << 10

const (
	defaultMaxReceives   = 1 << 16
	defaultMaxUnexpected = 64 << 20

	// maxParked bounds the operations that wait for other hosts and so do not count against the depth.
	maxParked = 1 << 16
)

// defaultDepth leaves room for four endpoints, on all but the smallest cards. 512 small operations fill a link of 100 Gb/s.
func defaultDepth(workSlots int) int { return min(max(workSlots/4, 32), 512, workSlots) }

// EndpointConfig describes an endpoint. A size left at zero takes its default.
type EndpointConfig struct {
	JobID      uint32  // 24 bits; an endpoint takes requests only from its own job
	Rank       uint32  // its identity in the requests that it sends
	Service    bool    // it also takes requests from Absolute peers of any job
	Replayable bool    // it may use and serve RUDI and UUD under TSS, although they can be replayed
	Domain     *Domain // the secure domain of all its packets; nil means the card's first

	Depth         int // operations in flight, receives aside; a quarter of the card's work slots, from 32 to 512
	MaxReceives   int // receives posted and not yet polled; 65,536
	EagerLimit    int // the longest send that travels whole, as those up to MaxInline always do; 16 KiB
	MaxUnexpected int // bytes that messages may cost while they wait for a Receive; 64 MiB
	InboxEvents   int // packets that the card can hand over between polls: a power of two from 4 to 32,768; 1,024
	InboxBytes    int // and their bytes: a power of two from 16 KiB to 2 MiB; 1 MiB
}

// An Endpoint posts operations, receives messages, and owns the memory that peers reach.
type Endpoint struct {
	card    *Card
	queue   *driver.Queue
	cfg     EndpointConfig // with its defaults filled in
	mtu     int
	closed  bool
	peers   []*Peer
	regions []*Region

	operations []*operation // by index
	free       []*operation
	serial     uint64
	charged    [charges]int
	depth      share.Pool
	watched    []*Peer                // those with waiting work
	ready      fifo.Queue[*operation] // completions to be polled
	done       []driver.Completion    // scratch space
	keySpent   bool                   // when its work last timed out

	receiver
	talks
	stats Stats
}

// OpenEndpoint opens an endpoint.
func (c *Card) OpenEndpoint(cfg EndpointConfig) (*Endpoint, error) {
	e, err := c.openEndpoint(cfg)
	if err != nil {
		return nil, fmt.Errorf("open an endpoint: %w", err)
	}
	c.endpoints = append(c.endpoints, e)
	return e, nil
}

func (c *Card) openEndpoint(cfg EndpointConfig) (*Endpoint, error) {
	if min(cfg.MaxReceives, cfg.EagerLimit, cfg.MaxUnexpected) < 0 {
		return nil, fmt.Errorf("MaxReceives is %d, EagerLimit %d and MaxUnexpected %d; none may be negative", cfg.MaxReceives, cfg.EagerLimit, cfg.MaxUnexpected)
	}
	cfg.Depth = cmp.Or(cfg.Depth, defaultDepth(int(c.info.WorkSlots)))
	cfg.MaxReceives = cmp.Or(cfg.MaxReceives, defaultMaxReceives)
	cfg.EagerLimit = cmp.Or(cfg.EagerLimit, DefaultEagerLimit)
	cfg.MaxUnexpected = cmp.Or(cfg.MaxUnexpected, defaultMaxUnexpected)
	cfg.InboxEvents = cmp.Or(cfg.InboxEvents, driver.DefaultInboxEvents)
	cfg.InboxBytes = cmp.Or(cfg.InboxBytes, driver.DefaultInboxBytes)
	var domain *driver.Domain
	if cfg.Domain = cmp.Or(cfg.Domain, c.first); cfg.Domain != nil {
		domain = cfg.Domain.dev
	}
	random, err := c.random()
	if err != nil {
		return nil, err
	}
	q, err := c.dev.OpenQueue(driver.QueueConfig{
		JobID: cfg.JobID, Initiator: cfg.Rank, Domain: domain, Service: cfg.Service, Replayable: cfg.Replayable,
		Depth: cfg.Depth, Reserve: true, InboxEvents: cfg.InboxEvents, InboxBytes: cfg.InboxBytes,
	})
	if err != nil {
		return nil, err
	}
	e := &Endpoint{
		card: c, queue: q, cfg: cfg, mtu: c.Network().MTU, depth: share.Pool{Size: cfg.Depth},
		done: make([]driver.Completion, 2*cfg.Depth), talks: newTalks(uint32(random)),
	}
	e.sorter.MTU, e.arriving = e.mtu, map[messageName]*message{}
	e.ready.Grow(cfg.Depth)
	for range cfg.Depth {
		e.grow()
	}
	return e, nil
}

// Card returns the endpoint's card.
func (e *Endpoint) Card() *Card { return e.card }

// Address returns what peers connect to.
func (e *Endpoint) Address() Address {
	return Address{IP: e.card.ip, MAC: e.card.mac, PID: uint16(e.queue.PID())}
}

// Depth is the most operations that may be in flight, beside receives and those that wait for a match.
func (e *Endpoint) Depth() int { return e.cfg.Depth }

// InFlight counts the operations, receives aside, that have not ended or whose completions have yet to be polled.
func (e *Endpoint) InFlight() int { return e.charged[chargeDepth] + e.charged[chargeParked] }

// Stats are an endpoint's counts, kept by the host.
type Stats struct {
	Receives        int // posted and not yet polled
	Waiting         int // sends and tagged atomics that wait for their targets' hosts
	Unexpected      int // messages that wait for a Receive
	UnexpectedBytes int // what they cost

	Stalled bool   // they have reached MaxUnexpected, and the next in the inbox matches no Receive
	Stalls  uint64 // times that came to pass
	Ignored uint64 // events that made no sense, or were for an operation that had ended
}

// Stats returns the endpoint's counts.
func (e *Endpoint) Stats() Stats {
	s := e.stats
	s.Receives, s.Waiting = e.charged[chargeReceive], len(e.tokens)-len(e.restarts)
	return s
}

var errEndpointClosed = fmt.Errorf("the endpoint is %w", ErrClosed)

func (e *Endpoint) err() error {
	if err := e.queue.Err(); err != nil || !e.closed {
		return err
	}
	return errEndpointClosed
}

// Poll fills done with the completions that are ready, and reports how many.
// It does not wait for the network. Its error is about the card, never about one operation.
//
// Poll also does the host's share of the work: it matches messages, answers large
// sends, frees the room of silent operations and starts fenced ones. Now and then it
// looks for alarms; see [Config.OnAlarm]. done may be nil.
//
// When the card is lost, all that is pending completes with [ErrLost], which Poll then returns.
func (e *Endpoint) Poll(done []Completion) (int, error) {
	_ = e.card.lookIfDue() // a failure loses the card, which e.err reports
	if e.err() == nil {
		e.reap()
		e.drain()
		e.passRoutes()
		e.mourn()
		e.sweep()
		e.pump()
		if e.card.orphans {
			e.card.closeOrphans()
		}
	}
	if err := e.err(); err != nil {
		if e.card.giveUp(err); e.card.exposed != nil {
			return 0, e.card.exposed
		}
	}
	if e.ready.Len() == 0 {
		return 0, e.err()
	}
	n := min(len(done), e.ready.Len())
	for i := range n {
		op := e.ready.Pop()
		done[i] = op.result
		e.recycle(op)
	}
	return n, nil
}

// Signals lets a caller that spins, perhaps in another language, know when to Poll. If idle is true, then
// until one of them changes or the endpoint is next used, Poll has only what timers bring: a call every few milliseconds serves that.
func (e *Endpoint) Signals() (signals [2]driver.Signal, idle bool) {
	if e.err() != nil || e.ready.Len()+e.needRegion.Len()+e.needRoute.Len() > 0 || e.sorter.Next() != nil {
		return signals, false
	}
	return e.queue.Signals(), true
}

// Wait is Poll, but waits for at least one completion. After timeout, by the card's
// clock, it returns [ErrDeadline], which also wraps [ErrStalled] or [ErrKeySpent] if that is so.
func (e *Endpoint) Wait(done []Completion, timeout time.Duration) (int, error) {
	if len(done) == 0 {
		return 0, errors.New("a wait needs room for at least one completion")
	}
	now := e.card.Now()
	deadline := now + min(timeout, math.MaxInt64-now)
	for {
		late := e.card.Now() >= deadline
		switch n, err := e.Poll(done); {
		case n > 0 || err != nil:
			return n, err
		case late && e.stats.Stalled:
			return 0, fmt.Errorf("%w: %w", ErrDeadline, ErrStalled)
		case late && e.Domain().Spent():
			return 0, fmt.Errorf("%w: %w", ErrDeadline, ErrKeySpent)
		case late:
			return 0, ErrDeadline
		}
		if err := e.card.Wait(min(deadline, cmp.Or(e.nextSweep, deadline))); err != nil && e.err() == nil {
			return 0, err
		}
	}
}

// Close closes the endpoint with its peers and regions. Operations that have not completed,
// receives too, are cancelled, and the card no longer touches their memory. Poll still
// returns their completions, and then [ErrClosed].
func (e *Endpoint) Close() error {
	if !slices.Contains(e.card.endpoints, e) {
		return nil
	}
	e.linger()
	e.closed = true
	for len(e.peers) > 0 {
		if err := e.peers[len(e.peers)-1].close(); err != nil {
			return fmt.Errorf("close the endpoint: %w", err)
		}
	}
	e.abandon(nil)
	e.card.closeOrphans()
	// Another endpoint's operation may keep a region registered, but no peer may reach it any more.
	for _, r := range e.regions {
		if r.exposed != nil {
			if err := r.exposed.Close(); err != nil {
				return err
			}
		}
	}
	for len(e.regions) > 0 {
		if err := e.regions[len(e.regions)-1].Deregister(); err != nil {
			return err
		}
	}
	if err := e.queue.Close(); err != nil {
		return err
	}
	e.card.endpoints = slices.DeleteFunc(e.card.endpoints, func(other *Endpoint) bool { return other == e })
	return nil
}

// abandon cancels the operations of one peer, or with nil all. The card must have none of their work.
func (e *Endpoint) abandon(only *Peer) {
	gone := func(op *operation) bool { return only == nil || op.peer == only }
	for _, p := range e.peers {
		if only == nil || p == only {
			var none fifo.Queue[*operation]
			p.closed, p.backlog, p.steps, p.pulls = true, none, none, none
		}
	}
	e.needRegion.DeleteFunc(gone)
	if only == nil {
		e.receiver = receiver{}
		e.stats.Unexpected, e.stats.UnexpectedBytes, e.stats.Stalled = 0, 0, false
	}
	doomed := slices.DeleteFunc(slices.Clone(e.operations), func(op *operation) bool { return !op.live || !gone(op) })
	slices.SortFunc(doomed, bySerial)
	for _, op := range doomed {
		if lost := e.card.lost; lost != nil {
			op.fail(lost, "close the card and open it again")
		}
		e.cancel(op, peerClosed)
	}
}

func bySerial(a, b *operation) int { return cmp.Compare(a.serial, b.serial) }
