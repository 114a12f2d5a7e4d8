package cosim

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/uetnic/uetnic/fabric"
	"github.com/uetnic/uetnic/host/uet"
	"github.com/uetnic/uetnic/sim"
)

// A mix is random writes, both ways at once.
type mix struct {
	endpoints, peers int     // on each card, and of each endpoint
	writes, longest  int     // of each endpoint, and in bytes
	refuse           float64 // the share with a wrong key
	limits           []uet.Option
	excused          []error // what a sound write may end in
}

// A flow is one endpoint's part of a mix. Each write has a place of its own in the target.
type flow struct {
	from           *uet.Endpoint
	writes         []uet.Write
	key            uet.Key
	target         []byte
	posted, failed int
	results        map[uint64]error
}

type traffic struct {
	mix
	t     *testing.T
	pair  *sim.Pair
	flows []*flow
}

func (m mix) start(t *testing.T, pair *sim.Pair) *traffic {
	t.Helper()
	tr, rng := &traffic{mix: m, t: t, pair: pair}, rand.New(rand.NewPCG(seed, 1))
	for range m.endpoints {
		a, b, err := pair.Connect(min(256, int(pair.A.Info().WorkSlots)/4), m.limits...)
		must(t, err)
		tr.flows = append(tr.flows, m.newFlow(t, rng, a, b), m.newFlow(t, rng, b, a))
	}
	return tr
}

func (m mix) newFlow(t *testing.T, rng *rand.Rand, from, to sim.End) *flow {
	f := &flow{from: from.Endpoint, target: bytes.Repeat([]byte{untapped}, m.writes*(m.longest+1)), results: map[uint64]error{}}
	region, err := to.Register(f.target, uet.RemoteWrite)
	must(t, err)
	f.key = region.Key()
	data := random(64*kib + m.longest)
	source, err := from.Register(data, uet.Source)
	must(t, err)
	peers := []*uet.Peer{from.Peer}
	for len(peers) < m.peers {
		peer, err := from.Connect(to.Address())
		must(t, err)
		peers = append(peers, peer)
	}
	for i := range m.writes {
		w := uet.Write{To: peers[rng.IntN(len(peers))], From: source, Key: f.key, Context: uint64(i), Offset: uint64(i * (m.longest + 1)),
			Data: data[rng.IntN(64*kib):][:rng.IntN(1+min(m.longest, []int{64, 300, m.longest}[rng.IntN(3)]))]}
		if rng.Float64() < m.refuse {
			w.Key ^= 1 << 40
		}
		f.writes = append(f.writes, w)
	}
	return f
}

// run posts and polls for that long at most, and reports whether every write has ended.
func (tr *traffic) run(limit time.Duration) bool {
	tr.t.Helper()
	for end, nap := tr.pair.A.Now()+limit, us; tr.pair.A.Now() < end; nap = min(2*nap, 50*us) {
		open := false
		for _, f := range tr.flows {
			if tr.serve(f) {
				nap = us
			}
			open = open || len(f.results) < len(f.writes)
		}
		if !open {
			return true
		}
		must(tr.t, tr.pair.Sim.Sleep(nap))
	}
	return false
}

// serve checks each write at the moment that it completes.
func (tr *traffic) serve(f *flow) (progress bool) {
	t := tr.t
	t.Helper()
	var done [256]uet.Completion
	n, err := f.from.Poll(done[:])
	must(t, err)
	for _, c := range done[:n] {
		if _, twice := f.results[c.Context]; twice {
			t.Fatalf("write %d completed twice", c.Context)
		}
		f.results[c.Context] = c.Err
		w, excused := f.writes[c.Context], false
		for _, cause := range tr.excused {
			excused = excused || errors.Is(c.Err, cause)
		}
		switch place := f.target[w.Offset:][:len(w.Data)]; {
		case excused:
			f.failed++
		case w.Key != f.key && errors.Is(c.Err, uet.ErrRefused):
		case w.Key != f.key || c.Err != nil:
			t.Fatalf("write %d, whose key is right: %t, ended in %v", c.Context, w.Key == f.key, c.Err)
		case !bytes.Equal(place, w.Data):
			t.Fatalf("write %d succeeded before its data was in place", c.Context)
		default:
			copy(place, bytes.Repeat([]byte{untapped}, len(place))) // so that a second copy shows
		}
	}
	if f.posted < len(f.writes) {
		posted, err := f.from.Write(f.writes[f.posted:min(f.posted+256, len(f.writes))]...)
		if f.posted += posted; !errors.Is(err, uet.ErrAgain) {
			must(t, err)
		}
	}
	return n > 0
}

