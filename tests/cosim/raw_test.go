package cosim

import (
	"bytes"
	"encoding/hex"
	"errors"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/uetnic/uetnic/fabric"
	"github.com/uetnic/uetnic/host/uet"
	"github.com/uetnic/uetnic/hw/abi"
	"github.com/uetnic/uetnic/sim"
)

// A rawPair has both raw queues open.
type rawPair struct {
	*sim.Pair
	t      *testing.T
	a, b   *uet.RawQueue
	source *rand.ChaCha8
}

func newRawPair(t *testing.T, cfg sim.Config, queue uet.RawConfig) *rawPair {
	t.Helper()
	p := &rawPair{Pair: newPair(t, cfg), t: t, source: rand.NewChaCha8([32]byte{})}
	var err error
	p.a, err = p.A.OpenRaw(queue)
	must(t, err)
	p.b, err = p.B.OpenRaw(queue)
	must(t, err)
	return p
}

// frame is noise for a card, under the EtherType for local experiments.
func (p *rawPair) frame(to *sim.Node, length int) []byte {
	b := make([]byte, length)
	_, _ = p.source.Read(b) // it cannot fail
	copy(b, slices.Concat(to.MAC[:], []byte{2, 0, 0, 0, 0, 9, 0x88, 0xb5}))
	return b
}

func padded(frame []byte) []byte { return slices.Concat(frame, make([]byte, max(0, 60-len(frame)))) }

// pass lets time go by.
func (p *rawPair) pass(d time.Duration) {
	p.t.Helper()
	for end := p.A.Now() + d; p.A.Now() < end; {
		must(p.t, p.A.Wait(end))
	}
}

// drain returns the frames that wait in a queue.
func (p *rawPair) drain(q *uet.RawQueue) (frames [][]byte) {
	p.t.Helper()
	for {
		var buf [uet.MaxFrame]byte
		n, err := q.Receive(buf[:])
		if must(p.t, err); n == 0 {
			return frames
		}
		frames = append(frames, slices.Clone(buf[:n]))
	}
}

// exchange sends frames from one queue, and returns all that the other receives until none has come for a while.
func (p *rawPair) exchange(from, to *uet.RawQueue, frames ...[]byte) (got [][]byte) {
	p.t.Helper()
	for end := p.A.Now() + 20*us; p.A.Now() < end; {
		for len(frames) > 0 {
			err := from.Send(frames[0])
			if errors.Is(err, uet.ErrAgain) {
				break
			}
			must(p.t, err)
			frames = frames[1:]
		}
		must(p.t, p.A.Wait(end))
		if more := p.drain(to); more != nil {
			got, end = append(got, more...), p.A.Now()+20*us
		}
	}
	return got
}

func (p *rawPair) expectFrames(what string, got [][]byte, want ...[]byte) {
	p.t.Helper()
	for i := range min(len(got), len(want)) {
		if !bytes.Equal(got[i], padded(want[i])) {
			p.t.Fatalf("%s: frame %d is %d bytes, %.80x; want %d, %.80x", what, i, len(got[i]), got[i], len(want[i]), want[i])
		}
	}
	if len(got) != len(want) {
		p.t.Fatalf("%s: %d frames came, want %d", what, len(got), len(want))
	}
}

func expectCounters(t *testing.T, card *sim.Node, want map[string]int) {
	t.Helper()
	for name, n := range want {
		got, err := card.Counter(name)
		if must(t, err); int(got) != n {
			t.Errorf("%s of %v is %d, want %d", name, card.IP, got, n)
		}
	}
}

// expectNoLoss checks that a card has resent nothing, but for the start of a secure PDC.
func expectNoLoss(t *testing.T, card *sim.Node) {
	t.Helper()
	expectCounters(t, card, map[string]int{"resends_nack": 0, "resends_loss": 0, "resends_timeout": 0})
}

