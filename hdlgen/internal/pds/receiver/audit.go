package receiver

import (
	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/cells"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
	"github.com/uetnic/uetnic/hw/abi"
)

// auditedPSNs is how many PSNs from a PDC's start on are proved not to be acknowledged falsely. A peer cannot order more than 2^31.
const auditedPSNs = 1<<31 - 256

// A subject is a PSN of one life of a PDC, which stands for all. Only assertions read it.
type subject struct {
	Followed hdl.Bit
	PDC, PSN hdl.UInt
}

// A record is a ruling, with what its packet did to the window.
type record struct {
	packet packet
	fresh  hdl.Bit
	marks  hdl.Bit
	placed placement
}

func (r record) on(pdc hdl.UInt) hdl.Bit {
	return r.placed.Meta.From.Known.And(r.placed.Meta.From.Index.Eq(pdc))
}

func (r record) psn() hdl.UInt { return r.placed.Meta.From.Envelope.PSN }

func (r record) subject(followed hdl.Bit, psn hdl.UInt) subject {
	return subject{followed, r.placed.Meta.From.Index, psn}
}

// numbered reports whether the packet's mode has PSNs.
func (p packet) numbered() hdl.Bit { return p.in(abi.ModeRUD).Or(p.in(abi.ModeROD)) }

// consistent is what classification makes sure of.
func (p packet) consistent() hdl.Bit {
	k, bits := p.Kind, hdl.Pack(p.Kind)
	return bits.And(bits.Plus(-1)).Any().Or(k.Loose.And(p.numbered()), k.Clear.And(p.Clear.Ne(p.Envelope.PSN)), p.Syn.And(p.Names)).Not()
}

func same[T any](a, b T) hdl.Bit { return hdl.Pack(a).Eq(hdl.Pack(b)) }

// expectCleared asserts that nothing comes before the sweep at a path has ended.
func expectCleared(m *hdl.Module, comes hdl.Bit, sweep string) {
	m.Assert(comes.Not().Or(hdl.Find[hdl.UInt](m, sweep).Top()), "work came while the tables were being cleared")
}

// audit asserts what admission promises. A PDC's life lasts from one fresh packet, admitted or not, to the next.
func audit(m *hdl.Module, arriving hdl.Flow[located], records hdl.Flow[record]) {
	m.Assert(arriving.Valid.Not().Or(arriving.Data.Packet.consistent()), "a packet was classified inconsistently")
	expectCleared(m, arriving.Valid.And(arriving.Data.Known), "window/windows/sweep_q")

	r, meta := records.Data, records.Data.placed.Meta
	k, numbered := r.packet.Kind, records.Valid.And(r.packet.numbered())
	acts := hdl.Pack(meta.Action).Any().Or(meta.Tells, r.placed.Length.Any())
	m.Assert(numbered.And(acts, r.marks.Not()).Not(), "a packet was acted on without being marked")
	m.Assert(records.Valid.And(r.marks).Not().Or(meta.From.Known.And(r.packet.Admitted, k.Request.Or(k.Data))),
		"a packet was marked that is not whole, admitted and on its PDC")
	m.Assert(numbered.And(meta.Ack.Due, meta.From.Known.Not()).Not(), "a packet without a PDC earned an ACK")
	m.Cover(numbered.And(acts), "a numbered packet is acted on")
	auditDelivery(m, records)
	auditAcks(m, records)
}

