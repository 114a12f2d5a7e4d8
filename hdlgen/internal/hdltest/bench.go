// Package hdltest runs a block of the core under Verilator, for that block's tests.
//
// Ports go by the names given to hdl.Input, hdl.OutputStream and the like, and their fields by their
// SystemVerilog paths, such as "to.length". A port that is a plain vector has the one field "".
package hdltest

import (
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
	"github.com/uetnic/uetnic/internal/vmodel"
)

// A Bench is one simulated block, out of reset.
type Bench struct {
	Cycle int        // cycles since reset
	Rand  *rand.Rand // seeded, and the seed is logged

	t      testing.TB
	model  *vmodel.Model
	ports  map[string]hdl.Port
	agents []agent
	hooks  []func()
}

// An agent sets inputs at the start of a cycle, and looks at the settled outputs before its end.
type agent interface {
	drive()
	observe()
}

// Seed is the seed of every bench.
const Seed = 20261225

// New generates a design, lints it with -Wall, builds it and resets it. Flags and events that it raises become
// outputs of their names. If the environment's UETNIC_RTL_DIR is set, the sources and a
// file list go to a folder of the test's name in it; the top module is bench_top.
func New(t testing.TB, generate func(top *hdl.Module)) *Bench {
	t.Helper()
	return newBench(t, generate, vmodel.Options{})
}

func newBench(t testing.TB, generate func(top *hdl.Module), options vmodel.Options) *Bench {
	t.Helper()
	design, err := hdl.Elaborate("bench", "top", "", func(top *hdl.Module) {
		generate(top)
		taps := top.Taps()
		for _, name := range slices.Sorted(maps.Keys(taps)) {
			hdl.Output(top, name, taps[name])
		}
	})
	CheckSetup(t, err)
	save(t, design)
	b := &Bench{t: t, ports: map[string]hdl.Port{}, Rand: rand.New(rand.NewPCG(Seed, 0))}
	t.Logf("seed %d", Seed)
	source := vmodel.Design{Top: design.Top}
	for _, f := range design.Files {
		source.Files = append(source.Files, vmodel.File(f))
	}
	for _, p := range design.Ports {
		b.ports[p.Name] = p
		source.Ports = append(source.Ports, vmodel.Port{Name: p.Name, Width: p.Width, Input: p.Input})
	}
	library, err := build(t.Context(), source, options)
	CheckSetup(t, err)
	b.model, err = library.New()
	CheckSetup(t, err)
	t.Cleanup(func() { b.check(b.model.Close()) })
	b.Reset()
	return b
}

func save(t testing.TB, design *hdl.Design) {
	dir := os.Getenv("UETNIC_RTL_DIR")
	if dir == "" {
		return
	}
	dir = filepath.Join(dir, t.Name())
	err := os.MkdirAll(dir, 0o750)
	list := hdl.File{Name: "files.f"}
	for _, f := range design.Files {
		list.Text += f.Name + "\n"
	}
	for _, f := range append(design.Files, list) {
		if err == nil {
			err = os.WriteFile(filepath.Join(dir, f.Name), []byte(f.Text), 0o600)
		}
	}
	if err != nil {
		t.Fatal(err)
	}
}

func (b *Bench) check(err error) {
	b.t.Helper()
	if err != nil {
		b.t.Fatalf("cycle %d: %v", b.Cycle, err)
	}
}

// Reset resets the block and waits until its tables are clear.
func (b *Bench) Reset() {
	b.t.Helper()
	for _, reset := range []bool{true, false} {
		b.model.Pin("rst_i").SetBool(reset)
		for range 8 {
			b.check(b.model.Tick())
		}
	}
	for n := 0; b.model.HasPin("clearing_o") && b.model.Pin("clearing_o").Bool(); n++ {
		if b.check(b.model.Tick()); n > 1<<20 {
			b.t.Fatal("the tables never finish clearing")
		}
	}
	b.Cycle = 0
}

func (b *Bench) port(name string) (hdl.Port, vmodel.Pin) {
	b.t.Helper()
	p, ok := b.ports[name]
	if !ok {
		b.t.Fatalf("the design has no port %s", name)
	}
	return p, b.model.Pin(name)
}

// Set gives the input name_i its value; fields that v leaves out are zero.
func (b *Bench) Set(name string, v Values) {
	b.t.Helper()
	p, pin := b.port(name + "_i")
	b.check(v.store(p, pin))
}

// Get is the output name_o, as the last cycle left it.
func (b *Bench) Get(name string) Values {
	b.t.Helper()
	p, pin := b.port(name + "_o")
	return load(p, pin)
}

// Each calls f at the start of every cycle.
func (b *Bench) Each(f func()) { b.hooks = append(b.hooks, f) }

// Step runs n cycles. A failed assertion in the block ends the test.
func (b *Bench) Step(n int) {
	b.t.Helper()
	for range n {
		for _, f := range b.hooks {
			f()
		}
		for _, a := range b.agents {
			a.drive()
		}
		b.model.Eval()
		for _, a := range b.agents {
			a.observe()
		}
		b.check(b.model.Tick())
		b.Cycle++
	}
}

// Until runs until done holds, and ends the test if that takes more than limit cycles.
func (b *Bench) Until(limit int, what string, done func() bool) {
	b.t.Helper()
	for n := 0; !done(); n++ {
		if n == limit {
			b.t.Fatalf("cycle %d: waited %d cycles for %s", b.Cycle, limit, what)
		}
		b.Step(1)
	}
}

// Count returns the running number of cycles in which the one-bit output name_o has held.
func (b *Bench) Count(name string) *int {
	b.t.Helper()
	_, pin := b.port(name + "_o")
	n := new(int)
	b.Each(func() { *n += int(pin.Uint()) })
	return n
}

func fieldName(f hdl.Field) string { return strings.TrimPrefix(f.Name, ".") }
