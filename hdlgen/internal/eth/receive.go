package eth

import (
	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/cells"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
	"github.com/uetnic/uetnic/hdlgen/internal/tss"
	"github.com/uetnic/uetnic/hw/abi"
	"github.com/uetnic/uetnic/wire"
)

// queueSize is the depth of the receive queues, and the room that a packet must find in that of the beats.
// Beside the longest packet, the room covers the beats on their way in and the packets still being checked,
// so the other queues cannot fill first.
func queueSize(p arch.Params) (depth, room int) {
	const blockRAMDepth, inFlight = 512, 16
	room = (arch.MaxPacketBytes+p.BeatBytes()-1)/p.BeatBytes() + inFlight
	return max(blockRAMDepth, 1<<hdl.IndexBits(3*room)), room
}

// A proof is what a packet's trailer must be.
type proof struct {
	Keyed   hdl.Bit `doc:"If not, the packet has been counted."`
	Stale   hdl.Bit `doc:"It is behind the replay horizon."`
	Domain  hdl.UInt
	Trailer hdl.UInt `doc:"A CRC lies in the last four bytes."`
}

// Received is what the port makes of the frames from the wire and the packets from its loop.
type Received struct {
	Packets arch.Inbound
	Misses  hdl.Flow[hdl.UInt] // the bytes of an abi.KeyMiss
	Others  hdl.Flow[Other]    // perhaps in every cycle
}

// Receive turns frames into packets, and passes on the other frames that begin while othersWanted holds. It takes every beat.
func (port Port) Receive(now hdl.UInt, in hdl.Flow[Frame], othersWanted hdl.Bit) Received {
	depth, slack := queueSize(port.p)
	return port.receive(now, in, othersWanted, depth, slack)
}

// receive is Receive with queues of any size.
func (port Port) receive(now hdl.UInt, in hdl.Flow[Frame], othersWanted hdl.Bit, depth, slack int) Received {
	p, s, stores := port.p, port.settings, port.stores
	m := port.parent.Child("receive", "port_receive", "Turns frames into packets, cutting through. Frames are sorted as "+
		"fast as they come, and only packets for this card queue for the CRC or the cipher. One that finds too "+
		"little room is dropped whole. A packet's verdict follows its last beat.")
	self := hdl.In(m, "self", stationOf(s))
	trim := hdl.In(m, "trim", trimClasses{Trimmed: s.DSCPTrimmed, LastHop: s.DSCPTrimmedLast})
	in = in.Into(m, "in")
	clock := tss.Clock{Now: now, Period: s.ReplayPeriod}
	if p.TSS {
		stores, clock = stores.Into(m, "store"), hdl.In(m, "clock", clock)
	}

	enters, leaves, room := hdl.Wire(m, "enters", hdl.Bit{}), hdl.Wire(m, "leaves", hdl.Bit{}), hdl.Wire(m, "room", hdl.Bit{})
	looping := hdl.Wire(m, "looping", turn{})
	mode, steady := followFormat(m, hdl.In(m, "format", formatOf(s)), enters, leaves, looping.Next.Or(looping.Current), depth)
	enabled := hdl.Delay(m.Note("As late as steady, since one write may both enable the card and ask for TSS."), "enabled", hdl.In(m, "enable", s.Enable))
	open := hdl.Let(m, "open", enabled.And(steady))
	segments, read := classify(m, p, mode, self, trim, in)
	packets := strip(m, p, mode, open, room, segments, read)
	others := sift(m, p, mode, self.MAC, open.And(hdl.In(m, "others_wanted", othersWanted)), segments, read.Objection.Foreign)

	var fromWire queued
	var roomy hdl.Bit
	style := cells.StyleFor(depth)
	if style == hdl.Block {
		style = p.BulkStyle()
	}
	fromWire.openings, _ = cells.QueueIn(style, m, "openings", packets.openings, depth, 1)
	fromWire.beats, roomy = cells.QueueIn(style, m, "beats", packets.beats, depth, slack)
	fromWire.endings, _ = cells.QueueIn(style, m, "endings", packets.endings, depth, 1)
	fromLoop := port.loop.into(m).asReceived(p, mode, self)
	merged := admit(m, looping, fromLoop, fromWire)
	arch.Stalls(m, "open", arch.Waits(fromWire.openings))
	accepted := hdl.Wire(m, "accepted", hdl.Bit{})
	clearBeats, proofs, opened := unprotect(m, p, mode, stores, clock, accepted, merged.openings, merged.beats)
	arrivals := judge(m, mode, proofs, merged.endings)

	if p.TSS {
		assertAuthentic(m, mode, opened, merged.endings, arrivals)
	}
	assertPaired(m, depth, packets, fromWire.openings.Fire(), merged, proofs.Valid)
	hdl.Drive(accepted, arrivals.Data.Good.And(arrivals.Data.Trimmed.Not()))
	hdl.Drive(room, roomy)
	hdl.Drive(enters, packets.openings.Valid)
	hdl.Drive(leaves, arrivals.Valid.And(looping.Current.Not()))
	hdl.Drive(looping, takeTurns(m, p, demand{
		Steady: steady, WireWaits: fromWire.openings.Valid, LoopWaits: fromLoop.openings.Valid,
		Stored: packets.beats.Valid, Fetched: fromWire.beats.Fire(), Full: roomy.Not(),
		Offered: merged.openings.Valid, Opens: merged.openings.Fire(), Length: merged.openings.Data.Length, Judged: arrivals.Valid, LinkRate: hdl.In(m, "link_rate", s.LinkRate),
	}))
	return Received{arch.Inbound{Beats: clearBeats.OutOf(m, "out"), Arrivals: arrivals.OutOf(m, "arrival")}, opened.Misses.OutOf(m, "miss"), others.OutOf(m, "other")}
}

