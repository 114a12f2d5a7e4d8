package cosim

import (
	"slices"
	"testing"
	"time"

	"github.com/uetnic/uetnic/fabric"
)

// Every time here is worked out from the table in docs/simulation.md. A byte
// takes 80 ps on the link and 63.5 ps on PCIe. A register written at 1,000 ns
// reaches the core at 1,300, which acts on it in the cycle at 1,308.

func cycleAt(c *Card, register uint32) time.Duration {
	return time.Duration(c.Read32(register)) * CycleTime
}

func TestRegisterTiming(t *testing.T) {
	p := newPair(t, Config{})
	// 300 ns down, a cycle to take the address and one to answer, 300 ns up.
	expect(t, "a register after reset", p.A.Read32(regScratch), 0)
	expect(t, "a read's round trip", p.Now(), 608)

	sleepUntil(t, p, 1000)
	for i := range uint32(10) {
		p.A.Write32(regScratch, i)
	}
	expect(t, "time after posting", p.Now(), 1000)
	expect(t, "the tenth write", cycleAt(p.A, regWriteTime), 1300+9*16+4)
	expect(t, "its value", p.A.Read32(regScratch), 9)
	expect(t, "a read that the core refuses", p.A.Read32(0x1000), 0xffffffff)
}

func TestDMAReadTiming(t *testing.T) {
	// The descriptor is taken at 1,308 and the first request leaves at 1,312, so
	// data begins at 1,912. The status comes two cycles after the last RAM write.
	for _, c := range []struct {
		length, tags int
		want         time.Duration
	}{
		{4, 0, 1912 + 8},
		// The rest of the packet takes 3.8 ns.
		{64, 0, 1916 + 8},
		// 127 packets of 280 bytes and 252 bytes more take 2,273.8 ns; the last
		// packet is in at 4,185.8, and is written in the cycles at 4,188 and 4,192.
		{32768, 0, 4192 + 8},
		// With one tag, a request is in after 633.8 ns, and written and done by
		// 644; the next leaves at 648.
		{2048, 1, 1312 + 4*648},
	} {
		p := newPair(t, Config{PCIe: PCIe{Tags: c.tags}})
		_, iova := mapped(t, p.A, 8, 1)
		describe(p.A, iova, 0, c.length)
		sleepUntil(t, p, 1000)
		p.A.Write32(regStart, 1<<dataRead)
		sleepUntil(t, p, 10*us)
		expect(t, "status of a read", cycleAt(p.A, regStatusTime+4*dataRead), c.want)
		expect(t, "requests", p.A.Stats().Reads, uint64(c.length+511)/512)
	}
}

func TestDMAWriteTiming(t *testing.T) {
	p := newPair(t, Config{})
	_, iova := mapped(t, p.A, 8, 1)
	var landed []time.Duration
	p.A.OnWrite = func(addr uint64, length int, at time.Duration) {
		expect(t, "address", addr, iova+256*uint64(len(landed)))
		expect(t, "length", length, 256)
		landed = append(landed, at)
	}
	describe(p.A, iova, 0, 32768)
	sleepUntil(t, p, 1000)
	p.A.Write32(regStart, 1<<dataWrite)
	sleepUntil(t, p, 10*us)

	// RAM is read at 1,312 and 1,316 and has answered by 1,324, when the first
	// packet leaves. Each takes 17.78 ns, and lands 316 ns after it starts.
	expect(t, "packets", len(landed), 128)
	expect(t, "the first lands", landed[0], 1324+316)
	expect(t, "the last lands", landed[127], 1324+2258+316)
	expect(t, "the status, when the last has left at 3,599.6", cycleAt(p.A, regStatusTime+4*dataWrite), 3600)
}

func TestCtrlGoesBeforeData(t *testing.T) {
	p := newPair(t, Config{})
	_, iova := mapped(t, p.A, 1, 1)
	describe(p.A, iova, 0, 4096)
	p.A.Write32(regStart, 0xf)
	must(t, p.Sleep(5*us))
	for _, ctrl := range []uint32{ctrlRead, ctrlWrite} {
		first, second := cycleAt(p.A, regStatusTime+4*ctrl), cycleAt(p.A, regStatusTime+4*(ctrl+2))
		if first == 0 || second-first < 280 {
			t.Errorf("engine %d finished at %v and its data twin at %v, want 284 ns later", ctrl, first, second)
		}
	}
}

