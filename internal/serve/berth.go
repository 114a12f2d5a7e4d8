package serve

import (
	"slices"
	"sync/atomic"

	"github.com/uetnic/uetnic/fabric"
	"github.com/uetnic/uetnic/hw/abi"
	"github.com/uetnic/uetnic/internal/bay"
	"github.com/uetnic/uetnic/verilator/cosim"
)

// A berth is the place of one card.
type berth struct {
	unplugged atomic.Bool
	claim     atomic.Pointer[Slot] // the latest

	// The others are the rack's goroutine's.
	bay     bay.Bay
	sw      *cosim.Switch
	port    *fabric.Port
	powered *Slot // whose card is in the bay
	silent  bool
	offered uint64 // bytes that its cards have sent, whatever the link did with them
	tally
}

// learning is the address with which a port of the switch learns.
var learning [6]byte

func (r *Rack) assemble(core *cosim.Core) error {
	for range max(r.cfg.Planes, 1) {
		sw, err := r.sim.AddSwitch(fabric.SwitchConfig{})
		for i := 0; err == nil && i < r.cfg.Cards; i++ {
			err = r.addBerth(core, sw)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (r *Rack) addBerth(core *cosim.Core, sw *cosim.Switch) error {
	card, err := r.sim.AddCard(core)
	if err != nil {
		return err
	}
	b := &berth{sw: sw}
	if b.port, err = sw.Attach(card, learning, fabric.LinkConfig{}); err != nil {
		return err
	}
	b.port.Up.Filter = func(f *fabric.Frame) fabric.Verdict {
		b.offered += uint64(len(f.Bytes))
		return b.gate(f, b.powered != nil && b.powered.txOff.Load(), &b.traffic.SentBytes)
	}
	b.port.Down.Filter = func(f *fabric.Frame) fabric.Verdict {
		return b.gate(f, b.powered == nil || b.powered.rxOff.Load(), &b.traffic.ReceivedBytes)
	}
	if r.cfg.Count {
		b.traffic.Counters = map[string]uint64{}
		for _, counter := range abi.Counters() {
			b.traffic.Counters[counter.Name] = 0
		}
	}
	if b.bay, err = bay.Of(card); err != nil {
		return err
	}
	r.berths = append(r.berths, b)
	return b.port.Down.SetFaults(r.cfg.Faults)
}

// gate counts a frame, or drops it: while the link or the port is off, or the card has power only for its counters' sake.
func (b *berth) gate(f *fabric.Frame, off bool, bytes *uint64) fabric.Verdict {
	if off || b.silent || b.unplugged.Load() || b.powered != nil && b.powered.Err() != nil {
		return fabric.Verdict{Drop: true}
	}
	*bytes += uint64(len(f.Bytes))
	return fabric.Verdict{}
}

// power ejects a card whose claim has ended, once its counters have been read, and inserts one for a new claim.
func (b *berth) power() {
	claim := b.claim.Load() // first: an older one has ended by then
	if s := b.powered; s != nil {
		if err := b.bay.Err(); err != nil {
			s.end(err)
		} else if s.Err() == nil {
			return
		} else if b.readCounters(); b.unread > 0 {
			return
		}
		_ = b.bay.Eject() // only a wave could fail
		b.sw.Forget(b.port)
		b.powered, b.used, b.unread = nil, false, 0
	}
	if claim == nil || claim.Err() != nil {
		return
	}
	if err := b.bay.Insert(dma{claim}); err != nil {
		claim.end(err)
		return
	}
	b.powered = claim
	b.traffic.Claims++
}

// powerDown ejects every card, after all claims have ended. A core that leaves a read unanswered faults, which ends the wait.
func (r *Rack) powerDown() error {
	for {
		for _, b := range r.berths {
			b.power()
		}
		if !slices.ContainsFunc(r.berths, func(b *berth) bool { return b.powered != nil }) {
			return nil
		}
		if err := r.sim.Sleep(stride); err != nil {
			return err
		}
	}
}
