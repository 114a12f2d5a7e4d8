package responder

import (
	"encoding/binary"
	"fmt"
	"testing"

	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
	"github.com/uetnic/uetnic/hw/abi"
	"github.com/uetnic/uetnic/wire"
)

func (r *rig) oneIn(n int) bool { return r.Rand.IntN(n) == 0 }

// anyPacket is a packet on a peer's PDC that causes nothing, with random numbers in it.
func (r *rig) anyPacket(pdc int) packet {
	x := r.Rand
	k := packet{
		origin: origin{known: true, marked: r.oneIn(2), retx: r.oneIn(2), pdc: pdc, domain: x.IntN(r.p.Domains), waited: x.IntN(3 << 20),
			mode: abi.Mode(x.IntN(2)), mac: x.Uint64() >> 16, entropy: uint16(x.Uint32()), peerPDC: uint16(x.Uint32()), psn: x.Uint32()},
		small: r.oneIn(2), wide: r.oneIn(2), code: wire.ReturnCode(2 + x.IntN(62)), watcher: x.IntN(r.p.Endpoints), endpoint: x.IntN(r.p.Endpoints),
		length: x.IntN(1 << x.IntN(10)), life: uint16(x.Uint32()), job: x.Uint32() >> 8, start: x.Uint32(), rcvd: x.Uint32() >> 8,
		address: x.Uint64() >> 1, sack: x.Uint64(), old: x.Uint64(),
		header: abi.Event{MatchBits: x.Uint64(), HeaderData: x.Uint64(), BufferOffset: x.Uint64(), Initiator: x.Uint32(), RequestLength: x.Uint32(),
			MessageID: uint16(x.Uint32()), Opcode: uint8(x.IntN(64)), First: r.oneIn(2), Last: r.oneIn(2), HasData: r.oneIn(2)},
	}
	binary.BigEndian.PutUint64(k.ip[:], x.Uint64())
	binary.BigEndian.PutUint64(k.ip[8:], x.Uint64())
	k.gapFree = k.psn + 500 - x.Uint32N(1000)
	k.covered = k.gapFree - x.Uint32N(17)
	if !k.wide {
		k.old >>= 32
	}
	return k
}

// randomPacket is a packet of any kind that admission lets through.
func (r *rig) randomPacket(pdc int) packet {
	k := r.anyPacket(pdc)
	k.due, k.holding, k.tells, k.opens = !r.oneIn(3), r.oneIn(3), r.oneIn(3), r.oneIn(40)
	fails := r.oneIn(30)
	switch r.Rand.IntN(14) {
	case 0:
		k.writes, k.posts, k.failed = true, r.oneIn(2), fails
	case 1:
		k.carries, k.posts, k.failed = true, true, fails
	case 2:
		k.defers, k.posts, k.stores, k.due = true, true, true, true
	case 3:
		k.refused, k.stores, k.due = true, true, true
	case 4:
		k.reads = true
	case 5:
		k.atomic, k.failed = r.p.Atomics, r.p.Atomics && fails
	case 6:
		k.atomic, k.fetches, k.failed, k.stores, k.due = r.p.Atomics, r.p.Atomics, r.p.Atomics && r.oneIn(4), r.p.Atomics, true
	case 7:
		_, k.replays = r.guaranteed[[2]int{pdc, int(k.psn % 16)}]
		k.due, k.tells = true, false
	case 8:
		k.bare, k.probe, k.due = true, r.oneIn(2), true
	case 9:
		k.mode = abi.Mode(r.Rand.IntN(3))
		k.delivers, k.writes, k.homeward, k.bare, k.tells, k.due = true, !r.oneIn(4), true, true, false, k.due && k.mode != abi.ModeRUDI
		k.failed = k.writes && r.oneIn(4)
	case 10:
		k.mode, k.known, k.tells, k.due, k.refused = abi.ModeRUDI, false, false, true, r.oneIn(4)
		k.writes, k.failed = !k.refused, !k.refused && r.oneIn(4)
	case 11:
		k.mode, k.known, k.tells, k.due, k.reads = abi.ModeRUDI, false, false, false, true
	case 12:
		k.mode, k.known, k.tells, k.due, k.carries, k.posts, k.failed = abi.ModeUUD, false, false, false, true, true, r.oneIn(4)
	case 13:
		k.dead, k.posts, k.reads, k.atomic, k.delivers, k.stores = true, true, true, true, true, true
		k.mode = abi.Mode(r.Rand.IntN(4))
	}
	return k
}

