package coll

import "github.com/uetnic/uetnic/host/coll/internal/flagged"

// A pipe carries slices from one rank to another in order, through a ring of slots in the
// receiver's memory. The sender may fill only slots for which it has credit. The counts run on from
// call to call, so a rank that is a call ahead is held to the same rule.
//
// A pipe here is two halves: the receiving end of one rank's link to us, and the sending end of ours to another.
type pipe struct {
	id                     uint32
	flagged                bool
	from, to               int
	base, slots, slotBytes int

	taken          uint64 // slices received
	landed         uint32 // a bit for each slot whose notice has come
	checked        int    // bytes of the next slot whose flags have been seen
	sent, credited uint64
}

func (p *pipe) slotOf(count uint64) int { return int(count % uint64(p.slots)) }

func (p *pipe) offsetOf(count uint64) int { return p.base + p.slotOf(count)*p.slotBytes }

// batch is the slots that one credit gives back.
func (p *pipe) batch() uint64 { return uint64(p.slots / 4) }

func (p *pipe) head(mem []byte) []byte { return mem[p.offsetOf(p.taken):][:p.slotBytes] }

// ready reports whether the next slice, of that size, is all there.
func (p *pipe) ready(mem []byte, size int) bool {
	if !p.flagged {
		return p.landed>>p.slotOf(p.taken)&1 != 0
	}
	p.checked += flagged.Arrived(p.head(mem)[p.checked:flagged.Size(size)])
	return p.checked == flagged.Size(size)
}

// read returns the next slice: where it lies, or decoded into buf, whose length is its size.
func (p *pipe) read(mem, buf []byte) []byte {
	if !p.flagged {
		return p.head(mem)[:len(buf)]
	}
	flagged.Take(buf, p.head(mem))
	return buf
}

// release frees the slot that was read, and reports whether that earns its sender a credit.
func (p *pipe) release() bool {
	p.landed &^= 1 << p.slotOf(p.taken)
	p.taken, p.checked = p.taken+1, 0
	return p.taken%p.batch() == 0
}

// open reports whether the next slot may be written.
func (p *pipe) open() bool { return p.sent-p.credited < uint64(p.slots) }

// A notice has a pipe's id, and then the slot that was filled, or credit.
type notice uint32

const (
	noticeShift = 8
	credit      = 1<<noticeShift - 1
)

func (p *pipe) notice(slot int) notice { return notice(p.id<<noticeShift) | notice(slot) }

func (n notice) slot() int { return int(n & credit) }

// hear takes a notice, and reports whether its sender could rightly have sent it.
func (p *pipe) hear(n notice, rank int) bool {
	if n.slot() == credit {
		p.credited += p.batch()
		return rank == p.to && p.credited <= p.sent
	}
	fresh := n.slot() < p.slots && p.landed>>n.slot()&1 == 0
	p.landed |= 1 << n.slot()
	return rank == p.from && fresh
}
