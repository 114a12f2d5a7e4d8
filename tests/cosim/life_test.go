package cosim

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/uetnic/uetnic/driver"
	"github.com/uetnic/uetnic/fabric"
	"github.com/uetnic/uetnic/host/uet"
	"github.com/uetnic/uetnic/sim"
	"github.com/uetnic/uetnic/wire"
)

// expectCounts checks some of a card's counters.
func (r *rig) expectCounts(card *sim.Node, want map[string]uint64) {
	r.t.Helper()
	for name, n := range want {
		if got := r.count(card, name); got != n {
			r.t.Errorf("%s at %v is %d, want %d", name, card.IP, got, n)
		}
	}
}

// settle waits until every PDC must have ended, and checks that none is left on either card.
func (r *rig) settle() {
	r.t.Helper()
	timing := r.A.Timing()
	must(r.t, r.Sim.Sleep(timing.StaleTime()+timing.IdleTime))
	for _, card := range []*sim.Node{r.A, r.B} {
		r.expectCounts(card, map[string]uint64{"pdcs_closed": r.count(card, "pdcs_opened")})
		// Pending PDCs expire too, though they were never accepted.
		if accepted, ended := r.count(card, "pdcs_accepted"), r.count(card, "pdcs_released")+r.count(card, "pdcs_expired"); ended != accepted {
			r.t.Errorf("%v accepted %d PDCs and ended %d", card.IP, accepted, ended)
		}
	}
}

// holdNext takes the next frame off a channel, and returns a function that delivers it.
func (r *rig) holdNext(channel *fabric.Channel, drop bool) (deliver func()) {
	var held []byte
	channel.Filter = func(f *fabric.Frame) fabric.Verdict {
		held, channel.Filter = bytes.Clone(f.Bytes), nil
		return fabric.Verdict{Drop: drop}
	}
	return func() {
		if held == nil {
			r.t.Fatal("no frame was held")
		}
		channel.Inject(fabric.Frame{At: fabric.TimeOf(r.A.Now() + 2*us), Bytes: held})
		must(r.t, r.Sim.Sleep(20*us))
	}
}

func TestIdlePDCClosesAndReplaysChangeNothing(t *testing.T) {
	t.Parallel()
	r := newRig(t, sim.Config{}, 4*kib)
	timing := r.A.Timing()
	must(t, r.Sim.Sleep(timing.IdleTime-us))
	r.expectCounts(r.A, map[string]uint64{"closes_sent": 0})
	replayClose := r.holdNext(r.Link.AtoB, false)
	r.holdNext(r.Link.BtoA, true) // its ACK
	must(t, r.Sim.Sleep(4*timing.PacketLifetime()))
	r.expectCounts(r.A, map[string]uint64{"closes_sent": 2, "pdcs_closed": 1, "pdcs_failed": 0})
	r.expectCounts(r.B, map[string]uint64{"pdcs_released": 1})

	replaySyn := r.holdNext(r.Link.AtoB, false)
	r.post(random(64), 0)
	must(t, r.await())
	replayWrite := r.holdNext(r.Link.AtoB, false)
	r.post(random(63), 0)
	must(t, r.await())
	r.post(random(62), 0)
	must(t, r.await())
	replayClose()
	r.expectCounts(r.B, map[string]uint64{"pdcs_accepted": 2, "pdcs_released": 1})
	must(t, r.Sim.Sleep(2*timing.IdleTime))
	replayWrite()
	replaySyn()
	must(t, r.Sim.Sleep(4*timing.PacketLifetime()))
	r.checkMemory()
	r.expectCounts(r.B, map[string]uint64{"requests_received": 4, "pdcs_released": 2, "rx_stale": 3, "pdcs_accepted": 2, "pdcs_expired": 0})
}

