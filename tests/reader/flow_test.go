package reader

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"net/netip"
)

// A flow follows one PDC through a capture. The capture shows what was sent but
// not what arrived, so a reply is held only to what had been sent before it.
type flow struct {
	problems []error
	number   int // of the frame in hand, from 1

	latest map[netip.Addr]*packet
	sealed map[sealing]bool

	opener    *packet // the first request
	start     uint32  // its start PSN
	targetPDC uint64  // 0 until the target has named it
	window    uint32  // 0 until the target has named it
	cack      uint32
	rcvdBytes uint64
	requests  map[uint32]*request
	offered   map[uint32]bool // start PSNs
	probes    map[uint64]bool
	messages  map[uint64]*message // the latest under each message_id
	all       []*message

	resends      int // of packets with data
	nacks, sacks int
}

type sealing struct {
	keyHex string
	nonce  [12]byte
}

type request struct {
	*packet       // as first sent
	message       *message
	resent, acked bool
}

// follow checks a capture's packets against each other and returns the file they carry.
func follow(packets []*packet) (*flow, []byte, error) {
	f := &flow{
		latest: map[netip.Addr]*packet{}, sealed: map[sealing]bool{}, offered: map[uint32]bool{},
		requests: map[uint32]*request{}, probes: map[uint64]bool{}, messages: map[uint64]*message{},
	}
	for i, p := range packets {
		f.number = i + 1
		f.link(p)
		switch kind := p.pds["type"]; {
		case kind == typeRUD:
			f.request(p)
		case f.opener == nil:
			f.failf("a packet of type %x precedes every request", kind)
		case kind == typeControl:
			f.control(p)
		case kind == typeNACK:
			f.nack(p)
		default:
			f.ack(p)
		}
	}
	for i := range uint32(len(f.requests)) {
		r := f.requests[f.start+i]
		f.check(r != nil && r.acked, "PSN %d was skipped or never acknowledged", f.start+i)
	}
	file := f.rebuild()
	return f, file, errors.Join(f.problems...)
}

func (f *flow) failf(format string, args ...any) {
	f.problems = append(f.problems, fmt.Errorf("frame %d: %s", f.number, fmt.Sprintf(format, args...)))
}

func (f *flow) check(ok bool, format string, args ...any) bool {
	if !ok {
		f.failf(format, args...)
	}
	return ok
}

func (f *flow) equal(what string, got, want uint64) {
	f.check(got == want, "%s is %d, want %d", what, got, want)
}

// before compares PSNs modulo 2^32.
func before(a, b uint32) bool { return int32(a-b) < 0 }

// link checks what holds for every packet: class, timing and a fresh nonce.
func (f *flow) link(p *packet) {
	if p.pds["type"] == typeRUD {
		f.equal("DSCP of data", p.dscp, dscpData)
		f.check(p.ecn == 1 || p.ecn == 2, "ECN of data is %d, want ECT", p.ecn)
	} else {
		f.equal("DSCP of control", p.dscp, dscpControl)
		f.equal("ECN of control", p.ecn, 0)
	}
	if last := f.latest[p.src]; last != nil {
		f.check(p.ns >= last.ns+last.wireNS(), "overlaps a frame of %d ns that began %d ns earlier", last.wireNS(), p.ns-last.ns)
		f.check(p.tss == nil || p.tss["tsc"] > last.tss["tsc"], "TSC %d follows %d", p.tss["tsc"], last.tss["tsc"])
	}
	f.latest[p.src] = p
	if p.tss != nil {
		s := sealing{p.keyHex, p.nonce}
		f.check(!f.sealed[s], "nonce %x is used twice with one key", p.nonce)
		f.sealed[s] = true
	}
}

