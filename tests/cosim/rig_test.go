package cosim

import (
	"bytes"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/uetnic/uetnic/fabric"
	"github.com/uetnic/uetnic/hdlgen"
	"github.com/uetnic/uetnic/host/perf"
	"github.com/uetnic/uetnic/host/uet"
	"github.com/uetnic/uetnic/sim"
	"github.com/uetnic/uetnic/wire"
)

const (
	seed = 20261225
	us   = time.Microsecond
	kib  = 1 << 10
	mib  = 1 << 20
)

// everyFault is a link that does 5% of each kind of harm.
var everyFault = fabric.Faults{Loss: 0.05, Corrupt: 0.05, Dup: 0.05, Reorder: 0.05}

// scaled is the first, or under the build tag long the second.
func scaled[T any](usual, thorough T) T {
	if long {
		return thorough
	}
	return usual
}

// narrowCore has four PDCs, and is the one that the tests of package sim use: each further core costs a minute to build.
func narrowCore() hdlgen.Config {
	core := hdlgen.DefaultConfig()
	core.Width, core.PDCs, core.Trackers, core.PDCWindow, core.Keys, core.WorkSlots = 128, 4, 32, 16, 8, 32
	core.Endpoints, core.Routes, core.Destinations, core.Domains = 4, 4, 4, 4
	return core
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newPair(t testing.TB, cfg sim.Config) *sim.Pair {
	t.Helper()
	if cfg.Seed == 0 {
		cfg.Seed = seed
	}
	t.Logf("seed %d", cfg.Seed)
	cfg.Serial = true // the tests of other packages want the other cores
	pair, err := sim.NewPair(onBoard(t, cfg))
	must(t, err)
	t.Cleanup(func() {
		if err := pair.Close(); err != nil {
			t.Error(err)
		}
	})
	return pair
}

// measure runs perf, which checks every byte and the guards around them.
func measure(t testing.TB, cfg sim.Config, run perf.Config) sim.Report {
	t.Helper()
	r, err := newPair(t, cfg).Perf(t.Context(), run)
	must(t, err)
	if !r.Verified {
		t.Fatal("the run was not verified")
	}
	t.Logf("simulated: %.2f Gb/s of %.2f, %.1f million a second, %d resends for %d frames lost",
		r.GoodputGbps, r.CeilingGbps, r.MmsgPerSec, r.Retransmits, r.FramesLost)
	return r
}

func random(n int) []byte {
	b := make([]byte, n)
	_, _ = rand.NewChaCha8([32]byte{byte(n), byte(n >> 8)}).Read(b) // it cannot fail
	return b
}

// A rig is two connected endpoints whose PDC is open, and a guarded region on B. It checks memory
// itself, without package perf.
type rig struct {
	*sim.Pair
	t      *testing.T
	a, b   sim.End
	keys   wire.KeyLog
	memory []byte // the region, with its guards
	want   []byte // what that should hold
	region *uet.Region
}

const (
	guard    = 4099 // bytes on each side, which misaligns the region too
	untapped = 0xa5
)

func newRig(t *testing.T, cfg sim.Config, size int) *rig {
	t.Helper()
	var log bytes.Buffer
	if cfg.Protection == uet.TSS {
		cfg.KeyLog = &log
	}
	r := rigOn(t, newPair(t, cfg), size)
	var err error
	r.keys, err = wire.ReadKeyLog(&log)
	must(t, err)
	return r
}

// rigOn makes a rig, without keys, of a pair that is open.
func rigOn(t *testing.T, pair *sim.Pair, size int) *rig {
	t.Helper()
	r := &rig{Pair: pair, t: t, memory: bytes.Repeat([]byte{untapped}, size+2*guard)}
	r.want = bytes.Clone(r.memory)
	var err error
	r.a, r.b, err = r.Connect(0)
	must(t, err)
	r.region, err = r.b.Register(r.memory[guard:guard+size], uet.RemoteWrite)
	must(t, err)
	r.post(nil, 0)
	must(t, r.await())
	return r
}

// postTo posts a write that is not expected to change anything.
func (r *rig) postTo(data []byte, key uet.Key, offset uint64) {
	r.t.Helper()
	from, err := r.a.Register(data, uet.Source)
	must(r.t, err)
	_, err = r.a.Write(uet.Write{To: r.a.Peer, Data: data, From: from, Key: key, Offset: offset})
	must(r.t, err)
}

func (r *rig) post(data []byte, offset int) {
	r.t.Helper()
	r.postTo(data, r.region.Key(), uint64(offset))
	copy(r.want[guard+offset:], data)
}

// await returns the result of the next write to complete.
func (r *rig) await() error {
	r.t.Helper()
	var done [1]uet.Completion
	_, err := r.a.Wait(done[:], 50*time.Millisecond)
	must(r.t, err)
	return done[0].Err
}

func (r *rig) checkMemory() {
	r.t.Helper()
	for i := range r.want {
		if r.memory[i] != r.want[i] {
			r.t.Fatalf("byte %d of the region is %#x, want %#x", i-guard, r.memory[i], r.want[i])
		}
	}
}

func (r *rig) count(card *sim.Node, name string) uint64 {
	r.t.Helper()
	n, err := card.Counter(name)
	must(r.t, err)
	return n
}

// open decrypts a frame with Go's cipher.
func (r *rig) open(f *fabric.Frame) *wire.Frame {
	sealed, err := wire.Parse(f.Bytes)
	if err == nil {
		sealed, err = r.keys.Open(sealed)
	}
	if err != nil {
		r.t.Errorf("a card sent a frame that cannot be read: %v", err)
		return &wire.Frame{}
	}
	return sealed
}
