package uet

import (
	"cmp"
	"maps"
	"net/netip"
	"slices"
	"time"

	"github.com/uetnic/uetnic/driver"
	"github.com/uetnic/uetnic/host/internal/fifo"
	"github.com/uetnic/uetnic/host/uet/internal/amo"
	"github.com/uetnic/uetnic/host/uet/internal/order"
	"github.com/uetnic/uetnic/wire"
)

// receiver is the part of an endpoint that turns events into messages. Events
// repeat what the sender wrote in its headers, so nothing here trusts them.
type receiver struct {
	sorter           order.Sorter
	event            driver.Event // scratch space
	untagged, tagged queues
	arriving         map[messageName]*message // those of which more packets are due
	claims           map[Claim]*message       // nil for one whose sender has failed since
	lastClaim        Claim
	spare            []*message
	needRoute        fifo.Queue[*operation] // receives that cannot answer their senders until a route comes free

	nextSweep time.Duration // 0 if there is nothing to sweep
	crowded   bool          // since the last sweep, the inbox may have turned packets away
}

type messageName struct{ pdc, id uint16 }

// staleSweeps is the age at which a message's sender counts as silent. Sweeps are a stale time apart.
const staleSweeps = 2

// drain handles the inbox's events until there are no more, or there is no room for what the next brings.
// The card holds senders off meanwhile, so nothing is lost.
func (e *Endpoint) drain() {
	var events, bytes int
	for e.handleSorted() {
		payload, ok := e.queue.NextEvent(&e.event)
		if !ok {
			break
		}
		events, bytes = events+1, bytes+len(payload)
		e.sorter.Add(&e.event, payload)
	}
	if 4*events >= e.cfg.InboxEvents || 4*bytes >= e.cfg.InboxBytes || e.sorter.Next() != nil {
		e.crowded = true
	}
	e.sorter.Keep()
	e.queue.ReturnRoom()
}

// handleSorted reports whether it handled all the events whose turn has come.
func (e *Endpoint) handleSorted() bool {
	for item := e.sorter.Next(); item != nil; item = e.sorter.Next() {
		if !e.handle(item) {
			return false
		}
		e.sorter.Pop()
		e.stats.Stalled = false
	}
	return true
}

// handle reports false, and changes nothing, if it has no room for item.
func (e *Endpoint) handle(item *order.Item) bool {
	switch code := driver.Op(item.Opcode); {
	case item.Lapsed || item.Kind == driver.EventFailed:
		e.breakOff(func(name messageName, m *message) bool {
			return name.pdc == item.PDC && (item.Lapsed || m.psn+1 == item.PSN)
		})
	case item.Kind == driver.EventPlaced && code == driver.OpWrite:
		return item.Broken || e.remoteWrite(item)
	case item.Kind == driver.EventPlaced:
		e.restarted(item)
	case item.Datagram && (code != driver.OpDatagram || !item.First || int(item.RequestLength) != len(item.Data)):
		e.stats.Ignored++
	case code == driver.OpRestart:
		e.answered(item)
	case item.First:
		return e.begin(item)
	default:
		return e.extend(item)
	}
	return true
}

func (e *Endpoint) sourceOf(item *order.Item) netip.Addr {
	if e.card.IPv6() {
		return netip.AddrFrom16(item.Source)
	}
	return netip.AddrFrom4([4]byte(item.Source[:]))
}

func (e *Endpoint) remoteWrite(item *order.Item) bool {
	if e.charged[chargeArrival] >= e.cfg.InboxEvents {
		return false
	}
	op := e.newOperation(chargeArrival, KindRemoteWrite, 0, 0)
	r := &op.result
	r.Flags, r.Source, r.Rank, r.Immediate, r.Length = WithImmediate, e.sourceOf(item), item.Initiator, item.HeaderData, int(item.RequestLength)
	e.end(op)
	return true
}

// stalled reports whether unexpected messages may cost no more.
func (e *Endpoint) stalled() bool {
	if e.stats.UnexpectedBytes < e.cfg.MaxUnexpected {
		return false
	}
	if !e.stats.Stalled {
		e.stats.Stalled = true
		e.stats.Stalls++
	}
	return true
}

// begin handles the first packet of a message.
func (e *Endpoint) begin(item *order.Item) bool {
	m := e.newMessage()
	data, ok := e.parse(m, item)
	if !ok {
		e.discard(m)
		e.stats.Ignored++
		return true
	}
	q := e.queuesFor(m.flags)
	posted := q.posted.Find(m.pattern())
	if posted == nil && e.stalled() {
		e.discard(m)
		return false
	}
	if name := (messageName{item.PDC, item.MessageID}); len(data) < int(m.due) {
		if old := e.arriving[name]; old != nil {
			e.lose(name, old)
		}
		e.arriving[name] = m
	}
	switch {
	case posted != nil && posted.Value.shelf != nil:
		e.carve(posted.Value.shelf, m).pair(m)
	case posted != nil:
		q.posted.Remove(posted).pair(m)
	default:
		m.entry = q.unexpected.Add(m.pattern(), m)
		e.stats.Unexpected++
		e.stats.UnexpectedBytes += messageCost
	}
	e.place(m, item, data)
	return true
}

