//go:build formal

package eth

import (
	"fmt"
	"testing"

	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/cells"
	"github.com/uetnic/uetnic/hdlgen/internal/formal"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
	"github.com/uetnic/uetnic/hdlgen/internal/pds/receiver"
)

func length(s formal.Scope, queue string) hdl.UInt { return cells.Length(s.Top, s.Path+queue) }

// nextIndex is the index of the next segment to leave the classifier.
func nextIndex(rx formal.Scope) hdl.UInt {
	c := rx.In("classify")
	next := c.Number("index_q")
	for _, stage := range []string{"numbered", "seen", "read"} {
		valid, index := c.Flag(stage+"_valid_q"), c.Number(stage+"_q.index")
		c.Lemma(formal.Implies(valid, next.Eq(hdl.Only(c.Flag(stage+"_q.last").Not(), hdl.Mux(index.All(), index, index.Plus(1))))), "numbers its segments")
		next = hdl.Mux(valid, index, next)
	}
	return hdl.Let(rx.Top, "next_index", next)
}

// receiving is what the proofs of the receiver share: packets from the wire keep their format, and are checked in their own turn.
type receiving struct {
	formal.Scope
	guards    pair
	stripping hdl.UInt // packets whose last beats have not reached the queue
	fromWire  hdl.Bit
}

var receiverAssumes = []string{keepsTime, "openings and endings do not alternate", "a packet was checked before its frame ended"}

func receivingIn(rx formal.Scope) receiving {
	rx.Cut("openings/head_q", "endings/head_q", "loop_start_valid_i", "loop_start_i", "loop_beat_valid_i", "loop_beat_i", "loop_end_valid_i", "loop_end_i",
		"turns/next_q", "format/wanted_i", "strip/previous_q", "judge/arrival_q")
	r := receiving{Scope: rx, guards: pairOf(rx, cipherOf(rx, "open", "", "verdict")), fromWire: rx.Flag("turns/current_q").Not()}
	judged, unended := rx.Flag("judge/arrival_valid_q"), rx.Flag("unended_q")
	unproved := formal.Sum(length(rx, "endings"), unended)
	rx.Lemma(formal.Sum(rx.Number("turns/checking_q")).Eq(formal.Sum(r.guards.asked, r.guards.unanswered, judged)), "counts its checks")
	rx.Lemma(formal.Sum(rx.Number("format/packets_q")).Eq(formal.Sum(length(rx, "endings"), unended, judged.And(r.fromWire))), "counts the wire's packets")
	rx.Lemma(formal.Sum(length(rx, "openings"), hdl.Only(r.fromWire, r.guards.asked), hdl.Only(r.fromWire, r.guards.unanswered)).Eq(unproved), "has an ending for each opening")

	s := rx.In("strip")
	admitted, running, pending, parked := s.Flag("admitted_q"), s.Flag("running_q"), s.Flag("pending_q"), s.Flag("parked_q")
	last, ended, fated := s.Flag("last_q"), s.Flag("frame_ended_q"), s.Flag("fate_valid_q", "fate_q.admitted")
	s.Lemma(formal.Sum(unended).Eq(formal.Sum(admitted, fated)), "owes an ending until the frame is over")
	s.Lemma(formal.Same(running, pending.And(last.Not())).And(formal.Implies(pending, formal.Same(admitted, ended.Not()).And(formal.Implies(ended, last)))), "has a beat pending")
	s.Lemma(formal.Implies(parked, admitted.And(pending.Not(), s.Flag("beat_q.last"), s.Flag("beat_valid_q").Not())), "parks only a last beat")
	r.stripping = formal.Population(hdl.Cat(pending, parked, s.Flag("beat_valid_q", "beat_q.last")))
	return r
}

// streamFrames leaves the runs in which frames of so many beats come back to back, in clear, and are never checked.
func streamFrames(rx formal.Scope, beats int) {
	rx.Stick(1, "in_valid_i", "enable_i")
	rx.Stick(0, "in_i", "format/wanted_i", "turns/next_q", "crc/request_ready_o", "crc/in_ready_o", "open/request_ready_o", "open/beat_ready_o",
		"crc/trailer_valid_o", "open/verdict_valid_o", "crc/out_valid_o", "open/text_valid_o", "crc/start_valid_o", "self_i")
	hdl.Tamper(rx.Top, rx.Path+"in_i.last", func(m *hdl.Module, _ hdl.UInt) hdl.UInt {
		n := hdl.Reg(m, "streamed", hdl.Zero(hdl.IndexBits(beats)))
		n.Next(hdl.Only(n.Q.Is(beats-1).Not(), n.Q.Plus(1)))
		return n.Q.Is(beats - 1).UInt(1)
	})
}

