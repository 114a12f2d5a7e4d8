package eth

import (
	"fmt"
	"slices"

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
func classify(parent *hdl.Module, p arch.Params, mode format, self station, trim trimClasses, in hdl.Flow[Frame]) (hdl.Flow[segment], reading) {
	m := parent.Child("classify", "port_classify", "Reads the headers of frames, which may follow one another in "+
		"every cycle, and holds their beats back meanwhile.")
	mode, self, trim, in = hdl.In(m, "mode", mode), hdl.In(m, "self", self), hdl.In(m, "trim", trim), in.Into(m, "in")

	index := hdl.Reg(m, "index", beatIndex(p, 0))
	index.When(in.Valid.And(in.Data.Last), beatIndex(p, 0)).When(in.Valid.And(index.Q.All().Not()), index.Q.Plus(1))
	numbered := cells.Stage(m, "numbered", hdl.NewFlow(in.Valid,
		segment{Bad: in.Data.Bad, Last: in.Data.Last, Index: index.Q, Filled: filledBytes(p, in.Data), Data: in.Data.Data}))

	complete := hdl.Let(m, "complete", numbered.Valid.And(numbered.Data.Index.Eq(firstPacketBeat(p, mode))))
	seen := hdl.NewFlow(complete, glanceAt(m, p, mode, self, trim, gather(m, p, mode, hdl.NewFlow(in.Valid, index.Q), in.Data.Data))).Stage(m, "glance")
	read := hdl.Capture(m, "reading", seen.Valid, conclude(m, p, mode, seen.Data))
	return cells.Stage(m, "read", cells.Stage(m, "seen", numbered)).OutOf(m, "out"), hdl.Out(m, "reading", read)
}

// gathered is the headers of a frame, each from its own first byte. Inner is the TSS header, or the packet's start.
type gathered struct{ ethernet, ip, udp, inner hdl.UInt }

// gather keeps the headers as their beats pass. The Ethernet header comes with the room for a tag.
func gather(m *hdl.Module, p arch.Params, mode format, index hdl.Flow[hdl.UInt], beat hdl.UInt) gathered {
	size := p.BeatBytes()
	keep := func(name string, bytes int, at func(form) int) hdl.UInt {
		var runs []hdl.UInt // each lies within one beat, whatever the form
		for lo, hi := 0, 1; lo < bytes; hi++ {
			if hi < bytes && !slices.ContainsFunc(forms(p), func(f form) bool { return (at(f)+hi)%size == 0 }) {
				continue
			}
			number := byForm(p, mode, func(f form) int { return (at(f) + lo) / size }, index.Data.Lit)
			run := byForm(p, mode, func(f form) int { return (at(f) + lo) % size }, func(lane int) hdl.UInt { return beat.Field(8*lane, 8*(hi-lo)) })
			runs, lo = append(runs, hdl.Capture(m, fmt.Sprint(name, "_from_", lo), index.Valid.And(index.Data.Eq(number)), run)), hi
		}
		return hdl.Join(runs)
	}
	return gathered{
		ethernet: keep("ethernet", ethernetBytes+tagBytes, func(form) int { return 0 }),
		ip:       keep("ip", ipv6Bytes, form.ipAt),
		udp:      keep("udp", udpBytes, form.udpAt),
		inner:    keep("inner", pick(p.TSS, tss.LongHeaderBytes, 1), form.innerAt),
	}
}

// An ipReading is what either kind of IP header says.
type ipReading struct {
	Ours              hdl.Bit `doc:"It holds a whole UDP datagram for this card."`
	DSCP, ECN, Length hdl.UInt
	Source            hdl.UInt
}

func readIP(m *hdl.Module, mode format, own, bytes hdl.UInt) ipReading {
	v4, v6 := hdl.Parse[wire.IPv4](m, "ipv4", bytes), hdl.Parse[wire.IPv6](m, "ipv6", bytes)
	return hdl.Mux(mode.IPv6, ipReading{
		Ours: v6.Get("Version").Is(6).And(v6.Get("NextHeader").Eq(protocolUDP()), v6.Get("Dst").Eq(own)),
		DSCP: v6.Get("DSCP"), ECN: v6.Get("ECN"), Length: v6.Get("PayloadLength"), Source: v6.Get("Src"),
	}, ipReading{
		Ours: v4.Get("Version").Is(4).And(v4.Get("IHL").Is(ipWords), v4.Flag("MF").Not(), v4.Get("FragmentOffset").Is(0),
			v4.Get("Protocol").Eq(protocolUDP()), v4.Get("Dst").Eq(own.Low(32))),
		DSCP: v4.Get("DSCP"), ECN: v4.Get("ECN"), Length: v4.Get("TotalLength"), Source: v4.Get("Src").Extend(arch.IPBits),
	})
}

func glanceAt(m *hdl.Module, p arch.Params, mode format, self station, trim trimClasses, h gathered) glance {
	ethernet := hdl.Parse[wire.Ethernet](m, "ethernet", h.ethernet)
	tag := hdl.Parse[wire.VLAN](m, "tag", h.ethernet.From(8*ethernetBytes))
	ip := readIP(m, mode, self.IP, h.ip)
	udp := hdl.Parse[wire.UDP](m, "udp", h.udp)
	// Only the first byte counts, which a packet in clear has too.
	secure := hdl.Parse[wire.TSS](m, "tss", h.inner.Low(8).Extend(8*tss.HeaderBytes))

	carriesIP := hdl.Mux(mode.Tagged,
		ethernet.Get("EtherType").Eq(etherTypeVLAN()).And(tag.Get("VID").Eq(self.VLAN), tag.Get("EtherType").Eq(etherTypeIP(mode))),
		ethernet.Get("EtherType").Eq(etherTypeIP(mode)))
	sealed := hdl.Let(m, "sealed", secure.Get("Type").Eq(hdl.Named("TypeTss", 5, wire.TypeTSS)))
	ordinary := hdl.Let(m, "trimmed_on_the_way", ip.DSCP.Eq(trim.Trimmed))
	trimmed := hdl.Let(m, "trimmed", ordinary.Or(ip.DSCP.Eq(trim.LastHop)))
	ipLength := hdl.Let(m, "ip_length", ip.Length)
	headers := byForm(p, mode, func(f form) int { return f.packetAt() - f.countedAt() }, ipLength.Lit)
	length := hdl.Let(m, "length", ipLength.Sub(hdl.Mux(trimmed, headers, overhead(p, mode, form.countedAt))))
	rest := udpHeader(m, udp.Get("SrcPort"), udp.Get("DstPort"), udp.Get("Length"))
	if p.TSS {
		rest = hdl.Cat(h.inner, rest)
	}
	return glance{
		Ours:         ethernet.Get("Dst").Eq(self.MAC).And(carriesIP, ip.Ours, udp.Get("DstPort").Eq(self.UDPPort)),
		Protected:    hdl.Mux(mode.Sealed, sealed.And(secure.Flag("SP").Xor(mode.IPv6).Not()), sealed.Not()),
		LengthsAgree: trimmed.Or(plus(p, mode, udp.Get("Length"), func(f form) int { return f.udpAt() - f.countedAt() }).Eq(ipLength)),
		Sums:         sumHalves(h.ip.Low(8 * ipv4Bytes)),
		IPLength:     ipLength.Low(arch.LengthBits),
		Length:       length,
		Arrival: arch.Arrival{
			Good: hdl.False, Trimmed: trimmed, TrimmedLastHop: trimmed.And(ordinary.Not()),
			Marked:  ip.ECN.Eq(hdl.Named("EcnCongested", 2, wire.ECNCongested)),
			From:    arch.Peer{MAC: ethernet.Get("Src"), IP: ip.Source, Domain: hdl.ZeroOf(arch.Index(p.Domains))},
			Entropy: udp.Get("SrcPort"), Length: length.Low(arch.LengthBits),
		},
		Covered: coveredBytes(mode, ip.Source, self.IP, rest), // only a frame for this card gets that far
	}
}

func conclude(m *hdl.Module, p arch.Params, mode format, g glance) reading {
	total := hdl.Let(m, "total", g.Sums.total())
	intact := hdl.Let(m.Note("An IPv4 header's sum folds to all ones."), "intact", mode.IPv6.Or(total.Low(16).Eq(total.From(16).Extend(16).Not())))
	enough := hdl.Mux(g.Arrival.Trimmed, g.Length.Ge(g.Length.Lit(trimmedBytes)), g.Length.Any())
	fits := hdl.Let(m, "fits", enough.And(g.Length.Le(g.Length.Lit(arch.MaxPacketBytes))))
	keyless := hdl.False
	if !p.TSS {
		keyless = mode.Sealed
	}
	beforeLast := g.Arrival.Length.Add(byForm(p, mode, func(f form) int { return f.packetAt() - f.packetAt()%p.BeatBytes() },
		func(n int) hdl.UInt { return g.Arrival.Length.Lit((n - 1) & (1<<arch.LengthBits - 1)) }))
	return reading{
		Objection: objection{Foreign: g.Ours.Not(), Malformed: intact.And(fits, g.LengthsAgree, g.Protected).Not(), Keyless: keyless},
		LastBeat:  placeOf(p, hdl.Let(m, "last_start", beforeLast)).Beat,
		Final:     placeOf(p, hdl.Let(m, "last_byte", plus(p, mode, g.IPLength, func(f form) int { return f.countedAt() - 1 }))),
		Arrival:   g.Arrival, Covered: g.Covered,
	}
}
