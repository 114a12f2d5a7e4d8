//go:build formal

package receiver

import (
	"testing"

	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/cells"
	"github.com/uetnic/uetnic/hdlgen/internal/formal"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
	"github.com/uetnic/uetnic/hdlgen/internal/ses/target"
)

// An admission is the set-up of a proof about one PSN of one PDC, which reset chooses.
type admission struct {
	*hdl.Module
	chosen subject
	own    func(word hdl.UInt) hdl.Bit // the chosen PSN's bit of a word
	step   hdl.UInt
	banks  [2][]hdl.Bit // the chosen PSN's bit of each even and odd word of the rings
}

func (a admission) uint(path string) hdl.UInt { return hdl.Find[hdl.UInt](a.Module, "admit/"+path) }
func (a admission) bit(path string) hdl.Bit   { return a.uint(path).Bit(0) }

// in reports whether a packet is in any of the cycles from first to last.
func (a admission) in(first, last int) hdl.Bit { return a.step.Field(first-1, last-first+1).Any() }

// A choice gives the followed PSN so many free bits, with zeros above them, and says how lemmas read its bit of a word.
// The solver's time depends much on the form of that.
type choice struct {
	psnBits int
	reader  func(top *hdl.Module, bit hdl.UInt) func(word hdl.UInt) hdl.Bit
}

func byShift(_ *hdl.Module, bit hdl.UInt) func(hdl.UInt) hdl.Bit {
	return func(word hdl.UInt) hdl.Bit { return word.At(bit) }
}

func byMask(top *hdl.Module, bit hdl.UInt) func(hdl.UInt) hdl.Bit {
	place := hdl.Let(top, "place", cells.OneHot(bit, wordPSNs))
	return func(word hdl.UInt) hdl.Bit { return word.And(place).Any() }
}

func (a admission) window(pdc hdl.UInt) windowState {
	return hdl.Pick(pdc, hdl.Entries[windowState](a.Module, "admit/window/windows/entries"))
}

func (a admission) docket(pdc hdl.UInt) docket {
	return hdl.Pick(pdc, hdl.Entries[docket](a.Module, "admit/guarantees/dockets/entries"))
}

func (a admission) banked(bank int, pdc, word hdl.UInt) hdl.Bit {
	return hdl.Pick(hdl.Cat(pdc, word.Field(1, ringBits-1)), a.banks[bank])
}

// A holder is what the window keeps about the chosen PSN.
type holder struct {
	gap       hdl.UInt // the words between the head and its own; -1 in the head
	set, full hdl.Bit  // its bit, and that of its word in the state
}

func (a admission) holder() holder {
	state, word := a.window(a.chosen.PDC), a.chosen.PSN.From(wordBits)
	gap := word.Add(state.Front.Word.Not())
	slot, inRing := gap.Low(ringBits), arch.InRange(gap, ringWords)
	banked := hdl.Mux(word.Bit(0), a.banked(1, a.chosen.PDC, word), a.banked(0, a.chosen.PDC, word))
	return holder{gap, hdl.Mux(gap.All(), a.own(state.Front.Head), inRing.And(state.Used.At(slot), banked)), inRing.And(state.Full.At(slot))}
}

// follows reports whether the audit follows the chosen PSN, in step with the tables: a packet writes them in cycles 4 and 5.
func (a admission) follows(name string) hdl.Bit {
	s := hdl.Find[subject](a.Module, "admit/"+name+"_q")
	a.Lemma(s.Followed.Not().Or(s.PDC.Eq(a.chosen.PDC).And(s.PSN.Eq(a.chosen.PSN))), "only the chosen PSN is followed")
	return hdl.Mux(a.in(6, 7), a.bit("next_"+name+".followed"), s.Followed).And(a.in(5, 5).Not())
}

