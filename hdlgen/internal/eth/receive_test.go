package eth_test

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"slices"
	"testing"

	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hw/abi"
	"github.com/uetnic/uetnic/wire"
)

// Offsets in a frame.
const (
	sourceMACAt, etherTypeAt = 6, 12
	ipAt, ipLengthAt         = 14, 16
	ipChecksumAt, sourceIPAt = 24, 26
	udpAt, udpLengthAt       = 34, 38
	udpChecksumAt, packetAt  = 40, 42
)

// set16 changes a field of a frame, and mends the IP checksum.
func set16(frame []byte, at, v int) []byte {
	binary.BigEndian.PutUint16(frame[at:], uint16(v))
	binary.BigEndian.PutUint16(frame[ipChecksumAt:], 0)
	sum := 0
	for word := range slices.Chunk(frame[ipAt:udpAt], 2) {
		sum += int(binary.BigEndian.Uint16(word))
	}
	binary.BigEndian.PutUint16(frame[ipChecksumAt:], ^uint16(sum%0xffff))
	return frame
}

func TestPacketsOfEveryLengthArrive(t *testing.T) {
	everyPort(t, func(c *port) {
		for _, round := range []struct {
			idle  float64
			extra int // the most bytes after the IP packet
		}{{0, 0}, {0.4, 0}, {0.1, 5}, {0.2, 3 * c.p.BeatBytes()}} {
			c.received.Idle = round.idle
			for lengths := range slices.Chunk(c.lengths(), 100) {
				var want []delivery
				for _, length := range lengths {
					f, d := c.incoming(length)
					f.Padding = c.random(c.Rand.IntN(round.extra + 1))
					c.receive(pad(must(f.Marshal())), false)
					want = append(want, d)
				}
				c.expectDeliveries(fmt.Sprint(round), want...)
				c.expectCounts(fmt.Sprint(round), counts{"rx_frames": len(want)})
			}
		}
	})
}

func TestReceiveRateAndLatency(t *testing.T) {
	everyPort(t, func(c *port) {
		start := c.Cycle
		c.expectLatency("a frame of two beats", c.expectDeliveries("alone", c.receiveGood(arch.RequestBytes))[0]-start, 13, 30)
		for _, length := range []int{16, arch.ShortBytes, arch.RequestBytes + 8, arch.RequestBytes + 64, arch.MaxPacketBytes} {
			var want []delivery
			for range 40 {
				want = append(want, c.receiveGood(length))
			}
			f, _ := c.incoming(length)
			c.expectRate(length, len(pad(must(f.Marshal()))), c.expectDeliveries("back to back", want...))
		}
	})
}

func TestNoProtectedBitCanBeFlipped(t *testing.T) {
	everyPort(t, func(c *port) {
		f, d := c.incoming(70)
		whole := must(f.Marshal())
		for at := range whole {
			var want []delivery
			refused := 0
			for bit := range 8 {
				frame, changed := slices.Clone(whole), d
				frame[at] ^= 1 << bit
				c.receive(frame, false)
				unguarded := c.settings.Protection == abi.ProtectNone
				switch {
				case at >= sourceMACAt && at < etherTypeAt:
					changed.mac = [6]byte(frame[sourceMACAt:])
				case at >= udpChecksumAt && at < packetAt:
				case unguarded && at >= udpAt && at < udpAt+2:
					changed.entropy = binary.BigEndian.Uint16(frame[udpAt:])
				case unguarded && at >= packetAt:
					changed.packet = string(frame[packetAt:])
				default:
					refused++
					continue
				}
				want = append(want, changed)
			}
			c.expectDeliveries(fmt.Sprint("byte ", at), append(want, c.receiveGood(30))...)
			if counted := c.refusals(); counted != refused {
				c.t.Fatalf("byte %d: %d frames were refused and %d counted", at, refused, counted)
			}
		}
	})
}

