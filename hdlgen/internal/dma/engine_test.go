package dma_test

import (
	"slices"
	"testing"

	"github.com/uetnic/uetnic/hdlgen/internal/hdltest"
)

// Host memory starts just below a multiple of 4 GiB, so that addresses carry into their high half.
const (
	hostBase  = 0x7fff_ffff_0000
	hostBytes = 1 << 20
)

// A dmaCopy is one descriptor in the engine.
type dmaCopy struct {
	write          bool
	address        int // in host memory, from hostBase
	data           []byte
	sel, tag       int
	failed         bool
	accesses       int // to the card's RAM, not yet answered
	started, ended int // cycles
}

// An access is part of a copy, within one segment.
type access struct {
	of             *dmaCopy
	row, lane, due int
	data           []byte
}

// A ramSide is one segment of the write or the read port.
type ramSide struct {
	waiting []*access
	offered *access
	taken   []*access
}

// An engine plays the shell's DMA engine on one channel.
type engine struct {
	latency int                 // cycles before a copy starts
	hostile bool                // stalls everywhere, cuts copies into scraps and finishes them in any order
	fails   func(*dmaCopy) bool // chooses the copies that fail
	holding bool                // keeps back all statuses
	onWrite func(*dmaCopy)      // called when the host can see a write
	copies  []*dmaCopy

	t                  *testing.T
	b                  *hdltest.Bench
	name               string
	memory             []byte
	segment, rowBits   int
	finished           [2][]*dmaCopy // reads, then writes
	ramWrite, ramRead  [2]ramSide
	inFlight, mostOpen int
}

func (c *card) engine(name string) *engine {
	e := &engine{latency: 175, fails: func(*dmaCopy) bool { return false }, onWrite: func(*dmaCopy) {},
		t: c.t, b: c.Bench, name: name + "_", memory: c.memory, segment: max(32, c.p.BeatBytes())}
	e.rowBits = map[int]int{128: 11, 512: 10, 2048: 10}[c.p.Width]
	c.Each(func() {
		e.direction(0, "dma_read_")
		e.direction(1, "dma_write_")
		e.writeRAM()
		e.readRAM()
	})
	return e
}

func (e *engine) get(pin string) int    { return e.b.Get(e.name + pin).Int("") }
func (e *engine) set(pin string, v any) { e.b.Set(e.name+pin, hdltest.Values{"": v}) }
func (e *engine) willing() bool         { return !e.hostile || e.b.Rand.IntN(4) > 0 }

// count is the number of copies so far for which match holds.
func (e *engine) count(match func(*dmaCopy) bool) (n int) {
	for _, c := range e.copies {
		if match(c) {
			n++
		}
	}
	return n
}

func (e *engine) direction(d int, pins string) {
	ready := e.willing()
	if e.set(pins+"desc_ready", ready); ready && e.get(pins+"desc_valid") == 1 {
		e.start(&dmaCopy{write: d == 1, address: e.get(pins+"desc_dma_addr") - hostBase, data: make([]byte, e.get(pins+"desc_len")),
			sel: e.get(pins + "desc_ram_sel"), tag: e.get(pins + "desc_tag"), started: e.b.Cycle}, e.get(pins+"desc_ram_addr"))
	}
	report := len(e.finished[d]) > 0 && !e.holding && e.willing()
	if e.set(pins+"status_valid", report); !report {
		return
	}
	i := 0
	if e.hostile {
		i = e.b.Rand.IntN(len(e.finished[d]))
	}
	c := e.finished[d][i]
	e.finished[d], c.ended = slices.Delete(e.finished[d], i, i+1), e.b.Cycle
	e.inFlight--
	e.set(pins+"status_tag", c.tag)
	e.set(pins+"status_error", map[bool]int{true: 1 << e.b.Rand.IntN(4)}[c.failed])
	if c.write && !c.failed {
		copy(e.memory[c.address:], c.data)
		e.onWrite(c)
	}
}

