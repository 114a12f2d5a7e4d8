package main

import (
	"fmt"
	"io"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/uetnic/uetnic/driver"
	"github.com/uetnic/uetnic/host/perf"
	"github.com/uetnic/uetnic/host/uet"
	"github.com/uetnic/uetnic/hw/abi"
	"github.com/uetnic/uetnic/internal/twohost"
	"github.com/uetnic/uetnic/internal/units"
	"github.com/uetnic/uetnic/sim"
)

// perfReport is the JSON of perf. Scripts depend on its names.
type perfReport struct {
	Verified  bool   `json:"verified"`
	Error     string `json:"error,omitempty"`
	Simulated bool   `json:"simulated"`
	Operation string `json:"operation"`
	Mode      string `json:"mode"`
	CC        string `json:"cc"`
	Spray     string `json:"spray"`
	Seed      uint64 `json:"seed"`
	TSS       bool   `json:"tss"`
	Bidir     bool   `json:"bidir"`
	Size      int    `json:"size"`
	Depth     int    `json:"depth"`
	PDCs      int    `json:"pdcs"`
	MTU       int    `json:"mtu"`
	VLAN      int    `json:"vlan"`
	IPv6      bool   `json:"ipv6"`
	*hostsReport

	Bytes       int64   `json:"bytes"`
	Messages    int     `json:"messages"`
	TimeNS      int64   `json:"time_ns"`
	SimNS       *int64  `json:"sim_ns,omitempty"` // the same, unless it was measured
	GoodputGbps float64 `json:"goodput_gbps"`
	CeilingGbps float64 `json:"ceiling_gbps"`
	MmsgPerSec  float64 `json:"mmsg_per_s"`
	Latency     struct {
		P50 time.Duration `json:"p50"`
		P99 time.Duration `json:"p99"`
		Max time.Duration `json:"max"`
	} `json:"latency_ns"`
	BulkGbps    float64          `json:"bulk_gbps,omitempty"`
	Breakdown   *breakdownReport `json:"breakdown,omitempty"`
	Retransmits uint64           `json:"retransmits"`
	FramesLost  *uint64          `json:"frames_lost,omitempty"` // only a simulation in this process knows
	Rotations   int              `json:"rotations"`
	Cycles      *uint64          `json:"cycles,omitempty"` // likewise
	WallSeconds float64          `json:"wall_s"`

	Counters  driver.Counters `json:"counters"` // of both cards together
	CountersA driver.Counters `json:"counters_a"`
	CountersB driver.Counters `json:"counters_b"`
}

// newResultReport fills in what every run has.
func newResultReport(r perf.Result, err error) perfReport {
	out := perfReport{
		Verified: r.Verified && err == nil, Size: r.Size, Depth: r.Depth, Bytes: r.Bytes, Messages: r.Messages, TimeNS: r.Elapsed.Nanoseconds(),
		GoodputGbps: r.GoodputGbps, CeilingGbps: r.CeilingGbps, MmsgPerSec: r.MmsgPerSec, Rotations: r.Rotations,
		Counters: driver.Counters{}, CountersA: r.Counters[0], CountersB: r.Counters[1],
	}
	out.BulkGbps, out.Breakdown = r.BulkGbps, newBreakdownReport(r)
	out.Latency.P50, out.Latency.P99, out.Latency.Max = r.Latency.P50, r.Latency.P99, r.Latency.Max
	if err != nil {
		out.Error = err.Error()
	}
	for _, card := range r.Counters {
		for name, n := range card {
			out.Counters[name] += n
		}
	}
	return out
}

func newPerfReport(pair sim.Config, run perf.Config, r sim.Report, err error) perfReport {
	out := newResultReport(r.Result, err)
	out.Simulated, out.Seed, out.TSS, out.Bidir, out.PDCs = true, pair.Seed, pair.Protection == uet.TSS, run.Bidir, run.PDCs
	out.MTU, out.VLAN, out.IPv6 = pair.Network.MTU, pair.Network.VLAN, pair.IPv6
	out.SimNS, out.Retransmits, out.FramesLost, out.Cycles, out.WallSeconds = new(out.TimeNS), r.Retransmits, &r.FramesLost, &r.Cycles, r.Wall.Seconds()
	out.Operation, out.CC, out.Spray = run.Op.String(), pair.Congestion.Algorithm.String(), pair.Congestion.Spraying.String()
	for name, mode := range twohost.Modes {
		if mode == run.Mode {
			out.Mode = name
		}
	}
	return out
}

