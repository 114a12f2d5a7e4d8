//go:build long

package main

import "testing"

func TestAllReduceOf16MiBOnEightCardsNearsTheCeiling(t *testing.T) {
	const ceiling = 96.47
	row := collJSON(t, "all_reduce --ranks 8 -b 16M -e 16M --placement out").Rows[0]
	t.Logf("%+v", row)
	if row.Bytes != 16<<20 || row.Busbw < 0.92*ceiling || row.Busbw > ceiling {
		t.Errorf("the bus bandwidth is %.2f Gb/s, want 92%% of %v", row.Busbw, ceiling)
	}
}
