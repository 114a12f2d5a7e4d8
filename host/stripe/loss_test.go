package stripe_test

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/uetnic/uetnic/host/stripe"
	"github.com/uetnic/uetnic/host/uet"
	"github.com/uetnic/uetnic/sim"
)

func wantText(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("got the error %v, want one that says %q", err, part)
		}
	}
}

func TestPlanesCannotReachEachOther(t *testing.T) {
	p, err := sim.NewPlanes(t.Context(), 2, 2, sim.Config{Seed: 1})
	must(t, err)
	defer func() { must(t, p.Close()) }()
	ranks, err := p.Connect(uet.EndpointConfig{})
	must(t, err)
	sender, done := ranks[0][0].Endpoint, make([]uet.Completion, 1)
	for _, c := range []struct {
		plane int
		want  error
	}{{1, uet.ErrUnreachable}, {0, nil}} {
		target := ranks[1][c.plane].Endpoint
		peer, err := sender.Connect(target.Address())
		must(t, err)
		_, err = target.Connect(sender.Address())
		must(t, err)
		_, err = sender.NoOp(uet.NoOp{To: peer})
		must(t, err)
		_, err = sender.Wait(done, patience)
		must(t, err)
		if frames := p.Nodes[c.plane][1].In.Counts().Frames; !errors.Is(done[0].Err, c.want) || (frames > 0) != (c.want == nil) {
			t.Errorf("from plane 0 to plane %d: %d frames and %v, want %v", c.plane, frames, done[0].Err, c.want)
		}
	}
}

func TestALinkThatIsDownCostsNoRetries(t *testing.T) {
	for down := range 2 { // the sender's, and the target's
		r := newRig(t, 2, 2, sim.Config{Seed: 1})
		key := r.register(1, make([]byte, 1), uet.RemoteWrite).Key()
		_, err := r.groups[down].Poll(nil) // it has only just looked
		must(t, err)
		r.Nodes[0][down].Unplug()
		start := r.Sim.Now()
		r.write(0, stripe.Write{To: 1, Data: []byte{1}, Key: key, Flags: stripe.Notify})
		r.await(1, 1)
		if took := r.Sim.Now() - start; took > 150*time.Microsecond || r.groups[0].Stats().Resent != 1 {
			t.Errorf("the write took %v and was resent %d times", took, r.groups[0].Stats().Resent)
		} else {
			t.Logf("the write took %v", took)
		}
		if got, want := fmt.Sprint(r.losses[down]), fmt.Sprintf("[plane 0 is lost toward rank %d: the link is down]", 1-down); got != want {
			t.Errorf("got the losses %s, want %s", got, want)
		}
	}
}

// The fence against rank 0 changes the keys under rank 2's writes, which are in mid-flight.
func TestOtherPairsKeepThePlane(t *testing.T) {
	const count, size = 8, 256 << 10
	r, source, target := newRig(t, 3, 2, sim.Config{Seed: 1}), pattern(7, count*size), make([]byte, count*size)
	key := r.register(1, target, uet.RemoteWrite).Key()
	for i := range count {
		r.write(2, stripe.Write{To: 1, Data: source[i*size:][:size], Key: key, Offset: uint64(i * size), Flags: stripe.Notify | stripe.Silent, Notice: uint32(i)})
	}
	for i := range count {
		if i == 1 {
			r.Nodes[1][0].Unplug()
		}
		if got := r.await(0, 1, 0)[1][0]; got.Notice != uint32(i) || !bytes.Equal(target[i*size:][:size], source[i*size:][:size]) {
			t.Fatalf("write %d: got %+v, and maybe not its bytes", i, got)
		}
		clear(target[i*size:][:size])
	}
	before := r.groups[2].Stats()
	r.write(2, stripe.Write{To: 1, Data: make([]byte, size), Key: key, Flags: stripe.Notify})
	r.await(0, 1, 1)
	after := r.groups[2].Stats()
	if before.Resent == 0 || after.Resent != before.Resent || after.Bytes[1]-before.Bytes[1] < size/4 || after.Losses != 1 || slices.Max(target) != 0 {
		t.Errorf("rank 2 went from %+v to %+v, want resends only at the fence, and plane 1 lost only toward rank 0", before, after)
	}
}

