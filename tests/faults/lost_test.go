package faults

import (
	"errors"
	"math"
	"net/netip"
	"strings"
	"testing"
	"time"

	"github.com/uetnic/uetnic/driver"
	"github.com/uetnic/uetnic/host/uet"
	"github.com/uetnic/uetnic/hw/abi"
	"github.com/uetnic/uetnic/sim"
)

// A frailBus can fail as a slot does.
type frailBus struct {
	driver.Bus
	mappings   map[uint64]int
	gone, deaf bool // it reads as all ones; it loses doorbells
	cut        bool // the card has no DMA
	stuck      bool // Unmap fails
}

func (b *frailBus) Read32(offset uint32) uint32 {
	if b.gone {
		return math.MaxUint32
	}
	return b.Bus.Read32(offset)
}

func (b *frailBus) Write32(offset, value uint32) {
	if !b.gone && (!b.deaf || offset < abi.DoorbellsOffset) {
		b.Bus.Write32(offset, value)
	}
}

func (b *frailBus) Map(addr uint64, length int, rights driver.Rights) (uint64, error) {
	if b.cut {
		return addr, nil
	}
	b.mappings[addr] = length
	return b.Bus.Map(addr, length, rights)
}

func (b *frailBus) Unmap(addr uint64, length int) error {
	if b.cut {
		return nil
	}
	err := b.Bus.Unmap(addr, length)
	if delete(b.mappings, addr); b.stuck {
		return errors.New("the IOMMU is stuck")
	}
	return err
}

func (b *frailBus) cutDMA() {
	for addr, length := range b.mappings {
		_ = b.Unmap(addr, length)
	}
	b.cut = true
}

// openFrail opens card A again, and connects an endpoint to itself.
func openFrail(t *testing.T) (*frailBus, *rig, *end) {
	r := newRig(t, sim.Config{Protection: uet.CRC})
	must(t, r.A.Close())
	bus := &frailBus{Bus: r.A.Bus, mappings: map[uint64]int{}}
	card, err := uet.Open(bus, uet.Config{IP: netip.MustParseAddr("10.0.0.9"), MAC: r.A.MAC, Protection: uet.CRC, Timing: impatient})
	must(t, err)
	t.Cleanup(func() { _ = card.Close() })
	r.ends = nil
	e := r.open(card, uet.EndpointConfig{})
	r.connect(e, e)
	r.deliver(e, e, blank(100))
	return bus, r, e
}

func TestALostCardFailsItsPendingWork(t *testing.T) {
	for name, c := range map[string]struct {
		harm   func(*frailBus)
		want   string
		within time.Duration
	}{
		"all ones":  {func(b *frailBus) { b.gone = true }, "all ones", 101 * time.Millisecond},
		"reset":     {func(b *frailBus) { b.Write32(abi.ControlOffset, 1) }, "has been reset", 101 * time.Millisecond},
		"no DMA":    {(*frailBus).cutDMA, "bus master", 1300 * time.Millisecond},
		"doorbells": {func(b *frailBus) { b.deaf = true }, "neither moved nor ended", 1300 * time.Millisecond},
	} {
		t.Run(name, func(t *testing.T) {
			bus, r, e := openFrail(t)
			c.harm(bus)
			start := r.sim.Now()
			r.posted(e.Receive(uet.Receive{Data: blank(kib)}))
			r.posted(e.Send(uet.Send{To: e.peer, Data: blank(kib)}))
			var done [4]uet.Completion
			n, err := e.Wait(done[:], time.Minute)
			must(t, err)
			expect(t, "completions", n, 2)
			expect(t, "mappings at the completions", r.A.Bus.Stats().Mappings, 0)
			_, last := e.Poll(done[2:])
			for _, err := range []error{done[0].Err, done[1].Err, last} {
				if !errors.Is(err, uet.ErrLost) || !strings.Contains(err.Error(), c.want) {
					t.Errorf("got %v, want a lost card and %q", err, c.want)
				}
			}
			if took := r.sim.Now() - start; took > c.within {
				t.Errorf("it took %v, want at most %v", took, c.within)
			}
		})
	}
}

func TestNoBufferIsReturnedWhileALostCardMayReachIt(t *testing.T) {
	bus, r, e := openFrail(t)
	r.posted(e.Receive(uet.Receive{Data: blank(kib)}))
	bus.gone, bus.stuck = true, true
	if n, err := e.Wait(make([]uet.Completion, 1), time.Minute); n != 0 || !errors.Is(err, uet.ErrLost) {
		t.Errorf("got %d completions and %v", n, err)
	}
	if err := e.Card().Close(); err == nil || !strings.Contains(err.Error(), "stuck") {
		t.Errorf("Close gave %v", err)
	}
}

func TestAnIdleCardIsNotLost(t *testing.T) {
	_, r, e := openFrail(t)
	if _, err := e.Wait(make([]uet.Completion, 1), 3*time.Second); !errors.Is(err, uet.ErrDeadline) {
		t.Fatalf("an idle card gave %v", err)
	}
	r.deliver(e, e, blank(100))
}
