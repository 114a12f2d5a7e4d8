//go:build long

package model

import (
	"testing"

	"github.com/uetnic/uetnic/internal/units"
)

func TestTheWholeRingExampleWithEightRings(t *testing.T) { checkRingExample(t, units.GiB, 8, 0) }
func TestTheWholeRingExampleWithOneRing(t *testing.T)    { checkRingExample(t, units.GiB, 1, 0) }
