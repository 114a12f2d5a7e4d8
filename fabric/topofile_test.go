package fabric

import (
	"reflect"
	"strings"
	"testing"
	"time"
)

const bundledFile = `# two pods
Nodes 8
Tiers 3
Podsize 4

Tier 0
Downlink_speed_Gbps 200
Radix_Down 2
Radix_Up 2
Downlink_Latency_ns 1000

Tier 1
Downlink_speed_Gbps 200
Radix_Down 2
Radix_Up 4
Downlink_Latency_ns 1000

Tier 2
Downlink_speed_Gbps 100
Radix_Down 4
Downlink_Latency_ns 1000
Bundle 2
`

func edited(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(bundledFile) }

func withoutCores(file string) string {
	file, _, _ = strings.Cut(file, "Tier 2")
	return file
}

func TestParseTopology(t *testing.T) {
	for name, text := range map[string]string{
		"clean":            bundledFile,
		"Windows":          "\ufeff" + edited("# two pods\n", "", "\n", "\r\n"),
		"bare CR":          edited("\n", "\r"),
		"upper case":       strings.ToUpper(bundledFile),
		"no final newline": strings.TrimSpace(bundledFile),
		"tabs and indents": edited(" ", " \t", "\n", "\n  "),
		"remarks":          edited("Nodes 8", "Nodes 8 hosts", "Bundle 2", "Bundle 2#\ttwin"),
		"unknown header":   edited("Nodes", "Author me\nBundle 9\nNodes"),
		"queues":           edited("Tier 1", "Queue_Down 1\nQueue_Up 2\nTier 1"),
	} {
		if got, err := ParseTopology(strings.NewReader(text)); err != nil || !reflect.DeepEqual(got, bundled()) {
			t.Errorf("%s: got %+v, %v", name, got, err)
		}
	}
	want := bundled()
	want.Tiers[1].SwitchLatency, want.Tiers[1].Oversubscribed, want.Tiers[1].RadixUp = 7*time.Nanosecond, 2, 2
	got, err := ParseTopology(strings.NewReader(edited("Radix_Up 4", "Radix_Up 2\nOversubscribed 2\nSwitch_Latency_ns 7")))
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v; want %+v", got, err, want)
	}
}

func TestALeafMayHaveMoreUplinksThanHosts(t *testing.T) {
	const file = "Nodes 640\nTiers 2\nPodsize 640\nTier 0\nDownlink_speed_Gbps 400\nDownlink_Latency_ns 1\nRadix_Down 32\nRadix_Up 40\n" +
		"Tier 1\nDownlink_speed_Gbps 400\nDownlink_Latency_ns 1\nRadix_Down 40\nBundle 2\n"
	for _, c := range []struct{ from, to, refusal string }{
		{"", "", ""},
		{"Tier 1\nDownlink_speed_Gbps 400", "Tier 1\nDownlink_speed_Gbps 53", ""},
		{"Radix_Up 40", "Radix_Up 40\nOversubscribed 2", "line 9: Oversubscribed of tier 0 is 2; it must be 1"},
		{"Radix_Up 40", "Radix_Up 41", "does not share the 820 uplinks"},
		{"Bundle 2", "", "line 8: Radix_Up of tier 0 is 40; it must be 20"},
	} {
		_, err := ParseTopology(strings.NewReader(strings.Replace(file, c.from, c.to, 1)))
		if (err == nil) != (c.refusal == "") || err != nil && !strings.Contains(err.Error(), c.refusal) {
			t.Errorf("with %q for %q: got %v, want %q", c.to, c.from, err, c.refusal)
		}
	}
}

