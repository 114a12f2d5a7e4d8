package driver

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"math/bits"
	"slices"
	"sync/atomic"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/uetnic/uetnic/hw/abi"
)

// Sizes of work, in bytes.
const (
	MaxInline  = abi.InlineBytes // data up to this size travels in the descriptor
	MaxMessage = math.MaxUint32
)

const (
	ringEntryBytes  = 2
	completionBytes = 16
)

// QueueConfig describes an endpoint.
type QueueConfig struct {
	JobID     uint32 // 24 bits
	Initiator uint32
	Depth     int     // operations in flight; it takes the next power of two of the card's work slots
	Domain    *Domain // needed under TSS
}

// Work is one write.
type Work struct {
	Route        *Route
	Data         []byte
	Memory       *Memory // holds Data; not needed up to MaxInline bytes, which Post copies
	RemoteKey    uint64
	RemoteOffset uint64
	Tag          uint64 // comes back in the completion
}

// An Outcome is how an operation ended.
type Outcome = abi.Outcome

// The outcomes, as package abi describes them.
const (
	OutcomeOK       = abi.OutcomeOK
	OutcomeRefused  = abi.OutcomeRefused
	OutcomeTimeout  = abi.OutcomeTimeout
	OutcomeRejected = abi.OutcomeRejected
	OutcomeDMA      = abi.OutcomeDMA
	OutcomeNoPDC    = abi.OutcomeNoPDC
)

// A Completion ends one Work.
type Completion struct {
	Tag     uint64
	Route   *Route
	Outcome Outcome
	Code    uint8 // the SES return code if refused, the NACK code if rejected
}

// A Queue is an endpoint: work slots, a ring that names the slots in the order
// posted, and a completion queue. All three have the same length, so an
// operation that has a slot has room in the other two.
type Queue struct {
	card             *Card
	index, firstSlot int
	depth            int
	closed           bool

	pages                    []byte // all three, outside the Go heap
	mappings                 []*Memory
	slots, ring, completions []byte

	pending        []pending // by slot
	free           []uint16
	posted, polled uint32 // free-running

	routes      []*Route
	share, owed int // slots set aside for each route, and how many of all those are unused
	regions     int
}

// pending is the host's note of an operation in flight.
type pending struct {
	tag    uint64
	route  *Route // nil in a free slot
	memory *Memory
}

// OpenQueue opens an endpoint.
func (c *Card) OpenQueue(cfg QueueConfig) (*Queue, error) {
	if err := c.checkQueue(cfg); err != nil {
		return nil, err
	}
	log2 := bits.Len(uint(cfg.Depth - 1))
	q := &Queue{card: c, depth: cfg.Depth, pending: make([]pending, 1<<log2), free: make([]uint16, 0, cfg.Depth)}
	for slot := cfg.Depth - 1; slot >= 0; slot-- {
		q.free = append(q.free, uint16(slot))
	}
	var err error
	if q.firstSlot, err = c.slots.takeRun(len(q.pending)); err != nil {
		return nil, err
	}
	if q.index, err = c.endpoints.take(); err != nil {
		c.slots.free(q.firstSlot, len(q.pending))
		return nil, err
	}
	c.queues = append(c.queues, q)
	if err = q.allocate(); err == nil {
		entry := abi.Endpoint{
			Ring: addressOf(q.ring), Slots: addressOf(q.slots), Completions: addressOf(q.completions),
			JobID: cfg.JobID, Initiator: cfg.Initiator, FirstSlot: uint16(q.firstSlot), DepthLog2: uint8(log2), Valid: true,
		}
		if cfg.Domain != nil {
			entry.Domain = uint8(cfg.Domain.index)
		}
		err = c.store(abi.TableEndpoint, q.index, entry)
	}
	if err != nil {
		return nil, errors.Join(err, q.release())
	}
	return q, nil
}

