package tss

import (
	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/cells"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
)

// powerCycles is how long after the slot that makes a power of H another slot can use it.
const powerCycles = hashCycles + 2

// A job is a packet for the cipher, or else a new key.
type job struct {
	Derive    hdl.Bit  `doc:"No packet: work out the powers of the key's H."`
	Keyed     hdl.Bit  `doc:"If not, all results are zero."`
	Index     hdl.UInt `doc:"The key's place in its table."`
	Length    hdl.UInt
	AADLength hdl.UInt
	AAD       hdl.UInt
	IV        hdl.UInt
	Key       hdl.UInt
}

// A slot says what one cycle of the pipeline does with its data.
type slot struct {
	Restart hdl.Bit  `doc:"The hash starts from zero."`
	Text    hdl.Bit  `doc:"The data is a beat."`
	First   hdl.Bit  `doc:"The first beat."`
	Last    hdl.Bit  `doc:"The last beat."`
	Pad     hdl.Bit  `doc:"Lane 0's keystream is the last block to hash. This ends a packet, or starts a derivation."`
	Derive  hdl.Bit  `doc:"The hash becomes a power of H."`
	Power   hdl.UInt `doc:"Which, less one."`
	Index   hdl.UInt `doc:"The key's place in its table."`
	Bytes   hdl.UInt `doc:"How many to hash."`
}

// A plan is the work of each cycle.
type plan struct {
	slots hdl.Flow[slot]
	data  hdl.UInt // of the slot
	key   hdl.Flow[hdl.UInt]
	runs  hdl.Flow[run]
}

// A phase is the kind of slot that comes next. At most one bit is set.
type phase struct {
	AAD, Text hdl.Bit
	Lengths   hdl.Bit `doc:"Only with one lane; otherwise the lengths go with the pad."`
	Pad       hdl.Bit
	Powers    hdl.Bit
}

