package mrc

import (
	"slices"

	"github.com/uetnic/uetnic/fabric/model/internal/engine"
)

// An ev is an entropy value of one queue pair. Its remainder by the planes is its plane.
// Each of the first settings.evs has the place of its own number in the rotation; the others are spare.
type ev int16

const noEV ev = -1

// A planeSet has a bit for each plane.
type planeSet uint16

func (s planeSet) has(plane int) bool { return s>>plane&1 != 0 }

// A rotation is the EVs of a queue pair.
type rotation struct {
	key     uint32 // makes them differ from another's
	turn    int
	skipped [2 * mostEVs / 64]uint64

	// All three are nil until the first is retired.
	places  []ev // noEV where no spare was left
	spares  []ev
	retired []retiree // in the order of their probes
}

type retiree struct {
	ev      ev
	probeAt engine.Time
}

func (s *settings) planeOf(e ev) int { return int(e) % s.planes }

// entropy returns what switches read of an EV. The stagger runs against the rounds, so that a path comes again after one EV more than there are paths.
func (r *rotation) entropy(s *settings, e ev) uint32 {
	return r.key + uint32(int(e)/s.planes+(s.planes-1-s.planeOf(e))*s.stagger)
}

// peek returns the next EV that is fit for a packet, or noEV.
func (r *rotation) peek(s *settings, down planeSet) ev {
	for range 2 * s.evs {
		e := ev(r.turn)
		if r.places != nil {
			e = r.places[r.turn]
		}
		if e != noEV && !down.has(s.planeOf(e)) {
			word, bit := &r.skipped[e/64], uint64(1)<<(e%64)
			if *word&bit == 0 {
				return e
			}
			*word &^= bit
		}
		r.advance(s)
	}
	return noEV
}

func (r *rotation) advance(s *settings) {
	if r.turn++; r.turn == s.evs {
		r.turn = 0
	}
}

// skip has an EV miss its next turn.
func (r *rotation) skip(t *transport, e ev) {
	if word, bit := &r.skipped[e/64], uint64(1)<<(e%64); *word&bit == 0 {
		*word |= bit
		*t.skips++
	}
}

// retire takes an EV out of use, if it is in use, and gives its place to a spare of the same plane.
func (r *rotation) retire(t *transport, e ev) {
	if r.places == nil {
		all := make([]ev, t.evs+t.spares)
		for i := range all {
			all[i] = ev(i)
		}
		r.places, r.spares = all[:t.evs], all[t.evs:]
	}
	place := slices.Index(r.places, e)
	if place < 0 {
		return
	}
	r.places[place], r.retired = noEV, append(r.retired, retiree{e, t.net.Now() + t.probeEvery})
	*t.retirements++
	if i := slices.IndexFunc(r.spares, func(spare ev) bool { return t.planeOf(spare) == t.planeOf(e) }); i >= 0 {
		r.places[place] = r.spares[i]
		r.spares = slices.Delete(r.spares, i, i+1)
		*t.replacements++
	}
}

// restore gives a retired EV its own place back. One without a place takes an empty one of its plane, or is spare.
func (r *rotation) restore(t *transport, e ev) {
	i := slices.IndexFunc(r.retired, func(x retiree) bool { return x.ev == e })
	if i < 0 {
		return
	}
	r.retired = slices.Delete(r.retired, i, i+1)
	*t.restorations++
	if int(e) < t.evs {
		if e, r.places[e] = r.places[e], e; e == noEV {
			return
		}
	}
	for place := t.planeOf(e); place < t.evs; place += t.planes {
		if r.places[place] == noEV {
			r.places[place] = e
			return
		}
	}
	r.spares = append(r.spares, e)
}

// probeAt returns when the next probe is due.
func (r *rotation) probeAt() engine.Time {
	if len(r.retired) == 0 {
		return engine.Never
	}
	return r.retired[0].probeAt
}

// nextProbe returns the EV whose probe that is, and puts it last.
func (r *rotation) nextProbe(t *transport) ev {
	e := r.retired[0].ev
	r.retired = append(r.retired[1:], retiree{e, t.net.Now() + t.probeEvery})
	return e
}
