package uet_test

import (
	"runtime/debug"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/uetnic/uetnic/host/uet"
	"github.com/uetnic/uetnic/sim"
)

func TestLargeSendsTakeTurnsAtTheLastRoute(t *testing.T) {
	r := newRig(t, sim.Config{Seed: 1}, uet.EndpointConfig{Depth: 16})
	for range r.B.Info().Routes - 2 {
		r.connect(r.b, r.a)
	}
	want, sides := pattern(uet.DefaultEagerLimit+1), []*side{r.b}
	var got [4][]byte
	for i := range got {
		s, options := new(side), [][]uet.Option{nil, {uet.Deferrable()}}[i%2]
		var err error
		s.Endpoint, err = r.A.OpenEndpoint(uet.EndpointConfig{Depth: 16})
		must(t, err)
		sides, got[i] = append(sides, s), make([]byte, len(want))
		r.posted(s.Send(uet.Send{To: r.connect(s, r.b, options...), Data: want}))
		r.posted(r.b.Receive(uet.Receive{Data: got[i]}))
	}
	r.until(func() bool { return len(r.b.done) == len(got) }, sides...)
	for i, c := range r.b.done {
		must(t, c.Err)
		expectBytes(t, "a message", got[i], want)
	}
	for _, s := range sides[1:] {
		r.until(func() bool { return len(s.done) > 0 }, sides...)
		must(t, s.done[0].Err)
	}
}

// A caller that survives faults in its buffers, as the libfabric provider does, counts on Close to stop the card.
func TestCloseStopsTheCardAlthoughABufferFaults(t *testing.T) {
	r := newRig(t, sim.Config{Seed: 1}, uet.EndpointConfig{})
	region, err := r.b.Register(pattern(2), uet.RemoteRead)
	must(t, err)
	hole, err := unix.Mmap(-1, 0, 2, unix.PROT_NONE, unix.MAP_PRIVATE|unix.MAP_ANONYMOUS)
	must(t, err)
	defer func() { must(t, unix.Munmap(hole)) }()
	r.posted(r.a.Read(uet.Read{From: r.a.Peer, List: [][]byte{hole[:1], hole[1:]}, Key: region.Key()}))
	must(t, r.Sim.Sleep(50*time.Microsecond))
	func() {
		defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
		defer func() { expect(t, "a fault", recover() != nil, true) }()
		_ = r.A.Close() // it does not return
	}()
	_, err = r.A.OpenEndpoint(uet.EndpointConfig{})
	expectIs(t, err, uet.ErrClosed)
}
