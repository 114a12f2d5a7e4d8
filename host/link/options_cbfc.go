package link

import (
	"encoding/binary"
	"fmt"
	"math/bits"
)

const (
	maxVCs = 32

	creditHeadBytes, vcBytes = 16, 6
	vcWant, vcReady          = 0x80, 0x40
)

// A refusal is the error code of a sender that cannot serve the receiver.
type refusal uint8

const (
	badCellSize refusal = 1 + iota
	badVC
	badPool
	badLimit
)

func (r refusal) String() string {
	switch r {
	case badCellSize:
		return "it has no credit as small as the receiver's cell"
	case badVC:
		return "it lacks a virtual channel that the receiver wants"
	case badPool:
		return "it cannot count the receiver's pool"
	case badLimit:
		return "it cannot count the limit of a virtual channel"
	}
	return fmt.Sprintf("error %d", uint8(r))
}

// A vcSet has a bit for each virtual channel.
type vcSet uint32

func (s vcSet) has(vc int) bool { return s>>vc&1 != 0 }

func (s vcSet) list() (vcs []int) {
	for ; s != 0; s &= s - 1 {
		vcs = append(vcs, bits.TrailingZeros32(uint32(s)))
	}
	return vcs
}

// A buffer is a receiver's.
type buffer struct {
	cell     uint16 // bytes; 12 bits
	overhead uint8  // bytes for each frame
	credits  uint32 // 24 bits, as are the limits
	want     vcSet  // to be lossless
	limits   [maxVCs]uint32
}

// creditAbilities are those of a MAC with CBFC.
type creditAbilities struct {
	buffer
	creditSizes []uint16 // in which it can send
	vcs         vcSet    // on which it can send
	maxCredits  uint32   // that it can count
}

// A creditOffer is a CBFC TLV. It speaks for the port as receiver, and apart from that as sender.
type creditOffer struct {
	present bool

	buffer
	rtr vcSet // ready to receive

	creditSize   uint16 // 12 bits
	sendOverhead uint8
	rts          vcSet // ready to send
	refusal      refusal
}

func (o creditOffer) encode() []byte {
	be, vcs := binary.BigEndian, o.want.list()
	b := append(be.AppendUint16(nil, uint16(o.refusal)<<12|o.creditSize), o.sendOverhead)
	b = be.AppendUint32(b, uint32(o.rts))
	b = be.AppendUint16(b, vcBytes<<12|o.cell)
	b = append(be.AppendUint32(b, uint32(o.overhead)<<24|o.credits), byte(len(vcs)), 0, 0)
	for _, vc := range vcs {
		flags := uint32(vcWant | vc)
		if o.rtr.has(vc) {
			flags |= vcReady
		}
		b = append(be.AppendUint32(b, flags<<24|o.limits[vc]), 0, 0) // no rule says which frames are the channel's
	}
	return b
}

// readCreditOffer takes a damaged TLV for none.
func readCreditOffer(b []byte) creditOffer {
	if len(b) < creditHeadBytes {
		return creditOffer{}
	}
	be, size, count := binary.BigEndian, int(b[7]>>4), int(b[13]&0x3f)
	if size < vcBytes || count > maxVCs || len(b) < creditHeadBytes+count*size {
		return creditOffer{}
	}
	o := creditOffer{
		present: true, refusal: refusal(b[0] >> 4), creditSize: be.Uint16(b) & 0xfff, sendOverhead: b[2], rts: vcSet(be.Uint32(b[3:])),
		buffer: buffer{cell: be.Uint16(b[7:]) & 0xfff, overhead: b[9], credits: be.Uint32(b[9:]) & 0xffffff},
	}
	for i := range count {
		entry := b[creditHeadBytes+i*size:]
		if vc := entry[0] % maxVCs; entry[0]&vcWant != 0 {
			o.want |= 1 << vc
			o.limits[vc] = be.Uint32(entry) & 0xffffff
			if entry[0]&vcReady != 0 {
				o.rtr |= 1 << vc
			}
		}
	}
	return o
}

// answer returns the port's next TLV, given its last and the partner's.
func (c *creditAbilities) answer(last, theirs creditOffer) creditOffer {
	next := creditOffer{present: true, buffer: c.buffer}
	// A sender that counts in larger credits, or less overhead, would overrun the buffer.
	if theirs.creditSize > 0 && theirs.creditSize <= c.cell && theirs.sendOverhead >= c.overhead {
		next.rtr = c.want & theirs.rts
	}
	if theirs.want == 0 {
		return next
	}
	for _, size := range c.creditSizes {
		if size <= theirs.cell {
			next.creditSize = max(next.creditSize, size)
		}
	}
	next.sendOverhead = theirs.overhead
	next.rts, next.refusal = c.serve(theirs.buffer, next.creditSize)
	// The size and overhead must not change under a channel that is ready, so all stop first.
	if last.rts != 0 && (next.creditSize != last.creditSize || next.sendOverhead != last.sendOverhead) {
		next.rts = 0
	}
	// An RTR that is left from before must not pass for the answer to a new RTS.
	next.rts &= last.rts | ^theirs.rtr
	return next
}

// serve returns the channels that the port can send to b, and why not the others.
func (c *creditAbilities) serve(b buffer, creditSize uint16) (vcs vcSet, why refusal) {
	switch {
	case creditSize == 0:
		return 0, badCellSize
	case b.credits > c.maxCredits:
		return 0, badPool
	}
	for vc := range maxVCs {
		switch {
		case !b.want.has(vc):
		case !c.vcs.has(vc):
			why = badVC
		case b.limits[vc] > c.maxCredits:
			why = badLimit
		default:
			vcs |= 1 << vc
		}
	}
	return vcs, why
}

func creditOutcome(last, next, theirs creditOffer) Option {
	if !theirs.present {
		return Option{Reason: "the neighbour does not offer it"}
	}
	send, receive := last.rts&next.rts&theirs.rtr, last.rtr&next.rtr
	return Option{
		On: send|receive != 0,
		Reason: fmt.Sprintf("sending %s; receiving %s",
			directionOutcome(send, theirs.want, next), directionOutcome(receive, next.want, theirs)),
	}
}

func directionOutcome(agreed, wanted vcSet, sender creditOffer) string {
	text := "without credits"
	if agreed != 0 {
		text = fmt.Sprintf("on channels %v in credits of %d bytes", agreed.list(), sender.creditSize)
	}
	switch {
	case wanted == 0:
		return text + ", as the receiver wants"
	case sender.refusal != 0:
		return fmt.Sprintf("%s, as the sender refuses (%v)", text, sender.refusal)
	case agreed != wanted:
		return text + ", as the ports have yet to agree"
	}
	return text
}
