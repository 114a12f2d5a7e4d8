package serve

import (
	"errors"
	"fmt"
	"time"

	"github.com/uetnic/uetnic/fabric"
)

// The lengths of frames, without FCS.
const (
	MaxFrame    = 9214
	minFrame    = 60
	headerBytes = 14
)

// portQueue is how many frames may wait at a [Port].
const portQueue = 256

// ErrPortFull means that a frame was dropped, because the simulation is that far behind.
var ErrPortFull = errors.New("the port's queue is full")

// A Port is a port of the first plane's switch, for a station outside the simulation.
type Port struct {
	rack   *Rack
	up     *fabric.Channel
	frames chan []byte
	free   fabric.Time // when the wire is
}

type receiver func(frame []byte)

func (f receiver) Receive(frame *fabric.Frame) {
	if !frame.BadFCS {
		f(frame.Bytes)
	}
}

// AddPort adds a port, before Start, which speaks LLDP for the switch. The rack's goroutine calls receive with each
// frame for it that has a good FCS; receive must neither block nor keep the frame.
func (r *Rack) AddPort(receive func(frame []byte)) (*Port, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.started {
		return nil, errors.New("ports must be added before the rack starts")
	}
	port, err := r.berths[0].sw.Switch.Attach(receiver(receive), learning, fabric.LinkConfig{Gbps: r.berths[0].port.Up.Gbps()})
	if err != nil {
		return nil, err
	}
	port.Manages = true
	p := &Port{rack: r, up: port.Up, frames: make(chan []byte, portQueue)}
	r.ports = append(r.ports, p)
	return p, port.Down.SetFaults(r.cfg.Faults)
}

// Send queues a copy of a frame, padded to Ethernet's minimum. It never blocks.
func (p *Port) Send(frame []byte) error {
	if len(frame) < headerBytes || len(frame) > MaxFrame {
		return fmt.Errorf("the frame has %d bytes; it must have from %d to %d", len(frame), headerBytes, MaxFrame)
	}
	if p.rack.closing.Load() {
		return ErrStopped
	}
	padded := make([]byte, max(len(frame), minFrame))
	copy(padded, frame)
	select {
	case p.frames <- padded:
		p.rack.kick()
		return nil
	default:
		return ErrPortFull
	}
}

// feed sends the frames that start within the next stride, and returns when another can.
func (p *Port) feed() time.Duration {
	now := fabric.TimeOf(p.rack.sim.Now())
	for len(p.frames) > 0 {
		if p.free >= now+fabric.TimeOf(stride) {
			return p.free.Duration()
		}
		frame, start := <-p.frames, max(now, p.free)
		p.up.Send(start, frame)
		p.free = start + fabric.Serialize(len(frame)+fabric.FrameOverhead, p.up.Gbps())
	}
	return never
}
