package target_test

import (
	"testing"

	"github.com/uetnic/uetnic/hw/abi"
	"github.com/uetnic/uetnic/wire"
)

func TestWrites(t *testing.T) {
	const op, small, medium = wire.OpWrite, wire.NextSmallRequest, wire.NextMediumRequest
	writes := func(address, length int) fields {
		return fields{"action.writes": true, "address": address, "length": length}
	}
	part := func(offset uint32, length uint16, last bool) packet {
		return ask(header{Opcode: op, MatchBits: keyPlain, BufferOffset: 3, RequestLength: 2500, MessageOffset: offset, PayloadLength: length, EOM: last}, int(length))
	}
	furnish(t).expectRulings([]ruling{
		{"the region's last bytes", ask(header{Opcode: op, MatchBits: keyPlain, BufferOffset: 0xfff8, RequestLength: 8}, 8), writes(0x10fff8, 8)},
		{"one byte further", ask(header{Opcode: op, MatchBits: keyPlain, BufferOffset: 0xfff9, RequestLength: 8}, 8), refused(wire.RCBadAddr)},
		{"an offset that wraps 64 bits", ask(header{Opcode: op, MatchBits: keyPlain, BufferOffset: 1<<64 - 4, RequestLength: 8}, 8), refused(wire.RCBadAddr)},
		{"an offset that wraps 48 bits", ask(header{Opcode: op, MatchBits: keyPlain, BufferOffset: 1<<48 - 4, RequestLength: 8}, 8), refused(wire.RCBadAddr)},
		{"more payload than announced", ask(header{Opcode: op, MatchBits: keyPlain, RequestLength: 8}, 9), refused(wire.RCBadAddr)},
		{"a middle packet", part(1024, 1024, false), fields{"action.writes": true, "address": 0x100403, "length": 1024, "before": 1, "skip": 44}},
		{"the last packet", part(2048, 452, true), writes(0x100803, 452)},
		{"a middle packet that is not full", part(1024, 1000, false), refused(wire.RCUnsupportedSize)},
		{"an offset between packets", part(1000, 1024, false), refused(wire.RCBadAddr)},
		{"a message offset that wraps", part(1<<32-1024, 1024, false), refused(wire.RCBadAddr)},
		{"a message cut short", part(1024, 0, true), refused(wire.RCBadAddr)},
		{"header data", ask(header{Opcode: op, SOM: true, HD: true, HeaderData: 0xfeed, MatchBits: keyPlain, RequestLength: 3072}, 1024),
			fields{"action.writes": true, "action.posts": true, "address": 0x100000, "length": 1024, "after": 2, "summary.header_data": 0xfeed}},
		{"a medium header with header data", askIn(medium, header{Opcode: op, HD: true, HeaderData: 0xfeed, MatchBits: keyPlain, RequestLength: 5}, 5),
			fields{"action.writes": true, "action.posts": true, "address": 0x100000, "length": 5, "skip": 32, "summary.header_data": 0xfeed,
				"summary.buffer_offset": 0, "summary.message_id": 0, "summary.small": true}},
		{"a small header", askIn(small, header{Opcode: op, ResourceIndex: 0x235, BufferOffset: 7, RequestLength: 1}, 1), writes(0x500007, 1)},
		{"a small header and another index", askIn(small, header{Opcode: op, ResourceIndex: 0x335}, 0), refused(wire.RCBadMKey)},
		{"a small header and a plain region", askIn(small, header{Opcode: op, ResourceIndex: 0x231}, 0), refused(wire.RCBadMKey)},
		{"an optimized key with its index", ask(header{Opcode: op, MatchBits: keyOptimized, ResourceIndex: 0x235}, 0), writes(0x500000, 0)},
		{"an optimized key without its flag", ask(header{Opcode: op, MatchBits: keyOptimized &^ abi.KeyOptimized}, 0), refused(wire.RCBadMKey)},
		{"a plain key with an index", ask(header{Opcode: op, MatchBits: keyPlain, ResourceIndex: 0x231}, 0), refused(wire.RCBadIndex)},
		{"a key with a vendor bit", ask(header{Opcode: op, MatchBits: keyPlain | 1<<50}, 0), refused(wire.RCBadMKey)},
		{"another endpoint's key", ask(header{Opcode: op, MatchBits: keyPlain, PIDOnFEP: 2}, 0), refused(wire.RCBadMKey)},
		{"a region for a restart", ask(header{Opcode: op, MatchBits: keyRestart}, 0), refused(wire.RCBadMKey)},
		{"a read-only region", ask(header{Opcode: op, MatchBits: keyReadOnly}, 0), refused(wire.RCPermViolation)},
		{"a use-once region", ask(header{Opcode: op, MatchBits: keyUseOnce}, 0), fields{"action.writes": true, "address": 0x600000, "use_once": true}},
	})
}

