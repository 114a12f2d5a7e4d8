package receiver_test

import (
	"math"
	"testing"

	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hw/abi"
	"github.com/uetnic/uetnic/wire"
)

func TestSESChecks(t *testing.T) {
	r := newRig(t, arch.Default(), abi.ProtectCRC)
	variant := func(n uint64, change func(*abi.Region)) uint64 {
		entry := region
		entry.Key += n
		change(&entry)
		r.store(abi.TableRegion, int(entry.Key%1024), &entry)
		return entry.Key
	}
	readOnly := variant(1, func(e *abi.Region) { e.RemoteWrite = false })
	foreign := variant(2, func(e *abi.Region) { e.Endpoint += 0x1000 })
	revoked := variant(3, func(e *abi.Region) { e.Valid = false })
	empty := variant(4, func(e *abi.Region) { e.Length = 0 })
	huge := variant(5, func(e *abi.Region) { e.Length = 1<<48 - 1 })

	type header = wire.StandardRequest
	middle := func(h *header, offset, length uint32) {
		h.SOM, h.PayloadLength, h.MessageOffset, h.RequestLength = false, 8, offset, length
	}
	cases := []struct {
		name    string
		payload int
		change  func(*header)
		code    wire.ReturnCode
		offset  uint64 // of the write, if there is one
	}{
		{"at the region's end", 8, func(h *header) { h.BufferOffset = regionLength - 8 }, wire.RCOK, regionLength - 8},
		{"a full first packet", 4096, func(h *header) { h.RequestLength = 1 << 20 }, wire.RCOK, 0},
		{"the longest message's end", 8, func(h *header) { h.BufferOffset = 99; middle(h, math.MaxUint32-8, math.MaxUint32) }, wire.RCOK, 1<<32 + 90},
		{"nothing into nothing", 0, func(h *header) { h.MatchBits, h.RequestLength = empty, 0 }, wire.RCOK, 0},

		// Each of these also has the fault that comes next in order.
		{"version", 8, func(h *header) { h.Ver, h.IE = 1, true }, wire.RCUnsupportedOp, 0},
		{"opcode", 8, func(h *header) { h.Opcode, h.IE = wire.OpSend, true }, wire.RCUnsupportedOp, 0},
		{"header data", 8, func(h *header) { h.HD, h.IE = true, true }, wire.RCUnsupportedOp, 0},
		{"initiator error", 8, func(h *header) { h.IE, h.JobID = true, 1 }, wire.RCInitiatorError, 0},
		{"job", 8, func(h *header) { h.JobID, h.ResourceIndex = job^1<<23, 1 }, wire.RCBadJobID, 0},
		{"closed endpoint", 8, func(h *header) { h.PIDOnFEP, h.JobID, h.ResourceIndex = 0, 0, 1 }, wire.RCBadPID, 0},
		{"endpoint past the table", 8, func(h *header) { h.PIDOnFEP += 16 }, wire.RCBadPID, 0},
		{"index", 8, func(h *header) { h.ResourceIndex, h.RIGeneration = 0x800, 1 }, wire.RCBadIndex, 0},
		{"generation", 8, func(h *header) { h.RIGeneration, h.MatchBits = 0x80, 0 }, wire.RCBadGeneration, 0},
		{"key", 8, func(h *header) { h.MatchBits = readOnly ^ 1<<47 }, wire.RCBadMKey, 0},
		{"key's flags", 8, func(h *header) { h.MatchBits |= 1 << 63 }, wire.RCBadMKey, 0},
		{"another endpoint's region", 8, func(h *header) { h.MatchBits = foreign }, wire.RCBadMKey, 0},
		{"revoked region", 8, func(h *header) { h.MatchBits = revoked }, wire.RCBadMKey, 0},
		{"rights", 8, func(h *header) { h.MatchBits, h.BufferOffset = readOnly, regionLength }, wire.RCPermViolation, 0},

		{"a byte too far", 8, func(h *header) { h.BufferOffset = regionLength - 7 }, wire.RCBadAddr, 0},
		{"a later packet too far", 8, func(h *header) { h.BufferOffset = regionLength - 99; middle(h, 0, 100) }, wire.RCBadAddr, 0},
		{"past the message", 8, func(h *header) { middle(h, 93, 100) }, wire.RCBadAddr, 0},
		{"wraps 32 bits", 8, func(h *header) { middle(h, math.MaxUint32-3, 100) }, wire.RCBadAddr, 0},
		{"wraps 48 bits", 8, func(h *header) { h.MatchBits, h.BufferOffset = huge, 1<<48-4 }, wire.RCBadAddr, 0},
		{"needs 49 bits", 8, func(h *header) { h.BufferOffset = 1 << 48 }, wire.RCBadAddr, 0},
		{"wraps 64 bits", 8, func(h *header) { h.BufferOffset = math.MaxUint64 - 3 }, wire.RCBadAddr, 0},
		{"into nothing", 8, func(h *header) { h.MatchBits = empty }, wire.RCBadAddr, 0},
		{"short first payload", 7, func(*header) {}, wire.RCBadAddr, 0},
		{"long first payload", 9, func(*header) {}, wire.RCBadAddr, 0},
		{"long later payload", 9, func(h *header) { middle(h, 0, 100) }, wire.RCBadAddr, 0},
		{"over the MTU", 4097, func(h *header) { middle(h, 0, 9999); h.PayloadLength = 4097 }, wire.RCUnsupportedSize, 0},
		{"under the MTU", 2048, func(h *header) { h.EOM, h.RequestLength = false, 9999 }, wire.RCUnsupportedSize, 0},
	}
	refused := 0
	for i, c := range cases {
		p := peer.write(i)
		h := p.write()
		p.payload, h.BufferOffset = c.payload, 0
		c.change(h)
		want, request, write := wire.Response{ReturnCode: c.code, MessageID: uint16(i), JobID: h.JobID}, wire.ReqNone, placement{}
		if c.code != wire.RCOK {
			want.Opcode, request = wire.OpResponse, wire.ReqClear
			refused++
		} else if want.ModifiedLength = h.RequestLength; c.payload > 0 {
			write = placement{regionAddress + c.offset, c.payload}
		}
		placements, answers := r.run(p)
		if len(answers) != 1 {
			t.Fatalf("%s: %d answers", c.name, len(answers))
		}
		r.equal(c.name, []any{placements, answers[0].response, answers[0].ack.Req}, []any{[]placement{write}, want, request})
	}
	r.counted(map[string]int{"pdcs_accepted": 1, "requests_received": len(cases) - refused, "requests_refused": refused})
}

func TestStoreWaitsForWritesUnderTheOldEntry(t *testing.T) {
	for table, index := range map[abi.Table]int{abi.TableRegion: key % 4, abi.TableEndpoint: pid} {
		r := newRig(t, small(128), abi.ProtectCRC)
		f := r.open(peer)
		r.dmaTime = 200
		for n := 1; n < 200; n++ {
			r.send(f.write(n))
		}
		r.Step(100)
		r.store(table, index, &abi.Region{}) // all zeros, which closes an endpoint too
		r.Until(300, "loading to fall, while packets still come", func() bool { return !r.Get("loading").Bool("") })
		ended := len(r.placed.Cycles) - 1
		placements, _ := r.run()
		written := 0
		for i, p := range placements {
			if p.length > 0 {
				written = i + 1
			}
		}
		if written < 20 || written > ended {
			t.Errorf("table %d: %d packets were written, and loading fell after %d had ended", table, written, ended)
		}
	}
}
