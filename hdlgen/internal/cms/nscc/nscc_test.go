package nscc_test

import (
	"testing"

	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
	"github.com/uetnic/uetnic/hdlgen/internal/hdltest"
)

const ceiling = 200_000

func (b *bench) expect(what string, got, want int) {
	b.t.Helper()
	if got != want {
		b.t.Errorf("%s: got %d, want %d", what, got, want)
	}
}

// A period with two packets delivered ends in a trim. Only a flow that pressed all the while is cut down to them.
func TestQuickAdaptSparesFlowsThatDidNotPress(t *testing.T) {
	c := usual()
	b := newBench(t, c)
	for _, test := range []struct {
		name    string
		flights [3]int // at the first signal, at some time after it, and at the trim
		want    int
	}{
		{"pressing", [3]int{ceiling, ceiling, ceiling}, 2 * full},
		{"paused", [3]int{ceiling, 0, ceiling}, ceiling - full},
		{"trickling", [3]int{full, full, full}, ceiling - full},
		{"trickling, then a burst", [3]int{full, full, ceiling}, ceiling - full},
		{"tailing off", [3]int{ceiling, ceiling, full}, ceiling - full},
	} {
		b.at(0)
		b.start(1, ceiling)
		b.fly(1, test.flights[0])
		b.tell(10, signal{context: 1, bytes: full, roundTrip: c.base})
		b.tell(20, signal{context: 1, bytes: 2 * full, roundTrip: c.base})
		b.fly(1, test.flights[1])
		b.fly(1, test.flights[2])
		b.expect(test.name, b.tell(5000, signal{context: 1, kind: trim, bytes: full}), test.want)
	}

	// The flow's last ACK may be heard after its flight has emptied.
	b.start(1, ceiling)
	b.fly(1, 0)
	b.tell(6000, signal{context: 1, bytes: ceiling, roundTrip: c.base})
	b.fly(1, ceiling)
	b.expect("paused at its last ACK", b.tell(50_000, signal{context: 1, kind: trim, bytes: full}), ceiling-full)
}

// A pause spares only the period in which it fell, and only its own context.
func TestQuickAdaptReturnsAfterAPauseWhileAnotherContextRests(t *testing.T) {
	c := usual()
	b := newBench(t, c)
	b.start(1, ceiling)
	b.start(2, ceiling)
	b.fly(1, 0)
	b.fly(1, ceiling)
	b.fly(2, 0)
	b.tell(10, signal{context: 1, bytes: full, roundTrip: c.base})
	b.tell(20, signal{context: 1, bytes: 2 * full, roundTrip: c.base})
	b.expect("the window after a trim", b.tell(5000, signal{context: 1, kind: trim, bytes: full}), 2*full)
}

// A long queue raises the average far over the target. Once it is cut for that, delays at the target cut no more.
func TestADecreaseAnswersTheDelayOnlyOnce(t *testing.T) {
	c := usual()
	c.eta = 0
	b := newBench(t, c)
	b.start(1, ceiling)
	b.fly(1, ceiling)
	marked := func(delay int) signal {
		return signal{context: 1, bytes: full, marked: true, roundTrip: c.base + delay}
	}
	for range 200 {
		b.tell(10, marked(c.quick))
	}
	for round := 1; round <= 4; round++ {
		b.expect("the window", b.tell(2*round*c.base, marked(c.target)), ceiling/2)
	}
}

func TestNoSilenceIsTooLong(t *testing.T) {
	c := usual()
	b := newBench(t, c)
	for bit := 13; bit < arch.TimeBits; bit++ {
		b.at(0)
		b.start(2, ceiling)
		b.fly(2, ceiling)
		b.tell(1, signal{context: 2, kind: trim, bytes: full})
		b.tell(2, signal{context: 2, bytes: 3 * full, marked: true, roundTrip: c.base})
		b.tell(3+1<<bit, signal{context: 2, kind: timeout, bytes: full})
		b.expect("quick adapt", b.tell(4+1<<bit, signal{context: 2, roundTrip: c.base}), 3*full)
		b.expect("eta", b.tell(5+1<<bit, signal{context: 2, roundTrip: c.base}), 3*full+c.eta)
	}
}

