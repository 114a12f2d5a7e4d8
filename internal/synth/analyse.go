package synth

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

func analyse(y *yosysResult, topName string, limit int) (*Report, error) {
	lib := &library{netlist: y.netlist, built: map[string]*module{}}
	topModule, err := lib.module(topName)
	if err != nil {
		return nil, err
	}
	if topModule == nil {
		return nil, fmt.Errorf("module %s is empty", topName)
	}
	top := newInstance(topModule, "")
	ends, err := walk(top)
	if err != nil {
		return nil, err
	}

	r := &Report{
		Top:        topName,
		LevelLimit: limit,
		Modules:    modules(top),
		Memories:   memories(y, lib),
		Paths:      []Path{},
		Warnings:   y.log.warnings,
		Yosys:      strings.TrimSpace(strings.Split(y.netlist.Creator, "(")[0]),
		PeakMiB:    y.peakMiB,
	}
	r.Resources = r.Modules[0].Resources
	if len(ends) > 0 {
		r.Deepest = trace(ends[0].in, ends[0].end)
	}
	for _, e := range ends {
		if e.level > limit {
			r.Paths = append(r.Paths, trace(e.in, e.end))
		}
	}
	return r, nil
}

// modules lists each module once, in the order of the hierarchy.
func modules(top *instance) []Module {
	var list []Module
	index := map[*module]int{}
	top.each(func(in *instance) {
		i, seen := index[in.module]
		if !seen {
			i = len(list)
			index[in.module] = i
			m := Module{Name: in.name, OwnLUTs: in.own.LUTs}
			for p := in.parent; p != nil; p = p.parent {
				m.Depth++
			}
			in.each(func(sub *instance) { m.add(sub.own) })
			list = append(list, m)
		}
		list[i].Instances++
		list[i].MaxLogicLevels = max(list[i].MaxLogicLevels, in.deepest())
	})
	return list
}

// memories joins the arrays seen before mapping to the RAM cells seen after it.
func memories(y *yosysResult, lib *library) []Memory {
	list := []Memory{}
	for moduleName, j := range y.memories.Modules {
		m := lib.built[moduleName]
		if m == nil {
			continue
		}
		for name, c := range j.Cells {
			kind, isRAM := m.ramCells[name]
			switch {
			case isRAM:
			case strings.HasPrefix(name, "$"): // a case statement that Yosys tried as a ROM
				continue
			case number(c.Parameters.MemoryWritePorts) == 0:
				kind = Logic
			default:
				kind = FlipFlops
			}
			list = append(list, Memory{m.name, name, number(c.Parameters.MemoryWords), number(c.Parameters.MemoryWidth), kind})
		}
	}
	for _, mem := range y.log.unrolled {
		if m := lib.built[mem.Module]; m != nil {
			mem.Module = m.name
			list = append(list, mem)
		}
	}
	slices.SortFunc(list, func(a, b Memory) int {
		return cmp.Or(strings.Compare(a.Module, b.Module), strings.Compare(a.Name, b.Name), a.Words-b.Words, a.Width-b.Width)
	})
	return slices.Compact(list)
}
