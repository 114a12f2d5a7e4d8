package driver

import (
	"cmp"
	"errors"
	"fmt"
	"math/bits"
	"slices"
	"time"

	"golang.org/x/sys/unix"

	"github.com/uetnic/uetnic/hw/abi"
	"github.com/uetnic/uetnic/internal/share"
)

const (
	ringEntryBytes  = 2
	completionBytes = 16
)

// QueueConfig describes an endpoint.
type QueueConfig struct {
	JobID      uint32 // 24 bits
	Initiator  uint32
	Domain     *Domain // needed under TSS
	Service    bool    // it takes requests with absolute addressing from any job
	Replayable bool    // it takes RUDI and UUD under TSS

	// Depth is the operations in flight. It takes the next power of two of the card's work slots.
	Depth int
	// Reserve keeps at least one slot for Urgent work. If Depth is a power of two, the queue takes twice
	// as many slots where that is no more than an endpoint's part of the card, and otherwise one out of Depth.
	Reserve bool

	InboxEvents int // a power of two; 0 means DefaultInboxEvents
	InboxBytes  int // likewise
}

// A Queue is an endpoint: work slots, a ring that names the slots in the order
// posted, a completion queue and an inbox. The first three have the same length,
// so an operation that has a slot has room in the other two.
type Queue struct {
	card             *Card
	domain           *Domain // nil without TSS
	index, firstSlot int
	replayable       bool
	closed           bool

	pages                    []byte // all of them, outside the Go heap
	mappings                 []*Memory
	slots, ring, completions []byte
	inbox                    inbox

	pending              []pending // by slot
	free                 []uint16
	posted, rung, polled uint32     // free-running
	shared               share.Pool // the slots that any work may have, by route
	reserve              int        // the others that are free

	lastAsked time.Duration // when quiet last looked at the clock
	hurried   int           // its calls since the last pause

	routes, regions int
}

// OpenQueue opens an endpoint.
func (c *Card) OpenQueue(cfg QueueConfig) (*Queue, error) {
	cfg.InboxEvents, cfg.InboxBytes = cmp.Or(cfg.InboxEvents, DefaultInboxEvents), cmp.Or(cfg.InboxBytes, DefaultInboxBytes)
	if err := cmp.Or(c.checkQueue(cfg), checkInbox(cfg)); err != nil {
		return nil, err
	}
	slots, depth := 1<<log2(cfg.Depth), cfg.Depth
	if cfg.Reserve && slots == depth {
		if 2*slots <= max(2, int(c.info.WorkSlots/c.info.Endpoints)) {
			slots *= 2
		} else {
			depth--
		}
	}
	q := &Queue{card: c, domain: cfg.Domain, replayable: cfg.Replayable, pending: make([]pending, slots), shared: share.Pool{Size: depth}, reserve: slots - depth}
	for slot := slots - 1; slot >= 0; slot-- {
		q.free = append(q.free, uint16(slot))
	}
	var err error
	if q.firstSlot, err = c.slots.takeRun(slots); err != nil {
		return nil, err
	}
	if q.index, err = c.endpoints.take(); err != nil {
		c.slots.free(q.firstSlot, slots)
		return nil, err
	}
	c.queues = append(c.queues, q)
	if q.domain != nil {
		q.domain.queues++
	}
	if err = q.allocate(cfg); err == nil {
		read, written := q.mappings[0], q.mappings[1]
		entry := abi.Endpoint{
			Ring: read.iova(q.ring), Slots: read.iova(q.slots), Completions: written.iova(q.completions),
			JobID: cfg.JobID, Initiator: cfg.Initiator, FirstSlot: uint16(q.firstSlot), DepthLog2: log2(slots), Valid: true,
			Service: cfg.Service, Replayable: cfg.Replayable,
			Events: written.iova(q.inbox.events), EventsLog2: log2(cfg.InboxEvents),
			Payloads: written.iova(q.inbox.payloads), UnitsLog2: log2(cfg.InboxBytes / abi.PayloadUnit),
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

// log2 rounds up.
func log2(n int) uint8 { return uint8(bits.Len(uint(n - 1))) }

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
	case cfg.Domain != nil:
		return cfg.Domain.Err()
	}
	return nil
}

// allocate lays out the queue's memory. The card may only read the work, and only write the rest.
func (q *Queue) allocate(cfg QueueConfig) (err error) {
	n := len(q.pending)
	whole := func(bytes int) int { return int(pageAbove(uint64(bytes))) }
	work := whole(n * (abi.SlotBytes + ringEntryBytes))
	events := work + whole(n*completionBytes)
	payloads := events + whole(cfg.InboxEvents*abi.EventBytes)
	size := payloads + whole(cfg.InboxBytes+abi.PayloadSpareBytes)
	if q.pages, err = unix.Mmap(-1, 0, size, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANONYMOUS); err != nil {
		return fmt.Errorf("allocate %d bytes for a queue: %w", size, err)
	}
	q.slots, q.ring, q.completions = q.pages[:n*abi.SlotBytes], q.pages[n*abi.SlotBytes:work], q.pages[work:][:n*completionBytes]
	q.inbox.events = q.pages[events:][:cfg.InboxEvents*abi.EventBytes]
	q.inbox.payloads = q.pages[payloads:][:cfg.InboxBytes+abi.PayloadSpareBytes]
	for _, part := range []struct {
		mem    []byte
		rights Rights
	}{{q.pages[:work], DeviceRead}, {q.pages[work:], DeviceWrite}} {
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

// page is where the endpoint's doorbell is.
func (q *Queue) page() uint32 { return abi.DoorbellsOffset + uint32(q.index)*abi.DoorbellPageBytes }

var errQueueClosed = fmt.Errorf("the endpoint is %w", ErrClosed)

// Err returns why the queue can no longer be used, if it is closed or its card is.
func (q *Queue) Err() error {
	if q.closed {
		return errQueueClosed
	}
	return q.card.err
}

// Close closes the endpoint, which must have no routes or regions left.
func (q *Queue) Close() error {
	if q.closed || q.card.closed() {
		return nil
	}
	if q.routes > 0 || q.regions > 0 {
		return fmt.Errorf("the endpoint is %w by %d routes and %d regions", ErrBusy, q.routes, q.regions)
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
	if q.domain != nil {
		q.domain.queues--
	}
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
	q.pages, q.slots, q.ring, q.completions, q.inbox = nil, nil, nil, nil, inbox{}
	if pages == nil {
		return nil
	}
	return unix.Munmap(pages)
}
