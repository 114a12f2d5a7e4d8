package driver

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"net/netip"
	"slices"

	"github.com/uetnic/uetnic/hw/abi"
)

// Limits govern what a card sends to one other card.
type Limits struct {
	Window   int     // bytes in flight, headers included; see [Timing.Window]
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
	if most := int(fieldMax[abi.Destination]("Window")); l.Window < 1 || l.Window > most {
		return fmt.Errorf("the window is %d bytes; it must be from 1 to %d", l.Window, most)
	}
	c, entry := d.card, abi.Destination{Window: uint32(l.Window)}
	if l.RateGbps != 0 {
		least := MinRateGbps(int(c.info.ClockMHz))
		if !(l.RateGbps >= least && l.RateGbps <= c.timing.LinkGbps) {
			return fmt.Errorf("the rate limit is %v Gb/s; it must be from %v to the link's %v", l.RateGbps, least, c.timing.LinkGbps)
		}
		entry.ByteTime = uint32(math.Round(byteTimeAt1Gbps(int(c.info.ClockMHz)) / l.RateGbps))
		entry.Burst = uint32(math.Ceil(float64(entry.ByteTime) * float64(c.network.MTU) / byteTimeUnit))
	}
	return c.store(abi.TableDestination, d.index, entry)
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

// A Route leads from a queue to a remote process. Its first work opens a PDC.
type Route struct {
	queue       *Queue // nil once closed
	destination *Destination
	index       int
	inFlight    int
}

// AddRoute returns a route to process pid of the card at ip, by way of mac.
func (q *Queue) AddRoute(ip netip.Addr, mac [6]byte, pid int, d *Destination) (*Route, error) {
	if err := q.Err(); err != nil {
		return nil, err
	}
	if err := cmp.Or(CheckAddress(ip, mac), q.card.checkVersion(ip)); err != nil {
		return nil, err
	}
	if most := int(fieldMax[abi.Route]("PID")); pid < 0 || pid > most {
		return nil, fmt.Errorf("PID is %d; it must be from 0 to %d", pid, most)
	}
	c := q.card
	if d == nil || d.card != c || d.closed {
		return nil, errors.New("a route needs an open destination of the same card")
	}
	index, err := c.routes.take()
	if err != nil {
		return nil, err
	}
	entry := abi.Route{IP: ipField(ip), MAC: mac, PID: uint16(pid), Endpoint: uint16(q.index), Destination: uint16(d.index), Valid: true}
	if err := c.store(abi.TableRoute, index, entry); err != nil {
		return nil, err
	}
	r := &Route{queue: q, destination: d, index: index}
	d.routes++
	q.routes = append(q.routes, r)
	q.shareSlots()
	return r, nil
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
	if err := q.card.store(abi.TableRoute, r.index, abi.Route{}); err != nil {
		return err
	}
	q.card.routes.free(r.index, 1)
	q.routes = slices.DeleteFunc(q.routes, func(other *Route) bool { return other == r })
	q.shareSlots()
	r.destination.routes--
	r.queue = nil
	return nil
}

func busy(what string, operations int) error {
	return fmt.Errorf("%s is %w by %d operations: wait for their completions first", what, ErrBusy, operations)
}

// shareSlots sets half of the queue's slots aside, in equal shares for its
// routes, so that a peer which has stalled cannot starve the others.
func (q *Queue) shareSlots() {
	q.share, q.owed = max(1, q.depth/2/max(1, len(q.routes))), 0
	for _, r := range q.routes {
		q.owed += max(0, q.share-r.inFlight)
	}
}

// admit counts one more operation on r, if there is a slot that r may have.
func (q *Queue) admit(r *Route) bool {
	free := q.depth - q.InFlight()
	switch {
	case free > 0 && r.inFlight < q.share:
		q.owed--
	case free <= min(q.owed, q.depth/2):
		return false
	}
	r.inFlight++
	return true
}

// retire undoes admit.
func (q *Queue) retire(r *Route) {
	if r.inFlight--; r.inFlight < q.share {
		q.owed++
	}
}
