package job

// An exchange is an all-to-all. In step s each GPU sends a part to the one s further on, and receives from the one
// s back. Servers and rails are counted apart, so that in a step either all NICs are busy or none is.
// Each channel takes its share of the steps in turn.
type exchange struct {
	*cluster
	part   int64 // for each GPU
	slices int   // of a part
}

// newExchange rounds the buffer up to equal parts.
func (c *cluster) newExchange(bytes int64) *exchange {
	part := ceilDiv(bytes, int64(c.ranks))
	return &exchange{c, part, int(ceilDiv(part, c.slice))}
}

// slot returns a slice of the part of a buffer that is for a rank, or from it.
func (a *exchange) slot(rank, slice int) span {
	return span{int64(rank) * a.part, a.part}.cut(a.slices, slice)
}

// paths are numbered by step, and then by sender.
func (a *exchange) paths() int { return a.ranks * a.ranks }

func (a *exchange) path(index int) path {
	step, from := index/a.ranks, index%a.ranks
	if step == 0 {
		return path{}
	}
	return a.newPath(from, a.rank(from/a.GPUs+step/a.GPUs, from+step), a.cross, a.part, a.slices)
}

func (a *exchange) work() work {
	w := work{
		links: a.ranks * a.channels, slices: float64(a.paths()) * float64(a.slices),
		payload: float64(a.ranks) * float64(a.ranks-a.GPUs) * float64(a.part),
	}
	if a.Iterations > 1 {
		w.links = a.paths() // their connections stay open
	}
	return w
}

func (a *exchange) build(r *round) {
	waiting := map[int]*link{} // that only one end has come to
	meet := func(step, from int) *link {
		index := step*a.ranks + from
		l, found := waiting[index]
		if delete(waiting, index); !found {
			l = r.newLink(index)
			waiting[index] = l
		}
		return l
	}
	channels := min(a.channels, a.ranks-1)
	for rank := range a.ranks {
		r.covered[rank] = span{int64(rank) * a.part, a.part}.mark() // its own part stays where it is
		for first := 1; first <= channels; first++ {
			var stage *stage
			var in, out *link
			stage = r.newStage(rank, ceilDiv(a.ranks-first, channels), func(turn int) bool {
				if step := first + turn*channels; out == nil {
					source := a.rank(rank/a.GPUs+a.Servers-step/a.GPUs, rank+a.ranks-step)
					out, in = meet(step, rank), meet(step, source)
					out.sender, in.receiver = stage, stage
				}
				if !a.move(r, rank, in, out) {
					return false
				}
				in, out = nil, nil
				return true
			})
		}
	}
}

// move sends and takes what a GPU can in one step, and reports whether that step is over.
func (a *exchange) move(r *round, rank int, in, out *link) bool {
	for out.sent < a.slices && out.room > 0 {
		slice := a.slot(out.to, out.sent)
		out.put(slice.bytes, contribution(rank, slice))
	}
	for in.ready() {
		index := in.taken
		r.result(rank, a.slot(in.from, index), in.take(), contribution(in.from, a.slot(rank, index)))
	}
	return out.sent == a.slices && in.taken == a.slices
}
