package responder

import (
	"bytes"
	"encoding/binary"
	"maps"
	"testing"

	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hw/abi"
	"github.com/uetnic/uetnic/internal/layout"
	"github.com/uetnic/uetnic/wire"
)

// An origin is a Sender.
type origin struct {
	known, marked, retx bool
	pdc, domain, waited int
	mode                abi.Mode
	ip                  [16]byte
	mac                 uint64
	entropy, peerPDC    uint16
	psn                 uint32
}

func (o origin) into(v values, prefix string) values {
	for field, x := range (values{"known": o.known, "index": o.pdc, "envelope.from.mac": o.mac, "envelope.from.ip": o.ip[:],
		"envelope.from.domain": o.domain, "envelope.mode": o.mode, "envelope.entropy": o.entropy, "envelope.peer_pdc": o.peerPDC,
		"envelope.marked": o.marked, "envelope.retx": o.retx, "envelope.arrived": (now - o.waited) & (1<<StampBits - 1), "envelope.psn": o.psn}) {
		v[prefix+field] = x
	}
	return v
}

func (o origin) leaves(control bool, content []byte) values {
	return values{"to.mac": o.mac, "to.ip": o.ip[:], "to.domain": o.domain, "entropy": o.entropy, "control": control, "resend": false,
		"length": len(content), "bytes": content}
}

func (o origin) nack(code wire.NackCode, probe bool, payload uint32) values {
	n := wire.Nack{Type: wire.TypeNack, M: o.marked, Retx: o.retx, NT: o.mode == abi.ModeRUDI, NackCode: code, Payload: payload}
	if !probe {
		n.NackPSN = o.psn
	}
	if !n.NT {
		n.DPDCID = o.peerPDC
	}
	if !n.NT && o.known {
		n.SPDCID = uint16(o.pdc + 1)
	}
	return o.leaves(true, encode(n))
}

// A packet is a Pending, and what DMA will do to it.
type packet struct {
	origin
	dead, opens, failed, tells                                       bool
	writes, carries, posts, defers, reads, atomic, fetches, delivers bool
	due, probe, bare, homeward, stores, replays, refused, holding    bool
	small, wide                                                      bool
	code                                                             wire.ReturnCode
	watcher, endpoint, length                                        int
	life                                                             uint16
	job, start, covered, gapFree, rcvd                               uint32
	address, sack, old                                               uint64
	header                                                           abi.Event // the fields of the Summary
}

func (k packet) values() values {
	h := k.header
	v := values{"failed": k.failed && !k.atomic}
	for field, x := range k.into(values{"live": !k.dead, "opens": k.opens, "code": k.code, "tells": k.tells, "watcher": k.watcher,
		"endpoint": k.endpoint, "life": k.life, "start": k.start, "length": k.length, "address": k.address,
		"permit.region": k.watcher, "permit.edition": k.rcvd, "atomic.opcode": k.code % 32, "atomic.wide": k.wide,
		"action.writes": k.writes, "action.carries": k.carries, "action.posts": k.posts, "action.defers": k.defers,
		"action.reads": k.reads, "action.atomic": k.atomic, "action.fetches": k.fetches, "action.delivers": k.delivers,
		"summary.opcode": h.Opcode, "summary.first": h.First, "summary.last": h.Last, "summary.has_data": h.HasData, "summary.small": k.small,
		"summary.message_id": h.MessageID, "summary.job_id": k.job, "summary.initiator": h.Initiator, "summary.request_length": h.RequestLength,
		"summary.buffer_offset": h.BufferOffset, "summary.match_bits": h.MatchBits, "summary.header_data": h.HeaderData,
		"ack.due": k.due, "ack.probe": k.probe, "ack.bare": k.bare, "ack.homeward": k.homeward, "ack.stores": k.stores,
		"ack.replays": k.replays, "ack.refused": k.refused, "ack.snapshot.covered": k.covered, "ack.snapshot.holding": k.holding,
		"ack.snapshot.gap_free": k.gapFree, "ack.snapshot.rcvd_bytes": k.rcvd, "ack.snapshot.sack": k.sack}, "from.") {
		v["meta."+field] = x
	}
	return v
}

// memory is the host's.
func memory(address uint64, n int) []byte {
	b := make([]byte, n)
	for i := range b {
		b[i] = byte((address+uint64(i))%251 + 1)
	}
	return b
}

func unreadable(address uint64) bool { return address%8 == 7 }

func encode(records ...any) []byte {
	var all []byte
	for _, record := range records {
		b := make([]byte, abi.EventBytes)
		if err := layout.Encode(b, record); err != nil {
			panic(err)
		}
		all = append(all, b[:sizes(record)]...)
	}
	return all
}

func sizes(record any) int {
	switch record.(type) {
	case wire.RUDI:
		return 8
	case wire.Response, wire.SmallResponseWithData:
		return 12
	case wire.Nack, wire.Control:
		return 16
	case wire.ResponseWithData:
		return 20
	case wire.AckCC:
		return 32
	}
	return abi.EventBytes
}

type inbox struct {
	abi.Endpoint
	written int
}

