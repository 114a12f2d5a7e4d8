package main

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"text/tabwriter"
	"time"

	"github.com/uetnic/uetnic/driver"
	"github.com/uetnic/uetnic/fabric/model"
	"github.com/uetnic/uetnic/host/uet"
	"github.com/uetnic/uetnic/hw/abi"
	"github.com/uetnic/uetnic/internal/scenario"
	"github.com/uetnic/uetnic/sim"
)

// simReport is the JSON of sim run. Scripts depend on its names.
type simReport struct {
	Verified  bool   `json:"verified"`
	Error     string `json:"error,omitempty"`
	Simulated bool   `json:"simulated"`
	Endpoint  string `json:"endpoint"`
	Transport string `json:"transport"`
	Variant   string `json:"variant,omitempty"`
	CC        string `json:"cc,omitempty"` // these four are uet's
	Spray     string `json:"spray,omitempty"`
	Overflow  string `json:"overflow,omitempty"`
	TSS       *bool  `json:"tss,omitempty"`
	Seed      uint64 `json:"seed"`
	Cards     int    `json:"cards"`

	Flows      []simFlow     `json:"flows"`
	Job        *simJob       `json:"job,omitempty"`
	Background []simFlow     `json:"background,omitempty"`
	MaxFCT     time.Duration `json:"max_fct_ns"`
	MeanFCT    time.Duration `json:"mean_fct_ns"`
	MinFCT     time.Duration `json:"min_fct_ns"`
	LastFinish time.Duration `json:"last_finish_ns"`
	Ideal      time.Duration `json:"ideal_ns"`
	RoundTrip  time.Duration `json:"base_rtt_ns"`

	Trims       uint64 `json:"trims"`
	Drops       uint64 `json:"drops"`
	Marks       uint64 `json:"marks"`
	Lost        uint64 `json:"lost"`
	Retransmits uint64 `json:"retransmits"`
	Timeouts    uint64 `json:"timeouts"`
	Packets     uint64 `json:"packets"`

	WallSeconds  float64 `json:"wall_s"`
	SetupSeconds float64 `json:"setup_wall_s"`

	Counters       driver.Counters         `json:"counters,omitempty"`
	CountersByHost map[int]driver.Counters `json:"counters_by_host,omitempty"`
	Parameters     []scenario.Parameter    `json:"parameters,omitempty"`

	heading string
}

type simFlow struct {
	From  int            `json:"src"`
	To    int            `json:"dst"`
	Bytes int64          `json:"bytes"`
	Start *time.Duration `json:"start_ns"` // null if it never started
	FCT   *time.Duration `json:"fct_ns"`   // null if it never completed
}

type simJob struct {
	Algorithm   string          `json:"algorithm"`
	Time        *time.Duration  `json:"jct_ns"` // null if it never ended
	Collectives []time.Duration `json:"collectives_ns"`
	BusGbps     float64         `json:"busbw_gbps"`
}

func newSimFlows(flows []model.Flow) []simFlow {
	rows := make([]simFlow, len(flows))
	for i, flow := range flows {
		rows[i] = simFlow{From: flow.From, To: flow.To, Bytes: flow.Bytes}
		if flow.Started {
			rows[i].Start = new(flow.Start)
		}
		if flow.Finish > 0 {
			rows[i].FCT = new(flow.FCT())
		}
	}
	return rows
}

// newBaseReport fills in what cards and models have alike.
func newBaseReport(f *simFlags, r model.Result, err error) simReport {
	out := simReport{
		Verified: r.Verified && err == nil, Simulated: true, Endpoint: f.endpoint.value, Transport: f.transport.value,
		Flows: newSimFlows(r.Flows), Background: newSimFlows(r.Background), Parameters: scenario.Parameters(r.Parameters),
		MaxFCT: r.MaxFCT, MeanFCT: r.MeanFCT, MinFCT: r.MinFCT, LastFinish: r.LastFinish, Ideal: r.Ideal, RoundTrip: r.RoundTrip,
		Trims: r.Switches.Trims, Drops: r.Switches.Drops, Marks: r.Switches.Marks, Lost: r.Switches.Lost,
		Retransmits: r.Retransmits, Timeouts: r.Timeouts, Packets: r.Packets, WallSeconds: r.Wall.Seconds(),
	}
	if err != nil {
		out.Error = err.Error()
	}
	return out
}

