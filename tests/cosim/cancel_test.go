package cosim

import (
	"errors"
	"testing"

	"github.com/uetnic/uetnic/fabric"
	"github.com/uetnic/uetnic/host/uet"
	"github.com/uetnic/uetnic/sim"
)

// cancelUnheard closes A's peer with writes that B never gets, and connects a new one. The link stays dead.
func (r *rig) cancelUnheard(writes int) {
	r.t.Helper()
	must(r.t, r.Link.AtoB.SetFaults(fabric.Faults{Loss: 1}))
	data := random(4 * kib)
	from, err := r.a.Register(data, uet.Source)
	must(r.t, err)
	for range writes {
		_, err = r.a.Write(uet.Write{To: r.a.Peer, Data: data, From: from, Key: r.region.Key()})
		must(r.t, err)
	}
	must(r.t, r.Sim.Sleep(5*us))
	must(r.t, r.a.Peer.Close())
	for range writes {
		if err := r.await(); !errors.Is(err, uet.ErrCancelled) {
			r.t.Fatalf("got %v, want ErrCancelled", err)
		}
	}
	r.a.Peer, err = r.a.Connect(r.b.Address())
	must(r.t, err)
}

// With four PDCs the target soon runs out, and the initiator's numbers come round.
func TestCancelledPDCsHoldUpNoLaterOne(t *testing.T) {
	t.Parallel()
	const rounds = 9
	for name, protection := range map[string]uet.Protection{"sealed": uet.TSS, "in clear": uet.CRC} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := newRig(t, sim.Config{Core: narrowCore(), Protection: protection}, 4*kib)
			pause := r.A.Timing().PacketLifetime()
			for round := range rounds {
				r.cancelUnheard(30) // more than the window, so some never leave
				if round == 0 {
					// Both its Closes are lost, so the target keeps this one until its number comes again.
					must(t, r.Sim.Sleep(5*pause))
					r.expectCounts(r.A, map[string]uint64{"closes_sent": 2, "pdcs_closed": 1})
				}
				must(t, r.Link.AtoB.SetFaults(fabric.Faults{}))
				start := r.A.Now()
				r.post(random(100+round), 0)
				must(t, r.await())
				if took := r.A.Now() - start; took > 4*pause {
					t.Fatalf("the write after cancel %d took %v", round, took)
				}
				r.checkMemory()
			}
			must(t, r.Sim.Sleep(3*pause))
			r.expectCounts(r.A, map[string]uint64{"closes_sent": rounds + 1, "pdcs_closed": rounds})
			r.expectCounts(r.B, map[string]uint64{"pdcs_released": rounds - 1, "pdcs_expired": 1, "requests_received": rounds + 1})
		})
	}
}
