//go:build formal

package eth

import (
	"strings"
	"testing"

	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/cells"
	"github.com/uetnic/uetnic/hdlgen/internal/formal"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
	"github.com/uetnic/uetnic/hdlgen/internal/tss"
	"github.com/uetnic/uetnic/hw/abi"
)

// narrow has the width at which headers and packets take the most beats.
var narrow = arch.Params{Width: 128, TSS: true, PDCs: 4, Trackers: 32, PDCWindow: 16, Keys: 8, Regions: 4, Endpoints: 4, WorkSlots: 4, Routes: 4, Destinations: 4, Domains: 4}

// freePort builds both directions with every input free. The receiver's queues have that depth and slack.
func freePort(top *hdl.Module, depth, slack int) (rx, tx formal.Scope, received Received) {
	p := narrow
	s := arch.ParseSettings(top, "setting", hdl.Input(top, "settings", hdl.Bits(8*hdl.SizeOf[abi.Settings]())))
	port := NewPort(top, p, s, hdl.InputFlow(top, "store", arch.StoreShape()))
	received = port.receive(hdl.Zero(arch.TimeBits), hdl.InputFlow(top, "frame", FrameShape(p)), hdl.Input(top, "wanted", hdl.Bit{}), depth, slack)
	frames, _ := port.Transmit(arch.Outbound{Departures: hdl.InputStream(top, "departure", p.DepartureShape()),
		Beats: hdl.InputStream(top, "beat", p.BeatShape())}, hdl.ZeroOf(arch.Index(p.Domains)))
	hdl.OutputStream(top, "sent", frames)
	return formal.Scope{Top: top, Path: "receive/"}, formal.Scope{Top: top, Path: "transmit/"}, received
}

// keepsTime names the assertions of [watch]. One proof shows them, and those of the queues assume them.
const keepsTime = "keeps time: "

// A guard is a cipher or a CRC, as its inputs show it. Bit i of a history is about the cycle i+1 before this one.
type guard struct {
	formal.Scope
	in, out, start, trailer string // its ports
	latency, delay          int    // of a beat, and of a trailer after that

	asked              hdl.UInt // requests whose last beats have not come
	within             hdl.Bit  // a packet's first beat has come, and its last has not
	beats, lasts, mids hdl.UInt // histories: a beat came; a last one; within held
	flying, unanswered hdl.UInt // the beats within, and the last beats that lack their trailers
}

func cipherOf(s formal.Scope, name, start, trailer string) *guard {
	return watch(&guard{Scope: s.In(name), in: "beat", out: "text", start: start, trailer: trailer, latency: tss.Latency, delay: tss.TagDelay(narrow)})
}

func crcOf(s formal.Scope) *guard {
	return watch(&guard{Scope: s.In("crc"), in: "in", out: "out", start: "start", trailer: "trailer", latency: 1, delay: crcDelay(narrow)})
}