// fromInitiator checks the addressing of a request or control packet.
func (f *flow) fromInitiator(p *packet) {
	f.check(p.src == f.opener.src && p.dst == f.opener.dst, "sent from %v to %v", p.src, p.dst)
	f.check(p.pds["spdcid"] != 0, "spdcid is 0")
	f.equal("spdcid", p.pds["spdcid"], f.opener.pds["spdcid"])
	if p.pds["syn"] == 1 {
		f.equal("pdc_info", p.pds["dpdcid"]>>12, 0)
		f.equal("psn_offset", p.pds["dpdcid"]&0xfff, uint64(uint32(p.pds["psn"])-f.start))
	} else if f.check(f.targetPDC != 0, "syn is clear before any reply") {
		f.equal("dpdcid", p.pds["dpdcid"], f.targetPDC)
	}
}

func (f *flow) request(p *packet) {
	psn := uint32(p.pds["psn"])
	if f.opener == nil {
		f.opener, f.start, f.cack = p, psn, psn-1
	}
	if start := psn - uint32(p.pds["dpdcid"]&0xfff); p.pds["syn"] == 1 && f.offered[start] {
		f.restart(start)
	}
	f.fromInitiator(p)
	cleared := p.pds.offsetFrom("psn", "clear_psn_offset")
	f.check(before(cleared, psn), "CLEAR_PSN %d is not below PSN %d", cleared, psn)
	f.clear(cleared)
	f.check(f.window == 0 || !before(f.cack+f.window, psn), "PSN %d is beyond the window of %d after %d", psn, f.window, f.cack)

	if r := f.requests[psn]; r != nil {
		f.equal("retx of a resend", p.pds["retx"], 1)
		f.check(maps.Equal(p.ses, r.ses) && bytes.Equal(p.payload, r.payload), "the resend of PSN %d differs from the original", psn)
		r.resent = true
		if len(p.payload) > 0 {
			f.resends++
		}
		return
	}
	f.equal("retx of a new PSN", p.pds["retx"], 0)
	f.requests[psn] = &request{packet: p, message: f.write(p)}
}

// clear checks that the initiator clears only what the target has acknowledged.
func (f *flow) clear(through uint32) {
	for psn := f.start; !before(through, psn); psn++ {
		if r := f.requests[psn]; !f.check(r != nil && r.acked, "CLEAR_PSN %d covers unacknowledged PSN %d", through, psn) {
			return
		}
	}
}

func (f *flow) control(p *packet) {
	const ackRequest, clearCommand, probe = 1, 2, 6
	f.fromInitiator(p)
	switch ctl := p.pds["next_hdr"]; ctl {
	case ackRequest:
		f.equal("ar of an ACK request", p.pds["ar"], 1)
		f.equal("probe_opaque of an ACK request", p.pds["probe_opaque"], 0)
		f.sentBefore(p, "the ACK request", uint32(p.pds["psn"]))
	case clearCommand:
		f.equal("psn, ar or probe_opaque of a clear", p.pds["psn"]|p.pds["ar"]|p.pds["probe_opaque"], 0)
		f.clear(uint32(p.pds["payload"]))
	case probe:
		f.equal("psn of a probe", p.pds["psn"], 0)
		f.equal("ar of a probe", p.pds["ar"], 1)
		f.probes[p.pds["probe_opaque"]] = true
	default:
		f.failf("ctl_type %d has no part in a write", ctl)
	}
}

// sentBefore returns the request that p names, or nil if it had not been sent.
func (f *flow) sentBefore(p *packet, what string, psn uint32) *request {
	r := f.requests[psn]
	if !f.check(r != nil && r.ns < p.ns, "%s names unsent PSN %d", what, psn) {
		return nil
	}
	return r
}

// fromTarget checks the addressing of an ACK or NACK.
func (f *flow) fromTarget(p *packet) {
	f.check(p.src == f.opener.dst && p.dst == f.opener.src, "sent from %v to %v", p.src, p.dst)
	f.equal("dpdcid of a reply", p.pds["dpdcid"], f.opener.pds["spdcid"])
	f.equal("m, on a link that marks nothing,", p.pds["m"], 0)
	if id := p.pds["spdcid"]; id != 0 {
		f.check(f.targetPDC == 0 || id == f.targetPDC, "spdcid changes from %d to %d", f.targetPDC, id)
		f.targetPDC = id
	}
}

