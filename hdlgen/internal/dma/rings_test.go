package dma_test

import (
	"fmt"
	"testing"

	"github.com/uetnic/uetnic/hw/abi"
)

func (q *queues) succeeding() posting { return q.good(abi.OutcomeOK) }

// flush rings the doorbell and waits until the card has done all that it will.
func (q *queues) flush() {
	q.t.Helper()
	q.ringDoorbell()
	q.settle()
}

func TestRingsSurviveAHostileEngine(t *testing.T) {
	eachWidth(t, func(t *testing.T, c *card) {
		h := c.host()
		h.e.hostile, h.e.latency, h.work.Stall, h.completion.Idle, h.doorbell.Idle = true, 30, 0.6, 0.5, 0.3
		check := c.counters("work_fetched", "completions", "error_completions", "dma_read_errors", "bad_doorbells", "bad_slots")
		var posted, unread, errors int
		badOps := []int{0, 15, 17, 0x21, 0x81}
		if !c.p.Atomics {
			badOps = append(badOps, 3, 4)
		}
		h.e.fails = func(d *dmaCopy) bool {
			q := h.endpoints[d.address>>16]
			if at := d.address - q.ring; !d.write && d.address < q.slots && at+len(d.data) > 2*q.depth {
				t.Fatalf("a read of %d bytes at %d in a ring of %d entries", len(d.data), at, q.depth)
			}
			return d.address >= q.slots && q.open[(d.address-q.slots)/128].outcome == int(abi.OutcomeDMA)
		}
		for i, shape := range []struct{ depthLog2, firstSlot, count int }{{0, 7, 40}, {2, 9, 200}, {5, 101, 500}, {8, c.p.WorkSlots - 256, 900}} {
			q := h.openEndpoint(i, shape.depthLog2, shape.firstSlot)
			q.stream(shape.count, func() posting {
				p := q.succeeding()
				switch c.Rand.IntN(20) {
				case 0:
					p = q.good(abi.OutcomeRefused)
				case 1:
					p.fetched, p.outcome = false, int(abi.OutcomeDMA)
					unread++
				case 2:
					p.fetched, p.outcome, p.op = false, int(abi.OutcomeBadOp), badOps[c.Rand.IntN(len(badOps))]
				case 3:
					p.fetched, p.outcome, p.inline, p.length = false, int(abi.OutcomeBadOp), true, []int{65, 1 << 31}[c.Rand.IntN(2)]
				case 4:
					p.fetched, p.outcome, p.route = false, int(abi.OutcomeBadRoute), []int{c.p.Routes, 1 << 15}[c.Rand.IntN(2)]
				case 5:
					p.fetched, p.outcome, p.form = false, int(abi.OutcomeBadOp), 3
				case 6:
					p.fetched, p.outcome, p.op, p.inline, p.length = false, int(abi.OutcomeBadOp), 2, true, 8
				case 7:
					p = q.good(abi.OutcomeDeferred)
				}
				if posted++; p.outcome != 0 && p.outcome != int(abi.OutcomeDeferred) {
					errors++
				}
				return p
			})
		}
		h.drain()
		check(posted-unread, posted, errors, unread, 0, 0)
	})
}

func TestRingsKeepPace(t *testing.T) {
	for _, endpoints := range []int{1, 4} {
		t.Run(fmt.Sprint(endpoints, " endpoints"), func(t *testing.T) {
			eachWidth(t, func(t *testing.T, c *card) {
				h := c.host()
				var all []*queues
				for i := range endpoints {
					all = append(all, h.openEndpoint(i, 8, 256*i))
				}
				all[0].stream(1, all[0].succeeding)
				h.drain()
				own := h.work.Cycles[0] - h.doorbell.Cycles[0] - (h.e.copies[0].ended - h.e.copies[0].started) - (h.e.copies[1].ended - h.e.copies[1].started)
				answer := h.e.copies[2].started - h.completion.Cycles[0]
				if own > 21 || answer > 7 {
					t.Errorf("beside DMA, %d cycles from doorbell to work and %d from completion to its write; want 21 and 7", own, answer)
				}

				// Each entry has a doorbell of its own, which leaves the card the least to batch.
				h.doorbell.Gap = 4
				h.e.copies = nil
				const n = 2000
				for i := 0; i < n; c.Step(1) {
					if q := all[i%endpoints]; h.doorbell.Waiting() == 0 && len(q.free) > 0 {
						q.post(q.succeeding())
						q.ringDoorbell()
						i++
					}
				}
				h.drain()
				var written []int
				for _, d := range h.e.copies {
					if d.write {
						written = append(written, d.started)
					}
				}
				backlog := h.e.latency // batches grow once entries have had to wait for a free read
				c.checkPace("doorbells", h.doorbell.Cycles[1:], 4)
				c.checkPace("descriptors", h.work.Cycles[1:], backlog)
				c.checkPace("completions", written, backlog)
			})
		})
	}
}

