//go:build formal

package hdlgen

import (
	"testing"

	"github.com/uetnic/uetnic/hdlgen/internal/formal"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
)

const inSender = "core/sender/"

// turning leaves of the scheduler and the cutter only the way from the sender's room to each turn's results.
func turning(top *hdl.Module) formal.Scope {
	s := inCore(top).In("sender")
	joined(top, "sender/scheduler", "room_i").Cut("next_token_valid_q")
	joined(top, "sender/cutter", "turn_valid_i", "arrear_valid_i").Cut("candidates/room_o", "means", "queues/state_o", "offering/offer_o", "offering/starved_o")
	s.Cut("spare_tracker_valid_q", "free_trackers/free_valid_o", "walker/room_o")
	return s
}

// accounting leaves of the ledger its pipeline, and the flags that events carry through it.
func accounting(top *hdl.Module, keep ...string) formal.Scope {
	l := joined(top, "sender/ledger", keep...)
	l.Cut("accounts/state_o", "apply/next_o", "survey/bearings_o", "goes_on")
	return l
}

func TestProofTurnsAndEventsStopInTime(t *testing.T) {
	p := formal.QueuesByInduction(20, func(top *hdl.Module) {
		isolated(top)
		s := turning(top)
		s.Cut("cutter/arrear_valid_i", "arrears/turn_room_o", "ledger/nudges/out_valid_o")
		l := accounting(top, "cut_valid_i", "pass_valid_i", "room_i")
		l.Cut("judge/moves_o", "traffic_o")
		l.Lemma(l.Flag("waiting_valid_q", "waiting_q.cut").Not(), "lets no cut wait")
		joined(top, "sender/flight", "traffic_valid_i")
		joined(top, "sender/trackers", "numbered_valid_i")
		joined(top, "sender/signals", "echo_valid_i")
	}, inSender+"grants", inSender+"flight/releases", inSender+"trackers/fresh", inSender+"signals/echoes")
	p.Only = append(p.Only, "scheduler: turn counts down")
	formal.Prove(t, p)
}

// The turn of a PDC that was reopened makes it a candidate again, so turns must wait for that queue too.
func TestProofCandidatesStopTurnsAndEvents(t *testing.T) {
	const queue = inSender + "cutter/candidates"
	p := formal.QueuesByInduction(12, func(top *hdl.Module) {
		isolated(top)
		joined(top, "sender/scheduler", "room_i").Cut("next_token_valid_q")
		joined(top, "sender/cutter", "turn_valid_i").Cut("means", "queues/state_o", "offering/offer_o", "offering/starved_o")
		inCore(top).In("sender").Cut("spare_tracker_valid_q", "free_trackers/free_valid_o", "ledger_room_q", "trackers/room_o", "arrears/turn_room_o")
	}, queue)
	p.Only, p.Depth = append(p.Only, "scheduler: turn counts down"), 64
	p.Claims[0].Bugs = append(p.Claims[0].Bugs, formal.Stuck("turns do not wait for room", inSender+"cutter/room_o", 1))
	formal.Prove(t, p)
}

func TestProofNudgesAndStartsAreReadInTime(t *testing.T) {
	formal.Prove(t, formal.Proof{
		Build: func(top *hdl.Module) {
			isolated(top)
			l := accounting(top)
			l.Cut("judge/moves_o")
			l.Gathers(4, "nudges")
			joined(top, "sender/intake").Cut("room", "leased", "drains", "next_event_valid", "decides_q", "opening_q")
			joined(top, "sender/windows", "lent_valid_i").Gathers(5, "starts")
		},
		Method: formal.Reachability(),
		Only:   []string{"ledger/nudges: the queue overflowed", "windows/starts: the queue overflowed"},
		Depth:  40,
		Claims: []formal.Claim{formal.Fits(inSender+"ledger/nudges", formal.Stuck("nudges are not taken", inSender+"ledger/nudges/out_ready_i", 0)),
			formal.Fits(inSender+"windows/starts", formal.Stuck("stores do not wait for room", inSender+"windows/room", 1))},
	})
}

