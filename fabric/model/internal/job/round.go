package job

import (
	"fmt"

	"github.com/uetnic/uetnic/fabric/internal/wiring"
	"github.com/uetnic/uetnic/fabric/model/internal/engine"
)

// A round is one run of a collective.
type round struct {
	*plan
	last     bool    // of its plan, whose connections can then go as they are done with
	messages *sample // nil to keep no times
	leave    func(rank int)

	// By rank:
	stages  [][]*stage
	running []bool
	open    []int    // stages that have not ended, and messages that are not complete
	covered []uint64 // see [round.result]

	entered, left int
	lastEntry     engine.Time
}

func (p *plan) newRound(last bool, messages *sample, leave func(rank int)) *round {
	r := &round{
		plan: p, last: last, messages: messages, leave: leave,
		stages: make([][]*stage, p.ranks), running: make([]bool, p.ranks), open: make([]int, p.ranks), covered: make([]uint64, p.ranks),
	}
	p.build(r)
	return r
}

// A stage is one of the things that a GPU does side by side: some steps, in order.
type stage struct {
	round       *round
	rank        int
	next, steps int
	try         func(step int) (done bool)
}

func (r *round) newStage(rank, steps int, try func(step int) bool) *stage {
	s := &stage{round: r, rank: rank, steps: steps, try: try}
	r.stages[rank] = append(r.stages[rank], s)
	r.open[rank]++
	return s
}

// step does the next step, if that can be done now.
func (s *stage) step() (done bool) {
	if !s.round.running[s.rank] || s.next == s.steps || !s.try(s.next) {
		return false
	}
	if s.next++; s.next == s.steps {
		s.round.release(s.rank)
	}
	return true
}

// advance does all the steps that can. s may be nil.
func (s *stage) advance() {
	for more := s != nil; more; {
		more = s.step()
	}
}

// newLink returns the empty FIFO of one of the algorithm's paths.
func (r *round) newLink(index int) *link {
	l := &link{path: r.path(index), round: r, conns: r.kept[index]}
	if l.to == inSwitch {
		l.to = l.from
	}
	l.room = min(r.slots, l.slices)
	l.sums = make([]sum, l.room)
	if l.via != l.to && l.conns == nil {
		if l.conns = new(conns); !r.last {
			r.kept[index] = l.conns
		}
	}
	return l
}

func (c *cluster) connect(conn *engine.Conn, from, to int) engine.Conn {
	if *conn == nil {
		*conn = c.transport.Connect(c.hosts[from], c.hosts[to])
	}
	return *conn
}

func (r *round) enter(rank int) {
	r.entered, r.lastEntry = r.entered+1, r.net.Now()
	r.net.After(r.launch, func() {
		r.running[rank] = true
		for more := true; more; { // in turns, so that no channel's first slice waits behind all of another's
			more = false
			for _, s := range r.stages[rank] {
				more = s.step() || more
			}
		}
	})
}

// release ends one of the things that keep a GPU in the collective.
func (r *round) release(rank int) {
	if r.open[rank]--; r.open[rank] > 0 {
		return
	}
	if r.covered[rank] != (span{0, r.size}).mark() {
		r.net.Fail(fmt.Errorf("the %s collective is wrong: GPU %d has left it without each byte of the result once", r.name, rank))
		return
	}
	r.left++
	r.leave(rank)
}

// A sum stands for the data of a slice: it is the sum of the contributions in it. One that is
// missing, doubled or from another place in the buffer changes it, but for a chance of 1 in 2^64.
type sum uint64

// tag is a GPU's factor in its contributions.
func tag(rank int) sum { return sum(wiring.Mix(^uint64(rank))) }

// weight is the factor of a place in the buffer. It is odd, so multiplying by it loses nothing.
func (s span) weight() sum { return sum(wiring.Mix(uint64(s.offset)) | 1) }

// mark is such that the marks of spans which cover another once add up to its own.
func (s span) mark() uint64 {
	return wiring.Mix(uint64(s.offset+s.bytes)) - wiring.Mix(uint64(s.offset))
}

// contribution returns a GPU's own data for a span.
func contribution(rank int, s span) sum { return tag(rank) * s.weight() }

// result gives a GPU a span of its output.
func (r *round) result(rank int, s span, got, want sum) {
	if r.covered[rank] += s.mark(); got != want {
		r.net.Fail(fmt.Errorf("the %s collective is wrong: the %d bytes at %d of GPU %d do not hold each contribution once", r.name, s.bytes, s.offset, rank))
	}
}

// reduced is result for an all-reduce.
func (r *round) reduced(rank int, s span, got sum) { r.result(rank, s, got, r.allTags*s.weight()) }
