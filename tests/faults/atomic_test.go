package faults

import (
	"math/rand/v2"
	"net/netip"
	"strings"
	"testing"
	"time"

	"github.com/uetnic/uetnic/driver"
	"github.com/uetnic/uetnic/fabric"
	"github.com/uetnic/uetnic/hdlgen"
	"github.com/uetnic/uetnic/host/uet"
	"github.com/uetnic/uetnic/verilator"
	"github.com/uetnic/uetnic/verilator/cosim"
	"github.com/uetnic/uetnic/wire"
)

// unlikeCards joins a default card to a small one without atomics. Package sim builds only like cards.
func unlikeCards(t *testing.T) (b *bench, able, unable *end) {
	small := hdlgen.Config{Width: 128, PDCs: 4, Trackers: 32, PDCWindow: 16, Keys: 8, Regions: 4,
		Endpoints: 4, WorkSlots: 32, Routes: 4, Destinations: 4, Domains: 4}
	s, err := cosim.New(cosim.Config{Seed: seed, Serial: true})
	must(t, err)
	t.Cleanup(func() { must(t, s.Close()) })
	var buses []*cosim.Card
	for _, cfg := range []hdlgen.Config{hdlgen.DefaultConfig(), small} {
		core, err := verilator.Build(t.Context(), cfg, verilator.Options{})
		must(t, err)
		bus, err := s.AddCard(core)
		must(t, err)
		buses = append(buses, bus)
	}
	link, err := s.Connect(buses[0], buses[1], fabric.LinkConfig{})
	must(t, err)
	b = &bench{T: t, sim: s, clock: buses[0]}
	for i, bus := range buses {
		n := byte(i + 1)
		card, err := uet.Open(bus, uet.Config{IP: netip.AddrFrom4([4]byte{10, 0, 0, n}), MAC: [6]byte{2, 5: n},
			Protection: uet.CRC, Rand: rand.NewChaCha8([32]byte{n}), Timing: driver.Timing{LinkGbps: link.AtoB.Gbps()}})
		must(t, err)
		t.Cleanup(func() { must(t, card.Close()) })
		b.open(card, uet.EndpointConfig{})
	}
	b.join(b.ends[0], b.ends[1])
	return b, b.ends[0], b.ends[1]
}

func TestAnUnsupportedAtomicFailsByNameAndIsNeverDowngraded(t *testing.T) {
	b, able, unable := unlikeCards(t)
	var requests []wire.Opcode
	b.sim.Tap(func(_ time.Duration, frame []byte) {
		if f, err := wire.Parse(frame); err != nil {
			t.Error(err)
		} else if request, ok := f.SES.(*wire.StandardRequest); ok {
			requests = append(requests, request.Opcode)
		}
	})
	words := blank(16)
	key := b.register(unable, words, uet.RemoteRead|uet.RemoteWrite).Key()
	expectNamed := func(err error, name string) {
		t.Helper()
		if expectIs(t, name, err, uet.ErrUnsupported); err != nil && !strings.Contains(err.Error(), name) {
			t.Errorf("%q does not name %s", err, name)
		}
	}

	for _, c := range []struct {
		name   string
		from   *end
		typ    uet.AtomicType
		offset uint64
	}{
		{"SUM on FLOAT", able, wire.DatatypeFloat, 0},
		{"SUM on INT16", able, wire.DatatypeInt16, 0},
		{"SUM on INT64", able, uet.Int64, 4},
		{"SUM on UINT64", unable, uet.Uint64, 0},
	} {
		_, err := c.from.Atomic(uet.Atomic{To: c.from.peer, Op: uet.Sum, Type: c.typ, Operand: 1, Key: key, Offset: c.offset})
		expectNamed(err, c.name)
		if err := c.from.Card().QueryAtomic(uet.Sum, c.typ, 0); c.offset == 0 {
			expectNamed(err, c.name)
		} else {
			must(t, err)
		}
	}

	must(t, unable.Card().QueryAtomic(uet.Sum, uet.Uint64, uet.Tagged)) // the host applies those

	b.posted(able.Atomic(uet.Atomic{To: able.peer, Op: uet.Sum, Type: uet.Uint64, Operand: 1, Key: key, Flags: uet.Fetch}))
	err := b.take(able, 1)[0].Err
	expectNamed(err, "SUM on UINT64")
	expectIs(t, "the fetch-add", err, uet.ErrRefused)
	b.expectQuiet()
	expectBytes(t, "the target", words, blank(16))
	if len(requests) != 1 || requests[0] != wire.OpFetchingAtomic {
		t.Errorf("the link carried %v, want only the fetch-add", requests)
	}
	b.deliver(able, unable, pattern(100, 0))
}
