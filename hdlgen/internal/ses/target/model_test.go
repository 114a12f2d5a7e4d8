package target_test

import (
	"encoding/binary"
	"maps"
	"slices"

	"github.com/uetnic/uetnic/hdlgen/internal/hdltest"
	"github.com/uetnic/uetnic/hw/abi"
	"github.com/uetnic/uetnic/internal/layout"
	"github.com/uetnic/uetnic/wire"
)

type openRead struct {
	open           bool
	pdc            int
	first, firstID uint16
	length         uint32
	address        uint64
}

// tables is a plain model of the checker. It sees only the bytes that a packet has.
type tables struct {
	endpoints [tableEndpoints]abi.Endpoint
	regions   [tableRegions]abi.Region
	editions  [tableRegions]int
	edition   int
	reads     [tableSlots]openRead
}

// decode returns the record at the start of b, and what follows it.
func decode[T any](b []byte) (record T, rest []byte) {
	if err := layout.Decode(b, &record); err != nil {
		panic(err)
	}
	return record, b[layout.Of[T]().Bytes:]
}

func oneOf[T comparable](v T, set ...T) bool { return slices.Contains(set, v) }

// verdict is the fields of p's verdict that are not 0.
func (t *tables) verdict(p packet, atomics bool) hdltest.Values {
	mtu := int64(abi.MinMTU) << p.mtu
	switch p.next {
	case wire.NextResponseWithData:
		return t.readData(p, mtu)
	case wire.NextSmallResponseWithData:
		return hdltest.Values{"stray": true, "skip": 12}
	default:
	}
	r := parseRequest(p, mtu)
	v := hdltest.Values{"endpoint": r.PIDOnFEP % tableEndpoints, "skip": p.length - len(r.payload), "before": r.offset / mtu,
		"summary.opcode": r.Opcode, "summary.first": r.SOM, "summary.last": r.EOM, "summary.has_data": r.HD && r.SOM,
		"summary.small": p.next != wire.NextStandardRequest, "summary.message_id": r.MessageID, "summary.job_id": r.JobID,
		"summary.initiator": r.Initiator, "summary.request_length": r.RequestLength, "summary.buffer_offset": r.BufferOffset,
		"summary.match_bits": r.MatchBits, "summary.header_data": r.offset}
	if r.SOM && r.HD || !r.SOM && p.next == wire.NextMediumRequest {
		v["summary.header_data"] = r.HeaderData
	}
	granted := hdltest.Values{}
	code := r.unserved(atomics)
	if code == 0 {
		code = t.serve(r, granted)
	}
	if code != 0 {
		granted = hdltest.Values{"refused": true, "code": code}
	}
	maps.Copy(v, granted)
	return v
}

// A request is any request in the terms of a standard one.
type request struct {
	packet
	wire.StandardRequest
	full, offset int64
	payload      []byte
}

func parseRequest(p packet, mtu int64) request {
	r, b := request{packet: p, full: mtu}, p.bytes()
	if p.next == wire.NextStandardRequest {
		if r.StandardRequest, r.payload = decode[wire.StandardRequest](b); !r.SOM {
			r.offset = int64(r.MessageOffset)
		}
		return r
	}
	s, payload := decode[wire.SmallRequest](b)
	r.StandardRequest = wire.StandardRequest{Opcode: s.Opcode, Ver: s.Ver, IE: s.IE, Rel: s.Rel, EOM: s.EOM, SOM: s.SOM,
		RIGeneration: s.RIGeneration, JobID: s.JobID, PIDOnFEP: s.PIDOnFEP, ResourceIndex: s.ResourceIndex,
		BufferOffset: s.BufferOffset, RequestLength: uint32(s.RequestLength)}
	if r.payload = payload; p.next == wire.NextMediumRequest {
		var h wire.MediumRequest
		h, r.payload = decode[wire.MediumRequest](b)
		if r.HD, r.Initiator, r.MatchBits = h.HD, h.Initiator, h.MatchBits; h.HD {
			r.BufferOffset, r.HeaderData = 0, h.HeaderData
		}
	}
	return r
}

func (r request) atomic() bool { return oneOf(r.Opcode, wire.OpAtomic, wire.OpFetchingAtomic) }

func (r request) deferrable() bool {
	return oneOf(r.Opcode, wire.OpDeferrableSend, wire.OpDeferrableTSend)
}