// auditDelivery follows a PSN from when it is marked, until its PDC begins afresh or marks one that lies 2^31 beyond it.
func auditDelivery(m *hdl.Module, records hdl.Flow[record]) {
	r := records.Data
	delivered := hdl.Reg(m.Note("For assertions: a PSN that has been marked."), "delivered", hdl.ZeroOf(r.subject(hdl.False, r.psn())))
	s := delivered.Q
	same := s.Followed.And(r.on(s.PDC), r.fresh.Not())
	again := records.Valid.And(same, r.psn().Eq(s.PSN))
	m.Assert(again.And(r.marks).Not(), "a PSN was delivered twice")

	outgrown := r.marks.And(r.psn().Sub(s.PSN).From(30).Is(2))
	s.Followed = s.Followed.And(r.on(s.PDC).And(r.fresh.Or(outgrown)).Not())
	turns := r.marks.And(hdl.Any(m, "audits_delivery", s.Followed.Not().Or(r.psn().Low(3).Is(0))))
	delivered.When(records.Valid, hdl.Let(m, "next_delivered", hdl.Mux(turns, r.subject(hdl.True, r.psn()), s)))

	at := r.placed.Meta.Ack.Snapshot.GapFree
	copied := again.And(r.packet.Admitted, r.packet.Kind.Request)
	m.Cover(copied.And(s.PSN.All(), at.Is(1)), "a copy comes from behind the window, across the wrap")
	m.Cover(copied.And(s.PSN.Sub(at).Is(arch.WindowPSNs-1)), "a copy comes for the window's last PSN")
}

// auditAcks follows a PSN from the start of a life until it is marked.
func auditAcks(m *hdl.Module, records hdl.Flow[record]) {
	r, meta := records.Data, records.Data.placed.Meta
	missing := hdl.Reg(m.Note("For assertions: a PSN that has not been marked."), "missing", hdl.ZeroOf(r.subject(hdl.False, r.psn())))
	begins := r.fresh.And(meta.From.Known, r.on(missing.Q.PDC).Or(hdl.Any(m, "audits_acks", hdl.True)))
	chosen := hdl.Any(m, "audited_psn", meta.Start)
	s := hdl.Mux(begins, r.subject(chosen.Sub(meta.Start).Lt(chosen.Lit(auditedPSNs)), chosen), missing.Q)
	marks := r.on(s.PDC).And(r.marks)
	arrives := marks.And(r.psn().Eq(s.PSN))

	// A proof follows every PSN at once. A simulation goes on to the one after the highest, and so stays with those that are lost.
	unsent := hdl.DataReg(m.Note("For assertions: the PSN after the highest that was marked there."), "unsent", r.psn())
	top := hdl.Mux(begins, meta.Start, unsent.Q)
	top = hdl.Mux(marks.And(cells.Reached(r.psn(), top)), r.psn().Plus(1), top)
	unsent.When(records.Valid, top)
	goesOn := hdl.Let(m, "audit_goes_on", hdl.True)
	s.Followed, s.PSN = s.Followed.And(arrives.Not().Or(goesOn)), hdl.Mux(arrives.And(goesOn), top, s.PSN)
	s = hdl.Let(m, "next_missing", s)
	missing.When(records.Valid, s)

	seen, k, about := meta.Ack.Snapshot, r.packet.Kind, records.Valid.And(s.Followed, r.on(s.PDC))
	place := s.PSN.Sub(seen.GapFree.From(3).AppendZeros(3))
	mapped := arch.InRange(place, seen.Sack.Width())
	own := about.And(r.packet.numbered(), r.psn().Eq(s.PSN))
	m.Assert(about.Not().Or(cells.Reached(s.PSN, seen.GapFree).And(cells.Reached(s.PSN, seen.Covered))), "an ACK covers a PSN that was not received")
	m.Assert(about.And(mapped, seen.Sack.At(place.Low(wordBits))).Not(), "a SACK bitmap has a PSN that was not received")
	m.Assert(own.And(meta.Ack.Due, k.Probe.Or(k.Close).Not()).Not(), "an ACK names a PSN that was not received")

	acked := about.And(meta.Ack.Due)
	m.Cover(acked.And(seen.GapFree.Eq(s.PSN), s.PSN.Is(1), meta.Start.All()), "an ACK covers all below a missing PSN, across the wrap")
	m.Cover(acked.And(seen.Covered.Ne(seen.GapFree)), "a stored response holds an ACK back")
	m.Cover(acked.And(place.Is(40), seen.Sack.Bit(39), seen.Sack.Bit(41), s.PSN.Low(wordBits).Is(0)), "a SACK bitmap has a hole where two words meet")
	m.Cover(own.And(k.Request, r.packet.Admitted, r.packet.Envelope.Retx, seen.GapFree.Eq(s.PSN)), "a resend is turned away")
}
