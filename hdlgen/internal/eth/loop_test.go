package eth_test

import (
	"slices"
	"testing"

	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hw/abi"
)

// trustSelf stores the key that opens the card's own packets.
func (c *port) trustSelf() {
	key := abi.Key{Key: ownKey.AES, IVMask: ownKey.IVMask, SDI: sdi, AN: 1, Valid: true, Epoch: epoch, Domain: domain, Source: ownIP}
	if c.settings.IPv6 {
		key.Source = [4]byte{1, 2, 3, 4}
	}
	c.store(abi.TableKey, key.Set(c.p.Keys)+2, key)
}

// loop offers a packet for the card itself, and returns what it should deliver.
func (c *port) loop(length int) delivery {
	own, _ := c.addresses()
	d := delivery{packet: string(c.packet(length)), mac: ownMAC, entropy: uint16(c.Rand.Uint32())}
	copy(d.ip[:], own.AsSlice())
	c.departures.Send(values{"to.mac": c.random(6), "to.ip": own.AsSlice(), "to.domain": domain, "entropy": d.entropy, "length": length})
	c.outbound.Send(c.beats([]byte(d.packet))...)
	if c.sealed() {
		c.nonce++
	}
	return d
}

// expectBoth checks that the packets of each side arrived, in order, and returns the cycles in which the loop's did.
func (c *port) expectBoth(looped, fromWire []delivery) (cycles []int) {
	c.t.Helper()
	got, arrived := c.takeDeliveries()
	var own, others []delivery
	for i, d := range got {
		if d.mac == ownMAC {
			own, cycles = append(own, d), append(cycles, arrived[i])
		} else {
			others = append(others, d)
		}
	}
	if !slices.Equal(own, looped) || !slices.Equal(others, fromWire) {
		c.t.Fatalf("%d of %d packets came from the loop and %d of %d from the wire, or one was changed", len(own), len(looped), len(others), len(fromWire))
	}
	return cycles
}

func TestOwnPacketsTurnAroundAmongOthers(t *testing.T) {
	test := func(c *port) {
		c.trustSelf()
		c.sent.Stall, c.received.Idle = 0.2, 0.7
		var looped, fromWire []delivery
		for i := range 150 {
			length := 1 + c.Rand.IntN(300)
			if i%50 == 7 {
				length = arch.MaxPacketBytes
			}
			if looped = append(looped, c.loop(length)); c.Rand.IntN(3) == 0 {
				c.send(1+c.Rand.IntN(300), true)
			}
			fromWire = append(fromWire, c.receiveGood(1+c.Rand.IntN(300)))
		}
		sent := len(c.frames)
		c.expectFrames()
		c.expectBoth(looped, fromWire)
		c.expectCounts("both", counts{"tx_frames": sent, "tx_looped": len(looped), "rx_frames": len(fromWire)})
	}
	everyPort(t, test)
	everyFraming(t, test)
}

func TestLoopKeepsPace(t *testing.T) {
	everyPort(t, func(c *port) {
		c.trustSelf()
		c.settings.LinkRate = 0
		c.apply()
		for _, length := range []int{arch.ShortBytes, arch.RequestBytes + 64, arch.RequestBytes + 512} {
			var want []delivery
			for range 60 { // no slower than their frames would be
				want = append(want, c.loop(length))
			}
			c.expectRate(length, length+70, c.expectDeliveries("back to back", want...))
		}
	})
}

func TestLoopedPacketsNeedTheirKeys(t *testing.T) {
	c := newPort(t, params(512, true), abi.ProtectTSS)
	c.loop(100)
	c.expectDeliveries("without a receive key")
	c.expectCounts("without a receive key", counts{"tx_looped": 1, "rx_key_miss": 1})
	wrong := abi.Key{Key: peerKey.AES, IVMask: ownKey.IVMask, SDI: sdi, AN: 1, Valid: true, Epoch: epoch, Domain: domain, Source: ownIP}
	c.store(abi.TableKey, wrong.Set(c.p.Keys)+2, wrong)
	c.loop(100)
	c.expectDeliveries("under another key")
	c.expectCounts("under another key", counts{"tx_looped": 1, "rx_bad_icv": 1})
	own, _ := c.addresses()
	c.sendTo(own, 100, false)
	c.expectFrames()
	c.expectCounts("without a send key", counts{"tx_no_key": 1})
}

// The wire brings packets as a link of 100 Gb/s can, and then nearly as fast as the port takes them.
func TestBusyWireLosesNothingAndStarvesNobody(t *testing.T) {
	for _, round := range []struct {
		length, packets int
		idle            float64
	}{{8248, 80, 0.22}, {4152, 150, 0.06}, {150, 2000, 0.25}} {
		c := newPort(t, params(512, true), abi.ProtectTSS)
		c.trustSelf()
		c.received.Idle = round.idle
		var looped, fromWire []delivery
		for range round.packets {
			fromWire = append(fromWire, c.receiveGood(round.length))
		}
		c.Step(200)
		for range 20 {
			looped = append(looped, c.loop(arch.MaxPacketBytes))
		}
		cycles := c.expectBoth(looped, fromWire)
		end := c.received.Cycles[len(c.received.Cycles)-1]
		during, _ := slices.BinarySearch(cycles, end)
		span := end - c.received.Cycles[0]
		rate := float64(round.packets*round.length+during*arch.MaxPacketBytes) / float64(span)
		t.Logf("%v: %d packets looped in %d cycles; %.1f bytes a cycle in all", round, during, span, rate)
		if during < 2 || round.idle > 0.2 && rate > 57.5 {
			t.Errorf("%v: %d packets looped while the wire was busy, for %.1f bytes a cycle in all", round, during, rate)
		}
	}
}

func TestOverloadedWireStillLetsTheLoopThrough(t *testing.T) {
	c := newPort(t, params(512, false), abi.ProtectCRC)
	for range 6000 {
		c.receiveGood(4)
	}
	c.Step(1000)
	want := c.loop(100)
	c.Until(3000, "the looped packet", func() bool {
		n := len(c.arrivals.Items)
		return n > 0 && c.arrivals.Items[n-1].Int("length") == 100
	})
	if got, _ := c.takeDeliveries(); !slices.Contains(got, want) {
		t.Error("the looped packet was changed")
	}
}
