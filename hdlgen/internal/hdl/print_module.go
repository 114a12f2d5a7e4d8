package hdl

import (
	"bytes"
	"fmt"
	"math/big"
	"slices"
	"strconv"
	"strings"
)

// A modulePrinter writes one module, in the subset of SystemVerilog that Verilator 5.006 and Yosys 0.23 read.
type modulePrinter struct {
	printer
	m       *Module
	signals []*signal // those of the circuit
	out     bytes.Buffer
}

// printModule returns a module's text from after its name.
func printModule(lib *library, m *Module) string {
	p := &modulePrinter{printer: printer{lib, map[*signal]*big.Int{}}, m: m}
	p.signals = filter(m.signals, func(s *signal) bool { return s.live && !s.ghost })
	ghosts := filter(m.signals, func(s *signal) bool { return s.ghost })
	memories := filter(m.memories, func(mem *memory) bool { return mem.live && !mem.ghost })
	p.ports(ghosts)
	p.declarations(p.signals, memories)
	p.checksOnly(func() { p.declarations(filter(ghosts, func(s *signal) bool { return s.from != nil }), nil) })
	p.roms()
	for _, f := range m.functions {
		p.function(f)
	}
	p.logic(p.signals, memories)
	for _, child := range m.children {
		p.instance(child)
	}
	p.checksOnly(func() {
		memories := filter(m.memories, func(mem *memory) bool { return mem.ghost })
		p.declarations(filter(ghosts, func(s *signal) bool { return s.from == nil }), memories)
		p.logic(ghosts, memories)
		p.assertions()
		p.sink(unusedGhostName, p.unread(ghosts))
	})
	p.sink(unusedName, append(p.unusedClocking(), p.unread(p.signals)...))
	return p.out.String() + "\nendmodule\n"
}

func filter[T any](list []T, wanted func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(list), func(v T) bool { return !wanted(v) })
}

// checksOnly hides from synthesis the sections that write makes.
func (p *modulePrinter) checksOnly(write func()) {
	before := p.out.Len()
	write()
	text := strings.TrimPrefix(p.out.String()[before:], "\n")
	p.out.Truncate(before)
	p.section(hidden(text))
}

func hidden(text string) string {
	if text == "" {
		return ""
	}
	return "`ifndef SYNTHESIS\n" + text + "`endif\n"
}

// section writes a block of lines after an empty one.
func (p *modulePrinter) section(text string) {
	if text != "" {
		p.out.WriteString("\n" + text)
	}
}

func (p *modulePrinter) typeOf(s *signal) string {
	return p.lib.typeName(s.form, p.lib.packageName()+"::")
}

func documented(rows [][]string, doc string, cells ...string) [][]string {
	if doc != "" {
		rows = append(rows, []string{doc})
	}
	return append(rows, cells)
}

// closeList takes the comma off the last row.
func closeList(rows [][]string) [][]string {
	last := rows[len(rows)-1]
	last[len(last)-1] = strings.TrimSuffix(last[len(last)-1], ",")
	return rows
}

func (p *modulePrinter) ports(ghosts []*signal) {
	list := func(signals []*signal, rows ...[]string) [][]string {
		for _, s := range signals {
			if direction, ok := map[kind]string{kindInput: "input", kindOutput: "output"}[s.kind]; ok {
				rows = documented(rows, s.doc, direction, p.typeOf(s), s.name+",")
			}
		}
		return rows
	}
	rows := list(p.signals, []string{"input", "logic", "clk_i,"}, []string{"input", "logic", "rst_i,"})
	p.out.WriteString(" (\n" + hidden(columns("  ", list(ghosts))) + columns("  ", closeList(rows)) + ");\n")
}

