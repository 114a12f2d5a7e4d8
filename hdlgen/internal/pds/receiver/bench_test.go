package receiver_test

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
	"github.com/uetnic/uetnic/hdlgen/internal/hdltest"
	"github.com/uetnic/uetnic/hdlgen/internal/pds/receiver"
	"github.com/uetnic/uetnic/hw/abi"
	"github.com/uetnic/uetnic/internal/layout"
	"github.com/uetnic/uetnic/wire"
)

// small has four PDCs for peers, and four response slots.
func small(width int) arch.Params {
	p := arch.Default()
	p.Width, p.PDCs, p.Regions, p.Endpoints, p.Domains, p.Trackers, p.WorkSlots = width, 8, 4, 4, 4, 4, 8
	return p
}

// ownPDCs is how many PDCs, the highest, belong to the card's own sender.
const ownPDCs = 4

// timed is something for a later cycle.
type timed struct {
	cycle int
	item  hdltest.Values
}

// A rig is the receiver with models of the port, the receive buffer and the pool of PDCs.
type rig struct {
	*hdltest.Bench
	t        *testing.T
	p        arch.Params
	settings abi.Settings
	jitter   bool // random gaps between beats, and delays of arrivals

	rulings []ruling
	nacks   []nack
	demands []demand
	counts  map[string]*int

	stores, beats, kept, arrivals, free    *hdltest.Source
	credits, homings, expectations, served *hdltest.Source
	placements, replies, wants, lapses     *hdltest.Sink
	beatsDue, keptDue, arrivalsDue         []timed
	lastBeat, lastArrival                  int
}

func generate(p arch.Params) func(*hdl.Module) {
	return func(m *hdl.Module) {
		out := receiver.New(m, p, receiver.Inputs{
			Now:          hdl.Input(m, "now", hdl.Bits(arch.TimeBits)),
			Settings:     arch.ParseSettings(m, "settings", hdl.Input(m, "settings", hdl.Bits(8*hdl.SizeOf[abi.Settings]()))),
			Stores:       hdl.InputFlow(m, "store", arch.StoreShape()),
			Packets:      arch.Inbound{Beats: hdl.InputFlow(m, "beat", p.BeatShape()), Arrivals: hdl.InputFlow(m, "arrival", p.ArrivalShape())},
			Kept:         hdl.InputFlow(m, "kept", hdl.Bit{}),
			FreePDCs:     hdl.InputStream(m, "free", arch.Index(p.PDCs)),
			Credits:      hdl.InputFlow(m, "credit", p.CreditShape()),
			Homings:      hdl.InputFlow(m, "homing", p.HomingShape()),
			Expectations: hdl.InputFlow(m, "expectation", p.ExpectationShape()),
			Served:       hdl.InputFlow(m, "served", hdl.Bit{}).Valid,
		})
		hdl.OutputStream(m, "placement", out.Placements)
		hdl.OutputFlow(m, "nack", out.Nacks)
		hdl.OutputFlow(m, "ended", out.Ended)
		hdl.OutputFlow(m, "reply", out.Replies)
		hdl.Output(m, "peer_waits", out.PeerWaits)
		if p.RCCC {
			hdl.OutputFlow(m, "demand", out.Demands)
			hdl.OutputFlow(m, "lapse", out.Lapses)
		}
	}
}

func newRig(t *testing.T, p arch.Params, protection abi.Protection) *rig {
	t.Helper()
	b := hdltest.New(t, generate(p))
	r := &rig{Bench: b, t: t, p: p, settings: abi.DefaultSettings(), counts: map[string]*int{},
		stores: b.Source("store"), beats: b.Source("beat"), kept: b.Source("kept"), arrivals: b.Source("arrival"), free: b.Source("free"),
		credits: b.Source("credit"), homings: b.Source("homing"), expectations: b.Source("expectation"), served: b.Source("served"),
		placements: b.Sink("placement"), replies: b.Sink("reply")}
	for _, name := range strings.Fields(`pdcs_accepted pdcs_released pdcs_expired requests_received requests_refused rx_duplicates rx_out_of_window
		rx_trimmed rx_no_buffer rx_bad_pdc rx_unsupported rx_out_of_order rx_inbox_full rx_no_response_room rx_stray_responses credit_requests_received`) {
		r.counts[name] = b.Count(name)
	}
	r.placements.OnItem = func(v hdltest.Values) { r.rulings = append(r.rulings, r.rulingOf(v)) }
	b.Sink("nack").OnItem = func(v hdltest.Values) { r.nacks = append(r.nacks, r.nackOf(v)) }
	if p.RCCC {
		r.wants, r.lapses = b.Sink("demand"), b.Sink("lapse")
		r.wants.OnItem = r.hear
	}
	b.Each(r.cycle)
	r.free.Gap, r.credits.Gap = 2, 2
	for i := range p.PDCs - ownPDCs {
		r.free.Send(hdltest.Values{"": i})
	}
	r.settings.Protection, r.settings.MTU = protection, 0
	r.enable()
	return r
}

