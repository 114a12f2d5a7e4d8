package security

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/uetnic/uetnic/driver"
	"github.com/uetnic/uetnic/fabric"
	"github.com/uetnic/uetnic/host/uet"
	"github.com/uetnic/uetnic/sim"
	"github.com/uetnic/uetnic/wire"
)

// Places in a sealed IPv4 frame.
const (
	sourceIPAt    = 26 // where authentication starts
	udpChecksumAt = 40 // and the two bytes that it skips
	textAt        = 54
)

// flipped returns a copy of an IPv4 frame with one bit changed, and a good header checksum.
func flipped(frame []byte, bit int) []byte {
	frame = bytes.Clone(frame)
	frame[bit/8] ^= 0x80 >> (bit % 8)
	frame[24], frame[25] = 0, 0
	sum := 0
	for i := 14; i < 34; i += 2 {
		sum += int(binary.BigEndian.Uint16(frame[i:]))
	}
	binary.BigEndian.PutUint16(frame[24:], ^uint16(sum%0xffff))
	return frame
}

// marshal returns the bytes of a frame that a test has made. Filters call it, so it cannot end the test.
func marshal(f *wire.Frame, err error) []byte {
	var frame []byte
	if err == nil {
		frame, err = f.Marshal()
	}
	if err != nil {
		panic(err)
	}
	return frame
}

// inClear returns a card's frame as it would be without TSS.
func (b *bench) inClear(frame []byte, crc bool) []byte {
	_, plain := b.read(frame)
	plain.CRC = crc
	return marshal(plain, nil)
}

// forgeries returns what can be made of a frame without its key. It flips every stride-th bit from the first on.
func (b *bench) forgeries(frame []byte, first, stride int) [][]byte {
	sealed, plain := b.read(frame)
	made := [][]byte{b.inClear(frame, true), b.inClear(frame, false), marshal(plain.Seal(*sealed.TSS, wire.Key{}))}
	for _, cut := range []int{1, wire.ICVBytes / 2, wire.ICVBytes} {
		short := *sealed
		short.Payload = sealed.Payload[:len(sealed.Payload)-cut]
		made = append(made, marshal(&short, nil), frame[:len(frame)-cut])
	}
	made = append(made, slices.Concat(frame[:len(frame)-wire.ICVBytes], make([]byte, wire.ICVBytes)))
	for bit := 8*sourceIPAt + first%stride; bit < 8*len(frame); bit += stride {
		if bit/16 != udpChecksumAt/2 {
			made = append(made, flipped(frame, bit))
		}
	}
	return made
}

// gatedRun runs two exchanges, with their PDCs closed between, over a link that passes one frame in each slot of time.
// Earlier in its slot come the frames that ahead makes of it. So they delay nothing, and any that acts moves what follows.
func gatedRun(t *testing.T, ahead func(b *bench, frame []byte) [][]byte) *bench {
	const slot = 24 * fabric.Microsecond
	b := newBench(t, sim.Config{Congestion: credited, Timing: driver.Timing{NetworkRoundTrip: 200 * us, IdleTime: us}})
	var free [2]fabric.Time
	trim := b.trimOnce()
	b.filter(func(side int, f *fabric.Frame) fabric.Verdict {
		start := max(f.At, free[side])
		free[side] = start + slot
		for _, frame := range ahead(b, f.Bytes) {
			b.nodes[side].Out.Inject(fabric.Frame{Bytes: frame, At: start})
		}
		verdict := trim(side, f)
		verdict.Delay = (free[side] - fabric.Microsecond - f.At).Duration()
		return verdict
	})
	ends := b.pair(uet.EndpointConfig{})
	b.newExchange(ends, 0).run()
	b.idle()
	b.expectEveryKind(b.frames)
	b.newStream(ends, 100).write(100) // a forged counter would by now have moved the horizon
	b.pass(b.A.Timing().BaseRoundTrip())
	return b
}

