package uet_test

import (
	"slices"
	"testing"

	"github.com/uetnic/uetnic/driver"
	"github.com/uetnic/uetnic/host/uet"
	"github.com/uetnic/uetnic/sim"
)

func TestAClaimedMessageWaitsForItsOwnReceive(t *testing.T) {
	r := newRig(t, rough, uet.EndpointConfig{})
	sizes := []int{30000, 5000, 8, 20000}
	for _, size := range sizes {
		r.posted(r.a.Send(uet.Send{To: r.a.Peer, Data: pattern(size), Tag: 5, Immediate: 9, Flags: uet.Tagged | uet.WithImmediate}))
	}
	r.until(func() bool { return r.b.Stats().Unexpected == len(sizes) })
	want := uet.Receive{Tag: 4, Ignore: 1, Flags: uet.Tagged, Source: r.A.IP, Context: 3}
	for _, miss := range []uet.Receive{{}, {Tag: 4, Flags: uet.Tagged}, {Tag: 5, Flags: uet.Tagged, Source: r.B.IP}} {
		_, found := r.b.Peek(miss)
		_, claim := r.b.Claim(miss)
		expect(t, "found by a pattern that does not match", found || claim != 0, false)
	}
	var claims []uet.Claim
	for _, size := range sizes[:2] {
		described := uet.Completion{
			Context: 3, Kind: uet.KindReceive, Length: size, Flags: uet.Tagged | uet.WithImmediate, Source: r.A.IP, Rank: 10, Tag: 5, Immediate: 9,
		}
		peeked, _ := r.b.Peek(want)
		claimed, claim := r.b.Claim(want)
		expect(t, "peeked and claimed", [2]uet.Completion{peeked, claimed}, [2]uet.Completion{described, described})
		claims = append(claims, claim)
	}
	// The sender asks after its large sends meanwhile.
	for range 3 {
		must(t, r.Sim.Sleep(r.A.Timing().StaleTime()))
		for range 4 {
			r.until(func() bool { return true })
			must(t, r.Sim.Sleep(r.A.Timing().PacketLifetime()/4))
		}
	}
	buffers := [][]byte{make([]byte, 30000), make([]byte, 5000), make([]byte, 8), make([]byte, 20000)}
	for _, i := range []int{2, 1, 3, 0} {
		if want.Data, want.Claim = buffers[i], 0; i < len(claims) {
			want.Claim = claims[i]
		}
		r.posted(r.b.Receive(want))
	}
	if _, err := r.b.Receive(want); err == nil {
		t.Error("a claim served twice")
	}
	r.succeed(len(sizes), len(sizes))
	for i, size := range sizes {
		expectBytes(t, "message", buffers[i], pattern(size))
	}
	expect(t, "stats", r.b.Stats(), uet.Stats{})
}

func TestOneBufferTakesManyMessages(t *testing.T) {
	sizes, offsets := []int{3, 0, 20001, 5000, 100}, []int{0, 8, 16, 20024, 25024}
	for _, late := range []bool{false, true} {
		r := newRig(t, rough, uet.EndpointConfig{})
		for _, size := range append(sizes, 7) {
			r.posted(r.a.Send(uet.Send{To: r.a.Peer, Data: pattern(size)}))
		}
		r.until(func() bool { return !late || r.b.Stats().Unexpected == len(sizes)+1 })
		shelf, next := make([]byte, 25128+63), make([]byte, 7)
		r.posted(r.b.Receive(uet.Receive{Data: shelf, MinFree: 64, Flags: uet.Many, Context: 1}, uet.Receive{Data: next, Context: 2}))
		_, got := r.succeed(len(sizes)+1, len(sizes)+2)
		got = slices.DeleteFunc(got, func(c uet.Completion) bool { return c.Context == 2 })
		expect(t, "the last completion", got[len(sizes)], uet.Completion{Context: 1, Kind: uet.KindReceive, Flags: uet.Many})
		slices.SortFunc(got[:len(sizes)], func(a, b uet.Completion) int { return a.Offset - b.Offset })
		for i, size := range sizes {
			expect(t, "completion", got[i], uet.Completion{Context: 1, Kind: uet.KindReceive, Length: size, Offset: offsets[i], Source: r.A.IP, Rank: 10})
			expectBytes(t, "message", shelf[offsets[i]:][:size], pattern(size))
		}
		expectBytes(t, "the message after those", next, pattern(7))
		expect(t, "stats", r.b.Stats(), uet.Stats{})
	}
}