func TestDoorbellPassesWaitingReadData(t *testing.T) {
	p := newPair(t, Config{})
	_, iova := mapped(t, p.A, 16, 1)
	describe(p.A, iova, 0, 65535)
	p.A.Write32(regStart, 1<<dataRead)
	sleepUntil(t, p, 2000)
	p.A.Write32(regScratch, 1)
	if at := cycleAt(p.A, regWriteTime); at < 2304 || at > 2304+20 {
		t.Errorf("the write took effect at %v, want it behind one packet of 17.8 ns at most", at)
	}
}

func TestHostAnswersAtTheInstantAWriteLands(t *testing.T) {
	// Every phase of the window's grid must give the same times.
	for start := 1000 * time.Nanosecond; start < 1300; start += 28 {
		p := newPair(t, Config{})
		mem, iova := mapped(t, p.A, 1, 1)
		describe(p.A, iova, 0, 4)
		sleepUntil(t, p, start)
		p.A.Write32(regStart, 1<<ctrlWrite)

		// The packet leaves 320 ns from now.
		must(t, p.A.Wait(start+619))
		expect(t, "time at the deadline", p.Now(), start+619)
		expect(t, "written early", mem[0] == 0, false)
		must(t, p.B.Wait(time.Second))
		expect(t, "time at the write", p.Now(), start+620)
		expect(t, "written", [4]byte(mem), [4]byte{})

		p.B.Write32(regScratch, 1)
		expect(t, "the answer", cycleAt(p.B, regWriteTime), start+620+304)
	}
}

func tapTimes(p *Pair) *[]time.Duration {
	var times []time.Duration
	p.Tap(func(at time.Duration, _ []byte) { times = append(times, at) })
	return &times
}

func TestFrameTiming(t *testing.T) {
	p := newPair(t, Config{})
	left := tapTimes(p)
	p.A.Write32(regTxLength, 4226) // 340 ns with the overhead
	sleepUntil(t, p, 1000)
	p.A.Write32(regTxCount, 10)
	sleepUntil(t, p, 10*us)

	for i, at := range *left {
		expect(t, "a frame leaves", at, 1312+340*time.Duration(i))
	}
	expect(t, "frames", len(*left), 10)
	// The last starts at 4,372. Its beat 66 enters the FIFO once beat 34 has
	// left, at 4,546.1. At the far end 64 bytes are in by 4,677.1. The last
	// two beats are in by 5,009.9 and 5,010.4, and take a cycle each.
	expect(t, "the core's last beat", cycleAt(p.A, regTxDone), 4548)
	expect(t, "first beat received", cycleAt(p.B, regRxFirst), 4680)
	expect(t, "last beat received", cycleAt(p.B, regRxLast), 5016)
	expect(t, "what arrived", p.B.Read32(regRxHash), hashOfFrames(4226, 10))
}

func TestPingPong(t *testing.T) {
	p := newPair(t, Config{})
	left := tapTimes(p)
	for _, c := range []*Card{p.A, p.B} {
		c.Write32(regTxLength, 60)
		c.Write32(regReply, 1)
	}
	p.A.Write32(regAlarm, 250_000)
	sleepUntil(t, p, time.Millisecond+1000)
	// A hop is 300 ns, 5.1 ns for the frame and FCS, and two cycles in the core.
	if want := []time.Duration{1_000_008, 1_000_324, 1_000_640, 1_000_956}; !slices.Equal(*left, want) {
		t.Errorf("frames left at %v, want %v", *left, want)
	}
	if n := p.A.Stats().Clocked; n > 200 {
		t.Errorf("%d cycles of a nearly idle millisecond were simulated", n)
	}
}

func TestNarrowCoreRunsAt25G(t *testing.T) {
	core := testCore(t, 128, false)
	if _, err := NewPair(core, Config{}, fabric.LinkConfig{Gbps: 100}); err == nil {
		t.Error("a 128-bit core took a 100G link")
	}
	p := newPairOf(t, core, Config{}, fabric.LinkConfig{})
	left := tapTimes(p)
	send(p.A, 4226, 5)
	send(p.B, 4226, 5)
	must(t, p.Sleep(20*us))
	expect(t, "rate", p.Link.AtoB.Gbps(), 25)
	if !slices.IsSorted(*left) {
		t.Errorf("the tap saw frames at %v", *left)
	}
	if gap := (*left)[9] - (*left)[7]; gap != 1360 {
		t.Errorf("frames are %v apart, want 1,360 ns", gap)
	}
	expect(t, "what arrived", p.B.Read32(regRxHash), hashOfFrames(4226, 5))
}
