package coll

import (
	"errors"
	"strings"
	"testing"
	"time"
)

// These Comms have nothing but letter boxes, so that there can be enough of them for all three rounds.
func TestOneDissenterAmongHundredsIsHeardByAll(t *testing.T) {
	const ranks = 260
	net := NewStandIn(ranks, 2)
	for _, p := range net.ports {
		p.mem = make([]byte, agreementBytes)
	}
	for rank, err := range net.Run(func(rank int) error {
		p := net.ports[rank]
		c := &Comm{layout: &layout{rank: rank, size: ranks}, cfg: Config{Timeout: time.Second}, net: p, mem: p.mem, letters: make([]byte, rounds*letterBytes)}
		return c.run(t.Context(), newClaim(Call{}, uint64(rank/(ranks-1)), Plan{}, rank))
	}) {
		if !errors.Is(err, ErrMismatch) || !strings.Contains(err.Error(), "rank 259 called all_reduce with a count of 1") {
			t.Fatalf("rank %d got %v", rank, err)
		}
	}
}

func TestPipesStayWithinTheStatedMemory(t *testing.T) {
	for _, c := range []struct{ ranks, channels, mostMiB int }{{8, 1, 8}, {8, 8, 32}, {64, 1, 13}, {MaxRanks, 1, 40}} {
		hosts, err := Config{}.hosts(c.ranks)
		if err != nil {
			t.Fatal(err)
		}
		if got := newLayout(0, c.ranks, 1, c.channels, hosts).bytes; got > c.mostMiB<<20 {
			t.Errorf("%d ranks with %d channels take %d bytes, want at most %d MiB", c.ranks, c.channels, got, c.mostMiB)
		}
	}
}