// cause returns the request that a reply answers, or nil.
func (f *flow) cause(p *packet, psn uint32) *request {
	r := f.sentBefore(p, "the reply", psn)
	if r != nil {
		f.check(p.pds["retx"] == 0 || r.resent, "retx is echoed, but PSN %d was sent once", psn)
	}
	return r
}

func (f *flow) nack(p *packet) {
	const trimmed, trimmedLastHop, notReceived, newStartPSN = 0x01, 0x02, 0x12, 0x17
	f.fromTarget(p)
	f.cause(p, uint32(p.pds["nack_psn"]))
	switch code := p.pds["nack_code"]; code {
	case newStartPSN:
		f.renumber(uint32(p.pds["payload"]))
	case trimmed, trimmedLastHop, notReceived:
		f.equal("the NACK's payload", p.pds["payload"], 0)
		f.nacks++
	default:
		f.failf("no fault explains NACK code %02x", code)
	}
}

// renumber notes a start PSN that the target demands. The NACK may be lost, so
// it takes effect with the first request that uses it.
func (f *flow) renumber(start uint32) {
	f.check(f.cack == f.start-1, "a new start PSN follows an acknowledgement")
	f.offered[start] = true
}

// restart moves the requests sent so far to a new start PSN.
func (f *flow) restart(start uint32) {
	moved := map[uint32]*request{}
	for psn, r := range f.requests {
		moved[psn-f.start+start] = r
	}
	f.requests, f.start, f.cack = moved, start, start-1
	clear(f.offered)
}

func (f *flow) ack(p *packet) {
	f.fromTarget(p)
	f.check(p.pds["spdcid"] != 0, "spdcid is 0")
	f.check(p.pds["req"] != 3, "req has its reserved value")
	cack := uint32(p.pds["cack_psn"])
	f.check(!before(cack, f.cack), "cack_psn falls from %d to %d", f.cack, cack)
	for before(f.cack, cack) && f.acknowledge(p, "cack_psn", f.cack+1) {
		f.cack++
	}
	if p.pds["p"] == 1 {
		f.check(f.probes[p.pds["ack_psn_offset"]], "no probe had the tag %d", p.pds["ack_psn_offset"])
	} else if r := f.cause(p, p.pds.offsetFrom("cack_psn", "ack_psn_offset")); r != nil {
		r.acked = true
		served := int64(p.pds["service_time"]) * 128
		f.check(served <= p.ns-r.ns, "service_time is %d ns, for a request sent %d ns ago", served, p.ns-r.ns)
		if p.ses != nil {
			f.response(p.ses, r)
		}
	}
	if p.pds["type"] == typeACKCC {
		f.ackCC(p)
	}
}

func (f *flow) acknowledge(p *packet, what string, psn uint32) bool {
	r := f.sentBefore(p, what, psn)
	if r != nil {
		r.acked = true
	}
	return r != nil
}

func (f *flow) ackCC(p *packet) {
	f.window = uint32(p.pds["mpr"]) * 128
	f.check(f.window > 0, "mpr is 0")
	base := p.pds.offsetFrom("cack_psn", "sack_psn_offset")
	for i := range uint32(64) {
		if psn := base + i; p.pds["sack_bitmap"]>>i&1 == 1 && before(f.cack, psn) {
			f.acknowledge(p, "sack_bitmap", psn)
			f.sacks++
		}
	}

	// The format does not say which headers rcvd_bytes counts, so it lies
	// between the payload acknowledged and all that the requests put on the link.
	var least, most, beyond uint64
	for psn, r := range f.requests {
		most += uint64(r.wireBytes())
		if r.acked {
			least += uint64(len(r.payload))
		}
		if before(f.cack, psn) {
			beyond++
		}
	}
	got := p.pds["rcvd_bytes"]
	least, most = max(least/256, f.rcvdBytes), (most+255)/256
	f.check(least <= got && got <= most, "rcvd_bytes is %d, want %d to %d", got, least, most)
	f.rcvdBytes = got
	ooo := p.pds["ooo_count"]
	f.check(ooo == 0xffff || ooo <= beyond, "ooo_count is %d, with %d packets sent beyond cack_psn", ooo, beyond)
}
