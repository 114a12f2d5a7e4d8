package serve

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/uetnic/uetnic/internal/units"
)

// A LinkState is what a card's cable does.
type LinkState string

// The states of a link.
const (
	LinkUp     LinkState = "up"
	LinkDown   LinkState = "down"   // the cable is out, which the card's host can see
	LinkSilent LinkState = "silent" // the link looks up, and loses every frame
)

// A Change sets the link of one card, or of all on a plane, once both its conditions hold.
type Change struct {
	Plane bool
	Index int // of the card or the plane
	State LinkState

	At    time.Duration // simulated
	Bytes uint64        // that the card, or the plane's cards, have sent, lost or not
}

var changeForm = regexp.MustCompile(`^(plane|card)(\d{1,6})\s*=\s*(up|down|silent)\s*(?:@\s*(.+))?$`)

// ParseChange reads a change such as plane1=down@4MiB or card0=up@2s.
func ParseChange(text string) (c Change, err error) {
	parts := changeForm.FindStringSubmatch(strings.ToLower(strings.TrimSpace(text)))
	if parts == nil {
		return c, fmt.Errorf("%q is not planeN or cardN, then =down, =silent or =up, then perhaps @SIZE or @TIME", text)
	}
	c.Plane, c.State = parts[1] == "plane", LinkState(parts[3])
	c.Index, _ = strconv.Atoi(parts[2])
	switch when := parts[4]; {
	case strings.HasSuffix(when, "s"):
		c.At, err = units.ParseDuration(when)
	case when != "":
		var size int64
		size, err = units.ParseSize(when)
		c.Bytes = uint64(size)
	}
	return c, err
}

func (c Change) kind() string {
	if c.Plane {
		return "plane"
	}
	return "card"
}

// String gives what ParseChange reads.
func (c Change) String() string {
	text := fmt.Sprintf("%s%d=%s", c.kind(), c.Index, c.State)
	if c.At > 0 {
		text += "@" + units.FormatDuration(c.At)
	}
	if c.Bytes > 0 {
		text += "@" + units.Size(c.Bytes).String()
	}
	return text
}

func (c Change) validate(cfg Config) error {
	count := cfg.AllCards()
	if c.Plane {
		count /= cfg.Cards
	}
	if c.Index < 0 || c.Index >= count {
		return fmt.Errorf("%v: there is no %s %d: the last is %d", c, c.kind(), c.Index, count-1)
	}
	return nil
}

// Unmade returns the changes whose moment never came. Call it after Close.
func (r *Rack) Unmade() []Change { return r.changes }

// makeChanges makes those that are due, and returns when time alone next brings one.
func (r *Rack) makeChanges() time.Duration {
	now, next := r.sim.Now(), never
	r.changes = slices.DeleteFunc(r.changes, func(c Change) bool {
		berths := r.berths[c.Index:][:1]
		if c.Plane {
			berths = r.berths[c.Index*r.cfg.Cards:][:r.cfg.Cards]
		}
		var sent uint64
		for _, b := range berths {
			sent += b.offered
		}
		if now < c.At {
			next = min(next, c.At)
		}
		if now < c.At || sent < c.Bytes {
			return false
		}
		for _, b := range berths {
			b.unplugged.Store(c.State == LinkDown)
			b.silent = c.State == LinkSilent
		}
		if r.cfg.OnChange != nil {
			r.cfg.OnChange(c, now)
		}
		return true
	})
	return next
}
