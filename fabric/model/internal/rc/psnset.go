package rc

// A psnSet is a ring of bits that grows to span its PSNs. The zero value is empty.
type psnSet struct {
	words []uint64 // a power of two of them
	count int
}

func (s *psnSet) word(psn int64) *uint64 { return &s.words[int(psn/64)&(len(s.words)-1)] }

// add reports whether psn is new. The set must hold none below least.
func (s *psnSet) add(least, psn int64) bool {
	for int(psn/64-least/64) >= len(s.words) {
		wider := psnSet{words: make([]uint64, max(1, 2*len(s.words)))}
		for i := range int64(len(s.words)) {
			*wider.word(least + 64*i) = *s.word(least + 64*i)
		}
		s.words = wider.words
	}
	word, bit := s.word(psn), uint64(1)<<(psn%64)
	if *word&bit != 0 {
		return false
	}
	*word |= bit
	s.count++
	return true
}

// remove reports whether the set had psn, and must hold none below it.
func (s *psnSet) remove(psn int64) bool {
	bit := uint64(1) << (psn % 64)
	if s.count == 0 || *s.word(psn)&bit == 0 {
		return false
	}
	*s.word(psn) &^= bit
	s.count--
	return true
}
