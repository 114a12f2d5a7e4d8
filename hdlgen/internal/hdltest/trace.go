package hdltest

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
	"github.com/uetnic/uetnic/internal/vmodel"
)

// NewTraced is [New] for a block that [Bench.Dissect] can look into. It powers up with zeros.
func NewTraced(t testing.TB, generate func(top *hdl.Module)) *Bench {
	t.Helper()
	return newBench(t, generate, vmodel.Options{Trace: true, Zeroed: true})
}

// Dissect ends the simulation, and gives the bits of every signal by its path. It sees into RAMs of up to 32 entries.
func (b *Bench) Dissect() map[string]string {
	b.t.Helper()
	path := filepath.Join(b.t.TempDir(), "state.vcd")
	b.check(b.model.Wave(path))
	b.check(b.model.Tick())
	b.check(b.model.Close())
	text, err := os.ReadFile(path)
	b.check(err)

	var scope []string
	paths, state := map[string][]string{}, map[string]string{}
	for line := range strings.Lines(string(text)) {
		var code, bits string
		switch words := strings.Fields(line); {
		case len(words) == 0:
		case words[0] == "$scope":
			scope = append(scope, words[2])
		case words[0] == "$upscope":
			scope = scope[:len(scope)-1]
		case words[0] == "$var":
			paths[words[3]] = append(paths[words[3]], strings.Join(scope, ".")+"."+words[4])
		case words[0][0] == 'b':
			code, bits = words[1], words[0][1:]
		case words[0][0] == '0' || words[0][0] == '1':
			code, bits = words[0][1:], words[0][:1]
		}
		for _, name := range paths[code] {
			state[name] = bits
		}
	}
	return state
}
