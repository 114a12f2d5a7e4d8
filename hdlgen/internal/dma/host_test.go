package dma_test

import (
	"encoding/binary"

	"github.com/uetnic/uetnic/hdlgen/internal/hdltest"
	"github.com/uetnic/uetnic/hw/abi"
	"github.com/uetnic/uetnic/internal/layout"
)

var le = binary.LittleEndian

// A host posts work and polls completions. It writes and reads the queues' bytes by hand.
type host struct {
	*card
	e                           *engine
	store, doorbell, completion *hdltest.Source
	work                        *hdltest.Sink
	endpoints                   map[int]*queues
	completesAtOnce             bool
}

// A posting is a slot's descriptor, and how it must end.
type posting struct {
	slot            int
	op, form, route int
	inline, hasData bool
	value           uint64
	length          int
	outcome, code   int
	fetched         bool
}

// queues is one endpoint in host memory.
type queues struct {
	*host
	index, depth, firstSlot  int
	ring, slots, completions int // addresses
	posted, polled           int
	free                     []int
	open                     map[int]*posting
	order                    []*posting // of the work that the card must pass on
	onCompletion             func()
}

func (c *card) host() *host {
	h := &host{card: c, e: c.engine("ctrl"), store: c.Source("store"), doorbell: c.Source("doorbell"),
		completion: c.Source("completion"), work: c.Sink("work"), endpoints: map[int]*queues{}, completesAtOnce: true}
	h.store.Gap, h.doorbell.Gap = 16, 2
	h.work.OnItem = func(w values) { h.endpoints[w.Int("ticket.endpoint")].checkWork(w) }
	h.e.onWrite = func(*dmaCopy) {
		for i := range c.p.Endpoints {
			if q := h.endpoints[i]; q != nil {
				q.poll()
			}
		}
	}
	c.flag("enable", true)
	return h
}

func (h *host) storeEntry(table abi.Table, index int, entry abi.Endpoint) {
	h.t.Helper()
	bytes := make([]byte, abi.EntryBytes)
	if err := layout.Encode(bytes, &entry); err != nil {
		h.t.Fatal(err)
	}
	h.store.Send(values{"table": table, "index": index, "entry": bytes})
	h.Until(100, "the store", func() bool { return h.store.Waiting() == 0 })
	h.Step(3)
	h.Until(100, "the store to take effect", func() bool { return !h.Get("loading").Bool("") })
}

// openEndpoint lays out the queues, of up to 256 entries, in the endpoint's own 64 KiB.
func (h *host) openEndpoint(index, depthLog2, firstSlot int) *queues {
	area := index << 16
	q := &queues{host: h, index: index, depth: 1 << depthLog2, firstSlot: firstSlot, open: map[int]*posting{},
		ring: area + 0x40, completions: area + 0x4c0, slots: area + 0x2080, free: h.Rand.Perm(1 << depthLog2), onCompletion: func() {}}
	clear(h.memory[q.completions:][:16*q.depth])
	h.endpoints[index] = q
	h.storeEntry(abi.TableEndpoint, index, abi.Endpoint{Valid: true, DepthLog2: uint8(depthLog2), FirstSlot: uint16(firstSlot),
		Ring: uint64(hostBase + q.ring), Slots: uint64(hostBase + q.slots), Completions: uint64(hostBase + q.completions),
		JobID: 0xa00000 + uint32(index), Initiator: 0xb0000000 + uint32(index), Domain: uint8(3 - index%4)})
	return q
}

// name puts a slot number on the ring.
func (q *queues) name(slot int) {
	le.PutUint16(q.memory[q.ring+2*(q.posted%q.depth):], uint16(slot))
	q.posted++
}

func (q *queues) ringDoorbell() {
	q.doorbell.Send(values{"endpoint": q.index, "posted": uint16(q.posted), "pushed": false, "slot": 0})
}

