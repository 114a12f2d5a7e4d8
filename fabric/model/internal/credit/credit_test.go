package credit

import (
	"math/rand/v2"
	"testing"
)

func TestCostRoundsUpWithTheOverhead(t *testing.T) {
	r := Rules{Bits: 20, Unit: 128, Overhead: 20}
	for bytes, want := range map[int]int{1: 1, 108: 1, 109: 2, 4178: 33} {
		if got := r.Cost(bytes); got != want {
			t.Errorf("%d bytes cost %d credits, want %d", bytes, got, want)
		}
	}
}

func TestAnEmptyReceiverGivesNoMoreThanHalfTheCounter(t *testing.T) {
	for buffer, want := range map[int]int{100: 100, 2048: 2048, 5000: 2048} {
		r := Rules{Bits: 12, Unit: 64, Buffer: buffer}
		if s := r.NewSender(); !r.Allows(&s, 64*want) || r.Allows(&s, 64*want+1) || r.Owed(&s) {
			t.Errorf("a buffer of %d gives a limit of %d, want %d", buffer, s.Limit, want)
		}
	}
}

func TestWrappingCountersNeverOverrunAndLeakNothing(t *testing.T) {
	const seed = 1
	t.Logf("seed %d", seed)
	random := rand.New(rand.NewPCG(seed, 0))
	r := Rules{Bits: 12, Unit: 64, Buffer: 300}
	s, v := r.NewSender(), Receiver{}
	var held []int
	sent := 0
	for range 20000 {
		switch bytes := 1 + random.IntN(4200); random.IntN(4) {
		case 0:
			if len(held) > 0 {
				r.Free(&v, held[0])
				held = held[1:]
			}
		case 1:
			v.Seen, s.Limit = s.Spent, r.Limit(&v)
		default:
			if !r.Allows(&s, bytes) {
				continue
			}
			r.Spend(&s, bytes)
			if sent += bytes; random.IntN(10) == 0 {
				continue // it is lost
			}
			if held = append(held, bytes); !r.Take(&v, bytes) {
				t.Fatalf("no room for %d bytes that had credits", bytes)
			}
		}
	}
	for _, bytes := range held {
		r.Free(&v, bytes)
	}
	v.Seen = s.Spent
	if s.Limit = r.Limit(&v); r.Owed(&s) || sent < 10*4096*64 {
		t.Errorf("after %d bytes the sender has spent %d of %d; want 300 left, and many wraps", sent, s.Spent, s.Limit)
	}
	if r.Take(&v, 301*64) {
		t.Error("a packet larger than the buffer found room")
	}
}
