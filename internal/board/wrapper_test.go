package board

import (
	"fmt"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/uetnic/uetnic/hdlgen"
	"github.com/uetnic/uetnic/internal/tools"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got the error %v, want one with %q", err, want)
	}
}

func tool(t *testing.T, name string) string {
	t.Helper()
	path, err := tools.Find(name)
	must(t, err)
	return path
}

func runIn(t *testing.T, dir, name string, args ...string) (string, error) {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), tool(t, name), args...)
	cmd.Dir = dir
	out, err := cmd.CombinedOutput()
	return string(out), err
}

// hollow keeps only the ports of a core, which the tools then read in no time.
func hollow(core *hdlgen.Design) *hdlgen.Design {
	ports := []string{"input logic clk_i"}
	for _, p := range core.Ports {
		ports = append(ports, fmt.Sprintf("%s logic [%d:0] %s", map[bool]string{true: "input", false: "output"}[p.Input], p.Width-1, p.Name))
	}
	text := fmt.Sprintf("/* verilator lint_off UNUSED */\n/* verilator lint_off UNDRIVEN */\n(* blackbox *) module %s (%s);\nendmodule\n"+
		"/* verilator lint_on UNUSED */\n/* verilator lint_on UNDRIVEN */\n", core.Top, strings.Join(ports, ",\n"))
	return &hdlgen.Design{Top: core.Top, Ports: core.Ports, Files: []hdlgen.File{{Name: core.Top + ".sv", Text: text}}}
}

func matches(pattern, text string) (found []string) {
	for _, m := range regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1) {
		found = append(found, m[1])
	}
	slices.Sort(found)
	return found
}

func TestWrappers(t *testing.T) {
	for _, name := range Names() {
		t.Run(name, func(t *testing.T) {
			b := load(t, name)
			core, err := hdlgen.Generate(b.Core)
			must(t, err)
			if !slices.ContainsFunc(core.Files, func(f hdlgen.File) bool { return len(matches(`assign (\w+)_ram_wr_ready_o += 2'd3;`, f.Text)) == 2 }) {
				t.Error("the core may stall a write to its RAM, and the wrapper has no room to hold one")
			}
			core = hollow(core)
			design, err := b.wrap(core)
			must(t, err)
			dir, text := t.TempDir(), design.Files[len(design.Files)-1].Text
			_, err = design.Write(dir)
			must(t, err)

			t.Run("has the shell's interface", func(t *testing.T) { checkNames(t, text) })
			t.Run("drains what it does not use", func(t *testing.T) { checkTies(t, text) })
			t.Run("is clean, and stops at other parameters", func(t *testing.T) { checkElaboration(t, dir, name) })
			t.Run("registers every signal", func(t *testing.T) { checkRegisters(t, dir) })
			t.Run("leaves no port of the core open", func(t *testing.T) {
				core.Ports = append(core.Ports, hdlgen.Port{Name: "new_i", Width: 1, Input: true})
				_, err := b.wrap(core)
				wantError(t, err, "new_i")
			})
		})
	}
}

