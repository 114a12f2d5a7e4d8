//go:build formal

package hdlgen

import (
	"strings"
	"testing"

	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/cells"
	"github.com/uetnic/uetnic/hdlgen/internal/dma"
	"github.com/uetnic/uetnic/hdlgen/internal/formal"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
)

func TestProofStoresWaitForTheirCancels(t *testing.T) {
	formal.Prove(t, formal.QueuesByInduction(16, func(top *hdl.Module) {
		p := smallCore
		p.PDCs = arch.Default().PDCs
		buildCore(top, p)
		joined(top, "sender/intake", "may_cancel_i").Cut("room", "lobby/retry_valid_o", "held_work_valid_q", "response_slot_valid_q", "routes/state_o")
		joined(top, "sender/keeper", "lease_valid_i", "lease_i").Cut("lives/state_o", "other_event_valid")
	}, inSender+"keeper/cancels"))
}

func TestProofTheLobbyHasAPlaceForAllWork(t *testing.T) {
	const overflowed, slots = "lobby: the ring of tasks overflowed", 4
	formal.Prove(t, formal.Proof{
		Build: func(top *hdl.Module) {
			p := smallCore
			p.WorkSlots = slots
			buildCore(top, p)
			s := joined(top, "sender/intake")
			s.Cut("room", "routes/state_o", "response_slot_valid_q", "lobby/occupied_o", "lobby/due_q", "lobby/wanting_q")
			lobby := s.In("lobby")
			level, read := lobby.Number("tasks_level_q"), lobby.Number("read_q")
			lobby.Lemma(level.Eq(lobby.Number("write_q").Sub(read)).And(lobby.Number("lap_end_q").Sub(read).Le(level)), "ends a lap within the ring")
			steps := hdl.Cat(s.Flag("routes/reading_valid_q"), s.Flag("routes/entry_valid_q"), s.Flag("asked_valid_q"), s.Flag("decides_valid_q"))
			unsettled := s.Number("unsettled_q")
			s.Lemma(formal.Sum(unsettled).Eq(formal.Sum(level, formal.Population(hdl.Cat(s.Flag("held_work_valid_q"), steps.Any().And(s.Flag("is_work")),
				s.Flag("parking_valid_q"), s.Flag("gone_q"), lobby.Flag("reading_valid_q"), lobby.Flag("retry_valid_q"))))), "has each work in one place")
			s.Lemma(formal.AtMost(unsettled, slots), "takes no more than it may")
			top.Cover(level.Is(slots), "the work of every slot waits")
		},
		Method: formal.Induction(5),
		Only:   []string{formal.Counted, overflowed, "intake: admitted counts down"},
		Depth:  32,
		Claims: []formal.Claim{{Assertion: overflowed, Covers: []string{"the work of every slot waits"},
			Bugs: []formal.Bug{formal.Stuck("work is not counted", inSender+"intake/unsettled_q", 0)}}},
	})
}

func TestProofTheReceiveHalfHasAPlaceForEachEnd(t *testing.T) {
	const removals, endings = "receiver/lookup/reaper/removals", "responder/duties/endings"
	uncounted := func(name string) formal.Bug { return formal.Stuck(name, "core/pdcs/receiving_q", 0) }
	formal.Prove(t, formal.Proof{
		Build: func(top *hdl.Module) {
			p := smallCore
			p.RCCC = true // so that a removal may have to wait
			buildCore(top, p)
			core, dealer := inCore(top), joined(top, "pdcs", "receiver_pdc_ready_i", "over_i")
			dealer.Cut("free_pdcs/free_valid_o", "sender_wants", "receiver_holds_q")
			lookup, duties := joined(top, "receiver/lookup", "free_pdc_valid_i", "reaper/tenancies/"), joined(top, "responder/duties", "ended_valid_i")
			lookup.Cut("directory/hit_q", "directory/vacancies_q", "index", "sign.renews", "sign.pending", "sign.rival", "sign.ousts", "sign.seat",
				"reaper/patrol/visit_valid_o", "reaper/patrol/visit_o", "reaper/tenancies/state_o.age", "reaper/tenancies/state_o.pending")
			duties.Cut("room", "kept_q", "handled_q")
			lookup.Lemma(lookup.Flag("reaper/close_valid_q", "reaper/close_q.packet").Not(), "takes no Close for a packet")
			tenancies := lookup.In("reaper/tenancies")
			cleared := tenancies.Cleared()
			places := []hdl.Vector{lookup.Flag("directory/reserved_q"), lookup.Number("held_step_q").From(2).Any().And(lookup.Flag("named_q.created")),
				lookup.Flag("reaper/ends"), lookup.Flag("directory/freed_valid_q"), duties.Flag("ending_valid_q"), dealer.Flag("over_q")}
			for _, entry := range hdl.Entries[hdl.UInt](top, tenancies.Path+"entries") {
				places = append(places, cleared.And(hdl.FieldOf(top, tenancies.Path+"state_q.alive", entry).Bit(0)))
			}
			receiving := dealer.Number("receiving_q")
			dealer.Lemma(formal.Sum(formal.Population(hdl.Cat(places...)), length(core, removals), length(core, endings)).Le(formal.Sum(receiving)), "counts each PDC that it dealt")
			dealer.Lemma(formal.AtMost(receiving, p.PDCs), "deals no more than it may")
			core.Gathers(p.PDCs-1, removals, endings)
		},
		Narrow: func(top *hdl.Module) { // each packet opens a PDC, the patrol ends it at once, and no end is passed on
			core := inCore(top)
			core.Stick(1, "pdcs/free_pdcs/free_valid_o")
			core.Stick(0, "pdcs/sender_wants", "pdcs/receiver_holds_q", "responder/duties/room")
			lookup := core.In("receiver/lookup")
			lookup.Stick(1, "directory/search_i.create", "directory/vacancies_q", "reaper/quiet", "reaper/tenancies/state_o.pending")
			lookup.Stick(0, "directory/hit_q", "index", "reaper/patrol/visit_o", "closed_valid_i", "sign.rival", "sign.ousts")
		},
		Method: formal.Induction(8),
		Assume: []string{"receiver/lookup: packets came too close together"},
		Only:   []string{formal.Counted, removals + ": ", endings + ": ", "reaper/tenancies: "},
		Depth:  48,
		Claims: []formal.Claim{formal.Fits("core/"+removals, uncounted("PDCs are dealt uncounted")), formal.Fits("core/"+endings, uncounted("ends are not counted"))},
	})
}