func TestProofArrearsAndTheirTurnsShareAQueue(t *testing.T) {
	const mostTakes, mostMarks = 9, 23
	formal.Prove(t, formal.Proof{
		Build: func(top *hdl.Module) {
			isolated(top)
			s := turning(top)
			s.Cut("ledger_room_q", "trackers/room_o", "signals/arrear_valid_o", "signals/arrear_o")
			a, c := joined(top, "sender/arrears", "arrear_", "queued/"), s.In("cutter")
			queued, _ := a.Marks("queued", "takes")
			inside, recent := a.Number("inside_q"), s.Number("scheduler/turn_recent_q")
			steps := hdl.Cat(a.Flag("read_q"), a.Flag("later_valid_q"), a.Flag("choices_valid_q"), a.Flag("found_valid_q"))
			spaced := a.Number("spaced_recent_q")
			a.Lemma(steps.Eq(hdl.Cat(spaced.Is(15), spaced.Is(7), spaced.Is(3), spaced.Is(1))), "works on one at a time")
			a.Lemma(formal.Sum(inside).Eq(formal.Sum(queued, steps.Any().And(a.Flag("current_q.takes")), length(a, "takes"))), "counts the turns that it holds")

			turns := hdl.Cat(c.Flag("event_early_valid_q", "event_early_q.turn"), c.Flag("event_valid_q", "event_q.turn"), c.Flag("owing_valid_q", "owing_q.takes"))
			c.Lemma(turns.And(hdl.Cat(recent.Is(7), recent.Is(3), recent.Is(1)).Not()).Is(0), "has one turn under way")
			c.Lemma(formal.Same(c.Flag("event_early_valid_q"), c.Flag("queues/reading_valid_q")).And(formal.Same(c.Flag("event_valid_q"), c.Flag("queues/entry_valid_q"))), "has an event beside its entry")
			a.Lemma(formal.AtMost(formal.Sum(inside, turns.Any(), s.Flag("cut_room_q")), mostTakes), "stops the turns in time")
			marks := formal.Population(hdl.Cat(s.Flag("next_arrear_valid_q"), c.Flag("hint_valid_q", "hint_q.owe"), c.Flag("event_early_valid_q", "event_early_q.owe"),
				c.Flag("event_valid_q", "event_q.owe"), c.Flag("owing_valid_q").And(c.Flag("owing_q.takes").Not())))
			a.Lemma(formal.Sum(length(a, "queued"), marks).Le(formal.Sum(queued).Plus(mostMarks)), "stops the arrears in time")
			a.Gathers(17, "queued")
			a.Gathers(7, "takes")
		},
		Narrow: func(top *hdl.Module) { // there is always a turn and an arrear, and nothing else
			s := inCore(top).In("sender")
			s.Stick(1, "scheduler/next_token_valid_q", "ledger_room_q", "trackers/room_o", "signals/arrear_valid_o", "spare_tracker_valid_q", "free_trackers/free_valid_o",
				"cutter/candidates/room_o", "cutter/granted_i")
			s.Stick(0, "cutter/halt_valid_i", "cutter/grant_valid_i", "cutter/posting_valid_i", "cutter/retirement_valid_i", "arrears/take_ready_i", "cutter/events/sequel_valid_i",
				"cutter/queues/state_o")
			s.Stick(1, "cutter/queues/state_o.owes", "cutter/queues/state_o.in_flight")
		},
		Method: formal.Induction(1),
		Only:   []string{formal.Counted, "arrears/queued: ", "arrears/takes: ", "scheduler: turn counts down", "arrears: spaced counts down"},
		Depth:  256,
		Claims: []formal.Claim{formal.Fits(inSender+"arrears/queued", formal.Stuck("arrears do not wait for room", inSender+"arrears/mark_room_o", 1)),
			formal.Fits(inSender+"arrears/takes", formal.Stuck("turns do not wait for room", inSender+"arrears/turn_room_o", 1))},
	})
}

func TestProofAPDCHasOneTimerInTheAlarm(t *testing.T) {
	const overflowed = "timers/alarm: the ring of sleepers overflowed"
	formal.Prove(t, formal.Proof{
		Build: func(top *hdl.Module) {
			isolated(top)
			s := joined(top, "sender/timers", "alarm/", "timers/", "event_", "sleeping_q", "capped_q")
			s.Cut("room", "alarm/is_due_q", "alarm/armed_q", "alarm/earliest_q", "sleeping_q.at", "capped_q.at", "expires", "restarts", "timers_next.due")
			places := s.In("alarm").Sleepers("")
			for _, stage := range []string{"event_early", "event"} {
				places = append(places, hdl.NewFlow(s.Flag(stage+"_valid_q", stage+"_q.wake"), s.Number(stage+"_q.news.pdc")))
			}
			for _, stage := range []string{"sleeping", "capped"} {
				places = append(places, hdl.NewFlow(s.Flag(stage+"_valid_q"), s.Number(stage+"_q.item")))
			}
			s.Once("timers", "armed", places)
			top.Cover(s.Number("alarm/sleepers_level_q").Is(smallCore.PDCs), "every timer sleeps")
		},
		Method: formal.Induction(3),
		Only:   []string{formal.Counted, overflowed, "timers/timers: "},
		Depth:  24,
		Claims: []formal.Claim{{Assertion: overflowed, Covers: []string{"every timer sleeps"},
			Bugs: []formal.Bug{formal.Stuck("a timer forgets that it is armed", inSender+"timers/timers_next.armed", 0)}}},
	})
}
