package sender

import (
	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/cells"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
	"github.com/uetnic/uetnic/hdlgen/internal/ses"
	"github.com/uetnic/uetnic/hw/abi"
)

// A naming is how a PDC's packets are numbered and addressed on the wire.
type naming struct {
	Established hdl.Bit  `doc:"The target has told its PDC number, so SYN is over."`
	Remote      hdl.UInt `doc:"That number."`
	Start       hdl.UInt `doc:"The PSN of offset 0."`
	Base        hdl.UInt `doc:"The offset of the first packet under SYN: 0, unless the PDC was reopened."`
}

type pdcNaming struct {
	PDC    hdl.UInt
	Naming naming
}

type identity struct {
	Open, Lent hdl.Bit
	Mode       hdl.UInt
	IP, Domain hdl.UInt
	First      hdl.UInt `doc:"The start PSN as the target knows it: that of the base."`
	Naming     naming
}

// An errand changes an identity without a reply.
type errand struct {
	Frees     hdl.Bit `doc:"Forget the PDC. Otherwise reopen it, from this head."`
	Lent      hdl.Bit
	PDC, Head hdl.UInt
}

// A purpose is why an identity is looked up. With no bit set, a PDC opens.
type purpose struct {
	Reply, Errand hdl.Bit
}

type comparison struct {
	Purpose  purpose
	Genuine  hdl.Bit  `doc:"The reply comes from the PDC's peer."`
	Early    hdl.Bit  `doc:"It names a packet of the target's first window."`
	Start    hdl.UInt `doc:"The PSN of offset 0, if it gives a new start."`
	Claim    claim
	Identity identity
}

type identityInputs struct {
	settings arch.Settings
	openings hdl.Flow[opening]
	replies  hdl.Flow[arch.Reply]
	reopens  hdl.Flow[pdcHead]
	releases hdl.Stream[farewell]
}

