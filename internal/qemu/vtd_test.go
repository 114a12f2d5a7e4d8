package qemu

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestDMALandsWhereTheTablesSay(t *testing.T) {
	for _, c := range []struct {
		name            string
		levels, level   int
		iova, entry, at uint64
	}{
		{"39 bits", 3, 1, 0x7f_1234_5ff1, 0x45_6003, 0x45_6ff1},
		{"48 bits", 4, 1, 0xfedc_ba98_7002, 0x70_0003, 0x70_0002},
		{"bits above the address", 3, 1, 0x1000, 0x3ff0_0000_0070_0803, 0x70_0000},
		{"2 MiB", 4, 2, 0x1234_5671_2345, 0x40_0083, 0x51_2345},
		{"1 GiB", 3, 3, 0x40_4061_2344, 0x83, 0x61_2344},
	} {
		t.Run(c.name, func(t *testing.T) {
			r := newRig(t, c.levels)
			r.mapPage(c.iova, c.level, c.entry)
			sent, got := []byte("fifteen letters"), make([]byte, 15)
			if !r.WriteDMA(c.iova, sent) || !r.ReadDMA(c.iova, got) {
				t.Fatal(r.faults)
			}
			if around := r.ram[c.at-1:][:17]; string(around) != "\x00fifteen letters\x00" || !bytes.Equal(got, sent) {
				t.Errorf("RAM holds %q, and the card read %q", around, got)
			}
			want := Counts{BytesRead: 15, BytesWritten: 15, Resets: 1}
			if c.level > 1 {
				want.LargePages = 2
			}
			if got := r.Counts(); got != want {
				t.Errorf("counted %+v, want %+v", got, want)
			}
		})
	}
}

func TestDMAIsRefused(t *testing.T) {
	const iova, page = 0x12_3456_7000, 0x20_0000
	for _, c := range []struct {
		says    string
		offset  uint64
		harm    func(*rig)
		allowed access
	}{
		{"not mapped", 0, func(r *rig) { r.mapPage(iova, 1, page) }, 0},
		{"right to write", 0, func(r *rig) { r.mapPage(iova, 1, page|1) }, reading},
		{"right to read", 0, func(r *rig) { r.mapPage(iova, 1, page|2) }, writing},
		{"without the right", 0, func(r *rig) { r.ram[topTableAt+8*(iova>>30)] &^= 2 }, reading},
		{"no RAM", 0, func(r *rig) { r.mapPage(iova, 1, ramBytes|3) }, 0},
		{"does not know the card's bus", 0, func(r *rig) { r.poke(rootAt+3*16, contextAt) }, 0},
		{"no IOMMU domain", 0, func(r *rig) { r.poke(contextAt, topTableAt) }, 0},
		{"only 39 bits", 1 << 39, func(*rig) {}, 0},
		{"crosses a page", 4095, func(*rig) {}, 0},
	} {
		t.Run(c.says, func(t *testing.T) {
			r := newRig(t, 3)
			r.mapPage(iova, 1, page|3)
			if !r.ReadDMA(iova, make([]byte, 2)) { // which must leave nothing in a cache
				t.Fatal(r.faults)
			}
			c.harm(r)
			read, wrote := r.ReadDMA(iova+c.offset, make([]byte, 2)), r.WriteDMA(iova+c.offset, []byte{1, 1})
			if changed := slices.Contains(r.ram[page:][:2*4096], 1); read != (c.allowed == reading) || wrote != (c.allowed == writing) || changed != wrote {
				t.Errorf("read %v, wrote %v, changed RAM %v", read, wrote, changed)
			}
			if !strings.Contains(fmt.Sprint(r.faults), c.says) || r.Counts().Faults != uint64(len(r.faults)) {
				t.Errorf("counted %d faults: %v", r.Counts().Faults, r.faults)
			}
		})
	}
}

func TestPassThroughUsesPhysicalAddresses(t *testing.T) {
	r := newRig(t, 3)
	r.poke(contextAt, 0b1001)
	if !r.WriteDMA(0x30_0001, []byte{7}) || r.ram[0x30_0001] != 7 {
		t.Error("the write did not land", r.faults)
	}
}

func TestDMANeedsBusMastering(t *testing.T) {
	r := newRig(t, 3)
	r.mapPage(0x5000, 1, 0x20_0003)
	r.poke(interruptsAt, 1)
	r.poke(interruptsAt+8, 0x0300)
	for _, command := range []uint32{2, 6} {
		r.setConfig(4, 2, command)
		got := []bool{r.ReadDMA(0x5000, []byte{0}), r.WriteDMA(0x5000, []byte{1}), r.ram[0x20_0000] == 1, r.WriteDMA(0xfee00010, make([]byte, 4))}
		if slices.Contains(got, command == 2) {
			t.Errorf("with command %d, read, write, its effect and interrupt were %v", command, got)
		}
	}
}

func TestInterruptsAreRemapped(t *testing.T) {
	r := newRig(t, 3)
	// Interrupt 0x21: vector 0x45 for APIC 2, lowest priority, logical destination, with the hint.
	r.poke(interruptsAt+0x210, 0x0000_0200_0045_002d)
	r.poke(interruptsAt+0x218, 0x4_0300)
	r.poke(interruptsAt+0x220, 0x0000_0200_0046_002d)
	r.poke(interruptsAt+0x228, 0x4_0400)
	for _, c := range []struct {
		address uint64
		data    uint32
		says    string
	}{
		{0xfee00430, 9, ""},
		{0xfee00418, 1, ""}, // handle 0x20 and subhandle 1
		{0xfee00410, 1, "32 is not set up"},
		{0xfee00450, 0, "belongs to device 0x0400"},
		{0xfee00434, 0, "32801 is beyond a table of 256"},
		{0xfee00420, 0, "not in remappable format"},
	} {
		r.messages, r.faults = nil, nil
		var want []message
		if c.says == "" {
			want = []message{{0xfee0200c, 0x145}}
		}
		ok := r.WriteDMA(c.address, le.AppendUint32(nil, c.data))
		if ok != (c.says == "") || !slices.Equal(r.messages, want) || !strings.Contains(fmt.Sprint(r.faults), c.says) {
			t.Errorf("%#x: %v, with messages %x and faults %v", c.address, ok, r.messages, r.faults)
		}
	}
}
