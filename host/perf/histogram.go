package perf

import (
	"maps"
	"math/bits"
	"slices"
	"time"
)

// A histogram counts times in bounded memory. It keeps their top 12 bits: every
// nanosecond up to 4 us, and one part in 2,048 beyond.
type histogram struct {
	counts map[time.Duration]int64
	total  int64
	max    time.Duration
}

func (h *histogram) add(d time.Duration) {
	const keptBits = 12
	if h.counts == nil {
		h.counts = map[time.Duration]int64{}
	}
	dropped := max(0, bits.Len64(uint64(d))-keptBits)
	h.counts[d>>dropped<<dropped]++
	h.total++
	h.max = max(h.max, d)
}

// percentile is the least time that at least p percent do not exceed.
func (h *histogram) percentile(p int64) time.Duration {
	var seen int64
	for _, d := range slices.Sorted(maps.Keys(h.counts)) {
		if seen += h.counts[d]; 100*seen >= p*h.total {
			return d
		}
	}
	return 0
}

func (h *histogram) latency() Latency { return Latency{h.percentile(50), h.percentile(99), h.max} }
