package cosim

import (
	"errors"
	"testing"
	"time"

	"github.com/uetnic/uetnic/fabric"
	"github.com/uetnic/uetnic/host/uet"
	"github.com/uetnic/uetnic/sim"
)

func isExperiment(frame []byte) bool { return frame[12] == 0x88 && frame[13] == 0xb5 }

const floodBytes = 512 * kib

// flood keeps a raw queue full of one frame and empties the other, until a write of floodBytes has completed.
func (p *rawPair) flood(r *rig, from, to *uet.RawQueue, frame []byte) (took time.Duration, received int) {
	p.t.Helper()
	start := p.A.Now()
	r.post(random(floodBytes), 0)
	var done [1]uet.Completion
	for n := 0; n == 0; {
		var err error
		for err == nil {
			err = from.Send(frame)
		}
		if !errors.Is(err, uet.ErrAgain) || p.A.Now() > start+1000*us {
			p.t.Fatalf("after %v: %v", p.A.Now()-start, err)
		}
		must(p.t, p.A.Wait(p.A.Now()+us))
		received += len(p.drain(to))
		n, err = r.a.Poll(done[:])
		must(p.t, err)
	}
	took = p.A.Now() - start
	must(p.t, done[0].Err)
	r.checkMemory()
	expectNoLoss(p.t, p.A)
	return took, received
}

func TestRawFloodGetsHalfTheLink(t *testing.T) {
	for _, c := range []struct {
		length, mtu int
		least       float64 // the shortest frames are limited by the register port, at one write each
	}{{60, 4096, 0.36}, {1514, 4096, 0.47}, {9214, 1024, 0.47}, {256, 8192, 0.47}} {
		// Bytes of the link, as of the latest frame and of the latest UET frame.
		type usage struct {
			raw, all float64
			at       time.Duration
		}
		var latest, counted usage
		var first time.Duration
		p := newRawPair(t, sim.Config{Network: uet.Network{MTU: c.mtu}, Tap: func(at time.Duration, f []byte) {
			if toB := f[5] == 2; !toB || latest.raw == 0 && !isExperiment(f) {
				return
			}
			if latest.at = at; latest.raw == 0 {
				first = at
			}
			if isExperiment(f) {
				latest.raw += float64(len(f) + fabric.FrameOverhead)
			} else {
				counted = latest
			}
			latest.all += float64(len(f) + fabric.FrameOverhead)
		}}, uet.RawConfig{})
		r := rigOn(t, p.Pair, floodBytes)
		_, received := p.flood(r, p.a, p.b, p.frame(p.B, c.length))
		share, gbps := counted.raw/counted.all, 8*counted.all/float64((counted.at-first).Nanoseconds())
		t.Logf("simulated: frames of %d bytes beside an MTU of %d have %.1f%% of %.1f Gb/s", c.length, c.mtu, 100*share, gbps)
		if share < c.least || share > 0.54 || gbps < 0.95*linkGbps() {
			t.Errorf("%+v: raw frames had %.1f%% of %.1f Gb/s", c, 100*share, gbps)
		}
		if sent := int(counted.raw) / (c.length + fabric.FrameOverhead); received < sent*9/10 {
			t.Errorf("%+v: %d of %d raw frames arrived", c, received, sent)
		}
		if c.length > 60 { // the shortest, with their reports, fill the receiver's PCIe link
			expectCounters(t, p.B, map[string]int{"raw_overflow": 0, "raw_ring_full": 0})
		}
	}
}

func TestRawFloodTheOtherWayHardlySlowsWrites(t *testing.T) {
	for _, length := range []int{60, 9214} {
		p := newRawPair(t, sim.Config{}, uet.RawConfig{})
		r := rigOn(t, p.Pair, floodBytes)
		start := p.A.Now()
		r.post(random(floodBytes), 0)
		must(t, r.await())
		alone := 8 * floodBytes / float64((p.A.Now() - start).Nanoseconds())
		took, received := p.flood(r, p.b, p.a, p.frame(p.A, length))
		ns := float64(took.Nanoseconds())
		gbps, rawGbps := 8*floodBytes/ns, float64(8*received*(length+fabric.FrameOverhead))/ns
		t.Logf("simulated: writes have %.1f Gb/s alone, and %.1f against %.1f Gb/s of %d-byte frames", alone, gbps, rawGbps, length)
		if gbps < 0.85*alone || rawGbps < 0.25*linkGbps() {
			t.Errorf("writes had %.1f Gb/s against %.1f Gb/s of %d-byte frames", gbps, rawGbps, length)
		}
	}
}

func TestFloodOfShortFramesDropsNoUET(t *testing.T) {
	p := newRawPair(t, sim.Config{}, uet.RawConfig{BufferBytes: mib})
	r := rigOn(t, p.Pair, 64*kib)
	const frames = 3000
	for i := range frames { // at the link's rate, which at 100 Gb/s is more than the queue takes
		p.Link.AtoB.Inject(fabric.Frame{Bytes: p.frame(p.B, 60), At: fabric.TimeOf(p.A.Now()) + fabric.Serialize(i*84, linkGbps())})
	}
	r.post(random(64*kib), 0)
	must(t, r.await())
	r.checkMemory()
	p.pass(fabric.Serialize(frames*84, linkGbps()).Duration() + 10*us)
	received := len(p.drain(p.b))
	if received < frames/3 || received == frames && linkGbps() >= 100 {
		t.Errorf("%d of %d frames arrived", received, frames)
	}
	expectCounters(t, p.B, map[string]int{"raw_overflow": frames - received, "rx_overflow": 0, "rx_no_buffer": 0})
}
