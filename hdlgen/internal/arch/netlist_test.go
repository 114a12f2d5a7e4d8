//go:build long

package arch_test

import (
	"testing"

	"github.com/uetnic/uetnic/hdlgen/internal/hdltest"
)

func TestTheSynthesisedMergePassesItsTests(t *testing.T) {
	t.Setenv(hdltest.NetlistVariable, "1")
	t.Run("rate", TestMergeAlternatesAtFullRate)
	t.Run("stalls", TestMergeKeepsPacketsWholeUnderStalls)
}
