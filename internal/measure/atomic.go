package measure

import (
	"encoding/binary"
	"fmt"
	"time"

	"github.com/uetnic/uetnic/host/uet"
)

// A counter is the fetch-adds of a flow, all of 1 and on one word.
type counter struct {
	*flow
	word    *arena
	typ     uet.AtomicType
	first   uint64 // the word's value before the run
	mask    uint64 // of the type's bits
	tickets tickets
	atomics batch[uet.Atomic]
}

func newCounter(f *flow, s *stock) (c *counter, err error) {
	cfg, size := f.cfg, f.cfg.Size
	c = &counter{flow: f, word: layOut(1, size, cfg.Offset), typ: uet.Uint64, mask: 1<<(8*size) - 1}
	if size == 4 {
		c.typ = uet.Uint32
	}
	// Half way through, the sum carries out of the low 32 bits.
	c.first = (cfg.Seed<<32 - uint64(cfg.Iters/2)) & c.mask
	if f.to == nil {
		return c, nil
	}
	region, err := s.place(c.word, targetGuard, f.to, uet.RemoteRead|uet.RemoteWrite)
	if err != nil {
		return nil, err
	}
	copy(c.word.buffer(0, size), c.bytesAfter(0))
	f.key = region.Key()
	return c, nil
}

// bytesAfter returns the word as so many additions leave it.
func (c *counter) bytesAfter(additions int) []byte {
	return binary.LittleEndian.AppendUint64(nil, c.first+uint64(additions))[:c.cfg.Size]
}

func (c *counter) stage(int) (length, completions int, err error) { return c.cfg.Size, 1, nil }

func (c *counter) post(slots []int) (int, error) {
	return c.from.Atomic(c.atomics.of(slots, func(slot int) uet.Atomic {
		return uet.Atomic{To: c.peers[c.lane(slot)], Op: uet.Sum, Type: c.typ, Operand: 1, Flags: uet.Fetch,
			Key: c.key, Offset: uint64(c.word.at(0)), Context: uint64(slot)}
	})...)
}

func (c *counter) watch(time.Duration) {}

func (c *counter) check(done uet.Completion, now time.Duration) error {
	slot, before := int(done.Context), (done.Value-c.first)&c.mask
	switch inOrder := c.cfg.Mode == uet.ROD && len(c.peers) == 1; {
	case done.Value > c.mask || before >= uint64(c.next):
		return fmt.Errorf("it fetched %#x, which %d additions to %#x never reach", done.Value, c.next, c.first)
	case inOrder && before != uint64(c.messages[slot].number):
		return fmt.Errorf("it acted after %d others, which is out of order", before)
	case !c.tickets.take(before):
		return fmt.Errorf("it fetched %#x, as another did", done.Value)
	}
	c.arrivedBytes += int64(c.cfg.Size)
	c.timed(slot, now)
	return nil
}

func (c *counter) verifyAll() error {
	if err := c.word.check(0, c.bytesAfter(c.cfg.Iters)); err != nil {
		return fmt.Errorf("the sum: %w", err)
	}
	return c.word.checkEnds(1)
}

// tickets are the numbers from 0, each of which can be taken once. They cost memory only for gaps.
type tickets struct {
	next    uint64
	skipped map[uint64]bool
}

func (t *tickets) take(n uint64) bool {
	if n == t.next {
		t.next++
		return true
	}
	if t.skipped == nil {
		t.skipped = map[uint64]bool{}
	}
	for ; t.next <= n; t.next++ {
		t.skipped[t.next] = true
	}
	free := t.skipped[n]
	delete(t.skipped, n)
	return free
}
