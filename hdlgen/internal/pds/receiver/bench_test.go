package receiver_test

import (
	"maps"
	"reflect"
	"slices"
	"testing"

	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
	"github.com/uetnic/uetnic/hdlgen/internal/hdltest"
	"github.com/uetnic/uetnic/hdlgen/internal/pds/receiver"
	"github.com/uetnic/uetnic/hw/abi"
	"github.com/uetnic/uetnic/internal/layout"
	"github.com/uetnic/uetnic/wire"
)

// What every rig's tables hold.
const (
	job           = 0xabcdef
	pid           = 2
	domain        = 3
	key           = 0x1234_5678_9a01
	regionAddress = 0x7fff_ffff_ffff_ff00
	regionLength  = 1 << 40
)

var (
	endpoint = abi.Endpoint{Valid: true, JobID: job, Domain: domain}
	region   = abi.Region{Valid: true, RemoteWrite: true, Endpoint: pid, Key: key, Address: regionAddress, Length: regionLength}
)

// small has the least tables that the core allows.
func small(width int) arch.Params {
	p := arch.Default()
	p.Width, p.PDCs, p.Regions, p.Endpoints, p.Domains = width, 4, 4, 4, 4
	return p
}

// A packet is what the port hands to the receiver.
type packet struct {
	pds     any
	ses     any // nil for none
	payload int
	cut     int // bytes missing at the end

	host, domain                         int
	entropy                              int
	bad, trimmed, lastHop, marked, spilt bool // spilt: the receive buffer had no room
}

func (p packet) request() *wire.Request       { return p.pds.(*wire.Request) }
func (p packet) write() *wire.StandardRequest { return p.ses.(*wire.StandardRequest) }

// with changes a packet.
func (p packet) with(changes ...func(*packet)) packet {
	for _, change := range changes {
		change(&p)
	}
	return p
}

func ar(p *packet)      { p.request().AR = true }
func retx(p *packet)    { p.request().Retx = true }
func badKey(p *packet)  { p.write().MatchBits ^= 1 << 20 }
func marked(p *packet)  { p.marked = true }
func spilt(p *packet)   { p.spilt = true }
func trimmed(p *packet) { p.trimmed, p.ses, p.payload = true, nil, 0 }

func sized(bytes int) func(*packet) {
	return func(p *packet) { p.payload, p.write().RequestLength = bytes, uint32(bytes) }
}

// clearing makes a request say that the first n PSNs of its flow are cleared.
func (f flow) clearing(n int) func(*packet) {
	return func(p *packet) { p.request().ClearPSNOffset = int16(f.psn(n-1) - p.request().PSN) }
}

func ipOf(host int) []byte  { return []byte{10, 0, byte(host >> 8), byte(host)} }
func macOf(host int) []byte { return []byte{2, 0, 0, 0, byte(host >> 8), byte(host)} }

// A flow is an initiator's PDC.
type flow struct {
	host, domain  int
	local, remote uint16 // with no remote number, packets have SYN
	start         uint32
}

func (f flow) psn(n int) uint32 { return f.start + uint32(n) }

// write is the flow's n-th packet: a message of 8 bytes, at an offset of 8n.
func (f flow) write(n int, changes ...func(*packet)) packet {
	return packet{host: f.host, domain: f.domain, entropy: 0xc000 + n&0x3fff, payload: 8,
		pds: &wire.Request{Type: wire.TypeRUDReq, NextHdr: wire.NextStandardRequest, Syn: f.remote == 0, PSN: f.psn(n),
			ClearPSNOffset: int16(max(-n-1, -30000)), SPDCID: f.local, DPDCID: f.remote, PSNOffset: uint16(n & 0xfff)},
		ses: &wire.StandardRequest{Opcode: wire.OpWrite, Rel: true, SOM: true, EOM: true, MessageID: uint16(n), JobID: job,
			PIDOnFEP: pid, MatchBits: key, BufferOffset: 8 * uint64(uint32(n)), RequestLength: 8},
	}.with(changes...)
}

func (f flow) control(kind wire.CtlType, opaque uint16, payload uint32) packet {
	return packet{host: f.host, domain: f.domain, pds: &wire.Control{Type: wire.TypeControl, CtlType: kind, Syn: f.remote == 0,
		ProbeOpaque: opaque, SPDCID: f.local, DPDCID: f.remote, Payload: payload}}
}

func (f flow) probe() packet      { return f.control(wire.CtlProbe, 0xbeef, 0) }
func (f flow) clear(n int) packet { return f.control(wire.CtlClearCommand, 0, f.psn(n-1)) }

// A placement is a write to host memory; the zero one is a discard.
type placement struct {
	address uint64
	length  int
}

func placementOf(n int) placement { return placement{regionAddress + 8*uint64(n), 8} }

// An answer is an ACK with its response, or a NACK.
type answer struct {
	host, domain, entropy int
	ack                   wire.AckCC
	response              wire.Response
	nack                  wire.Nack
}

// timed is something for a later cycle.
type timed struct {
	cycle int
	item  hdltest.Values
}

