package sender

import (
	"slices"
	"strings"
	"testing"

	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/formal"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
)

// A station is a block on a tracker's round. Its proof frees the ports of the others, and assumes what those promise.
type station struct {
	ports    string   // its outputs
	free     string   // signals that may have any value, which leaves out the logic behind them
	promises []string // its assertions in the audit
	expects  []string // what it assumes besides
	cells    []string // the lemmas of its cells
	lemmas   func(*inquiry)
}

var (
	cutterStation = &station{
		ports: "cutter/cut_valid_o cutter/cut_o cutter/retirement_ready_o",
		free: "intake/posting_valid_o intake/posting_o cutter/hint_valid_q cutter/hint_q cutter/candidates/room_o cutter/means cutter/next_message_q " +
			"cutter/supply_i cutter/advice_i cutter/settings_i scheduler/allowed scheduler/turn_valid_o scheduler/turn_o",
		promises: []string{"sender: the cutter overran"},
		cells:    []string{"cutter/queues: "},
		lemmas:   cutterLemmas,
	}
	ledgerStation = &station{
		ports: "ledger/numbered_valid_o ledger/numbered_o ledger/job_valid_o ledger/job_o ledger/clears",
		free: "identity/report_valid_o identity/report_o deliveries/out_valid_o deliveries/out_o timers/expiry_valid_o timers/expiry_o keeper/cancel_valid_o keeper/cancel_o " +
			"cutter/pass_valid_o cutter/pass_o ledger/nudges/out_valid_o ledger/nudges/out_o ledger/room_i ledger/planned_q.terms ledger/roomy_entry_q ledger/settings_i",
		promises: []string{"sender: the ledger "},
		expects:  []string{"an event contradicts itself", "half of all PSNs", "cuts came too close"},
		cells:    []string{"ledger/accounts: "},
		lemmas:   ledgerLemmas,
	}
	walkerStation = &station{
		ports:    "walker/visit_valid_o walker/visit_o",
		free:     "arrears/take_valid_o arrears/take_o walker/jobs/head_q.holes walker/jobs/head_q.note walker/jobs/head_q.terms walker/jobs/head_q.named walker/later_holes",
		promises: []string{"sender: the walker "},
		expects:  []string{"walker/jobs: the queue overflowed"},
		cells:    []string{"walker/jobs: ", "walker: "},
		lemmas:   walkerLemmas,
	}
	trackerStation = &station{
		ports:    "trackers/visit_ready_o trackers/ended_valid_o trackers/ended_o",
		free:     "transmitter/stamp_valid_o transmitter/stamp_o trackers/entries/state_q trackers/visit_room trackers/fence_passed_q",
		promises: []string{"sender: the tracker table "},
		expects:  []string{"trackers/ended: the queue overflowed"},
		cells:    []string{"trackers/ended: "},
		lemmas:   trackerLemmas,
	}
	retirerStation = &station{
		ports:    "retirer/ended_ready_o retirer/freed_valid_o retirer/freed_o retirer/freed_from retirer/retirement_valid_o retirer/retirement_o",
		free:     "retirer/room",
		promises: []string{"sender: the retirer "},
		expects:  []string{"retirer/retirements: the queue overflowed"},
		cells:    []string{"retirer/retirements: "},
		lemmas:   retirerLemmas,
	}
	stations = []*station{cutterStation, ledgerStation, walkerStation, trackerStation, retirerStation}
)

// small builds the whole sender, and frees some signals.
func small(top *hdl.Module, free string) *inquiry {
	Bench(top, arch.Params{Width: 128, PDCs: 4, Trackers: 8, PDCWindow: 4, Keys: 4, Regions: 4, Endpoints: 4, WorkSlots: 4, Routes: 4, Destinations: 4, Domains: 4})
	for path := range strings.FieldsSeq(free) {
		hdl.Cut(top, "sender/"+path)
	}
	q := &inquiry{top: top}
	q.pdc, q.followed = look[hdl.UInt](q, "audited_pdc_q"), look[mark](q, "followed_q")
	return q
}

// prove shows that a station keeps its promises, and loses no packet, if the others keep theirs.
// That is no circle: each promise is about registers, so it is kept in a cycle if the others' were in the cycles before.
func prove(t *testing.T, proved *station, claims ...formal.Claim) {
	t.Helper()
	p := formal.Proof{Method: formal.Induction(1), Depth: 16, Claims: claims,
		Assume: append([]string{"freed while it had packets"}, proved.expects...),
		Only:   slices.Concat([]string{"the audit's", "lemma: "}, proved.promises, proved.cells)}
	free := "spare_tracker_q ends/room_o " + proved.free
	for _, s := range stations {
		if s != proved {
			free, p.Assume = free+" "+s.ports, append(p.Assume, s.promises...)
		}
	}
	if proved != cutterStation {
		p.Only = append(p.Only, "lost or made a packet")
	}
	p.Build = func(top *hdl.Module) { proved.lemmas(small(top, free)) }
	formal.Prove(t, p)
}

