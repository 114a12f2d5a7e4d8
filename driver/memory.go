package driver

import (
	"errors"
	"fmt"
	"math/bits"
	"runtime"
	"sync"

	"github.com/uetnic/uetnic/hw/abi"
)

// Memory is bytes of the process that the card can reach.
type Memory struct {
	card       *Card // nil once closed
	start, end uint64
	rights     Rights
	pinner     runtime.Pinner
	inFlight   int // operations that read it
	regions    int
}

// pinned holds every open Memory. If a program drops a card without closing it,
// the card may go on writing, so the garbage collector must not have those bytes.
var pinned sync.Map

// Map lets the card reach mem, which may have any address and length, and may
// overlap other Memory. A page that is shared has the rights of all who share it.
func (c *Card) Map(mem []byte, rights Rights) (*Memory, error) {
	if c.err != nil {
		return nil, c.err
	}
	if rights == 0 || rights&^(DeviceRead|DeviceWrite) != 0 {
		return nil, fmt.Errorf("the rights are %#x; they must be read, write or both", rights)
	}
	m := &Memory{card: c, rights: rights}
	if len(mem) > 0 {
		m.pinner.Pin(&mem[0])
		m.start, m.end = addressOf(mem), addressOf(mem)+uint64(len(mem))
		if err := c.holdPages(m); err != nil {
			m.pinner.Unpin()
			return nil, err
		}
	}
	c.memories[m] = struct{}{}
	pinned.Store(m, nil)
	return m, nil
}

// sends reports whether card may send data from m.
func (m *Memory) sends(card *Card, data []byte) bool {
	at := addressOf(data)
	return m != nil && m.card == card && m.rights&DeviceRead != 0 && at >= m.start && at+uint64(len(data)) <= m.end
}

// Idle returns an error that wraps [ErrBusy] while operations in flight read m.
func (m *Memory) Idle() error {
	if m.card != nil && m.inFlight > 0 {
		return busy("the memory", m.inFlight)
	}
	return nil
}

// Close takes the memory from the card. It must be idle and in no region.
func (m *Memory) Close() error {
	c := m.card
	if c == nil {
		return nil
	}
	if err := m.Idle(); err != nil {
		return err
	}
	if m.regions > 0 {
		return fmt.Errorf("the memory is %w by %d regions", ErrBusy, m.regions)
	}
	if err := c.dropPages(m.pages()); err != nil {
		m.card = nil // it stays pinned until the card closes
		return err
	}
	delete(c.memories, m)
	m.unpin()
	return nil
}

func (m *Memory) unpin() {
	m.card = nil
	m.pinner.Unpin()
	pinned.Delete(m)
}

// A Region is memory that peers may write.
type Region struct {
	queue  *Queue // nil once closed
	memory *Memory
	index  int
	key    uint64
}

// Expose lets the peers of q's job write m. The region's key is its index in the
// card's table under the low bits of random, which should be unguessable.
func (q *Queue) Expose(m *Memory, random uint64) (*Region, error) {
	if err := q.Err(); err != nil {
		return nil, err
	}
	c := q.card
	if m == nil || m.card != c || m.rights&DeviceWrite == 0 {
		return nil, errors.New("a region needs memory that its card may write")
	}
	index, err := c.regions.take()
	if err != nil {
		return nil, err
	}
	key := (random<<bits.Len32(c.info.Regions-1) | uint64(index)) & fieldMax[abi.Region]("Key")
	entry := abi.Region{Address: m.start, Length: m.end - m.start, Key: key, Endpoint: uint16(q.index), RemoteWrite: true, Valid: true}
	if err := c.store(abi.TableRegion, index, entry); err != nil {
		return nil, err
	}
	m.regions++
	q.regions++
	return &Region{q, m, index, key}, nil
}

// Key is what a peer must name to write the region.
func (r *Region) Key() uint64 { return r.key }

// Close ends peers' access. Once it returns nil, no write is still on its way.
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
