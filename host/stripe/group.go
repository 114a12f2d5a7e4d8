// Package stripe moves data among the ranks of a group, each of which has a card on every one
// of several planes: networks that cannot reach each other. It spreads writes over the planes,
// and goes on when one is lost. Every write and message takes effect exactly once.
//
// With one plane a [Group] adds nothing on the wire. With several, an operation completes only
// once its target has polled. docs/planes.md has the rules and the protocol.
//
// A Group, and all that is made from it, is not safe for concurrent use.
package stripe

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/uetnic/uetnic/host/internal/fifo"
	"github.com/uetnic/uetnic/host/uet"
)

// MaxPlanes is the most planes of a group.
const MaxPlanes = 8

// A Plane is a rank's endpoint on one network. The endpoint's Rank must be its rank in the
// group, and its EagerLimit at least [MaxMessage]. The peers must deliver by RUD or ROD.
type Plane struct {
	Endpoint *uet.Endpoint
	Peers    []*uet.Peer // by rank; nil for its own
}

// Config holds a group's hooks. Neither may call the group.
type Config struct {
	// Hook, if set, is called at each poll, and at least every 2 ms of a wait. Its error ends the group.
	Hook func() error
	// OnLoss is told of each loss of a plane. If it is nil, losses are warnings of logrus's standard logger.
	OnLoss func(Loss)
}

// A Group is one rank's way to the others.
type Group struct {
	rank    int
	cfg     Config
	planes  []*plane
	regions map[uint32]*Region // those that peers may write, by id
	lastID  uint32
	ready   fifo.Queue[Completion]
	scratch []uet.Completion
	stats   Stats
	err     error // why it has ended
	exposed error // why a card may still reach memory, although it has

	single
	striped
}

// A plane is a Plane in use.
type plane struct {
	Plane
	index int
	card  *uet.Card

	buffers  [][]byte // that the endpoint's receives fill
	load     int      // of all its lanes
	enough   int      // the load of one lane that keeps the link busy
	unfenced bool     // its regions need new keys before the next status goes out
	down     bool     // this rank has stopped using it, toward all
	gone     bool     // its card is lost, and its endpoint has given its last completion
}

// New makes a group of a rank's planes, which all ranks must give in the same order. It sends nothing.
// The group takes the endpoints over: only it may post to them and poll them, and it closes them.
func New(rank int, planes []Plane, cfg Config) (*Group, error) {
	if err := check(rank, planes); err != nil {
		return nil, fmt.Errorf("make a group: %w", err)
	}
	const batch = 64
	g := &Group{rank: rank, cfg: cfg, regions: map[uint32]*Region{}, scratch: make([]uet.Completion, batch)}
	if cfg.OnLoss == nil {
		g.cfg.OnLoss = g.logLoss
	}
	for i, p := range planes {
		p.Peers = slices.Clone(p.Peers)
		g.planes = append(g.planes, &plane{Plane: p, index: i, card: p.Endpoint.Card()})
	}
	if len(planes) > 1 {
		if err := g.startStriping(); err != nil {
			return nil, fmt.Errorf("make a group: %w", err)
		}
	}
	return g, nil
}

func check(rank int, planes []Plane) error {
	if len(planes) < 1 || len(planes) > MaxPlanes {
		return fmt.Errorf("it needs from 1 to %d planes, not %d", MaxPlanes, len(planes))
	}
	size := len(planes[0].Peers)
	if rank < 0 || rank >= size {
		return fmt.Errorf("there is no rank %d among %d", rank, size)
	}
	for i, p := range planes {
		switch {
		case p.Endpoint == nil:
			return fmt.Errorf("plane %d has no endpoint", i)
		case len(p.Peers) != size:
			return fmt.Errorf("plane %d has %d ranks, and plane 0 has %d", i, len(p.Peers), size)
		case slices.ContainsFunc(planes[:i], func(q Plane) bool { return q.Endpoint.Card() == p.Endpoint.Card() }):
			return fmt.Errorf("plane %d has the card of an earlier plane", i)
		}
		for other, peer := range p.Peers {
			if peer == nil && other != rank {
				return fmt.Errorf("plane %d has no peer for rank %d", i, other)
			}
		}
	}
	return nil
}

// Rank returns the caller's place in the group, from 0.
func (g *Group) Rank() int { return g.rank }

// Size counts the ranks.
func (g *Group) Size() int { return len(g.planes[0].Peers) }

// Cards returns the rank's card on each plane.
func (g *Group) Cards() []*uet.Card {
	cards := make([]*uet.Card, len(g.planes))
	for i, p := range g.planes {
		cards[i] = p.card
	}
	return cards
}

// Now returns the time by the clock of the first plane's card, which runs on if that card is lost.
func (g *Group) Now() time.Duration { return g.planes[0].card.Now() }

// Stats are a group's counts.
type Stats struct {
	Bytes  [MaxPlanes]uint64 // of writes and messages given to each plane's card, again if they were resent
	Losses uint64            // one for each plane lost toward each rank
	Resent uint64            // pieces sent again, after a loss or under a new key
}

// Stats returns the counts so far.
func (g *Group) Stats() Stats { return g.stats }

var errClosed = fmt.Errorf("the group is %w", uet.ErrClosed)

// Close cancels what has not completed, and closes the endpoints and regions; the cards stay open.
// Call [Group.Flush] first. With several planes it tells the other ranks, so that they report no loss,
// which takes a round trip if their cards answer and one StaleTime at most.
//
// After an error a card may still reach the memory that it was given.
func (g *Group) Close() error {
	if g.err == nil && g.pairs != nil {
		g.leave()
	}
	g.end(errClosed)
	return g.exposed
}

// end takes all memory back from the cards, and has every later call return err.
func (g *Group) end(err error) {
	if g.err != nil {
		return
	}
	for _, p := range g.planes {
		if err := p.release(); err != nil {
			g.exposed = errors.Join(g.exposed, fmt.Errorf("plane %d: %w", p.index, err))
		}
	}
	g.err = err
	if g.exposed != nil {
		g.err = errors.Join(err, g.exposed)
	}
}

// release closes the endpoint, or has a lost card cut off from memory.
func (p *plane) release() error {
	err := p.Endpoint.Close()
	if !errors.Is(err, uet.ErrLost) {
		return err
	}
	_, _ = p.Endpoint.Poll(nil) // which isolates it
	return p.card.Exposed()
}
