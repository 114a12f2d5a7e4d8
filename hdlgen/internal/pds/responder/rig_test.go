package responder

import (
	"testing"

	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/cms/rccc"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
	"github.com/uetnic/uetnic/hdlgen/internal/hdltest"
	"github.com/uetnic/uetnic/hdlgen/internal/ses/target"
	"github.com/uetnic/uetnic/hw/abi"
	"github.com/uetnic/uetnic/internal/layout"
)

type values = hdltest.Values

// now is the time throughout a test.
const now = 0x5_0000

func params(width int, full bool) arch.Params {
	p := arch.Default()
	p.Width, p.Atomics, p.TSS, p.RCCC, p.PDCs, p.Endpoints, p.Regions, p.Domains = width, full, full, full, 8, 4, 4, 4
	return p
}

func generate(top *hdl.Module, p arch.Params) {
	in := Inputs{
		Now:    hdl.Input(top, "now", hdl.Bits(arch.TimeBits)),
		Stores: hdl.InputFlow(top, "store", arch.StoreShape()),
		Kept:   hdl.Input(top, "kept", hdl.Bit{}),
		Placed: hdl.InputStream(top, "placed", arch.Placed[Pending]{Meta: PendingShape(p)}),
		Nacks:  hdl.InputFlow(top, "nack", NackShape(p)),
		Ended:  hdl.InputFlow(top, "ended", arch.Index(p.PDCs)),
		Scarce: hdl.Input(top, "scarce", hdl.Bit{}),
		Noted:  hdl.InputStream(top, "noted", arch.Placed[hdl.Bit]{}),
		Loaded: hdl.InputStream(top, "loaded", arch.Fetched[Parcel]{Meta: ParcelShape(p)}),
		Beats:  hdl.InputStream(top, "data", p.BeatShape()),
	}
	if p.Atomics {
		in.Outcomes = hdl.InputStream(top, "outcome", target.OutcomeShape())
	}
	if p.RCCC {
		in.Grants = hdl.InputStream(top, "grant", rccc.GrantShape(p))
	}
	out := New(top, p, in)
	if p.Atomics {
		hdl.OutputStream(top, "atomic", out.Atomics)
	}
	hdl.OutputStream(top, "answer", out.Answers)
	hdl.OutputStream(top, "note", out.Events)
	hdl.OutputStream(top, "duty", out.Duties)
	hdl.OutputFlow(top, "delivery", out.Deliveries)
	hdl.Output(top, "settled", out.Settled)
	hdl.OutputStream(top, "load", out.Loads)
	hdl.OutputStream(top, "departure", out.Packets.Departures)
	hdl.OutputStream(top, "beat", out.Packets.Beats)
}

// A rig is a responder, a host whose DMA can be held up, and a model of what should come out.
type rig struct {
	*hdltest.Bench
	*model
	t *testing.T

	stores, placed, nacks, ended, outcomes, noted, loaded, data        *hdltest.Source
	answers, atomics, notes, duties, deliveries, loads, leaving, beats *hdltest.Sink

	grants  *hdltest.Source
	unkept  int // packets whose Kept is still to come
	keptAll int
	settled *int
	counts  map[string]*int
}