func TestAddressingAndModes(t *testing.T) {
	write := func(key uint64) packet { return ask(header{Opcode: wire.OpWrite, MatchBits: key}, 0) }
	datagram := func(pid uint16) packet { return ask(header{Opcode: wire.OpDatagramSend, PIDOnFEP: pid}, 0) }
	carried, otherDomain := fields{"action.carries": true, "action.posts": true}, ask(header{}, 0).sealed()
	otherDomain.domain = 1
	furnish(t).expectRulings([]ruling{
		{"no operation", ask(header{}, 0), nil},
		{"a vendor's opcode, all else wrong too", ask(header{Opcode: 0x31, IE: true, JobID: 5, MessageID: 321}, 0),
			fields{"refused": true, "code": wire.RCUnsupportedOp, "summary.job_id": 5, "summary.message_id": 321}},
		{"another version", ask(header{Ver: 1}, 0), refused(wire.RCUnsupportedOp)},
		{"an initiator's error", ask(header{IE: true, JobID: 5}, 0), refused(wire.RCInitiatorError)},
		{"MSG_ERROR", ask(header{Opcode: wire.OpMsgError}, 0), refused(wire.RCInitiatorError)},
		{"another job", ask(header{JobID: 5, ResourceIndex: 1}, 0), refused(wire.RCBadJobID)},
		{"another job at a service", ask(header{JobID: 5, PIDOnFEP: 2}, 0), fields{"endpoint": 2}},
		{"the same, relative", ask(header{JobID: 5, PIDOnFEP: 2, Rel: true}, 0), refused(wire.RCBadJobID)},
		{"a process past the table", ask(header{PIDOnFEP: 1 + tableEndpoints}, 0), refused(wire.RCBadPID)},
		{"another domain", otherDomain, refused(wire.RCBadPID)},
		{"an index", ask(header{ResourceIndex: 1, RIGeneration: 1}, 0), refused(wire.RCBadIndex)},
		{"a generation", ask(header{Opcode: wire.OpWrite, RIGeneration: 1}, 0), refused(wire.RCBadGeneration)},
		{"RUDI", write(keyIdempotent).by(abi.ModeRUDI), fields{"action.writes": true, "address": 0x400000}},
		{"RUDI under TSS", write(keyIdempotent).by(abi.ModeRUDI).sealed(), refused(wire.RCPermViolation)},
		{"RUDI to a plain region", write(keyPlain).by(abi.ModeRUDI), refused(wire.RCPermViolation)},
		{"RUDI to a use-once region", write(keyUseOnce).by(abi.ModeRUDI), refused(wire.RCPermViolation)},
		{"RUDI with header data", ask(header{Opcode: wire.OpWrite, HD: true, MatchBits: keyIdempotent}, 0).by(abi.ModeRUDI), refused(wire.RCOpViolation)},
		{"a datagram", datagram(1).by(abi.ModeUUD), carried},
		{"a datagram under TSS", datagram(1).by(abi.ModeUUD).sealed(), refused(wire.RCPermViolation)},
		{"the same where replays are allowed", datagram(2).by(abi.ModeUUD).sealed(), carried},
		{"a datagram by RUD", datagram(1), refused(wire.RCOpViolation)},
		{"a write by UUD", write(keyIdempotent).by(abi.ModeUUD), refused(wire.RCOpViolation)},
	})
}

