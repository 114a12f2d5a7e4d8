package main

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"text/tabwriter"
	"time"

	"github.com/uetnic/uetnic/driver"
	"github.com/uetnic/uetnic/host/uet"
	"github.com/uetnic/uetnic/hw/abi"
	"github.com/uetnic/uetnic/sim"
)

// simReport is the JSON of sim run. Scripts depend on its names.
type simReport struct {
	Verified  bool   `json:"verified"`
	Error     string `json:"error,omitempty"`
	Simulated bool   `json:"simulated"`
	Endpoint  string `json:"endpoint"`
	Transport string `json:"transport"`
	CC        string `json:"cc"`
	Spray     string `json:"spray"`
	Overflow  string `json:"overflow"`
	TSS       bool   `json:"tss"`
	Seed      uint64 `json:"seed"`
	Cards     int    `json:"cards"`

	Flows      []simFlow     `json:"flows"`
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
}

type simFlow struct {
	From  int            `json:"src"`
	To    int            `json:"dst"`
	Bytes int64          `json:"bytes"`
	Start *time.Duration `json:"start_ns"` // null if it never started
	FCT   *time.Duration `json:"fct_ns"`   // null if it never completed
}

func newSimReport(f *simFlags, cfg sim.Config, o sim.Outcome, err error) simReport {
	out := simReport{
		Verified: o.Verified && err == nil, Simulated: true, Endpoint: f.endpoint.value, Transport: f.transport.value,
		CC: cfg.Congestion.Algorithm.String(), Spray: cfg.Congestion.Spraying.String(), Overflow: f.overflow.value,
		TSS: cfg.Protection == uet.TSS, Seed: cfg.Seed, Cards: o.Cards,
		MaxFCT: o.MaxFCT, MeanFCT: o.MeanFCT, MinFCT: o.MinFCT, LastFinish: o.LastFinish, Ideal: o.Ideal, RoundTrip: o.RoundTrip,
		Trims: o.Switches.Trims, Drops: o.Switches.Drops, Marks: o.Switches.Marks, Lost: o.Switches.Lost,
		Retransmits: o.Retransmits, Timeouts: o.Timeouts, Packets: o.Packets,
		WallSeconds: o.Wall.Seconds(), SetupSeconds: o.SetupWall.Seconds(), Counters: driver.Counters{}, CountersByHost: o.Counters,
	}
	if err != nil {
		out.Error = err.Error()
	}
	for _, flow := range o.Flows {
		row := simFlow{From: flow.From, To: flow.To, Bytes: flow.Bytes}
		if flow.Started {
			row.Start = &flow.Start
		}
		if flow.Finish > 0 {
			row.FCT = new(flow.FCT())
		}
		out.Flows = append(out.Flows, row)
	}
	for _, card := range o.Counters {
		for name, n := range card {
			out.Counters[name] += n
		}
	}
	return out
}

func (r simReport) printTable(w io.Writer, title string) error {
	const mostFlows = 32
	t := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	tss := map[bool]string{true: "on", false: "off"}[r.TSS]
	fmt.Fprintf(t, "%s: %d simulated cards, TSS %s, cc %s, spray %s, seed %d\n\n", title, r.Cards, tss, r.CC, r.Spray, r.Seed)
	flows := r.Flows
	if len(flows) > mostFlows {
		fct := func(f simFlow) time.Duration { return *cmp.Or(f.FCT, new(r.MaxFCT+1)) }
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
	if r.Verified {
		fmt.Fprintf(t, "last finish\t%s, %.3f of the ideal %s\n", microseconds(r.LastFinish), float64(r.LastFinish)/float64(r.Ideal), microseconds(r.Ideal))
		fmt.Fprintf(t, "flows\tfastest %s, mean %s, slowest %s\n", microseconds(r.MinFCT), microseconds(r.MeanFCT), microseconds(r.MaxFCT))
	}
	fmt.Fprintf(t, "cards\t%d packets, %d retransmits, %d timeouts\n", r.Packets, r.Retransmits, r.Timeouts)
	fmt.Fprintf(t, "switches\t%d trims, %d drops, %d marks, %d lost on dead links\n", r.Trims, r.Drops, r.Marks, r.Lost)
	fmt.Fprintf(t, "real time\t%.1f s, and %.1f s to set up\n", r.WallSeconds, r.SetupSeconds)
	if r.Verified {
		fmt.Fprintln(t, "verified\tevery byte, and the guard bytes")
	}
	heading := "\ncounter\tall cards, with the set-up\n"
	for _, c := range abi.Counters() {
		if n := r.Counters[c.Name]; n != 0 {
			fmt.Fprintf(t, "%s%s\t%d\n", heading, c.Name, n)
			heading = ""
		}
	}
	return t.Flush()
}
