package security

import (
	"bytes"
	"cmp"
	"errors"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/uetnic/uetnic/driver"
	"github.com/uetnic/uetnic/fabric"
	"github.com/uetnic/uetnic/host/uet"
	"github.com/uetnic/uetnic/internal/seededkey"
	"github.com/uetnic/uetnic/sim"
	"github.com/uetnic/uetnic/wire"
)

const (
	seed      = 5
	us        = time.Microsecond
	kib       = 1 << 10
	mib       = 1 << 20
	untouched = 0xa5
)

// A record is a frame that a card sent.
type record struct {
	at    time.Duration
	bytes []byte
}

// side is 0 for card A and 1 for card B, by the source MAC address.
func (r record) side() int { return int(r.bytes[11] - 1) }

// A bench is two cards, all that they have sent, and endpoints that one loop polls.
type bench struct {
	*testing.T
	*sim.Pair
	cfg   sim.Config
	nodes [2]*sim.Node
	ends  []*end

	frames []record
	log    strings.Builder
	alarms [2][]uet.Alarm
	audit  *audit // gets the frames and the log when the test ends
}

// An end is an endpoint, its peer, and the completions that nobody has taken yet.
type end struct {
	*uet.Endpoint
	peer *uet.Peer
	done []uet.Completion
}

func newBench(t *testing.T, cfg sim.Config) *bench {
	t.Helper()
	b := &bench{T: t, audit: newAudit()}
	cfg.Seed, cfg.Serial = seed, true
	cfg.Tap = func(at time.Duration, frame []byte) { b.frames = append(b.frames, record{at, bytes.Clone(frame)}) }
	cfg.OnAlarm = func(node int, a uet.Alarm) { b.alarms[node] = append(b.alarms[node], a) }
	if cfg.Protection == uet.TSS {
		cfg.KeyLog = &b.log
	}
	var err error
	b.Pair, err = sim.NewPair(t.Context(), cfg)
	must(t, err)
	b.cfg, b.nodes = cfg, [2]*sim.Node{b.A, b.B}
	t.Cleanup(func() {
		t.Logf("seed %d: %d frames, %d cycles clocked", seed, len(b.frames), b.A.Bus.Stats().Clocked+b.B.Bus.Stats().Clocked)
		must(t, b.Close())
		if cfg.Protection == uet.TSS {
			b.audit.add(t, b.log.String(), b.frames)
		}
	})
	return b
}

// fixedKey returns a key that follows its name, so that a test repeats.
func fixedKey(name byte) uet.DomainKey { return seededkey.New([32]byte{name}).(uet.DomainKey) }

// reopen resets a card and opens it under key, through bus unless that is nil. The other card is told nothing.
// The source of randomness gives the same bytes each time, so memory keys repeat.
func (b *bench) reopen(side int, key uet.DomainKey, bus driver.Bus) {
	b.Helper()
	n := b.nodes[side]
	must(b, n.Close())
	cfg := uet.Config{IP: n.IP, MAC: n.MAC, Protection: b.cfg.Protection, Timing: n.Timing(), Congestion: b.cfg.Congestion,
		Rand: rand.NewChaCha8([32]byte{byte(side)}), KeyLog: b.cfg.KeyLog, OnAlarm: func(a uet.Alarm) { b.cfg.OnAlarm(side, a) }}
	if cfg.Protection == uet.TSS {
		cfg.Domain.Key = key
	}
	var err error
	n.Card, err = uet.Open(cmp.Or[driver.Bus](bus, n.Bus), cfg)
	must(b, err)
}

// tellEpochs gives each card the other's.
func (b *bench) tellEpochs() {
	b.Helper()
	for side, n := range b.nodes {
		other := b.nodes[1-side]
		must(b, n.Domain().SetPeerEpoch(other.IP, other.Domain().Epoch()))
	}
}

// join makes both cards members of a further domain, and returns connected ends in it.
func (b *bench) join(sdi uint32, key uet.DomainKey) (ends [2]*end) {
	b.Helper()
	for side, n := range b.nodes {
		d, err := n.Join(uet.DomainConfig{Key: key, SDI: sdi})
		must(b, err)
		ends[side] = b.open(side, uet.EndpointConfig{Domain: d})
	}
	b.connect(ends)
	return ends
}

