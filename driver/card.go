// Package driver programs one card through a [Bus]: its settings, tables,
// mappings and queues. Package host/uet is the API for applications.
//
// A Card, and all that is made from it, is not safe for concurrent use.
package driver

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"net/netip"
	"time"

	"github.com/uetnic/uetnic/hw/abi"
	"github.com/uetnic/uetnic/internal/layout"
	"github.com/uetnic/uetnic/internal/rates"
	"github.com/uetnic/uetnic/internal/stamp"
)

// Errors that calls return or wrap.
var (
	ErrAgain  = errors.New("no room is free: poll for completions and try again")
	ErrBusy   = errors.New("still in use")
	ErrFull   = errors.New("the card has no room")
	ErrClosed = errors.New("closed")
	ErrLost   = errors.New("the card is lost")
)

// Info is what a card says it is.
type Info = abi.Info

// A Card is an open card.
type Card struct {
	bus        Bus
	info       Info
	ip         netip.Addr
	timing     Timing  // with its defaults filled in
	network    Network // likewise
	congestion Congestion
	timeout    time.Duration
	secure     bool
	paused     bool  // since the last Wait
	err        error // why the card can no longer be used
	pulse      pulse
	exposed    error // why it may still reach memory that it should not

	endpoints, slots, routes, destinations, regions, domains indexes

	keys     []*PeerKey // by index
	joined   []*Domain  // those that hold an index
	queues   []*Queue
	raw      *RawQueue
	memories map[*Memory]struct{}
	extents  []*extent // by address, none overlapping
}

// Open resets the card on bus and enables it. The caller must Close it.
func Open(bus Bus, cfg Config) (*Card, error) {
	c := &Card{bus: bus, ip: cfg.IP, network: cfg.Network.withDefaults(), timeout: cmp.Or(cfg.Timeout, defaultTimeout)}
	c.secure, c.congestion = cfg.Protection == ProtectTSS, cfg.Congestion
	if err := c.identify(); err != nil {
		return nil, err
	}
	build, _ := stamp.Of(bus)
	cfg.Timing.LinkGbps = cmp.Or(cfg.Timing.LinkGbps, float64(build.LinkGbps), rates.Link(int(c.info.Width), int(c.info.ClockMHz)))
	cfg.Timing.CardDelay = cmp.Or(cfg.Timing.CardDelay, cardDelayAt(cfg.Timing.LinkGbps, cfg.Network.MTU))
	c.timing = cfg.Timing.withDefaults()
	settings, err := cfg.settings(c.info)
	if err != nil {
		return nil, err
	}
	if err := c.reset(); err != nil {
		return nil, err
	}
	if cfg.Seed != nil {
		if settings.Seed, err = cfg.Seed(); err != nil {
			return nil, err
		}
	}
	if err := c.enable(settings); err != nil {
		return nil, err
	}
	c.pulse = pulse{next: c.Now() + CheckInterval, steps: math.MaxUint64}
	c.endpoints = newIndexes("endpoints", c.info.Endpoints)
	c.slots = newIndexes("work slots", c.info.WorkSlots)
	c.routes = newIndexes("routes", c.info.Routes)
	c.destinations = newIndexes("destinations", c.info.Destinations)
	c.regions = newIndexes("memory regions", c.info.Regions)
	c.domains = newIndexes("secure domains", c.info.Domains)
	c.keys, c.memories = make([]*PeerKey, c.info.Keys), map[*Memory]struct{}{}
	return c, nil
}

// identify reads Info, and refuses what is not a card that this driver knows.
func (c *Card) identify() error {
	c.info = read[abi.Info](c, abi.InfoOffset)
	switch i := c.info; {
	case i.Magic == math.MaxUint32:
		return c.silent()
	case i.Magic != abi.Magic:
		return fmt.Errorf("the device is not a uetnic card: its first register is %#08x, not %#08x; check the bitstream", i.Magic, abi.Magic)
	case i.Version != abi.Version:
		return fmt.Errorf("the card has register map version %d and this driver knows only %d: use a core and a driver of one release", i.Version, abi.Version)
	case i.ClockMHz == 0 || i.Width == 0 || i.Endpoints == 0 ||
		max(i.Keys, i.Regions, i.Endpoints, i.WorkSlots, i.Routes, i.Destinations, i.Domains) > 1<<16:
		return fmt.Errorf("the card reports impossible sizes: %+v", i)
	}
	return nil
}

// Info returns what the card said it is.
func (c *Card) Info() Info { return c.info }

// Timing returns the timing in force, defaults included.
func (c *Card) Timing() Timing { return c.timing }

// Network returns the network's settings in force, defaults included.
func (c *Card) Network() Network { return c.network }

// Congestion returns the congestion control in force.
func (c *Card) Congestion() Congestion { return c.congestion }

// LinkUp reports whether the Ethernet link is up. It is true unless the Bus is a [Port] and says otherwise.
func (c *Card) LinkUp() bool {
	port, knows := c.bus.(Port)
	return !knows || port.LinkUp()
}

// Now returns the time by the card's Bus.
func (c *Card) Now() time.Duration { return c.bus.Now() }

