package traffic

import (
	"cmp"
	"container/heap"
	"slices"
	"time"
)

// Chains gives each flow a number. Of two flows with the same number, one starts only
// after the other's sender has completed, so they can share a connection and a buffer.
func (e *Engine) Chains() []int {
	follows := map[int]int{}
	for _, g := range e.gates {
		if g.sources == max(g.Count, 1) { // it starts nothing before its last activation
			for n := range min(len(g.waiting), len(g.senders)) {
				follows[g.waiting[n]] = g.senders[n]
			}
		}
	}
	chains := make([]int, len(e.m.Flows))
	for _, i := range e.fresh().drain() {
		chains[i] = i
		if before, found := follows[i]; found {
			chains[i] = chains[before]
		}
	}
	return chains
}

// Ideal returns when the last flow would end if nothing but the links held it up.
// floor is the time that the busiest links need to carry some flows.
//
// For flows that start together, that is their floor and a round trip. Otherwise each flow
// is given the start that it would have if every flow had the fabric to itself. The result
// is then the latest of any such start, the floor of all that start no sooner, and a round trip.
func (e *Engine) Ideal(roundTrip time.Duration, floor func([]Flow) time.Duration) time.Duration {
	const mostTried = 256 // starts, since each costs a pass over the flows
	flows, ideal := e.fresh().alone(roundTrip, floor)
	var firsts []int
	for i, f := range flows {
		if i == 0 || f.Start != flows[i-1].Start {
			firsts = append(firsts, i)
		}
	}
	for some := range slices.Chunk(firsts, (len(firsts)+mostTried-1)/mostTried) {
		later := flows[some[0]:]
		ideal = max(ideal, later[0].Start+floor(later)+roundTrip)
	}
	return ideal
}

// alone runs the flows as if none were in another's way. It returns them
// in order of their starts, which it fills in, and the last finish.
func (e *Engine) alone(roundTrip time.Duration, floor func([]Flow) time.Duration) (flows []Flow, last time.Duration) {
	var ends endings
	start := func(i int, at time.Duration) {
		f := e.m.Flows[i]
		f.Start = at
		flows = append(flows, f)
		left := at + floor([]Flow{f})
		heap.Push(&ends, ending{left + roundTrip/2, i, e.Received})
		heap.Push(&ends, ending{left + roundTrip, i, e.Sent})
	}
	for _, i := range e.timed {
		start(i, e.m.Flows[i].Start)
	}
	for len(ends) > 0 {
		end := heap.Pop(&ends).(ending)
		last = end.at
		for _, i := range end.tell(end.flow) {
			start(i, end.at)
		}
	}
	slices.SortStableFunc(flows, func(a, b Flow) int { return cmp.Compare(a.Start, b.Start) })
	return flows, last
}

type ending struct {
	at   time.Duration
	flow int
	tell func(flow int) []int
}

// endings is a heap, with the earliest on top.
type endings []ending

func (h endings) Len() int           { return len(h) }
func (h endings) Less(i, j int) bool { return h[i].at < h[j].at }
func (h endings) Swap(i, j int)      { h[i], h[j] = h[j], h[i] }
func (h *endings) Push(x any)        { *h = append(*h, x.(ending)) }

func (h *endings) Pop() any {
	last := (*h)[len(*h)-1]
	*h = (*h)[:len(*h)-1]
	return last
}
