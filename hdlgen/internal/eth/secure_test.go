package eth_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/uetnic/uetnic/hw/abi"
	"github.com/uetnic/uetnic/wire"
)

// everySealedPort runs a test under TSS for each width, over IPv4 and IPv6.
func everySealedPort(t *testing.T, test func(c *port)) {
	for _, width := range widths {
		for _, ipv6 := range []bool{false, true} {
			t.Run(fmt.Sprintf("width=%d,ipv6=%t", width, ipv6), func(t *testing.T) {
				c := newPort(t, params(width, true), abi.ProtectTSS)
				if ipv6 {
					c.settings.IPv6, c.settings.IP = true, ownIPv6.As16()
					c.apply()
					c.trustPeer()
				}
				test(c)
			})
		}
	}
}

// trustPeer stores the key that opens the peer's packets.
func (c *port) trustPeer() {
	index, key := c.peersEntry()
	c.store(abi.TableKey, index, key)
}

func (c *port) peersEntry() (index int, key abi.Key) {
	key = abi.Key{Key: peerKey.AES, IVMask: peerKey.IVMask, SDI: sdi, AN: 1, Valid: true, Epoch: epoch, Domain: domain, Source: peerIP}
	if c.settings.IPv6 {
		key.Source = [4]byte{0xf1, 0xf2, 0xf3, 0xf4}
		return key.Set(c.p.Keys) + 1, key
	}
	return key.Set(c.p.Keys), key
}

// cut is a frame as a switch trims it, and what is left of its delivery.
func (c *port) cut(f *wire.Frame, d delivery) ([]byte, delivery) {
	const kept = 16
	headers := 8
	if f.TSS != nil {
		headers += map[bool]int{false: 12, true: 16}[c.settings.IPv6]
	}
	d.packet, d.trimmed = d.packet[:kept], true
	return pad(must(f.Trim(headers+kept, wire.DSCPTrimmed))), d
}

// An acceptance is a packet that has moved the horizon.
type acceptance struct{ period, counter uint64 }

func TestReplaysFallBehindTheHorizon(t *testing.T) {
	everySealedPort(t, func(c *port) {
		for _, shift := range []uint8{0, 7, 20} {
			c.settings.ReplayPeriod = shift
			c.apply()
			c.trustPeer()
			var accepted []acceptance
			cycles, period, newest := uint64(256)<<shift, uint64(0), uint64(0)
			for round := range 30 {
				// The longest step would bring a period of 24 bits round.
				period += []uint64{0, 0, 1, 1, 1, 1, 2, 3, 1 << 24}[c.Rand.IntN(9)]
				c.Set("now", values{"": period*cycles + []uint64{0, cycles - 1, c.Rand.Uint64N(cycles)}[c.Rand.IntN(3)]})
				if round == 20 {
					newest = 1<<47 - 3
				}
				var want []delivery
				counted := counts{}
				for range 1 + c.Rand.IntN(8) {
					newest += uint64(round % 2)
					counter := newest - c.Rand.Uint64N(min(newest+1, 8))
					stale := false
					for _, a := range accepted {
						stale = stale || a.period+2 <= period && a.counter >= counter
					}
					counted["rx_frames"]++
					switch f, d := c.incomingWith(17+c.Rand.IntN(40), counter); c.Rand.IntN(8) {
					case 0: // a forgery, behind the horizon or far ahead
						f.TSS.Counter += c.Rand.Uint64N(2) << 40
						f.TSS.Counter ^= 1
						c.receive(pad(must(f.Marshal())), false)
						counted["rx_bad_icv"]++
					case 1:
						f, _ = c.incomingWith(100, counter+c.Rand.Uint64N(2)<<40)
						c.receive(pad(must(f.Marshal())), true)
						counted["rx_bad_fcs"]++
					case 2: // trimmed, and so perhaps forged
						if !stale {
							f, d = c.incomingWith(100, counter+1<<40)
						}
						frame, d := c.cut(f, d)
						if c.receive(frame, false); stale {
							counted["rx_stale"]++
						} else {
							want = append(want, d)
						}
					default:
						if c.receive(pad(must(f.Marshal())), false); stale {
							counted["rx_stale"]++
						} else {
							want, accepted = append(want, d), append(accepted, acceptance{period, counter})
						}
					}
				}
				what := fmt.Sprintf("periods of %d, round %d", cycles, round)
				c.expectDeliveries(what, want...)
				c.expectCounts(what, counted)
			}
		}
	})
}

