package vfio

import (
	"errors"
	"slices"
	"testing"

	"golang.org/x/sys/unix"
	"pgregory.net/rapid"
)

const (
	page = 4096
	gib  = 1 << 30
)

// intelIOVAs is what VT-d of a width takes: all but the range of interrupts.
func intelIOVAs(bits int) []span { return []span{{page, 0xfee00000}, {0xfef00000, 1 << bits}} }

// Where a process keeps its data, Go's heap, C's heap, mappings and stack.
var clusters = []uint64{16 * gib, 0xc0_0000_0000, 0x55d0_4000_0000, 0x7f31_8000_0000, 0x7ffc_0000_0000}

func TestWindowsKeepTheirPromises(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		v := iovaSpace{valid: intelIOVAs(rapid.SampledFrom([]int{39, 48}).Draw(t, "bits"))}
		// A modest process must never be refused. A greedy one may be, but must get nothing wrong.
		greedy := rapid.Bool().Draw(t, "greedy")
		units := []uint64{page, 1 << 24}
		if greedy {
			units = append(units, gib, 4*gib)
		}
		var live []window
		some := func(t *rapid.T) int {
			if len(live) == 0 {
				t.Skip()
			}
			return rapid.IntRange(0, len(live)-1).Draw(t, "mapping")
		}
		length := func(t *rapid.T) uint64 {
			return rapid.SampledFrom(units).Draw(t, "unit") * rapid.Uint64Range(1, 32).Draw(t, "count")
		}
		add := func(t *rapid.T, s span) {
			taken := slices.ContainsFunc(live, func(m window) bool { return m.start < s.end && s.start < m.end })
			if s.start >= s.end || s.end > 1<<48 {
				return
			}
			if _, found := v.lookup(s); found != taken {
				t.Fatalf("lookup(%#x) gave %v", s, found)
			}
			if taken {
				return
			}
			switch m, err := v.add(s); {
			case err == nil && m.span == s:
				live = append(live, m)
			case !greedy || !errors.Is(err, unix.ENOSPC):
				t.Fatalf("add(%#x) gave %#x, %v", s, m, err)
			}
		}
		t.Repeat(map[string]func(*rapid.T){
			"anywhere": func(t *rapid.T) {
				start := rapid.SampledFrom(clusters).Draw(t, "cluster") + length(t) - length(t)
				add(t, span{start, start + length(t)})
			},
			"above": func(t *rapid.T) { m := live[some(t)]; add(t, span{m.end, m.end + length(t)}) },
			"below": func(t *rapid.T) { m := live[some(t)]; add(t, span{m.start - length(t), m.start}) },
			"between": func(t *rapid.T) {
				if s := (span{live[some(t)].end, live[some(t)].start}); greedy || s.size() < gib {
					add(t, s)
				}
			},
			"remove": func(t *rapid.T) { i := some(t); v.remove(live[i]); live = slices.Delete(live, i, i+1) },
			"again": func(t *rapid.T) {
				m := live[some(t)]
				v.remove(m)
				if again, err := v.add(m.span); again != m {
					t.Fatalf("%#x came back as %#x, %v", m, again, err)
				}
			},
			"": func(t *rapid.T) {
				for i, m := range live {
					start, end := m.start+m.shift, m.end+m.shift
					if m.shift == 0 || m.shift%gib != 0 || !slices.ContainsFunc(v.valid, func(r span) bool { return r.start <= start && start < end && end <= r.end }) {
						t.Fatalf("%#x has a bad shift", m)
					}
					for _, n := range live[:i] {
						if start < n.end+n.shift && n.start+n.shift < end {
							t.Fatalf("%#x and %#x share IOVAs", m, n)
						}
						if (m.end == n.start || n.end == m.start) && m.shift != n.shift {
							t.Fatalf("the neighbours %#x and %#x are apart for the card", m, n)
						}
					}
				}
			},
		})
	})
}

func TestAWindowGrowsBothWaysIn39Bits(t *testing.T) {
	v := iovaSpace{valid: intelIOVAs(39)}
	const heap, mmaps = 0xc0_0000_0000, 0x7f31_8000_0000
	for _, s := range []span{
		{heap, heap + page}, {mmaps, mmaps + page},
		{mmaps + page, mmaps + 100*gib}, {mmaps - 60*gib, mmaps}, {heap + page, heap + 60*gib}, {heap - 100*gib, heap},
	} {
		_, err := v.add(s)
		must(t, err)
	}
	if _, err := v.add(span{mmaps + 100*gib, mmaps + 400*gib}); !errors.Is(err, unix.ENOSPC) {
		t.Errorf("620 GiB in 512 gave %v", err)
	}
}

func TestEmptyWindowsMakeRoom(t *testing.T) {
	v := iovaSpace{valid: intelIOVAs(39)}
	for i := range uint64(100) {
		m, err := v.add(span{(i + 1) << 40, (i+1)<<40 + 400*gib})
		must(t, err)
		v.remove(m)
	}
}
