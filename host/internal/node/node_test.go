package node

import (
	"bytes"
	"errors"
	"net/netip"
	"slices"
	"testing"
	"time"

	"github.com/uetnic/uetnic/fabric"
	"github.com/uetnic/uetnic/host/link"
	"github.com/uetnic/uetnic/host/uet"
	"github.com/uetnic/uetnic/sim"
)

// quick is time for ARP and two round trips, and too little for a greeting to be repeated.
const quick = 20 * time.Microsecond

func TestACardTakesALargeSendFromOneThatItNeverAskedFor(t *testing.T) {
	for name, cfg := range map[string]sim.Config{
		"IPv4":             {},
		"IPv6 with a VLAN": {IPv6: true, Network: uet.Network{VLAN: 5}},
		"in clear":         {Protection: uet.CRC},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, 2, cfg)
			a, b := r.start(0), r.start(1)
			r.pass(quick)
			r.exchange(a, r.connect(a, b, quick), b, 2, 2*uet.DefaultEagerLimit)
			r.exchange(b, r.connect(b, a, 0), a, 1, 8)
			r.exchange(a, r.connect(a, a, 0), a, 1, 8)
			if missed := r.count(a, "rx_key_miss") + r.count(b, "rx_key_miss"); missed != 0 {
				t.Errorf("%d packets came before their key", missed)
			}
			r.frames = nil
			if r.pass(time.Second); len(r.introductions(0))+len(r.introductions(1)) != 0 {
				t.Error("the cards go on greeting each other")
			}
			if n := testing.AllocsPerRun(100, func() { _, _, _ = a.Reach(b.ip); _ = a.Poll() }); n != 0 {
				t.Errorf("Reach and Poll allocate %v times with nothing to do", n)
			}
		})
	}
}

func TestAllMeetAtOnceWhileHalfOfTheirFramesAreLost(t *testing.T) {
	r := newRig(t, 4, sim.Config{Faults: fabric.Faults{Loss: 0.5, Dup: 0.2, Reorder: 0.2}})
	for i := range r.hosts {
		r.start(i)
	}
	r.await("all introductions", Timeout, func() bool {
		all := true
		for _, from := range r.hosts {
			for _, to := range r.hosts {
				_, ready, err := from.Reach(to.ip)
				must(t, err)
				all = all && ready
			}
		}
		return all
	})
	for _, n := range r.Nodes {
		must(t, n.In.SetFaults(fabric.Faults{}))
	}
	for i, from := range r.hosts {
		for _, to := range r.hosts[:i] {
			r.exchange(from, r.connect(from, to, 0), to, 1, 8)
		}
	}
}

func TestReachWaitsForALatePeerAndForOneThatDoesNotPoll(t *testing.T) {
	for name, protection := range map[string]uet.Protection{"TSS": uet.TSS, "in clear": uet.CRC} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, 2, sim.Config{Protection: protection})
			a := r.start(0)
			notYet := func() {
				if _, ready, err := r.try(a, r.Nodes[1].IP, 5*time.Second); ready || err != nil {
					t.Fatalf("ready is %v before the peer's program runs: %v", ready, err)
				}
			}
			notYet()
			b := r.start(1)
			b.asleep = true
			notYet()
			if n := len(r.frames); n > 40 {
				t.Errorf("10 s of waiting took %d frames", n)
			}
			b.asleep = false
			r.exchange(a, r.connect(a, b, quick), b, 1, 8)
		})
	}
}

func TestReachGivesUpOnSilenceAndThenTriesAgain(t *testing.T) {
	r := newRig(t, 2, sim.Config{})
	a, began := r.start(0), r.Sim.Now()
	_, _, err := r.try(a, r.Nodes[1].IP, time.Minute)
	expectText(t, err, "cannot reach 10.0.0.2", "in 30s", "its program runs")
	if took := r.Sim.Now() - began; !errors.Is(err, link.ErrNoAnswer) || took < 30*time.Second || took > 31*time.Second {
		t.Errorf("after %v: %v", took, err)
	}
	b := r.start(1)
	r.connect(a, b, 2*quick)

	// Its own pause is not the peer's silence.
	a.Forget(b.ip)
	_, _, _ = a.Reach(b.ip)
	must(t, r.Sim.Sleep(2*Timeout))
	r.connect(a, b, quick)

	for _, ip := range []netip.Addr{{}, netip.MustParseAddr("10.9.0.1"), netip.MustParseAddr("fd00::2"), netip.MustParseAddr("224.0.0.1")} {
		if _, _, err := a.Reach(ip); !errors.Is(err, link.ErrNoRoute) {
			t.Errorf("%v: %v", ip, err)
		}
	}
	r.stop(0)
	if _, _, err := a.Reach(b.ip); !errors.Is(err, uet.ErrClosed) {
		t.Errorf("after Close: %v", err)
	}
}