// passPeriods sets the time so many default periods after its start.
func (c *port) passPeriods(n uint64) { c.Set("now", values{"": n * 256 << c.settings.ReplayPeriod}) }

func (c *port) receiveCounter(counter uint64) delivery {
	f, d := c.incomingWith(16, counter)
	c.receive(pad(must(f.Marshal())), false)
	return d
}

// Each packet meets the history that the one just before it left.
func TestHorizonKeepsPace(t *testing.T) {
	everySealedPort(t, func(c *port) {
		c.expectDeliveries("falling", c.receiveCounter(9), c.receiveCounter(5), c.receiveCounter(4))
		c.passPeriods(2)
		c.receiveCounter(9)
		c.expectDeliveries("later", c.receiveCounter(10))
		c.expectCounts("later", counts{"rx_frames": 5, "rx_stale": 1})
	})
}

func TestAStoredKeyStartsWithNoHistory(t *testing.T) {
	everySealedPort(t, func(c *port) {
		index, old := c.peersEntry()
		next := old
		next.Epoch ^= 0x0101 // in the same set
		for delay := range 24 {
			c.store(abi.TableKey, index, old)
			for range 6 {
				c.receiveCounter(1000)
			}
			c.Step(delay)
			c.store(abi.TableKey, index, next) // among those packets
			c.takeDeliveries()
			c.passPeriods(2 * uint64(delay+1))
			c.peerEpoch = next.Epoch
			c.expectDeliveries(fmt.Sprint("stored after ", delay), c.receiveCounter(0))
			c.peerEpoch = epoch
		}
	})
}

func TestEachKeyHasItsOwnHorizonAndTheLoopToo(t *testing.T) {
	everySealedPort(t, func(c *port) {
		c.trustSelf()
		c.expectDeliveries("the peer's", c.receiveCounter(1000))
		var recorded []byte
		for n := range uint64(4) {
			c.passPeriods(2 * n)
			own, _ := c.addresses()
			recorded = pad(must(c.protect(wire.Path{DstMAC: ownMAC, Src: own, Dst: own}, c.packet(30), ownKey, c.nonce).Marshal()))
			c.expectDeliveries("its own", c.loop(30))
		}
		c.passPeriods(8)
		c.receive(recorded, false)
		c.expectDeliveries("its own, from the wire")
		c.expectCounts("all", counts{"rx_frames": 2, "tx_looped": 4, "rx_stale": 1})
	})
}

func TestASpentKeySendsNothing(t *testing.T) {
	everySealedPort(t, func(c *port) {
		c.trustSelf()
		c.storeDomain(5)
		for range 4 {
			c.send(40, true)
		}
		if c.settle(); c.Get("key_left").Int("") != 1 {
			c.t.Errorf("%d packets are left, want 1", c.Get("key_left").Int(""))
		}
		last := c.loop(40)
		c.loop(40)
		c.send(40, true)
		c.frames, c.nonce = c.frames[:4], 5
		c.expectFrames()
		c.expectDeliveries("spent", last)
		c.expectCounts("spent", counts{"tx_frames": 4, "tx_looped": 1, "tx_no_key": 2})
		c.storeDomain(math.MaxUint32)
		c.send(40, true)
		c.expectFrames()
	})
}

func TestNothingInClearIsAcceptedUnderTSS(t *testing.T) {
	everySealedPort(t, func(c *port) {
		c.Set("others_wanted", values{"": true})
		var frames [][]byte
		for _, c.settings.Protection = range []abi.Protection{abi.ProtectCRC, abi.ProtectNone} {
			f, d := c.incoming(100)
			trimmed, _ := c.cut(f, d)
			frames = append(frames, must(f.Marshal()), trimmed)
		}
		for _, frame := range frames {
			c.receive(frame, false)
		}
		c.expectDeliveries("in clear")
		c.expectCounts("in clear", counts{"rx_frames": 4, "rx_malformed": 4})
		if len(c.others.Items) > 0 {
			c.t.Error("UET in clear went to the raw queue")
		}

		// Not even in the cycle in which one write both enables the card and asks for TSS.
		for delay := range 12 {
			c.settings.Enable, c.settings.Protection = false, abi.ProtectCRC
			c.apply()
			c.settle()
			c.receive(frames[0], false)
			c.Step(delay)
			c.settings.Enable, c.settings.Protection = true, abi.ProtectTSS
			c.apply()
			c.expectDeliveries(fmt.Sprint("enabled after ", delay))
		}
	})
}