// newAdmission has any packets, from a register as lookup gives them, and any verdicts, stores and credits.
func newAdmission(top *hdl.Module, c choice) admission {
	p := proofParams(2)
	shape := located{Index: arch.Index(p.PDCs), Start: hdl.Bits(32), Life: hdl.Bits(16), Code: hdl.Bits(8), Packet: packetShape(p)}
	admit(top, p, admitInputs{ackBytes: freeSettings(top).AckBytes, located: hdl.InputFlow(top, "located", shape).Stage(top, "arriving"),
		verdict: hdl.Input(top, "verdict", target.VerdictShape(p)), stores: hdl.InputFlow(top, "store", arch.StoreShape()),
		credits: hdl.InputFlow(top, "credit", p.CreditShape()), served: hdl.Input(top, "served", hdl.Bit{})})
	for _, finding := range []string{"watch/sighting_o", "watch/watcher_o", "inboxes/vacancy_o", "use_once/spent_o", "slots/free_o", "gaps/news_o"} {
		hdl.Cut(top, "admit/"+finding)
	}
	hdl.Tamper(top, "admit/audit_goes_on", formal.StuckAt(0))

	a := admission{Module: top, chosen: hdl.Chosen(top, "chosen", hdl.ZeroOf(subject{PDC: shape.Index, PSN: hdl.Bits(c.psnBits)}))}
	a.chosen.PSN = a.chosen.PSN.Extend(32)
	a.step, a.own = a.uint("packet_step_q"), c.reader(top, a.chosen.PSN.Low(wordBits))
	for i, name := range []string{"even", "odd"} {
		for _, word := range hdl.Entries[hdl.UInt](top, "admit/window/"+name+"_words") {
			a.banks[i] = append(a.banks[i], a.own(word))
		}
	}
	a.pipelineLemmas()
	return a
}

// pipelineLemmas say that what a packet has read is what the tables hold.
func (a admission) pipelineLemmas() {
	paced := a.uint("window/windows/sweep_q").Eq(a.uint("guarantees/dockets/sweep_q")).And(
		a.uint("window/held_step_q").Eq(a.step.Low(4)), a.uint("guarantees/held_step_q").Eq(a.step.Low(5)),
		same(a.bit("window/windows/reading_valid_q"), a.in(1, 1)), same(a.bit("guarantees/dockets/reading_valid_q"), a.in(1, 1)),
		same(a.bit("window/loading_valid_q"), a.in(5, 5)), a.bit("window/updates_q").Not().Or(a.in(5, 5)))
	a.Lemma(paced.And(spaced(a.step)), "the tables work in step")

	v := hdl.Find[visit](a.Module, "admit/visit")
	a.Lemma(a.in(1, 2).Not().Or(same(a.uint("window/held_q"), hdl.Pack(v)).And(same(a.uint("guarantees/held_q"), hdl.Pack(v)))), "a visit is held")
	a.Lemma(a.in(1, 2).Not().Or(hdl.Find[located](a.Module, "admit/located_i").Packet.consistent().And(
		v.Known.Not().Or(a.uint("window/windows/sweep_q").Top()))), "what was so of a packet as it came stays so")
	word := v.PSN.From(wordBits)
	read := func(pdc, word hdl.UInt) hdl.Bit {
		return same(a.own(a.uint("window/even_q")), a.banked(0, pdc, word.Plus(1))).And(same(a.own(a.uint("window/odd_q")), a.banked(1, pdc, word)))
	}
	a.Lemma(a.in(2, 2).And(v.Known).Not().Or(read(v.Index, word)), "a visit has its word")
	a.Lemma(a.in(2, 2).And(v.Known).Not().Or(a.uint("window/windows/state_q").Eq(hdl.Pack(a.window(v.Index))).And(
		a.uint("guarantees/dockets/state_q").Eq(hdl.Pack(a.docket(v.Index))), a.uint("window/windows/entry_q").Eq(v.Index),
		a.uint("guarantees/dockets/entry_q").Eq(v.Index), a.uint("guarantees/claimed_base_q").Eq(v.Clear.Plus(1)))), "a visit has its entries")
	a.Lemma(a.in(5, 5).And(a.bit("window/loading_q.moves")).Not().Or(read(a.uint("candidate_q.located.index"), a.uint("window/loading_q.state.front.word"))),
		"a head that moves has its word")
}