// Wait returns when the card may have written host memory, or when Now reaches
// deadline. It may return early. An error means that the card is closed or lost.
func (c *Card) Wait(deadline time.Duration) error {
	if c.paused {
		deadline = min(deadline, c.Now())
	}
	err := c.pause(deadline)
	c.paused = false
	return err
}

// pause is the driver's own Wait. It may use up the news of a write, so the caller's next Wait must not sleep.
func (c *Card) pause(deadline time.Duration) error {
	if c.err != nil {
		return c.err
	}
	c.paused = true
	if err := c.bus.Wait(deadline); err != nil {
		return c.lose(err)
	}
	return nil
}

// Close resets the card, which ends all work and wipes its keys, and only then
// takes its memory away. Work in flight gets no completion.
func (c *Card) Close() error {
	if c.closed() {
		return nil
	}
	err, unmapErr := c.cutOff()
	if c.err = errCardClosed; unmapErr != nil {
		return errors.Join(err, unmapErr) // the card may still reach the queues, so they stay
	}
	for _, q := range c.queues {
		err = errors.Join(err, q.freeMemory())
	}
	c.queues = nil
	return errors.Join(err, c.freeRaw())
}

// cutOff resets the card, and then takes all memory from it. It does not wait for one that has failed.
func (c *Card) cutOff() (resetErr, unmapErr error) {
	if c.err == nil {
		resetErr = c.reset()
	} else {
		c.write(abi.ControlOffset, abi.Control{Reset: true}) // in case it still listens
	}
	return resetErr, c.unmapAll()
}

// reset leaves the card ready and blank. One that is not ready is in reset already.
func (c *Card) reset() error {
	status, err := readWord[abi.Status](c, abi.StatusOffset)
	if err != nil {
		return err
	}
	if status.Ready {
		c.write(abi.ControlOffset, abi.Control{Reset: true})
	}
	return c.await("come out of reset", func(s abi.Status) bool { return s.Ready })
}

// enable writes the settings, with the word that holds Enable last, and checks that they took.
func (c *Card) enable(s abi.Settings) error {
	words := encode(s)
	for i, w := range words {
		c.bus.Write32(abi.SettingsOffset+4*uint32(i), w)
	}
	s.Enable = true
	first := encode(s)[0]
	c.bus.Write32(abi.SettingsOffset, first)
	switch got := c.bus.Read32(abi.SettingsOffset); got {
	case first:
		return nil
	case math.MaxUint32:
		return c.silent()
	default:
		return c.lose(fmt.Errorf("its first setting reads back as %#x, not %#x", got, first))
	}
}

// store puts an entry in a table, and returns once it has taken full effect.
// The card clears the staged entry after use, so words of zero need no write.
func (c *Card) store(table abi.Table, index int, entry any) error {
	if c.err != nil {
		return c.err
	}
	words := encode(entry)
	for i, w := range words {
		if w != 0 {
			c.bus.Write32(abi.EntryOffset+4*uint32(i), w)
		}
	}
	clear(words)
	c.write(abi.CommandOffset, abi.Command{Table: table, Index: uint16(index)})
	what := fmt.Sprintf("store %s entry %d", layout.OfValue(entry).Name, index)
	return c.await(what, func(s abi.Status) bool { return s.Ready && !s.Loading })
}

// await polls Status until done.
func (c *Card) await(what string, done func(abi.Status) bool) error {
	_, err := poll(c, abi.StatusOffset, what, done)
	return err
}

// watch returns once Watched and KeyUse show what w names.
func (c *Card) watch(w abi.Watch, what string) (abi.Watched, error) {
	c.write(abi.WatchOffset, w)
	return poll(c, abi.WatchedOffset, what, func(w abi.Watched) bool { return !w.Stale })
}

// poll reads a register until done. The last look comes after the deadline, so a
// process that was descheduled does not blame the card.
func poll[T any](c *Card, offset uint32, what string, done func(T) bool) (T, error) {
	const longestPause = 4 * time.Microsecond
	deadline := c.Now() + c.timeout
	for pause := 100 * time.Nanosecond; ; pause = min(2*pause, longestPause) {
		late := c.Now() >= deadline
		register, err := readWord[T](c, offset)
		if err != nil || done(register) {
			return register, err
		}
		if late {
			return register, c.lose(fmt.Errorf("it did not %s within %v", what, c.timeout))
		}
		if err := c.pause(c.Now() + pause); err != nil {
			return register, err
		}
	}
}

// silent explains a register that read as all ones.
func (c *Card) silent() error {
	if err := c.Wait(c.Now()); err != nil {
		return err
	}
	return c.lose(errors.New("its registers read as all ones; check that it is powered and its PCIe link is up"))
}

// lose puts the card out of use for good.
func (c *Card) lose(cause error) error {
	if c.err == nil {
		c.err = fmt.Errorf("%w: %w", ErrLost, cause)
	}
	return c.err
}

var errCardClosed = fmt.Errorf("the card is %w", ErrClosed)

// closed reports whether Close was called. A card whose Bus was closed under it is only lost.
func (c *Card) closed() bool { return errors.Is(c.err, errCardClosed) }
