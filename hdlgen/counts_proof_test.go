//go:build formal

package hdlgen

import (
	"testing"

	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/cells"
	"github.com/uetnic/uetnic/hdlgen/internal/dma"
	"github.com/uetnic/uetnic/hdlgen/internal/formal"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
	"github.com/uetnic/uetnic/hw/abi"
)

// joined isolates a block of the core, but for the signals whose paths in it start with one of keep.
func joined(top *hdl.Module, block string, keep ...string) formal.Scope {
	s := formal.Scope{Top: top, Path: "core/" + block + "/"}
	var paths []string
	for _, signal := range keep {
		paths = append(paths, s.Path+signal)
	}
	hdl.Isolate(top, "core/"+block, paths...)
	return s
}

func inCore(top *hdl.Module) formal.Scope { return formal.Scope{Top: top, Path: "core/"} }

func length(s formal.Scope, queue string) hdl.UInt { return cells.Length(s.Top, s.Path+queue) }

func TestProofTheRawQueueCountsWhatItQueues(t *testing.T) {
	const placerDepth = 128
	formal.Prove(t, formal.Proof{
		Build: func(top *hdl.Module) {
			isolated(top)
			posts, reader := joined(top, "raw_posts", "fetch_ready_i", "reported_i"), joined(top, "raw_payload", "fetch_valid_i", "done_ready_i")
			framer := joined(top, "raw_framer", "fetched_valid_i", "report_ready_i")
			joined(top, "raw_reports", "sent_valid_i")
			reader.Cut("may_issue", "ledger/failed_valid_q")
			framer.Cut("last", "next_ready")
			posts.Lemma(formal.Sum(posts.Number("unreported_q")).Eq(formal.Sum(length(posts, "waiting"), length(reader, "ledger/metas"), formal.Population(
				hdl.Cat(reader.Flag("held_valid_q"), reader.Flag("issued_q"), framer.Flag("plan_valid_q"), framer.Flag("report_valid_q"))))), "has each post in one place")
			posts.Lemma(formal.AtMost(posts.Number("unreported_q"), abi.RawPosts), "takes no more than it may")
			posts.Gathers(abi.RawPosts-3, "waiting")

			placer, buffer := joined(top, "raw_placer", "kept", "placement_ready_i"), joined(top, "raw_buffer", "decision_valid_i")
			buffer.Cut("ledger/room_o")
			placer.Lemma(formal.Sum(length(buffer, "ends")).Eq(formal.Sum(length(placer, "lengths"), formal.Population(
				hdl.Cat(placer.Flag("frame_valid_q"), buffer.Flag("decided_valid_q"), buffer.Flag("issued_q"))))), "has a length for each frame in the buffer")
			buffer.Lemma(formal.Implies(buffer.Flag("issued_q"), buffer.Flag("ends/out_valid_q").And(buffer.Flag("decided_valid_q").Not())), "issues only for a frame that it has")
			placer.Gathers(placerDepth-8, "lengths")
		},
		Narrow: func(top *hdl.Module) { // frames come in every cycle, both ways, and none leaves
			core := inCore(top)
			core.Stick(1, "raw_posts/post_valid_i", "raw_posts/entry_i.open", "raw_buffer/beats_valid_i", "raw_buffer/beats_i.last")
			core.Stick(0, "raw_payload/may_issue", "raw_buffer/ledger/room_o", "raw_buffer/used_beats")
		},
		Method: formal.Induction(2),
		Assume: []string{"raw_payload/ledger/metas: the queue overflowed", "raw_buffer/ends: the queue overflowed"},
		Only:   []string{formal.Counted, "raw_posts/waiting: ", "raw_placer/lengths: ", "raw_payload/ledger/metas: ", "raw_buffer/ends: "},
		Depth:  abi.RawPosts + 16,
		Claims: []formal.Claim{formal.Fits("core/raw_posts/waiting", formal.Stuck("posts are not counted", "core/raw_posts/unreported_q", 0)),
			formal.Fits("core/raw_placer/lengths", formal.Stuck("a frame that was dropped has a length", "core/raw_placer/kept_i", 1))},
	})
}

