package hdl_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
	"github.com/uetnic/uetnic/hdlgen/internal/hdltest"
)

// twins has two counters in separate modules, of which one asserts that the other keeps step. It returns what that one sees.
func twins(top *hdl.Module) (right *hdl.Module, seen hdl.UInt) {
	left, right := top.Child("left", "left", ""), top.Child("right", "right", "")
	inner := left.Child("inner", "inner", "")
	a, b := hdl.Reg(inner, "count", hdl.Zero(8)), hdl.Reg(right, "count", hdl.Zero(8))
	a.Next(a.Q.Plus(1))
	b.Next(b.Q.Plus(1))
	hdl.Output(top, "count", hdl.Out(right, "count", b.Q))
	seen = hdl.Observe(right, a.Q)
	history := hdl.NewRAM(right, "history", seen, 2, hdl.Block)
	history.Write(hdl.True, seen.Low(1), seen)
	last := history.Read("last", hdl.True, seen.Low(1).Not())
	right.Assert(b.Q.Lt(b.Q.Lit(3)).Or(last.Low(4).Plus(2).Eq(b.Q.Low(4)).And(hdl.Any(right, "looks", hdl.True))), "the twins differ")
	right.Lemma(hdl.Let(right, "unsimulated", hdl.False), "it is left out")
	return right, seen
}

func TestAnAssertionSeesOtherModules(t *testing.T) {
	b := hdltest.New(t, func(top *hdl.Module) { twins(top) })
	b.Step(20)
	if got := b.Get("count")[""]; got != uint64(28) {
		t.Errorf("the count is %v", got)
	}
}

func TestSynthesisSeesNothingOfAnAssertion(t *testing.T) {
	design, err := hdl.Elaborate("demo", "top", "", func(top *hdl.Module) { twins(top) })
	must(t, err)
	var text string
	for _, f := range design.Files {
		text += f.Text
	}
	circuit := regexp.MustCompile("(?s)`ifndef SYNTHESIS.*?`endif").ReplaceAllString(text, "")
	for _, word := range []string{"probe", "history", "looks", "assert"} {
		if !strings.Contains(text, word) || strings.Contains(circuit, word) {
			t.Errorf("%q must be in the text, but not for synthesis:\n%s", word, text)
		}
	}
	if strings.Contains(text, "unsimulated") || len(design.BlockRAMs) > 0 {
		t.Errorf("a lemma is printed, or an assertion's RAM is among %v", design.BlockRAMs)
	}
}

func TestTheCircuitCannotDependOnAProbe(t *testing.T) {
	_, err := hdl.Elaborate("demo", "top", "", func(top *hdl.Module) {
		right, seen := twins(top)
		hdl.Output(top, "leak", hdl.Out(right, "leak", seen))
	})
	if err == nil || !strings.Contains(err.Error(), "is only for properties") {
		t.Errorf("got %v", err)
	}
}