func (e *engine) start(c *dmaCopy, ram int) {
	if len(c.data) == 0 || c.address < 0 || c.address+len(c.data) > hostBytes {
		e.t.Fatalf("cycle %d: a DMA of %d bytes at %#x", e.b.Cycle, len(c.data), hostBase+c.address)
	}
	e.copies, c.failed = append(e.copies, c), e.fails(c)
	e.inFlight++
	e.mostOpen = max(e.mostOpen, e.inFlight)
	sides := &e.ramRead
	if !c.write { // even a failed read writes, so that only its status tells
		sides = &e.ramWrite
		copy(c.data, e.memory[c.address:])
	}
	due := e.b.Cycle + e.latency
	for done := 0; done < len(c.data); c.accesses++ {
		at := ram + done
		n := min(len(c.data)-done, e.segment-at%e.segment)
		if !e.willing() {
			n, due = 1+e.b.Rand.IntN(n), e.b.Cycle+e.b.Rand.IntN(2*e.latency+1)
		}
		side := &sides[at/e.segment%2]
		side.waiting = append(side.waiting, &access{c, at / e.segment / 2 % (1 << e.rowBits), at % e.segment, due, c.data[done : done+n]})
		done += n
	}
}

// command drives the command pins of a RAM port, and returns the access that each segment offers.
func (e *engine) command(pins string, sides *[2]ramSide) (offers [2]*access) {
	var valid, sel, rows int
	ready := e.get(pins + "ready")
	for i := range sides {
		s := &sides[i]
		if s.offered == nil && e.willing() {
			if j := slices.IndexFunc(s.waiting, func(a *access) bool { return a.due <= e.b.Cycle }); j >= 0 {
				s.offered = s.waiting[j]
				s.waiting = slices.Delete(s.waiting, j, j+1)
			}
		}
		if offers[i] = s.offered; s.offered == nil {
			continue
		}
		valid, sel, rows = valid|1<<i, sel|s.offered.of.sel<<i, rows|s.offered.row<<(i*e.rowBits)
		if ready>>i&1 == 1 {
			s.taken, s.offered = append(s.taken, s.offered), nil
		}
	}
	e.set(pins+"valid", valid)
	e.set(pins+"sel", sel)
	e.set(pins+"addr", rows)
	return offers
}

// answered retires the oldest access that a segment has taken.
func (e *engine) answered(s *ramSide, d int) *access {
	if len(s.taken) == 0 {
		e.t.Fatalf("cycle %d: the RAM answered an access that it had not taken", e.b.Cycle)
	}
	a := s.taken[0]
	s.taken = s.taken[1:]
	if a.of.accesses--; a.of.accesses == 0 {
		e.finished[d] = append(e.finished[d], a.of)
	}
	return a
}

func (e *engine) writeRAM() {
	for i := range e.ramWrite {
		if e.get("ram_wr_done")>>i&1 == 1 {
			e.answered(&e.ramWrite[i], 0)
		}
	}
	offers := e.command("ram_wr_", &e.ramWrite)
	if offers == [2]*access{} {
		return
	}
	data, lanes := slices.Repeat([]byte{0xee}, 2*e.segment), make([]byte, 2*e.segment/8)
	for i, a := range offers {
		for j := 0; a != nil && j < len(a.data); j++ {
			at := i*e.segment + a.lane + j
			data[at] = a.data[j]
			lanes[at/8] |= 1 << (at % 8)
		}
	}
	e.set("ram_wr_data", data)
	e.set("ram_wr_be", lanes)
}

func (e *engine) readRAM() {
	ready := 0
	for i := range e.ramRead {
		if !e.willing() {
			continue
		}
		if ready |= 1 << i; e.get("ram_rd_resp_valid")>>i&1 == 1 {
			a := e.answered(&e.ramRead[i], 1)
			copy(a.data, e.b.Get(e.name + "ram_rd_resp_data").Bytes("")[i*e.segment+a.lane:])
		}
	}
	e.set("ram_rd_resp_ready", ready)
	e.command("ram_rd_", &e.ramRead)
}
