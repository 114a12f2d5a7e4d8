package tss

import (
	"fmt"

	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/cells"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
)

// A direction says which side of the cipher is the ciphertext. It starts the names of that direction's modules.
type direction string

const (
	sealing direction = "gcm_encrypt"
	opening direction = "gcm_decrypt"
)

// A task is a job and what its owner wants back.
type task[M any] struct {
	Meta M
	Job  job
}

// results is what comes out of gcm.
type results[M any] struct {
	meta    hdl.Flow[M] // with a packet's first beat; the data holds until the next packet's
	beats   hdl.Flow[arch.Beat]
	tags    hdl.Flow[hdl.UInt]
	derived hdl.Flow[hdl.UInt] // the index of a new key, as its last power of H is being stored
	runs    hdl.Flow[run]      // what AES is given; signals of the cipher, for hdl.Observe
}

// gcm is the cipher, as wide as its beats. It keeps the powers of H for a table of so many keys; the job that
// derives them must come before the key's first packet. An AAD may have any length up to that of its field.
func gcm[M any](parent *hdl.Module, d direction, keys int, tasks hdl.Stream[task[M]], beats hdl.Stream[arch.Beat]) results[M] {
	m := parent.Child("gcm", string(d), "AES-256-GCM at a beat in every cycle. Nothing stalls once it has been scheduled. "+
		"New keys pass through in order with the packets, so each packet meets its own key's powers of H.")
	meta, jobs := hdl.In(m, "meta", tasks.Data.Meta), hdl.Carry(tasks, tasks.Data.Job).Into(m, "job")
	beats = beats.Into(m, "beat")
	width := beats.Data.Data.Width()
	hdl.Require(width >= blockBits && width&(width-1) == 0, "the cipher needs a width that is a power of two from 128 up, not %d", width)
	lanes := width / blockBits

	work := schedule(m, d, lanes, jobs, beats)
	stream := keystream(m, lanes, work.key, work.runs)
	data := delay(m, "data", "gcm_data_delay", hdl.NewFlow(work.slots.Valid, work.data), keystreamCycles).Data
	reading := delay(m, "slots", string(d)+"_slot_delay", work.slots, keystreamCycles-1)
	mixing := cells.Stage(m, "mixing", reading)

	text, blocks := mix(m, d, mixing, data, stream)
	count := mixing.Data.Bytes.Plus(blockBytes - 1).From(hdl.IndexBits(blockBytes))
	power := hdl.FlowWire(m, "power", newPower{Power: mixing.Data.Power, Index: mixing.Data.Index, Value: hdl.Bits(blockBits)})
	derived := hdl.NewFlow(hdl.Let(m, "derived", power.Valid.And(power.Data.Power.Is(lanes-1))), power.Data.Index)
	replaced := hdl.Delay(m.Note("Reading once more leaves none of the old key's powers at the table's outputs."), "replaced", derived.Valid)
	reads := reading.Valid.And(reading.Data.Restart.Or(reading.Data.Derive)).Or(replaced)
	powers := powerTable(m, d, lanes, keys, hdl.NewFlow(reads, reading.Data.Index), power)
	y := ghash(m, hdl.NewFlow(mixing.Valid, batch{First: mixing.Data.Restart, Count: count, Blocks: blocks}), powers)

	hashed := mixing.If(mixing.Data.Pad.Or(mixing.Data.Derive))
	for i := range hashCycles {
		hashed = cells.Stage(m, fmt.Sprint("hashing", i), hashed)
	}
	power.Drive(hdl.NewFlow(hashed.Valid.And(hashed.Data.Derive), newPower{Power: hashed.Data.Power, Index: hashed.Data.Index, Value: y}))

	starts := hdl.Let(m, "starts", mixing.Valid.And(mixing.Data.Text, mixing.Data.First))
	packets := hdl.NewFlow(jobs.Fire().And(jobs.Data.Derive.Not()), meta)
	meta = ring(m, "metas", packets, starts)
	assertOwners(m, packets, beats.Fire(), text.Valid, meta)
	return results[M]{
		meta:    hdl.NewFlow(hdl.Delay(m, "started", starts), meta).OutOf(m, "meta"),
		beats:   text.OutOf(m, "text"),
		tags:    hdl.NewFlow(hashed.Valid.And(hashed.Data.Derive.Not()), reflection(m)(y)).OutOf(m, "tag"),
		derived: derived.OutOf(m, "derived"),
		runs:    work.runs,
	}
}

