package cosim

import (
	"github.com/uetnic/uetnic/fabric"
)

// A Clos is a fabric to which cards of one simulation can be attached.
type Clos struct {
	*fabric.Clos
	sim *Sim
}

// AddClos adds a fabric without cards.
func (s *Sim) AddClos(t fabric.Topology, cfg fabric.ClosConfig) (*Clos, error) {
	c, err := s.net.NewClos(t, cfg)
	if err != nil {
		return nil, err
	}
	return &Clos{c, s}, nil
}

// Attach plugs a card in as a host, which gets the frames for mac.
// It refuses a core that is too narrow for the topology's host links.
func (c *Clos) Attach(host int, card *Card, mac [6]byte) (*fabric.Port, error) {
	return c.sim.attach(card, c.HostLink(), func(fabric.LinkConfig) (*fabric.Port, error) {
		return c.Clos.Attach(host, &card.rx, mac)
	})
}

// Start makes the host's present time 0 of the schedule, the counts and the traces.
// The network's own clock may be behind that, by a frame that is still leaving a card.
func (c *Clos) Start() { c.StartAt(c.sim.host.Now()) }
