package dma_test

import (
	"bytes"
	"slices"
	"testing"

	"github.com/uetnic/uetnic/hdlgen/internal/hdltest"
	"github.com/uetnic/uetnic/hw/abi"
)

// A pusher writes to the endpoints' pages, two cycles apart, and keeps the pockets as the sender would.
type pusher struct {
	*host
	words   *hdltest.Source
	pockets [8][64]byte
	slots   map[int]int // by pocket, for those in use
	filled  int
}

// A pageWrite is a word of a push.
type pageWrite struct {
	endpoint, window, index int
	value                   uint32
}

func (c *card) pusher() *pusher {
	p := &pusher{host: c.host(), words: c.Source("push"), slots: map[int]int{}}
	show := func() {
		mask := 0
		for pocket := range p.slots {
			mask |= 1 << pocket
		}
		c.Set("pockets", values{"": mask})
	}
	show()
	c.Sink("pocket_word").OnItem = func(w values) {
		if _, used := p.slots[w.Int("pocket")]; used {
			c.t.Fatalf("cycle %d: a word for a pocket in use: %v", c.Cycle, w)
		}
		le.PutUint32(p.pockets[w.Int("pocket")][4*w.Int("index"):], uint32(w.Uint("value")))
	}
	c.Sink("pocketed").OnItem = func(f values) {
		p.slots[f.Int("pocket")] = f.Int("slot")
		p.filled++
		p.checkPocket(f.Int("pocket"), f.Int("slot"))
	}
	c.Sink("released_slot").OnItem = func(slot values) {
		for pocket, s := range p.slots {
			if s == slot.Int("") {
				delete(p.slots, pocket)
			}
		}
	}
	c.Each(show)
	return p
}

func (p *pusher) checkPocket(pocket, cardSlot int) {
	for _, q := range p.endpoints {
		if w := q.open[cardSlot-q.firstSlot]; w != nil {
			if want := q.memory[q.slots+128*w.slot+64:]; !w.inline || !bytes.Equal(p.pockets[pocket][:w.length], want[:w.length]) {
				p.t.Fatalf("cycle %d: pocket %d holds %x for %+v, whose slot has %x", p.Cycle, pocket, p.pockets[pocket], w, want[:64])
			}
			return
		}
	}
	p.t.Fatalf("cycle %d: a pocket for slot %d, which has no work", p.Cycle, cardSlot)
}

// stage posts w with some words zero, and returns its push, the descriptor's words first.
func (p *pusher) stage(q *queues, w posting) (push []pageWrite) {
	slot := q.memory[q.slots+128*q.post(w).slot:][:128]
	copy(slot[64:], p.random(64))
	word := func(i int) pageWrite { return pageWrite{q.index, q.posted % 16, i, le.Uint32(slot[4*i:])} }
	for i := range 11 {
		if i > 1 && p.Rand.IntN(2) == 0 {
			clear(slot[4*i:][:4])
		}
		if word(i).value != 0 {
			push = append(push, word(i))
		}
	}
	push[0].value |= uint32(len(push)) << 12
	for i := 0; w.inline && 4*i < w.length; i++ {
		push = append(push, word(16+i))
	}
	return push
}

func (p *pusher) write(words ...pageWrite) {
	for _, w := range words {
		p.words.Send(values{"endpoint": w.endpoint, "window": w.window, "index": w.index, "value": w.value})
		p.Step(2)
	}
}

// ring says that the last entry has been pushed.
func (p *pusher) ring(q *queues) {
	slot := le.Uint16(q.memory[q.ring+2*((q.posted-1)%q.depth):])
	p.doorbell.Send(values{"endpoint": q.index, "posted": uint16(q.posted), "pushed": true, "slot": slot})
	p.Step(2)
}

func (p *pusher) reads() int { return p.e.count(func(d *dmaCopy) bool { return !d.write }) }

func inlineWrite(length int) posting {
	return posting{op: 1, route: 3, inline: true, length: length, outcome: int(abi.OutcomeOK), fetched: true}
}

func TestAWholePushIsNotRead(t *testing.T) {
	eachWidth(t, func(t *testing.T, c *card) {
		p := c.pusher()
		q, check := p.openEndpoint(1, 3, 40), c.counters("work_pushed", "work_fetched")
		const n = 65
		for length := range n {
			push := p.stage(q, inlineWrite(length))
			c.Rand.Shuffle(len(push), func(i, j int) { push[i], push[j] = push[j], push[i] })
			p.write(push...)
			p.ring(q)
			p.drain()
			if took := p.work.Cycles[length] - p.doorbell.Cycles[length]; took > 8 {
				t.Fatalf("%d cycles from the doorbell to the work, want 8", took)
			}
		}
		if check(n, n); p.reads() != 0 || p.filled != n {
			t.Errorf("%d reads and %d pockets filled for %d pushes", p.reads(), p.filled, n)
		}
	})
}

