package vmodel

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unsafe"

	"github.com/ebitengine/purego"
)

// A Library is a compiled design. It stays loaded for the life of the process
// and is safe for concurrent use.
type Library struct {
	ports []Port
	trace bool

	eval, tick, coast, skip uintptr // called often, so without reflection
	create                  func() uintptr
	addresses               func(handle uintptr, out *unsafe.Pointer)
	failure                 func(handle uintptr) string
	wave                    func(handle uintptr, path string) int32
	flush                   func(handle uintptr) int32
	destroy                 func(handle uintptr)
}

func load(path string, ports []Port, trace bool) (*Library, error) {
	so, err := purego.Dlopen(path, purego.RTLD_NOW|purego.RTLD_LOCAL)
	if err != nil {
		return nil, fmt.Errorf("load model (remove %s to build it again): %w", filepath.Dir(path), err)
	}
	l := &Library{ports: slices.Clone(ports), trace: trace}
	for name, target := range map[string]any{
		"eval": &l.eval, "tick": &l.tick, "coast": &l.coast, "skip": &l.skip, "new": &l.create, "ports": &l.addresses,
		"failure": &l.failure, "wave": &l.wave, "flush": &l.flush, "delete": &l.destroy,
	} {
		symbol, err := purego.Dlsym(so, "vmodel_"+name)
		if err != nil {
			return nil, fmt.Errorf("load model: %w", err)
		}
		if raw, ok := target.(*uintptr); ok {
			*raw = symbol
		} else {
			purego.RegisterFunc(target, symbol)
		}
	}
	return l, nil
}

// A Model is one instance of a design. It is not safe for concurrent use, but
// different Models may run in parallel.
type Model struct {
	lib  *Library
	args [2]uintptr // the instance's handle first; kept here so that calls allocate nothing
	pins map[string]Pin
	err  error
}

var errClosed = errors.New("the model is closed")

// New makes an instance with all inputs at zero, and junk in its registers and RAMs. The caller must Close it.
func (l *Library) New() (*Model, error) {
	m := &Model{lib: l, args: [2]uintptr{l.create()}, pins: make(map[string]Pin, len(l.ports))}
	if l.failure(m.args[0]) != "" {
		return nil, errors.Join(m.failure(), m.Close())
	}
	addresses := make([]unsafe.Pointer, len(l.ports)+1)
	l.addresses(m.args[0], &addresses[0])
	for i, p := range l.ports {
		pin := Pin{mem: unsafe.Slice((*byte)(addresses[i]), storageBytes(p.Width)), width: p.Width}
		if p.Input {
			clear(pin.mem)
		}
		m.pins[p.Name] = pin
	}
	return m, nil
}

// Pin returns the port called name, which is valid until Close. It panics if
// there is none.
func (m *Model) Pin(name string) Pin {
	p, ok := m.pins[name]
	if !ok {
		panic(fmt.Sprintf("vmodel: no port %q", name))
	}
	return p
}

// HasPin reports whether the model has a port called name.
func (m *Model) HasPin(name string) bool {
	_, ok := m.pins[name]
	return ok
}

// Eval settles combinational logic with the clock low. Should an assertion
// fail meanwhile, the next Tick returns it.
func (m *Model) Eval() { m.call(m.lib.eval) }

// Tick settles the logic and then makes one rising edge. A failed assertion
// comes back as an error with its message, and stops the model for good.
// What the design prints otherwise goes to standard error.
func (m *Model) Tick() error {
	m.call(m.lib.tick)
	return m.err
}

// Coast ticks at least once and at most limit times, and stops early once an output of up to 8 bits
// has changed. The inputs hold, but time_i goes up by one between ticks, and must not overflow.
// It returns how many ticks it began.
func (m *Model) Coast(limit uint64) (ticks uint64, err error) {
	if m.err != nil {
		return 1, m.err
	}
	m.args[1] = uintptr(limit)
	result, _, _ := purego.SyscallN(m.lib.coast, m.args[:]...)
	if result&1 != 0 {
		m.err = m.failure()
	}
	return uint64(result >> 1), m.err
}

func (m *Model) call(function uintptr) {
	if m.err != nil {
		return
	}
	if failed, _, _ := purego.SyscallN(function, m.args[:1]...); int32(failed) != 0 {
		m.err = m.failure()
	}
}

func (m *Model) failure() error {
	return errors.New(strings.TrimSpace(strings.ReplaceAll(m.lib.failure(m.args[0]), "[0] %Error: ", "")))
}

// Skip leaves a gap of so many cycles in the wave. The design sees nothing.
func (m *Model) Skip(cycles uint64) {
	if m.lib.trace && m.err == nil {
		m.args[1] = uintptr(cycles)
		purego.SyscallN(m.lib.skip, m.args[:]...)
	}
}

// Wave records every later Tick in a VCD file, at 4 ns a cycle, until Close.
// The library must have been built with [Options.Trace].
func (m *Model) Wave(path string) error {
	if m.err != nil {
		return m.err
	}
	if !m.lib.trace {
		return errors.New("cannot record a wave: the model was built without tracing")
	}
	// Verilator is silent about a file that it cannot open, and gives a
	// meaning to names that start with a bar.
	path, err := filepath.Abs(path)
	if err == nil {
		err = os.WriteFile(path, nil, 0o644)
	}
	if err != nil {
		return fmt.Errorf("cannot record a wave: %w", err)
	}
	if m.lib.wave(m.args[0], path) != 0 {
		m.err = m.failure()
	}
	return m.err
}

// Close finishes the wave and frees the model. Closing twice does no harm.
func (m *Model) Close() error {
	if m.args[0] == 0 {
		return nil
	}
	var err error
	if m.lib.flush(m.args[0]) != 0 {
		err = m.failure()
	}
	m.lib.destroy(m.args[0])
	m.args[0], m.pins, m.err = 0, nil, errClosed
	return err
}
