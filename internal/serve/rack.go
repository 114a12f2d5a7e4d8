// Package serve runs simulated cards for hosts outside the simulation: other
// processes, a virtual machine, a TAP device. All of it is safe for concurrent use.
package serve

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/uetnic/uetnic/hdlgen"
	"github.com/uetnic/uetnic/internal/pcap"
	"github.com/uetnic/uetnic/verilator"
	"github.com/uetnic/uetnic/verilator/cosim"
)

// Errors that calls wrap.
var (
	ErrClaimed  = errors.New("is in use")
	ErrReleased = errors.New("the card has been released")
	ErrStopped  = errors.New("the simulation has stopped")
)

// A Rack is cards on a learning switch for each plane, which one goroutine simulates. A card
// has power only while it is claimed, so one that is not costs nothing.
type Rack struct {
	cfg     Config
	berths  []*berth
	now     atomic.Int64  // a time.Duration
	kicked  chan struct{} // a host has something for the goroutine
	done    chan struct{}
	err     error // why the goroutine failed; set before done is closed
	closing atomic.Bool

	mu      sync.Mutex // guards started and the berths' claims
	started bool

	// Once it has started, these are the goroutine's.
	sim     *cosim.Sim
	changes []Change // still to be made
	ports   []*Port
	capture *pcap.Writer
}

// New builds the core, unless it is in the user's cache. ctx governs the build.
// Nothing happens in the rack before Start. The caller must Close it.
func New(ctx context.Context, cfg Config) (*Rack, error) {
	if err := cfg.Validate(); err != nil {
		return nil, err
	}
	core, err := verilator.Build(ctx, cmp.Or(cfg.Core, hdlgen.DefaultConfig()), verilator.Options{Progress: cfg.Progress})
	if err != nil {
		return nil, err
	}
	r := &Rack{cfg: cfg, changes: slices.Clone(cfg.Changes), kicked: make(chan struct{}, 1), done: make(chan struct{})}
	if r.sim, err = cosim.New(cosim.Config{Seed: cfg.Seed, Hostile: cfg.Hostile}); err != nil {
		return nil, err
	}
	if err := r.assemble(core); err != nil {
		return nil, errors.Join(err, r.sim.Close())
	}
	if cfg.Pcap != nil {
		r.capture = pcap.NewWriter(cfg.Pcap)
	}
	r.sim.Tap(r.tap)
	return r, nil
}

func (r *Rack) tap(at time.Duration, frame []byte) {
	if r.capture != nil {
		r.capture.Add(at, frame)
	}
	if r.cfg.Tap != nil {
		r.cfg.Tap(at, frame)
	}
}

// Cards counts the cards of all planes.
func (r *Rack) Cards() int { return len(r.berths) }

// Now returns simulated time. It stands still while no card is claimed and nothing is on the wires.
func (r *Rack) Now() time.Duration { return time.Duration(r.now.Load()) }

// SetLink plugs a card's cable in, or pulls it.
func (r *Rack) SetLink(card int, up bool) error {
	if err := r.checkCard(card); err != nil {
		return err
	}
	r.berths[card].unplugged.Store(!up)
	r.kick()
	return nil
}

func (r *Rack) checkCard(card int) error {
	if card < 0 || card >= len(r.berths) {
		return fmt.Errorf("there is no card %d: the cards are 0 to %d", card, len(r.berths)-1)
	}
	return nil
}

// Start starts the goroutine, unless it has been started.
func (r *Rack) Start() {
	r.mu.Lock()
	defer r.mu.Unlock()
	if !r.started {
		r.started = true
		go func() {
			r.finish(r.run())
			close(r.done)
		}()
	}
}

// Done is closed when the simulation has stopped, by Close or by a fault that Close returns.
func (r *Rack) Done() <-chan struct{} { return r.done }

// Close stops the simulation, ends every claim and finishes the capture.
func (r *Rack) Close() error {
	r.closing.Store(true)
	r.Start()
	r.kick()
	<-r.done
	return r.err
}

func (r *Rack) finish(fault error) {
	r.closing.Store(true)
	why := ErrStopped
	if fault != nil {
		why = fmt.Errorf("%w: %w", ErrStopped, fault)
	}
	r.mu.Lock()
	for _, b := range r.berths {
		if s := b.claim.Load(); s != nil {
			s.end(why)
		}
	}
	r.mu.Unlock()
	if fault == nil {
		fault = r.powerDown()
	}
	r.err = cmp.Or(fault, r.sim.Close())
	if r.capture != nil {
		r.err = errors.Join(r.err, r.capture.Flush())
	}
}

func (r *Rack) kick() {
	select {
	case r.kicked <- struct{}{}:
	default:
	}
}