func TestProofAReaderKeepsWithinItsRing(t *testing.T) {
	const reader = "core/reader/"
	formal.Prove(t, formal.Proof{
		Build: func(top *hdl.Module) {
			core := top.Child("core", "core", "One reader, of 16 beats and 4 fetches.")
			channel := dma.NewChannel(top, core, smallCore, "data", hdl.False)
			fetch := arch.Load[hdl.Bit]{Headroom: hdl.Bits(arch.HeaderBits), Length: hdl.Bits(arch.LengthBits), Address: hdl.Bits(64)}
			done, beats, _ := dma.Reader(channel, "reader", dma.ReaderSize{Bytes: 16 * smallCore.BeatBytes(), Fetches: 4}, hdl.InputStream(top, "fetch", fetch).Into(core, "fetch"))
			done.Accept(hdl.True)
			beats.Accept(hdl.True)
			channel.Close()
			r := joined(top, "reader", "held_q", "last_beats/")
			r.Cut("ledger/room_o", "landed_q", "read_ready")
			next, free := r.Number("next_beat_q"), r.Number("free_beats_q")
			// The beats of a fetch that has been taken are counted a cycle later, and so is one that has left.
			held := hdl.Let(top, "beats_held", free.Lit(1<<next.Width()).Sub(free).Sub(r.Flag("freed_q").UInt(free.Width())))
			r.Lemma(formal.AtMost(formal.Sum(free, r.Flag("freed_q")), 1<<next.Width()).And(r.Number("first_beat_q").Sub(next).Eq(held.Low(next.Width()))), "counts the beats between its pointers")
			r.Lemma(formal.Implies(r.Flag("issued_q"), r.Flag("held_valid_q").Not().And(formal.Sum(r.Number("held_q.further").Low(next.Width())).Lt(formal.Sum(free)))), "has room for a fetch")
			places := cells.Contents[hdl.UInt](top, reader+"last_beats")
			head, items, q := places[0], places[1:], r.In("last_beats")
			newest := r.Number("first_beat_q").Plus(-1)
			before := func(a, b hdl.UInt) hdl.Bit { return a.Sub(next).Lt(b.Sub(next)) }
			q.Lemma(formal.Same(length(r, "last_beats").Any(), held.Any()), "is empty with the ring")
			q.Lemma(formal.Implies(head.Valid, head.Data.Sub(next).Le(newest.Sub(next)).And(formal.Implies(q.Number("level_q").Is(0), head.Data.Eq(newest)))), "has its head in the ring")
			for i, item := range items {
				after, last := items[(i+1)%len(items)], q.Number("write_q").Is((i+1)%len(items))
				q.Lemma(formal.Implies(item.Valid, hdl.Mux(last, item.Data.Eq(newest), before(item.Data, after.Data).And(before(item.Data, newest))).And(
					formal.Implies(head.Valid.And(q.Number("read_q").Is(i)), before(head.Data, item.Data)))), "has the ends of its fetches in order")
			}
			top.Cover(free.Is(0).And(length(r, "last_beats").Is(3)), "three fetches fill the ring")
		},
		Method: formal.Induction(1),
		Assume: []string{reader + "last_beats: the queue overflowed"},
		Only:   []string{formal.Counted, reader + "last_beats: ", "reader: the ring of beats overflowed"},
		Depth:  16,
		Claims: []formal.Claim{{Assertion: "reader: the ring of beats overflowed", Covers: []string{"three fetches fill the ring"},
			Bugs: []formal.Bug{formal.Stuck("a fetch needs no room", reader+"may_issue", 1)}}},
	})
}