func TestLosingTheLastPlaneEndsTheGroup(t *testing.T) {
	onEach(t, func(t *testing.T, r *rig) {
		source, c := pattern(8, 50_000), &cutter{rig: r}
		region := r.register(0, source, uet.Source)
		r.write(0, stripe.Write{To: 1, Data: source, From: region, Key: r.register(1, make([]byte, len(source)), uet.RemoteWrite).Key(), Flags: stripe.Notify})
		for _, plane := range r.Nodes {
			c.hold(plane[1], all)
		}
		var errs [2]error
		must(t, r.Run(func(rank int) error {
			_, errs[rank] = r.groups[rank].Wait(make([]stripe.Completion, 1), 20*time.Millisecond)
			return nil
		}))
		wantText(t, errs[0], "from rank 0 to rank 1", "plane 0: ", fmt.Sprintf("plane %d: ", len(r.Nodes)-1))
		if !errors.Is(errs[0], stripe.ErrNoPlane) || !errors.Is(errs[0], uet.ErrUnreachable) || !errors.Is(errs[1], uet.ErrDeadline) || len(r.losses[0]) != len(r.Nodes) {
			t.Errorf("the sender got %v after the losses %v, and the target %v", errs[0], r.losses[0], errs[1])
		}
		if err := r.groups[0].Send(stripe.Send{To: 1}); !errors.Is(err, stripe.ErrNoPlane) {
			t.Errorf("a later send got %v", err)
		}
		must(t, errors.Join(region.Deregister(), r.groups[0].Close()))
		if n := r.Nodes[0][0].Bus.Stats().Mappings; n != 0 {
			t.Errorf("the card still has %d mappings", n)
		}
	})
}

func TestLosingEveryCardEndsTheGroup(t *testing.T) {
	onEach(t, func(t *testing.T, r *rig) {
		r.Nodes[0][0].Fail()
		if _, err := r.groups[0].Register(make([]byte, 1), uet.RemoteWrite); (err == nil) != (len(r.Nodes) > 1) {
			t.Errorf("with one card of %d lost, Register gave %v", len(r.Nodes), err)
		}
		r.Nodes[len(r.Nodes)-1][0].Fail()
		if _, err := r.groups[0].Wait(make([]stripe.Completion, 1), patience); !errors.Is(err, stripe.ErrNoPlane) || !errors.Is(err, uet.ErrLost) {
			t.Errorf("got %v", err)
		}
		must(t, r.groups[0].Close())
	})
}

func TestTheHookEndsTheGroup(t *testing.T) {
	onEach(t, func(t *testing.T, r *rig) {
		dead := errors.New("rank 1 has died")
		r.hook = func(int) error { return dead }
		if err := r.groups[0].Watch(patience); !errors.Is(err, dead) || r.Nodes[0][0].Bus.Stats().Mappings != 0 {
			t.Errorf("got %v, and the card has %d mappings", err, r.Nodes[0][0].Bus.Stats().Mappings)
		}
	})
}

func TestARankThatClosesIsNoLoss(t *testing.T) {
	r := newRig(t, 3, 2, sim.Config{Seed: 1})
	must(t, r.groups[0].Send(stripe.Send{To: 1}))
	must(t, r.groups[1].Receive(stripe.Receive{From: 0}))
	r.await(1, 1, 0)
	must(t, r.groups[2].Send(stripe.Send{To: 0}))
	r.Nodes[0][1].Unplug() // rank 1's status about that must not take rank 0's silence for a loss
	r.Nodes[0][2].Unplug()
	must(t, r.groups[0].Close())
	done := make([]stripe.Completion, 1)
	if _, err := r.groups[1].Wait(done, 30*time.Millisecond); !errors.Is(err, uet.ErrDeadline) || fmt.Sprint(r.losses[1]) != "[plane 0 is lost toward rank 2: the link is down]" {
		t.Errorf("rank 1 got %v and the losses %v", err, r.losses[1])
	}
	wantText(t, r.groups[1].Send(stripe.Send{To: 0}), "the group of rank 0 is closed")
	_, err := r.groups[2].Wait(done, patience)
	wantText(t, err, "rank 0 was closed before it had all")
}