// inOrder holds if a ring's pointer that sets out from one place comes to a no later than to b.
func inOrder(from, a, b hdl.UInt) hdl.Bit { return a.Sub(from).Le(b.Sub(from)) }

// ascending says that a field of the items in a cells.Queue of LUT RAM runs through a ring's places in order, between two of them.
func ascending(q formal.Scope, field string, from, to hdl.UInt) {
	places := cells.Contents[hdl.UInt](q.Top, strings.TrimSuffix(q.Path, "/"))
	for i, place := range places {
		places[i].Data = hdl.FieldOf(q.Top, q.Path+"head_q"+field, place.Data)
	}
	head, items := places[0], places[1:]
	q.Lemma(formal.Implies(head.Valid, inOrder(from, head.Data, to)), "has its head in the ring")
	for i, item := range items {
		next := (i + 1) % len(items)
		q.Lemma(formal.Implies(item.Valid, inOrder(from, item.Data, to).And(formal.Implies(head.Valid, inOrder(from, head.Data, item.Data)),
			q.Number("write_q").Is(next).Or(inOrder(from, item.Data, items[next].Data)))), "has its items in order")
	}
}

func TestProofABufferKeepsWithinItsRing(t *testing.T) {
	const buffer, beats, longest = "core/buffer/", 8, 3
	formal.Prove(t, formal.Proof{
		Build: func(top *hdl.Module) {
			core := top.Child("core", "core", "One small buffer.")
			channel := dma.NewChannel(top, core, smallCore, "data", hdl.False)
			placement := arch.Placement[hdl.Bit]{Skip: hdl.Bits(arch.HeaderBits), Length: hdl.Bits(arch.LengthBits), Address: hdl.Bits(64)}
			_, done := dma.Buffer(channel, "buffer", dma.BufferSize{Bytes: beats * smallCore.BeatBytes(), Longest: longest * smallCore.BeatBytes()},
				hdl.InputFlow(top, "beat", smallCore.BeatShape()).Into(core, "beat"), hdl.InputStream(top, "decision", placement).Into(core, "decision"))
			done.Accept(hdl.True)
			channel.Close()
			b := joined(top, "buffer", "first_beat_q", "ends/", "ledger/metas/")
			b.Cut("ledger/owed_q", "ledger/sweep_q", "ledger/failed_valid_q")
			b.Lemma(formal.Implies(b.Flag("issued_q"), b.Flag("ends/out_valid_o").And(b.Flag("decided_valid_q").Not())), "issues only for a packet that it has")
			b.Lemma(formal.Sum(b.Number("ledger/held_q")).Eq(formal.Sum(length(b, "ledger/metas"))), "counts what it queues")

			b.Lemma(b.Flag("packet_ended_q", "in_packet_q").Not(), "lists a packet before the next has begun")
			tail, start, head := b.Number("oldest_beat_q"), b.Number("start_beat_q"), b.Number("next_beat_q")
			whole := hdl.Mux(b.Flag("in_packet_q"), b.Number("first_beat_q"), head)
			b.Lemma(inOrder(tail, start, whole).And(inOrder(tail, whole, head)), "has its pointers in order")
			ascending(b.In("ledger/metas"), ".end", tail, start)
			ascending(b.In("ends"), "", start, whole)
			top.Cover(b.Flag("beats_valid_i", "in_packet_q", "keeping_q", "full_q").And(whole.Ne(tail)), "a packet that is too long meets the oldest")
			top.Cover(b.Flag("ledger/done_valid_o").And(length(b, "ledger/metas").Is(2), length(b, "ends").Any()), "a packet is freed before two others")
		},
		Method: formal.Induction(1),
		Only:   []string{formal.Counted, buffer + "ends: ", buffer + "ledger/metas: ", "buffer: the ring of beats overflowed", "buffer: beats were freed"},
		Assume: []string{buffer + "ends: the queue overflowed", buffer + "ledger/metas: the queue overflowed"},
		Depth:  24,
		Claims: []formal.Claim{{
			Assertion: "buffer: the ring of beats overflowed", Covers: []string{"a packet that is too long meets the oldest"},
			Bugs: []formal.Bug{formal.Stuck("a packet may be of any length", buffer+"full_q", 0), formal.Stuck("a packet needs no room", buffer+"roomy_q", 1)},
		}, {
			Assertion: "buffer: beats were freed", Covers: []string{"a packet is freed before two others"},
			Bugs: []formal.Bug{formal.Stuck("a dropped packet takes others with it", buffer+"first_beat_q", 0)},
		}},
	})
}
