package main

import (
	"fmt"
	"slices"
	"text/tabwriter"

	"github.com/sirupsen/logrus"
	"github.com/spf13/cobra"

	"github.com/uetnic/uetnic/internal/simexec"
)

// execReport is the JSON of sim exec.
type execReport struct {
	ExitCode int        `json:"exit_code"`
	Seed     uint64     `json:"seed"`
	SimNs    int64      `json:"sim_ns"`
	Cards    []execCard `json:"cards"`
}

type execCard struct {
	Device   string            `json:"device"`
	IP       string            `json:"ip"`
	Plane    int               `json:"plane"`
	Opens    int               `json:"opens"`
	TxBytes  uint64            `json:"tx_bytes"`
	RxBytes  uint64            `json:"rx_bytes"`
	Counters map[string]uint64 `json:"counters"`
}

func newExecReport(cfg simexec.Config, outcome *simexec.Outcome) execReport {
	r := execReport{ExitCode: outcome.ExitCode, Seed: cfg.Rack.Seed, SimNs: outcome.Time.Nanoseconds()}
	for _, c := range outcome.Cards {
		r.Cards = append(r.Cards, execCard{c.Device, c.IP.Addr().String(), c.Plane, c.Claims, c.SentBytes, c.ReceivedBytes, c.Counters})
	}
	return r
}

// print leaves standard output to the command, unless JSON is wanted.
func (r execReport) print(cmd *cobra.Command) error {
	if !slices.ContainsFunc(r.Cards, func(c execCard) bool { return c.Counters["tx_frames"]+c.Counters["tx_looped"] > 0 }) {
		defer logrus.Warn("no card carried any UET traffic")
	}
	if asJSON, _ := cmd.Flags().GetBool("json"); asJSON {
		return report(cmd, r, nil)
	}
	fmt.Fprintf(cmd.ErrOrStderr(), "Simulated cards, seed %d. Bytes are counted at the switch, the rest by the cards.\n", r.Seed)
	columns := []string{"tx_frames", "rx_frames", "requests_sent", "responses_sent", "atomics_done", "resends"}
	table := tabwriter.NewWriter(cmd.ErrOrStderr(), 0, 0, 2, ' ', 0)
	fmt.Fprint(table, "device\tip\ttx_bytes\trx_bytes")
	for _, name := range columns {
		fmt.Fprint(table, "\t", name)
	}
	for _, c := range r.Cards {
		fmt.Fprintf(table, "\n%s\t%s\t%d\t%d", c.Device, c.IP, c.TxBytes, c.RxBytes)
		for _, name := range columns {
			fmt.Fprint(table, "\t", c.Counters[name])
		}
	}
	fmt.Fprintln(table)
	_ = table.Flush() // a closed standard error must not hide the command's exit code
	return nil
}
