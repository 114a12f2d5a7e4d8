package dma_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/dma"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
	"github.com/uetnic/uetnic/hdlgen/internal/hdltest"
)

type values = hdltest.Values

// widths are the datapaths under test.
var widths = []int{128, 512}

var readers = []struct {
	name string
	size dma.ReaderSize
}{
	{"urgent", dma.ReaderSize{Bytes: 16 << 10, Fetches: 16}},
	{"bulk", dma.ReaderSize{Bytes: 32 << 10, Fetches: 128}},
	{"third", dma.ReaderSize{Bytes: 32 << 10, Fetches: 8}},
}

var buffers = []struct {
	name string
	size dma.BufferSize
}{
	{"rx", dma.BufferSize{Bytes: 64 << 10, Longest: arch.MaxPacketBytes}},
	{"raw", dma.BufferSize{Bytes: 32 << 10, Longest: 9216}},
}

type scribeSize struct {
	name  string
	bytes int
}

var scribes = []scribeSize{{"entry", 64}, {"word", 8}}

const recordBytes = 44

// generate builds both channels, the data channel with all the users that it can take.
func generate(top *hdl.Module, p arch.Params) {
	core := top.Child("core", "core", "What a soft reset clears.")
	core.ResetBy(top.Resetting().Or(hdl.Input(top, "soft_reset", hdl.Bit{})))
	halt := hdl.Input(top, "halt", hdl.Bit{})
	ctrl, data := dma.NewChannel(top, core, p, "ctrl", halt), dma.NewChannel(top, core, p, "data", halt)
	meta, skip, length, address := hdl.Bits(16), hdl.Bits(arch.HeaderBits), hdl.Bits(arch.LengthBits), hdl.Bits(64)

	for _, r := range readers {
		fetches := hdl.InputStream(top, r.name, arch.Load[hdl.UInt]{Meta: meta, Headroom: skip, Length: length, Address: address})
		done, beats, _ := dma.Reader(data, r.name+"_reader", r.size, fetches.Into(core, r.name))
		hdl.OutputStream(top, r.name+"_done", done.OutOf(core, r.name+"_done"))
		hdl.OutputStream(top, r.name+"_beats", beats.OutOf(core, r.name+"_beats"))
	}
	fetches := hdl.InputStream(top, "fetch", arch.Fetch[hdl.UInt]{Meta: meta, Length: hdl.Bits(7), Address: address})
	hdl.OutputStream(top, "record", dma.Records(data, "records", 32, recordBytes, fetches.Into(core, "fetch")).OutOf(core, "record"))

	scribe := func(c *dma.Channel, s scribeSize) {
		notes := hdl.InputStream(top, s.name, arch.Note[hdl.UInt]{Meta: meta, Length: hdl.Bits(7), Address: address, Bytes: hdl.Bits(8 * s.bytes)})
		hdl.OutputStream(top, s.name+"_done", dma.Scribe(c, s.name+"_scribe", 32, notes.Into(core, s.name)).OutOf(core, s.name+"_done"))
	}
	scribe(data, scribes[0]) // first, so that the large buffer must pass over an area
	for _, b := range buffers {
		decisions := hdl.InputStream(top, b.name+"_decision", arch.Placement[hdl.UInt]{Meta: meta, Skip: skip, Length: length, Address: address})
		kept, placed := dma.Buffer(data, b.name+"_buffer", b.size,
			hdl.InputFlow(top, b.name, p.BeatShape()).Into(core, b.name), decisions.Into(core, b.name+"_decision"))
		hdl.OutputFlow(top, b.name+"_kept", kept.OutOf(core, b.name+"_kept"))
		hdl.OutputStream(top, b.name+"_placed", placed.OutOf(core, b.name+"_placed"))
	}
	scribe(ctrl, scribes[1])

	in := dma.RingInputs{Settings: arch.Settings{Enable: hdl.In(core, "enable", hdl.Input(top, "enable", hdl.Bit{}))},
		Stores:      hdl.InputFlow(top, "store", arch.StoreShape()).Into(core, "store"),
		Doorbells:   hdl.InputFlow(top, "doorbell", dma.DoorbellShape(p)).Into(core, "doorbell"),
		Completions: hdl.InputStream(top, "completion", p.CompletionShape()).Into(core, "completion")}
	if p.Push {
		in.Pushes, in.Pockets = hdl.InputFlow(top, "push", dma.PushWordShape(p)).Into(core, "push"), hdl.In(core, "pockets", hdl.Input(top, "pockets", hdl.Bits(arch.Pockets)))
	}
	work, pushed := dma.Rings(ctrl, in)
	hdl.OutputStream(top, "work", work.OutOf(core, "work"))
	if p.Push {
		pushed = pushed.OutOf(core)
		hdl.OutputFlow(top, "pocket_word", pushed.Words)
		hdl.OutputFlow(top, "pocketed", pushed.Filled)
		hdl.OutputFlow(top, "released_slot", pushed.Released)
	}

	dma.CountErrors(ctrl, data)
	hdl.Output(top, "quiet", ctrl.Close().And(data.Close()))
}

