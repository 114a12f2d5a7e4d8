package ib

import (
	"errors"
	"fmt"
	"slices"

	"github.com/uetnic/uetnic/fabric"
	"github.com/uetnic/uetnic/fabric/model/internal/engine"
	"github.com/uetnic/uetnic/fabric/model/internal/param"
	"github.com/uetnic/uetnic/fabric/model/internal/rc"
)

const maxSharpHeader = 64

// sharp is reduction in switches.
type sharp struct {
	*subnet
	rc.Retry
	level, header int
	pieces        int64
	latency       engine.Time
	trees         map[*engine.Port]int // how many use each downlink

	reduced, stalls *uint64
}

func readSharp(s *subnet, set param.Scope, retry rc.Retry) *sharp {
	if !set.Bool("sharp", true, param.Public, "switches reduce for an all-reduce") {
		return nil
	}
	const usualPieces, mostPieces = 64, 4096
	n := s.net
	r := &sharp{subnet: s, Retry: retry, trees: map[*engine.Port]int{}, reduced: n.Counter("sharp_pieces"), stalls: n.Counter("sharp_stalls")}
	r.level = set.Int("sharp_sl", 0, 0, 15, param.Assumed, "the service level of reductions")
	r.header = set.Size("sharp_header", 16, 0, maxSharpHeader, param.Assumed, "added to each piece, beside the usual headers")
	r.latency = set.Time("sharp_latency", 200*engine.Nanosecond, 0, engine.Millisecond, param.Assumed, "that a switch takes to reduce a piece")

	// A buffer is taken while its piece crosses two links, and word of that comes back over both.
	pieces := usualPieces
	for _, t := range n.Topology.Tiers {
		loop := 2*fabric.TimeOf(2*t.Latency+t.SwitchLatency) + r.latency + 2*n.Endpoint.Receive + n.Endpoint.Write
		pieces = max(pieces, bytesIn(loop, n.HostGbps())/engine.MTU+8)
	}
	r.pieces = int64(set.Int("sharp_pieces", min(pieces, mostPieces), 1, mostPieces, param.Assumed,
		"of buffer at a switch, for each tree and direction: 64, or as many as line rate needs"))
	return r
}

// Group implements engine.Reducer.
func (s *subnet) Group(hosts []int) engine.Group {
	if s.sharp == nil {
		return nil
	}
	return &group{sharp: s.sharp, hosts: slices.Clone(hosts)}
}

// A group gets its tree when it is first used, since the fabric is unknown until the run starts. It keeps it for good.
type group struct {
	*sharp
	hosts   []int
	members map[int]*member
	sum     uint64 // that each piece of a result must have
}

var errNotMember = errors.New("the host is not in the group of this reduction")

// Send implements engine.Group.
func (g *group) Send(m *engine.Message) {
	if g.members == nil {
		if err := g.plant(); err != nil {
			m.Fail(err)
			return
		}
	}
	if h := g.members[m.From]; h != nil {
		h.post(m)
	} else {
		m.Fail(errNotMember)
	}
}

// A piece is a packet's worth of an all-reduce. In place of data it has one number, which shows that each host went into it once.
type piece struct {
	sum     uint64
	payload int32
	last    bool // of its all-reduce
}

func operandOf(host int) uint64 { return 1<<32 | uint64(host) }

// A member is a host in a group. Its pieces are numbered on through all its all-reduces.
type member struct {
	*group
	host int
	up   *hop
	open []operation
	end  int64
}

type operation struct {
	*engine.Message
	first int64
}

func (h *member) post(m *engine.Message) {
	h.open = append(h.open, operation{m, h.end})
	h.end += int64(m.Packets())
	h.up.offer(h.end)
}

func (h *member) piece(k int64) piece {
	// A piece whose result is here is sent again only if its ACK was lost, and then only its number matters.
	for _, op := range h.open {
		if index := int(k - op.first); index >= 0 && index < op.Packets() {
			return piece{operandOf(h.host), int32(op.Payload(index)), index == op.Packets()-1}
		}
	}
	return piece{}
}

func (h *member) take(k int64, p piece) {
	op := h.open[0]
	if p.sum != h.sum {
		op.Fail(fmt.Errorf("the model reduced piece %d wrongly", k-op.first))
		return
	}
	if op.Place(int(k - op.first)); p.last {
		h.open = h.open[1:]
		op.Complete()
	}
}
