package synth

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"testing"
)

// FuzzLog checks that the log reads the same however it is cut up, and that no error line is lost.
func FuzzLog(f *testing.F) {
	f.Add("2.1. Executing ABC pass.\nGenerating RTLIL representation for module `\\top'.\n"+
		"Warning: Replacing memory \\m with list of registers.\nWarning: odd\nABC: Warning: not ours\nx.sv:3: ERROR: syntax\nhalf", uint8(6))
	f.Fuzz(func(t *testing.T, text string, step uint8) {
		var whole, pieces yosysLog
		fmt.Fprint(&whole, text)
		for rest := text; rest != ""; {
			n := min(len(rest), int(step)+1)
			fmt.Fprint(&pieces, rest[:n])
			rest = rest[n:]
		}
		facts := func(l *yosysLog) []any { return []any{l.place(), l.errors, l.warnings, l.unrolled} }
		if !reflect.DeepEqual(facts(&whole), facts(&pieces)) {
			t.Errorf("whole it gives %v, and in pieces %v", facts(&whole), facts(&pieces))
		}
		ended := text[:strings.LastIndex(text, "\n")+1]
		headings := strings.Contains(ended, " Executing ") || strings.Contains(ended, " module `")
		if !headings && strings.Contains(ended, "ERROR: ") != (len(whole.errors) > 0) {
			t.Errorf("the errors are %q", whole.errors)
		}
	})
}

// FuzzNetlist makes each pair of bytes a LUT with two earlier nets as inputs, and checks the report's count and depth.
func FuzzNetlist(f *testing.F) {
	f.Add([]byte{0, 0})
	f.Add([]byte{0, 0, 1, 0, 0, 0, 2, 3, 4, 1, 3, 3})
	f.Fuzz(func(t *testing.T, inputs []byte) {
		const firstNet = 2
		depth := []int{0} // of each net, from the module's input on
		var cells, nets []string
		for ; len(inputs) >= 2; inputs = inputs[2:] {
			a, b, out := int(inputs[0])%len(depth), int(inputs[1])%len(depth), len(depth)
			depth = append(depth, 1+max(depth[a], depth[b]))
			nets = append(nets, fmt.Sprint(firstNet+out))
			cells = append(cells, fmt.Sprintf(`"c%d": {"type": "LUT2", "port_directions": {"I0": "input", "I1": "input", "O": "output"},
				"connections": {"I0": [%d], "I1": [%d], "O": [%d]}}`, out, firstNet+a, firstNet+b, firstNet+out))
		}
		text := fmt.Sprintf(`{"modules": {"top": {"cells": {%s},
			"ports": {"i": {"direction": "input", "bits": [2]}, "o": {"direction": "output", "bits": [%d, "x"]}},
			"netnames": {"i": {"bits": [2]}, "n": {"bits": [%s]}}}}}`, strings.Join(cells, ","), firstNet+len(depth)-1, strings.Join(nets, ","))
		y := yosysResult{netlist: new(netlist), memories: new(netlist), log: new(yosysLog)}
		if err := json.Unmarshal([]byte(text), y.netlist); err != nil {
			t.Fatal(err)
		}
		r, err := analyse(&y, "top", 8)
		if err != nil {
			t.Fatal(err)
		}
		if want := depth[len(depth)-1]; r.LUTs != len(cells) || r.MaxLogicLevels != want || (len(r.Paths) > 0) != (want > 8) {
			t.Errorf("%d LUTs, %d levels and %d paths past the limit; want %d LUTs and %d levels", r.LUTs, r.MaxLogicLevels, len(r.Paths), len(cells), want)
		}
	})
}
