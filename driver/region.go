package driver

import (
	"errors"
	"fmt"
	"math/bits"

	"github.com/uetnic/uetnic/hw/abi"
)

// KeyOptimized is set in the key of a region that a small header may reach.
const KeyOptimized = abi.KeyOptimized

// optimizedRegions is how many regions the 12 bits of a small header can name.
const optimizedRegions = 1 << 12

// Access says how peers may reach a region, as abi.Region describes it.
type Access struct {
	Write, Read                    bool
	Idempotent, Optimized, UseOnce bool
	Restart                        bool // it takes only the restarted send whose target token is the low half of its key
}

// A Region is memory that peers may reach.
type Region struct {
	queue  *Queue // nil once closed
	memory *Memory
	index  int
	key    uint64
}

// Expose lets the peers of q's job reach part, which lies in m. The region's key is
// its index in the card's table under the low bits of random, which should be unguessable.
func (q *Queue) Expose(m *Memory, part []byte, access Access, random uint64) (*Region, error) {
	c := q.card
	var need Rights
	if access.Write || access.Restart {
		need |= DeviceWrite
	}
	if access.Read {
		need |= DeviceRead
	}
	switch {
	case q.Err() != nil:
		return nil, q.Err()
	case !m.allows(c, part, need):
		return nil, errors.New("a region must lie in memory of its own card, with the rights that it gives")
	case access.UseOnce && !c.info.CanUseOnce:
		return nil, fmt.Errorf("%w: this card has no use-once regions", errors.ErrUnsupported)
	}
	var flags uint64
	among := int(c.info.Regions)
	if access.Optimized {
		flags, among = KeyOptimized, optimizedRegions
	}
	if access.Idempotent {
		flags |= abi.KeyIdempotent
	}
	if access.Restart {
		random |= 1 // a token of 0 is no restart
	}
	index, err := c.regions.takeBelow(among)
	if err != nil {
		return nil, err
	}
	entry := abi.Region{
		Length: uint64(len(part)), Key: (random<<bits.Len32(c.info.Regions-1) | uint64(index)) & fieldMax[abi.Region]("Key"),
		Endpoint: uint16(q.index), Valid: true, RemoteWrite: access.Write, RemoteRead: access.Read,
		Idempotent: access.Idempotent, Optimized: access.Optimized, UseOnce: access.UseOnce, Restart: access.Restart,
	}
	if len(part) > 0 {
		entry.Address = m.iova(part)
	}
	if err := c.store(abi.TableRegion, index, entry); err != nil {
		return nil, err
	}
	m.regions++
	q.regions++
	return &Region{q, m, index, entry.Key | flags}, nil
}

// Key is what a peer must name to reach the region, flags included.
func (r *Region) Key() uint64 { return r.key }

// Close ends peers' access. Once it returns nil, no read or write is still on its way.
func (r *Region) Close() error {
	q := r.queue
	if q == nil || q.card.closed() {
		return nil
	}
	if err := q.card.store(abi.TableRegion, r.index, abi.Region{}); err != nil {
		return err
	}
	q.card.regions.free(r.index, 1)
	q.regions--
	r.memory.regions--
	r.queue = nil
	return nil
}
