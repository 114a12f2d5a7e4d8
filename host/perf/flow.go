package perf

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/uetnic/uetnic/host/uet"
)

// ErrCorrupt is wrapped by the error of a run that found a wrong byte.
var ErrCorrupt = errors.New("verification failed")

// A flow is the messages of one direction.
type flow struct {
	cfg   Config
	name  string
	from  *uet.Endpoint
	peers []*uet.Peer

	source, target             *arena
	sourceRegion, targetRegion *uet.Region
	content                    *rand.ChaCha8

	messages []message   // by buffer, which is also a write's tag
	free     []int       // buffers
	staged   []uet.Write // filled, and waiting for a slot
	arriving []int       // buffers whose bytes are not all in the target's memory
	done     []uet.Completion

	next, completed int // messages
	arrivedBytes    int64
	bytes           int64 // of completed messages
	end             time.Duration
	latencies       *histogram
	received        []byte // nil unless the payload is to be kept
}

// A message is the last use of a buffer.
type message struct {
	number, length int
	arrived        int // the bytes before the first that has yet to arrive
	posted         time.Duration
}

func newFlow(cfg Config, direction int, from *uet.Endpoint, latencies *histogram) *flow {
	var seed [32]byte
	binary.LittleEndian.PutUint64(seed[:], cfg.Seed)
	seed[8] = byte(direction)
	f := &flow{
		cfg: cfg, name: [...]string{"A to B", "B to A"}[direction], from: from, latencies: latencies,
		source:   newArena(cfg.Depth, cfg.Size, cfg.Offset, sourceGuard),
		target:   newArena(cfg.Depth, cfg.Size, cfg.Offset, targetGuard),
		content:  rand.NewChaCha8(seed),
		messages: make([]message, cfg.Depth),
		done:     make([]uet.Completion, from.Depth()),
	}
	for i := cfg.Depth - 1; i >= 0; i-- {
		f.free = append(f.free, i)
	}
	if cfg.Payload != nil && direction == 0 {
		f.received = make([]byte, len(cfg.Payload))
	}
	return f
}

// step collects what has happened by now, and posts what it can.
func (f *flow) step(now time.Duration) (finished bool, err error) {
	n, err := f.from.Poll(f.done)
	if err != nil {
		return false, err
	}
	f.watch(now)
	for _, c := range f.done[:n] {
		if err := f.complete(c, now); err != nil {
			return false, err
		}
	}
	for len(f.free) > 0 && f.next < f.cfg.Iters {
		f.stage()
	}
	return f.completed == f.cfg.Iters, f.post(now)
}

// stage gives the next message a buffer and its own content.
func (f *flow) stage() {
	i := f.free[len(f.free)-1]
	f.free = f.free[:len(f.free)-1]
	data := f.source.buffer(i, f.cfg.Size)
	if f.cfg.Payload != nil {
		data = data[:copy(data, f.cfg.Payload[f.next*f.cfg.Size:])]
	} else {
		_, _ = f.content.Read(data) // it cannot fail
	}
	f.target.expect(i, data)
	f.messages[i] = message{number: f.next, length: len(data)}
	f.staged = append(f.staged, uet.Write{
		To: f.peers[f.next%len(f.peers)], Data: data, From: f.sourceRegion,
		Key: f.targetRegion.Key(), Offset: uint64(f.target.at(i)), Context: uint64(i),
	})
	f.next++
}

func (f *flow) post(now time.Duration) error {
	n, err := f.from.Write(f.staged...)
	for _, w := range f.staged[:n] {
		if f.messages[w.Context].posted = now; len(w.Data) > 0 {
			f.arriving = append(f.arriving, int(w.Context))
		}
	}
	f.staged = slices.Delete(f.staged, 0, n)
	if errors.Is(err, uet.ErrAgain) {
		return nil
	}
	return err
}

// watch looks at the target's memory, and times the messages that have become whole.
func (f *flow) watch(now time.Duration) {
	f.arriving = slices.DeleteFunc(f.arriving, func(i int) bool {
		m := &f.messages[i]
		n := matching(f.target.buffer(i, m.length)[m.arrived:], f.source.buffer(i, m.length)[m.arrived:])
		m.arrived += n
		f.arrivedBytes += int64(n)
		if m.arrived == m.length {
			f.latencies.add(now - m.posted)
		}
		return m.arrived == m.length
	})
}

func (f *flow) complete(c uet.Completion, now time.Duration) error {
	i := int(c.Context)
	m := f.messages[i]
	if c.Err != nil {
		return fmt.Errorf("message %d, %s: %w", m.number, f.name, c.Err)
	}
	if err := f.verify(i, "at its completion"); err != nil {
		return err
	}
	if m.length == 0 {
		f.latencies.add(now - m.posted)
	}
	if f.received != nil {
		copy(f.received[m.number*f.cfg.Size:], f.target.buffer(i, m.length))
	}
	f.free = append(f.free, i)
	f.completed++
	f.bytes += int64(m.length)
	f.end = now
	return nil
}

func (f *flow) verify(i int, when string) error {
	m := f.messages[i]
	if err := f.target.check(i, f.source.buffer(i, m.length)); err != nil {
		return fmt.Errorf("%w: message %d, %s, %s: %w", ErrCorrupt, m.number, f.name, when, err)
	}
	return nil
}

// verifyAll checks all of the target's memory once more, for writes that came late or strayed far.
func (f *flow) verifyAll() error {
	for i := range f.messages {
		if err := f.verify(i, "after the run"); err != nil {
			return err
		}
	}
	if err := f.target.checkEnds(len(f.messages)); err != nil {
		return fmt.Errorf("%w: %s, after the run: %w", ErrCorrupt, f.name, err)
	}
	return nil
}

// progress is in bytes, or in messages if those are empty.
func (f *flow) progress() (arrived, total int64) {
	switch {
	case f.cfg.Size == 0:
		return int64(f.completed), int64(f.cfg.Iters)
	case f.cfg.Payload != nil:
		return f.arrivedBytes, int64(len(f.cfg.Payload))
	default:
		return f.arrivedBytes, int64(f.cfg.Size) * int64(f.cfg.Iters)
	}
}

// warmer returns a step that opens every PDC with an empty write.
func (f *flow) warmer() func() (finished bool, err error) {
	var writes []uet.Write
	for _, p := range f.peers {
		writes = append(writes, uet.Write{To: p, Key: f.targetRegion.Key()})
	}
	return func() (bool, error) {
		n, err := f.from.Poll(f.done)
		if err != nil {
			return false, err
		}
		for _, c := range f.done[:n] {
			if c.Err != nil {
				return false, c.Err
			}
		}
		if n, err = f.from.Write(writes...); err != nil && !errors.Is(err, uet.ErrAgain) {
			return false, err
		}
		writes = writes[n:]
		return len(writes) == 0 && f.from.InFlight() == 0, nil
	}
}
