package receiver_test

import (
	"testing"

	"github.com/uetnic/uetnic/hdlgen/internal/hdltest"
	"github.com/uetnic/uetnic/hw/abi"
	"github.com/uetnic/uetnic/wire"
)

func TestResponsesAreKeptUntilCleared(t *testing.T) {
	r := newRig(t, small(128), abi.ProtectCRC)
	f := r.open(peer)
	refusal := r.ask(f.write(1, badKey), placement{})
	r.equal("a refusal", []any{refusal.gapFree, refusal.ack}, []any{f.psn(2),
		ack{due: true, stores: true, code: wire.RCBadMKey, covered: f.psn(1), holding: true, rcvdBytes: 1, sack: 0x7f}})
	r.run(f.writes(2, 15)...)
	r.equal("a fetch is kept", r.ask(f.write(15, fetchAdd), placement{}).ack.stores, true)
	r.nack(f.write(16, fetchAdd), wire.NackNoGtdDelAvail, 1)
	for n, want := range map[int]bool{0: false, 1: true, 2: false, 15: true} {
		again := r.ask(f.write(n, fetchAdd, retx), placement{})
		r.equal("a duplicate's action, and whether it replays", []any{again.action, again.ack.replays}, []any{"", want})
	}

	for _, n := range []int{17, -5, 1 << 31, 1} { // too far, backward, half way round, and short of the refusal
		r.ignore(f.clear(n))
	}
	r.covers(f, 1)
	uncovered := r.ask(f.clear(2), placement{})
	r.equal("a Clear's ACK", []any{uncovered.to.psn, uncovered.ack.bare, uncovered.ack.covered}, []any{f.psn(1), true, f.psn(15)})
	r.ignore(f.clear(2))
	r.run(f.writes(16, 40)...)
	a := r.ask(f.write(40, part(0, 2), deferrable, f.clearing(25)), placement{}).ack
	r.equal("a deferral that its own CLEAR_PSN makes room for", []any{a.stores, a.covered}, []any{true, f.psn(40)})
	r.ignore(f.clear(41))
	r.equal("holding after the last Clear", r.one(f.probe()).ack.holding, false)
}

func TestLaterPacketsAreRefusedOnlyInOrder(t *testing.T) {
	r := newRig(t, small(128), abi.ProtectCRC)
	f := r.open(peer)
	r.ignore(f.write(2, part(1, 2), badKey, ar))
	r.equal("a later read", r.ask(f.write(4, part(1, 2), read, badKey), placement{}).ack.code, wire.RCBadMKey)
	r.equal("the first packet", r.ask(f.write(1, part(0, 2), badKey), placement{}).ack.code, wire.RCBadMKey)
	r.equal("the second, in order", r.ask(f.write(2, part(1, 2), badKey), placement{}).ack.code, wire.RCBadMKey)
	r.counted(map[string]int{"pdcs_accepted": 1, "requests_received": 1, "requests_refused": 3, "rx_out_of_order": 1})
}

func TestReadsTakeResponseSlots(t *testing.T) {
	r := newRig(t, small(128), abi.ProtectCRC)
	f := r.open(peer)
	rulings, nacks := r.run(f.writes(1, 6, read)...)
	r.equal("the fourth and fifth reads", []any{rulings[3].action, rulings[4], nacks},
		[]any{"reads", ruling{}, []nack{{code: wire.NackNoResource, to: r.envelopeOf(f.write(5), 1)}}})
	loose := r.one(f.write(0, read, rudi))
	r.equal("a RUDI read, and whether it has an answer", []any{loose.action, loose.ack.due}, []any{"reads", false})
	r.served.Send(hdltest.Values{})
	r.equal("a duplicate", r.one(f.write(1, read, retx)).action, "")
	r.equal("the fifth again", r.one(f.write(5, read, retx)).action, "reads")
	r.nack(f.write(6, read), wire.NackNoResource, 1)
}

func TestUseOnceRegionServesOneMessage(t *testing.T) {
	r := newAgingRig(t, abi.ProtectCRC)
	twin := peer
	twin.local++
	f, twin := r.open(peer), r.open(twin)
	codes := func(packets ...packet) (list []wire.ReturnCode) {
		rulings, _ := r.run(packets...)
		for _, g := range rulings {
			if (g.length == 0) != (g.ack.code != 0) {
				t.Errorf("%+v is neither written nor refused", g)
			}
			list = append(list, g.ack.code)
		}
		return list
	}
	r.nack(twin.write(1, once, spilt), wire.NackNoPktBuffer, 2)
	r.equal("codes", codes(f.write(2, part(1, 2), once), twin.write(1, part(0, 2), once), f.write(3, once), f.write(1, part(0, 2), once)),
		[]wire.ReturnCode{0, wire.RCBadMKey, wire.RCBadMKey, 0})
	for range 4 { // until a PDC has the same index and PSNs
		r.run(f.close(4))
		if f = r.open(peer); f.remote == 1 {
			break
		}
	}
	r.equal("a later life", []any{f.remote, codes(f.write(1, once))}, []any{uint16(1), []wire.ReturnCode{wire.RCBadMKey}})
	r.register(onceKey, pid)
	r.equal("codes under a new edition", codes(f.write(2, once), f.write(3, once)), []wire.ReturnCode{0, wire.RCBadMKey})
}
