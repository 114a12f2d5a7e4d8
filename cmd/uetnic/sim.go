package main

import (
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/uetnic/uetnic/sim"
)

func newSimCommand() *cobra.Command {
	var flags simFlags
	runCmd := &cobra.Command{
		Use:   "run",
		Short: "Run flows over a fabric of simulated cards, or of fast models",
		Long: `Run flows over a fabric of simulated cards, and verify every byte. With --endpoint
model the hosts are fast models, of our card or of another fabric's, and can also run a job.

The topology and the traffic are htsim's .topo and .cm files, or are built in.
Sizes are written 4096, 4K or 1MiB, in powers of 1,024. Times are written 5us.
Faults are fractions of frames, from 0 to 1, and strike on the last hop.`,
		Example: `  uetnic sim run --pattern incast --nodes 5 --size 256K --report run.html
  uetnic sim run --topo scenarios/clos8.topo --traffic scenarios/one.cm --cc rccc --json
  uetnic sim run --pattern permutation --link spine0=0.25 --link leaf0-spine1=down@20us --link leaf0-spine1=up@60us
  uetnic sim run --endpoint model --pattern permutation --nodes 1024 --gbps 400 --size 2M
  uetnic sim run --transport roce --pattern random --load 0.7 --set roce.qps=4
  uetnic sim run --transport ib --collective allreduce --servers 4 --rails --size 64M
  uetnic sim run --transport falcon --parameters`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return runSim(cmd, &flags) },
	}
	flags.register(runCmd)
	cmd := &cobra.Command{Use: "sim", Short: "Simulate many cards on a fabric"}
	cmd.AddCommand(runCmd, newCompareCommand(), newServeCommand(), newExecCommand())
	return cmd
}

func runSim(cmd *cobra.Command, flags *simFlags) error {
	setup, set, err := flags.setup(cmd)
	if err != nil {
		return misuse(err)
	}
	if flags.endpoint.value == "model" {
		return runModel(cmd, flags, setup, set)
	}
	cfg, scenario, waves, err := flags.rtlConfigs(cmd, setup, set)
	if err != nil {
		return misuse(err)
	}
	files, err := createFiles(flags.report, &flags.cardFlags, &cfg, waves)
	defer files.abort()
	if err != nil {
		return misuse(err)
	}
	progress := newProgress(cmd.ErrOrStderr())
	cfg.Progress, scenario.Progress = cmd.ErrOrStderr(), progress.update

	outcome, err := sim.Run(cmd.Context(), cfg, scenario)
	progress.clear()
	if outcome.Flows == nil {
		return err
	}
	err = errors.Join(err, files.commit(func(w io.Writer) error { return outcome.WriteReport(w, flags.title()) }))
	return finishSim(cmd, cfg.Seed, err, func(err error) simReport { return newSimReport(flags, cfg, outcome, err) })
}

// finishSim prints what is known of a run that has ended with err, unless it was interrupted.
func finishSim(cmd *cobra.Command, seed uint64, err error, describe func(error) simReport) error {
	if cmd.Context().Err() != nil && err != nil {
		return err
	}
	if err != nil {
		err = fmt.Errorf("%w (seed %d)", err, seed)
	}
	out := describe(err)
	return errors.Join(err, report(cmd, out, out.printTable))
}