func TestWindowsKeepToTheirBounds(t *testing.T) {
	c := usual()
	b := newBench(t, c)
	const most = 1<<24 - 1
	b.tell(0, signal{context: 9, kind: timeout, bytes: full})
	b.expect("windows of a context never started", len(b.out.Items), 0)
	b.start(0, 1000)
	b.expect("a ceiling below a packet", b.tell(0, signal{kind: timeout, bytes: full}), 1000)
	b.start(0, most)
	b.expect("a high ceiling", b.tell(0, signal{roundTrip: 1000}), 75*1400)
	b.expect("a huge loss", b.tell(0, signal{kind: timeout, bytes: most}), full)

	c.windowGain = 1
	b.tune(c)
	b.start(0, most)
	b.expect("a tiny gain", b.tell(0, signal{roundTrip: 1000}), full)

	b.tune(card{full: full, cardTime: 1<<16 - 1, base: most, target: most / 2, quick: most, calm: 10, windowGain: 1<<16 - 1,
		alpha: most, fair: most, eta: most, fastGain: most})
	for name, delay := range map[string]int{"fast": 0, "proportional": 10, "fair": most / 2} {
		b.start(0, most)
		b.tell(0, signal{roundTrip: 1000})
		b.expect("a huge loss", b.tell(0, signal{kind: timeout, bytes: most}), full)
		b.expect("a huge "+name+" increase", b.tell(0, signal{bytes: most, roundTrip: 1000 + delay}), most)
	}

	b.Set("nscc", hdltest.Values{"": false})
	b.expect("switched off", b.tell(0, signal{kind: timeout, bytes: full}), most)
}

func TestBurstsLoseNoBytes(t *testing.T) {
	b := newBench(t, usual())
	for context := range 64 {
		b.start(context, ceiling)
	}
	b.out.Stall = 0.5
	for context := range 64 {
		b.send(signal{context: context, kind: trim, bytes: 1000 + context})
	}
	b.settle()
	for range 500 {
		b.send(signal{context: 0, kind: trim, bytes: 100})
		b.send(signal{context: 0, kind: trim, bytes: 200, roundTrip: 3000})
	}
	b.send(signal{context: 0, kind: loss, bytes: 7}) // which must not pass for a trim
	b.settle()
	b.expect("one context", b.windows[0], ceiling-1000-500*300)
	for context := 1; context < 64; context++ {
		b.expect("many contexts", b.windows[context], ceiling-1000-context)
	}
	b.expect("drops", *b.dropped, 0)
}

func TestAcksMergeOnlyWhenBehind(t *testing.T) {
	c := usual()
	c.fastGain = 1024
	b := newBench(t, c)
	for _, gap := range []int{20, 4} {
		b.start(0, ceiling)
		b.tell(0, signal{kind: timeout, bytes: ceiling})
		before := len(b.out.Items)
		b.signals.Gap = gap
		for range 100 {
			b.send(signal{bytes: 4400, roundTrip: c.base})
		}
		b.settle()
		b.expect("the window", b.windows[0], full+100*4400/4)
		if updates := len(b.out.Items) - before; (updates == 100) != (gap == 20) {
			t.Errorf("100 ACKs %d cycles apart gave %d windows", gap, updates)
		}
	}
	b.expect("drops", *b.dropped, 0)
}

func TestEverySignalIsUsedOrCounted(t *testing.T) {
	b := newBench(t, usual())
	b.start(0, ceiling)
	b.start(1, ceiling)
	for i := range 1000 {
		b.send(signal{context: i % 2, kind: timeout, bytes: 1})
	}
	b.settle()
	b.expect("used and dropped", 2*ceiling-b.windows[0]-b.windows[1]+*b.dropped, 1000)
	if *b.dropped == 0 {
		t.Error("nothing was dropped")
	}
}

// A start meets a signal at every step of its turn, with the output free or stalled.
func TestAStartEndsAllThatWentBefore(t *testing.T) {
	b := newBench(t, usual())
	const first, second = 50_000, 150_000
	for _, stall := range []float64{0, 1} {
		for offset := range 30 {
			for _, started := range []int{3, 4} {
				b.start(3, first)
				b.out.Stall = stall
				b.send(signal{context: 3, kind: timeout, bytes: 1000})
				b.Step(offset)
				b.starts.Send(hdltest.Values{"context": started, "bytes": second})
				b.Step(2)
				b.windows[started] = second
				b.Step(30)
				b.out.Stall = 0
				b.settle()
				got := b.windows[3]
				if started == 3 && got != second && got != second-1000 || started == 4 && got != first-1000 {
					t.Fatalf("context %d started %d cycles after a signal for 3, whose window is then %d", started, offset, got)
				}
				b.expect("the next window", b.tell(0, signal{context: 3, kind: timeout, bytes: 1}), got-1)
			}
		}
	}
}

func TestSmallTablesElaborate(t *testing.T) {
	if _, err := hdl.Elaborate("bench", "top", "", generate(arch.Params{PDCs: 4, Destinations: 4})); err != nil {
		t.Fatal(err)
	}
}
