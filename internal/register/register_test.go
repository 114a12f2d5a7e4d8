package register

import (
	"slices"
	"testing"

	"github.com/uetnic/uetnic/hw/abi"
	"github.com/uetnic/uetnic/internal/layout"
)

func TestOnlyTheWordsAskedForAreRead(t *testing.T) {
	var offsets []uint32
	echo := func(offset uint32) uint32 {
		offsets = append(offsets, offset)
		return offset
	}
	// Magic and Version are the first two words in every version of the register map.
	if got := Read[abi.Info](echo, 0x100, "Version", "Version"); got != (abi.Info{Version: 0x104}) || !slices.Equal(offsets, []uint32{0x104}) {
		t.Errorf("got %+v from %#x", got, offsets)
	}
	offsets = nil
	if got := Read[abi.Info](echo, 0x100); got.Magic != 0x100 || got.Version != 0x104 || !slices.IsSorted(offsets) || 4*len(offsets) != layout.Of[abi.Info]().Bytes {
		t.Errorf("got %+v from %#x", got, offsets)
	}
}
