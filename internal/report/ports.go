package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"
)

const (
	maxUplinks    = 96
	maxOtherPorts = 8
	maxQueueLines = 4
	sparkParts    = 48
)

func (p *Port) label() string {
	return clip(strings.Replace(p.Name, ">", "\u00a0→ ", 1), maxName)
}

// pick lists the ports that keep accepts.
func pick(ports []Port, keep func(*Port) bool) (picked []*Port) {
	for i := range ports {
		if keep(&ports[i]) {
			picked = append(picked, &ports[i])
		}
	}
	return picked
}

func greatest(samples []int64, _ int) float64 {
	if len(samples) == 0 {
		return 0
	}
	return float64(slices.Max(samples))
}

func mean(samples []int64, n int) (sum float64) {
	for _, sample := range samples {
		sum += float64(sample)
	}
	return sum / float64(n)
}

func queueChart(ports []Port, period time.Duration, t timeline) *chart {
	traced := pick(ports, func(p *Port) bool { return len(p.Queue) > 0 })
	if len(traced) == 0 || period <= 0 {
		return nil
	}
	queues := make(map[*Port]series, len(traced))
	depth := make(map[*Port]float64, len(traced))
	top := 0.0
	for _, p := range traced {
		queues[p], depth[p] = t.fold(p.Queue, period, timeParts, greatest), mean(p.Queue, 1)
		top = max(top, queues[p].peak())
	}
	slices.SortStableFunc(traced, func(a, b *Port) int { return cmp.Compare(depth[b], depth[a]) })
	deepest := first(traced, maxQueueLines)
	// A queue that would lie along the axis gets no line of its own.
	if i := slices.IndexFunc(deepest, func(p *Port) bool { return queues[p].peak() < top/10 }); i > 0 {
		deepest = deepest[:i]
	}

	c := t.chart("queues", "Queues", "The most bytes waiting at a switch's output. The ports that queued most over the run have a line each.")
	y := c.upTo(top, inBytes)
	if rest := traced[len(deepest):]; len(rest) > 0 {
		others := make(series, len(queues[rest[0]]))
		for _, p := range rest {
			for i, queue := range queues[p] {
				others[i] = max(others[i], queue)
			}
		}
		label := "deepest of the other " + countText(len(rest))
		if len(rest) == 1 {
			label = rest[0].label()
		}
		c.draw("rest", label, others.area(y))
	}
	for i, p := range deepest {
		c.draw(fmt.Sprint("line thin c", i), p.label(), queues[p].line(y))
	}
	return c
}

// A portTable is the ports of one switch, or the other ports that were congested or dead.
type portTable struct {
	Title, Note string
	Traced      bool // its rows have Use
	Lossy       bool // some lost frames on a dead link
	Rows        []portRow
}

type portRow struct {
	Name, Bytes, Share        string // Share is in percent of the busiest port's bytes
	Use                       string // a path
	Marks, Trims, Drops, Lost int64
}

// paths is the section on the use of each path.
type paths struct {
	Note     string
	Switches []portTable
	Others   *portTable
}

// A group is the uplinks of one switch.
type group struct {
	name        string
	ports       []*Port
	least, most int64 // bytes on one of them
}

func groupUplinks(uplinks []*Port) (groups []*group) {
	named := map[string]*group{}
	for _, p := range uplinks {
		name, _, _ := strings.Cut(p.Name, ">")
		g := named[name]
		if g == nil {
			g = &group{name: name, least: p.Bytes}
			named[name], groups = g, append(groups, g)
		}
		g.ports, g.least, g.most = append(g.ports, p), min(g.least, p.Bytes), max(g.most, p.Bytes)
	}
	return slices.DeleteFunc(groups, func(g *group) bool { return g.most == 0 })
}

func newPaths(r *Run, t timeline) *paths {
	uplinks := pick(r.Ports, func(p *Port) bool { return p.Up })
	groups, out := groupUplinks(uplinks), &paths{}
	var busiest int64
	used := 0
	for _, g := range groups {
		busiest, used = max(busiest, g.most), used+len(g.ports)
	}
	if used > maxUplinks {
		slices.SortStableFunc(groups, func(a, b *group) int { return cmp.Compare(b.most-b.least, a.most-a.least) })
		out.Note = fmt.Sprintf("These are %d of the %s uplinks, from the switches that spread their bytes least evenly.", maxUplinks, countText(len(uplinks)))
	} else if used < len(uplinks) {
		out.Note = "Switches that sent nothing up are left out."
	}
	for room := maxUplinks; room > 0 && len(groups) > 0; groups = groups[1:] {
		g := groups[0]
		table := newPortTable(first(g.ports, room), busiest, r.Sample, t)
		table.Title = clip(g.name, maxName)
		if len(g.ports) > 1 {
			table.Note = fmt.Sprintf("least used has %.0f%% of the most", 100*float64(g.least)/float64(g.most))
		}
		for i := range table.Rows {
			table.Rows[i].Name = clip(strings.TrimPrefix(g.ports[i].Name, g.name+">"), maxName)
		}
		out.Switches, room = append(out.Switches, table), room-len(table.Rows)
	}

	others := pick(r.Ports, func(p *Port) bool { return !p.Up && p.Trims+p.Drops+p.Lost+p.Marks > 0 })
	if len(others) > 0 {
		slices.SortStableFunc(others, func(a, b *Port) int {
			return cmp.Or(cmp.Compare(b.Trims+b.Drops+b.Lost, a.Trims+a.Drops+a.Lost), cmp.Compare(b.Marks, a.Marks))
		})
		shown := first(others, maxOtherPorts)
		table := newPortTable(shown, slices.MaxFunc(shown, func(a, b *Port) int { return cmp.Compare(a.Bytes, b.Bytes) }).Bytes, r.Sample, t)
		if table.Title = "Congested on the way down"; table.Lossy {
			table.Title = "Congested or dead on the way down"
		}
		if len(shown) < len(others) {
			table.Note = fmt.Sprintf("the worst %d of %s", len(shown), countText(len(others)))
		}
		out.Others = &table
	}
	if out.Switches == nil && out.Others == nil {
		return nil
	}
	return out
}

func newPortTable(ports []*Port, busiest int64, period time.Duration, t timeline) (table portTable) {
	for _, p := range ports {
		row := portRow{Name: p.label(), Bytes: sizeText(p.Bytes), Marks: p.Marks, Trims: p.Trims, Drops: p.Drops, Lost: p.Lost,
			Share: coordinate(scale{top: float64(max(1, busiest))}.percent(float64(p.Bytes)))}
		if len(p.Sent) > 0 && period > 0 && p.Gbps > 0 {
			row.Use, table.Traced = t.fold(p.Sent, period, sparkParts, mean).area(scale{top: p.Gbps / 8 * float64(period)}), true
		}
		table.Rows, table.Lossy = append(table.Rows, row), table.Lossy || p.Lost > 0
	}
	return table
}
