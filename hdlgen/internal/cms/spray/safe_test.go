package spray_test

import (
	"slices"
	"testing"

	"github.com/uetnic/uetnic/hdlgen/internal/hdltest"
)

func TestAfterALossResendsTakeTheLastQuickPathUntilThatLosesToo(t *testing.T) {
	b := newBench(t)
	lap := b.pick(3, slots)
	quick := lap[20]
	b.tell(news(3, lap[10], "good", 3000), news(3, quick, "good", 2000))
	b.pick(3, 1) // takes the spare
	b.Set("resend", hdltest.Values{"": 1})
	if got := b.pick(3, 3); slices.Contains(got, quick) {
		t.Errorf("without a loss, resends took %x; the quick path is %x", got, quick)
	}
	b.tell(news(3, lap[30], "lost", 0))
	if got := b.pick(3, 3); !slices.Equal(got, []int{quick, quick, quick}) {
		t.Errorf("after a loss, resends took %x; want %x", got, quick)
	}
	b.tell(news(3, quick, "lost", 0))
	if got := b.pick(3, slots); slices.Contains(got, quick) {
		t.Errorf("resends still take %x, which has lost a packet", quick)
	}
}

func TestASafePickTakesTheLastPathThatWorked(t *testing.T) {
	b := newBench(t)
	b.Set("safe", hdltest.Values{"": 1})
	lap := b.pick(3, slots)
	if distinct(lap) != slots {
		t.Fatalf("before any answer, safe picks took %d values", distinct(lap))
	}
	b.tell(news(3, lap[10], "good", 3000), news(3, lap[40], "good", 0))
	if got := b.pick(3, 2); !slices.Equal(got, []int{lap[40], lap[40]}) {
		t.Errorf("safe picks took %x; want %x", got, lap[40])
	}
}

// With no path to trust, safe picks go round the slots like any others.
func TestOnlyAnAnswerMakesAPathSafe(t *testing.T) {
	b := newBench(t)
	b.Set("safe", hdltest.Values{"": 1})
	for context, failure := range []string{"lost", "trimmed"} {
		lap := b.pick(context, slots)
		for _, step := range []struct {
			what, kind   string
			slot, values int
		}{
			{"a path fails before any has worked", failure, 5, slots},
			{"one works", "good", 10, 1},
			{"another fails", failure, 20, 1},
			{"the one that worked fails", failure, 10, slots},
			{"yet another fails", failure, 30, slots},
			{"one is marked", "marked", 40, 1},
		} {
			b.tell(news(context, lap[step.slot], step.kind, 0))
			if got := distinct(b.pick(context, slots)); got != step.values {
				t.Errorf("%s: after %s, safe picks take %d values; want %d", failure, step.what, got, step.values)
			}
		}
	}
}
