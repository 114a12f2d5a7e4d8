package job

import (
	"context"
	"net/netip"

	"github.com/uetnic/uetnic/host/job/internal/channel"
)

// A Group is some of a job's ranks, numbered from 0.
//
// All its ranks make the same calls of Barrier, AllGather, Split, Open and Connect, in the same order.
// While a call waits, it does the work of [Job.Poll] and keeps the rank's transfers moving.
// If its context ends, or Config.WaitTimeout passes, the job fails with the names of the ranks that were missing.
type Group struct {
	job *Job
	ch  *channel.Group
}

// A Member is what all ranks know of one.
type Member struct {
	Rank      int // in the job
	Host      string
	LocalRank int
	Addresses []netip.Addr // of its FEPs, in the order of their planes
}

// Rank returns the caller's rank in the group.
func (g *Group) Rank() int { return g.ch.Rank }

// Size returns the number of ranks in the group.
func (g *Group) Size() int { return len(g.ch.Ranks) }

// Members returns them, by their rank in the group.
func (g *Group) Members() []Member {
	members := make([]Member, g.Size())
	for i, rank := range g.ch.Ranks {
		host, row := g.job.member.Entry(rank)
		e := decodeEntry(row)
		members[i] = Member{Rank: rank, Host: host, LocalRank: e.localRank, Addresses: e.addresses}
	}
	return members
}

// Barrier returns once all the group's ranks have called it.
func (g *Group) Barrier(ctx context.Context) error { return g.ch.Barrier(ctx) }

// AllGather returns every rank's value, by rank. Each has up to [MaxMessage] bytes, and all together up to 4 MiB.
func (g *Group) AllGather(ctx context.Context, value []byte) ([][]byte, error) {
	return g.ch.AllGather(ctx, value)
}

// Split returns the group of the ranks that give the same colour, numbered by their keys and then their ranks in g.
// A rank that gives a negative colour is in none, and gets nil.
func (g *Group) Split(ctx context.Context, colour, key int) (*Group, error) {
	part, err := g.ch.Split(ctx, colour, key)
	if part == nil {
		return nil, err
	}
	return &Group{g.job, part}, nil
}

// Send sends up to [MaxMessage] bytes to a rank over the control channel. It does not wait for the Receive.
func (g *Group) Send(to int, message []byte) error { return g.ch.Send(to, message) }

// Receive returns the next message that a rank has sent to the caller in this group.
// The job fails if there is none and that rank has left, or if more than 16 MiB of messages wait at one rank.
func (g *Group) Receive(ctx context.Context, from int) ([]byte, error) {
	return g.ch.Receive(ctx, from)
}