func TestAPushThatIsNotWholeIsRead(t *testing.T) {
	eachWidth(t, func(t *testing.T, c *card) {
		p := c.pusher()
		q := p.openEndpoint(1, 3, 40)
		p.openEndpoint(2, 3, 48)
		wrong := func(w pageWrite, endpoint, window int) pageWrite {
			return pageWrite{w.endpoint + endpoint, (w.window + window) % 16, w.index, ^w.value}
		}
		for _, harm := range []struct {
			name          string
			change        func(push []pageWrite) []pageWrite
			reads, filled int
		}{
			{"no word", func([]pageWrite) []pageWrite { return nil }, 2, 0},
			{"no first word", func(w []pageWrite) []pageWrite { return w[1:] }, 2, 0},
			{"no second word", func(w []pageWrite) []pageWrite { return slices.Delete(w, 1, 2) }, 2, 0},
			{"no last word of data", func(w []pageWrite) []pageWrite { return w[:len(w)-1] }, 0, 0},
			{"a word twice", func(w []pageWrite) []pageWrite { return append(w, wrong(w[len(w)-1], 0, 0)) }, 2, 0},
			{"a word of the push before in place of one", func(w []pageWrite) []pageWrite { w[1] = wrong(w[1], 0, 15); return w }, 2, 0},
			{"another endpoint's word in between", func(w []pageWrite) []pageWrite { return slices.Insert(w, 2, wrong(w[1], 1, 0)) }, 2, 0},
			{"another endpoint's word before", func(w []pageWrite) []pageWrite { return slices.Insert(w, 0, wrong(w[1], 1, 0)) }, 0, 1},
			{"all in another window", func(w []pageWrite) []pageWrite {
				for i := range w {
					w[i].window ^= 8
				}
				return w
			}, 2, 0},
			{"all in another endpoint's page", func(w []pageWrite) []pageWrite {
				for i := range w {
					w[i].endpoint++
				}
				return w
			}, 2, 0},
		} {
			reads, filled := p.reads(), p.filled
			p.write(harm.change(p.stage(q, inlineWrite(13)))...)
			p.ring(q)
			p.ring(q) // which announces nothing
			p.drain()
			if reads, filled = p.reads()-reads, p.filled-filled; reads != harm.reads || filled != harm.filled {
				t.Errorf("%s: %d reads and %d pockets filled, want %d and %d", harm.name, reads, filled, harm.reads, harm.filled)
			}
		}
	})
}

// The host checks the order of all work.
func TestAPushPassesOnlyOtherEndpointsWork(t *testing.T) {
	eachWidth(t, func(t *testing.T, c *card) {
		p := c.pusher()
		p.e.latency = 20
		q, other, pushed := p.openEndpoint(0, 3, 0), p.openEndpoint(1, 3, 8), c.Count("work_pushed")
		for _, earlier := range []*queues{other, q} {
			*pushed = 0
			const delays = 90
			for delay := range delays {
				earlier.post(earlier.succeeding())
				earlier.ringDoorbell()
				c.Step(2 + delay)
				p.write(p.stage(q, inlineWrite(0))...)
				p.ring(q)
				p.drain()
			}
			if (earlier == other) != (*pushed == delays) || *pushed == 0 {
				t.Errorf("behind work of endpoint %d, %d of %d pushes were taken", earlier.index, *pushed, delays)
			}
		}
	})
}

func TestPushesAmidFetchesAndJunk(t *testing.T) {
	eachWidth(t, func(t *testing.T, c *card) {
		p := c.pusher()
		p.e.hostile, p.e.latency, p.work.Stall, p.completion.Idle = true, 6, 0.7, 0.95
		all, pushed := []*queues{p.openEndpoint(0, 4, 0), p.openEndpoint(1, 1, 16), p.openEndpoint(3, 5, 32)}, c.Count("work_pushed")
		check, posted := c.counters("completions", "bad_slots", "bad_doorbells"), 0
		for range 3000 {
			q := all[c.Rand.IntN(len(all))]
			switch kind := c.Rand.IntN(8); {
			case kind == 0 || len(q.free) == 0:
				p.write(pageWrite{c.Rand.IntN(4), c.Rand.IntN(16), c.Rand.IntN(32), c.Rand.Uint32()})
			case kind == 1:
				q.post(q.succeeding())
				posted++
				if c.Rand.IntN(2) == 0 { // or the next push is not the only new entry
					q.ringDoorbell()
					c.Step(2)
				}
			default:
				p.write(p.stage(q, q.succeeding())...)
				p.ring(q)
				posted++
			}
		}
		for _, q := range all {
			q.ringDoorbell()
		}
		p.drain()
		if check(posted, 0, 0); *pushed < posted/8 || *pushed > posted*7/8 || p.filled == 0 {
			t.Errorf("%d of %d operations were pushed, %d with their data; the test wants a mix", *pushed, posted, p.filled)
		}
	})
}
