package cms

import (
	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/cells"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
)

const (
	// linkLead is how many beats the card may run ahead of the link, which hides the jitter of its own pipeline.
	linkLead = 8
	// linkExtra is what a frame takes on the link beyond its nominal bytes: Ethernet and IPv4 headers,
	// FCS, preamble and gap, less the 40 that nominal bytes allow for them.
	linkExtra = 14 + 20 + 24 - 40
	// What a VLAN tag and IPv6 add to that.
	tagExtra, ipv6Extra = 4, 20
)

// PaceLink says when the link has caught up with the packets given to it. It takes their lengths from
// two sources, and open reflects one three cycles later.
func PaceLink(parent *hdl.Module, p arch.Params, s arch.Settings, first, second hdl.Flow[hdl.UInt]) (open hdl.Bit) {
	m := parent.Child("link_pacer", "link_pacer", "Follows the link's backlog. Data waits before this point, not behind the cipher, "+
		"so a resend or an ACK overtakes all but the frame on the wire.")
	s = hdl.In(m, "settings", s)
	const fraction, bits = 8, 24
	extra := hdl.Bits(arch.LengthBits)
	tagged := func(n int) hdl.UInt { return hdl.Mux(s.VLAN.Any(), extra.Lit(n+tagExtra), extra.Lit(n)) }
	extra = hdl.Delay(m.Note("What a packet takes on the link beyond its own bytes."), "overhead",
		s.NominalBytes(hdl.Mux(s.IPv6, tagged(linkExtra+ipv6Extra), tagged(linkExtra))))
	cost := func(name string, length hdl.Flow[hdl.UInt]) hdl.UInt {
		length = length.Into(m, name)
		return hdl.Delay(m, name+"_cost", hdl.Mux(length.Valid, length.Data.Add(extra), length.Data.Lit(0))).Extend(bits - fraction)
	}
	added := cost("first", first).Add(cost("second", second)).AppendZeros(fraction)
	rate := hdl.Mux(s.LinkRate.Any(), s.LinkRate, hdl.Ones(s.LinkRate.Width())) // 0 would never send, so it means no limit
	change := hdl.Delay(m, "change", added.Extend(bits+1).Sub(rate.Extend(bits+1)))

	backlog := hdl.Reg(m.Note("Bytes not yet on the wire, in 1/256ths. It saturates if ACKs alone outrun the rate."), "backlog", hdl.Zero(bits))
	sum := hdl.Let(m, "sum", backlog.Q.Extend(bits+2).Add(change.SignExtend(bits+2)))
	backlog.Next(hdl.If(sum.Top(), hdl.Zero(bits)).ElseIf(sum.Bit(bits), hdl.Ones(bits)).Else(sum.Low(bits)))
	cells.Busy(m, backlog.Q.Any())
	// A register of its own, since the choice of a packet and the lanes' queues all hang on it.
	full := hdl.Delay(m, "full", sum.Top().Not().And(sum.From(fraction+hdl.IndexBits(linkLead*p.BeatBytes())).Any()))
	return hdl.Out(m, "open", full.Not())
}
