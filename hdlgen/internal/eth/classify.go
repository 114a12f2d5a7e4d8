package eth

import (
	"fmt"

	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/cells"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
	"github.com/uetnic/uetnic/hdlgen/internal/tss"
	"github.com/uetnic/uetnic/wire"
)

// trimmedBytes is the least that a trimmed packet must keep: the PDS header of a request.
var trimmedBytes = hdl.SizeOf[wire.Request]()

// A segment is a received beat that knows its place.
type segment struct {
	Bad, Last hdl.Bit
	Index     hdl.UInt `doc:"The beat of the frame; it stops at its highest value."`
	Filled    hdl.UInt `doc:"The bytes that belong to the frame."`
	Data      hdl.UInt
}

// trimClasses are the DSCPs with which switches mark what they trim.
type trimClasses struct{ Trimmed, LastHop hdl.UInt }

// An objection is why a frame's headers rule it out. The first that holds counts.
type objection struct {
	Foreign, Malformed hdl.Bit
	Keyless            hdl.Bit `doc:"It is sealed, as the settings ask, but the card has no cipher."`
}

// A reading is what a frame's headers say.
type reading struct {
	Objection objection
	LastBeat  hdl.UInt     `doc:"The beat of the frame in which the packet's last beat starts."`
	Final     place        `doc:"The last byte of the IP packet."`
	Arrival   arch.Arrival `doc:"Without Good and the domain."`
	Covered   hdl.UInt     `doc:"The header bytes that the CRC or ICV covers."`
}

// A glance is the first cycle's share of a reading.
type glance struct {
	Ours, Protected, LengthsAgree hdl.Bit
	Sums                          halfSums
	IPLength                      hdl.UInt
	Length                        hdl.UInt `doc:"Of the packet; it wraps if the IP length is too small."`
	Arrival                       arch.Arrival
	Covered                       hdl.UInt
}

// classify numbers the beats of frames and reads their headers. The reading is that of a segment's frame
// from firstPacketBeat on.
func classify(parent *hdl.Module, p arch.Params, mode protection, self station, trim trimClasses, in hdl.Flow[Frame]) (hdl.Flow[segment], reading) {
	m := parent.Child("classify", "port_classify", "Reads the headers of frames, which may follow one another in "+
		"every cycle, and holds their beats back meanwhile.")
	mode, self, trim, in = hdl.In(m, "mode", mode), hdl.In(m, "self", self), hdl.In(m, "trim", trim), in.Into(m, "in")

	index := hdl.Reg(m, "index", beatIndex(p, 0))
	index.When(in.Valid.And(in.Data.Last), beatIndex(p, 0)).When(in.Valid.And(index.Q.All().Not()), index.Q.Plus(1))
	keep := in.Data.Keep
	filled := hdl.Mux(in.Data.Last.And(keep.All().Not()), cells.FirstSet(keep.Not()).Extend(laneBits(p)+1), hdl.Const(laneBits(p)+1, p.BeatBytes()))
	numbered := cells.Stage(m, "numbered", hdl.NewFlow(in.Valid,
		segment{Bad: in.Data.Bad, Last: in.Data.Last, Index: index.Q, Filled: filled, Data: in.Data.Data}))

	complete := hdl.Let(m, "complete", numbered.Valid.And(numbered.Data.Index.Eq(firstPacketBeat(p, mode))))
	seen := hdl.NewFlow(complete, glanceAt(m, p, mode, self, trim, gather(m, p, numbered))).Stage(m, "glance")
	read := hdl.Capture(m, "reading", seen.Valid, conclude(m, p, mode, seen.Data))
	return cells.Stage(m, "read", cells.Stage(m, "seen", numbered)).OutOf(m, "out"), hdl.Out(m, "reading", read)
}

// gather is the start of a frame, up to and including the present beat.
func gather(m *hdl.Module, p arch.Params, in hdl.Flow[segment]) hdl.UInt {
	var beats []hdl.UInt
	for i := range longestHeader(p) / p.BeatBytes() {
		here := in.Data.Index.Is(i)
		beat := hdl.Capture(m, fmt.Sprint("header_", i), in.Valid.And(here), in.Data.Data)
		if i >= plainAt/p.BeatBytes() { // a shorter header ends here
			beat = hdl.Let(m, fmt.Sprint("header_", i), hdl.Mux(here, in.Data.Data, beat))
		}
		beats = append(beats, beat)
	}
	return hdl.Join(append(beats, in.Data.Data))
}