func (p *modulePrinter) declarations(signals []*signal, memories []*memory) {
	var rows [][]string
	for _, s := range signals {
		if s.kind == kindWire || s.kind == kindRegister {
			rows = documented(rows, s.doc, p.typeOf(s), s.name+";")
		}
	}
	p.section(columns("  ", rows))
	for _, mem := range memories {
		if mem.contents == nil {
			p.section(comment("  ", mem.doc) +
				fmt.Sprintf("  (* ram_style = %q *) logic [%d:0] %s [%d];\n", mem.style, mem.width-1, mem.name, mem.depth))
		}
	}
}

func (p *modulePrinter) roms() {
	for _, mem := range p.m.memories {
		if !mem.live || mem.contents == nil {
			continue
		}
		var words []string
		for chunk := range slices.Chunk(mem.contents, max(1, 256/mem.width)) {
			v := new(big.Int)
			for _, entry := range slices.Backward(chunk) {
				v.Or(v.Lsh(v, uint(mem.width)), new(big.Int).SetUint64(entry))
			}
			words = slices.Insert(words, 0, literal(constant(len(chunk)*mem.width, v)))
		}
		p.section(comment("  ", mem.doc) + fmt.Sprintf(
			"  localparam logic [%[1]d:0] %[2]s_bits = {\n    %[3]s};\n"+
				"  (* rom_style = %[7]q *) logic [%[4]d:0] %[2]s [%[5]d];\n"+
				"  initial for (int i = 0; i < %[5]d; i++) %[2]s[i] = %[2]s_bits[%[6]d*i +: %[6]d];\n",
			mem.width*mem.depth-1, mem.name, strings.Join(words, ",\n    "), mem.width-1, mem.depth, mem.width, mem.style))
	}
}

func (p *modulePrinter) function(f *Function) {
	if !f.live {
		return
	}
	var args []string
	var locals, steps [][]string
	var signals []*signal
	for _, s := range f.scope.signals {
		if p.m.names[s.name] {
			s.made.fail("%s in function %s hides a signal of %s", s.name, f.name, p.m.kind)
		}
		s.form = &form{width: s.form.width} // Yosys 0.23 has no structs in functions
		switch {
		case s.driver == nil:
			args = append(args, "input "+p.typeOf(s)+" "+s.name)
		case s.live:
			locals = append(locals, []string{p.typeOf(s), s.name + ";"})
			steps = documented(steps, s.doc, s.name, "= "+p.alone(s.driver)+";")
		default:
			continue
		}
		signals = append(signals, s)
	}
	steps = append(steps, []string{f.name, "= " + p.alone(f.result) + ";"})
	if unread := p.unread(signals); unread != nil {
		locals = append(locals, []string{"logic", "unused_locals;"})
		steps = append(steps, []string{"unused_locals", "= ^{" + strings.Join(unread, ", ") + "};"})
	}
	text := comment("  ", f.doc) + fill("  ", "      ", fmt.Sprintf("function automatic %s %s(%s);",
		p.lib.typeName(&form{width: f.result.width}, ""), f.name, strings.Join(args, ", ")))
	if f.outline {
		text += "    /*verilator no_inline_task*/\n"
	}
	p.section(text + columns("    ", locals) + columns("    ", steps) + "  endfunction\n")
}

// logic writes assignments and registers in the order in which the generator declared them, and then the RAMs' writes.
func (p *modulePrinter) logic(signals []*signal, memories []*memory) {
	var assigns [][]string
	for _, s := range signals {
		switch {
		case s.kind == kindRegister:
			p.section(columns("  ", assigns))
			assigns = nil
			p.register(s)
		case s.kind != kindInput && s.driver != nil:
			for _, a := range p.assignments(s.name, s.form, s.driver) {
				assigns = append(assigns, []string{"assign " + a[0], "= " + a[1] + ";"})
			}
		}
	}
	p.section(columns("  ", assigns))
	for _, mem := range memories {
		p.writePort(mem)
	}
}