func TestProofAnEndpointWaitsInOnePlace(t *testing.T) {
	const bells = "core/rings/doorbells/"
	formal.Prove(t, formal.Proof{
		Build: func(top *hdl.Module) {
			isolated(top)
			s := joined(top, "rings/doorbells", "waiting/", "counters/", "requeued_q", "early_q", "visit_q")
			s.Cut("announced", "at_once", "last_turn", "vacant", "counters_next.posted", "counters_next.fetched")
			places := []hdl.Flow[hdl.UInt]{hdl.NewFlow(s.Flag("requeued_valid_q"), s.Number("requeued_q"))}
			for _, stage := range []string{"early", "visit"} {
				places = append(places, hdl.NewFlow(s.Flag(stage+"_valid_q", stage+"_q.turn"), s.Number(stage+"_q.endpoint")))
			}
			for _, place := range cells.Contents[hdl.UInt](top, bells+"waiting") {
				places = append(places, place.Flow)
			}
			s.Once("counters", "queued", places)
			s.Gathers(3, "waiting")
		},
		Method: formal.Induction(3),
		Only:   []string{formal.Counted, bells + "waiting: ", bells + "counters: "},
		Depth:  24,
		Claims: []formal.Claim{formal.Fits(bells+"waiting", formal.Stuck("an endpoint forgets that it waits", bells+"counters_next.queued", 0))},
	})
}

func TestProofAPDCIsInTheRotaOnce(t *testing.T) {
	formal.Prove(t, formal.Proof{
		Build: func(top *hdl.Module) {
			p := smallCore
			p.RCCC = true
			buildCore(top, p)
			joined(top, "receiver/admit").Cut("demand_o", "near_q")
			g := inCore(top).In("granter")
			rota, a := g.In("rota"), g.In("accounts")
			g.Cut("offered_q", "pacer/lateness_q", "pacer/last_rate_q", "pacer/divider/quick", "rota/gathered_q", "rota/lapping_q",
				"accounts/due", "accounts/open", "accounts/counts", "accounts/grant", "accounts/ripe", "accounts/settings_i", "accounts/review_q.within.demand")
			places := append(rota.Ring("ring", "pdcs_level_q"),
				hdl.NewFlow(rota.Flag("offered_q"), rota.Number("oldest_q")),
				hdl.NewFlow(a.Flag("visit_early_valid_q", "visit_early_q.turn"), a.Number("visit_early_q.pdc")),
				hdl.NewFlow(a.Flag("visit_valid_q", "visit_q.turn"), a.Number("visit_q.pdc")),
				hdl.NewFlow(a.Flag("review_valid_q", "review_q.turn"), a.Number("accounts/entry_q")),
				hdl.NewFlow(a.Flag("outcome_valid_q", "outcome_q.lists"), a.Number("outcome_q.pdc")))
			a.Once("accounts", "listed", places)
			pacer := g.In("pacer")
			g.Lemma(formal.Sum(pacer.Flag("turning_q")).Eq(formal.Sum(rota.Flag("offered_q"), a.Flag("visit_early_valid_q", "visit_early_q.turn"), a.Flag("visit_valid_q", "visit_q.turn"),
				a.Flag("review_valid_q", "review_q.turn"), a.Flag("outcome_valid_q", "outcome_q.turn"),
				pacer.Number("divider/steps_q").Any(), pacer.Flag("divider/done_q"), pacer.Flag("settles_q"))), "has one turn under way")
			top.Cover(rota.Number("pdcs_level_q").Is(p.PDCs), "every PDC is in the rota")
		},
		Method: formal.Induction(9),
		Assume: []string{"receiver/admit: packets came too close together"},
		Only:   []string{formal.Counted, "the ring of pdcs overflowed", "granter/accounts/accounts: "},
		Depth:  40,
		Claims: []formal.Claim{{Assertion: "the ring of pdcs overflowed", Covers: []string{"every PDC is in the rota"},
			Bugs: []formal.Bug{formal.Stuck("a PDC forgets that it is listed", "core/granter/accounts/accounts_next.listed", 0)}}},
	})
}
