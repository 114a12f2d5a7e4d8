package eth_test

import (
	"bytes"
	"slices"
	"testing"

	"github.com/uetnic/uetnic/hw/abi"
	"github.com/uetnic/uetnic/wire"
)

// rawFrame is random bytes under an EtherType for local experiments.
func (c *port) rawFrame(to [6]byte, length int) []byte {
	return slices.Concat(to[:], peerMAC[:], []byte{0x88, 0xb5}, c.random(max(0, length-14)))[:length]
}

// takeOthers returns the sound frames that the port has passed on.
func (c *port) takeOthers() (frames [][]byte) {
	c.settle()
	var frame []byte
	for _, beat := range c.others.Items {
		if frame = append(frame, beat.Bytes("data")...); len(frame) > abi.MaxRawReceive {
			c.t.Fatalf("a frame of over %d bytes was passed on", len(frame))
		}
		if beat.Bool("last") {
			if n := beat.Int("length"); n > 0 {
				frames = append(frames, frame[:n])
			}
			frame = nil
		}
	}
	c.others.Items = nil
	return frames
}

func TestOtherFramesArePassedOn(t *testing.T) {
	test := func(c *port) {
		c.receive(c.rawFrame(ownMAC, 100), false)
		if got := c.takeOthers(); got != nil {
			c.t.Fatalf("%d frames were passed on unasked", len(got))
		}
		c.Set("others_wanted", values{"": true})
		for _, idle := range []float64{0, 0.4} {
			c.received.Idle = idle
			var want [][]byte
			var packets []delivery
			offer := func(frame []byte, passes, badFCS bool) {
				if c.receive(frame, badFCS); passes {
					want = append(want, frame)
				}
			}
			for _, length := range []int{1, 13, 59, 60, 9215, 9216, 9217, 20000} {
				offer(c.rawFrame(ownMAC, length), length >= 60 && length <= 9216, false)
			}
			for range 150 {
				length := 60 + c.Rand.IntN(1+c.Rand.IntN(200))
				switch kind := c.Rand.IntN(6); kind {
				case 0:
					packets = append(packets, c.receiveGood(length-59))
				case 1:
					f, _ := c.incoming(length)
					f.UDP.DstPort = 4791
					offer(must(f.Marshal()), true, false)
				case 2:
					offer(c.rawFrame(peerMAC, length), false, false)
				case 3:
					offer(c.rawFrame([6]byte{1, 0x80, 0xc2, 0, 0, 0xe}, length), true, false)
				default:
					offer(c.rawFrame(ownMAC, length), kind == 4, kind != 4)
				}
			}
			if got := c.takeOthers(); !slices.EqualFunc(got, want, bytes.Equal) {
				c.t.Fatalf("%d frames were passed on, want %d unchanged", len(got), len(want))
			}
			c.expectDeliveries("among other frames", packets...)
		}
	}
	everyPort(t, test)
	everyFraming(t, test)
}

func TestLinkIsSharedByBytes(t *testing.T) {
	for _, width := range widths[:2] {
		for _, sizes := range [][2]int{{4152, 60}, {4152, 9214}, {120, 9214}, {120, 60}, {8248, 1500}, {1080, 1000}} {
			c := newPort(t, params(width, false), abi.ProtectCRC)
			const total, overhead = 200_000, 24
			c.sent.Stall, c.raw.Gap = 0.2, 1
			if sizes[1] <= c.p.BeatBytes() {
				c.raw.Gap = 2
			}
			var raw [][]byte
			for range total / (sizes[1] + overhead) {
				raw = append(raw, c.rawFrame(peerMAC, sizes[1]))
				c.raw.Send(c.frameBeats(raw[len(raw)-1])...)
			}
			for range total / (sizes[0] + 46 + overhead) {
				c.send(sizes[0], true)
			}
			frames, _ := c.takeFrames()
			queues, lead, widest := [2][][]byte{c.frames, raw}, 0, 0
			for i, frame := range frames {
				side := 0
				if frame[12] != wire.EtherTypeIPv4>>8 {
					side = 1
				}
				if len(queues[side]) == 0 || !bytes.Equal(frame, queues[side][0]) {
					t.Fatalf("%v: frame %d is out of order or changed", sizes, i)
				}
				queues[side], lead = queues[side][1:], lead+(1-2*side)*(len(frame)+overhead)
				widest = max(widest, lead, -lead)
			}
			// The raw queue has a start of a few frames, while the first packet is being framed.
			if limit := max(sizes[0], sizes[1]) + 1200; len(queues[0])+len(queues[1]) > 0 || widest > limit {
				t.Errorf("width %d, %v: one side led by %d bytes, want at most %d; %d of %d frames came", width, sizes, widest, limit, len(frames), len(raw)+len(c.frames))
			}
		}
	}
}
