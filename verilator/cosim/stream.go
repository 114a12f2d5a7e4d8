package cosim

import (
	"bytes"

	"github.com/uetnic/uetnic/internal/vmodel"
)

// A bit is one bit of a port, such as one segment's share of a valid signal.
type bit struct {
	in   *byte
	mask byte
}

func bitOf(pin vmodel.Pin, index int) bit {
	if pin.Width() == 0 { // the core lacks it, and will not run
		return bit{}
	}
	return bit{&pin.Bytes()[0], 1 << index}
}

// Bool returns the bit.
func (b bit) Bool() bool { return *b.in&b.mask != 0 }

func (b bit) set(v bool) {
	if *b.in &^= b.mask; v {
		*b.in |= b.mask
	}
}

// An offer is a stream out of the core. It checks that valid and the payload
// hold until they are taken.
type offer struct {
	valid, ready bit
	waiting      bool

	card    *Card
	name    string
	payload [][]byte
	held    []byte
}

func (c *Card) newOffer(valid, ready string, index int, payload ...[]byte) offer {
	return offer{card: c, name: valid, valid: bitOf(c.pin(valid), index), ready: bitOf(c.pin(ready), index), payload: payload}
}

// take drives ready for this cycle, and reports whether the core hands over.
func (o *offer) take(ready bool) bool {
	o.ready.set(ready)
	valid := o.valid.Bool()
	if !valid && !o.waiting {
		return false
	}
	if o.waiting {
		o.checkHeld(valid)
	} else if valid && !ready {
		o.held = o.held[:0]
		for _, p := range o.payload {
			o.held = append(o.held, p...)
		}
	}
	if o.waiting = valid && !ready; valid {
		o.card.stayAwake()
	}
	return valid && ready
}

func (o *offer) checkHeld(valid bool) {
	if !valid {
		o.card.fault("the core dropped %s before it was taken", o.name)
	}
	held := o.held
	for _, p := range o.payload {
		if !bytes.Equal(p, held[:len(p)]) {
			o.card.fault("the core changed the payload of %s before it was taken", o.name)
		}
		held = held[len(p):]
	}
}

// A request is a stream into the core. Once raised, valid stays until taken.
type request struct {
	valid, ready bit
	raised       bool
}

func (c *Card) newRequest(valid, ready string, index int) request {
	return request{valid: bitOf(c.pin(valid), index), ready: bitOf(c.pin(ready), index)}
}

// give drives valid for this cycle, and reports whether the core takes it.
func (r *request) give(raise bool) bool {
	valid := r.raised || raise
	r.valid.set(valid)
	taken := valid && r.ready.Bool()
	r.raised = valid && !taken
	return taken
}

// setLanes sets n bits from bit first in a byte-enable mask, and clears the rest.
func setLanes(mask []byte, first, n int) {
	for i := range mask {
		mask[i] = laneByte(i, first, n)
	}
}

// laneByte returns byte i of a mask that has n bits set from bit first.
func laneByte(i, first, n int) byte {
	lo, hi := min(max(first-8*i, 0), 8), min(max(first+n-8*i, 0), 8)
	return byte(uint(1)<<hi - uint(1)<<lo)
}
