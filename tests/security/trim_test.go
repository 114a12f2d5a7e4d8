package security

import (
	"encoding/binary"
	"testing"
	"time"

	"github.com/uetnic/uetnic/fabric"
	"github.com/uetnic/uetnic/host/uet"
	"github.com/uetnic/uetnic/sim"
	"github.com/uetnic/uetnic/wire"
)

// Bits of a sealed request. Flipping one in the ciphertext flips it in the header.
const (
	pdsBit    = 8 * textAt
	dpdcidBit = pdsBit + 80
	pdsEndBit = pdsBit + 96
)

// cut returns what a switch makes of a frame that it trims. It takes no key.
func cut(frame []byte, dscp uint8) []byte {
	const kept = 64
	f, err := wire.Parse(frame)
	if err == nil {
		frame, err = f.Trim(kept, dscp)
	}
	if err != nil {
		panic(err)
	}
	return frame
}

// renumbered returns a request, trimmed, that claims a PSN so much later.
func (b *bench) renumbered(frame []byte, by uint32) []byte {
	_, plain := b.read(frame)
	psn := plain.PDS.(*wire.Request).PSN
	frame = cut(frame, fabric.DSCPTrimmed)
	field := frame[textAt+4:]
	binary.BigEndian.PutUint32(field, binary.BigEndian.Uint32(field)^psn^(psn+by))
	return frame
}

// A reaction is what trimmed packets made the cards do.
type reaction struct{ nacks, resends uint64 }

// provoke delivers frames to card B, some time apart.
func (b *bench) provoke(apart time.Duration, frames ...[]byte) reaction {
	b.Helper()
	before := reaction{b.count(b.B, "nacks_sent"), b.count(b.A, "resends")}
	for i, frame := range frames {
		b.inject(0, frame, us+time.Duration(i)*apart)
	}
	b.pass(time.Duration(len(frames))*apart + 10*us)
	return reaction{b.count(b.B, "nacks_sent") - before.nacks, b.count(b.A, "resends") - before.resends}
}

// newGap returns a stream whose latest write is one packet that never arrives, that frame, and the one before.
// A long round trip keeps probes and timeouts away.
func newGap(t *testing.T, congestion uet.Congestion) (s *stream, arrived, missing []byte) {
	cfg := sim.Config{Congestion: congestion}
	cfg.Timing.NetworkRoundTrip = 500 * us
	b := newBench(t, cfg)
	s = b.newStream(b.pair(uet.EndpointConfig{}), 4*kib)
	s.write(200)
	arrived = b.lastFrom(0)
	must(t, b.A.Out.SetFaults(fabric.Faults{Loss: 1}))
	s.post(4 * kib)
	b.pass(5 * us)
	return s, arrived, b.lastFrom(0)
}

// fill checks that the missing packet has left no trace, and lets it through.
func (s *stream) fill() {
	s.Helper()
	if len(s.ends[0].done) > 0 || !isBlank(s.mem[200:]) {
		s.Error("the write has ended, or has landed")
	}
	must(s, s.A.Out.SetFaults(fabric.Faults{}))
	s.await()
}

func TestAForgedTrimEarnsOneNACKAndOneResendAtMost(t *testing.T) {
	s, arrived, missing := newGap(t, uet.Congestion{})
	trimmed := cut(missing, fabric.DSCPTrimmed)
	expect(t, "for the missing PSN", s.provoke(0, trimmed), reaction{1, 1})
	expect(t, "for one that has arrived", s.provoke(0, cut(arrived, fabric.DSCPTrimmed), s.renumbered(missing, ^uint32(0))), reaction{})
	expect(t, "for one not yet sent", s.provoke(0, s.renumbered(missing, 1)), reaction{1, 0})
	expect(t, "for one beyond the window", s.provoke(0, s.renumbered(missing, 1<<20)), reaction{})

	var strays, others [][]byte
	for bit := 8 * sourceIPAt; bit < 8*len(trimmed); bit++ {
		if frame := flipped(trimmed, bit); bit >= dpdcidBit && bit < pdsEndBit {
			strays = append(strays, frame)
		} else {
			others = append(others, frame)
		}
	}
	expect(t, "for other PDCs", s.provoke(0, strays...), reaction{})
	got := s.provoke(us/10, others...)
	if t.Logf("%d with a bit flipped: %+v", len(others), got); got.nacks > uint64(len(others)) || got.resends > got.nacks {
		t.Error("want at most a NACK for each, and a resend for each NACK")
	}
	s.fill()
	expect(t, "PDCs", s.total("pdcs_opened", "pdcs_accepted", "pdcs_failed", "pdcs_reopened"), 2)
}

func TestAForgedTrimEarnsNothingWhereNothingTrims(t *testing.T) {
	s, _, missing := newGap(t, uet.Congestion{NoTrim: true})
	expect(t, "the reaction", s.provoke(0, cut(missing, fabric.DSCPTrimmed), cut(missing, fabric.DSCPTrimmedLastHop)), reaction{})
	s.fill()
}

func TestAForgedTrimEarnsNothingBeyondTheHorizon(t *testing.T) {
	b := newBench(t, sim.Config{})
	s := b.newStream(b.pair(uet.EndpointConfig{}), 200)
	s.write(200)
	next := b.renumbered(b.lastFrom(0), 1)
	expect(t, "at once", b.provoke(0, next), reaction{1, 0})
	b.pass(4 * b.A.Timing().PacketLifetime())
	expect(t, "after four lifetimes", b.provoke(0, next), reaction{})
	expect(t, "stale packets", b.count(b.B, "rx_stale"), 1)
	expect(t, "PDCs ended", b.count(b.B, "pdcs_released", "pdcs_expired"), 0)
}

// The forger sits on the path, and puts a trimmed copy ahead of every data packet.
func TestAFloodOfForgedTrimsOnlySlowsAWriteWhileItLasts(t *testing.T) {
	for name, dscp := range map[string]uint8{"in the fabric": fabric.DSCPTrimmed, "at the last hop": fabric.DSCPTrimmedLastHop} {
		t.Run(name, func(t *testing.T) {
			const size = 512 * kib
			b := newBench(t, sim.Config{})
			s := b.newStream(b.pair(uet.EndpointConfig{}), size)
			calm, forged := s.write(size), uint64(0)
			b.A.Out.Filter = func(f *fabric.Frame) fabric.Verdict {
				if len(f.Bytes) < 4*kib {
					return fabric.Verdict{}
				}
				forged++
				b.A.Out.Inject(fabric.Frame{Bytes: cut(f.Bytes, dscp), At: f.At})
				return fabric.Verdict{Delay: time.Nanosecond}
			}
			flooded := s.write(size)
			b.A.Out.Filter = nil
			after := []float64{s.write(size)}
			for len(after) < 8 && after[len(after)-1] < 0.95*calm {
				after = append(after, s.write(size))
			}
			got := reaction{b.count(b.B, "nacks_sent") - 1, b.count(b.A, "resends") - 1} // less those of the secure start
			t.Logf("simulated: %.1f Gb/s, %.1f under %d forgeries with %+v, and then %.1f", calm, flooded, forged, got, after)
			if got.nacks < size/(4*kib) || got.nacks > forged || got.resends > got.nacks || after[len(after)-1] < 0.95*calm {
				t.Error("want at most a NACK for each forgery, a resend for each NACK, and the goodput back")
			}
		})
	}
}
