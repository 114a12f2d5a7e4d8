package driver

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"net/netip"

	"github.com/uetnic/uetnic/hw/abi"
	"github.com/uetnic/uetnic/internal/share"
)

// Limits govern what a card sends to one other card.
type Limits struct {
	Window   int     // the most bytes in flight, headers included; see [Timing.Window]
	RateGbps float64 // of payload; 0 for no limit
}

// byteTimeUnit is the payload that abi.Destination.ByteTime pays for.
const byteTimeUnit = 65536

func byteTimeAt1Gbps(clockMHz int) float64 { return 8 * byteTimeUnit * float64(clockMHz) / 1000 }

// MinRateGbps is the lowest rate limit of a card with that clock, in whole Mb/s.
func MinRateGbps(clockMHz int) float64 {
	return math.Ceil(1000*byteTimeAt1Gbps(clockMHz)/float64(fieldMax[abi.Destination]("ByteTime"))) / 1000
}

// A Destination is a congestion context, which the routes to one card share.
type Destination struct {
	card   *Card
	index  int
	routes int
	closed bool
}

// AddDestination returns a new congestion context.
func (c *Card) AddDestination(l Limits) (*Destination, error) {
	index, err := c.destinations.take()
	if err != nil {
		return nil, err
	}
	d := &Destination{card: c, index: index}
	if err := d.SetLimits(l); err != nil {
		c.destinations.free(index, 1)
		return nil, err
	}
	return d, nil
}

// SetLimits changes the limits, also while work is in flight.
func (d *Destination) SetLimits(l Limits) error {
	if d.closed {
		return fmt.Errorf("the destination is %w", ErrClosed)
	}
	switch most := int(fieldMax[abi.Destination]("Window")); {
	case l.Window < 1:
		return fmt.Errorf("the window is %d bytes, which could never send; it must be from 1 to %d", l.Window, most)
	case l.Window > most:
		return fmt.Errorf("the window is %d bytes; it must be from 1 to %d", l.Window, most)
	}
	c, entry := d.card, abi.Destination{Window: uint32(l.Window)}
	if l.RateGbps != 0 {
		least := MinRateGbps(int(c.info.ClockMHz))
		if !(l.RateGbps >= least && l.RateGbps <= c.timing.LinkGbps) {
			return fmt.Errorf("the rate limit is %v Gb/s; it must be from %v to the link's %v", l.RateGbps, least, c.timing.LinkGbps)
		}
		entry.ByteTime = uint32(math.Ceil(byteTimeAt1Gbps(int(c.info.ClockMHz)) / l.RateGbps)) // up, since the rate is a limit
		entry.Burst = uint32(math.Ceil(float64(entry.ByteTime) * float64(c.network.MTU) / byteTimeUnit))
	}
	return c.store(abi.TableDestination, d.index, entry)
}

// Window reads the context's present window, in bytes with headers.
func (d *Destination) Window() (int, error) {
	c := d.card
	switch {
	case c.err != nil:
		return 0, c.err
	case d.closed:
		return 0, fmt.Errorf("the destination is %w", ErrClosed)
	}
	watched, err := c.watch(abi.Watch{Destination: uint16(d.index)}, "show a window")
	if err != nil {
		return 0, err
	}
	return int(watched.Window), nil
}

// Close frees the context, which must have no routes left.
func (d *Destination) Close() error {
	if d.closed || d.card.closed() {
		return nil
	}
	if d.routes > 0 {
		return fmt.Errorf("the destination is %w by %d routes", ErrBusy, d.routes)
	}
	d.closed = true
	d.card.destinations.free(d.index, 1)
	return nil
}

// A Mode is how a route delivers.
type Mode = abi.Mode

// The modes, as package abi describes them.
const (
	RUD  = abi.ModeRUD
	ROD  = abi.ModeROD
	RUDI = abi.ModeRUDI
	UUD  = abi.ModeUUD
)

// RouteConfig describes a route to process PID of the card at IP, by way of MAC.
type RouteConfig struct {
	IP          netip.Addr
	MAC         [6]byte
	PID         int
	Destination *Destination
	Mode        Mode
	Absolute    bool // its requests have absolute addressing
}

