package cms

import (
	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/cells"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
)

// sparePackets is the credit that a PDC asks for beyond its needs, so that a loss at its tail costs no round trip for more.
const sparePackets = 2

// creditShift turns credit into bytes.
var creditShift = hdl.IndexBits(arch.CreditUnit)

// A Grant is all the credit that a PDC's peer has given it so far.
type Grant struct {
	PDC, Credit hdl.UInt
}

// GrantShape is the shape of a Grant.
func GrantShape(p arch.Params) Grant { return Grant{arch.Index(p.PDCs), hdl.Bits(arch.CreditBits)} }

// A Dealing is what an event of a PDC's queue means for its credit.
type Dealing struct {
	Opens   hdl.Bit `doc:"The PDC is new."`
	Wakes   hdl.Bit `doc:"With nothing in flight, it has a message again, or no way to ask for credit."`
	Needs   hdl.Bit `doc:"It has a new message, or a new loss."`
	Hears   hdl.Bit `doc:"One of its packets has ended or is lost."`
	Starves hdl.Bit `doc:"It has a turn and a packet, but no credit."`
	Pays    hdl.Bit
	Granted hdl.Bit
	Cost    hdl.UInt
	Credit  hdl.UInt
}

// Means are what a PDC's wallet says as an event comes up.
type Means struct {
	Solvent hdl.Bit `doc:"It may send."`
	Asks    hdl.Bit `doc:"Its peer may not know that it needs credit."`
	Scant   hdl.Bit `doc:"A full packet would use its credit up. This comes a cycle later."`
}

// A Need is what a PDC has yet to send, at one of its turns.
type Need struct {
	Plenty  hdl.Bit  `doc:"More than any window."`
	Bytes   hdl.UInt `doc:"Of new payload."`
	Resends hdl.UInt
	Window  hdl.UInt
}

// WalletInputs are a wallet's.
type WalletInputs struct {
	MTU      hdl.UInt
	Requests hdl.Flow[hdl.UInt] // the PDC of each event
	Dealing  Dealing            // two cycles later
	Needs    hdl.Flow[Need]     // three cycles after a turn's request
}

type wallet struct {
	Speculating hdl.Bit  `doc:"It sends its first window without credit."`
	Solvent     hdl.Bit  `doc:"It has been granted more than it has spent."`
	Untold      hdl.Bit  `doc:"Its demand has grown since its last packet."`
	Asked       hdl.Bit  `doc:"It has sent a Credit request since its last grant."`
	Granted     hdl.UInt `doc:"In units of 256 bytes."`
	Spent       hdl.UInt `doc:"In bytes."`
}

type demand struct {
	PDC, Spent, Wanted, Most hdl.UInt
	Plenty                   hdl.Bit
}

// Wallet is the sending side of RCCC. It gives each PDC's means, and after each of its turns the credit target for its packets.
func Wallet(parent *hdl.Module, p arch.Params, in WalletInputs) (means Means, targets hdl.Flow[Grant]) {
	m := parent.Child("wallet", "wallet", "Keeps each PDC's receiver credit, in step with its queue. An idle PDC that gets a message "+
		"speculates: it sends within its window and pays nothing, until it first hears from its peer.")
	mtu, d, needs := hdl.In(m, "mtu", in.MTU), hdl.In(m, "dealing", in.Dealing), in.Needs.Into(m, "need")
	table := cells.NewTable(m, "wallets", wallet{Granted: hdl.Bits(arch.CreditBits), Spent: hdl.Bits(arch.CreditBits + creditShift)}, p.PDCs, in.Requests.Into(m, "request"))
	w := table.State
	// The credit that is left, less one byte.
	left := func(granted hdl.UInt) hdl.UInt { return granted.AppendZeros(creditShift).Add(w.Spent.Not()) }
	cost := d.Cost.Extend(w.Spent.Width())
	pays, gains := d.Pays.And(w.Speculating.Not()), d.Granted.And(cells.Reached(d.Credit, w.Granted))
	asks := hdl.Let(m, "asks", w.Untold.And(w.Asked.Not()))

	next := w
	next.Speculating = d.Wakes.Or(w.Speculating.And(d.Hears.Or(d.Granted).Not()))
	next.Solvent = d.Opens.Not().And(hdl.If(gains, left(d.Credit).Top().Not()).ElseIf(pays, left(w.Granted).Sub(cost).Top().Not()).Else(w.Solvent))
	next.Untold = d.Needs.Or(w.Untold.And(d.Pays.Or(d.Starves.And(asks)).Not()))
	next.Asked = d.Starves.And(asks).Or(w.Asked.And(d.Granted.Or(d.Wakes).Not()))
	next.Granted = hdl.Only(d.Opens.Not(), hdl.Mux(gains, d.Credit, w.Granted))
	next.Spent = hdl.Only(d.Opens.Not(), hdl.Mux(pays, w.Spent.Add(cost), w.Spent))
	table.Update(next)

	full := arch.FullPayload(mtu)
	scant := hdl.Capture(m, "scant", table.Valid, w.Speculating.Not().And(left(w.Granted).Lt(full.Extend(w.Spent.Width()))))
	seen := hdl.Capture(m, "seen", table.Valid, Grant{table.Index, w.Spent.From(creditShift)})
	return hdl.Out(m, "means", Means{Solvent: w.Solvent.Or(w.Speculating), Asks: asks, Scant: scant}), target(m, mtu, seen, needs).OutOf(m, "target")
}

// target is what a PDC has spent, and what it wants now: its needs with their headers, but no more than its window.
func target(m *hdl.Module, mtu hdl.UInt, spent Grant, needs hdl.Flow[Need]) hdl.Flow[Grant] {
	const headerShift = 5 // headers add about a 32nd to a full packet
	n := needs.Data
	packets := func(count hdl.UInt) hdl.UInt {
		return arch.ByMTU(mtu, func(bytes int) hdl.UInt {
			return count.AppendZeros(hdl.IndexBits(bytes) - creditShift).Extend(arch.CreditBits)
		})
	}
	most := n.Window.From(creditShift)
	small := n.Bytes.Field(creditShift, most.Width())
	first := hdl.NewFlow(needs.Valid, demand{PDC: spent.PDC, Spent: spent.Credit.Add(packets(hdl.Const(2, sparePackets))),
		Wanted: small.Extend(arch.CreditBits).Add(packets(n.Resends)), Most: most.Extend(arch.CreditBits),
		Plenty: n.Plenty.Or(n.Bytes.From(creditShift + most.Width()).Any())}).Stage(m, "demand")
	d := first.Data
	d.Wanted = d.Wanted.Add(d.Wanted.Shr(headerShift))
	second := hdl.NewFlow(first.Valid, d).Stage(m, "gross")
	d = second.Data
	return cells.Stage(m, "targeted", hdl.NewFlow(second.Valid, Grant{d.PDC, d.Spent.Add(hdl.Mux(d.Plenty.Or(d.Wanted.Gt(d.Most)), d.Most, d.Wanted))}))
}
