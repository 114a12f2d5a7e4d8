package model

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/uetnic/uetnic/fabric"
	"github.com/uetnic/uetnic/fabric/internal/hollow"
	"github.com/uetnic/uetnic/fabric/model/internal/engine"
	"github.com/uetnic/uetnic/fabric/model/internal/uet"
)

// Shared is a [fabric.Clos] that has model hosts beside its stations. The models' switches take the place of its own, and
// carry the stations' frames in the queues of the uet model.
type Shared struct {
	run           *run
	data, control engine.LaneID

	scheduler *fabric.Scheduler
	deliver   hollow.Deliver
	due       fabric.Time // of its earliest event in the scheduler
	spare     []*[]byte
}

// Share gives the hosts of c.Background to a Clos that has yet to carry a frame. Their flows begin when it is started.
// c must describe the same fabric, with uet as its transport and no other workload. The Clos's stations are at the hosts listed.
func Share(clos *fabric.Clos, stations []int, c Config) (*Shared, error) {
	if c.Transport != uet.Spec.Name || c.Background == nil || c.Job != nil || len(c.Traffic.Flows) > 0 {
		return nil, errors.New("a fabric of cards takes the transport uet, and flows only as its background")
	}
	r, err := newFabric(c)
	if err == nil {
		err = cmp.Or(r.set.Check(), r.checkStations(stations))
	}
	if err != nil {
		return nil, err
	}
	lane := func(name string) engine.LaneID {
		return engine.LaneID(slices.IndexFunc(r.net.Lanes(), func(l engine.Lane) bool { return l.Name == name }))
	}
	s := &Shared{run: r, data: lane(uet.DataLane), control: lane(uet.ControlLane), due: fabric.Never}
	if r.net.Ports[0].Link != nil || r.net.Lanes()[s.data].Flow != nil {
		return nil, errors.New("a card has an ordinary MAC, so its fabric cannot have link-level retry or credits")
	}
	for _, host := range stations {
		r.net.Detach(host, (*bridge)(s).leave)
	}
	scheduler, deliver := hollow.Out(clos, (*bridge)(s))
	s.scheduler, _ = scheduler.(*fabric.Scheduler)
	s.deliver = deliver
	return s, nil
}

func (r *run) checkStations(stations []int) error {
	taken := make([]bool, len(r.net.Hosts))
	for _, host := range stations {
		if host < 0 || host >= len(taken) {
			return fmt.Errorf("there is no host %d; the topology has hosts 0 to %d", host, len(taken)-1)
		}
		taken[host] = true
	}
	m := r.background.matrix
	for i, f := range m.Flows {
		if taken[f.From] || taken[f.To] {
			return fmt.Errorf("background: %s uses a host that has a card", m.Name(i))
		}
	}
	return nil
}

// Result returns the background's flows, the switches' counts and any trace so far, and the error of a flow that has failed.
func (s *Shared) Result() (Result, error) {
	result := s.run.result()
	if err := s.run.net.Err(); err != nil {
		return result, fmt.Errorf("background: %w", err)
	}
	return result, nil
}

// A bridge is a Shared as the Clos and its scheduler see it. The models' clock follows that one.
type bridge Shared

// Carry implements hollow.Interior.
func (b *bridge) Carry(f hollow.Frame, stored int64) {
	n := b.run.net
	bytes := new([]byte)
	if last := len(b.spare) - 1; last >= 0 {
		bytes, b.spare = b.spare[last], b.spare[:last]
	}
	*bytes = append((*bytes)[:0], f.Bytes...)
	p := n.NewPacket()
	p.Src, p.Dst, p.Entropy, p.Extra = int32(f.From), int32(f.To), uint32(f.Hash), bytes
	p.Bytes, p.Lane = int32(len(f.Bytes)+fabric.FrameOverhead), b.data
	if f.Urgent {
		p.Lane = b.control
	} else if f.Data {
		p.Payload = p.Bytes
	}
	n.Enter(p, fabric.Time(stored))
	b.follow()
}

func (b *bridge) leave(p *engine.Packet, left engine.Time) {
	bytes, _ := p.Extra.(*[]byte)
	b.deliver(int(p.Dst), *bytes, hollow.Fate{Marked: p.Is(engine.Marked), Trimmed: p.Is(engine.Trimmed), LastHop: p.Is(engine.LastHop)}, int64(left))
	b.spare = append(b.spare, bytes)
}

// StartAt implements hollow.Interior.
func (b *bridge) StartAt(t int64) {
	b.run.net.At(fabric.Time(t), engine.HandlerFunc(func(*engine.Packet) { b.run.start() }), nil)
	b.follow()
}

// follow has the scheduler fire b for the models' next event.
func (b *bridge) follow() {
	if next := max(b.run.net.Next(), b.scheduler.Now()); next < b.due {
		b.due = next
		b.scheduler.At(next, b)
	}
}

// Fire implements fabric.Event.
func (b *bridge) Fire() {
	if now := b.scheduler.Now(); now == b.due {
		b.run.net.Follow(now)
		b.due = fabric.Never
		b.follow()
	}
}
