package cosim

import (
	"context"
	"flag"
	"fmt"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/uetnic/uetnic/hdlgen"
	"github.com/uetnic/uetnic/internal/board"
	"github.com/uetnic/uetnic/internal/mount"
	"github.com/uetnic/uetnic/internal/vmodel"
	"github.com/uetnic/uetnic/sim"
)

var boardName = flag.String("board", "", "run on this board's core, through its wrapper")

// gen3LaneGbps is 8 GT/s, less the line code.
const gen3LaneGbps = 8.0 * 128 / 130

type mountedBoard struct {
	board.Board
	bench vmodel.Design
}

var chosenBoard = sync.OnceValues(func() (mountedBoard, error) {
	b, err := board.Load(*boardName)
	if err != nil {
		return mountedBoard{}, err
	}
	design, err := b.Design()
	if err != nil {
		return mountedBoard{}, err
	}
	return mountedBoard{b, benchAround(design)}, nil
})

// onBoard moves a simulation to the board that -board names, unless it has a core of its own.
func onBoard(t testing.TB, cfg sim.Config) (context.Context, sim.Config) {
	t.Helper()
	if *boardName == "" || cfg.Core != (hdlgen.Config{}) {
		return t.Context(), cfg
	}
	b, err := chosenBoard()
	must(t, err)
	if cfg.Core = b.Core; cfg.Timing.LinkGbps == 0 {
		cfg.Timing.LinkGbps = float64(b.LinkGbps)
	}
	wrapped := false
	wrap := func(vmodel.Design) vmodel.Design {
		wrapped = true
		return b.bench
	}
	t.Cleanup(func() {
		if !wrapped {
			t.Error("the core was built without its wrapper")
		}
	})
	return mount.With(t.Context(), mount.Mount{Wrap: wrap, PCIeGbps: gen3LaneGbps * float64(b.PCIeLanes)}), cfg
}

// linkGbps is the rate of the links under test.
func linkGbps() float64 {
	if b, err := board.Load(*boardName); err == nil {
		return float64(b.LinkGbps)
	}
	return 100
}

// manyPDCs is nearly all that the core under test has: a thousand by default.
func manyPDCs() int {
	if b, err := board.Load(*boardName); err == nil {
		return b.Core.PDCs * 1000 / 1024
	}
	return 1000
}

// shellNames gives the shell's name for each pin of its model, by the first rule that fits.
// It shares nothing with the generator of the wrapper.
var shellNames = [][2]string{
	{`^(clk|rst)$`, "$1"},
	{`^axil_`, "s_axil_app_ctrl_"},
	{`^(\w+)_status_`, "s_axis_${1}_desc_status_"},
	{`^(\w+_desc_)`, "m_axis_$1"},
	{`_ram_(wr_done|rd_resp)`, "_dma_ram_$1"},
	{`_ram_(wr|rd)_`, "_dma_ram_${1}_cmd_"},
	{`^rx_bad`, "s_axis_sync_rx_tuser"},
	{`^rx_`, "s_axis_sync_rx_t"},
	{`^tx_`, "m_axis_sync_tx_t"},
}

// benchTime stands in for the wrapper's counter, since the simulator makes time jump while a card is idle.
const benchTime = `module uetnic_app_time (input logic clk_i, rst_i, output logic [55:0] time_o);
  assign time_o = board_bench.time_i;
endmodule
`

// benchAround gives a wrapped core the pins of a bare one, by wires alone.
func benchAround(wrapped *hdlgen.Design) vmodel.Design {
	bench := vmodel.Design{Top: "board_bench"}
	for _, f := range wrapped.Files {
		if f.Name == "uetnic_app_time.sv" {
			f.Text = benchTime
		}
		bench.Files = append(bench.Files, vmodel.File(f))
	}
	pins, joins := []string{"input logic clk_i"}, []string{".clk(clk_i)"}
	for _, p := range wrapped.Ports {
		bench.Ports = append(bench.Ports, vmodel.Port(p))
		pins = append(pins, fmt.Sprintf("%s logic [%d:0] %s", map[bool]string{true: "input", false: "output"}[p.Input], p.Width-1, p.Name))
		name, signal := p.Name[:len(p.Name)-len("_i")], p.Name
		if name == "rx_bad" {
			signal = "{{96{1'b1}}, rx_bad_i}" // under a timestamp
		}
		for _, rule := range shellNames {
			if from := regexp.MustCompile(rule[0]); from.MatchString(name) {
				joins = append(joins, fmt.Sprintf(".%s(%s)", from.ReplaceAllString(name, rule[1]), signal))
				break
			}
		}
	}
	text := fmt.Sprintf(`/* verilator lint_off PINMISSING */
/* verilator lint_off WIDTH */
module board_bench (%s);
  %s #(.AXIS_SYNC_TX_USER_WIDTH(17), .AXIS_SYNC_RX_USER_WIDTH(97)) app (%s);
  assign idle_o = app.idle;
  assign deadline_o = app.deadline;
endmodule
`, strings.Join(pins, ",\n  "), wrapped.Top, strings.Join(joins, ",\n    "))
	bench.Files = append(bench.Files, vmodel.File{Name: "board_bench.sv", Text: text})
	return bench
}
