package arch

import (
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
	"github.com/uetnic/uetnic/hw/abi"
)

const (
	// Pockets is how many pushed operations can have their inline data in the card at one time.
	Pockets = 8
	// PocketWords is the 32-bit words of one.
	PocketWords = abi.InlineBytes / 4
)

// A PocketWord is a word of inline data, for a pocket that is not in use.
type PocketWord struct {
	Pocket, Index, Value hdl.UInt
}

// A Pocketed says that a pocket now has all the data of the work in a slot.
type Pocketed struct {
	Pocket, Slot hdl.UInt
}

// Pushed is the inline data of pushed work. It is only a copy of what the slots hold, so the sender may always read those instead.
type Pushed struct {
	Words    hdl.Flow[PocketWord]
	Filled   hdl.Flow[Pocketed] // before the work itself; the pocket is in use from the next cycle on
	Released hdl.Flow[hdl.UInt] // slots whose work has ended
}

// PushedShape is the shape of a Pushed.
func (p Params) PushedShape() Pushed {
	return Pushed{
		Words:    hdl.Flow[PocketWord]{Data: PocketWord{Pocket: Index(Pockets), Index: Index(PocketWords), Value: hdl.Bits(32)}},
		Filled:   hdl.Flow[Pocketed]{Data: Pocketed{Pocket: Index(Pockets), Slot: Index(p.WorkSlots)}},
		Released: hdl.Flow[hdl.UInt]{Data: Index(p.WorkSlots)},
	}
}

// Into passes pushed data of m's parent into m.
func (d Pushed) Into(m *hdl.Module) Pushed {
	return Pushed{d.Words.Into(m, "pocket_word"), d.Filled.Into(m, "pocketed"), d.Released.Into(m, "released_slot")}
}

// OutOf passes pushed data of m to its parent.
func (d Pushed) OutOf(m *hdl.Module) Pushed {
	return Pushed{d.Words.OutOf(m, "pocket_word"), d.Filled.OutOf(m, "pocketed"), d.Released.OutOf(m, "released_slot")}
}
