package stripe_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/uetnic/uetnic/fabric"
	"github.com/uetnic/uetnic/host/stripe"
	"github.com/uetnic/uetnic/host/uet"
	"github.com/uetnic/uetnic/sim"
)

// A cutter breaks planes. What it keeps from arriving, it can let arrive later.
type cutter struct {
	*rig
	held []func()
}

// hold stops the frames to a card for which which is true.
func (c *cutter) hold(n *sim.Node, which func(frame []byte) bool) {
	n.In.Filter = func(f *fabric.Frame) fabric.Verdict {
		if !which(f.Bytes) {
			return fabric.Verdict{}
		}
		frame := bytes.Clone(f.Bytes)
		c.held = append(c.held, func() { n.In.Filter = nil; n.In.Inject(fabric.Frame{Bytes: frame}) })
		return fabric.Verdict{Drop: true}
	}
}

func (c *cutter) release() {
	for _, inject := range c.held {
		inject()
	}
	c.held = nil
}

func all([]byte) bool { return true }

func long(frame []byte) bool { return len(frame) > 4000 }

func from(n *sim.Node) func([]byte) bool {
	return func(frame []byte) bool { return [6]byte(frame[6:]) == n.MAC }
}

// A cut is a way to lose a plane. Each parts ranks 0 and 1, at least.
type cut struct {
	name string
	make func(c *cutter, plane []*sim.Node)
}

var cuts = []cut{
	{"link down", func(_ *cutter, plane []*sim.Node) { plane[1].Unplug() }},
	{"card lost", func(_ *cutter, plane []*sim.Node) { plane[1].Fail() }},
	{"switch", func(c *cutter, plane []*sim.Node) {
		for _, n := range plane {
			c.hold(n, all)
		}
	}},
	{"one way", func(c *cutter, plane []*sim.Node) { c.hold(plane[0], all) }},
	{"one pair", func(c *cutter, plane []*sim.Node) {
		c.hold(plane[0], from(plane[1]))
		c.hold(plane[1], from(plane[0]))
	}},
	{"long frames", func(c *cutter, plane []*sim.Node) { // so that later pieces land behind a gap
		c.hold(plane[1], long)
	}},
	{"frames, then link", func(c *cutter, plane []*sim.Node) { // so that the held frames are fresh when they come
		c.hold(plane[1], all)
		_ = c.Sim.Sleep(5 * time.Microsecond)
		plane[0].Unplug()
	}},
}

// A trial is traffic during which all planes but the last are cut.
type trial struct {
	seed          uint64
	ranks, planes int
	cut           cut
	faults        fabric.Faults
}

func (x trial) run(t *testing.T) {
	t.Run(fmt.Sprintf("%s/%dx%d/seed %d", x.cut.name, x.ranks, x.planes, x.seed), func(t *testing.T) {
		random := rand.New(rand.NewPCG(x.seed, 3))
		// In clear, nothing but the fence keeps late packets out.
		cfg := sim.Config{Seed: x.seed, Protection: []uet.Protection{uet.CRC, uet.TSS}[x.seed%2], Faults: x.faults}
		if x.faults == (fabric.Faults{}) {
			cfg.Timing.MaxRetries = 4
		}
		c := &cutter{rig: newRig(t, x.ranks, x.planes, cfg)}
		tr := c.newTraffic(x.seed, 48/x.ranks/(x.ranks-1))
		order := random.Perm(x.planes)
		tasks := []func() error{func() error {
			pause := time.Duration(random.IntN(12_000))
			for _, plane := range order[1:] {
				if err := c.Sim.Sleep(pause); err != nil {
					return err
				}
				x.cut.make(c, c.Nodes[plane])
				pause = time.Duration(random.IntN(60_000))
			}
			return nil
		}}
		for rank := range x.ranks {
			tasks = append(tasks, func() error { return tr.run(rank) })
		}
		must(t, c.Sim.Run(tasks...))
		if !c.lost(0, 1) { // the traffic was past the cut, so another write must meet it
			data := make([]byte, 64<<10)
			c.write(0, stripe.Write{To: 1, Data: data, Key: c.register(1, bytes.Clone(data), uet.RemoteWrite).Key(), Flags: stripe.Notify})
			c.await([]int{1, 1, 0}[:x.ranks]...)
		}
		c.release()
		tr.verify()
		for rank, losses := range c.losses {
			if slices.ContainsFunc(losses, func(l stripe.Loss) bool { return l.Plane == order[0] }) {
				t.Errorf("rank %d gave up the sound plane %d: %v", rank, order[0], losses)
			}
		}
		for rank := range 2 {
			stats := c.groups[rank].Stats()
			if stats.Losses == 0 || !c.lost(rank, 1-rank) {
				t.Errorf("rank %d has reported %v and counted %d losses, want one toward rank %d", rank, c.losses[rank], stats.Losses, 1-rank)
			}
		}
	})
}

func (r *rig) lost(rank, toward int) bool {
	return slices.ContainsFunc(r.losses[rank], func(l stripe.Loss) bool { return slices.Contains(l.Ranks, toward) })
}

func TestAllTakesEffectOnceWhenAPlaneIsCut(t *testing.T) {
	for _, cut := range cuts {
		for seed := range uint64(2) {
			trial{seed: seed + uint64(2*len(cut.name)), ranks: 2, planes: 2, cut: cut}.run(t)
		}
	}
}

func TestASecondPlaneIsLostDuringTheHandshake(t *testing.T) {
	for _, cut := range []cut{cuts[0], cuts[3]} {
		trial{seed: 4, ranks: 2, planes: 3, cut: cut}.run(t)
	}
}
