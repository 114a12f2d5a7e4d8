package board

import (
	"embed"
	"fmt"
	"slices"
	"strings"
	"text/template"

	"github.com/uetnic/uetnic/hdlgen"
)

// wrapperName is the module that the shell instantiates.
const wrapperName = "mqnic_app_block"

//go:embed templates
var templateFiles embed.FS

var templates = template.Must(template.New("").Funcs(template.FuncMap{"join": strings.Join, "wire": wire}).ParseFS(templateFiles, "templates/*"))

func render(name string, data any) (hdlgen.File, error) {
	var text strings.Builder
	err := templates.ExecuteTemplate(&text, name+".tmpl", data)
	return hdlgen.File{Name: name, Text: text.String()}, err
}

// Design generates the board's core inside the application block. Its Ports are still those of the core.
func (b Board) Design() (*hdlgen.Design, error) {
	core, err := hdlgen.Generate(b.Core)
	if err != nil {
		return nil, err
	}
	return b.wrap(core)
}

func (b Board) wrap(core *hdlgen.Design) (*hdlgen.Design, error) {
	w := wrapper{Board: b, Core: core, Parameters: b.parameters(), Ports: shellPorts(), used: map[string]int{"clk": 0, "rst": 0}}
	if err := w.connect(); err != nil {
		return nil, fmt.Errorf("wrap the core for %s: %w", b.Name, err)
	}
	whole := *core
	whole.Top, whole.Files = wrapperName, slices.Clone(core.Files)
	for _, module := range []string{"uetnic_app_slice", "uetnic_app_stage", "uetnic_app_time", wrapperName} {
		file, err := render(module+".sv", w)
		if err != nil {
			return nil, err
		}
		whole.Files = append(whole.Files, file)
	}
	return &whole, nil
}

// A channel is signals that cross the boundary together. A port's name is a prefix and a field's.
type channel struct {
	core, shell string // the prefixes
	fields      string
	stalls      bool // if not, any ready that it has is always high
	lanes       int  // which handshake apart
}

func channels() []channel {
	const axil = "s_axil_app_ctrl_"
	all := []channel{
		{"axil_aw", axil + "aw", "addr", true, 1}, {"axil_w", axil + "w", "data strb", true, 1}, {"axil_b", axil + "b", "resp", true, 1},
		{"axil_ar", axil + "ar", "addr", true, 1}, {"axil_r", axil + "r", "data resp", true, 1},
		{"tx_", "m_axis_sync_tx_t", "data keep last", true, 1}, {"rx_", "s_axis_sync_rx_t", "data keep last bad", false, 1},
	}
	for _, c := range []string{"ctrl", "data"} {
		for _, name := range []string{c + "_dma_read_", c + "_dma_write_"} {
			all = append(all, channel{name + "desc_", "m_axis_" + name + "desc_", "dma_addr ram_sel ram_addr len tag", true, 1},
				channel{name + "status_", "s_axis_" + name + "desc_status_", "tag error", false, 1})
		}
		core, shell := c+"_ram_", c+"_dma_ram_"
		all = append(all, channel{core + "wr_", shell + "wr_cmd_", "sel be addr data", false, segments},
			channel{core + "rd_", shell + "rd_cmd_", "sel addr", true, segments},
			channel{core + "rd_resp_", shell + "rd_resp_", "data", true, segments})
	}
	return all
}

// A crossing is the registers of one lane of a channel.
type crossing struct {
	Name    string
	Width   int
	Stalls  bool
	In, Out side
}

// A side is the signals at one end of a crossing.
type side struct {
	Data         []string
	Valid, Ready string
}

// A tie drives what the core does not of an output.
type tie struct{ Target, Value string }

// A wrapper is what the template needs.
type wrapper struct {
	Board      Board
	Core       *hdlgen.Design
	Parameters []parameter
	Ports      portList

	Crossings []crossing
	Pulses    []tie // registers without a handshake
	Ties      []tie
	Unused    []string

	used    map[string]int // of each port of the shell, the low bits that have a use; 0 for all
	reached []string       // ports of the core
	err     error
}

