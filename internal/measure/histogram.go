package measure

import (
	"math/bits"
	"time"
)

// A histogram counts times in bounded memory. It keeps their top 12 bits: every
// nanosecond up to 4 us, and one part in 2,048 beyond.
type histogram struct {
	counts []int64 // by bucket
	total  int64
	max    time.Duration
}

const keptBits = 12

func bucketOf(d time.Duration) int {
	dropped := max(0, bits.Len64(uint64(d))-keptBits)
	return dropped<<(keptBits-1) + int(d>>dropped)
}

// reserve makes room for times up to d, so that adding them allocates nothing.
func (h *histogram) reserve(d time.Duration) {
	if more := bucketOf(d) + 1 - len(h.counts); more > 0 {
		h.counts = append(h.counts, make([]int64, more)...)
	}
}

func (h *histogram) add(d time.Duration) {
	if d > h.max || h.counts == nil {
		h.reserve(d)
	}
	h.counts[bucketOf(d)]++
	h.total++
	h.max = max(h.max, d)
}

// percentile is the least time that at least p percent do not exceed.
func (h *histogram) percentile(p int64) time.Duration {
	var seen int64
	for bucket, n := range h.counts {
		if seen += n; 100*seen >= p*h.total {
			dropped := max(0, bucket>>(keptBits-1)-1)
			return time.Duration(bucket-dropped<<(keptBits-1)) << dropped
		}
	}
	return 0
}

func (h *histogram) latency() Latency { return Latency{h.percentile(50), h.percentile(99), h.max} }
