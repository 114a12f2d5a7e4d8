//go:build long

package ddc

import (
	"fmt"
	"testing"
)

func TestThroughputOfTheExampleAsElementsFail(t *testing.T) {
	topology, flows := example(t)
	for k := range 11 {
		t.Run(fmt.Sprint(k), func(t *testing.T) {
			t.Parallel()
			checkCurve(t, topology, flows, k)
		})
	}
}
