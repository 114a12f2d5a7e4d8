package engine_test

import (
	"errors"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/uetnic/uetnic/fabric"
	"github.com/uetnic/uetnic/fabric/model/internal/engine"
	"github.com/uetnic/uetnic/fabric/model/internal/rig"
)

const (
	full     = 4160
	fullTime = 332_800 * engine.Time(1) // at 100 Gb/s
)

// A bench sends bare packets, and keeps those that arrive.
type bench struct {
	*engine.Network
	got []engine.Packet // with the time of arrival in Sent
}

func newBench(t *testing.T, s engine.Setup, planes int, lanes ...engine.Lane) *bench {
	t.Helper()
	s.Seed = 1
	n, err := engine.New(s, planes)
	if err != nil {
		t.Fatal(err)
	}
	for _, l := range lanes {
		n.AddLane(l)
	}
	n.Start()
	return &bench{Network: n}
}

func (b *bench) Handle(p *engine.Packet) {
	p.Sent = b.Now()
	b.got = append(b.got, *p)
	b.Free(p)
}

func (b *bench) packet(from, to int, lane engine.LaneID, entropy int) *engine.Packet {
	p := b.NewPacket()
	p.Src, p.Dst, p.To, p.Bytes, p.Payload, p.Lane, p.Entropy = int32(from), int32(to), b, full, engine.MTU, lane, uint32(entropy)
	return p
}

func (b *bench) burst(from, to int, lane engine.LaneID, packets int) {
	for i := range packets {
		b.Hosts[from].Uplinks[0].Send(b.packet(from, to, lane, i))
	}
}

func (b *bench) drain() { b.Run(engine.Never, math.MaxInt) }

func (b *bench) count(has func(p engine.Packet) bool) (n int) {
	for _, p := range b.got {
		if has(p) {
			n++
		}
	}
	return n
}

func TestEveryHostReachesEveryOtherInItsPathsTime(t *testing.T) {
	topology := rig.FatTree(4, 100)
	topology.Tiers[1].SwitchLatency = 50 * time.Nanosecond
	endpoint := engine.Endpoint{Receive: 7, Write: 11}
	for _, changes := range [][]string{nil, {"core0=down@1s"}} { // a hop takes one event, and then two
		b := newBench(t, engine.Setup{Topology: topology, Endpoint: endpoint, Changes: rig.Changes(t, changes...)}, 1, engine.Lane{})
		for from := range 16 {
			for to := range 16 {
				if from == to {
					continue
				}
				start, links, spines := b.Now(), engine.Time(6), engine.Time(2)
				if from/2 == to/2 {
					links, spines = 2, 0
				} else if from/4 == to/4 {
					links, spines = 4, 1
				}
				b.got = nil
				b.burst(from, to, 0, 1)
				b.Run(start+20*engine.Microsecond, math.MaxInt)
				want := links*(engine.Microsecond+fullTime) + spines*50*engine.Nanosecond + 18
				if len(b.got) != 1 || b.got[0].Sent-start != want || engine.Time(b.got[0].Hops) != links-1 {
					t.Fatalf("%d to %d: got %+v, want one packet after %d ps", from, to, b.got, want)
				}
			}
		}
	}
}

