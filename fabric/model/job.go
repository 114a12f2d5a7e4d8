package model

import (
	"slices"
	"time"

	"github.com/uetnic/uetnic/fabric/model/internal/job"
)

// A Job is a training loop on servers with several GPUs, each with a NIC that is one host of the topology.
// Each iteration computes, runs a collective among all GPUs, and synchronises before the next. The parameters job.* have the rest.
type Job struct {
	Collective string // "allreduce" by the best algorithm that the fabric has; "ring", "tree" or "switch" for that one; or "alltoall"
	Bytes      int64  // in each GPU's buffer

	Servers int  // 0 means as many as the topology holds
	GPUs    int  // in each server; 0 means 8
	Rails   bool // NIC i of every server joins one leaf, as far as that has room; otherwise a server's NICs are neighbours

	Iterations int           // 0 means 1
	Compute    time.Duration // in each
}

// A JobResult is what became of a [Job]. Its completion time is [Result.LastFinish].
type JobResult struct {
	Algorithm   string          // as it ran
	Collectives []time.Duration // for each iteration that ended, from the last GPU's entering the collective to the last one's leaving
	BusGbps     float64         // as nccl-tests has it, over the mean of those
	Messages    []time.Duration // the completion times of the messages on the fabric, or an even sample of them, in ascending order
}

// A jobLoad is a Job in a run.
type jobLoad struct{ *job.Job }

func (r *run) newJobLoad(j Job) (jobLoad, error) {
	running, err := job.New(r.net, r.transport, job.Config(j), r.set.Scope("job"))
	return jobLoad{running}, err
}

func (l jobLoad) payload() int64 { return max(1, l.Payload()) }

func (l jobLoad) report(r *Result) {
	m := l.Messages()
	r.Job = &JobResult{Algorithm: l.Algorithm(), Collectives: slices.Clone(l.Collectives), BusGbps: l.BusGbps(), Messages: m.Sample}
	r.LastFinish, r.Ideal, r.MinFCT, r.MeanFCT, r.MaxFCT = l.Finish, l.Ideal(), m.Min, m.Mean, m.Max
}
