package eth

import (
	"fmt"

	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/cells"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
	"github.com/uetnic/uetnic/hdlgen/internal/tss"
	"github.com/uetnic/uetnic/wire"
)

// A head is a frame's headers, and the plan of the rest.
type head struct {
	Keyed   hdl.Bit `doc:"If not, the packet is dropped."`
	Looped  hdl.Bit `doc:"It has a key, and is for the card's own address."`
	Trailer place   `doc:"The byte after the packet."`
	Final   place   `doc:"The last byte, padding included."`
	Bytes   hdl.UInt
}

// buildHeads makes each packet's head, in trailerDelay cycles.
func buildHeads(parent *hdl.Module, p arch.Params, mode format, self station, in hdl.Flow[tss.Header[envelope]]) hdl.Flow[head] {
	m := parent.Child("headers", "port_headers", "Writes the headers of each packet. It takes "+
		"as long as a trailer does, so a frame that starts on its head never waits for its trailer.")
	mode, self, in = hdl.In(m, "mode", mode), hdl.In(m, "self", self), in.Into(m, "in")

	ipHeader := m.Func("ipv4_header", "The bytes of the IPv4 header.", func(f *hdl.Module) hdl.UInt {
		e, source := hdl.Arg(f, "envelope", in.Data.Meta), hdl.Arg(f, "source", hdl.Bits(32))
		return hdl.Compose[wire.IPv4](f, "ip", hdl.Fields{
			"Version": hdl.Const(4, 4), "IHL": hdl.Const(4, ipWords), "DSCP": e.DSCP, "ECN": e.ECN,
			"TotalLength": e.IPLength, "DF": hdl.True, "TTL": hdl.Const(8, ipHops), "Protocol": protocolUDP(),
			"Checksum": hdl.Arg(f, "checksum", hdl.Bits(16)), "Src": source, "Dst": e.IP.Low(32),
		})
	})
	sums := m.Func("ip_sums", "Adds up the IPv4 header's words, in two halves.", func(f *hdl.Module) hdl.UInt {
		return hdl.Pack(sumHalves(hdl.Arg(f, "header", hdl.Bits(8*ipv4Bytes))))
	})
	headers := m.Func("all_headers", "The bytes of all headers, and zeros above.", func(f *hdl.Module) hdl.UInt {
		mode, h, own := hdl.Arg(f, "format", mode), hdl.Arg(f, "header", in.Data), hdl.Arg(f, "own", self)
		ipv4 := ipHeader.Call(hdl.Pack(h.Meta), own.IP.Low(32), hdl.Arg(f, "checksum", hdl.Bits(16)))
		return layHeaders(f, p, mode, own, h, ipv4)
	})

	added := cells.Stage(m, "added", in)
	halves := hdl.Capture(m, "halves", in.Valid, hdl.Unpack(halfSums{hdl.Bits(sumBits), hdl.Bits(sumBits)},
		sums.Call(ipHeader.Call(hdl.Pack(in.Data.Meta), self.IP.Low(32), hdl.Zero(16)))))
	total := hdl.Let(m, "total", halves.total())
	folded := cells.Stage(m, "folded", added)
	sum := hdl.Capture(m, "sum", added.Valid, total.Low(16).Extend(17).Add(total.From(16).Extend(17)))
	checksum := hdl.Let(m, "ip_checksum", sum.Low(16).Add(sum.Top().UInt(16)).Not())

	e := folded.Data.Meta
	trailer := hdl.Let(m, "trailer", plus(p, mode, e.Length, form.packetAt))
	final := hdl.Let(m, "last_byte", hdl.Max(plus(p, mode, e.IPLength, func(f form) int { return f.countedAt() - 1 }), e.IPLength.Lit(wire.MinFrameBytes-1)))
	bytes := headers.Call(hdl.Pack(mode), hdl.Pack(folded.Data), hdl.Pack(self), checksum)
	own := hdl.Capture(m, "own", added.Valid, added.Data.Meta.IP.Low(32).Eq(self.IP.Low(32)).And(mode.IPv6.Not().Or(added.Data.Meta.IP.From(32).Eq(self.IP.From(32)))))
	out := hdl.NewFlow(folded.Valid, head{Keyed: folded.Data.Keyed, Looped: own.And(folded.Data.Keyed),
		Trailer: placeOf(p, trailer), Final: placeOf(p, final), Bytes: bytes})
	const stagesAbove = 2
	for i := range trailerDelay(p) - stagesAbove {
		out = cells.Stage(m, fmt.Sprint("head_", i), out)
	}
	return out.OutOf(m, "out")
}

// layHeaders joins the headers that the format has.
func layHeaders(f *hdl.Module, p arch.Params, mode format, own station, h tss.Header[envelope], ipv4 hdl.UInt) hdl.UInt {
	e := h.Meta
	inner := udpHeader(f, e.Entropy, own.UDPPort, hdl.Mux(mode.IPv6, e.IPLength, e.IPLength.Plus(-ipv4Bytes)))
	if p.TSS {
		inner = hdl.Cat(hdl.Mux(mode.Sealed, h.TSS, hdl.ZeroOf(h.TSS)), inner)
	}
	long := hdl.Cat(inner, hdl.Compose[wire.IPv6](f, "ipv6", hdl.Fields{
		"Version": hdl.Const(4, 6), "DSCP": e.DSCP, "ECN": e.ECN, "PayloadLength": e.IPLength,
		"NextHeader": protocolUDP(), "HopLimit": hdl.Const(8, ipHops), "Src": own.IP, "Dst": e.IP,
	}))
	ip := hdl.Let(f, "from_ip", hdl.Mux(mode.IPv6, long, hdl.Cat(inner, ipv4).Extend(long.Width())))
	tagged := hdl.Cat(ip, hdl.Compose[wire.VLAN](f, "tag", hdl.Fields{"PCP": own.Priority, "VID": own.VLAN, "EtherType": etherTypeIP(mode)}))
	return hdl.Cat(hdl.Mux(mode.Tagged, tagged, ip.Extend(tagged.Width())), hdl.Compose[wire.Ethernet](f, "ethernet",
		hdl.Fields{"Dst": e.MAC, "Src": own.MAC, "EtherType": hdl.Mux(mode.Tagged, etherTypeVLAN(), etherTypeIP(mode))}))
}
