//go:build long

package stripe_test

import (
	"testing"

	"github.com/uetnic/uetnic/fabric"
)

func TestEveryCutAtManyMoments(t *testing.T) {
	for i, cut := range cuts {
		for n := range 12 {
			x := trial{seed: uint64(100*i + 100 + n), ranks: 2 + n/2%2, planes: 2 + n/4%2, cut: cut}
			if n >= 8 {
				x.faults = fabric.Faults{Loss: 0.02, Dup: 0.02, Reorder: 0.1}
			}
			x.run(t)
		}
	}
}