func (b *bench) open(side int, cfg uet.EndpointConfig) *end {
	b.Helper()
	cfg.Rank, cfg.Depth = uint32(side), 16
	e, err := b.nodes[side].OpenEndpoint(cfg)
	must(b, err)
	b.ends = append(b.ends, &end{Endpoint: e})
	return b.ends[len(b.ends)-1]
}

// connect gives each end a peer to the other.
func (b *bench) connect(ends [2]*end, options ...uet.Option) {
	b.Helper()
	for side, e := range ends {
		var err error
		e.peer, err = e.Connect(ends[1-side].Address(), options...)
		must(b, err)
	}
}

// pair returns a new end on each card, connected.
func (b *bench) pair(cfg uet.EndpointConfig, options ...uet.Option) [2]*end {
	b.Helper()
	ends := [2]*end{b.open(0, cfg), b.open(1, cfg)}
	b.connect(ends, options...)
	return ends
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

// poll polls the ends until done, and reports false if the limit passes first.
func (b *bench) poll(limit time.Duration, done func() bool) bool {
	b.Helper()
	var batch [16]uet.Completion
	for deadline := b.Sim.Now() + limit; ; {
		for _, e := range b.ends {
			for more := true; more; {
				n, err := e.Poll(batch[:])
				if err != nil && !errors.Is(err, uet.ErrClosed) {
					b.Fatal(err)
				}
				e.done, more = append(e.done, batch[:n]...), n > 0
			}
		}
		if finished := done(); finished || b.Sim.Now() >= deadline {
			return finished
		}
		if err := b.Sim.WaitAny(min(deadline, b.Sim.Now()+b.A.Timing().BaseRoundTrip())); err != nil {
			b.Fatal(err)
		}
	}
}

func (b *bench) pass(d time.Duration) {
	b.Helper()
	b.poll(d, func() bool { return false })
}

// take waits for exactly n completions of e.
func (b *bench) take(e *end, n int) []uet.Completion {
	b.Helper()
	b.poll(b.A.Timing().StaleTime(), func() bool { return len(e.done) >= n })
	done := e.done
	if e.done = nil; len(done) != n {
		b.Fatalf("got %d completions, want %d: %+v", len(done), n, done)
	}
	return done
}

// succeed is take for operations that must not fail.
func (b *bench) succeed(e *end, n int) []uet.Completion {
	b.Helper()
	done := b.take(e, n)
	for _, c := range done {
		must(b, c.Err)
	}
	return done
}

// count adds up counters of a card.
func (b *bench) count(n *sim.Node, names ...string) (sum uint64) {
	b.Helper()
	for _, name := range names {
		value, err := n.Counter(name)
		must(b, err)
		sum += value
	}
	return sum
}

// total adds up counters of both cards.
func (b *bench) total(names ...string) uint64 { return b.count(b.A, names...) + b.count(b.B, names...) }

// inject has a frame arrive after a time, as if that side had sent it.
func (b *bench) inject(side int, frame []byte, after time.Duration) {
	b.nodes[side].Out.Inject(fabric.Frame{Bytes: frame, At: fabric.TimeOf(b.Sim.Now() + after)})
}

// filter gives both directions a filter, or with nil takes it away.
func (b *bench) filter(f func(side int, f *fabric.Frame) fabric.Verdict) {
	for side, n := range b.nodes {
		if n.Out.Filter = nil; f != nil {
			n.Out.Filter = func(frame *fabric.Frame) fabric.Verdict { return f(side, frame) }
		}
	}
}

// keys returns the key log so far.
func (b *bench) keys() wire.KeyLog {
	keys, err := wire.ReadKeyLog(strings.NewReader(b.log.String()))
	if err != nil {
		b.Error(err)
	}
	return keys
}

// read returns a card's frame as it was sealed, and decrypted. Filters call it, so it cannot end the test.
func (b *bench) read(frame []byte) (sealed, plain *wire.Frame) {
	sealed, err := wire.Parse(frame)
	if plain = sealed; err == nil && sealed.TSS != nil {
		plain, err = b.keys().Open(sealed)
	}
	if err != nil {
		panic(err)
	}
	return sealed, plain
}
