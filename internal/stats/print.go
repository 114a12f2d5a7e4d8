package stats

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"text/tabwriter"
	"time"

	"github.com/uetnic/uetnic/hw/abi"
)

// Print writes a table for each card. It leaves out counters that are zero, unless all is set.
func (r Report) Print(w io.Writer, all bool) error {
	t := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	for _, c := range r.Cards {
		fmt.Fprintf(t, "%s: %s\n", c.Device, c.summary())
		if c.Snapshot == nil {
			continue
		}
		shown := 0
		for _, name := range inOrder(c.Counters) {
			if n := c.Counters[name]; n != 0 || all {
				shown++
				if fmt.Fprintf(t, "  %s\t%15d", name, n); c.Rates != nil {
					fmt.Fprintf(t, "\t%13.1f/s", c.Rates[name])
				}
				fmt.Fprintln(t)
			}
		}
		if shown == 0 && len(c.Counters) > 0 {
			fmt.Fprintln(t, "  all counters are zero")
		}
	}
	return t.Flush()
}

func (c Card) summary() string {
	switch {
	case c.Error != "":
		return c.Error
	case !c.InUse:
		return "no process of this user has it open"
	}
	text := fmt.Sprintf("process %d at %s", c.PID, c.Time.Local().Format(time.TimeOnly))
	if c.Simulated {
		text += ", simulated"
	}
	if c.LinkUp {
		text += ", link up"
	} else {
		text += ", link down"
	}
	switch s := c.Settings; {
	case c.Counters == nil:
		return fmt.Sprintf("%s, register map version %d, which its owner does not know", text, c.Info.ABIVersion)
	case !c.Ready:
		return text + ", in reset"
	case s == nil:
		return text + ", not enabled"
	default:
		return fmt.Sprintf("%s, %v, MTU %d, protection %s", text, s.IP, s.MTU, s.Protection)
	}
}

// inOrder lists names as the registers are, and then any that only the owner's release has.
func inOrder(counts map[string]uint64) (names []string) {
	rest := maps.Clone(counts)
	for _, c := range abi.Counters() {
		if _, has := rest[c.Name]; has {
			names = append(names, c.Name)
			delete(rest, c.Name)
		}
	}
	return append(names, slices.Sorted(maps.Keys(rest))...)
}
