// Package importrules_test keeps the layers of the module apart.
package importrules_test

import (
	"fmt"
	"go/parser"
	"go/token"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"
)

const (
	module   = "github.com/uetnic/uetnic/"
	anything = "*"
)

// mayImport gives the layers that each layer may import, beside itself. It may also
// import those packages under the top internal/ that lead to no other layers.
var mayImport = map[string][]string{
	"wire":      nil,
	"hw/abi":    nil,
	"hw/boards": nil,
	"hdlgen":    {"wire", "hw/abi"},
	"driver":    {"hw/abi"},
	"host":      {"driver", "wire"},
	"fabric":    {"wire"},
	"verilator": {"hdlgen", "driver", "fabric"},
	"sim":       {"host", "driver", "verilator", "fabric", "hdlgen"},
	"firmware":  {"driver"},
	"internal":  {anything},
	"cmd":       {anything},
	"tests":     {anything},
}

func TestLayersImportOnlyWhatTheyMay(t *testing.T) {
	g := readGraph(t, os.DirFS("../.."))
	if !slices.Contains(g["wire"], "internal/layout") {
		t.Fatalf("the scan missed wire's import of internal/layout: %v", g)
	}
	for _, v := range g.violations() {
		t.Error(v)
	}
}

func TestViolationsAreFound(t *testing.T) {
	tree := fstest.MapFS{}
	for file, imported := range map[string]string{
		"wire/a.go":              "internal/small",
		"wire/a_test.go":         "driver",
		"wire/testdata/a.go":     "driver",
		"internal/small/a.go":    "internal/tiny",
		"internal/big/a.go":      "sim",
		"internal/indirect/a.go": "internal/big",
		"driver/vfio/a.go":       "driver",
		"driver/a.go":            "wire",
		"fabric/a.go":            "internal/indirect",
		"hdlgen/internal/x/a.go": "hw/abi",
		"internal/opener/a.go":   "driver/vfio",
		"host/a.go":              "internal/opener",
		"hdlgen/a.go":            "internal/opener",
		"wireless/a.go":          "wire",
	} {
		tree[file] = &fstest.MapFile{Data: fmt.Appendf(nil, "package p\nimport _ %q\n", module+imported)}
	}
	want := []string{
		"driver may not import wire",
		"fabric may not import internal/indirect",
		"hdlgen may not import internal/opener",
		"wireless is in no layer",
	}
	if got := readGraph(t, tree).violations(); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

// A graph gives the packages of this module that each package imports, tests aside.
type graph map[string][]string

// readGraph parses the files itself, so that build tags hide nothing.
func readGraph(t *testing.T, root fs.FS) graph {
	t.Helper()
	g := graph{}
	err := fs.WalkDir(root, ".", func(file string, d fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case d.IsDir() && file != "." && (d.Name() == "testdata" || file == "build" || strings.ContainsAny(d.Name()[:1], "._")):
			return fs.SkipDir
		case d.IsDir() || path.Ext(file) != ".go" || strings.HasSuffix(file, "_test.go"):
			return nil
		}
		text, err := fs.ReadFile(root, file)
		if err != nil {
			return err
		}
		parsed, err := parser.ParseFile(token.NewFileSet(), file, text, parser.ImportsOnly)
		if err != nil {
			return err
		}
		imports := g[path.Dir(file)]
		for _, spec := range parsed.Imports {
			name, _ := strconv.Unquote(spec.Path.Value)
			if name, ours := strings.CutPrefix(name, module); ours && !slices.Contains(imports, name) {
				imports = append(imports, name)
			}
		}
		g[path.Dir(file)] = imports
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return g
}

func (g graph) violations() []string {
	var found []string
	for _, pkg := range slices.Sorted(maps.Keys(g)) {
		layer := layerOf(pkg)
		if _, known := mayImport[layer]; !known {
			found = append(found, pkg+" is in no layer")
			continue
		}
		for _, imported := range g[pkg] {
			if !g.allows(layer, imported, nil) {
				found = append(found, pkg+" may not import "+imported)
			}
		}
	}
	return found
}

func (g graph) allows(layer, pkg string, importers []string) bool {
	allowed, to := mayImport[layer], layerOf(pkg)
	if to == layer || slices.Contains(allowed, to) || slices.Contains(allowed, anything) {
		return true
	}
	if to != "internal" || slices.Contains(importers, pkg) {
		return false
	}
	return !slices.ContainsFunc(g[pkg], func(imported string) bool { return !g.allows(layer, imported, append(importers, pkg)) })
}

func layerOf(pkg string) string {
	for layer := range mayImport {
		if strings.HasPrefix(pkg+"/", layer+"/") {
			return layer
		}
	}
	return ""
}