// finish runs the mix to its end, and returns how many writes were excused.
func (tr *traffic) finish(limit time.Duration) (failed int) {
	t := tr.t
	t.Helper()
	if !tr.run(limit) {
		t.Fatalf("writes are still open after %v", limit)
	}
	must(t, tr.pair.Sim.Sleep(20*us))
	for _, f := range tr.flows {
		failed += f.failed
		for _, w := range f.writes {
			for i, b := range f.target[w.Offset:][:tr.longest+1] {
				partial := f.results[w.Context] != nil && w.Key == f.key && i < len(w.Data) && b == w.Data[i]
				if b != untapped && !partial {
					t.Fatalf("byte %d of the place of write %d (%v) was written late, twice or wrongly", i, w.Context, f.results[w.Context])
				}
			}
		}
	}
	return failed
}

var heavyFaults = fabric.Faults{Loss: 0.1, Corrupt: 0.05, Dup: 0.1, Reorder: 0.2, Trim: 0.1}

func TestTrafficBothWaysEndsOnceAndRightly(t *testing.T) {
	far := everyFault
	far.Delay = 3 * time.Millisecond
	limited := func(l uet.Option) mix {
		return mix{endpoints: 2, peers: 2, writes: 20, longest: 20 * kib, refuse: 0.1, limits: []uet.Option{l}}
	}
	for name, c := range map[string]struct {
		cfg sim.Config
		mix mix
	}{
		"heavy faults": {sim.Config{Faults: heavyFaults, Hostile: true}, mix{endpoints: 3, peers: 3, writes: scaled(40, 100), longest: 20 * kib, refuse: 0.05}},
		"all refused":  {sim.Config{}, mix{endpoints: 1, peers: 1, writes: scaled(400, 2000), longest: 64, refuse: 1}},
		"tiny window":  {sim.Config{Faults: everyFault}, limited(uet.Window(4300))},
		"rate limit":   {sim.Config{Faults: everyFault}, limited(uet.RateLimit(2))},
		"long delay":   {sim.Config{Faults: far}, mix{endpoints: 1, peers: 2, writes: 30, longest: 20 * kib}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			c.mix.start(t, newPair(t, c.cfg)).finish(time.Second)
		})
	}
}

// With one retry and timers too short for the path, PDCs fail while they have packets in every stage.
func TestPDCsFailInMidFlight(t *testing.T) {
	t.Parallel()
	cfg := sim.Config{Faults: heavyFaults, Hostile: true, Protection: uet.CRC}
	cfg.Timing.MaxRetries, cfg.Timing.CardDelay, cfg.Timing.NetworkRoundTrip = 1, us/2, us/10
	m := mix{endpoints: 2, peers: min(40, manyPDCs()/4), writes: scaled(160, 400), longest: 14 * kib, refuse: 0.05,
		excused: []error{uet.ErrUnreachable}, limits: []uet.Option{uet.Window(200 * kib)}}
	if failed := m.start(t, newPair(t, cfg)).finish(100 * time.Millisecond); failed == 0 || failed == 2*m.endpoints*m.writes {
		t.Errorf("%d writes failed; want some but not all", failed)
	}
}

func TestLinkThatReturnsInTimeFailsNothing(t *testing.T) {
	t.Parallel()
	pair := newPair(t, sim.Config{Faults: everyFault})
	tr := mix{endpoints: 2, peers: 3, writes: 100, longest: 20 * kib, refuse: 0.02}.start(t, pair)
	for _, channel := range []*fabric.Channel{pair.Link.AtoB, pair.Link.BtoA} {
		tr.run(30 * us)
		must(t, channel.SetFaults(fabric.Faults{Loss: 1}))
		if tr.run(500 * us) {
			t.Fatal("the traffic ended before the link returned")
		}
		must(t, channel.SetFaults(everyFault))
	}
	tr.finish(100 * time.Millisecond)
}

func TestResetUnderTrafficLeavesNothingBehind(t *testing.T) {
	t.Parallel()
	pair := newPair(t, sim.Config{Faults: everyFault, Hostile: true})
	m := mix{endpoints: 2, peers: 2, writes: 60, longest: 20 * kib, refuse: 0.02}
	for _, after := range []time.Duration{9 * us, 30 * us} {
		if m.start(t, pair).run(after) {
			t.Fatal("the traffic ended before the reset")
		}
		must(t, pair.Reopen())
	}
	m.start(t, pair).finish(100 * time.Millisecond)
}
