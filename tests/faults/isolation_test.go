package faults

import (
	"testing"
	"time"

	"github.com/uetnic/uetnic/driver"
	"github.com/uetnic/uetnic/fabric"
	"github.com/uetnic/uetnic/host/uet"
	"github.com/uetnic/uetnic/sim"
)

// goodput moves so many bytes, half as writes and half as sends, and returns their rate in Gb/s.
func (b *bench) goodput(from, to *end, bytes int) float64 {
	b.Helper()
	const size = 16 * kib
	data, got := pattern(bytes, 0), blank(bytes)
	source, into := b.register(from, data, uet.Source), b.register(to, got, uet.RemoteWrite)
	var writes []uet.Write
	var sends []uet.Send
	for at := 0; at < bytes/2; at += size {
		writes = append(writes, uet.Write{To: from.peer, Data: data[at:][:size], From: source, Key: into.Key(), Offset: uint64(at)})
		sends = append(sends, uet.Send{To: from.peer, Data: data[bytes/2+at:][:size], From: source})
		b.posted(to.Receive(uet.Receive{Data: got[bytes/2+at:][:size], Into: into}))
	}
	start := b.sim.Now()
	postAll(b, from.Write, writes)
	postAll(b, from.Send, sends)
	b.succeed(from, len(writes)+len(sends))
	b.succeed(to, len(sends))
	gbps := float64(8*bytes) / float64((b.sim.Now() - start).Nanoseconds())
	expectBytes(b, "the bystander's data", got, data)
	must(b, source.Deregister())
	must(b, into.Deregister())
	return gbps
}

func expectShare(t *testing.T, when string, gbps, alone, share float64) {
	t.Helper()
	t.Logf("simulated: %.1f Gb/s %s, %.1f alone", gbps, when, alone)
	if gbps < share*alone {
		t.Errorf("%s the bystander kept less than %.0f%% of its goodput", when, 100*share)
	}
}

// A flood is what one sender posts: in turn a small send, one of three packets, a write with immediate data and a rendezvous.
type flood struct {
	*end
	sent     [][]byte // by number, which is also each one's immediate data
	received [][]byte
}

func (b *bench) flood(from, to *end, rounds int) *flood {
	f := &flood{end: from}
	for i := range 4 * rounds {
		size, n := []int{8, 2*mtu + 1, mtu + 1, 5 * mtu}[i%4], uint64(i)
		data, got := pattern(size, 100*len(b.ends)+i), blank(size)
		f.sent, f.received = append(f.sent, data), append(f.received, got)
		if i%4 == 2 {
			key := b.register(to, got, uet.RemoteWrite).Key()
			b.posted(from.Write(uet.Write{To: from.peer, Data: data, Key: key, Immediate: n, Flags: uet.WithImmediate, Context: n}))
			continue
		}
		b.posted(to.Receive(uet.Receive{Data: got, Rank: uint32(len(b.ends) - 1), Flags: uet.FromRank, Context: n}))
		b.posted(from.Send(uet.Send{To: from.peer, Data: data, Immediate: n, Flags: uet.WithImmediate, Context: n}))
	}
	return f
}

func TestAReceiverThatStopsPollingLosesNothingAndStallsNobody(t *testing.T) {
	stopPolling(t, impatient, 3*impatient.StaleTime(), mib/2)
}

func stopPolling(t *testing.T, timing driver.Timing, pause time.Duration, bystanding int) {
	const rounds = 8
	r := newRig(t, sim.Config{Timing: timing})
	r.deliver(r.a, r.b, nil)
	alone := r.goodput(r.a, r.b, bystanding)

	sleeper := r.open(r.B.Card, uet.EndpointConfig{InboxEvents: 32, InboxBytes: 64 * kib})
	sleeper.asleep = true
	floods := map[uint32]*flood{}
	for _, mode := range []uet.Mode{uet.RUD, uet.ROD, uet.RUD, uet.ROD} {
		sender := r.open(r.A.Card, uet.EndpointConfig{Depth: 64})
		r.join(sender, sleeper, uet.Delivery(mode))
		floods[uint32(len(r.ends)-1)] = r.flood(sender, sleeper, rounds)
	}
	r.pass(100 * us)
	expectShare(t, "as the pause begins", r.goodput(r.a, r.b, bystanding), alone, 0.9)
	r.pass(pause)
	r.deliver(r.a, r.b, nil) // its PDC has closed meanwhile
	expectShare(t, "at its end", r.goodput(r.a, r.b, bystanding), alone, 0.9)
	for rank, f := range floods {
		if len(f.done) >= 2*rounds {
			t.Errorf("rank %d was not held off: %d operations have ended", rank, len(f.done))
		}
	}

	sleeper.asleep = false
	arrived, lastWrite := map[uint32][]uet.Completion{}, map[uint32]uint64{}
	for _, c := range r.succeed(sleeper, len(floods)*4*rounds) {
		if c.Kind == uet.KindRemoteWrite {
			if c.Immediate <= lastWrite[c.Rank] {
				t.Errorf("write %d of rank %d came after %d", c.Immediate, c.Rank, lastWrite[c.Rank])
			}
			c.Context, lastWrite[c.Rank] = c.Immediate, c.Immediate
		}
		expect(t, "the message that a receive took", c.Immediate, c.Context)
		arrived[c.Rank] = append(arrived[c.Rank], c)
	}
	for rank, f := range floods {
		expectEachOnce(t, r.succeed(f.end, 4*rounds))
		expectEachOnce(t, arrived[rank])
		for i := range f.sent {
			expectBytes(t, "a message", f.received[i], f.sent[i])
		}
	}
	r.expectQuiet()
}

