package eth_test

import (
	"slices"
	"testing"

	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hw/abi"
	"github.com/uetnic/uetnic/wire"
)

func TestEveryFramingMatchesTheCodec(t *testing.T) {
	everyFraming(t, func(c *port) {
		lengths := slices.DeleteFunc(c.lengths(), func(n int) bool { return n > 1000 && n < arch.MaxPacketBytes })
		for _, odds := range []float64{0, 0.4} {
			c.departures.Idle, c.sent.Stall, c.received.Idle = odds, odds, odds
			for some := range slices.Chunk(lengths, 100) {
				var want []delivery
				for _, length := range some {
					c.send(length, true)
					want = append(want, c.receiveGood(length))
				}
				c.expectFrames()
				c.expectDeliveries("every length", want...)
				c.expectCounts("every length", counts{"tx_frames": len(want), "rx_frames": len(want)})
			}
		}
	})
}

func TestEveryFramingKeepsPace(t *testing.T) {
	everyFraming(t, func(c *port) {
		if c.p.Width < 512 {
			return // the outer headers of IPv6 take further cycles
		}
		for _, length := range []int{arch.ShortBytes, arch.RequestBytes + 8, arch.RequestBytes + 1024} {
			var want []delivery
			for range 40 {
				c.send(length, true)
				want = append(want, c.receiveGood(length))
			}
			frameBytes := len(c.frames[0])
			c.expectRate(length, frameBytes, c.expectFrames())
			c.expectRate(length, frameBytes, c.expectDeliveries("back to back", want...))
		}
	})
}

func TestOtherFramingsAreRefused(t *testing.T) {
	everyFraming(t, func(c *port) {
		expect := func(what, counter string, frame []byte) {
			before := c.receiveGood(40)
			c.receive(pad(frame), false)
			c.expectDeliveries(what, before, c.receiveGood(40))
			c.expectCounts(what, counts{"rx_frames": 3, counter: 1})
		}
		under := func(change func(*abi.Settings)) []byte {
			own := c.settings
			change(&c.settings)
			f, _ := c.incoming(100)
			c.settings = own
			return must(f.Marshal())
		}
		changed := func(change func(*wire.Frame)) []byte {
			f, _ := c.incoming(100)
			change(f)
			return must(f.Marshal())
		}
		expect("the other IP", "rx_foreign", under(func(s *abi.Settings) { s.IPv6 = !s.IPv6 }))
		expect("a tag, or none", "rx_foreign", under(func(s *abi.Settings) { s.VLAN ^= vlan }))
		expect("another VLAN", "rx_foreign", under(func(s *abi.Settings) { s.VLAN ^= 0x800 }))
		expect("a short broadcast", "rx_foreign", slices.Repeat([]byte{0xff}, 60))
		if !c.settings.IPv6 {
			return
		}
		expect("an extension header", "rx_foreign", changed(func(f *wire.Frame) { f.IPv6.NextHeader = 44 }))
		expect("version 4", "rx_foreign", changed(func(f *wire.Frame) { f.IPv6.Version = 4 }))
		expect("cut short", "rx_malformed", changed(func(*wire.Frame) {})[:150])
		if c.sealed() {
			expect("no SSI", "rx_malformed", changed(func(f *wire.Frame) { f.TSS.SP = false }))
			expect("another SSI", "rx_key_miss", changed(func(f *wire.Frame) { f.TSS.SSI++ }))
		}
		for i := range 16 {
			expect("another address", "rx_foreign", changed(func(f *wire.Frame) { f.IPv6.Dst[i] ^= 1 }))
			if counter := map[abi.Protection]string{abi.ProtectCRC: "rx_bad_crc", abi.ProtectTSS: "rx_bad_icv"}[c.settings.Protection]; counter != "" {
				frame := changed(func(*wire.Frame) {})
				frame[14+4*min(int(c.settings.VLAN), 1)+8+i] ^= 1
				expect("a changed source", counter, frame)
			}
		}
	})
}
