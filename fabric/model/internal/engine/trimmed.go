package engine

import "github.com/uetnic/uetnic/fabric/internal/wiring"

// A trimQueue holds a port's trimmed packets once they are beyond their share of the link, as in a fabric.Clos.
// Until then they travel in their urgent lane. That lane's Limit is their burst, and this queue's limit too.
type trimQueue struct {
	lane
	share wiring.TrimShare
}

// holdsBack takes a trimmed packet that may not join its lane now.
func (o *Port) holdsBack(p *Packet) bool {
	if o.trimmed == nil {
		o.trimmed = new(trimQueue)
	}
	q, limit := o.trimmed, o.trimLimit(p)
	switch {
	case limit == 0 || q.head == nil && !q.share.IsSpent(limit):
		return false
	case int(q.bytes) < limit:
		q.push(p)
	default:
		o.Drop(p)
	}
	return true
}

func (o *Port) trimLimit(p *Packet) int {
	if limit := o.net.lanes[p.Lane].Limit; limit > 0 {
		return wiring.Slowed(limit, float64(o.speed))
	}
	return 0
}

// chooseWithTrimmed is choose for a port that has met trimmed packets. One
// that was held back joins its lane if it is within the share, or nothing else can go.
func (o *Port) chooseWithTrimmed() (id LaneID, found bool) {
	q := o.trimmed
	id, found = o.choose()
	if p := q.head; p != nil && (!found || !o.net.lanes[id].Urgent && !q.share.IsSpent(o.trimLimit(p))) {
		q.bytes -= q.Pop().Bytes
		o.lanes[p.Lane].push(p)
		id, found = o.choose()
	}
	switch p := o.lanes[id].head; {
	case !found:
	case p.Is(Trimmed):
		q.share.SentTrimmed(int(p.Bytes), o.trimLimit(p))
	case !o.net.lanes[id].Urgent:
		q.share.SentData(int(p.Bytes))
	}
	return id, found
}
