package uet

import "github.com/uetnic/uetnic/fabric/model/internal/engine"

const (
	slots        = 64
	generations  = 16   // of each slot
	waryPackets  = 1023 // after a loss
	averageShare = 8    // a sample weighs one part in so many
	marginShare  = 4    // a slow path is this part of the base round trip behind the average
)

// paths are a context's entropy values, each a slot and its generation. The slots take turns,
// and each keeps its path for as long as nothing speaks against it.
type paths struct {
	average  engine.Time // of the round trips; 0 before the first
	spare    uint16      // a quick path, for the next packet; or else the last that worked
	wary     uint16      // packets still to send before the last loss is forgotten
	hasSpare bool
	proven   bool // the spare, used or not, has lost nothing since it came back
	cursor   uint8

	generation [slots / 2]uint8 // four bits for each slot
}

// feedback is what became of one packet. Unless it was lost, or trimmed before the last hop, it arrived.
type feedback struct {
	path                  uint16
	marked, trimmed, lost bool
	trip                  engine.Time // 0 if it is not known
}

// pickPath returns the entropy value of a packet that is about to leave. A safe one takes a path that is known to work.
func (d *pdc) pickPath(again, safe bool) uint16 {
	switch d.t.spraying {
	case single:
		return d.entropy
	case oblivious:
		return uint16(d.t.net.Random.Uint32())
	}
	p := &d.context.paths
	takesSpare := p.hasSpare || p.proven && (safe || again && p.wary > 0)
	if p.hasSpare, p.wary = false, max(p.wary, 1)-1; takesSpare {
		return p.spare
	}
	slot := p.cursor
	p.cursor = (slot + 1) % slots
	return uint16(p.generation[slot/2]>>(slot%2*4)%generations)*slots + uint16(slot)
}

// report compares a round trip with the context's average, and so finds the paths to use again and those to give up.
func (d *pdc) report(f feedback) {
	t, p := d.t, &d.context.paths
	if t.spraying != recycle {
		return
	}
	oneInFour := func() bool { return t.net.Random.Uint32()%4 == 0 }
	works, quick, slow := !f.trimmed && !f.lost, false, false
	// Marked packets are acknowledged four times as often as others.
	if f.trip > 0 && (!f.marked || oneInFour()) {
		if lag := f.trip - p.average; p.average == 0 {
			p.average = f.trip
		} else {
			p.average, quick, slow = p.average+lag/averageShare, lag < 0, lag > t.tuning.Base/marginShare
		}
	}
	switch {
	case quick || works && !p.hasSpare:
		p.spare, p.hasSpare, p.proven = f.path, quick, true
	case !works && f.path == p.spare:
		p.hasSpare, p.proven = false, false
	}
	// After a loss a new path may well be dead, so congestion moves a slot only one time in four.
	if f.lost || (slow || f.trimmed) && (p.wary == 0 || oneInFour()) {
		p.move(f.path)
		*t.counts.moves++
	}
	if f.lost {
		p.wary = waryPackets
	}
}

// move gives a path's slot the generation after that path's, so all the packets that were on their way move it only once.
func (p *paths) move(path uint16) {
	slot, next := path%slots, uint8((path/slots+1)%generations)
	shift := slot % 2 * 4
	p.generation[slot/2] = p.generation[slot/2]&^((generations-1)<<shift) | next<<shift
}
