package vfio

import (
	"cmp"
	"fmt"
	"slices"

	"golang.org/x/sys/unix"
)

// shiftUnit divides every shift, so that a huge page is as well aligned for the IOMMU as for the process.
const shiftUnit = 1 << 30

// A span is the addresses from start up to end.
type span struct{ start, end uint64 }

func (s span) size() uint64           { return s.end - s.start }
func (s span) holds(t span) bool      { return s.start <= t.start && t.start < t.end && t.end <= s.end }
func (s span) shifted(by uint64) span { return span{s.start + by, s.end + by} }
func (s span) joined(t span) span     { return span{min(s.start, t.start), max(s.end, t.end)} }
func (s span) overlaps(t span) bool   { return s.start < t.end && t.start < s.end }
func (s span) distance(to span) uint64 {
	return max(s.start, to.start, min(s.end, to.end)) - min(s.end, to.end)
}

// A window is a span of the process whose IOVAs are its addresses plus shift, modulo 2^64.
type window struct {
	span
	shift uint64
}

func (w window) iovas() span { return w.shifted(w.shift) }

// An iovaSpace chooses IOVAs. A process has 47 bits of address or more, and an IOMMU may have only
// 39, but a process's memory comes in a few clusters. Each gets a window in the middle of the largest
// free span of IOVAs, and grows from there, so neighbours in the process are neighbours for the card.
type iovaSpace struct {
	valid    []span   // the IOVAs that may be used
	windows  []window // by address; they overlap neither in the process nor for the card
	mappings []window // by address; each lies in a window
}

// search returns the index of the first of list that ends after addr.
func search(list []window, addr uint64) int {
	i, _ := slices.BinarySearchFunc(list, addr, func(w window, addr uint64) int { return cmp.Compare(w.end-1, addr) })
	return i
}

// lookup returns the first mapping that overlaps s.
func (v *iovaSpace) lookup(s span) (window, bool) {
	if i := search(v.mappings, s.start); i < len(v.mappings) && v.mappings[i].overlaps(s) {
		return v.mappings[i], true
	}
	return window{}, false
}

// add makes a mapping of s, which overlaps none. What has just been removed gets its IOVAs again.
func (v *iovaSpace) add(s span) (window, error) {
	shift, ok := v.grow(s)
	if !ok {
		v.shrink()
		shift, ok = v.grow(s)
	}
	if !ok && slices.ContainsFunc(v.windows, func(w window) bool { return w.distance(s) == 0 }) {
		return window{}, fmt.Errorf("the IOMMU has no addresses free beside those of the memory next to it; register large memory first, and in one piece: %w", unix.ENOSPC)
	}
	if !ok {
		if shift, ok = v.open(s); !ok {
			return window{}, fmt.Errorf("the IOMMU has no run of addresses so long; deregister other memory: %w", unix.ENOSPC)
		}
	}
	m := window{s, shift}
	v.mappings = slices.Insert(v.mappings, search(v.mappings, s.start), m)
	return m, nil
}

func (v *iovaSpace) remove(m window) {
	i := search(v.mappings, m.start)
	v.mappings = slices.Delete(v.mappings, i, i+1)
}

// grow finds a window that holds s, or stretches the nearest over it.
func (v *iovaSpace) grow(s span) (shift uint64, ok bool) {
	nearest, touched := -1, 0
	for i, w := range v.windows {
		if w.holds(s) {
			return w.shift, true
		}
		if w.distance(s) == 0 {
			touched++
		}
		if nearest < 0 || w.distance(s) < v.windows[nearest].distance(s) {
			nearest = i
		}
	}
	if nearest < 0 || touched > 1 {
		return 0, false
	}
	w := &v.windows[nearest]
	skipped := w.distance(s)
	// A window that skips addresses must leave as many again free, for others to grow into.
	claim := w.joined(s)
	if s.start < w.start {
		claim.start -= skipped
	} else {
		claim.end += skipped
	}
	for _, room := range v.free(nearest) {
		if room.holds(claim.shifted(w.shift)) && room.holds(w.iovas()) && skipped <= v.reach() {
			w.span = w.joined(s)
			return w.shift, true
		}
	}
	return 0, false
}

// reach is how far from a window memory may be, and still count as of its cluster.
func (v *iovaSpace) reach() (bytes uint64) {
	for _, s := range v.valid {
		bytes += s.size() / 8
	}
	return bytes
}

// free lists the spans of IOVAs that no window has, leaving the one at index except aside.
func (v *iovaSpace) free(except int) []span {
	rooms := slices.Clone(v.valid)
	for i, w := range v.windows {
		if i == except {
			continue
		}
		used := w.iovas()
		at := slices.IndexFunc(rooms, used.overlaps)
		rooms = append(rooms, span{used.end, rooms[at].end})
		rooms[at].end = used.start
	}
	return rooms
}

// shrink cuts each window down to its mappings, and drops those that have none.
func (v *iovaSpace) shrink() {
	kept := v.windows[:0]
	for _, w := range v.windows {
		if first, end := search(v.mappings, w.start), search(v.mappings, w.end); first < end {
			kept = append(kept, window{span{v.mappings[first].start, v.mappings[end-1].end}, w.shift})
		}
	}
	v.windows = kept
}

// open gives s a window of its own. The shift is never 0, so that an address used in place of an IOVA fails at once.
func (v *iovaSpace) open(s span) (shift uint64, ok bool) {
	room := slices.MaxFunc(v.free(-1), func(a, b span) int { return cmp.Compare(a.size(), b.size()) })
	if room.size() < s.size() {
		return 0, false
	}
	middle := (room.start + (room.size()-s.size())/2 - s.start) &^ (shiftUnit - 1)
	for _, shift := range []uint64{middle, middle + shiftUnit} {
		if shift != 0 && room.holds(s.shifted(shift)) {
			v.windows = slices.Insert(v.windows, search(v.windows, s.start), window{s, shift})
			return shift, true
		}
	}
	return 0, false
}