func (c *Card) checkQueue(cfg QueueConfig) error {
	deepest := min(int(c.info.WorkSlots), 1<<fieldMax[abi.Endpoint]("DepthLog2"))
	switch lastJob := fieldMax[abi.Endpoint]("JobID"); {
	case c.err != nil:
		return c.err
	case cfg.Depth < 1 || cfg.Depth > deepest:
		return fmt.Errorf("the depth is %d; this card allows 1 to %d", cfg.Depth, deepest)
	case uint64(cfg.JobID) > lastJob:
		return fmt.Errorf("the job ID is %d; it must be at most %d", cfg.JobID, lastJob)
	case cfg.Domain == nil && c.secure, cfg.Domain != nil && cfg.Domain.card != c:
		return errors.New("under TSS an endpoint needs a secure domain of its own card")
	}
	return nil
}

// allocate lays out the queue's memory. The card may write only the completions.
func (q *Queue) allocate() (err error) {
	n := len(q.pending)
	work := int(pageAbove(uint64(n * (abi.SlotBytes + ringEntryBytes))))
	size := work + int(pageAbove(uint64(n*completionBytes)))
	if q.pages, err = unix.Mmap(-1, 0, size, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANONYMOUS); err != nil {
		return fmt.Errorf("allocate %d bytes for a queue: %w", size, err)
	}
	q.slots, q.ring, q.completions = q.pages[:n*abi.SlotBytes], q.pages[n*abi.SlotBytes:work], q.pages[work:]
	for _, part := range []struct {
		mem    []byte
		rights Rights
	}{{q.pages[:work], DeviceRead}, {q.completions, DeviceWrite}} {
		m, err := q.card.Map(part.mem, part.rights)
		if err != nil {
			return err
		}
		q.mappings = append(q.mappings, m)
	}
	return nil
}

// PID is the number by which peers name the endpoint.
func (q *Queue) PID() int { return q.index }

// InFlight counts the operations that have been posted and not yet polled.
func (q *Queue) InFlight() int { return int(q.posted - q.polled) }

// Idle returns an error that wraps [ErrBusy] while operations are in flight.
func (q *Queue) Idle() error {
	if q.InFlight() > 0 && !q.card.closed() {
		return busy("the endpoint", q.InFlight())
	}
	return nil
}

var errQueueClosed = fmt.Errorf("the endpoint is %w", ErrClosed)

// Err returns why the queue can no longer be used, if it is closed or its card is.
func (q *Queue) Err() error {
	if q.closed {
		return errQueueClosed
	}
	return q.card.err
}

// Post queues work in order, rings the doorbell once, and reports how much it
// queued. If that is not all, the error is about the next: [ErrAgain] if it only
// lacks a slot. Data that is not inline is the card's until its completion.
func (q *Queue) Post(work []Work) (n int, err error) {
	if err := q.Err(); err != nil {
		return 0, err
	}
	for n < len(work) {
		if err = q.stage(&work[n]); err != nil {
			break
		}
		n++
	}
	if n > 0 {
		q.card.bus.Write32(abi.DoorbellsOffset+uint32(q.index)*abi.DoorbellPageBytes, uint32(uint16(q.posted)))
	}
	return n, err
}

func (q *Queue) stage(w *Work) error {
	inline := len(w.Data) <= MaxInline
	switch {
	case w.Route == nil || w.Route.queue != q:
		return errors.New("a write needs an open peer of its own endpoint")
	case uint64(len(w.Data)) > MaxMessage:
		return fmt.Errorf("a write of %d bytes is longer than the limit of 4 GiB - 1", len(w.Data))
	case !inline && !w.Memory.sends(q.card, w.Data):
		return fmt.Errorf("a write of %d bytes must lie within the registered memory that it names; only up to %d bytes need none", len(w.Data), MaxInline)
	case w.RemoteOffset > math.MaxUint64-uint64(len(w.Data)):
		return fmt.Errorf("a write of %d bytes at offset %d ends beyond any region", len(w.Data), w.RemoteOffset)
	case !q.admit(w.Route):
		return ErrAgain
	}
	slot := q.free[len(q.free)-1]
	q.free = q.free[:len(q.free)-1]
	q.pending[slot] = pending{tag: w.Tag, route: w.Route}

	b := q.slots[int(slot)*abi.SlotBytes:][:abi.SlotBytes]
	d := abi.Work{
		Op: abi.OpWrite, Inline: inline, Route: uint16(w.Route.index), Length: uint32(len(w.Data)),
		RemoteOffset: w.RemoteOffset, RemoteKey: w.RemoteKey,
	}
	if inline {
		copy(b[abi.SlotBytes-abi.InlineBytes:], w.Data)
	} else {
		d.Address = addressOf(w.Data)
		q.pending[slot].memory = w.Memory
		w.Memory.inFlight++
	}
	d.Put(b)
	binary.LittleEndian.PutUint16(q.ring[q.position(q.posted)*ringEntryBytes:], slot)
	q.posted++
	return nil
}