func TestProofAPacketFromTheWireFitsTheRoomThatItFinds(t *testing.T) {
	depth, slack := queueSize(narrow)
	formal.Prove(t, formal.Proof{
		Build: func(top *hdl.Module) {
			rx, _, _ := freePort(top, depth, slack)
			receivingIn(rx)
			rx.Cut("beats/head_q", "classify/length", "classify/trimmed", "classify/intact", "classify/numbered_q.filled",
				"classify/glance_q.ours", "classify/glance_q.protected", "classify/glance_q.lengths_agree")
			s, next, final := rx.In("strip"), nextIndex(rx), rx.Number("classify/reading_q.last_beat")
			running, mode := s.Flag("running_q"), hdl.Find[format](top, "receive/format/current_q")
			s.Lemma(formal.Implies(running, next.Gt(firstPacketBeat(narrow, mode)).And(next.Le(final), final.All().Not())), "runs between the headers and the last beat")
			toCome := hdl.Only(running, final.Sub(next).Plus(1))
			rx.Lemma(formal.AtMost(formal.Sum(rx.Number("beats/level_q"), s.Flag("pending_q"), s.Flag("parked_q"), s.Flag("beat_valid_q"), toCome), depth), "has room for the rest")
			rx.Gathers(depth-slack+1, "beats")
		},
		Narrow: func(top *hdl.Module) {
			rx := formal.Scope{Top: top, Path: "receive/"}
			streamFrames(rx, slack)
			rx.Stick(1, "classify/intact", "classify/glance_q.ours", "classify/glance_q.protected", "classify/glance_q.lengths_agree")
			rx.Stick(0, "classify/trimmed")
			rx.Stick(arch.MaxPacketBytes, "classify/length")
		},
		Method: formal.Induction(5),
		Assume: append([]string{"receive/openings: the queue overflowed", "receive/endings: the queue overflowed"}, receiverAssumes...),
		Only:   []string{formal.Counted, "receive/beats: ", "receive/openings: ", "receive/endings: "},
		Depth:  depth + 2*slack,
		Claims: []formal.Claim{formal.Fits("receive/beats", formal.Stuck("the room is ignored", "receive/room", 1))},
	})
}

func TestProofOpeningsAndEndingsFitBesideTheirBeats(t *testing.T) {
	const depth, slack = 32, 26
	ignored := formal.Stuck("the room is ignored", "receive/room", 1)
	formal.Prove(t, formal.Proof{
		Build: func(top *hdl.Module) {
			rx, _, _ := freePort(top, depth, slack)
			r := receivingIn(rx)
			rx.Cut("classify/out_valid_o", "classify/out_o", "classify/reading_o")
			top.Assume(formal.AtMost(rx.Number("beats/level_q"), depth), "the beats have not overflowed in an earlier cycle")
			queued, _ := rx.Marks("beats", "last")
			unfetched := formal.Sum(r.stripping, queued)
			rx.Lemma(unfetched.Eq(formal.Sum(length(rx, "openings"), hdl.Only(r.fromWire, r.guards.asked))), "has a last beat for each opening")
			rx.Lemma(formal.AtMost(unfetched, depth-slack+4), "lets a packet in only behind few others")
			rx.Gathers(depth-slack, "openings", "endings")
		},
		Narrow: func(top *hdl.Module) {
			rx := formal.Scope{Top: top, Path: "receive/"}
			streamFrames(rx, 2)
			rx.Stick(1, "classify/out_valid_o", "strip/heard", "strip/wanted", "classify/out_o.last")
			rx.Stick(form{}.packetAt()/narrow.BeatBytes(), "classify/out_o.index")
		},
		Method: formal.Induction(1),
		Assume: receiverAssumes,
		Ignore: []string{"receive/beats: the queue overflowed"},
		Only:   []string{formal.Counted, "receive/beats: ", "receive/openings: ", "receive/endings: "},
		Depth:  48,
		Claims: []formal.Claim{formal.Fits("receive/openings", ignored), formal.Fits("receive/endings", ignored)},
	})
}

