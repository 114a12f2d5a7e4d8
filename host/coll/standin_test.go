package coll

import (
	"context"
	"errors"
	"iter"
	"math"
	"math/rand/v2"
	"slices"
	"time"
)

// A StandIn joins ranks in memory, as badly as a transport may. It cuts writes anywhere, lands the pieces
// late and in any order, reads the source only as a piece lands, and often has no room.
// Ranks take turns, so a seed gives one run.
type StandIn struct {
	Late  time.Duration           // the most that a piece takes; with Fixed, what each does
	Fixed bool                    // no disorder, so that time counts hops
	Fail  func(from, to int) bool // which writes fail

	planes int // which the Comms are told of
	random *rand.Rand
	clock  time.Duration
	due    []deed // latest first
	ports  []*port
}

type deed struct {
	at time.Duration
	do func()
}

type port struct {
	*StandIn
	rank, room, flying int
	mem                []byte
	events, out        []event
	stirred            bool
	deadline           time.Duration
	yield              func(struct{}) bool
	sent               []int // bytes, by rank
}

// ErrStandIn is the failure of a write that StandIn.Fail picks.
var ErrStandIn = errors.New("the stand-in failed the write")

// NewStandIn makes one for n ranks.
func NewStandIn(n int, seed uint64) *StandIn {
	s := &StandIn{Late: 10 * time.Microsecond, planes: 1 + int(seed%7/5), random: rand.New(rand.NewPCG(seed, 0))}
	room := []int{3, 40, 1000}[seed%3]
	for rank := range n {
		s.ports = append(s.ports, &port{StandIn: s, rank: rank, room: room, sent: make([]int, n)})
	}
	return s
}

// Open is [New] on the stand-in.
func (s *StandIn) Open(ctx context.Context, rank int, cfg Config) (*Comm, error) {
	return open(ctx, s.ports[rank], rank, len(s.ports), s.planes, cfg)
}

// Now is the time.
func (s *StandIn) Now() time.Duration { return s.clock }

// Sent is the bytes that one rank has written to another.
func (s *StandIn) Sent(from, to int) int { return s.ports[from].sent[to] }

// Needed reports whether the rank has writes that, on several planes, only its polling would complete.
func (s *StandIn) Needed(rank int) bool { return s.planes > 1 && !s.ports[rank].settled() }

// Sleep keeps a rank from polling.
func (s *StandIn) Sleep(rank int, d time.Duration) {
	for until := s.clock + d; s.clock < until; {
		_ = s.ports[rank].wait(until)
	}
}

// Run returns each rank's error.
func (s *StandIn) Run(body func(rank int) error) []error {
	errs, resume := make([]error, len(s.ports)), make([]func() (struct{}, bool), len(s.ports))
	for rank, p := range s.ports {
		p.stirred = true
		resume[rank], _ = iter.Pull(func(yield func(struct{}) bool) { p.yield = yield; errs[rank] = body(rank) })
	}
	for {
		next := time.Duration(math.MaxInt64)
		for rank, p := range s.ports {
			if resume[rank] != nil && (p.stirred || p.deadline <= s.clock) {
				p.stirred = false
				if _, alive := resume[rank](); !alive {
					resume[rank] = nil
				}
			}
			if resume[rank] != nil {
				next = min(next, p.deadline)
			}
		}
		if next == math.MaxInt64 {
			return errs
		}
		if last := len(s.due) - 1; last >= 0 && s.due[last].at <= next {
			d := s.due[last]
			s.due, next = s.due[:last], d.at
			d.do()
		}
		s.clock = max(s.clock, next)
	}
}

func (s *StandIn) after(from time.Duration, do func()) (at time.Duration) {
	if at = from + s.Late; !s.Fixed {
		at = from + time.Duration(s.random.Int64N(int64(s.Late)))>>s.random.IntN(6) + 1
	}
	i, _ := slices.BinarySearchFunc(s.due, at, func(d deed, at time.Duration) int { return int(at - d.at) })
	s.due = slices.Insert(s.due, i, deed{at, do})
	return at
}

func (p *port) tell(e event) { p.events, p.stirred = append(p.events, e), true }

func (p *port) expose(ctx context.Context, mem []byte, drive driver) error {
	p.mem = mem
	for _, other := range p.ports {
		other.stirred = true
		p.after(p.clock, func() { other.stirred = true })
	}
	all := func() (moved, done bool) {
		return false, !slices.ContainsFunc(p.ports, func(other *port) bool { return other.mem == nil })
	}
	return drive(ctx, all, func() string { return "keys" })
}

func (p *port) write(writes []write) (int, error) {
	n := min(len(writes), p.room)
	for _, w := range writes[:n] {
		p.launch(w)
	}
	return n, nil
}

func (p *port) launch(w write) {
	p.flying++
	target, done := p.ports[w.rank], event{kind: w.kind, buffer: w.buffer}
	p.room, p.sent[w.rank] = p.room-1, p.sent[w.rank]+len(w.data)
	land := func(from, to int) func() {
		return func() {
			if target.stirred = true; target.mem == nil {
				done.err = errors.New("the target has withdrawn its memory")
			} else {
				copy(target.mem[w.offset+from:w.offset+to], w.data[from:to])
			}
		}
	}
	last := p.clock
	if p.Fail != nil && p.Fail(p.rank, w.rank) {
		done.err = ErrStandIn
	} else {
		cut := p.random.IntN(len(w.data) + 1)
		last = max(p.after(p.clock, land(0, cut)), p.after(p.clock, land(cut, len(w.data))))
		if tell := func() { target.tell(event{notified: true, rank: p.rank, notice: w.notice}) }; w.notify && p.Fixed {
			p.after(p.clock+1, tell)
		} else if w.notify {
			last = p.after(last, tell)
		}
	}
	p.after(last, func() { p.room++; p.flying--; p.tell(done) })
}

func (p *port) poll() ([]event, error) {
	p.out, p.events = p.events, p.out[:0]
	return p.out, nil
}

func (p *port) wait(deadline time.Duration) error {
	p.deadline = deadline
	p.yield(struct{}{})
	return nil
}

func (p *port) settled() bool { return p.flying == 0 }

func (p *port) now() time.Duration { return p.clock }

func (p *port) withdraw() error {
	p.mem = nil
	return nil
}
