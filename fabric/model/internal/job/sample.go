package job

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/uetnic/uetnic/fabric/model/internal/engine"
)

const sampleSize = 1 << 13

// A sample keeps the extremes and the mean of any number of times, and a fair draw of them.
type sample struct {
	random      *rand.Rand
	kept        []time.Duration
	count       int
	least, most time.Duration
	total       float64
}

// add takes one more. s may be nil.
func (s *sample) add(t engine.Time) {
	if s == nil {
		return
	}
	d := t.Duration()
	s.count, s.total, s.least, s.most = s.count+1, s.total+float64(d), min(cmp.Or(s.least, d), d), max(s.most, d)
	if len(s.kept) < sampleSize {
		s.kept = append(s.kept, d)
	} else if i := s.random.IntN(s.count); i < sampleSize {
		s.kept[i] = d
	}
}

// Messages are the completion times of a job's slices on the fabric.
type Messages struct {
	Min, Mean, Max time.Duration
	Sample         []time.Duration // in ascending order
}

func (s *sample) summary() Messages {
	return Messages{s.least, time.Duration(s.total / float64(max(s.count, 1))), s.most, slices.Sorted(slices.Values(s.kept))}
}