func (r request) unserved(atomics bool) wire.ReturnCode {
	op, whole := r.Opcode, r.SOM && r.EOM
	switch {
	case r.Ver != 0, op > wire.OpMsgError, r.atomic() && !atomics, r.next != wire.NextStandardRequest && !whole,
		r.next == wire.NextSmallRequest && op >= wire.OpTaggedSend && op <= wire.OpTSendFetchAtomic,
		r.HD && r.SOM && (op == wire.OpRead || r.atomic()):
		return wire.RCUnsupportedOp
	case r.IE, op == wire.OpMsgError:
		return wire.RCInitiatorError
	case (r.mode == abi.ModeUUD) != (op == wire.OpDatagramSend), r.mode == abi.ModeUUD && !whole,
		r.mode == abi.ModeRUDI && op != wire.OpRead && (op != wire.OpWrite || r.HD):
		return wire.RCOpViolation
	}
	return 0
}

func wireKey(r abi.Region) uint64 {
	key := r.Key
	if r.Idempotent {
		key |= 1 << 63
	}
	if r.Optimized {
		key |= 1 << 62
	}
	return key
}

// serve returns the code that refuses r, or 0 after it has put what r may do in v.
func (t *tables) serve(r request, v hdltest.Values) wire.ReturnCode {
	var e abi.Endpoint
	if r.PIDOnFEP < tableEndpoints {
		e = t.endpoints[r.PIDOnFEP]
	}
	keyed, small := r.atomic() || oneOf(r.Opcode, wire.OpWrite, wire.OpRead), r.next == wire.NextSmallRequest
	restart := r.deferrable() && uint32(r.BufferOffset) != 0
	index := slices.IndexFunc(t.regions[:], func(g abi.Region) bool {
		switch {
		case !g.Valid || g.Endpoint != r.PIDOnFEP || g.Restart != restart:
			return false
		case restart:
			return uint32(g.Key) == uint32(r.BufferOffset)
		case small:
			return g.Optimized && g.Key%4096 == uint64(r.ResourceIndex)
		}
		return wireKey(g) == r.MatchBits
	})
	indexed := small || r.MatchBits>>62&1 == 1 && r.MatchBits%4096 == uint64(r.ResourceIndex)
	switch {
	case e.Valid && e.JobID != r.JobID && (r.Rel || !e.Service):
		return wire.RCBadJobID
	case !e.Valid, r.secure && int(e.Domain) != r.domain:
		return wire.RCBadPID
	case r.ResourceIndex != 0 && (!keyed || !indexed):
		return wire.RCBadIndex
	case r.RIGeneration != 0:
		return wire.RCBadGeneration
	case (keyed || restart) && index < 0:
		return wire.RCBadMKey
	case r.secure && r.mode >= abi.ModeRUDI && !e.Replayable:
		return wire.RCPermViolation
	case keyed || restart:
		v["permit.region"], v["permit.edition"], v["use_once"] = index, t.editions[index], t.regions[index].UseOnce
		return r.onRegion(t.regions[index], v)
	}
	return r.toInbox(v)
}

func (r request) onRegion(g abi.Region, v hdltest.Values) wire.ReturnCode {
	if !g.Restart && (r.Opcode != wire.OpRead && !g.RemoteWrite || oneOf(r.Opcode, wire.OpRead, wire.OpFetchingAtomic) && !g.RemoteRead ||
		r.mode == abi.ModeRUDI && (!g.Idempotent || g.UseOnce)) {
		return wire.RCPermViolation
	}
	start, total := r.BufferOffset, int64(r.RequestLength)
	if g.Restart {
		start = 0
	}
	var code wire.ReturnCode
	switch {
	case r.atomic():
		total, code = r.operands(v)
	case r.Opcode == wire.OpRead:
		v["action.reads"], v["length"] = true, min(r.full, total-r.offset)
		inside := piece(total, r.offset, r.full)
		if len(r.payload) > 0 || inside && r.EOM != (total-r.offset <= r.full) {
			code = wire.RCUnsupportedSize
		} else if !inside || !r.SOM && r.offset == 0 {
			code = wire.RCBadAddr
		}
	default:
		posts := r.SOM && (r.HD || g.Restart)
		v["action.writes"], v["action.posts"], v["length"] = true, posts, len(r.payload)
		if code = r.cut(total, 0, true); posts {
			v["after"] = max(total-1, 0) / r.full
		}
	}
	v["address"] = g.Address + start + uint64(r.offset)
	switch {
	case code != 0:
		return code
	case start > g.Length || uint64(total) > g.Length-start:
		return wire.RCBadAddr
	case r.atomic() && v.Uint("address")%uint64(total) != 0:
		return wire.RCAMOUnaligned
	}
	return 0
}

// piece reports whether a packet of a message starts at the offset.
func piece(total, offset, mtu int64) bool { return offset == 0 || offset%mtu == 0 && offset < total }