func newSimReport(f *simFlags, cfg sim.Config, o sim.Outcome, err error) simReport {
	r := model.Result{
		Verified: o.Verified, MaxFCT: o.MaxFCT, MeanFCT: o.MeanFCT, MinFCT: o.MinFCT, LastFinish: o.LastFinish, Ideal: o.Ideal, RoundTrip: o.RoundTrip,
		Switches: o.Switches, Retransmits: o.Retransmits, Timeouts: o.Timeouts, Packets: o.Packets, Wall: o.Wall,
		Background: o.Background, Parameters: o.Parameters,
	}
	for _, flow := range o.Flows {
		r.Flows = append(r.Flows, model.Flow{From: flow.From, To: flow.To, Bytes: flow.Bytes, Started: flow.Started, Start: flow.Start, Finish: flow.Finish})
	}
	out := newBaseReport(f, r, err)
	out.CC, out.Spray, out.Overflow = cfg.Congestion.Algorithm.String(), cfg.Congestion.Spraying.String(), f.overflow.value
	out.TSS, out.Seed, out.Cards = new(cfg.Protection == uet.TSS), cfg.Seed, o.Cards
	out.SetupSeconds, out.Counters, out.CountersByHost = o.SetupWall.Seconds(), driver.Counters{}, o.Counters
	out.heading = fmt.Sprintf("%s: %d simulated cards, TSS %s, cc %s, spray %s", f.title(), o.Cards, f.tss.value, out.CC, out.Spray)
	for _, card := range o.Counters {
		for name, n := range card {
			out.Counters[name] += n
		}
	}
	return out
}

func newModelReport(f *simFlags, s scenario.Setup, r model.Result, err error) simReport {
	out := newBaseReport(f, r, err)
	out.Variant, out.Seed, out.Counters = f.variant, f.seed, r.Counters
	for _, p := range r.Parameters {
		if field := map[string]*string{"uet.cc": &out.CC, "uet.spray": &out.Spray, "uet.overflow": &out.Overflow}[p.Name]; field != nil {
			*field = p.Value
		} else if p.Name == "uet.tss" {
			out.TSS = new(p.Value == "on")
		}
	}
	hosts := map[int]bool{}
	for _, flow := range r.Flows {
		hosts[flow.From], hosts[flow.To] = true, true
	}
	if out.Cards = len(hosts); r.Job != nil {
		out.Cards, out.Job = s.Nodes, &simJob{Algorithm: r.Job.Algorithm, Collectives: append([]time.Duration{}, r.Job.Collectives...), BusGbps: r.Job.BusGbps}
		if r.Verified {
			out.Job.Time = &r.LastFinish
		}
	}
	out.heading = fmt.Sprintf("%s: %d simulated hosts at %v Gb/s, %s", f.title(), out.Cards, s.Topology.HostGbps(), f.modelName())
	return out
}

func (r simReport) printTable(w io.Writer) error {
	t := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintf(t, "%s, seed %d\n\n", r.heading, r.Seed)
	if r.Job == nil {
		r.printFlows(t)
	}
	r.printTimes(t)
	fmt.Fprintf(t, "cards\t%d packets, %d retransmits, %d timeouts\n", r.Packets, r.Retransmits, r.Timeouts)
	fmt.Fprintf(t, "switches\t%d trims, %d drops, %d marks, %d lost on dead links\n", r.Trims, r.Drops, r.Marks, r.Lost)
	if r.Endpoint == "model" {
		r.printModel(t)
	} else {
		r.printCards(t)
	}
	return t.Flush()
}

