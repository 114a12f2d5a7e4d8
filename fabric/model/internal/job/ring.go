package job

// A ring is an all-reduce on rings. Ring c goes through each server from its GPU c on, and enters and leaves it by that GPU's NIC.
//
// Each ring's data is cut into a chunk for each GPU, and those into slices. A loop takes some slices of every chunk
// through all the steps. They fill half a FIFO at most, since a ring of full FIFOs could not move.
type ring struct {
	*cluster
	data         span
	rings        int
	loops, batch int // batch is a chunk's slices in each loop
}

func (c *cluster) newRing(bytes int64) *ring {
	a := &ring{cluster: c, data: span{0, bytes}, rings: c.channelsFor(bytes)}
	slices := int(ceilDiv(a.data.cut(a.rings, 0).cut(c.ranks, 0).bytes, c.slice))
	a.loops = ceilDiv(slices, c.slots/2)
	a.batch = ceilDiv(slices, a.loops)
	return a
}

func (a *ring) steps() int { return 2 * (a.ranks - 1) }

func (a *ring) at(channel, place int) int { return a.rank(place/a.GPUs, channel+place) }

// chunk returns the one that a place has in hand at a step.
func (a *ring) chunk(channel, place, step int) span {
	return a.data.cut(a.rings, channel).cut(a.ranks, (place-step+2*a.ranks)%a.ranks)
}

func (a *ring) paths() int { return a.rings * a.ranks }

func (a *ring) path(index int) path {
	channel, place := index/a.ranks, index%a.ranks
	// Two turns would pass every chunk twice, and take two steps more.
	bytes := 2*a.data.cut(a.rings, channel).bytes - a.chunk(channel, place, a.steps()).bytes - a.chunk(channel, place, a.steps()+1).bytes
	return a.newPath(a.at(channel, place), a.at(channel, place+1), true, bytes, a.loops*a.steps()*a.batch)
}

func (a *ring) work() work {
	w := work{links: a.paths(), slices: float64(a.paths()) * float64(a.path(0).slices)}
	if a.Servers > 1 {
		w.payload = float64(a.data.bytes) * float64(a.steps()) / float64(a.GPUs)
	}
	return w
}

// estimate takes the longer of the links' time and a slice's way round, for each loop.
func (a *ring) estimate(floor float64) float64 {
	slice := a.chunk(0, 0, 0).cut(a.loops*a.batch, 0).bytes
	server := a.fabricHop(slice)
	if a.GPUs > 1 {
		server += float64(a.GPUs) * a.localHop(slice)
	}
	return max(floor+server, float64(a.loops*a.steps())*server/float64(a.GPUs))
}

func (a *ring) build(r *round) {
	for channel := range a.rings {
		links := make([]*link, a.ranks)
		for place := range links {
			links[place] = r.newLink(channel*a.ranks + place)
		}
		for place, out := range links {
			a.join(r, channel, place, links[(place+a.ranks-1)%a.ranks], out)
		}
	}
}

func (a *ring) join(r *round, channel, place int, in, out *link) {
	rank, perLoop := out.from, (a.steps()+1)*a.batch
	out.sender = r.newStage(rank, a.loops*perLoop, func(i int) bool {
		step := i % perLoop / a.batch
		receives, sends := step > 0, step < a.steps()
		if receives && !in.ready() || sends && out.room == 0 {
			return false
		}
		slice := a.chunk(channel, place, step).cut(a.loops*a.batch, i/perLoop*a.batch+i%a.batch)
		var s sum
		if receives {
			s = in.take()
		}
		if step < a.ranks {
			s += contribution(rank, slice)
		}
		if step >= a.ranks-1 {
			r.reduced(rank, slice, s)
		}
		if sends {
			out.put(slice.bytes, s)
		}
		return true
	})
	in.receiver = out.sender
}
