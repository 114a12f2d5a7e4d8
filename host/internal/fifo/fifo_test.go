package fifo_test

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/uetnic/uetnic/host/internal/fifo"
)

func TestAQueueBehavesAsASlice(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var q fifo.Queue[int]
		var want []int
		odd := func(v int) bool { return v%2 == 1 }
		for i, step := range rapid.SliceOfN(rapid.IntRange(0, 9), 50, 100).Draw(t, "steps") {
			switch {
			case step == 9:
				q.DeleteFunc(odd)
				want = slices.DeleteFunc(want, odd)
			case step > 5 && len(want) > 0:
				if got := q.Pop(); got != want[0] {
					t.Fatalf("popped %d of %v", got, want)
				}
				want = want[1:]
			default:
				q.Push(i)
				want = append(want, i)
			}
			var got []int
			for i := range q.Len() {
				got = append(got, *q.At(i))
			}
			if !slices.Equal(got, want) {
				t.Fatalf("got %v, want %v", got, want)
			}
		}
	})
}
