package hdl

import "slices"

// A tap is a status bit that travels up the hierarchy by itself, so that a deep block can report
// to the top without every generator between them passing it on.
type tap struct {
	name   string
	bit    Bit
	shared bool // several sources are or-ed
}

// Raise sets the flag of that name, a few cycles later, for as long as cond holds. Many may raise one flag.
func (m *Module) Raise(name string, cond Bit) {
	m.taps = append(m.taps, tap{name, Bit{m.own(cond.expr())}, true})
}

// Pulse reports an event to be counted. No two places may report the same one, since
// their pulses could coincide.
func (m *Module) Pulse(name string, cond Bit) {
	m.taps = append(m.taps, tap{name, Bit{m.own(cond.expr())}, false})
}

// Taps brings up all that m and the modules beneath it have raised and pulsed so far, by name.
func (m *Module) Taps() map[string]Bit {
	bits := map[string]Bit{}
	for _, t := range m.gather() {
		bits[t.name] = t.bit
	}
	return bits
}

func (m *Module) gather() []tap {
	all := m.taps
	m.taps = nil
	for _, child := range m.children {
		for _, t := range child.gather() {
			all = append(all, tap{t.name, Out(child, t.name, t.bit), t.shared})
		}
	}
	var merged []tap
	for _, t := range all {
		i := slices.IndexFunc(merged, func(u tap) bool { return u.name == t.name })
		if i < 0 {
			merged = append(merged, t)
			continue
		}
		Require(t.shared && merged[i].shared, "two places in %s report the event %s", m.kind, t.name)
		merged[i].bit = merged[i].bit.Or(t.bit)
	}
	for i, t := range merged {
		// A register keeps the journey upward off the timing paths of the logic below.
		if e := t.bit.e; e.op != opRef || e.sig.kind != kindRegister && e.sig.from == nil {
			merged[i].bit = Delay(m, t.name+"_tap", t.bit)
		}
	}
	return merged
}
