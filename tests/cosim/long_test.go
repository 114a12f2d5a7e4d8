//go:build long

package cosim

import (
	"testing"

	"github.com/uetnic/uetnic/hdlgen"
	"github.com/uetnic/uetnic/sim"
)

const long = true

func TestHugeFileSurvivesEveryFault(t *testing.T) {
	t.Parallel()
	moveFiles(t, sim.Config{Faults: everyFault}, 64*mib)
}

func TestWidestCore(t *testing.T) {
	t.Parallel()
	core := hdlgen.DefaultConfig()
	core.Width = 2048
	moveFiles(t, sim.Config{Core: core, Faults: everyFault}, append(edgeSizes, mib)...)
}