func TestRandomPacketsMatchTheModel(t *testing.T) {
	for _, p := range []arch.Params{params(512, true), params(128, false)} {
		t.Run(fmt.Sprint(p.Width), func(t *testing.T) {
			r := newRig(t, p)
			for round := range 8 {
				r.randomRound(1000)
				r.open(round%p.Endpoints, abi.Endpoint{Valid: round%3 != 0, EventsLog2: uint8(15 - 4*(round%4)), Events: r.Rand.Uint64() >> 7 << 6})
			}
			r.count("answers_dropped", 0)
		})
	}
}

// randomRound sends n packets under random stalls, with NACKs and the ends of PDCs among them.
func (r *rig) randomRound(n int) {
	for _, stall := range []*float64{&r.atomics.Stall, &r.outcomes.Idle, &r.notes.Stall, &r.duties.Stall, &r.placed.Idle} {
		*stall = []float64{0, 0.5, 0.97}[r.Rand.IntN(3)]
	}
	r.answers.Stall, r.loads.Stall, r.loaded.Idle, r.leaving.Stall, r.beats.Stall = r.Rand.Float64()/4, 0.5, 0.5, r.Rand.Float64()/2, r.Rand.Float64()/2

	type end struct{ pdc, kept, duties int }
	var ends []end
	over, reads := map[int]bool{}, len(r.want.duties)
	r.duties.OnItem = func(d values) {
		if !d.Bool("ends") {
			reads++
			return
		}
		if e := ends[0]; d.Int("pdc") != e.pdc || *r.settled < e.kept || reads < e.duties {
			r.t.Fatalf("PDC %d ended after %d packets and %d reads, want %+v", d.Int("pdc"), *r.settled, reads, e)
		}
		over[ends[0].pdc], r.broken[ends[0].pdc], ends = false, false, ends[1:]
	}
	for goal := r.keptAll + n; r.keptAll < goal; r.Step(1) {
		switch pdc := r.Rand.IntN(r.p.PDCs); {
		case r.oneIn(30) && r.nacks.Waiting() == 0:
			o, code, probe, payload := r.anyPacket(pdc).origin, wire.NackCode(1+r.Rand.IntN(0x17)), r.oneIn(4), r.Rand.Uint32()
			o.mode, o.known = abi.Mode(r.Rand.IntN(3)), r.oneIn(2)
			r.nacks.Send(o.into(values{"code": code, "probe": probe, "payload": payload}, "to."))
			r.want.nacks = append(r.want.nacks, o.nack(code, probe, payload))
		case r.p.RCCC && r.oneIn(30) && r.grants.Waiting() == 0:
			r.grant()
		case over[pdc] || r.placed.Waiting() > 20:
		case r.oneIn(40):
			over[pdc], ends = true, append(ends, end{pdc, r.keptAll, len(r.want.duties)})
			r.ended.Send(values{"": pdc})
		default:
			r.send(r.randomPacket(pdc))
		}
		if r.Cycle > 2_000_000 {
			r.t.Fatal("the responder is stuck")
		}
	}
	r.finish()
	if len(ends) > 0 {
		r.t.Errorf("these PDCs never ended: %+v", ends)
	}
}

func TestEverySizeElaborates(t *testing.T) {
	for _, p := range []arch.Params{arch.Default(), params(2048, true), params(2048, false), params(128, true)} {
		if _, err := hdl.Elaborate("bench", "top", "", func(top *hdl.Module) { generate(top, p) }); err != nil {
			t.Errorf("%+v: %v", p, err)
		}
	}
}