func (r simReport) printFlows(t io.Writer) {
	const mostFlows = 32
	flows := r.Flows
	if len(flows) > mostFlows {
		never := r.MaxFCT + 1
		fct := func(f simFlow) time.Duration { return *cmp.Or(f.FCT, &never) }
		flows = slices.SortedStableFunc(slices.Values(flows), func(a, b simFlow) int { return cmp.Compare(fct(b), fct(a)) })[:mostFlows/4]
		fmt.Fprintf(t, "The slowest %d of %d flows; --json has all.\n", len(flows), len(r.Flows))
	}
	when := func(d *time.Duration) string {
		if d == nil {
			return "-"
		}
		return microseconds(*d)
	}
	fmt.Fprintln(t, "flow\tbytes\tstart\tcompletion time")
	for _, f := range flows {
		fmt.Fprintf(t, "%d->%d\t%d\t%s\t%s\n", f.From, f.To, f.Bytes, when(f.Start), when(f.FCT))
	}
	fmt.Fprintln(t)
}

func (r simReport) printTimes(t io.Writer) {
	finish, what := "last finish", "flows"
	if j := r.Job; j != nil {
		finish, what = "job completion", "messages"
		if fmt.Fprintf(t, "collective\t%s, %s ended", j.Algorithm, scenario.Plural(len(j.Collectives), "iteration")); len(j.Collectives) > 0 {
			fmt.Fprintf(t, "; fastest %s, slowest %s; bus bandwidth %.1f Gb/s (%.2f GB/s)",
				microseconds(slices.Min(j.Collectives)), microseconds(slices.Max(j.Collectives)), j.BusGbps, j.BusGbps/8)
		}
		fmt.Fprintln(t)
	}
	if r.Verified {
		if fmt.Fprintf(t, "%s\t%s", finish, microseconds(r.LastFinish)); r.Ideal > 0 {
			fmt.Fprintf(t, ", %.3f of the ideal %s", float64(r.LastFinish)/float64(r.Ideal), microseconds(r.Ideal))
		}
		fmt.Fprintf(t, "\n%s\tfastest %s, mean %s, slowest %s\n", what, microseconds(r.MinFCT), microseconds(r.MeanFCT), microseconds(r.MaxFCT))
	}
	if len(r.Background) > 0 {
		completed := slices.DeleteFunc(slices.Clone(r.Background), func(f simFlow) bool { return f.FCT == nil })
		fmt.Fprintf(t, "background\t%d of %s completed meanwhile\n", len(completed), scenario.Plural(len(r.Background), "flow"))
	}
}

func (r simReport) printCards(t io.Writer) {
	fmt.Fprintf(t, "real time\t%.1f s, and %.1f s to set up\n", r.WallSeconds, r.SetupSeconds)
	if r.Verified {
		fmt.Fprintln(t, "verified\tevery byte, and the guard bytes")
	}
	scenario.PrintParameters(t, r.Parameters)
	heading := "\ncounter\tall cards, with the set-up\n"
	for _, c := range abi.Counters() {
		if n := r.Counters[c.Name]; n != 0 {
			fmt.Fprintf(t, "%s%s\t%d\n", heading, c.Name, n)
			heading = ""
		}
	}
}

func (r simReport) printModel(t io.Writer) {
	var counters []string
	for _, name := range slices.Sorted(maps.Keys(r.Counters)) {
		counters = append(counters, fmt.Sprint(name, " ", r.Counters[name]))
	}
	scenario.PrintList(t, "counters", counters)
	fmt.Fprintf(t, "real time\t%.1f s\n", r.WallSeconds)
	if r.Verified {
		fmt.Fprintln(t, "verified\teach packet was placed once, before its completion")
	}
	scenario.PrintParameters(t, r.Parameters)
}