func TestAPeerOfAnotherSecretOrJobIsNamedOnBothSides(t *testing.T) {
	r := newRig(t, 2, sim.Config{})
	a := r.start(0)
	other, _ := newSecret(t)
	for _, c := range []struct {
		change      func(*settings)
		here, there string
	}{
		{func(s *settings) { s.secret = other }, "another secret, whose fingerprint is " + other.Fingerprint(), "another secret"},
		{func(s *settings) { s.job = 8 }, "it is in job 8, and this process in job 7", "it is in job 7"},
		{func(s *settings) { s.tss = false }, "it does not use TSS", "it uses TSS"},
	} {
		s := r.settings
		c.change(&s)
		b := r.startWith(1, s)
		_, _, err := r.try(a, b.ip, 2*time.Second)
		expectText(t, err, c.here)
		if entries := b.logged.AllEntries(); len(entries) != 1 {
			t.Errorf("the peer logged %d lines, not one", len(entries))
		} else {
			expectText(t, errors.New(entries[0].Message), "10.0.0.1", c.there)
		}
		if len(b.peers) != 1 || a.peers[b.ip].admitted() {
			t.Error("a stranger was admitted")
		}
		r.stop(1)
	}
	b := r.start(1)
	r.exchange(a, r.connect(a, b, 2*quick), b, 1, 8)
}

// This is the field fault of a peer that comes back at the same address.
func TestAPeerThatRestartsIsFoundAndItsOldPacketsAreNot(t *testing.T) {
	for name, routed := range map[string]bool{"its arrival is heard": false, "its arrival is lost": true} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, 2, sim.Config{})
			a, b := r.start(0), r.start(1)
			toB, toA := r.connect(a, b, 2*quick), r.connect(b, a, 0)
			r.exchange(a, toB, b, 50, 8)
			r.exchange(b, toA, a, 50, 8)

			r.pass(quick)
			var heldBack []byte
			r.Nodes[0].In.Filter = func(f *fabric.Frame) fabric.Verdict {
				if heldBack == nil {
					heldBack = bytes.Clone(f.Bytes)
				}
				return fabric.Verdict{Drop: true}
			}
			_, err := b.endpoint.Send(uet.Send{To: toA, Data: []byte("old life")})
			must(t, err)
			r.await("the packet", quick, func() bool { return heldBack != nil })
			r.stop(1)
			r.pass(quick)
			r.Nodes[0].In.Filter = func(f *fabric.Frame) fabric.Verdict {
				payload := payloadOf(f.Bytes)
				return fabric.Verdict{Drop: routed && payload != nil && payload[8] == arrival}
			}
			b = r.start(1)
			if r.pass(2 * quick); routed {
				a.done = nil
				_, err := a.endpoint.Send(uet.Send{To: toB, Data: []byte("in vain")})
				must(t, err)
				r.await("the failure", time.Second, func() bool { return len(a.done) > 0 })
				if !errors.Is(a.done[0].Err, uet.ErrUnreachable) {
					t.Fatalf("a send under the old keys gave %v", a.done[0].Err)
				}
				a.Forget(b.ip)
			}
			if _, ready, err := r.try(a, b.ip, quick); !ready {
				t.Fatalf("the new life is not found: %v", err)
			}
			r.inject(0, heldBack)
			if r.pass(quick); r.count(a, "rx_bad_icv") != 1 {
				t.Error("the old packet did not fail its tag")
			}
			r.exchange(a, toB, b, 10, 9)
			r.exchange(b, r.connect(b, a, 0), a, 10, 9)
			r.audit()
		})
	}
}

// The provider's idle polls are milliseconds apart, and a large job starts with a flood of ARP requests and greetings.
func TestOnePollTakesAllTheFramesThatWait(t *testing.T) {
	const frames = 300
	r := newRig(t, 2, sim.Config{})
	a := r.start(0)
	r.pass(quick)
	before := a.card.Link.Stats().Ignored
	for range frames {
		r.inject(0, slices.Concat(r.Nodes[0].MAC[:], r.Nodes[1].MAC[:], []byte{0x88, 0xb5}, make([]byte, 46)))
		must(t, r.Sim.Sleep(100*time.Nanosecond))
	}
	must(t, r.Sim.Sleep(quick))
	must(t, a.Poll())
	if taken := a.card.Link.Stats().Ignored - before; taken != frames {
		t.Errorf("it took %d of %d frames", taken, frames)
	}
}
