package uet

import (
	"cmp"
	"errors"
	"fmt"
	"net/netip"

	"github.com/uetnic/uetnic/driver"
	"github.com/uetnic/uetnic/host/uet/internal/amo"
	"github.com/uetnic/uetnic/host/uet/internal/match"
	"github.com/uetnic/uetnic/wire"
)

// A message is a send or tagged atomic that has begun to arrive.
type message struct {
	source         netip.Addr
	tag, immediate uint64
	rank           uint32
	length         uint32
	flags          Flags
	how            carriage

	// The bytes that come in its own packets.
	due, got uint32
	psn      uint32 // of the latest
	age      uint8  // sweeps since then, or since its ready-to-restart
	data     []byte // while it is unexpected

	entry   *match.Entry[*message] // while it is unexpected
	claim   Claim                  // in its place, once it is claimed
	receive *operation             // afterwards
	*remainder
}

// A carriage is how a message's bytes travel.
type carriage uint8

const (
	whole      carriage = iota
	rendezvous          // the receiver reads what was not pushed
	deferred            // the sender sends them when asked
	atomic
)

// A remainder is what a message has beyond its header, unless it is whole.
type remainder struct {
	token       uint32 // the sender's; 0 if it wants no notice
	pid         int    // the sender's; negative if unknown
	key, offset uint64 // of a rendezvous's source; an atomic has only the offset
	atomic      *amo.Request

	status wire.ReturnCode // for the notice, unless it is success or a plain failure
	found  uint64          // for the notice of an atomic
}

// messageCost is about what a waiting message takes beside its data.
const messageCost = 256

// pushed counts the bytes that came before those that a read fetches. m may be nil.
func (m *message) pushed() int {
	if m == nil {
		return 0
	}
	return int(m.got)
}

func (m *message) pattern() match.Pattern {
	return match.Pattern{Tag: m.tag, Rank: m.rank, Source: m.source}
}

func (r *Receive) pattern() match.Pattern {
	want := match.Pattern{Rank: r.Rank, AnyRank: r.Flags&FromRank == 0, Source: r.Source}
	if r.Flags&Tagged != 0 {
		want.Tag, want.Ignore = r.Tag, r.Ignore
	}
	return want
}

// maxSpareMessages bounds those that are kept for use again.
const maxSpareMessages = 1024

func (e *Endpoint) newMessage() (m *message) {
	n := len(e.spare)
	if n == 0 {
		return new(message)
	}
	m, e.spare = e.spare[n-1], e.spare[:n-1]
	return m
}

// discard takes back a message to which nothing refers any more.
func (e *Endpoint) discard(m *message) {
	if len(e.spare) < maxSpareMessages {
		e.spare = append(e.spare, m)
	}
}

// queues holds what waits for a match, of one kind: untagged or tagged.
type queues struct {
	posted     match.Queue[*operation]
	unexpected match.Queue[*message]
}

func (e *Endpoint) queuesFor(flags Flags) *queues {
	if flags&Tagged != 0 {
		return &e.tagged
	}
	return &e.untagged
}

// Receive posts buffers, and reports how many. Each takes the oldest waiting
// message that it matches, or else waits behind the receives posted before it.
// [ErrAgain] means that MaxReceives are posted and not yet polled.
func (e *Endpoint) Receive(receives ...Receive) (int, error) {
	return e.post(KindReceive, len(receives), func(i int) error { return e.receive(&receives[i]) })
}

