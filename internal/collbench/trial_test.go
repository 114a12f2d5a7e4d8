package collbench

import (
	"slices"
	"testing"

	"github.com/uetnic/uetnic/host/coll"
)

var allTypes = []coll.Type{coll.Float32, coll.Float16, coll.BFloat16, coll.Int32}

// fold is the result if the contributions are those given, each a rank and an element.
func (v values) fold(contributions [][2]int) uint32 {
	x := v.operand(contributions[0][0], 0, contributions[0][1])
	for _, c := range contributions[1:] {
		x = v.combine(x, v.operand(c[0], 0, c[1]))
	}
	return v.encode(v.finish(x))
}

func TestAMissingDoubledOrMisplacedContributionShows(t *testing.T) {
	for _, ranks := range []int{2, 3, 8, 32, 100} {
		for _, typ := range allTypes {
			for op := coll.Sum; op <= coll.Avg; op++ {
				v, culprit, elements := values{typ, op, ranks, mix(uint64(ranks))}, ranks/2, 8*ranks
				var missing, doubled, misplaced int
				for i := range elements {
					var others [][2]int
					for rank := range ranks {
						if rank != culprit {
							others = append(others, [2]int{rank, i})
						}
					}
					shows := func(extra ...[2]int) int {
						if v.fold(slices.Concat(others, extra)) == v.encode(v.result(0, i)) {
							return 0
						}
						return 1
					}
					if own := [2]int{culprit, i}; shows(own) != 0 {
						t.Fatalf("%v %v of %d ranks: element %d depends on the order", typ, op, ranks, i)
					} else {
						missing, doubled, misplaced = missing+shows(), doubled+shows(own, own), misplaced+shows([2]int{culprit, i + 16})
					}
				}
				want := elements
				if op == coll.Min || op == coll.Max {
					want, doubled = elements/ranks, elements // only the winner counts, and doubling is harmless
				} else if typ == coll.BFloat16 && op != coll.Prod && ranks > 32 {
					want = elements / ranks * 32
				}
				if missing < want || doubled < want || misplaced == 0 {
					t.Errorf("%v %v of %d ranks: of %d elements, %d show a missing, %d a doubled and %d a misplaced contribution; want %d",
						typ, op, ranks, elements, missing, doubled, misplaced, want)
				}
			}
		}
	}
}

func TestWrongCountsOutputInputAndGuards(t *testing.T) {
	const count = period + 10
	root := NewTrial(Case{Collective: coll.Broadcast, Type: coll.Float16, Count: count}, 0, 2)
	other := NewTrial(Case{Collective: coll.Broadcast, Type: coll.Float16, Count: count}, 1, 2)
	root.Prepare(1)
	other.Prepare(1)
	for _, step := range []struct {
		name   string
		change func()
		want   int64
	}{
		{"before the call", func() {}, count},
		{"after it", func() { copy(other.Call.Out, root.Call.In) }, 0},
		{"with a bit flipped in the last element", func() { other.Call.Out[2*count-1] ^= 1 }, 1},
		{"and one in the input", func() { other.Call.In[0] ^= 1 }, 2},
		{"and one beyond the output", func() { other.Call.Out[:2*count+1][2*count] ^= 1 }, 3},
	} {
		if step.change(); other.Wrong() != step.want {
			t.Errorf("%s, %d are wrong, want %d", step.name, other.Wrong(), step.want)
		}
	}
}

func TestSizesAreRoundedAsByNcclTests(t *testing.T) {
	for c, want := range map[coll.Collective][2]int{
		coll.AllReduce: {1000, 250}, coll.Broadcast: {1000, 250}, coll.AllGather: {960, 80}, coll.ReduceScatter: {960, 80}, coll.AllToAll: {960, 80},
	} {
		row := Config{Collective: c, Sizes: []int{1003}, Types: allTypes[:1], Ops: []coll.Op{coll.Sum}}.Rows(3)[0]
		if got := [2]int{row.Bytes, row.Count}; got != want {
			t.Errorf("%v of 1,003 bytes among 3 has a size and count of %v, want %v", c, got, want)
		}
	}
}
