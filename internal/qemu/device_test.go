package qemu

import (
	"slices"
	"strings"
	"testing"
)

func (r *rig) wantLog(want ...string) {
	r.t.Helper()
	if !slices.Equal(r.log, want) {
		r.t.Errorf("the core saw %q, want %q", r.log, want)
	}
	r.log = nil
}

func TestConfigSpaceIsTheBoards(t *testing.T) {
	r := newRig(t, 3)
	for at := uint32(0); at < 0x40; at += 4 {
		r.setConfig(at, 4, 0xffffffff)
	}
	capabilities := map[uint32]uint32{}
	for at := r.getConfig(0x34, 1); at != 0; at = r.getConfig(at+1, 1) {
		capabilities[r.getConfig(at, 1)] = at
	}
	express, msix := capabilities[0x10], capabilities[0x11]
	for name, c := range map[string][2]uint32{
		"vendor":               {r.getConfig(0, 2), 0x1234},
		"device":               {r.getConfig(2, 2), 0x1001},
		"class":                {r.getConfig(8, 4) >> 8, 0x020000},
		"size of BAR0":         {r.getConfig(0x10, 4), 0xff00000c},
		"top of BAR0":          {r.getConfig(0x14, 4), 0xffffffff},
		"size of BAR2":         {r.getConfig(0x18, 4), 0xff00000c},
		"BAR4":                 {r.getConfig(0x20, 4), 0},
		"QEMU's seventh BAR":   {r.getConfig(0x28, 4), 0},
		"capabilities":         {uint32(len(capabilities)), 2},
		"function-level reset": {r.getConfig(express+4, 4) >> 28 & 1, 0},
		"link":                 {r.getConfig(express+0x12, 2), 0x103},
		"vectors":              {r.getConfig(msix+2, 2), 63},
		"table":                {r.getConfig(msix+4, 4), 0x10000},
		"pending bits":         {r.getConfig(msix+8, 4), 0x18000},
		"extended space":       {r.getConfig(0x100, 4), 0xffffffff},
	} {
		if c[0] != c[1] {
			t.Errorf("%s is %#x, want %#x", name, c[0], c[1])
		}
	}
}

func TestWideAccessesAreSplitLowWordFirst(t *testing.T) {
	r := newRig(t, 3)
	r.write(bar2+0x1008, 8, 0xaaaa_bbbb_cccc_dddd)
	r.write(bar2+0xfffffc, 4, 5)
	if got := r.read(bar2+0x20, 8); got != 0x124_0000_0120 {
		t.Errorf("read %#x", got)
	}
	r.wantLog("write 0x1008 0xccccdddd", "write 0x100c 0xaaaabbbb", "write 0xfffffc 0x5", "read 0x20", "read 0x24")
}

func TestOtherAccessesMissTheCore(t *testing.T) {
	r := newRig(t, 3)
	missed := func(address, length uint64) {
		t.Helper()
		r.write(address, length, 1)
		if got := r.read(address, length); got != 1<<64-1 {
			t.Errorf("%d bytes at %#x read %#x", length, address, got)
		}
		r.wantLog()
	}
	missed(bar2, 1)
	missed(bar2+2, 4)
	missed(bar2+4, 8)
	missed(bar2+16<<20, 4)
	r.setConfig(4, 2, 4) // memory decoding off
	missed(bar2, 4)
	if got := r.Counts().OddAccesses; got != 6 {
		t.Errorf("counted %d odd accesses, want 6", got)
	}
}

// findBlock walks a list of the shell's blocks.
func (r *rig) findBlock(region, first, kind, version uint64) uint64 {
	r.t.Helper()
	for at := region + first; ; {
		if r.read(at, 8) == version<<32|kind {
			return at
		}
		next := r.read(at+8, 4)
		if next == 0 {
			r.t.Fatalf("there is no block %#x of version %#x", kind, version)
		}
		at = region + next
	}
}

