package rc

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/uetnic/uetnic/fabric/model/internal/engine"
	"github.com/uetnic/uetnic/fabric/model/internal/param"
	"github.com/uetnic/uetnic/fabric/model/internal/rig"
	"github.com/uetnic/uetnic/fabric/traffic"
)

const (
	us      = engine.Microsecond
	timeout = 4096 * engine.Nanosecond << 8
	onWire  = (4096 + 82) * engine.Time(80) // a full packet at 100 Gb/s
)

// A pair is host 0 and host 1, on two leaves. The first switch on a packet's way shows it to meddle, which returns how long to hold it.
type pair struct {
	*rig.Rig
	inner  engine.Forwarder
	meddle func(p *engine.Packet) engine.Time
}

func newPair(t *testing.T, o Options, loss float64, meddle func(p *engine.Packet) engine.Time) *pair {
	spec := engine.Spec{Name: "rc", New: func(n *engine.Network, set param.Scope) (engine.Transport, error) {
		o.Overhead, o.FirstExtra, o.AckBytes, o.Retry = 82, 16, 86, Read(set, 0).Retry
		o.Acks, o.Data = n.AddLane(engine.Lane{Urgent: true}), n.AddLane(engine.Lane{})
		return New(n, o), nil
	}}
	r := &pair{Rig: rig.New(t, spec, engine.Setup{Topology: rig.LeafSpine(2, 1, 1, 100), Loss: loss}, nil), meddle: meddle}
	if meddle != nil {
		r.inner, r.Forwarder = r.Forwarder, r
	}
	return r
}

func (r *pair) Forward(at *engine.Node, p *engine.Packet) {
	var delay engine.Time
	if p.Hops == 1 {
		delay = r.meddle(p)
	}
	if delay == engine.Never {
		r.Free(p)
	} else {
		r.After(delay, func() { r.inner.Forward(at, p) })
	}
}

func (r *pair) write(packets int) engine.Time {
	return r.Flows(traffic.Flow{From: 0, To: 1, Bytes: int64(packets) * engine.MTU})[0]
}

// unhindered adds up the hosts' delays, four hops each way, and the packets that follow the first.
func (r *pair) unhindered(packets int) engine.Time {
	e := r.Endpoint
	return e.Fetch + e.Read + 2*e.Receive + e.Write + e.Complete + 8*us + 4*(onWire+16*80+86*80) + engine.Time(packets-1)*onWire
}

type match func(p *engine.Packet) bool

func data(psn int64) match {
	return func(p *engine.Packet) bool { return p.Payload > 0 && p.Seq == psn }
}

func answer(kind uint8, expected int64) match {
	return func(p *engine.Packet) bool { return p.Payload == 0 && p.Kind == kind && p.Ack == expected }
}

// lose drops one packet for each match.
func lose(matches ...match) func(*engine.Packet) engine.Time {
	return func(p *engine.Packet) engine.Time {
		i := slices.IndexFunc(matches, func(m match) bool { return m(p) })
		if i < 0 {
			return 0
		}
		matches = slices.Delete(matches, i, i+1)
		return engine.Never
	}
}

func TestAWriteTakesItsWireTimeAndARoundTrip(t *testing.T) {
	for _, packets := range []int{1, 100} {
		r := newPair(t, Options{}, 0, nil)
		if got, want := r.write(packets), r.unhindered(packets); got != want {
			t.Errorf("%d packets took %d ps, want %d", packets, got, want)
		}
	}
}

func TestALossCostsOneNAKAndARoundTripOfPackets(t *testing.T) {
	r := newPair(t, Options{}, 0, lose(data(10)))
	took := r.write(100)
	// The next packet shows the gap, and its NAK is back a round trip after it started.
	trip := 8*us + 4*(onWire+86*80) + 2*r.Endpoint.Receive + r.Endpoint.Write
	more := 1 + int((trip+onWire-1)/onWire)
	if naks := r.Counters()["naks"]; naks != 1 || int(r.Counts.Retransmits) != more || r.Counts.Timeouts != 0 || (took-r.unhindered(100+more)).Duration().Abs() > 5 {
		t.Errorf("%d NAKs, %+v, %v; want one NAK and %d packets more", naks, r.Counts, took.Duration(), more)
	}
}

func TestWhatNoNAKReportsCostsATimeout(t *testing.T) {
	for name, lost := range map[string][]match{
		"the tail": {data(99)}, "a NAK": {data(10), answer(nak, 10)}, "a resent packet": {data(10), data(10)}, "the last ACK": {answer(ack, 100)},
	} {
		r := newPair(t, Options{}, 0, lose(lost...))
		if took := r.write(100); r.Counts.Timeouts != 1 || took < timeout || took > timeout+2*r.unhindered(100) {
			t.Errorf("losing %s: %d timeouts in %v, want one", name, r.Counts.Timeouts, took.Duration())
		}
	}
}

