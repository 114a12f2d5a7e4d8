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

// A Key lets peers of the same job write a region. Its high bits are random.
type Key uint64

// A Region is registered memory.
type Region struct {
	endpoint *Endpoint // nil once deregistered
	memory   *driver.Memory
	exposed  *driver.Region // nil for a Source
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
	if err := e.queue.Err(); err != nil {
		return nil, err
	}
	switch access {
	case Source:
		m, err := e.card.dev.Map(mem, driver.DeviceRead)
		return &Region{endpoint: e, memory: m}, err
	case RemoteWrite:
		random, err := e.card.random()
		if err != nil {
			return nil, err
		}
		m, err := e.card.dev.Map(mem, driver.DeviceRead|driver.DeviceWrite)
		if err != nil {
			return nil, err
		}
		exposed, err := e.queue.Expose(m, random)
		if err != nil {
			return nil, errors.Join(err, m.Close())
		}
		return &Region{e, m, exposed}, nil
	default:
		return nil, fmt.Errorf("the access is %d; it must be Source or RemoteWrite", access)
	}
}

// Key returns what peers need to write the region. That of a Source is 0, which opens nothing.
func (r *Region) Key() Key {
	if r.exposed == nil {
		return 0
	}
	return Key(r.exposed.Key())
}

// Deregister takes the memory back. Once it returns nil, no peer's write can
// still land there. While writes are being sent from it, it returns [ErrBusy].
func (r *Region) Deregister() error {
	e := r.endpoint
	if e == nil {
		return nil
	}
	err := r.memory.Idle()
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
