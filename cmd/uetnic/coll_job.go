package main

import (
	"cmp"
	"errors"
	"math/rand/v2"
	"os"

	"github.com/spf13/cobra"

	"github.com/uetnic/uetnic/host/coll"
	"github.com/uetnic/uetnic/host/job"
	"github.com/uetnic/uetnic/host/stripe"
	"github.com/uetnic/uetnic/host/uet"
	"github.com/uetnic/uetnic/internal/launch"
)

// joinColl runs as one rank of a launcher's job.
func joinColl(cmd *cobra.Command, flags *collFlags, run collRun) error {
	place, found, err := launch.Find(os.Getenv)
	if err == nil && !found {
		err = errors.New("no launcher started this process: run it under torchrun, mpirun or srun, or simulate ranks with --ranks N")
	}
	if err = cmp.Or(err, flags.checkRoot(place.Size), run.comm.Validate(place.Size)); err != nil {
		return misuse(err)
	}
	ctx := cmd.Context()
	j, err := job.Join(ctx, job.Config{Master: flags.master})
	if err != nil {
		return err
	}
	leave := func(err error) error {
		if err != nil {
			_ = j.Abort(err) // this rank has the cause at first hand
		}
		return cmp.Or(err, j.Close(ctx))
	}
	if run.sweep.Seed = flags.seed; !cmd.Flags().Changed("seed") {
		run.sweep.Seed = uint64(rand.Uint32())
	}
	for _, m := range j.Members() {
		run.comm.Seats = append(run.comm.Seats, coll.Seat{Host: m.Host, LocalRank: m.LocalRank})
	}
	group, err := j.Open(ctx, uet.EndpointConfig{}, stripe.Config{})
	if err != nil {
		return leave(err)
	}
	table := newCollTable(cmd, run.sweep, group, j.Simulated())
	return table.finish(leave(run.on(ctx, group, table.add)))
}