// unprotect sends packets through the cipher or the CRC. Accepted says, in the cycle after a proof, that its packet was good and whole.
func unprotect(m *hdl.Module, p arch.Params, mode format, stores hdl.Flow[arch.Store], clock tss.Clock, accepted hdl.Bit,
	openings hdl.Stream[opening], beats hdl.Stream[arch.Beat]) (hdl.Flow[arch.Beat], hdl.Flow[proof], tss.Opened[hdl.Bit]) {
	o := openings.Data
	var opened tss.Opened[hdl.Bit]
	if p.TSS {
		secureOpenings, plainOpenings := cells.Route(m, "open_request", openings, mode.Sealed)
		secureBeats, plainBeats := cells.Route(m, "open_beat", beats, mode.Sealed)
		requests := hdl.Carry(secureOpenings, tss.OpenRequest[hdl.Bit]{Meta: hdl.False, IPv6: mode.IPv6, Length: o.Length, AAD: o.Covered})
		opened, openings, beats = tss.Open(m, p, stores, clock, requests, secureBeats), plainOpenings, plainBeats
		hdl.Drive(opened.Accepted, accepted)
	}
	request := crcRequest[hdl.Bit]{Meta: hdl.False, Length: o.Length, Outer: o.Covered.Low(8 * tss.LongOuterBytes)}
	plain := crc32c(m, p, mode, hdl.Carry(openings, request), spaceLastBeats(m, beats))
	proofs := hdl.NewFlow(plain.trailers.Valid, proof{Keyed: hdl.True, Stale: hdl.False, Domain: hdl.ZeroOf(arch.Index(p.Domains)), Trailer: plain.trailers.Data})
	if !p.TSS {
		opened.Misses = hdl.NewFlow(hdl.False, hdl.Zero(8*hdl.SizeOf[abi.KeyMiss]()))
		return plain.beats, proofs, opened
	}
	v := opened.Verdicts.Data
	proofs.Data.Trailer = hdl.Cat(plain.trailers.Data, v.Tag.Low(8*(wire.ICVBytes-wire.CRCBytes))) // the low bytes are not compared
	sealedProofs := hdl.NewFlow(opened.Verdicts.Valid, proof{Keyed: v.Keyed, Stale: v.Stale, Domain: v.Domain, Trailer: v.Tag})
	return either(mode, opened.Beats, plain.beats), either(mode, sealedProofs, proofs), opened
}

// spaceLastBeats keeps the ends of packets arch.PacketCycles apart.
func spaceLastBeats(m *hdl.Module, in hdl.Stream[arch.Beat]) hdl.Stream[arch.Beat] {
	recent := hdl.Reg(m.Note("A packet ended in the last few cycles."), "recent", hdl.Zero(arch.PacketCycles-1))
	out := in.Gate(m, "spaced", in.Data.Last.And(recent.Q.Bit(0)).Not())
	recent.When(out.Fire().And(out.Data.Last), hdl.Ones(arch.PacketCycles-1)).Next(recent.Q.Shr(1))
	return out
}

// judge compares each packet's trailer with its proof.
func judge(parent *hdl.Module, mode format, proofs hdl.Flow[proof], endings hdl.Stream[ending]) hdl.Flow[arch.Arrival] {
	m := parent.Child("judge", "port_judge", "Gives each packet its verdict, by its CRC or ICV and the replay horizon. A trimmed packet has lost its trailer.")
	mode, proofs, endings = hdl.In(m, "mode", mode), proofs.Into(m, "proof"), endings.Into(m, "ending")
	endings.Accept(proofs.Valid)
	m.Assert(proofs.Valid.Not().Or(endings.Valid), "a packet was checked before its frame ended")

	want, got := proofs.Data.Trailer, endings.Data.Trailer
	crcAt := want.Width() - 8*wire.CRCBytes
	arrival := endings.Data.Arrival
	arrival.Good, arrival.From.Domain = arrival.Good.And(proofs.Data.Keyed), proofs.Data.Domain
	out := cells.Stage(m, "arrival", hdl.NewFlow(proofs.Valid, arrival))
	guarded := arrival.Good.And(arrival.Trimmed.Not())
	badCRC := hdl.Reg(m, "bad_crc", hdl.False)
	badCRC.When(proofs.Valid, guarded.And(mode.Checked, want.From(crcAt).Ne(got.From(crcAt)))).Next(hdl.False)
	badICV := hdl.Reg(m, "bad_icv", hdl.False)
	badICV.When(proofs.Valid, guarded.And(mode.Sealed, want.Ne(got))).Next(hdl.False)
	stale := hdl.Delay(m, "stale", proofs.Valid.And(arrival.Good, proofs.Data.Stale))
	arch.Count(m, "rx_stale", stale.And(badICV.Q.Not()))
	arch.Count(m, "rx_bad_crc", badCRC.Q)
	arch.Count(m, "rx_bad_icv", badICV.Q)
	out.Data.Good = out.Data.Good.And(badCRC.Q.Not(), badICV.Q.Not(), stale.Not())
	return out.OutOf(m, "arrival")
}
