package driver

import (
	"fmt"
	"runtime"
	"sync"
)

// Memory is bytes of the process that the card can reach.
type Memory struct {
	card       *Card // nil once closed
	start, end uint64
	shift      uint64 // from the process's addresses to the card's
	rights     Rights
	pinner     runtime.Pinner
	inFlight   int // operations that use it
	regions    int
}

// pinned holds every open Memory. If a program drops a card without closing it,
// the card may go on writing, so the garbage collector must not have those bytes.
var pinned sync.Map

// Map lets the card reach mem, which may have any address and length, and may
// overlap other Memory. A page that is shared has the rights of all who share it,
// and one that mem only partly fills has all that the process has.
func (c *Card) Map(mem []byte, rights Rights) (*Memory, error) { return c.mapMemory(mem, rights, true) }

// TryMap is Map, but returns [ErrBusy] where that would wait for work in flight.
func (c *Card) TryMap(mem []byte, rights Rights) (*Memory, error) {
	return c.mapMemory(mem, rights, false)
}

func (c *Card) mapMemory(mem []byte, rights Rights, wait bool) (*Memory, error) {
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
		if err := c.holdPages(m, wait); err != nil {
			m.pinner.Unpin()
			return nil, err
		}
	}
	c.memories[m] = struct{}{}
	pinned.Store(m, nil)
	return m, nil
}

// Holds reports whether m is open, data lies within it, and it was mapped with those rights.
func (m *Memory) Holds(data []byte, rights Rights) bool {
	at := addressOf(data)
	return m.card != nil && rights&^m.rights == 0 && (len(data) == 0 || at >= m.start && at+uint64(len(data)) <= m.end)
}

// iova is the card's address of data, which m holds.
func (m *Memory) iova(data []byte) uint64 { return addressOf(data) + m.shift }

func (m *Memory) allows(card *Card, data []byte, rights Rights) bool {
	return m != nil && m.card == card && m.Holds(data, rights)
}

// Close takes the memory from the card. It must be idle and in no region.
func (m *Memory) Close() error {
	c := m.card
	if c == nil {
		return nil
	}
	if m.inFlight > 0 {
		return busy("the memory", m.inFlight)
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
