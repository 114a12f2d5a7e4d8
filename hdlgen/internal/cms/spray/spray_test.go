package spray_test

import (
	"slices"
	"testing"

	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
	"github.com/uetnic/uetnic/hdlgen/internal/hdltest"
	"github.com/uetnic/uetnic/hw/abi"
)

// changed lists the places in which two laps differ.
func changed(before, after []int) (places []int) {
	for i := range before {
		if before[i] != after[i] {
			places = append(places, i)
		}
	}
	return places
}

func distinct(values []int) int { return len(slices.Compact(slices.Sorted(slices.Values(values)))) }

func TestSmallestTablesElaborate(t *testing.T) {
	if _, err := hdl.Elaborate("small", "top", "The fewest contexts.", generator(arch.Params{PDCs: 4, Destinations: 4})); err != nil {
		t.Error(err)
	}
}

func TestSilenceKeepsEveryPathUntilReset(t *testing.T) {
	b := newBench(t)
	first := b.pick(2047, slots)
	if distinct(first) != slots {
		t.Errorf("a lap has %d values: %x", distinct(first), first)
	}
	for lap := range 3 {
		if b.pick(5, 7); !slices.Equal(b.pick(2047, slots), first) {
			t.Errorf("lap %d differs from the first", lap+2)
		}
	}
	b.tell(news(2047, first[9], "lost", 0))
	b.start(1, abi.SprayRecycle)
	if again := b.pick(2047, 2*slots); !slices.Equal(again, slices.Concat(first, first)) {
		t.Errorf("after a reset, the values are %x; want %x twice", again, first)
	}
}

func TestCardsAndContextsDiffer(t *testing.T) {
	b := newBench(t)
	var ofContexts, ofCards []int
	for context := range 256 {
		ofContexts = append(ofContexts, b.pick(context*8+context%8, 1)...)
	}
	for seed := range 8 {
		b.start(seed, abi.SprayRecycle)
		ofCards = append(ofCards, b.pick(0, 1)...)
	}
	if distinct(ofContexts) != 256 || distinct(ofCards) != 8 {
		t.Errorf("256 contexts start on %d values, and 8 cards on %d", distinct(ofContexts), distinct(ofCards))
	}
}

func TestEachKindOfFeedback(t *testing.T) {
	b := newBench(t)
	const usual, slot = 3000, 17
	for context, c := range []struct {
		kind          string
		roundTrip     int
		flip          int // bits to spoil in the value
		moves, reused bool
	}{
		{kind: "good", roundTrip: usual},
		{kind: "good", roundTrip: usual - 1, reused: true},
		{kind: "good", roundTrip: usual + baseTime/4},
		{kind: "good", roundTrip: usual + baseTime/4 + 1, moves: true},
		{kind: "good", roundTrip: 1<<24 - 1, moves: true},
		{kind: "good"},
		{kind: "marked"},
		{kind: "trimmed", moves: true},
		{kind: "trimmed", roundTrip: 100, moves: true},
		{kind: "lost", moves: true},
		{kind: "lost", flip: 1 << 13},
		{kind: "good", roundTrip: 100, flip: 1 << 10},
	} {
		*b.moves = 0
		before := b.pick(context, slots)
		b.tell(news(context, before[0], "good", usual), news(context, before[slot]^c.flip, c.kind, c.roundTrip))
		if c.reused && b.pick(context, 1)[0] != before[slot] {
			t.Errorf("%+v: the quick path did not carry the next packet", c)
		}
		var want []int
		if c.moves {
			want = []int{slot}
		}
		if got := changed(before, b.pick(context, slots)); !slices.Equal(got, want) || *b.moves != len(want) {
			t.Errorf("%+v: slots %v changed and %d moves were counted; want %v", c, got, *b.moves, want)
		}
	}
}

func TestLateFeedbackMovesASlotOnce(t *testing.T) {
	b := newBench(t)
	var tried []int
	for range 16 {
		value := b.pick(3, slots)[40]
		tried = append(tried, value)
		b.tell(news(3, value, "lost", 0))
		once := b.pick(3, slots)
		if b.tell(news(3, value, "lost", 0)); !slices.Equal(b.pick(3, slots), once) {
			t.Errorf("a second loss on %#x moved a slot again", value)
		}
	}
	lowBits := map[int]bool{}
	for _, value := range tried {
		lowBits[value%16] = true
	}
	if len(lowBits) != 16 {
		t.Errorf("a slot's values %x do not all differ in their low bits", tried)
	}
}

