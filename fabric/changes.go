package fabric

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"sort"
	"strconv"
	"strings"
	"time"

	"github.com/uetnic/uetnic/fabric/internal/wiring"
	"github.com/uetnic/uetnic/internal/units"
)

const (
	maxChanges    = 1024
	minSpeed      = 0.001
	maxChangeTime = time.Hour
)

// A LinkChange sets the speed of some links of a [Clos], both ways. Of two at one time, the later in the list holds.
type LinkChange struct {
	At    time.Duration // from [Clos.Start]; a change at 0 holds before that too
	Links LinkSelector
	Speed float64 // a fraction of the nominal rate; 0 is dead, and 1 restores it
}

// A LinkSelector names links by their ends: "spine0" is all links of that switch, "host3-leaf0" or
// "leaf0-spine1" those between the two, and "spine0-core1#1" the second link of a bundle.
// In a fabric of several planes it names those of each, or with a prefix such as "plane2:" those of one.
type LinkSelector string

// ParseLinkChange reads LINKS=SPEED[@TIME], such as "spine0=0.25" or "leaf0-spine1=down@50us".
// SPEED is a fraction, "down" or "up".
func ParseLinkChange(s string) (LinkChange, error) {
	c, err := parseLinkChange(s)
	if err != nil {
		return LinkChange{}, fmt.Errorf("link change %.80q: %w", s, err)
	}
	return c, nil
}

func parseLinkChange(s string) (c LinkChange, err error) {
	links, rest, ok := strings.Cut(s, "=")
	if !ok {
		return c, errors.New("want LINKS=SPEED[@TIME], such as leaf0-spine1=down@50us")
	}
	c.Links = LinkSelector(strings.ToLower(strings.TrimSpace(links)))
	speed, at, timed := strings.Cut(rest, "@")
	switch speed = strings.ToLower(strings.TrimSpace(speed)); speed {
	case "down":
	case "up":
		c.Speed = 1
	default:
		if c.Speed, err = strconv.ParseFloat(speed, 64); err != nil {
			return c, fmt.Errorf("the speed is %.40q; it must be down, up or a fraction such as 0.25", speed)
		}
	}
	if timed {
		if c.At, err = units.ParseDuration(strings.TrimSpace(at)); err != nil {
			return c, err
		}
	}
	_, err = c.selection()
	return c, err
}

// String returns c as [ParseLinkChange] reads it.
func (c LinkChange) String() string {
	speed := cmp.Or(map[float64]string{0: "down", 1: "up"}[c.Speed], fmt.Sprint(c.Speed))
	if c.At == 0 {
		return fmt.Sprintf("%s=%s", c.Links, speed)
	}
	return fmt.Sprintf("%s=%s@%s", c.Links, speed, units.FormatDuration(c.At))
}

// selection checks all of c that does not depend on the topology.
func (c LinkChange) selection() (wiring.Selection, error) {
	s, err := wiring.ParseSelection(string(c.Links))
	switch {
	case err != nil:
		return s, err
	case c.Speed != 0 && !(c.Speed >= minSpeed && c.Speed <= 1):
		return s, fmt.Errorf("the speed is %v; it must be 0, or a fraction from %v to 1", c.Speed, minSpeed)
	case c.At < 0 || c.At > maxChangeTime:
		return s, fmt.Errorf("the time is %v; it must be from 0 to %v", c.At, maxChangeTime)
	}
	return s, nil
}

// schedule gives each cable its steps.
func (c *Clos) schedule() error {
	byTime := func(a, b LinkChange) int { return cmp.Compare(a.At, b.At) }
	for _, change := range slices.SortedStableFunc(slices.Values(c.cfg.Changes), byTime) {
		s, err := change.selection()
		if err != nil {
			return fmt.Errorf("link change %.80q: %w", change, err)
		}
		chosen, err := c.plan.Select(s, 1)
		if err != nil {
			return fmt.Errorf("link change %q: %w", change, err)
		}
		next := step{TimeOf(change.At), change.Speed}
		if next.at == 0 {
			next.at = math.MinInt64
		}
		for _, i := range chosen {
			link := c.cables[i]
			if last := len(link.steps) - 1; last >= 0 && link.steps[last].at == next.at {
				link.steps = link.steps[:last]
			}
			link.steps = append(link.steps, next)
		}
	}
	return nil
}

// A cable is one link of a Clos. Its speed is a function of time and needs no events,
// so a station that runs ahead of the network can ask for it.
type cable struct {
	wiring.Cable
	clos    *Clos
	gbps    float64
	latency Time
	steps   []step // in order of time
}

type step struct {
	at    Time // from the start
	speed float64
}

// stepsBy returns how many steps have been taken by time t.
func (c *cable) stepsBy(t Time) int {
	return sort.Search(len(c.steps), func(i int) bool { return c.steps[i].at > t-c.clos.start })
}

func (c *cable) speedAt(t Time) float64 {
	if len(c.steps) > 0 {
		if taken := c.stepsBy(t); taken > 0 {
			return c.steps[taken-1].speed
		}
	}
	return 1
}

// firstSpeed returns the speed at time 0 of the schedule.
func (c *cable) firstSpeed() float64 { return c.speedAt(c.clos.start) }

// paceAt returns the speed at which the ends send. They do not know that a link is dead.
func (c *cable) paceAt(t Time) float64 { return cmp.Or(c.speedAt(t), 1) }

// deadWithin reports whether the link is dead at any time from one up to the other.
func (c *cable) deadWithin(from, to Time) bool {
	return len(c.steps) > 0 &&
		slices.ContainsFunc(c.steps[max(0, c.stepsBy(from)-1):c.stepsBy(to-1)], func(s step) bool { return s.speed == 0 })
}
