// Package job makes a job of the processes that torchrun, mpirun or srun has started.
//
// Each calls [Join]. They meet at rank 0 over TCP, prove that they hold the job's secret, and exchange their cards' addresses.
// That control channel stays open for barriers, small messages and sub-groups, and fails the job on all ranks when one dies.
// [Group.Open] opens a rank's cards and connects them to the others', under keys that the job agrees and rotates.
//
// A Job, with its groups and cards, belongs to one goroutine at a time. Any may call [Job.Err], [Job.Done] and [Job.Abort].
package job

import (
	"cmp"
	"context"
	"encoding/binary"
	"fmt"
	"os"

	"github.com/uetnic/uetnic/host/job/internal/channel"
	"github.com/uetnic/uetnic/internal/fep"
)

// The limits.
const (
	MaxRanks   = channel.MaxRanks
	MaxMessage = channel.MaxValue // bytes of a message, or of one rank's value in an all-gather
)

// Errors that calls wrap once the job has ended.
var (
	ErrFailed = channel.ErrFailed // the text names the rank and host at fault, and is the same on all ranks
	ErrClosed = channel.ErrClosed
)

// A Job is one rank's part in a job. Its Group has all the ranks.
type Job struct {
	*Group

	cfg    Config
	member *channel.Member
	jobID  uint32 // of its endpoints
	fabric
	rotation
	closed bool
}

// Join returns once all ranks have joined. They may start in any order. It opens no card, and the caller must Close the job.
func Join(ctx context.Context, cfg Config) (*Job, error) {
	j := &Job{cfg: cfg}
	if err := j.join(ctx); err != nil {
		return nil, fmt.Errorf("join the job: %w", err)
	}
	return j, nil
}

func (j *Job) join(ctx context.Context) error {
	if err := j.cfg.complete(os.Getenv); err != nil {
		return err
	}
	c, err := j.cfg.channel()
	if err != nil {
		return err
	}
	own, err := j.takeFEPs()
	if err != nil {
		return err
	}
	c.Entry, c.Settings = own.encode(), j.settings()
	if j.member, err = channel.Join(ctx, c); err != nil {
		return err
	}
	j.Group, j.member.Serve = &Group{j, j.member.World()}, j.serve
	id, numbered, _ := fep.JobID(os.Getenv) // complete has checked it
	if j.jobID = id; !numbered {
		j.jobID = binary.BigEndian.Uint32(j.member.ID[:]) & fep.MaxJobID
	}
	return nil
}

// ID returns the job's unique ID, which the master draws at each start.
func (j *Job) ID() [16]byte { return j.member.ID }

// Done is closed when the job has failed, or all ranks have closed it.
func (j *Job) Done() <-chan struct{} { return j.member.Done() }

// Err returns nil until Done is closed, and then says why.
func (j *Job) Err() error { return j.member.Err() }

// Abort fails the job on all ranks for this cause, unless it has ended, and returns their error. The caller must still Close it.
func (j *Job) Abort(cause error) error {
	return aborted{j.member.Fail(fmt.Sprint("aborted: ", cause)), cause}
}

// aborted is the job's error at the rank that has its cause.
type aborted struct {
	error
	cause error
}

func (e aborted) Unwrap() []error {
	if e.cause == nil {
		return []error{e.error}
	}
	return []error{e.error, e.cause}
}

// Close leaves the job. It waits until all ranks have, since they may need this rank's card to answer, and rank 0 to
// pass their messages on. Then it closes the cards, with all their groups and endpoints. If the job has failed, it closes
// them at once and returns why.
func (j *Job) Close(ctx context.Context) error {
	if j.closed {
		return nil
	}
	j.closed = true
	return cmp.Or(j.member.Close(ctx), j.closeCards())
}
