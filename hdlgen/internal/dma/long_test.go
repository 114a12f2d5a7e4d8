//go:build long

package dma_test

import "testing"

func init() { widths = append(widths, 2048) }

func TestRingCountersWrap(t *testing.T) {
	c := newCard(t, widths[0])
	h := c.host()
	h.e.latency = 0
	check := c.counters("completions", "bad_doorbells", "bad_slots")
	q := h.openEndpoint(0, 6, 0)
	const laps = 1<<16/64 + 3
	for lap := range laps {
		entries := 64
		if lap == 0 {
			entries -= 5 // so that a full ring later straddles the wrap
		}
		for range entries {
			q.post(q.succeeding())
		}
		q.ringDoorbell()
		c.Until(1000, "the ring to drain", func() bool { return len(q.open) == 0 })
		h.work.Items, h.e.copies = nil, nil
	}
	c.settle()
	check(64*laps-5, 0, 0)
}
