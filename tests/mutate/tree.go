package main

import (
	"context"
	"encoding/json"
	"fmt"
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"os"
	"path"
	"slices"
	"strings"
)

// A pkg is a package as go list describes it.
type pkg struct {
	ImportPath, Export                 string
	GoFiles, TestGoFiles, XTestGoFiles []string
	Deps, TestImports, XTestImports    []string
	Module                             struct{ Path string }
}

// dir is the package's folder, from the root of its module.
func (p *pkg) dir() string { return strings.TrimPrefix(p.ImportPath, p.Module.Path+"/") }

// A tree is the blocks' packages and all that they import.
type tree struct {
	blocks []*pkg
	byPath map[string]*pkg
}

func loadTree(ctx context.Context) (*tree, error) {
	var p process
	out, err := p.output(ctx, "go", "list", "-tags", proofTag, "-deps", "-export", "-json", "./"+blocksDir+"...")
	if err != nil {
		return nil, fmt.Errorf("list the blocks: %w", err)
	}
	t := &tree{byPath: map[string]*pkg{}}
	for decoder := json.NewDecoder(strings.NewReader(out)); decoder.More(); {
		p := new(pkg)
		if err := decoder.Decode(p); err != nil {
			return nil, fmt.Errorf("list the blocks: %w", err)
		}
		t.byPath[p.ImportPath] = p
		if strings.HasPrefix(p.dir(), blocksDir) {
			t.blocks = append(t.blocks, p)
		}
	}
	return t, nil
}

// testers lists the folders whose tests can notice a change to a package: its own, then those of the blocks that import it.
func (t *tree) testers(of *pkg) []string {
	var dirs []string
	for _, p := range t.blocks {
		reaches := func(imported string) bool {
			return imported == of.ImportPath || t.byPath[imported] != nil && slices.Contains(t.byPath[imported].Deps, of.ImportPath)
		}
		switch {
		case len(p.TestGoFiles)+len(p.XTestGoFiles) == 0:
		case p == of:
			dirs = slices.Insert(dirs, 0, p.dir())
		case slices.ContainsFunc(slices.Concat(p.Deps, p.TestImports, p.XTestImports), reaches):
			dirs = append(dirs, p.dir())
		}
	}
	return dirs
}

// mutants lists every change that the operators can make.
func (t *tree) mutants() ([]*mutant, error) {
	fset := token.NewFileSet()
	config := types.Config{Importer: importer.ForCompiler(fset, "gc", func(imported string) (io.ReadCloser, error) {
		return os.Open(t.byPath[imported].Export)
	})}
	var all []*mutant
	for _, p := range t.blocks {
		if top, _, _ := strings.Cut(strings.TrimPrefix(p.dir(), blocksDir), "/"); !slices.Contains(mutatedDirs, top) {
			continue
		}
		info := &types.Info{Uses: map[*ast.Ident]types.Object{}}
		var files []*ast.File
		var sources []*source
		for _, name := range p.GoFiles {
			name = path.Join(p.dir(), name)
			text, err := os.ReadFile(name)
			if err != nil {
				return nil, err
			}
			file, err := parser.ParseFile(fset, name, text, parser.SkipObjectResolution)
			if err != nil {
				return nil, err
			}
			files = append(files, file)
			sources = append(sources, &source{pkg: p, text: string(text), file: fset.File(file.Pos()), info: info})
		}
		if _, err := config.Check(p.ImportPath, fset, files, info); err != nil {
			return nil, err
		}
		for i, s := range sources {
			all = append(all, s.mutants(files[i])...)
		}
	}
	return all, nil
}