func glanceAt(m *hdl.Module, p arch.Params, mode protection, self station, trim trimClasses, bytes hdl.UInt) glance {
	ethernet := hdl.Parse[wire.Ethernet](m, "ethernet", bytes)
	ip := hdl.Parse[wire.IPv4](m, "ip", bytes.From(8*ipAt))
	udp := hdl.Parse[wire.UDP](m, "udp", bytes.From(8*udpAt))
	// Only the first byte counts, which a packet in clear has too.
	secure := hdl.Parse[wire.TSS](m, "tss", bytes.Field(8*plainAt, 8).Extend(8*tss.HeaderBytes))

	sealed := hdl.Let(m, "sealed", secure.Get("Type").Eq(hdl.Named("TypeTss", 5, wire.TypeTSS)))
	ordinary := hdl.Let(m, "trimmed_on_the_way", ip.Get("DSCP").Eq(trim.Trimmed))
	trimmed := hdl.Let(m, "trimmed", ordinary.Or(ip.Get("DSCP").Eq(trim.LastHop)))
	ipLength := ip.Get("TotalLength")
	headers := byHeader(p, mode, func(headerBytes int) hdl.UInt { return ipLength.Lit(headerBytes - ipAt) })
	length := hdl.Let(m, "length", ipLength.Sub(hdl.Mux(trimmed, headers, overhead(p, mode, ipAt))))
	covered := outerBytes(m, ip.Get("Src"), ip.Get("Dst"), udp.Get("SrcPort"), udp.Get("DstPort"), udp.Get("Length"))
	if p.TSS {
		covered = hdl.Cat(bytes.Field(8*plainAt, 8*tss.HeaderBytes), covered)
	}
	return glance{
		Ours: ethernet.Get("Dst").Eq(self.MAC).And(ethernet.Get("EtherType").Eq(etherTypeIPv4()),
			ip.Get("Version").Is(ipVersion), ip.Get("IHL").Is(ipWords), ip.Flag("MF").Not(), ip.Get("FragmentOffset").Is(0),
			ip.Get("Protocol").Eq(protocolUDP()), ip.Get("Dst").Eq(self.IP), udp.Get("DstPort").Eq(self.UDPPort)),
		Protected:    hdl.Mux(mode.Sealed, sealed.And(secure.Flag("SP").Not()), sealed.Not()),
		LengthsAgree: trimmed.Or(udp.Get("Length").Plus(udpAt - ipAt).Eq(ipLength)),
		Sums:         sumHalves(bytes.Field(8*ipAt, 8*(udpAt-ipAt))),
		IPLength:     ipLength.Low(arch.LengthBits),
		Length:       length,
		Arrival: arch.Arrival{
			Good: hdl.False, Trimmed: trimmed, TrimmedLastHop: trimmed.And(ordinary.Not()),
			Marked:  ip.Get("ECN").Eq(hdl.Named("EcnCongested", 2, wire.ECNCongested)),
			From:    arch.Peer{MAC: ethernet.Get("Src"), IP: ip.Get("Src"), Domain: hdl.ZeroOf(arch.Index(p.Domains))},
			Entropy: udp.Get("SrcPort"), Length: length.Low(arch.LengthBits),
		},
		Covered: covered,
	}
}

func conclude(m *hdl.Module, p arch.Params, mode protection, g glance) reading {
	total := hdl.Let(m, "total", g.Sums.total())
	intact := hdl.Let(m.Note("The sum folds to all ones."), "intact", total.Low(16).Eq(total.From(16).Extend(16).Not()))
	enough := hdl.Mux(g.Arrival.Trimmed, g.Length.Ge(g.Length.Lit(trimmedBytes)), g.Length.Any())
	fits := hdl.Let(m, "fits", enough.And(g.Length.Le(g.Length.Lit(arch.MaxPacketBytes))))
	keyless := hdl.False
	if !p.TSS {
		keyless = mode.Sealed
	}
	beforeLast := byHeader(p, mode, func(headerBytes int) hdl.UInt {
		return g.Arrival.Length.Plus(headerBytes - headerBytes%p.BeatBytes() - 1)
	})
	return reading{
		Objection: objection{Foreign: g.Ours.Not(), Malformed: intact.And(fits, g.LengthsAgree, g.Protected).Not(), Keyless: keyless},
		LastBeat:  placeOf(p, hdl.Let(m, "last_start", beforeLast)).Beat,
		Final:     placeOf(p, hdl.Let(m, "last_byte", g.IPLength.Plus(ipAt-1))),
		Arrival:   g.Arrival, Covered: g.Covered,
	}
}
