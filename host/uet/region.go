package uet

import (
	"errors"
	"fmt"
	"slices"

	"github.com/uetnic/uetnic/driver"
)

// Access says what a region is for. Data may be sent from any region.
type Access uint8

// The kinds of access, which may be combined. An atomic needs RemoteWrite, and one with Fetch also RemoteRead.
const (
	Source      Access = 1 << iota // only that; it may be read-only memory
	RemoteWrite                    // peers that have its key may write it; it is a Destination too
	RemoteRead                     // they may read it; it may be read-only memory
	Destination                    // reads and receives may fill it
	Idempotent                     // with remote access: RUDI may reach it
	Optimized                      // with remote access: small headers may reach it, with only the low 12 bits of its key
	UseOnce                        // with remote access: only the first operation that reaches it is served
)

// A Key lets peers of the same job reach a region. Of its low 48 bits the high
// ones are random. The top two say that the region is Idempotent and Optimized.
type Key uint64

func (k Key) optimized() bool { return uint64(k)&driver.KeyOptimized != 0 }

// A Region is registered memory.
type Region struct {
	endpoint *Endpoint // nil once deregistered
	memory   *driver.Memory
	exposed  *driver.Region // nil without remote access
	uses     int            // by operations that have not ended
}

// Register lets the card reach mem, which may have any alignment and length, 0
// too, and may overlap other regions. Go memory is pinned; other memory must
// stay mapped until Deregister.
func (e *Endpoint) Register(mem []byte, access Access) (*Region, error) {
	r, err := e.register(mem, access)
	if err != nil {
		return nil, fmt.Errorf("register %d bytes: %w", len(mem), err)
	}
	e.regions = append(e.regions, r)
	return r, nil
}

func (e *Endpoint) register(mem []byte, access Access) (*Region, error) {
	remote := access&(RemoteWrite|RemoteRead) != 0
	switch {
	case e.err() != nil:
		return nil, e.err()
	case access == 0 || access >= UseOnce<<1:
		return nil, fmt.Errorf("the access is %#x; it must combine Source, Destination, RemoteWrite, RemoteRead and their options", uint8(access))
	case !remote && access&(Idempotent|Optimized|UseOnce) != 0:
		return nil, errors.New("only a region with RemoteWrite or RemoteRead can be Idempotent, Optimized or UseOnce")
	case access&Idempotent != 0 && access&UseOnce != 0:
		return nil, errors.New("a region cannot be both Idempotent and UseOnce, as RUDI may deliver twice")
	}
	rights := driver.DeviceRead
	if access&(RemoteWrite|Destination) != 0 {
		rights |= driver.DeviceWrite
	}
	m, err := e.card.dev.Map(mem, rights)
	if err != nil {
		return nil, err
	}
	r := &Region{endpoint: e, memory: m}
	if !remote {
		return r, nil
	}
	r.exposed, err = e.expose(m, mem, driver.Access{
		Write: access&RemoteWrite != 0, Read: access&RemoteRead != 0,
		Idempotent: access&Idempotent != 0, Optimized: access&Optimized != 0, UseOnce: access&UseOnce != 0,
	})
	if errors.Is(err, ErrFull) && e.card.lent > 0 {
		err = fmt.Errorf("%w, %d of them by large sends: %w", err, e.card.lent, ErrAgain)
	}
	if err != nil {
		return nil, errors.Join(err, m.Close())
	}
	return r, nil
}

// expose opens part of m to peers under a fresh key.
func (e *Endpoint) expose(m *driver.Memory, part []byte, access driver.Access) (*driver.Region, error) {
	random, err := e.card.random()
	if err != nil {
		return nil, err
	}
	return e.queue.Expose(m, part, access, random)
}

// Key returns what peers need to reach the region. Without remote access it is 0.
func (r *Region) Key() Key {
	if r.exposed == nil {
		return 0
	}
	return Key(r.exposed.Key())
}

// Deregister takes the memory back. Once it returns nil, no peer can still read or
// write it. While this card's own operations name the region, it returns [ErrBusy].
func (r *Region) Deregister() error {
	e := r.endpoint
	if e == nil {
		return nil
	}
	err := e.card.exposed
	if err == nil && r.uses > 0 {
		err = fmt.Errorf("the region is %w by %d operations: wait for their completions first", ErrBusy, r.uses)
	}
	if err == nil && r.exposed != nil {
		err = r.exposed.Close()
	}
	if err == nil {
		err = r.memory.Close()
	}
	if err != nil {
		return fmt.Errorf("deregister: %w", err)
	}
	r.endpoint = nil
	e.regions = slices.DeleteFunc(e.regions, func(other *Region) bool { return other == r })
	return nil
}