// refusals is the sum of the counters of refused frames, which it clears.
func (c *port) refusals() (sum int) {
	for name, n := range c.counters {
		if name != "rx_frames" {
			sum += *n
		}
		*n = 0
	}
	return sum
}

func TestEachRefusalHasItsCounter(t *testing.T) {
	everyPort(t, func(c *port) {
		type frame = []byte
		good := func(length int) frame {
			f, _ := c.incoming(length)
			return must(f.Marshal())
		}
		field := func(at, v int) frame { return set16(good(200), at, v) }
		lengths := func(ip int) frame { return set16(field(ipLengthAt, ip), udpLengthAt, ip-20) }
		flipped := func(at int) frame {
			b := good(200)
			b[at] ^= 4
			return b
		}
		empty, own := len(good(1))-1-ipAt, c.settings.Protection
		c.settings.Protection = abi.ProtectTSS
		if own == abi.ProtectTSS {
			c.settings.Protection = abi.ProtectCRC
		}
		otherKind := good(200)
		c.settings.Protection = own

		cases := map[string]map[string]frame{
			"rx_foreign": {
				"another MAC": flipped(5), "broadcast": slices.Concat(bytes.Repeat([]byte{0xff}, 6), good(200)[6:]),
				"ARP": field(etherTypeAt, 0x0806), "a VLAN tag": field(etherTypeAt, 0x8100),
				"version 6": field(ipAt, 0x6520), "options": field(ipAt, 0x4620),
				"a first fragment": field(20, 0x2000), "a later fragment": field(20, 1), "TCP": field(22, 0x4006),
				"another address": field(32, 1), "another port": field(36, 4791),
			},
			"rx_malformed": {
				"a bad header checksum": flipped(ipChecksumAt), "lengths that differ": flipped(udpLengthAt + 1),
				"no packet": lengths(empty), "less than the headers": lengths(empty - 1), "an IP length of 0": lengths(0),
				"a length that wraps": lengths(1<<14 + empty + 200), "the greatest IP length": lengths(0xffff),
				"a packet too long": good(arch.MaxPacketBytes + 1), "the other protection": otherKind,
				"one byte short": good(200)[:ipAt+empty+199], "many beats short": good(4000)[:300],
				"a runt": pad(good(1))[:59], "one byte": good(1)[:1], "half a header": good(1)[:33],
				"a giant": append(good(200), make(frame, 9216)...), "an endless frame": append(good(200), make(frame, 1<<14)...),
			},
		}
		switch own {
		case abi.ProtectCRC:
			cases["rx_bad_crc"] = map[string]frame{"a changed byte": flipped(100), "another source": field(sourceIPAt, 1)}
		case abi.ProtectTSS:
			cases["rx_malformed"]["an SSI"] = flipped(packetAt)
			cases["rx_bad_icv"] = map[string]frame{"a changed byte": flipped(100), "another nonce": flipped(packetAt + 11)}
			cases["rx_key_miss"] = map[string]frame{"another domain": flipped(packetAt + 1), "another source": field(sourceIPAt, 1)}
		default:
		}
		cases["rx_bad_fcs"] = map[string]frame{"whole": good(200), "changed": flipped(100), "foreign": flipped(0), "a runt": good(1)[:20]}
		for counter, frames := range cases {
			for what, frame := range frames {
				before := c.receiveGood(40)
				c.receive(frame, counter == "rx_bad_fcs")
				c.expectDeliveries(what, before, c.receiveGood(40))
				c.expectCounts(what, counts{"rx_frames": 3, counter: 1})
			}
		}
	})
}

func TestAMissNamesTheKey(t *testing.T) {
	c := newPort(t, params(512, true), abi.ProtectTSS)
	f, _ := c.incoming(100)
	f.TSS.Epoch++
	c.receive(must(f.Marshal()), false)
	want := encode(abi.KeyMiss{Source: peerIP, SDI: sdi, AN: 1, Epoch: epoch + 1})
	if got := c.misses.Await(1, 100)[0].Bytes(""); !bytes.Equal(got, want) {
		t.Errorf("the miss is %x, want %x", got, want)
	}
}

