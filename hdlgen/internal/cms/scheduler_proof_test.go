//go:build formal

package cms

import (
	"testing"

	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/cms/nscc"
	"github.com/uetnic/uetnic/hdlgen/internal/formal"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
)

// freeScheduler builds a scheduler of four contexts, with every input free.
func freeScheduler(top *hdl.Module) {
	p := arch.Default()
	p.Destinations, p.PDCs = 2, 2
	Schedule(top, p, Inputs{
		Now: hdl.Input(top, "now", hdl.Bits(arch.TimeBits)), MTU: hdl.Input(top, "mtu", hdl.Bits(2)),
		ResponseWindow: hdl.Input(top, "response_window", hdl.Bits(24)), Stores: hdl.InputFlow(top, "store", arch.StoreShape()),
		Candidates: hdl.InputStream(top, "candidate", Joining{Candidate: CandidateShape(p)}), Releases: hdl.InputStream(top, "release", ReleaseShape(p)),
		Windows: hdl.InputStream(top, "window", nscc.WindowShape(p)), Restarting: hdl.InputFlow(top, "restarting", arch.Index(p.Contexts())),
		Room: hdl.Input(top, "room", hdl.Bit{}), Offer: hdl.Input(top, "offer", Offer{}), Cost: hdl.Input(top, "cost", CostShape()),
	})
}

// A view reads the scheduler's signals, and states lemmas about them.
type view struct{ top *hdl.Module }

func (v view) number(name string) hdl.UInt               { return hdl.Find[hdl.UInt](v.top, "scheduler/"+name) }
func (v view) flag(name string) hdl.Bit                  { return hdl.Find[hdl.Bit](v.top, "scheduler/"+name) }
func (v view) lemma(when, holds hdl.Bit, message string) { v.top.Lemma(when.Not().Or(holds), message) }

func (v view) event(name string) hdl.Flow[contextEvent] {
	return hdl.NewFlow(v.flag(name+"_valid_q"), hdl.Find[contextEvent](v.top, "scheduler/"+name+"_q"))
}

func (v view) contexts() []congestionContext {
	return hdl.Entries[congestionContext](v.top, "scheduler/contexts/entries")
}

// pipelineLemmas say where a turn and the other events are.
func (v view) pipelineLemmas() {
	recent, early, event, latched, resize := v.number("turn_recent_q"), v.event("event_early"), v.event("event"), v.event("configure"), v.event("resize")
	v.top.Lemma(hdl.Cat(early.Valid.And(early.Data.Turn), event.Valid.And(event.Data.Turn), v.flag("result_valid_q")).
		Eq(hdl.Cat(recent.Is(7), recent.Is(3), recent.Is(1))), "one turn is under way")
	v.top.Lemma(v.flag("costing_valid_q").Xor(early.Valid.And(early.Data.Settle)).Not(), "a settlement is requested as it is costed")
	v.lemma(v.flag("costing_valid_q"), recent.Is(0), "a settlement is requested before the next turn")
	v.lemma(event.Valid.And(event.Data.Settle), recent.Is(0).Or(recent.Is(7)).And(v.flag("costing_valid_q").Not()), "a settlement comes up before the next turn")
	for i, e := range []hdl.Flow[contextEvent]{early, event} {
		name, d := []string{"reading", "entry"}[i], e.Data
		kinds := hdl.Cat(d.Turn, d.Settle, d.Join, d.Release, d.Configure.Or(d.Resize.And(d.Join.Not())))
		v.lemma(e.Valid, kinds.And(kinds.Plus(-1)).Is(0).And(v.number("contexts/"+name+"_q").Eq(d.Token.Destination)), "an event is of one kind, for its entry")
		v.top.Lemma(e.Valid.Xor(v.flag("contexts/"+name+"_valid_q")).Not(), "an event is beside its entry")
	}
	others := func(e contextEvent) hdl.Bit { return e.Turn.Or(e.Settle, e.Join, e.Release) }
	v.lemma(latched.Valid, latched.Data.Configure.And(others(latched.Data).Not()), "a store only configures")
	v.lemma(resize.Valid, resize.Data.Configure.Or(others(resize.Data)).Not(), "a new window only resizes")
}

