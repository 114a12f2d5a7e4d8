// Package cosim makes simulated cards of a Verilated core and joins them to a
// fabric. It models only what surrounds a real core: PCIe, an IOMMU, host
// memory and the MAC. docs/simulation.md gives the timing.
//
// Every [Card] is a [driver.Bus]. Simulated time passes only while the host
// waits, in [Card.Wait], [Card.Read32] or [Sim.Sleep]. One goroutine may drive
// all cards, or [Sim.Run] interleaves several tasks. Either way the same seed
// gives the same run. Nothing here is safe for concurrent use.
package cosim

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/uetnic/uetnic/fabric"
	"github.com/uetnic/uetnic/verilator/internal/built"
)

// CycleTime is the period of the core's 250 MHz clock.
const CycleTime = 4 * time.Nanosecond

const (
	cycleTime = fabric.Time(CycleTime) * fabric.Nanosecond
	clockMHz  = int(time.Microsecond / CycleTime)
	// endOfTime, 13 days, is where the simulator's clock runs out.
	endOfTime = (1<<48 - 1) * cycleTime
)

// A Core is a compiled core, from package verilator. Any number of cards and
// simulations may share one.
type Core built.Core

// Config describes a simulation. Its zero value has the default timing.
type Config struct {
	Seed uint64 // of link faults, the hostile shell and read errors
	PCIe PCIe

	// Hostile makes the shell as awkward as its rules allow: random stalls,
	// late and reordered read completions, gaps in received frames, and junk on
	// lanes that carry nothing. Timing figures then mean nothing.
	Hostile bool
	// ReadErrors is the fraction of DMA read requests that fail.
	ReadErrors float64

	// NoSkip clocks idle cards too, and fails if a core was wrong to claim that
	// it was idle. Serial keeps all cards on one thread. Neither changes results.
	NoSkip, Serial bool
}

// A Sim is a host, its cards and the network between them.
type Sim struct {
	cfg   Config
	net   *fabric.Network
	host  fabric.Scheduler // its clock is the one that Buses show
	cards []*Card          // those that have power
	added int
	err   error

	stepper
	tasks
}

var errClosed = errors.New("the simulation is closed")

// New returns a simulation without cards. The caller must Close it.
func New(cfg Config) (*Sim, error) {
	var err error
	if cfg.PCIe, err = cfg.PCIe.withDefaults(); err != nil {
		return nil, err
	}
	if !(cfg.ReadErrors >= 0 && cfg.ReadErrors <= 1) {
		return nil, fmt.Errorf("the rate of read errors is %v; it must be a fraction from 0 to 1", cfg.ReadErrors)
	}
	return &Sim{cfg: cfg, net: fabric.New(cfg.Seed)}, nil
}

// AddCard adds a card, which leaves reset on its own. Until it is connected,
// what it sends is lost. Cards and links must be added before time passes.
func (s *Sim) AddCard(core *Core) (*Card, error) {
	if err := s.checkNotStarted(); err != nil {
		return nil, err
	}
	if core == nil || (*built.Core)(core).Library() == nil {
		return nil, errors.New("a card needs a core from verilator.Build")
	}
	c, err := newCard(s, (*built.Core)(core).Library(), s.added)
	if err != nil {
		return nil, err
	}
	s.cards, s.added = append(s.cards, c), s.added+1
	return c, nil
}

func (s *Sim) checkNotStarted() error {
	if s.err == nil && s.edge > 0 {
		return errors.New("cards and links must be added before simulated time passes")
	}
	return s.err
}

// Tap has f called with every frame as its first byte leaves a card, before
// faults, in order of time. f must not change or keep the frame.
func (s *Sim) Tap(f func(at time.Duration, frame []byte)) { s.net.Tap = f }

// Now returns the host's time.
func (s *Sim) Now() time.Duration { return s.host.Now().Duration() }

// Cycles returns Now in core cycles, skipped ones included.
func (s *Sim) Cycles() uint64 { return uint64(s.Now() / CycleTime) }

// Err returns what stopped the simulation, if anything has: a failed assertion
// in the RTL, a core that broke the shell's rules, or misuse of a Bus.
func (s *Sim) Err() error { return s.err }

func (s *Sim) fail(err error) { s.err = cmp.Or(s.err, err) }

// Close finishes the waves and frees the cards. It also returns [Sim.Err], so
// that a fault which no Wait reported is not lost.
func (s *Sim) Close() error {
	if errors.Is(s.err, errClosed) {
		return nil
	}
	err := s.err
	for _, c := range s.cards {
		err = errors.Join(err, c.close())
	}
	s.err = errClosed
	return err
}

// A Pair is two cards back to back.
type Pair struct {
	*Sim
	A, B *Card
	Link *fabric.Link
}

// NewPair returns a simulation of two like cards and a link.
func NewPair(core *Core, cfg Config, link fabric.LinkConfig) (*Pair, error) {
	s, err := New(cfg)
	if err != nil {
		return nil, err
	}
	p := &Pair{Sim: s}
	if p.A, err = s.AddCard(core); err == nil {
		p.B, err = s.AddCard(core)
	}
	if err == nil {
		p.Link, err = s.Connect(p.A, p.B, link)
	}
	if err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return p, nil
}
