package tss

import (
	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
	"github.com/uetnic/uetnic/wire"
)

// The state in this file serves only assertions, so synthesis sees none of it.

// assertOwners follows one beat through the cipher, which must let it out beside its own job's meta.
func assertOwners[M any](m *hdl.Module, taken hdl.Flow[M], enters, leaves hdl.Bit, out M) {
	owner := hdl.Capture(m, "owner", taken.Valid, taken.Data)
	age := hdl.Reg(m.Note("Where the beat is that an assertion follows."), "followed", hdl.Zero(Latency))
	follows := hdl.Let(m, "follows", enters.And(age.Q.Any().Not(), hdl.Any(m, "picked", hdl.True)))
	age.Next(hdl.Cat(age.Q.Low(Latency-1), follows))
	wanted := hdl.Capture(m, "followed_owner", follows, owner)
	m.Assert(age.Q.Top().Not().Or(leaves.And(hdl.Pack(out).Eq(hdl.Pack(wanted)))), "a beat left the cipher under another packet's name")
	m.Cover(age.Q.Top().And(hdl.Pack(owner).Ne(hdl.Pack(wanted))), "a beat leaves with another packet behind it")
}

// tscOf is the last bytes of a TSS header of either length: its epoch and counter.
func tscOf(m *hdl.Module, name string, header hdl.UInt) hdl.UInt {
	return hdl.Mux(hdl.Parse[wire.TSS](m, name, header).Flag("SP"), header.From(8*LongHeaderBytes-tscBits), header.Field(8*HeaderBytes-tscBits, tscBits))
}

// counterOf is the counter of an epoch and counter as they are on the wire.
func counterOf(tsc hdl.UInt) hdl.UInt { return tsc.SwapBytes().Low(counterBits) }

// assertNonces says that no counter leaves twice, and that each packet is encrypted under the nonce that its header shows.
func assertNonces[M any](m *hdl.Module, tasks hdl.Flow[task[Header[M]]], mask hdl.UInt, out results[Header[M]]) {
	sent := hdl.Let(m, "sent", out.meta.Valid.And(out.meta.Data.Keyed))
	own := hdl.Let(m, "sent_counter", level{Some: hdl.True, Counter: counterOf(tscOf(m, "sent_header", out.meta.Data.TSS))})
	last := hdl.Reg(m, "last_sent", hdl.ZeroOf(own)).When(sent, own).Q
	m.Assert(sent.Not().Or(own.above(last)), "a sealed packet's counter did not rise")
	m.Cover(sent.And(last.Some, own.Counter.All()), "the last nonce follows another")

	packet := hdl.Capture(m, "sealing", tasks.Valid, tasks.Data.Job.Derive.Not())
	wanted := hdl.Capture(m, "masked_tsc", tasks.Valid, tscOf(m, "taken_header", tasks.Data.Meta.TSS).Xor(mask.From(ivBits-tscBits)))
	encrypts := hdl.Let(m, "encrypts", hdl.Observe(m, out.runs.Valid).And(packet))
	m.Assert(encrypts.Not().Or(hdl.Observe(m, out.runs.Data.IV.From(ivBits-tscBits)).Eq(wanted)), "the cipher's nonce is not the header's")
	m.Cover(encrypts.And(wanted.Any()), "a packet is encrypted")
}

// assertLimit counts down one domain's limit from each store. A request meets the key that was stored before its cycle.
func assertLimit(m *hdl.Module, domains int, stores hdl.Flow[hdl.UInt], limit hdl.UInt, requests hdl.Flow[hdl.UInt], sealed hdl.Bit) {
	domain := hdl.Chosen(m, "audited", hdl.ZeroOf(arch.Index(domains)))
	stored, asks := stores.Valid.And(stores.Data.Eq(domain)), requests.Data.Eq(domain)
	counts := hdl.Reg(m.Note("The last request is for the audited domain's present key."), "counts", hdl.False).
		When(stored, hdl.False).When(requests.Valid, asks).Q
	left := hdl.Reg(m, "unspent", hdl.ZeroOf(limit))
	left.When(stored, limit).When(sealed.And(counts), left.Q.Plus(-1))
	entitled := hdl.Capture(m, "entitled", requests.Valid, asks.Not().Or(left.Q.Any()))
	m.Assert(sealed.Not().Or(entitled), "a key sealed more than its limit")
	m.Cover(sealed.And(counts, left.Q.Is(1)), "a key seals its last packet")
}

// A witness is a packet and its time.
type witness struct {
	Packet sighting
	Shift  hdl.UInt `doc:"The setting of the period's length."`
	Period hdl.UInt `doc:"Its number."`
}

// assertHorizon follows one accepted packet, until its key is renewed or the period's length is changed.
func assertHorizon(m *hdl.Module, clock Clock, packets hdl.Flow[sighting], stale hdl.Flow[hdl.Bit], accepted hdl.Bit, renewed hdl.Flow[hdl.UInt]) {
	now := hdl.Capture(m, "arrived", packets.Valid, witness{packets.Data, clock.Period, clock.Now.From(shortestPeriodBits).ShrBy(clock.Period).Extend(arch.TimeBits)})
	known := hdl.Reg(m, "witnessed", hdl.False)
	picked := hdl.Let(m, "witnesses", hdl.Delay(m, "judged", stale.Valid).And(accepted, hdl.Any(m, "picked", known.Q.Not())))
	then := hdl.Capture(m, "witness", picked, now)
	known.When(picked, hdl.True).When(renewed.Valid.And(renewed.Data.Eq(then.Packet.Index)).Or(clock.Period.Ne(then.Shift)), hdl.False)

	replay := hdl.Let(m, "replay", stale.Valid.And(known.Q, now.Packet.Index.Eq(then.Packet.Index), now.Packet.Counter.Le(then.Packet.Counter)))
	late := hdl.Let(m, "late", now.Period.Ge(then.Period.Plus(2)))
	m.Assert(replay.And(late).Not().Or(stale.Data), "a replay was fresh two periods later")
	m.Cover(replay.And(late), "a replay comes late")
	m.Cover(replay.And(now.Period.Ne(then.Period), stale.Data.Not()), "a packet that was overtaken is fresh in the next period")
}
