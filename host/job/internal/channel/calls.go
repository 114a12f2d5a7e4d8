package channel

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/uetnic/uetnic/internal/printable"
)

// A group is ranks that make the same calls in the same order.
type group struct {
	ranks   []int // in the job
	first   *seat // to make the present call
	waiting int
}

var callNames = map[kind]string{kindBarrier: "Barrier", kindGather: "AllGather", kindSplit: "Split"}

// take acts on a message, with the lock held. For mail it returns the addressee.
func (h *hub) take(s *seat, m message) (to *seat, err error) {
	inJob := m.rank >= 0 && m.rank < len(h.seats)
	switch {
	case m.kind == kindFail && len(m.values) == 1:
		h.stopLingering()
		h.fail("%s %s%s", s.name, printable.Text(m.values[0]), h.awaited(s, kind(m.a)))
	case !h.started():
		return nil, fmt.Errorf("it sent a message of the kind %q before the job began", m.kind)
	case m.kind == kindMail && inJob && len(m.values) == 1:
		return h.seats[m.rank], nil
	case m.kind == kindWatch && inJob:
		h.watch(s, h.seats[m.rank])
	case m.kind == kindStep && m.a == h.level+1 && s.step == h.level:
		h.step(s)
	case m.kind == kindLeave && !s.left && s.call == nil:
		h.leave(s)
	case callNames[m.kind] != "" && !s.left && s.call == nil && len(m.values) == 1 && len(m.values[0]) <= MaxValue && h.holds(s, m):
		h.call(s, m)
	default:
		return nil, fmt.Errorf("its message of the kind %q is out of place", m.kind)
	}
	return nil, nil
}

// holds reports whether s is the member of a group that m says.
func (h *hub) holds(s *seat, m message) bool {
	if m.group < 0 || m.group >= len(h.groups) {
		return false
	}
	ranks := h.groups[m.group].ranks
	return m.rank >= 0 && m.rank < len(ranks) && ranks[m.rank] == s.hello.rank
}

// awaited names the ranks for want of which s has had no answer to a message of that kind.
func (h *hub) awaited(s *seat, k kind) string {
	var ranks []int
	for rank, other := range h.seats {
		switch {
		case other == nil && k == kindHello,
			other != nil && k == kindLeave && !other.left,
			other != nil && k == kindStep && other.step == h.level:
			ranks = append(ranks, rank)
		}
	}
	if s.call != nil && s.call.kind == k {
		ranks = slices.DeleteFunc(slices.Sorted(slices.Values(h.groups[s.call.group].ranks)), func(rank int) bool {
			theirs := h.seats[rank].call
			return theirs != nil && theirs.group == s.call.group
		})
	}
	switch len(ranks) {
	case 0:
		return ""
	case 1:
		return fmt.Sprintf(": %s is missing", h.name(ranks[0]))
	}
	return fmt.Sprintf(": %s are missing", listRanks(ranks))
}

func (h *hub) name(rank int) string {
	if s := h.seats[rank]; s != nil {
		return s.name
	}
	return listRanks([]int{rank})
}

func (h *hub) addGroup(ranks []int) int {
	h.groups, h.members = append(h.groups, &group{ranks: ranks}), h.members+len(ranks)
	return len(h.groups) - 1
}

// call notes a rank's part in a group's call, and answers all once it is the last.
func (h *hub) call(s *seat, m message) {
	g := h.groups[m.group]
	if s.call = &m; g.waiting == 0 {
		g.first, h.calling[g] = s, true
		if i := slices.IndexFunc(g.ranks, func(rank int) bool { return h.seats[rank].left }); i >= 0 {
			h.abandoned(g, h.seats[g.ranks[i]])
		}
	}
	if first := g.first.call.kind; m.kind != first {
		h.fail("%s called %s, while %s called %s in the same group", s.name, callNames[m.kind], g.first.name, callNames[first])
	}
	if g.waiting++; g.waiting < len(g.ranks) || h.verdict != nil {
		return
	}
	calls := make([]message, len(g.ranks))
	for i, rank := range g.ranks {
		calls[i], h.seats[rank].call = *h.seats[rank].call, nil
	}
	g.waiting = 0
	delete(h.calling, g)
	switch m.kind {
	case kindGather:
		h.gather(g, calls)
	case kindSplit:
		h.split(g, calls)
	default:
		h.tell(g.ranks, answer(0)...)
	}
}

func (h *hub) gather(g *group, calls []message) {
	values, total := make([][]byte, len(calls)), 0
	for i, m := range calls {
		values[i], total = m.values[0], total+len(m.values[0])
	}
	if total > maxGathered {
		h.fail("the values of an AllGather add up to %d bytes, and the limit is %d", total, maxGathered)
		return
	}
	h.tell(g.ranks, answer(0, values...)...)
}

func (h *hub) split(g *group, calls []message) {
	if h.members+len(calls) > maxMemberships {
		h.fail("a Split would bring the sizes of the job's groups to more than %d in all", maxMemberships)
		return
	}
	slices.SortStableFunc(calls, func(x, y message) int { return cmp.Compare(x.b, y.b) })
	colours := map[int][]int{}
	for _, m := range calls {
		colours[m.a] = append(colours[m.a], g.ranks[m.rank])
	}
	for colour, ranks := range colours {
		if colour < 0 {
			h.tell(ranks, answer(0)...)
			continue
		}
		var list []byte
		for _, rank := range ranks {
			list = binary.BigEndian.AppendUint16(list, uint16(rank))
		}
		h.tell(ranks, answer(h.addGroup(ranks), list)...)
	}
}

func (h *hub) abandoned(g *group, by *seat) {
	h.fail("%s has left the job, while %s waits for it in %s", by.name, g.first.name, callNames[g.first.call.kind])
}

func (h *hub) watch(watcher, s *seat) {
	if s.left {
		h.tell([]int{watcher.hello.rank}, message{kind: kindLeft, rank: s.hello.rank}.encode())
	} else if !slices.Contains(s.watchers, watcher) {
		s.watchers = append(s.watchers, watcher)
	}
}

func (h *hub) leave(s *seat) {
	s.left = true
	for g := range h.calling {
		if slices.Contains(g.ranks, s.hello.rank) {
			h.abandoned(g, s)
		}
	}
	for _, watcher := range s.watchers {
		h.watch(watcher, s)
	}
	if h.left++; h.left == len(h.seats) {
		// A rank that joins again at once must not find this hub.
		_ = h.listener.Close()
		h.end(nil)
	}
}

// step counts a step, and tells all ranks when the first and the last has taken it.
func (h *hub) step(s *seat) {
	s.step++
	if h.ahead++; h.ahead == len(h.seats) {
		h.level, h.ahead = s.step, 0
	}
	if h.ahead <= 1 {
		h.tell(h.groups[0].ranks, message{kind: kindSteps, a: s.step, b: h.level}.encode())
	}
}
