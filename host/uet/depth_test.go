package uet

import "testing"

func TestTheDefaultDepthLeavesRoomForFourEndpoints(t *testing.T) {
	for workSlots, want := range map[int]int{32: 32, 64: 32, 128: 32, 512: 128, 2048: 512, 32768: 512} {
		if got := defaultDepth(workSlots); got != want {
			t.Errorf("with %d work slots it is %d, want %d", workSlots, got, want)
		}
	}
}
