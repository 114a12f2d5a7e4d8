// Package coll runs collective operations, such as all-reduce, among the ranks of a [stripe.Group].
//
// Every rank makes the same calls in the same order. Data passes through the package's own
// registered memory, so the card never touches the caller's buffers, which may be any memory.
package coll

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"time"

	"github.com/uetnic/uetnic/host/coll/internal/arith"
	"github.com/uetnic/uetnic/host/stripe"
	"github.com/uetnic/uetnic/host/uet"
	"github.com/uetnic/uetnic/internal/shape"
)

// The limits of a [Comm].
const (
	MaxRanks    = arith.MaxDivisor
	MaxChannels = 16
)

// DefaultTimeout is the [Config.Timeout] of a Comm that sets none.
const DefaultTimeout = 10 * time.Minute

// ErrMismatch is wrapped by the error that all ranks get when they make different calls. No output has changed.
var ErrMismatch = errors.New("the ranks disagree")

// A Seat is where a rank runs. The cards of the ranks with one local rank share a rail.
type Seat struct {
	Host      string
	LocalRank int
}

// Config describes a [Comm], and must be the same on all ranks but for Timeout. Its zero value chooses everything by itself.
type Config struct {
	Algorithm Algorithm
	Protocol  Protocol
	// Channels is the number of rings, or pairs of trees. By default a call takes
	// as many as its size is worth, up to one for each rail or for each two planes.
	Channels int
	// Seats has one for each rank. Without it, each rank has a host to itself.
	Seats []Seat
	// Timeout is the longest that a call waits while nothing moves, by the card's clock.
	// It must cover the time by which the ranks' calls are apart.
	Timeout time.Duration
}

// Validate refuses a configuration that no group of that size could use.
func (c Config) Validate(ranks int) error {
	_, err := c.hosts(ranks)
	return err
}

func (c Config) hosts(ranks int) (shape.Hosts, error) {
	switch {
	case ranks < 1 || ranks > MaxRanks:
		return nil, fmt.Errorf("collectives are for 1 to %d ranks, not %d", MaxRanks, ranks)
	case c.Algorithm > Direct:
		return nil, fmt.Errorf("there is no %v", c.Algorithm)
	case c.Protocol > Bulk:
		return nil, fmt.Errorf("there is no %v", c.Protocol)
	case c.Channels < 0 || c.Channels > MaxChannels:
		return nil, fmt.Errorf("there are %d channels; there may be from 1 to %d", c.Channels, MaxChannels)
	case c.Timeout < 0:
		return nil, fmt.Errorf("the timeout, %v, is negative", c.Timeout)
	case c.Seats != nil && len(c.Seats) != ranks:
		return nil, fmt.Errorf("there are %d seats for %d ranks", len(c.Seats), ranks)
	}
	seats := make([]shape.Seat, ranks)
	for rank := range seats {
		if seats[rank].Host = fmt.Sprint(rank); c.Seats != nil {
			seats[rank] = shape.Seat{Host: c.Seats[rank].Host, Rail: c.Seats[rank].LocalRank}
		}
	}
	return shape.Group(seats)
}

// A Comm is one rank's means of making collective calls. It is not safe for concurrent use.
//
// A call with bad arguments changes nothing. After any other error the output is undefined,
// unless that is [ErrMismatch], and the Comm and its group are good only for closing.
type Comm struct {
	*layout
	cfg Config
	net transport
	err error // why it is unusable

	mem              []byte // the letter boxes, the pipes' slots, and then these two
	letters, staging []byte
	scratch          []byte
	free             []int            // send buffers
	readers          [sendBuffers]int // writes that still read each
	outbox           []write          // those that the card has had no room for
	flying           [kinds]int       // writes that have not completed, those included
	creditsDue       int              // that other ranks will send for the slices sent so far
	failure          error            // of the first that failed

	agreement agreement
	task      task
}

// New makes a Comm. All the group's ranks must call it. Until the Comm is closed, nothing else may use the group.
func New(ctx context.Context, group *stripe.Group, cfg Config) (*Comm, error) {
	c, err := open(ctx, &striped{Group: group}, group.Rank(), group.Size(), len(group.Cards()), cfg)
	if err != nil {
		return nil, fmt.Errorf("make a Comm: %w", err)
	}
	return c, nil
}

func open(ctx context.Context, net transport, rank, size, planes int, cfg Config) (*Comm, error) {
	const letterPage = 4 << 10
	hosts, err := cfg.hosts(size)
	if err != nil {
		return nil, err
	}
	cfg.Timeout = cmp.Or(cfg.Timeout, DefaultTimeout)
	channels := cmp.Or(cfg.Channels, min(max(hosts.Rails(), divideUp(planes, 2)), MaxChannels))
	c := &Comm{layout: newLayout(rank, size, planes, channels, hosts), cfg: cfg, net: net, scratch: make([]byte, 2*bulkSlot)}
	shared := share(c.bytes, 1, letterPage)
	if c.mem, err = uet.Alloc(shared + letterPage + sendBuffers*bulkSlot); err != nil {
		return nil, err
	}
	c.letters, c.staging, c.task.layout = c.mem[shared:][:letterPage], c.mem[shared+letterPage:], c.layout
	for buffer := range sendBuffers {
		c.free = append(c.free, buffer)
	}
	if c.err = net.expose(ctx, c.mem, c.drive); c.err == nil {
		hash := crc32.ChecksumIEEE(fmt.Append(nil, hosts))
		c.err = c.run(ctx, newClaim(Call{Collective: opening}, uint64(hash), Plan{Channels: channels}, rank))
	}
	if err := c.err; err != nil {
		return nil, errors.Join(err, c.Close(ctx))
	}
	return c, nil
}

