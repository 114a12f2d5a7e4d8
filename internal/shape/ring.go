// Package shape arranges ranks in rings and trees.
package shape

import (
	"fmt"
	"slices"
)

// A Seat is where a rank runs. Its card is on the rail of its local rank.
type Seat struct {
	Host string
	Rail int
}

type member struct{ rank, rail int }

// Hosts are the ranks of each host, by rail, in the order of the hosts' lowest ranks.
type Hosts [][]member

// Group sorts ranks by host.
func Group(seats []Seat) (Hosts, error) {
	var hosts Hosts
	numbers, taken := map[string]int{}, map[Seat]int{}
	for rank, s := range seats {
		if other, twice := taken[s]; twice {
			return nil, fmt.Errorf("ranks %d and %d are both local rank %d of host %q", other, rank, s.Rail, s.Host)
		}
		if s.Rail < 0 {
			return nil, fmt.Errorf("rank %d has the local rank %d, which is negative", rank, s.Rail)
		}
		if _, known := numbers[s.Host]; !known {
			numbers[s.Host], hosts = len(hosts), append(hosts, nil)
		}
		h := numbers[s.Host]
		taken[s], hosts[h] = rank, append(hosts[h], member{rank, s.Rail})
	}
	for _, h := range hosts {
		slices.SortFunc(h, func(a, b member) int { return a.rail - b.rail })
	}
	return hosts, nil
}

// Rails is how many rings can each leave every host by a different card.
func (hosts Hosts) Rails() int {
	if len(hosts) == 1 {
		return 1
	}
	rails := len(hosts[0])
	for _, h := range hosts {
		rails = min(rails, len(h))
	}
	return rails
}

const noRail = -1

func find(host []member, rail int) int {
	return slices.IndexFunc(host, func(m member) bool { return m.rail == rail })
}

// Ring returns the ranks in the order of a channel's ring. It visits each host once, and goes
// from one to the next within a rail wherever it can. Each channel starts from another rail.
func (hosts Hosts) Ring(channel int) (ring []int) {
	exits := hosts.exits(channel)
	for h, host := range hosts {
		rest := slices.Clone(host)
		take := func(rail int) (rank []int) {
			if i := find(rest, rail); i >= 0 {
				rank = []int{rest[i].rank}
				rest = slices.Delete(rest, i, i+1)
			}
			return rank
		}
		first, last := take(exits[(h+len(hosts)-1)%len(hosts)]), take(exits[h])
		ring = append(ring, first...)
		for _, m := range rest {
			ring = append(ring, m.rank)
		}
		ring = append(ring, last...)
	}
	return ring
}

// exits chooses the rail from each host to the next. A host with several ranks is entered at one and left at another.
func (hosts Hosts) exits(channel int) []int {
	n := len(hosts)
	exits := slices.Repeat([]int{noRail}, n)
	for h := 0; h < n && n > 1; h++ {
		here, next := hosts[h], hosts[(h+1)%n]
		for try := range here {
			rail := here[(channel+h%2+try)%len(here)].rail
			entersHere := len(here) > 1 && rail == exits[(h+n-1)%n]
			leavesNext := len(next) > 1 && rail == exits[(h+1)%n]
			if find(next, rail) >= 0 && !entersHere && !leavesNext {
				exits[h] = rail
				break
			}
		}
	}
	return exits
}
