package formal

import (
	"bytes"
	"fmt"
	"math/big"
	"os"
	"strings"

	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
)

// A trace is a run whose last cycle hits some checks.
type trace struct {
	*circuit
	frames []frame
	values []bool
	hits   []string
}

func (t *trace) lastCycle() int { return len(t.frames) - 1 }

// text has a line for each field of each signal, with its value in each cycle.
func (t *trace) text() []byte {
	var out bytes.Buffer
	fmt.Fprintf(&out, "# Cycles 0 to %d, in hexadecimal. A bit that no property depends on may show as 0.\n", t.lastCycle())
	for _, s := range t.Signals {
		for _, field := range s.Fields {
			fmt.Fprintf(&out, "%s%s =", s.Name, field.Name)
			for _, f := range t.frames {
				fmt.Fprintf(&out, " %x", t.value(f, t.wires[s.Name], field))
			}
			out.WriteByte('\n')
		}
	}
	return out.Bytes()
}

func (t *trace) value(f frame, bits map[int]literal, field hdl.Field) *big.Int {
	v := new(big.Int)
	for i := range field.Width {
		if f.of(bits[field.Lo+i]).in(t.values) {
			v.SetBit(v, i, 1)
		}
	}
	return v
}

// failure saves the trace in a file, and names it.
func (t *trace) failure(what string) error {
	file, err := os.CreateTemp("", "uetnic-trace-*.txt")
	if err != nil {
		return err
	}
	if err := file.Close(); err != nil {
		return err
	}
	if err := os.WriteFile(file.Name(), t.text(), 0o600); err != nil {
		return err
	}
	return fmt.Errorf("%s, cycle %d breaks:\n\t%s\nThe trace is in %s", what, t.lastCycle(), strings.Join(t.hits, "\n\t"), file.Name())
}
