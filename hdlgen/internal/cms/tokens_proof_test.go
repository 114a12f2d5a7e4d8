//go:build formal

package cms

import (
	"testing"

	"github.com/uetnic/uetnic/hdlgen/internal/cells"
	"github.com/uetnic/uetnic/hdlgen/internal/formal"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
)

// tokenPlaces is everywhere that a context's token can be, by its context.
func tokenPlaces(s formal.Scope) (places []hdl.Flow[hdl.UInt]) {
	at := func(valid hdl.Bit, context hdl.UInt) { places = append(places, hdl.NewFlow(valid, context)) }
	for _, place := range cells.Contents[Candidate](s.Top, s.Path+"tokens") {
		at(place.Valid, place.Data.Destination)
	}
	at(s.Flag("next_token_valid_q"), s.Number("next_token_q.destination"))
	for _, stage := range []string{"event_early", "event"} {
		at(s.Flag(stage+"_valid_q", stage+"_q.turn"), s.Number(stage+"_q.token.destination"))
	}
	at(s.Flag("issues_q"), s.Number("token_q.destination"))
	at(s.Flag("sleeps_q"), s.Number("sleep_q.item.destination"))
	contexts := view{s.Top}.contexts()
	for i, c := range contexts {
		at(c.Parked.And(s.Number("contexts/sweep_q").Top()), hdl.Const(hdl.IndexBits(len(contexts)), i))
	}
	return append(places, s.In("sleepers").Sleepers(".destination")...)
}

func TestProofAContextHasOneToken(t *testing.T) {
	forgets := formal.Stuck("a context forgets its token", "scheduler/contexts_next.running", 0)
	formal.Prove(t, formal.Proof{
		Build: func(top *hdl.Module) {
			freeScheduler(top)
			s := formal.Scope{Top: top, Path: "scheduler/"}
			s.Cut("allowed", "window_open", "one_waits", "settlement_q", "sleepers/is_due_q", "sleepers/armed_q", "sleepers/earliest_q", "contexts_next.due", "contexts_next.limits")
			view{top}.pipelineLemmas()
			s.Once("contexts", "running", tokenPlaces(s))
			flags := func(c congestionContext) hdl.UInt { return hdl.Cat(c.Running, c.Parked) }
			entry := func(name string) congestionContext {
				return hdl.Find[congestionContext](top, "scheduler/contexts/"+name)
			}
			current := func(stage string, c congestionContext) hdl.Bit {
				return formal.Implies(s.Flag("contexts/"+stage+"_valid_q"),
					s.Number("contexts/sweep_q").Top().And(flags(c).Eq(flags(hdl.Pick(s.Number("contexts/"+stage+"_q"), view{top}.contexts())))))
			}
			s.Lemma(current("reading", hdl.Mux(s.Flag("contexts/missed_q"), entry("written_q"), entry("stored_q"))).And(current("entry", entry("state_q"))), "brings up a context as it is")
			s.Gathers(2, "tokens")
			top.Cover(s.Number("sleepers/sleepers_level_q").Is(4), "every token sleeps")
		},
		Method: formal.Induction(1),
		Ignore: []string{"scheduler: the time", "a free packet", "exceeded its rate", "priced by another rate"},
		Depth:  48,
		Claims: []formal.Claim{formal.Fits("scheduler/tokens", forgets),
			{Assertion: "the ring of sleepers overflowed", Covers: []string{"every token sleeps"}, Bugs: []formal.Bug{forgets}}},
	})
}