func TestReadRequests(t *testing.T) {
	const op = wire.OpRead
	furnish(t).expectRulings([]ruling{
		{"the first", ask(header{Opcode: op, SOM: true, MatchBits: keyReadOnly, RequestLength: 2500, HeaderData: 9}, 0),
			fields{"action.reads": true, "address": 0x200000, "length": 1024, "summary.header_data": 0, "permit.region": 2, "permit.edition": 2}},
		{"the last, without payload_length", ask(header{Opcode: op, EOM: true, MatchBits: keyReadOnly, RequestLength: 2500, MessageOffset: 2048}, 0),
			fields{"action.reads": true, "address": 0x200800, "length": 452, "summary.header_data": 2048, "before": 2}},
		{"an empty one", ask(header{Opcode: op, MatchBits: keyPlain}, 0), fields{"action.reads": true, "address": 0x100000}},
		{"one cut short", ask(header{Opcode: op, EOM: true, MatchBits: keyPlain, RequestLength: 2500, MessageOffset: 1024}, 0), refused(wire.RCUnsupportedSize)},
		{"past its message", ask(header{Opcode: op, EOM: true, MatchBits: keyPlain, RequestLength: 2500, MessageOffset: 3072}, 0), refused(wire.RCBadAddr)},
		{"past its region", ask(header{Opcode: op, SOM: true, MatchBits: keyPlain, RequestLength: 0x10001}, 0), refused(wire.RCBadAddr)},
		{"with a payload", ask(header{Opcode: op, MatchBits: keyPlain, RequestLength: 4}, 4), refused(wire.RCUnsupportedSize)},
		{"of a write-only region", ask(header{Opcode: op, MatchBits: keyWriteOnly}, 0), refused(wire.RCPermViolation)},
	})
}

