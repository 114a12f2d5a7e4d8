//go:build long

package cosim

import (
	"testing"

	"github.com/uetnic/uetnic/host/uet"
	"github.com/uetnic/uetnic/sim"
)

// The counts of units and of reports have 16 bits.
func TestRawCountsWrap(t *testing.T) {
	p := newRawPair(t, sim.Config{}, uet.RawConfig{BufferBytes: 2 * mib})
	var frames [][]byte
	for i := range 70_000 {
		frames = append(frames, p.frame(p.B, 200+i%30))
	}
	p.expectFrames("over a wrap", p.exchange(p.a, p.b, frames...), frames...)
}
