package responder

import (
	"slices"
	"testing"

	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hw/abi"
)

func fullRig(t *testing.T) *rig { return newRig(t, params(512, true)) }

// with is a packet on PDC 1, changed.
func (r *rig) with(change func(k *packet)) packet {
	k := r.anyPacket(1)
	change(&k)
	return k
}

func acked(k *packet)    { k.due = true }
func fetch(k *packet)    { k.atomic, k.fetches, k.stores, k.due = true, true, true, true }
func message(k *packet)  { k.carries, k.posts = true, true }
func rudiRead(k *packet) { k.mode, k.known, k.reads = abi.ModeRUDI, false, true }

func TestLatencyAndRate(t *testing.T) {
	for p, latency := range map[arch.Params]int{params(512, true): 6, params(128, false): 5} {
		r := newRig(t, p)
		const n = 200
		for range n {
			r.send(r.with(func(k *packet) { message(k); k.due, k.tells = true, true }))
		}
		r.finish()
		if got := r.answers.Cycles[0] - r.placed.Cycles[0]; got != latency {
			t.Errorf("an ACK left %d cycles after its placement, want %d", got, latency)
		}
		if took := r.notes.Cycles[2*n-1] - r.notes.Cycles[0]; took > 3*n {
			t.Errorf("%d packets with two events each took %d cycles", n, took)
		}
	}
}

func TestAtomicsOverlapAndHoldBackLaterAcks(t *testing.T) {
	r := fullRig(t)
	r.outcomes.Idle = 1
	r.send(r.with(acked))
	for range 40 {
		r.send(r.with(fetch))
	}
	r.send(r.with(acked))
	r.Step(200)
	if len(r.atomics.Items) != 32 || len(r.answers.Items) != 1 {
		t.Errorf("before any outcome, %d atomics began and %d ACKs left; want 32 and 1", len(r.atomics.Items), len(r.answers.Items))
	}
	r.outcomes.Idle = 0
	r.finish()
}

func TestOneSuitableAckAsksForAClose(t *testing.T) {
	r := fullRig(t)
	r.Set("scarce", values{"": true})
	r.Step(1)
	r.Set("scarce", values{})
	r.wantsClose = true
	for _, unsuitable := range []func(k *packet){
		func(k *packet) { k.holding = true },
		func(k *packet) { k.bare = true },
		func(k *packet) { k.homeward = true },
		func(k *packet) { k.mode = abi.ModeRUDI },
		func(k *packet) { k.pdc, k.writes, k.failed = 2, true, true },
	} {
		r.send(r.with(func(k *packet) { acked(k); unsuitable(k) }))
	}
	r.finish()
	r.count("closes_asked", 0)
	r.send(r.with(acked), r.with(acked))
	r.finish()
	r.count("closes_asked", 1)
}

func TestAStalledLinkCostsAnswersButHoldsNoPacket(t *testing.T) {
	r := fullRig(t)
	r.answers.Stall, r.loads.Stall = 1, 1
	const n, answers, reads = 300, 64 + 2, 256 + 2
	for range n {
		r.send(r.with(acked), r.with(rudiRead))
	}
	r.Until(2*n*arch.PacketCycles, "all packets to settle", func() bool { return *r.settled == 2*n })
	r.answers.Stall, r.loads.Stall = 0, 0
	r.want.answers, r.want.packets = r.want.answers[:answers], r.want.packets[:reads]
	r.finish()
	r.count("answers_dropped", 2*n-answers-reads)
	r.store(abi.TableRegion, 0, nil)
	r.Step(20)
	if r.loading() {
		t.Error("the fence waits for reads that were dropped")
	}
}

func TestReadDataFlowsWithoutGaps(t *testing.T) {
	r := fullRig(t)
	const n, beats = 10, 65
	for range n {
		r.send(r.with(func(k *packet) { rudiRead(k); k.length = 4096 }))
	}
	r.finish()
	for i, at := range slices.Collect(slices.Chunk(r.beats.Cycles, beats)) {
		if at[beats-1]-at[0] != beats-1 || at[0] < r.leaving.Cycles[i] || at[0] > r.beats.Cycles[0]+i*(beats+1) {
			t.Errorf("packet %d was announced in cycle %d, and its beats came in %v", i, r.leaving.Cycles[i], at)
		}
	}
}

func TestEveryPDCMayEndAtOnce(t *testing.T) {
	r := fullRig(t)
	place := r.keep(r.with(func(k *packet) { k.reads = true }))
	for pdc := range r.p.PDCs {
		r.ended.Send(values{"": pdc})
	}
	r.Step(100)
	place()
	r.finish()
	want := []values{{"ends": false}}
	for pdc := range r.p.PDCs {
		want = append(want, values{"ends": true, "pdc": pdc})
	}
	compare(t, "duty", r.duties.Items, want)
}

func TestAFailedEventWriteIsNotCounted(t *testing.T) {
	r := fullRig(t)
	r.notes.OnItem = func(values) { r.noted.Send(values{"failed": len(r.notes.Items) == 2}) }
	r.send(r.with(message), r.with(message), r.with(message))
	r.failedNotes = 1
	r.finish()
}

func TestTheFenceWaitsForAllThatOlderPacketsCause(t *testing.T) {
	for name, c := range map[string]struct {
		packet func(k *packet)
		stall  func(r *rig) *float64
	}{
		"placement": {acked, func(r *rig) *float64 { return &r.placed.Idle }},
		"atomic":    {fetch, func(r *rig) *float64 { return &r.outcomes.Idle }},
		"event":     {message, func(r *rig) *float64 { return &r.noted.Idle }},
		"progress":  {func(k *packet) { k.tells = true }, func(r *rig) *float64 { return &r.noted.Idle }},
		"read":      {rudiRead, func(r *rig) *float64 { return &r.loaded.Idle }},
	} {
		t.Run(name, func(t *testing.T) {
			r := fullRig(t)
			*c.stall(r) = 1
			r.store(abi.TableRegion, 0, nil)
			r.Step(4)
			place := r.keep(r.with(c.packet)) // admission may not have heard of the store
			for i := range 200 {
				if r.Step(1); !r.loading() {
					t.Fatalf("loading fell after %d cycles", i)
				}
				if i == 50 {
					place()
				}
			}
			later := r.keep(r.with(c.packet))
			*c.stall(r) = 0
			r.Until(20, "loading to fall, whatever later packets do", func() bool { return !r.loading() })
			r.store(abi.TableRoute, 0, nil)
			if r.Step(8); r.loading() {
				t.Error("a store to a route waits for packets")
			}
			later()
			r.finish()
		})
	}
}

func TestResetForgetsBrokenPDCsAndEndpoints(t *testing.T) {
	r := fullRig(t)
	r.send(r.with(func(k *packet) { k.writes, k.failed = true, true }))
	r.finish()
	r.Reset()
	clear(r.broken)
	clear(r.rings)
	r.send(r.with(func(k *packet) { message(k); acked(k) }))
	r.finish()
}
