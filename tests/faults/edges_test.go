package faults

import (
	"bytes"
	"slices"
	"testing"
	"time"

	"github.com/uetnic/uetnic/fabric"
	"github.com/uetnic/uetnic/host/uet"
	"github.com/uetnic/uetnic/sim"
	"github.com/uetnic/uetnic/wire"
)

// In ofiwg/libfabric#9093 an empty write was never posted, and in #6245 an empty region was refused.
func TestEmptyOperationsCompleteOnceThoughTheirPacketIsLost(t *testing.T) {
	r := newRig(t, sim.Config{})
	a, to := r.a, r.a.peer
	r.deliver(a, r.b, nil) // so that the packets lost are not those that open the PDC
	key := r.register(r.b, nil, uet.RemoteRead|uet.RemoteWrite).Key()
	r.posted(r.b.Receive(uet.Receive{Tag: 42, Flags: uet.Tagged, Context: 9}))
	for i, post := range []func() (int, error){
		func() (int, error) { return a.Write(uet.Write{To: to, Key: key}) },
		func() (int, error) {
			return a.Write(uet.Write{To: to, Key: key, Immediate: 7, Flags: uet.WithImmediate})
		},
		func() (int, error) { return a.Read(uet.Read{From: to, Key: key}) },
		func() (int, error) { return a.Send(uet.Send{To: to, Tag: 42, Flags: uet.Tagged}) },
	} {
		r.holdNext(r.Link.AtoB)
		r.posted(post())
		kind := []uet.Kind{uet.KindWrite, uet.KindWrite, uet.KindRead, uet.KindSend}[i]
		expect(t, "the completion", r.succeed(a, 1)[0], uet.Completion{Kind: kind})
		expect(t, "packets lost", r.Link.Counts().DataLost, uint64(i+1))
	}
	seen := r.succeed(r.b, 2)
	expect(t, "the write", seen[0], uet.Completion{Kind: uet.KindRemoteWrite, Flags: uet.WithImmediate, Source: r.A.IP, Immediate: 7})
	expect(t, "the send", seen[1], uet.Completion{Kind: uet.KindReceive, Context: 9, Flags: uet.Tagged, Source: r.A.IP, Tag: 42})

	list, written, received := [][]byte{[]byte("hello"), nil, []byte("you")}, []byte(".........."), []byte("..........")
	r.posted(r.b.Receive(uet.Receive{Data: received}))
	r.posted(a.Write(uet.Write{To: to, List: list, Key: r.register(r.b, written, uet.RemoteWrite).Key()}))
	r.posted(a.Send(uet.Send{To: to, List: list}))
	for _, c := range append(r.succeed(a, 2), r.succeed(r.b, 1)...) {
		expect(t, "the length of the list", c.Length, 8)
	}
	expect(t, "the lists", string(written)+string(received), "helloyou..helloyou..")
	r.expectQuiet()
}

// In alexforencich/verilog-ethernet#39, frames that were not padded seem to have been dropped as runts.
func TestShortFramesArePaddedWithZerosAndPaddingIsNeverData(t *testing.T) {
	const ethernet, trailing = 14, 4
	for name, protection := range map[string]uet.Protection{"tss": uet.TSS, "crc": uet.CRC, "unprotected": uet.Unprotected} {
		t.Run(name, func(t *testing.T) {
			ipEnd := func(frame []byte) int { return ethernet + int(frame[16])<<8 + int(frame[17]) }
			padded, extra, trim := 0, 0, false
			r := newRig(t, sim.Config{Protection: protection,
				Tap: func(_ time.Duration, frame []byte) {
					pad := max(0, wire.MinFrameBytes-ipEnd(frame))
					expectBytes(t, "what follows the IP packet", frame[ipEnd(frame):], make([]byte, pad))
					padded += min(pad, 1)
				},
				Filter: func(f *fabric.Frame) (v fabric.Verdict) {
					f.Bytes = slices.Concat(f.Bytes[:ipEnd(f.Bytes)], bytes.Repeat([]byte{0xee}, len(f.Bytes)-ipEnd(f.Bytes)+extra))
					v.Trim, trim = trim, false
					return v
				}})
			r.deliver(r.a, r.b, nil)
			for _, extra = range []int{0, trailing} {
				// Ones pass through both ports, and then a NACK, which is the shortest frame of all.
				r.deliver(r.b, r.a, bytes.Repeat([]byte{0xff}, mtu))
				r.pass(10 * us)
				trim = true
				r.deliver(r.a, r.b, bytes.Repeat([]byte{0xff}, mtu))

				written, received := blank(16), blank(16)
				r.posted(r.b.Receive(uet.Receive{Data: received}))
				r.posted(r.a.Send(uet.Send{To: r.a.peer, Data: []byte{1}}))
				r.posted(r.a.Write(uet.Write{To: r.a.peer, Data: []byte{2}, Key: r.register(r.b, written, uet.RemoteWrite).Key()}))
				r.succeed(r.a, 2)
				expect(t, "the length received", r.succeed(r.b, 1)[0].Length, 1)
				expectBytes(t, "the memory", slices.Concat(received, written), slices.Concat([]byte{1}, blank(15), []byte{2}, blank(15)))
			}
			expect(t, "packets trimmed", r.Link.Counts().Trimmed, 2)
			expect(t, "NACKs understood", r.count(r.A, "nacks_received"), r.count(r.B, "nacks_sent"))
			for _, name := range []string{"rx_malformed", "rx_bad_crc", "rx_bad_icv", "resends_timeout"} {
				expect(t, name, r.count(r.A, name)+r.count(r.B, name), 0)
			}
			expect(t, "some frames needed padding", padded > 0, protection == uet.Unprotected)
		})
	}
}
