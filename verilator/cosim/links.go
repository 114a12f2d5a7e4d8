package cosim

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"github.com/uetnic/uetnic/fabric"
)

// Connect joins two cards back to back. Unless cfg names a rate, the link runs
// at that of the narrower core: 25, 100 or 400 Gb/s.
func (s *Sim) Connect(a, b *Card, cfg fabric.LinkConfig) (*fabric.Link, error) {
	if a == b {
		return nil, errNotFree
	}
	cfg, err := s.linkFor(cfg, a, b)
	if err != nil {
		return nil, err
	}
	link, err := s.net.Connect(&a.rx, &b.rx, cfg)
	if err != nil {
		return nil, err
	}
	a.plug(link.AtoB)
	b.plug(link.BtoA)
	return link, nil
}

// A Switch is a switch to which cards of one simulation can be attached.
type Switch struct {
	*fabric.Switch
	sim *Sim
}

// AddSwitch adds a switch without ports.
func (s *Sim) AddSwitch(cfg fabric.SwitchConfig) (*Switch, error) {
	sw, err := s.net.NewSwitch(cfg)
	if err != nil {
		return nil, err
	}
	return &Switch{sw, s}, nil
}

// Attach gives a card a port, which gets the frames for mac. The rate is as for [Sim.Connect].
func (s *Switch) Attach(c *Card, mac [6]byte, cfg fabric.LinkConfig) (*fabric.Port, error) {
	return s.sim.attach(c, cfg, func(cfg fabric.LinkConfig) (*fabric.Port, error) {
		return s.Switch.Attach(&c.rx, mac, cfg)
	})
}

// attach plugs a card into the port that newPort makes, if the card can use such a link.
func (s *Sim) attach(c *Card, cfg fabric.LinkConfig, newPort func(fabric.LinkConfig) (*fabric.Port, error)) (*fabric.Port, error) {
	cfg, err := s.linkFor(cfg, c)
	if err != nil {
		return nil, err
	}
	port, err := newPort(cfg)
	if err != nil {
		return nil, err
	}
	c.plug(port.Up)
	return port, nil
}

var errNotFree = errors.New("a link needs unconnected cards of this simulation")

// linkFor fills in the rate of a link to these cards, and refuses one that they could not use.
func (s *Sim) linkFor(cfg fabric.LinkConfig, cards ...*Card) (fabric.LinkConfig, error) {
	if err := s.checkNotStarted(); err != nil {
		return cfg, err
	}
	usual, most := math.Inf(1), math.Inf(1)
	for _, c := range cards {
		if c.sim != s || c.tx.channel != nil {
			return cfg, errNotFree
		}
		usual, most = min(usual, c.tx.gbps), min(most, c.tx.datapathGbps())
	}
	if cfg.Gbps = cmp.Or(cfg.Gbps, usual); cfg.Gbps > most {
		return cfg, fmt.Errorf("a link of %v Gb/s is faster than the core's datapath, %v Gb/s", cfg.Gbps, most)
	}
	if cfg.Latency > 0 && cfg.Latency < CycleTime {
		return cfg, fmt.Errorf("link latency is %v; it must be at least a cycle, %v", cfg.Latency, CycleTime)
	}
	return cfg, nil
}

func (c *Card) plug(out *fabric.Channel) {
	c.tx.channel, c.tx.gbps, c.rx.gbps = out, out.Gbps(), out.Gbps()
}
