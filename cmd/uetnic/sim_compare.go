package main

import (
	"errors"
	"io"
	"time"

	"github.com/sirupsen/logrus"
	"github.com/spf13/cobra"

	"github.com/uetnic/uetnic/internal/atomicfile"
	"github.com/uetnic/uetnic/internal/compare"
)

func newCompareCommand() *cobra.Command {
	var flags compareFlags
	cmd := &cobra.Command{
		Use:   "compare",
		Short: "Compare models of UET and the other AI fabrics on one topology and workload",
		Long: `Compare models of UET and the other AI fabrics on one topology and workload.

Each fabric runs with all its public variants, over several seeds, and shows its best: on the
workload, under random flows of rising load, and with failed links. All figures are simulated.

Finished runs are kept, so the same command resumes an interrupted sweep. Under mpirun or srun
the ranks share the runs through that store, which all must reach, and rank 0 writes the results.`,
		Example: `  uetnic sim compare --report compare.html
  uetnic sim compare --transport uet,roce:pfc,ib --nodes 128 --gbps 400 --pattern alltoall --size 64K --csv runs.csv
  uetnic sim compare --collective allreduce --servers 8 --rails --loads none --plot failures.svg --chart failures
  mpirun -n 64 uetnic sim compare --nodes 1024 --seeds 5 --store /shared/runs --json`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return runCompare(cmd, &flags) },
	}
	flags.register(cmd)
	return cmd
}

// A compareOutput is a file that sim compare can write.
type compareOutput struct {
	path  string
	write func(*compare.Comparison, io.Writer) error
}

func runCompare(cmd *cobra.Command, flags *compareFlags) error {
	began := time.Now()
	sweep, work, err := flags.plan(cmd)
	if err != nil {
		return misuse(err)
	}
	kept, all, err := work.Begin(sweep)
	if err != nil {
		return misuse(err)
	}
	if work.Rank > 0 {
		_, _, err = work.Finish(cmd.Context())
		return err
	}
	if kept > 0 {
		logrus.Infof("%d of the %d runs are kept from before", kept, all)
	} else if work.KeptByAnotherBuild() {
		logrus.Info("the store has runs of this sweep from another build of uetnic, whose models may differ, so all are made again")
	}
	progress := newProgress(cmd.ErrOrStderr())
	progress.doing, progress.state, work.Progress = "comparing", "is done", progress.update
	result, made, err := work.Finish(cmd.Context())
	if progress.clear(); err != nil {
		if cmd.Context().Err() != nil && work.Store != nil && kept+made > 0 {
			logrus.Infof("at least %d of the %d runs are kept; the same command goes on from there", kept+made, all)
		}
		return err
	}
	if work.Ranks > 1 && made == all-kept && made >= 2*work.Ranks {
		logrus.Warn("rank 0 made every run itself: ranks help only if all have the same program and flags, and reach the same --store")
	}
	result.WallSeconds = time.Since(began).Seconds()
	for _, out := range flags.outputs() {
		err = errors.Join(err, out.save(result))
	}
	return errors.Join(err, report(cmd, result, result.WriteTable))
}

// save writes the file. For no comparison it only tries whether it could, so that a sweep that is killed leaves nothing behind.
func (o compareOutput) save(c *compare.Comparison) error {
	file, err := atomicfile.Create(o.path)
	if err != nil {
		return err
	}
	defer file.Abort()
	if c == nil {
		return nil
	}
	if err := o.write(c, file); err != nil {
		return err
	}
	return file.Commit()
}
