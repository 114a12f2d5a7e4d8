package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// smallModule is laid out as ours is. Its DSL computes at once, and its core is a truth table.
var smallModule = map[string]string{
	"go.mod":      "module small\n\ngo 1.26\n",
	survivorsFile: "",
	digestDir + "/main.go": `package main

import "small/hdlgen"

func main() { hdlgen.Print() }
`,
	"hdlgen/core.go": `package hdlgen

import (
	"os"

	"small/hdlgen/internal/hdl"
	"small/hdlgen/internal/pds"
)

func Print() {
	for i := range 8 {
		if pds.Admit(i&1 != 0, hdl.UInt(i/2)) {
			os.Stdout.Write([]byte{byte(i)})
		}
	}
}
`,
	dslDir + "/hdl.go": `package hdl

type Bit bool
type UInt int

var True, False Bit = true, false

func (b Bit) And(others ...Bit) Bit { return b && (len(others) == 0 || others[0].And(others[1:]...)) }
func (b Bit) Or(others ...Bit) Bit  { return b || len(others) > 0 && others[0].Or(others[1:]...) }
func (b Bit) Not() Bit              { return !b }
func (u UInt) Lt(v UInt) Bit        { return u < v }
func (u UInt) Le(v UInt) Bit        { return u <= v }
func (u UInt) Is(n int) Bit {
	if n < 0 {
		panic("it does not fit")
	}
	return int(u) == n
}
func Assert(Bit)                     {}
func Only[T any](Bit, T) (v T)       { return v }
func Mux[T any](_ Bit, _, b T) (v T) { return b }
`,
	blocksDir + "cms/cms.go": `package cms

import "small/hdlgen/internal/hdl"

func Room(level hdl.UInt) hdl.Bit { return level.Lt(3) }
`,
	blocksDir + "pds/pds.go": `package pds

import (
	"small/hdlgen/internal/cms"
	"small/hdlgen/internal/hdl"
)

func Admit(valid hdl.Bit, level hdl.UInt) hdl.Bit {
	return valid.And(cms.Room(level), level.Is(0).Not())
}
`,
	blocksDir + "pds/pds_test.go": `package pds

import "testing"

func TestAdmitsOneButNotZero(t *testing.T) {
	if !Admit(true, 1) || Admit(true, 0) {
		t.Error("wrong answer")
	}
}
`,
	blocksDir + "pds/proof_test.go": `//go:build formal

package pds

import "testing"

func TestProofOfRoom(t *testing.T) {
	if Admit(true, 3) {
		t.Error("counterexample")
	}
}
`,
}

func writeFile(t *testing.T, name, text string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(name), 0o750); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

// enterModule moves to a fresh copy of smallModule.
func enterModule(t *testing.T) {
	t.Chdir(t.TempDir())
	t.Setenv("UETNIC_CACHE", t.TempDir())
	for name, text := range smallModule {
		writeFile(t, name, text)
	}
}

func allMutants(t *testing.T) []*mutant {
	t.Helper()
	tree, err := loadTree(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	all, err := tree.mutants()
	if err != nil {
		t.Fatal(err)
	}
	return all
}

// idOf finds the mutant whose change starts so.
func idOf(t *testing.T, all []*mutant, change string) string {
	t.Helper()
	for _, m := range all {
		if strings.HasPrefix(m.Change, change) {
			return m.ID
		}
	}
	t.Fatalf("no change is %q", change)
	return ""
}

// expect runs the command, and looks at its exit status and for phrases in what it printed.
func expect(t *testing.T, args string, status int, phrases ...string) string {
	t.Helper()
	var out strings.Builder
	if got := command(t.Context(), strings.Fields(args), &out, &out); got != status {
		t.Errorf("mutate %s: exit status %d, want %d:\n%s", args, got, status, &out)
	}
	for _, phrase := range phrases {
		if !strings.Contains(out.String(), phrase) {
			t.Errorf("mutate %s did not say %q:\n%s", args, phrase, &out)
		}
	}
	return out.String()
}
