package coll

import "github.com/uetnic/uetnic/internal/shape"

// ringTurns returns the turns that the collective takes. In turns 0 to n-1 a block gathers
// contributions on its way to its owner, and in turns n-1 to 2n-2 it goes round once more.
func (t *task) ringTurns() (first, last int) {
	switch n := t.size; t.Collective {
	case ReduceScatter:
		return 0, n - 1
	case AllGather:
		return n - 1, 2*n - 2
	default:
		return 0, 2*n - 2
	}
}

// ringStep takes slices round several at a time, one on each track. A slice's last turn only
// receives and its first only sends, so the two are paired, and the link has no gap between laps.
func (t *task) ringStep(s *stream, i int) step {
	first, last := t.ringTurns()
	width, ring := min(tracks, s.slices), s.lane
	row, track := i/2/width, i/2%width
	lap, turn := row/(last-first), first+row%(last-first)
	if i%2 == 0 {
		if turn != first {
			return step{}
		}
		lap, turn = lap-1, last
	}
	p := t.sliceOf(s, ring.at(ring.place-1-turn), lap*width+track)
	switch {
	case turn == first:
		p.sources = justOwn
	case turn < t.size:
		p.sources, p.final, p.store = ring.sources, turn == t.size-1, turn == t.size-1
	default:
		p.sources, p.store = ring.sources[1:], true
	}
	if turn != last {
		p.sinks = ring.onward
	}
	return p
}

// chainStep passes a broadcast along the ring.
func (t *task) chainStep(s *stream, i int) step {
	p, ring := t.sliceOf(s, 0, i), s.lane
	if p.sources, p.store = ring.sources[1:], true; t.Root == t.rank {
		p.sources, p.store = justOwn, false
	}
	if ring.at(ring.place+1) != t.Root {
		p.sinks = ring.onward
	}
	return p
}

func (t *task) treeBlocks() int { return max(t.Collective.parts(t.size)) }

// toward returns which of the children leads to a rank, or shape.None.
func (a *lane) toward(rank int) int {
	switch place := a.places[rank]; {
	case place < a.node.First || place > a.node.Last || place == a.place:
		return shape.None
	case place < a.place:
		return 0
	}
	return len(a.down) - 1
}

// origin is the rank that has a block at first, in a collective that does not reduce.
func (t *task) origin(block int) int {
	if t.Collective == Broadcast {
		return t.Root
	}
	return block
}

// upStep sends a slice toward the tree's top, where it turns to go down.
func (t *task) upStep(s *stream, i int) step {
	p, tree := t.sliceOf(s, i%t.treeBlocks(), i/t.treeBlocks()), s.lane
	switch from := t.origin(p.block); {
	case t.Collective.Reduces():
		p.sources = tree.sources
	case from == t.rank:
		p.sources = justOwn
	case tree.toward(from) == shape.None:
		return step{}
	default:
		p.sources = tree.sources[1+tree.toward(from):][:1]
	}
	if p.sinks = tree.onward; p.sinks != nil {
		return p
	}
	p.final = true
	return t.deliver(p, tree)
}

func (t *task) downStep(s *stream, i int) step {
	p := t.sliceOf(s, i%t.treeBlocks(), i/t.treeBlocks())
	p.sources = s.lane.above
	return t.deliver(p, s.lane)
}

// deliver gives a slice to those of the subtree that need it.
func (t *task) deliver(p step, tree *lane) step {
	switch {
	case t.Collective != ReduceScatter:
		p.sinks, p.store = tree.down, t.Collective == AllReduce || t.origin(p.block) != t.rank
	case p.block == t.rank:
		p.store = true
	case tree.toward(p.block) == shape.None:
		return step{}
	default:
		p.sinks = tree.down[tree.toward(p.block):][:1]
	}
	return p
}

// lead is how many slices a rank sends directly before it takes the first.
func (t *task) lead(s *stream) int {
	return min(t.pipe(t.mesh.onward[0], t.Protocol).slots/2, s.slices-1)
}

// directStep sends a slice to each rank, and then takes an earlier one from each.
// In place, a slice has thus left before it is overwritten.
func (t *task) directStep(s *stream, i int) (p step) {
	others, mesh := t.size-1, s.lane
	slice, sending, which := i/others/2, i/others%2 == 0, i%others
	link := mesh.onward[which:][:1]
	ends := t.pipe(link[0], t.Protocol)
	switch personal := t.Collective == ReduceScatter || t.Collective == AllToAll; {
	case sending && personal:
		p = t.sliceOf(s, ends.to, slice)
		p.sources, p.sinks = justOwn, link
	case sending:
		if which == 0 && (t.Collective != Broadcast || t.Root == t.rank) {
			p = t.sliceOf(s, 0, slice)
			p.sources, p.sinks = justOwn, mesh.onward
		}
	case t.Collective.Reduces():
		if block := 0; which == 0 {
			if personal {
				block = t.rank
			}
			p = t.sliceOf(s, block, slice-t.lead(s))
			p.sources, p.store, p.final = mesh.sources, true, true // every rank combines in the ranks' order, and so gets the same bits
		}
	case t.Collective != Broadcast:
		p = t.sliceOf(s, ends.from, slice-t.lead(s))
		p.sources, p.store = link, true
	case ends.from == t.Root:
		p = t.sliceOf(s, 0, slice-t.lead(s))
		p.sources, p.store = link, true
	}
	return p
}