func TestAtomicRequests(t *testing.T) {
	atomic := func(op wire.Opcode, key, offset uint64, what wire.AtomicOpcode, kind wire.AtomicDatatype, operands ...byte) packet {
		return ask(header{Opcode: op, MatchBits: key, BufferOffset: offset, RequestLength: uint32(len(operands))}, 0,
			&wire.AtomicExtension{AtomicOpcode: what, AtomicDatatype: kind}, operands)
	}
	const plain, fetch, sum, i32, u64 = wire.OpAtomic, wire.OpFetchingAtomic, wire.AtomicSum, wire.DatatypeInt32, wire.DatatypeUint64
	count := make([]byte, 32)
	for i := range count {
		count[i] = byte(i + 1)
	}
	g := furnish(t)
	g.expectRulings([]ruling{
		{"a sum", atomic(plain, keyWriteOnly, 4, sum, i32, count[:4]...), fields{"action.atomic": true, "address": 0x300004, "length": 4,
			"atomic.opcode": 2, "atomic.wide": false, "atomic.signed": true, "summary.header_data": 0x01020304, "summary.match_bits": 0}},
		{"a wide compare-and-swap of the last word", atomic(fetch, keyPlain, 0xfff8, wire.AtomicCSwap, u64, count...), fields{
			"action.atomic": true, "action.fetches": true, "address": 0x10fff8, "length": 8, "atomic.opcode": 13, "atomic.wide": true,
			"atomic.signed": false, "summary.match_bits": 0x090a0b0c0d0e0f10, "summary.header_data": 0x191a1b1c1d1e1f20}},
		{"a narrow one", atomic(fetch, keyPlain, 0, wire.AtomicCSwap, i32, count...), fields{"action.atomic": true, "action.fetches": true,
			"address": 0x100000, "length": 4, "summary.match_bits": 0x0d0e0f10, "summary.header_data": 0x1d1e1f20}},
		{"a read without an operand", atomic(fetch, keyPlain, 0, wire.AtomicRead, u64),
			fields{"action.atomic": true, "action.fetches": true, "address": 0x100000, "length": 8, "summary.header_data": 0}},
		{"the same past the region", atomic(fetch, keyPlain, 0x10000, wire.AtomicRead, u64), refused(wire.RCBadAddr)},
		{"a fetch without the right to read", atomic(fetch, keyWriteOnly, 0, sum, i32, count[:4]...), refused(wire.RCPermViolation)},
		{"a product", atomic(plain, keyPlain, 0, wire.AtomicProd, i32, count[:4]...), refused(wire.RCAMOUnsupportedOp)},
		{"an opcode with a high bit", atomic(plain, keyPlain, 0, sum+0x20, i32, count[:4]...), refused(wire.RCAMOUnsupportedOp)},
		{"a float", atomic(plain, keyPlain, 0, sum, wire.DatatypeFloat, count[:4]...), refused(wire.RCAMOUnsupportedDT)},
		{"two elements", atomic(plain, keyPlain, 0, sum, i32, count[:8]...), refused(wire.RCAMOUnsupportedSize)},
		{"no extension", ask(header{Opcode: plain, MatchBits: keyPlain, RequestLength: 4}, 0), refused(wire.RCAMOUnsupportedSize)},
		{"an aligned offset in an uneven region", atomic(plain, keyUneven, 8, sum, u64, count[:8]...), refused(wire.RCAMOUnaligned)},
		{"an aligned address in it", atomic(plain, keyUneven, 4, sum, u64, count[:8]...), fields{"action.atomic": true, "address": 0x800008, "length": 8}},
	})
	if v := g.plain.Items[0]; v.Int("code") != int(wire.RCUnsupportedOp) || v.Bool("action.atomic") {
		t.Errorf("a card without atomics gave a sum %v", v)
	}
}

func TestSends(t *testing.T) {
	carries := func(length, after int) fields {
		return fields{"action.carries": true, "action.posts": true, "length": length, "after": after}
	}
	const deferrable, token = wire.OpDeferrableTSend, 99<<32 | keyRestart%(1<<32)
	furnish(t).expectRulings([]ruling{
		{"the first of the longest", ask(header{Opcode: wire.OpSend, SOM: true, RequestLength: 1<<32 - 1}, 1024), carries(1024, 1<<22-1)},
		{"a later packet", ask(header{Opcode: wire.OpTaggedSend, EOM: true, RequestLength: 1025, MessageOffset: 1024, PayloadLength: 1}, 1), carries(1, 0)},
		{"one past its length", ask(header{Opcode: wire.OpSend, EOM: true, RequestLength: 1025, MessageOffset: 1024, PayloadLength: 2}, 2), refused(wire.RCBadAddr)},
		{"a small one", askIn(wire.NextSmallRequest, header{Opcode: wire.OpSend, RequestLength: 2}, 0, []byte{7, 7}),
			fields{"action.carries": true, "action.posts": true, "length": 2, "skip": 20, "summary.initiator": 0, "summary.match_bits": 0}},
		{"a small tagged one", askIn(wire.NextSmallRequest, header{Opcode: wire.OpTaggedSend}, 0), refused(wire.RCUnsupportedOp)},
		{"a rendezvous of three packets", ask(header{Opcode: wire.OpRendezvousTSend, SOM: true, RequestLength: 1 << 20}, 1024,
			&wire.RendezvousExtension{EagerLength: 3000}), carries(1048, 2)},
		{"a rendezvous that is too long", ask(header{Opcode: wire.OpRendezvousSend, RequestLength: 1 << 20}, 1049), refused(wire.RCUnsupportedSize)},
		{"a rendezvous without its extension", ask(header{Opcode: wire.OpRendezvousSend}, 23), refused(wire.RCUnsupportedSize)},
		{"a tagged atomic", ask(header{Opcode: wire.OpTSendAtomic, RequestLength: 8}, 12), carries(12, 0)},
		{"ready to restart", ask(header{Opcode: wire.OpDeferrableRTR, RequestLength: 1 << 20}, 0), carries(0, 0)},
		{"a deferrable send of an MTU", ask(header{Opcode: deferrable, BufferOffset: 99 << 32, RequestLength: 1024}, 1024), carries(1024, 0)},
		{"a longer one", ask(header{Opcode: deferrable, SOM: true, RequestLength: 1025}, 1024), fields{"action.defers": true, "action.posts": true}},
		{"its early end", ask(header{Opcode: deferrable, EOM: true, RequestLength: 5000, MessageOffset: 1024}, 0), nil},
		{"a restart", ask(header{Opcode: deferrable, SOM: true, BufferOffset: token, RequestLength: 1025}, 1024),
			fields{"action.writes": true, "action.posts": true, "address": 0x700000, "length": 1024, "after": 1}},
		{"its last packet", ask(header{Opcode: deferrable, EOM: true, BufferOffset: token, RequestLength: 1025, MessageOffset: 1024, PayloadLength: 1}, 1),
			fields{"action.writes": true, "address": 0x700400, "length": 1}},
		{"a restart longer than its region", ask(header{Opcode: deferrable, SOM: true, BufferOffset: token, RequestLength: 0x10001}, 1024), refused(wire.RCBadAddr)},
		{"a restart to a plain region", ask(header{Opcode: deferrable, BufferOffset: keyPlain % (1 << 32)}, 0), refused(wire.RCBadMKey)},
	})
}

