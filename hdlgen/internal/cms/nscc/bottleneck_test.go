package nscc_test

import (
	"cmp"
	"math"
	"slices"
	"testing"
)

// A scenario is flows into one switch port. Times are in base round trips.
type scenario struct {
	name           string
	card           card
	rate           float64 // bytes in a cycle
	flows, rounds  int
	queue          float64 // in round trips
	drops, unmarks bool    // the switch does not trim; does not mark
	slowReceiver   bool
	corruption     float64
}

type flow struct {
	*reference
	context, path            int // path is its unloaded round trip
	backlog, flying, unacked int
	resends, nextStart       int
}

type event struct {
	at int
	do func()
}

// A bottleneck is a toy network whose senders obey the RTL's windows. The reference hears the same signals.
type bottleneck struct {
	scenario
	b         *bench
	now, free int // free is when the queue will be empty
	events    []event
	signals   int
	worst     float64
}

func (n *bottleneck) after(cycles int, do func()) {
	at := n.now + cycles
	i, _ := slices.BinarySearchFunc(n.events, at+1, func(e event, at int) int { return cmp.Compare(e.at, at) })
	n.events = slices.Insert(n.events, i, event{at, do})
}

func (n *bottleneck) cycles(bytes int) int { return int(float64(bytes) / n.rate) }

func (n *bottleneck) fly(f *flow, change int) {
	f.flying += change
	f.fly(f.flying)
	n.b.fly(f.context, f.flying)
}

// post gives a flow a message, long or short, and another some time later.
func (n *bottleneck) post(f *flow) {
	r := n.b.Rand
	f.backlog += 1 + r.IntN(n.card.greatest()/n.card.full*[]int{1, 4, 12}[r.IntN(3)])
	n.pump(f)
	n.after(r.IntN(20*n.flows*n.card.base), func() { n.post(f) })
}

// pump sends a packet if the window and the sender's own link allow.
func (n *bottleneck) pump(f *flow) {
	size, window := n.card.full, n.b.windows[f.context]
	if f.backlog == 0 || n.now < f.nextStart || f.flying > 0 && f.flying+size > window {
		return
	}
	f.backlog--
	n.fly(f, size)
	f.nextStart = n.now + n.cycles(size)
	n.after(n.cycles(size), func() { n.pump(f) })
	resent := f.resends > 0
	f.resends = max(0, f.resends-1)
	n.forward(f, resent || f.backlog == 0 || f.flying+size > window, resent)
}

func (n *bottleneck) forward(f *flow, asks, resent bool) {
	r, size, base := n.b.Rand, n.card.full, float64(n.card.base)
	wait := max(0, n.free-n.now)
	if overflows := float64(wait) > n.queue*base; overflows || r.Float64() < n.corruption {
		s, late := signal{kind: loss, bytes: size}, wait+f.path
		if overflows && !n.drops {
			s, late = signal{kind: trim, bytes: size, roundTrip: f.path, lastHop: r.IntN(2) == 0}, f.path
		} else if asks && r.IntN(4) == 0 {
			s.kind, late = timeout, 8*n.card.base
		}
		n.after(late, func() {
			f.backlog, f.resends = f.backlog+1, f.resends+1
			n.hear(f, s)
		})
		asks, size = true, 0 // what the receiver holds is acknowledged all the same
	}
	n.free = n.now + wait + n.cycles(size)
	marked := !n.unmarks && r.Float64() < (float64(wait)/base-0.2)/0.6
	if f.unacked += size; f.unacked == 0 || !asks && !marked && f.unacked < 16<<10 {
		return
	}
	s := signal{bytes: f.unacked, marked: marked, roundTrip: f.path + wait + r.IntN(20)}
	late := s.roundTrip
	if f.unacked = 0; resent && r.IntN(4) == 0 {
		s.roundTrip = 0
	}
	if phase := n.now / n.card.base % 40; n.slowReceiver && phase < 3 {
		s.penalty = 1 + r.IntN(127)
	} else {
		s.restore = n.slowReceiver && phase == 6
	}
	n.after(late, func() { n.hear(f, s) })
}

