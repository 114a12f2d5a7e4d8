//go:build formal

package hdlgen

import (
	"testing"

	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/cells"
	"github.com/uetnic/uetnic/hdlgen/internal/formal"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
	"github.com/uetnic/uetnic/hdlgen/internal/ses/target"
)

// readers are the instances of dma.Reader.
var readers = []string{"resent_payload", "fresh_payload", "rudi_payload", "raw_payload"}

var smallCore = arch.Params{Width: 128, Atomics: true, Push: true, PDCs: 4, Trackers: 32, PDCWindow: 16, Keys: 8, Regions: 4,
	Endpoints: 4, WorkSlots: 32, Routes: 4, Destinations: 4, Domains: 4}

// isolated builds the core with small tables, and cuts the control logic of some blocks loose from all else.
// The queues that are proved have the depths of any 128-bit core.
func isolated(top *hdl.Module, blocks ...string) {
	buildCore(top, smallCore)
	for _, block := range blocks {
		hdl.Isolate(top, "core/"+block)
	}
}

// A writer is a block that keeps some queues in or beneath it from overflowing, whatever its inputs do.
type writer struct {
	block  string
	queues []string
	cuts   []string // more signals that do not matter
}

func roomProof(writers ...writer) formal.Proof {
	var blocks, queues, cuts []string
	for _, w := range writers {
		blocks = append(blocks, w.block)
		for _, queue := range w.queues {
			queues = append(queues, "core/"+w.block+"/"+queue)
		}
		for _, signal := range w.cuts {
			cuts = append(cuts, "core/"+w.block+"/"+signal)
		}
	}
	return formal.Queues(func(top *hdl.Module) {
		isolated(top, blocks...)
		for _, signal := range cuts {
			hdl.Cut(top, signal)
		}
	}, queues...)
}

func writes(block string, queues ...string) writer { return writer{block: block, queues: queues} }

func (w writer) whatever(signals ...string) writer { return writer{w.block, w.queues, signals} }

func TestProofQueuesBesideHostAndWireHaveRoom(t *testing.T) {
	writers := []writer{writes("rings/claims", "claims"), writes("rings/completions", "reports"), writes("receive_buffer", "ends"),
		writes("raw_buffer", "ends"), writes("atomics", "notes"), writes("transmit/turn", "ends")}
	for _, reader := range readers {
		writers = append(writers, writes(reader, "last_beats").whatever("ledger/room_o"))
	}
	formal.Prove(t, roomProof(writers...))
}

func TestProofQueuesWithinTheSendersBlocksHaveRoom(t *testing.T) {
	formal.Prove(t, roomProof(writes("sender/retirer", "retirements", "completions"), writes("sender/identity", "reports"),
		writes("sender/keeper", "farewells"), writes("sender/timers", "expiries"), writes("sender/trackers", "resent", "ended"),
		writes("sender/transmitter", "requests"), writes("sender/expect", "waiting"), writes("sender/express", "parcels")))
}

func TestProofQueuesBetweenTheSendersBlocksHaveRoom(t *testing.T) {
	formal.Prove(t, roomProof(writes("sender", "ends", "signals/corrections", "signals/owed", "intake/postings", "intake/refusals").
		whatever("retirer/retirement_valid_o", "retirer/retirement_o", "walker/visit_valid_o", "walker/visit_o", "transmitter/stamp_valid_o",
			"trackers/resent/room_o", "trackers/ended/room_o", "trackers/numbered_valid_i", "trackers/entries/state_o", "intake/routes/state_o", "intake/response_slot_valid_q",
			"cutter/retirement_ready_o", "keeper/lives/state_o", "keeper/other_event_valid", "keeper/reply_valid_i", "keeper/reply_i", "keeper/ended_valid_i", "keeper/ended_i",
			"keeper/patrol/visit_valid_o", "keeper/patrol/visit_o", "keeper/may_cancel_o", "intake/held_work_valid_q", "intake/lobby/retry_valid_o", "intake/lobby/occupied_o", "intake/lobby/clock_o")))
}

