package compare

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
	"time"

	"github.com/uetnic/uetnic/fabric"
	"github.com/uetnic/uetnic/internal/scenario"
)

// maxChanges is the most changes of links in a run.
const maxChanges = 1024

func leaves(t fabric.Topology) int { return t.Nodes / t.Tiers[0].RadixDown }

// uplinks counts the links between leaves and spines.
func uplinks(t fabric.Topology) int { return leaves(t) * t.Tiers[0].RadixUp }

func mostDead(s scenario.Setup) int {
	return max(0, min(uplinks(s.Topology)-leaves(s.Topology), maxChanges-len(s.Changes)))
}

// deadLinks draws links between leaves and spines. Those of a seed are the same for every fabric, and a larger number includes
// a smaller one's. Each leaf's first uplink is spared, and these meet, so every two hosts keep a shortest path.
func deadLinks(t fabric.Topology, n int, at time.Duration, seed uint64) (changes []fabric.LinkChange) {
	each, bundle := t.Tiers[0].RadixUp, max(1, t.Tiers[1].Bundle)
	for _, i := range rand.New(rand.NewPCG(seed, 2)).Perm(uplinks(t) - leaves(t))[:n] {
		leaf, uplink := i/(each-1), 1+i%(each-1)
		pod := leaf * t.Tiers[0].RadixDown / t.PodSize
		links := fmt.Sprintf("leaf%d-spine%d", leaf, (pod*each+uplink)/bundle)
		if bundle > 1 {
			links += fmt.Sprint("#", uplink%bundle)
		}
		changes = append(changes, fabric.LinkChange{At: at, Links: fabric.LinkSelector(links)})
	}
	return changes
}

// DefaultFailures returns no link, and a sixteenth, an eighth and a quarter of them, as far as they can fail.
func DefaultFailures(s scenario.Setup) []int {
	all, most := uplinks(s.Topology), mostDead(s)
	if most == 0 {
		return nil
	}
	quarter := max(1, min(all/4, most))
	return []int{0, quarter / 4, quarter / 2, quarter}
}

// ParseFailures reads a list such as "0,2,10%", of links or of shares of all between leaves and spines, or "none".
func ParseFailures(list string, t fabric.Topology) ([]int, error) {
	return parseList(list, "a number of links, or a share such as 10%", func(item string) (int, bool) {
		if share, isShare := strings.CutSuffix(item, "%"); isShare {
			percent, err := strconv.ParseFloat(strings.TrimSpace(share), 64)
			return int(math.Round(percent / 100 * float64(uplinks(t)))), err == nil && percent >= 0 && percent <= 100
		}
		n, err := strconv.Atoi(item)
		return n, err == nil
	})
}

// ParseLoads reads a list such as "0.3,0.6,90%", or "none".
func ParseLoads(list string) ([]float64, error) {
	return parseList(list, "a fraction such as 0.7", func(item string) (float64, bool) {
		if share, isShare := strings.CutSuffix(item, "%"); isShare {
			item = strings.TrimSpace(share) + "e-2"
		}
		load, err := strconv.ParseFloat(item, 64)
		return load, err == nil
	})
}

func parseList[T any](list, want string, parse func(string) (T, bool)) (values []T, err error) {
	if strings.EqualFold(strings.TrimSpace(list), "none") {
		return nil, nil
	}
	for item := range strings.SplitSeq(list, ",") {
		value, ok := parse(strings.TrimSpace(item))
		if !ok {
			return nil, fmt.Errorf("%.40q is not %s; give a list with commas, or none", item, want)
		}
		values = append(values, value)
	}
	return values, nil
}
