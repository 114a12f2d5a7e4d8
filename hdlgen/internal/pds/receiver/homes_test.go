package receiver_test

import (
	"testing"

	"github.com/uetnic/uetnic/hw/abi"
	"github.com/uetnic/uetnic/wire"
)

func TestReadDataNeedsItsHoming(t *testing.T) {
	r := newRig(t, small(128), abi.ProtectTSS)
	theirs, f := r.open(peer), r.home(peer, 0)
	for _, p := range []packet{
		theirs.data(1), f.write(0), f.close(0), f.in(abi.ModeROD).data(0),
		f.data(0, func(p *packet) { p.host++ }), f.data(0, func(p *packet) { p.domain-- }),
		f.data(0, func(p *packet) { p.request().Syn = true }), f.data(0, func(p *packet) { p.request().DPDCID-- }),
	} {
		r.nack(p, wire.NackInvDPDCID, 0)
	}
	r.counted(map[string]int{"pdcs_accepted": 1, "requests_received": 1, "rx_bad_pdc": 8})

	// None of these is the PDC's first packet.
	r.nack(f.data(0, trimmed), wire.NackTrimmed, f.remote)
	r.ignore(f.data(1024, trimmed))
	r.nack(f.data(0, spilt), wire.NackNoPktBuffer, f.remote)
	f.local++
	first := r.one(f.data(1))
	r.equal("the first data", []any{first.placement, first.opens, first.action, first.ack.due}, []any{dataPlacementOf(1), true, "writes delivers", false})
	r.equal("the ACK of stray data", r.ask(f.data(0, unasked, ar), placement{}).ack,
		ack{due: true, bare: true, homeward: true, covered: f.psn(2), rcvdBytes: 9, sack: 0x7f})
	r.ask(f.data(1, retx), placement{})
	r.ignore(f.clear(2))
	r.covers(f, 2)
	r.counted(map[string]int{"requests_received": 1, "rx_stray_responses": 1, "rx_duplicates": 1, "rx_trimmed": 2, "rx_no_buffer": 1})

	r.homings.Send(homingOf(f, false))
	r.nack(f.data(2), wire.NackInvDPDCID, 0)
	r.nack(f.probe(), wire.NackInvDPDCID, 0)
}

func TestRUDIDataHasNoWindow(t *testing.T) {
	r := newRig(t, small(128), abi.ProtectCRC)
	f, windowed := r.home(peer.in(abi.ModeRUDI), 0), r.home(peer, 1)
	for _, opens := range []bool{true, false} {
		r.equal("the ruling", r.one(f.data(2)), ruling{placement: placement{readAddress + 2*mtu, 8 + 20, mtu}, opens: opens,
			action: "writes delivers", to: envelope{host: 7, entropy: 0xc002, mode: abi.ModeRUDI, pdc: 8, psn: 7<<16 | 2}})
	}
	r.ignore(f.data(2, unasked))
	r.ignore(f.data(2, func(p *packet) { p.host++ }))
	r.ignore(f.data(2, func(p *packet) { p.pds.(*wire.RUDI).PktID += 8 << 16 }))
	r.ignore(windowed.in(abi.ModeRUDI).data(2))
	r.nack(f.in(abi.ModeRUD).data(2), wire.NackInvDPDCID, 0)
	r.nack(f.probe(), wire.NackInvDPDCID, 0)
	r.counted(map[string]int{"requests_received": 2, "rx_stray_responses": 4, "rx_bad_pdc": 2})
}

func TestNoHomingIsLostToAPacketUnderWay(t *testing.T) {
	r := newRig(t, small(128), abi.ProtectCRC)
	for delay := range 16 {
		for homings := 1; homings <= 2; homings++ {
			old := r.home(flow{local: 1, start: 5000}, 0)
			r.send(old.data(0), old.data(1))
			r.Step(delay)
			renewed := old
			renewed.start = 1 << 20
			for range homings {
				r.homings.Send(homingOf(renewed, true))
			}
			r.run()
			r.ask(renewed.data(0, ar), dataPlacementOf(0))
			r.covers(renewed, 1)
		}
	}
}
