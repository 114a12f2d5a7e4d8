package tss

import (
	"slices"
	"testing"

	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hw/abi"
)

// at sets the time and the length of a period, once all packets have their verdicts.
func (c *card) at(now uint64, shift int) {
	c.t.Helper()
	c.check()
	c.Set("clock", values{"now": now, "period": shift})
}

// trust stores a key in one of the ways of its set.
func (c *card) trust(k abi.Key, way int) { c.store(abi.TableKey, k.Set(c.params.Keys)+way, &k) }

func TestBothSidesOfTheHorizon(t *testing.T) {
	const last = 1<<48 - 1
	c := newCard(t, arch.Default())
	for _, shift := range []int{0, 7, 31} {
		k, period := c.randomKey(), uint64(256)<<shift
		c.trust(k, 1)
		for _, step := range []struct {
			now          uint64
			stale, fresh []uint64
		}{
			{now: 5 * period, fresh: []uint64{0, 0}},
			{now: 7*period - 1, fresh: []uint64{0, 100, 90}}, // the last cycle in which 0 may come again
			{now: 7 * period, stale: []uint64{0}, fresh: []uint64{1, 100, 200}},
			{now: 8*period - 1, stale: []uint64{0}, fresh: []uint64{99}},
			{now: 8 * period, stale: []uint64{99, 100}, fresh: []uint64{101, 1 << 47, 102}},
			{now: 10 * period, stale: []uint64{1<<47 - 1, 1 << 47}, fresh: []uint64{1<<47 + 1, last}}, // after a silent period
			{now: 11 * period, stale: []uint64{1 << 47}, fresh: []uint64{last}},
			{now: 12 * period, stale: []uint64{0, last}},
		} {
			c.at(step.now, shift)
			for _, counter := range slices.Concat(step.stale, step.fresh, step.stale) {
				c.receive(sample{key: k, counter: counter, stale: slices.Contains(step.stale, counter)})
			}
		}
		c.check()
	}
}

func TestOnlyAcceptedPacketsMoveTheHorizon(t *testing.T) {
	c := newCard(t, arch.Default())
	k := c.randomKey()
	stranger := k
	stranger.Epoch ^= 1<<9 | 1 // in the same set
	c.trust(k, 0)
	c.receive(sample{key: k, counter: 10})
	c.receive(sample{key: k, counter: 1000, forged: true})
	c.receive(sample{key: stranger, counter: 1000, unknown: true})
	c.at(2*256, 0)
	c.receive(sample{key: stranger, counter: 10, unknown: true}) // which is not stale as well
	c.receive(sample{key: k, counter: 10, stale: true})
	c.receive(sample{key: k, counter: 11})
	c.check()
}

// Storing a key starts its history afresh, however closely it follows its predecessor's packets, and leaves its neighbour's alone.
func TestAStoredKeyHasNoHistory(t *testing.T) {
	for _, p := range []arch.Params{arch.Default(), small(128)} {
		c := newCard(t, p)
		keys, now := c.fill(), uint64(0)
		k, neighbour := keys[0], keys[1]
		c.receive(sample{key: neighbour, counter: 50})
		for delay := range 12 {
			for range 3 { // to fill every level of the history
				now += 256
				c.at(now, 0)
				c.receive(sample{key: k, counter: now})
			}
			c.Until(1000, "the last request", func() bool { return c.opener.requests.Waiting() == 0 })
			c.Step(delay)
			c.trust(k, 0)
			now += 256 * uint64(delay%3)
			c.at(now, 0)
			c.receive(sample{key: k, counter: 0})
			c.receive(sample{key: neighbour, counter: 50, stale: true})
		}
		c.check()
	}
}

// The rule is that of abi.Settings.ReplayPeriod, applied to a list of all that was accepted.
func TestTheHorizonOfManyKeys(t *testing.T) {
	type acceptance struct{ period, counter uint64 }
	const shift = 3
	for _, p := range []arch.Params{arch.Default(), small(128)} {
		c := newCard(t, p)
		keys, accepted := c.fill()[:6], map[abi.Key][]acceptance{}
		period, seen := uint64(0), map[bool]int{}
		for round := range uint64(150) {
			if period += []uint64{0, 1, 1, 1, 2, 3}[c.Rand.IntN(6)]; round%4 == 3 {
				period += 1 << (round / 4) // a time that is kept too short would come round
			}
			c.at(period*256<<shift+c.Rand.Uint64N(256<<shift), shift)
			for range c.Rand.IntN(12) {
				s := sample{key: keys[c.Rand.IntN(len(keys))], counter: round + c.Rand.Uint64N(8), length: c.Rand.IntN(80), forged: c.Rand.IntN(5) == 0}
				s.stale = slices.ContainsFunc(accepted[s.key], func(a acceptance) bool { return a.period+2 <= period && a.counter >= s.counter })
				if seen[s.stale]++; !s.stale && !s.forged {
					accepted[s.key] = append(accepted[s.key], acceptance{period, s.counter})
				}
				c.ipv6 = c.Rand.IntN(2) == 0
				c.receive(s)
			}
		}
		if c.check(); min(seen[true], seen[false]) < 100 {
			t.Errorf("%d packets were stale and %d fresh, want 100 of each", seen[true], seen[false])
		}
	}
}
