package hdl

import (
	"math/big"
	"slices"
	"strings"
)

// Isolate leaves a proof only the control logic of the instance at a path beneath m, so that it holds whatever the rest does.
//
// It cuts the instance's inputs, whatever is read from a RAM in or beneath it, and each field of more than one bit in a
// register there that is not reset. Signals whose paths contain one of keep stay. The instance is reset with the top module.
func Isolate(m *Module, path string, keep ...string) {
	block, _ := m.locate(path + "/")
	for outer := block; outer != nil; outer = outer.parent {
		outer.reset = nil
	}
	block.each(func(home *Module) {
		for _, s := range slices.Clone(home.signals) {
			if s.probe || slices.ContainsFunc(keep, func(part string) bool { return strings.Contains(home.pathTo(s.name), part) }) {
				continue
			}
			switch {
			case s.kind == kindInput && home == block, s.readsRAM():
				Cut(home, s.name)
			case s.kind == kindRegister && s.reset == nil && s.form.width > 1:
				s.cutAllButFlags()
			}
		}
	})
}

func (s *signal) readsRAM() (reads bool) {
	visit := func(e *expr) { reads = reads || e.op == opIndex && e.mem.contents == nil }
	if s.kind == kindWire && s.driver != nil {
		s.driver.walk(visit)
	}
	for _, u := range s.updates {
		u.value.walk(visit)
	}
	return reads
}

func (s *signal) cutAllButFlags() {
	flags := new(big.Int)
	s.form.markFlags(flags, 0)
	Tamper(s.module, s.name, func(m *Module, sound UInt) UInt {
		free := Any(m, m.nextProbe(), ZeroOf(sound))
		if flags.Sign() == 0 {
			return free
		}
		mask := Big(sound.Width(), flags)
		return sound.And(mask).Or(free.And(mask.Not()))
	})
}

// markFlags sets the bits of the fields that are one bit wide.
func (f *form) markFlags(bits *big.Int, lo int) {
	if f.width == 1 {
		bits.SetBit(bits, lo, 1)
	}
	for _, field := range f.members {
		field.form.markFlags(bits, lo+field.lo)
	}
}
