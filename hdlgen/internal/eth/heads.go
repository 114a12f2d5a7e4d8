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
	Trailer place   `doc:"The byte after the packet."`
	Final   place   `doc:"The last byte, padding included."`
	Bytes   hdl.UInt
}

// buildHeads makes each packet's head, in trailerDelay cycles.
func buildHeads(parent *hdl.Module, p arch.Params, mode protection, self station, in hdl.Flow[tss.Header[envelope]]) hdl.Flow[head] {
	m := parent.Child("headers", "port_headers", "Writes the Ethernet, IPv4 and UDP headers of each packet. It takes "+
		"as long as a trailer does, so a frame that starts on its head never waits for its trailer.")
	mode, self, in = hdl.In(m, "mode", mode), hdl.In(m, "self", self), in.Into(m, "in")

	ipHeader := m.Func("ip_header", "The bytes of the IPv4 header.", func(f *hdl.Module) hdl.UInt {
		e, source := hdl.Arg(f, "envelope", in.Data.Meta), hdl.Arg(f, "source", self.IP)
		return hdl.Compose[wire.IPv4](f, "ip", hdl.Fields{
			"Version": hdl.Const(4, ipVersion), "IHL": hdl.Const(4, ipWords), "DSCP": e.DSCP, "ECN": e.ECN,
			"TotalLength": e.IPLength, "DF": hdl.True, "TTL": hdl.Const(8, ipHops), "Protocol": protocolUDP(),
			"Checksum": hdl.Arg(f, "checksum", hdl.Bits(16)), "Src": source, "Dst": e.IP,
		})
	})
	sums := m.Func("ip_sums", "Adds up the IPv4 header's words, in two halves.", func(f *hdl.Module) hdl.UInt {
		return hdl.Pack(sumHalves(hdl.Arg(f, "header", hdl.Bits(8*(udpAt-ipAt)))))
	})
	headers := m.Func("plain_headers", "The bytes of the Ethernet, IPv4 and UDP headers.", func(f *hdl.Module) hdl.UInt {
		e, own := hdl.Arg(f, "envelope", in.Data.Meta), hdl.Arg(f, "own", self)
		return hdl.Cat(
			udpHeader(f, e.Entropy, own.UDPPort, e.IPLength.Plus(ipAt-udpAt)),
			ipHeader.Call(hdl.Pack(e), own.IP, hdl.Arg(f, "checksum", hdl.Bits(16))),
			hdl.Compose[wire.Ethernet](f, "ethernet", hdl.Fields{"Dst": e.MAC, "Src": own.MAC, "EtherType": etherTypeIPv4()}))
	})

	added := cells.Stage(m, "added", in)
	halves := hdl.Capture(m, "halves", in.Valid, hdl.Unpack(halfSums{hdl.Bits(sumBits), hdl.Bits(sumBits)},
		sums.Call(ipHeader.Call(hdl.Pack(in.Data.Meta), self.IP, hdl.Zero(16)))))
	total := hdl.Let(m, "total", halves.total())
	folded := cells.Stage(m, "folded", added)
	sum := hdl.Capture(m, "sum", added.Valid, total.Low(16).Extend(17).Add(total.From(16).Extend(17)))
	checksum := hdl.Let(m, "ip_checksum", sum.Low(16).Add(sum.Top().UInt(16)).Not())

	e := folded.Data.Meta
	trailer := hdl.Let(m, "trailer", e.Length.Add(byHeader(p, mode, e.Length.Lit)))
	final := hdl.Let(m, "last_byte", hdl.Mux(e.IPLength.Lt(e.IPLength.Lit(wire.MinFrameBytes-ipAt)),
		e.IPLength.Lit(wire.MinFrameBytes-1), e.IPLength.Plus(ipAt-1)))
	bytes := headers.Call(hdl.Pack(e), hdl.Pack(self), checksum)
	if p.TSS {
		bytes = hdl.Cat(folded.Data.TSS, bytes)
	}
	out := hdl.NewFlow(folded.Valid, head{Keyed: folded.Data.Keyed, Trailer: placeOf(p, trailer), Final: placeOf(p, final), Bytes: bytes})
	const stagesAbove = 2
	for i := range trailerDelay(p) - stagesAbove {
		out = cells.Stage(m, fmt.Sprint("head_", i), out)
	}
	return out.OutOf(m, "out")
}
