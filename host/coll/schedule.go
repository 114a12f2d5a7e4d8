package coll

// A step takes one slice from each of its sources, combines them, and passes the result on.
// One without a size does nothing.
type step struct {
	sources, sinks []int // links
	store          bool  // the result also goes in the output
	final          bool  // it has every rank's contribution for the first time
	block          int
	offset, size   int // within the block
}

// A stream is steps that run in order. Streams share no end of a link, so each can wait by itself.
type stream struct {
	stepAt      func(t *task, s *stream, i int) step
	lane        *lane
	first, last int // its stretch of each block
	slices      int
	next, end   int
	step        step // the one before next, until it has run
}

// A task is a call under way.
type task struct {
	Call
	cut
	*layout
	streams []stream
}

// schedule divides the call into streams.
func (t *task) schedule() {
	t.streams = t.streams[:0]
	if t.block == 0 {
		return
	}
	for i := 0; t.size > 1 && i < t.lanes && i*t.stretch < t.block; i++ {
		s := stream{first: i * t.stretch, last: min((i+1)*t.stretch, t.block)}
		s.slices = divideUp(s.last-s.first, t.slice)
		switch {
		case t.Algorithm == Direct:
			t.add(s, &t.mesh, (*task).directStep, (s.slices+t.lead(&s))*2*(t.size-1))
		case t.Algorithm == Tree:
			tree, steps := &t.trees[i], s.slices*t.treeBlocks()
			if t.add(s, tree, (*task).upStep, steps); tree.above != nil {
				t.add(s, tree, (*task).downStep, steps)
			}
		case t.Collective == Broadcast:
			t.add(s, &t.rings[i], (*task).chainStep, s.slices)
		default:
			first, last := t.ringTurns()
			width := min(tracks, s.slices)
			t.add(s, &t.rings[i], (*task).ringStep, 2*width*(divideUp(s.slices, width)*(last-first)+1))
		}
	}
	if t.size == 1 || !t.Collective.Reduces() && (t.Collective != Broadcast || t.Root == t.rank) {
		size := t.block
		if t.size == 1 {
			size = len(t.Out)
		}
		s := stream{last: size}
		t.add(s, nil, (*task).keepStep, divideUp(size, t.slice))
	}
}

func (t *task) add(s stream, l *lane, stepAt func(*task, *stream, int) step, steps int) {
	s.lane, s.stepAt, s.end = l, stepAt, steps
	t.streams = append(t.streams, s)
}

// advance finds the stream's next step that does something, and reports whether there is one.
func (t *task) advance(s *stream) bool {
	for ; s.step.size <= 0 && s.next < s.end; s.next++ {
		s.step = s.stepAt(t, s, s.next)
	}
	return s.step.size > 0
}

// sliceOf begins a step on a slice of a block. Beyond the data, it has no size.
func (t *task) sliceOf(s *stream, block, slice int) step {
	if slice < 0 {
		return step{}
	}
	offset := s.first + slice*t.slice
	return step{block: block, offset: offset, size: min(t.slice, s.last-offset, max(len(t.In), len(t.Out))-block*t.block-offset)}
}

// span returns a step's bytes of a buffer, which has either all the blocks or just the one.
func (t *task) span(buffer []byte, p *step) []byte {
	if len(buffer) > t.block {
		buffer = buffer[p.block*t.block:]
	}
	return buffer[p.offset:][:p.size]
}

// keepStep copies what the rank contributes to its own output.
func (t *task) keepStep(s *stream, i int) step {
	block := t.rank
	if t.Collective == Broadcast {
		block = 0
	}
	p := t.sliceOf(s, block, i)
	p.sources, p.store = justOwn, true
	return p
}
