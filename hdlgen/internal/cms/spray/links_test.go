package spray_test

import (
	"crypto/sha256"
	"testing"

	"github.com/uetnic/uetnic/hdlgen/internal/hdltest"
)

const (
	links = 4
	// flight is the packets that leave in an unloaded round trip.
	flight     = 32
	packetTime = baseTime / flight
)

// A fate gives a packet's kind of feedback, and its round trip in cycles, from its link and when it left.
type fate func(link, now int) (kind string, roundTrip int)

// firstLinkShare sends a flow over parallel links, and returns the share of link 0 in the packets from the one numbered since.
// A receiver acknowledges one unmarked packet in four.
func firstLinkShare(b *bench, packets, since int, of fate) float64 {
	due, first := map[int][]hdltest.Values{}, 0
	for i := range packets {
		b.feedback.Send(due[i]...)
		value := b.pick(0, 1)[0]
		link := int(sha256.Sum256([]byte{byte(value), byte(value >> 8)})[0]) % links
		if link == 0 && i >= since {
			first++
		}
		if kind, roundTrip := of(link, i*packetTime); kind != "good" || i%4 == 0 {
			at := i + roundTrip/packetTime
			due[at] = append(due[at], news(0, value, kind, roundTrip))
		}
	}
	b.Step(2 * settle)
	return float64(first) / float64(packets-since)
}

// Every packet that survives is marked, with a delay that varies by half a round trip.
// The 600 packets that the block has for leaving the link take 200 us at 100 Gb/s.
func TestADeadLinkIsLeftAndAvoided(t *testing.T) {
	b := newBench(t)
	share := firstLinkShare(b, 3000, 600, func(link, _ int) (string, int) {
		if link == 0 {
			return "lost", 3 * baseTime
		}
		return "marked", 3*baseTime/2 + b.Rand.IntN(baseTime/2)
	})
	if t.Logf("the dead link gets %.4f of the packets", share); share > 0.01 {
		t.Error("want at most 0.01")
	}
}

// Three links can carry 0.32 of the flow each, and one a quarter of that.
func TestASlowLinkGetsItsShare(t *testing.T) {
	b := newBench(t)
	var free [links]int
	share := firstLinkShare(b, 3000, 600, func(link, now int) (string, int) {
		cost := packetTime * 100 / 32
		if link == 0 {
			cost *= 4
		}
		wait := max(free[link]-now, 0)
		if wait > baseTime {
			return "trimmed", baseTime
		}
		free[link] = now + wait + cost
		if wait > baseTime/2 {
			return "marked", baseTime + wait + cost
		}
		return "good", baseTime + wait + cost
	})
	if t.Logf("the slow link gets %.4f of the packets", share); share < 0.05 || share > 0.1 {
		t.Error("want about 1 in 13")
	}
}
