package collbench_test

import (
	"context"
	"errors"
	"testing"

	"github.com/uetnic/uetnic/host/coll"
	"github.com/uetnic/uetnic/host/stripe"
	"github.com/uetnic/uetnic/internal/collbench"
	"github.com/uetnic/uetnic/sim"
)

// An idler makes none of the calls that are timed.
type idler struct{ *coll.Comm }

func (idler) Do(context.Context, coll.Call) error { return nil }

func TestASweepFindsACollectiveThatDoesNothing(t *testing.T) {
	const ranks, count = 2, 4
	planes, err := sim.NewPlanes(t.Context(), ranks, 1, sim.Config{Seed: 1})
	if err != nil {
		t.Fatal(err)
	}
	groups, err := planes.Groups(stripe.Config{})
	if err != nil {
		t.Fatal(errors.Join(err, planes.Close()))
	}
	err = planes.Run(func(rank int) error {
		comm, err := coll.New(t.Context(), groups[rank], coll.Config{})
		if err != nil {
			return err
		}
		for _, c := range []struct {
			coll.Collective
			comm collbench.Comm
			want int64
		}{{coll.Barrier, comm, 0}, {coll.Barrier, idler{comm}, ranks - 1}, {coll.AllReduce, comm, 0}, {coll.AllReduce, idler{comm}, ranks * count}} {
			cfg := collbench.Config{Collective: c.Collective, Sizes: []int{4 * count}, Types: []coll.Type{coll.Int32}, Ops: []coll.Op{coll.Sum}, Iters: 1, InPlace: []bool{false}}
			got := int64(-1)
			if err := collbench.Sweep(t.Context(), c.comm, groups[rank], cfg, func(row collbench.Row) { got = row.Runs[0].Wrong }); err != nil {
				return err
			}
			if got != c.want {
				t.Errorf("%v by a %T: rank %d counts %d wrong, want %d", c.Collective, c.comm, rank, got, c.want)
			}
		}
		return comm.Close(t.Context())
	})
	if err := errors.Join(err, planes.Close()); err != nil {
		t.Fatal(err)
	}
}
