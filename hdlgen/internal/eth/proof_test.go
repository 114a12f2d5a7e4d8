//go:build formal

package eth

import (
	"testing"

	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/cells"
	"github.com/uetnic/uetnic/hdlgen/internal/formal"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
	"github.com/uetnic/uetnic/hw/abi"
)

const proofDepth = 4

// buildReceive is the receiver from its queues on, with any packets from the wire and the loop. The cipher and the CRC may give
// anything, at any time, for the packets that they have taken.
func buildReceive(top *hdl.Module) {
	p := arch.Params{Width: 512, TSS: true, Keys: 8, Domains: 4}
	s := arch.ParseSettings(top, "setting", hdl.Input(top, "settings", hdl.Bits(8*hdl.SizeOf[abi.Settings]())))
	port := NewPort(top, p, s, hdl.InputFlow(top, "store", arch.StoreShape()))
	port.loop.drive(loop{hdl.InputStream(top, "start", port.loop.starts.Data), hdl.InputStream(top, "beat", port.loop.beats.Data), hdl.InputStream(top, "end", port.loop.ends.Data)})
	port.receive(hdl.Zero(arch.TimeBits), hdl.InputFlow(top, "frame", FrameShape(p)), hdl.False, proofDepth, 1)
	for _, signal := range []string{"strip/opening_valid_o", "strip/opening_o", "strip/out_valid_o", "strip/out_o", "strip/ending_valid_o", "strip/ending_o",
		"open/request_ready_o", "open/beat_ready_o", "open/gcm/tag_valid_o", "open/verdict_o", "open/horizon/packet_valid_i", "open/renewed_valid_q",
		"crc/request_ready_o", "crc/in_ready_o", "crc/trailer_valid_o", "crc/trailer_o", "turns/lull", "turns/bearable_q", "turns/waited_q"} {
		hdl.Cut(top, "receive/"+signal)
	}
	bit := func(path string) hdl.Bit { return hdl.Find[hdl.Bit](top, "receive/"+path) }
	num := func(path string) hdl.UInt { return hdl.Find[hdl.UInt](top, "receive/"+path).Extend(8) }
	implies := func(a, b hdl.Bit) hdl.Bit { return a.Not().Or(b) }
	holding := func(block, answer string) hdl.UInt {
		n, answers := hdl.Reg(top, "in_"+block, hdl.Zero(5)), bit(block+"/"+answer)
		n.Next(cells.Step(n.Q, bit(block+"/request_valid_i").And(bit(block+"/request_ready_o")), answers))
		top.Assume(implies(answers, n.Q.Any()).And(n.Q.Le(n.Q.Lit(16))), block+" answers only requests, and holds 16 at most")
		return n.Q.Extend(8)
	}
	sealed, plain := holding("open", "verdict_valid_o"), holding("crc", "trailer_valid_o")

	checking, judged, looping := num("in_check_q"), bit("judge/arrival_valid_q").UInt(8), bit("turns/current_q")
	fromWire := hdl.Only(looping.Not(), checking)
	items := func(queue string) hdl.UInt { return num(queue + "/level_q").Add(bit(queue + "/head_valid_q").UInt(8)) }
	top.Lemma(checking.Eq(sealed.Add(plain)).And(hdl.Mux(bit("format/current_q.sealed"), plain, sealed).Is(0)), "all checks are of the kind in force")
	top.Lemma(num("turns/checking_q").Eq(checking.Add(judged)), "the turns count the checks")
	top.Lemma(num("format/packets_q").Eq(items("openings").Add(fromWire).Add(hdl.Only(looping.Not(), judged))), "the format counts the wire's packets")
	top.Lemma(items("openings").Add(fromWire).Eq(items("endings").Add(bit("unended_q").UInt(8))), "each packet from the wire has an ending")
	top.Lemma(num("queued_q").Sub(num("dequeued_q")).Low(6).Extend(8).Eq(items("openings")), "the tickets count the openings")

	waits, checked, ended := bit("followed_waits_q"), bit("followed_checked_q"), bit("followed_ended_q")
	queuedAhead := num("ticket_q").Sub(num("dequeued_q")).Low(6).Extend(8)
	place := hdl.Let(top, "place", hdl.Mux(waits, queuedAhead.Add(fromWire), num("ahead_q")))
	top.Lemma(implies(waits, checked.Not().And(queuedAhead.Lt(items("openings")))).And(implies(checked, place.Lt(fromWire))), "the followed packet is in one place")
	inRAM := place.Sub(bit("endings/head_valid_q").UInt(8)).Add(num("endings/read_q")).Low(hdl.IndexBits(proofDepth))
	there := hdl.Mux(place.Is(0).And(bit("endings/head_valid_q")), hdl.Find[hdl.UInt](top, "receive/endings/head_q"),
		hdl.Pick(inRAM, hdl.Entries[hdl.UInt](top, "receive/endings/items")))
	top.Lemma(implies(waits.Or(checked), hdl.Mux(ended, place.Lt(items("endings")).And(there.Eq(hdl.Find[hdl.UInt](top, "receive/followed_ending_q"))),
		place.Eq(items("endings")))), "its ending is as far back as it is")
}

func TestProofNothingLeavesTSSWithoutAGoodTag(t *testing.T) {
	stuck := func(name, signal string, value int) formal.Bug {
		return formal.Bug{Name: name, Signal: "receive/" + signal, Change: formal.StuckAt(value)}
	}
	good := []string{"a sealed packet is good"}
	formal.Prove(t, formal.Proof{
		Build:  buildReceive,
		Method: formal.Induction(1),
		Assume: []string{"openings and endings do not alternate", "a packet was checked before its frame ended", "receive/endings: the queue overflowed",
			"receive/openings: the queue overflowed", "the horizon and the cipher are out of step"},
		Ignore: []string{"receive/open/", "receive/open:", "receive/sift", "receive/beats"},
		Depth:  16,
		Claims: []formal.Claim{{
			Assertion: "a packet left TSS without a good tag", Covers: good,
			Bugs: []formal.Bug{stuck("the format changes with packets inside", "format/packets_q", 0),
				{Name: "one bit of the tag is not compared", Signal: "receive/judge/proof_i.trailer", Change: func(m *hdl.Module, sound hdl.UInt) hdl.UInt {
					return hdl.Cat(sound.From(1), hdl.Find[hdl.UInt](m, "judge/ending_i.trailer").Low(1))
				}}},
		}, {
			Assertion: "a packet was good though stale or without a key", Covers: good,
			Bugs: []formal.Bug{stuck("the horizon is not heard", "judge/stale_q", 0)},
		}, {
			Assertion: "a forgery moved the replay horizon", Covers: good,
			Bugs: []formal.Bug{stuck("every packet counts as accepted", "accepted", 1)},
		}, {
			Assertion: "a packet's proof met another's ending", Covers: []string{"a packet is judged with another behind it"},
			Bugs: []formal.Bug{stuck("the loop takes its turn at once", "turns/checking_q", 0)},
		}},
	})
}