func newRig(t *testing.T, p arch.Params) *rig {
	b := hdltest.New(t, func(top *hdl.Module) { generate(top, p) })
	r := &rig{Bench: b, model: newModel(p), t: t, settled: b.Count("settled"), counts: map[string]*int{},
		stores: b.Source("store"), placed: b.Source("placed"), nacks: b.Source("nack"), ended: b.Source("ended"),
		noted: b.Source("noted"), loaded: b.Source("loaded"), data: b.Source("data"),
		answers: b.Sink("answer"), notes: b.Sink("note"), duties: b.Sink("duty"), deliveries: b.Sink("delivery"),
		loads: b.Sink("load"), leaving: b.Sink("departure"), beats: b.Sink("beat"),
		outcomes: &hdltest.Source{}, atomics: &hdltest.Sink{}, grants: &hdltest.Source{}}
	for _, name := range []string{"acks_sent", "nacks_sent", "credits_sent", "answers_dropped", "closes_asked", "events"} {
		r.counts[name] = b.Count(name)
	}
	if p.Atomics {
		r.outcomes, r.atomics = b.Source("outcome"), b.Sink("atomic")
		r.atomics.OnItem = func(values) { r.outcomes.Send(r.results[len(r.atomics.Items)-1]) }
	}
	if p.RCCC {
		r.grants = b.Source("grant")
	}
	r.notes.OnItem = func(values) { r.noted.Send(values{}) }
	r.loads.OnItem = r.load
	r.nacks.Gap = arch.PacketCycles
	b.Set("now", values{"": now})
	b.Set("scarce", values{})
	b.Each(func() {
		b.Set("kept", values{"": r.unkept > 0})
		r.unkept = max(0, r.unkept-1)
	})
	for i := range p.Endpoints {
		r.open(i, abi.Endpoint{Valid: true, EventsLog2: uint8(2 + 3*i), Events: 0xffff_ff80 + uint64(i)<<40})
	}
	return r
}

// load plays a dma.Reader, which leaves junk in the headroom and behind the data.
func (r *rig) load(l values) {
	done := values{"failed": unreadable(l.Uint("address"))}
	for field, v := range l {
		if len(field) > 5 && field[:5] == "meta." {
			done[field] = v
		}
	}
	r.loaded.Send(done)
	size, end := r.p.BeatBytes(), l.Int("headroom")+l.Int("length")
	all := memory(0xbad, (end+size-1)/size*size)
	copy(all[l.Int("headroom"):], memory(l.Uint("address"), l.Int("length")))
	for i := 0; i < len(all); i += size {
		r.data.Send(values{"last": i+size == len(all), "data": all[i : i+size]})
	}
}

func (r *rig) store(table abi.Table, index int, entry []byte) {
	r.stores.Send(values{"table": table, "index": index, "entry": entry})
	r.Step(1)
}

// open stores an endpoint while nothing is under way.
func (r *rig) open(index int, e abi.Endpoint) {
	entry := make([]byte, abi.EntryBytes)
	if err := layout.Encode(entry, e); err != nil {
		r.t.Fatal(err)
	}
	r.store(abi.TableEndpoint, index, entry)
	r.rings[index] = inbox{Endpoint: e}
	r.Step(24)
}

// keep puts a packet in the receive buffer, and returns what ends its placement.
func (r *rig) keep(k packet) (place func()) {
	r.unkept++
	r.keptAll++
	r.expect(k)
	return func() { r.placed.Send(k.values()) }
}

func (r *rig) send(packets ...packet) {
	for _, k := range packets {
		r.keep(k)()
	}
}

func (r *rig) loading() bool { return r.Get("loading").Bool("") }

// finish runs until the responder is idle, and compares all that came out with the model.
func (r *rig) finish() {
	r.t.Helper()
	quiet := 0
	r.Until(100_000, "the responder to be idle", func() bool {
		if quiet++; r.Get("busy").Bool("") || r.placed.Waiting()+r.nacks.Waiting()+r.grants.Waiting()+r.noted.Waiting()+r.loaded.Waiting()+r.data.Waiting() > 0 {
			quiet = 0
		}
		return quiet > 8
	})
	r.checkAnswers()
	r.checkPackets()
	var reads []values
	for _, d := range r.duties.Items {
		if !d.Bool("ends") {
			reads = append(reads, d)
		}
	}
	compare(r.t, "duty", reads, r.want.duties)
	compare(r.t, "atomic", r.atomics.Items, r.want.atomics)
	compare(r.t, "delivery", r.deliveries.Items, r.want.deliveries)
	compare(r.t, "event", r.notes.Items, r.want.notes)
	r.count("events", len(r.want.notes)-r.failedNotes)
	if *r.settled != r.keptAll {
		r.t.Errorf("%d packets settled, of %d", *r.settled, r.keptAll)
	}
}

func (r *rig) count(name string, want int) {
	r.t.Helper()
	if got := *r.counts[name]; got != want {
		r.t.Errorf("%s is %d, want %d", name, got, want)
	}
}
