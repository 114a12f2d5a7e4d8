package activity

import (
	"cmp"
	"math/big"
	"slices"
)

// groupCost bounds a group, in eighths of an assignment. Small groups run less logic in vain, and large ones raise fewer flags.
const groupCost = 8 * 40

// A group is steps that run or are skipped together.
type group struct {
	id    int
	steps []*step
	cost  int
	after big.Int // bit n: it must run after the group with id n
}

// cost estimates what an atom takes when its enables are low.
func (a *atom) cost() (cost int) {
	for _, s := range a.steps {
		if s.guarded() {
			cost++
		} else {
			cost += 8
		}
	}
	return cost
}

// setApart keeps the readers of a variable that changes in every cycle out of the groups of their
// neighbours. It does the same for what is always loaded from it, unless through a choice or comparison.
func setApart(v *variable, seen map[*variable]bool) {
	if v == nil || seen[v] {
		return
	}
	seen[v] = true
	for _, a := range v.accesses {
		s := a.step
		if a.write {
			continue
		}
		s.atom.restless = true
		chooses := slices.ContainsFunc(s.code, func(t token) bool { return t.text == "?" || t.text == "=" })
		if s.assigns && !s.guarded() && !chooses && len(s.targets[0]) == 1 {
			setApart(s.targets[0][0].v, seen)
		}
	}
}

// guarded reports whether s runs only when some condition holds.
func (s *step) guarded() bool {
	return slices.ContainsFunc(s.path, func(b branch) bool { return b.taken })
}

// fits reports whether a can join g without making g wait for itself.
func (g *group) fits(a *atom) bool {
	return !slices.ContainsFunc(a.needs, func(b *atom) bool { return b.group.after.Bit(g.id) != 0 })
}

// groupAtoms gathers the atoms of each instance, since they tend to be active together. It returns
// the groups in the order in which to run them, with that order as their ids.
func groupAtoms(atoms []*atom) []*group {
	var groups []*group
	byKind := map[kind][]*group{}
	for _, a := range atoms {
		cost := a.cost()
		if f := a.feeder; f != nil && f.restless == a.restless && f.group.fits(a) {
			a.group = f.group
		}
		for _, g := range byKind[a.kind] {
			if a.group == nil && g.cost+cost <= groupCost && g.fits(a) {
				a.group = g
			}
		}
		if a.group == nil {
			a.group = &group{id: len(groups)}
			groups, byKind[a.kind] = append(groups, a.group), append(byKind[a.kind], a.group)
		}
		a.group.cost += cost
		a.group.add(a, groups)
	}

	// A group follows more groups than any that it follows does.
	followed := make([]int, len(groups))
	for _, g := range groups {
		for id := range g.after.BitLen() {
			followed[g.id] += int(g.after.Bit(id))
		}
	}
	slices.SortStableFunc(groups, func(a, b *group) int { return cmp.Compare(followed[a.id], followed[b.id]) })
	for id, g := range groups {
		g.id = id
		slices.SortFunc(g.steps, func(a, b *step) int { return cmp.Compare(a.index, b.index) })
	}
	return groups
}

// add takes a's steps, and passes on what they must follow to all that follow g.
func (g *group) add(a *atom, all []*group) {
	g.steps = append(g.steps, a.steps...)
	grew := false
	for _, b := range a.needs {
		if h := b.group; h != g && g.after.Bit(h.id) == 0 {
			g.after.Or(&g.after, &h.after).SetBit(&g.after, h.id, 1)
			grew = true
		}
	}
	if !grew {
		return
	}
	for _, h := range all {
		if h.after.Bit(g.id) != 0 {
			h.after.Or(&h.after, &g.after)
		}
	}
}