func TestProofTheReceiversRingsKeepPaceWithThePort(t *testing.T) {
	ring := func(name string, bug formal.Bug) formal.Claim {
		return formal.Claim{Assertion: "the ring of " + name + " overflowed", Covers: []string{"packets gather in both rings"}, Bugs: []formal.Bug{bug}}
	}
	formal.Prove(t, formal.Proof{
		Build: func(top *hdl.Module) {
			rx, _, received := freePort(top, 32, 1)
			p, beats := narrow, received.Packets.Beats
			receiver.New(top, p, receiver.Inputs{Now: hdl.Zero(arch.TimeBits), Packets: received.Packets,
				Settings: arch.ParseSettings(top, "other", hdl.Find[hdl.UInt](top, "settings_i")), Stores: hdl.InputFlow(top, "entry", arch.StoreShape()),
				Kept:     hdl.NewFlow(hdl.Delay(top, "kept", beats.Valid.And(beats.Data.Last)), hdl.True), // as dma.Buffer gives it
				FreePDCs: hdl.InputStream(top, "free", arch.Index(p.PDCs)), Credits: hdl.InputFlow(top, "credit", p.CreditShape()),
				Homings: hdl.InputFlow(top, "homing", p.HomingShape()), Expectations: hdl.InputFlow(top, "expectation", p.ExpectationShape()), Served: hdl.False,
			}).Placements.Accept(hdl.True)
			r := receivingIn(rx)
			rx.Cut("beats/head_q", "classify/out_valid_o", "classify/out_o", "classify/reading_o")
			h, judged := formal.Scope{Top: top, Path: "receiver/headers/"}, rx.Flag("judge/arrival_valid_q")
			h.Lemma(formal.Same(h.Number("position_q").Bit(0), r.guards.open.Not()), "knows the first beat")
			h.Lemma(formal.Sum(h.Number("headers_level_q")).Eq(formal.Sum(r.guards.open, r.guards.trailing, judged)), "has the headers of the packets not judged")
			h.Lemma(formal.Sum(h.Number("verdicts_level_q"), hdl.Find[hdl.Bit](top, "kept_q")).Eq(formal.Sum(r.guards.trailing, judged, h.Flag("arrived_valid_q"))), "has their verdicts")
			top.Cover(h.Number("headers_level_q").Is(2).And(h.Number("verdicts_level_q").Is(2)), "packets gather in both rings")
		},
		Method: formal.Induction(1),
		Assume: append([]string{"receive/openings: the queue overflowed", "receive/endings: the queue overflowed"}, receiverAssumes...),
		Only:   []string{formal.Counted, "receive/openings: ", "receive/endings: ", "receiver/headers: "},
		Depth:  48,
		Claims: []formal.Claim{ring("headers", formal.Stuck("every cycle has a beat", "receiver/headers/beat_valid_i", 1)),
			ring("verdicts", formal.Stuck("every cycle has a verdict", "receiver/headers/kept_valid_i", 1))},
	})
}

func TestProofSiftKeepsPaceWithTheWire(t *testing.T) {
	undecided := form{ipv6: true, sealed: true, tagged: true}.packetAt() / narrow.BeatBytes()
	formal.Prove(t, formal.Proof{
		Build: func(top *hdl.Module) {
			rx, _, _ := freePort(top, 32, 1)
			s, next := rx.In("sift"), nextIndex(rx)
			s.Cut("mode_i", "wanted_i", "foreign_i", "mac_i")
			inside, read := s.Flag("in_frame_q"), s.Flag("read_q")
			lasts, ended := s.Marks("beats", "last")
			s.Lemma(formal.Same(inside, ended.Not()).And(formal.Implies(inside, next.Any()), formal.Implies(read, inside)), "knows whether it is in a frame")
			s.Lemma(formal.Sum(length(s, "choices")).Eq(formal.Sum(lasts, read)), "has a choice for each frame that has been read")
			s.Lemma(formal.Implies(inside.And(read.Not()), formal.AtMost(next, undecided)), "reads a frame by its last header")
			waiting := hdl.Let(top, "unread", hdl.Only(inside.And(read.Not()), next.Low(hdl.CountBits(undecided))))
			level := s.Number("beats/level_q")
			unread := func(last, held hdl.Bit, younger hdl.UInt) {
				s.Lemma(formal.Implies(held.And(read.Not(), formal.Sum(younger).Le(formal.Sum(waiting))), formal.Same(last, formal.Sum(younger).Eq(formal.Sum(waiting)))),
					"has the unread beats behind a last one")
			}
			unread(s.Flag("beats/head_q.last"), s.Flag("beats/head_valid_q"), level)
			write := s.Number("beats/write_q")
			for i, item := range hdl.Entries[Other](top, s.Path+"beats/items") {
				younger := write.Sub(write.Lit(i)).Plus(-1)
				unread(item.Last, formal.Sum(younger).Lt(formal.Sum(level)), younger)
			}
			held := formal.Sum(length(s, "beats"))
			s.Lemma(formal.Sum(waiting).Le(held).And(formal.Implies(lasts.Is(0).And(read.Not()), formal.Sum(waiting).Eq(held))), "keeps the unread beats")
			late := s.Flag("choices/stored_q").And(s.Flag("choices/head_valid_q").Not())
			s.Lemma(formal.Implies(late, formal.AtMost(held, undecided+2)), "has few beats as a choice comes to the head")
			s.Lemma(formal.AtMost(held, undecided+3), "falls behind only by a frame's headers")
			s.Gathers(undecided, "beats")
			s.Gathers(2, "choices")
		},
		Method: formal.Induction(1),
		Only:   []string{formal.Counted, "sift/beats: ", "sift/choices: "},
		Depth:  32,
		Claims: []formal.Claim{formal.Fits("receive/sift/beats", formal.Stuck("a frame is read only at its end", "receive/sift/complete", 0)),
			formal.Fits("receive/sift/choices", formal.Stuck("every beat has a choice", "receive/sift/read_q", 0))},
	})
}

