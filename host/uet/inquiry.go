package uet

import (
	"cmp"
	"maps"
	"net/netip"
	"slices"

	"github.com/uetnic/uetnic/driver"
	"github.com/uetnic/uetnic/wire"
)

// An operation may wait for its match for ever, but not for a host that has died or
// forgotten it. So each sweep asks each peer about one: a notice with the token in the
// high half and none in the low. The peer's card takes that even if its host does not
// poll. A host that does not know the token turns it down, and otherwise says nothing.

// doubtfulInquiries is how many operations a sweep asks about once their peer has forgotten one.
const doubtfulInquiries = maxTurnDowns / 2

// parked returns the operations that only wait for other hosts, those asked about longest ago first.
func (e *Endpoint) parked() []*operation {
	ops := slices.DeleteFunc(slices.Collect(maps.Values(e.tokens)), func(op *operation) bool {
		return op.charge != chargeParked || !op.waiting || op.busy > 0
	})
	slices.SortFunc(ops, func(a, b *operation) int { return cmp.Or(cmp.Compare(a.asked, b.asked), bySerial(a, b)) })
	return ops
}

// inquire asks the peers whose last inquiries have arrived.
func (e *Endpoint) inquire() {
	if len(e.silences) > 0 {
		return // the inbox has stalled, so no answer would be seen
	}
	quota := map[*Peer]int{}
	for _, p := range e.peers {
		if p.inquiries == 0 {
			quota[p] = 1
			if p.forgetful {
				quota[p], p.forgetful = doubtfulInquiries, false
			}
		}
	}
	for _, op := range e.parked() {
		p := op.peer
		if quota[p] == 0 {
			continue
		}
		quota[p]--
		if way, err := e.replyPeer(p.address.IP, int(p.address.PID)); err == nil {
			inquiry := e.notify(way, 0, 0)
			inquiry.about, inquiry.work.RemoteKey, op.asked = p, uint64(op.token)<<32, inquiry.serial
			p.inquiries++
		}
	}
}

// A silence is an inquiry that found its peer's card dead, or the endpoint gone.
type silence struct {
	peer   *Peer
	serial uint64
	driver.Completion
}

func (e *Endpoint) inquired(inquiry *operation, c driver.Completion) {
	if c.Outcome == driver.OutcomeTimeout || c.Outcome == driver.OutcomeNoCredit || c.Outcome == driver.OutcomeRefused {
		e.silences = append(e.silences, silence{inquiry.about, inquiry.serial, c})
	}
	e.end(inquiry)
}

// mourn fails all that waited for silent peers, once the inbox holds none of their last answers.
func (e *Endpoint) mourn() {
	if len(e.silences) == 0 || e.sorter.Next() != nil {
		return
	}
	for _, s := range e.silences {
		for _, op := range e.parked() {
			if op.peer == s.peer && op.serial < s.serial {
				op.failed(s.Completion)
				e.settle(op)
			}
		}
	}
	e.silences = nil
}

// answerInquiry turns a token down, unless its message waits here or its answer is on the way.
func (e *Endpoint) answerInquiry(source netip.Addr, token uint32) {
	holds := func(m *message) bool { return m != nil && m.remainder != nil && m.token == token && m.source == source }
	for _, q := range []*queues{&e.untagged, &e.tagged} {
		for entry := range q.unexpected.All() {
			if holds(entry.Value) {
				return
			}
		}
	}
	for _, m := range e.claims {
		if holds(m) {
			return
		}
	}
	if !slices.ContainsFunc(e.operations, func(op *operation) bool {
		return op.live && (holds(op.message) || op.charge == chargeNotice && op.work.RemoteKey == uint64(token) && op.peer.address.IP == source)
	}) {
		e.turnDown(source, token, wire.RCCancelled)
	}
}
