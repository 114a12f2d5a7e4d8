package torture

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"
)

var (
	seed      = flag.Uint64("seed", 20261225, "the seed; 0 draws one")
	totalOps  = flag.Int("ops", enoughForAll, "random operations")
	malformed = flag.Int("malformed", 2000, "malformed frames, and as many descriptors")
	without   = flag.String("without", "", "features to leave out, with commas between")
	capture   = flag.String("capture", "", "a folder for a capture and a key log of each episode")
)

const (
	us = time.Microsecond

	minEpisodes   = 2
	enoughForAll  = 4000 // operations in which every feature should have its effect
	maxEpisodeOps = 20_000
	maxWorkers    = 8 // each may take 700 MB
)

// features are what -without can leave out. A run fails if one that is left in never had its effect.
var features = strings.Fields(`write immediate read send tagged rendezvous deferrable truncation cancel inject list fence silent
	atomic tagged-atomic compact absolute use-once rod rudi uud loopback refusal dma-error deregister close-peer close-endpoint reset
	nap lull faults hostile tss network credit capacity`)

func enabled(feature string) bool { return !slices.Contains(strings.Split(*without, ","), feature) }

func TestMain(m *testing.M) {
	flag.Parse()
	for _, name := range strings.FieldsFunc(*without, func(r rune) bool { return r == ',' }) {
		if !slices.Contains(features, name) {
			fmt.Fprintf(os.Stderr, "-without: there is no feature %q; there are %s\n", name, strings.Join(features, ", "))
			os.Exit(2)
		}
	}
	if *totalOps < 0 || *malformed < 0 {
		fmt.Fprintln(os.Stderr, "-ops and -malformed cannot be negative")
		os.Exit(2)
	}
	for *seed == 0 {
		*seed = uint64(rand.Uint32())
	}
	os.Exit(m.Run())
}

// A tally counts what happened, by name.
type tally map[string]int

func (t tally) String() string {
	var words []string
	for _, name := range slices.Sorted(maps.Keys(t)) {
		words = append(words, fmt.Sprintf("%s=%d", name, t[name]))
	}
	return strings.Join(words, " ")
}

// inShards shares total out among subtests of at most so much each, and runs one on each processor
// until one fails. It adds up their tallies, and reports whether all ran and passed.
func inShards(t *testing.T, total, least, most int, run func(t *testing.T, index, share int) tally) (sum tally, whole bool) {
	t.Logf("seed %d", *seed)
	var (
		count          = max(least, (total+most-1)/most)
		next           atomic.Int64
		mu             sync.Mutex
		done           int
		workers        sync.WaitGroup
		start, cpuThen = time.Now(), cpuTime(t)
	)
	sum = tally{}
	for range min(runtime.GOMAXPROCS(0), maxWorkers) {
		workers.Go(func() {
			for i := int(next.Add(1)) - 1; i < count && !t.Failed(); i = int(next.Add(1)) - 1 {
				t.Run(fmt.Sprint(i), func(t *testing.T) {
					share := (total + i) / count
					counts := run(t, i, share)
					mu.Lock()
					defer mu.Unlock()
					for name, n := range counts {
						sum[name] += n
					}
					done += share
					t.Logf("%d of %d done after %v", done, total, time.Since(start).Round(time.Second))
				})
			}
		})
	}
	workers.Wait()
	t.Logf("%v\nmeasured: %.0f for each second of CPU", sum, float64(done)/(cpuTime(t)-cpuThen).Seconds())
	return sum, done == total && !t.Failed()
}

func cpuTime(t *testing.T) time.Duration {
	var usage syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
		t.Fatal(err)
	}
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

func TestRandomOperations(t *testing.T) {
	sum, whole := inShards(t, *totalOps, minEpisodes, maxEpisodeOps, runEpisode)
	if !whole || *totalOps < enoughForAll || *without != "" {
		return
	}
	for _, feature := range features {
		if sum[feature] == 0 {
			t.Errorf("the run never had the effect of the feature %s", feature)
		}
	}
}
