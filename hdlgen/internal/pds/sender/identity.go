package sender

import (
	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/cells"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
)

// A naming is how a PDC's packets are numbered and addressed on the wire.
type naming struct {
	Established hdl.Bit  `doc:"The target has told its PDC number, so SYN is over."`
	Remote      hdl.UInt `doc:"That number."`
	Start       hdl.UInt
}

type pdcNaming struct {
	PDC    hdl.UInt
	Naming naming
}

type identity struct {
	Open       hdl.Bit
	IP, Domain hdl.UInt
	Naming     naming
}

type comparison struct {
	Opens    hdl.Bit
	Genuine  hdl.Bit `doc:"The reply comes from the PDC's peer."`
	Claim    claim
	Identity identity
}

// identify turns replies into reports on this card's PDCs, and keeps the PDCs' names.
func identify(parent *hdl.Module, p arch.Params, s arch.Settings, openings hdl.Flow[opening], replies hdl.Flow[arch.Reply]) (hdl.Stream[report], hdl.Flow[pdcNaming]) {
	m := parent.Child("identity", "identity", "Checks that an ACK or NACK comes from its PDC's peer, and turns its PSNs into offsets from the start. "+
		"The first one ends SYN, or under TSS gives a new start. Entries are written back a cycle late, "+
		"which is safe because replies come four cycles apart.")
	s, openings, replies = hdl.In(m, "settings", s), openings.Into(m, "opening"), replies.Into(m, "reply")
	decoded, known := readReply(m, p, replies.Data)
	arch.Count(m, "acks_received", replies.Valid.And(decoded.Report.Verdict.Ack))
	arch.Count(m, "nacks_received", replies.Valid.And(decoded.Report.Verdict.Ack.Not()))
	arrived := hdl.NewFlow(replies.Valid, decoded).Stage(m, "arrived")
	possible := hdl.Capture(m, "possible", replies.Valid, known)

	// Replies and openings are each four cycles apart, so one register holds either until its entry is up.
	opened := hdl.Capture(m, "opened", openings.Valid, identity{hdl.True, openings.Data.Parties.IP, openings.Data.Parties.Origin.Domain,
		naming{hdl.False, hdl.Zero(16), openings.Data.Start}})
	late := hdl.NewFlow(openings.Valid.And(arrived.Valid), openings.Data.PDC).Stage(m, "late_opening")
	requests := hdl.NewFlow(arrived.Valid.Or(openings.Valid, late.Valid),
		hdl.If(arrived.Valid, arrived.Data.Report.PDC).ElseIf(late.Valid, late.Data).Else(openings.Data.PDC))
	table := cells.NewTable(m, "identities", opened, p.PDCs, requests)
	isReply := hdl.Delay(m, "is_reply", hdl.Delay(m, "reading_reply", arrived.Valid))
	c, id := arrived.Data, table.State

	v, start := c.Report.Verdict, id.Naming.Start
	samePDC := hdl.Mux(id.Naming.Established, c.Remote.Eq(id.Naming.Remote).Or(v.Ack.Not().And(c.Remote.Is(0))), v.Probe.Not())
	genuine := possible.And(id.Open, c.IP.Eq(id.IP), s.Secure().Not().Or(c.Domain.Eq(id.Domain)), samePDC)
	c.Report.Named, c.Report.Covered, c.Report.SackBase = c.Report.Named.Sub(start), c.Report.Covered.Sub(start), c.Report.SackBase.Sub(start.Low(16))
	c.Report.PDC = table.Index
	compared := cells.Stage(m, "compared", hdl.NewFlow(table.Valid, comparison{isReply.Not(), isReply.And(genuine), c, hdl.Mux(isReply, id, opened)}))

	// Under SYN nothing has been acknowledged, so a packet in flight lies in the first window.
	c, id = compared.Data.Claim, compared.Data.Identity
	r, v := c.Report, c.Report.Verdict
	first := hdl.Let(m, "first_reply", compared.Data.Genuine.And(id.Naming.Established.Not(), arch.InRange(r.Named, p.PDCWindow)))
	restarts := hdl.Let(m, "restarts", first.And(v.Restart))
	establishes := hdl.Let(m, "establishes", first.And(c.Remote.Any(), v.Restart.Or(v.Fatal).Not()))
	next := id
	next.Naming = hdl.Let(m, "renamed", naming{id.Naming.Established.Or(establishes),
		hdl.Mux(establishes, c.Remote, id.Naming.Remote), hdl.Mux(restarts, c.NewStart, id.Naming.Start)})
	changes := hdl.Let(m, "changes", compared.Valid.And(compared.Data.Opens.Or(restarts, establishes)))
	table.Write(changes, r.PDC, next)

	r.Verdict.Restart = restarts
	heeded := hdl.Let(m, "heeded", compared.Data.Genuine.And(id.Naming.Established.Or(first)))
	room := hdl.Wire(m, "room", hdl.Bit{})
	queued, hasRoom := cells.Queue(m, "reports", hdl.NewFlow(compared.Valid.And(heeded, room), r), 32, 1)
	hdl.Drive(room, hasRoom)
	arch.Count(m, "replies_ignored", compared.Valid.And(compared.Data.Opens.Or(heeded).Not()))
	arch.Count(m, "replies_overflow", compared.Valid.And(heeded, room.Not()))
	return queued.OutOf(m, "report"), hdl.NewFlow(changes, pdcNaming{r.PDC, next.Naming}).Stage(m, "naming").OutOf(m, "naming")
}
