package cosim

import "github.com/uetnic/uetnic/fabric"

// hostility decides, for each of up to 64 handshakes, whether the shell stalls
// it in this cycle. The answer depends only on the seed and the time, so idle
// skipping cannot change it.
type hostility struct {
	on     bool
	seed   uint64
	points int
	noise  uint64 // this cycle's random bits
	stalls uint64
}

// A stallPoint is one handshake's bit in hostility.stalls.
type stallPoint uint64

func (h *hostility) newPoint() stallPoint {
	h.points++
	return 1 << (h.points - 1)
}

func (h *hostility) stalled(p stallPoint) bool { return h.stalls&uint64(p) != 0 }

// draw picks the cycle's stalls. For a spell of 64 cycles each point keeps one
// temper: it never stalls, stalls in a quarter or half of cycles, or in all.
func (h *hostility) draw(now fabric.Time) {
	if !h.on {
		return
	}
	const spellCycles = 64
	cycle := uint64(now / cycleTime)
	h.noise = mix(h.seed + cycle)
	half, quarter := h.noise, h.noise&mix(h.noise)
	a := mix(^h.seed + cycle/spellCycles)
	b := mix(a)
	c := mix(b)
	d := mix(c)
	h.stalls = quarter&a | half&b&c | a&b&c&d&mix(d)
}

// blank fills lanes that carry nothing: with zeros, or if hostile with junk.
func (h *hostility) blank(lanes []byte) {
	if !h.on {
		clear(lanes)
		return
	}
	for i := range lanes {
		lanes[i] = byte(h.noise >> (i % 57))
	}
}

// mix is the output function of the SplitMix64 generator.
func mix(x uint64) uint64 {
	x += 0x9e3779b97f4a7c15
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}