func (c *Comm) sendBuffer(i int) []byte { return c.staging[i*bulkSlot:][:bulkSlot] }

// Rank is this rank's number in the group.
func (c *Comm) Rank() int { return c.rank }

// Size is the number of ranks.
func (c *Comm) Size() int { return c.size }

// Plan says how a call would be carried out. That depends only on its collective and on the size of its output.
func (c *Comm) Plan(call Call) Plan {
	_, parts := call.Collective.parts(c.size)
	return c.choose(&c.cfg, call.Collective, len(call.Out)/parts).Plan
}

// Do makes a call, and returns when this rank has its result and the other ranks have all that it sent.
func (c *Comm) Do(ctx context.Context, call Call) error {
	if c.err != nil {
		return fmt.Errorf("%v: the Comm is unusable: %w", call.Collective, c.err)
	}
	call = call.normal(c.rank)
	part, err := call.check(c.rank, c.size)
	if err != nil {
		return fmt.Errorf("%v: %w", call.Collective, err)
	}
	c.task.Call, c.task.cut = call, c.choose(&c.cfg, call.Collective, part)
	if err := c.run(ctx, newClaim(call, uint64(part/call.Type.Size()), c.task.Plan, c.rank)); err != nil {
		c.err = fmt.Errorf("%v: %w", call.Collective, err)
	}
	return c.err
}

// AllReduce combines the ranks' inputs, and gives all ranks the same bits. In place, out is in.
func (c *Comm) AllReduce(ctx context.Context, out, in []byte, t Type, op Op) error {
	return c.Do(ctx, Call{Collective: AllReduce, Out: out, In: in, Type: t, Op: op})
}

// ReduceScatter combines the ranks' inputs, which have a part for each rank, and gives each rank its part. In place, out is that part of in.
func (c *Comm) ReduceScatter(ctx context.Context, out, in []byte, t Type, op Op) error {
	return c.Do(ctx, Call{Collective: ReduceScatter, Out: out, In: in, Type: t, Op: op})
}

// AllGather gives all ranks each rank's input, in the ranks' order. In place, in is this rank's part of out.
func (c *Comm) AllGather(ctx context.Context, out, in []byte, t Type) error {
	return c.Do(ctx, Call{Collective: AllGather, Out: out, In: in, Type: t})
}

// Broadcast gives all ranks the root's input. On other ranks, in is ignored. In place, out is in.
func (c *Comm) Broadcast(ctx context.Context, out, in []byte, t Type, root int) error {
	return c.Do(ctx, Call{Collective: Broadcast, Out: out, In: in, Type: t, Root: root})
}

// AllToAll makes part j of rank i's input part i of rank j's output. In place, out is in.
func (c *Comm) AllToAll(ctx context.Context, out, in []byte, t Type) error {
	return c.Do(ctx, Call{Collective: AllToAll, Out: out, In: in, Type: t})
}

// Barrier returns once all ranks have called it.
func (c *Comm) Barrier(ctx context.Context) error { return c.Do(ctx, Call{Collective: Barrier}) }

// Close frees the Comm's memory. Unless a call has failed it is itself a collective call, so that no rank leaves
// while another needs it; ranks that are in any other call get [ErrMismatch]. The group stays open and can
// take a new Comm, but after a failure Close may have to close it, to cancel writes.
func (c *Comm) Close(ctx context.Context) (err error) {
	if c.mem == nil {
		return nil
	}
	if c.err == nil {
		err = c.part(ctx)
	}
	c.err = uet.ErrClosed
	c.drain()
	if failure := c.net.withdraw(); failure != nil { // the card may still reach the memory, so it stays
		return errors.Join(err, fmt.Errorf("close the Comm: %w", failure))
	}
	mem := c.mem
	c.mem, c.letters, c.staging = nil, nil, nil
	return errors.Join(err, uet.Free(mem))
}

func (c *Comm) landed() (moved, done bool) { return false, c.flying == [kinds]int{} }

// part returns once no rank has a write in flight to this one.
func (c *Comm) part(ctx context.Context) error {
	if err := c.drive(ctx, c.landed, ownWrites); err != nil {
		return err
	}
	c.task.cut = cut{}
	err := c.run(ctx, newClaim(Call{Collective: closing}, 0, Plan{}, c.rank))
	if c.agreementOver() {
		return c.agreement.dissent() // a rank that has our letter may leave before its card's answer reaches us
	}
	return err
}

// drain gives the writes of a failed call a moment to end, however they do.
func (c *Comm) drain() {
	for _, w := range c.outbox {
		c.flying[w.kind]--
	}
	c.outbox, c.cfg.Timeout = nil, min(c.cfg.Timeout, moment)
	if _, done := c.landed(); !done {
		_ = c.drive(context.Background(), c.landed, ownWrites) // withdraw cancels what is left
	}
}
