package verilator_test

import (
	"strings"
	"testing"
	"time"

	"github.com/uetnic/uetnic/fabric"
	"github.com/uetnic/uetnic/hdlgen"
	"github.com/uetnic/uetnic/verilator"
	"github.com/uetnic/uetnic/verilator/cosim"
)

func TestBadConfigIsRefused(t *testing.T) {
	cfg := hdlgen.DefaultConfig()
	cfg.Width = 100
	if _, err := verilator.Build(t.Context(), cfg, verilator.Options{}); err == nil || !strings.Contains(err.Error(), "width") {
		t.Errorf("got %v, want an error about the width", err)
	}
}

func TestDefaultCoreFitsTheShellAndFallsIdle(t *testing.T) {
	core, err := verilator.Build(t.Context(), hdlgen.DefaultConfig(), verilator.Options{})
	if err != nil {
		t.Fatal(err)
	}
	pair, err := cosim.NewPair(core, cosim.Config{}, fabric.LinkConfig{})
	if err != nil {
		t.Fatal(err)
	}
	// Close reports whatever went wrong in these calls.
	pair.A.Read32(0)
	_ = pair.Sleep(time.Millisecond)
	if clocked := pair.A.Stats().Clocked; clocked > pair.Cycles()/2 {
		t.Errorf("a core with nothing to do was clocked for %d of %d cycles", clocked, pair.Cycles())
	}
	if err := pair.Close(); err != nil {
		t.Error(err)
	}
}