// Random round trips are checked against an average in floating point, except where rounding could decide.
func TestTheAverageFollowsRoundTrips(t *testing.T) {
	b := newBench(t)
	const rounding = 8
	values, average := b.pick(9, slots), 4000.0
	b.tell(news(9, values[0], "good", int(average)))
	for i := range 400 {
		roundTrip, moves := 3000+5*i+b.Rand.IntN(2000), *b.moves
		value := b.pick(9, 1)[0]
		b.tell(news(9, value, "good", roundTrip))
		reused, moved, lag := b.pick(9, 1)[0] == value, *b.moves > moves, float64(roundTrip)-average
		if reused && lag > 0 || !reused && lag < -rounding || moved && lag < baseTime/4-rounding || !moved && lag > baseTime/4+1 {
			t.Fatalf("sample %d is %.0f cycles behind the average: reused %t, moved %t", i, lag, reused, moved)
		}
		average += lag / 8
	}
}

func TestMarksAndWaryContextsCountOneInFour(t *testing.T) {
	b := newBench(t)
	const n = 400
	expect := func(what string, least, most int, item func(i int) hdltest.Values) {
		*b.moves = 0
		for i := range n {
			b.feedback.Send(item(i))
		}
		if b.Step(n + settle); *b.moves < least || *b.moves > most {
			t.Errorf("%s: %d of %d moved a slot; want %d to %d", what, *b.moves, n, least, most)
		}
	}
	var values []int
	for context := range n {
		values = append(values, b.pick(context, 1)...)
	}
	trim := func(int) hdltest.Values { return news(0, values[0], "trimmed", 0) }
	expect("first samples", 0, 0, func(i int) hdltest.Values { return news(i, values[i], "good", 3000) })
	expect("slow marked ACKs", 70, 130, func(i int) hdltest.Values { return news(i, values[i], "marked", 5000) })
	expect("trims", n, n, trim)
	expect("losses", n, n, func(int) hdltest.Values { return news(0, values[0], "lost", 0) })
	b.pick(0, 1022)
	expect("trims soon after a loss", 70, 130, trim)
	b.pick(0, 1)
	expect("trims long after a loss", n, n, trim)
}

// Picks run at full rate meanwhile, in a first lap, so that they too write slots.
func TestABurstOfLossesMovesEverySlot(t *testing.T) {
	b := newBench(t)
	before := b.pick(1, slots)
	for _, value := range before {
		b.feedback.Send(news(1, value, "lost", 0))
	}
	other := b.pick(2, slots)
	if moved := changed(before, b.pick(1, slots)); len(moved) != slots || *b.moves != slots {
		t.Errorf("%d slots moved and %d were counted; want all %d", len(moved), *b.moves, slots)
	}
	if !slices.Equal(b.pick(2, slots), other) {
		t.Error("another context's slots moved")
	}
}

// There is more feedback than the block can take, with any values.
func TestAFloodLeavesOtherContextsAlone(t *testing.T) {
	b := newBench(t)
	const laps = 8
	own, quiet := b.pick(6, slots), b.pick(7, slots)
	for range 4 * laps * slots {
		value := own[0] ^ b.Rand.IntN(1100) // mostly the context's own
		b.feedback.Send(news(6, value, []string{"good", "marked", "trimmed", "lost"}[b.Rand.IntN(4)], b.Rand.IntN(1<<24)))
	}
	if !slices.Equal(b.pick(7, laps*slots), slices.Repeat(quiet, laps)) {
		t.Error("feedback for one context changed another's values")
	}
	b.Step(64)
	b.pick(6, 1)
	n := distinct(b.pick(6, slots))
	if b.Step(settle); n != slots || b.Get("busy").Bool("") {
		t.Errorf("afterwards a lap has %d values, and busy is %v", n, b.Get("busy"))
	}
}

func TestObliviousValuesAreRandom(t *testing.T) {
	b := newBench(t)
	b.start(0, abi.SprayOblivious)
	values := b.pick(4, 1024)
	for _, value := range values[:200] {
		b.feedback.Send(news(4, value, "lost", 0))
	}
	if b.Step(200 + settle); distinct(values) < 960 || *b.moves != 0 {
		t.Errorf("1024 picks gave %d values, and losses %d moves", distinct(values), *b.moves)
	}
	for bit := range arch.EntropyBits {
		ones := 0
		for _, value := range values {
			ones += value >> bit & 1
		}
		if ones < 450 || ones > 574 {
			t.Errorf("bit %d is set in %d of 1024 values", bit, ones)
		}
	}
}
