package receiver_test

import (
	"testing"

	"github.com/uetnic/uetnic/hdlgen/internal/hdltest"
	"github.com/uetnic/uetnic/hw/abi"
	"github.com/uetnic/uetnic/wire"
)

// A demand is what the granter hears of a packet.
type demand struct {
	pdc, remote     uint16
	target          uint32
	request, urgent bool
	mac, ip         uint64
}

func (r *rig) hear(v hdltest.Values) {
	r.demands = append(r.demands, demand{uint16(v.Int("pdc") + 1), uint16(v.Int("from.remote")), uint32(v.Int("target")),
		v.Bool("request"), v.Bool("urgent"), v.Uint("from.peer.mac"), v.Uint("from.peer.ip")})
}

func (f flow) demand(target uint32, request, urgent bool) demand {
	addresses := hdltest.Values{"mac": macOf(f.host), "ip": ipOf(f.host)}
	return demand{f.remote, f.local, target, request, urgent, addresses.Uint("mac"), addresses.Uint("ip")}
}

// demanded checks the demands since the last call.
func (r *rig) demanded(want ...demand) {
	r.t.Helper()
	r.equal("the demands", r.demands, want)
	r.demands = nil
}

func TestCCHeadersComeBeforeEverySESForm(t *testing.T) {
	for _, width := range []int{128, 512} {
		r := newRig(t, small(width), abi.ProtectCRC)
		r.ask(peer.write(0, smallHeader, wanting(1)), placement{payloadsOf(pid), 16 + 20, 8})
		r.ask(peer.write(1, mediumHeader, wanting(2)), placement{regionAddress, 16 + 32, 8})
		r.ask(peer.write(2, wanting(3)), placement{regionAddress + 16, 16 + 44, 8})
		r.equal("an atomic", r.ask(peer.write(3, fetchAdd, wanting(4)), placement{}).action, "atomic fetches")
		f := r.home(peer.in(abi.ModeROD), 0)
		r.ask(f.data(0, ar, wanting(5)), placement{readAddress, 16 + 20, mtu})
		r.counted(map[string]int{"pdcs_accepted": 1, "requests_received": 5})

		r.demands = nil
		for _, p := range []packet{peer.write(4), peer.write(4, smallHeader), peer.write(4, mediumHeader), f.data(1)} {
			r.ignore(p.with(wanting(6), func(p *packet) { p.payload, p.cut = 0, 1 }))
		}
		r.counted(map[string]int{"rx_unsupported": 4})
		r.demanded()
	}
}

func TestTheLongestRendezvousIsServedInBothForms(t *testing.T) {
	r := newRig(t, small(128), abi.ProtectCRC)
	r.settings.MTU = 3
	r.enable()
	r.store(abi.TableEndpoint, pid, &abi.Endpoint{Valid: true, JobID: job, EventsLog2: 2, UnitsLog2: 9, Payloads: payloadsOf(pid)})
	rendezvous := func(p *packet) {
		h := p.header()
		h.Opcode, h.BufferOffset, h.RequestLength = wire.OpRendezvousSend, 0, 1<<20
		p.extension, p.payload = &wire.RendezvousExtension{EagerLength: abi.MaxMTU}, abi.MaxMTU
	}
	const carried = 24 + abi.MaxMTU
	r.ask(peer.write(0, rendezvous), placement{payloadsOf(pid), 12 + 44, carried})
	r.ask(peer.write(1, rendezvous, wanting(1)), placement{payloadsOf(pid) + uint64(64*unitsOf(carried)), 16 + 44, carried})
}

func TestOnlyItsOwnersWholePacketsSpeakForAPDC(t *testing.T) {
	r := newRig(t, small(128), abi.ProtectTSS)
	opening := peer
	opening.start = r.nack(peer.write(0, wanting(9)), wire.NackNewStartPSN, 0)
	r.demanded()
	theirs := opening
	theirs.remote = r.ask(opening.write(0, wanting(10)), placement{regionAddress, 16 + 44, 8}).to.pdc
	r.demanded(theirs.demand(10, false, false))

	stranger := func(p *packet) { p.host++ }
	ours := r.home(peer, 0)
	for f, p := range map[flow]packet{theirs: theirs.write(1, wanting(11)), ours: ours.data(0, wanting(11))} {
		r.nack(p.with(trimmed), wire.NackTrimmed, f.remote)
		r.nack(p.with(trimmed, func(p *packet) { p.cut = 4 }), wire.NackTrimmed, f.remote)
		r.run(p.with(stranger), p.with(func(p *packet) { p.bad = true }), f.creditRequest(12).with(trimmed))
		r.demanded()

		r.nack(p.with(spilt), wire.NackNoPktBuffer, f.remote)
		r.run(p, p)
		r.run(p.with(retx))
		r.ignore(f.creditRequest(0xabcdef))
		r.run(f.creditRequest(13).with(spilt))
		calm := f.demand(11, false, false)
		r.demanded(calm, calm, calm, f.demand(11, false, true), f.demand(0xabcdef, true, false), f.demand(13, true, false))
	}
	r.equal("requests counted", *r.counts["credit_requests_received"], 4)

	r.nack(theirs.creditRequest(14).with(stranger), wire.NackPDCHdrMismatch, 0)
	r.nack(ours.creditRequest(14).with(stranger), wire.NackInvDPDCID, 0)
	r.nack(r.home(peer.in(abi.ModeRUDI), 1).creditRequest(14), wire.NackInvDPDCID, 0)
	r.demanded()
}

func TestLapsesKeepTheirPlaceAmongDemands(t *testing.T) {
	r := newRig(t, small(128), abi.ProtectCRC)
	old, renewed := flow{host: 1, local: 1}, flow{host: 2, local: 2, remote: 8}
	for delay := range 24 {
		old = r.home(old, 0)
		r.run()
		r.demands, r.wants.Cycles, r.lapses.Cycles = nil, nil, nil
		r.send(old.creditRequest(1), renewed.creditRequest(2), old.creditRequest(1), renewed.creditRequest(2))
		r.Step(delay)
		r.homings.Send(homingOf(renewed, true))
		r.run()
		for i, d := range r.demands {
			r.equal("whether a demand follows the lapse", r.wants.Cycles[i] > r.lapses.Cycles[0], d.target == 2)
		}
	}

	f := r.open(peer)
	r.lapses.Items = nil
	r.send(f.close(1))
	for range 60 {
		r.homings.Send(homingOf(renewed, false))
	}
	r.run()
	lapsed := map[int]int{}
	for _, v := range r.lapses.Items {
		lapsed[v.Int("")+1]++
	}
	r.equal("the lapses of a Close among Homings", lapsed, map[int]int{int(f.remote): 1, 8: 60})
}

func TestACoreWithoutRCCCServesNoneOfIt(t *testing.T) {
	p := small(128)
	p.RCCC = false
	r := newRig(t, p, abi.ProtectCRC)
	f := r.open(peer)
	for _, p := range []packet{f.write(1, wanting(1)), f.in(abi.ModeROD).write(1, wanting(1)), f.creditRequest(1), f.control(wire.CtlCredit, 0, 0, 256)} {
		r.ignore(p)
	}
	r.ignore(f.write(1, wanting(1), trimmed))
	r.counted(map[string]int{"pdcs_accepted": 1, "requests_received": 1, "rx_unsupported": 4, "rx_trimmed": 1})
}
