package target

import (
	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
	"github.com/uetnic/uetnic/hw/abi"
)

// accessFaults is why a request may not have what it names.
type accessFaults struct {
	Job, Process, Index, Generation, Key, Rights hdl.Bit
}

// checkAccess compares a request with its endpoint and region in the second step.
func checkAccess(parent *hdl.Module, p arch.Params, at steps, c claim, i intent, e endpointEntry, r regionEntry) accessFaults {
	m := parent.Child("access", "ses_access", "Checks a request's job, process, index and key, and the rights that "+
		"its endpoint and region give.")
	at, c, i = hdl.In(m, "at", at), hdl.In(m, "claim", c), hdl.In(m, "intent", i)
	e, r = hdl.In(m, "endpoint", e), hdl.In(m, "region", r)
	key, does := c.Summary.MatchBits, i.Action

	flag := func(set hdl.Bit, value uint64) hdl.UInt { return hdl.Only(set, hdl.Const(64, value)) }
	whole := r.Key.Extend(64).Or(flag(r.Idempotent, abi.KeyIdempotent)).Or(flag(r.Optimized, abi.KeyOptimized))
	indexBits := c.Index.Width()
	named := hdl.Capture(m.Note("The request names the region that it found, in the way that the region allows."), "named", at.First,
		hdl.If(c.deferrable(), r.Restart.And(r.Key.Low(32).Eq(c.token()))).
			ElseIf(c.Keyless, r.Restart.Not().And(r.Optimized, r.Key.Low(indexBits).Eq(c.Index))).
			Else(r.Restart.Not().And(whole.Eq(key))))

	exists := hdl.Let(m, "endpoint_exists", e.Valid.And(arch.InRange(c.PID, p.Endpoints)))
	keyed := hdl.Let(m.Note("It finds a region by its key."), "keyed", i.reaches().And(i.Restart.Not()))
	optimized := key.And(hdl.Const(64, abi.KeyOptimized)).Any().And(key.Low(indexBits).Eq(c.Index))
	replayable := c.in(abi.ModeRUDI).Or(c.in(abi.ModeUUD))
	forbidden := does.Writes.Or(does.Atomic).And(r.RemoteWrite.Not()).Or(
		does.Reads.Or(does.Fetches).And(r.RemoteRead.Not()),
		c.in(abi.ModeRUDI).And(r.Idempotent.Not().Or(r.UseOnce)))
	return hdl.Out(m, "faults", hdl.Capture(m, "faults", at.Second, accessFaults{
		Job:        exists.And(e.JobID.Ne(c.Summary.JobID), c.Relative.Or(e.Service.Not())),
		Process:    exists.Not().Or(c.Secure.And(e.Domain.Extend(16).Ne(c.Domain.Extend(16)))),
		Index:      c.Index.Any().And(keyed.And(c.Keyless.Or(optimized)).Not()),
		Generation: c.Generation.Any(),
		Key:        i.reaches().And(r.Valid.And(named, r.Endpoint.Eq(c.PID.Extend(16))).Not()),
		Rights:     keyed.And(forbidden).Or(c.Secure.And(replayable, e.Replayable.Not())),
	}))
}

// A spot is where in host memory a request's bytes are.
type spot struct {
	Outside hdl.Bit `doc:"Its message does not fit in its region."`
	Address hdl.UInt
}

// checkBounds finds a request's spot in the third step.
func checkBounds(parent *hdl.Module, at steps, c claim, i intent, r regionEntry, elementBytes hdl.UInt) spot {
	m := parent.Child("bounds", "ses_bounds", "Checks that all of a request's message lies in its region, and finds "+
		"the address of this packet's part. No sum of the sender's numbers can wrap.")
	at, c, i = hdl.In(m, "at", at), hdl.In(m, "claim", c), hdl.In(m, "intent", i)
	r, elementBytes = hdl.In(m, "region", r), hdl.In(m, "element_bytes", elementBytes)

	// A restarted send has its tokens in place of an offset, and goes to the start of its region.
	bits := r.Length.Width()
	buffer := hdl.Only(i.Restart.Not(), c.Summary.BufferOffset)
	base := buffer.Low(bits).Extend(bits + 1)
	length := hdl.Mux(i.Action.Atomic, elementBytes.Extend(32), c.Summary.RequestLength)
	distant := hdl.Capture(m.Note("The buffer offset is past any region."), "distant", at.Second, buffer.From(bits).Any())
	start := hdl.Capture(m.Note("Of this packet, in the region."), "packet_start", at.Second, base.Add(c.Offset.Extend(bits+1)))
	end := hdl.Capture(m.Note("In the region."), "message_end", at.Second, base.Add(length.Extend(bits+1)))
	return hdl.Out(m, "spot", hdl.Capture(m, "spot", at.Third, spot{
		Outside: i.reaches().And(distant.Or(end.Gt(r.Length.Extend(bits + 1)))),
		Address: r.Address.Add(start.Extend(64)),
	}))
}
