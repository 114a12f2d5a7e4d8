//go:build long

package tss

import "testing"

func TestSixteenLanes(t *testing.T) { lengths(newCard(t, small(2048)), 13) }
