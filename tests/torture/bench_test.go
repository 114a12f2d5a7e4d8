package torture

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/uetnic/uetnic/fabric"
	"github.com/uetnic/uetnic/host/uet"
	"github.com/uetnic/uetnic/sim"
)

const cards = 4

// A bench is a cluster, the randomness of one subtest, and the way to fail it.
type bench struct {
	*sim.Cluster
	*rand.Rand
	t     *testing.T
	cfg   sim.Config
	noise *rand.ChaCha8
	tally tally

	log         bytes.Buffer  // of keys
	failedReads [cards]uint64 // on purpose
}

func newBench(t *testing.T, index int) *bench {
	var key [32]byte
	binary.LittleEndian.PutUint64(key[:], *seed)
	binary.LittleEndian.PutUint64(key[8:], uint64(index))
	b := &bench{t: t, noise: rand.NewChaCha8(key), tally: tally{}}
	b.Rand = rand.New(b.noise)
	b.cfg = sim.Config{Seed: b.Uint64(), Serial: true, Protection: uet.CRC}
	return b
}

// configure goes by the index where even a short run must have some of each.
func (b *bench) configure(index int) {
	c := &b.cfg
	if index%2 == 0 && enabled("tss") {
		c.Protection = uet.TSS
	}
	if index > 0 && enabled("network") {
		c.Network.MTU, c.IPv6 = 1024<<b.IntN(4), b.percent(50)
		c.Network.VLAN = pick(b, 0, 1+b.IntN(4094))
	}
	c.Hostile = index%3 != 0 && enabled("hostile")
	if index%5 != 4 && enabled("faults") {
		rate := func() float64 { return pick(b, 0.002, 0.01, 0.01, 0.03) }
		c.Faults = fabric.Faults{Loss: rate(), Corrupt: rate(), Dup: 2 * rate(), Reorder: 5 * rate(), Trim: rate()}
	}
	if enabled("credit") {
		c.Congestion.Algorithm = []uet.Algorithm{uet.NSCC, uet.RCCC, uet.NSCC, uet.Both, uet.RCCC, uet.NSCC, uet.Fixed}[index%7]
	}
	c.Timing.IdleTime = 100 * us // so that PDCs close and open within an episode
	b.count("tss", c.Protection == uet.TSS)
	b.count("network", c.Network.MTU != 0)
	b.count("credit", c.Congestion.Algorithm == uet.RCCC || c.Congestion.Algorithm == uet.Both)
	b.count("hostile", c.Hostile)
	b.count("faults", c.Faults != fabric.Faults{})
}

// start opens the cards, with a log of their keys and any capture.
func (b *bench) start() {
	var keys io.Writer = &b.log
	if *capture != "" {
		b.cfg.Pcap, keys = b.create(".pcap"), io.MultiWriter(keys, b.create(".keys"))
	}
	if b.cfg.Protection == uet.TSS {
		b.cfg.KeyLog = keys
	}
	b.open()
}

func (b *bench) open() {
	var err error
	if b.Cluster, err = sim.NewCluster(b.t.Context(), cards, b.cfg); err != nil {
		b.t.Fatal(err)
	}
	b.t.Cleanup(func() {
		if err := b.Close(); err != nil {
			b.t.Error(err)
		}
	})
}

func (b *bench) create(suffix string) *os.File {
	f, err := os.Create(filepath.Join(*capture, strings.ReplaceAll(b.t.Name(), "/", "-")+suffix))
	if err != nil {
		b.t.Fatal(err)
	}
	b.t.Cleanup(func() {
		if err := f.Close(); err != nil {
			b.t.Error(err)
		}
	})
	return f
}

func (b *bench) percent(p float64) bool { return 100*b.Float64() < p }

// sometimes is percent, for a feature that may be left out.
func (b *bench) sometimes(feature string, p float64) bool { return b.percent(p) && enabled(feature) }

func pick[T any](b *bench, from ...T) T { return from[b.IntN(len(from))] }

func (b *bench) bytes(n int) []byte {
	data := make([]byte, n)
	_, _ = b.noise.Read(data) // it cannot fail
	return data
}

// count tallies name if it happened.
func (b *bench) count(name string, happened bool) {
	if happened {
		b.tally[name]++
	}
}

func (b *bench) must(err error) {
	b.t.Helper()
	if err != nil {
		b.fail("%v", err)
	}
}

// fail ends the subtest with the cause, the way to repeat it, and the counters.
func (b *bench) fail(format string, args ...any) {
	b.t.Helper()
	c := b.cfg
	report := fmt.Sprintf("at %v: %s\n", b.Sim.Now(), fmt.Sprintf(format, args...))
	report += fmt.Sprintf("TSS %v, IPv6 %v, MTU %d, VLAN %d, hostile %v, faults %+v\n",
		c.Protection == uet.TSS, c.IPv6, c.Network.MTU, c.Network.VLAN, c.Hostile, c.Faults)
	report += fmt.Sprintf("repeat: go test ./tests/torture -run '%s$' -seed %d -ops %d -malformed %d -without '%s'",
		b.t.Name(), *seed, *totalOps, *malformed, *without)
	for i, n := range b.Nodes {
		counters, err := n.Counters()
		report += fmt.Sprintf("\ncard %d:", i)
		if err != nil {
			report += " " + err.Error()
		}
		for _, name := range slices.Sorted(maps.Keys(counters)) {
			if counters[name] != 0 {
				report += fmt.Sprintf(" %s=%d", name, counters[name])
			}
		}
	}
	b.t.Fatal(report)
}

// sum adds up some counters of a card.
func (b *bench) sum(n *sim.Node, names ...string) (total int) {
	for _, name := range names {
		count, err := n.Counter(name)
		b.must(err)
		total += int(count)
	}
	return total
}
