package faults

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/uetnic/uetnic/driver"
	"github.com/uetnic/uetnic/fabric"
	"github.com/uetnic/uetnic/host/uet"
	"github.com/uetnic/uetnic/sim"
	"github.com/uetnic/uetnic/verilator/cosim"
)

const (
	seed      = 1
	us        = time.Microsecond
	kib       = 1 << 10
	mib       = 1 << 20
	mtu       = 4 * kib
	untouched = 0xa5
	anyTag    = ^uint64(0)
)

// impatient shortens the retries, and so the stale time, to spare cycles.
var impatient = driver.Timing{MaxRetries: 5}

// A bench is endpoints that one loop polls.
type bench struct {
	*testing.T
	sim   *cosim.Sim
	clock *cosim.Card
	ends  []*end
}

// An end is an endpoint, its latest peer, and the completions that nobody has taken yet.
type end struct {
	*uet.Endpoint
	peer   *uet.Peer
	done   []uet.Completion
	asleep bool // it is not polled
}

// A rig is a bench with two cards, and an end on each.
type rig struct {
	*bench
	*sim.Pair
	a, b *end
}

func newRig(t *testing.T, cfg sim.Config, options ...uet.Option) *rig {
	t.Helper()
	cfg.Seed, cfg.Serial = seed, true
	pair, err := sim.NewPair(t.Context(), cfg)
	must(t, err)
	r := &rig{bench: &bench{T: t, sim: pair.Sim, clock: pair.A.Bus}, Pair: pair}
	t.Cleanup(func() {
		t.Logf("seed %d: %v simulated, %d cycles of A clocked", seed, r.sim.Now(), r.A.Bus.Stats().Clocked)
		must(t, pair.Close()) // the shell reports a DMA of length 0, and any other broken rule, here
		expect(t, "mappings left", r.mappings(), 0)
	})
	r.a, r.b = r.open(r.A.Card, uet.EndpointConfig{}), r.open(r.B.Card, uet.EndpointConfig{})
	r.join(r.a, r.b, options...)
	return r
}

func (r *rig) mappings() int { return r.A.Bus.Stats().Mappings + r.B.Bus.Stats().Mappings }

// open gives each end the next rank.
func (b *bench) open(card *uet.Card, cfg uet.EndpointConfig) *end {
	b.Helper()
	cfg.Rank = uint32(len(b.ends))
	e, err := card.OpenEndpoint(cfg)
	must(b, err)
	b.ends = append(b.ends, &end{Endpoint: e})
	return b.ends[cfg.Rank]
}

func (b *bench) connect(from, to *end, options ...uet.Option) *uet.Peer {
	b.Helper()
	var err error
	from.peer, err = from.Connect(to.Address(), options...)
	must(b, err)
	return from.peer
}

func (b *bench) join(x, y *end, options ...uet.Option) {
	b.Helper()
	b.connect(x, y, options...)
	b.connect(y, x, options...)
}

func (b *bench) register(e *end, mem []byte, access uet.Access) *uet.Region {
	b.Helper()
	region, err := e.Register(mem, access)
	must(b, err)
	return region
}

func (b *bench) posted(_ int, err error) {
	b.Helper()
	must(b, err)
}

// postAll polls whenever there is no room.
func postAll[T any](b *bench, post func(...T) (int, error), work []T) {
	b.Helper()
	b.until(func() bool {
		n, err := post(work...)
		if !errors.Is(err, uet.ErrAgain) {
			must(b, err)
		}
		work = work[n:]
		return len(work) == 0
	})
}

// poll polls the ends that are awake until done, and reports false if the limit passes first.
func (b *bench) poll(limit time.Duration, done func() bool) bool {
	b.Helper()
	const tick = 500 * us // the hosts have timers too
	var batch [64]uet.Completion
	for deadline := b.sim.Now() + limit; ; {
		for _, e := range b.ends {
			for !e.asleep {
				n, err := e.Poll(batch[:])
				if err != nil {
					b.Fatal(err)
				}
				if e.done = append(e.done, batch[:n]...); n == 0 {
					break
				}
			}
		}
		if finished := done(); finished || b.sim.Now() >= deadline {
			return finished
		}
		if err := b.clock.Wait(min(deadline, b.sim.Now()+tick)); err != nil {
			b.Fatal(err)
		}
	}
}

func (b *bench) pass(d time.Duration) { b.poll(d, func() bool { return false }) }

