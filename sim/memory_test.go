package sim

import (
	"bytes"
	"strings"
	"testing"
)

func TestASlotFindsEveryWrongByte(t *testing.T) {
	first, s := &slot{size: 10}, &slot{size: 5000}
	sources, targets := arena{slots: []*slot{first, s}}, arena{slots: []*slot{first, s}}
	sources.allocate(sourceGuard, placeSource)
	targets.allocate(targetGuard, placeTarget)
	base := address(targets.mem)
	if targets.find(base+uint64(s.offset)) != s || targets.find(base+uint64(first.offset)+9) != first || targets.find(base-1) != nil {
		t.Error("an address leads to the wrong slot")
	}

	s.fill(1, 0, 5000)
	earlier := bytes.Clone(s.source[:100])
	s.fill(1, 1, 100)
	if err := s.check(); err == nil || !strings.Contains(err.Error(), "byte 0 of 100 was never written") || bytes.Equal(earlier, s.source) {
		t.Errorf("got %v before any write, or two flows have one content", err)
	}
	copy(targets.mem[s.offset:], s.source)
	if err := s.check(); err != nil {
		t.Fatal(err)
	}
	for at, want := range map[int]string{-4096: "offset -4096", -1: "offset -1", 99: "byte 99 of 100 is", 100: "offset 100", 5000 + 4095: "offset 9095"} {
		targets.mem[s.offset+at] ^= 1
		if err := s.check(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
		targets.mem[s.offset+at] ^= 1
	}
}