func (r perfReport) title() string {
	between, protection := "two simulated cards", "TSS off"
	if r.hostsReport != nil {
		between = "two hosts, " + r.label()
	}
	if r.TSS {
		protection = "TSS on"
	}
	return fmt.Sprintf("%s%s over %s between %s, %s, cc %s, seed %d",
		strings.ToUpper(r.Operation[:1]), r.Operation[1:], strings.ToUpper(r.Mode), between, protection, r.CC, r.Seed)
}

func (r perfReport) label() string {
	if r.Simulated {
		return "simulated"
	}
	return "measured"
}

// span says what the latency covers.
func (r perfReport) span() string {
	switch {
	case r.Operation == perf.Read.String() || r.Operation == perf.Atomic.String():
		return "there and back"
	case r.hostsReport == nil && (r.Size > 0 || r.Operation == perf.Send.String()): // an empty write leaves nothing to see
		return "one way"
	case r.hostsReport != nil && r.PingPong:
		return "half a ping-pong's round trip"
	}
	return "from post to completion"
}

func (r perfReport) printTable(w io.Writer) error {
	ways, share, lost := "", "", ""
	if r.Bidir {
		ways = " each way"
	}
	if r.CeilingGbps > 0 {
		share = fmt.Sprintf(", %.1f%% of the %.2f Gb/s ceiling", 100*r.GoodputGbps/r.CeilingGbps, r.CeilingGbps)
	}
	if r.FramesLost != nil {
		lost = fmt.Sprintf(", for %d data frames lost", *r.FramesLost)
	}
	verified, spent := units.FormatSize(r.Bytes)+ways, fmt.Sprintf(", in %.1f s", r.WallSeconds)
	switch r.Operation {
	case perf.Send.String():
		verified += ", the order"
	case perf.Atomic.String():
		verified = "each value fetched once, the sum"
	}
	if r.hostsReport != nil {
		if spent = ""; r.Rounds > 1 {
			spent = fmt.Sprintf(", in %d rounds", r.Rounds)
		}
	}
	t := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintln(t, r.title())
	fmt.Fprintf(t, "messages\t%d of %s%s, up to %d in flight\n", r.Messages, units.FormatSize(int64(r.Size)), ways, r.Depth)
	fmt.Fprintf(t, "goodput\t%.2f Gb/s%s%s\n", r.GoodputGbps, ways, share)
	fmt.Fprintf(t, "message rate\t%.4g M/s%s\n", r.MmsgPerSec, ways)
	fmt.Fprintf(t, "latency\tp50 %s, p99 %s, max %s, %s\n", microseconds(r.Latency.P50), microseconds(r.Latency.P99), microseconds(r.Latency.Max), r.span())
	if r.BulkGbps > 0 {
		fmt.Fprintf(t, "bulk flow\t%.2f Gb/s, between two other endpoints\n", r.BulkGbps)
	}
	fmt.Fprintf(t, "retransmits\t%d%s\n", r.Retransmits, lost)
	if r.Rotations > 0 {
		fmt.Fprintf(t, "rotations\t%d, of both cards' keys\n", r.Rotations)
	}
	fmt.Fprintf(t, "time\t%s %s%s\n", microseconds(time.Duration(r.TimeNS)), r.label(), spent)
	fmt.Fprintf(t, "verified\t%s, and the guard bytes\n", verified)
	if err := t.Flush(); err != nil || r.Breakdown == nil {
		return err
	}
	return r.Breakdown.printTable(w)
}

func microseconds(d time.Duration) string { return fmt.Sprintf("%.2f us", 1e6*d.Seconds()) }

// printCounters lists the counters that moved, to explain a failure.
func (r perfReport) printCounters(w io.Writer) error {
	t := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	heading := "counter\tcard A\tcard B\n"
	for _, c := range abi.Counters() {
		if r.Counters[c.Name] != 0 {
			fmt.Fprintf(t, "%s%s\t%d\t%d\n", heading, c.Name, r.CountersA[c.Name], r.CountersB[c.Name])
			heading = ""
		}
	}
	return t.Flush()
}
