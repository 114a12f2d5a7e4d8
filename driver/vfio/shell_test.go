package vfio

import (
	"testing"
	"time"
)

// A shellImage is the registers of a BAR0 that are not zero.
type shellImage map[uint32]uint32

// corundum has the blocks where Corundum's shell with one interface does, among others.
func corundum() shellImage {
	s := shellImage{}
	for offset, words := range map[uint32][]uint32{
		0x00:    {0xffffffff, 0x100, 0x30},
		0x30:    {0, 0, 0x50},
		0x50:    {0xc000, 0x100, 0x70, 0x80000, 1, 0x80000, 0},
		0x70:    {0xc005, 0x200, 0, 0x4e544555},
		0x80000: {0xc001, 0x400, 0x1000},
		0x81000: {0xc002, 0x200, 0, 0x1010},
		0x81010: {0xc003, 0x300, 0},
	} {
		for i, w := range words {
			s[offset+4*uint32(i)] = w
		}
	}
	return s
}

func (s shellImage) find(t *testing.T, changes shellImage) (shell, error) {
	const size = 16 << 20
	for offset, w := range changes {
		s[offset] = w
	}
	return blockReader{func(offset uint32) uint32 {
		if offset%4 != 0 || offset >= size {
			t.Errorf("read at %#x", offset)
		}
		return s[offset]
	}, size}.findShell()
}

func TestTheWalkFindsThePortAndAnyClock(t *testing.T) {
	for _, c := range []struct {
		changes shellImage
		want    shell
	}{
		{nil, shell{port: 0x81010}},
		{shellImage{0x81014: 0x301}, shell{port: 0x81010}},
		{shellImage{0x78: 0x200, 0x200: 0x55450001, 0x204: 0x100}, shell{port: 0x81010, clock: 0x200}},
	} {
		if got, err := corundum().find(t, c.changes); got != c.want || err != nil {
			t.Errorf("with %#x: got %#x, %v, want %#x", c.changes, got, err, c.want)
		}
	}
}

func TestTheWalkRefusesOtherShells(t *testing.T) {
	for want, changes := range map[string]shellImage{
		"all ones":                             {4: 0xffffffff},
		"does not start as Corundum's":         {4: 0},
		"application (type 0xc005)":            {0x58: 0},
		"holds application 0x12340001":         {0x7c: 0x12340001},
		"interfaces (type 0xc000)":             {0x50: 0},
		"no network interface":                 {0x60: 0},
		"port (type 0xc002)":                   {0x80008: 0},
		"port control (type 0xc003)":           {0x81010: 0xc004},
		"port control block has version 0x400": {0x81014: 0x400},
		"loops":                                {0x78: 0x30},
		"has not ended":                        {0x80008: 0x40, 0x80048: 0x40},
		"points to 0x52,":                      {0x38: 0x52},
		"points to 0xfffffc,":                  {0x38: 0xfffffc},
		"points to 0x100000050,":               {0x8100c: 0xfff80050},
	} {
		_, err := corundum().find(t, changes)
		wantError(t, err, want)
	}
}

func TestTheSimulatedClockIsWholeAndNeverStops(t *testing.T) {
	// The carry into the high word falls between each pair of reads in turn.
	for short := range uint64(6) {
		ns, dead := 3<<32-short, false
		c := simulatedClock{read: func(offset uint32) uint32 {
			if ns++; dead {
				return allOnes
			}
			return uint32(ns >> (8 * (offset - 0x0c)))
		}}
		var last time.Duration
		for range 4 {
			before := ns
			if last = c.now(); uint64(last) <= before || uint64(last) > ns {
				t.Fatalf("read %#x while the clock went from %#x to %#x", int64(last), before, ns)
			}
		}
		dead = true
		time.Sleep(time.Millisecond)
		if passed := c.now() - last; passed < time.Millisecond || passed > time.Hour {
			t.Errorf("%v passed on a dead card in a millisecond", passed)
		}
	}
}
