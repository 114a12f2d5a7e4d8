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

// earlyStore is what the register block promises the tables.
const earlyStore = "a key was stored before the table was ready"

func buildSeal(top *hdl.Module) {
	p := small(512)
	Seal(top, p, hdl.InputFlow(top, "store", arch.StoreShape()), hdl.Zero(8),
		hdl.InputStream(top, "request", SealRequest[hdl.Bit]{Domain: arch.Index(p.Domains), Length: hdl.Bits(arch.LengthBits), Outer: hdl.Bits(8 * LongOuterBytes)}),
		hdl.InputStream(top, "beat", p.BeatShape()))
	seal := block{top, "seal/"}
	pipe := pipelineOf(seal, p)
	pipe.loadingLemmas()
	pipe.metaLemmas()
	nonceLemmas(seal)
	limitLemmas(seal)
	top.Cover(seal.bit("ration/claim_valid_i").And(seal.bit("ration/claim_i.keyed").Not(), seal.bit("last_sent_q.some"), seal.bit("counts_q")),
		"a packet finds its key freed")
}

// twoStores fixes all timing: one domain is stored twice, with any entries, amid packets of one beat.
func twoStores(top *hdl.Module) {
	cycle := hdl.Reg(top, "cycle", hdl.Zero(7))
	cycle.Next(cycle.Q.Plus(1))
	hdl.Tamper(top, "seal/store_valid_i", func(*hdl.Module, hdl.UInt) hdl.UInt { return cycle.Q.Is(40).Or(cycle.Q.Is(80)).UInt(1) })
	for _, input := range []struct {
		name  string
		value int
	}{{"store_i.table", int(abi.TableDomain)}, {"store_i.index", 0}, {"request_valid_i", 1}, {"request_i", 0}, {"beat_valid_i", 1}, {"beat_i.last", 1}, {"beat_i.data", 0}} {
		hdl.Tamper(top, "seal/"+input.name, formal.StuckAt(input.value))
	}
}

// nonceLemmas say that the counters rise from the one that left last, through the cipher, to the next to be given.
func nonceLemmas(seal block) {
	m, ration, gcm := seal.Module, seal.in("ration"), seal.in("gcm")
	s, write, read := gcm.in("schedule"), gcm.num("metas_write_q"), gcm.num("metas_read_q")
	// raise is the highest counter so far, once a header has followed it.
	raise := func(name string, below level, present hdl.Bit, h Header[hdl.Bit]) level {
		own := level{Some: hdl.True, Counter: counterOf(tscOf(m, name, h.TSS))}
		m.Lemma(implies(present.And(h.Keyed), own.above(below)), "the counter rises at "+name)
		return hdl.Mux(present.And(h.Keyed), own, below)
	}
	left := raise("exit", hdl.Find[level](m, "seal/last_sent_q"), gcm.bit("started_q"), hdl.Find[Header[hdl.Bit]](m, gcm.path+"metas_oldest_q"))
	// Each address of the ring gets a note of the highest counter before its header.
	headers := hdl.Entries[Header[hdl.Bit]](m, gcm.path+"metas")
	taken, notes := hdl.Find[Header[hdl.Bit]](m, gcm.path+"meta_i"), make([]level, len(headers))
	enters := gcm.bit("job_valid_i").And(gcm.bit("job_ready_o"), gcm.bit("job_i.derive").Not())
	newest := hdl.Reg(m, "newest", hdl.ZeroOf(left)).When(enters.And(taken.Keyed), level{hdl.True, counterOf(tscOf(m, "taken", taken.TSS))})
	highest := newest.Q
	for i := range notes {
		notes[i] = hdl.Mux(write.Is(i), highest, hdl.Capture(m, fmt.Sprint("note_", i), write.Is(i), highest))
	}
	for i, h := range headers {
		name, waits := fmt.Sprint("address_", i), write.Lit(i).Sub(read).Lt(write.Sub(read))
		m.Lemma(implies(waits, same(raise(name, notes[i], waits, h), notes[(i+1)%len(notes)])).And(implies(read.Is(i), same(left, notes[i]))), "the notes agree at "+name)
	}
	next, started := ration.num("counter_q"), ration.bit("started_q")
	m.Lemma(implies(highest.Some, started.And(next.Gt(highest.Counter.Extend(next.Width())))).And(started.Or(next.Top())), "the next counter is above all")
	m.Lemma(implies(s.num("phase_q").Any(), same(seal.bit("sealing_q"), s.bit("derive_q").Not()).
		And(s.bit("derive_q").Or(s.num("iv_q").From(ivBits-tscBits).Eq(seal.num("masked_tsc_q"))))), "the schedule holds the header's nonce")
}