func (w *wrapper) connect() error {
	w.reached = []string{"rst_i", "time_i", "idle_o", "deadline_o"} // by the template
	for _, c := range channels() {
		for lane := range c.lanes {
			w.cross(c, lane)
		}
	}
	for _, c := range []string{"ctrl", "data"} {
		core, shell, _ := w.pair(channel{core: c + "_ram_", shell: c + "_dma_ram_", lanes: 1}, "wr_done", 0)
		w.Pulses = append(w.Pulses, tie{shell, core})
		w.reached, w.Unused = append(w.reached, c+"_ram_wr_ready_o"), append(w.Unused, c+"_ram_wr_ready")
	}
	for _, p := range w.Core.Ports {
		if w.err == nil && !slices.Contains(w.reached, p.Name) {
			return fmt.Errorf("nothing of the shell leads to the port %s", p.Name)
		}
	}
	w.tieOff()
	return w.err
}

func (w *wrapper) cross(c channel, lane int) {
	x := crossing{Name: strings.TrimSuffix(c.core, "_"), Stalls: c.stalls}
	if c.lanes > 1 {
		x.Name += fmt.Sprint(lane)
	}
	core, shell := &x.In, &x.Out
	if valid, _ := w.Ports.named(c.shell + "valid"); valid.Input {
		core, shell = shell, core
	}
	core.Valid, shell.Valid, _ = w.pair(c, "valid", lane)
	if c.stalls {
		core.Ready, shell.Ready, _ = w.pair(c, "ready", lane)
	}
	for field := range strings.FieldsSeq(c.fields) {
		ours, theirs, width := w.pair(c, field, lane)
		core.Data, shell.Data, x.Width = append(core.Data, ours), append(shell.Data, theirs), x.Width+width
	}
	w.Crossings = append(w.Crossings, x)
}

// pair returns one lane of a field at the core and at the shell, and notes that both have a use.
func (w *wrapper) pair(c channel, field string, lane int) (core, shell string, width int) {
	i := slices.IndexFunc(w.Core.Ports, func(p hdlgen.Port) bool { return wire(p) == c.core+field })
	if i < 0 {
		w.err = fmt.Errorf("it has no port %s", c.core+field)
		return "", "", 0
	}
	p := w.Core.Ports[i]
	core, shell, width = wire(p), c.shell+field, p.Width/c.lanes
	w.reached = append(w.reached, p.Name)
	switch field {
	case "bad": // the other bits are a timestamp
		return core, c.shell + "user[0]", width
	case "tag":
		w.used[shell] = width
		return core, fmt.Sprintf("%s[%d:0]", shell, width-1), width
	}
	w.used[shell] = 0
	if c.lanes == 1 {
		return core, shell, width
	}
	bits := fmt.Sprintf("[%d +: %d]", lane*width, width)
	return core + bits, shell + bits, width
}

// tieOff offers nothing and takes everything on the ports that are left, so that no part of the shell waits for ever.
func (w *wrapper) tieOff() {
	for _, p := range w.Ports {
		low, used := w.used[p.Name]
		rest := p.Name
		if low > 0 {
			rest = fmt.Sprintf("%s[%s-1:%d]", p.Name, p.Width, low)
		} else if used {
			continue
		}
		switch {
		case p.Input:
			w.Unused = append(w.Unused, rest)
		case strings.HasSuffix(p.Name, "ready"):
			w.Ties = append(w.Ties, tie{rest, "'1"})
		default:
			w.Ties = append(w.Ties, tie{rest, "'0"})
		}
	}
}

// wire names the signal at a port of the core.
func wire(p hdlgen.Port) string {
	switch p.Name {
	case "rst_i":
		return "rst_q"
	case "time_i":
		return "now"
	}
	return p.Name[:len(p.Name)-len("_i")]
}
