package share_test

import (
	"testing"

	"github.com/uetnic/uetnic/internal/share"
)

func TestAHoarderLeavesTheOthersTheirShares(t *testing.T) {
	p := share.Pool{Size: 16}
	var hoarder, other share.Account
	fill := func(a *share.Account, want int) {
		t.Helper()
		var n int
		for p.Take(a) {
			n++
		}
		if n != want {
			t.Errorf("took %d places, want %d", n, want)
		}
	}
	p.Join(&hoarder)
	p.Join(&other)
	fill(&hoarder, 12)
	fill(&other, 4)
	p.Give(&other)
	fill(&hoarder, 0)
	p.Leave(&other)
	fill(&hoarder, 1)
	for range 3 {
		p.Give(&other)
	}
	fill(&hoarder, 3)
}
