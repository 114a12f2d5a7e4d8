package rccc_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
)

func TestGrantsFollowTheRateExactly(t *testing.T) {
	r := newRig(t)
	for i, c := range []struct {
		mtu        uint8
		rate, turn int
	}{{mtu4K, rate, 64}, {mtu8K, 12620, 64}, {mtu2K, 4096, 32}, {mtu1K, 4 * rate, 16}, {mtu4K, 4095, 64}, {mtu4K, 7, 64}, {mtu4K, 1, 64}} {
		const turns = 200
		r.configure(c.mtu, uint32(c.rate))
		r.demand(i, 1) // takes what is left of a fraction at the last rate
		r.drain()
		r.lapse(i)
		r.demand(i, turns*c.turn)
		var want []grant
		for n := range turns {
			want = append(want, grant{i, (n + 1) * c.turn})
		}
		start := r.Cycle
		for n, got := range r.expect(fmt.Sprint(c), want...) {
			exact := (n + 1) * c.turn * 256 * 256 / c.rate
			r.within(fmt.Sprint(c, " grant ", n+1), got, exact, exact+2)
		}
		r.within("cycles simulated for each grant", (r.Cycle-start)/turns, 0, 60)
	}
}

func TestPartialGrantsWaitForTheirOwnBytesAndNothingIsSavedUp(t *testing.T) {
	r := newRig(t)
	r.configure(mtu4K, 0)
	for i, target := range []int{75, 25, 50, 64} {
		r.demand(1+i, target)
	}
	r.drain()
	r.configure(mtu4K, rate)
	after := r.expect("the grants", grant{1, 64}, grant{2, 25}, grant{3, 50}, grant{4, 64}, grant{1, 75})
	for i, want := range []int{327, 327 + 128, 327 + 128 + 256, 1039} {
		r.within("a grant's time", after[i], want, want+2)
	}

	r.demand(1, 75+128)
	r.within("the wait after a pause", r.expect("the grants after a pause", grant{1, 75 + 64}, grant{1, 75 + 128})[0], 327, 329)
	asked := r.demands.Cycles[len(r.demands.Cycles)-1]
	r.within("the latency of a grant", r.sink.Cycles[len(r.sink.Cycles)-2]-asked, 0, 13)
}

func TestPDCsTakeTurnsHoweverOftenTheyAsk(t *testing.T) {
	r := newRig(t)
	const laps = 3
	var want []grant
	for n := range laps * pdcs {
		want = append(want, grant{n % pdcs, 64 * (1 + n/pdcs)})
	}
	r.configure(mtu4K, 0)
	for pdc := range pdcs {
		r.demand(pdc, 64*laps)
	}
	r.drain()
	r.configure(mtu4K, rate)
	for range 4000 { // until the second lap
		r.demand(5, 64*laps, "request", "urgent")
	}
	after := r.expect("the grants", want...)
	r.within("the last one's time", after[len(after)-1], 31129-3, 31129+3) // 95 turns

	ports := map[int]bool{}
	for _, g := range r.sink.Items {
		r.within("a source port", g.Int("entropy"), 0xc000, 0xffff)
		ports[g.Int("entropy")] = true
	}
	r.within("different source ports", len(ports), len(want), len(want))
}

func TestOnlyRequestsRepeatAGrant(t *testing.T) {
	r := newRig(t)
	r.demand(1, 0)
	r.expect("a demand of nothing")
	r.demand(2, 0, "request")
	r.expect("a request for nothing", grant{2, 0})
	r.demand(1, 10)
	r.expect("a demand", grant{1, 10})
	r.demand(1, 10, "urgent")
	r.demand(1, 3)
	r.demand(1, -5)
	r.expect("old demands")
	r.demand(1, 7, "request")
	r.expect("an old request", grant{1, 10})

	r.configure(mtu4K, 0)
	r.demand(1, 20, "request")
	r.expect("a request at a rate of 0")
	r.configure(mtu4K, rate)
	r.expect("that request once there is a rate", grant{1, 20})
}

func TestCountsThatRunOnAreNotPaidOut(t *testing.T) {
	r := newRig(t)
	r.settings.ResponseWindow = 33000 // 128.9 units
	r.configure(mtu4K, rate)
	r.demand(1, 129)
	r.expect("a first demand of one window", grant{1, 64}, grant{1, 128}, grant{1, 129})
	for _, target := range []int{130, 1 << 23, countMask - 9} {
		r.lapse(1)
		r.demand(1, target)
		r.expect("a first demand beyond it", grant{1, target})
	}
	r.demand(1, 140)
	r.expect("a demand that wraps", grant{1, 54}, grant{1, 118}, grant{1, 140})
	r.demand(1, 140+65537)
	r.expect("a demand beyond the largest window", grant{1, 140 + 65537})
	r.demand(1, 140+65537+65536)
	grants, _ := r.drain()
	r.within("grants for the largest window", len(grants), 1024, 1024)

	r.settings.ResponseWindow = 256
	r.configure(mtu4K, rate)
	r.demand(2, 17)
	r.demand(3, 64)
	r.within("the wait when the window is less than a turn", r.expect("small first demands", grant{2, 17}, grant{3, 64})[0], 87, 89)
}

