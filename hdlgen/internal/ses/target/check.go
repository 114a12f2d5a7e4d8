package target

import (
	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/cells"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
	"github.com/uetnic/uetnic/wire"
)

// TargetCycles is the time from a request to its verdict.
const TargetCycles = 3

// A TargetRequest is one packet of a peer's message.
type TargetRequest struct {
	Secure  hdl.Bit `doc:"It was sealed, so its domain counts."`
	Domain  hdl.UInt
	MTU     hdl.UInt `doc:"The setting."`
	Payload hdl.UInt `doc:"The bytes that follow the header."`
	Header  hdl.UInt `doc:"A standard request."`
}

// A TargetResponse is what the initiator is told.
type TargetResponse struct {
	Refused          hdl.Bit
	Code             hdl.UInt `doc:"The return code, if refused."`
	MessageID, JobID hdl.UInt
	Length           hdl.UInt `doc:"Of the whole message."`
}

// TargetResponseShape is the shape of a TargetResponse.
func TargetResponseShape() TargetResponse {
	return TargetResponse{Code: hdl.Bits(6), MessageID: hdl.Bits(16), JobID: hdl.Bits(24), Length: hdl.Bits(32)}
}

// Bytes is the response on the wire: the default one, unless the request was refused.
func (r TargetResponse) Bytes(m *hdl.Module, name string) hdl.UInt {
	return hdl.Compose[wire.Response](m, name, hdl.Fields{
		"Opcode": hdl.Mux(r.Refused,
			hdl.Named("SesResponse", 6, wire.OpResponse), hdl.Named("SesDefaultResponse", 6, wire.OpDefaultResponse)),
		"ReturnCode":     hdl.Mux(r.Refused, r.Code, targetCode("Ok", wire.RCOK)),
		"MessageID":      r.MessageID,
		"JobID":          r.JobID,
		"ModifiedLength": hdl.Mux(r.Refused, r.Length.Lit(0), r.Length),
	})
}

// A TargetVerdict says whether a packet's payload may be written, and where.
type TargetVerdict struct {
	Response        TargetResponse
	Length, Address hdl.UInt
}

func targetCode(name string, code wire.ReturnCode) hdl.UInt { return hdl.Named("Rc"+name, 6, code) }

// targetClaim is what a request says, with the sums that need no table.
type targetClaim struct {
	Served, Aborted  hdl.Bit
	Secure           hdl.Bit
	Domain, PID      hdl.UInt
	OtherIndex       hdl.Bit
	OtherGeneration  hdl.Bit
	Key              hdl.UInt
	Distant          hdl.Bit  `doc:"The buffer offset is past any region."`
	OtherMTU         hdl.Bit  `doc:"The sender cuts messages to another size."`
	WrongLength      hdl.Bit  `doc:"The payload is not as long as the header says."`
	Start            hdl.UInt `doc:"Of this packet, in the region."`
	MessageEnd       hdl.UInt `doc:"In the region."`
	PacketEnd        hdl.UInt `doc:"In the message."`
	Payload          hdl.UInt
	MessageID, JobID hdl.UInt
	RequestLength    hdl.UInt
}

// targetFaults has a bit for each reason to refuse, in the order in which they count.
type targetFaults struct {
	Operation, Initiator, Job, Process, Index, Generation, Key, Rights, Size, Bounds hdl.Bit
}

