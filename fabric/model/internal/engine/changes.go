package engine

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/uetnic/uetnic/fabric"
	"github.com/uetnic/uetnic/fabric/internal/wiring"
)

// As in a fabric.Clos.
const (
	maxChanges = 1024
	maxReroute = 10 * time.Second
)

// OnChange has f called whenever a link changes its [Port.Speed] during the run, with its lower end.
// Changes at time 0 hold from before any model is built, and call nothing.
func (n *Network) OnChange(f func(lower *Port)) { n.watchers = append(n.watchers, f) }

// schedule makes the changes of time 0, and keeps the others for [Network.Start].
func (n *Network) schedule() error {
	byTime := func(a, b fabric.LinkChange) int { return cmp.Compare(a.At, b.At) }
	for _, change := range slices.SortedStableFunc(slices.Values(n.Changes), byTime) {
		if _, err := fabric.ParseLinkChange(change.String()); err != nil {
			return err
		}
		selection, err := wiring.ParseSelection(string(change.Links))
		var cables []int
		if err == nil {
			cables, err = n.plan.Select(selection, n.Planes)
		}
		if err != nil {
			return fmt.Errorf("link change %.80q: %w", change, err)
		}
		apply := func() { n.change(cables, change.Speed) }
		if change.At == 0 {
			apply()
		} else {
			n.atStart = append(n.atStart, func() { n.After(fabric.TimeOf(change.At), apply) })
		}
	}
	return nil
}

func (n *Network) change(cables []int, speed float64) {
	var changed []*Port
	for _, cable := range cables {
		lower := &n.Ports[2*cable]
		if lower.Speed() != float64(float32(speed)) {
			lower.setSpeed(speed)
			lower.Peer.setSpeed(speed)
			changed = append(changed, lower)
		}
	}
	for _, lower := range changed {
		for _, f := range n.watchers {
			f(lower)
		}
	}
}

func (o *Port) setSpeed(speed float64) {
	pace := cmp.Or(speed, 1)
	o.dead, o.speed, o.perByte = speed == 0, float32(pace), 8000/(o.gbps*pace)
}
