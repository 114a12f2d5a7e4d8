package main

import (
	"fmt"
	"io"
	"time"

	"github.com/uetnic/uetnic/host/coll"
	"github.com/uetnic/uetnic/host/perf"
	"github.com/uetnic/uetnic/host/uet"
	"github.com/uetnic/uetnic/internal/collbench"
)

// collReport is the JSON of coll. Scripts depend on its names.
type collReport struct {
	Verified   bool    `json:"verified"`
	Error      string  `json:"error,omitempty"`
	Collective string  `json:"collective"`
	Simulated  bool    `json:"simulated"`
	Ranks      int     `json:"ranks"`
	Planes     int     `json:"planes"`
	TSS        bool    `json:"tss"`
	CC         string  `json:"cc"`
	Seed       uint64  `json:"seed"`
	Iters      int     `json:"iters"`
	Warmup     int     `json:"warmup_iters"`
	Ceiling    float64 `json:"ceiling_gbps"`

	Rows        []collRow `json:"rows"`
	Wrong       int64     `json:"wrong"`
	MeanBus     float64   `json:"avg_busbw_gbps"`
	WallSeconds float64   `json:"wall_s"`

	sweep collbench.Config
	runs  int
}

type collRow struct {
	Bytes     int    `json:"bytes"`
	Count     int    `json:"count"`
	Type      string `json:"type"`
	Op        string `json:"redop"`
	Root      int    `json:"root"`
	Algorithm string `json:"algo"`
	Protocol  string `json:"proto"`
	Channels  int    `json:"channels"`

	collFigures              // out of place, unless the run was only in place
	InPlace     *collFigures `json:"in_place,omitempty"`
}

type collFigures struct {
	Time      time.Duration `json:"time_ns"`
	Algorithm float64       `json:"algbw_gbps"`
	Bus       float64       `json:"busbw_gbps"`
	Wrong     int64         `json:"wrong"`
}

func newCollReport(sweep collbench.Config, ranks int, cards []*uet.Card, simulated bool) *collReport {
	out := &collReport{
		Collective: sweep.Collective.String(), Simulated: simulated, Ranks: ranks, Planes: len(cards), TSS: cards[0].Protection() == uet.TSS,
		CC: cards[0].Congestion().Algorithm.String(), Seed: sweep.Seed, Iters: sweep.Iters, Warmup: sweep.Warmup, Rows: []collRow{}, sweep: sweep,
	}
	for _, card := range cards {
		overhead, _ := perf.Overheads(card.Network(), card.IPv6(), card.Protection(), card.Congestion().Algorithm)
		out.Ceiling += card.Timing().LinkGbps * float64(card.Network().MTU) / float64(card.Network().MTU+overhead)
	}
	return out
}

func (r *collReport) add(row collbench.Row) collRow {
	out := collRow{
		Bytes: row.Bytes, Count: row.Count, Type: [...]string{"float", "half", "bfloat16", "int32"}[row.Type], Op: "none", Root: -1,
		Algorithm: row.Algorithm.String(), Protocol: row.Protocol.String(), Channels: row.Channels,
	}
	if row.Collective.Reduces() {
		out.Op = row.Op.String()
	} else if row.Collective == coll.Broadcast {
		out.Root = row.Root
	}
	for i, run := range row.Runs {
		figures := collFigures{Time: run.Time, Wrong: run.Wrong}
		if run.Time > 0 { // a lone simulated rank takes no time
			figures.Algorithm = bitsInByte * float64(row.Bytes) / float64(run.Time)
			figures.Bus = figures.Algorithm * collbench.BusFactor(row.Collective, r.Ranks)
		}
		if i == 0 {
			out.collFigures = figures
		}
		if run.InPlace {
			out.InPlace = &figures
		}
		r.runs++
		r.Wrong, r.MeanBus = r.Wrong+run.Wrong, r.MeanBus+(figures.Bus-r.MeanBus)/float64(r.runs)
	}
	r.Rows = append(r.Rows, out)
	return out
}

// The columns of nccl-tests come first, so that what reads its tables reads these.
const (
	collCallColumns    = "%1s%11v  %12v  %8v  %6v  %6v"
	collFiguresColumns = "  %9v  %6v  %6v  %6v"
	collPlanColumns    = "  %6v  %5v  %8v\n"
	bitsInByte         = 8
)

func (r *collReport) printHead(w io.Writer) {
	label, protection := "measured", "off"
	if r.Simulated {
		label = "simulated"
	}
	if r.TSS {
		protection = "on"
	}
	fmt.Fprintf(w, "# uetnic coll %s, %s: ranks %d, planes %d, tss %s, cc %s, warmup iters %d, iters %d, seed %d\n",
		r.Collective, label, r.Ranks, r.Planes, protection, r.CC, r.Warmup, r.Iters, r.Seed)
	if r.sweep.Collective == coll.Barrier {
		fmt.Fprint(w, "# After the timed calls, one more must wait for a rank that comes late.\n#\n")
	} else {
		fmt.Fprintf(w, "# Every call is checked. The ceiling of busbw is %.2f GB/s, or %.2f Gb/s.\n#\n", r.Ceiling/bitsInByte, r.Ceiling)
	}
	line := func(call []any, figures func(inPlace bool) string, plan string) {
		fmt.Fprintf(w, collCallColumns, call...)
		for _, inPlace := range r.sweep.InPlace {
			fmt.Fprint(w, figures(inPlace))
		}
		fmt.Fprint(w, plan)
	}
	same := func(words ...any) func(bool) string {
		return func(bool) string { return fmt.Sprintf(collFiguresColumns, words...) }
	}
	line([]any{"#", "", "", "", "", ""}, func(inPlace bool) string {
		return fmt.Sprintf("%35s", map[bool]string{false: "out-of-place", true: "in-place"}[inPlace])
	}, "\n")
	line([]any{"#", "size", "count", "type", "redop", "root"}, same("time", "algbw", "busbw", "#wrong"), fmt.Sprintf(collPlanColumns, "algo", "proto", "channels"))
	line([]any{"#", "(B)", "(elements)", "", "", ""}, same("(us)", "(GB/s)", "(GB/s)", ""), "\n")
}

func (r *collReport) printRow(w io.Writer, row collRow) {
	fixed := func(x float64) string { return fmt.Sprintf("%.2f", x) }
	fmt.Fprintf(w, collCallColumns, "", row.Bytes, row.Count, row.Type, row.Op, row.Root)
	for _, inPlace := range r.sweep.InPlace {
		f := row.collFigures
		if inPlace {
			f = *row.InPlace
		}
		fmt.Fprintf(w, collFiguresColumns, fixed(float64(f.Time)/float64(time.Microsecond)), fixed(f.Algorithm/bitsInByte), fixed(f.Bus/bitsInByte), f.Wrong)
	}
	fmt.Fprintf(w, collPlanColumns, row.Algorithm, row.Protocol, row.Channels)
}

func (r *collReport) printFoot(w io.Writer) error {
	verdict := "OK"
	if !r.Verified {
		verdict = "FAILED"
	}
	_, err := fmt.Fprintf(w, "# Out of bounds values : %d %s\n# Avg bus bandwidth    : %.4g\n#\n", r.Wrong, verdict, r.MeanBus/bitsInByte)
	return err
}