func TestRawQueueCarriesOtherProtocols(t *testing.T) {
	var onWire [][]byte
	p := newRawPair(t, sim.Config{Tap: func(_ time.Duration, f []byte) { onWire = append(onWire, slices.Clone(f)) }}, uet.RawConfig{})
	for _, way := range []struct {
		from, to         *uet.RawQueue
		sender, receiver string // the last byte of their addresses
	}{{p.a, p.b, "01", "02"}, {p.b, p.a, "02", "01"}} {
		var frames [][]byte
		for _, text := range []string{
			"0200000000RR 0200000000SS 88b5" + strings.Repeat("ff", 200),                                         // must not show in the padding of those after it
			"0200000000RR 0200000000SS 0806 0001 0800 06 04 0002 0200000000SS 0a0000SS 0200000000RR 0a0000RR",    // an ARP reply, of 42 bytes
			"ffffffffffff 0200000000SS 0806 0001 0800 06 04 0001 0200000000SS 0a0000SS 000000000000 0a0000RR",    // and a request
			"0180c200000e 0200000000SS 88cc 0207 04 0200000000SS 0402 07 31 0602 0078 0000",                      // LLDP
			"0200000000RR 0200000000SS 0800 4500 001c 0000 4000 4001 26df 0a0000SS 0a0000RR 0800 f7fd 0001 0001", // ping
			"0200000000RR 0200000000SS 0800 4502 042c 0000 4000 4011 22bd 0a0000SS 0a0000RR c000 12b7 0418 0000" + // RoCEv2
				"0400ffff 00000011 80000001" + strings.Repeat("5a", 1024) + "01020304",
			"0200000000RR 0200000000SS 8100 0064 0800 4502 0030 0000 4000 4011 26b9 0a0000SS 0a0000RR c000 12b9 001c 0000" + // UET of another VLAN
				strings.Repeat("11", 20),
			"3333ff0000RR 0200000000SS 86dd 60000000 0018 3a ff fd0000000000000000000000000000SS ff0200000000000000000001ff0000RR" + // ND
				"8700 0000 00000000 fd0000000000000000000000000000RR",
		} {
			frame, err := hex.DecodeString(strings.NewReplacer(" ", "", "SS", way.sender, "RR", way.receiver).Replace(text))
			must(t, err)
			frames = append(frames, frame)
		}
		onWire = nil
		p.expectFrames("at the other host", p.exchange(way.from, way.to, frames...), frames...)
		p.expectFrames("on the wire", onWire, frames...)
	}
	expectCounters(t, p.A, map[string]int{"raw_sent": 8, "raw_received": 8, "rx_foreign": 8, "tx_frames": 0})
}

func TestRawFramesOfEveryLengthCrossAHostileShell(t *testing.T) {
	p := newRawPair(t, sim.Config{Hostile: true}, uet.RawConfig{BufferBytes: 64 * kib})
	var frames [][]byte
	for length := abi.MinRawSend; length < 330; length++ {
		if frames = append(frames, p.frame(p.B, length)); length%10 == 0 {
			frames = append(frames, p.frame(p.B, abi.MaxRawSend-(length-20)/10))
		}
	}
	// A hostile shell takes less than a link can bring, so the frames go a few at a time.
	for some := range slices.Chunk(frames, 25) {
		p.expectFrames("every length", p.exchange(p.a, p.b, some...), some...)
	}
}

func TestRawQueueGetsOnlyGoodFramesForItsCard(t *testing.T) {
	p := newRawPair(t, sim.Config{}, uet.RawConfig{})
	longest, shortest := p.frame(p.B, uet.MaxFrame), p.frame(p.B, 60)
	for _, f := range []fabric.Frame{{Bytes: p.frame(p.B, 100), BadFCS: true}, {Bytes: longest}, {Bytes: p.frame(p.B, uet.MaxFrame+1)},
		{Bytes: p.frame(p.A, 100)}, {Bytes: p.frame(p.B, 59)}, {Bytes: shortest}} {
		p.Link.AtoB.Inject(f)
	}
	p.pass(10 * us)
	if n, err := p.b.Receive(make([]byte, uet.MaxFrame-1)); n != 0 || !errors.Is(err, io.ErrShortBuffer) {
		t.Errorf("a short buffer gave %d, %v", n, err)
	}
	p.expectFrames("injected", p.drain(p.b), longest, shortest)
	expectCounters(t, p.B, map[string]int{"raw_received": 2, "rx_bad_fcs": 1, "rx_malformed": 2, "raw_overflow": 0, "raw_ring_full": 0})
}

func TestRawFrameThatCannotBeReadIsNotSent(t *testing.T) {
	p := newRawPair(t, sim.Config{}, uet.RawConfig{})
	reads := 0
	p.A.Bus.FailRead = func(uint64, int) bool { reads++; return reads == 4 } // in the middle of the second frame
	before, after := p.frame(p.B, 100), p.frame(p.B, 30)
	p.expectFrames("around it", p.exchange(p.a, p.b, before, p.frame(p.B, 3000), after), before, after)
	if n, err := p.a.Sending(); n != 0 || !errors.Is(err, uet.ErrFrameLost) {
		t.Errorf("Sending gave %d, %v", n, err)
	}
	if n, err := p.a.Sending(); n != 0 || err != nil {
		t.Errorf("the second time Sending gave %d, %v", n, err)
	}
	expectCounters(t, p.A, map[string]int{"raw_sent": 2, "dma_read_errors": 1})
}