// schedule cuts jobs into slots.
func schedule(parent *hdl.Module, d direction, lanes int, jobs hdl.Stream[job], beats hdl.Stream[arch.Beat]) plan {
	m := parent.Child("schedule", string(d)+"_schedule", "Cuts jobs into slots, one a cycle. A packet is its AAD, its beats, and then "+
		"the lengths with the encrypted first counter block, the pad. A new key is a pad of counter block zero, which is H, "+
		"and then zero blocks, each of which multiplies by H. Later packets wait just until those powers can be read.")
	jobs, beats = jobs.Into(m, "job"), beats.Into(m, "beat")
	width, beatBytes := lanes*blockBits, lanes*blockBytes
	idle := hdl.ZeroOf(phase{})
	state := hdl.Reg(m, "phase", idle)
	in := state.Q
	take := hdl.Let(m, "take", jobs.Fire())

	// Of the job, only the AAD changes as it is used.
	derive, keyed := hdl.Capture(m, "derive", take, jobs.Data.Derive), hdl.Capture(m, "keyed", take, jobs.Data.Keyed)
	index, key := hdl.Capture(m, "index", take, jobs.Data.Index), hdl.Capture(m, "key", take, jobs.Data.Key)
	length, aadLength := hdl.Capture(m, "length", take, jobs.Data.Length), hdl.Capture(m, "aad_length", take, jobs.Data.AADLength)
	iv := hdl.Capture(m, "iv", take, hdl.Mux(jobs.Data.Derive, hdl.Zero(ivBits), jobs.Data.IV))
	aad := hdl.DataReg(m, "aad", jobs.Data.AAD).When(take, jobs.Data.AAD)

	left := hdl.DataReg(m.Note("Bytes of the AAD, and then of the text, still to come."), "left", length)
	counter := hdl.DataReg(m, "counter", hdl.Bits(hdl.CountBits(1<<length.Width()/blockBytes+1+lanes)))
	power := hdl.DataReg(m, "power", arch.Index(lanes))
	restart, first := hdl.DataReg(m, "restart", hdl.Bit{}), hdl.DataReg(m, "first", hdl.Bit{})
	pause := hdl.Reg(m.Note("Bit 0: a power of H is on its way to the RAM."), "pause", hdl.Zero(powerCycles-1))
	recent := hdl.Reg(m.Note("Bit 0: it is too soon for another last beat."), "recent", hdl.Zero(arch.PacketCycles-1))

	running := pause.Q.Bit(0).Not()
	jobs.Accept(hdl.Pack(in).Any().Not().Or(in.Pad.And(derive.Not())))
	beats.Accept(in.Text.And(recent.Q.Bit(0).And(beats.Data.Last).Not()))
	does := hdl.Let(m, "does", phase{AAD: in.AAD.And(running), Text: beats.Fire(), Lengths: in.Lengths,
		Pad: in.Pad.And(running), Powers: in.Powers.And(running)})
	issue := hdl.Let(m, "issue", hdl.Pack(does).Any())
	full := hdl.Let(m, "full", left.Q.From(hdl.IndexBits(beatBytes)).Any())
	aadEnds, textEnds := does.AAD, hdl.Let(m, "text_ends", does.Text.And(beats.Data.Last))
	if aad.Q.Width() > width {
		aadEnds = hdl.Let(m, "aad_ends", does.AAD.And(left.Q.Le(left.Q.Lit(beatBytes))))
		aad.When(does.AAD, aad.Q.Shr(width))
	}
	derives := hdl.Let(m, "derives", does.Pad.And(derive).Or(does.Powers))
	lastPower := hdl.Let(m, "last_power", power.Q.Is(lanes-1))

	start, text, pad, powers := idle, idle, idle, idle
	start.AAD, start.Pad = jobs.Data.Derive.Not(), jobs.Data.Derive
	text.Text, pad.Pad, powers.Powers = hdl.True, hdl.True, lastPower.Not()
	tail := pad
	if lanes == 1 {
		tail.Pad, tail.Lengths = hdl.False, hdl.True
	}
	state.When(take, start).When(aadEnds, text).When(textEnds, tail).When(does.Lengths, pad).When(derives, powers).When(does.Pad, idle)
	left.When(take, jobs.Data.AADLength.Extend(length.Width())).When(aadEnds, length).
		When(does.AAD.Or(does.Text), hdl.Mux(full, left.Q.Plus(-beatBytes), hdl.ZeroOf(left.Q)))
	counter.When(take, hdl.Mux(jobs.Data.Derive, counter.Q.Lit(0), counter.Q.Lit(2))).
		When(textEnds, counter.Q.Lit(1)).When(does.Text, counter.Q.Plus(lanes))
	power.When(take, hdl.ZeroOf(power.Q)).When(derives, power.Q.Plus(1))
	restart.When(take, hdl.True).When(issue, hdl.False)
	first.When(take, hdl.True).When(does.Text, hdl.False)
	pause.When(derives.And(does.Pad.Or(lastPower)), hdl.Ones(powerCycles-1)).Next(pause.Q.Shr(1))
	recent.When(textEnds, hdl.Ones(arch.PacketCycles-1)).Next(recent.Q.Shr(1))
	cells.Busy(m, in.AAD.Or(in.Lengths, in.Pad, in.Powers))

	count := hdl.Bits(hdl.CountBits(beatBytes))
	count = hdl.Let(m, "byte_count", hdl.If(keyed.Not(), count.Lit(0)).
		ElseIf(in.Pad, count.Lit(min(2, lanes)*blockBytes)).ElseIf(in.Lengths.Or(in.Powers), count.Lit(blockBytes)).
		ElseIf(full, count.Lit(beatBytes)).Else(left.Q.Low(count.Width())))
	inBits := func(bytes hdl.UInt) hdl.UInt { return bytes.AppendZeros(3).Extend(64).SwapBytes() }
	lengthsDue := hdl.Let(m, "lengths_due", hdl.Pack(in).Eq(hdl.Pack(tail)).And(derive.Not()))
	lengths := hdl.Mux(lengthsDue, hdl.Cat(inBits(length), inBits(aadLength)), hdl.Zero(blockBits))
	return plan{
		slots: hdl.NewFlow(issue, slot{Restart: restart.Q, Text: in.Text, First: first.Q, Last: beats.Data.Last,
			Pad: in.Pad, Derive: derive, Power: power.Q, Index: index, Bytes: count}).OutOf(m, "slot"),
		data: hdl.Out(m, "data", hdl.If(in.Text, beats.Data.Data).ElseIf(in.AAD, aad.Q.Resize(width)).Else(lengths.Extend(width))),
		key:  hdl.NewFlow(hdl.Delay(m, "new_key", take), key).OutOf(m, "key"),
		runs: hdl.NewFlow(does.Text.Or(does.Pad), run{Counter: counter.Q, IV: iv}).OutOf(m, "run"),
	}
}