// parse makes m the message that item begins. It returns its first bytes, and whether it makes sense.
func (e *Endpoint) parse(m *message, item *order.Item) (data []byte, ok bool) {
	*m = message{source: e.sourceOf(item), rank: item.Initiator, length: item.RequestLength, due: item.RequestLength}
	code, data := driver.Op(item.Opcode), item.Data
	if code >= driver.OpTaggedSend {
		m.flags, m.tag = Tagged, item.MatchBits
	}
	if item.HasData {
		m.flags, m.immediate = m.flags|WithImmediate, item.HeaderData
	}
	token := uint32(item.BufferOffset >> 32)
	switch code {
	case driver.OpSend, driver.OpTaggedSend, driver.OpDatagram:
	case driver.OpDeferrable, driver.OpTaggedDeferrable:
		if item.Deferred {
			m.how, m.due, m.remainder = deferred, 0, &remainder{token: token, pid: pidOf(token)}
		}
	case driver.OpRendezvous, driver.OpTaggedRendezvous:
		x, ok := parseRendezvous(data)
		if !ok || x.EagerLength > m.length {
			return nil, false
		}
		m.how, m.due, data = rendezvous, x.EagerLength, data[rendezvousBytes:]
		m.remainder = &remainder{token: token, pid: int(x.ReadPIDOnFEP), key: x.ReadMemoryKey, offset: x.ReadOffset}
	case driver.OpTaggedAtomic, driver.OpTaggedFetchAtomic:
		r, status := amo.Parse(data)
		m.remainder = &remainder{token: token, pid: pidOf(token), offset: uint64(uint32(item.BufferOffset)), atomic: &r}
		if status == wire.RCOK && m.offset%uint64(r.Size()) != 0 {
			status = wire.RCAMOUnaligned
		}
		if status != wire.RCOK || token == 0 && code == driver.OpTaggedFetchAtomic {
			e.turnDown(m.source, token, status)
			return nil, false
		}
		m.how, m.length, m.due, data = atomic, 0, 0, nil
	default:
		return nil, false
	}
	return data, m.fits(item, data)
}

// fits reports whether data can be the next of m's own bytes.
func (m *message) fits(item *order.Item, data []byte) bool {
	left := int(m.due - m.got)
	return len(data) == left || len(data) < left && !item.Last
}

// extend handles a later packet of a message.
func (e *Endpoint) extend(item *order.Item) bool {
	name := messageName{item.PDC, item.MessageID}
	m, data := e.arriving[name], item.Data
	if m == nil || m.source != e.sourceOf(item) {
		e.stats.Ignored++
		return true
	}
	if m.how == rendezvous {
		data = data[min(len(data), rendezvousBytes):]
	}
	switch {
	case uint32(item.HeaderData) != m.got || item.RequestLength != m.length || !m.fits(item, data):
		e.lose(name, m)
		return true
	case m.receive == nil && len(m.data)+len(data) > cap(m.data) && e.stalled():
		return false
	case len(data) == int(m.due-m.got):
		delete(e.arriving, name)
	}
	e.place(m, item, data)
	return true
}

func (e *Endpoint) place(m *message, item *order.Item, data []byte) {
	at := int(m.got)
	m.got, m.psn, m.age = m.got+uint32(len(data)), item.PSN, 0
	if m.receive == nil {
		e.keep(m, data)
		return
	}
	if m.receive.buffer.put(at, data); m.got == m.due {
		e.arrived(m.receive)
	}
}

// lose gives up a message of which only part has come.
func (e *Endpoint) lose(name messageName, m *message) {
	delete(e.arriving, name)
	if m.receive == nil {
		e.forget(m)
		return
	}
	m.receive.fail(ErrIncomplete, senderFailed)
	e.end(m.receive)
}

const senderFailed = "its sender failed or gave it up"

// breakOff loses the arriving messages for which dead is true, in an order that repeats from run to run.
func (e *Endpoint) breakOff(dead func(messageName, *message) bool) {
	var names []messageName
	for name, m := range e.arriving {
		if dead(name, m) {
			names = append(names, name)
		}
	}
	slices.SortFunc(names, func(a, b messageName) int { return cmp.Or(cmp.Compare(a.pdc, b.pdc), cmp.Compare(a.id, b.id)) })
	for _, name := range names {
		e.lose(name, e.arriving[name])
	}
}

// sweep ends the receives whose senders died in mid-message, of which no event tells, and asks after the hosts that operations wait for.
func (e *Endpoint) sweep() {
	if len(e.arriving)+len(e.restarts)+e.charged[chargeParked] == 0 {
		e.nextSweep = 0
		return
	}
	now := e.card.Now()
	if now < e.nextSweep {
		return
	}
	silent := func(_ messageName, m *message) bool {
		if m.age = min(m.age+1, staleSweeps); e.crowded {
			m.age = 0
		}
		return m.age == staleSweeps && m.receive != nil // to drop an unexpected one would tell nobody
	}
	if e.nextSweep != 0 {
		e.breakOff(silent)
		e.inquire()
		for _, op := range slices.SortedFunc(maps.Values(e.restarts), bySerial) {
			// Our own kind answers a repeated ready-to-restart only if it has lost the send.
			if m := op.message; silent(messageName{}, m) && op.busy == 0 && m.pid >= 0 {
				m.age = 0
				e.step(op)
			}
		}
	}
	e.nextSweep, e.crowded = now+e.card.Timing().StaleTime(), false
}
