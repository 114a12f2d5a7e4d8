package uet_test

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"runtime"
	"slices"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/uetnic/uetnic/fabric"
	"github.com/uetnic/uetnic/host/uet"
	"github.com/uetnic/uetnic/sim"
	"github.com/uetnic/uetnic/wire"
)

// newPair checks in the end that no mapping is left.
func newPair(t *testing.T, cfg sim.Config) *sim.Pair {
	t.Helper()
	p, err := sim.NewPair(t.Context(), cfg)
	must(t, err)
	t.Cleanup(func() {
		must(t, p.Close())
		if n := p.A.Bus.Stats().Mappings + p.B.Bus.Stats().Mappings; n != 0 {
			t.Errorf("%d mappings are left", n)
		}
	})
	return p
}

func connected(t *testing.T, depth int) (p *sim.Pair, a, b sim.End) {
	t.Helper()
	p = newPair(t, sim.Config{Seed: 1})
	a, b, err := p.Connect(depth)
	must(t, err)
	return p, a, b
}

func register(t *testing.T, e sim.End, mem []byte, access uet.Access) *uet.Region {
	t.Helper()
	r, err := e.Register(mem, access)
	must(t, err)
	return r
}

// write posts w to e's peer and returns how it ended.
func write(t *testing.T, e sim.End, w uet.Write) error {
	t.Helper()
	w.To = e.Peer
	_, err := e.Write(w)
	must(t, err)
	var done [1]uet.Completion
	_, err = e.Wait(done[:], 2*e.Card().Timing().GiveUpTime())
	must(t, err)
	return done[0].Err
}

func mmap(t *testing.T, size int) []byte {
	t.Helper()
	mem, err := unix.Mmap(-1, 0, size, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANONYMOUS)
	must(t, err)
	t.Cleanup(func() { must(t, unix.Munmap(mem)) })
	return mem
}

func TestWritesFromReadOnlyMemory(t *testing.T) {
	source, target := mmap(t, 3*4096), mmap(t, 3*4096)
	_, _ = rand.NewChaCha8([32]byte{1}).Read(source)
	must(t, unix.Mprotect(source, unix.PROT_READ))
	_, a, b := connected(t, 0)
	from, to := register(t, a, source, uet.Source), register(t, b, target, uet.RemoteWrite)
	_, err := a.Register(source, uet.RemoteWrite)
	expectIs(t, err, syscall.EFAULT)

	for _, n := range []int{0, 1, 64, 65, 4097} {
		clear(target)
		must(t, write(t, a, uet.Write{Data: source[4095:][:n], From: from, Key: to.Key(), Offset: 3}))
		if want := slices.Concat(make([]byte, 3), source[4095:][:n], make([]byte, len(target)-3-n)); !bytes.Equal(target, want) {
			t.Errorf("a write of %d bytes left the wrong memory", n)
		}
	}
}

func TestSmallGoBuffersAmongFreedOnes(t *testing.T) {
	_, a, b := connected(t, 0)
	var all, kept [][]byte
	for i := range 5000 {
		if all = append(all, make([]byte, 100)); i%500 == 7 {
			kept = append(kept, all[i])
		}
	}
	clear(all)
	runtime.GC()
	for _, mem := range kept {
		key := register(t, b, mem, uet.RemoteWrite).Key()
		runtime.GC() // fatal if anything points at a freed neighbour
		must(t, write(t, a, uet.Write{Data: []byte{1}, Key: key, Offset: 99}))
		if mem[99] != 1 {
			t.Error("the write did not land")
		}
	}
}

func TestAnEmptyRegionTakesAnEmptyWrite(t *testing.T) {
	_, a, b := connected(t, 0)
	must(t, write(t, a, uet.Write{Key: register(t, b, nil, uet.RemoteWrite).Key()}))
}

