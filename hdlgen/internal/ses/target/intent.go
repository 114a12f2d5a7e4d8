package target

import (
	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
	"github.com/uetnic/uetnic/hw/abi"
	"github.com/uetnic/uetnic/wire"
)

// An intent is what a request asks for.
type intent struct {
	Action      Action   `doc:"If it is accepted."`
	Restart     hdl.Bit  `doc:"It is a deferrable send with the target's token."`
	Loose       hdl.Bit  `doc:"Its request_length is not the length of its data, which the host judges."`
	Data        hdl.UInt `doc:"Its payload without the extension header. It wraps past any MTU if that is missing."`
	Unsupported hdl.Bit
	Aborted     hdl.Bit `doc:"Its sender gave up the message."`
	WrongMode   hdl.Bit `doc:"Its delivery mode cannot carry it."`
}

// reaches reports whether the request needs a region.
func (i intent) reaches() hdl.Bit { return i.Action.Writes.Or(i.Action.Reads, i.Action.Atomic) }

// interpret finds a request's intent in the first step.
func interpret(parent *hdl.Module, p arch.Params, at steps, c claim) intent {
	m := parent.Child("intent", "ses_intent", "Finds what a request asks for, and whether the card serves that with "+
		"its form of header and its delivery mode.")
	at, c = hdl.In(m, "at", at), hdl.In(m, "claim", c)
	s := c.Summary

	write, read, datagram := c.is(wire.OpWrite), c.is(wire.OpRead), c.is(wire.OpDatagramSend)
	atomic, fetches := hdl.False, hdl.False
	if p.Atomics {
		atomic, fetches = c.atomic(), c.is(wire.OpFetchingAtomic)
	}
	taggedAtomic := c.is(wire.OpTSendAtomic, wire.OpTSendFetchAtomic)
	loose := hdl.Let(m, "loose", c.rendezvous().Or(taggedAtomic, c.is(wire.OpDeferrableRTR)))
	plain := hdl.Let(m, "plain", datagram.Or(c.is(wire.OpSend, wire.OpTaggedSend)))
	matched := taggedAtomic.Or(c.is(wire.OpTaggedSend, wire.OpRendezvousTSend, wire.OpDeferrableTSend, wire.OpDeferrableRTR))
	known := write.Or(read, atomic, loose, plain, c.deferrable(), c.is(wire.OpNoOp, wire.OpMsgError))

	restart := hdl.Let(m, "restart", c.deferrable().And(c.token().Any()))
	offered := c.deferrable().And(restart.Not())
	long := hdl.Let(m.Note("The message has more than one packet."), "several", exceedsMTU(c.MTU, s.RequestLength))
	carries, defers := plain.Or(loose, offered.And(long.Not())), offered.And(long, s.First)

	extension := hdl.If(c.rendezvous(), c.Payload.Lit(hdl.SizeOf[wire.RendezvousExtension]())).
		Else(hdl.Only(taggedAtomic, c.Payload.Lit(hdl.SizeOf[wire.AtomicExtension]())))
	return hdl.Out(m, "intent", hdl.Capture(m, "intent", at.First, intent{
		Action: Action{
			Writes: write.Or(restart), Carries: carries, Defers: defers, Reads: read, Atomic: atomic, Fetches: fetches,
			Posts:    carries.Or(defers, write.And(s.HasData), restart.And(s.First)),
			Delivers: hdl.False,
		},
		Restart: restart, Loose: loose, Data: c.Payload.Sub(extension),
		// A read or an atomic raises no event, so its header data would be lost.
		Unsupported: known.And(c.Legible).Not().Or(s.Small.And(c.whole().Not()), c.Keyless.And(matched), s.HasData.And(read.Or(atomic))),
		Aborted:     c.Aborted.Or(c.is(wire.OpMsgError)),
		WrongMode: hdl.If(c.in(abi.ModeUUD), datagram.And(c.whole()).Not()).
			ElseIf(c.in(abi.ModeRUDI), read.Or(write.And(c.Immediate.Not())).Not()).Else(datagram),
	}))
}

// exceedsMTU reports whether so many bytes are too many for a packet under the setting mtu.
func exceedsMTU(mtu, bytes hdl.UInt) hdl.Bit {
	return arch.ByMTU(mtu, func(full int) hdl.Bit {
		low := hdl.IndexBits(full)
		return arch.InRange(bytes, 2*full).Not().Or(bytes.Bit(low).And(bytes.Low(low).Any()))
	})
}