// good is an operation that the test's transport ends with the given outcome.
func (q *queues) good(outcome abi.Outcome) posting {
	ops := []int{1, 2, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 16}
	if q.p.Atomics {
		ops = append(ops, 3, 4)
	}
	p := posting{op: ops[q.Rand.IntN(len(ops))], form: q.Rand.IntN(3), hasData: q.Rand.IntN(2) == 0,
		route: q.Rand.IntN(q.p.Routes), length: int(q.Rand.Uint32()), value: q.Rand.Uint64(), outcome: int(outcome), fetched: true}
	if p.inline = p.op != 2 && q.Rand.IntN(2) == 0; p.inline {
		p.length = []int{0, 1, 64}[q.Rand.IntN(3)]
	}
	if outcome != abi.OutcomeOK {
		p.code = q.Rand.IntN(256)
	}
	return p
}

// post fills a free slot and names it on the ring.
func (q *queues) post(p posting) *posting {
	p.slot, q.free = q.free[len(q.free)-1], q.free[:len(q.free)-1]
	slot := q.memory[q.slots+128*p.slot:]
	copy(slot, q.random(64))
	slot[0], slot[1] = byte(p.op), map[bool]byte{true: 1}[p.inline]|map[bool]byte{true: 2}[p.hasData]|byte(p.form)<<2
	le.PutUint16(slot[2:], uint16(p.route))
	le.PutUint32(slot[4:], uint32(p.length))
	q.name(p.slot)
	if q.open[p.slot] = &p; p.fetched {
		q.order = append(q.order, &p)
	}
	return &p
}

func (q *queues) checkWork(got values) {
	if len(q.order) == 0 {
		q.t.Fatalf("cycle %d: work that was not posted: %v", q.Cycle, got)
	}
	p := q.order[0]
	q.order = q.order[1:]
	at := q.slots + 128*p.slot
	address := le.Uint64(q.memory[at+8:])
	if p.inline {
		address = uint64(hostBase + at + 64)
	}
	want := values{"ticket.slot": q.firstSlot + p.slot, "route": p.route, "length": p.length, "address": address,
		"remote_offset": le.Uint64(q.memory[at+16:]), "remote_key": le.Uint64(q.memory[at+24:]),
		"header_data": le.Uint64(q.memory[at+32:]), "request_length": le.Uint32(q.memory[at+40:]),
		"opcode": p.op % 16, "form": p.form, "has_data": p.hasData,
		"origin.job_id": 0xa00000 + q.index, "origin.initiator": 0xb0000000 + q.index, "origin.domain": 3 - q.index%4}
	for field := range want {
		if got.Uint(field) != want.Uint(field) {
			q.t.Fatalf("cycle %d: work %v; want %s = %d", q.Cycle, got, field, want.Uint(field))
		}
	}
	if q.completesAtOnce {
		q.complete(p)
	}
}

func (q *queues) complete(p *posting) {
	q.completion.Send(values{"ticket.endpoint": q.index, "ticket.slot": q.firstSlot + p.slot,
		"result.outcome": p.outcome, "result.code": p.code, "value": p.value})
}

func (p *posting) completion(phase byte) [16]byte {
	entry := [16]byte{0: byte(p.slot), 1: byte(p.slot >> 8), 2: byte(p.outcome), 3: byte(p.code), 15: phase}
	if p.fetched {
		le.PutUint64(entry[4:], p.value)
	}
	return entry
}

func (q *queues) poll() {
	for {
		entry := [16]byte(q.memory[q.completions+16*(q.polled%q.depth):])
		phase := byte(1-q.polled/q.depth%2) << 7
		if entry[15]&0x80 != phase {
			return
		}
		p := q.open[int(le.Uint16(entry[:]))]
		if p == nil || entry != p.completion(phase) {
			q.t.Fatalf("cycle %d: endpoint %d got the completion %x for %+v", q.Cycle, q.index, entry, p)
		}
		delete(q.open, p.slot)
		q.polled, q.free = q.polled+1, append(q.free, p.slot)
		q.onCompletion()
	}
}

// stream keeps the ring full, with a doorbell for each entry, until n more have been posted.
func (q *queues) stream(n int, next func() posting) {
	q.onCompletion = func() {
		for ; n > 0 && len(q.free) > 0; n-- {
			q.post(next())
			q.ringDoorbell()
		}
	}
	q.onCompletion()
}

// drain waits until everything posted has completed.
func (h *host) drain() {
	h.t.Helper()
	h.Until(100_000, "all completions", func() bool {
		for _, q := range h.endpoints {
			if len(q.open) > 0 {
				return false
			}
		}
		return true
	})
	h.settle()
}