// mix joins a slot's data and keystream. A cycle later it gives the beat, if the slot is one, and the blocks to hash.
func mix(parent *hdl.Module, d direction, slots hdl.Flow[slot], data, stream hdl.UInt) (text hdl.Flow[arch.Beat], blocks hdl.UInt) {
	m := parent.Child("mix", string(d)+"_mix", "Adds the keystream to a beat, clears the bytes past the end, and picks the blocks to hash.")
	slots, data, stream = slots.Into(m, "slot"), hdl.In(m, "data", data), hdl.In(m, "keystream", stream)
	s, width := slots.Data, data.Width()
	reflect := reflection(m)
	keep := m.Func("keep", "The first bytes of a vector, and zeros above.", func(f *hdl.Module) hdl.UInt {
		return hdl.Arg(f, "whole", data).And(cells.Below(hdl.Arg(f, "bytes", s.Bytes).AppendZeros(3), width))
	})
	elements := m.Func("elements", "Blocks as elements of the field.", func(f *hdl.Module) hdl.UInt {
		return reflect(hdl.Arg(f, "blocks", data))
	})

	// The pad follows the lengths, which are in lane 0 if there are two lanes or more.
	pad := stream.Low(blockBits).AppendZeros(min(blockBits, width-blockBits)).Extend(width)
	added := hdl.Mux(s.Pad, pad, hdl.Zero(width))
	if d == sealing {
		added = hdl.Mux(s.Text, stream, added)
	}
	blocks = hdl.Capture(m, "blocks", slots.Valid, elements.Call(keep.Call(data.Xor(added), s.Bytes)))
	text = hdl.NewFlow(slots.Valid.And(s.Text), arch.Beat{Last: s.Last, Data: keep.Call(data.Xor(stream), s.Bytes)})
	return cells.Stage(m, "text", text).OutOf(m, "text"), hdl.Out(m, "blocks", blocks)
}

// A newPower is H^(Power+1) for the key at Index.
type newPower struct {
	Power, Index, Value hdl.UInt
}

// powerTable gives H to H^lanes for a key, from the cycle after it is named.
func powerTable(parent *hdl.Module, d direction, lanes, keys int, read hdl.Flow[hdl.UInt], write hdl.Flow[newPower]) []hdl.UInt {
	m := parent.Child("powers", string(d)+"_powers", "The powers of each key's H. They would let anyone forge, so reset wipes them.")
	read, write = read.Into(m, "read"), write.Into(m, "write")
	sweep := cells.Sweep(m, "sweep", keys)
	index := hdl.Let(m, "index", hdl.Mux(sweep.Valid, sweep.Data, write.Data.Index))
	value := hdl.Let(m, "value", hdl.Mux(sweep.Valid, hdl.Zero(blockBits), write.Data.Value))
	powers := make([]hdl.UInt, lanes)
	for i := range powers {
		name := fmt.Sprint("h", i+1)
		ram := hdl.NewRAM(m, name+"_table", value, keys, cells.StyleFor(keys))
		ram.Write(sweep.Valid.Or(write.Valid.And(write.Data.Power.Is(i))), index, value)
		powers[i] = hdl.Out(m, name, ram.Read(name, read.Valid, read.Data))
	}
	return powers
}

// ringItems covers all that can be between the schedule and the end of the keystream.
const ringItems = 16

// ring gives the oldest item in the cycle after pop holds. Its user knows that there is one, and room for it.
func ring[T any](m *hdl.Module, name string, in hdl.Flow[T], pop hdl.Bit) T {
	zero := hdl.Zero(hdl.IndexBits(ringItems))
	write, read := hdl.Reg(m, name+"_write", zero), hdl.Reg(m, name+"_read", zero)
	write.When(in.Valid, write.Q.Plus(1))
	read.When(pop, read.Q.Plus(1))
	cells.AssertFits(m, name, ringItems, in.Valid, pop)
	ram := hdl.NewRAM(m, name, in.Data, ringItems, hdl.Distributed)
	ram.Write(in.Valid, write.Q, in.Data)
	return ram.Read(name+"_oldest", pop, read.Q)
}

// delay is a flow so many cycles later.
func delay[T any](parent *hdl.Module, name, kind string, in hdl.Flow[T], cycles int) hdl.Flow[T] {
	hdl.Require(cycles >= 2 && cycles <= ringItems, "a ring of %d cannot delay by %d cycles", ringItems, cycles)
	m := parent.Child(name, kind, "A fixed delay. Only the valid bits move; the items wait in RAM.")
	in = in.Into(m, "in")
	valid := hdl.Reg(m, "valid", hdl.Zero(cycles))
	valid.Next(hdl.Cat(valid.Q.Low(cycles-1), in.Valid))
	cells.Busy(m, valid.Q.Any())
	return hdl.NewFlow(valid.Q.Top(), ring(m, "items", in, valid.Q.Bit(cycles-2))).OutOf(m, "out")
}