func (p *modulePrinter) register(s *signal) {
	var text strings.Builder
	prefix := ""
	branch := func(cond string, value *expr) {
		var rows [][]string
		for _, a := range p.assignments(s.name, s.form, value) {
			if a[0] != a[1] {
				rows = append(rows, []string{a[0], "<= " + a[1] + ";"})
			}
		}
		if head := prefix + cond; len(rows) == 1 {
			text.WriteString(fill("    ", "        ", head+rows[0][0]+" "+rows[0][1]))
		} else {
			text.WriteString(fill("    ", "        ", head+"begin") + columns("      ", rows) + "    end\n")
		}
		prefix = "else "
	}
	if s.reset != nil {
		branch("if (rst_i) ", s.reset)
	}
	for _, u := range s.updates {
		if u.cond.isOnes() {
			branch("", u.value)
		} else {
			branch("if ("+p.alone(u.cond)+") ", u.value)
		}
	}
	p.clocked(text.String())
}

func (p *modulePrinter) clocked(body string) {
	p.section("  always_ff @(posedge clk_i) begin\n" + body + "  end\n")
}

func (p *modulePrinter) writePort(mem *memory) {
	w := mem.write
	if w == nil {
		return
	}
	enable, entry := p.expr(w.enable), mem.name+"["+p.expr(w.address)+"]"
	if w.lanes == nil {
		p.clocked(fill("    ", "        ", fmt.Sprintf("if (%s) %s <= %s;", enable, entry, p.alone(w.data))))
		return
	}
	var rows [][]string
	for i, n := 0, mem.width/w.lanes.width; i < w.lanes.width; i++ {
		rows = append(rows, []string{"if (" + p.expr(slice(w.lanes, i, 1)) + ")",
			fmt.Sprintf("%s[%d:%d]", entry, i*n+n-1, i*n), "<= " + p.alone(slice(w.data, i*n, n)) + ";"})
	}
	p.clocked("    if (" + enable + ") begin\n" + columns("      ", rows) + "    end\n")
}

func (p *modulePrinter) instance(child *Module) {
	reset := "rst_i"
	if child.reset != nil {
		reset = p.expr(child.reset)
	}
	rows := map[bool][][]string{false: {{".clk_i", "(clk_i),"}, {".rst_i", "(" + reset + "),"}}}
	for _, port := range child.signals {
		switch {
		case port.live && port.kind == kindInput:
			rows[port.ghost] = append(rows[port.ghost], []string{"." + port.name, "(" + p.expr(port.driver) + "),"})
		case port.live && port.kind == kindOutput:
			wire := p.m.signals[slices.IndexFunc(p.m.signals, func(s *signal) bool { return s.from == port })]
			rows[port.ghost] = append(rows[port.ghost], []string{"." + port.name, "(" + wire.name + "),"})
		}
	}
	p.section("  " + p.lib.moduleNames[child] + " " + child.instance + " (\n" + hidden(columns("    ", rows[true])) +
		columns("    ", closeList(rows[false])) + "  );\n")
}

func (p *modulePrinter) assertions() {
	var text string
	for _, a := range p.m.properties {
		if a.kind == Assertion {
			message := strconv.Quote("%m: " + strings.ReplaceAll(a.message, "%", "%%"))
			text += fill("      ", "          ", "assert ("+p.expr(a.cond)+")") + "        else $error(" + message + ");\n"
		}
	}
	if text != "" {
		p.clocked("    if (!rst_i) begin\n" + text + "    end\n")
	}
}

func (p *modulePrinter) unusedClocking() (unread []string) {
	for _, port := range []string{"clk_i", "rst_i"} {
		if _, body, _ := strings.Cut(p.out.String(), ");\n"); !strings.Contains(body, port+")") {
			unread = append(unread, port)
		}
	}
	return unread
}

// sink reads what nothing else does, such as the fields of a struct that concern other blocks.
func (p *modulePrinter) sink(name string, unread []string) {
	if unread != nil {
		p.section("  // Read only in part, or not at all.\n  logic " + name + ";\n" +
			fill("  ", "      ", "assign "+name+" = ^{"+strings.Join(unread, ", ")+"};"))
	}
}