// The shell's model stops at a DMA of length 0, and at a frame that is too short or too long.
func TestBadRawPostsAreRefusedAndCounted(t *testing.T) {
	p := newRawPair(t, sim.Config{}, uet.RawConfig{})
	post := func(length int) { p.A.Bus.Write32(abi.RawPostOffset, uint32(length)<<16) }
	lengths := []int{0, abi.MinRawSend - 1, abi.MaxRawSend + 1, 1 << 14, 1<<14 + 100, 0xffff}
	for _, length := range lengths {
		post(length)
	}
	p.pass(5 * us)
	must(t, p.a.Close())
	post(100)
	expectCounters(t, p.A, map[string]int{"raw_bad_posts": len(lengths) + 1, "raw_sent": 0})
	if reads := p.A.Bus.Stats().Reads; reads != 0 {
		t.Errorf("the card read host memory %d times", reads)
	}

	q, err := p.A.OpenRaw(uet.RawConfig{})
	must(t, err)
	const posts = 400
	for range posts {
		post(2000)
	}
	must(t, q.Close())
	sent, err := p.A.Counter("raw_sent")
	if must(t, err); sent < abi.RawPosts || sent == posts {
		t.Errorf("%d of %d frames were sent", sent, posts)
	}
	expectCounters(t, p.A, map[string]int{"raw_bad_posts": len(lengths) + 1 + posts - int(sent)})

	p.a, err = p.A.OpenRaw(uet.RawConfig{})
	must(t, err)
	for _, length := range []int{0, abi.MinRawSend - 1, abi.MaxRawSend + 1} {
		if err := p.a.Send(make([]byte, length)); err == nil || !strings.Contains(err.Error(), "14 to 9214") {
			t.Errorf("sending %d bytes gave %v", length, err)
		}
	}
	frame := p.frame(p.B, 100)
	p.expectFrames("afterwards", p.exchange(p.a, p.b, frame), frame)
}

func TestRawQueueClosesUnderLoadAndOpensAgain(t *testing.T) {
	p := newRawPair(t, sim.Config{Hostile: true}, uet.RawConfig{})
	if _, err := p.A.OpenRaw(uet.RawConfig{}); !errors.Is(err, uet.ErrBusy) {
		t.Errorf("a second queue gave %v", err)
	}
	for round := range 6 {
		for i := range 60 {
			must(t, p.a.Send(p.frame(p.B, 14+i*50)))
			must(t, p.b.Send(p.frame(p.A, 3000-i*49)))
		}
		p.pass(time.Duration(round) * us)
		must(t, p.a.Close())
		closed := p.A.Bus.Stats()
		expectCounters(t, p.A, map[string]int{"raw_sent": 61*round + 60})
		p.pass(30 * us)
		if s := p.A.Bus.Stats(); s.Mappings+int(s.DroppedWrites+s.FailedReads) != 0 || s.Reads != closed.Reads || s.Writes != closed.Writes {
			t.Fatalf("round %d: on closing the card had %+v, and later %+v", round, closed, s)
		}
		if err := p.a.Send(p.frame(p.B, 60)); !errors.Is(err, uet.ErrClosed) {
			t.Errorf("a closed queue gave %v", err)
		}
		p.drain(p.b)
		var err error
		p.a, err = p.A.OpenRaw(uet.RawConfig{})
		must(t, err)
		there, back := p.frame(p.B, 70), p.frame(p.A, 700)
		p.expectFrames("reopened", slices.Concat(p.exchange(p.a, p.b, there), p.exchange(p.b, p.a, back)), there, back)
	}

	for range 20 {
		must(t, p.a.Send(p.frame(p.B, 9000)))
	}
	p.pass(3 * us)
	must(t, p.Reopen())
	if _, err := p.b.Receive(nil); !errors.Is(err, uet.ErrClosed) || p.B.Bus.Stats().Mappings != 0 {
		t.Errorf("the queue of a closed card gave %v, and left %d mappings", err, p.B.Bus.Stats().Mappings)
	}
	must(t, p.b.Close())
	if _, err := p.A.OpenRaw(uet.RawConfig{BufferBytes: 20000}); err == nil || !strings.Contains(err.Error(), "power of two") {
		t.Errorf("an odd size gave %v", err)
	}
}

func TestHostThatStopsPollingLosesOnlyRawFrames(t *testing.T) {
	p := newRawPair(t, sim.Config{}, uet.RawConfig{BufferBytes: 16 * kib})
	r := rigOn(t, p.Pair, 256*kib)
	var frames [][]byte
	for range 100 {
		frames = append(frames, p.frame(p.B, 1000))
		must(t, p.a.Send(frames[len(frames)-1]))
	}
	r.post(random(256*kib), 0)
	must(t, r.await())
	r.checkMemory()
	p.expectFrames("those that fitted", p.drain(p.b), frames[:16]...)
	expectCounters(t, p.B, map[string]int{"raw_received": 16, "raw_ring_full": 84, "raw_overflow": 0})
	expectNoLoss(t, p.A)
	p.expectFrames("once it polls again", p.exchange(p.a, p.b, frames[:10]...), frames[:10]...)
}