func (e *Endpoint) receive(r *Receive) error {
	var b buffer
	if err := cmp.Or(b.set(r.Data, r.List), checkFlags(KindReceive, r.Flags), e.checkReceive(r), b.within(e.card, r.Into, driver.DeviceWrite)); err != nil {
		return err
	}
	if e.charged[chargeReceive] >= e.cfg.MaxReceives {
		return ErrAgain
	}
	op := e.newOperation(chargeReceive, KindReceive, r.Flags, r.Context)
	op.hold(&b)
	switch want, q := r.pattern(), e.queuesFor(r.Flags); {
	case r.Claim != 0:
		e.redeem(op, r.Claim)
	case r.Flags&Many != 0:
		e.openShelf(op, want, r.MinFree)
	default:
		if found := q.unexpected.Find(want); found != nil {
			e.deliver(op, found.Value)
		} else {
			q.posted.Add(want, op)
		}
	}
	return nil
}

func (e *Endpoint) checkReceive(r *Receive) error {
	if r.Flags&Many != 0 && (r.Flags&Tagged != 0 || len(r.List) > 0 || r.Claim != 0) {
		return errors.New("with Many it cannot be Tagged, or have a List or a Claim")
	}
	if r.Claim != 0 {
		if _, held := e.claims[r.Claim]; !held {
			return errors.New("its Claim is used up, or another endpoint's")
		}
	}
	return nil
}

// Cancel ends the oldest receive that has this context and still waits for a message,
// with a completion that wraps [ErrCancelled]. It reports false if there is none.
func (e *Endpoint) Cancel(context uint64) bool {
	var oldest *match.Entry[*operation]
	for _, q := range []*queues{&e.untagged, &e.tagged} {
		for entry := range q.posted.All() {
			if oldest != nil && oldest.Value.serial < entry.Value.serial {
				break
			}
			if entry.Value.result.Context == context {
				oldest = entry
			}
		}
	}
	if oldest != nil {
		e.cancel(e.queuesFor(oldest.Value.flags).posted.Remove(oldest), "Cancel was called")
	}
	return oldest != nil
}

// keep stores bytes of an unexpected message. Its length is only the sender's word, so the room grows as they come.
func (e *Endpoint) keep(m *message, data []byte) {
	if need := len(m.data) + len(data); need > cap(m.data) {
		room := min(int(m.due), max(2*need, DefaultEagerLimit))
		e.stats.UnexpectedBytes += room - cap(m.data)
		m.data = append(make([]byte, 0, room), m.data...)
	}
	m.data = append(m.data, data...)
}

// forget takes m out of the unexpected messages.
func (e *Endpoint) forget(m *message) {
	if m.claim != 0 {
		e.claims[m.claim] = nil
	} else {
		e.queuesFor(m.flags).unexpected.Remove(m.entry)
	}
	e.stats.Unexpected--
	e.stats.UnexpectedBytes -= messageCost + cap(m.data)
	m.entry, m.data = nil, nil
}

// deliver gives an unexpected message to a receive.
func (e *Endpoint) deliver(op *operation, m *message) {
	op.buffer.put(0, m.data)
	e.forget(m)
	if op.pair(m); m.got == m.due {
		e.arrived(op)
	}
}

func (m *message) describe(c *Completion) {
	c.Flags, c.Source, c.Rank, c.Tag, c.Immediate = m.flags, m.source, m.rank, m.tag, m.immediate
}

// pair notes that the receive op has matched m.
func (op *operation) pair(m *message) {
	op.message, m.receive = m, op
	r := &op.result
	m.describe(r)
	r.Length = min(int(m.length), op.buffer.size)
	if r.Dropped = int(m.length) - r.Length; r.Dropped > 0 {
		op.fail(ErrTruncated, fmt.Sprintf("%d of its %d bytes were dropped", r.Dropped, m.length))
	}
}

// arrived moves a receive on once all its message's own packets are in.
func (e *Endpoint) arrived(op *operation) {
	switch m := op.message; {
	case e.awaitsRoute(op):
		e.needRoute.Push(op)
	case m.how == atomic:
		e.applyAtomic(op)
	case m.how == whole || op.result.Length <= int(m.got) || !e.findSender(op):
		e.end(op)
	case m.how == rendezvous:
		e.fetch(op)
	default:
		e.needRegion.Push(op)
	}
}
