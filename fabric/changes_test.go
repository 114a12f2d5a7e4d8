package fabric

import (
	"slices"
	"strings"
	"testing"
	"time"
)

func TestParseLinkChange(t *testing.T) {
	for text, want := range map[string]LinkChange{
		"spine0=0.25":               {0, "spine0", 0.25},
		"leaf0-spine1=down@50us":    {50 * time.Microsecond, "leaf0-spine1", 0},
		"Leaf0-Spine1 = UP @ 300us": {300 * time.Microsecond, "leaf0-spine1", 1},
		"host3-leaf0=0.5@1ms":       {time.Millisecond, "host3-leaf0", 0.5},
		"core1-spine3#1=0@0":        {0, "core1-spine3#1", 0},
	} {
		got, err := ParseLinkChange(text)
		again, _ := ParseLinkChange(got.String())
		if err != nil || got != want || again != want {
			t.Errorf("%q reads as %v, %v, and again as %v; want %v", text, got, err, again, want)
		}
	}
	for text, want := range map[string]string{
		"spine0":                 "LINKS=SPEED",
		"tor0=down":              `"tor0" names no links`,
		"spine0#1=down":          "names no links",
		"leaf99999999999999=up":  "names no links",
		"spine0=25%":             `the speed is "25%"`,
		"spine0=25":              "fraction from 0.001 to 1",
		"spine0=1e-9":            "fraction from 0.001 to 1",
		"spine0=down@50":         "not a time",
		"spine0=down@1000000h0s": "the time is",
	} {
		_, err := ParseLinkChange(text)
		wantError(t, err, want)
	}
}

func TestSlowLinks(t *testing.T) {
	for _, c := range []struct {
		changes []string
		first   Time // when the first of two frames ends, less the links' latency
		gap     Time
	}{
		{nil, 4 * dataTime, dataTime},
		{[]string{"host0=0.5"}, 5 * dataTime, 2 * dataTime},
		{[]string{"leaf1-host4=0.25"}, 7 * dataTime, 4 * dataTime},
		{[]string{"leaf1=0.5", "host4=up"}, 5 * dataTime, 2 * dataTime},
		{[]string{"host0=up@1ms", "host0=0.5"}, 5 * dataTime, 2 * dataTime},
		{[]string{"host0=0.5@1ns", "host4=0.5@1ns"}, 5 * dataTime, 2 * dataTime}, // a frame keeps the speed at which it began
	} {
		for _, way := range [][2]int{{0, 4}, {4, 0}} {
			b := newBench(t, 1, twoTiers(), ClosConfig{}, c.changes...)
			b.send(0, dataFrame(way[0], way[1], 0))
			b.send(0, dataFrame(way[0], way[1], 0))
			frames := b.run(way[1])
			if first, gap := b.ends(frames[0])-4*hop, frames[1].At-frames[0].At; first != c.first || gap != c.gap {
				t.Errorf("%v, way %v: frames took %d ps, and came %d apart; want %d and %d", c.changes, way, first, gap, c.first, c.gap)
			}
		}
	}
}

func TestADeadLinkLosesAllThatIsOnIt(t *testing.T) {
	// A frame sent at t is on its first link from t to t+1.3328 us, and on its second as long again.
	for _, c := range []struct {
		from, to int
		lost     []int // of those sent each microsecond
	}{{0, 1, []int{4, 5, 6, 7}}, {1, 0, []int{3, 4, 5, 6}}} {
		b := newBench(t, 1, twoTiers(), ClosConfig{}, "host0=down@5us", "host0-leaf0=up@8us")
		const start = 100 * Microsecond
		b.StartAt(start)
		b.send(6*Microsecond, dataFrame(c.from, c.to, 10)) // before the schedule runs
		for i := range 10 {
			b.send(start+Time(i)*Microsecond, dataFrame(c.from, c.to, i))
		}
		lost := []int{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10}
		for _, f := range b.run(c.to) {
			lost = slices.DeleteFunc(lost, func(i int) bool { return i == read(t, f).port })
		}
		if !slices.Equal(lost, c.lost) || b.Counts().Lost != 4 {
			t.Errorf("from host %d frames %v were lost, with %+v; want %v", c.from, lost, b.Counts(), c.lost)
		}
	}
}

func TestRerouting(t *testing.T) {
	// The dead link is on a quarter of the paths, out of sight of the sender's leaf.
	for dead, topology := range map[string]Topology{"leaf3-spine1": twoTiers(), "spine7-core1": threeTiers()} {
		for _, reroute := range []time.Duration{0, 100 * time.Microsecond} {
			b := newBench(t, 1, topology, ClosConfig{Reroute: reroute}, dead+"=down@1us", dead+"=up@300us")
			sprayAt := func(us Time) (lost int) {
				b.spray(us*Microsecond, datagram{to: 15, size: 100}, 400)
				return 400 - len(b.run(15))
			}
			early, late := sprayAt(80), sprayAt(110)
			want := early
			if reroute > 0 {
				want = 0
			}
			if early < 70 || early > 130 || late != want || sprayAt(310) != 0 {
				t.Errorf("%s, reroute %v: of 400 frames %d were lost, and later %d; want about 100, %d and in the end none", dead, reroute, early, late, want)
			}
			lower, upper, _ := strings.Cut(dead, "-")
			before := b.port(upper + ">" + lower).Frames
			if sprayAt(410); b.port(upper+">"+lower).Frames != before+uint64(early) {
				t.Errorf("%s, reroute %v: the link did not get its flows back", dead, reroute)
			}
		}
	}
	b := newBench(t, 1, twoTiers(), ClosConfig{Reroute: time.Microsecond}, "host15=down")
	b.send(0, dataFrame(0, 15, 0))
	if b.run(15); b.Counts() != (ClosCounts{Unroutable: 1}) {
		t.Errorf("with no path left the counts are %+v", b.Counts())
	}
}