// A model works out what each packet should cause.
type model struct {
	p           arch.Params
	rings       []inbox
	broken      map[int]bool
	guaranteed  map[[2]int]packet
	results     []values // of the atomics
	wantsClose  bool
	failedNotes int
	want        struct{ answers, nacks, credits, atomics, notes, duties, deliveries, packets []values }
}

func newModel(p arch.Params) *model {
	return &model{p: p, rings: make([]inbox, p.Endpoints), broken: map[int]bool{}, guaranteed: map[[2]int]packet{}}
}

func (m *model) expect(k packet) {
	if k.dead {
		return
	}
	var late, breaks bool
	if k.known && k.mode <= abi.ModeROD && !k.homeward {
		late, breaks = m.broken[k.pdc] && !k.opens, k.failed && !k.fetches
		m.broken[k.pdc] = late || breaks
	}
	if k.atomic {
		m.results = append(m.results, values{"failed": k.failed, "old": k.old})
		m.want.atomics = append(m.want.atomics, values{"kind.opcode": k.code % 32, "kind.wide": k.wide, "address": k.address,
			"compare": k.header.MatchBits, "operand": k.header.HeaderData})
	}
	if k.stores {
		m.guaranteed[[2]int{k.pdc, int(k.psn % 16)}] = k
	}
	if breaks || late && k.due {
		m.want.answers = append(m.want.answers, k.nack(wire.NackUnexpEvent, k.probe, 0))
	} else if k.due {
		m.want.answers = append(m.want.answers, k.leaves(true, m.answer(k)))
	}
	m.events(k, late)
	m.read(k)
}

func (m *model) answer(k packet) []byte {
	first := k
	if k.replays {
		first = m.guaranteed[[2]int{k.pdc, int(k.psn % 16)}]
	}
	next, response := wire.NextResponse, wire.Response{Opcode: wire.OpResponse, ReturnCode: wire.RCOK, MessageID: k.header.MessageID, JobID: k.job}
	switch {
	case first.refused:
		response.ReturnCode = first.code
	case first.failed:
		response.ReturnCode = wire.RCHostUnsuccessCmpl
	case !first.defers:
		response.Opcode, response.ModifiedLength = wire.OpDefaultResponse, k.header.RequestLength
	}
	rest := encode(response)
	switch {
	case k.mode == abi.ModeRUDI:
		return append(encode(wire.RUDI{Type: wire.TypeRUDIResp, NextHdr: next, M: k.marked, Retx: k.retx, PktID: k.psn}), rest...)
	case k.bare:
		next, rest = wire.NextNone, nil
	case first.fetches && !first.failed:
		old := binary.BigEndian.AppendUint64(nil, first.old)
		if !first.wide {
			old = old[4:]
		}
		next, rest = k.withData(wire.RCOK, 0, uint32(len(old)), old)
	}
	cack := k.covered - 1
	ack := wire.AckCC{Type: wire.TypeAckCC, NextHdr: next, M: k.marked, Retx: k.retx, P: k.probe, AckPSNOffset: int16(k.psn - cack), CackPSN: cack,
		SPDCID: uint16(k.pdc + 1), DPDCID: k.peerPDC, MPR: 8, SackPSNOffset: int16(k.gapFree&^7 - cack), SackBitmap: k.sack, RcvdBytes: k.rcvd, OOOCount: 0xffff}
	if k.probe {
		ack.AckPSNOffset = int16(k.psn)
	}
	if units := k.waited * 4 / 128; units < 1<<16 {
		ack.ServiceTime = uint16(units)
	}
	if k.holding {
		ack.Req = wire.ReqClear
	} else if m.wantsClose && !k.homeward && !k.bare {
		ack.Req, m.wantsClose = wire.ReqClose, false
	}
	return append(encode(ack), rest...)
}

func (k packet) withData(code wire.ReturnCode, offset, total uint32, data []byte) (wire.NextHdr, []byte) {
	n, id := uint16(len(data)), k.header.MessageID
	if k.small {
		return wire.NextSmallResponseWithData, append(encode(wire.SmallResponseWithData{Opcode: wire.OpResponseWithData, ReturnCode: code,
			PayloadLength: n, JobID: k.job, OriginalRequestPSN: k.psn}), data...)
	}
	return wire.NextResponseWithData, append(encode(wire.ResponseWithData{Opcode: wire.OpResponseWithData, ReturnCode: code, ResponseMessageID: id,
		JobID: k.job, ReadRequestMessageID: id, PayloadLength: n, ModifiedLength: total, MessageOffset: offset}), data...)
}

