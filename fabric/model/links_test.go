package model

import (
	"strings"
	"testing"

	"github.com/uetnic/uetnic/fabric/model/internal/rig"
	"github.com/uetnic/uetnic/fabric/traffic"
)

func TestLinkOptionsServeEthernetAndNothingElse(t *testing.T) {
	incast, _ := traffic.Incast(4, 1<<20)
	for _, spec := range specs {
		c := Config{
			Transport: spec.Name, Set: map[string]string{"link.llr": "on", "link.cbfc": "on"},
			Topology: rig.LeafSpine(2, 2, 2, 400), Traffic: incast, BitErrors: 1e-7, Seed: 1,
		}
		switch r, err := Run(t.Context(), c); {
		case !spec.Ethernet:
			if err == nil || !strings.Contains(err.Error(), "not Ethernet") {
				t.Errorf("%s: got %v, want a refusal", spec.Name, err)
			}
		case err != nil || r.Counters["llr_replayed"] == 0 || r.Switches.Drops+r.Switches.Trims > 0:
			t.Errorf("%s: got %v, %+v and %v; want replays, and nothing dropped or trimmed", spec.Name, err, r.Switches, r.Counters)
		}
	}
}