// enable does what the driver does after a reset.
func (r *rig) enable() {
	for _, r.settings.Enable = range []bool{false, true} {
		r.Set("settings", hdltest.Values{"": r.encode(&r.settings)})
		r.Step(2)
	}
	r.openEndpoint(pid, 2)
	r.openEndpoint(otherPID, 2)
	r.register(key, pid)
	r.register(otherKey, otherPID)
	r.register(onceKey, pid)
}

// openEndpoint gives an endpoint an inbox of 2^eventsLog2 events and 256 units.
func (r *rig) openEndpoint(index int, eventsLog2 uint8) {
	r.store(abi.TableEndpoint, index, &abi.Endpoint{Valid: true, JobID: job, Domain: domain, Replayable: true,
		EventsLog2: eventsLog2, UnitsLog2: 8, Payloads: payloadsOf(index)})
}

func (r *rig) register(key uint64, endpoint uint16) {
	r.store(abi.TableRegion, int(key%uint64(r.p.Regions)), &abi.Region{Valid: true, RemoteWrite: true, RemoteRead: true, Endpoint: endpoint,
		Key: key &^ abi.KeyIdempotent, Idempotent: key != onceKey, UseOnce: key == onceKey, Address: regionAddress, Length: 1 << 40})
}

func (r *rig) credit(endpoint, events, units int) {
	r.credits.Send(hdltest.Values{"endpoint": endpoint, "events": uint16(events), "units": uint16(units)})
}

func homingOf(f flow, open bool) hdltest.Values {
	return hdltest.Values{"pdc": f.remote - 1, "open": open, "mode": f.mode, "ip": ipOf(f.host), "domain": f.domain, "start": f.start}
}

// home makes the card's own n-th PDC one to the flow's host, with a read open, and returns the flow of its data.
func (r *rig) home(f flow, n int) flow {
	f.remote = uint16(r.p.PDCs - n)
	r.homings.Send(homingOf(f, true))
	r.expectations.Send(hdltest.Values{"slot": (f.remote - 1) % 8, "open": true, "pdc": f.remote - 1, "length": readLength, "address": readAddress})
	r.Step(2)
	return f
}

func (r *rig) encode(records ...any) (bytes []byte) {
	for _, record := range records {
		if record != nil {
			part := make([]byte, layout.OfValue(record).Bytes)
			if err := layout.Encode(part, record); err != nil {
				r.t.Fatal(err)
			}
			bytes = append(bytes, part...)
		}
	}
	return bytes
}

func (r *rig) store(table abi.Table, index int, entry any) {
	r.stores.Send(hdltest.Values{"table": table, "index": index, "entry": r.encode(entry)})
	r.Step(16)
}

func (r *rig) cycle() {
	r.Set("now", hdltest.Values{"": r.Cycle})
	release := func(due *[]timed, to *hdltest.Source) {
		if len(*due) > 0 && (*due)[0].cycle <= r.Cycle {
			to.Send((*due)[0].item)
			*due = (*due)[1:]
		}
	}
	release(&r.beatsDue, r.beats)
	release(&r.keptDue, r.kept)
	release(&r.arrivalsDue, r.arrivals)
}

