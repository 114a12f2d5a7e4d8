package scenario_test

import (
	"testing"

	"github.com/uetnic/uetnic/internal/scenario"
)

func TestABuiltInTopologyHoldsAnyNumberOfHosts(t *testing.T) {
	for hosts := 2; hosts <= 1<<16; hosts += 1 + hosts/8 {
		for _, s := range []scenario.Shape{shape(hosts, 2, 100, 1), shape(hosts, 3, 400, 1), shape(hosts, 2, 800, 2), shape(hosts, 3, 25, 2)} {
			if got, err := s.Topology(); err != nil || got.Nodes < hosts || got.Nodes > max(8, 2*hosts) || len(got.Tiers) != s.Tiers {
				t.Errorf("%+v: got %+v, %v", s, got, err)
			}
		}
	}
}

func TestBuiltInTopologiesAreTheTextbookFatTrees(t *testing.T) {
	// Switches of k ports join k^2/2 hosts in two tiers, and k^3/4 in three.
	for s, want := range map[scenario.Shape]string{
		shape(2048, 2, 400, 1): "2048 hosts at 400 Gb/s in 2 tiers, leaves of 32 hosts and 32 uplinks",
		shape(1024, 3, 100, 1): "1024 hosts at 100 Gb/s in 3 tiers, leaves of 8 hosts and 8 uplinks",
		shape(8192, 3, 100, 4): "8192 hosts at 100 Gb/s in 3 tiers, leaves of 16 hosts and 4 uplinks",
	} {
		if got, err := s.Topology(); err != nil || scenario.DescribeTopology(got) != want {
			t.Errorf("%+v: got %+v, %v", s, got, err)
		}
	}
}

func shape(hosts, tiers, gbps, oversubscription int) scenario.Shape {
	return scenario.Shape{Hosts: hosts, Tiers: tiers, Gbps: gbps, Oversubscription: oversubscription}
}