func TestALaterACKMakesUpForALostOne(t *testing.T) {
	r := newPair(t, Options{}, 0, lose(answer(ack, 50), answer(ack, 99)))
	if took := r.write(100); took != r.unhindered(100) || r.Counts.Retransmits != 0 {
		t.Errorf("took %v with %+v", took.Duration(), r.Counts)
	}
}

func TestACKsWaitForSeveralPacketsButNotForLong(t *testing.T) {
	for _, c := range []struct {
		every int
		delay engine.Time
		want  int
	}{{1, 8 * us, 102}, {4, 8 * us, 26}, {1000, 9*onWire + onWire/2, 11}} {
		acks := 0
		r := newPair(t, Options{AckEvery: c.every, AckDelay: c.delay}, 0, func(p *engine.Packet) engine.Time {
			if p.Payload == 0 {
				acks++
			}
			return 0
		})
		if took := r.write(102); acks != c.want || took != r.unhindered(102) {
			t.Errorf("%+v: %d ACKs, and it took %v more than with one for each packet", c, acks, (took - r.unhindered(102)).Duration())
		}
	}
}

func TestAQueuePairFailsAfterSevenRetriesInARow(t *testing.T) {
	r := newPair(t, Options{}, 0, func(*engine.Packet) engine.Time { return engine.Never })
	_, err := r.Try(traffic.Flow{From: 0, To: 1, Bytes: 1})
	if err == nil || !strings.Contains(err.Error(), "timed out 8 times in a row") || r.Counts.Retransmits != 7 {
		t.Errorf("got %v after %d resends", err, r.Counts.Retransmits)
	}

	r = newPair(t, Options{}, 0, lose(slices.Concat(slices.Repeat([]match{data(0)}, 7), slices.Repeat([]match{data(1)}, 12))...))
	if r.write(2); r.Counts.Timeouts <= 8 {
		t.Errorf("%d timeouts, want more than 8 with progress between them", r.Counts.Timeouts)
	}
}

func TestQueuePairsShareAMessageAndTakeShortOnesInTurn(t *testing.T) {
	packets := map[uint32]int{}
	r := newPair(t, Options{QPs: 4}, 0, func(p *engine.Packet) engine.Time {
		if p.Payload > 0 {
			packets[p.Entropy]++
		}
		return 0
	})
	r.Flows(append(slices.Repeat([]traffic.Flow{{To: 1, Bytes: 1, Connection: 1}}, 8), traffic.Flow{To: 1, Bytes: 100 * engine.MTU, Connection: 1})...)
	for port, count := range packets {
		if len(packets) != 4 || count != 27 {
			t.Errorf("source port %d of %d carried %d packets, want 27 on each of 4", port, len(packets), count)
		}
	}
}

func TestMessagesOfOneConnectionSurviveLoss(t *testing.T) {
	var flows []traffic.Flow
	for i := range int64(200) {
		flows = append(flows, traffic.Flow{To: 1, Bytes: 1 + i*i*7%50_000, Connection: 1})
	}
	for _, o := range []Options{{}, {QPs: 3}, {Gap: 20 * us}, {AckEvery: 4, AckDelay: 8 * us, Gap: 20 * us}} {
		r := newPair(t, o, 0.03, nil)
		if fcts := r.Flows(flows...); r.Counts.Retransmits == 0 || o.QPs == 0 && !slices.IsSorted(fcts) {
			t.Errorf("%+v: %d resends; completed in order: %v", o, r.Counts.Retransmits, slices.IsSorted(fcts))
		}
	}
}

func TestAGapIsReportedOnlyOnceItIsOld(t *testing.T) {
	for late, wantNAKs := range map[engine.Time]uint64{49 * us: 0, 51 * us: 1} {
		held := false
		r := newPair(t, Options{Gap: 50 * us}, 0, func(p *engine.Packet) engine.Time {
			if held || !data(10)(p) {
				return 0
			}
			held = true
			return late
		})
		r.write(400)
		if c := r.Counters(); c["naks"] != wantNAKs || (r.Counts.Retransmits > 0) != (wantNAKs > 0) || c["reordered"] < 140 || r.Counts.Timeouts > 0 {
			t.Errorf("a packet %v late: %v, %+v; want %d NAKs", late.Duration(), c, r.Counts, wantNAKs)
		}
	}
}

func TestPSNSetAgreesWithAMap(t *testing.T) {
	const seed = 1
	random, want := rand.New(rand.NewPCG(seed, 0)), map[int64]bool{}
	var set psnSet
	for least := range int64(20_000) {
		if set.remove(least) != want[least] {
			t.Fatalf("seed %d: PSN %d should be there: %v", seed, least, want[least])
		}
		delete(want, least)
		psn := least + 1 + random.Int64N(1+least/8)
		if set.add(least+1, psn) == want[psn] {
			t.Fatalf("seed %d: PSN %d should be known: %v", seed, psn, want[psn])
		}
		if want[psn] = true; set.count != len(want) {
			t.Fatalf("seed %d: it counts %d, want %d", seed, set.count, len(want))
		}
	}
}
