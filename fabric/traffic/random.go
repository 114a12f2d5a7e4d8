package traffic

import (
	"fmt"
	"math/rand/v2"
	"time"
)

// Arrivals describes flows of one size that start at random times, between random hosts.
type Arrivals struct {
	Nodes int
	Flows int // from each host, on average
	Bytes int64
	Gbps  float64 // the payload that each host offers, on average
}

// Random returns flows that arrive as a Poisson process, each between two hosts drawn evenly.
// One seed gives the same pairs at any rate, and the same starts but for their scale.
func Random(a Arrivals, seed uint64) (Matrix, error) {
	switch {
	case a.Flows < 1 || a.Flows > MaxFlows:
		return Matrix{}, fmt.Errorf("there must be from 1 to %d flows for each host, not %d", MaxFlows, a.Flows)
	case !(a.Gbps > 0):
		return Matrix{}, fmt.Errorf("flows cannot arrive at %v Gb/s", a.Gbps)
	}
	random := rand.New(rand.NewPCG(seed, 1))
	m, err := pattern(a.Nodes, a.Nodes*a.Flows, a.Bytes, func(int) (from, to int) {
		from = random.IntN(a.Nodes)
		return from, (from + 1 + random.IntN(a.Nodes-1)) % a.Nodes
	})
	gap, ns := 8*float64(a.Bytes)/(a.Gbps*float64(a.Nodes)), 0.0
	for i := range m.Flows {
		if ns > float64(MaxStart) {
			return Matrix{}, fmt.Errorf("at %.4g Gb/s, %d flows of %d bytes from each host would not all start within the limit of %v", a.Gbps, a.Flows, a.Bytes, MaxStart)
		}
		m.Flows[i].Start = time.Duration(ns)
		ns += gap * random.ExpFloat64()
	}
	return m, err
}
