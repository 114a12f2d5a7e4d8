package perf

import (
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/uetnic/uetnic/host/uet"
)

// A transfer is the writes, reads or sends of a flow. Each moves its own content from a
// source buffer to a target buffer.
type transfer struct {
	*flow
	source, target             *arena
	sourceRegion, targetRegion *uet.Region
	content                    *rand.ChaCha8

	buffers  []buffer
	inSlot   []int // the buffer of each slot
	arriving []int // slots whose bytes are not all in the target buffer

	writes batch[uet.Write]
	reads  batch[uet.Read]
	sends  batch[uet.Send]
}

// A buffer is the last use of a source buffer and its target.
type buffer struct {
	number, length int
	arrived        int // the bytes before the first that has yet to arrive
}

func (r *run) newTransfer(f *flow) (t *transfer, err error) {
	cfg := r.cfg
	var seed [32]byte
	binary.LittleEndian.PutUint64(seed[:], cfg.Seed)
	seed[8] = byte(f.direction)
	// RUDI may deliver a message again after its completion, so a shorter one cannot reuse
	// that buffer: the late copy would land on its guard bytes.
	buffers := cfg.Depth
	if cfg.Mode == uet.RUDI && cfg.Iters > cfg.Depth && len(cfg.Payload)%max(cfg.Size, 1) != 0 {
		buffers++
	}
	t = &transfer{
		flow: f, content: rand.NewChaCha8(seed), buffers: make([]buffer, buffers), inSlot: make([]int, cfg.Depth),
		source: newArena(buffers, cfg.Size, cfg.Offset, sourceGuard),
		target: newArena(buffers, cfg.Size, cfg.Offset, targetGuard),
	}
	if cfg.Payload != nil && f.direction == 0 {
		f.received = make([]byte, len(cfg.Payload))
	}

	var idempotent uet.Access
	if cfg.Mode == uet.RUDI {
		idempotent = uet.Idempotent
	}
	giver, taker, giving, taking := f.from, f.to, uet.Source, uet.RemoteWrite|idempotent
	switch cfg.Op {
	case Read:
		giver, taker, giving, taking = f.to, f.from, uet.RemoteRead|idempotent, uet.Destination
	case Send:
		taking = uet.Destination
	}
	if t.sourceRegion, err = r.register(giver, t.source, giving); err == nil {
		t.targetRegion, err = r.register(taker, t.target, taking)
	}
	return t, err
}

// bytesOf returns the message in a slot, as it lies in an arena.
func (t *transfer) bytesOf(a *arena, slot int) []byte {
	i := t.inSlot[slot]
	return a.buffer(i, t.buffers[i].length)
}

func (t *transfer) stage(slot int) (length, completions int, err error) {
	number, i := t.messages[slot].number, slot
	if number == t.cfg.Iters-1 && len(t.buffers) > t.cfg.Depth {
		i = t.cfg.Depth
	}
	data := t.source.buffer(i, t.cfg.Size)
	if t.cfg.Payload != nil {
		data = data[:copy(data, t.cfg.Payload[number*t.cfg.Size:])]
	} else {
		_, _ = t.content.Read(data) // it cannot fail
	}
	t.target.expect(i, data)
	t.inSlot[slot], t.buffers[i] = i, buffer{number: number, length: len(data)}
	if t.cfg.Op != Send {
		return len(data), 1, nil
	}
	// Only the sends to one peer have an order, so each peer has a tag. Within it, nothing but
	// that order brings a message to its own receive.
	_, err = t.to.Receive(uet.Receive{Data: t.bytesOf(t.target, slot), Into: t.targetRegion,
		Flags: uet.Tagged, Tag: uint64(t.lane(slot)), Context: uint64(slot)})
	return len(data), 2, err
}

func (t *transfer) post(slots []int) (n int, err error) {
	switch t.cfg.Op {
	case Read:
		n, err = t.from.Read(t.reads.of(slots, t.read)...)
	case Send:
		if t.cfg.rendezvous() {
			slots = slots[:1] // exposing a buffer takes time, in which the others need not wait for their doorbell
		}
		n, err = t.from.Send(t.sends.of(slots, t.send)...)
	default:
		n, err = t.from.Write(t.writes.of(slots, t.write)...)
	}
	if t.cfg.Size > 0 {
		t.arriving = append(t.arriving, slots[:n]...)
	}
	return n, err
}

func (t *transfer) write(slot int) uet.Write {
	return uet.Write{To: t.peers[t.lane(slot)], Data: t.bytesOf(t.source, slot), From: t.sourceRegion,
		Key: t.targetRegion.Key(), Offset: uint64(t.target.at(t.inSlot[slot])), Context: uint64(slot)}
}

func (t *transfer) read(slot int) uet.Read {
	return uet.Read{From: t.peers[t.lane(slot)], Data: t.bytesOf(t.target, slot), Into: t.targetRegion,
		Key: t.sourceRegion.Key(), Offset: uint64(t.source.at(t.inSlot[slot])), Context: uint64(slot)}
}

func (t *transfer) send(slot int) uet.Send {
	return uet.Send{To: t.peers[t.lane(slot)], Data: t.bytesOf(t.source, slot), From: t.sourceRegion, Context: uint64(slot),
		Flags: uet.Tagged | uet.WithImmediate, Tag: uint64(t.lane(slot)), Immediate: uint64(t.messages[slot].number)}
}

// timedAtCompletion reports whether only a completion shows that a message is there.
func (t *transfer) timedAtCompletion() bool { return t.cfg.Size == 0 || t.cfg.Op == Send }

func (t *transfer) watch(now time.Duration) {
	t.arriving = slices.DeleteFunc(t.arriving, func(slot int) bool {
		b := &t.buffers[t.inSlot[slot]]
		n := matching(t.bytesOf(t.target, slot)[b.arrived:], t.bytesOf(t.source, slot)[b.arrived:])
		b.arrived += n
		t.arrivedBytes += int64(n)
		if b.arrived == b.length && !t.timedAtCompletion() {
			t.timed(slot, now)
		}
		return b.arrived == b.length
	})
}

func (t *transfer) check(c uet.Completion, now time.Duration) error {
	slot := int(c.Context)
	m := t.messages[slot]
	switch {
	case c.Kind == uet.KindSend:
		return nil // its receive tells
	case c.Kind == uet.KindReceive && c.Immediate != uint64(m.number):
		return fmt.Errorf("message %d came in its place", c.Immediate)
	case c.Length != m.length:
		return fmt.Errorf("the %v reports %d bytes of %d", c.Kind, c.Length, m.length)
	}
	if err := t.target.check(t.inSlot[slot], t.bytesOf(t.source, slot)); err != nil {
		return err
	}
	if t.timedAtCompletion() {
		t.timed(slot, now)
	}
	if t.received != nil {
		copy(t.received[m.number*t.cfg.Size:], t.bytesOf(t.target, slot))
	}
	return nil
}

func (t *transfer) verifyAll() error {
	for i, b := range t.buffers {
		if err := t.target.check(i, t.source.buffer(i, b.length)); err != nil {
			return fmt.Errorf("message %d: %w", b.number, err)
		}
	}
	return t.target.checkEnds(len(t.buffers))
}
