package uet_test

import (
	"errors"
	"testing"
	"time"

	"github.com/uetnic/uetnic/fabric"
	"github.com/uetnic/uetnic/host/uet"
	"github.com/uetnic/uetnic/sim"
)

// parkSends leaves three large sends waiting at A, which B has seen and not matched.
func parkSends(t *testing.T) (*rig, []byte) {
	r := newRig(t, sim.Config{Seed: 1}, uet.EndpointConfig{EagerLimit: 100})
	data := pattern(1000)
	for i := range uint64(3) {
		r.posted(r.a.Send(uet.Send{To: r.a.Peer, Data: data, Context: i}))
	}
	r.until(func() bool { return r.b.Stats().Unexpected == 3 })
	return r, data
}

// pollFor polls the sides every millisecond.
func (r *rig) pollFor(d time.Duration, sides ...*side) {
	for end := r.A.Now() + d; r.A.Now() < end; {
		r.until(func() bool { return true }, sides...)
		must(r, r.Sim.Sleep(time.Millisecond))
	}
}

func (r *rig) expectFailed(n int, cause error) {
	r.Helper()
	expect(r, "the number of completions", len(r.a.done), n)
	for _, c := range r.a.done {
		if !errors.Is(c.Err, cause) {
			r.Errorf("send %d ended with %v, want %v", c.Context, c.Err, cause)
		}
	}
}

func TestLargeSendsWaitForALivingReceiver(t *testing.T) {
	r, data := parkSends(t)
	r.pollFor(3 * r.A.Timing().StaleTime())
	r.pollFor(3*r.A.Timing().StaleTime(), r.a)
	r.expectFailed(0, nil)
	for range 3 {
		got := make([]byte, len(data))
		r.posted(r.b.Receive(uet.Receive{Data: got}))
		r.until(func() bool { return len(r.b.done) == 1 })
		must(t, r.b.done[0].Err)
		expectBytes(t, "the message", got, data)
		r.b.done = nil
	}
	r.succeed(3, 0)
}

func TestLargeSendsFailWhenTheReceiverDies(t *testing.T) {
	r, _ := parkSends(t)
	must(t, r.Link.AtoB.SetFaults(fabric.Faults{Loss: 1}))
	timing := r.A.Timing()
	r.pollFor(timing.StaleTime()+timing.GiveUpTime()+3*time.Millisecond, r.a)
	r.expectFailed(3, uet.ErrUnreachable)
}

func TestLargeSendsFailWhenTheReceiverHasForgottenThem(t *testing.T) {
	r, _ := parkSends(t)
	must(t, r.b.Close())
	var err error
	r.b.Endpoint, err = r.B.OpenEndpoint(uet.EndpointConfig{})
	must(t, err)
	r.connect(r.b, r.a)
	r.pollFor(2*r.A.Timing().StaleTime() + 5*time.Millisecond)
	r.expectFailed(3, uet.ErrRefused)
}

func TestAnAnswerOutweighsALaterSilence(t *testing.T) {
	r, data := parkSends(t)
	r.pollFor(time.Millisecond, r.a)
	for range 3 {
		r.posted(r.b.Receive(uet.Receive{Data: make([]byte, len(data))}))
	}
	// The sender's inquiry is held up, and finds the endpoint closed after it has answered.
	must(t, r.Sim.Sleep(r.A.Timing().StaleTime()))
	must(t, r.Link.AtoB.SetFaults(fabric.Faults{Loss: 1}))
	r.until(func() bool { return true }, r.a)
	must(t, r.Sim.Sleep(100*time.Microsecond))
	must(t, r.Link.AtoB.SetFaults(fabric.Faults{}))
	r.until(func() bool { return len(r.b.done) == 3 }, r.b)
	must(t, r.b.Close())
	must(t, r.Sim.Sleep(2*time.Millisecond))
	r.until(func() bool { return len(r.a.done) == 3 }, r.a)
	for _, c := range r.a.done {
		must(t, c.Err)
	}
}

func TestASenderWithoutPeersStillTurnsARestartDown(t *testing.T) {
	r := newRig(t, sim.Config{Seed: 1, Protection: uet.CRC}, uet.EndpointConfig{}, uet.Deferrable())
	r.posted(r.a.Send(uet.Send{To: r.a.Peer, Data: pattern(20000)}))
	r.until(func() bool { return r.b.Stats().Unexpected == 1 })
	must(t, r.a.Peer.Close())
	r.posted(r.b.Receive(uet.Receive{Data: make([]byte, 20000)}))
	_, received := r.finish(1, 1)
	expectIs(t, received[0].Err, uet.ErrIncomplete)
}
