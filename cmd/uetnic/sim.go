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
		Short: "Run flows over a fabric of simulated cards, and verify every byte",
		Long: `Run flows over a fabric of simulated cards, and verify every byte.

The topology and the traffic are htsim's .topo and .cm files, or are built in.
Sizes are written 4096, 4K or 1MiB, in powers of 1,024. Times are written 5us.
Faults are fractions of frames, from 0 to 1, and strike on the last hop.`,
		Example: `  uetnic sim run --pattern incast --nodes 5 --size 256K --report run.html
  uetnic sim run --topo scenarios/clos8.topo --traffic scenarios/one.cm --cc rccc --json
  uetnic sim run --pattern permutation --link spine0=0.25 --link leaf0-spine1=down@20us --link leaf0-spine1=up@60us`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return runSim(cmd, &flags) },
	}
	flags.register(runCmd)
	cmd := &cobra.Command{Use: "sim", Short: "Simulate many cards on a fabric"}
	cmd.AddCommand(runCmd, newServeCommand(), newExecCommand())
	return cmd
}

func runSim(cmd *cobra.Command, flags *simFlags) error {
	cfg, scenario, waves, err := flags.configs(cmd)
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
	if cmd.Context().Err() != nil && err != nil {
		return err
	}
	if err != nil {
		err = fmt.Errorf("%w (seed %d)", err, cfg.Seed)
	}
	out := newSimReport(flags, cfg, outcome, err)
	return errors.Join(err, report(cmd, out, func(w io.Writer) error { return out.printTable(w, flags.title()) }))
}
