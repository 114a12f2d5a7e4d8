// Package jtagtest models an FTDI JTAG cable and the devices on its chain, clock by clock.
// It shares no code or table with the loader that it tests. Its waits suit [testing/synctest].
package jtagtest

import (
	"fmt"
	"os"
	"syscall"
	"time"
)

// fifoBytes is the size of each of the FT232H's buffers, the smallest of the family.
const fifoBytes = 1024

// A Cable is channel A of the chip, as USB shows it.
type Cable struct {
	Chain []*TAP // from TDI to TDO

	Packet      int     // the size of an IN packet
	Trickle     int     // if not 0, every other packet is empty, and the rest hold at most so many bytes
	Enable      uint16  // pins that must be driven high for the cable's buffers to pass anything
	FastestHz   float64 // if not 0, TDO comes a clock late above this rate
	UnplugAfter int     // if not 0, the cable is gone once it has taken so many bytes
	// Spoil, if set, may change each IN packet.
	Spoil func(packet []byte) []byte

	Taken  int // bytes
	Closed bool
	Faults []string // what the host did that a real chip would take amiss

	mpsse, slowBase bool
	latency         time.Duration
	divisor         int
	levels, outputs uint16
	fromHost        []byte
	toHost          []byte
	shift           byte // the byte-wise command under way
	left            int  // and its bytes to come
	reads           int
	lastTDO         bool
}

// NewCable returns a chip as a killed program leaves it: in the middle of a command, with an answer unread.
func NewCable(chain ...*TAP) *Cable {
	return &Cable{Chain: chain, Packet: 512, mpsse: true, slowBase: true, latency: 16 * time.Millisecond, shift: 0x19, left: 5000, toHost: []byte{0xfa, 0xaa, 7}}
}

// Hz is the rate of TCK.
func (c *Cable) Hz() float64 {
	base := 60e6
	if c.slowBase {
		base = 12e6
	}
	return base / float64(2*(1+c.divisor))
}

// Released reports whether the chip is a serial port again.
func (c *Cable) Released() bool { return !c.mpsse }

func (c *Cable) gone() bool { return c.Closed || c.UnplugAfter > 0 && c.Taken >= c.UnplugAfter }

func (c *Cable) PacketSize() int { return c.Packet }

func (c *Cable) Close() error {
	c.Closed = true
	return nil
}

func (c *Cable) Control(request uint8, value uint16, _ time.Duration) error {
	switch {
	case c.gone():
		return syscall.ENODEV
	case request == 0 && value == 0: // it leaves the engine and its buffers alone
	case request == 0 && value == 1:
		c.fromHost = nil
	case request == 0 && value == 2:
		c.toHost = nil
	case request == 9 && value > 0 && value < 256:
		c.latency = time.Duration(value) * time.Millisecond
	case request == 11 && value>>8 == 0:
		c.mpsse, c.left, c.outputs = false, 0, 0
	case request == 11 && value>>8 == 2:
		c.mpsse = true
	default:
		return syscall.EPIPE
	}
	return nil
}

func (c *Cable) Write(p []byte, timeout time.Duration) (int, error) {
	start := c.Taken
	for _, b := range p {
		if c.gone() {
			return 0, syscall.ESHUTDOWN
		} else if len(c.fromHost) == fifoBytes {
			time.Sleep(timeout)
			return 0, os.ErrDeadlineExceeded
		}
		c.fromHost = append(c.fromHost, b)
		c.Taken++
		c.run()
	}
	if takes := float64(8*(c.Taken-start)) / c.Hz(); takes > timeout.Seconds() {
		c.Faults = append(c.Faults, fmt.Sprintf("a write of %.1f s had a timeout of %v", takes, timeout))
	}
	return len(p), nil
}

func (c *Cable) Read(p []byte, _ time.Duration) (int, error) {
	if c.gone() {
		return 0, syscall.ENODEV
	} else if len(p) < c.Packet {
		return 0, syscall.EOVERFLOW
	}
	n := min(len(c.toHost), c.Packet-2)
	if c.reads++; c.Trickle > 0 {
		n = min(n, c.reads%2*c.Trickle)
	}
	if n == 0 {
		time.Sleep(c.latency)
	}
	packet := append([]byte{0x32, 0x60}, c.toHost[:n]...)
	c.toHost = c.toHost[n:]
	c.run()
	if c.Spoil != nil {
		packet = c.Spoil(packet)
	}
	return copy(p, packet), nil
}
