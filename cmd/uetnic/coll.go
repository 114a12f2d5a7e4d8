package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/uetnic/uetnic/host/coll"
	"github.com/uetnic/uetnic/host/stripe"
	"github.com/uetnic/uetnic/internal/collbench"
	"github.com/uetnic/uetnic/sim"
)

func newCollCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "coll", Short: "Time collectives and check their results, as nccl-tests does"}
	cmd.AddCommand(
		newCollectiveCommand(coll.AllReduce, "Combine the ranks' buffers, and give each rank the result", "allreduce"),
		newCollectiveCommand(coll.ReduceScatter, "Combine the ranks' buffers, and give each rank its part of the result", "reducescatter"),
		newCollectiveCommand(coll.AllGather, "Give each rank the buffers of all", "allgather"),
		newCollectiveCommand(coll.Broadcast, "Give each rank the buffer of the root"),
		newCollectiveCommand(coll.AllToAll, "Give each rank its part of the buffers of all", "alltoall"),
		newCollectiveCommand(coll.Barrier, "Wait for all ranks"),
	)
	return cmd
}

func newCollectiveCommand(c coll.Collective, does string, aliases ...string) *cobra.Command {
	flags := collFlags{collective: c}
	cmd := &cobra.Command{
		Use:     c.String(),
		Aliases: aliases,
		Short:   does,
		Long: does + `.

With --ranks the ranks and their cards are simulated in this process. Without it the command is
one rank of a job under torchrun, mpirun or srun, and rank 0 prints.

The flags and columns are those of nccl-tests, so the table has GB/s; the JSON has Gb/s.
Sizes are written 4096, 4K or 1MiB, in powers of 1,024. Times are written 5us.`,
		Example: fmt.Sprintf("  uetnic coll %[1]v --ranks 8\n  uetnic coll %[1]v --ranks 3 --planes 2 -e 64K -d all --loss 0.01 --json\n  mpirun -n 16 uetnic coll %[1]v -b 8 -e 128M -f 2 --master node1", c),
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			run, err := flags.run(cmd.Flags().Changed)
			if err != nil {
				return misuse(err)
			}
			if cmd.Flags().Changed("ranks") {
				return simulateColl(cmd, &flags, run)
			}
			return joinColl(cmd, &flags, run)
		},
	}
	flags.register(cmd)
	return cmd
}

func simulateColl(cmd *cobra.Command, flags *collFlags, run collRun) error {
	cfg, err := flags.config(cmd)
	if err != nil {
		return misuse(err)
	}
	waves, err := cfg.ValidatePlanes(flags.ranks, flags.planes)
	if err = cmp.Or(err, flags.checkRoot(flags.ranks), checkPaths(cmd, []string{"config"}, "", waves)); err != nil {
		return misuse(err)
	}
	files, err := createFiles("", &flags.cardFlags, &cfg, waves)
	defer files.abort()
	if err != nil {
		return misuse(err)
	}
	cfg.Progress, run.sweep.Seed, run.comm.Seats = cmd.ErrOrStderr(), cfg.Seed, flags.seats()
	planes, err := sim.NewPlanes(cmd.Context(), flags.ranks, flags.planes, cfg)
	if err != nil {
		return err
	}
	groups, err := planes.Groups(stripe.Config{})
	if err != nil {
		return errors.Join(err, planes.Close(), files.commit(nil))
	}
	table := newCollTable(cmd, run.sweep, groups[0], true)
	err = planes.Run(func(rank int) error {
		if rank == 0 {
			return run.on(cmd.Context(), groups[rank], table.add)
		}
		return run.on(cmd.Context(), groups[rank], func(collbench.Row) {})
	})
	return table.finish(errors.Join(cmp.Or(err, planes.Close()), files.commit(nil)))
}

// on is one rank's part in the run.
func (r collRun) on(ctx context.Context, group *stripe.Group, done func(collbench.Row)) error {
	comm, err := coll.New(ctx, group, r.comm)
	if err != nil {
		return err
	}
	err = collbench.Sweep(ctx, comm, group, r.sweep, done)
	return cmp.Or(err, comm.Close(ctx))
}

// A collTable keeps one rank's report. On rank 0 it prints each row as it comes, or under --json the progress.
type collTable struct {
	*collReport
	cmd          *cobra.Command
	prints, rows bool
	progress     *progress
	done, total  int64
	start        time.Time
}

func newCollTable(cmd *cobra.Command, sweep collbench.Config, group *stripe.Group, simulated bool) *collTable {
	t := &collTable{
		collReport: newCollReport(sweep, group.Size(), group.Cards(), simulated),
		cmd:        cmd, prints: group.Rank() == 0, progress: newProgress(cmd.ErrOrStderr()), start: time.Now(),
	}
	for _, row := range sweep.Rows(group.Size()) {
		t.total += int64(row.Bytes) + 1
	}
	t.progress.doing = t.Collective
	if asJSON, _ := cmd.Flags().GetBool("json"); t.prints && !asJSON {
		t.rows = true
		t.printHead(cmd.OutOrStdout())
	}
	return t
}

func (t *collTable) add(row collbench.Row) {
	out := t.collReport.add(row)
	if t.done += int64(row.Bytes) + 1; t.rows {
		t.printRow(t.cmd.OutOrStdout(), out)
	} else if t.prints {
		t.progress.update(t.done, t.total)
	}
}

func (t *collTable) finish(err error) error {
	t.progress.clear()
	if t.cmd.Context().Err() != nil && err != nil {
		return err
	}
	if t.Wrong > 0 {
		what := "%d elements were wrong"
		if t.sweep.Collective == coll.Barrier {
			what = "%d times, a rank left a barrier before all had come"
		}
		err = errors.Join(fmt.Errorf(what, t.Wrong), err)
	}
	if !t.prints {
		return err
	}
	if t.Verified, t.WallSeconds = err == nil, time.Since(t.start).Seconds(); err != nil {
		err = fmt.Errorf("%w (seed %d)", err, t.Seed)
		t.Error = err.Error()
	}
	return errors.Join(err, report(t.cmd, t.collReport, t.printFoot))
}
