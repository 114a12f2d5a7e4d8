package hdl_test

import (
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
)

type Request struct {
	Urgent hdl.Bit
	Length hdl.UInt `doc:"In bytes."`
}

// meter is the example of docs/dsl.md.
func meter(parent *hdl.Module, name string, in hdl.Stream[Request], limit int) hdl.Stream[Request] {
	m := parent.Child(name, "meter", "Holds back all but urgent requests once the limit is spent.")
	in = in.Into(m, "in")
	spent := hdl.Reg(m.Note("Bytes let through."), "spent", hdl.Zero(24))
	open := hdl.Let(m, "open", in.Data.Urgent.Or(spent.Q.Lt(spent.Q.Lit(limit))))
	out := in.Gate(m, "passed", open)
	spent.When(out.Fire(), spent.Q.Add(in.Data.Length.Extend(24)))
	return out.OutOf(m, "out")
}

func meters(t *testing.T, limits ...int) *hdl.Design {
	t.Helper()
	design, err := hdl.Elaborate("demo", "top", "", func(top *hdl.Module) {
		s := hdl.InputStream(top, "in", Request{Length: hdl.Bits(14)})
		for i, limit := range limits {
			s = meter(top, string(rune('a'+i)), s, limit)
		}
		hdl.OutputStream(top, "out", s)
	})
	must(t, err)
	return design
}

func TestTextOfASmallDesign(t *testing.T) {
	var got string
	for _, f := range meters(t, 4096).Files {
		got += "// ---- " + f.Name + "\n" + f.Text
	}
	want, err := os.ReadFile("testdata/meter.sv")
	must(t, err)
	if got != string(want) {
		t.Errorf("the text differs from testdata/meter.sv:\n%s", got)
	}
}

func TestOnlyEqualInstancesShareAModule(t *testing.T) {
	var names []string
	for _, f := range meters(t, 4096, 100, 4096).Files {
		names = append(names, f.Name)
	}
	if got, want := strings.Join(names, " "), "demo_pkg.sv demo_meter.sv demo_meter_b.sv demo_top.sv"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestSameGeneratorGivesSameDesign(t *testing.T) {
	var designs [3]*hdl.Design
	for i := range designs {
		var err error
		designs[i], err = hdl.Elaborate("random", "top", "", func(top *hdl.Module) { newCircuit(top, 7, 2) })
		must(t, err)
		if !reflect.DeepEqual(designs[0], designs[i]) {
			t.Fatalf("run %d differs from the first", i)
		}
	}
	if got := designs[0].BlockRAMs; len(got) != 2 || !strings.HasPrefix(got[0], "random_top.ram") {
		t.Errorf("the block RAMs are %q, want the top's two", got)
	}
}
