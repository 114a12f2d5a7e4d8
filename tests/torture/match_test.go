package torture

import (
	"bytes"
	"slices"

	"github.com/uetnic/uetnic/host/uet"
)

// optional reports whether the target need not have got the message, or not in its turn.
func (o *op) optional() bool { return o.err != nil || o.to.dead || o.lane.mode == uet.UUD }

// got reports whether o is the message that the receive ended with.
func (r *receive) got(o *op) bool {
	c, told := r.result, uet.Tagged|uet.WithImmediate
	return r.matches(o) && c.Length+c.Dropped == o.size && c.Tag == o.tag && c.Immediate == o.immediate && c.Flags&told == o.flags&told &&
		c.Source == o.lane.from.Address().IP && bytes.HasPrefix(o.data, r.placed)
}

// checkMessages checks that each message was delivered once, and that matching kept the order sent.
func (e *episode) checkMessages() {
	for _, s := range e.sites {
		byRank := map[uint32][]*op{}
		for _, o := range s.messages {
			byRank[o.lane.from.cfg.Rank] = append(byRank[o.lane.from.cfg.Rank], o)
		}
		for _, o := range e.strays(s) {
			byRank[o.lane.from.cfg.Rank] = append(byRank[o.lane.from.cfg.Rank], o)
		}
		for _, r := range s.received {
			switch {
			case r.atomic != nil:
			case r.whole():
				e.claim(r, byRank[r.result.Rank])
			case !r.cancelled && !r.owner.dead &&
				!slices.ContainsFunc(byRank[r.result.Rank], func(o *op) bool { return r.matches(o) && (o.err != nil || o.to.dead) }):
				e.fail("no failed send explains the failure of %v", r)
			}
		}
	}
	for _, o := range e.ops {
		told := o.kind == uet.KindSend || o.flags&(uet.WithImmediate|uet.Tagged) != 0
		if told && o.delivered == 0 && !o.optional() {
			e.fail("%v succeeded, but its target got no completion", o)
		}
	}
}

// strays are the messages for another site's closed endpoint, whose address passed to one of this site's.
func (e *episode) strays(s *site) (strays []*op) {
	held := map[uet.Address]bool{}
	for _, r := range s.received {
		held[r.owner.Address()] = true
	}
	for _, other := range e.sites {
		for _, o := range other.messages {
			if other != s && o.to.dead && held[o.lane.Address()] {
				strays = append(strays, o)
			}
		}
	}
	return strays
}

// claim finds the receive's message among those of one sender. Receives claim in the order posted, so
// it must be the oldest that matches and is still unclaimed, unless faults allow another.
func (e *episode) claim(r *receive, sent []*op) {
	i := slices.IndexFunc(sent, func(o *op) bool { return o.delivered == 0 && !o.optional() && r.matches(o) })
	oldest := i
	if i < 0 || !r.got(sent[i]) {
		i = slices.IndexFunc(sent, func(o *op) bool {
			copies := 1
			if o.lane.mode == uet.UUD && e.cfg.Faults.Dup > 0 {
				copies = 2
			}
			return o.optional() && o.delivered < copies && r.got(o)
		})
	}
	if i < 0 {
		var want, found *op
		if oldest >= 0 {
			want = sent[oldest]
		}
		if j := slices.IndexFunc(sent, r.got); j >= 0 {
			found = sent[j]
		}
		e.fail("%v should have got %v, but its bytes and result are those of %v", r, want, found)
	}
	o := sent[i]
	o.delivered++
	e.count("tagged", o.flags&uet.Tagged != 0)
	e.count("uud", o.lane.mode == uet.UUD)
	e.count("truncation", r.result.Dropped > 0 && !o.filler)
}
