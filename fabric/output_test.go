package fabric

import (
	"math"
	"testing"
)

func TestDefaultQueuesAreHtsims(t *testing.T) {
	for _, c := range []struct {
		topology Topology
		noTrim   bool
		want     [3]int
	}{
		{twoTiers(), false, [3]int{120_640, 24_960, 99_840}},
		{twoTiers(), true, [3]int{603_200, 24_960, 99_840}},
		{threeTiers(), false, [3]int{178_880, 37_440, 145_600}},
		{threeTiers(), true, [3]int{894_400, 37_440, 145_600}},
	} {
		cfg := newBench(t, 1, c.topology, ClosConfig{NoTrim: c.noTrim}).cfg
		if got := [3]int{cfg.QueueBytes, cfg.MarkFrom, cfg.MarkTo}; got != c.want {
			t.Errorf("the queue and its thresholds are %v, want %v", got, c.want)
		}
	}
}

func TestOverflow(t *testing.T) {
	const sent = 200
	local := datagram{to: 1, size: cardData, dscp: DSCPTrimmable, ecn: 2}
	with := func(change func(*datagram)) datagram {
		d := local
		change(&d)
		return d
	}
	for _, c := range []struct {
		name     string
		topology Topology
		cfg      ClosConfig
		changes  []string
		datagram
		whole       int
		trimmedDSCP uint8 // 0 if the rest is dropped
		trimmedSize int
	}{
		{"two tiers", twoTiers(), ClosConfig{}, nil, local, 29, 32, 98},
		{"htsim's frames", twoTiers(), ClosConfig{}, nil, with(func(d *datagram) { d.size = 4160 }), 29, 32, 98},
		{"three tiers", threeTiers(), ClosConfig{}, nil, with(func(d *datagram) { d.v6, d.vlan = true, true }), 43, 32, 122},
		{"an uplink", twoTiers(), ClosConfig{Reroute: 1}, []string{"spine1=down", "spine2=down", "spine3=down"},
			with(func(d *datagram) { d.to = 4 }), 29, 16, 98},
		{"a slow link", twoTiers(), ClosConfig{}, []string{"host1=0.25"}, local, 7, 32, 98},
		{"a set size", twoTiers(), ClosConfig{QueueBytes: 10 * cardData}, nil, local, 10, 32, 98},
		{"own classes", twoTiers(), ClosConfig{Classes: Classes{Data: 1, Resend: 8, Trimmed: 2, TrimmedLastHop: 3, Control: 4}}, nil, local, 29, 3, 98},
		{"no trimming", twoTiers(), ClosConfig{NoTrim: true}, nil, local, 143, 0, 0},
		{"not trimmable", twoTiers(), ClosConfig{}, nil, with(func(d *datagram) { d.dscp = 0 }), 29, 0, 0},
		{"control", twoTiers(), ClosConfig{}, nil, with(func(d *datagram) { d.dscp = DSCPControl }), 58, 0, 0},
	} {
		b := newBench(t, 1, c.topology, c.cfg, c.changes...)
		b.burst(c.datagram, sent)
		var whole, trimmed uint64
		seen := map[int]bool{}
		for _, f := range b.run(c.to) {
			d := read(t, f)
			count(&whole, d.size == c.size && d.dscp == c.dscp && !seen[d.port])
			count(&trimmed, d.size == c.trimmedSize && d.dscp == c.trimmedDSCP && d.ecn == 2 && !seen[d.port])
			seen[d.port] = true
		}
		trims, drops := uint64(sent-c.whole), uint64(0)
		if c.trimmedDSCP == 0 {
			trims, drops = drops, trims
		}
		if counts := b.Counts(); whole != uint64(c.whole) || trimmed != trims || counts.Trims != trims || counts.Drops != drops {
			t.Errorf("%s: %d frames came whole and %d trimmed, with %+v; want %d, %d and %d drops", c.name, whole, trimmed, counts, c.whole, trims, drops)
		}
	}
}

func TestOverflowHitsTheLastQueuedAsOftenAsTheArrival(t *testing.T) {
	b := newBench(t, 1, twoTiers(), ClosConfig{QueueBytes: 3 * htsimData})
	var victims [4]int
	for range 400 {
		b.burst(dataFrame(0, 1, 0), 4)
		victims[read(t, b.run(1)[1]).port]++ // the trimmed frame passes all that wait
	}
	if victims[2] < 160 || victims[3] < 160 || victims[2]+victims[3] != 400 {
		t.Errorf("of four frames into a queue of three, each was trimmed %v times", victims)
	}
}