func TestShellLeadsToAPortThatStartsDisabled(t *testing.T) {
	r := newRig(t, 3)
	want := func(name string, address, value uint64) {
		t.Helper()
		if got := r.read(address, 8); got != value {
			t.Errorf("%s: %#x, want %#x", name, got, value)
		}
	}
	want("firmware", bar0, 0x100_ffffffff)
	if id := r.read(r.findBlock(bar0, 0, 0xc005, 0x200)+0x0c, 4); id != 0x4e544555 {
		t.Errorf("the application is %#x", id)
	}
	clock := r.findBlock(bar0, 0, 0x55450001, 0x100)
	if low, high := r.read(clock+0x0c, 4), r.read(clock+0x10, 4); low != 0x3456789a || high != 0x12 {
		t.Errorf("the clock reads %#x, %#x", low, high)
	}
	interfaces := r.findBlock(bar0, 0, 0xc000, 0x100)
	region := bar0 + r.read(interfaces+0x0c, 4)
	port := r.findBlock(region, r.read(interfaces+0x18, 4), 0xc002, 0x200)
	control := r.findBlock(region, r.read(port+0x0c, 4), 0xc003, 0x300) + 0x10
	want("disabled", control, 0x03010000_03010000)
	r.write(control, 8, 1<<32|1)
	r.wantLog("port true false", "port true true")
	want("enabled", control, 0x00010001_00010001)
	r.fake.down = true
	want("no link", control, 1<<32|1)

	const lastVector = bar0 + 0x10000 + 63*16
	r.write(lastVector, 8, 0xfee00418)
	want("vector's address", lastVector, 0xfee00418)
	want("vector's data and mask", lastVector+8, 1<<32)

	r.ask(7, nil)
	r.wantLog("reset", "port false false")
	if command := r.getConfig(4, 2); command != 0 {
		t.Errorf("a reset left the command register at %#x", command)
	}
	r.bringUp()
	want("port after a reset", control, 0x03000000_03000000)
	want("vector after a reset", lastVector, 0)
}

func TestVanishedCardReadsAllOnesUntilAReset(t *testing.T) {
	r := newRig(t, 3)
	r.mapPage(0x5000, 1, 0x20_0003)
	r.Vanish()
	if id, word, wrote := r.getConfig(0, 4), r.read(bar2, 4), r.WriteDMA(0x5000, []byte{1}); id != 0xffffffff || uint32(word) != 0xffffffff || wrote {
		t.Errorf("ID %#x, register %#x, DMA %v", id, word, wrote)
	}
	r.ask(7, nil)
	r.bringUp()
	if word, wrote := r.read(bar2, 4), r.WriteDMA(0x5000, []byte{1}); word != 0x100 || !wrote {
		t.Errorf("after a reset: register %#x, DMA %v", word, wrote)
	}
}

func TestEachMemoryMapReplacesTheLast(t *testing.T) {
	r := newRig(t, 3)
	r.mapPage(0x5000, 1, 0x1_0000_0003)
	r.mapPage(0x6000, 1, 0x20_0003)
	r.shareMemory(span{0, 1 << 20, 0}, span{1 << 32, 1 << 20, 4 << 20})
	r.send(6, nil, r.file, r.file)
	if id := r.getConfig(0, 2); id != 0x1234 { // neither of those has an answer
		t.Fatalf("the next answer was %#x", id)
	}
	if !r.WriteDMA(0x5001, []byte{9}) || r.ram[4<<20+1] != 9 || r.WriteDMA(0x6000, []byte{9}) {
		t.Error("DMA did not follow the new map", r.faults)
	}
}

func TestStrangeRequestsEndTheDevice(t *testing.T) {
	for says, send := range map[string]func(*rig){
		"command 8 with 0 bytes":  func(r *rig) { r.send(8, nil) },
		"command 3 with 16 bytes": func(r *rig) { r.send(3, make([]byte, 16)) },
		"do not fit a file":       func(r *rig) { r.shareMemory(span{0, ramBytes, 4096}) },
	} {
		r := newRig(t, 3)
		send(r)
		if err := <-r.served; err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("got %v, want %q", err, says)
		}
	}
}