func (b *bench) until(done func() bool) {
	b.Helper()
	if !b.poll(5*time.Millisecond, done) {
		for rank, e := range b.ends {
			b.Logf("rank %d has %d completions, %d in flight and %+v", rank, len(e.done), e.InFlight(), e.Stats())
		}
		b.Fatal("stuck")
	}
}

// take waits for exactly n completions of e.
func (b *bench) take(e *end, n int) []uet.Completion {
	b.Helper()
	b.until(func() bool { return len(e.done) >= n })
	done := e.done
	if e.done = nil; len(done) != n {
		b.Fatalf("got %d completions, want %d; the last is %+v", len(done), n, done[len(done)-1])
	}
	return done
}

// succeed is take for operations that must not fail.
func (b *bench) succeed(e *end, n int) []uet.Completion {
	b.Helper()
	done := b.take(e, n)
	for _, c := range done {
		if c.Err != nil {
			b.Fatalf("context %d: %v", c.Context, c.Err)
		}
	}
	return done
}

// expectQuiet checks that nothing is in flight, and that nothing completes again once any resend is due.
func (b *bench) expectQuiet() {
	b.Helper()
	b.pass(500 * us)
	for rank, e := range b.ends {
		if len(e.done) > 0 || e.InFlight() > 0 || e.Stats().Unexpected > 0 {
			b.Errorf("rank %d has %d in flight, %+v and more completions: %+v", rank, e.InFlight(), e.Stats(), e.done)
		}
	}
}

// deliver sends one message, and checks that it arrives.
func (b *bench) deliver(from, to *end, data []byte) {
	b.Helper()
	const tag = 1 << 40
	got := blank(len(data))
	b.posted(to.Receive(uet.Receive{Data: got, Tag: tag, Flags: uet.Tagged}))
	b.posted(from.Send(uet.Send{To: from.peer, Data: data, Tag: tag, Flags: uet.Tagged}))
	b.succeed(from, 1)
	expect(b, "the length received", b.succeed(to, 1)[0].Length, len(data))
	expectBytes(b, "the message", got, data)
}

func (b *bench) count(node *sim.Node, name string) uint64 {
	b.Helper()
	n, err := node.Counter(name)
	must(b, err)
	return n
}

// holdNext takes the next data frame off a channel, and returns a function that delivers it.
func (b *bench) holdNext(channel *fabric.Channel) (release func()) {
	var held []byte
	channel.Filter = func(f *fabric.Frame) fabric.Verdict {
		if dscp, _ := f.DSCP(); dscp == fabric.DSCPControl {
			return fabric.Verdict{}
		}
		held, channel.Filter = bytes.Clone(f.Bytes), nil
		return fabric.Verdict{Drop: true}
	}
	return func() {
		b.Helper()
		if held == nil {
			b.Fatal("no frame was held")
		}
		channel.Inject(fabric.Frame{At: fabric.TimeOf(b.sim.Now() + us), Bytes: held})
		b.pass(5 * us)
	}
}

// pattern returns n bytes that follow from n and id.
func pattern(n, id int) []byte {
	b := make([]byte, n)
	_, _ = rand.NewChaCha8([32]byte{byte(n), byte(id), byte(id >> 8)}).Read(b) // it cannot fail
	return b
}

func blank(n int) []byte { return bytes.Repeat([]byte{untouched}, n) }

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func expect[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %+v, want %+v", what, got, want)
	}
}

func expectIs(t testing.TB, what string, got, want error) {
	t.Helper()
	if !errors.Is(got, want) {
		t.Errorf("%s ended with %v, want %v", what, got, want)
	}
}

func expectBytes(t testing.TB, what string, got, want []byte) {
	t.Helper()
	if !bytes.Equal(got, want) {
		i := 0
		for i < min(len(got), len(want)) && got[i] == want[i] {
			i++
		}
		t.Errorf("%s: from byte %d got %.8x, want %.8x", what, i, got[i:], want[i:])
	}
}

// expectEachOnce checks that the contexts are 0 to len(done)-1, in any order.
func expectEachOnce(t testing.TB, done []uet.Completion) {
	t.Helper()
	seen := make([]bool, len(done))
	for _, c := range done {
		if c.Context >= uint64(len(done)) || seen[c.Context] {
			t.Fatalf("context %d completed twice, or was never posted", c.Context)
		}
		seen[c.Context] = true
	}
}