func TestTopologyErrors(t *testing.T) {
	const wide = "Nodes 65536\nTiers 2\nPodsize 65536\nTier 0\nDownlink_speed_Gbps 8\nDownlink_Latency_ns 1\nRadix_Down 256\nRadix_Up 256\n" +
		"Tier 1\nDownlink_speed_Gbps 8\nDownlink_Latency_ns 1\nRadix_Down 256\n"
	if _, err := ParseTopology(strings.NewReader(wide)); err != nil {
		t.Errorf("the most hosts: %v", err)
	}
	for want, text := range map[string]string{
		"Nodes is missing":                          "",
		"too long":                                  strings.Repeat("#", 1<<20+1),
		"UTF-16":                                    "\xff\xfeN\x00",
		"line 2: Nodes needs a number":              edited("Nodes 8", "Nodes"),
		`line 2: Nodes needs a whole number`:        edited("Nodes 8", "Nodes 8.5"),
		"line 2: Nodes is 65540; it must be from 1": edited("Nodes 8", "Nodes 65540"),
		"line 3: Nodes repeats line 2":              edited("Nodes 8", "Nodes 8\nnodes 4"),
		"line 3: Tiers is 4":                        edited("Tiers 3", "Tiers 4"),
		"line 3: Tiers is 2, but a block":           edited("Tiers 3", "Tiers 2"),
		`line 3: Tiers is 3, but no block starts`:   withoutCores(bundledFile),
		"line 4: Podsize is 3, which does not":      edited("Podsize 4", "Podsize 3"),
		"line 4: Podsize is 4; with 2 tiers":        withoutCores(edited("Tiers 3", "Tiers 2")),
		"line 8: Radix_Down of tier 0 is 2, which":  edited("Podsize 4", "Podsize 1"),
		"line 6: Oversubscribed of tier 0 is 1":     edited("Radix_Up 2", "Radix_Up 1"),
		"line 7: Bundle of tier 0 is 2":             edited("Tier 0", "Tier 0\nBundle 2"),
		"line 10: Downlink_Latency_ns of tier 0 is": edited("ns 1000", "ns 0"),
		"line 12: Radix_Up of tier 1 is missing":    edited("Radix_Up 4", ""),
		"line 15: Radix_Up of tier 1 is 4; it must": edited("Bundle 2", ""),
		"line 18: Tier repeats line 12":             edited("Tier 2", "Tier 1"),
		"line 18: Tier is 3":                        edited("Tier 2", "Tier 3"),
		"line 19: Downlink_speed_Gbps of tier 2":    edited("Gbps 100", "Gbps 300"),
		"line 20: Radix_Down of tier 2 is 6":        edited("Radix_Down 4", "Radix_Down 6"),
		"line 22: Bundle of tier 2 is 0":            edited("Bundle 2", "Bundle 0"),
		"line 22: Bundle of tier 2 is 3, which":     edited("Bundle 2", "Bundle 3"),
		`line 22: unknown keyword "Bundles"`:        edited("Bundle", "Bundles"),
		"line 22: tier 2 is the top":                edited("Bundle", "Radix_Up"),
		"line 22: Nodes belongs before":             edited("Bundle", "Nodes"),
		"line 22: Radix_Down repeats line 20":       edited("Bundle", "Radix_Down"),
		"links; the most is 262144": edited("Nodes 8", "Nodes 65536", "Radix_Up 4", "Radix_Up 8", "Gbps 100", "Gbps 50",
			"Radix_Down 4", "Radix_Down 32768"),
	} {
		_, err := ParseTopology(strings.NewReader(text))
		wantError(t, err, want)
	}
}

// Whatever parses must make a fabric that carries a frame along its longest path in the time that RoundTrip says.
func FuzzTopology(f *testing.F) {
	f.Add(bundledFile)
	f.Add(withoutCores(edited("Tiers 3", "Tiers 2", "Nodes 8", "Nodes 4")))
	f.Fuzz(func(t *testing.T, text string) {
		topology, err := ParseTopology(strings.NewReader(text))
		if err != nil || topology.Nodes < 2 || topology.Nodes > 256 {
			return
		}
		last := topology.Nodes - 1
		b := newBench(t, 1, topology, ClosConfig{QueueBytes: 1, MarkFrom: 1, MarkTo: 1})
		b.send(0, dataFrame(0, last, 0))
		if got, want := 2*b.ends(b.run(last)[0]).Duration(), topology.RoundTrip(4160, 4160); (got - want).Abs() > 2 {
			t.Errorf("there and back would take %v, want %v", got, want)
		}
	})
}