// A Route leads from a queue to a remote process. Its first work opens a PDC.
// It has a share of the queue's slots, so that a peer which has stalled cannot starve it.
type Route struct {
	queue       *Queue // nil once closed
	destination *Destination
	index       int
	account     share.Account
	inFlight    int
	cancelled   bool
}

// AddRoute returns a new route.
func (q *Queue) AddRoute(cfg RouteConfig) (*Route, error) {
	c := q.card
	if err := cmp.Or(q.Err(), CheckAddress(cfg.IP, cfg.MAC), c.checkVersion(cfg.IP), q.checkRoute(cfg)); err != nil {
		return nil, err
	}
	index, err := c.routes.take()
	if err != nil {
		return nil, err
	}
	entry := abi.Route{
		IP: ipField(cfg.IP), MAC: cfg.MAC, PID: uint16(cfg.PID), Endpoint: uint16(q.index),
		Destination: uint16(cfg.Destination.index), Mode: cfg.Mode, Absolute: cfg.Absolute, Valid: true,
	}
	if err := c.store(abi.TableRoute, index, entry); err != nil {
		return nil, err
	}
	r := &Route{queue: q, destination: cfg.Destination, index: index}
	r.destination.routes++
	q.routes++
	q.shared.Join(&r.account)
	return r, nil
}

func (q *Queue) checkRoute(cfg RouteConfig) error {
	c := q.card
	modes := [...]struct {
		name    string
		present bool
	}{{"RUD", true}, {"ROD", c.info.CanROD}, {"RUDI", c.info.CanRUDI}, {"UUD", c.info.CanUUD}}
	switch d, lastPID := cfg.Destination, int(fieldMax[abi.Route]("PID")); {
	case cfg.PID < 0 || cfg.PID > lastPID:
		return fmt.Errorf("PID is %d; it must be from 0 to %d", cfg.PID, lastPID)
	case d == nil || d.card != c || d.closed:
		return errors.New("a route needs an open destination of the same card")
	case cfg.Mode > UUD:
		return fmt.Errorf("there is no delivery mode %d", cfg.Mode)
	case !modes[cfg.Mode].present:
		return fmt.Errorf("%w: this card has no %s", errors.ErrUnsupported, modes[cfg.Mode].name)
	case cfg.Mode >= RUDI && c.secure && !q.replayable:
		return fmt.Errorf("TSS cannot stop a replay of %s: open both endpoints as Replayable to allow it", modes[cfg.Mode].name)
	case cfg.IP == c.ip && !c.info.CanLoopback:
		return fmt.Errorf("%w: that is this card, which cannot loop back", errors.ErrUnsupported)
	}
	return nil
}

// Cancel ends the route's work, and refuses any more. Once it returns nil, the
// completion of each operation is ready to be polled.
func (r *Route) Cancel() error {
	q := r.queue
	if q == nil || q.card.closed() {
		return nil
	}
	c := q.card
	if !r.cancelled {
		q.Ring()
		if err := c.store(abi.TableRoute, r.index, abi.Route{}); err != nil {
			return err
		}
		r.cancelled = true
	}
	for deadline := c.Now() + c.timeout; ; {
		switch late := c.Now() >= deadline; {
		case q.ended(r) >= r.inFlight:
			return nil
		case late:
			return c.lose(fmt.Errorf("it did not cancel the work of route %d within %v", r.index, c.timeout))
		}
		if err := c.pause(deadline); err != nil {
			return err
		}
	}
}

// Close removes the route, which must have no work in flight.
func (r *Route) Close() error {
	q := r.queue
	if q == nil || q.card.closed() {
		return nil
	}
	if r.inFlight > 0 {
		return busy("the route", r.inFlight)
	}
	if err := r.Cancel(); err != nil {
		return err
	}
	q.card.routes.free(r.index, 1)
	q.shared.Leave(&r.account)
	q.routes--
	r.destination.routes--
	r.queue = nil
	return nil
}

func busy(what string, operations int) error {
	return fmt.Errorf("%s is %w by %d operations: wait for their completions first", what, ErrBusy, operations)
}
