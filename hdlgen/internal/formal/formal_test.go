package formal

import (
	"context"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
)

type tally struct {
	Odd   hdl.Bit
	Count hdl.UInt
}

// counter counts its steps modulo 10, in a child. It expects no two in a row.
func counter(extra func(top *hdl.Module, count hdl.UInt)) func(*hdl.Module) {
	return func(top *hdl.Module) {
		m := top.Child("counter", "counter", "")
		step := hdl.In(m, "step", hdl.Input(top, "step", hdl.Bit{}))
		r := hdl.Reg(m, "tally", tally{hdl.False, hdl.Zero(4)})
		wraps := hdl.Let(m, "wraps", r.Q.Count.Is(9))
		r.When(step, tally{r.Q.Odd.Not(), hdl.Only(wraps.Not(), r.Q.Count.Plus(1))})
		log := hdl.NewRAM(m, "log", r.Q, 2, hdl.Distributed)
		log.Write(step, r.Q.Odd.UInt(1), r.Q)
		m.Assert(step.And(hdl.Delay(m, "stepped", step)).Not(), "steps came back to back")
		m.Assert(r.Q.Count.Is(12).Not(), "it reached twelve")
		m.Cover(wraps, "it wraps")
		m.Cover(r.Q.Count.Is(11), "it overshoots")
		extra(top, hdl.Observe(top, r.Q.Count))
	}
}

func proof(method Method, extra func(top *hdl.Module, count hdl.UInt)) Proof {
	return Proof{Build: counter(extra), Method: method, Assume: []string{"back to back"}, Depth: 30, Claims: []Claim{{
		Assertion: "counter: it reached twelve", Covers: []string{"it wraps"},
		Bugs: []Bug{
			{"it never wraps", "counter/wraps", StuckAt(0)},
			{"it skips", "counter/tally_q.count", func(_ *hdl.Module, sound hdl.UInt) hdl.UInt { return sound.Or(sound.Lit(4)) }},
		},
	}}}
}

func nothing(*hdl.Module, hdl.UInt) {}

func belowTen(top *hdl.Module, _ hdl.UInt) {
	top.Lemma(hdl.Find[tally](top, "counter/tally_q").Count.Lt(hdl.Const(4, 10)), "it stays below ten")
}

func TestTruthsAreProved(t *testing.T) {
	Prove(t, proof(Induction(1), belowTen))
	for _, method := range []Method{Reachability(), Bounded(30)} {
		if _, err := proof(method, nothing).hold(t.Context(), t.TempDir()); err != nil {
			t.Errorf("%v: %v", method, err)
		}
	}
}

func TestFalsehoodsAreNot(t *testing.T) {
	neverNine := func(top *hdl.Module, count hdl.UInt) { top.Assert(count.Is(9).Not(), "it reached nine") }
	junk := func(top *hdl.Module, _ hdl.UInt) {
		top.Lemma(hdl.Entries[tally](top, "counter/log")[1].Count.Ne(hdl.Const(4, 13)), "the log is sane")
	}
	cut := func(top *hdl.Module, _ hdl.UInt) { hdl.Cut(top, "counter/wraps") }
	chosen := func(top *hdl.Module, count hdl.UInt) {
		top.Assert(count.Ne(hdl.Chosen(top, "avoided", count.Lit(15))), "it met the chosen number")
	}
	unassumed, typo, lemmaOnly := proof(Reachability(), nothing), proof(Reachability(), nothing), proof(Induction(1), belowTen)
	unassumed.Assume, typo.Ignore, lemmaOnly.Ignore = nil, []string{"back to front"}, []string{"twelve"}
	for name, c := range map[string]struct {
		proof Proof
		want  string
	}{
		"at the bound":          {proof(Bounded(18), neverNine), `(?s)after reset, cycle 18 .*reached nine`},
		"by reachability":       {proof(Reachability(), neverNine), `(?s)after reset.*reached nine`},
		"by induction":          {proof(Induction(2), neverNine), `(?s)lemma may have to rule out.*reached (nine|twelve)`},
		"without its lemma":     {proof(Induction(1), nothing), `(?s)lemma may have to rule out, cycle 1 .*reached twelve`},
		"RAM powers up as junk": {proof(Reachability(), junk), `(?s)after reset.*the log is sane`},
		"only the base fails":   {proof(Induction(1), func(top *hdl.Module, _ hdl.UInt) { startsWrong(top) }), `(?s)after reset, cycle 1 .*it is set`},
		"with a cut":            {proof(Reachability(), cut), `(?s)after reset.*reached twelve`},
		"a chosen number":       {proof(Reachability(), chosen), `(?s)after reset.*the chosen number`},
		"a contract":            {unassumed, `(?s)after reset.*back to back`},
		"an unknown name":       {typo, `no property "back to front"`},
		"an ignored claim":      {lemmaOnly, `not among the assertions`},
		"an unknown path":       {proof(Reachability(), func(top *hdl.Module, _ hdl.UInt) { hdl.Cut(top, "counter/wrap") }), `no signal wrap, only .*wraps`},
	} {
		t.Run(name, func(t *testing.T) {
			t.Setenv("TMPDIR", t.TempDir())
			if _, err := c.proof.hold(t.Context(), t.TempDir()); err == nil || !regexp.MustCompile(c.want).MatchString(err.Error()) {
				t.Errorf("got %v, want %s", err, c.want)
			}
		})
	}
	// Nine steps, a cycle apart, show in cycle 18 at the earliest.
	if _, err := proof(Bounded(17), neverNine).hold(t.Context(), t.TempDir()); err != nil {
		t.Error(err)
	}
}

func startsWrong(top *hdl.Module) {
	flag := hdl.Reg(top, "flag", hdl.True)
	flag.Next(flag.Q)
	top.Assert(flag.Q.Not(), "it is set")
}

func TestATraceShowsEachField(t *testing.T) {
	t.Setenv("TMPDIR", t.TempDir())
	_, err := proof(Bounded(6), func(top *hdl.Module, count hdl.UInt) { top.Assert(count.Is(3).Not(), "three") }).hold(t.Context(), t.TempDir())
	if err == nil {
		t.Fatal("the count never reached 3")
	}
	_, path, _ := strings.Cut(err.Error(), "The trace is in ")
	text, err := os.ReadFile(path)
	if !regexp.MustCompile(`(?m)^counter/tally_q.count = . 0 1 1 2 2 3$`).Match(text) {
		t.Errorf("got %s, %v", text, err)
	}
}

func TestEmptyClaimsAreRefused(t *testing.T) {
	p := proof(Reachability(), nothing)
	p.Claims[0].Covers = []string{"it overshoots"}
	if _, err := p.cover(t.Context(), t.TempDir()); err == nil || !strings.Contains(err.Error(), "is not reached in 30 cycles") {
		t.Errorf("a cover out of reach gave %v", err)
	}
	harmless := Bug{"it always wraps", "counter/wraps", StuckAt(1)}
	if _, err := p.expose(t.Context(), t.TempDir(), p.Claims[0], harmless); err == nil || !strings.Contains(err.Error(), "still holds") {
		t.Errorf("a harmless bug gave %v", err)
	}
	if p.Claims[0].Bugs = nil; p.check() == nil {
		t.Error("a claim without a bug passed")
	}
}

func TestAProofThatIsStoppedIsNoProof(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	g := newGraph()
	if _, err := g.solve(ctx, g.variable()); err == nil {
		t.Error("a solver that never ran gave an answer")
	}
}