// rateLemmas follow one fact through a turn and its settlement: the bucket was empty no later than the next packet is due.
func (v view) rateLemmas() {
	top, empty, burst, steps := v.top, v.number("bucket_empty_q"), v.number("bucket_burst_q"), v.number("bucket_steps_q")
	after := func(cycles int) hdl.Bit { return steps.Bit(cycles - 1) }
	owner, following, latched := v.number("bucket_owner_q").Extend(2), v.flag("bucket_following_q"), v.event("configure")
	ours := func(e hdl.Flow[contextEvent]) hdl.Bit { return e.Valid.And(e.Data.Token.Destination.Eq(owner)) }
	same := func(l limits) hdl.Bit { return l.ByteTime.Eq(v.number("bucket_byte_time_q")).And(l.Burst.Eq(burst)) }
	c, early, event := hdl.Pick(owner, v.contexts()), v.event("event_early"), v.event("event")
	waits := v.flag("bucket_waited_q").And(latched.Valid)
	loaded := hdl.Reg(top.Note("Fills with ones as the store goes through the table."), "loaded", hdl.Zero(2))
	loaded.Next(hdl.Only(v.flag("bucket_ends").Or(waits).Not(), hdl.Cat(loaded.Q.Low(1), hdl.True)))
	set := following.And(loaded.Q.Top())
	v.lemma(following, v.number("contexts/sweep_q").Top().And(hdl.Mux(waits, ours(latched).And(same(latched.Data.Limits), loaded.Q.Is(0)), ours(latched).Not())),
		"only the store that is followed waits")
	v.lemma(set, same(c.Limits).And(loaded.Q.All(), ours(early).And(early.Data.Configure).Not(), ours(event).And(event.Data.Configure).Not()), "the context has the stored rate")
	v.lemma(following.And(waits.Not(), loaded.Q.Is(0)), ours(early).And(early.Data.Configure, same(early.Data.Limits)), "the store is read")
	v.lemma(following.And(loaded.Q.Is(1)), ours(event).And(event.Data.Configure, same(event.Data.Limits), ours(early).And(early.Data.Configure).Not()), "the store comes up")
	current := func(e congestionContext) hdl.Bit {
		return e.Due.Eq(c.Due).And(e.Limits.ByteTime.Eq(c.Limits.ByteTime), e.Limits.Burst.Eq(c.Limits.Burst))
	}
	entry := func(name string) congestionContext {
		return hdl.Find[congestionContext](top, "scheduler/contexts/"+name)
	}
	v.lemma(following.And(ours(early)), current(hdl.Mux(v.flag("contexts/missed_q"), entry("written_q"), entry("stored_q"))), "the context is read as it is")
	v.lemma(following.And(loaded.Q.Any(), ours(event)), current(entry("state_q")), "the context comes up as it is")
	v.lemma(set.Not(), empty.Is(0).And(steps.From(1).Is(0)), "the bucket waits for the store")

	result, costing, settled := hdl.Find[turnResult](top, "scheduler/result_q"), hdl.Find[settlement](top, "scheduler/costing_q"), hdl.Find[settlement](top, "scheduler/settlement_q")
	v.lemma(after(1), following.And(loaded.Q.Any(), ours(early), early.Data.Turn), "the bucket sees a turn start")
	v.lemma(after(offerCycle), ours(event).And(event.Data.Turn), "the bucket sees an offer")
	v.lemma(after(costCycle), v.flag("result_valid_q").And(result.Granted, result.Destination.Eq(owner), same(result.Before.Limits)), "the bucket sees a cost")
	v.lemma(after(costCycle+1), ours(early).And(early.Data.Settle, costing.Granted), "the bucket sees a settlement start")
	v.lemma(after(chargeCycle), ours(event).And(event.Data.Settle, settled.Granted), "the bucket is charged with the context")

	covers := func(due hdl.UInt) hdl.Bit { return empty.Le(due.AppendZeros(dueFraction)) }
	brims := func(floor hdl.UInt) hdl.Bit {
		return floor.Top().Not().And(covers(floor.Low(arch.TimeBits).AppendZeros(dueFraction)))
	}
	brim := hdl.Cat(hdl.False, v.number("bucket_time_q")).Sub(burst.Extend(arch.TimeBits + 1))
	v.lemma(steps.From(costCycle-1).Is(0), covers(c.Due), "due: at rest")
	turned, costed := v.flag("result_valid_q").And(result.Granted), v.flag("costing_valid_q").And(costing.Granted)
	settles := event.Valid.And(event.Data.Settle, settled.Granted)
	v.lemma(turned.And(result.Destination.Eq(owner)), covers(result.Before.Due).Or(after(costCycle).And(brims(brim))), "due: after a grant")
	v.lemma(costed.And(ours(early)), covers(costing.Start).Or(brims(v.number("floor_q"))), "due: after the floor")
	v.lemma(settles.And(ours(event)), covers(settled.Start), "due: at the start")

	price := v.number("bucket_price_q")
	v.lemma(after(costCycle+1), price.Eq(costing.Duration).And(price.From(priceFraction).All().Not()), "the price is the product")
	v.lemma(after(chargeCycle), price.Le(settled.Duration.AppendZeros(dueFraction)), "the duration pays the price")
	near := func(due hdl.UInt) hdl.Bit { return due.From(dueFraction + burst.Width()).All() }
	floor := v.number("floor_q")
	v.lemma(turned.And(near(result.Before.Due)), v.flag("was_free_q"), "a grant is far from wrapping")
	v.lemma(costed, floor.Top().Or(near(floor.Low(arch.TimeBits).AppendZeros(dueFraction)).Not()).And(near(costing.Start).And(costing.Duration.Any()).Not()), "a cost is far from wrapping")
	v.lemma(settles.And(near(settled.Start)), settled.Duration.Is(0), "a settlement is far from wrapping")

	now, sends := v.number("now_i"), v.flag("bucket_sends")
	owes := empty.Gt(now.AppendZeros(priceFraction))
	top.Cover(sends.And(empty.Any(), now.Eq(v.number("bucket_time_q")), v.number("bucket_price_q").From(priceFraction).Any()), "a packet draws on the burst")
	top.Cover(sends.And(owes), "a packet leaves a fraction of a cycle early")
	top.Cover(after(offerCycle).And(v.flag("held"), v.flag("window_open"), owes), "a packet waits for the rate")
	top.Cover(after(costCycle).And(v.flag("bucket_begins")), "a store comes between a turn and its settlement")
}

