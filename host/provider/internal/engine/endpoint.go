package engine

import (
	"cmp"
	"errors"
	"math/bits"
	"slices"

	"github.com/uetnic/uetnic/host/provider/internal/fi"
	"github.com/uetnic/uetnic/host/uet"
)

// defaultMinMultiRecv lets a buffer take any message that travels whole.
const defaultMinMultiRecv = uet.DefaultEagerLimit

// An Endpoint is a reliable, unconnected endpoint.
type Endpoint struct {
	domain  *Domain
	dev     *device
	uet     *uet.Endpoint
	home    *home // nil without RMA and atomics
	address fi.Address
	terms   fi.Terms

	vector                     *Vector
	tx, rx                     direction
	sends, receives            *Counter
	reads, writes              *Counter
	bindings                   []*child
	enabled, closing           bool
	minMultiRecv, unreadWrites uint64

	operations pool
	bounce     bouncer
	transmitter
	claims map[uint64]uet.Claim // by context
	stalls uint64
}

// A direction is where an endpoint's completions of one kind go.
type direction struct {
	queue     *Queue // may be nil
	selective bool
	unread    uint64
}

// wants reports whether an operation with these flags gets an entry when it succeeds.
func (d *direction) wants(flags uint64) bool { return !d.selective || flags&fi.Completion != 0 }

// OpenEndpoint opens an endpoint, which takes messages at once, and needs [Endpoint.Enable] for the rest.
func (d *Domain) OpenEndpoint(terms fi.Terms, authKey []byte) (*Endpoint, error) {
	job, err := fi.JobID(authKey, d.job)
	if err != nil {
		return nil, err
	}
	if terms.Memory() && !d.memory {
		return nil, fi.EINVAL.Errorf("the endpoint is to have RMA or atomics, and its domain was opened without")
	}
	e := &Endpoint{domain: d, dev: d.dev, terms: terms, minMultiRecv: defaultMinMultiRecv, claims: map[uint64]uet.Claim{}}
	e.peers = map[fi.Address]*peer{}
	return e, d.do(func() error { return e.open(job) })
}

func (e *Endpoint) open(job uint32) (err error) {
	card, a := e.domain.card, &e.address
	a.IP, a.Plane, a.MemoryPID = card.IP(), uint32(e.dev.plane), fi.NoMemory
	// The lowest that is free, so that a program that starts again has the same address.
	for slices.ContainsFunc(e.dev.endpoints, func(other *Endpoint) bool { return other.address.Rank == a.Rank }) {
		a.Rank++
	}
	if e.terms.Memory() {
		if e.home, err = e.domain.home(job); err != nil {
			return err
		}
		a.MemoryPID = e.home.uet.Address().PID
	}
	// With the slot that uet keeps, this takes no more than an endpoint's part of the card.
	info := card.Info()
	depth := max(1, min(maxDepth, 1<<bits.Len32(info.WorkSlots/info.Endpoints)/2)-1)
	e.uet, err = card.OpenEndpoint(uet.EndpointConfig{
		JobID: job, Rank: a.Rank, Depth: depth, MaxReceives: int(e.terms.RxSize), MaxUnexpected: int(e.terms.Buffered),
	})
	if err != nil {
		return err
	}
	if err := e.bounce.open(e.uet); err != nil {
		return errors.Join(err, e.uet.Close())
	}
	a.PID = e.uet.Address().PID
	e.dev.endpoints = append(e.dev.endpoints, e)
	e.domain.children++
	return nil
}

// Address returns what peers insert.
func (e *Endpoint) Address() fi.Address { return e.address }

// Domain returns the endpoint's domain.
func (e *Endpoint) Domain() *Domain { return e.domain }

// bind runs attach for an object that may be bound now, with the flags that are allowed.
func (e *Endpoint) bind(c *child, flags, allowed uint64, attach func() (taken bool)) error {
	return e.domain.do(func() error {
		switch {
		case e.enabled:
			return fi.EOPBADSTATE.Errorf("the endpoint is already enabled")
		case c.domain != e.domain:
			return fi.EDOMAIN.Errorf("the object is another domain's")
		case flags&^allowed != 0:
			return fi.EBADFLAGS.Errorf("the object cannot be bound with the flags %#x", flags&^allowed)
		case !attach():
			return fi.EINVAL.Errorf("the flags %#x name no use of the object, or one for which the endpoint has another", flags)
		}
		c.bound++
		e.bindings = append(e.bindings, c)
		return nil
	})
}

