package uet_test

import (
	"bytes"
	"cmp"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/uetnic/uetnic/fabric"
	"github.com/uetnic/uetnic/host/uet"
	"github.com/uetnic/uetnic/sim"
)

var rough = sim.Config{Seed: 1, Faults: fabric.Faults{Loss: 0.03, Dup: 0.03, Reorder: 0.1, Trim: 0.02}}

// A rig is two connected endpoints that one loop polls.
type rig struct {
	*testing.T
	*sim.Pair
	a, b *side
}

// A side is an endpoint, its peer on the other card, and the completions that it has given.
type side struct {
	sim.End
	done []uet.Completion
}

func newRig(t *testing.T, cfg sim.Config, endpoints uet.EndpointConfig, options ...uet.Option) *rig {
	t.Helper()
	r := &rig{T: t, Pair: newPair(t, cfg), a: new(side), b: new(side)}
	var err error
	endpoints.Rank = 10
	r.a.Endpoint, err = r.A.OpenEndpoint(endpoints)
	must(t, err)
	endpoints.Rank = 11
	r.b.Endpoint, err = r.B.OpenEndpoint(endpoints)
	must(t, err)
	r.a.Peer, r.b.Peer = r.connect(r.a, r.b, options...), r.connect(r.b, r.a, options...)
	return r
}

func (r *rig) connect(from, to *side, options ...uet.Option) *uet.Peer {
	r.Helper()
	p, err := from.Connect(to.Address(), options...)
	must(r, err)
	return p
}

func (r *rig) posted(_ int, err error) {
	r.Helper()
	must(r, err)
}

// until polls the sides, both unless some are given, until done is true.
func (r *rig) until(done func() bool, sides ...*side) {
	r.Helper()
	if sides == nil {
		sides = []*side{r.a, r.b}
	}
	var batch [64]uet.Completion
	for deadline := r.A.Now() + 20*time.Millisecond; ; must(r, r.A.Wait(deadline)) {
		for _, s := range sides {
			for n := 1; n > 0; s.done = append(s.done, batch[:n]...) {
				var err error
				n, err = s.Poll(batch[:])
				must(r, err)
			}
		}
		if done() {
			return
		}
		if r.A.Now() >= deadline {
			r.Fatalf("stuck: A has %d completions, %d in flight and %+v; B has %d, %d and %+v",
				len(r.a.done), r.a.InFlight(), r.a.Stats(), len(r.b.done), r.b.InFlight(), r.b.Stats())
		}
	}
}

// finish waits for exactly so many completions on each side, and takes them.
func (r *rig) finish(onA, onB int) (a, b []uet.Completion) {
	r.Helper()
	r.until(func() bool { return len(r.a.done) >= onA && len(r.b.done) >= onB && r.a.InFlight()+r.b.InFlight() == 0 })
	a, b, r.a.done, r.b.done = r.a.done, r.b.done, nil, nil
	if len(a) != onA || len(b) != onB {
		r.Fatalf("got %d and %d completions, want %d and %d: %+v %+v", len(a), len(b), onA, onB, a, b)
	}
	return a, b
}

// succeed is finish for operations that must not fail.
func (r *rig) succeed(onA, onB int) (a, b []uet.Completion) {
	r.Helper()
	a, b = r.finish(onA, onB)
	for _, c := range append(a[:onA:onA], b...) {
		must(r, c.Err)
	}
	return a, b
}

func pattern(n int) []byte {
	b := make([]byte, n)
	_, _ = rand.NewChaCha8([32]byte{byte(n), byte(n >> 8)}).Read(b)
	return b
}

func expect[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %+v, want %+v", what, got, want)
	}
}

func expectBytes(t testing.TB, what string, got, want []byte) {
	t.Helper()
	if !bytes.Equal(got, want) {
		t.Errorf("%s: the %d bytes differ from the %d wanted", what, len(got), len(want))
	}
}

func byContext(a, b uet.Completion) int { return cmp.Compare(a.Context, b.Context) }
