package cosim

// A queue is a first-in, first-out ring that grows to its greatest length and
// then allocates no more.
type queue[T any] struct {
	slots   []T // a power of two of them
	head, n int
}

func (q *queue[T]) len() int { return q.n }

// at returns the i-th oldest item, valid until the next push.
func (q *queue[T]) at(i int) *T { return &q.slots[(q.head+i)&(len(q.slots)-1)] }

func (q *queue[T]) front() *T { return q.at(0) }

// push adds a slot and returns it as its last user left it, so that buffers in
// it can be used again.
func (q *queue[T]) push() *T {
	if q.n == len(q.slots) {
		grown := make([]T, max(4, 2*q.n))
		copy(grown[copy(grown, q.slots[q.head:]):], q.slots[:q.head])
		q.slots, q.head = grown, 0
	}
	q.n++
	return q.at(q.n - 1)
}

func (q *queue[T]) pop() T {
	item := *q.front()
	q.head, q.n = (q.head+1)&(len(q.slots)-1), q.n-1
	return item
}

// A pool keeps objects for reuse.
type pool[T any] struct{ spare []*T }

// get returns an object as its last user left it.
func (p *pool[T]) get() *T {
	last := len(p.spare) - 1
	if last < 0 {
		return new(T)
	}
	item := p.spare[last]
	p.spare = p.spare[:last]
	return item
}

func (p *pool[T]) put(item *T) { p.spare = append(p.spare, item) }