// fill puts object in the places that flags name. It does nothing, and reports false, if they name none or one that is taken.
func fill[T any](object *T, flags uint64, places map[uint64]**T) bool {
	var chosen []**T
	for flag, place := range places {
		if flags&flag != 0 {
			chosen = append(chosen, place)
		}
	}
	if slices.ContainsFunc(chosen, func(place **T) bool { return *place != nil }) {
		return false
	}
	for _, place := range chosen {
		*place = object
	}
	return len(chosen) > 0
}

// BindVector gives the endpoint its address vector.
func (e *Endpoint) BindVector(v *Vector) error {
	return e.bind(&v.child, 0, 0, func() bool { e.vector = cmp.Or(e.vector, v); return e.vector == v })
}

// BindQueue sends the completions that flags name to q.
func (e *Endpoint) BindQueue(q *Queue, flags uint64) error {
	return e.bind(&q.child, flags, fi.Send|fi.Recv|fi.SelectiveCompletion, func() bool {
		if !fill(q, flags, map[uint64]**Queue{fi.Send: &e.tx.queue, fi.Recv: &e.rx.queue}) {
			return false
		}
		if flags&fi.SelectiveCompletion != 0 {
			e.tx.selective, e.rx.selective = e.tx.selective || flags&fi.Send != 0, e.rx.selective || flags&fi.Recv != 0
		}
		return true
	})
}

// BindCounter has c count the operations that flags name.
func (e *Endpoint) BindCounter(c *Counter, flags uint64) error {
	return e.bind(&c.child, flags, fi.Send|fi.Recv|fi.Read|fi.Write, func() bool {
		return fill(c, flags, map[uint64]**Counter{fi.Send: &e.sends, fi.Recv: &e.receives, fi.Read: &e.reads, fi.Write: &e.writes})
	})
}

// Enable ends the binding, and lets the program post.
func (e *Endpoint) Enable() error {
	return e.domain.do(func() error {
		switch {
		case e.vector == nil:
			return fi.ENOAV.Errorf("the endpoint has no address vector")
		case cmp.Or(e.tx.queue, e.rx.queue) == nil && cmp.Or(e.sends, e.receives, e.reads, e.writes) == nil:
			return fi.ENOCQ.Errorf("the endpoint has no completion queue or counter")
		}
		e.enabled = true
		return nil
	})
}

// Settings are what a program may change in an open endpoint.
type Settings struct{ TxFlags, RxFlags, MinMultiRecv uint64 }

// Configure lets change see and alter the settings.
func (e *Endpoint) Configure(change func(*Settings)) error {
	return e.domain.locked(func() error {
		s := Settings{e.terms.TxFlags, e.terms.RxFlags, e.minMultiRecv}
		change(&s)
		if bad := s.TxFlags&^fi.TxFlags | s.RxFlags&^fi.RxFlags; bad != 0 {
			return fi.EBADFLAGS.Errorf("the flags %#x cannot be defaults", bad)
		}
		e.terms.TxFlags, e.terms.RxFlags, e.minMultiRecv = s.TxFlags, s.RxFlags, s.MinMultiRecv
		return nil
	})
}

// usable returns why the program cannot post, if so.
func (e *Endpoint) usable() error {
	switch {
	case e.dev.failed != nil:
		return fi.EIO // the cause has been told
	case !e.enabled || e.closing:
		return fi.EOPBADSTATE.Errorf("the endpoint is not enabled")
	}
	e.dev.board.spoil()
	return nil
}

func (e *Endpoint) progress() {
	for more := true; more; {
		batch := e.dev.poll(e.uet)
		for i := range batch {
			switch c := &batch[i]; c.Kind {
			case uet.KindReceive:
				e.received(c)
			case uet.KindRemoteWrite: // it has no region that a peer may write
			default:
				e.transferred(c)
			}
		}
		more = len(batch) == len(e.dev.done)
	}
	e.flushAll()
	// One line for each power of two.
	if s := e.uet.Stats(); s.Stalls != e.stalls {
		if bits.Len64(s.Stalls) != bits.Len64(e.stalls) {
			Warn("%v: unexpected messages have reached their limit of %d bytes (times so far: %d), so senders wait until receives are posted",
				e.address, e.terms.Buffered, s.Stalls)
		}
		e.stalls = s.Stalls
	}
}
