package uet

import (
	"cmp"
	"errors"
	"fmt"
	"net/netip"
	"slices"

	"github.com/uetnic/uetnic/driver"
	"github.com/uetnic/uetnic/host/internal/fifo"
	"github.com/uetnic/uetnic/host/uet/internal/order"
	"github.com/uetnic/uetnic/wire"
)

// An operation that waits for the other host sends it a token, in the high half of
// buffer_offset. The host ends the wait with a notice: a ready-to-restart for 0 bytes
// that echoes the token, and has a return code for buffer_offset (0 for success)
// and what an atomic found for header data.
//
// No request says which process sent it, so a token does: it is two bits of ones,
// the PID in 12, and a serial number.
const (
	tokenMark       = 3 << 30
	tokenSerialBits = 18

	noticeTries = 3
	// maxTurnDowns bounds the notices that belong to no receive, which a peer can provoke at will.
	maxTurnDowns = 1024
)

// talks is the part of an endpoint that deals with other hosts.
type talks struct {
	tokens     map[uint32]*operation
	lastToken  uint32
	restarts   map[uint32]*operation  // receives of deferred sends, by target token
	needRegion fifo.Queue[*operation] // those that have none yet
	replies    map[endpointName]*Peer // the internal peers
	silences   []silence
}

type endpointName struct {
	ip  netip.Addr
	pid uint16
}

func newTalks(random uint32) talks {
	return talks{tokens: map[uint32]*operation{}, lastToken: random, restarts: map[uint32]*operation{}, replies: map[endpointName]*Peer{}}
}

// newToken gives op a token. The depth, maxParked and the regions keep them from running out.
func (e *Endpoint) newToken(op *operation) uint32 {
	for op.token == 0 || e.tokens[op.token] != nil {
		e.lastToken++
		op.token = tokenMark | uint32(e.queue.PID())<<tokenSerialBits | e.lastToken%(1<<tokenSerialBits)
	}
	e.tokens[op.token] = op
	return op.token
}

// pidOf returns the PID in a token, or -1 if it is another implementation's.
func pidOf(token uint32) int {
	if token&tokenMark != tokenMark {
		return -1
	}
	return int(token &^ tokenMark >> tokenSerialBits)
}

// answered handles a notice or a ready-to-restart.
func (e *Endpoint) answered(item *order.Item) {
	source, op := e.sourceOf(item), e.tokens[uint32(item.MatchBits)]
	switch {
	case uint32(item.MatchBits) == 0 && item.RequestLength == 0 && item.MatchBits != 0:
		e.answerInquiry(source, uint32(item.MatchBits>>32))
		return
	case op == nil || op.peer.address.IP != source:
		if e.stats.Ignored++; item.RequestLength > 0 && item.HasData {
			e.turnDown(source, uint32(item.HeaderData), wire.RCCancelled)
		}
		return
	case !op.waiting || op.busy == 0 && op.charge == chargeDepth: // the second has yet to be sent
		e.stats.Ignored++
		return
	case item.RequestLength > 0:
		if !e.restart(op, item) {
			e.stats.Ignored++
		}
	case op.message != nil:
		op.fail(ErrIncomplete, senderFailed)
	case item.BufferOffset != 0:
		op.peer.forgetful = op.peer.forgetful || op.asked != 0
		op.refused(wire.ReturnCode(item.BufferOffset))
	default:
		if op.waiting = false; op.flags&Fetch != 0 {
			op.result.Value = item.HeaderData
		}
	}
	e.settle(op)
}

// tellSender queues the notice that the sender of op's message waits for, and reports whether
// it did. The receive completes once the card has that, so its caller may then stop polling.
func (e *Endpoint) tellSender(op *operation) bool {
	m := op.message
	if m.remainder == nil || m.token == 0 || !e.findSender(op) {
		return false
	}
	if err := op.result.Err; err != nil && !errors.Is(err, ErrTruncated) {
		m.status = cmp.Or(m.status, wire.RCCancelled)
	}
	notice := e.notify(op.peer, m.token, m.status)
	notice.parent, notice.work.HasData, notice.work.HeaderData = op, m.how == atomic, m.found
	return true
}

// turnDown tells the holder of a token that its request leads nowhere, if that can be done.
func (e *Endpoint) turnDown(ip netip.Addr, token uint32, status wire.ReturnCode) {
	if pid := pidOf(token); pid >= 0 && e.charged[chargeNotice] < maxTurnDowns {
		if p, err := e.replyPeer(ip, pid); err == nil {
			e.notify(p, token, status)
		}
	}
}

func (e *Endpoint) notify(p *Peer, token uint32, status wire.ReturnCode) *operation {
	op := e.newOperation(chargeNotice, KindSend, 0, 0)
	op.peer, op.work = p, driver.Work{Op: driver.OpRestart, RemoteKey: uint64(token), RemoteOffset: uint64(status)}
	e.step(op)
	return op
}

// handOver completes the receive, if any, that waited for op to reach the card.
func (e *Endpoint) handOver(op *operation) {
	if op.parent != nil {
		e.complete(op.parent)
		op.parent = nil
	}
}

// noticed ends a notice, or sends it again if its PDC failed. A second copy does no harm.
func (e *Endpoint) noticed(op *operation, outcome driver.Outcome) {
	lost := outcome == driver.OutcomeTimeout || outcome == driver.OutcomeNoCredit || outcome == driver.OutcomeRejected || outcome == driver.OutcomeNoPDC
	if op.tries++; lost && op.tries < noticeTries {
		e.step(op)
		return
	}
	e.end(op)
}

// linger gives the notices that are under way a packet lifetime to arrive.
func (e *Endpoint) linger() {
	deadline := e.card.Now() + e.card.Timing().PacketLifetime()
	for e.err() == nil {
		if e.reap(); e.charged[chargeNotice] == 0 || e.card.Now() >= deadline {
			return
		}
		if e.pump(); e.card.dev.Wait(deadline) != nil {
			return
		}
	}
}

// findSender gives a receive a peer that leads to its sender, or fails it.
func (e *Endpoint) findSender(op *operation) bool {
	p, err := e.replyPeer(op.message.source, op.message.pid)
	if err != nil {
		// One that has all its bytes stands, although its sender will not hear of it.
		if op.live {
			op.fail(ErrNoPeer, err.Error())
		}
		return false
	}
	op.peer = p
	return true
}

// replyPeer returns a peer by which to answer a process. It prefers an internal one, whose
// PDC and slots are its own, so that answers never wait behind the caller's operations.
func (e *Endpoint) replyPeer(ip netip.Addr, pid int) (*Peer, error) {
	mac, known := e.card.macs[ip]
	switch {
	case e.closed:
		return nil, errEndpointClosed
	case !known:
		return nil, fmt.Errorf("this card has never had a peer at %v, so it lacks its MAC address: connect to the sender first", ip)
	case pid < 0:
		i := slices.IndexFunc(e.peers, func(p *Peer) bool { return p.address.IP == ip && !p.closed })
		if i < 0 {
			return nil, fmt.Errorf("the message does not say which process at %v sent it: connect this endpoint to the sender first", ip)
		}
		pid = int(e.peers[i].address.PID)
	}
	to := Address{IP: ip, MAC: mac, PID: uint16(pid)}
	p, err := e.internalPeer(to)
	if err == nil {
		return p, nil
	}
	for _, p := range e.peers {
		if p.address.IP == ip && p.address.PID == to.PID && p.mode <= ROD && !p.absolute && !p.closed {
			return p, nil
		}
	}
	return nil, fmt.Errorf("open a route to %v: %w", to, err)
}
