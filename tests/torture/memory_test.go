package torture

import (
	"bytes"
	"fmt"
	"slices"
	"unsafe"

	"github.com/uetnic/uetnic/driver"
	"github.com/uetnic/uetnic/host/uet"
)

const (
	arenaBytes = 256 << 10
	poison     = 0xdb
	readWrite  = uet.RemoteRead | uet.RemoteWrite
)

// A purpose is what the cells of an arena are for.
type purpose struct {
	access     uet.Access
	unregister bool // each operation maps what it needs
}

// An arena is a region between guards, and what it should hold. No byte is handed out twice, so whatever
// lands late has one possible author.
type arena struct {
	purpose
	owner      *member
	region     *uet.Region
	key        uet.Key
	live       []byte // what the card can reach
	mem        []byte // the same; once revoked, a copy of what that held then
	want       []byte
	start, end int // of the region
	next       int
	cells      []*cell
	counters   []*counter
	users      int // cells with operations that have not ended
	revoked    bool
}

// A cell is the bytes of one operation, or of a chain of ordered ones.
type cell struct {
	*arena
	at, size int
	user     fmt.Stringer
	may      [][]byte // what a byte may be, beside what the arena wants
	wild     bool     // or anything
}

func addressOf(b []byte) uint64 { return uint64(uintptr(unsafe.Pointer(unsafe.SliceData(b)))) }

// pages returns random bytes that start a page, so that a run does not depend on the allocator.
func (b *bench) pages(n int) []byte {
	mem := b.bytes(n + driver.PageSize)
	return mem[-addressOf(mem)%driver.PageSize:][:n:n]
}

func (e *episode) newArena(m *member, p purpose, size int) *arena {
	const guard = driver.PageSize
	a := &arena{purpose: p, owner: m, start: guard + 8*e.IntN(guard/8)}
	if p.access&uet.RemoteWrite == 0 { // atomics need an aligned start
		a.start += e.IntN(8)
	}
	a.next, a.end = a.start, a.start+size
	a.live = e.pages(a.end + guard)
	a.mem, a.want = a.live, bytes.Clone(a.live)
	if !p.unregister {
		var err error
		a.region, err = m.Register(a.live[a.start:a.end], p.access)
		e.must(err)
		a.key = a.region.Key()
	}
	e.arenas, m.arenas = append(e.arenas, a), append(m.arenas, a)
	return a
}

// allocate takes a cell from the member's newest arena of that purpose, or from a new one.
func (e *episode) allocate(m *member, p purpose, size, align int, user fmt.Stringer) *cell {
	need := size + 2*align + 8
	a := m.filling[p]
	if a == nil || a.revoked || a.end-a.next < need {
		a = e.newArena(m, p, max(arenaBytes, need)+e.IntN(64))
		m.filling[p] = a
	}
	a.next += max(0, e.IntN(16)-8) // half of all neighbours touch
	return a.take(size, align, user)
}

func (a *arena) take(size, align int, user fmt.Stringer) *cell {
	c := &cell{arena: a, at: (a.next + align - 1) / align * align, size: size, user: user}
	a.next, a.cells = c.at+size, append(a.cells, c)
	a.users++
	return c
}

func (c *cell) of(mem []byte) []byte { return mem[c.at : c.at+c.size : c.at+c.size] }
func (c *cell) offset() uint64       { return uint64(c.at - c.start) }

// settle takes what the cell holds now as right.
func (c *cell) settle() {
	copy(c.of(c.want), c.of(c.mem))
	c.may, c.wild = nil, false
}

// reuse changes every byte, as its owner may. A later read or write by the card then shows.
func (c *cell) reuse() {
	mem := c.of(c.mem)
	for i := range mem {
		mem[i] ^= 0x5a
	}
	c.settle()
}

