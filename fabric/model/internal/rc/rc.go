// Package rc is the reliable connection of InfiniBand, which RoCE has too: cumulative ACKs and go-back-N.
package rc

import (
	"github.com/uetnic/uetnic/fabric/model/internal/engine"
	"github.com/uetnic/uetnic/fabric/model/internal/param"
)

// Options are what tells one fabric's connections from another's.
type Options struct {
	Overhead   int // bytes added to each data packet
	FirstExtra int // and to the first of a write on top of that
	AckBytes   int
	Data, Acks engine.LaneID

	Retry
	QPs int // to each connection, each with a path of its own and an equal part of each message; 0 means 1

	// AckEvery, if over 1, has an ACK wait for so many packets, for the last of a write, or for AckDelay.
	AckEvery int
	AckDelay engine.Time

	// Gap, if set, has the receiver place packets out of order, and ask for a resend only when a gap is this old.
	Gap engine.Time
	// Govern, if set, gives each queue pair its rate control.
	Govern func(*QP) Governor
	// Explain, if set, returns what is known to keep one host's packets from another, or nil.
	Explain func(from, to int) error
}

// Retry is when a sender goes back without being asked, and how often in a row.
type Retry struct {
	Timeout engine.Time
	Retries int
}

// Read returns the options that concern the timer and the ACKs. By default the retries outlast an outage of so long.
func Read(set param.Scope, outage engine.Time) (o Options) {
	const unit, longest, retries = 4096 * engine.Nanosecond, 4096 * engine.Nanosecond << 20, 7
	timeout := unit << 8
	for timeout < longest && retries*timeout <= outage {
		timeout *= 2
	}
	o.Timeout = set.Time("timeout", timeout, unit, longest, param.Assumed, "without progress, before a sender goes back; NCCL's default is 4.3s")
	o.Retries = set.Int("retries", retries, 0, 1000, param.Recalled, "timeouts in a row before a queue pair fails")
	o.AckEvery = set.Int("ack_every", 1, 1, 1024, param.Assumed, "packets for each ACK; the last of a write is acknowledged at once")
	o.AckDelay = set.Time("ack_delay", 8*engine.Microsecond, 0, engine.Millisecond, param.Assumed, "the longest that an ACK waits for those")
	return o
}

// A Governor paces one queue pair.
type Governor interface {
	// Ready returns when a packet may next leave by a plane. If that is later, it is asked again then.
	Ready(plane int) engine.Time
	// Sent is told of each data packet as it leaves.
	Sent(plane int, p *engine.Packet)
	// Arrived is told of each data packet at the receiver. It must not keep p.
	Arrived(p *engine.Packet)
}

// A Transport is connections over a network. With several planes a packet takes the first port that is free, so Gap should be set.
type Transport struct {
	Options
	net             *engine.Network
	naks, reordered *uint64
}

// New returns a transport over lanes that the network already has.
func New(n *engine.Network, o Options) *Transport {
	o.QPs = max(o.QPs, 1)
	t := &Transport{Options: o, net: n, naks: n.Counter("naks")}
	if o.Gap > 0 {
		t.reordered = n.Counter("reordered")
	}
	return t
}

// Traits implements engine.Transport.
func (t *Transport) Traits() engine.Traits {
	return engine.Traits{Overhead: t.Overhead, AckBytes: t.AckBytes, Patience: engine.Time(t.Retries+2) * t.Timeout}
}

// Connect implements engine.Transport.
func (t *Transport) Connect(from, to int) engine.Conn { return &conn{t: t, from: from, to: to} }

type conn struct {
	t        *Transport
	from, to int
	qps      []*QP // made when first used
	turn     int
}

// Send implements engine.Conn. Messages with fewer packets than there are queue pairs take them in turn.
func (c *conn) Send(m *engine.Message) {
	packets := m.Packets()
	parts := min(c.t.QPs, packets)
	whole := &write{m, parts}
	for i := range parts {
		if c.turn == len(c.qps) {
			c.qps = append(c.qps, c.t.newQP(c.from, c.to))
		}
		first := packets * i / parts
		c.qps[c.turn].post(part{write: whole, first: first, packets: packets*(i+1)/parts - first})
		c.turn = (c.turn + 1) % c.t.QPs
	}
}

// A write is a message, and how many of its parts are unacknowledged.
type write struct {
	*engine.Message
	open int
}

// A part is the packets of a message that one queue pair carries.
type part struct {
	*write
	first, packets int
	psn            int64 // of the first
}

func (p part) end() int64 { return p.psn + int64(p.packets) }