func (q *Queue) position(count uint32) int { return int(count) & (len(q.pending) - 1) }

// written returns the completion with that count, or nil if the card has yet to write it.
func (q *Queue) written(count uint32) []byte {
	b := q.completions[q.position(count)*completionBytes:][:completionBytes]
	// The phase is the last bit. An atomic load keeps later reads behind it.
	var last [4]byte
	binary.NativeEndian.PutUint32(last[:], atomic.LoadUint32((*uint32)(unsafe.Pointer(&b[completionBytes-4]))))
	if phase, oddLap := last[3]>>7 == 1, count&uint32(len(q.pending)) != 0; phase == oddLap {
		return nil
	}
	return b
}

// Poll fills done with completions, in the order that operations ended, and
// reports how many. It does not wait, and reads no register.
func (q *Queue) Poll(done []Completion) (int, error) {
	if err := q.Err(); err != nil {
		return 0, err
	}
	for n := range done {
		b := q.written(q.polled)
		if b == nil {
			return n, nil
		}
		var c abi.Completion
		c.Get(b)
		if int(c.Slot) >= len(q.pending) || q.pending[c.Slot].route == nil {
			return n, q.card.lose(fmt.Errorf("it completed slot %d of endpoint %d, which has no work in flight", c.Slot, q.index))
		}
		p := &q.pending[c.Slot]
		done[n] = Completion{Tag: p.tag, Route: p.route, Outcome: c.Outcome, Code: c.Code}
		if p.memory != nil {
			p.memory.inFlight--
		}
		q.retire(p.route)
		*p = pending{}
		q.free = append(q.free, c.Slot)
		q.polled++
	}
	return len(done), nil
}

// drained reports whether the card has finished all the queue's work, polled or not.
func (q *Queue) drained() bool { return q.InFlight() == 0 || q.written(q.posted-1) != nil }

// Close closes the endpoint, which must have no routes or regions left.
func (q *Queue) Close() error {
	if q.closed || q.card.closed() {
		return nil
	}
	if len(q.routes) > 0 || q.regions > 0 {
		return fmt.Errorf("the endpoint is %w by %d routes and %d regions", ErrBusy, len(q.routes), q.regions)
	}
	if err := q.card.store(abi.TableEndpoint, q.index, abi.Endpoint{}); err != nil {
		return err
	}
	return q.release()
}

// release gives back all that OpenQueue took.
func (q *Queue) release() (err error) {
	c := q.card
	q.closed = true
	for _, m := range q.mappings {
		err = cmp.Or(err, m.Close())
	}
	if err != nil {
		return err // the memory stays until the card closes
	}
	c.endpoints.free(q.index, 1)
	c.slots.free(q.firstSlot, len(q.pending))
	c.queues = slices.DeleteFunc(c.queues, func(other *Queue) bool { return other == q })
	return q.freeMemory()
}

func (q *Queue) freeMemory() error {
	pages := q.pages
	q.pages, q.slots, q.ring, q.completions = nil, nil, nil, nil
	if pages == nil {
		return nil
	}
	return unix.Munmap(pages)
}
