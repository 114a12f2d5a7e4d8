package engine

// chunkEvents make a chunk of 1 KiB.
const chunkEvents = 31

// A bucket is the events of one slot, in the order they were scheduled. It is a list of chunks, so that
// a burst in one slot leaves no large array behind, and the memory in use is that which was last freed.
type bucket struct {
	first, last *chunk
	used        int // of the last
}

type chunk struct {
	next   *chunk
	_      [3]uint64
	events [chunkEvents]event
}

type chunkPool struct {
	spare *chunk
	made  int
}

func (p *chunkPool) take() *chunk {
	if p.spare == nil {
		fresh := slab[chunk](&p.made)
		for i := range fresh {
			fresh[i].next, p.spare = p.spare, &fresh[i]
		}
	}
	c := p.spare
	p.spare = c.next
	return c
}

func (b *bucket) add(e event, pool *chunkPool) {
	if b.first == nil {
		b.first = pool.take()
		b.last = b.first
	} else if b.used == chunkEvents {
		b.last.next = pool.take()
		b.last, b.used = b.last.next, 0
	}
	b.last.events[b.used] = e
	b.used++
}

// drain appends the events to some others, and leaves the bucket empty.
func (b *bucket) drain(events []event, pool *chunkPool) []event {
	for c := b.first; c != b.last; c = c.next {
		events = append(events, c.events[:]...)
	}
	events = append(events, b.last.events[:b.used]...)
	b.last.next, pool.spare = pool.spare, b.first
	*b = bucket{}
	return events
}