func TestTrimmedPackets(t *testing.T) {
	test := func(c *port) {
		headers := 8
		if c.sealed() {
			headers += map[bool]int{false: 12, true: 16}[c.settings.IPv6]
		}
		var want []delivery
		for kept := range 150 {
			f, d := c.incoming(1000)
			dscp := []uint8{wire.DSCPTrimmed, wire.DSCPTrimmedLastHop}[kept%2]
			frame := pad(must(f.Trim(headers+kept, dscp)))
			c.receive(frame, false)
			c.receive(frame, true)
			if d.packet, d.trimmed, d.lastHop = d.packet[:kept], true, dscp == wire.DSCPTrimmedLastHop; kept >= 12 {
				want = append(want, d)
			}
		}
		c.expectDeliveries("trimmed", want...)
		c.expectCounts("trimmed", counts{"rx_frames": 300, "rx_bad_fcs": 150, "rx_malformed": 12})
	}
	everyPort(t, test)
	everyFraming(t, test)
}

func TestGoodFramesSurviveAnyNeighbour(t *testing.T) {
	everyPort(t, func(c *port) {
		for round := range 10 {
			var want []delivery
			c.received.Idle = 0.3 * float64(round%2)
			for range 50 {
				f, _ := c.incoming(1 + c.Rand.IntN(300))
				frame := must(f.Marshal())
				if c.Rand.IntN(2) == 0 {
					frame = frame[:1+c.Rand.IntN(len(frame)-1)]
				} else { // it claims more than it holds
					length := len(frame) + 60 + c.Rand.IntN(5000)
					frame = pad(set16(set16(frame, ipLengthAt, length), udpLengthAt, length-20))
				}
				c.receive(frame, false)
				want = append(want, c.receiveGood(1+c.Rand.IntN(150)))
			}
			c.expectDeliveries("between broken frames", want...)
			c.expectCounts("between broken frames", counts{"rx_frames": 100, "rx_malformed": 50})
		}
	})
}

func TestOverflowDropsWholeFrames(t *testing.T) {
	for _, protection := range []abi.Protection{abi.ProtectCRC, abi.ProtectTSS} {
		c := newPort(t, params(512, true), protection)
		var sent []delivery
		for i := range 3000 {
			length := 4
			if i > 1000 && i%200 == 0 {
				length = arch.MaxPacketBytes
			}
			sent = append(sent, c.receiveGood(length))
		}
		got, cycles := c.takeDeliveries()
		rest := sent
		for _, d := range got {
			i := slices.Index(rest, d)
			if i < 0 {
				t.Fatalf("%#v is out of order, or was never sent", d)
			}
			rest = rest[i+1:]
		}
		if len(got) < 1000 || len(got) == len(sent) || cycles[499]-cycles[0] != 499*arch.PacketCycles {
			t.Fatalf("%d packets of %d arrived, in the cycles %v", len(got), len(sent), cycles)
		}
		c.expectCounts("a flood", counts{"rx_frames": len(sent), "rx_overflow": len(sent) - len(got)})
		c.expectDeliveries("after a flood", c.receiveGood(arch.MaxPacketBytes))
	}
}

func TestNothingArrivesUntilEnabled(t *testing.T) {
	everyPort(t, func(c *port) {
		c.settings.Enable = false
		c.apply()
		c.receiveGood(20)
		c.receiveGood(arch.MaxPacketBytes)
		c.Step(14) // into the second frame
		c.settings.Enable = true
		c.apply()
		c.expectDeliveries("once enabled", c.receiveGood(100))
		c.expectCounts("once enabled", counts{"rx_frames": 3, "rx_overflow": 2})
	})
}
