package eth_test

import (
	"net/netip"
	"testing"

	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hw/abi"
	"github.com/uetnic/uetnic/wire"
)

func TestFramesMatchTheCodec(t *testing.T) {
	everyPort(t, func(c *port) {
		c.settings.UDPPort = 49150
		c.apply()
		for _, odds := range [][2]float64{{0, 0}, {0.8, 0.4}} {
			c.departures.Idle, c.sent.Stall = odds[0], odds[1]
			for _, length := range c.lengths() {
				c.send(length, true)
			}
			c.expectFrames()
			c.expectCounts("every length", counts{"tx_frames": len(c.lengths())})
		}
	})
}

// A header whose words add up to xFFFF needs its carry folded in twice.
func TestHeaderChecksumAroundEveryCarry(t *testing.T) {
	c := newPort(t, params(512, false), abi.ProtectNone)
	for _, dscp := range []int{wire.DSCPTrimmable<<2 | wire.ECNCapable, dscpResend<<2 | wire.ECNCapable, wire.DSCPControl << 2} {
		const length = 100
		others := 0x4500 + dscp + 28 + length + 0x4000 + 0x4011 + 0xc0a8 + 0xfec9 + 0xffff
		for i := range 200 {
			low := 0xffff - others + i%10 - 5
			c.sendTo(netip.AddrFrom4([4]byte{0xff, 0xff, byte(low >> 8), byte(low)}), length, true)
		}
	}
	c.expectFrames()
}

func TestLongStallsLeaveNoGapAndLittleQueued(t *testing.T) {
	everyPort(t, func(c *port) {
		for range 6 {
			c.send(arch.MaxPacketBytes, true)
			c.send(1+c.Rand.IntN(100), true)
		}
		for c.outbound.Waiting() > 0 {
			c.sent.Stall = 1
			c.Step(c.Rand.IntN(80))
			if held := len(c.outbound.Cycles) - len(c.sent.Cycles); held > 44 {
				c.t.Fatalf("the port holds %d beats", held)
			}
			c.sent.Stall = 0
			c.Step(1 + c.Rand.IntN(60))
		}
		c.expectFrames()
	})
}

func TestTransmitRateAndLatency(t *testing.T) {
	everyPort(t, func(c *port) {
		const packets = 40
		start := c.Cycle
		c.send(arch.MaxPacketBytes, true)
		c.sent.Await(1, 100)
		c.expectLatency("first beat in to first beat out", c.sent.Cycles[0]-start, 9, 27)
		c.expectFrames()
		for _, length := range []int{16, arch.ShortBytes, arch.RequestBytes + 8, arch.RequestBytes + 64, arch.MaxPacketBytes} {
			for range packets {
				c.send(length, true)
			}
			frameBytes := len(c.frames[0])
			c.expectRate(length, frameBytes, c.expectFrames())
		}
	})
}

func TestRateHoldsWhenDeparturesComeAsLateAsTheyMay(t *testing.T) {
	everyPort(t, func(c *port) {
		const length = arch.RequestBytes + 64
		for range 40 {
			c.send(length, true)
			c.Until(100, "the packet to be taken", func() bool { return c.departures.Waiting()+c.outbound.Waiting() == 0 })
		}
		frameBytes := len(c.frames[0])
		c.expectRate(length, frameBytes, c.expectFrames())
	})
}

func TestResetForgetsPacketsOnTheirWay(t *testing.T) {
	everyPort(t, func(c *port) {
		c.sent.Stall = 1
		c.send(100, true)
		c.Step(50)
		c.receiveGood(2000)
		c.Until(200, "the frame", func() bool { return c.received.Waiting() == 0 })
		c.Step(1)
		c.restart(c.settings.Protection)
		c.send(90, true)
		c.expectDeliveries("after reset", c.receiveGood(90))
		c.expectFrames()
	})
}

// expectLatency checks the cycles through the 512-bit port.
func (c *port) expectLatency(what string, got, plain, sealed int) {
	c.t.Helper()
	want := plain
	if c.sealed() {
		want = sealed
	}
	if c.p.Width == 512 && got != want {
		c.t.Errorf("%s takes %d cycles, want %d", what, got, want)
	}
}

// expectRate checks that packets took no longer than their frames' beats, their own with those that protection
// adds, or arch.PacketCycles, whichever is most.
func (c *port) expectRate(length, frameBytes int, cycles []int) {
	c.t.Helper()
	beats := func(n int) int { return (n + c.p.BeatBytes() - 1) / c.p.BeatBytes() }
	each, n := max(arch.PacketCycles, beats(frameBytes), beats(length)+2), len(cycles)-1
	if span := cycles[n] - cycles[0]; span > n*each {
		c.t.Errorf("%d packets of %d bytes took %d cycles, want at most %d each", n, length, span, each)
	}
}

func TestPacketsWithoutAKeyAreDropped(t *testing.T) {
	c := newPort(t, params(512, true), abi.ProtectTSS)
	c.sent.Stall = 0.3
	for i := range 60 {
		c.send(1+c.Rand.IntN(300), i%3 == 0)
	}
	c.expectFrames()
	c.expectCounts("a domain without a key", counts{"tx_frames": 20, "tx_no_key": 40})
}

func TestPortWithoutACipherIsSilentUnderTSS(t *testing.T) {
	c := newPort(t, params(512, false), abi.ProtectTSS)
	c.send(200, false)
	c.receiveGood(200)
	c.expectFrames()
	c.expectDeliveries("sealed")
	c.expectCounts("sealed", counts{"tx_no_key": 1, "rx_frames": 1, "rx_key_miss": 1})
	if len(c.misses.Items) > 0 {
		t.Errorf("it asked for the keys %x", c.misses.Items)
	}
}

func TestChangingProtectionUnderLoadHangsNothing(t *testing.T) {
	for _, width := range widths {
		c := newPort(t, params(width, true), abi.ProtectTSS)
		c.trustSelf()
		const packets = 600
		sent := map[delivery]bool{}
		for range packets {
			c.settings.Protection = abi.Protection(c.Rand.IntN(2)) // CRC or TSS
			c.send(1+c.Rand.IntN(400), true)
			sent[c.loop(1+c.Rand.IntN(400))] = true
			sent[c.receiveGood(1+c.Rand.IntN(400))] = true
		}
		c.received.Idle, c.sent.Stall, c.frames = 0.5, 0.2, nil
		for c.received.Waiting() > 0 {
			c.settings.Protection = abi.Protection(c.Rand.IntN(2))
			c.apply()
			c.Step(1 + c.Rand.IntN(120))
		}
		if frames, _ := c.takeFrames(); len(frames) != packets {
			t.Errorf("%d frames were sent, want %d", len(frames), packets)
		}
		for _, a := range c.arrivals.Items {
			a["from.domain"] = domain // it has no meaning in those that came with a CRC
		}
		got, _ := c.takeDeliveries()
		for _, d := range got {
			if !sent[d] {
				t.Fatalf("%#v was never sent", d)
			}
		}
		c.settings.Protection = abi.ProtectCRC
		c.apply()
		c.settle()
		c.expectDeliveries("looped afterwards", c.loop(100))
		c.send(100, true)
		c.expectDeliveries("afterwards", c.receiveGood(100))
		c.expectFrames()
	}
}
