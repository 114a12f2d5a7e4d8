package job

import (
	"context"
	"errors"
	"fmt"
	"net/netip"
	"strings"
	"time"

	"github.com/uetnic/uetnic/host/link"
	"github.com/uetnic/uetnic/host/stripe"
	"github.com/uetnic/uetnic/host/uet"
)

// A gateway has resolveTries times resolveTime to answer, by the card's clock. Between tries the rank looks after its other cards.
const resolveTries, resolveTime = 100, 100 * time.Millisecond

// A Plane is a rank's endpoint on one plane, and its connections there.
type Plane struct {
	Number   int // as in the FEP file
	Endpoint *uet.Endpoint
	Peers    []*uet.Peer // by rank in the group; nil for its own
}

// Open connects the group's ranks as Connect does, and returns a stripe group over all planes. Its Poll and Wait do the work of
// [Job.Poll], and end with the job's error if that fails. hooks may be zero, and its functions may not call the job, but for Abort.
//
// [Job.Close] closes the stripe group. Before closing it sooner, pass a barrier.
func (g *Group) Open(ctx context.Context, cfg uet.EndpointConfig, hooks stripe.Config, options ...uet.Option) (*stripe.Group, error) {
	j := g.job
	planes, err := g.connect(ctx, cfg, options)
	if err != nil {
		return nil, err
	}
	striped := make([]stripe.Plane, len(planes))
	for i, p := range planes {
		striped[i] = stripe.Plane{Endpoint: p.Endpoint, Peers: p.Peers}
	}
	callers := hooks.Hook
	hooks.Hook = func() error {
		if err := j.poll(); err != nil || callers == nil {
			return err
		}
		return callers()
	}
	s, err := stripe.New(g.Rank(), striped, hooks)
	if err != nil {
		return nil, j.Abort(err)
	}
	j.stripes = append(j.stripes, s)
	return s, nil
}

// Connect opens the rank's cards unless they are open, and a new endpoint on each, and connects those to all the group's ranks.
// It returns once all have. The endpoints get the job's ID and the rank in the group, whatever cfg has. Any failure fails the job.
//
// Call [Job.Poll] beside the endpoints' own Poll. [Job.Close] closes them. Before closing one
// sooner, pass a barrier: its peers may still need its acknowledgements.
func (g *Group) Connect(ctx context.Context, cfg uet.EndpointConfig, options ...uet.Option) ([]Plane, error) {
	planes, err := g.connect(ctx, cfg, options)
	for _, p := range planes {
		g.job.endpoints = append(g.job.endpoints, p.Endpoint)
	}
	return planes, err
}

func (g *Group) connect(ctx context.Context, cfg uet.EndpointConfig, options []uet.Option) ([]Plane, error) {
	j := g.job
	if err := j.Err(); err != nil {
		return nil, err
	} else if j.cfg.NoFEPs {
		return nil, errors.New("the job has no cards to open, since its Config has NoFEPs")
	}
	planes, err := g.openEndpoints(cfg)
	if err != nil {
		return nil, j.Abort(err)
	}
	var own []string
	for _, p := range planes {
		own = append(own, p.Endpoint.Address().String())
	}
	all, err := g.AllGather(ctx, []byte(strings.Join(own, " ")))
	if err != nil {
		return nil, err
	}
	for rank, addresses := range all {
		if rank == g.Rank() {
			continue
		}
		if err := j.connectTo(ctx, planes, rank, strings.Fields(string(addresses)), options); err != nil {
			return nil, j.Abort(fmt.Errorf("connect to %s: %w", j.member.Name(g.ch.Ranks[rank]), err))
		}
	}
	// Under TSS a card drops the packets of one that it has not connected to.
	if err := g.Barrier(ctx); err != nil {
		return nil, err
	}
	return planes, nil
}

func (g *Group) openEndpoints(cfg uet.EndpointConfig) (planes []Plane, err error) {
	j := g.job
	if err := j.openCards(); err != nil {
		return nil, err
	}
	cfg.JobID, cfg.Rank = j.jobID, uint32(g.Rank())
	for i, c := range j.cards {
		p := Plane{Number: j.feps[i].Plane, Peers: make([]*uet.Peer, g.Size())}
		if p.Endpoint, err = c.OpenEndpoint(cfg); err != nil {
			return nil, fmt.Errorf("the FEP %v: %w", c.IP(), err)
		}
		planes = append(planes, p)
	}
	return planes, nil
}

// connectTo connects each plane to a rank's endpoint there.
func (j *Job) connectTo(ctx context.Context, planes []Plane, rank int, addresses []string, options []uet.Option) (err error) {
	if len(addresses) != len(planes) {
		return errors.New("it has called AllGather, where this rank called Open or Connect")
	}
	for i, p := range planes {
		var to uet.Address
		if err = to.UnmarshalText([]byte(addresses[i])); err == nil && !j.neighbour(i, to.IP) {
			to.MAC, err = j.resolve(ctx, j.cards[i].Link, to.IP)
		}
		if err == nil {
			p.Peers[rank], err = p.Endpoint.Connect(to, options...)
		}
		if err != nil {
			return fmt.Errorf("on plane %d: %w", p.Number, err)
		}
	}
	return nil
}

// neighbour reports whether ip is on the link of the rank's i-th FEP, so that the MAC address which it has sent is the
// next hop's. Asking for them all would have each of n cards answer for itself among n² broadcasts.
func (j *Job) neighbour(i int, ip netip.Addr) bool {
	p := j.feps[i]
	return p.IP.Contains(ip) || p.IP.IsSingleIP() && !p.Gateway.IsValid()
}

func (j *Job) resolve(ctx context.Context, l *link.Link, ip netip.Addr) (mac [6]byte, err error) {
	for range resolveTries {
		if mac, err = l.Resolve(ip, resolveTime); !errors.Is(err, link.ErrNoAnswer) {
			return mac, err
		}
		if err := errors.Join(ctx.Err(), j.Poll()); err != nil {
			return mac, err
		}
	}
	return mac, fmt.Errorf("%d times, %w", resolveTries, err)
}
