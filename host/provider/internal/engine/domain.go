package engine

import (
	"errors"
	"fmt"
	"slices"

	"github.com/uetnic/uetnic/host/provider/internal/fi"
	"github.com/uetnic/uetnic/host/uet"
)

// A Domain is one use of a card.
type Domain struct {
	dev      *device
	card     *uet.Card
	job      uint32
	memory   bool // it has RMA or atomics
	children int
}

// OpenDomain opens the card of the domain with that name, unless the process has it already.
func OpenDomain(getenv func(string) string, name string, terms fi.Terms, authKey []byte) (*Domain, error) {
	if _, err := fi.JobID(authKey, 0); err != nil {
		return nil, err
	}
	plane, err := Plane(getenv, name)
	if err != nil {
		return nil, err
	}
	dev, err := acquire(getenv, plane)
	if err != nil {
		return nil, err
	}
	d := &Domain{dev: dev, memory: terms.Memory()}
	err = d.do(func() (err error) {
		d.card = dev.node.Card()
		d.job, err = fi.JobID(authKey, dev.node.JobID())
		return err
	})
	if err != nil {
		return nil, errors.Join(err, dev.release())
	}
	return d, nil
}

// do runs f under the lock, unless the card has failed.
func (d *Domain) do(f func() error) error {
	return d.locked(func() error {
		if d.dev.failed != nil {
			return d.dev.failed
		}
		return f()
	})
}

// locked runs f under the lock.
func (d *Domain) locked(f func() error) (err error) {
	d.dev.enter()
	defer d.dev.leave(&err)
	d.dev.board.spoil()
	return f()
}

// Board returns what C needs to see that the card has nothing new. It lasts as long as the domain.
func (d *Domain) Board() *Board { return d.dev.board }

// Close closes the domain, and with the last one the card.
func (d *Domain) Close() error {
	err := d.locked(func() error {
		if d.children > 0 {
			return fi.EBUSY
		}
		for _, h := range slices.Clone(d.dev.homes) {
			if h.domain == d {
				d.dev.homes = slices.DeleteFunc(d.dev.homes, func(other *home) bool { return other == h })
				d.dev.closeEndpoint(h.uet)
			}
		}
		return nil
	})
	if err == nil {
		if err := d.dev.release(); err != nil {
			Warn("close the card: %v", err) // the domain is gone all the same
		}
	}
	return err
}

// closeEndpoint closes one that is in none of the device's lists. If the card may still reach its memory, it closes the card.
func (d *device) closeEndpoint(e *uet.Endpoint) {
	if d.node == nil {
		return
	}
	d.board.withdraw()
	if err := e.Close(); err != nil {
		d.abandon(err)
	}
}

// abandon closes a card that has failed to give memory back, once the queues have all that it has ended.
func (d *device) abandon(err error) {
	d.fail(err)
	d.progress()
	_ = d.close() // the cause has been told
}

// A child is what all of a domain's objects have.
type child struct {
	domain *Domain
	bound  int // to so many endpoints
}

func (d *Domain) adopt() child {
	_ = d.locked(func() error { d.children++; return nil })
	return child{domain: d}
}

// Close ends an object that holds nothing of the card's.
func (c *child) Close() error {
	return c.domain.locked(func() error {
		if c.bound > 0 {
			return fi.EBUSY
		}
		c.domain.children--
		return nil
	})
}

// A home is the card's endpoint that has a domain's regions for one job. On the card a region belongs to an
// endpoint, and in libfabric to a domain. So each address names its home, and RMA and atomics go there.
// They thus never wait behind messages, either.
type home struct {
	domain *Domain
	job    uint32
	uet    *uet.Endpoint
}

func (d *Domain) home(job uint32) (*home, error) {
	for _, h := range d.dev.homes {
		if h.domain == d && h.job == job {
			return h, nil
		}
	}
	e, err := d.card.OpenEndpoint(uet.EndpointConfig{JobID: job, Depth: 1, InboxEvents: 256, InboxBytes: 16 << 10})
	if err != nil {
		return nil, fmt.Errorf("for the domain's regions: %w", err)
	}
	h := &home{d, job, e}
	d.dev.homes = append(d.dev.homes, h)
	return h, nil
}

// crowded reports whether the program has left so many peers' writes unread that the card must hold further ones off.
func (h *home) crowded() bool {
	return slices.ContainsFunc(h.domain.dev.endpoints, func(e *Endpoint) bool { return e.home == h && e.unreadWrites >= e.terms.RxSize })
}

// progress passes each write with data to the endpoint whose rank is above that data.
func (h *home) progress() {
	dev := h.domain.dev
	for more := true; more && !h.crowded(); {
		batch := dev.poll(h.uet)
		for i := range batch {
			c := &batch[i]
			for _, e := range dev.endpoints {
				if e.home == h && uint64(e.address.Rank) == c.Immediate>>32 {
					e.written(c)
				}
			}
		}
		more = len(batch) == len(dev.done)
	}
}
