package stripe_test

import (
	"bytes"
	"errors"
	"testing"
	"time"

	"github.com/uetnic/uetnic/host/stripe"
	"github.com/uetnic/uetnic/host/uet"
	"github.com/uetnic/uetnic/sim"
)

// pass has all ranks poll for a while, and calls noticed for each notice.
func (r *rig) pass(d time.Duration, noticed func(uint32)) {
	r.t.Helper()
	must(r.t, r.Run(func(rank int) error {
		g, done := r.groups[rank], make([]stripe.Completion, 1)
		for end := g.Now() + d; ; {
			switch _, err := g.Wait(done, end-g.Now()); {
			case errors.Is(err, uet.ErrDeadline):
				return nil
			case err != nil:
				return err
			case done[0].Kind == stripe.KindNotice:
				noticed(done[0].Notice)
			}
		}
	}))
}

// The second of two writes lands by plane 1 while the first is held up on plane 0. Plane 1 is lost,
// and the second's new copy is held up on plane 2.
func TestASecondCopyHarmsNoBufferThatWasReused(t *testing.T) {
	const size = 4096
	for name, flags := range map[string]stripe.Flags{"noticed, and the copy comes last": stripe.Notify, "watched, and the copy comes first": 0} {
		t.Run(name, func(t *testing.T) {
			r, source, target := newRig(t, 2, 3, sim.Config{Seed: 1, Protection: uet.CRC}), pattern(9, 2*size), make([]byte, 2*size)
			key, reuses := r.register(1, target, uet.RemoteWrite).Key(), 0
			reuse := func(i uint32) {
				fill(target[i*size:][:size], reused)
				reuses++
			}
			early, late := &cutter{rig: r}, &cutter{rig: r}
			early.hold(r.Nodes[0][1], long)
			late.hold(r.Nodes[2][1], long)
			r.write(0, stripe.Write{To: 1, Data: source[:size], Key: key, Flags: stripe.Notify})
			r.write(0, stripe.Write{To: 1, Data: source[size:], Key: key, Offset: size, Flags: flags, Notice: 1})
			r.pass(10*time.Microsecond, reuse)
			r.Nodes[1][0].Unplug()
			r.pass(100*time.Microsecond, reuse)
			if !bytes.Equal(target[size:], source[size:]) || r.groups[0].Stats().Bytes[2] != size {
				t.Fatal("the second write has not landed and been sent again on plane 2")
			}
			if flags == 0 {
				reuse(1)
				early, late = late, early
			}
			for _, c := range []*cutter{early, late} {
				c.release()
				r.pass(20*time.Microsecond, reuse)
			}
			if n := bytes.Count(target, []byte{reused}); reuses != 2 || n != len(target) {
				t.Errorf("%d buffers were reused, and %d bytes written after that", reuses, len(target)-n)
			}
		})
	}
}
