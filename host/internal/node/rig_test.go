package node

import (
	"bytes"
	"encoding/binary"
	"io"
	"net/netip"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/sirupsen/logrus/hooks/test"

	"github.com/uetnic/uetnic/driver"
	"github.com/uetnic/uetnic/fabric"
	"github.com/uetnic/uetnic/host/uet"
	"github.com/uetnic/uetnic/internal/device"
	"github.com/uetnic/uetnic/internal/fep"
	"github.com/uetnic/uetnic/sim"
)

const testJob = 7

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func expectText(t testing.TB, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("the error is %v; want one with %q", err, part)
		}
	}
}

func newSecret(t testing.TB) (secret uet.Secret, path string) {
	path = filepath.Join(t.TempDir(), "secret")
	must(t, uet.CreateSecret(path))
	secret, err := uet.ReadSecret(path)
	must(t, err)
	return secret, path
}

// A rig is simulated cards on a switch, and one loop that polls their programs.
type rig struct {
	t testing.TB
	*sim.Cluster
	cfg        sim.Config
	settings   settings // with which hosts start, unless a test changes theirs
	secretPath string
	hosts      []*host // nil for a card that is not open
	keyLog     bytes.Buffer
	frames     [][]byte
}

// A host is a program with a Node and one endpoint.
type host struct {
	*Node
	ip       netip.Addr
	endpoint *uet.Endpoint
	done     []uet.Completion
	asleep   bool // it does not poll
	logged   *test.Hook
}

type openLog struct{ io.Writer }

func (openLog) Close() error { return nil }

type openBus struct{ driver.Bus }

func (openBus) Close() error { return nil }

func newRig(t testing.TB, cards int, cfg sim.Config) *rig {
	r := &rig{t: t, cfg: cfg, hosts: make([]*host, cards)}
	r.settings = settings{job: testJob, tss: cfg.Protection == uet.TSS, keyLog: openLog{&r.keyLog}, packetLimit: cfg.PacketLimit}
	r.settings.secret, r.secretPath = newSecret(t)
	cfg.Seed, cfg.Tap = 1, func(_ time.Duration, frame []byte) { r.frames = append(r.frames, bytes.Clone(frame)) }
	var err error
	r.Cluster, err = sim.NewCluster(t.Context(), cards, cfg)
	must(t, err)
	for _, n := range r.Nodes {
		must(t, n.Close())
	}
	t.Cleanup(func() {
		for i := range r.hosts {
			r.stop(i)
		}
		must(t, r.Close())
	})
	return r
}

func (r *rig) start(i int) *host { return r.startWith(i, r.settings) }

func (r *rig) startWith(i int, s settings) *host {
	r.t.Helper()
	card := r.Nodes[i]
	n, err := start(s, func(cfg uet.Config) (*fep.Card, error) {
		if cfg.Network, cfg.Timing = r.cfg.Network, card.Timing(); !s.tss {
			cfg.Protection = uet.CRC
		}
		place := fep.FEP{IP: netip.PrefixFrom(card.IP, card.IP.BitLen()-16), MAC: card.MAC}
		return place.Start(&device.Device{Bus: openBus{card.Bus}}, cfg)
	})
	must(r.t, err)
	h := &host{Node: n, ip: card.IP}
	n.log, h.logged = test.NewNullLogger()
	h.endpoint, err = n.Card().OpenEndpoint(uet.EndpointConfig{JobID: n.JobID(), Rank: uint32(i)})
	must(r.t, err)
	r.hosts[i] = h
	return h
}

func (r *rig) stop(i int) {
	if h := r.hosts[i]; h != nil {
		r.hosts[i] = nil
		must(r.t, h.Close())
	}
}