func TestEndpointsTakeTurns(t *testing.T) {
	eachWidth(t, func(t *testing.T, c *card) {
		h := c.host()
		a, b := h.openEndpoint(0, 8, 0), h.openEndpoint(1, 8, 256)
		c.flag("enable", false)
		for _, q := range []*queues{a, b} {
			for range 64 {
				q.post(q.succeeding())
			}
			q.ringDoorbell()
		}
		if c.Step(100); len(h.e.copies) > 0 {
			t.Fatal("a disabled card read host memory")
		}
		c.flag("enable", true)
		h.drain()
		for i, w := range h.work.Items {
			if w.Int("ticket.endpoint") != i/8%2 {
				t.Fatalf("work %d is of endpoint %d", i, w.Int("ticket.endpoint"))
			}
		}
		if n := h.e.count(func(d *dmaCopy) bool { return !d.write }); n != 128+16 {
			t.Errorf("%d reads for 128 slots, want 16 more for the ring", n)
		}
	})
}

func TestBadDoorbellsAreIgnored(t *testing.T) {
	eachWidth(t, func(t *testing.T, c *card) {
		h := c.host()
		check := c.counters("bad_doorbells", "completions")
		q := h.openEndpoint(0, 3, 0)
		h.storeEntry(abi.TableEndpoint, 1, abi.Endpoint{Valid: true, DepthLog2: 3, Domain: uint8(c.p.Domains)})
		h.storeEntry(abi.TableRoute, 2, abi.Endpoint{Valid: true, DepthLog2: 3})
		for _, bell := range [][2]int{{0, 9}, {0, 0xffff}, {0, 0x8001}, {1, 1}, {2, 1}, {3, 1}, {0, 0}} {
			h.doorbell.Send(values{"endpoint": bell[0], "posted": bell[1]})
		}
		if c.Step(100); len(h.e.copies) > 0 {
			t.Fatal("a bad or empty doorbell caused a read")
		}
		for range 8 {
			q.post(q.succeeding())
		}
		q.flush()
		q.flush() // the same count again announces nothing
		check(6, 8)
	})
}

func TestBadEntriesAreSkipped(t *testing.T) {
	eachWidth(t, func(_ *testing.T, c *card) {
		h := c.host()
		h.completesAtOnce = false
		check := c.counters("bad_slots", "work_fetched", "completions")
		q, edge, rival := h.openEndpoint(0, 3, 16), h.openEndpoint(1, 3, c.p.WorkSlots-1), h.openEndpoint(2, 3, 16)
		far := h.openEndpoint(3, 3, 0xffff)

		q.name(8)
		q.name(0x8000)
		p := q.post(q.succeeding())
		q.name(p.slot)
		q.flush()
		check(3, 1, 0)

		rival.name(p.slot) // the same slot of the card
		rival.flush()
		edge.name(1)
		edge.flush()
		far.name(1)
		far.flush()
		check(6, 1, 0)

		h.e.fails = func(d *dmaCopy) bool { return d.address < q.slots }
		q.name(q.free[0])
		q.name(q.free[1])
		q.flush()
		check(8, 1, 0)

		h.e.fails, h.completesAtOnce = func(*dmaCopy) bool { return false }, true
		q.complete(p)
		h.drain()
		q.stream(8, q.succeeding)
		h.drain()
		check(8, 9, 9)
	})
}

func TestClosingAnEndpointDropsItsCompletions(t *testing.T) {
	eachWidth(t, func(t *testing.T, c *card) {
		h := c.host()
		check := c.counters("completions", "bad_slots")
		q := h.openEndpoint(0, 2, 4)
		q.stream(1, q.succeeding)
		h.drain()

		h.completesAtOnce = false
		passed := q.post(q.succeeding())
		q.flush()
		q.post(posting{op: 1}) // its slot is being read as the endpoint closes
		q.ringDoorbell()
		c.Step(h.e.latency + 50)
		q.post(posting{op: 1}) // and its ring entry
		q.ringDoorbell()
		c.Step(20)
		h.storeEntry(abi.TableEndpoint, 0, abi.Endpoint{})
		q.complete(passed)
		c.settle()
		if writes := h.e.count(func(d *dmaCopy) bool { return d.write }); writes != 1 {
			t.Fatalf("%d completions were written, want only the one before the close", writes)
		}

		h.completesAtOnce = true
		q = h.openEndpoint(0, 2, 4)
		q.stream(10, q.succeeding)
		h.drain()
		check(11, 1)
	})
}
