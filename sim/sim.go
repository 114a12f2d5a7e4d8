// Package sim builds simulated cards, for tests and measurements. The cards are
// the generated RTL, and the real driver runs above them.
//
// The same [Config] gives the same run, down to the keys. Those follow the seed
// and so are no secret, unless [Config.Secret] is set. Nothing here is safe for concurrent use.
package sim

import (
	"context"
	"errors"

	"github.com/uetnic/uetnic/fabric"
	"github.com/uetnic/uetnic/host/uet"
	"github.com/uetnic/uetnic/verilator/cosim"
)

// job is the job of the endpoints that this package opens.
const job = 1

// A Pair is two open cards, back to back.
type Pair struct {
	A, B *Node
	Link *fabric.Link // its counts, filters and faults, and injected frames
	Sim  *cosim.Sim   // time, cycles and host tasks; leave its tap to [Config.Tap]

	rack *rack
}

// NewPair builds the core, unless it is in the user's cache, and opens two cards
// of it. ctx governs the build. The caller must Close the pair.
func NewPair(ctx context.Context, cfg Config) (*Pair, error) {
	p := new(Pair)
	var err error
	if p.rack, err = newRack(ctx, []int{0, 1}, cfg.withDefaults(), cfg.WaveFiles(), p.cable); err != nil {
		return nil, err
	}
	return p, nil
}

func (p *Pair) cable(r *rack) (err error) {
	p.A, p.B, p.Sim = r.nodes[0], r.nodes[1], r.sim
	if p.Link, err = r.sim.Connect(p.A.Bus, p.B.Bus, r.cfg.link()); err != nil {
		return err
	}
	p.A.Out, p.B.In = p.Link.AtoB, p.Link.AtoB
	p.B.Out, p.A.In = p.Link.BtoA, p.Link.BtoA
	return nil
}

// Reopen closes both cards and opens them again, under TSS with a new domain key.
// Their endpoints, peers and regions are gone.
func (p *Pair) Reopen() error { return p.rack.reopen() }

// Restart is [Cluster.Restart] for card A, which is 0, or card B, which is 1.
func (p *Pair) Restart(i int) error { return p.rack.restart(i) }

// Rotate is [Cluster.Rotate] for both cards.
func (p *Pair) Rotate() error { return p.rack.rotate() }

// An End is an endpoint, and its peer on the other card.
type End struct {
	*uet.Endpoint
	Peer *uet.Peer
}

// Connect opens an endpoint on each card, ranks 0 and 1 of job 1, and connects
// each to the other. A depth of 0 means the default.
func (p *Pair) Connect(depth int, limits ...uet.Option) (a, b End, err error) {
	if a.Endpoint, b.Endpoint, err = p.openEndpoints(uet.EndpointConfig{Depth: depth}); err != nil {
		return a, b, err
	}
	if a.Peer, err = a.Connect(b.Address(), limits...); err == nil {
		b.Peer, err = b.Connect(a.Address(), limits...)
	}
	return a, b, err
}

func (p *Pair) openEndpoints(cfg uet.EndpointConfig) (a, b *uet.Endpoint, err error) {
	cfg.JobID = job
	if a, err = p.A.OpenEndpoint(cfg); err != nil {
		return nil, nil, err
	}
	cfg.Rank = 1
	if b, err = p.B.OpenEndpoint(cfg); err != nil {
		return nil, nil, errors.Join(err, a.Close())
	}
	return a, b, nil
}

// Close closes the cards, ends the simulation, and finishes the capture and the
// waves. It returns any fault that stopped the simulation, such as a failed
// assertion in the RTL.
func (p *Pair) Close() error { return p.rack.close() }