func TestProofQueuesOfTheTargetHaveRoom(t *testing.T) {
	p := roomProof(writes("responder", "events/placed_events", "duties/queue", "atomics/waiting"), writes("receiver", "placements/runs"))
	p.Assume = []string{"packets came too close together"}
	formal.Prove(t, p)
}

func TestProofCreditsBoundTheirQueues(t *testing.T) {
	users := append([]string{"receive_buffer", "raw_buffer", "event_writer", "raw_scribe", "atomic_reader", "atomic_writer",
		"rings/entry_reader", "rings/slot_reader", "rings/completions/scribe", "interrupts/scribe"}, readers...)
	const watched = "core/resent_payload/"
	formal.Prove(t, formal.Proof{
		Build: func(top *hdl.Module) {
			isolated(top, append([]string{"atomics"}, users...)...)
			for _, user := range users {
				ledger := "core/" + user + "/ledger/"
				hdl.Cut(top, ledger+"sweep_q")
				held, length := hdl.Find[hdl.UInt](top, ledger+"held_q"), cells.Length(top, ledger+"metas")
				top.Lemma(length.Eq(held.Extend(length.Width())), "credits: "+user+" counts what it queues")
			}
			top.Cover(hdl.Find[hdl.UInt](top, watched+"ledger/held_q").Top(), "a ledger is full")
			countAtomics(top)
		},
		Narrow: func(top *hdl.Module) { // work comes at full rate, and none ends
			for _, name := range []string{watched + "fetch_valid_i", watched + "offer_ready", watched + "last_beats/room_o",
				"core/atomics/atomic_valid_i", "core/atomics/fetch_ready_i"} {
				hdl.Tamper(top, name, formal.StuckAt(1))
			}
			for _, name := range []string{watched + "held_q.transfer.empty", watched + "held_q.further", watched + "done_ready_i", "core/atomics/read_valid_i"} {
				hdl.Tamper(top, name, formal.StuckAt(0))
			}
			hdl.Tamper(top, watched+"ledger/sweep_q", formal.StuckAt(16))
		},
		Method: formal.Induction(3),
		Only:   []string{"credits: ", "ledger/metas: ", "core/atomics/jobs: ", "core/atomics/results: "},
		Depth:  80,
		Claims: []formal.Claim{{
			Assertion: watched + "ledger/metas: the queue overflowed",
			Covers:    []string{"a ledger is full"},
			Bugs:      []formal.Bug{{Name: "transfers are not counted", Signal: watched + "ledger/held_q", Change: formal.StuckAt(0)}},
		}, {
			Assertion: "atomics/jobs: the queue overflowed",
			Covers:    []string{"no more atomics may fly"},
			Bugs:      []formal.Bug{{Name: "atomics are not counted", Signal: "core/atomics/flying_q", Change: formal.StuckAt(0)}},
		}},
	})
}

func countAtomics(top *hdl.Module) {
	const unit = "core/atomics/"
	flying, jobs, results := hdl.Find[hdl.UInt](top, unit+"flying_q"), cells.Length(top, unit+"jobs"), cells.Length(top, unit+"results")
	inside := jobs.Add(results)
	for _, step := range []string{"looking", "choosing", "computing", "recording"} {
		inside = inside.Add(hdl.Find[hdl.Bit](top, unit+"execute/"+step+"_q").UInt(inside.Width()))
	}
	waiting := flying.Extend(inside.Width()).Add(hdl.Find[hdl.Bit](top, unit+"held_valid_q").UInt(inside.Width()))
	top.Lemma(inside.Eq(flying.Extend(inside.Width())).And(waiting.Le(waiting.Lit(target.AtomicsInFlight))), "credits: each atomic that flies is in one place")
	top.Cover(flying.Top(), "no more atomics may fly")
}
