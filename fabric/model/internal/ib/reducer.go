package ib

import (
	"errors"

	"github.com/uetnic/uetnic/fabric/model/internal/engine"
)

// A reducer is a switch in one tree. It has a ring of buffers for sums, and unless it is the root another for results.
type reducer struct {
	*group
	sums, results []piece
	toParent      *hop // these two are nil at the root
	fromParent    *hop
	toChildren    []*hop
	fromChildren  []*hop
	begun         int64 // pieces of which some child's part has come
	summed        laggard
	delivered     laggard
}

// A laggard follows the least of some counts that only grow.
type laggard struct {
	least int64
	ahead int // how many have passed it
}

// passed notes that one hop's count has grown from was, and reports whether the least has.
func (l *laggard) passed(was int64, hops []*hop, count func(*hop) int64) bool {
	if was != l.least {
		return false
	}
	if l.ahead++; l.ahead < len(hops) {
		return false
	}
	l.least, l.ahead = count(hops[0]), 0
	for _, h := range hops {
		l.least = min(l.least, count(h))
	}
	for _, h := range hops {
		if count(h) > l.least {
			l.ahead++
		}
	}
	return true
}

var errSizes = errors.New("the hosts of a reduction gave it different sizes")

func (r *reducer) sum(k int64) piece    { return r.sums[k%r.pieces] }
func (r *reducer) result(k int64) piece { return r.results[k%r.pieces] }

// add takes a child's part of a piece.
func (r *reducer) add(k int64, p piece) {
	switch buffer := &r.sums[k%r.pieces]; {
	case k == r.begun:
		*buffer, r.begun = p, k+1
	case buffer.payload != p.payload || buffer.last != p.last:
		r.net.Fail(errSizes)
	default:
		buffer.sum += p.sum
	}
	if r.summed.passed(k, r.fromChildren, func(h *hop) int64 { return h.expected }) {
		*r.reduced++
		reminder := r.net.NewPacket()
		reminder.Seq = r.summed.least
		r.net.At(r.net.Now()+r.latency, r, reminder)
	}
}

// Handle implements engine.Handler, for when a sum is ready.
func (r *reducer) Handle(reminder *engine.Packet) {
	ready := reminder.Seq
	if r.net.Free(reminder); r.toParent != nil {
		r.toParent.offer(ready)
	} else {
		r.copyDown(ready)
	}
}

func (r *reducer) takeResult(k int64, p piece) {
	r.results[k%r.pieces] = p
	r.copyDown(k + 1)
}

func (r *reducer) copyDown(ready int64) {
	for _, h := range r.toChildren {
		h.offer(ready)
	}
}

// freeSums lets the children use the buffers of all sums below a number again.
func (r *reducer) freeSums(below int64) {
	for _, h := range r.fromChildren {
		h.grant(below + r.pieces)
	}
}

// childAcked frees the results that all children have.
func (r *reducer) childAcked(was int64) {
	switch {
	case !r.delivered.passed(was, r.toChildren, func(h *hop) int64 { return h.acked }):
	case r.fromParent != nil:
		r.fromParent.grant(r.delivered.least + r.pieces)
	default:
		r.freeSums(r.delivered.least)
	}
}
