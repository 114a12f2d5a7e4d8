package cms

import (
	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
)

// priceFraction is the bits of a cycle in a payload times a ByteTime.
const priceFraction = 16

// The cycles after the start of a turn in which the bucket takes its steps.
const (
	offerCycle = iota + 2
	costCycle
	_
	chargeCycle
)

// rateInputs are what the scheduler's neighbours see of it, and the ByteTime by which it prices a packet.
type rateInputs struct {
	now      hdl.UInt
	stored   hdl.Flow[hdl.UInt] // a destination
	entry    hdl.Record
	turns    hdl.Flow[Candidate]
	offer    Offer
	granted  hdl.Bit
	cost     Cost
	byteTime hdl.UInt
}

// assertRate follows one destination, from when a store to it has taken effect until the next, with an exact token bucket.
// The bucket holds Burst cycles and fills with time, a packet takes its price out, and none may be granted while a whole cycle is owed.
// So in any interval, the packets before the last cost less than its length, Burst and one cycle.
func assertRate(m *hdl.Module, in rateInputs) {
	cleared, loading := hdl.Find[hdl.UInt](m, "contexts/sweep_q").Top(), hdl.Find[hdl.Bit](m, "configure_valid_q")
	begins := hdl.Let(m, "bucket_begins", in.stored.Valid.And(cleared, hdl.Any(m, "bucket_follows", in.entry.Get("ByteTime").Any())))
	owner := hdl.Capture(m, "bucket_owner", begins, in.stored.Data)
	byteTime, burst := hdl.Capture(m, "bucket_byte_time", begins, in.entry.Get("ByteTime")), hdl.Capture(m, "bucket_burst", begins, in.entry.Get("Burst"))
	following, waited := hdl.Reg(m, "bucket_following", hdl.False), hdl.Reg(m, "bucket_waited", hdl.False)
	waits := waited.Q.And(loading)
	// A store that comes while another is loading replaces it.
	ends := hdl.Let(m, "bucket_ends", begins.Or(in.stored.Valid.And(following.Q, waits.Or(in.stored.Data.Eq(owner)))))
	following.When(ends, begins)
	waited.Next(begins.Or(waits))

	steps := hdl.Reg(m.Note("Bit n: one of the destination's turns began n+1 cycles ago, and still counts."), "bucket_steps", hdl.Zero(chargeCycle))
	after := func(cycles int) hdl.Bit { return steps.Q.Bit(cycles - 1) }
	turns := in.turns.Valid.And(following.Q, waits.Not(), in.turns.Data.Destination.Eq(owner.Extend(in.turns.Data.Destination.Width())))
	sends := hdl.Let(m, "bucket_sends", after(offerCycle).And(in.granted, in.offer.Free.Not()))
	steps.Next(hdl.Only(ends.Not(), hdl.Cat(steps.Q.Field(offerCycle, chargeCycle-offerCycle-1), sends, steps.Q.Low(offerCycle-1), turns)))

	empty := hdl.Reg(m.Note("The bucket holds the time since this one, which has 16 bits of fraction."), "bucket_empty", hdl.Zero(arch.TimeBits+priceFraction))
	brim := hdl.Cat(hdl.False, in.now).Sub(burst.Extend(arch.TimeBits + 1))
	// The product is written as the scheduler's is, so that a solver sees one multiplier where there are two.
	price := hdl.Capture(m, "bucket_price", after(costCycle), in.cost.Payload.Mul(in.byteTime))
	empty.When(ends, empty.Q.Lit(0)).
		When(sends.And(brim.Top().Not()), hdl.Max(empty.Q, brim.Low(arch.TimeBits).AppendZeros(priceFraction))).
		When(after(chargeCycle), empty.Q.Add(price.Extend(empty.Q.Width())))

	m.Assert(sends.Not().Or(in.now.Ge(empty.Q.From(priceFraction))), "a destination exceeded its rate")
	m.Assert(after(costCycle).Not().Or(in.byteTime.Eq(byteTime)), "a packet was priced by another rate than the stored one")
	m.Assert(after(costCycle).Not().Or(in.now.Ge(hdl.Capture(m, "bucket_time", sends, in.now))), "the time went back")
	m.Assert(in.now.From(burst.Width()).All().Not(), "the time is about to wrap")
}
