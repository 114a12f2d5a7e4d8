package stripe_test

import (
	"bytes"
	"errors"
	"slices"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/uetnic/uetnic/fabric"
	"github.com/uetnic/uetnic/host/stripe"
	"github.com/uetnic/uetnic/host/uet"
)

func TestNoticesComeInOrderBehindTheirBytes(t *testing.T) {
	onEach(t, func(t *testing.T, r *rig) {
		const size = 100_001
		source, target := pattern(1, size), make([]byte, size)
		from, key := r.register(0, source, uet.Source), r.register(1, target, uet.RemoteWrite).Key()
		r.write(0, stripe.Write{To: 1, Data: source[:70_000], From: from, Key: key, Flags: stripe.Unwatched | stripe.Silent})
		r.write(0, stripe.Write{To: 1, Data: source[70_000 : size-1], Key: key, Offset: 70_000, Flags: stripe.Silent})
		r.write(0, stripe.Write{To: 1, Data: source[size-1:], Key: key, Offset: size - 1, Flags: stripe.Notify | stripe.Silent, Notice: 0xfffffffe})
		source[size-1]++ // which was copied
		r.write(0, stripe.Write{To: 1, Key: key, Offset: size, Flags: stripe.Notify, Notice: 2, Context: 9})
		got := r.await(0, 1)
		if !bytes.Equal(target, pattern(1, size)) {
			t.Error("the first notice came before the bytes of all earlier writes")
		}
		rest := r.await(1, 1)
		want := []stripe.Completion{{Kind: stripe.KindNotice, Notice: 0xfffffffe}, {Kind: stripe.KindNotice, Notice: 2}, {Kind: stripe.KindWrite, Context: 9}}
		if got := slices.Concat(got[1], rest[1], rest[0]); !slices.Equal(got, want) {
			t.Errorf("got %+v, want %+v", got, want)
		}
	})
}

func TestMessagesMatchByTagInTheOrderSent(t *testing.T) {
	onEach(t, func(t *testing.T, r *rig) {
		long := pattern(2, stripe.MaxMessage)
		buffers := [][]byte{make([]byte, 3), make([]byte, stripe.MaxMessage), make([]byte, 8)}
		must(t, r.groups[0].Receive(stripe.Receive{From: 1, Data: buffers[0], Tag: 1 << 63}))
		for _, s := range []stripe.Send{{Data: long, Tag: 5}, {Data: []byte("two"), Tag: 5}, {Data: []byte("three"), Tag: 1 << 63}} {
			must(t, r.groups[1].Send(s))
		}
		if c := r.await(1, 3)[0][0]; !errors.Is(c.Err, uet.ErrTruncated) || c.Length != 3 || c.Rank != 1 || string(buffers[0]) != "thr" {
			t.Errorf("a short buffer got %q and %+v", buffers[0], c)
		}
		for i := 1; i <= 2; i++ {
			must(t, r.groups[0].Receive(stripe.Receive{From: 1, Data: buffers[i], Tag: 5, Context: uint64(i)}))
		}
		want := []stripe.Completion{{Kind: stripe.KindReceive, Context: 1, Rank: 1, Length: len(long)}, {Kind: stripe.KindReceive, Context: 2, Rank: 1, Length: 3}}
		if got := r.await(2, 0)[0]; !slices.Equal(got, want) || !bytes.Equal(buffers[1], long) || string(buffers[2][:3]) != "two" {
			t.Errorf("got %+v and %q, want %+v and the messages", got, buffers[2], want)
		}
	})
}

func TestWatchWakesAsAFlagLands(t *testing.T) {
	onEach(t, func(t *testing.T, r *rig) {
		flags := make([]byte, 2)
		key := r.register(1, flags, uet.RemoteWrite).Key()
		// The second flag comes late, by the plane that has been quiet.
		r.Nodes[len(r.Nodes)-1][1].In.Filter = func(*fabric.Frame) fabric.Verdict { return fabric.Verdict{Delay: 10 * time.Microsecond} }
		var landed, late time.Duration
		for _, nodes := range r.Nodes {
			nodes[1].Bus.OnWrite = func(_ uint64, _ int, at time.Duration) { landed = at }
		}
		must(t, r.Run(func(rank int) (err error) {
			g := r.groups[rank]
			if rank == 0 {
				err = r.Sim.Sleep(300 * time.Microsecond) // so that the other's naps have grown long
				r.write(0, stripe.Write{To: 1, Data: []byte{1}, Key: key})
				r.write(0, stripe.Write{To: 1, Data: []byte{1}, Key: key, Offset: 1}) // on the other plane
				return errors.Join(err, g.Flush(patience))
			}
			for err == nil && flags[0]&flags[1] == 0 {
				err = g.Watch(patience)
			}
			late = g.Now() - landed
			return err
		}))
		if late != 0 {
			t.Errorf("the flags were seen %v after a card last wrote memory", late)
		}
	})
}

func TestAWriteToADeregisteredRegionFailsAlone(t *testing.T) {
	onEach(t, func(t *testing.T, r *rig) {
		old, kept, data := make([]byte, 20_000), make([]byte, 1), pattern(3, 20_000)
		region, key := r.register(1, old, uet.RemoteWrite), r.register(1, kept, uet.RemoteWrite).Key()
		must(t, region.Deregister())
		r.write(0, stripe.Write{To: 1, Data: data, Key: region.Key(), Flags: stripe.Notify | stripe.Silent, Notice: 1})
		r.write(0, stripe.Write{To: 1, Data: data, Key: region.Key(), Flags: stripe.Silent})
		r.write(0, stripe.Write{To: 1, Data: []byte{7}, Key: key, Flags: stripe.Notify | stripe.Silent, Notice: 2})
		got := r.await(2, 1)
		if !errors.Is(got[0][0].Err, uet.ErrRefused) || !errors.Is(got[0][1].Err, uet.ErrRefused) {
			t.Errorf("the writes ended with %+v, want two refusals", got[0])
		}
		if got[1][0].Notice != 2 || kept[0] != 7 || slices.Max(old) != 0 || r.losses[0] != nil {
			t.Errorf("the target got %+v and %v; the old region has %d; losses: %v", got[1], kept, slices.Max(old), r.losses[0])
		}
	})
}

func TestAWriteWhoseStartCannotBeReadGivesNoNotice(t *testing.T) {
	onEach(t, func(t *testing.T, r *rig) {
		source, err := unix.Mmap(-1, 0, 16<<10, unix.PROT_READ, unix.MAP_PRIVATE|unix.MAP_ANONYMOUS)
		must(t, err)
		defer func() { must(t, unix.Munmap(source)) }()
		must(t, unix.Mprotect(source[:4096], unix.PROT_NONE))
		key := r.register(1, make([]byte, len(source)), uet.RemoteWrite).Key()
		r.write(0, stripe.Write{To: 1, Data: source, Key: key, Flags: stripe.Notify, Notice: 1})
		r.write(0, stripe.Write{To: 1, Data: source[4096:], Key: key, Flags: stripe.Notify | stripe.Silent, Notice: 2})
		if got := r.await(1, 1); !errors.Is(got[0][0].Err, uet.ErrDMA) || got[1][0].Notice != 2 {
			t.Errorf("got %+v, want a failure and only the second notice", got)
		}
	})
}