// A rig is the receiver with models of the port, the receive buffer, DMA and the pool of PDCs.
type rig struct {
	*hdltest.Bench
	t        *testing.T
	p        arch.Params
	settings abi.Settings

	jitter   bool   // random gaps between beats, and delays of arrivals
	dmaTime  int    // cycles from a placement to its status
	holdDMA  bool   // no status comes
	failAt   uint64 // a write to this address fails
	timeSkew uint64

	placements []placement
	answers    []answer
	counts     map[string]*int

	stores, beats, kept, arrivals, placed, free *hdltest.Source
	placementSink, answerSink, replies          *hdltest.Sink
	beatsDue, keptDue, arrivalsDue, placedDue   []timed
	lastBeat, lastArrival                       int
}

func generate(p arch.Params) func(*hdl.Module) {
	return func(m *hdl.Module) {
		out := receiver.New(m, p, receiver.Inputs{
			Settings:  arch.ParseSettings(m, "settings", hdl.Input(m, "settings", hdl.Bits(8*hdl.SizeOf[abi.Settings]()))),
			Stores:    hdl.InputFlow(m, "store", arch.StoreShape()),
			Packets:   arch.Inbound{Beats: hdl.InputFlow(m, "beat", p.BeatShape()), Arrivals: hdl.InputFlow(m, "arrival", p.ArrivalShape())},
			Kept:      hdl.InputFlow(m, "kept", hdl.Bit{}),
			Placed:    hdl.InputStream(m, "placed", arch.Placed[receiver.Pending]{Meta: receiver.PendingShape(p)}),
			FreePDCs:  hdl.InputStream(m, "free", arch.Index(p.PDCs)),
			WorkWaits: hdl.False,
			Now:       hdl.Input(m, "now", hdl.Bits(arch.TimeBits)),
		})
		hdl.OutputStream(m, "placement", out.Placements)
		hdl.OutputStream(m, "answer", out.Answers)
		hdl.OutputFlow(m, "freed", out.FreedPDCs)
		hdl.OutputFlow(m, "reply", out.Replies)
	}
}

func newRig(t *testing.T, p arch.Params, protection abi.Protection) *rig {
	t.Helper()
	b := hdltest.New(t, generate(p))
	r := &rig{Bench: b, t: t, p: p, settings: abi.DefaultSettings(), counts: map[string]*int{},
		stores: b.Source("store"), beats: b.Source("beat"), kept: b.Source("kept"), arrivals: b.Source("arrival"),
		placed: b.Source("placed"), free: b.Source("free"),
		placementSink: b.Sink("placement"), answerSink: b.Sink("answer"), replies: b.Sink("reply")}
	counters := abi.Counters()
	first := slices.IndexFunc(counters, func(c abi.Counter) bool { return c.Name == "pdcs_accepted" })
	last := slices.IndexFunc(counters, func(c abi.Counter) bool { return c.Name == "answers_dropped" })
	for _, c := range counters[first : last+1] {
		r.counts[c.Name] = b.Count(c.Name)
	}
	r.placementSink.OnItem, r.answerSink.OnItem = r.place, r.hear
	b.Each(r.cycle)
	r.free.Gap = 2
	for i := range p.PDCs {
		r.free.Send(hdltest.Values{"": i})
	}
	r.settings.Protection = protection
	r.enable()
	return r
}

// enable does what the driver does after a reset.
func (r *rig) enable() {
	for _, r.settings.Enable = range []bool{false, true} {
		r.Set("settings", hdltest.Values{"": r.encode(&r.settings)})
		r.Step(2)
	}
	r.store(abi.TableEndpoint, pid, &endpoint)
	r.store(abi.TableRegion, key%r.p.Regions, &region)
}

func (r *rig) encode(records ...any) (bytes []byte) {
	for _, record := range records {
		if record != nil {
			part := make([]byte, layout.OfValue(record).Bytes)
			r.must(layout.Encode(part, record))
			bytes = append(bytes, part...)
		}
	}
	return bytes
}

func (r *rig) must(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

func (r *rig) store(table abi.Table, index int, entry any) {
	r.stores.Send(hdltest.Values{"table": table, "index": index, "entry": r.encode(entry)})
	r.Step(16)
}

func (r *rig) cycle() {
	r.Set("now", hdltest.Values{"": uint64(r.Cycle) + r.timeSkew})
	release := func(due *[]timed, to *hdltest.Source) {
		if len(*due) > 0 && (*due)[0].cycle <= r.Cycle {
			to.Send((*due)[0].item)
			*due = (*due)[1:]
		}
	}
	release(&r.beatsDue, r.beats)
	release(&r.keptDue, r.kept)
	release(&r.arrivalsDue, r.arrivals)
	if !r.holdDMA {
		release(&r.placedDue, r.placed)
	}
}

// send schedules packets as close together as the port may give them.
func (r *rig) send(packets ...packet) {
	for _, p := range packets {
		bytes := append(r.encode(p.pds, p.ses), make([]byte, p.payload)...)
		beats := slices.Collect(slices.Chunk(bytes[:len(bytes)-p.cut], r.p.BeatBytes()))
		at := max(r.Cycle, r.lastBeat+max(0, arch.PacketCycles-len(beats)))
		for i, beat := range beats {
			if at++; r.jitter && r.Rand.IntN(8) == 0 {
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
			"from.domain": p.domain, "entropy": p.entropy, "length": len(bytes) - p.cut}})
	}
}

