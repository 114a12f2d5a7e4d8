package faults

import (
	"fmt"
	"testing"

	"github.com/uetnic/uetnic/host/uet"
	"github.com/uetnic/uetnic/sim"
)

var protections = map[string]uet.Protection{"tss": uet.TSS, "crc": uet.CRC}

// exchange has each side send n messages, with the tags from first on, and checks that each arrives once.
func (r *rig) exchange(n int, first uint64) {
	r.Helper()
	const size = 200
	sides, got := []*end{r.a, r.b}, blank(2*n*size)
	for side, e := range sides {
		for i := range n {
			tag := first + uint64(i)
			r.posted(e.Receive(uet.Receive{Data: got[(side*n+i)*size:][:size], Tag: tag, Flags: uet.Tagged}))
			r.posted(e.Send(uet.Send{To: e.peer, Data: pattern(size, 2*int(tag)+side), Tag: tag, Flags: uet.Tagged}))
		}
	}
	r.poll(2*r.A.Timing().StaleTime(), func() bool { return r.a.InFlight()+r.b.InFlight() == 0 })
	for side, e := range sides {
		r.succeed(e, 2*n)
		for i := range n {
			expectBytes(r, "a message", got[(side*n+i)*size:][:size], pattern(size, 2*(int(first)+i)+1-side))
		}
	}
}

// In ofiwg/libfabric#6660, survivors kept stale state and could not reach a restarted server.
func TestMessagesFlowAgainOnceAPeerIsBackAtItsAddress(t *testing.T) {
	const oldTag, cutTag = 1000, 1001
	for name, protection := range protections {
		for inFlight := range 2 { // sends of A at the reset
			t.Run(fmt.Sprintf("%s/%d in flight", name, inFlight), func(t *testing.T) {
				r := newRig(t, sim.Config{Protection: protection, Timing: impatient})
				r.exchange(99, 0)
				// The last of the hundred gets through as a resend.
				releaseOvertaken := r.holdNext(r.Link.BtoA)
				r.exchange(1, 99)

				bait := blank(100)
				r.posted(r.a.Receive(uet.Receive{Data: bait, Tag: oldTag, Flags: uet.Tagged}))
				releaseLast := r.holdNext(r.Link.BtoA)
				r.posted(r.b.Send(uet.Send{To: r.b.peer, Data: pattern(100, 0), Tag: oldTag, Flags: uet.Tagged}))
				for range inFlight {
					r.holdNext(r.Link.AtoB)
					r.posted(r.a.Send(uet.Send{To: r.a.peer, Data: pattern(100, 1), Tag: cutTag, Flags: uet.Tagged}))
				}
				r.pass(3 * us)

				must(t, r.Restart(1))
				var ended [2]uet.Completion
				n, _ := r.b.Poll(ended[:]) // the endpoint is closed
				expect(t, "B's completions at the reset", n, 1)
				expectIs(t, "B's last send", ended[0].Err, uet.ErrCancelled)
				var err error
				r.b.Endpoint, err = r.B.OpenEndpoint(uet.EndpointConfig{Rank: 1})
				must(t, err)
				expect(t, "B's address", r.b.Address(), r.a.peer.Address())
				r.connect(r.b, r.a)

				// In clear, B's last packet is just a late one until B has been heard again.
				if releaseOvertaken(); protection == uet.TSS {
					releaseLast()
				}
				// What is posted before A's send in flight has ended shares its PDC, and would fail with it.
				for _, c := range r.take(r.a, inFlight) {
					expectIs(t, "A's send in flight", c.Err, uet.ErrRejected)
				}
				back := r.sim.Now()
				r.exchange(10, 100)
				// A PDC of B's first life holds the number: under TSS until B has answered a challenge, in clear for two patrols.
				took, limit := r.sim.Now()-back, 3*r.A.Timing().PacketLifetime()
				if protection == uet.TSS {
					limit = 40 * us
				}
				if t.Logf("simulated: the new messages took %v", took); took > limit {
					t.Errorf("want at most %v", limit)
				}
				releaseLast()
				releaseOvertaken()

				r.expectQuiet()
				expectBytes(t, "the receive that the old packet matches", bait, blank(100))
				r.exchange(1, 110)
			})
		}
	}
}