func TestControlPassesDataButDoesNotCutIn(t *testing.T) {
	b := newBench(t, 1, twoTiers(), ClosConfig{})
	b.burst(dataFrame(0, 1, 0), 3)
	b.send(500*Nanosecond, datagram{from: 2, to: 1, port: 9, size: htsimAck, dscp: DSCPControl})
	first := dataTime + 2*hop
	want := []struct {
		port int
		at   Time
	}{{0, first}, {9, first + dataTime}, {1, first + dataTime + 5120}, {2, first + 2*dataTime + 5120}}
	frames := b.run(1)
	for i, w := range want {
		if got := read(t, frames[i]).port; got != w.port || frames[i].At != w.at {
			t.Errorf("frame %d came at %d ps, want frame %d at %d", got, frames[i].At, w.port, w.at)
		}
	}
}

func TestMarksFollowTheDataBehind(t *testing.T) {
	const rounds, depth = 150, 12
	for _, c := range []struct {
		name     string
		cfg      ClosConfig
		changes  []string
		ecn      uint8
		dscp     uint8
		v6       bool
		from, to float64 // frames behind; 0 for no marks
	}{
		{name: "IPv4", ecn: 2, from: 4, to: 8},
		{name: "IPv6", ecn: 1, v6: true, from: 4, to: 8},
		{name: "half speed", changes: []string{"host1=0.5"}, ecn: 2, from: 2, to: 4},
		{name: "not capable"},
		{name: "control", ecn: 2, dscp: DSCPControl},
		{name: "trimmed", ecn: 2, dscp: DSCPTrimmed},
		{name: "last hop exempt", cfg: ClosConfig{NoLastHopECN: true}, ecn: 2},
	} {
		c.cfg.MarkFrom, c.cfg.MarkTo = 400, 800
		b := newBench(t, 1, twoTiers(), c.cfg, c.changes...)
		var marks [depth]uint64
		var total uint64
		for range rounds {
			b.burst(datagram{to: 1, size: 100, dscp: c.dscp, ecn: c.ecn, v6: c.v6}, depth)
			for i, f := range b.run(1) {
				d := read(t, f)
				count(&marks[i], d.ecn == 3)
				count(&total, d.ecn != c.ecn || d.dscp != c.dscp)
			}
		}
		for i, n := range marks {
			var want, slack float64
			if i > 0 && c.to > 0 { // the first leaves before the others are in
				want = min(max((float64(depth-1-i)-c.from)/(c.to-c.from), 0), 1)
			}
			if want > 0 && want < 1 {
				slack = 0.12
			}
			if math.Abs(float64(n)/rounds-want) > slack {
				t.Errorf("%s: with %d frames behind, %d of %d were marked; want a share of %v", c.name, depth-1-i, n, rounds, want)
			}
		}
		if got := b.Counts().Marks; got != total {
			t.Errorf("%s: %d marks were counted, but %d frames changed", c.name, got, total)
		}
	}
}

func TestUplinksMarkWhenTheLastHopDoesNot(t *testing.T) {
	b := newBench(t, 1, twoTiers(), ClosConfig{NoLastHopECN: true, MarkFrom: 1, MarkTo: 1})
	for range 5 {
		b.burst(dataFrame(0, 4, 0), 1)
	}
	b.run(4)
	if got := b.Counts().Marks; got != 3 {
		t.Errorf("%d frames were marked, want all but the first and the last of 5", got)
	}
}

// Fifteen hosts send short frames to one, so the trimmed ones alone would more than fill its link.
func TestTrimmedFramesLeaveDataThreeQuartersOfTheLink(t *testing.T) {
	const senders, sent, size, probe = 15, 300, 1000, 9999
	b := newBench(t, 1, Topology{Nodes: 32, PodSize: 32, Tiers: []Tier{tier(16, 16), tier(2, 0)}}, ClosConfig{QueueBytes: 5 * size})
	for from := 1; from <= senders; from++ {
		b.spray(0, datagram{from: from, size: size, dscp: DSCPTrimmable}, sent)
	}
	b.send(12*Microsecond, datagram{from: 16, port: probe, size: htsimAck, dscp: DSCPControl})
	var whole, trimmed, arrived int
	var probeAt Time
	for _, f := range b.run(0) {
		switch d := read(t, f); {
		case d.port == probe:
			probeAt = f.At
			continue
		case f.At < 6*Microsecond || f.At > 26*Microsecond: // the burst, and the end
		case d.size == size:
			whole += size + FrameOverhead
		default:
			trimmed += d.size + FrameOverhead
		}
		arrived++
	}
	if share := float64(trimmed) / float64(whole+trimmed); math.Abs(share-0.25) > 0.01 || whole+trimmed < 248_000 {
		t.Errorf("20 us carried %d bytes of data and %d trimmed; want 250,000, a quarter of them trimmed", whole, trimmed)
	}
	if drops := int(b.Counts().Drops); drops == 0 || arrived+drops != senders*sent {
		t.Errorf("%d frames arrived and %d were dropped; want %d in all, and a limit to the trimmed ones' queue", arrived, drops, senders*sent)
	}
	if late := probeAt - 12*Microsecond - 4*hop; late < 0 || late > 120*Nanosecond {
		t.Errorf("a control frame waited %d ps; want it to pass the trimmed ones", late)
	}
}
