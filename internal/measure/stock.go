package measure

import (
	"context"
	"errors"
	"slices"

	"github.com/uetnic/uetnic/host/uet"
)

// A stock is what a run has taken from its endpoints and from the system.
type stock struct {
	cleanUp []func() error
	huge    bool     // arenas come from uet.Alloc, and not from the Go heap
	memory  [][]byte // those arenas
}

func (s *stock) connect(ctx context.Context, cfg Config, from *uet.Endpoint, to uet.Address, n int) (peers []*uet.Peer, err error) {
	options := []uet.Option{uet.Delivery(cfg.Mode)}
	if cfg.RateGbps != 0 {
		options = append(options, uet.RateLimit(cfg.RateGbps))
	}
	for len(peers) < n && ctx.Err() == nil {
		p, err := from.Connect(to, options...)
		if err != nil {
			return nil, err
		}
		peers, s.cleanUp = append(peers, p), append(s.cleanUp, p.Close)
	}
	return peers, ctx.Err()
}

// place gives an arena memory, and registers that.
func (s *stock) place(a *arena, guard byte, e *uet.Endpoint, access uet.Access) (*uet.Region, error) {
	if s.huge {
		mem, err := uet.Alloc(a.length)
		if err != nil {
			return nil, err
		}
		s.memory = append(s.memory, mem)
		a.occupy(mem, guard)
	} else {
		a.occupy(goPages(a.length), guard)
	}
	region, err := e.Register(a.mem, access)
	if err == nil {
		s.cleanUp = append(s.cleanUp, region.Deregister)
	}
	return region, err
}

// withdraw closes the peers and regions, after which nothing can write the arenas.
func (s *stock) withdraw() error {
	for _, undo := range slices.Backward(s.cleanUp) {
		if err := undo(); err != nil {
			return err
		}
	}
	s.cleanUp = nil
	return nil
}

// free gives back the arenas, which no card may reach any more.
func (s *stock) free() (err error) {
	for _, mem := range s.memory {
		err = errors.Join(err, uet.Free(mem))
	}
	s.memory = nil
	return err
}
