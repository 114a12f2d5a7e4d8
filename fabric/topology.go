package fabric

import (
	"cmp"
	"fmt"
	"time"
)

// The largest topology.
const (
	maxHosts    = 1 << 16
	maxLinks    = 1 << 18
	maxGbps     = 8000
	maxHopDelay = 10 * time.Millisecond
)

// A Topology is the shape of a Clos fabric. Its fields are those of an htsim .topo file.
type Topology struct {
	Nodes   int    // hosts
	PodSize int    // hosts in a pod; all of them with two tiers
	Tiers   []Tier // leaves, spines and, optionally, cores
}

// A Tier describes the switches of one level, and the links below them.
type Tier struct {
	Gbps           int           // of the links below, both ways
	Latency        time.Duration // of the links below, one way
	SwitchLatency  time.Duration
	RadixDown      int
	RadixUp        int // unused in the top tier
	Oversubscribed int // capacity down over capacity up; 0 means 1
	Bundle         int // parallel links to each switch below; 0 means 1
}

func (t Tier) bundle() int { return cmp.Or(t.Bundle, 1) }

// HostGbps returns the rate of a host's link, or 0 without tiers.
func (t Topology) HostGbps() float64 {
	if len(t.Tiers) == 0 {
		return 0
	}
	return float64(t.Tiers[0].Gbps)
}

// RoundTrip returns how long a frame and its answer take on the longest path of an idle fabric, from
// the first byte sent to the last received. The sizes are those on the wire, with [FrameOverhead].
func (t Topology) RoundTrip(dataBytes, ackBytes int) time.Duration {
	var total Time
	for i, tier := range t.Tiers {
		gbps := float64(tier.Gbps)
		total += 2 * (Serialize(dataBytes, gbps) + Serialize(ackBytes, gbps) + 2*TimeOf(tier.Latency))
		if total += 2 * TimeOf(tier.SwitchLatency); t.span(i) == t.Nodes {
			break // the path turns here, and so meets one switch of this tier
		}
		total += 2 * TimeOf(tier.SwitchLatency)
	}
	return roundUp(total)
}

func roundUp(t Time) time.Duration { return (t + Nanosecond - 1).Duration() }

// span returns how many hosts lie below one switch of a tier. Tier -1 is the hosts.
func (t Topology) span(tier int) int {
	switch tier {
	case -1:
		return 1
	case 0:
		return t.Tiers[0].RadixDown
	case 1:
		return t.PodSize
	}
	return t.Nodes
}

// A keywordError blames one value of a topology, so that the parser can name its line.
type keywordError struct {
	place
	text string
}

// A place is a keyword of the header or of one tier.
type place struct {
	tier    int
	keyword string
}

const header = -1

func (e *keywordError) Error() string {
	if e.tier == header {
		return e.keyword + " " + e.text
	}
	return fmt.Sprintf("%s of tier %d %s", e.keyword, e.tier, e.text)
}

func blame(tier int, keyword, format string, args ...any) error {
	return &keywordError{place{tier, keyword}, fmt.Sprintf(format, args...)}
}

func inRange[T int | time.Duration](tier int, keyword string, value, least, most T) error {
	if value < least || value > most {
		return blame(tier, keyword, "is %v; it must be from %v to %v", value, least, most)
	}
	return nil
}

func (t Topology) checkRanges() error {
	err := cmp.Or(inRange(header, keyNodes, t.Nodes, 1, maxHosts), inRange(header, keyTiers, len(t.Tiers), 2, 3),
		inRange(header, keyPodSize, t.PodSize, 1, t.Nodes))
	for i, tier := range t.Tiers {
		err = cmp.Or(err, inRange(i, keyGbps, tier.Gbps, 1, maxGbps),
			inRange(i, keyLatency, tier.Latency, time.Nanosecond, maxHopDelay),
			inRange(i, keySwitchLatency, tier.SwitchLatency, 0, maxHopDelay),
			inRange(i, keyRadixDown, tier.RadixDown, 1, maxHosts),
			inRange(i, keyOversubscribed, cmp.Or(tier.Oversubscribed, 1), 1, maxHosts),
			inRange(i, keyBundle, tier.bundle(), 1, tier.RadixDown))
		if i < len(t.Tiers)-1 {
			err = cmp.Or(err, inRange(i, keyRadixUp, tier.RadixUp, 1, maxHosts))
		}
	}
	return err
}