// difference says where two captures part, if they do.
func difference(a, b *bench) string {
	for i := range min(len(a.frames), len(b.frames)) {
		if f, g := a.frames[i], b.frames[i]; f.at != g.at || !bytes.Equal(f.bytes, g.bytes) {
			return fmt.Sprintf("frame %d is %s at %v, or %s at %v", i, a.kind(f.bytes), f.at, b.kind(g.bytes), g.at)
		}
	}
	if len(a.frames) != len(b.frames) {
		return fmt.Sprintf("%d frames or %d", len(a.frames), len(b.frames))
	}
	return ""
}

func TestForgeriesChangeNoFrameAndNoTime(t *testing.T) {
	clean := gatedRun(t, func(*bench, []byte) [][]byte { return nil })

	forged, seen := 0, map[string]bool{}
	attacked := gatedRun(t, func(b *bench, frame []byte) [][]byte {
		stride := len(frame)/2 | 1
		if kind := b.kind(frame); len(frame) < 160 && (long || !seen[kind]) {
			stride, seen[kind] = 1, true
		}
		made := b.forgeries(frame, forged, stride)
		forged += len(made)
		return made
	})
	t.Logf("%d forgeries of %d frames", forged, len(attacked.frames))
	expect(t, "the difference between the captures", difference(clean, attacked), "")

	drops := []string{"rx_bad_icv", "rx_key_miss", "rx_stale", "rx_malformed", "rx_foreign"}
	expect(t, "drops counted", attacked.total(drops...), uint64(forged))
	for side := range clean.nodes {
		want, err := clean.nodes[side].Counters()
		must(t, err)
		got, err := attacked.nodes[side].Counters()
		must(t, err)
		for name := range want {
			if name != "rx_frames" && !slices.Contains(drops, name) {
				expect(t, name, got[name], want[name])
			}
		}
	}
}

// This shows that the test above would notice one forgery that got in.
func TestAnEarlyCopyOfAnyKindMovesWhatFollows(t *testing.T) {
	clean := gatedRun(t, func(*bench, []byte) [][]byte { return nil })
	for _, kind := range []string{"nothing", credit, "ACK", trimNack, startNack, closing} {
		early := gatedRun(t, func(b *bench, frame []byte) [][]byte {
			if b.kind(frame) != kind {
				return nil
			}
			return [][]byte{frame}
		})
		expect(t, "with "+kind+" early, the captures are the same", difference(clean, early) == "", kind == "nothing")
	}
}

func TestAFloodOfBadTagsRaisesAnAlarmAndStopsNoTraffic(t *testing.T) {
	const size, every = 768 * kib, 50 * time.Nanosecond
	b := newBench(t, sim.Config{})
	s := b.newStream(b.pair(uet.EndpointConfig{}), size)
	calm := s.write(size)
	s.write(0)
	forgery := flipped(b.lastFrom(0), 8*len(b.lastFrom(0))-1)
	const forged = 1800
	for i := range forged {
		b.inject(0, forgery, time.Duration(i)*every)
	}
	flooded := s.write(size)
	taken := 8 * float64(len(forgery)+fabric.FrameOverhead) / float64(every.Nanoseconds()) / fabric.DefaultGbps
	t.Logf("simulated: %.1f Gb/s, and %.1f while 20 million bad tags a second take %.0f%% of the link", calm, flooded, 100*taken)
	if flooded < 0.95*(1-taken)*calm || b.count(b.A, "resends") != b.count(b.A, "resends_restart") {
		t.Error("want the flood to cost its share of the link, and no resend")
	}

	// The host looks every 100 ms.
	must(t, b.Sim.Sleep(100*time.Millisecond))
	b.pass(us)
	if got := b.alarms[1]; len(got) != 1 || got[0].Kind != uet.AlarmBadTags || got[0].Packets != forged || len(b.alarms[0]) != 0 {
		t.Errorf("the alarms are %v", b.alarms)
	}
	s.write(4 * kib)
}
