// Package rccc is the granting side of receiver credit congestion control (RCCC).
//
//	demands > accounts > grants
//	           ^    v
//	  pacer >   rota
//
// Each PDC has two cumulative counts: its sender's highest demand, and its grant. PDCs with unmet demand take turns, and
// after each turn one pacer for the port waits for the bytes that it granted.
package rccc

import (
	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/cells"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
)

const (
	// turnBytes is the most that a turn grants, unless turnPackets hold less.
	turnBytes, turnPackets = 16 << 10, 4
)

// An Address is where a PDC's credit goes.
type Address struct {
	Peer   arch.Peer
	Remote hdl.UInt `doc:"The peer's number for the PDC."`
}

// A Demand is what a packet says of its sender's need.
type Demand struct {
	PDC     hdl.UInt
	Target  hdl.UInt `doc:"The grant that the sender wants."`
	Request hdl.Bit  `doc:"It gets an answer even if all is granted."`
	Urgent  hdl.Bit  `doc:"The sender may be about to stop, so its credit should not wait for more demand."`
	From    Address
}

// A Grant is a Credit packet.
type Grant struct {
	PDC     hdl.UInt
	Credit  hdl.UInt `doc:"All that the PDC has been granted."`
	Entropy hdl.UInt
	To      Address
}

func addressShape(p arch.Params) Address { return Address{Peer: p.PeerShape(), Remote: hdl.Bits(16)} }

// DemandShape is the shape of a Demand.
func DemandShape(p arch.Params) Demand {
	return Demand{PDC: arch.Index(p.PDCs), Target: hdl.Bits(arch.CreditBits), From: addressShape(p)}
}

// GrantShape is the shape of a Grant.
func GrantShape(p arch.Params) Grant {
	return Grant{PDC: arch.Index(p.PDCs), Credit: hdl.Bits(arch.CreditBits), Entropy: hdl.Bits(16), To: addressShape(p)}
}

// Inputs are what the granter takes from the rest of the core.
type Inputs struct {
	Now      hdl.UInt
	Settings arch.Settings
	Demands  hdl.Flow[Demand]   // at least [arch.PacketCycles] apart
	Lapses   hdl.Flow[hdl.UInt] // PDCs that ended or began afresh; a demand of the same cycle came before
}

// New builds the granter. It gives the grants, and when it next wakes by itself.
func New(parent *hdl.Module, p arch.Params, in Inputs) (grants hdl.Stream[Grant], alarm hdl.Flow[hdl.UInt]) {
	m := parent.Child("granter", "rccc_granter", "Shares the port's rate among the PDCs whose senders ask for credit. One turn "+
		"is under way at a time. It visits its PDC's account between two demands, which never wait.")
	now, s, demands := hdl.In(m, "now", in.Now), hdl.In(m, "settings", in.Settings), in.Demands.Into(m, "demand")
	d := demands.Data
	told := hdl.NewFlow(demands.Valid, visit{Turn: hdl.False, Request: d.Request, Urgent: d.Urgent, PDC: d.PDC, Target: d.Target}).Stage(m, "told")

	offered := hdl.Reg(m.Note("A grant waits to leave."), "offered", hdl.False)
	outcomes, starts := hdl.FlowWire(m, "outcome", outcomeShape(p)), hdl.Wire(m, "starts", hdl.Bit{})
	o := outcomes.Data
	paid, due := pace(m, p, now, s.CreditRate, starts, hdl.NewFlow(outcomes.Valid.And(o.Turn), o.Units))
	r := rota(m, p, now, paid.And(offered.Q.Not()), outcomes)
	hdl.Drive(starts, r.starts)

	crowded := hdl.Let(m.Note("A demand's visit is less than two cycles away."), "crowded",
		demands.Valid.Or(told.Valid, hdl.Delay(m, "just_told", told.Valid)))
	turns := r.turns.Accept(crowded.Not())
	v := told.Data
	v.Turn, v.PDC = turns.Valid, hdl.Mux(told.Valid, v.PDC, turns.Data)
	outcomes.Drive(keepAccounts(m, p, s, hdl.NewFlow(told.Valid.Or(turns.Valid), v), in.Lapses.Into(m, "lapse").Stage(m, "lapsed")))

	addresses := hdl.NewRAM(m, "addresses", d.From, p.PDCs, cells.StyleFor(p.PDCs))
	addresses.Write(demands.Valid, d.PDC, d.From)
	sends := hdl.Let(m, "sends", outcomes.Valid.And(o.Sends))
	entropy := hdl.Reg(m.Note("Goes through all values but 0, so that no dead path holds a PDC's credit for long."), "entropy", hdl.Const(arch.EntropyBits, 1))
	e := entropy.Q
	entropy.When(sends, hdl.Cat(e.Low(arch.EntropyBits-1), e.Bit(13).Xor(e.Bit(12)).Xor(e.Bit(11)).Xor(e.Bit(1))))
	grants = hdl.NewStream(m, "leaving", offered.Q, Grant{PDC: turns.Data, Credit: hdl.Capture(m, "credit", sends, o.Credit),
		Entropy: hdl.Cat(hdl.Ones(16-arch.EntropyBits), e), To: addresses.Read("address", turns.Valid, turns.Data)})
	offered.When(sends, hdl.True).When(grants.Ready, hdl.False)
	cells.Busy(m, offered.Q.Or(r.waiting.And(paid)))
	return grants.OutOf(m, "grant"), due.If(r.waiting).OutOf(m, "alarm")
}
