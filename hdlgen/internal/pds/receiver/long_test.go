//go:build long

package receiver_test

import "testing"

func TestRandomTrafficAt2048Bits(t *testing.T) { randomRun(t, small(2048), 4000) }
