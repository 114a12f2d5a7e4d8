// Package job runs a training loop on a fabric model. Its collectives move slices through FIFOs as NCCL's do, and check their own results.
package job

import (
	"math"
	"math/rand/v2"
	"time"

	"github.com/uetnic/uetnic/fabric"
	"github.com/uetnic/uetnic/fabric/internal/wiring"
	"github.com/uetnic/uetnic/fabric/model/internal/engine"
	"github.com/uetnic/uetnic/fabric/model/internal/param"
)

// A Job has each GPU compute and then run a collective, some number of times, with a barrier between one time and the next.
type Job struct {
	Collectives []time.Duration // of those that have ended: from the last GPU's entering to the last one's leaving
	Finish      time.Duration   // 0 until the last has ended

	*cluster
	collective, barrier *plan
	rounds              map[int]*round // that some GPUs have yet to enter, by phase
	messages            sample
	done                func()
}

// barrierBytes is the size of the all-reduce that serves as a barrier.
const barrierBytes = 8

// New prepares a job, or refuses it. Either way it reads all its parameters.
func New(n *engine.Network, t engine.Transport, c Config, set param.Scope) (*Job, error) {
	err := c.complete(len(n.Hosts))
	s := readSettings(set, c)
	if err != nil {
		return nil, err
	}
	j := &Job{cluster: newCluster(n, t, c, s), rounds: map[int]*round{}, messages: sample{random: rand.New(rand.NewPCG(n.Seed, 0x6a6f62))}}
	if j.collective, err = j.newPlan(c.Collective, c.Bytes); err == nil && c.Iterations > 1 {
		j.barrier, err = j.newPlan(Best, barrierBytes)
	}
	if err != nil {
		return nil, err
	}
	return j, nil
}

// Start begins the job, and has done called at its end.
func (j *Job) Start(done func()) {
	j.done = done
	for rank := range j.ranks {
		j.compute(rank, 0)
	}
}

// compute begins an iteration at one GPU. Its jitter follows from the seed alone, so that every fabric has the same.
func (j *Job) compute(rank, iteration int) {
	draw := float64(wiring.Mix(wiring.Mix(j.net.Seed)+uint64(iteration*j.ranks+rank))) / (1 << 64)
	takes := fabric.TimeOf(j.Compute)
	j.net.After(takes+engine.Time(float64(takes)*j.jitter*draw), func() { j.enter(rank, 2*iteration) })
}

// enter takes a GPU into a phase. The even ones are the collectives, and the odd ones the barriers.
func (j *Job) enter(rank, phase int) {
	r := j.rounds[phase]
	if r == nil {
		last := phase >= 2*j.Iterations-3
		if phase%2 == 0 {
			r = j.collective.newRound(last, &j.messages, func(rank int) { j.leave(r, rank, phase) })
		} else {
			r = j.barrier.newRound(last, nil, func(rank int) { j.compute(rank, phase/2+1) })
		}
		j.rounds[phase] = r
	}
	if r.enter(rank); r.entered == j.ranks {
		delete(j.rounds, phase)
	}
}

// leave is a GPU's leaving a collective.
func (j *Job) leave(r *round, rank, phase int) {
	if r.left == j.ranks {
		j.Collectives = append(j.Collectives, (j.net.Now() - r.lastEntry).Duration())
	}
	if !r.last {
		j.enter(rank, phase+1)
	} else if r.left == j.ranks {
		j.Finish = j.net.Elapsed().Duration()
		j.done()
	}
}

// Algorithm names the collective as it runs. It is never Best.
func (j *Job) Algorithm() string { return j.collective.name }

// Payload returns about how many bytes the job sends through the fabric.
func (j *Job) Payload() int64 { return int64(j.collective.payload()) }

// Messages returns the times of the collectives' messages so far.
func (j *Job) Messages() Messages { return j.messages.summary() }

// BusGbps returns the bus bandwidth as nccl-tests has it, over the mean of the collectives so far.
func (j *Job) BusGbps() float64 {
	var total time.Duration
	for _, d := range j.Collectives {
		total += d
	}
	bits := 8 * float64(j.collective.size) * float64(j.ranks-1) / float64(j.ranks)
	if j.Collective != AllToAll {
		bits *= 2
	}
	return bits * float64(len(j.Collectives)) / float64(max(total, 1))
}

// Ideal returns when the job would end if nothing but its computing and the links' rates held it up, or 0 if a link that it needs is dead.
func (j *Job) Ideal() time.Duration {
	ns := float64(j.Iterations) * (float64(j.Compute) + math.Ceil(j.floor(j.collective.algorithm)))
	if ns >= float64(fabric.Unreachable) {
		return 0
	}
	return time.Duration(ns)
}
