package main

import (
	"testing"
	"time"

	"github.com/uetnic/uetnic/fabric"
	"github.com/uetnic/uetnic/fabric/model"
	"github.com/uetnic/uetnic/fabric/traffic"
	"github.com/uetnic/uetnic/host/uet"
	"github.com/uetnic/uetnic/internal/units"
	"github.com/uetnic/uetnic/sim"
)

// A departure is a frame as its first byte leaves a card.
type departure struct {
	at    time.Duration
	bytes int // on the wire
}

// A trace is one write of a full packet across a spine, whose first copy is trimmed.
type trace struct {
	posted, landed, completed time.Duration
	frames                    []departure
	unpushed                  time.Duration // from the post of a batch until its first frame
}

func must[T any](v T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return v
	}
}

func traceWrite(t *testing.T) (tr trace) {
	trims := false
	cluster := must(sim.NewClosCluster(t.Context(), sim.Fabric{Topology: sim.LeafSpine(8)}, []int{0, 7}, sim.Config{
		Seed: 1,
		Tap: func(at time.Duration, frame []byte) {
			tr.frames = append(tr.frames, departure{at, len(frame) + fabric.FrameOverhead})
		},
		Filter: func(*fabric.Frame) (v fabric.Verdict) {
			v.Trim, trims = trims, false
			return v
		},
	}))(t)
	t.Cleanup(func() {
		if err := cluster.Close(); err != nil {
			t.Error(err)
		}
	})
	from := must(cluster.Nodes[0].OpenEndpoint(uet.EndpointConfig{JobID: 1, Rank: 0}))(t)
	to := must(cluster.Nodes[1].OpenEndpoint(uet.EndpointConfig{JobID: 1, Rank: 1}))(t)
	data := make([]byte, payloadBytes)
	write := uet.Write{To: must(from.Connect(to.Address()))(t), Data: data, From: must(from.Register(data, uet.Source))(t),
		Key: must(to.Register(make([]byte, payloadBytes), uet.RemoteWrite))(t).Key()}
	must(to.Connect(from.Address()))(t)
	cluster.Nodes[1].Bus.OnWrite = func(_ uint64, _ int, at time.Duration) { tr.landed = at }

	run := func(writes ...uet.Write) {
		tr = trace{posted: cluster.Sim.Now()}
		for range must(from.Write(writes...))(t) {
			var done [1]uet.Completion
			for must(from.Poll(done[:]))(t) == 0 {
				if err := cluster.Sim.WaitAny(tr.posted + time.Millisecond); err != nil || cluster.Sim.Now() >= tr.posted+time.Millisecond {
					t.Fatalf("no completion by %v: %v", cluster.Sim.Now(), err)
				}
			}
			tr.completed = must(cluster.Sim.Now(), done[0].Err)(t)
		}
	}
	run(write) // opens the PDC
	run(write, write)
	unpushed := tr.frames[0].at - tr.posted
	trims = true
	run(write)
	tr.unpushed = unpushed
	return tr
}

// When the card's timing changes, this test prints the defaults that engine.ReadEndpoint must have.
func TestTheModelsEndpointHasTheTimesOfTheRTL(t *testing.T) {
	const (
		hops, trimmedBytes = 4, 122
		within             = 20 * time.Nanosecond // five cycles
	)
	wire := func(bytes int) time.Duration { return time.Duration(bytes * 8 / 100) }
	arrives := func(f departure) time.Duration { return f.at + hops*time.Microsecond + wire(hops*f.bytes) }
	tr := traceWrite(t)
	if len(tr.frames) != 4 {
		t.Fatalf("the frames are %v; want a packet, its NACK, its resend and an ACK", tr.frames)
	}
	first, nack, again, ack := tr.frames[0], tr.frames[1], tr.frames[2], tr.frames[3]
	receive := nack.at - (arrives(first) - wire(first.bytes-trimmedBytes))
	read := again.at - arrives(nack) - receive
	want := map[string]time.Duration{
		"host.fetch": first.at - tr.posted - read, "host.ring": tr.unpushed - (first.at - tr.posted), "host.read": read, "host.receive": receive,
		"host.write": ack.at - arrives(again) - receive, "host.land": tr.landed - ack.at, "host.complete": tr.completed - arrives(ack) - receive,
	}
	t.Logf("the RTL has %v and frames %v", want, tr.frames)

	one := traffic.Matrix{Nodes: 8, Flows: []traffic.Flow{{From: 0, To: 7, Bytes: payloadBytes}}}
	for _, p := range must(model.Config{Transport: "uet", Topology: sim.LeafSpine(8), Traffic: one}.Validate())(t) {
		if rtl, found := want[p.Name]; found && (must(units.ParseDuration(p.Default))(t)-rtl).Abs() > within {
			t.Errorf("%s is %s in the model, and %v in the RTL", p.Name, p.Default, rtl)
		}
		delete(want, p.Name)
	}
	if len(want) > 0 {
		t.Errorf("the model lacks %v", want)
	}
}