func TestProofCreditsBoundTheTransmittersQueues(t *testing.T) {
	depth, uncounted := protectedBeats(narrow), formal.Stuck("beats are not counted", "transmit/used_q", 0)
	formal.Prove(t, formal.Proof{
		Build: func(top *hdl.Module) {
			_, tx, _ := freePort(top, 32, 1)
			tx.Cut("heads/head_q", "trailers/head_q", "waiting/out_valid_o", "waiting/out_o", "next_q", "format/wanted_i", "framer/next_ready", "framer/index_q",
				"turn/starts/room_o", "turn/ends/room_o", "turn/beats/room_o")
			g := pairOf(tx, cipherOf(tx, "seal", "header", "tag"))
			lasts, ended := tx.Marks("beats", "last")
			heading := []hdl.Bit{tx.Flag("headers/added_valid_q"), tx.Flag("headers/folded_valid_q")}
			for i := len(heading); i < trailerDelay(narrow); i++ {
				heading = append(heading, tx.Flag(fmt.Sprintf("headers/head_%d_valid_q", i-2)))
			}
			used, drained := tx.Number("used_q"), tx.Flag("framer/drained_q")
			tx.Lemma(formal.Sum(used).Eq(formal.Sum(g.flying, length(tx, "beats"), tx.Flag("freed_q"))).And(formal.AtMost(used, depth)), "has a credit for each beat")
			tx.Lemma(formal.Sum(tx.Number("format/packets_q")).Eq(formal.Sum(tx.Flag("next_valid_q"), g.asked, g.unanswered, length(tx, "trailers"), tx.Flag("framed_q"))), "counts its packets")
			tx.Lemma(formal.Same(g.open, ended.Not()), "knows whether a packet is coming")
			tx.Lemma(formal.Sum(formal.Population(hdl.Join(heading)), length(tx, "heads")).Le(formal.Sum(lasts, g.open, drained)), "has a packet for each head")
			tx.Lemma(formal.Sum(g.trailing, length(tx, "trailers")).Le(formal.Sum(lasts, drained)), "has a last beat for each trailer")
			tx.Gathers(depth-1, "heads", "beats", "trailers")
		},
		Narrow: func(top *hdl.Module) { // packets of one beat come in clear, and none leaves
			tx := formal.Scope{Top: top, Path: "transmit/"}
			tx.Stick(1, "departure_valid_i", "waiting/out_valid_o", "waiting/out_o.last", "crc/request_ready_o")
			tx.Stick(0, "format/wanted_i", "framer/next_ready", "heads/head_q", "seal/request_ready_o", "seal/beat_ready_o", "seal/text_valid_o", "seal/header_valid_o", "seal/tag_valid_o")
			hdl.Tamper(top, "transmit/crc/request_ready_o", func(m *hdl.Module, _ hdl.UInt) hdl.UInt { return hdl.Find[hdl.Bit](m, "in_packet_q").Not().UInt(1) })
			hdl.Tamper(top, "transmit/crc/in_ready_o", func(m *hdl.Module, _ hdl.UInt) hdl.UInt { return hdl.Find[hdl.UInt](m, "in_packet_q") })
		},
		Method: formal.Induction(1),
		Assume: []string{keepsTime},
		Only:   []string{formal.Counted, "transmit/heads: ", "transmit/beats: ", "transmit/trailers: "},
		Depth:  96,
		Claims: []formal.Claim{formal.Fits("transmit/heads", uncounted), formal.Fits("transmit/beats", uncounted), formal.Fits("transmit/trailers", uncounted)},
	})
}