func (n *bottleneck) hear(f *flow, s signal) {
	s.context = f.context
	n.fly(f, -s.bytes)
	before, items := n.b.windows[f.context], len(n.b.out.Items)
	got := n.b.tell(n.now, s)
	f.take(n.now, s)
	n.signals++
	miss := math.Abs(float64(got)-f.cwnd) / f.cwnd
	if n.worst = max(n.worst, miss); miss > 0.02 {
		n.b.t.Fatalf("signal %d, %+v: the window went from %d to %d, and the reference is %+v", n.signals, s, before, got, *f.reference)
	}
	if got == before && len(n.b.out.Items) != items {
		n.b.t.Fatalf("signal %d: the window of %d was announced again", n.signals, got)
	}
	n.pump(f)
}

func (n *bottleneck) run(seen map[string]int) {
	r := n.b.Rand
	n.now = 1<<32 - 3*n.card.base // the low bits of the time soon wrap
	n.b.at(n.now)
	for i, context := range r.Perm(2048)[:n.flows] {
		ceiling := min(1<<24-1, n.card.greatest()*[]int{4, 4, 5, 3}[i%4]/4)
		n.b.start(context, ceiling)
		f := &flow{reference: newReference(n.card, ceiling, n.now, seen), context: context, path: n.card.base * (10 - i%3) / 10}
		n.after(r.IntN(n.card.base), func() { n.post(f) })
	}
	for end := n.now + n.rounds*n.card.base; n.now < end; {
		e := n.events[0]
		n.now, n.events = e.at, n.events[1:]
		e.do()
	}
}

func scenarios() []scenario {
	credited := usual()
	credited.credited = true
	eager := usual()
	eager.gate = 2
	far := tuned(2, 2_000_000, 9000) // 8 ms, and windows of 16 MiB
	far.windowGain, far.calm = 140, 60_000
	return []scenario{
		{name: "two flows", card: usual(), rate: 50, flows: 2, rounds: 600, queue: 1, corruption: 0.003},
		{name: "incast", card: usual(), rate: 50, flows: 8, rounds: 600, queue: 1},
		{name: "incast of four", card: eager, rate: 50, flows: 4, rounds: 300, queue: 1},
		{name: "wide incast", card: usual(), rate: 50, flows: 31, rounds: 400, queue: 1},
		{name: "credited", card: credited, rate: 50, flows: 8, rounds: 300, queue: 1},
		{name: "slow receiver", card: usual(), rate: 50, flows: 3, rounds: 500, queue: 1, slowReceiver: true},
		{name: "no trimming", card: usual(), rate: 50, flows: 16, rounds: 500, queue: 2.5, drops: true},
		{name: "deep queue", card: usual(), rate: 50, flows: 24, rounds: 400, queue: 20, drops: true},
		{name: "no marks", card: usual(), rate: 50, flows: 4, rounds: 300, queue: 1.5, unmarks: true},
		{name: "short link", card: tuned(50, 500, 1100), rate: 50, flows: 6, rounds: 400, queue: 2},
		{name: "slow link", card: tuned(5, 4000, 1100), rate: 5, flows: 4, rounds: 400, queue: 1},
		{name: "far", card: far, rate: 2, flows: 2, rounds: 40, queue: 1.5},
	}
}

func TestWindowsFollowTheFloatingPointReference(t *testing.T) {
	seen := map[string]int{}
	b := newBench(t, usual())
	for _, s := range scenarios() {
		b.tune(s.card)
		n := &bottleneck{scenario: s, b: b}
		n.run(seen)
		t.Logf("%s: %d signals, worst error %.3f%%", s.name, n.signals, 100*n.worst)
	}
	t.Log(seen)
	for _, name := range []string{"fast", "proportional", "fair", "no change", "decrease", "halving", "ignore", "penalty", "restore",
		"quick adapt by trim", "quick adapt by earlier trim", "quick adapt by loss", "quick adapt by delay", "spared", "base falls",
		"cut by trim", "cut by loss", "loss without delay", "timeout", "last-hop trim", "untimed"} {
		if seen[name] == 0 {
			t.Errorf("the case %q never came up", name)
		}
	}
	decreased, adapted := seen["decrease"], 0
	for _, cause := range []string{"trim", "earlier trim", "loss", "delay"} {
		adapted += seen["quick adapt by "+cause]
	}
	if *b.decreased != decreased || *b.adapted != adapted || *b.dropped != 0 {
		t.Errorf("%d decreases, %d quick adapts and %d drops; want %d, %d and 0", *b.decreased, *b.adapted, *b.dropped, decreased, adapted)
	}
}