func (m *model) events(k packet, late bool) {
	post := func(endpoint int, e abi.Event) {
		if e.Datagram = k.mode == abi.ModeUUD; !e.Datagram {
			e.PSN, e.Gap, e.PDC, e.Life = k.psn, int16(k.gapFree-k.psn), uint16(k.pdc), k.life
		}
		if late {
			e.Gap = -1024
		}
		if r := &m.rings[endpoint]; r.Valid {
			size := 1 << r.EventsLog2
			e.Phase = r.written/size%2 == 0
			m.want.notes = append(m.want.notes, values{"address": r.Events + uint64(64*(r.written%size)), "length": 64, "bytes": encode(e)})
			r.written++
		}
	}
	lost := late || k.failed && !k.fetches
	if k.posts {
		e := k.header
		if e.Source, e.Deferred, e.Kind = k.ip, k.defers, abi.EventPlaced; k.carries || k.defers {
			e.Kind = abi.EventPacket
		}
		if lost {
			e = abi.Event{Kind: abi.EventFailed}
		}
		if k.carries {
			e.Payload = uint16(k.length)
		}
		post(k.endpoint, e)
	}
	if k.tells && (lost || k.refused) {
		post(k.watcher, abi.Event{Kind: abi.EventFailed})
	} else if k.tells {
		post(k.watcher, abi.Event{Kind: abi.EventProgress})
	}
}

func (m *model) read(k packet) {
	h := k.header
	switch {
	case k.delivers:
		d := values{"pdc": k.pdc, "request": h.MessageID, "result.outcome": abi.OutcomeOK, "result.code": 0}
		if !k.writes {
			maps.Copy(d, values{"result.outcome": abi.OutcomeRefused, "result.code": k.code})
		} else if k.failed {
			d["result.outcome"] = abi.OutcomeDMA
		}
		m.want.deliveries = append(m.want.deliveries, d)
	case k.reads && k.mode == abi.ModeRUDI:
		code, data := wire.RCOK, memory(k.address, k.length)
		if unreadable(k.address) {
			code, data = wire.RCHostUnsuccessCmpl, make([]byte, k.length)
		}
		next, rest := k.withData(code, uint32(h.HeaderData), h.RequestLength, data)
		m.want.packets = append(m.want.packets, k.leaves(false,
			append(encode(wire.RUDI{Type: wire.TypeRUDIResp, NextHdr: next, M: k.marked, Retx: k.retx, PktID: k.psn}), rest...)))
	case k.reads:
		request := uint32(h.MessageID)
		if k.small {
			request = k.psn
		}
		m.want.duties = append(m.want.duties, values{"pdc": k.pdc, "ordered": k.mode == abi.ModeROD, "peer.mac": k.mac, "peer.ip": k.ip[:],
			"peer.domain": k.domain, "remote": k.peerPDC, "start": k.start, "length": k.length, "address": k.address,
			"permit.region": k.watcher, "permit.edition": k.rcvd, "response.small": k.small, "response.job_id": k.job,
			"response.request": request, "response.offset": uint32(h.HeaderData), "response.total": h.RequestLength})
	}
}

// compare checks the fields that each wanted item has.
func compare(t *testing.T, what string, got, want []values) {
	t.Helper()
	for i := range min(len(got), len(want)) {
		for field := range want[i] {
			if g, w := got[i].Bytes(field), want[i].Bytes(field); !bytes.Equal(bytes.TrimRight(g, "\x00"), bytes.TrimRight(w, "\x00")) {
				t.Errorf("%s %d has %s\n%x, want\n%x", what, i, field, g, w)
				return
			}
		}
	}
	if len(got) != len(want) {
		t.Errorf("%s: got %d, want %d", what, len(got), len(want))
	}
}

// checkAnswers takes NACKs from admission apart from the rest, since they may overtake.
func (r *rig) checkAnswers() {
	r.t.Helper()
	var answers, refusals, credits []values
	nacks := 0
	for _, a := range r.answers.Items {
		v := values{"bytes": a.Bytes("bytes")[:a.Int("departure.length")]}
		for _, field := range []string{"to.mac", "to.ip", "to.domain", "entropy", "control", "resend", "length"} {
			v[field] = a["departure."+field]
		}
		var n wire.Nack
		if err := layout.Decode(a.Bytes("bytes"), &n); err != nil {
			r.t.Fatal(err)
		}
		if n.Type == wire.TypeNack {
			nacks++
		}
		switch {
		case n.Type == wire.TypeControl:
			credits = append(credits, v)
		case n.Type == wire.TypeNack && n.NackCode != wire.NackUnexpEvent:
			refusals = append(refusals, v)
		default:
			answers = append(answers, v)
		}
	}
	compare(r.t, "answer", answers, r.want.answers)
	compare(r.t, "NACK", refusals, r.want.nacks)
	r.count("nacks_sent", nacks)
	compare(r.t, "Credit", credits, r.want.credits)
	r.count("credits_sent", len(credits))
	r.count("acks_sent", len(r.answers.Items)-nacks-len(credits))
}

func (r *rig) checkPackets() {
	r.t.Helper()
	var packets []values
	var content []byte
	for _, beat := range r.beats.Items {
		if content = append(content, beat.Bytes("data")...); !beat.Bool("last") {
			continue
		}
		p := maps.Clone(r.leaving.Items[len(packets)])
		if spare := len(content) - p.Int("length"); spare < 0 || spare >= r.p.BeatBytes() {
			r.t.Fatalf("packet %d of %d bytes has beats for %d", len(packets), p.Int("length"), len(content))
		}
		p["bytes"], content = content[:p.Int("length")], nil
		packets = append(packets, p)
	}
	compare(r.t, "RUDI data", packets, r.want.packets)
}