// oneBusyDestination leaves the runs in which destination 0 always has a packet of one byte, at a few rates and early times.
func oneBusyDestination(top *hdl.Module) {
	for _, stuck := range []struct {
		name  string
		value int
	}{
		{"cost_i.payload", 1}, {"cost_i.nominal", 0}, {"offer_i.packet", 1}, {"offer_i.free", 0}, {"offer_i.blocked", 0}, {"offer_i.more", 1},
		{"room_i", 1}, {"next_token_q", 0}, {"next_token_valid_q", 1}, {"mtu_i", 0},
		{"store_i.index", 0}, {"candidate_valid_i", 0}, {"release_valid_i", 0}, {"window_valid_i", 0},
	} {
		hdl.Tamper(top, "scheduler/"+stuck.name, formal.StuckAt(stuck.value))
	}
	hdl.Tamper(top, "scheduler/now_i", func(m *hdl.Module, now hdl.UInt) hdl.UInt {
		return now.And(hdl.Delay(m, "early_times", now.Lit(7))) // a register, since Yosys drops a property that is constant
	})
	hdl.Tamper(top, "scheduler/store_i.entry", func(_ *hdl.Module, entry hdl.UInt) hdl.UInt {
		const byteTimes, bursts = 0x1ff80, 1
		return entry.And(hdl.Cat(hdl.Const(32, bursts), hdl.Const(32, byteTimes), hdl.Zero(32)).Extend(entry.Width()))
	})
}

func TestProofADestinationKeepsToItsRate(t *testing.T) {
	formal.Prove(t, formal.Proof{
		Build: func(top *hdl.Module) {
			freeScheduler(top)
			hdl.Cut(top, "scheduler/next_token_q")
			hdl.Cut(top, "scheduler/next_token_valid_q")
			view{top}.pipelineLemmas()
			view{top}.rateLemmas()
		},
		Narrow: oneBusyDestination,
		Method: formal.Induction(1),
		Assume: []string{"the time went back", "the time is about to wrap", "a free packet has a payload"},
		Ignore: []string{"tokens:", "the ring of sleepers"},
		Depth:  32,
		Claims: []formal.Claim{{
			Assertion: "a destination exceeded its rate",
			Covers:    []string{"a packet draws on the burst", "a packet leaves a fraction of a cycle early", "a packet waits for the rate"},
			Bugs: []formal.Bug{
				{Name: "unused rate is kept for ever", Signal: "scheduler/floor_q", Change: formal.StuckAt(0)},
				{Name: "durations are rounded down", Signal: "scheduler/costing_q.duration", Change: func(_ *hdl.Module, sound hdl.UInt) hdl.UInt {
					return sound.From(dueFraction).AppendZeros(dueFraction)
				}},
				{Name: "a turn misses the settlement before it", Signal: "scheduler/contexts/missed_q", Change: formal.StuckAt(0)},
			},
		}, {
			Assertion: "a packet was priced by another rate",
			Covers:    []string{"a store comes between a turn and its settlement"},
			Bugs:      []formal.Bug{{Name: "a store sets only the window", Signal: "scheduler/event_q.configure", Change: formal.StuckAt(0)}},
		}},
	})
}