// Target judges a request in every cycle. A verdict holds until the next one.
// A store applies to the requests of later cycles.
func Target(parent *hdl.Module, p arch.Params, stores hdl.Flow[arch.Store], requests hdl.Flow[TargetRequest]) hdl.Flow[TargetVerdict] {
	m := parent.Child("target", "ses_target", "Checks each packet of a write against the endpoint and the memory "+
		"region that it names, and finds the address of its payload. Any packet of a message may come first, so "+
		"each is checked in full and nothing is remembered. Every sum is wide enough not to wrap.")
	stores, requests = stores.Into(m, "store"), requests.Into(m, "request")
	header := hdl.Parse[wire.StandardRequest](m, "ses", requests.Data.Header)
	endpoint := targetEndpoints(m, p, stores, hdl.NewFlow(requests.Valid, header.Get("PIDOnFEP")))
	region := targetRegions(m, p, stores, hdl.NewFlow(requests.Valid, header.Get("MatchBits")))

	claimed := hdl.NewFlow(requests.Valid, targetRead(m, requests.Data, header, region.Length.Width())).Stage(m, "claim")
	c := claimed.Data
	exists := hdl.Let(m, "endpoint_exists", endpoint.Valid.And(arch.InRange(c.PID, p.Endpoints)))
	faults := hdl.Capture(m, "faults", claimed.Valid, targetFaults{
		Operation:  c.Served.Not(),
		Initiator:  c.Aborted,
		Job:        exists.And(endpoint.JobID.Ne(c.JobID)),
		Process:    exists.Not().Or(c.Secure.And(endpoint.Domain.Extend(16).Ne(c.Domain.Extend(16)))),
		Index:      c.OtherIndex,
		Generation: c.OtherGeneration,
		Key:        region.Valid.Not().Or(region.Key.Extend(64).Ne(c.Key), region.Endpoint.Ne(c.PID.Extend(16))),
		Rights:     region.RemoteWrite.Not(),
		Size:       c.OtherMTU,
		Bounds: c.Distant.Or(c.WrongLength, c.MessageEnd.Gt(region.Length.Extend(c.MessageEnd.Width())),
			c.PacketEnd.Gt(c.RequestLength.Extend(c.PacketEnd.Width()))),
	})
	checked := cells.Stage(m, "checked", hdl.NewFlow(claimed.Valid, TargetVerdict{
		Response: TargetResponse{Refused: hdl.False, Code: hdl.Zero(6), MessageID: c.MessageID, JobID: c.JobID, Length: c.RequestLength},
		Length:   c.Payload,
		Address:  region.Address.Add(c.Start.Extend(64)),
	}))

	checked.Data.Response.Refused = hdl.Pack(faults).Any()
	checked.Data.Response.Code = hdl.If(faults.Operation, targetCode("UnsupportedOp", wire.RCUnsupportedOp)).
		ElseIf(faults.Initiator, targetCode("InitiatorError", wire.RCInitiatorError)).
		ElseIf(faults.Job, targetCode("BadJobId", wire.RCBadJobID)).
		ElseIf(faults.Process, targetCode("BadPid", wire.RCBadPID)).
		ElseIf(faults.Index, targetCode("BadIndex", wire.RCBadIndex)).
		ElseIf(faults.Generation, targetCode("BadGeneration", wire.RCBadGeneration)).
		ElseIf(faults.Key, targetCode("BadMkey", wire.RCBadMKey)).
		ElseIf(faults.Rights, targetCode("PermViolation", wire.RCPermViolation)).
		ElseIf(faults.Size, targetCode("UnsupportedSize", wire.RCUnsupportedSize)).
		Else(targetCode("BadAddr", wire.RCBadAddr))
	return checked.Stage(m, "verdict").OutOf(m, "verdict")
}

// targetRead takes a request apart. No region is as long as 2^regionBits.
func targetRead(m *hdl.Module, request TargetRequest, h hdl.Record, regionBits int) targetClaim {
	first, length, payload := h.Flag("SOM"), h.Get("RequestLength"), request.Payload
	buffer := h.Get("BufferOffset").Low(regionBits).Extend(regionBits + 1)
	offset := hdl.Let(m, "offset", hdl.Mux(first, hdl.Zero(32), h.Get("MessageOffset")))
	full := hdl.Let(m, "full_payload", arch.FullPayload(request.MTU))
	short := arch.ByMTU(request.MTU, func(bytes int) hdl.Bit { return arch.InRange(length, bytes) })
	announced := hdl.Let(m, "announced", hdl.If(first.Not(), h.Get("PayloadLength")).
		ElseIf(short, length.Low(payload.Width())).Else(full))
	return targetClaim{
		// Header data asks for a completion at the target, which a plain write does not raise.
		Served:  h.Get("Opcode").Eq(hdl.Named("SesOpWrite", 6, wire.OpWrite)).And(h.Get("Ver").Is(0), h.Flag("HD").Not()),
		Aborted: h.Flag("IE"),
		Secure:  request.Secure, Domain: request.Domain, PID: h.Get("PIDOnFEP"),
		OtherIndex: h.Get("ResourceIndex").Any(), OtherGeneration: h.Get("RIGeneration").Any(),
		Key:         h.Get("MatchBits"),
		Distant:     h.Get("BufferOffset").From(regionBits).Any(),
		OtherMTU:    hdl.Mux(h.Flag("EOM"), payload.Gt(full), payload.Ne(full)),
		WrongLength: payload.Ne(announced),
		Start:       buffer.Add(offset.Extend(regionBits + 1)),
		MessageEnd:  buffer.Add(length.Extend(regionBits + 1)),
		PacketEnd:   offset.Extend(33).Add(payload.Extend(33)),
		Payload:     payload, MessageID: h.Get("MessageID"), JobID: h.Get("JobID"), RequestLength: length,
	}
}
