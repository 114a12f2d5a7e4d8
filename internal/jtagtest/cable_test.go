package jtagtest

import (
	"bytes"
	"errors"
	"os"
	"testing"
	"testing/synctest"
	"time"
)

func TestUnreadAnswersStallTheEngine(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := NewCable()
		if err := errors.Join(c.Control(11, 0, 0), c.Control(11, 0x200, 0), c.Control(0, 2, 0)); err != nil {
			t.Fatal(err)
		}
		commands := append([]byte{0x8e, 0x39, 0xff, 0x0f}, make([]byte, 4096)...)
		if _, err := c.Write(commands, time.Second); !errors.Is(err, os.ErrDeadlineExceeded) || c.Taken > 2*fifoBytes+4 {
			t.Errorf("the write ended with %v after %d bytes", err, c.Taken)
		}
		packet := make([]byte, 512)
		if n, err := c.Read(packet, time.Second); n != 512 || !bytes.HasPrefix(packet, []byte{0x32, 0x60, 0xfa, 0x8e, 0xff}) {
			t.Errorf("the read gave %d bytes from % x, and %v", n, packet[:5], err)
		}
		if _, err := c.Write(commands[4:500], time.Second); err != nil {
			t.Errorf("a read made no room: %v", err)
		}
	})
}

// Vivado ends a bitstream for the KU3P with these writes, and that check of them.
func TestCRCIsVivados(t *testing.T) {
	var crc uint32
	for _, w := range [][2]uint32{{4, 0xa}, {4, 0x3}, {6, 0x1000}, {24, 0x0}, {4, 0x5}, {1, 0x7fc0000}, {6, 0x101}, {5, 0x101}} {
		crc = crcAfter(crc, w[0], w[1])
	}
	if crc != 0x5ffe959e {
		t.Errorf("the CRC is %08x", crc)
	}
}
