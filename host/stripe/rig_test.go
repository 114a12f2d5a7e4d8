package stripe_test

import (
	"math/rand/v2"
	"testing"
	"time"

	"github.com/uetnic/uetnic/host/stripe"
	"github.com/uetnic/uetnic/host/uet"
	"github.com/uetnic/uetnic/sim"
)

// patience is far more simulated time than anything here needs.
const patience = 300 * time.Millisecond

// A rig is the groups of a simulation, and the losses that each has reported.
type rig struct {
	*sim.Planes
	t      testing.TB
	planes [][]stripe.Plane // by rank
	groups []*stripe.Group
	losses [][]stripe.Loss
	hook   func(rank int) error
}

func newRig(t testing.TB, ranks, planes int, cfg sim.Config, endpoints ...uet.EndpointConfig) *rig {
	t.Helper()
	p, err := sim.NewPlanes(t.Context(), ranks, planes, cfg)
	must(t, err)
	t.Cleanup(func() { must(t, p.Close()) })
	connected, err := p.Connect(append(endpoints, uet.EndpointConfig{})[0])
	must(t, err)
	r := &rig{Planes: p, t: t, planes: connected, losses: make([][]stripe.Loss, ranks), hook: func(int) error { return nil }}
	for rank, planes := range connected {
		g, err := stripe.New(rank, planes, stripe.Config{
			OnLoss: func(l stripe.Loss) { r.losses[rank] = append(r.losses[rank], l) },
			Hook:   func() error { return r.hook(rank) },
		})
		must(t, err)
		r.groups = append(r.groups, g)
	}
	return r
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (r *rig) register(rank int, mem []byte, access uet.Access) *stripe.Region {
	r.t.Helper()
	region, err := r.groups[rank].Register(mem, access)
	must(r.t, err)
	return region
}

func (r *rig) write(rank int, w stripe.Write) {
	r.t.Helper()
	_, err := r.groups[rank].Write(w)
	must(r.t, err)
}

// await has every rank poll until each has had as many completions as want says, and returns them.
func (r *rig) await(want ...int) [][]stripe.Completion {
	r.t.Helper()
	got := make([][]stripe.Completion, len(r.groups))
	must(r.t, r.Run(func(rank int) error {
		g, done := r.groups[rank], make([]stripe.Completion, 1)
		for len(got[rank]) < want[rank] {
			if _, err := g.Wait(done, patience); err != nil {
				return err
			}
			got[rank] = append(got[rank], done[0])
		}
		for deadline := g.Now() + patience; ; {
			all := true
			for other := range got {
				all = all && len(got[other]) == want[other]
			}
			if all || g.Now() >= deadline {
				return nil
			}
			if err := g.Watch(g.Now() + time.Microsecond); err != nil {
				return err
			}
		}
	}))
	return got
}

// pattern returns n seeded bytes, none of which has its top bit set.
func pattern(seed uint64, n int) []byte {
	random, b := rand.New(rand.NewPCG(seed, 1)), make([]byte, n)
	for i := range b {
		b[i] = byte(random.Uint32() & 0x7f)
	}
	return b
}

// onEach runs a test with one plane and with two.
func onEach(t *testing.T, test func(t *testing.T, r *rig)) {
	for planes, name := range []string{"one plane", "two planes"} {
		t.Run(name, func(t *testing.T) { test(t, newRig(t, 2, planes+1, sim.Config{Seed: 1})) })
	}
}