// cut checks a packet with data. Unless exact, its last packet may have any length up to the MTU.
func (r request) cut(total, extension int64, exact bool) wire.ReturnCode {
	data := int64(len(r.payload)) - extension
	switch end := r.offset + data; {
	case data < 0, data > r.full, data < r.full && !r.EOM:
		return wire.RCUnsupportedSize
	case !piece(total, r.offset, r.full), !r.SOM && r.offset == 0, !r.EOM && end >= total,
		exact && (r.EOM && end != total || !r.SOM && int64(r.PayloadLength) != data):
		return wire.RCBadAddr
	}
	return 0
}

func (r request) toInbox(v hdltest.Values) wire.ReturnCode {
	total, extension, exact := int64(r.RequestLength), int64(0), false
	switch {
	case r.Opcode == wire.OpNoOp, r.deferrable() && total > r.full && !r.SOM:
		return 0
	case r.deferrable() && total > r.full:
		v["action.defers"], v["action.posts"] = true, true
		return r.cut(total, 0, true)
	case oneOf(r.Opcode, wire.OpRendezvousSend, wire.OpRendezvousTSend):
		if extension = 24; len(r.payload) >= 4 {
			total = int64(binary.BigEndian.Uint32(r.payload))
		}
	case oneOf(r.Opcode, wire.OpTSendAtomic, wire.OpTSendFetchAtomic):
		extension = 4
	default:
		exact = r.Opcode != wire.OpDeferrableRTR
	}
	v["action.carries"], v["action.posts"], v["length"] = true, true, len(r.payload)
	if r.SOM && !r.EOM {
		v["after"] = (total - 1) / r.full
	}
	return r.cut(total, extension, exact)
}

// operands returns the bytes of an atomic's element.
func (r request) operands(v hdltest.Values) (int64, wire.ReturnCode) {
	if len(r.payload) < 4 {
		return 0, wire.RCAMOUnsupportedSize
	}
	x, data := decode[wire.AtomicExtension](r.payload)
	op, kind := x.AtomicOpcode, x.AtomicDatatype
	size := map[wire.AtomicDatatype]int{wire.DatatypeInt32: 4, wire.DatatypeUint32: 4, wire.DatatypeInt64: 8, wire.DatatypeUint64: 8}[kind]
	sizes := map[wire.AtomicOpcode][][2]int{wire.AtomicCSwap: {{32, 32}}, wire.AtomicRead: {{size, size}, {size, 0}, {0, 0}}}[op]
	if oneOf(op, wire.AtomicMin, wire.AtomicMax, wire.AtomicSum, wire.AtomicBOr, wire.AtomicBAnd, wire.AtomicBXor, wire.AtomicWrite) {
		sizes = [][2]int{{size, size}}
	}
	switch {
	case sizes == nil:
		return 0, wire.RCAMOUnsupportedOp
	case size == 0:
		return 0, wire.RCAMOUnsupportedDT
	case !r.SOM || !r.EOM || !slices.Contains(sizes, [2]int{int(r.RequestLength), len(data)}):
		return 0, wire.RCAMOUnsupportedSize
	}
	number := func(end int) uint64 {
		return binary.BigEndian.Uint64(append(make([]byte, 8-size), data[end-size:end]...))
	}
	maps.Copy(v, hdltest.Values{"action.atomic": true, "action.fetches": r.Opcode == wire.OpFetchingAtomic, "length": size,
		"atomic.opcode": op, "atomic.wide": size == 8, "atomic.signed": oneOf(kind, wire.DatatypeInt32, wire.DatatypeInt64),
		"summary.match_bits": 0, "summary.header_data": 0})
	if op == wire.AtomicCSwap {
		v["summary.match_bits"] = number(16)
	}
	if op != wire.AtomicRead {
		v["summary.header_data"] = number(len(data))
	}
	return int64(size), 0
}

func (t *tables) readData(p packet, mtu int64) hdltest.Values {
	h, data := decode[wire.ResponseWithData](p.bytes())
	var r openRead
	if slot := h.ReadRequestMessageID - 1; slot < tableSlots {
		r = t.reads[slot]
	}
	offset := int64(h.MessageOffset)
	nth, wanted := uint16(offset/mtu), min(mtu, int64(r.length)-offset)
	v := hdltest.Values{"skip": 20, "before": offset / mtu}
	if h.Ver != 0 || !r.open || r.pdc != p.pdc || !piece(int64(r.length), offset, mtu) || p.mode == abi.ModeUUD ||
		p.mode == abi.ModeRUDI && p.id != r.firstID+nth {
		v["stray"] = true
		return v
	}
	v["action.delivers"], v["summary.message_id"] = true, r.first+nth
	switch {
	case h.ReturnCode > wire.RCOK:
		v["code"] = h.ReturnCode
	case int64(len(data)) != wanted || int64(h.PayloadLength) != wanted:
		v["code"] = wire.RCUnsupportedSize
	default:
		v["action.writes"], v["length"], v["address"] = true, wanted, r.address+uint64(offset)
	}
	return v
}