// admissionProof proves claims with the lemmas about one of the subjects, and leaves the assertions about the other alone.
func admissionProof(c choice, lemmas func(a admission), ignored string, claims ...formal.Claim) formal.Proof {
	return formal.Proof{
		Build:  func(top *hdl.Module) { lemmas(newAdmission(top, c)) },
		Method: formal.Induction(5),
		Assume: []string{"admit: packets came too close together", "classified inconsistently", "being cleared"},
		Ignore: []string{ignored, "admit/slots", "admit/inboxes", "admit/watch", "admit/use_once", "admit/gaps", "behind the sweep"},
		Claims: claims,
		Depth:  20,
	}
}

func TestProofAPSNIsDeliveredAtMostOnce(t *testing.T) {
	formal.Prove(t, admissionProof(choice{32, byShift}, func(a admission) {
		a.Assume(same(a.bit("audits_delivery"), a.uint("candidate_q.located.index").Eq(a.chosen.PDC).And(
			a.uint("candidate_q.located.packet.envelope.psn").Eq(a.chosen.PSN))), "the audit turns to the chosen PSN")
		h := a.holder()
		behind := h.gap.All().Not().And(h.gap.From(h.gap.Width() - 3).Ge(hdl.Const(3, 3)))
		a.Lemma(a.follows("delivered").Not().Or(h.set, behind), "a PSN that was marked has its bit, or lies behind the window")
	}, "that was not received",
		formal.Claim{
			Assertion: "a PSN was delivered twice",
			Covers:    []string{"a copy comes from behind the window", "a copy comes for the window's last PSN"},
			Bugs:      []formal.Bug{bug("a word of the ring loses its other bits", "admit/window/survey_q.used", 0)},
		},
		formal.Claim{
			Assertion: "acted on without being marked",
			Covers:    []string{"a numbered packet is acted on"},
			Bugs:      []formal.Bug{bug("a duplicate is executed", "admit/judge/fate_q.acts", 1)},
		}))
}

func TestProofNoPSNIsAcknowledgedUnlessReceived(t *testing.T) {
	formal.Prove(t, admissionProof(choice{wordBits + ringBits, byMask}, func(a admission) {
		here := a.uint("candidate_q.located.index").Eq(a.chosen.PDC)
		a.Assume(same(a.bit("audits_acks"), here).And(a.uint("audited_psn").Eq(hdl.Mux(here, a.chosen.PSN, a.uint("candidate_q.located.start").Plus(-1)))),
			"the audit turns to the chosen PSN")
		h, idle := a.holder(), a.follows("missing").Not()
		limit := h.gap.Lit(auditedPSNs / wordPSNs)
		a.Lemma(idle.Or(h.gap.All(), h.gap.Lt(limit)), "the window has not passed a missing PSN")
		a.Lemma(idle.Or(h.set.Or(h.full).Not()), "a missing PSN has no bit")
		above := a.chosen.PSN.From(wordBits).Sub(a.docket(a.chosen.PDC).Base.From(wordBits))
		a.Lemma(idle.Or(above.Le(limit).And(h.gap.All().Or(h.gap.Le(above)))), "the docket's base lies between the start and the head")
	}, "delivered twice",
		formal.Claim{
			Assertion: "an ACK covers a PSN that was not received",
			Covers:    []string{"an ACK covers all below a missing PSN", "a stored response holds an ACK back"},
			Bugs:      []formal.Bug{bug("a head with a hole counts as full", "admit/window/survey_q.fills_head", 1)},
		},
		formal.Claim{
			Assertion: "a SACK bitmap has a PSN that was not received",
			Covers:    []string{"a SACK bitmap has a hole where two words meet"},
			Bugs:      []formal.Bug{bug("bits of an earlier life stay in the ring", "admit/window/survey_q.used", 1)},
		},
		formal.Claim{
			Assertion: "an ACK names a PSN that was not received",
			Covers:    []string{"a resend is turned away"},
			Bugs:      []formal.Bug{bug("all outside the window counts as a duplicate", "admit/window/survey_q.stale", 1)},
		}))
}
