package faults

import (
	"encoding/binary"
	"fmt"
	"slices"
	"testing"

	"github.com/uetnic/uetnic/host/uet"
	"github.com/uetnic/uetnic/sim"
)

var reliableModes = map[string]uet.Mode{"rud": uet.RUD, "rod": uet.ROD}

// In ofiwg/libfabric#8252, a read's reply waited behind a barrier's message.
func TestAnUnmatchedMessageHoldsUpNothing(t *testing.T) {
	for name, mode := range reliableModes {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, sim.Config{}, uet.Delivery(mode))
			source := pattern(4*kib, 0)
			key := r.register(r.b, source, uet.RemoteRead).Key()
			for _, size := range []int{8, mib} {
				message := pattern(size, 1)
				r.posted(r.b.Send(uet.Send{To: r.b.peer, Data: message, Tag: 1, Flags: uet.Tagged}))
				r.until(func() bool { return r.a.Stats().Unexpected == 1 })

				read, start := blank(len(source)), r.sim.Now()
				r.posted(r.a.Read(uet.Read{From: r.a.peer, Data: read, Key: key}))
				expect(t, "the first to complete", r.succeed(r.a, 1)[0].Kind, uet.KindRead)
				expectBytes(t, "the read", read, source)
				if took := r.sim.Now() - start; took > 12*us {
					t.Errorf("the read took %v", took)
				}
				if size == 8 {
					r.succeed(r.b, 1) // its ACK did not wait either
				}
				r.deliver(r.b, r.a, pattern(20*kib, 2)) // by rendezvous
				r.deliver(r.a, r.b, pattern(20*kib, 3))

				got := blank(size)
				r.posted(r.a.Receive(uet.Receive{Data: got, Tag: 1, Flags: uet.Tagged}))
				r.succeed(r.a, 1)
				expectBytes(t, "the message", got, message)
				if size == mib {
					r.succeed(r.b, 1)
				}
			}
			r.expectQuiet()
		})
	}
}

// In ofiwg/libfabric#8274, a truncated receive killed its endpoint.
func TestATruncatedReceiveFailsAloneAndStaysInItsBuffer(t *testing.T) {
	const tag, context = 5, 77
	for name, options := range map[string][]uet.Option{"rendezvous": nil, "deferrable": {uet.Deferrable()}} {
		r := newRig(t, sim.Config{}, options...)
		for size, room := range map[int]int{8: 4, mib: 100 * kib} {
			for _, late := range []bool{false, true} {
				what := fmt.Sprintf("%s, %d bytes, late %t", name, size, late)
				message, memory := pattern(size, 0), blank(size+mtu)
				r.posted(r.a.Send(uet.Send{To: r.a.peer, Data: message, Tag: tag, Flags: uet.Tagged}))
				r.until(func() bool { return !late || r.b.Stats().Unexpected == 1 })
				r.posted(r.b.Receive(uet.Receive{Data: memory[1:][:room], Ignore: anyTag, Flags: uet.Tagged, Context: context}))
				c := r.take(r.b, 1)[0]
				expectIs(t, what, c.Err, uet.ErrTruncated)
				expect(t, what, c, uet.Completion{Kind: uet.KindReceive, Err: c.Err, Context: context, Tag: tag,
					Length: room, Dropped: size - room, Flags: uet.Tagged, Source: r.A.IP})
				r.succeed(r.a, 1)
				r.deliver(r.a, r.b, pattern(100, 1))
				expectBytes(t, what, memory, slices.Concat(blank(1), message[:room], blank(len(memory)-room-1)))
			}
		}
		r.expectQuiet()
	}
}

// MPI may wait for the last of many messages (ofiwg/libfabric#9046), and memory ran out under such a backlog (#6855).
func TestTheLastOfAFloodOfUnexpectedMessagesCanBeTakenFirst(t *testing.T) {
	takeTheLastFirst(t, 2000, 2)
}

func takeTheLastFirst(t *testing.T, small, large int) {
	const overhead = 256
	r := newRig(t, sim.Config{})
	data := pattern(mib+large, 0)
	sends, receives := make([]uet.Send, small+large), make([]uet.Receive, small+large)
	for i := range sends {
		n := uint64(i)
		sends[i] = uet.Send{To: r.a.peer, Data: binary.LittleEndian.AppendUint64(nil, n), Tag: n, Flags: uet.Tagged, Context: n}
		if i >= small {
			sends[i].Data = data[i-small:][:mib]
		}
		receives[i] = uet.Receive{Data: blank(len(sends[i].Data)), Ignore: anyTag, Flags: uet.Tagged, Context: n}
	}
	last := len(sends) - 1
	receives[last].Tag, receives[last].Ignore = uint64(last), 0
	r.posted(r.b.Receive(receives[last]))
	postAll(r.bench, r.a.Send, sends)
	done := r.succeed(r.b, 1)
	expect(t, "what waits", r.b.Stats(), uet.Stats{Unexpected: last, UnexpectedBytes: last*overhead + small*8})

	r.posted(r.b.Receive(receives[:last]...))
	done = append(done, r.succeed(r.b, last)...)
	expectEachOnce(t, done)
	expectEachOnce(t, r.succeed(r.a, len(sends)))
	for _, c := range done {
		if c.Tag != c.Context || !slices.Equal(receives[c.Context].Data, sends[c.Context].Data) {
			t.Fatalf("receive %d got tag %d and %.8x", c.Context, c.Tag, receives[c.Context].Data)
		}
	}
	r.expectQuiet()
}