func TestALapsedPDCGetsNoMoreAndItsIndexIsReused(t *testing.T) {
	r := newRig(t)
	for pdc := range 3 {
		r.demand(pdc, 128)
	}
	r.sink.Await(1, 100)
	r.lapse(0)
	r.lapse(1)
	r.lapse(1)
	r.demand(1, 70)
	r.expect("the grants", grant{0, 64}, grant{1, 64}, grant{2, 64}, grant{1, 70}, grant{2, 128})

	for _, void := range []bool{false, true} {
		if void {
			r.lapse(2)
		}
		r.demand(2, 500)
		r.lapses.Send(values{"": 2})
		r.expect("a demand in the cycle of its PDC's lapse")
	}
	r.lapse(2)
	r.demand(2, 5)
	r.expect("a demand in the cycle after", grant{2, 5})
}

func TestDemandGathersUnlessItIsUrgent(t *testing.T) {
	r := newRig(t)
	for _, c := range []struct {
		senders, gap, bytes int
		flags               []string
		least, most, lag    int // grants in 400 packets, and cycles from the last demand to the last grant
	}{
		{1, 4, 140, nil, 5, 8, 340},
		{1, 4, 140, []string{"urgent"}, 24, 28, 80},
		{2, 4, 140, []string{"urgent"}, 48, 56, 100},
		{1, 90, 4232, nil, 100, 400 / 3, 340},
		{1, 90, 4232, []string{"urgent"}, 400, 400, 16},
		{1, 60, 4232, nil, 103, 108, 12000},
	} {
		r.demands.Gap = c.gap
		last := map[int]int{}
		for n := range 400 {
			last[n%c.senders] = (n/c.senders + 1) * c.bytes / 256
			r.demand(n%c.senders, last[n%c.senders], c.flags...)
		}
		r.Until(1<<16, "the demands", func() bool { return r.demands.Waiting() == 0 })
		end := r.now
		grants, times := r.drain()
		r.within(fmt.Sprint(c, " grants"), len(grants), c.least, c.most)
		r.within(fmt.Sprint(c, " lag"), max(0, times[len(times)-1]-end), 0, c.lag)
		for _, g := range grants {
			if g.credit == last[g.pdc] {
				delete(last, g.pdc)
			}
		}
		r.within(fmt.Sprint(c, " PDCs left wanting"), len(last), 0, 0)
		r.lapse(0)
		r.lapse(1)
	}
}

// Each life of a PDC has a remote number of its own, and the MAC of each demand counts those of its life.
func TestRandomDemandsAreMetAndNeverExceeded(t *testing.T) {
	r := newRig(t)
	r.configure(mtu1K, rate)
	type life struct {
		pdc, demand, grant, asked, answered, ended int
		told                                       []int // when each demand came
	}
	lives, current := []*life{}, map[int]int{}
	var leaves []int // when each grant was first offered
	r.Each(func() {
		if r.Get("grant_valid").Bool("") && len(leaves) == len(r.sink.Items) {
			leaves = append(leaves, r.Cycle)
		}
	})
	r.sink.OnItem = func(g values) {
		l, credit, at := lives[g.Int("to.remote")], g.Int("credit"), r.Cycle
		if len(leaves) == len(r.sink.Items) {
			at = leaves[len(leaves)-1]
		} else {
			leaves = append(leaves, at)
		}
		late, repeats := l.ended > 0 && at > l.ended+8, credit == l.grant && l.answered > l.asked+8
		heard, _ := slices.BinarySearch(l.told, at-8)
		if g.Int("pdc") != l.pdc || credit < l.grant || credit > min(l.demand, l.grant+16) || late || repeats || g.Int("to.peer.mac") < heard {
			t.Fatalf("cycle %d: the grant %v for %+v", r.Cycle, g, *l)
		}
		l.grant, l.answered = credit, at
	}
	for range 30 {
		r.sink.Stall = []float64{0, 0.5, 0.98}[r.Rand.IntN(3)]
		crowd, size := 1+r.Rand.IntN(pdcs), 2<<r.Rand.IntN(4)
		for range 200 {
			pdc := r.Rand.IntN(crowd)
			if _, open := current[pdc]; !open {
				current[pdc], lives = len(lives), append(lives, &life{pdc: pdc})
			}
			l, request := lives[current[pdc]], r.Rand.IntN(10) == 0
			target := max(0, l.demand+r.Rand.IntN(size)-1)
			l.demand, l.told = max(l.demand, target), append(l.told, r.Cycle)
			if request {
				l.asked = r.Cycle
			}
			r.demands.Send(values{"pdc": pdc, "target": target, "request": request, "urgent": r.Rand.IntN(4) == 0,
				"from.remote": current[pdc], "from.peer.mac": len(l.told)})
			for range arch.PacketCycles + r.Rand.IntN(3)*r.Rand.IntN(8) {
				if victim := r.Rand.IntN(crowd); r.Rand.IntN(100) == 0 {
					if n, open := current[victim]; open {
						lives[n].ended = r.Cycle
					}
					delete(current, victim)
					r.lapses.Send(values{"": victim})
				}
				r.Step(1)
			}
		}
		r.drain()
		for _, n := range current {
			if l := lives[n]; l.grant != l.demand || l.answered < l.asked {
				t.Fatalf("cycle %d: the granter sleeps on %+v", r.Cycle, *l)
			}
		}
	}
	r.within("grants", len(r.sink.Items), 1000, 6000)
}

func TestEverySizeElaborates(t *testing.T) {
	for _, size := range [][2]int{{128, 4}, {512, 1024}, {2048, 4}} {
		p := arch.Default()
		p.Width, p.PDCs = size[0], size[1]
		if _, err := hdl.Elaborate("bench", "top", "", generate(p)); err != nil {
			t.Errorf("%v: %v", size, err)
		}
	}
}
