//go:build long

package tss

import "testing"

func init() { tracedWidths = append(tracedWidths, 128) }

func TestSixteenLanes(t *testing.T) { lengths(newCard(t, small(2048)), 13) }
