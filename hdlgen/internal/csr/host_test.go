package csr_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/cells"
	"github.com/uetnic/uetnic/hdlgen/internal/csr"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
	"github.com/uetnic/uetnic/hdlgen/internal/hdltest"
	"github.com/uetnic/uetnic/hw/abi"
)

// The stand-in core clears a table of tableDepth entries, and its flag is flagDelay cycles late.
const (
	tableDepth = 64
	flagDelay  = 11
)

func plainParams() arch.Params {
	return arch.Params{Width: 128, PDCs: 8, Trackers: 64, PDCWindow: 32, Keys: 8, Regions: 4, Endpoints: 256,
		WorkSlots: 128, Routes: 65536, Destinations: 16, Domains: 4}
}

// standIn fills the frame with a core whose flags, events and alarm the test controls.
func standIn(top *hdl.Module, p arch.Params) {
	c := csr.Open(top, p)
	m := c.Core
	hdl.Output(top, "halt", c.Halt)
	hdl.Output(top, "struck", hdl.Out(m, "struck", m.Resetting()))
	hdl.Output(top, "settings", hdl.Out(m, "settings", c.Settings))
	hdl.OutputFlow(top, "store", c.Stores.OutOf(m, "store"))
	hdl.OutputFlow(top, "doorbell", c.Doorbells.OutOf(m, "doorbell"))
	hdl.OutputFlow(top, "credit", c.Credits.OutOf(m, "credit"))
	if p.Push {
		hdl.OutputFlow(top, "push", c.Pushes.OutOf(m, "push"))
	}
	stages := hdl.Bits(len(abi.Stages()))
	passes, stalls := hdl.In(m, "passes", hdl.Input(top, "passes", stages)), hdl.In(m, "stalls", hdl.Input(top, "stalls", stages))
	for i, stage := range abi.Stages() {
		arch.Passes(m, stage.Name, passes.Bit(i))
		arch.Stalls(m, stage.Name, stalls.Bit(i))
	}

	age := hdl.Reg(m, "age", hdl.Zero(8))
	age.When(age.Q.All().Not(), age.Q.Plus(1))
	m.Raise(cells.ClearingFlag, age.Q.Ge(age.Q.Lit(flagDelay)).And(age.Q.Lt(age.Q.Lit(flagDelay+tableDepth))))
	for _, flag := range []string{cells.BusyFlag, cells.LoadingFlag} {
		m.Raise(flag, hdl.In(m, flag, hdl.Input(top, fmt.Sprint("block_", flag), hdl.Bit{})))
	}
	events := hdl.In(m, "events", hdl.Input(top, "events", hdl.Bits(len(abi.Counters()))))
	for i, counter := range abi.Counters() {
		if counter.Name != "bad_commands" {
			arch.Count(m, counter.Name, events.Bit(i))
		}
	}

	// The timer needs every cycle before its alarm: it fires on equality, through a register.
	set := hdl.InputFlow(top, "set_alarm", hdl.Bits(arch.TimeBits)).Into(m, "set_alarm")
	armed, alarm := hdl.Reg(m, "armed", hdl.False), hdl.Capture(m, "alarm", set.Valid, set.Data)
	rang := hdl.Delay(m, "rang", armed.Q.And(hdl.Capture(m, "then", hdl.True, c.Now).Eq(alarm.Plus(-1))))
	armed.When(set.Valid, hdl.True).When(rang, hdl.False)
	hdl.OutputFlow(top, "rang", hdl.NewFlow(rang, c.Now).OutOf(m, "rang"))

	// Destination n has a window of 0xab0000 + n, and domain n has 0xcdef1200 + n packets left. They come as late as they may.
	watched := csr.Watched{Window: hdl.Cat(hdl.Const(8, 0xab), c.Watch.Destination), KeyLeft: hdl.Cat(hdl.Const(24, 0xcdef12), c.Watch.Domain)}
	for i := range 4 {
		watched = hdl.Capture(m, fmt.Sprint("watched_", i), hdl.True, watched)
	}
	c.Close(hdl.Input(top, "quiet", hdl.Bit{}), hdl.InputFlow(top, "miss", hdl.Bits(96)).Into(m, "miss"), hdl.NewFlow(armed.Q, alarm), watched)
}

// A host is an AXI-Lite master and a clock.
type host struct {
	*hdltest.Bench
	t                          *testing.T
	slow                       float64 // the chance that a channel waits in a cycle
	stores, doorbells, credits *hdltest.Sink

	aw, w, ar channel
	unwritten int // writes without a response
	values    []uint32
	skipped   uint64
}

