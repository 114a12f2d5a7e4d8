package receiver_test

import (
	"github.com/uetnic/uetnic/hw/abi"
	"github.com/uetnic/uetnic/wire"
)

// What every rig's tables hold. Two endpoints are open, each with a region; a third region serves one message.
const (
	job           = 0xabcdef
	pid, otherPID = 2, 1
	domain        = 3
	mtu           = 1024
	key           = 0x1234_5678_9a01 | abi.KeyIdempotent
	otherKey      = key + 1
	onceKey       = 0x1234_5678_9a03
	regionAddress = 0x7fff_ffff_ffff_ff00
	readAddress   = 0x5000_0000
	readLength    = 4 * mtu
)

func payloadsOf(endpoint int) uint64 { return uint64(endpoint)<<32 - 128 }

// A packet is what the port hands to the receiver.
type packet struct {
	pds, ses, extension any // nil for none
	payload             int
	cut                 int  // bytes missing at the end
	cc                  bool // the request goes in its CC form, with this target
	target              uint32

	host, domain                         int
	entropy                              int
	bad, trimmed, lastHop, marked, spilt bool // spilt: the receive buffer had no room
}

func (p packet) request() *wire.Request        { return p.pds.(*wire.Request) }
func (p packet) header() *wire.StandardRequest { return p.ses.(*wire.StandardRequest) }

// onWire is the PDS header that is sent.
func (p packet) onWire() any {
	if !p.cc {
		return p.pds
	}
	h := p.request()
	kind := map[wire.PDSType]wire.PDSType{wire.TypeRUDReq: wire.TypeRUDCCReq, wire.TypeRODReq: wire.TypeRODCCReq}[h.Type]
	return &wire.RequestCC{Type: kind, NextHdr: h.NextHdr, Retx: h.Retx, AR: h.AR, Syn: h.Syn, ClearPSNOffset: h.ClearPSNOffset, PSN: h.PSN,
		SPDCID: h.SPDCID, DPDCID: h.DPDCID, PSNOffset: h.PSNOffset, CCCID: 0xa5, CreditTarget: p.target}
}

type change = func(*packet)

func (p packet) with(changes ...change) packet {
	for _, change := range changes {
		change(&p)
	}
	return p
}

func ar(p *packet)      { p.request().AR = true }
func retx(p *packet)    { p.request().Retx = true }
func badKey(p *packet)  { p.header().MatchBits ^= 1 << 20 }
func once(p *packet)    { p.header().MatchBits = onceKey }
func aborted(p *packet) { p.header().IE = true }
func marked(p *packet)  { p.marked = true }
func spilt(p *packet)   { p.spilt = true }
func trimmed(p *packet) { p.trimmed, p.ses, p.extension, p.payload = true, nil, nil, 0 }
func send(p *packet)    { p.header().Opcode = wire.OpSend }
func read(p *packet)    { p.header().Opcode, p.payload = wire.OpRead, 0 }

func immediate(p *packet) { p.header().HD = p.header().SOM }

func elsewhere(p *packet) { p.header().PIDOnFEP, p.header().MatchBits = otherPID, otherKey }

func deferrable(p *packet) { p.header().Opcode, p.header().BufferOffset = wire.OpDeferrableSend, 0 }

func fetchAdd(p *packet) {
	p.header().Opcode = wire.OpFetchingAtomic
	p.extension = &wire.AtomicExtension{AtomicOpcode: wire.AtomicSum, AtomicDatatype: wire.DatatypeUint64}
}

func wanting(target uint32) change { return func(p *packet) { p.cc, p.target = true, target } }

func sized(bytes int) change {
	return func(p *packet) { p.payload, p.header().RequestLength = bytes, uint32(bytes) }
}

// part makes a packet the i-th of a message of n full ones.
func part(i, n int) change {
	return func(p *packet) {
		h := p.header()
		p.payload, h.RequestLength, h.SOM, h.EOM = mtu, uint32(n*mtu), i == 0, i == n-1
		h.BufferOffset, h.PayloadLength, h.MessageOffset = 0, mtu, uint32(i*mtu)
	}
}

func rudi(p *packet) {
	p.pds = &wire.RUDI{Type: wire.TypeRUDIReq, NextHdr: p.request().NextHdr, PktID: p.request().PSN}
}

