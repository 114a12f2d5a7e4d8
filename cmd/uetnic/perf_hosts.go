package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"net"
	"time"

	"github.com/sirupsen/logrus"
	"github.com/spf13/cobra"

	"github.com/uetnic/uetnic/internal/device"
	"github.com/uetnic/uetnic/internal/twohost"
	"github.com/uetnic/uetnic/internal/units"
	"github.com/uetnic/uetnic/sim"
)

// runPerfHost is perf on one of two hosts.
func runPerfHost(cmd *cobra.Command, flags *perfFlags, args []string) error {
	cfg, err := flags.hostConfig(cmd, args)
	if err != nil {
		return misuse(err)
	}
	var outputs sim.Config
	files, err := createFiles("", &flags.cardFlags, &outputs, nil)
	defer files.abort()
	if err != nil {
		return misuse(err)
	}
	card, err := device.Open(flags.device.name, flags.device.options)
	if err != nil {
		return err
	}
	stderr := cmd.ErrOrStderr()
	progress := newProgress(stderr)
	if !card.Simulated {
		progress.doing = "measuring"
	}
	cfg.KeyLog, cfg.Progress, cfg.Log = outputs.KeyLog, progress.update, logrus.StandardLogger()
	cfg.Listening = func(a net.Addr) { fmt.Fprintf(stderr, "waiting for a client on %v\n", a) }
	sweep := sweepReport{Rows: []perfReport{}}
	if asJSON, _ := cmd.Flags().GetBool("json"); !asJSON {
		cfg.Measured = func(p twohost.Params, row twohost.Row) {
			if p.All {
				progress.clear()
				newHostReport(cfg, card, twohost.Result{Params: p}, row, nil).printRow(cmd.OutOrStdout(), row.Size == 2)
			}
		}
	}

	result, err := twohost.Run(cmd.Context(), card, cfg)
	progress.clear()
	err = errors.Join(cmp.Or(err, card.Close()), files.commit(nil))
	if cmd.Context().Err() != nil && err != nil {
		return err
	}
	out := newHostReport(cfg, card, result, twohost.Row{}, err)
	for i, row := range result.Rows {
		var rowErr error
		if i == len(result.Rows)-1 {
			rowErr = err
		}
		out = newHostReport(cfg, card, result, row, rowErr)
		sweep.Rows = append(sweep.Rows, out)
	}
	var object any = out
	if sweep.Verified, sweep.Error = out.Verified, out.Error; result.Params.All {
		object = sweep
	}
	return errors.Join(err, report(cmd, object, func(w io.Writer) error {
		switch {
		case !out.Verified:
			return out.printCounters(stderr)
		case result.Params.All:
			_, err := fmt.Fprintln(w, "Every byte was verified, and the guard bytes.")
			return err
		}
		return out.printTable(w)
	}))
}

// sweepReport is the JSON of perf --all.
type sweepReport struct {
	Verified bool         `json:"verified"`
	Error    string       `json:"error,omitempty"`
	Rows     []perfReport `json:"rows"`
}

// hostsReport is what the JSON of perf has only between two hosts.
type hostsReport struct {
	Role       string `json:"role"`
	Device     string `json:"device"`
	Interrupts bool   `json:"interrupts"`
	Peer       string `json:"peer,omitempty"`
	PingPong   bool   `json:"ping_pong"`
	Rounds     int    `json:"rounds"`
}

func newHostReport(cfg twohost.Config, card *device.Device, result twohost.Result, row twohost.Row, err error) perfReport {
	p := result.Params
	out := newResultReport(row.Result, err)
	out.hostsReport = &hostsReport{Role: "server", Device: card.Name, Interrupts: card.Options.Interrupts, PingPong: p.PingPong(), Rounds: row.Rounds}
	if cfg.Client {
		out.Role = "client"
	}
	if result.Peer.IsValid() {
		out.Peer = result.Peer.String()
	}
	out.Operation, out.Mode, out.CC, out.Spray, out.Seed, out.TSS = p.Operation, p.Mode, p.CC, p.Spray, p.Seed, p.TSS == "on"
	out.Bidir, out.PDCs, out.MTU, out.VLAN, out.IPv6 = p.Bidir, p.PDCs, p.MTU, cfg.VLAN, cfg.Prefix.Addr().Is6()
	out.Retransmits, out.WallSeconds = row.Retransmits, row.Wall.Seconds()
	if out.Simulated = card.Simulated || row.Simulated; out.Simulated {
		out.SimNS = new(out.TimeNS)
	}
	return out
}

// printRow prints one size of a sweep, as soon as it is known.
func (r perfReport) printRow(w io.Writer, first bool) {
	const row = "%9v %10v %10v %10v %10v %10v %10v %12v\n"
	if first {
		fmt.Fprintf(w, "%s\nLatency is %s.\n"+row, r.title(), r.span(), "size", "messages", "Gb/s", "M/s", "p50 us", "p99 us", "max us", "retransmits")
	}
	us := func(d time.Duration) string { return fmt.Sprintf("%.2f", 1e6*d.Seconds()) }
	fmt.Fprintf(w, row, units.FormatSize(int64(r.Size)), r.Messages, fmt.Sprintf("%.2f", r.GoodputGbps), fmt.Sprintf("%.4g", r.MmsgPerSec),
		us(r.Latency.P50), us(r.Latency.P99), us(r.Latency.Max), r.Retransmits)
}
