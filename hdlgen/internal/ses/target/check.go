package target

import (
	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/cells"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
	"github.com/uetnic/uetnic/wire"
)

// steps counts the cycles for which a claim and its table entries stand still. What a step finds can be read from
// the next step on, up to the fourth, which gives the verdict.
type steps struct {
	First, Second, Third, Fourth hdl.Bit
}

// findings is all that the first three steps have learnt of a packet.
type findings struct {
	claim   claim
	region  regionEntry
	intent  intent
	element element
	extent  extent
	access  accessFaults
	sizes   sizeFaults
	spot    spot
	answer  answer
}

// Check judges packets. A verdict comes [Cycles] after its packet, and holds until the next.
// A store or an expectation applies to the packets of later cycles.
//
// What has no meaning for a verdict's action is 0; but Endpoint, Skip, Before and Summary are those of a refused request too.
func Check(parent *hdl.Module, p arch.Params, stores hdl.Flow[arch.Store], expected hdl.Flow[arch.Expectation], in hdl.Flow[Packet]) hdl.Flow[Verdict] {
	m := parent.Child("check", "ses_check", "Guards host memory. Checks each request against the endpoint and the "+
		"region that it names, and read data against the read that it answers, and says what may be done with it and "+
		"where. Any packet of a message may come first, so each is checked in full and nothing is remembered. Packets "+
		"are four cycles apart, so all four steps work from one copy of the header and of the table entries.")
	stores, expected, in = stores.Into(m, "store"), expected.Into(m, "expected"), in.Into(m, "packet")

	at := hdl.Reg(m, "at", hdl.ZeroOf(steps{}))
	at.Next(steps{First: in.Valid, Second: at.Q.First, Third: at.Q.Second, Fourth: at.Q.Third})
	cells.Busy(m, hdl.Pack(at.Q).Any())
	m.Assert(in.Valid.And(at.Q.First.Or(at.Q.Second, at.Q.Third)).Not(), "packets came less than four cycles apart")

	fresh := takeApart(m, p, in.Data)
	endpoint := findEndpoint(m, p, stores, hdl.NewFlow(in.Valid, fresh.PID))
	region := findRegion(m, p, stores, hdl.NewFlow(in.Valid, fresh.Region))
	read := findRead(m, p, expected, hdl.NewFlow(in.Valid, fresh.Reply.Slot))
	c := hdl.Capture(m, "claim", in.Valid, fresh)

	f := findings{claim: c, region: region}
	f.intent = interpret(m, p, at.Q, c)
	f.element = readOperands(m, p, at.Q, c)
	f.extent = locate(m, at.Q, c, read.Length)
	f.access = checkAccess(m, p, at.Q, c, f.intent, endpoint, region)
	f.sizes = checkSizes(m, at.Q, c, f.intent, f.extent)
	f.spot = checkBounds(m, at.Q, c, f.intent, region, f.element.bytes())
	f.answer = checkReadData(m, p, at.Q, c, read, f.extent)

	verdict := hdl.Mux(c.Request, f.onRequest(m, p), f.onReadData(m, p))
	verdict.Skip, verdict.Before = c.Skip, f.extent.Before
	return cells.Stage(m, "verdict", hdl.NewFlow(at.Q.Fourth, verdict)).OutOf(m, "verdict")
}

// refusal reports whether a request is at fault, and the code of the fault that counts first.
func (f findings) refusal(m *hdl.Module) (refused hdl.Bit, code hdl.UInt) {
	atomic, address := f.intent.Action.Atomic, f.spot.Address
	var first hdl.Choice[hdl.UInt]
	refused = hdl.False
	for _, fault := range []struct {
		found hdl.Bit
		code  wire.ReturnCode
	}{
		{f.intent.Unsupported, wire.RCUnsupportedOp},
		{f.intent.Aborted, wire.RCInitiatorError},
		{f.intent.WrongMode, wire.RCOpViolation},
		{f.access.Job, wire.RCBadJobID},
		{f.access.Process, wire.RCBadPID},
		{f.access.Index, wire.RCBadIndex},
		{f.access.Generation, wire.RCBadGeneration},
		{f.access.Key, wire.RCBadMKey},
		{f.access.Rights, wire.RCPermViolation},
		{atomic.And(f.element.WrongOpcode), wire.RCAMOUnsupportedOp},
		{atomic.And(f.element.WrongType), wire.RCAMOUnsupportedDT},
		{atomic.And(f.element.WrongSize), wire.RCAMOUnsupportedSize},
		{f.sizes.OtherMTU, wire.RCUnsupportedSize},
		{f.sizes.Inconsistent.Or(f.spot.Outside), wire.RCBadAddr},
		{atomic.And(address.Low(2).Any().Or(f.element.Kind.Wide.And(address.Bit(2)))), wire.RCAMOUnaligned},
	} {
		refused, first = refused.Or(fault.found), first.ElseIf(fault.found, returnCode(fault.code))
	}
	return hdl.Let(m, "refused", refused), first.Else(hdl.Zero(6))
}

func (f findings) onRequest(m *hdl.Module, p arch.Params) Verdict {
	c, v := f.claim, hdl.ZeroOf(VerdictShape(p))
	v.Refused, v.Code = f.refusal(m)
	does := hdl.Let(m, "granted", hdl.Only(v.Refused.Not(), f.intent.Action))
	reaches := hdl.Let(m, "reaches_region", v.Refused.Not().And(f.intent.reaches()))

	v.Action, v.Endpoint, v.Summary = does, c.PID.Resize(v.Endpoint.Width()), c.Summary
	v.Length = hdl.If(does.Reads, f.extent.Bytes).ElseIf(does.Atomic, f.element.bytes()).Else(hdl.Only(does.Writes.Or(does.Carries), c.Payload))
	v.Address, v.UseOnce = hdl.Only(reaches, f.spot.Address), reaches.And(f.region.UseOnce)
	v.Permit = hdl.Only(reaches, arch.Permit{Region: c.Region, Edition: f.region.Edition})
	v.After = hdl.Only(does.Posts.And(does.Defers.Not(), c.Summary.First, c.Summary.Last.Not()), f.extent.Others)
	v.Atomic = hdl.Only(does.Atomic, f.element.Kind)
	v.Summary.MatchBits = hdl.Mux(does.Atomic, f.element.Compare, c.Summary.MatchBits)
	v.Summary.HeaderData = hdl.Mux(does.Atomic, f.element.Operand, c.Summary.HeaderData)
	return v
}

func (f findings) onReadData(m *hdl.Module, p arch.Params) Verdict {
	a, v := f.answer, hdl.ZeroOf(VerdictShape(p))
	writes := hdl.Let(m, "good_data", a.Expected.And(a.Code.Any().Not()))
	v.Stray, v.Code = a.Expected.Not(), hdl.Only(a.Expected, a.Code)
	v.Action.Delivers, v.Action.Writes = a.Expected, writes
	v.Length, v.Address = hdl.Only(writes, f.extent.Bytes), hdl.Only(writes, a.Address)
	v.Summary.MessageID = hdl.Only(a.Expected, a.Request)
	return v
}
