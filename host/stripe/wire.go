package stripe

// With several planes, all that one rank sends to another is a numbered stream of pieces, and
// three kinds of control message. Each has a header in its immediate data.

// A form is what a header begins. The first two are writes, and the others tagged sends.
type form uint8

const (
	formDirect  form = iota // a piece that the card has put in place
	formNoticed             // the same, ending a write whose notice is the word
	formCarried             // a piece for the host to put at the offset in the tag, in the region whose id is the word
	formMessage             // a piece that is the caller's message, with its tag
	formVoid                // it takes the place of a piece that has failed
	formStatus              // all pieces before the number have taken effect; the word is a status
	formAsk                 // that piece was refused: what is the key now of the region whose id is the word?
	formAnswer              // the key for that piece is the tag; 0 if its region is gone
)

func (f form) direct() bool { return f <= formNoticed }

const (
	numberBits = 28
	// window is the most pieces toward one rank that may be on their way.
	window = 1024
)

// A header is 3 bits of form, 1 that ends an operation, the low bits of a piece's number, and a word.
type header struct {
	form   form
	last   bool
	number uint32
	word   uint32
}

func (h header) pack() uint64 {
	top := uint32(h.form)<<(numberBits+1) | h.number&(1<<numberBits-1)
	if h.last {
		top |= 1 << numberBits
	}
	return uint64(top)<<32 | uint64(h.word)
}

func unpack(v uint64) header {
	top := uint32(v >> 32)
	return header{form: form(top >> (numberBits + 1)), last: top>>numberBits&1 != 0, number: top & (1<<numberBits - 1), word: uint32(v)}
}

// ahead is how far number is past base, by their low bits. One that is behind gives far more than the window.
func ahead(number, base uint32) int { return int((number - base) & (1<<numberBits - 1)) }

// A planeSet has a bit for each plane.
type planeSet uint8

func (s planeSet) has(p *plane) bool { return s>>p.index&1 != 0 }
func (s *planeSet) add(p *plane)     { *s |= 1 << p.index }

// A status is what one rank has done about another. It only grows, so statuses may come in any order.
type status struct {
	stopped planeSet // its card sends nothing more to the other on these
	fenced  planeSet // having heard that the other has stopped on these, it has shut out all that was sent there
	leaving bool     // it is closing its group
}

func (s status) word() uint32 {
	w := uint32(s.stopped) | uint32(s.fenced)<<8
	if s.leaving {
		w |= 1 << 16
	}
	return w
}

func statusOf(w uint32) status {
	return status{stopped: planeSet(w), fenced: planeSet(w >> 8), leaving: w>>16&1 != 0}
}

// A ticket is the context of work in a card.
type ticket struct {
	rank    int
	control bool
	number  uint16 // the low bits of its piece's
	size    uint16
}

func (t ticket) pack() uint64 {
	v := uint64(t.rank)<<33 | uint64(t.number)<<16 | uint64(t.size)
	if t.control {
		v |= 1 << 32
	}
	return v
}

func ticketOf(v uint64) ticket {
	return ticket{rank: int(v >> 33), control: v>>32&1 != 0, number: uint16(v >> 16), size: uint16(v)}
}

// load is what the work counts for in choosing a plane: its bytes, and about those of a packet's headers.
func (t ticket) load() int { return int(t.size) + 128 }