// reply is read data on PDC 3, with a 1,024-byte MTU.
func reply(h wire.ResponseWithData, payload int) packet {
	h.Opcode = wire.OpResponseWithData
	return packet{next: wire.NextResponseWithData, pdc: 3, head: encode(&h), length: 20 + payload}
}

func TestReadData(t *testing.T) {
	data := func(id uint16, offset uint32, announced uint16, payload int, code wire.ReturnCode) packet {
		return reply(wire.ResponseWithData{ReturnCode: code, ReadRequestMessageID: id, MessageOffset: offset, PayloadLength: announced}, payload)
	}
	last, stray := data(5, 2048, 452, 452, wire.RCOK), fields{"stray": true}
	placed := fields{"action.delivers": true, "action.writes": true, "address": 0x9800, "length": 452, "skip": 20, "summary.message_id": 1}
	otherPDC, small, third := last, last, last.by(abi.ModeRUDI)
	otherPDC.pdc, small.next, third.id = 2, wire.NextSmallResponseWithData, 502
	misfit := fields{"action.delivers": true, "code": wire.RCUnsupportedSize}
	furnish(t).expectRulings([]ruling{
		{"the last packet", last, placed},
		{"the same by RUDI", third, placed},
		{"the same under another pkt_id", last.by(abi.ModeRUDI), stray},
		{"the same on another PDC", otherPDC, stray},
		{"the same with a small header", small, stray},
		{"an empty read", data(6, 0, 0, 0, wire.RCNull), fields{"action.delivers": true, "action.writes": true, "address": 0xa000, "summary.message_id": 9}},
		{"an error", data(5, 0, 1024, 1024, wire.RCBadMKey), fields{"action.delivers": true, "code": wire.RCBadMKey, "summary.message_id": 0xffff}},
		{"a byte too many", data(5, 2048, 452, 453, wire.RCOK), misfit},
		{"a byte too many announced", data(5, 2048, 453, 452, wire.RCOK), misfit},
		{"past the read", data(5, 3072, 0, 0, wire.RCOK), stray},
		{"between packets", data(5, 512, 1024, 1024, wire.RCOK), stray},
		{"a closed slot", data(1, 0, 0, 0, wire.RCOK), stray},
		{"a slot past the table", data(6+tableSlots, 0, 0, 0, wire.RCOK), stray},
	})
}
