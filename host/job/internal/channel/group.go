package channel

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"time"
)

// A Group is a Member's view of some ranks.
type Group struct {
	Ranks []int // in the job
	Rank  int   // the member's, in the group

	m  *Member
	id int
}

// World returns the group of all ranks.
func (m *Member) World() *Group {
	g := &Group{Ranks: make([]int, m.cfg.Size), Rank: m.cfg.Rank, m: m}
	for rank := range g.Ranks {
		g.Ranks[rank] = rank
	}
	return g
}

// await returns the hub's next answer.
func (m *Member) await(ctx context.Context, timeout time.Duration, to kind, place string) (reply *message, err error) {
	err = m.wait(ctx, timeout, to, place, func() bool {
		m.mu.Lock()
		defer m.mu.Unlock()
		reply, m.answer = m.answer, nil
		return reply != nil
	})
	return reply, err
}

func (g *Group) call(ctx context.Context, k kind, a, b int, value []byte) (*message, error) {
	if err := g.m.Err(); err != nil {
		return nil, err
	}
	_ = g.m.send(message{kind: k, group: g.id, rank: g.Rank, a: a, b: b, values: [][]byte{value}}) // the answer may be ahead of a failure
	return g.m.await(ctx, g.m.cfg.WaitTimeout, k, callNames[k])
}

// Barrier returns once all the group's ranks have called it.
func (g *Group) Barrier(ctx context.Context) error {
	_, err := g.call(ctx, kindBarrier, 0, 0, nil)
	return err
}

func checkValue(value []byte) error {
	if len(value) > MaxValue {
		return fmt.Errorf("a value of %d bytes is too long for the control channel, whose limit is %d", len(value), MaxValue)
	}
	return nil
}

// AllGather returns the values of all the group's ranks.
func (g *Group) AllGather(ctx context.Context, value []byte) ([][]byte, error) {
	if err := checkValue(value); err != nil {
		return nil, err
	}
	reply, err := g.call(ctx, kindGather, 0, 0, value)
	if err != nil {
		return nil, err
	} else if len(reply.values) != len(g.Ranks) {
		return nil, g.m.Fail("got a malformed answer to AllGather")
	}
	return reply.values, nil
}

// Split returns the group of the ranks with this colour, in the order of their keys, or nil for a negative colour.
func (g *Group) Split(ctx context.Context, colour, key int) (*Group, error) {
	reply, err := g.call(ctx, kindSplit, colour, key, nil)
	if err != nil || colour < 0 {
		return nil, err
	}
	part := &Group{m: g.m, id: reply.group}
	for list := slices.Concat(reply.values...); len(list) >= 2; list = list[2:] {
		part.Ranks = append(part.Ranks, int(binary.BigEndian.Uint16(list)))
	}
	if part.Rank = slices.Index(part.Ranks, g.m.cfg.Rank); part.Rank < 0 || slices.Max(part.Ranks) >= g.m.cfg.Size {
		return nil, g.m.Fail("got a malformed answer to Split")
	}
	return part, nil
}

// Check refuses a rank that the group lacks.
func (g *Group) Check(rank int) error {
	if rank < 0 || rank >= len(g.Ranks) {
		return fmt.Errorf("rank %d is not in this group, which has the ranks from 0 to %d", rank, len(g.Ranks)-1)
	}
	return nil
}

// Send sends a message to a rank of the group.
func (g *Group) Send(to int, value []byte) error {
	if err := errors.Join(g.Check(to), checkValue(value)); err != nil {
		return err
	}
	return g.m.send(message{kind: kindMail, group: g.id, rank: g.Ranks[to], values: [][]byte{value}})
}

// Receive returns the next message that a rank has sent in this group.
func (g *Group) Receive(ctx context.Context, from int) (value []byte, err error) {
	if err := g.Check(from); err != nil {
		return nil, err
	}
	m, sender := g.m, source{g.id, g.Ranks[from]}
	if !m.watching[sender.rank] {
		m.watching[sender.rank] = true
		_ = m.send(message{kind: kindWatch, rank: sender.rank}) // wait tells of a failure
	}
	found := false
	err = m.wait(ctx, m.cfg.WaitTimeout, 0, "Receive for "+m.Name(sender.rank), func() bool {
		m.mu.Lock()
		defer m.mu.Unlock()
		box := m.mail[sender]
		if found = len(box) > 0; found {
			value, box[0], m.mail[sender] = box[0], nil, box[1:]
			if m.mailCost <= maxMail { // or else messages are being dropped, and no later one may be kept
				m.mailCost -= mailOverhead + len(value)
			}
		}
		return found || m.left[sender.rank]
	})
	if err == nil && !found {
		err = m.Fail(fmt.Sprintf("waits in Receive for %s, which has left the job", m.Name(sender.rank)))
	}
	return value, err
}

// Steps returns the last step that any rank has taken, and the last that all have. It makes no system call.
// Steps are numbered from 1, and a rank takes one only when all have taken the one before.
func (m *Member) Steps() (begun, agreed int) { return int(m.begun.Load()), int(m.agreed.Load()) }

// Step tells the others that this rank has taken a step.
func (m *Member) Step(step int) { _ = m.send(message{kind: kindStep, a: step}) }

// AwaitSteps waits until ready, for want of other ranks' steps. place says where.
func (m *Member) AwaitSteps(place string, ready func() bool) error {
	return m.wait(context.Background(), m.cfg.WaitTimeout, kindStep, place, ready)
}

// Close leaves the job, and waits until all ranks have. It returns nil unless the job has failed.
func (m *Member) Close(ctx context.Context) error {
	_ = m.send(message{kind: kindLeave}) // wait tells of a failure
	err := m.wait(ctx, m.cfg.WaitTimeout, kindLeave, "Close", func() bool { return false })
	if m.finish(ctx); errors.Is(err, ErrClosed) {
		return nil
	}
	return err
}
