package link

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/uetnic/uetnic/fabric/model/internal/engine"
	"github.com/uetnic/uetnic/fabric/model/internal/param"
	"github.com/uetnic/uetnic/fabric/model/internal/rig"
	"github.com/uetnic/uetnic/fabric/model/internal/roce"
	"github.com/uetnic/uetnic/fabric/model/internal/uet"
	"github.com/uetnic/uetnic/fabric/traffic"
)

const (
	kib = 1 << 10
	mib = 1 << 20
	us  = engine.Microsecond
)

// settings reads such as "llr=on roce.pfc=off".
func settings(text string) map[string]string {
	set := map[string]string{}
	for item := range strings.FieldsSeq(text) {
		name, value, _ := strings.Cut(item, "=")
		if !strings.Contains(name, ".") {
			name = "link." + name
		}
		set[name] = value
	}
	return set
}

// newRig has two leaves of four hosts and one spine at 100G, unless the setup has a topology.
func newRig(t *testing.T, spec engine.Spec, s engine.Setup, set string) *rig.Rig {
	t.Helper()
	if s.Topology.Nodes == 0 {
		s.Topology = rig.LeafSpine(2, 4, 1, 100)
	}
	r := rig.New(t, spec, s, settings(set))
	if err := Fit(r.Network, spec, r.Set.Scope("link")); err != nil {
		t.Fatal(err)
	}
	return r
}

func underBoth(t *testing.T, test func(*testing.T, engine.Spec)) {
	for _, spec := range []engine.Spec{roce.Spec, uet.Spec} {
		t.Run(spec.Name, func(t *testing.T) { test(t, spec) })
	}
}

func flow(from, to int, bytes int64) traffic.Flow {
	return traffic.Flow{From: from, To: to, Bytes: bytes}
}

func incast(bytes int64) []traffic.Flow {
	m, _ := traffic.Incast(8, bytes)
	return m.Flows
}

func near(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if math.Abs(got/want-1) > tolerance {
		t.Errorf("%s is %.4g, want %.4g within %g%%", what, got, want, 100*tolerance)
	}
}

func TestOptionsThatAreOffChangeNothing(t *testing.T) {
	r := newRig(t, uet.Spec, engine.Setup{}, "")
	if r.Ports[0].Link != nil || slices.ContainsFunc(r.Lanes(), func(l engine.Lane) bool { return l.Flow != nil }) {
		t.Error("the links have an option")
	}
}

func TestLinksFallSilentWhenIdle(t *testing.T) {
	r := newRig(t, roce.Spec, engine.Setup{Changes: rig.Changes(t, "host1=down@5us")}, "llr=on cbfc=on")
	r.Flows(flow(0, 4, 64*kib))
	if !r.Run(engine.Never, 1000) {
		t.Error("events go on without end")
	}
}

func TestBadSettingsAreRefused(t *testing.T) {
	for _, c := range []struct {
		spec      engine.Spec
		set, want string
	}{
		{engine.Spec{Name: "ib"}, "llr=on", "link.llr is an option of Ethernet links, and the links of ib are not Ethernet"},
		{roce.Spec, "llr=on llr_bytes=4K", "link.llr_bytes"},
		{roce.Spec, "cbfc=on cbfc_buffer=5K cbfc_credit=2K", "holds no full frame"},
		{roce.Spec, "cbfc=on cbfc_buffer=65M", "link.cbfc_buffer"},
		{roce.Spec, "llr_timer=5us", "no parameter"},
	} {
		n, err := engine.New(engine.Setup{Topology: rig.LeafSpine(2, 2, 2, 100)}, 1)
		if err != nil {
			t.Fatal(err)
		}
		set := param.New(settings(c.set))
		if err = cmp.Or(Fit(n, c.spec, set.Scope("link")), set.Check()); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%q: got %v, want %q", c.set, err, c.want)
		}
	}
}