// identify turns replies into reports on this card's PDCs, and keeps the PDCs' names.
func identify(parent *hdl.Module, p arch.Params, in identityInputs) (hdl.Stream[report], hdl.Flow[pdcNaming], hdl.Flow[arch.Homing]) {
	m := parent.Child("identity", "identity", "Checks that an ACK or NACK comes from its PDC's peer, and turns its PSNs into offsets from the start. "+
		"The first one ends SYN, or under TSS gives a new start. Entries are written back a cycle late, "+
		"which is safe because replies come four cycles apart, and errands keep two cycles from them.")
	s, openings, replies := hdl.In(m, "settings", in.settings), in.openings.Into(m, "opening"), in.replies.Into(m, "reply")
	decoded, known := readReply(m, p, replies.Data)
	positive := decoded.Report.Verdict.Ack.Or(decoded.Report.Verdict.Settles)
	arch.Count(m, "acks_received", replies.Valid.And(positive))
	arch.Count(m, "nacks_received", replies.Valid.And(positive.Or(decoded.Report.Verdict.Grant).Not()))
	arch.Count(m, "credits_received", replies.Valid.And(decoded.Report.Verdict.Grant))
	arrived := hdl.NewFlow(replies.Valid, decoded).Stage(m, "arrived")
	possible := hdl.Capture(m, "possible", replies.Valid, known)

	// Replies, openings and errands are each four cycles apart, so one register holds any until its entry is up.
	late := hdl.NewFlow(openings.Valid.And(arrived.Valid), openings.Data.PDC).Stage(m, "late_opening")
	readingReply, room := hdl.Delay(m, "reading_reply", arrived.Valid), hdl.Wire(m, "room", hdl.Bit{})
	errands := queueErrands(m, in).Accept(room.And(replies.Valid.Or(arrived.Valid, readingReply, openings.Valid).Not()))
	random := cells.Random(m, "starts", s.Seed, s.Enable.Not(), openings.Valid.Or(errands.Valid))
	chore, restart := hdl.Capture(m, "chore", errands.Valid, errands.Data), hdl.Capture(m, "restart", errands.Valid, random)
	opened := hdl.Capture(m, "opened", openings.Valid, newIdentity(openings.Data, random))
	requests := hdl.NewFlow(arrived.Valid.Or(openings.Valid, late.Valid, errands.Valid),
		hdl.If(arrived.Valid, arrived.Data.Report.PDC).ElseIf(late.Valid, late.Data).ElseIf(openings.Valid, openings.Data.PDC).Else(errands.Data.PDC))
	table := cells.NewTable(m, "identities", opened, p.PDCs, requests)
	why := hdl.Delay(m, "purpose", purpose{readingReply, hdl.Delay(m, "reading_errand", errands.Valid)})
	c, id := arrived.Data, table.State

	v, start := c.Report.Verdict, id.Naming.Start
	samePDC := hdl.Mux(id.Naming.Established, c.Remote.Eq(id.Naming.Remote).Or(v.Ack.Not().And(c.Remote.Is(0))), v.Probe.Not())
	sameMode := hdl.Mux(v.Direct, id.Mode.Is(int(abi.ModeRUDI)), unconnected(id.Mode).Not())
	genuine := possible.And(id.Open, sameMode, c.IP.Eq(id.IP), s.Secure().Not().Or(c.Domain.Eq(id.Domain)), samePDC)
	early := arch.InRange(c.Report.Named.Sub(id.First), arch.WindowPSNs)
	c.Report.Named, c.Report.Covered, c.Report.SackBase = c.Report.Named.Sub(start), c.Report.Covered.Sub(start), c.Report.SackBase.Sub(start.Low(16))
	c.Report.PDC, c.NewStart = table.Index, hdl.Mux(why.Errand, restart, c.NewStart)
	rebased := c.NewStart.Sub(hdl.Mux(why.Errand, chore.Head, id.Naming.Base))
	compared := cells.Stage(m, "compared", hdl.NewFlow(table.Valid,
		comparison{why, why.Reply.And(genuine), early, rebased, c, hdl.Mux(why.Reply.Or(why.Errand), id, opened)}))

	// A target takes a SYN only within its first window.
	c, id, why = compared.Data.Claim, compared.Data.Identity, compared.Data.Purpose
	r, v, n := c.Report, c.Report.Verdict, id.Naming
	first := hdl.Let(m, "first_reply", compared.Data.Genuine.And(n.Established.Not(), compared.Data.Early, v.Grant.Not()))
	restarts := hdl.Let(m, "restarts", first.And(v.Restart))
	establishes := hdl.Let(m, "establishes", first.And(c.Remote.Any(), v.Restart.Or(v.Fatal, v.Gone).Not()))
	releases := hdl.Let(m, "releases", why.Errand.And(chore.Frees))
	// A PDC reopens once at any one packet, however many copies of the NACK come.
	reopens := hdl.Let(m, "reopens", why.Errand.And(chore.Frees.Not(), n.Established, chore.Head.Ne(n.Base)))
	next := id
	next.Open = id.Open.And(releases.Not())
	next.First = hdl.Mux(why.Errand.Or(why.Reply.And(v.Restart)), c.NewStart, id.First)
	next.Naming = hdl.Let(m, "renamed", hdl.If(why.Errand, naming{hdl.False, hdl.Zero(16), compared.Data.Start, chore.Head}).
		ElseIf(why.Reply.Not(), n).ElseIf(v.Restart, naming{hdl.False, n.Remote, compared.Data.Start, n.Base}).Else(naming{hdl.True, c.Remote, n.Start, n.Base}))
	changes := hdl.Let(m, "changes", compared.Valid.And(why.Reply.Or(why.Errand).Not().Or(restarts, establishes, releases, reopens)))
	table.Write(changes, r.PDC, next)
	arch.Count(m, "pdcs_reopened", compared.Valid.And(reopens))

	// An errand's report follows all those made under the old name.
	r.Verdict.Restart, r.Verdict.Fatal = v.Restart.And(n.Established.Not()), v.Fatal.Or(v.Gone.And(n.Established.Not().Or(id.Lent)))
	mark := hdl.ZeroOf(v)
	mark.Restart, mark.Frees, mark.Lent = chore.Frees.Not(), chore.Frees, chore.Lent
	r.Verdict, r.Named = hdl.Mux(why.Errand, mark, r.Verdict), hdl.Mux(why.Errand, chore.Head, r.Named)
	heeded := hdl.Let(m, "heeded", compared.Data.Genuine.And(n.Established.Or(first)))
	queued, hasRoom := cells.Queue(m, "reports", hdl.NewFlow(compared.Valid.And(heeded.And(room).Or(releases, reopens)), r), 32, 4)
	hdl.Drive(room, hasRoom)
	arch.Count(m, "replies_ignored", compared.Valid.And(why.Reply, heeded.Not()))
	arch.Count(m, "replies_overflow", compared.Valid.And(heeded, room.Not()))
	homing := hdl.NewFlow(changes.And(establishes.Or(id.Lent).Not()),
		arch.Homing{PDC: r.PDC, Open: next.Open, Mode: id.Mode, IP: id.IP, Domain: id.Domain, Start: next.First})
	return queued.OutOf(m, "report"), hdl.NewFlow(changes, pdcNaming{r.PDC, next.Naming}).Stage(m, "naming").OutOf(m, "naming"),
		homing.Stage(m, "homing").OutOf(m, "homing")
}

// newIdentity needs no SYN if the peer has opened the PDC, or will never know of it.
func newIdentity(o opening, random hdl.UInt) identity {
	start := hdl.Mux(o.Parties.Lent, o.Start, random)
	return identity{hdl.True, o.Parties.Lent, o.Parties.Mode, o.Parties.IP, o.Parties.To.Origin.Domain, start,
		naming{o.Parties.Lent.Or(unconnected(o.Parties.Mode)), hdl.Mux(o.Parties.Lent, o.Remote, hdl.Zero(16)), start, hdl.Zero(32)}}
}

func unconnected(mode hdl.UInt) hdl.Bit { return ses.Manner{Mode: mode}.Unconnected() }

// queueErrands puts reopenings first, so that none outlives its PDC. One that is dropped costs a timeout, and then the PDC.
func queueErrands(m *hdl.Module, in identityInputs) hdl.Stream[errand] {
	reopens, _ := cells.Lossy(m, "reopens", in.reopens.Into(m, "reopen"), 32)
	releases := in.releases.Into(m, "freeing")
	head := reopens.Data.Head
	return cells.Space(m, "errand", cells.Hold(m, "next_errand", cells.Priority(m, "oldest_errand",
		hdl.Carry(reopens, errand{hdl.False, hdl.False, reopens.Data.PDC, head}), hdl.Carry(releases, errand{hdl.True, releases.Data.Lent, releases.Data.PDC, head}))), arch.PacketCycles)
}