// proveAlone shows that some claims hold with nothing assumed.
func proveAlone(t *testing.T, free string, covers func(*inquiry), claims ...formal.Claim) {
	t.Helper()
	p := formal.Proof{Method: formal.Reachability(), Depth: 32, Claims: claims, Build: func(top *hdl.Module) { covers(small(top, free)) }}
	for _, c := range claims {
		p.Only = append(p.Only, c.Assertion)
	}
	formal.Prove(t, p)
}

// anyTurns frees all that decides whether a turn is wanted, and what comes of it.
const anyTurns = "scheduler/next_token_valid_q scheduler/turn_o cutter/turned_q cutter/hint_valid_q cutter/hint_q cutter/candidates/room_o " +
	"cutter/retirement_valid_i cutter/retirement_i intake/posting_valid_o intake/posting_o free_trackers/free_valid_o free_trackers/free_o "

func stuck(name, path string, value int) formal.Bug {
	return formal.Bug{Name: name, Signal: "sender/" + path, Change: formal.StuckAt(value)}
}

func claimed(assertion, cover string, bugs ...formal.Bug) formal.Claim {
	return formal.Claim{Assertion: assertion, Covers: strings.Split(cover, "; "), Bugs: bugs}
}

func TestProofEachTrackerGoesToOnePacket(t *testing.T) {
	const cover = "cuts follow at full rate"
	proveAlone(t, anyTurns+"cut_room_q", func(q *inquiry) {
		q.top.Cover(look[hdl.Bit](q, "cutter/cut_valid_o").And(hdl.Delay(q.top, "cut_before", look[hdl.UInt](q, "recent_cuts_q").Top())), cover)
	},
		claimed("did not go to exactly one packet", cover, stuck("a turn needs no tracker", "may_cut", 1)),
		claimed("cuts came too close", cover, stuck("turns are not spaced", "scheduler/turn_recent_q", 0)))
}

func TestProofTheCutterKeepsToTheWindow(t *testing.T) {
	prove(t, cutterStation,
		claimed("overran a PDC's window", "the window is full", stuck("a turn is granted without a packet", "scheduler/granted", 1)))
}

func TestProofEachEndingPassesTheFence(t *testing.T) {
	prove(t, trackerStation,
		claimed("the tracker table passed on a packet twice", "two endings wait at the fence", stuck("a stamp counts as a visit", "trackers/event_q.visit", 1)))
}

func TestProofTheRetirerFreesEachTracker(t *testing.T) {
	prove(t, retirerStation,
		claimed("the retirer gave a packet another's", "two packets retire", formal.Bug{Name: "it frees the tracker of the stage before", Signal: "sender/retirer/freed_o",
			Change: func(m *hdl.Module, _ hdl.UInt) hdl.UInt { return hdl.Find[hdl.UInt](m, "early_q.tracker") }}))
}

// TestProofNoTrackerIsDroppedByAQueue proves what the stations expect of their queues.
func TestProofNoTrackerIsDroppedByAQueue(t *testing.T) {
	const free = anyTurns + "cutter/retirement_ready_o ends/room_o flight/room_o grants/room_o signals/echo_room_o arrears/turn_room_o arrears/take_valid_o " +
		"ledger/waiting_valid_q ledger/nudges/out_valid_o ledger/entry_q ledger/planned_q ledger/event_q walker/active walker/visit_valid_o transmitter/stamp_valid_o " +
		"trackers/room_o trackers/numbered_valid_i trackers/numbered_i walker/visit_o transmitter/stamp_o " +
		"trackers/resent/room_o trackers/may_find_i trackers/ended/head_q trackers/fence_passed_q retirer/completions/room_o"
	queue := func(path, bug, room string) formal.Claim {
		return claimed(path+": the queue overflowed", path+" fills on without room", stuck(bug, room, 1))
	}
	proveAlone(t, free, func(q *inquiry) {
		for _, path := range []string{"walker/jobs", "trackers/ended", "retirer/retirements"} {
			q.top.Cover(look[hdl.Bit](q, path+"/in_valid_i").And(look[hdl.Bit](q, path+"/room_q").Not()), path+" fills on without room")
		}
	},
		queue("walker/jobs", "the ledger ignores the walker's room", "may_report"),
		queue("trackers/ended", "visits ignore the room", "trackers/visit_room"),
		queue("retirer/retirements", "endings ignore the room", "retirer/room"))
}