func TestARegionOutlivesItsNeighbourAndRefusalsAreTyped(t *testing.T) {
	mem := mmap(t, 3*4096)
	_, a, b := connected(t, 0)
	first, second := register(t, b, mem[:6000], uet.RemoteWrite), register(t, b, mem[5000:12000], uet.RemoteWrite)
	must(t, first.Deregister())
	for code, w := range map[wire.ReturnCode]uet.Write{
		wire.RCBadMKey: {Data: []byte("stale"), Key: first.Key()},
		wire.RCBadAddr: {Data: []byte("beyond"), Key: second.Key(), Offset: 6995},
	} {
		err := write(t, a, w)
		expectIs(t, err, uet.ErrRefused)
		if e, ok := errors.AsType[*uet.OpError](err); !ok || e.ReturnCode != code || e.To != b.Address() {
			t.Errorf("got %v, want %v", err, code)
		}
	}
	must(t, write(t, a, uet.Write{Data: []byte("fresh"), Key: second.Key()}))
	if want := slices.Concat(make([]byte, 5000), []byte("fresh"), make([]byte, len(mem)-5005)); !bytes.Equal(mem, want) {
		t.Error("the memory holds more or less than the one good write")
	}
}

func TestAFullEndpointSaysTryAgain(t *testing.T) {
	mem := mmap(t, 4096)
	_, a, b := connected(t, 16)
	from, to := register(t, a, mem[:100], uet.Source), register(t, b, mem[100:], uet.RemoteWrite)
	var writes []uet.Write
	for tag := range uint64(100) {
		writes = append(writes, uet.Write{To: a.Peer, Data: mem[:100], From: from, Key: to.Key(), Context: tag})
	}
	n, err := a.Write(writes...)
	if n != 16 || !errors.Is(err, uet.ErrAgain) {
		t.Fatalf("posted %d: %v", n, err)
	}
	expectIs(t, from.Deregister(), uet.ErrBusy)
	done := make([]uet.Completion, 5)
	_, err = a.Wait(done, 100*time.Nanosecond)
	expectIs(t, err, uet.ErrDeadline)

	tags := map[uint64]int{}
	for writes = writes[n:]; a.InFlight() > 0; writes = writes[n:] {
		got, err := a.Wait(done, time.Millisecond)
		must(t, err)
		for _, c := range done[:got] {
			must(t, c.Err)
			tags[c.Context]++
		}
		if n, err = a.Write(writes...); !errors.Is(err, uet.ErrAgain) {
			must(t, err)
		}
	}
	for tag := range uint64(100) {
		if tags[tag] != 1 {
			t.Errorf("write %d completed %d times", tag, tags[tag])
		}
	}
	must(t, a.Close())
	_, err = a.Write(uet.Write{To: a.Peer})
	expectIs(t, err, uet.ErrClosed)
}

func TestADeadLinkFailsTheWriteAndANewPeerRecovers(t *testing.T) {
	p, a, b := connected(t, 0)
	w := uet.Write{Key: register(t, b, nil, uet.RemoteWrite).Key()}
	must(t, p.Link.AtoB.SetFaults(fabric.Faults{Loss: 1}))
	expectIs(t, write(t, a, w), uet.ErrUnreachable)
	must(t, p.Link.AtoB.SetFaults(fabric.Faults{}))
	must(t, a.Peer.Close())
	var err error
	a.Peer, err = a.Connect(b.Address())
	must(t, err)
	must(t, write(t, a, w))
}

func TestConnectRefusesWhatCouldNeverSend(t *testing.T) {
	_, a, b := connected(t, 0)
	for want, limit := range map[string]uet.Option{
		"window is 0": uet.Window(0), "rate limit of 0": uet.RateLimit(0), "rate limit is 400": uet.RateLimit(400),
		"delivery mode 4": uet.Delivery(4), "replay of RUDI": uet.Delivery(uet.RUDI), "replay of UUD": uet.Delivery(uet.UUD),
	} {
		_, err := a.Connect(b.Address(), limit)
		expectText(t, err, want)
	}
	_, err := a.Connect(uet.Address{})
	expectText(t, err, "IPv4 address")
	must(t, write(t, a, uet.Write{Key: register(t, b, nil, uet.RemoteWrite).Key()}))
}
