package main

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
)

// An edit puts other text in the place of a node.
type edit struct {
	operator string
	at       token.Pos // of the name that it concerns
	node     ast.Node
	with     string
}

// The tables name functions, methods and variables of the DSL.
var (
	opposites = map[string]string{
		"And": "Or", "Or": "And", "Lt": "Le", "Le": "Lt", "Gt": "Ge", "Ge": "Gt", "Eq": "Ne", "Ne": "Eq",
		"True": "False", "False": "True", "Zero": "Ones", "Ones": "Zero",
	}
	conditionArgument = map[string]int{"When": 0, "If": 0, "ElseIf": 0, "Only": 0, "Gate": 2, "Capture": 2}
	constantArgument  = map[string]int{"Plus": 0, "Is": 0, "Lit": 0, "Const": 1, "Named": 2}
	properties        = []string{"Assert", "Assume", "Cover", "Lemma"}
)

// dropHelper ends each mutated file. Go would refuse a variable whose only use was dropped.
const dropHelper = "\nfunc mutantDrops[T any](kept T, _ any) T { return kept }\n"

// dslName returns the selector of an expression that names something in the DSL, or else nil.
func (s *source) dslName(n ast.Node) *ast.SelectorExpr {
	if index, ok := n.(*ast.IndexExpr); ok { // a generic function with its type
		n = index.X
	}
	selector, ok := n.(*ast.SelectorExpr)
	if !ok {
		return nil
	}
	if used := s.info.Uses[selector.Sel]; used == nil || used.Pkg() == nil || used.Pkg().Path() != s.pkg.Module.Path+"/"+dslDir {
		return nil
	}
	return selector
}

// isProperty reports whether a node states something about the circuit, and is no part of it.
func (s *source) isProperty(n ast.Node) bool {
	call, ok := n.(*ast.CallExpr)
	if !ok {
		return false
	}
	name := s.dslName(call.Fun)
	return name != nil && slices.Contains(properties, name.Sel.Name)
}

// edits lists what the operators can make of a node.
func (s *source) edits(n ast.Node) []edit {
	if name := s.dslName(n); name == n {
		if _, isVariable := s.info.Uses[name.Sel].(*types.Var); isVariable {
			return opposite(name.Sel)
		}
	}
	call, ok := n.(*ast.CallExpr)
	if !ok {
		return nil
	}
	selector := s.dslName(call.Fun)
	if selector == nil {
		return nil
	}
	name, edits := selector.Sel.Name, opposite(selector.Sel)
	add := func(operator string, node ast.Node, with string) {
		edits = append(edits, edit{operator, selector.Sel.Pos(), node, with})
	}
	if i, ok := conditionArgument[name]; ok && i < len(call.Args) {
		add("negate the condition", call.Args[i], "("+s.textOf(call.Args[i])+").Not()")
	}
	if i, ok := constantArgument[name]; ok && i < len(call.Args) {
		add("add 1", call.Args[i], "("+s.textOf(call.Args[i])+")+1")
		add("subtract 1", call.Args[i], "("+s.textOf(call.Args[i])+")-1")
	}
	switch {
	case name == "Not":
		add("drop Not", call, s.textOf(selector.X))
	case name == "Mux" && len(call.Args) == 3:
		add("swap the arms", call.Args[0], "("+s.textOf(call.Args[0])+").Not()")
	case (name == "And" || name == "Or") && len(call.Args) > 0 && !call.Ellipsis.IsValid():
		operands := append([]ast.Expr{selector.X}, call.Args...)
		for i, dropped := range operands {
			others := slices.Delete(slices.Clone(operands), i, i+1)
			kept := s.textOf(others[0])
			for _, other := range others[1:] {
				kept += "." + name + "(" + s.textOf(other) + ")"
			}
			add(fmt.Sprintf("drop operand %d", i+1), call, "mutantDrops("+kept+", "+s.textOf(dropped)+")")
		}
	}
	return edits
}

func opposite(name *ast.Ident) []edit {
	other, ok := opposites[name.Name]
	if !ok {
		return nil
	}
	return []edit{{name.Name + " to " + other, name.Pos(), name, other}}
}
