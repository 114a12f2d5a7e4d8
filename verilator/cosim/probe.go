package cosim

import (
	"errors"

	"github.com/uetnic/uetnic/fabric"
)

const (
	// probeRoom is more than the core takes to answer an access.
	probeRoom = 32 * cycleTime
	// probePatience is how long a probe waits for that room. Very short links may never leave it.
	probePatience = 5 * fabric.Microsecond
)

// Probe makes f a task for [Sim.Run] that watches the cards without delaying them. Its register
// accesses take no room on a PCIe link, and use the register port only while no other needs it.
func (s *Sim) Probe(f func() error) func() error {
	return func() error {
		if s.current == nil {
			return errors.New("a probe must be a task of Run")
		}
		s.current.probing = true
		return f()
	}
}

// probeFits reports whether the first probe would be over before any other
// access arrives. Those are known only up to the edge of the window.
func (p *registerPort) probeFits() bool {
	c := p.card
	return c.now+probeRoom <= min(arrival(&p.queue), c.sim.edge) || c.now-arrival(&p.probes) >= probePatience
}
