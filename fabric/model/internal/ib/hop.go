package ib

import (
	"fmt"

	"github.com/uetnic/uetnic/fabric/model/internal/engine"
)

// A hop carries pieces one way over one link of a tree, by go-back-N. Its receiver grants them buffers, so no piece
// waits in an input, where it would block the lane.
type hop struct {
	*sharp
	lane engine.LaneID

	// The sender.
	out                *engine.Port
	source             engine.Source
	piece              func(k int64) piece
	onAck              func(was int64) // may be nil
	acked, next, fresh int64
	ready, granted     int64 // the first piece that does not exist yet, and the first without a buffer
	stalled            bool
	timer              *engine.Timer
	tries              int

	// The receiver.
	take           func(k int64, p piece)
	expected, room int64
	silent         bool // it has sent its one NAK for this gap
}

// The kinds of packet on a hop. Answers have the piece expected in Ack, and the first without a buffer in Seq.
const (
	hopPiece uint8 = iota
	hopLastPiece
	hopProbe // asks for an answer, in case a grant was lost
	hopAck
	hopNak
)

func (s *sharp) newHop(out *engine.Port, buffers int64) *hop {
	h := &hop{sharp: s, lane: s.laneOf(s.level).id, out: out, granted: buffers, room: buffers}
	h.source.Next, h.timer = h.nextPacket, s.net.NewTimer(h.timeOut)
	return h
}

// offer lets the sender send all pieces below a number.
func (h *hop) offer(ready int64) {
	if h.ready = ready; h.next < ready {
		h.out.Offer(h.lane, &h.source)
	}
}

func (h *hop) packet(out *engine.Port, kind uint8, bytes int) *engine.Packet {
	p := h.net.NewPacket()
	p.To, p.Dst, p.Lane, p.Kind, p.Bytes = h, int32(out.Peer.Node.ID), h.lane, kind, int32(bytes)
	return p
}

func (h *hop) nextPacket() *engine.Packet {
	if h.next == h.ready {
		return nil
	}
	if !h.timer.IsSet() {
		h.timer.Set(h.net.Now() + h.Timeout)
	}
	if h.next == h.granted {
		if !h.stalled {
			*h.stalls++
		}
		h.stalled = true
		return nil
	}
	piece, kind := h.piece(h.next), hopPiece
	if piece.last {
		kind = hopLastPiece
	}
	p := h.packet(h.out, kind, int(piece.payload)+overhead+h.header)
	p.Seq, p.Payload, p.Words[0] = h.next, piece.payload, piece.sum
	if h.next, h.stalled = h.next+1, false; h.next <= h.fresh {
		h.net.Counts.Retransmits++
	} else if h.fresh = h.next; h.out.Node.Tier < 0 {
		h.net.Counts.Packets++
	}
	return p
}

// Handle implements engine.Handler, at both ends.
func (h *hop) Handle(p *engine.Packet) {
	if h.states[p.In.ID] != active {
		h.net.Discard(p)
		return
	}
	switch {
	case p.Kind >= hopAck:
		h.answered(p.Ack, p.Seq, p.Kind == hopNak)
	case p.Kind == hopProbe || p.Seq < h.expected:
		h.answer(hopAck)
	case p.Seq == h.expected:
		h.expected, h.silent = h.expected+1, false
		h.take(p.Seq, piece{p.Words[0], p.Payload, p.Kind == hopLastPiece})
		h.answer(hopAck)
	case !h.silent:
		h.silent = true
		h.answer(hopNak)
	}
	h.net.Free(p)
}

// grant tells the sender that all pieces below a number have a buffer.
func (h *hop) grant(room int64) {
	h.room = room
	h.answer(hopAck)
}

func (h *hop) answer(kind uint8) {
	p := h.packet(h.out.Peer, kind, ackBytes)
	p.Ack, p.Seq = h.expected, h.room
	h.out.Peer.Send(p)
}

func (h *hop) answered(expected, room int64, nak bool) {
	was := h.acked
	h.acked, h.next, h.granted = expected, max(h.next, expected), room
	if nak {
		h.next = expected
	}
	if expected > was || expected == h.fresh {
		if h.tries = 0; expected == h.ready {
			h.timer.Clear()
		} else {
			h.timer.Set(h.net.Now() + h.Timeout)
		}
	}
	if h.offer(h.ready); expected > was && h.onAck != nil {
		h.onAck(was)
	}
}

func (h *hop) timeOut() {
	if h.tries++; h.tries > max(h.Retries, 1) {
		h.net.Fail(fmt.Errorf("a reduction failed at %v: its link %s timed out %d times in a row, and a tree is never rebuilt; set ib.sharp=off",
			h.net.Elapsed().Duration(), h.out.Name(), h.tries))
		return
	}
	if h.timer.Set(h.net.Now() + h.Timeout); h.acked == h.fresh {
		h.out.Send(h.packet(h.out, hopProbe, ackBytes))
		return
	}
	h.net.Counts.Timeouts++
	h.next = h.acked
	h.offer(h.ready)
}