// watch asserts that a guard takes only the beats that were announced, and gives everything a fixed time later.
func watch(g *guard) *guard {
	top, name := g.Top, strings.ReplaceAll(g.Path, "/", "_")
	comes := g.Flag(g.in+"_valid_i", g.in+"_ready_o")
	ends := comes.And(g.Flag(g.in + "_i.last"))
	history := func(what string, now hdl.Bit, cycles int) hdl.UInt {
		r := hdl.Reg(top, name+what, hdl.Zero(cycles))
		r.Next(hdl.Cat(r.Q, now).Low(cycles))
		return r.Q
	}
	count := func(what string, most int, up, down hdl.Bit) hdl.UInt {
		r := hdl.Reg(top, name+what, hdl.Zero(hdl.CountBits(most)))
		r.Next(cells.Step(r.Q, up, down))
		return r.Q
	}
	g.within = hdl.Reg(top, name+"within", hdl.False).When(comes, ends.Not()).Q
	g.beats, g.mids, g.lasts = history("beats", comes, g.latency), history("mids", g.within, g.latency), history("lasts", ends, g.latency+g.delay)
	g.asked = count("asked", 3, g.Flag("request_valid_i", "request_ready_o"), ends)
	g.flying, g.unanswered = count("flying", g.latency, comes, g.beats.Top()), count("unanswered", g.lasts.Width(), ends, g.lasts.Top())

	top.Assert(formal.Implies(comes, g.asked.Any()).And(formal.AtMost(g.asked, 2)), keepsTime+g.Path+" takes the beats of its requests")
	top.Assert(formal.Same(g.Flag(g.out+"_valid_o"), g.beats.Top()).And(formal.Implies(g.beats.Top(), formal.Same(g.Flag(g.out+"_o.last"), g.lasts.Bit(g.latency-1)))),
		keepsTime+g.Path+" gives its beats")
	top.Assert(formal.Same(g.Flag(g.trailer+"_valid_o"), g.lasts.Top()), keepsTime+g.Path+" gives its trailers")
	if g.start != "" {
		top.Assert(formal.Same(g.Flag(g.start+"_valid_o"), g.beats.Top().And(g.mids.Top().Not())), keepsTime+g.Path+" starts a packet with its first beat")
	}
	after, ended := hdl.Cat(g.mids, g.within).Low(g.latency), g.lasts.Low(g.latency)
	g.Lemma(after.Eq(g.beats.And(ended.Not()).Or(g.beats.Not().And(g.mids))).And(ended.And(g.beats.Not()).Is(0), formal.Implies(g.within, g.asked.Any())), "has whole packets")
	return g
}

// abstract leaves of a guard only that it keeps time.
func (g *guard) abstract() *guard {
	g.Cut("request_ready_o", g.in+"_ready_o", g.out+"_valid_o", g.out+"_o", g.trailer+"_valid_o", g.trailer+"_o")
	if g.start != "" {
		g.Cut(g.start+"_valid_o", g.start+"_o")
	}
	g.Lemma(g.flying.Eq(formal.Population(g.beats)), "counts its beats")
	g.Lemma(g.unanswered.Eq(formal.Population(g.lasts)), "counts its last beats")
	return g
}

// open says that a packet's first beat has left the guard, and its last has not.
func (g *guard) open() hdl.Bit { return g.mids.Top() }

// trailing counts the packets whose last beats have left, and whose trailers have not.
func (g *guard) trailing() hdl.UInt { return formal.Population(g.lasts.From(g.latency)) }

// A pair is the cipher and the CRC of one direction, as one guard.
type pair struct {
	asked, flying, unanswered, trailing hdl.UInt
	open                                hdl.Bit
}

// pairOf says that only the guard of the format in force holds anything.
func pairOf(s formal.Scope, cipher *guard) pair {
	crc, sealed := crcOf(s).abstract(), s.Flag("format/current_q.sealed")
	cipher.abstract()
	empty := func(g *guard) hdl.Bit { return hdl.Cat(g.asked, g.beats, g.lasts, g.mids).Is(0) }
	s.Lemma(hdl.Mux(sealed, empty(crc), empty(cipher)), "uses one guard at a time")
	agreed := s.Number("format/agreed_q")
	s.Lemma(agreed.And(agreed.Plus(1)).Is(0), "agrees on a format step by step")
	used := func(a, b hdl.UInt) hdl.UInt { return hdl.Mux(sealed, a, b.Extend(a.Width())) }
	return pair{used(cipher.asked, crc.asked), used(cipher.flying, crc.flying), used(cipher.unanswered, crc.unanswered),
		used(cipher.trailing(), crc.trailing()), cipher.open().Or(crc.open())}
}

