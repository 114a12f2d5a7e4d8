package sender_test

import (
	"slices"
	"testing"

	"github.com/uetnic/uetnic/hw/abi"
	"github.com/uetnic/uetnic/wire"
)

func pathsOf(packets []packet) (entropies []int) {
	for _, p := range packets {
		entropies = append(entropies, p.entropy)
	}
	return slices.Compact(slices.Sorted(slices.Values(entropies)))
}

func TestOnlyLoneProbesKeepToThePathThatWorked(t *testing.T) {
	const writes, lone, volley, quiet = 32, 3, 4, 1000
	r := newRig(t, 1, func(s *abi.Settings) { s.ProbeTime, s.RetryTime = quiet, 10*quiet })
	r.post(0, 0, 8)
	first := r.await(1, 1000)
	r.received(first, first.pds.PSN, 0, nil)
	r.expect(100, abi.OutcomeOK, 0, 0)
	for slot := range writes {
		r.post(slot, 0, 8)
	}
	if r.await(1+writes, quiet); len(pathsOf(r.sent)) != 1+writes {
		t.Errorf("%d writes took the paths %x", 1+writes, pathsOf(r.sent))
	}

	r.Step(6 * quiet)
	probes := slices.DeleteFunc(slices.Clone(r.sent), func(p packet) bool { return p.control == nil || p.control.CtlType != wire.CtlProbe })
	if len(probes) != lone+volley {
		t.Fatalf("%d probes, want %d and then %d at the timeout", len(probes), lone, volley)
	}
	if got := pathsOf(probes[:lone]); !slices.Equal(got, []int{first.entropy}) {
		t.Errorf("lone probes took the paths %x, want %x", got, first.entropy)
	}
	if got := pathsOf(probes[lone:]); len(got) != volley {
		t.Errorf("the timeout's probes took the paths %x", got)
	}
}
