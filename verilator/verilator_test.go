package verilator_test

import (
	"strings"
	"testing"

	"github.com/uetnic/uetnic/hdlgen"
	"github.com/uetnic/uetnic/verilator"
)

func TestBadConfigIsRefused(t *testing.T) {
	cfg := hdlgen.DefaultConfig()
	cfg.Width = 100
	if _, err := verilator.Build(t.Context(), cfg, verilator.Options{}); err == nil || !strings.Contains(err.Error(), "width") {
		t.Errorf("got %v, want an error about the width", err)
	}
}