func TestSurvivorReachesARestartedPeer(t *testing.T) {
	t.Parallel()
	const writes = 10
	r := newRig(t, sim.Config{Protection: uet.CRC}, 64*kib)
	onA := make([]byte, writes+1)
	regionOfA, err := r.a.Register(onA, uet.RemoteWrite)
	must(t, err)
	writeToA := func(offset int, value byte) {
		_, err := r.b.Write(uet.Write{To: r.b.Peer, Data: []byte{value}, Key: regionOfA.Key(), Offset: uint64(offset)})
		must(t, err)
	}
	awaitB := func() {
		var done [1]uet.Completion
		_, err := r.b.Wait(done[:], time.Millisecond)
		must(t, errors.Join(err, done[0].Err))
	}
	writeToA(0, 0xff)
	awaitB()
	deliverOld := r.holdNext(r.Link.BtoA, true)
	writeToA(writes, 0xee)
	must(t, r.Sim.Sleep(3*us))

	must(t, r.B.Close())
	r.B.Card, err = uet.Open(r.B.Bus, uet.Config{IP: r.B.IP, MAC: r.B.MAC, Protection: uet.CRC, Rand: rand.NewChaCha8([32]byte{1}),
		Timing: driver.Timing{LinkGbps: linkGbps()}})
	must(t, err)
	r.b.Endpoint, err = r.B.OpenEndpoint(uet.EndpointConfig{JobID: 1, Rank: 1})
	must(t, err)
	r.b.Peer, err = r.b.Connect(r.a.Address())
	must(t, err)
	r.region, err = r.b.Register(r.memory[guard:guard+64*kib], uet.RemoteWrite)
	must(t, err)

	for i := range writes {
		r.post(random(5000+i), 6000*i)
		writeToA(i, byte(1+i))
	}
	for range writes {
		must(t, r.await())
		awaitB()
	}
	deliverOld()
	r.checkMemory()
	if want := []byte{1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 0}; !bytes.Equal(onA, want) {
		t.Errorf("A holds %v, want %v", onA, want)
	}
	r.expectCounts(r.A, map[string]uint64{"pdcs_reopened": 1, "pdcs_failed": 0, "pdcs_expired": 1, "requests_received": 1 + writes})
	r.expectCounts(r.B, map[string]uint64{"requests_received": 2 * writes})
}

// With every ACK lost the initiator stays in SYN. If the target forgot the PDC meanwhile, it would execute the write again.
func TestSilentPeersPDCOutlastsItsRetries(t *testing.T) {
	t.Parallel()
	r := newRig(t, sim.Config{Protection: uet.CRC}, 64)
	must(t, r.Sim.Sleep(2*r.A.Timing().IdleTime))
	must(t, r.Link.BtoA.SetFaults(fabric.Faults{Loss: 1}))
	r.post(random(64), 0)
	if err := r.await(); !errors.Is(err, uet.ErrUnreachable) {
		t.Fatalf("got %v, want ErrUnreachable", err)
	}
	r.expectCounts(r.B, map[string]uint64{"requests_received": 2, "pdcs_expired": 0})
	r.settle()
	r.expectCounts(r.B, map[string]uint64{"pdcs_expired": 1})
}

// Writes come at all times around the moment at which their PDC closes.
func TestWritesRaceTheClose(t *testing.T) {
	t.Parallel()
	const writes = 100
	r := newRig(t, sim.Config{Core: narrowCore(), Timing: driver.Timing{IdleTime: us}, Faults: fabric.Faults{Loss: 0.05, Dup: 0.05, Reorder: 0.05}}, 64)
	pause, gaps := r.A.Timing().PacketLifetime(), rand.New(rand.NewPCG(seed, 0))
	for i := range writes {
		must(t, r.Sim.Sleep(pause+time.Duration(gaps.Int64N(int64(pause)))))
		r.post(fmt.Append(nil, i), 0)
		must(t, r.await())
		r.checkMemory()
	}
	r.settle()
	r.expectCounts(r.B, map[string]uint64{"requests_received": writes + 1})
	if opened := r.count(r.A, "pdcs_opened"); opened < writes/10 || opened > writes*9/10 {
		t.Errorf("%d writes opened %d PDCs, so they did not meet the close", writes, opened)
	}
}

func TestCloseTakesTheNextPSN(t *testing.T) {
	t.Parallel()
	r := newRig(t, sim.Config{}, 64)
	var sent []any
	r.Link.AtoB.Filter = func(f *fabric.Frame) fabric.Verdict {
		sent = append(sent, r.open(f).PDS)
		return fabric.Verdict{}
	}
	r.post(random(64), 0)
	must(t, r.await())
	must(t, r.Sim.Sleep(2*r.A.Timing().IdleTime))
	if len(sent) != 2 {
		t.Fatalf("%d frames, want a write and a Close", len(sent))
	}
	last, _ := sent[0].(*wire.Request)
	got, _ := sent[1].(*wire.Control)
	want := wire.Control{Type: wire.TypeControl, CtlType: wire.CtlCloseCommand, AR: true, PSN: last.PSN + 1, SPDCID: last.SPDCID, DPDCID: last.DPDCID}
	if got == nil || *got != want {
		t.Errorf("got %+v, want %+v", sent[1], want)
	}
}