// A card is the bench and the host's memory, which starts out random.
type card struct {
	*hdltest.Bench
	t      *testing.T
	p      arch.Params
	memory []byte
}

// newCard has the default tables at 512 bits, and small ones and no atomics at the other widths.
func newCard(t *testing.T, width int) *card {
	p := arch.Default()
	if width != p.Width {
		p.Width, p.Endpoints, p.WorkSlots, p.Routes, p.Domains, p.Atomics = width, 4, 1024, 8, 4, false
	}
	c := &card{Bench: hdltest.New(t, func(top *hdl.Module) { generate(top, p) }), t: t, p: p}
	c.memory = c.random(hostBytes)
	return c
}

func eachWidth(t *testing.T, test func(t *testing.T, c *card)) {
	for _, width := range widths {
		t.Run(fmt.Sprint(width), func(t *testing.T) { test(t, newCard(t, width)) })
	}
}

func (c *card) random(n int) []byte {
	bytes := make([]byte, n)
	for i := range bytes {
		bytes[i] = byte(c.Rand.Uint32())
	}
	return bytes
}

func (c *card) flag(name string, v bool) { c.Set(name, values{"": v}) }

// counters starts counting, and returns a check of the counts so far.
func (c *card) counters(names ...string) func(want ...int) {
	var counts []*int
	for _, name := range names {
		counts = append(counts, c.Count(name))
	}
	return func(want ...int) {
		c.t.Helper()
		for i, n := range counts {
			if *n != want[i] {
				c.t.Errorf("%s is %d, want %d", names[i], *n, want[i])
			}
		}
	}
}

// settle runs until nothing says that it is busy, and checks that all DMA is then over.
func (c *card) settle() {
	c.t.Helper()
	calm := 0
	c.Until(50_000, "the card to go idle", func() bool {
		if calm++; c.Get("busy").Bool("") {
			calm = 0
		}
		return calm > 16
	})
	if !c.Get("quiet").Bool("") {
		c.t.Fatal("the card is idle, but not quiet")
	}
}

// checkPace fails unless the items came one in every four cycles, give or take slack cycles in all.
func (c *card) checkPace(what string, cycles []int, slack int) {
	c.t.Helper()
	if span := cycles[len(cycles)-1] - cycles[0]; span > 4*(len(cycles)-1)+slack {
		c.t.Errorf("%d %s took %d cycles, more than 4 each", len(cycles), what, span)
	}
}

func TestSoftResetWaitsForTheEngine(t *testing.T) {
	eachWidth(t, func(t *testing.T, c *card) {
		e := c.engine("data")
		e.hostile = true
		r := c.reader(1)
		for range 100 {
			r.fetch(c.Rand.IntN(hostBytes/2), 1000)
		}
		r.done.Await(5, 5000)
		c.flag("halt", true)
		c.Step(16)
		issued := len(e.copies)
		if e.inFlight == 0 {
			t.Fatal("nothing was in flight at the halt")
		}
		c.Until(5000, "quiet", func() bool { return c.Get("quiet").Bool("") })
		if c.Step(1); e.inFlight > 0 || len(e.copies) != issued {
			t.Fatalf("quiet with %d copies in flight, and %d issued under halt", e.inFlight, len(e.copies)-issued)
		}
		c.flag("soft_reset", true)
		c.Until(1000, "the reset to swallow the fetches", func() bool { return r.in.Waiting() == 0 })
		c.flag("soft_reset", false)
		c.flag("halt", false)

		r.want, r.done.Items, r.beats.Items = nil, nil, nil
		for range 200 {
			r.fetch(c.Rand.IntN(hostBytes/2), c.Rand.IntN(300))
		}
		r.check(e)
	})
}