// A channel queues values for ports, by their names without "axil_".
type channel struct {
	items   []map[string]any
	offered bool
}

func newHost(t *testing.T, p arch.Params) *host {
	t.Helper()
	h := &host{Bench: hdltest.New(t, func(top *hdl.Module) { standIn(top, p) }), t: t}
	h.stores, h.doorbells, h.credits = h.Sink("store"), h.Sink("doorbell"), h.Sink("credit")
	h.Each(h.cycle)
	h.expect(0x80, 0)
	h.awaitStatus(1)
	return h
}

func (h *host) set(input string, v any) { h.Set(input, hdltest.Values{"": v}) }
func (h *host) idle() bool              { return h.Get("idle").Bool("") }
func (h *host) time() uint64            { return uint64(h.Cycle) + h.skipped }
func (h *host) jump(to uint64)          { h.skipped = to - uint64(h.Cycle) }

// cycle knows its handshakes before the clock, since no output depends on an input.
func (h *host) cycle() {
	h.set("time", h.time())
	h.offer("aw", &h.aw)
	h.offer("w", &h.w)
	h.offer("ar", &h.ar)
	if h.take("b") {
		if h.unwritten--; h.unwritten < max(len(h.aw.items), len(h.w.items)) {
			h.t.Fatalf("cycle %d: a response without a write", h.Cycle)
		}
	}
	if h.take("r") {
		h.values = append(h.values, uint32(h.Get("axil_rdata").Uint("")))
	}
}

func (h *host) offer(name string, c *channel) {
	c.offered = c.offered || len(c.items) > 0 && h.Rand.Float64() >= h.slow
	if h.set("axil_"+name+"valid", c.offered); !c.offered {
		return
	}
	for port, v := range c.items[0] {
		h.set("axil_"+port, v)
	}
	if h.Get("axil_" + name + "ready").Bool("") {
		c.items, c.offered = c.items[1:], false
	}
}

func (h *host) take(name string) bool {
	ready := h.Rand.Float64() >= h.slow
	if h.set("axil_"+name+"ready", ready); h.Get("axil_" + name + "resp").Bool("") {
		h.t.Fatalf("cycle %d: %sresp is not OKAY", h.Cycle, name)
	}
	return ready && h.Get("axil_"+name+"valid").Bool("")
}

func (h *host) post(address, value uint32, strobes int) {
	h.aw.items = append(h.aw.items, map[string]any{"awaddr": address})
	h.w.items = append(h.w.items, map[string]any{"wdata": value, "wstrb": strobes})
	h.unwritten++
}

func (h *host) drain() {
	h.t.Helper()
	h.Until(100*h.unwritten, "write responses", func() bool { return h.unwritten == 0 })
}

// write writes consecutive registers.
func (h *host) write(address uint32, values ...uint32) {
	h.t.Helper()
	for i, v := range values {
		h.post(address+4*uint32(i), v, 15)
	}
	h.drain()
}

func (h *host) readMany(address uint32, n int) []uint32 {
	h.t.Helper()
	h.drain()
	h.values = nil
	for i := range uint32(n) {
		h.ar.items = append(h.ar.items, map[string]any{"araddr": address + 4*i})
	}
	h.Until(100*n, "read data", func() bool { return len(h.values) == n })
	return h.values
}

func (h *host) read(address uint32) uint32 { return h.readMany(address, 1)[0] }

// expect reads consecutive registers.
func (h *host) expect(address uint32, want ...uint32) {
	h.t.Helper()
	if got := h.readMany(address, len(want)); !slices.Equal(got, want) {
		h.t.Fatalf("cycle %d: registers from %#x are %#x, want %#x", h.Cycle, address, got, want)
	}
}

func (h *host) expectBad(n int) {
	h.t.Helper()
	i := slices.IndexFunc(abi.Counters(), func(c abi.Counter) bool { return c.Name == "bad_commands" })
	h.Step(4)
	h.expect(0x400+8*uint32(i), uint32(n))
}

func (h *host) awaitStatus(want uint32) {
	h.t.Helper()
	for limit := h.Cycle + 1000; h.read(0x80) != want; {
		if h.Cycle > limit {
			h.t.Fatalf("the status never became %#x", want)
		}
	}
}

func (h *host) command(table, index int) {
	h.t.Helper()
	h.write(0x88, uint32(table<<16|index))
	h.awaitStatus(1)
}