func TestADeadPeerFailsOnlyItsOwnOperationsInTheStatedTime(t *testing.T) {
	for name, reads := range map[string]struct{ size, writes int }{
		"with packets in flight": {256 * kib, 4},
		"owing only read data":   {16 * kib, 0},
	} {
		t.Run(name, func(t *testing.T) {
			cluster, err := sim.NewCluster(t.Context(), 3, sim.Config{Seed: seed, Serial: true, Timing: impatient})
			must(t, err)
			t.Cleanup(func() { must(t, cluster.Close()) })
			b := &bench{T: t, sim: cluster.Sim, clock: cluster.Nodes[0].Bus}
			for _, node := range cluster.Nodes {
				b.open(node.Card, uet.EndpointConfig{})
			}
			survivor, living, dying := b.ends[0], b.ends[1], b.ends[2]
			b.join(survivor, dying)
			b.deliver(survivor, dying, nil)
			toDead, key := survivor.peer, b.register(dying, blank(256*kib), uet.RemoteRead|uet.RemoteWrite).Key()
			b.join(survivor, living)
			b.deliver(survivor, living, nil)
			alone := b.goodput(survivor, living, mib/4)

			// Of the read data, only the first packet leaves. Then the ACKs stop too.
			node, packets := cluster.Nodes[2], 0
			node.Out.Filter = func(f *fabric.Frame) fabric.Verdict {
				if len(f.Bytes) > mtu {
					packets++
				}
				return fabric.Verdict{Drop: len(f.Bytes) > mtu && packets > 1}
			}
			b.posted(survivor.Read(uet.Read{From: toDead, Data: blank(reads.size), Key: key}))
			b.pass(10 * us)
			expect(t, "the read is in progress", packets > 1 && len(survivor.done) == 0, true)
			must(t, node.In.SetFaults(fabric.Faults{Loss: 1}))
			must(t, node.Out.SetFaults(fabric.Faults{Loss: 1}))
			must(t, node.Close())
			dying.asleep = true
			died := b.sim.Now()
			for i := range uint64(reads.writes) {
				b.posted(survivor.Write(uet.Write{To: toDead, Data: blank(256 * kib), Key: key, Context: 1 + 2*i}))
				b.posted(survivor.Atomic(uet.Atomic{To: toDead, Op: uet.Sum, Type: uet.Uint64, Key: key, Flags: uet.Fetch, Context: 2 + 2*i}))
			}

			b.pass(100 * us)
			expectShare(t, "while it retries", b.goodput(survivor, living, mib/4), alone, 0.9)
			timing, doomed := survivor.Card().Timing(), 1+2*reads.writes
			b.poll(3*timing.StaleTime(), func() bool { return len(survivor.done) >= doomed })
			took := b.sim.Now() - died
			if t.Logf("simulated: %d operations ended in %v", len(survivor.done), took); took > timing.GiveUpTime() {
				t.Errorf("that is longer than the stated %v", timing.GiveUpTime())
			}
			failed := b.take(survivor, doomed)
			expectEachOnce(t, failed)
			for _, c := range failed {
				expectIs(t, c.Kind.String(), c.Err, uet.ErrUnreachable)
			}
			b.deliver(survivor, living, nil) // its PDC has closed meanwhile
			expectShare(t, "afterwards", b.goodput(survivor, living, mib/4), alone, 0.99)
			b.expectQuiet()
		})
	}
}