func TestErrorsInOneCycleAreAllCounted(t *testing.T) {
	eachWidth(t, func(_ *testing.T, c *card) {
		check := c.counters("dma_read_errors", "dma_write_errors")
		for _, cycles := range []int{20, 0} {
			for _, pins := range []string{"ctrl_dma_read", "data_dma_read", "data_dma_write"} {
				c.Set(pins+"_status_error", values{"": 8})
				c.Set(pins+"_status_tag", values{"": 1<<10 - 1}) // beyond the oldest, so that no transfer ends
				c.flag(pins+"_status_valid", cycles > 0)
			}
			c.Step(cycles)
		}
		c.Step(40)
		check(40, 20)
	})
}

func TestTablesOfEverySizeElaborate(t *testing.T) {
	for _, sizes := range [][4]int{{4, 4, 4, 4}, {256, 1 << 16, 1 << 16, 256}} {
		for _, width := range []int{128, 256, 1024, 2048} {
			p := arch.Params{Width: width, Push: width > 128, Endpoints: sizes[0], WorkSlots: sizes[1], Routes: sizes[2], Domains: sizes[3]}
			if _, err := hdl.Elaborate("bench", "top", "", func(top *hdl.Module) { generate(top, p) }); err != nil {
				t.Errorf("%+v: %v", p, err)
			}
		}
	}
}

func TestUsersThatCannotWorkAreRefused(t *testing.T) {
	type user func(c *dma.Channel, core *hdl.Module, name string)
	few, address := hdl.Bits(arch.HeaderBits), hdl.Bits(64)
	reader := func(bytes, fetches int) user {
		return func(c *dma.Channel, core *hdl.Module, name string) {
			dma.Reader(c, name, dma.ReaderSize{Bytes: bytes, Fetches: fetches},
				hdl.StreamWire(core, name, arch.Load[hdl.Bit]{Headroom: few, Length: few, Address: address}))
		}
	}
	buffer := func(bytes, longest int) user {
		return func(c *dma.Channel, core *hdl.Module, name string) {
			dma.Buffer(c, name, dma.BufferSize{Bytes: bytes, Longest: longest}, hdl.FlowWire(core, name+"_beats", arch.Default().BeatShape()),
				hdl.StreamWire(core, name, arch.Placement[hdl.Bit]{Skip: few, Length: few, Address: address}))
		}
	}
	scribe := func(bits int) user {
		return func(c *dma.Channel, core *hdl.Module, name string) {
			dma.Scribe(c, name, 4, hdl.StreamWire(core, name, arch.Note[hdl.Bit]{Length: few, Address: address, Bytes: hdl.Bits(bits)}))
		}
	}
	good := reader(4096, 4)
	for want, users := range map[string][]user{
		"no room for another reader": {good, good, good, good, good},
		"no room for another writer": {scribe(8), buffer(64<<10, 9216), buffer(64<<10, 9216)},
		"not a power of two from":    {reader(4096, 12)},
		"cannot reach":               {reader(128<<10, 4)},
		"above two packets":          {buffer(16<<10, 9216)},
		"1 to 64 bytes":              {scribe(8 * 65)},
		"not whole bytes":            {scribe(12)},
	} {
		_, err := hdl.Elaborate("bench", "top", "", func(top *hdl.Module) {
			core := top.Child("core", "core", "")
			c := dma.NewChannel(top, core, arch.Default(), "data", hdl.False)
			for i, attach := range users {
				attach(c, core, fmt.Sprint("user", i))
			}
		})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}
