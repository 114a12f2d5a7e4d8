// Package workload gives a fabric model the flows of a traffic matrix.
package workload

import (
	"github.com/uetnic/uetnic/fabric"
	"github.com/uetnic/uetnic/fabric/model/internal/engine"
	"github.com/uetnic/uetnic/fabric/traffic"
)

// Flows runs a traffic matrix. As on RTL cards, flows that may overlap have a connection each, unless the matrix gives them one.
type Flows struct {
	Times []FlowTimes // in the matrix's order
	Ended int

	net       *engine.Network
	transport engine.Transport
	matrix    traffic.Matrix
	triggers  *traffic.Engine
	chains    []int
	conns     map[[3]int]engine.Conn
	done      func()
}

// FlowTimes count from the network's start. One that has not come is engine.Never.
type FlowTimes struct{ Start, Finish engine.Time }

// NewFlows prepares a matrix whose hosts the network has.
func NewFlows(n *engine.Network, t engine.Transport, m traffic.Matrix) (*Flows, error) {
	triggers, err := traffic.NewEngine(m)
	if err != nil {
		return nil, err
	}
	f := &Flows{net: n, transport: t, matrix: m, triggers: triggers, chains: triggers.Chains(), conns: map[[3]int]engine.Conn{}}
	for range m.Flows {
		f.Times = append(f.Times, FlowTimes{engine.Never, engine.Never})
	}
	return f, nil
}

// Start begins the flows, and has done called when all have ended.
func (f *Flows) Start(done func()) {
	f.done = done
	f.startTimed(f.triggers.Timed())
}

func (f *Flows) startTimed(timed []int) {
	for ; len(timed) > 0; timed = timed[1:] {
		if wait := fabric.TimeOf(f.matrix.Flows[timed[0]].Start) - f.net.Elapsed(); wait > 0 {
			f.net.After(wait, func() { f.startTimed(timed) })
			return
		}
		f.start(timed[:1])
	}
}

func (f *Flows) start(flows []int) {
	for _, i := range flows {
		flow := f.matrix.Flows[i]
		way := [3]int{flow.From, flow.To, f.chains[i]}
		if flow.Connection != 0 {
			way[2] = len(f.chains) + flow.Connection
		}
		if f.conns[way] == nil {
			f.conns[way] = f.transport.Connect(flow.From, flow.To)
		}
		m := &engine.Message{From: flow.From, To: flow.To, Bytes: flow.Bytes, OnSent: func() { f.end(i) }}
		if flow.RecvDone != 0 {
			m.OnReceived = func() { f.start(f.triggers.Received(i)) }
		}
		f.Times[i].Start = f.net.Elapsed()
		f.net.Post(f.transport, f.conns[way], m)
	}
}

func (f *Flows) end(i int) {
	f.Times[i].Finish = f.net.Elapsed()
	f.start(f.triggers.Sent(i))
	if f.Ended++; f.Ended == len(f.Times) {
		f.done()
	}
}