// explainCRC cuts a CRC's data, and says what its registers hold.
func explainCRC(g *guard) {
	hdl.Isolate(g.Top, strings.TrimSuffix(g.Path, "/"))
	g.Cut("rewind/out_o")
	g.Lemma(formal.Sum(g.asked).Eq(formal.Sum(g.Flag("in_packet_q"))), "has one request")
	g.Lemma(formal.Implies(g.Flag("in_packet_q"), formal.Same(hdl.Mux(g.Flag("block_valid_q"), g.Flag("block_q.outer"), g.Flag("first_q")), g.within.Not())), "knows the first beat")
	g.Lemma(formal.Implies(g.Flag("block_valid_q", "block_q.outer"), g.Flag("block_q.last").Not()), "ends no packet with its headers")
}

// explainCipher does the same for a cipher.
func explainCipher(g *guard) {
	hdl.Isolate(g.Top, strings.TrimSuffix(g.Path, "/"), "gcm/slots/")
	g.Cut("keys/hits_q", "keys/derived_i", "gcm/job_i.keyed", "gcm/mix/data_i", "gcm/mix/keystream_i", "gcm/schedule/slot_o.bytes")
	keys, plan, slots := g.In("keys"), g.In("gcm/schedule"), g.In("gcm/slots")
	phase, pause, derives := plan.Number("phase_q"), plan.Number("pause_q"), plan.Flag("derive_q")
	aad, text, lengths := plan.Flag("phase_q.aad"), plan.Flag("phase_q.text"), plan.Flag("phase_q.lengths")
	pads := plan.Flag("phase_q.pad").And(derives.Not())
	looks := keys.Flag("comparing_q").Or(keys.Flag("offered_q")).And(keys.Flag("derive_q").Not())
	g.Lemma(formal.Sum(g.asked).Eq(formal.Sum(looks, aad.Or(text))).And(keys.Flag("comparing_q", "offered_q").Not()), "has a request at its keys and one at work")
	g.Lemma(phase.And(phase.Plus(-1)).Is(0).And(formal.Implies(aad.Or(text, lengths), derives.Not()), formal.Implies(plan.Flag("phase_q.powers"), derives)), "is in one phase")
	g.Lemma(pause.And(pause.Plus(1)).Is(0).And(formal.Implies(text.Or(lengths, pads), pause.Is(0))), "does not pause within a packet")
	g.Lemma(formal.Same(g.within, text.And(plan.Flag("first_q").Not())).And(formal.Implies(aad, plan.Flag("first_q"))), "knows the first beat")
	waiting, level := formal.Population(slots.Number("valid_q").Low(slots.Number("valid_q").Width()-1)), slots.Number("items_write_q").Sub(slots.Number("items_read_q"))
	g.Lemma(formal.Sum(waiting).Eq(formal.Sum(level)), "has a slot in its ring for each valid bit")
}

func TestProofTheCiphersAndCRCsKeepTime(t *testing.T) {
	claim := func(what, cover string, bug formal.Bug) formal.Claim {
		return formal.Claim{Assertion: keepsTime + what, Covers: []string{cover}, Bugs: []formal.Bug{bug}}
	}
	formal.Prove(t, formal.Proof{
		Build: func(top *hdl.Module) {
			rx, tx, _ := freePort(top, 32, 1)
			for _, g := range []*guard{crcOf(rx), crcOf(tx)} {
				explainCRC(g)
			}
			opener, sealer := cipherOf(rx, "open", "", "verdict"), cipherOf(tx, "seal", "header", "tag")
			explainCipher(opener)
			explainCipher(sealer)
			top.Cover(sealer.lasts.Top().And(opener.lasts.Top(), sealer.asked.Is(2)), "both ciphers give a tag")
		},
		Method: formal.Induction(tss.Latency + tss.TagDelay(narrow) + 2),
		Only:   []string{keepsTime, formal.Counted},
		Depth:  48,
		Claims: []formal.Claim{claim("transmit/seal/ gives its trailers", "both ciphers give a tag",
			formal.Stuck("a new key gives a tag", "transmit/seal/gcm/mixing_q.derive", 0))},
	})
}
