//go:build formal

package tss

import (
	"fmt"
	"testing"

	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/formal"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
	"github.com/uetnic/uetnic/hw/abi"
)

// What the horizon expects of the cipher.
const (
	crowded      = "a packet came before the last had left the horizon"
	earlyRenewal = "a key was renewed while a packet was at the horizon"
)

const lateReplay = "a replay was fresh two periods later"

func buildHorizon(top *hdl.Module) {
	const keys = 4
	shift := int(abi.DefaultSettings().ReplayPeriod)
	now := hdl.Input(top, "now", hdl.Bits(arch.TimeBits))
	before := hdl.Delay(top, "before", now)
	top.Assume(now.Ge(before), "time does not go back")
	horizon(top, keys, Clock{Now: now, Period: hdl.Const(5, shift)}, hdl.InputFlow(top, "packet", sighting{arch.Index(keys), hdl.Bits(counterBits)}),
		hdl.Input(top, "accepted", hdl.Bit{}), hdl.InputFlow(top, "renewed", arch.Index(keys)))

	w := hdl.Find[witness](top, "horizon/witness_q")
	h := hdl.Pick(w.Packet.Index, hdl.Entries[history](top, "horizon/histories"))
	period, known := h.Period.From(shift).Extend(w.Period.Width()), hdl.Find[hdl.Bit](top, "horizon/witnessed_q")
	bars := func(l level) hdl.Bit { return level{hdl.True, w.Packet.Counter}.above(l).Not() }
	top.Lemma(implies(known, h.Period.Low(shift).Is(0).And(period.Ge(w.Period), h.Period.Le(before.From(shortestPeriodBits)))), "the history's time is in order")
	top.Lemma(implies(known, bars(h.Highest).And(implies(period.Gt(w.Period), bars(h.Mark)), implies(period.Gt(w.Period.Plus(1)), bars(h.Floor)))),
		"the witness sinks a level in each period")
}

func oneKeyAtFullRate(top *hdl.Module) {
	cycle := hdl.Reg(top, "cycle", hdl.Zero(hdl.IndexBits(arch.PacketCycles)))
	cycle.Next(cycle.Q.Plus(1))
	hdl.Tamper(top, "horizon/packet_valid_i", func(*hdl.Module, hdl.UInt) hdl.UInt { return cycle.Q.Is(0).UInt(1) })
	hdl.Tamper(top, "horizon/packet_i.index", formal.StuckAt(0))
}

func TestProofReplaysAreStale(t *testing.T) {
	formal.Prove(t, formal.Proof{
		Build:  buildHorizon,
		Method: formal.Induction(4),
		Assume: []string{crowded, earlyRenewal},
		Narrow: oneKeyAtFullRate,
		Depth:  16,
		Claims: []formal.Claim{{
			Assertion: lateReplay,
			Covers:    []string{"a replay comes late", "a packet that was overtaken is fresh"},
			Bugs: []formal.Bug{
				{Name: "every packet becomes the highest", Signal: "horizon/rises_q", Change: formal.StuckAt(1)},
				{Name: "the mark is lost", Signal: "horizon/mark_q", Change: formal.StuckAt(0)},
			},
		}},
	})
}

func buildOpen(top *hdl.Module) {
	p := small(512)
	opened := Open(top, p, hdl.InputFlow(top, "store", arch.StoreShape()), Clock{Now: hdl.Zero(arch.TimeBits), Period: hdl.Zero(5)},
		hdl.InputStream(top, "request", OpenRequest[hdl.Bit]{Length: hdl.Bits(arch.LengthBits), AAD: hdl.Bits(8 * LongAADBytes)}),
		hdl.InputStream(top, "beat", p.BeatShape()))
	hdl.Drive(opened.Accepted, hdl.Input(top, "accepted", hdl.Bit{}))
	pipe := pipelineOf(block{top, "open/"}, p)
	last := func(age int) hdl.Bit { return pipe.text(age).And(pipe.slots[age].Data.Last) }
	top.Lemma(pipe.phase.Lengths.Not(), "the lengths go with the pad")
	for age := 1; age <= hashAge; age++ {
		s, next := pipe.slots[age], pipe.slots[age-1]
		holds := same(last(age), next.Valid.And(next.Data.Pad, next.Data.Derive.Not())).And(implies(pipe.text(age), s.Data.Derive.Or(s.Data.Pad).Not()))
		for younger := max(1, age-arch.PacketCycles+1); younger < age; younger++ {
			holds = holds.And(last(age).And(last(younger)).Not(), pipe.lastPower(age).And(pipe.slots[younger].Valid).Not())
		}
		top.Lemma(holds, fmt.Sprint("slots keep their distance at ", age))
	}
	for way := range abi.KeyWays {
		e := hdl.Find[entry[keyLabel]](top, fmt.Sprint("open/keys/way", way, "_q"))
		top.Lemma(implies(pipe.keys.bit("offered_q").And(pipe.keys.num("hits_q").Bit(way)), e.Valid.And(hdl.Pack(e.Label.Name).Eq(pipe.keys.num("request_q.name")))),
			fmt.Sprint("a hit in way ", way, " is one"))
	}
	top.Lemma(pipe.keys.bit("comparing_q").And(pipe.keys.bit("offered_q")).Not(), "the table does one thing at a time")
}

func TestProofPacketsMeetTheirOwnKeys(t *testing.T) {
	formal.Prove(t, formal.Proof{
		Build:  buildOpen,
		Method: formal.Induction(6),
		Ignore: []string{earlyStore, lateReplay, misnamedBeat, "the ring of metas overflowed"},
		Depth:  56,
		Claims: []formal.Claim{{
			Assertion: "a packet was given a key that it did not name",
			Covers:    []string{"a key is found"},
			Bugs:      []formal.Bug{{Name: "the first way always hits", Signal: "open/keys/hits_q", Change: formal.StuckAt(1)}},
		}, {
			Assertion: earlyRenewal,
			Covers:    []string{"a key is renewed after a packet"},
			Bugs: []formal.Bug{{Name: "a store clears the history at once", Signal: "open/renewed_valid_q", Change: func(m *hdl.Module, _ hdl.UInt) hdl.UInt {
				return hdl.Find[hdl.UInt](m, "key_store")
			}}},
		}},
	})
}