func datagram(p *packet) {
	p.pds, p.header().Opcode = &wire.UUD{Type: wire.TypeUUDReq, NextHdr: wire.NextStandardRequest}, wire.OpDatagramSend
}

func ipOf(host int) []byte  { return []byte{10, 0, byte(host >> 8), byte(host)} }
func macOf(host int) []byte { return []byte{2, 0, 0, 0, byte(host >> 8), byte(host)} }

// A flow is one direction of a PDC.
type flow struct {
	host, domain  int
	local, remote uint16 // with no remote number, packets have SYN
	start         uint32
	mode          abi.Mode
}

// peer's PSNs wrap at its packet 11.
var peer = flow{host: 7, domain: domain, local: 9, start: 0xffff_fff5}

func (f flow) psn(n int) uint32 { return f.start + uint32(n) }

func (f flow) in(mode abi.Mode) flow {
	f.mode = mode
	return f
}

// clearing makes a request say that the first n PSNs of its flow are cleared.
func (f flow) clearing(n int) change {
	return func(p *packet) { p.request().ClearPSNOffset = int16(f.psn(n-1) - p.request().PSN) }
}

// write is the flow's n-th packet: a message of 8 bytes, at an offset of 8n.
func (f flow) write(n int, changes ...change) packet {
	kind := map[abi.Mode]wire.PDSType{abi.ModeRUD: wire.TypeRUDReq, abi.ModeROD: wire.TypeRODReq}[f.mode]
	return packet{host: f.host, domain: f.domain, entropy: 0xc000 + n&0x3fff, payload: 8,
		pds: &wire.Request{Type: kind, NextHdr: wire.NextStandardRequest, Syn: f.remote == 0, PSN: f.psn(n),
			ClearPSNOffset: int16(max(-n-1, -30000)), SPDCID: f.local, DPDCID: f.remote, PSNOffset: uint16(n & 0xfff)},
		ses: &wire.StandardRequest{Opcode: wire.OpWrite, Rel: true, SOM: true, EOM: true, MessageID: uint16(n), JobID: job,
			PIDOnFEP: pid, MatchBits: key, BufferOffset: 8 * uint64(uint32(n)), RequestLength: 8},
	}.with(changes...)
}

// writes is the flow's packets from first up to end.
func (f flow) writes(first, end int, changes ...change) (packets []packet) {
	for n := first; n < end; n++ {
		packets = append(packets, f.write(n, changes...))
	}
	return packets
}

// data is the n-th packet on a PDC of the card's own. It answers the read whose message ID is that PDC's number modulo 8.
func (f flow) data(n int, changes ...change) packet {
	p := f.write(n)
	p.request().NextHdr, p.payload = wire.NextResponseWithData, mtu
	p.ses = &wire.ResponseWithData{Opcode: wire.OpResponseWithData, ReturnCode: wire.RCOK, ReadRequestMessageID: (f.remote-1)%8 + 1,
		PayloadLength: mtu, ModifiedLength: readLength, MessageOffset: uint32(n & 3 * mtu)}
	if f.mode == abi.ModeRUDI {
		p.pds = &wire.RUDI{Type: wire.TypeRUDIResp, NextHdr: wire.NextResponseWithData, PktID: uint32(f.remote-1)<<16 | uint32(n)}
	}
	return p.with(changes...)
}

func unasked(p *packet) { p.ses.(*wire.ResponseWithData).ReadRequestMessageID = 1 }

const probeTag = 0xbeef

func (f flow) control(kind wire.CtlType, opaque uint16, psn, payload uint32) packet {
	return packet{host: f.host, domain: f.domain, pds: &wire.Control{Type: wire.TypeControl, CtlType: kind, Syn: f.remote == 0,
		ProbeOpaque: opaque, PSN: psn, SPDCID: f.local, DPDCID: f.remote, Payload: payload}}
}

func (f flow) probe() packet { return f.control(wire.CtlProbe, probeTag, 0, 0) }

func (f flow) creditRequest(target uint32) packet {
	return f.control(wire.CtlCreditRequest, 0, 0, 0xa5<<24|target)
}

// clear clears the flow's first n packets, and close follows them.
func (f flow) clear(n int) packet { return f.control(wire.CtlClearCommand, 0, 0, f.psn(n-1)) }
func (f flow) close(n int) packet { return f.control(wire.CtlCloseCommand, 0, f.psn(n), 0) }
