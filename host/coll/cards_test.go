package coll_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/uetnic/uetnic/fabric"
	"github.com/uetnic/uetnic/host/coll"
	"github.com/uetnic/uetnic/host/stripe"
	"github.com/uetnic/uetnic/internal/collbench"
	"github.com/uetnic/uetnic/sim"
)

// A rack is RTL cards, with a group for each rank.
type rack struct {
	*sim.Planes
	t      *testing.T
	seed   uint64
	groups []*stripe.Group
	losses int
}

func newRack(t *testing.T, ranks, planes int, cfg sim.Config) *rack {
	t.Helper()
	r := &rack{t: t, seed: cfg.Seed}
	var err error
	if r.Planes, err = sim.NewPlanes(t.Context(), ranks, planes, cfg); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := r.Close(); err != nil {
			t.Error(err)
		}
	})
	if r.groups, err = r.Groups(stripe.Config{OnLoss: func(stripe.Loss) { r.losses++ }}); err != nil {
		t.Fatal(err)
	}
	return r
}

// with runs body on each rank, on a new Comm of the same group.
func (r *rack) with(cfg coll.Config, body func(c *coll.Comm) error) {
	r.t.Helper()
	cfg.Timeout = 100 * time.Millisecond
	if err := r.Run(func(rank int) error {
		c, err := coll.New(r.t.Context(), r.groups[rank], cfg)
		if err != nil {
			return err
		}
		return errors.Join(body(c), c.Close(r.t.Context()))
	}); err != nil {
		r.t.Fatalf("seed %d, %v, %v: %v", r.seed, cfg.Algorithm, cfg.Protocol, err)
	}
}

// tryAll makes each collective once by each algorithm, with the protocols in turn.
func (r *rack) tryAll(most int) {
	r.t.Helper()
	for i, algorithm := range algorithms {
		r.with(coll.Config{Algorithm: algorithm, Protocol: protocols[(i+int(r.seed))%2], Channels: 2}, func(c *coll.Comm) error {
			random := rand.New(rand.NewPCG(r.seed, uint64(i)))
			for _, collective := range withData {
				what := drawCase(random, collective, c.Size(), most)
				what.Count = most/2 + random.IntN(most/2)
				if err := try(r.t.Context(), c, what, random.Uint64()); err != nil {
					return err
				}
			}
			return c.Barrier(r.t.Context())
		})
	}
}

// allReduce times one on the slowest rank.
func (r *rack) allReduce(cfg coll.Config, bytes int) (run collbench.Run) {
	r.t.Helper()
	sweep := collbench.Config{Sizes: []int{bytes}, Types: []coll.Type{coll.Float32}, Ops: []coll.Op{coll.Sum}, Iters: 1, InPlace: []bool{true}}
	r.with(cfg, func(c *coll.Comm) error {
		return collbench.Sweep(r.t.Context(), c, r.groups[c.Rank()], sweep, func(row collbench.Row) { run = row.Runs[0] })
	})
	if run.Wrong != 0 {
		r.t.Errorf("%d elements are wrong", run.Wrong)
	}
	return run
}

func TestOddRanksOnCardsThatLoseFrames(t *testing.T) {
	for i, ranks := range []int{3, 5, 7} {
		t.Run(fmt.Sprint(ranks), func(t *testing.T) {
			r := newRack(t, ranks, 1, sim.Config{Seed: uint64(i), Faults: fabric.Faults{Loss: 0.02, Dup: 0.02, Reorder: 0.1}})
			r.tryAll(30_000 / (ranks * ranks))
			var resends uint64
			for _, n := range r.Nodes[0] {
				count, _ := n.Counter("resends")
				resends += count
			}
			if resends == 0 {
				t.Error("nothing was sent again")
			}
		})
	}
}

func TestLatencyAndBandwidthOnEightCards(t *testing.T) {
	r := newRack(t, 8, 1, sim.Config{Seed: 1})
	chosen, tree, ring := r.allReduce(coll.Config{}, 8).Time, r.allReduce(coll.Config{Algorithm: coll.Tree}, 8).Time, r.allReduce(coll.Config{Algorithm: coll.Ring}, 8).Time
	if chosen > 6*time.Microsecond || chosen > tree || 2*tree > ring {
		t.Errorf("8 bytes take %v by choice, %v by the tree and %v by the ring", chosen, tree, ring)
	}
	const bytes, ceiling = 1 << 20, 96.47
	if bus := 1.75 * 8 * bytes / float64(r.allReduce(coll.Config{}, bytes).Time); bus < 0.92*ceiling || bus > ceiling {
		t.Errorf("1 MiB reaches a bus bandwidth of %.2f Gb/s, want 92%% of %v", bus, ceiling)
	}
}

func TestTwoPlanesAreQuickerAndOneMayDieInMidCall(t *testing.T) {
	const ranks, bytes = 3, 768 << 10
	r := newRack(t, ranks, 2, sim.Config{Seed: 1})
	if bus := 4.0 / 3 * 8 * bytes / float64(r.allReduce(coll.Config{Algorithm: coll.Ring}, bytes).Time); bus < 130 {
		t.Errorf("two planes reach a bus bandwidth of only %.2f Gb/s", bus)
	}
	r.tryAll(1000)

	full := 0
	for _, n := range r.Nodes[0] {
		n.In.Filter = func(f *fabric.Frame) (v fabric.Verdict) {
			if len(f.Bytes) > 4096 {
				full++
			}
			v.Drop = full > 50
			return v
		}
	}
	before := r.losses
	if r.allReduce(coll.Config{Algorithm: coll.Ring}, bytes); before != 0 || r.losses == 0 {
		t.Errorf("%d losses were reported before the plane died, and %d after", before, r.losses)
	}
	r.tryAll(200)
}

// On several planes a write completes only if its target polls. Down a chain, ranks finish one by one, and then stop polling.
func TestNoRankWaitsForOneThatHasLeftTheCall(t *testing.T) {
	const pause = time.Millisecond
	r := newRack(t, 3, 2, sim.Config{Seed: 1})
	r.with(coll.Config{Algorithm: coll.Ring, Protocol: coll.Bulk}, func(c *coll.Comm) error {
		start := r.Sim.Now()
		err := try(t.Context(), c, collbench.Case{Collective: coll.Broadcast, Count: 8 << 10}, 1)
		if took := r.Sim.Now() - start; took > pause/10 {
			t.Errorf("rank %d took %v", c.Rank(), took)
		}
		return errors.Join(err, r.Sim.Sleep(pause))
	})
}

func TestCardsReportADisagreementAndARankThatIsGone(t *testing.T) {
	for _, planes := range []int{1, 2} {
		r := newRack(t, 3, planes, sim.Config{Seed: 1})
		r.with(coll.Config{}, func(c *coll.Comm) error {
			wantError(t, try(t.Context(), c, collbench.Case{Count: 8 << (6 * c.Rank())}, 1), coll.ErrMismatch, "count of 8,", "count of 32768,")
			return nil
		})
	}
	r := newRack(t, 2, 1, sim.Config{Seed: 1})
	r.with(coll.Config{}, func(c *coll.Comm) error {
		r.Nodes[0][c.Rank()].Out.Filter = func(*fabric.Frame) fabric.Verdict { return fabric.Verdict{Drop: r.Sim.Now() > time.Second} }
		err := errors.Join(c.Barrier(t.Context()), r.Sim.Sleep(time.Second))
		wantError(t, c.Barrier(t.Context()), stripe.ErrNoPlane, fmt.Sprint("rank ", 1-c.Rank()))
		return err
	})
}
