package measure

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
	arrived        int  // the bytes before the first that has yet to arrive
	taken          bool // its receive has completed, on a Host
}

// buffersInFlight is how many buffers a transfer needs if it reuses each at once.
func (c Config) buffersInFlight() int {
	// RUDI may deliver a message again after its completion, so a shorter one cannot reuse
	// that buffer: the late copy would land on its guard bytes.
	if c.Mode == uet.RUDI && c.Iters > c.Depth && len(c.Payload)%max(c.Size, 1) != 0 {
		return c.Depth + 1
	}
	return c.Depth
}

func newTransfer(f *flow, s *stock, buffers int) (t *transfer, err error) {
	cfg := f.cfg
	var seed [32]byte
	binary.LittleEndian.PutUint64(seed[:], cfg.Seed)
	seed[8] = byte(f.direction)
	t = &transfer{
		flow: f, content: rand.NewChaCha8(seed), buffers: make([]buffer, buffers), inSlot: make([]int, cfg.Depth),
		source: layOut(buffers, cfg.Size, cfg.Offset), target: layOut(buffers, cfg.Size, cfg.Offset),
	}
	if cfg.Payload != nil && f.direction == 0 {
		f.received = make([]byte, len(cfg.Payload))
	}

	giver, taker, giving, taking := f.from, f.to, uet.Source, uet.RemoteWrite|cfg.idempotent()
	switch cfg.Op {
	case Read:
		giver, taker, giving, taking = f.to, f.from, uet.RemoteRead|cfg.idempotent(), uet.Destination
	case Send:
		taking = uet.Destination
	}
	if giver == nil {
		t.source.mem = goPages(t.source.length) // what the other host has, to compare with
	} else if t.sourceRegion, err = s.place(t.source, sourceGuard, giver, giving); err != nil {
		return nil, err
	}
	if taker != nil {
		if t.targetRegion, err = s.place(t.target, targetGuard, taker, taking); err != nil {
			return nil, err
		}
	}
	switch {
	case f.to == nil:
	case cfg.Op == Read:
		f.key = t.sourceRegion.Key()
	default:
		f.key = t.targetRegion.Key()
	}
	return t, nil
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
	t.inSlot[slot] = i
	if t.fill(i, number); t.cfg.Op != Send {
		return t.buffers[i].length, 1, nil
	}
	return t.buffers[i].length, 2, t.receive(i, uint64(slot))
}

// fill gives a source buffer the content of the next message, and readies its target for that.
func (t *transfer) fill(i, number int) {
	data := t.source.buffer(i, t.cfg.Size)
	if t.cfg.Payload != nil {
		data = data[:copy(data, t.cfg.Payload[number*t.cfg.Size:])]
	} else {
		_, _ = t.content.Read(data) // it cannot fail
	}
	if t.target.mem != nil {
		t.target.expect(i, data)
	}
	t.buffers[i] = buffer{number: number, length: len(data)}
}

// receive posts a target buffer. Only the sends to one peer have an order, so each peer has
// a tag. Within it, nothing but that order brings a message to its own receive.
func (t *transfer) receive(i int, context uint64) error {
	b := t.buffers[i]
	_, err := t.to.Receive(uet.Receive{Data: t.target.buffer(i, b.length), Into: t.targetRegion,
		Flags: uet.Tagged, Tag: uint64(b.number % t.cfg.PDCs), Context: context})
	return err
}

func (t *transfer) post(slots []int) (int, error) {
	n, err := t.submit(slots)
	if t.cfg.Size > 0 {
		t.arriving = append(t.arriving, slots[:n]...)
	}
	return n, err
}

func (t *transfer) submit(slots []int) (int, error) {
	switch t.cfg.Op {
	case Read:
		return t.from.Read(t.reads.of(slots, t.read)...)
	case Send:
		if t.cfg.rendezvous() {
			slots = slots[:1] // exposing a buffer takes time, in which the others need not wait for their doorbell
		}
		return t.from.Send(t.sends.of(slots, t.send)...)
	default:
		return t.from.Write(t.writes.of(slots, t.write)...)
	}
}

func (t *transfer) write(slot int) uet.Write {
	return uet.Write{To: t.peers[t.lane(slot)], Data: t.bytesOf(t.source, slot), From: t.sourceRegion,
		Key: t.key, Offset: uint64(t.target.at(t.inSlot[slot])), Context: uint64(slot)}
}

func (t *transfer) read(slot int) uet.Read {
	return uet.Read{From: t.peers[t.lane(slot)], Data: t.bytesOf(t.target, slot), Into: t.targetRegion,
		Key: t.key, Offset: uint64(t.source.at(t.inSlot[slot])), Context: uint64(slot)}
}

func (t *transfer) send(slot int) uet.Send {
	return uet.Send{To: t.peers[t.lane(slot)], Data: t.bytesOf(t.source, slot), From: t.sourceRegion, Context: uint64(slot),
		Flags: uet.Tagged | uet.WithImmediate, Tag: uint64(t.lane(slot)), Immediate: uint64(t.messages[slot].number)}
}

// timedAtCompletion reports whether only a completion shows that a message is there.
func (t *transfer) timedAtCompletion() bool { return t.cfg.Size == 0 || t.cfg.Op == Send }

// look returns how many more bytes of a buffer have arrived.
func (t *transfer) look(i int) int {
	b := &t.buffers[i]
	n := matching(t.target.buffer(i, b.length)[b.arrived:], t.source.buffer(i, b.length)[b.arrived:])
	b.arrived += n
	return n
}

// confirm checks what a completion says of its message.
func confirm(c uet.Completion, number, length int) error {
	switch {
	case c.Kind == uet.KindReceive && c.Immediate != uint64(number):
		return fmt.Errorf("message %d came in its place", c.Immediate)
	case c.Length != length:
		return fmt.Errorf("the %v reports %d bytes of %d", c.Kind, c.Length, length)
	}
	return nil
}

func (t *transfer) watch(now time.Duration) {
	t.arriving = slices.DeleteFunc(t.arriving, func(slot int) bool {
		b := &t.buffers[t.inSlot[slot]]
		t.arrivedBytes += int64(t.look(t.inSlot[slot]))
		if b.arrived == b.length && !t.timedAtCompletion() {
			t.timed(slot, now)
		}
		return b.arrived == b.length
	})
}

func (t *transfer) check(c uet.Completion, now time.Duration) error {
	slot := int(c.Context)
	m := t.messages[slot]
	if c.Kind == uet.KindSend {
		return nil // its receive tells
	}
	if err := confirm(c, m.number, m.length); err != nil {
		return err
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

func (t *transfer) verify(i int) error {
	if err := t.target.check(i, t.source.buffer(i, t.buffers[i].length)); err != nil {
		return fmt.Errorf("message %d: %w", t.buffers[i].number, err)
	}
	return nil
}

func (t *transfer) verifyAll() error {
	for i := range t.buffers {
		if err := t.verify(i); err != nil {
			return err
		}
	}
	return t.target.checkEnds(len(t.buffers))
}