func TestPortsHaveTheNamesOfTheFabricOfFrames(t *testing.T) {
	topology := rig.FatTree(4, 100)
	topology.Tiers[2] = fabric.Tier{Gbps: 100, Latency: time.Microsecond, RadixDown: 8, Bundle: 2}
	clos, err := fabric.New(1).NewClos(topology, fabric.ClosConfig{})
	if err != nil {
		t.Fatal(err)
	}
	var got, want []string
	for _, p := range clos.Ports() {
		want = append(want, p.Name)
	}
	for _, s := range newBench(t, engine.Setup{Topology: topology}, 1).Switches {
		for i, o := range slices.Concat(s.Downlinks, s.Uplinks) {
			if got = append(got, o.Name()); o.Number != i || o.Peer.Peer != o {
				t.Errorf("%s has the number %d, want %d, or is not its peer's peer", o.Name(), o.Number, i)
			}
		}
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestAFullQueueTrimsOrDropsAndAccountsForEveryPacket(t *testing.T) {
	for _, trimBytes := range []int{0, 122} {
		b := newBench(t, engine.Setup{Topology: rig.LeafSpine(2, 4, 4, 100)}, 1,
			engine.Lane{Urgent: true}, engine.Lane{Limit: 10 * full, TrimBytes: trimBytes})
		b.burst(1, 0, 1, 100)
		b.burst(2, 0, 1, 100)
		b.drain()
		sum := b.Totals()
		trimmed := b.count(func(p engine.Packet) bool { return p.Is(engine.Trimmed) && p.Is(engine.LastHop) && p.Bytes == 122 })
		whole := len(b.got) - trimmed
		// The link carries 100 while they come, less the trimmed ones' time, and the queue holds 10 more.
		if whole < 105 || whole > 110 || whole+trimmed+int(sum.Drops) != 200 || int(sum.Trims) != trimmed || (trimmed > 0) != (trimBytes > 0) || sum.MaxQueue != 10*full {
			t.Errorf("trimming to %d: %d whole and %d trimmed arrived; the ports count %+v", trimBytes, whole, trimmed, sum)
		}
		if first := b.count(func(p engine.Packet) bool { return p.Src == 1 && p.Payload > 0 }); first < whole/3 || first > 2*whole/3 {
			t.Errorf("trimming to %d: one of two senders has %d of %d packets", trimBytes, first, whole)
		}
	}
}

// The trimmed packets of 15 senders would alone more than fill the link.
func TestTrimmedPacketsLeaveDataThreeQuartersOfTheLink(t *testing.T) {
	const senders, sent, trimBytes, us = 15, 300, 416, engine.Microsecond
	b := newBench(t, engine.Setup{Topology: rig.LeafSpine(2, 16, 16, 100)}, 1,
		engine.Lane{Urgent: true, Limit: 10 * full}, engine.Lane{Limit: 5 * full, TrimBytes: trimBytes})
	for from := 1; from <= senders; from++ {
		b.burst(from, 0, 1, sent)
	}
	b.After(12*us, func() {
		p := b.packet(16, 0, 0, 0)
		p.Bytes, p.Payload = 64, 0
		b.Hosts[16].Uplinks[0].Send(p)
	})
	b.drain()
	bytes := map[bool]float64{}
	for _, p := range b.got {
		if p.Src == 16 && p.Sent > 16*us+fullTime+30*engine.Nanosecond {
			t.Errorf("a control packet came at %d ps; want it to pass the trimmed ones", p.Sent)
		}
		if p.Sent > 20*us && p.Sent <= 100*us { // between the burst and the end
			bytes[p.Is(engine.Trimmed)] += float64(p.Bytes)
		}
	}
	if math.Abs(bytes[true]-250_000) > full || math.Abs(bytes[false]-750_000) > full {
		t.Errorf("80 us carried %v bytes of data and %v trimmed; want 750,000 and 250,000", bytes[false], bytes[true])
	}
	if drops := int(b.Totals().Drops); drops == 0 || len(b.got)+drops != senders*sent+1 {
		t.Errorf("%d packets arrived and %d were dropped; want %d in all, and a limit to the trimmed ones' queue", len(b.got), drops, senders*sent+1)
	}
}

func TestMarksFollowTheRamp(t *testing.T) {
	for _, c := range []struct {
		marking engine.Marking
		want    float64
	}{
		// Two bursts of 1,000 build a queue of up to 1,000, and each depth sees two packets leave.
		{engine.Marking{From: 200 * full, To: 600 * full, Most: 1}, 2 * (400*0.5 + 400)},
		{engine.Marking{From: 200 * full, To: 600 * full, Most: 0.2}, 2 * (400*0.1 + 400)},
		{engine.Marking{From: 200 * full, To: 600 * full, Most: 1, NotLastHop: true}, 0},
	} {
		b := newBench(t, engine.Setup{Topology: rig.LeafSpine(2, 4, 4, 100)}, 1, engine.Lane{Marking: c.marking})
		b.burst(1, 0, 0, 1000)
		b.burst(2, 0, 0, 1000)
		b.drain()
		if got := b.count(func(p engine.Packet) bool { return p.Is(engine.Marked) }); math.Abs(float64(got)-c.want) > 0.04*c.want {
			t.Errorf("%+v marked %d, want about %v", c.marking, got, c.want)
		}
	}
}

func TestLanesShareByWeightAndUrgentOnesGoFirst(t *testing.T) {
	b := newBench(t, engine.Setup{Topology: rig.LeafSpine(2, 2, 2, 100)}, 1, engine.Lane{Weight: 3}, engine.Lane{}, engine.Lane{Urgent: true})
	b.burst(0, 1, 0, 10_000) // alone for long enough that the count of bytes served wraps
	b.drain()
	b.got = nil
	for lane, packets := range []int{400, 400, 10} {
		b.burst(0, 1, engine.LaneID(lane), packets)
	}
	b.drain()
	var first [3]int
	for _, p := range b.got[:410] {
		first[p.Lane]++
	}
	if first[0] < 299 || first[0] > 301 || b.got[1].Lane != 2 || b.got[10].Lane != 2 {
		t.Errorf("the lanes had %v of the first 410 packets, want 300, 100, and 10 at the start", first)
	}
}

func TestSourcesTakeTurnsAndKeepTheLinkFull(t *testing.T) {
	b := newBench(t, engine.Setup{Topology: rig.LeafSpine(2, 2, 2, 100)}, 1, engine.Lane{})
	for id, left := range []int{1, 3, 2} {
		s := &engine.Source{Next: func() *engine.Packet {
			if left--; left < 0 {
				return nil
			}
			return b.packet(0, 1, 0, id)
		}}
		b.Hosts[0].Uplinks[0].Offer(0, s)
		b.Hosts[0].Uplinks[0].Offer(0, s)
	}
	b.drain()
	var order []uint32
	for _, p := range b.got {
		order = append(order, p.Entropy)
	}
	if !slices.Equal(order, []uint32{0, 1, 2, 1, 2, 1}) || b.got[5].Sent-b.got[0].Sent != 5*fullTime {
		t.Errorf("the sources sent in the order %v, over %d ps", order, b.got[len(b.got)-1].Sent-b.got[0].Sent)
	}
}

func TestADeadLinkLosesItsShareUntilRoutingLearns(t *testing.T) {
	// Only the far leaf's link dies, so the near one must learn of it from afar.
	changes := rig.Changes(t, "leaf1-spine0=down@1ms", "leaf1-spine0=up@3ms")
	b := newBench(t, engine.Setup{Topology: rig.LeafSpine(2, 4, 4, 100), Changes: changes, Reroute: time.Millisecond}, 1, engine.Lane{})
	spine0 := &b.Switches[0].Uplinks[0].Counts
	for ms, want := range []struct{ lost, onSpine0 bool }{{false, true}, {true, true}, {false, false}, {false, false}, {false, true}} {
		b.got, spine0.Packets = nil, 0
		b.burst(0, 4, 0, 1000)
		b.Run(engine.Time(ms+1)*engine.Millisecond, math.MaxInt)
		quarter := spine0.Packets > 200 && spine0.Packets < 300
		if lost := 1000 - len(b.got); quarter != want.onSpine0 || (lost > 0) != want.lost || want.lost && lost != int(spine0.Packets) {
			t.Errorf("at %d ms, %d of 1,000 packets took spine0 and %d were lost; want %+v", ms, spine0.Packets, lost, want)
		}
	}
}

func TestPlanesShareTheRateAndFailApart(t *testing.T) {
	b := newBench(t, engine.Setup{Topology: rig.LeafSpine(2, 2, 2, 400), Changes: rig.Changes(t, "plane2:host0=down", "host1=0.5")}, 4, engine.Lane{})
	for _, port := range b.Hosts[0].Uplinks {
		port.Send(b.packet(0, 1, 0, 0))
	}
	b.drain()
	if want := 2*engine.Microsecond + 3*fullTime; len(b.got) != 3 || b.got[2].Sent != want || b.Hosts[0].Uplinks[2].Counts.Lost != 1 {
		t.Errorf("got %+v, want three packets at %d ps, and that of plane 2 lost", b.got, want)
	}
	_, err := engine.New(engine.Setup{Topology: b.Topology, Changes: rig.Changes(t, "plane4:host0=down")}, 4)
	if err == nil || !strings.Contains(err.Error(), "no plane 4") {
		t.Errorf("a change to a fifth plane gave %v", err)
	}
}

func TestLossAndBitErrorsTakeTheirShare(t *testing.T) {
	for _, c := range []struct {
		setup engine.Setup
		want  float64
	}{{engine.Setup{Loss: 0.2}, 0.8}, {engine.Setup{BitErrors: 3e-6}, math.Pow(1-3e-6, 4*8*full)}} {
		c.setup.Topology = rig.LeafSpine(2, 2, 2, 100)
		b := newBench(t, c.setup, 1, engine.Lane{})
		b.burst(0, 2, 0, 10_000)
		if b.drain(); math.Abs(float64(len(b.got))/10_000-c.want) > 0.015 || int(b.Counts.Damaged)+len(b.got) != 10_000 {
			t.Errorf("%d of 10,000 arrived and %d were damaged; want a share of %.3f", len(b.got), b.Counts.Damaged, c.want)
		}
	}
}

// A liar is a transport that does what it is told with each message.
type liar func(m *engine.Message)

func (l liar) Connect(int, int) engine.Conn { return l }
func (l liar) Traits() engine.Traits        { return engine.Traits{} }
func (l liar) Send(m *engine.Message)       { l(m) }

func TestAMessageCatchesItsTransportsFaults(t *testing.T) {
	var b *bench
	var tick func()
	tick = func() { b.After(engine.Microsecond, tick) }
	for want, send := range map[string]liar{
		"placed packet 1 twice":     func(m *engine.Message) { m.Place(1); m.Place(1) },
		"1 of 2 packets missing":    func(m *engine.Message) { m.Place(0); m.Complete() },
		"twice":                     func(m *engine.Message) { m.Place(0); m.Place(1); m.Complete(); m.Complete() },
		"nothing is left to happen": func(m *engine.Message) { m.Place(0) },
		"nothing has arrived for":   func(*engine.Message) { tick() },
	} {
		b = newBench(t, engine.Setup{Topology: rig.LeafSpine(2, 2, 2, 100)}, 1)
		b.Post(send, send, &engine.Message{To: 1, Bytes: engine.MTU + 1, OnSent: b.Finish})
		if err := b.RunToEnd(t.Context(), engine.Never, nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
	b = newBench(t, engine.Setup{Topology: rig.LeafSpine(2, 2, 2, 100)}, 1)
	tick()
	if err := b.RunToEnd(t.Context(), 50*engine.Millisecond+1, nil); !errors.Is(err, engine.ErrDeadline) || b.Elapsed() != 50*engine.Millisecond+1 {
		t.Errorf("a run without end gave %v at %d ps", err, b.Elapsed())
	}
}
