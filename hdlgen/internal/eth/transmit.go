package eth

import (
	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/cells"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
	"github.com/uetnic/uetnic/hdlgen/internal/tss"
	"github.com/uetnic/uetnic/hw/abi"
	"github.com/uetnic/uetnic/wire"
)

// waitingBeats may queue before protection, while their packet's key is looked up.
const waitingBeats = 8

// protectedBeats is the most beats between the start of protection and the framer. It is the least power of
// two that covers the way there and a credit's way back, so a frame that has started never runs dry.
func protectedBeats(p arch.Params) int {
	const queueAndCredit = 6
	cycles := trailerDelay(p) + queueAndCredit
	if p.TSS {
		cycles += tss.Latency
	}
	return 1 << hdl.IndexBits(cycles)
}

// trailerDelay is the most cycles from a packet's last protected beat to its trailer.
func trailerDelay(p arch.Params) int {
	if p.TSS {
		return max(crcDelay(p), tss.TagDelay(p))
	}
	return crcDelay(p)
}

// An envelope is what differs from one frame's headers to the next's.
type envelope struct {
	MAC, Entropy hdl.UInt
	DSCP, ECN    hdl.UInt
	Length       hdl.UInt `doc:"Of the packet."`
	IPLength     hdl.UInt `doc:"As the IP header has it."`
	IP           hdl.UInt
}

// Transmit turns packets, of at least one byte each, into frames. It never pauses inside a frame.
// Packets for the card's own address go to [Port.Receive] instead. Left is abi.KeyUse.Left of the domain that was watched a cycle ago.
func (port Port) Transmit(in arch.Outbound, watched hdl.UInt) (frames hdl.Stream[Frame], left hdl.UInt) {
	p, s, stores := port.p, port.settings, port.stores
	m := port.parent.Child("transmit", "port_transmit", "Turns packets into frames, cutting through. Protection is a "+
		"pipeline that cannot stall, so a beat enters it only with a place in the short queue behind it. A frame "+
		"starts just late enough for its trailer to be ready in time, and so never pauses.")
	self := hdl.In(m, "self", stationOf(s))
	classes := hdl.In(m, "classes", sendClasses{s.DSCPData, s.DSCPResend, s.DSCPControl})
	in = arch.Outbound{Departures: in.Departures.Into(m, "departure"), Beats: in.Beats.Into(m, "in")}
	if p.TSS {
		stores, watched = stores.Into(m, "store"), hdl.In(m, "watched", watched)
	}

	depth := protectedBeats(p)
	sent := hdl.Wire(m, "sent", hdl.Bit{})
	mode, steady := followFormat(m, hdl.In(m, "format", formatOf(s)), in.Departures.Fire(), sent, hdl.False, 2*depth)
	departures := cells.Hold(m, "next", in.Departures.Gate(m, "admitted", steady))
	used := hdl.Reg(m.Note("Beats between here and the framer."), "used", hdl.Zero(hdl.CountBits(depth)))
	admitted := cells.FIFO(m, "waiting", in.Beats, waitingBeats).Gate(m, "credited", used.Q.Top().Not())
	protected := protect(m, p, mode, stores, watched, hdl.Carry(departures, sealRequest(m, p, mode, self, classes, departures.Data)), admitted)

	// The credits bound all three queues, since every packet has a beat.
	heads, _ := cells.Queue(m, "heads", buildHeads(m, p, mode, self, protected.Headers), depth, 1)
	beats, _ := cells.Queue(m, "beats", protected.Beats, depth, 1)
	trailers, _ := cells.Queue(m, "trailers", protected.Tags, depth, 1)
	used.Next(cells.Step(used.Q, admitted.Fire(), hdl.Delay(m, "freed", beats.Fire())))
	hdl.Drive(sent, hdl.Delay(m, "framed", heads.Fire()))
	own, others := divert(m, outgoing{heads, beats, trailers})
	port.loop.drive(turnAround(m, p, mode, own).outOf(m))
	return assemble(m, p, mode, others.heads, others.beats, others.trailers).OutOf(m, "out"), hdl.Out(m, "key_left", protected.Left)
}

// sendClasses are the DSCPs of what the card sends.
type sendClasses struct{ Data, Resend, Control hdl.UInt }

func sealRequest(m *hdl.Module, p arch.Params, mode format, self station, classes sendClasses, d arch.Departure) tss.SealRequest[envelope] {
	length := d.Length.Extend(16)
	udpLength := hdl.Let(m, "udp_length", length.Add(overhead(p, mode, form.udpAt)))
	return tss.SealRequest[envelope]{
		Meta: envelope{
			MAC: d.To.MAC, IP: d.To.IP, Entropy: d.Entropy, Length: d.Length,
			DSCP: hdl.If(d.Control, classes.Control).ElseIf(d.Resend, classes.Resend).Else(classes.Data),
			ECN: hdl.Mux(d.Control, hdl.Named("EcnNotCapable", 2, wire.ECNNotCapable),
				hdl.Named("EcnCapable", 2, wire.ECNCapable)),
			IPLength: length.Add(overhead(p, mode, form.countedAt)),
		},
		IPv6: mode.IPv6, Domain: d.To.Domain, Length: d.Length,
		Outer: coveredBytes(mode, self.IP, d.To.IP, udpHeader(m, d.Entropy, self.UDPPort, udpLength)),
	}
}

// protect sends packets through the cipher or the CRC. A trailer's unused bytes are zero.
func protect(m *hdl.Module, p arch.Params, mode format, stores hdl.Flow[arch.Store], watched hdl.UInt,
	requests hdl.Stream[tss.SealRequest[envelope]], beats hdl.Stream[arch.Beat]) tss.Sealed[envelope] {
	var sealed tss.Sealed[envelope]
	if p.TSS {
		secureRequests, plainRequests := cells.Route(m, "seal_request", requests, mode.Sealed)
		secureBeats, plainBeats := cells.Route(m, "seal_beat", beats, mode.Sealed)
		sealed, requests, beats = tss.Seal(m, p, stores, watched, secureRequests, secureBeats), plainRequests, plainBeats
	}
	r := requests.Data
	plain := crc32c(m, p, mode, hdl.Carry(requests, crcRequest[envelope]{r.Meta, r.Length, r.Outer}), beats)
	headers := hdl.NewFlow(plain.starts.Valid,
		tss.Header[envelope]{Meta: plain.starts.Data, Keyed: mode.Sealed.Not(), TSS: hdl.Zero(8 * tss.LongHeaderBytes)})
	if !p.TSS {
		arch.Count(m, "tx_no_key", headers.Valid.And(mode.Sealed))
		return tss.Sealed[envelope]{Headers: headers, Beats: plain.beats, Tags: plain.trailers, Left: hdl.Zero(8 * hdl.SizeOf[abi.KeyUse]())}
	}
	headers.Data.TSS = sealed.Headers.Data.TSS // unused in a plain frame, and so not worth a choice
	return tss.Sealed[envelope]{
		Headers: either(mode, sealed.Headers, headers),
		Beats:   either(mode, sealed.Beats, plain.beats),
		Tags:    either(mode, sealed.Tags, hdl.NewFlow(plain.trailers.Valid, plain.trailers.Data.Extend(8*wire.ICVBytes))),
		Left:    sealed.Left,
	}
}
