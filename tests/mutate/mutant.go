package main

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"strings"
)

// A mutant is one change to one expression of a generator.
type mutant struct {
	ID       string // outlasts edits to anything but the expression and the names of its file and function
	Place    string // the file and function
	Line     int
	Change   string
	Function string // a hash of its text

	in   *source
	edit edit
}

// A source is a file of a generator.
type source struct {
	pkg  *pkg
	text string
	file *token.File
	info *types.Info
}

func hash(parts ...any) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%#v", parts))
	return hex.EncodeToString(sum[:])
}

const idDigits = 10

func (s *source) name() string { return strings.TrimPrefix(s.file.Name(), blocksDir) }

func (s *source) textOf(n ast.Node) string {
	return s.text[s.file.Offset(n.Pos()):s.file.Offset(n.End())]
}

// lineOf is a node's text on one line.
func (s *source) lineOf(n ast.Node) string {
	return strings.NewReplacer(". ", ".", "( ", "(").Replace(strings.Join(strings.Fields(s.textOf(n)), " "))
}

func (s *source) mutants(file *ast.File) []*mutant {
	var all []*mutant
	seen := map[string]int{}
	for _, decl := range file.Decls {
		place, function := s.name()+" "+declName(decl), hash(s.textOf(decl))
		ast.Inspect(decl, func(n ast.Node) bool {
			if s.isProperty(n) {
				return false
			}
			for _, e := range s.edits(n) {
				change := e.operator + " in " + s.lineOf(n)
				seen[place+change]++
				all = append(all, &mutant{ID: hash(place, change, seen[place+change])[:idDigits], Place: place,
					Line: s.file.Line(e.at), Change: change, Function: function, in: s, edit: e})
			}
			return true
		})
	}
	return all
}

func declName(decl ast.Decl) string {
	f, ok := decl.(*ast.FuncDecl)
	switch {
	case !ok:
		return "var"
	case f.Recv != nil:
		return strings.TrimPrefix(types.ExprString(f.Recv.List[0].Type), "*") + "." + f.Name.Name
	}
	return f.Name.Name
}

func (m *mutant) position() string { return fmt.Sprintf("%s:%d", m.in.name(), m.Line) }

// text is the whole mutated file.
func (m *mutant) text() string {
	s, e := m.in, m.edit
	return s.text[:s.file.Offset(e.node.Pos())] + e.with + s.text[s.file.Offset(e.node.End()):] + dropHelper
}