func checkNames(t *testing.T, text string) {
	if parameters, ports := len(shellParameterNames), len(shellInputNames)+len(shellOutputNames); parameters != 103 || ports != 336 {
		t.Fatalf("the facts have %d parameters and %d ports, and the shell 103 and 336", parameters, ports)
	}
	for pattern, want := range map[string][]string{
		`parameter int (\w+)`:             shellParameterNames,
		`input +logic (?:\[.*\] )?(\w+)`:  shellInputNames,
		`output +logic (?:\[.*\] )?(\w+)`: shellOutputNames,
	} {
		if got := matches(pattern, text); !slices.Equal(got, want) {
			t.Errorf("%s gives\n%v, want\n%v", pattern, got, want)
		}
	}
	for name, width := range map[string]string{
		"s_axis_data_dma_read_desc_status_error": "4", "gpio_in": "32", "gpio_out": "32", "m_axi_hbm_awlen": "HBM_CH*8",
		"m_axi_ddr_ruser": "DDR_CH*AXI_DDR_RUSER_WIDTH", "s_axis_sync_tx_cpl_ts": "PORT_COUNT*PTP_TS_WIDTH", "ptp_sync_ts_tod": "PTP_TS_WIDTH",
		"m_axis_if_rx_tdest": "IF_COUNT*AXIS_IF_RX_DEST_WIDTH", "ptp_perout_pulse": "PTP_PEROUT_COUNT", "ctrl_dma_ram_wr_done": "RAM_SEG_COUNT",
		"data_dma_ram_wr_cmd_be": "RAM_SEG_COUNT*RAM_SEG_BE_WIDTH", "s_axis_direct_rx_tuser": "PORT_COUNT*AXIS_RX_USER_WIDTH",
	} {
		if !strings.Contains(text, "["+width+"-1:0] "+name+",") {
			t.Errorf("%s is not %s wide", name, width)
		}
	}
}

func checkTies(t *testing.T, text string) {
	ones, zeros := matches(`assign (\w+) = '1;`, text), matches(`assign (\w+) = '0;`, text)
	drained := expand("s_axis_{direct,sync,if}_{tx_tready,rx_tready,tx_cpl_ready} {m_axil_ctrl,m_axi_ddr,m_axi_hbm}_{b,r}ready {ctrl,data}_dma_ram_wr_cmd_ready")
	if !slices.Equal(ones, drained) {
		t.Errorf("these are always high:\n%v, want\n%v", ones, drained)
	}
	// A frame's tuser marks it bad, or as the ordinary NIC's.
	for _, name := range expand("m_axis_sync_{tx_tuser,rx_tvalid,tx_cpl_valid} m_axil_ctrl_{aw,w,ar}valid m_axis_{ctrl,data}_dma_write_desc_imm_en") {
		if !slices.Contains(zeros, name) {
			t.Errorf("%s is not always low", name)
		}
	}
}

func checkElaboration(t *testing.T, dir, name string) {
	args := []string{"--lint-only", "-Wall", "--top-module", wrapperName, "-f", "files.f"}
	given := slices.Clone(args)
	for value := range strings.FieldsSeq(shellValues[name]) {
		given = append(given, "-G"+value)
	}
	if out, err := runIn(t, dir, "verilator", given...); err != nil || shellValues[name] == "" {
		t.Errorf("with %q: %v\n%s", shellValues[name], err, out)
	}
	wrong := []string{"AXIS_SYNC_DATA_WIDTH=64", "RAM_ADDR_WIDTH=15", "IF_COUNT=2", "APP_ID=1", "APP_AXIS_DIRECT_ENABLE=1", "CLK_PERIOD_NS_NUM=8"}
	for _, value := range wrong {
		args = append(args, "-G"+value)
	}
	out, err := runIn(t, dir, "verilator", args...)
	for _, value := range wrong {
		if parameter, _, _ := strings.Cut(value, "="); err == nil || !strings.Contains(out, "needs the shell's "+parameter+" to be") {
			t.Errorf("%s gave %v, and no message", value, err)
		}
	}
}

// checkRegisters has Yosys follow every path that meets no register.
func checkRegisters(t *testing.T, dir string) {
	const script = `read_verilog -sv uetnic_core.sv uetnic_app_slice.sv uetnic_app_stage.sv uetnic_app_time.sv mqnic_app_block.sv
		hierarchy -top mqnic_app_block; proc; flatten; opt_clean -purge; cd mqnic_app_block
		select -assert-count 1 t:uetnic_core
		select -assert-none i:* i:clk %d %co*:-$dff o:* t:uetnic_core %u %i
		select -assert-none o:* %ci*:-$dff c:* %i`
	if out, err := runIn(t, dir, "yosys", "-q", "-p", strings.ReplaceAll(script, "\n", ";")); err != nil {
		t.Errorf("%v\n%s", err, out)
	}
}
