package board

import (
	"math/rand/v2"
	"testing"

	"github.com/uetnic/uetnic/internal/vmodel"
)

const partsBench = `module parts (input logic clk_i, rst_i, in_valid_i, out_ready_i, input logic [15:0] in_i,
    output logic in_ready_o, out_valid_o, output logic [15:0] out_o, output logic [55:0] time_o);
  uetnic_app_slice #(.Width(16)) slice (.*);
  uetnic_app_time count (.*);
endmodule
`

func TestSliceKeepsOrderAndRateWhileTimeCounts(t *testing.T) {
	design := vmodel.Design{Top: "parts", Files: []vmodel.File{{Name: "parts.sv", Text: partsBench}}, Ports: []vmodel.Port{
		{Name: "rst_i", Width: 1, Input: true}, {Name: "in_valid_i", Width: 1, Input: true}, {Name: "out_ready_i", Width: 1, Input: true},
		{Name: "in_i", Width: 16, Input: true}, {Name: "in_ready_o", Width: 1}, {Name: "out_valid_o", Width: 1},
		{Name: "out_o", Width: 16}, {Name: "time_o", Width: 56},
	}}
	for _, name := range []string{"uetnic_app_slice.sv", "uetnic_app_time.sv"} {
		file, err := render(name, nil)
		must(t, err)
		design.Files = append(design.Files, vmodel.File(file))
	}
	library, err := vmodel.Build(t.Context(), design, vmodel.Options{})
	must(t, err)
	m, err := library.New()
	must(t, err)
	defer func() { must(t, m.Close()) }()
	m.Pin("rst_i").SetBool(true)
	must(t, m.Tick())
	if m.Pin("in_ready_o").Bool() {
		t.Error("it takes items in reset")
	}
	m.Pin("rst_i").SetBool(false)

	const seed, phase = 8, 2000
	t.Logf("seed %d", seed)
	random := rand.New(rand.NewPCG(seed, 0))
	var sent, received, cycle uint64
	for _, share := range [][2]float64{{1, 1}, {0.5, 0.5}, {1, 0.3}, {0.3, 1}, {0, 1}} {
		for i := range phase {
			valid, ready := random.Float64() < share[0], random.Float64() < share[1]
			m.Pin("in_valid_i").SetBool(valid)
			m.Pin("in_i").SetUint(sent)
			m.Pin("out_ready_i").SetBool(ready)
			if valid && m.Pin("in_ready_o").Bool() {
				sent++
			}
			switch offered, item := m.Pin("out_valid_o").Bool(), m.Pin("out_o").Uint(); {
			case offered && item != received:
				t.Fatalf("cycle %d offers item %d, want %d", cycle, item, received)
			case !offered && share[0] == 1 && i > 2: // which would cut a frame short at the MAC
				t.Fatalf("cycle %d is a gap in a full stream", cycle)
			case offered && ready:
				received++
			}
			must(t, m.Tick())
			cycle++
		}
	}
	if now := m.Pin("time_o").Uint(); received != sent || now != cycle {
		t.Errorf("%d of %d items came out, and the time is %d after %d cycles", received, sent, now, cycle)
	}
}