// limitLemmas say that the audited domain's count is its allowance, or is about to become it.
func limitLemmas(seal block) {
	m, ration, keys := seal.Module, seal.in("ration"), seal.in("keys")
	domain, unspent, limit, sweep := seal.num("audited_q"), seal.num("unspent_q"), ration.num("limit_q"), ration.num("sweep_q")
	allowance := hdl.Pick(domain, hdl.Entries[hdl.UInt](m, ration.path+"allowances"))
	looking, derive, audited := keys.bit("comparing_q").Or(keys.bit("offered_q")), keys.bit("derive_q"), keys.num("set_q").Eq(domain)
	renewing := keys.bit("fresh_valid_q").And(keys.num("fresh_q").Eq(domain)).Or(looking.And(derive, audited))
	m.Lemma(sweep.Eq(keys.num("sweep_q")).And(implies(keys.bit("rinsing_q"), limit.Or(unspent).Is(0))), "reset leaves no allowance")
	m.Lemma(implies(domain.Extend(sweep.Width()).Lt(sweep), unspent.Eq(hdl.Mux(renewing, limit, allowance))), "the allowance is what is unspent")
	m.Lemma(implies(looking.And(derive.Not()), same(seal.bit("counts_q"), audited.And(renewing.Not())).
		And(same(seal.bit("entitled_q"), audited.Not().Or(allowance.Any())))), "a request meets the allowance that it found")
}

func TestProofNoncesNeverRepeat(t *testing.T) {
	formal.Prove(t, formal.Proof{
		Build:  buildSeal,
		Method: formal.Induction(1),
		Assume: []string{earlyStore},
		Ignore: []string{misnamedBeat},
		Narrow: twoStores,
		Depth:  120,
		Claims: []formal.Claim{{
			Assertion: "a sealed packet's counter did not rise",
			Covers:    []string{"the last nonce follows another"},
			Bugs: []formal.Bug{
				{Name: "the counter wraps", Signal: "seal/ration/counter_q", Change: func(_ *hdl.Module, sound hdl.UInt) hdl.UInt {
					return sound.Low(counterBits).Extend(sound.Width())
				}},
				{Name: "every domain restarts the counter", Signal: "seal/ration/started_q", Change: formal.StuckAt(0)},
			},
		}, {
			Assertion: "the cipher's nonce is not the header's",
			Covers:    []string{"a packet is encrypted"},
			Bugs: []formal.Bug{{Name: "the IV loses a bit", Signal: "seal/gcm/schedule/iv_q", Change: func(_ *hdl.Module, sound hdl.UInt) hdl.UInt {
				return sound.Low(ivBits - 1).Extend(ivBits)
			}}},
		}, {
			Assertion: "a key sealed more than its limit",
			Covers:    []string{"a key seals its last packet", "a packet finds its key freed"},
			Bugs: []formal.Bug{
				{Name: "packets cost nothing", Signal: "seal/ration/used", Change: formal.StuckAt(0)},
				{Name: "freeing a key does nothing", Signal: "seal/keys/store_valid_i", Change: func(m *hdl.Module, sound hdl.UInt) hdl.UInt {
					return sound.And(hdl.Find[hdl.UInt](m, "keys/entry_i.valid"))
				}},
				{Name: "an even limit allows one more", Signal: "seal/ration/limit_q", Change: func(_ *hdl.Module, sound hdl.UInt) hdl.UInt { return sound.Or(sound.Lit(1)) }},
			},
		}},
	})
}
