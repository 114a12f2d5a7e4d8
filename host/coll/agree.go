package coll

import (
	"bytes"
	"encoding/binary"
	"fmt"

	"github.com/uetnic/uetnic/host/coll/internal/flagged"
)

// A claim is what one rank says that it has called, and then that rank.
type claim [claimBytes]byte

const (
	claimBytes = 20
	saidBytes  = claimBytes - 2

	radix          = 16 // ranks that learn of each other in one round
	rounds         = 3  // enough for MaxRanks
	letterBytes    = 64 // holds two flagged claims, and travels in a descriptor
	agreementBytes = 8 << 10
	_              = uint(agreementBytes - 2*rounds*radix*letterBytes)
	_              = uint(radix*radix*radix - MaxRanks)
)

// Where a claim's fields start. The plan mostly follows from the arguments, so they come first, and sort first.
const rootAt, countAt, planAt = 3, 7, 15

func newClaim(c Call, count uint64, p Plan, rank int) (a claim) {
	copy(a[:], []byte{byte(c.Collective), byte(c.Type), byte(c.Op)})
	binary.BigEndian.PutUint32(a[rootAt:], uint32(c.Root))
	binary.BigEndian.PutUint64(a[countAt:], count)
	copy(a[planAt:], []byte{byte(p.Algorithm), byte(p.Protocol), byte(p.Channels)})
	binary.BigEndian.PutUint16(a[saidBytes:], uint16(rank))
	return a
}

func (a claim) String() string {
	c := Call{Collective: Collective(a[0]), Type: Type(a[1]), Op: Op(a[2]), Root: int(binary.BigEndian.Uint32(a[rootAt:]))}
	count, p := binary.BigEndian.Uint64(a[countAt:]), Plan{Algorithm(a[planAt]), Protocol(a[planAt+1]), int(a[planAt+2])}
	text := fmt.Sprintf("rank %d called %v", binary.BigEndian.Uint16(a[saidBytes:]), c.Collective)
	switch {
	case c.Collective == opening:
		return fmt.Sprintf("%s with channels %d, and seats whose hash is %08x", text, p.Channels, count)
	case c.Collective >= Barrier:
		return text
	}
	text += fmt.Sprintf(" with a count of %d, %v", count, c.Type)
	if c.Collective.Reduces() {
		text += ", " + c.Op.String()
	} else if c.Collective == Broadcast {
		text += fmt.Sprintf(", root %d", c.Root)
	}
	return fmt.Sprintf("%s (%v, %v, channels %d)", text, p.Algorithm, p.Protocol, p.Channels)
}

// An agreement spreads the least and the greatest claim to all ranks, beside a call's data and by a route that does
// not depend on the call. In each round a rank writes both to up to 15 others, and hears from as many.
//
// No rank can leave a call until all have entered it. So two sets of letter boxes, used in turn, need no credit.
type agreement struct {
	serial      uint64 // of the call, from 0
	least, most claim
	round       int
	stride      int // between the ranks of this round; the agreement is over once that reaches their number
	heard       int // letters of this round, or -1 before ours have gone
}

func (a *agreement) begin(mine claim) {
	a.least, a.most, a.round, a.stride, a.heard = mine, mine, 0, 1, -1
}

func (a *agreement) box(k int) int {
	return ((int(a.serial%2)*rounds+a.round)*radix + k) * letterBytes
}

// dissent says how the ranks differ, as far as is known.
func (a *agreement) dissent() error {
	if bytes.Equal(a.least[:saidBytes], a.most[:saidBytes]) {
		return nil
	}
	return fmt.Errorf("%w: %v, but %v", ErrMismatch, a.least, a.most)
}

func (c *Comm) agreementOver() bool { return c.agreement.stride >= c.size }

// agree takes the agreement as far as it can go, and reports whether it moved.
func (c *Comm) agree() (moved bool) {
	a := &c.agreement
	var both [2 * claimBytes]byte
	for ; !c.agreementOver(); a.round, a.stride, a.heard = a.round+1, a.stride*radix, -1 {
		partners := min(radix, divideUp(c.size, a.stride)) - 1
		if a.heard < 0 {
			copy(both[copy(both[:], a.least[:]):], a.most[:])
			letter := flagged.Encode(c.letters[a.round*letterBytes:], both[:])
			for k := range partners {
				c.post(write{rank: (c.rank + (k+1)*a.stride) % c.size, data: letter, offset: a.box(k), kind: forLetter})
			}
			a.heard, moved = 0, true
		}
		for ; a.heard < partners; a.heard, moved = a.heard+1, true {
			letter := c.mem[a.box(a.heard):][:flagged.Size(len(both))]
			if flagged.Arrived(letter) < len(letter) {
				return moved
			}
			flagged.Take(both[:], letter)
			if least := both[:claimBytes]; bytes.Compare(least, a.least[:]) < 0 {
				a.least = claim(least)
			}
			if most := both[claimBytes:]; bytes.Compare(most, a.most[:]) > 0 {
				a.most = claim(most)
			}
		}
	}
	return moved
}

// awaited names the rank whose letter the agreement waits for.
func (c *Comm) awaited() int {
	return (c.rank + c.size - (c.agreement.heard+1)*c.agreement.stride) % c.size
}