// revoke notes that the card has given the arena back, and fills it with poison.
func (a *arena) revoke() {
	if !a.revoked {
		a.revoked, a.mem = true, bytes.Clone(a.live)
		for i := range a.live {
			a.live[i] = poison
		}
	}
}

// stray returns the first byte of got that is in none of the choices, or -1.
func stray(got []byte, choices ...[]byte) int {
	if bytes.Equal(got, choices[0]) {
		return -1
	}
	for i, b := range got {
		if !slices.ContainsFunc(choices, func(c []byte) bool { return c[i] == b }) {
			return i
		}
	}
	return -1
}

func (e *episode) expect(user fmt.Stringer, what string, got []byte, choices ...[]byte) {
	e.t.Helper()
	if i := stray(got, choices...); i >= 0 {
		end := min(i+16, len(got))
		e.fail("%v: from byte %d of %d, %s holds %x, want %x", user, i, len(got), what, got[i:end], choices[0][i:end])
	}
}

// checkArena checks every byte, with those between the cells and the guards.
func (e *episode) checkArena(a *arena) {
	if a.revoked {
		if i := slices.IndexFunc(a.live, func(b byte) bool { return b != poison }); i >= 0 {
			e.fail("byte %d of a region of %v changed after deregistration; %s", i-a.start, a.owner, a.blame(i))
		}
	}
	if e.lawless && a.access&uet.RemoteWrite != 0 {
		a.counters, a.cells = nil, []*cell{{arena: a, at: a.start, size: a.end - a.start, user: a.owner, wild: true}}
	}
	for _, c := range a.counters {
		e.checkCounter(c)
	}
	for _, c := range a.cells {
		if c.may != nil && !c.wild {
			e.expect(c.user, "the target", c.of(a.mem), append(c.may, c.of(a.want))...)
		}
		if c.may != nil || c.wild {
			c.settle()
		}
	}
	if i := stray(a.mem, a.want); i >= 0 {
		end := min(i+16, len(a.mem))
		e.fail("from byte %d, a region of %v holds %x, want %x; %s", i-a.start, a.owner, a.mem[i:end], a.want[i:end], a.blame(i))
	}
}

func (a *arena) blame(i int) string {
	for _, c := range slices.Backward(a.cells) {
		if c.at <= i {
			return fmt.Sprintf("that is %d bytes from the start of the %d of %v", i-c.at, c.size, c.user)
		}
	}
	return "that is before all its operations"
}

// A buffer is an operation's local memory: one cell, or a list.
type buffer struct {
	cells []*cell
	list  bool
}

func (e *episode) newBuffer(m *member, access uet.Access, size int, user fmt.Stringer) *buffer {
	b := &buffer{list: e.sometimes("list", 5)}
	p := purpose{access, b.list || e.percent(10)}
	for b.list && e.percent(70) {
		piece := e.IntN(size + 1)
		b.cells, size = append(b.cells, e.allocate(m, p, piece, 1, user)), size-piece
	}
	b.cells = append(b.cells, e.allocate(m, p, size, 1, user))
	e.Shuffle(len(b.cells), func(i, j int) { b.cells[i], b.cells[j] = b.cells[j], b.cells[i] })
	return b
}

// fields returns the buffer as an operation names it.
func (b *buffer) fields() (data []byte, region *uet.Region, list [][]byte) {
	if c := b.cells[0]; !b.list {
		return c.of(c.live), c.region, nil
	}
	for _, c := range b.cells {
		list = append(list, c.of(c.live))
	}
	return nil, nil, list
}

// contents returns what the buffer holds, and what it held at first.
func (b *buffer) contents() (now, before []byte) {
	for _, c := range b.cells {
		now, before = append(now, c.of(c.mem)...), append(before, c.of(c.want)...)
	}
	return now, before
}

// release gives the buffer back to its owner, who reuses it at once.
func (b *buffer) release() {
	for _, c := range b.cells {
		c.reuse()
		c.users--
	}
	b.cells = nil
}
