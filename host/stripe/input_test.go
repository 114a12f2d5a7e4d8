package stripe_test

import (
	"errors"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/uetnic/uetnic/host/stripe"
	"github.com/uetnic/uetnic/host/uet"
	"github.com/uetnic/uetnic/sim"
)

func TestBadInputIsRefusedByName(t *testing.T) {
	r, mem := newRig(t, 2, 2, sim.Config{Seed: 1}), make([]byte, 200)
	g, own := r.groups[0], r.register(0, mem[:100], uet.RemoteWrite)
	foreign := r.register(1, make([]byte, 100), uet.RemoteWrite)
	key := foreign.Key()
	for want, w := range map[string]stripe.Write{
		"names rank 0":                {Key: key},
		"names rank 2":                {To: 2, Key: key},
		"needs the key":               {To: 1},
		"its key is that of rank 0":   {To: 1, Key: own.Key()},
		"101 bytes at offset 0":       {To: 1, Key: key, Data: mem[:101]},
		"end beyond the region's 100": {To: 1, Key: key, Data: mem[:2], Offset: math.MaxUint64},
		"must lie within":             {To: 1, Key: key, Data: mem[1:101], From: own},
		"another group's":             {To: 1, Key: key, From: foreign},
		"flags 0x8":                   {To: 1, Key: key, Flags: 8},
	} {
		n, err := g.Write(stripe.Write{To: 1, Key: key, Data: mem[:100], From: own}, w)
		if wantText(t, err, want); n != 1 {
			t.Errorf("%s: %d writes were posted, want the one before it", want, n)
		}
	}
	wantText(t, own.Deregister(), "still in use by 9 writes")
	wantText(t, g.Send(stripe.Send{To: 1, Data: make([]byte, stripe.MaxMessage+1)}), "the limit is 4096")
	wantText(t, g.Send(stripe.Send{To: 1, Flags: stripe.Notify}), "flags")
	wantText(t, g.Receive(stripe.Receive{From: -1}), "names rank -1")
	_, err := g.Register(mem, uet.RemoteRead)
	wantText(t, err, "must be Source, RemoteWrite or both")

	a, b := r.planes[0][0], r.planes[0][1]
	for want, planes := range map[string][]stripe.Plane{
		"not 0":                   nil,
		"plane 1 has no endpoint": {a, {}},
		"plane 1 has 1 ranks":     {a, {Endpoint: b.Endpoint, Peers: b.Peers[:1]}},
		"card of an earlier":      {a, a},
		"no peer for rank 1":      r.planes[1],
	} {
		_, err := stripe.New(0, planes, stripe.Config{})
		wantText(t, err, want)
	}
}

func TestAKeySurvivesItsBinaryForm(t *testing.T) {
	onEach(t, func(t *testing.T, r *rig) {
		var got stripe.Key
		want := r.register(1, make([]byte, 9), uet.RemoteWrite).Key()
		b, err := want.MarshalBinary()
		must(t, errors.Join(err, got.UnmarshalBinary(b)))
		if got != want {
			t.Errorf("got %v, want %v", got, want)
		}
		for _, bad := range [][]byte{nil, b[:16], b[1:], make([]byte, stripe.MaxKeyBytes+8)} {
			wantText(t, got.UnmarshalBinary(bad), "are not a key")
		}
	})
}

// The endpoints have room for far less than is posted, and the target is late.
func TestLittleRoomOnlyHoldsSendersOff(t *testing.T) {
	const count = 60
	r := newRig(t, 2, 2, sim.Config{Seed: 1}, uet.EndpointConfig{Depth: 3, InboxEvents: 4})
	target, refused := make([]byte, count), 0
	key := r.register(1, target, uet.RemoteWrite).Key()
	must(t, r.Run(func(rank int) (err error) {
		g := r.groups[rank]
		for i := 0; rank == 0 && err == nil && i < count; i++ {
			if _, err = g.Write(stripe.Write{To: 1, Data: []byte{1}, Key: key, Offset: uint64(i), Flags: stripe.Silent}); errors.Is(err, uet.ErrAgain) {
				i, refused, err = i-1, refused+1, g.Watch(patience)
			}
		}
		if rank == 1 {
			err = r.Sim.Sleep(30 * time.Millisecond) // beyond all retries
		}
		for rank == 1 && err == nil && slices.Contains(target, 0) {
			err = g.Watch(patience)
		}
		return errors.Join(err, g.Flush(patience))
	}))
	if refused == 0 || r.losses[0] != nil {
		t.Errorf("%d writes were told to wait, and the losses are %v", refused, r.losses[0])
	}
}

// Each group is given the other's rank, so its endpoint's is wrong.
func TestANoticeIsNotCreditedToTheWrongRank(t *testing.T) {
	for planes := 1; planes <= 2; planes++ {
		p, err := sim.NewPlanes(t.Context(), 2, planes, sim.Config{Seed: 1})
		must(t, err)
		t.Cleanup(func() { must(t, p.Close()) })
		connected, err := p.Connect(uet.EndpointConfig{})
		must(t, err)
		var groups [2]*stripe.Group
		for rank := range groups {
			for _, plane := range connected[1-rank] {
				slices.Reverse(plane.Peers)
			}
			groups[rank], err = stripe.New(rank, connected[1-rank], stripe.Config{})
			must(t, err)
		}
		region, err := groups[1].Register(make([]byte, 1), uet.RemoteWrite)
		must(t, err)
		_, err = groups[0].Write(stripe.Write{To: 1, Key: region.Key(), Flags: stripe.Notify})
		must(t, err)
		_, err = groups[1].Wait(make([]stripe.Completion, 1), patience)
		wantText(t, err, "sends as rank 1, which it is not")
	}
}
