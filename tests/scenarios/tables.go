package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/uetnic/uetnic/sim"
)

// A page is the tables so far, and what they found wrong.
type page struct {
	*suite
	text    strings.Builder
	heading string // of a table that has no row yet
	wrong   []string
}

// print writes the tables of the results in hand, and fails if a run failed or missed a limit.
func (s *suite) print(ctx context.Context, w io.Writer) error {
	p := &page{suite: s}
	if !slices.ContainsFunc(s.runs, s.has) {
		return errors.New("none of these runs is kept")
	}
	p.hosts()
	p.beside()
	p.incasts()
	p.spraying()
	p.shares()
	p.dropping()
	if p.modelSeeds > 0 {
		p.agreement(ctx)
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	for _, r := range s.runs {
		if !s.has(r) {
			fmt.Fprintf(s.log, "%v has not run\n", r)
		} else if why := s.results[r].Error; why != "" {
			p.wrong = append(p.wrong, fmt.Sprintf("%v failed: %s", r, why))
		}
	}
	if _, err := io.WriteString(w, p.text.String()); err != nil || p.wrong == nil {
		return err
	}
	return fmt.Errorf("%d checks failed:\n  %s", len(p.wrong), strings.Join(p.wrong, "\n  "))
}

func (p *page) table(title string, columns ...string) {
	p.heading = fmt.Sprintf("\n### %s\n\n| %s |\n|%s\n", title, strings.Join(columns, " | "), strings.Repeat("---|", len(columns)))
}

func (p *page) row(format string, args ...any) {
	fmt.Fprintf(&p.text, "%s| %s |\n", p.heading, fmt.Sprintf(format, args...))
	p.heading = ""
}

// judge returns the last cell of a row.
func (p *page) judge(good bool, format string, args ...any) string {
	if good {
		return "met"
	}
	p.wrong = append(p.wrong, fmt.Sprintf(format, args...))
	return "**missed**"
}

// sample returns the good runs of a scenario and variant that are in hand.
func (p *page) sample(c scenario, variant string) (s sample) {
	for _, seed := range c.seeds() {
		if o := p.results[run{c.Name, variant, seed}]; o.Verified {
			s = append(s, o.Outcome)
		}
	}
	return s
}

// each visits the samples of the selected scenarios whose names have a prefix.
func (p *page) each(prefix string, variants []string, visit func(c scenario, variant string, s sample)) {
	for _, v := range variants {
		for _, c := range p.scenarios {
			selected := slices.ContainsFunc(p.runs, func(r run) bool { return r.scenario == c.Name && r.variant == v })
			if s := p.sample(c, v); selected && s != nil && strings.HasPrefix(c.Name, prefix) {
				visit(c, v, s)
			}
		}
	}
}

var algorithms = []string{"nscc", "rccc"}

func (p *page) hosts() {
	p.table("What the hosts add", "Variant", "W, bytes", "A flow of one packet, us", "H, us")
	p.each(onePacket, variantOrder, func(_ scenario, v string, s sample) {
		p.row("%s | %d | %.2f | %.2f", v, s[0].PacketBytes, lastFinish(s[0]), micro(hostTime(s[0])))
	})
}

func (p *page) beside() {
	p.table("Last finish beside htsim's", "Scenario", "Variant", "Seeds", "Ideal, us", "Ours, us", "Over ideal",
		"htsim, us", "Over its ideal", "htsim scaled, us", "Ours over that", fmt.Sprint("At most ", behindHtsim))
	p.each("", []string{"nscc", "rccc", "both"}, func(c scenario, v string, s sample) {
		htsim, unit := c.Htsim[v], p.results[latencyRun(v)]
		if htsim == 0 || !unit.Verified {
			return
		}
		ours, scaled, verdict := s.median(lastFinish), scale(htsim, c.Steps, unit.Outcome), "no limit"
		if v != "both" {
			verdict = p.judge(ours <= behindHtsim*scaled, "%s under %s takes %.3f of htsim's time", c.Name, v, ours/scaled)
		}
		p.row("`%s` | %s | %d | %.1f | %.1f | %.3f | %.1f | %.3f | %.1f | %.3f | %s", c.Name, v, len(s), micro(s[0].Ideal), ours, s.median(overIdeal),
			micro(htsim), float64(htsim)/float64(c.Ideal), scaled, ours/scaled, verdict)
	})
}

func (p *page) incasts() {
	p.table("Incasts", "Scenario", "Variant", "Seeds", "Last over ideal", "At most", "First over last", "At least", "Limits")
	p.each("incast", algorithms, func(c scenario, v string, s sample) {
		last, first, limit := s.median(overIdeal), s.median(firstOverLast), incastLimits[v]
		p.row("`%s` | %s | %d | %.3f | %v | %.3f | %v | %s", c.Name, v, len(s), last, limit.overIdeal, first, limit.firstOverLast,
			p.judge(last <= limit.overIdeal && first >= limit.firstOverLast,
				"%s under %s takes %.3f of ideal, and its first flow ends at %.3f of the last", c.Name, v, last, first))
	})
}

func (p *page) spraying() {
	p.table("`perm32` sprayed, and on single paths", "Paths", "Seeds", "Fastest flow, us", "Mean", "Slowest", "Over ideal", "htsim's slowest, us")
	p.each("perm32", []string{"single"}, func(c scenario, _ string, _ sample) {
		for _, way := range [][2]string{{"nscc", "Sprayed"}, {"single", "One for each flow (ECMP)"}} {
			if s := p.sample(c, way[0]); s != nil {
				p.row("%s | %d | %.1f | %.1f | %.1f | %.3f | %.1f", way[1], len(s), s.median(func(o sim.Outcome) float64 { return micro(o.MinFCT) }),
					s.median(func(o sim.Outcome) float64 { return micro(o.MeanFCT) }), s.median(lastFinish), s.median(overIdeal), micro(c.Htsim[way[0]]))
			}
		}
	})
}

func (p *page) shares() {
	p.table("Slow links, dead links and bystanders", "Scenario", "Variant", "Seeds", "Measure", "Ours", "Limit", "Result")
	share := func(name, what string, measure func(sim.Outcome) float64) {
		p.each(name, algorithms, func(_ scenario, v string, s sample) {
			got := s.median(measure)
			p.row("`%s` | %s | %d | The %s | %.1f%% | %v%% | %s", name, v, len(s), what, 100*got, 100*leastShare,
				p.judge(got >= leastShare, "in %s under %s the %s is %.3f", name, v, what, got))
		})
	}
	share("perm16_slow", "mean flow's share of the capacity left", meanShare)
	p.each(deadLink, algorithms, func(_ scenario, v string, s sample) {
		got, most := s.median(recovery), micro(recoverWithin)
		p.row("`%s` | %s | %d | The time until goodput is back | %.0f us | %v us | %s", deadLink, v, len(s), got, most,
			p.judge(got <= most, "in %s under %s goodput is back after %.0f us", deadLink, v, got))
	})
	share("outcast_incast", "bystander's share of the capacity free to it", bystanderShare)
}

func (p *page) dropping() {
	p.table("Without trimming", "Scenario", "Variant", "Seeds", "Last finish, us", "Over that with trimming", "The same for htsim", "At most", "Result")
	p.each("", []string{"nscc_drop", "rccc_drop"}, func(c scenario, v string, s sample) {
		algorithm := latencyRun(v).variant
		ours, htsim, limit, verdict := "not run", "", "", "finished"
		if c.Htsim[v] != 0 {
			htsim = fmt.Sprintf("%.3f", float64(c.Htsim[v])/float64(c.Htsim[algorithm]))
		}
		if trimming := p.sample(c, algorithm); trimming != nil {
			ratio, most := s.median(lastFinish)/trimming.median(lastFinish), dropPenalty
			if ours = fmt.Sprintf("%.3f", ratio); c.Link != "" {
				most = slowDropFactor
			}
			if algorithm == "nscc" {
				limit, verdict = fmt.Sprint(most), p.judge(ratio <= most, "%s takes %.3f of its time with trimming", c.Name, ratio)
			}
		}
		p.row("`%s` | %s | %d | %.1f | %s | %s | %s | %s", c.Name, algorithm, len(s), s.median(lastFinish), ours, htsim, limit, verdict)
	})
}