// Validate refuses a topology whose numbers do not fit together, by htsim's rules, or that is too large.
// Unlike htsim, it lets a leaf have more uplinks than hosts.
func (t Topology) Validate() error {
	if err := t.checkRanges(); err != nil {
		return err
	}
	leaf := t.Tiers[0]
	spare := leaf.RadixUp > leaf.RadixDown // htsim refuses this, as Oversubscribed would have to be 0
	switch {
	case len(t.Tiers) == 2 && t.PodSize != t.Nodes:
		return blame(header, keyPodSize, "is %d; with 2 tiers it must equal Nodes, %d", t.PodSize, t.Nodes)
	case t.Nodes%t.PodSize != 0:
		return blame(header, keyPodSize, "is %d, which does not divide Nodes, %d", t.PodSize, t.Nodes)
	case t.PodSize%leaf.RadixDown != 0:
		return blame(0, keyRadixDown, "is %d, which does not divide Podsize, %d", leaf.RadixDown, t.PodSize)
	case leaf.bundle() != 1:
		return blame(0, keyBundle, "is %d; it must be 1, since a host has one port", leaf.Bundle)
	case spare && leaf.Oversubscribed > 1:
		return blame(0, keyOversubscribed, "is %d; it must be 1, since Radix_Up is above Radix_Down", leaf.Oversubscribed)
	case !spare && leaf.RadixDown/leaf.RadixUp != cmp.Or(leaf.Oversubscribed, 1):
		return blame(0, keyOversubscribed, "is %d; it must be Radix_Down over Radix_Up, %d/%d, rounded down",
			cmp.Or(leaf.Oversubscribed, 1), leaf.RadixDown, leaf.RadixUp)
	}

	// A tier's width is how many of its switches lie above any one host.
	widths, uplinks, links := []int{1}, t.Nodes, t.Nodes
	for i := 1; i < len(t.Tiers); i++ {
		below, tier := t.Tiers[i-1], t.Tiers[i]
		capacity, each := uplinks*below.Gbps, tier.Gbps*cmp.Or(below.Oversubscribed, 1)
		if i == 1 && spare {
			capacity = t.Nodes / leaf.RadixDown * leaf.RadixUp * each
		}
		uplinks = capacity / each
		ports := t.Nodes / t.span(i) * tier.RadixDown // of one switch in each pod
		width := uplinks / ports
		links += t.Nodes / t.span(i-1) * widths[i-1] * below.RadixUp
		switch {
		case tier.RadixDown%tier.bundle() != 0:
			return blame(i, keyBundle, "is %d, which does not divide Radix_Down, %d", tier.Bundle, tier.RadixDown)
		case capacity%each != 0:
			return blame(i, keyGbps, "is %d, which gives tier %d no whole number of uplinks", tier.Gbps, i-1)
		case uplinks%ports != 0 || width%widths[i-1] != 0:
			return blame(i, keyRadixDown, "is %d, which does not share the %d uplinks of tier %d evenly among whole switches",
				tier.RadixDown, uplinks, i-1)
		case width/widths[i-1]*tier.bundle() != below.RadixUp:
			return blame(i-1, keyRadixUp, "is %d; it must be %d, to join %d switches of tier %d with a Bundle of %d",
				below.RadixUp, width/widths[i-1]*tier.bundle(), width/widths[i-1], i, tier.bundle())
		case links > maxLinks:
			return blame(i-1, keyRadixUp, "is %d, which makes %d links; the most is %d", below.RadixUp, links, maxLinks)
		}
		widths = append(widths, width)
	}
	return nil
}
