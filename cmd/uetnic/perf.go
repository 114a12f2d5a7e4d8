package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/sirupsen/logrus"
	"github.com/spf13/cobra"

	"github.com/uetnic/uetnic/host/perf"
	"github.com/uetnic/uetnic/host/uet"
	"github.com/uetnic/uetnic/sim"
)

func newPerfCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "perf", Short: "Measure bandwidth, message rate and latency between two cards"}
	cmd.AddCommand(
		newPerfOpCommand(perf.Write, "Write from one card's host to the other's, and verify every byte",
			"--lat --size 64", "--lat --bulk", "--size 8 --breakdown", "--payload in.bin --save out.bin --loss 0.01 --pcap run.pcap --keylog run.keys"),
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
	examples = append(examples, "-d pci --ip 10.0.0.1 --secret perf.secret         # on node1", "-d pci --ip 10.0.0.2 --secret perf.secret node1   # on node2")
	cmd := &cobra.Command{
		Use:   op.String() + " [SERVER]",
		Short: does,
		Long: does + `.

By default both cards are simulated in this process. With --device and --ip the command is one
of two hosts: the server, or with SERVER the client, whose flags govern the run. SERVER is the
other host's name or address on TCP, not its card's. The hosts share no clock, so --lat is then
half a ping-pong's round trip for write and send, and the whole operation for read and atomic.

Sizes are written 4096, 4K or 1MiB, in powers of 1,024. Times are written 5us.
Faults are fractions of frames, from 0 to 1, in each direction.`,
		Example: strings.Join(append([]string{example}, examples...), "\n"+example+" "),
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := flags.checkPlace(cmd.Flags().Changed, args); err != nil {
				return misuse(err)
			}
			if flags.device.inProcess() {
				return runPerf(cmd, &flags)
			}
			return runPerfHost(cmd, &flags, args)
		},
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
		logrus.Warnf("card %c: %v", 'A'+node, a)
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
