package vmodel

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func counter() Design {
	return Design{
		Top: "counter",
		Files: []File{{"counter.sv", `
module counter (
  input  logic        clk_i,
  input  logic [11:0] step_i,
  input  logic [99:0] wide_i,
  output logic [99:0] wide_o,
  output logic [39:0] count_o
);
  initial count_o = '0;
  assign wide_o = ~wide_i;
  always @(posedge clk_i) begin
    count_o <= count_o + 40'(step_i);
    assert (step_i != 12'd13) else $error("unlucky step at %0d", count_o);
  end
endmodule
`}},
		Ports: []Port{{"step_i", 12, true}, {"wide_i", 100, true}, {"wide_o", 100, false}, {"count_o", 40, false}},
	}
}

func newCounter(t testing.TB, opt Options) *Model {
	t.Helper()
	lib, err := Build(t.Context(), counter(), opt)
	if err != nil {
		t.Fatal(err)
	}
	m, err := lib.New()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := m.Close(); err != nil {
			t.Error(err)
		}
	})
	return m
}

func tick(t testing.TB, m *Model, n int) {
	t.Helper()
	for range n {
		if err := m.Tick(); err != nil {
			t.Fatal(err)
		}
	}
}

func TestTickClocksAndEvalDoesNot(t *testing.T) {
	m := newCounter(t, Options{})
	m.Pin("step_i").SetUint(0xf005) // the top digit does not fit
	tick(t, m, 3)
	m.Pin("wide_i").SetField(60, 12, 0xabc)
	m.Eval()
	if got := m.Pin("count_o").Uint(); got != 15 {
		t.Errorf("count is %d, want 15", got)
	}
	want := []byte{0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0x3f, 0x54, 0xff, 0xff, 0xff, 0x0f}
	if got := m.Pin("wide_o").Bytes(); !bytes.Equal(got, want) {
		t.Errorf("wide_o is %x, want %x", got, want)
	}
	if got := m.Pin("wide_o").Field(12, 64); got != 0xf543_ffff_ffff_ffff {
		t.Errorf("field is %#x", got)
	}
}

func TestFailedAssertionStopsOnlyItsModel(t *testing.T) {
	bad, good := newCounter(t, Options{}), newCounter(t, Options{})
	bad.Pin("step_i").SetUint(7)
	tick(t, bad, 1)
	bad.Pin("step_i").SetUint(13)
	for range 2 {
		if err := bad.Tick(); err == nil || !strings.Contains(err.Error(), "unlucky step at 7") {
			t.Errorf("got %v, want the assertion's message", err)
		}
		tick(t, good, 1)
	}
}

func TestCoastStopsAtItsLimitOrWhenAFlagChanges(t *testing.T) {
	lib, err := Build(t.Context(), Design{Top: "bell", Ports: []Port{{"time_i", 48, true}, {"ring_o", 1, false}, {"seen_o", 48, false}}, Files: []File{{"bell.sv", `
module bell (input logic clk_i, input logic [47:0] time_i, output logic ring_o, output logic [47:0] seen_o);
  always @(posedge clk_i) begin
    ring_o <= time_i == 20;
    seen_o <= time_i;
    assert (time_i != 30) else $error("too late");
  end
endmodule
`}}}, Options{Zeroed: true})
	if err != nil {
		t.Fatal(err)
	}
	m, err := lib.New()
	if err != nil {
		t.Fatal(err)
	}
	var now uint64
	for _, c := range []struct{ limit, want uint64 }{{5, 5}, {0, 1}, {100, 15}, {100, 1}, {100, 9}} {
		m.Pin("time_i").SetUint(now)
		ticks, err := m.Coast(c.limit)
		if now += ticks; ticks != c.want || m.Pin("seen_o").Uint() != now-1 || (err != nil) != (now == 31) {
			t.Fatalf("%d ticks of %d took it to %d, with %v; want %d ticks", ticks, c.limit, m.Pin("seen_o").Uint(), err, c.want)
		}
	}
	if err := m.Close(); err != nil {
		t.Error(err)
	}
}

func TestWave(t *testing.T) {
	path := filepath.Join(t.TempDir(), "wave.vcd")
	if err := newCounter(t, Options{}).Wave(path); err == nil {
		t.Error("a model without tracing accepted a wave")
	}
	m := newCounter(t, Options{Trace: true})
	if err := m.Wave(filepath.Join(path, "missing", "wave.vcd")); err == nil {
		t.Error("a wave in a missing folder was accepted")
	}
	if err := m.Wave(path); err != nil {
		t.Fatal(err)
	}
	tick(t, m, 1)
	m.Skip(10)
	tick(t, m, 1)
	if err := m.Close(); err != nil {
		t.Fatal(err)
	}
	vcd, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{"count_o", "1ps", "#4000\n", "#48000\n"} {
		if !bytes.Contains(vcd, []byte(want)) {
			t.Errorf("the wave lacks %q", want)
		}
	}
	if err := m.Tick(); err == nil {
		t.Error("a closed model ticked")
	}
}

func TestBadDesignsAreNamed(t *testing.T) {
	for want, spoil := range map[string]func(*Design){
		`no port "stop_i"`:    func(d *Design) { d.Ports[0].Name = "stop_i" },
		"Width:12":            func(d *Design) { d.Ports[0].Width = 64 },
		"syntax error":        func(d *Design) { d.Files[0].Text += "module ;" },
		"relative and unique": func(d *Design) { d.Files[0].Name = "../counter.sv" },
	} {
		d := counter()
		spoil(&d)
		if _, err := Build(t.Context(), d, Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}

func TestLint(t *testing.T) {
	d := counter()
	if err := Lint(t.Context(), d); err != nil {
		t.Error(err)
	}
	d.Files[0].Text = strings.Replace(d.Files[0].Text, "initial", "logic spare;\ninitial", 1)
	if err := Lint(t.Context(), d); err == nil || !strings.Contains(err.Error(), "spare") {
		t.Errorf("got %v, want a warning about the spare signal", err)
	}
}

func BenchmarkTick(b *testing.B) {
	m := newCounter(b, Options{})
	b.ReportAllocs()
	for b.Loop() {
		if err := m.Tick(); err != nil {
			b.Fatal(err)
		}
	}
}

func TestStatePowersUpWithJunk(t *testing.T) {
	lib, err := Build(t.Context(), Design{Top: "idle", Ports: []Port{{"in_i", 64, true}, {"out_o", 64, false}}, Files: []File{{"idle.sv", `
module idle (input logic clk_i, input logic [63:0] in_i, output logic [63:0] out_o);
  logic [63:0] held;
  always @(posedge clk_i) if (in_i != 0) held <= in_i;
  assign out_o = held;
endmodule
`}}}, Options{})
	if err != nil {
		t.Fatal(err)
	}
	m, err := lib.New()
	if err != nil {
		t.Fatal(err)
	}
	if tick(t, m, 1); m.Pin("in_i").Uint() != 0 || m.Pin("out_o").Uint() == 0 {
		t.Errorf("the input began as %#x and the register as %#x", m.Pin("in_i").Uint(), m.Pin("out_o").Uint())
	}
	if err := m.Close(); err != nil {
		t.Error(err)
	}
}