// send schedules packets as close together as the port may give them. The receiver reads no payload but an
// atomic's, so the beats of others are left out, and large packets too come back to back.
func (r *rig) send(packets ...packet) {
	for _, p := range packets {
		bytes := r.encode(p.onWire(), p.ses, p.extension)
		length := len(bytes) + p.payload - p.cut
		if p.extension != nil {
			bytes = append(bytes, make([]byte, p.payload)...)
		}
		beats := slices.Collect(slices.Chunk(bytes[:min(len(bytes), length)], r.p.BeatBytes()))
		at := max(r.Cycle, r.lastBeat+max(0, arch.PacketCycles-len(beats)))
		for i, beat := range beats {
			if at++; r.jitter && r.Rand.IntN(16) == 0 {
				at += r.Rand.IntN(3)
			}
			r.beatsDue = append(r.beatsDue, timed{at, hdltest.Values{"data": beat, "last": i == len(beats)-1}})
		}
		r.lastBeat, r.lastArrival = at, max(at+1, r.lastArrival+arch.PacketCycles)
		if r.jitter && r.Rand.IntN(40) == 0 {
			r.lastArrival = max(r.lastArrival, at+1+r.Rand.IntN(32))
		}
		r.keptDue = append(r.keptDue, timed{at + 1, hdltest.Values{"": !p.spilt}})
		r.arrivalsDue = append(r.arrivalsDue, timed{r.lastArrival, hdltest.Values{"good": !p.bad, "trimmed": p.trimmed,
			"trimmed_last_hop": p.lastHop, "marked": p.marked, "from.mac": macOf(p.host), "from.ip": ipOf(p.host),
			"from.domain": p.domain, "entropy": p.entropy, "length": length}})
	}
}

// run sends packets, waits until the receiver has been idle for a while, and returns what it did since the last run.
func (r *rig) run(packets ...packet) (rulings []ruling, nacks []nack) {
	r.t.Helper()
	r.send(packets...)
	quiet := 0
	r.Until(1<<20, "the receiver to fall idle", func() bool {
		if quiet++; len(r.arrivalsDue)+r.credits.Waiting()+r.served.Waiting() > 0 || r.Get("busy").Bool("") {
			quiet = 0
		}
		return quiet > 10
	})
	rulings, nacks, r.rulings, r.nacks = r.rulings, r.nacks, nil, nil
	return rulings, nacks
}

// one sends a packet that must get no NACK.
func (r *rig) one(p packet) ruling {
	r.t.Helper()
	rulings, nacks := r.run(p)
	if len(rulings) != 1 || len(nacks) > 0 {
		r.t.Fatalf("got the rulings %+v and NACKs %+v; want one ruling", rulings, nacks)
	}
	return rulings[0]
}

// ask sends a packet that must get that placement and an ACK.
func (r *rig) ask(p packet, want placement) ruling {
	r.t.Helper()
	got := r.one(p)
	if got.placement != want || !got.ack.due {
		r.t.Fatalf("got %+v; want %+v and an ACK", got, want)
	}
	return got
}

// ignore sends a packet that must be discarded without an answer.
func (r *rig) ignore(p packet) {
	r.t.Helper()
	r.equal("the ruling on a packet to ignore", r.one(p), ruling{})
}

// nack sends a packet that must be discarded with that NACK from the PDC of that number, and returns the NACK's payload.
func (r *rig) nack(p packet, code wire.NackCode, pdc uint16) uint32 {
	r.t.Helper()
	rulings, nacks := r.run(p)
	if len(nacks) != 1 || slices.ContainsFunc(rulings, func(g ruling) bool { return g.length > 0 || g.action != "" || g.told > 0 || g.ack != ack{} }) {
		r.t.Fatalf("got the rulings %+v and NACKs %+v; want only %v", rulings, nacks, code)
	}
	want := nack{code: code, to: r.envelopeOf(p, pdc)}
	if control, ok := p.pds.(*wire.Control); ok {
		want.probe = control.CtlType == wire.CtlProbe || control.CtlType == wire.CtlCreditRequest
	}
	if code == wire.NackNewStartPSN || code == wire.NackRODOOO {
		want.payload = nacks[0].payload
	}
	r.equal("the NACK", nacks[0], want)
	return want.payload
}

// open opens a PDC with the flow's packet 0.
func (r *rig) open(f flow) flow {
	r.t.Helper()
	if r.settings.Protection == abi.ProtectTSS {
		f.start = r.nack(f.write(0), wire.NackNewStartPSN, 0)
	}
	f.remote = r.ask(f.write(0), placementOf(0)).to.pdc
	return f
}

// covers checks that a probe finds the flow's first n packets acknowledged, and no more.
func (r *rig) covers(f flow, n int) {
	r.t.Helper()
	r.equal("packets under CACK_PSN", int(r.ask(f.probe(), placement{}).ack.covered-f.start), n)
}

// counted checks all the counters, and clears them.
func (r *rig) counted(want map[string]int) {
	r.t.Helper()
	for name, n := range r.counts {
		r.equal(name, *n, want[name])
		*n = 0
	}
}

func (r *rig) equal(what string, got, want any) {
	r.t.Helper()
	if !reflect.DeepEqual(got, want) {
		r.t.Errorf("%s:\n got %+v\nwant %+v", what, got, want)
	}
}