func (r *rig) place(v hdltest.Values) {
	var p placement
	if v.Bool("length") {
		p = placement{v.Uint("address"), v.Int("length")}
	}
	r.placements = append(r.placements, p)
	status := maps.Clone(v)
	delete(status, "length")
	delete(status, "address")
	status["failed"] = p.length > 0 && p.address == r.failAt
	r.placedDue = append(r.placedDue, timed{r.Cycle + r.dmaTime, status})
}

func (r *rig) hear(v hdltest.Values) {
	ip := v.Bytes("departure.to.ip")
	a := answer{host: int(ip[2])<<8 | int(ip[3]), domain: v.Int("departure.to.domain"), entropy: v.Int("departure.entropy")}
	if !slices.Equal(v.Bytes("departure.to.mac")[:6], macOf(a.host)) || !v.Bool("departure.control") || v.Bool("departure.resend") {
		r.t.Errorf("an answer departs as %v", v)
	}
	bytes := v.Bytes("bytes")[:v.Int("departure.length")]
	switch len(bytes) {
	case 16:
		r.must(layout.Decode(bytes, &a.nack))
	case 32:
		r.must(layout.Decode(bytes, &a.ack))
	default:
		r.must(layout.Decode(bytes, &a.ack))
		r.must(layout.Decode(bytes[32:], &a.response))
	}
	r.answers = append(r.answers, a)
}

// run sends packets, waits until the receiver has been idle for a while, and returns what it did since the last run.
func (r *rig) run(packets ...packet) (placements []placement, answers []answer) {
	r.t.Helper()
	r.send(packets...)
	quiet := 0
	r.Until(1<<20, "the receiver to fall idle", func() bool {
		if quiet++; len(r.arrivalsDue) > 0 || len(r.placedDue) > 0 && !r.holdDMA || r.placed.Waiting() > 0 || r.Get("busy").Bool("") {
			quiet = 0
		}
		return quiet > 10
	})
	placements, answers, r.placements, r.answers = r.placements, r.answers, nil, nil
	return placements, answers
}

// ask sends a packet that must get one answer and that placement.
func (r *rig) ask(p packet, want placement) answer {
	r.t.Helper()
	placements, answers := r.run(p)
	if len(answers) != 1 || !p.spilt && !slices.Equal(placements, []placement{want}) || p.spilt && len(placements) > 0 {
		r.t.Fatalf("got the placements %x and answers %+v; want %x and one answer", placements, answers, want)
	}
	return answers[0]
}

// ignore sends a packet that must be discarded without an answer.
func (r *rig) ignore(p packet) {
	r.t.Helper()
	if placements, answers := r.run(p); len(answers) > 0 || !slices.Equal(placements, []placement{{}}) {
		r.t.Errorf("got the placements %x and answers %+v; want one discard", placements, answers)
	}
}

// nack sends a request that must be discarded with that NACK, and returns the NACK's payload.
func (r *rig) nack(p packet, code wire.NackCode, spdcid uint16) uint32 {
	r.t.Helper()
	got, request := r.ask(p, placement{}), p.request()
	want := wire.Nack{Type: wire.TypeNack, M: p.marked, Retx: request.Retx, NackCode: code, NackPSN: request.PSN,
		SPDCID: spdcid, DPDCID: request.SPDCID}
	if code == wire.NackNewStartPSN {
		want.Payload = got.nack.Payload
	}
	r.equal("the NACK", got.nack, want)
	r.equal("its host and entropy", [2]int{got.host, got.entropy}, [2]int{p.host, p.entropy})
	return got.nack.Payload
}

// open opens a PDC with the flow's packet 0.
func (r *rig) open(f flow) flow {
	r.t.Helper()
	if r.settings.Protection == abi.ProtectTSS {
		f.start = r.nack(f.write(0), wire.NackNewStartPSN, 0)
	}
	f.remote = r.ask(f.write(0), placementOf(0)).ack.SPDCID
	return f
}

// covers checks that a probe finds the flow's first n packets acknowledged, and no more.
func (r *rig) covers(f flow, n int) {
	r.t.Helper()
	r.equal("packets under CACK_PSN", int(r.ask(f.probe(), placement{}).ack.CackPSN+1-f.start), n)
}

// counted checks all the counters but those of answers sent, and clears them.
func (r *rig) counted(want map[string]int) {
	r.t.Helper()
	for name, n := range r.counts {
		if _, asked := want[name]; asked || name != "acks_sent" && name != "nacks_sent" {
			r.equal(name, *n, want[name])
		}
		*n = 0
	}
}

func (r *rig) equal(what string, got, want any) {
	r.t.Helper()
	if !reflect.DeepEqual(got, want) {
		r.t.Errorf("%s:\n got %+v\nwant %+v", what, got, want)
	}
}
