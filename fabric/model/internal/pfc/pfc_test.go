package pfc

import (
	"math"
	"strings"
	"testing"
	"time"

	"github.com/uetnic/uetnic/fabric/model/internal/engine"
	"github.com/uetnic/uetnic/fabric/model/internal/param"
	"github.com/uetnic/uetnic/fabric/model/internal/rc"
	"github.com/uetnic/uetnic/fabric/model/internal/rig"
	"github.com/uetnic/uetnic/fabric/traffic"
)

func build(t *testing.T, s engine.Setup, given map[string]string) (r *rig.Rig, c *Control) {
	r = rig.New(t, engine.Spec{Name: "pfc", New: func(n *engine.Network, set param.Scope) (_ engine.Transport, err error) {
		c, err = New(n, Read(n, set))
		return rc.New(n, rc.Options{
			Overhead: 82, AckBytes: 86, Retry: rc.Read(set, 0).Retry, Acks: n.AddLane(engine.Lane{Urgent: true}), Data: n.AddLane(engine.Lane{Flow: c}),
		}), err
	}}, s, given)
	return r, c
}

// crowd has hosts 1 to 4 send to host 0, and each receive from another, so that their pause frames wait for data.
func crowd(bytes int64) (flows []traffic.Flow) {
	for host := 1; host <= 4; host++ {
		flows = append(flows, traffic.Flow{From: host, To: 0, Bytes: bytes}, traffic.Flow{From: host + 4, To: host, Bytes: 2 * bytes})
	}
	return flows
}

func TestHeadroomIsWhatALinkCanStillBring(t *testing.T) {
	for gbps, want := range map[int]int{100: 46, 400: 158} {
		if _, c := build(t, engine.Setup{Topology: rig.LeafSpine(2, 1, 1, gbps)}, nil); c.ports[0].headroom/1000 != want {
			t.Errorf("at %dG the headroom is %d bytes, want %d KB", gbps, c.ports[0].headroom, want)
		}
	}
}

func TestEnoughHeadroomDropsNothingAndTooLittleDrops(t *testing.T) {
	for _, gbps := range []int{100, 400} {
		for headroom, drops := range map[string]bool{"1": false, "0.5": true} {
			r, _ := build(t, engine.Setup{Topology: rig.LeafSpine(1, 9, 9, gbps)}, map[string]string{"pfc.headroom": headroom, "pfc.buffer": "4M"})
			r.Flows(crowd(2e6)...)
			if c := r.Counters(); c["pauses"] == 0 || (c["headroom_drops"] > 0) != drops || r.Totals().Drops != c["headroom_drops"] {
				t.Errorf("%dG, headroom x %s: %v, and %d drops in all", gbps, headroom, c, r.Totals().Drops)
			}
		}
	}
}

func TestXOFFFallsAsTheSharedBufferFills(t *testing.T) {
	r, c := build(t, engine.Setup{Topology: rig.LeafSpine(1, 2, 2, 100)}, map[string]string{"pfc.buffer": "9M"})
	const unit, reserve = 64, 4096
	shared := 9<<20 - 4*(reserve+46_160)
	fill := func(in *engine.Port) (bytes int) {
		for ; !c.ports[in.ID].pausing; bytes += unit {
			c.Arrived(in, &engine.Packet{Bytes: unit})
		}
		return bytes
	}
	// A port stops at x = (free - x) / 8, which is a ninth of what it found free.
	first, second := r.Switches[0].Downlinks[0], r.Switches[0].Downlinks[1]
	for in, want := range []int{shared / 9, shared * 8 / 81} {
		if got := fill([]*engine.Port{first, second}[in]) - reserve; got < want || got > want+unit {
			t.Errorf("port %d paused at %d shared bytes, want %d", in, got, want)
		}
	}

	// It resumes once its headroom is empty, and then x + 3 KiB <= (free - x) / 8.
	c.Arrived(second, &engine.Packet{Bytes: 100 * unit})
	freed := 0
	for ; c.ports[second.ID].pausing; freed += unit {
		c.Freed(second, 0, unit)
	}
	if want := 100*unit + 3072*8/9; freed < want || freed > want+2*unit {
		t.Errorf("it resumed after %d bytes had left, want %d", freed, want)
	}
}

func TestAPauseExpires(t *testing.T) {
	var took [2]engine.Time
	for paused := range took {
		r, c := build(t, engine.Setup{Topology: rig.LeafSpine(1, 2, 2, 100)}, nil)
		if paused == 1 {
			c.ports[r.Switches[0].Downlinks[0].ID].send(pause)
		}
		took[paused] = r.Flows(traffic.Flow{From: 0, To: 1, Bytes: 1, Start: 10 * time.Microsecond})[0]
		if paused == 1 {
			took[1] += 10*engine.Microsecond + r.Endpoint.Fetch + r.Endpoint.Read
		}
	}
	// The frame's own time, the link, the reaction, and 65,535 x 512 bits.
	if got, want := took[1]-took[0], 84*80+2*engine.Microsecond+65535*512*10; got != want {
		t.Errorf("the pause ended at %d ps, want %d", got, want)
	}
}

func TestAPauseIsRenewedWhileItsCauseLasts(t *testing.T) {
	// The headroom alone takes 3 ms to drain, and a pause lasts 0.34 ms.
	r, c := build(t, engine.Setup{Topology: rig.LeafSpine(1, 2, 2, 100), Changes: rig.Changes(t, "host1=0.001")},
		map[string]string{"pfc.buffer": "1M", "pfc.timeout": "1s"})
	shared := c.free[0]
	took := r.Flows(traffic.Flow{From: 0, To: 1, Bytes: 400_000})[0]
	if n := r.Counters(); n["headroom_drops"] > 0 || n["pauses"] < 100 || math.Abs(rig.Gbps(400_000, took)/0.098-1) > 0.01 {
		t.Errorf("%v in %v; want renewals, no drops and a busy link", n, took.Duration())
	}
	if r.Run(r.Now()+2000*engine.Millisecond, 1000); c.free[0] != shared || r.Next() != engine.Never {
		t.Errorf("afterwards %d of %d bytes are free, and the next event is at %d", c.free[0], shared, r.Next())
	}
}

func TestABufferMustHoldItsPortsHeadroom(t *testing.T) {
	topology := rig.LeafSpine(2, 4, 4, 400)
	topology.Tiers[1].Latency = 500 * time.Microsecond
	n, err := engine.New(engine.Setup{Topology: topology}, 1)
	if err != nil {
		t.Fatal(err)
	}
	if _, err := New(n, Read(n, param.New(nil).Scope("pfc"))); err != nil {
		t.Errorf("the default should grow with the links: %v", err)
	}
	_, err = New(n, Read(n, param.New(map[string]string{"pfc.buffer": "128M"}).Scope("pfc")))
	if err == nil || !strings.Contains(err.Error(), "the buffer of leaf0 is 128M") {
		t.Errorf("got %v", err)
	}
}
