package cosim

import (
	"bytes"
	"fmt"
	"testing"
	"time"

	"github.com/uetnic/uetnic/host/uet"
	"github.com/uetnic/uetnic/sim"
)

// A loopRig is an endpoint that is its own peer, and a region of its own.
type loopRig struct {
	*uet.Endpoint
	t      *testing.T
	self   *uet.Peer
	memory []byte
	key    uet.Key
}

func newLoopRig(t *testing.T, card *sim.Node, size int) *loopRig {
	t.Helper()
	e, err := card.OpenEndpoint(uet.EndpointConfig{JobID: 7})
	must(t, err)
	l := &loopRig{Endpoint: e, t: t, memory: make([]byte, size)}
	l.self, err = e.Connect(e.Address())
	must(t, err)
	region, err := e.Register(l.memory, uet.RemoteWrite|uet.RemoteRead)
	must(t, err)
	l.key = region.Key()
	l.write(nil)
	l.await(1)
	return l
}

func (l *loopRig) posted(_ int, err error) {
	l.t.Helper()
	must(l.t, err)
}

func (l *loopRig) write(data []byte) {
	l.t.Helper()
	l.posted(l.Write(uet.Write{To: l.self, Data: data, Key: l.key}))
}

// await waits for so many operations to succeed.
func (l *loopRig) await(operations int) {
	l.t.Helper()
	var done [1]uet.Completion
	for range operations {
		_, err := l.Wait(done[:], 5*time.Millisecond)
		must(l.t, err)
		must(l.t, done[0].Err)
	}
}

func (l *loopRig) expect(what string, got, want []byte) {
	l.t.Helper()
	if !bytes.Equal(got, want) {
		l.t.Fatalf("%s of %d bytes changed them", what, len(want))
	}
}

func TestCardReachesItself(t *testing.T) {
	for _, cfg := range []sim.Config{{Protection: uet.TSS}, {Protection: uet.CRC},
		{Protection: uet.TSS, IPv6: true, Network: uet.Network{VLAN: 5, MTU: 8192}, Hostile: true}} {
		t.Run(fmt.Sprintf("protection=%v,ipv6=%t", cfg.Protection, cfg.IPv6), func(t *testing.T) {
			cfg.Tap = func(at time.Duration, frame []byte) {
				t.Errorf("at %v a frame of %d bytes left the card", at, len(frame))
			}
			p := newPair(t, cfg)
			l := newLoopRig(t, p.A, 100_000)
			for _, size := range []int{1, 64, 65, 4097, 100_000} {
				data, read, received := random(size), make([]byte, size), make([]byte, size)
				l.write(data)
				l.await(1)
				l.expect("a write", l.memory[:size], data)
				l.posted(l.Read(uet.Read{From: l.self, Data: read, Key: l.key}))
				l.await(1)
				l.expect("a read", read, data)
				l.posted(l.Receive(uet.Receive{Data: received}))
				l.posted(l.Send(uet.Send{To: l.self, Data: data}))
				l.await(2)
				l.expect("a send", received, data)
			}
			if looped, err := p.A.Counter("tx_looped"); err != nil || looped < 3*100_000/8192 {
				t.Errorf("%d packets were looped, %v", looped, err)
			}
			expectCounters(t, p.A, map[string]int{"tx_frames": 0, "rx_frames": 0, "rx_bad_icv": 0, "rx_bad_crc": 0, "rx_key_miss": 0})
		})
	}
}

func TestLoopbackRunsAtTheLinksRate(t *testing.T) {
	p := newPair(t, sim.Config{})
	l, data := newLoopRig(t, p.A, mib), random(mib)
	start := p.A.Now()
	l.write(data)
	l.await(1)
	gbps := 8 * mib / float64((p.A.Now() - start).Nanoseconds())
	l.expect("a write", l.memory, data)
	if t.Logf("simulated: %.1f Gb/s", gbps); gbps < 0.9*linkGbps() {
		t.Errorf("a write to the card itself had %.1f Gb/s", gbps)
	}
	expectNoLoss(t, p.A)
}

func TestLoopbackBesideAFullLinkCostsItNoPacket(t *testing.T) {
	const size = mib
	p := newPair(t, sim.Config{})
	r, l := rigOn(t, p, size), newLoopRig(t, p.B, size)
	data, start := random(size + 1)[1:], p.A.Now()
	r.post(random(size), 0)
	l.write(data)
	must(t, r.await())
	ns := float64((p.A.Now() - start).Nanoseconds())
	looped := 0
	for looped < size && bytes.Equal(l.memory[looped:][:4*kib], data[looped:][:4*kib]) {
		looped += 4 * kib
	}
	gbps, loopGbps := 8*size/ns, 8*float64(looped)/ns
	if t.Logf("simulated: %.1f Gb/s from the link and %.1f from the loop", gbps, loopGbps); gbps < 0.45*linkGbps() || loopGbps < 0.05*linkGbps() {
		t.Errorf("the link brought %.1f Gb/s and the loop %.1f", gbps, loopGbps)
	}
	l.await(1)
	r.checkMemory()
	l.expect("a write", l.memory, data)
	expectNoLoss(t, p.A)
	expectNoLoss(t, p.B)
	expectCounters(t, p.B, map[string]int{"rx_overflow": 0, "rx_no_buffer": 0})
}
