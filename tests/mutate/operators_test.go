package main

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestOperatorsChangeOnlyTheCircuit(t *testing.T) {
	cases := map[string][]string{
		"a.And(b)":                {"a.Or(b)", "mutantDrops(b, a)", "mutantDrops(a, b)"},
		"a.Or(b, c)":              {"a.And(b, c)", "mutantDrops(b.Or(c), a)", "mutantDrops(a.Or(c), b)", "mutantDrops(a.Or(b), c)"},
		"a.Or(more...)":           {"a.And(more...)"},
		"a.Not()":                 {"a"},
		"hdl.Mux(a, b, c)":        {"hdl.Mux((a).Not(), b, c)"},
		"hdl.Only[hdl.Bit](a, b)": {"hdl.Only[hdl.Bit]((a).Not(), b)"},
		"u.Le(u)":                 {"u.Lt(u)"},
		"u.Is(1 << 2)":            {"u.Is((1 << 2)+1)", "u.Is((1 << 2)-1)"},
		"hdl.True":                {"hdl.False"},
		"plain{}.Not()":           nil,
		"a; hdl.Assert(a.Not())":  nil,
	}
	enterModule(t)
	text := "package tss\nimport \"small/hdlgen/internal/hdl\"\ntype plain struct{}\nfunc (plain) Not() bool { return true }\n"
	for expression := range cases {
		text += fmt.Sprintf("func f%d(a, b, c hdl.Bit, more []hdl.Bit, u hdl.UInt) {\n_ = %s\n}\n", len(text), expression)
	}
	writeFile(t, blocksDir+"tss/tss.go", text)
	writeFile(t, blocksDir+"eth/eth.go", "package eth\nimport \"small/hdlgen/internal/hdl\"\nvar On = hdl.True\n")
	got := map[string][]string{}
	for _, m := range allMutants(t) {
		if strings.HasPrefix(m.Place, "eth") {
			t.Errorf("%s is mutated", m.Place)
		}
		if strings.HasPrefix(m.Place, "tss") {
			line := func(text string) string { return strings.TrimPrefix(strings.Split(text, "\n")[m.Line-1], "_ = ") }
			got[line(text)] = append(got[line(text)], line(m.text()))
		}
	}
	for expression, want := range cases {
		if !slices.Equal(got[expression], want) {
			t.Errorf("%s became %q, want %q", expression, got[expression], want)
		}
	}
}

func TestSampleOutlastsOtherEdits(t *testing.T) {
	enterModule(t)
	order := func(seed uint64) (ids []string) {
		for _, m := range ranked(allMutants(t), seed) {
			ids = append(ids, m.ID)
		}
		return ids
	}
	before := order(1)
	if slices.Equal(before, order(2)) {
		t.Error("the seed does not change the order")
	}
	name := blocksDir + "pds/pds.go"
	writeFile(t, name, strings.Replace(smallModule[name], "\treturn valid.And(", "\t_, _ = valid.Not(), valid.Not()\n\treturn valid.\n\t\tAnd(", 1))
	after := order(1)
	if distinct := len(slices.Compact(slices.Sorted(slices.Values(after)))); distinct != len(before)+2 {
		t.Errorf("%d ids after two mutants joined %d", distinct, len(before))
	}
	if after = slices.DeleteFunc(after, func(id string) bool { return !slices.Contains(before, id) }); !slices.Equal(after, before) {
		t.Errorf("the order went from %v to %v", before, after)
	}
}
