package shape

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"
)

// checkRing returns the rail by which the ring leaves each host, and how often it changes rails between hosts.
func checkRing(t *testing.T, seats []Seat, ring []int) (exits map[string]int, crossings int) {
	t.Helper()
	if sorted := slices.Compact(slices.Sorted(slices.Values(ring))); len(ring) != len(seats) || len(sorted) != len(seats) {
		t.Fatalf("the ring %v does not have each of %d ranks once", ring, len(seats))
	}
	exits = map[string]int{}
	for i, rank := range ring {
		from, to := seats[rank], seats[ring[(i+1)%len(ring)]]
		if from.Host == to.Host {
			continue
		}
		if _, again := exits[from.Host]; again {
			t.Fatalf("the ring %v leaves host %s twice", ring, from.Host)
		}
		if exits[from.Host] = from.Rail; from.Rail != to.Rail {
			crossings++
		}
	}
	return exits, crossings
}

func TestRingsKeepToRailsAndChannelsTakeDifferentOnes(t *testing.T) {
	for hostCount := 2; hostCount <= 7; hostCount++ {
		for rails := 1; rails <= 8; rails++ {
			var seats []Seat
			for rank := range hostCount * rails { // dealt out in turn, as by srun -m cyclic
				seats = append(seats, Seat{strconv.Itoa(rank % hostCount), rank / hostCount})
			}
			hosts, err := Group(seats)
			if err != nil || hosts.Rails() != rails {
				t.Fatalf("%d hosts of %d: %v, or the wrong number of rails", hostCount, rails, err)
			}
			want := 0
			if rails == 2 {
				want = hostCount % 2 // each host swaps the two, so an odd number cannot end where they began
			}
			used := map[Seat]bool{}
			for channel := range rails {
				exits, crossings := checkRing(t, seats, hosts.Ring(channel))
				if crossings != want {
					t.Errorf("%d hosts of %d: channel %d changes rails %d times, want %d", hostCount, rails, channel, crossings, want)
				}
				for host, rail := range exits {
					used[Seat{host, rail}] = true
				}
			}
			if len(used) != len(seats) {
				t.Errorf("%d hosts of %d: the channels leave by only %d cards", hostCount, rails, len(used))
			}
		}
	}
}

func TestUnevenHostsStillMakeARing(t *testing.T) {
	for seed := range uint64(500) {
		random := rand.New(rand.NewPCG(seed, 0))
		var seats []Seat
		for _, i := range random.Perm(20)[:1+random.IntN(20)] {
			seats = append(seats, Seat{strconv.Itoa(i / 4), i % 4})
		}
		hosts, err := Group(seats)
		if err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		if !t.Run(strconv.FormatUint(seed, 10), func(t *testing.T) { checkRing(t, seats, hosts.Ring(random.IntN(5))) }) {
			return
		}
	}
}

func TestTreesAreShallowAndTheirLeavesAlternate(t *testing.T) {
	for n := 1; n <= 130; n++ {
		deepest := 0
		for place := range n {
			node, hops := NodeAt(place, n), 0
			if leaf := node.Children == [2]int{None, None}; place%2 == 0 && !leaf {
				t.Fatalf("place %d of %d has children", place, n)
			}
			for at := place; node.Parent != None; hops++ {
				parent := NodeAt(node.Parent, n)
				if parent.Children[node.Side] != at || place < parent.First || place > parent.Last {
					t.Fatalf("of %d, %+v is not above place %d by way of %d", n, parent, place, at)
				}
				at, node = node.Parent, parent
			}
			if deepest = max(deepest, hops); node.First != 0 || node.Last != n-1 {
				t.Fatalf("place %d of %d leads to %+v, which is no root", place, n, node)
			}
		}
		if deepest != Depth(n) || 1<<deepest > n {
			t.Errorf("the tree over %d is %d deep, and Depth says %d", n, deepest, Depth(n))
		}
	}
}
