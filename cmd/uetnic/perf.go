package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/uetnic/uetnic/host/perf"
	"github.com/uetnic/uetnic/host/uet"
	"github.com/uetnic/uetnic/sim"
)

func newPerfCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "perf", Short: "Measure bandwidth, message rate and latency between two cards"}
	cmd.AddCommand(
		newPerfOpCommand(perf.Write, "Write from one card's host to the other's, and verify every byte",
			"--lat --size 64", "--payload in.bin --save out.bin --loss 0.01 --pcap run.pcap --keylog run.keys"),
		newPerfOpCommand(perf.Read, "Read the other card's host memory, and verify every byte",
			"--lat --size 64", "--mode rudi --loss 0.01"),
		newPerfOpCommand(perf.Send, "Send tagged messages to posted receives, and verify every byte and the order",
			"--lat --size 64", "--size 4K --mode rod --reorder 0.1"),
		newPerfOpCommand(perf.Atomic, "Fetch and add to one remote word, and verify that each value comes once",
			"--lat --size 4", "--loss 0.05 --dup 0.05"),
	)
	return cmd
}

func newPerfOpCommand(op perf.Op, does string, examples ...string) *cobra.Command {
	flags := perfFlags{op: op}
	example := "  uetnic perf " + op.String()
	cmd := &cobra.Command{
		Use:   op.String(),
		Short: does,
		Long: does + `. The cards are simulated.

Sizes are written 4096, 4K or 1MiB, in powers of 1,024. Times are written 5us.
Faults are fractions of frames, from 0 to 1, in each direction.`,
		Example: strings.Join(append([]string{example}, examples...), "\n"+example+" "),
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return runPerf(cmd, &flags) },
	}
	flags.register(cmd)
	return cmd
}

func runPerf(cmd *cobra.Command, flags *perfFlags) error {
	pair, run, err := flags.configs(cmd)
	if err != nil {
		return misuse(err)
	}
	files, err := createFiles(flags.save, &flags.cardFlags, &pair, pair.WaveFiles())
	defer files.abort()
	if err != nil {
		return misuse(err)
	}
	progress := newProgress(cmd.ErrOrStderr())
	pair.Progress, run.Progress = cmd.ErrOrStderr(), progress.update
	pair.OnAlarm = func(node int, a uet.Alarm) {
		progress.clear()
		fmt.Fprintf(cmd.ErrOrStderr(), "uetnic: warning: card %c: %v\n", 'A'+node, a)
	}

	result, ran, err := simulatePerf(cmd.Context(), pair, run)
	progress.clear()
	if !ran {
		return err
	}
	var save func(io.Writer) error
	if err == nil {
		save = func(w io.Writer) error {
			_, err := w.Write(result.Received)
			return err
		}
	}
	err = errors.Join(err, files.commit(save))
	if cmd.Context().Err() != nil && err != nil {
		return err
	}
	if err != nil {
		err = fmt.Errorf("%w (seed %d)", err, pair.Seed)
	}
	out := newPerfReport(pair, run, result, err)
	return errors.Join(err, report(cmd, out, func(w io.Writer) error {
		switch {
		case out.Verified:
			return out.printTable(w)
		case result.Verified:
			return nil // the failure came after the run, so the counters would not explain it
		}
		return out.printCounters(cmd.ErrOrStderr())
	}))
}

// simulatePerf makes one run. It reports whether it got as far as having cards.
func simulatePerf(ctx context.Context, cfg sim.Config, run perf.Config) (r sim.Report, ran bool, err error) {
	pair, err := sim.NewPair(ctx, cfg)
	if err != nil {
		return r, false, err
	}
	r, err = pair.Perf(ctx, run)
	return r, true, cmp.Or(err, pair.Close())
}