// run polls until done, and reports whether that came within limit.
func (r *rig) run(limit time.Duration, done func() bool) bool {
	r.t.Helper()
	var batch [32]uet.Completion
	for deadline := r.Sim.Now() + limit; ; {
		before := r.Sim.Now()
		for _, h := range r.hosts {
			if h != nil && !h.asleep {
				must(r.t, h.Poll())
				n, err := h.endpoint.Poll(batch[:])
				must(r.t, err)
				h.done = append(h.done, batch[:n]...)
			}
		}
		if done() {
			return true
		}
		if r.Sim.Now() >= deadline {
			return false
		}
		wake := deadline
		for _, h := range r.hosts {
			if h != nil && !h.asleep {
				wake = min(wake, h.nextDue, h.nextLook)
			}
		}
		if r.Sim.Now() == before { // otherwise a card may have written while another was polled
			must(r.t, r.Sim.WaitAny(wake))
		}
	}
}

func (r *rig) pass(d time.Duration) { r.run(d, func() bool { return false }) }

func (r *rig) await(what string, limit time.Duration, done func() bool) {
	r.t.Helper()
	if !r.run(limit, done) {
		r.t.Fatalf("%s: not within %v", what, limit)
	}
}

// try calls Reach until it is ready or fails, or limit has passed.
func (r *rig) try(from *host, ip netip.Addr, limit time.Duration) (mac [6]byte, ready bool, err error) {
	r.run(limit, func() bool {
		mac, ready, err = from.Reach(ip)
		return ready || err != nil
	})
	return mac, ready, err
}

func (r *rig) connect(from, to *host, limit time.Duration) *uet.Peer {
	r.t.Helper()
	mac, ready, err := r.try(from, to.ip, limit)
	if !ready || mac != to.Card().MAC() {
		r.t.Fatalf("after up to %v, %v finds %v at %x, ready %v: %v", limit, from.ip, to.ip, mac, ready, err)
	}
	peer, err := from.endpoint.Connect(uet.Address{IP: to.ip, MAC: mac, PID: to.endpoint.Address().PID})
	must(r.t, err)
	return peer
}

// exchange sends messages, and checks that each arrives once.
func (r *rig) exchange(from *host, peer *uet.Peer, to *host, messages, size int) {
	r.t.Helper()
	from.done, to.done = nil, nil
	var got, want [][]byte
	for i := range messages {
		got, want = append(got, make([]byte, size)), append(want, bytes.Repeat([]byte{byte(i + 1)}, size))
		_, err := to.endpoint.Receive(uet.Receive{Data: got[i]})
		must(r.t, err)
		_, err = from.endpoint.Send(uet.Send{To: peer, Data: want[i]})
		must(r.t, err)
	}
	each := messages
	if from == to {
		each *= 2
	}
	r.await("the messages", 20*time.Millisecond, func() bool { return len(from.done) >= each && len(to.done) >= each })
	for _, c := range append(from.done, to.done...) {
		must(r.t, c.Err)
	}
	if len(from.done) != each || len(to.done) != each || !bytes.Equal(bytes.Join(got, nil), bytes.Join(want, nil)) {
		r.t.Fatalf("%d messages gave %d and %d completions, or other bytes", messages, len(from.done), len(to.done))
	}
}

// inject has a frame arrive at card i.
func (r *rig) inject(i int, frame []byte) {
	r.Nodes[i].In.Inject(fabric.Frame{Bytes: frame, At: fabric.TimeOf(r.Sim.Now())})
}

func (r *rig) count(h *host, counter string) uint64 {
	n, err := h.Card().Counter(counter)
	must(r.t, err)
	return n
}

// payloadOf returns the introduction in a frame of IPv4 without a VLAN tag, or nil.
func payloadOf(frame []byte) []byte {
	if len(frame) < 42 || binary.BigEndian.Uint16(frame[12:]) != 0x0800 || binary.BigEndian.Uint16(frame[36:]) != 4794 {
		return nil
	}
	return frame[42:]
}

// introductions returns those that card i has sent, as frames.
func (r *rig) introductions(i int) (frames [][]byte) {
	for _, f := range r.frames {
		if payloadOf(f) != nil && [6]byte(f[6:]) == r.Nodes[i].MAC {
			frames = append(frames, f)
		}
	}
	return frames
}
