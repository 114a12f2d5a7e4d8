package weights

import (
	"slices"
	"testing"

	"github.com/uetnic/uetnic/fabric"
	"github.com/uetnic/uetnic/fabric/model/internal/engine"
	"github.com/uetnic/uetnic/fabric/model/internal/rig"
)

// byPort has a weight for each of a switch's uplinks.
type byPort [4]float64

func table(t *testing.T, topology fabric.Topology, changes ...string) (*engine.Network, *Table[byPort]) {
	n, err := engine.New(engine.Setup{Topology: topology, Changes: rig.Changes(t, changes...)}, 1)
	if err != nil {
		t.Fatal(err)
	}
	return n, New(n, 5*engine.Microsecond, func(ports []*engine.Port, weights []float64) *byPort {
		var all byPort
		for i, o := range ports {
			if at := slices.Index(o.Node.Uplinks, o); at >= 0 && weights != nil {
				all[at] = weights[i]
			} else if at >= 0 {
				all[at] = 1
			}
		}
		return &all
	})
}

func TestWeightsFollowTheNarrowestPartOfEachWay(t *testing.T) {
	bundled := rig.LeafSpine(3, 4, 4, 100)
	bundled.Tiers[1].RadixDown, bundled.Tiers[1].Bundle = 6, 2
	for _, c := range []struct {
		topology fabric.Topology
		changes  []string
		want     byPort // from leaf 0 to leaf 2
	}{
		{bundled, nil, byPort{1, 1, 1, 1}},
		{bundled, []string{"leaf1=down"}, byPort{1, 1, 1, 1}},
		{bundled, []string{"leaf2=down"}, byPort{}},
		{bundled, []string{"spine1=0.25"}, byPort{1, 1, 0.25, 0.25}},
		{bundled, []string{"leaf2-spine0#1=down"}, byPort{0.5, 0.5, 1, 1}},
		{bundled, []string{"leaf2-spine0#1=down", "leaf0-spine0#0=down"}, byPort{0, 1, 1, 1}},
		{rig.FatTree(4, 100), []string{"core0=down"}, byPort{0.5, 1}},
		{rig.FatTree(4, 100), []string{"leaf2-spine3=down"}, byPort{1, 0}},
	} {
		if n, table := table(t, c.topology, c.changes...); *table.Route(n.Switches[0], 2) != c.want {
			t.Errorf("%v: got %v, want %v", c.changes, *table.Route(n.Switches[0], 2), c.want)
		}
	}
}

func TestWeightsLearnAfterTheirDelay(t *testing.T) {
	n, table := table(t, rig.LeafSpine(2, 2, 2, 100), "leaf1-spine0=down@10us", "leaf1-spine0=up@20us")
	n.Start()
	for _, c := range []struct {
		us   engine.Time
		want float64
	}{{14, 1}, {15, 0}, {24, 0}, {25, 1}} {
		if n.Run(c.us*engine.Microsecond, 100); table.Route(n.Switches[0], 1)[0] != c.want {
			t.Errorf("at %d us the weight is not %v", c.us, c.want)
		}
	}
}