func TestABufferForManyComesBackAfterItsMessages(t *testing.T) {
	for _, closed := range []bool{false, true} {
		r := newRig(t, sim.Config{Seed: 1}, uet.EndpointConfig{})
		r.posted(r.b.Receive(uet.Receive{Data: make([]byte, 1<<17), Flags: uet.Many, Context: 1}))
		r.posted(r.a.Send(uet.Send{To: r.a.Peer, Data: pattern(40000)}))
		r.until(func() bool { return r.b.Stats().Receives == 2 })
		got := make([]uet.Completion, 3)
		if closed {
			must(t, r.b.Close())
			n, _ := r.b.Poll(got)
			got = got[:n]
			expectIs(t, got[0].Err, uet.ErrCancelled)
		} else {
			expect(t, "cancelled", r.b.Cancel(1), true)
			_, got = r.finish(1, 2)
			expect(t, "length", got[0].Length, 40000)
		}
		expect(t, "completions", len(got), 2)
		expect(t, "the last one's flags", got[1].Flags, uet.Many)
		expectIs(t, got[1].Err, uet.ErrCancelled)
	}
}

func TestSignalsShowWhenToPoll(t *testing.T) {
	r := newRig(t, sim.Config{Seed: 1}, uet.EndpointConfig{Depth: 2, InboxEvents: 4})
	changed := func(s driver.Signal) bool { return *s.Byte>>7 != s.Idle }
	for range 10 { // the rings wrap
		r.posted(r.b.Receive(uet.Receive{}))
		r.posted(r.a.Send(uet.Send{To: r.a.Peer}))
		onA, idleA := r.a.Signals()
		onB, idleB := r.b.Signals()
		state := func() [4]bool { return [4]bool{changed(onA[0]), changed(onA[1]), changed(onB[0]), changed(onB[1])} }
		expect(t, "idle", idleA && idleB, true)
		expect(t, "before", state(), [4]bool{})
		must(t, r.Sim.Sleep(r.A.Timing().PacketLifetime()))
		expect(t, "after", state(), [4]bool{true, false, false, true})
		_, err := r.a.Poll(nil)
		must(t, err)
		_, idleA = r.a.Signals()
		expect(t, "idle with a completion to poll", idleA, false)
		r.succeed(1, 1)
	}
}

func TestAnExpectedMessageAllocatesNothing(t *testing.T) {
	r := newRig(t, sim.Config{Seed: 1}, uet.EndpointConfig{})
	const batch = 50
	done, data := make([]uet.Completion, batch), make([]byte, 8)
	for round := range 2 { // the first fills the pools
		for range 2 * batch {
			r.posted(r.a.Send(uet.Send{To: r.a.Peer, Data: data, Tag: 1, Flags: uet.Tagged | uet.Inject}))
		}
		must(t, r.Sim.Sleep(r.A.Timing().PacketLifetime()))
		var warm bool
		allocations := testing.AllocsPerRun(1, func() {
			if warm = !warm; warm { // AllocsPerRun does not count its first call
				return
			}
			for range 2 * batch {
				_, _ = r.b.Receive(uet.Receive{Data: data, Tag: 1, Flags: uet.Tagged})
			}
			first, _ := r.b.Poll(done)
			second, _ := r.b.Poll(done)
			expect(t, "completions", first+second, 2*batch)
		})
		if round > 0 && allocations > 2 { // the simulated bus takes note of the credit
			t.Errorf("%d messages took %v allocations", 2*batch, allocations)
		}
	}
}
