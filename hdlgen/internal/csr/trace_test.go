package csr_test

import (
	"testing"

	"github.com/uetnic/uetnic/hdlgen/internal/arch"
)

func TestTheTraceKeepsFirstTimesAndCountsStalls(t *testing.T) {
	h := newHost(t, arch.Default())
	const passed, stages = 1 << 24, 13
	want := make([]uint32, 2*stages)
	report := func(input string, stage, cycles int) {
		h.set(input, 1<<stage)
		h.Step(cycles)
		h.set(input, 0)
	}
	report("passes", 0, 1)
	report("stalls", 0, 1)
	h.expect(0x300, want...)
	for range 2 {
		h.jump(h.time() + 1<<24 - 300) // the times wrap
		h.write(0xe0, 1)
		h.expect(0x300, make([]uint32, 2*stages)...)
		for stage := range stages {
			want[2*stage], want[2*stage+1] = passed|uint32(h.time()%(1<<24)), uint32(20+stage)
			report("passes", stage, 3)
			if report("stalls", stage, 20+stage); h.idle() {
				t.Fatal("the core is idle while a count rises")
			}
		}
		h.Step(2)
		h.write(0xe0, 0)
		report("stalls", 0, 1)
		h.expect(0x300, want...)
	}
	if asked := uint32(h.time() % (1 << 24)); h.read(0xe4) != asked || h.time()%(1<<24) != uint64(asked)+4 {
		t.Errorf("the clock, asked in cycle %d, gave %d in cycle %d", asked, h.values[0], h.time()%(1<<24))
	}
}

func TestPushedWordsComeFromTheUpperHalfOfAPage(t *testing.T) {
	h := newHost(t, arch.Default())
	words := h.Sink("push")
	for _, address := range []uint32{0x800, 0x107fc, 0x20800} {
		h.write(address, 1)
	}
	h.write(0x10000+5*0x1000+0x800+9*128+4*30, 0xfeed0001)
	h.write(0x10000, 1<<31|0x1234<<16|7)
	if len(words.Items) != 1 {
		t.Fatalf("the words are %v, want one", words.Items)
	}
	if w := words.Items[0]; w.Int("endpoint") != 5 || w.Int("window") != 9 || w.Int("index") != 30 || w.Uint("value") != 0xfeed0001 {
		t.Errorf("the word is %v", w)
	}
	if d := h.doorbells.Items[0]; !d.Bool("pushed") || d.Int("slot") != 0x1234 || d.Int("posted") != 7 {
		t.Errorf("the doorbell is %v", d)
	}
}
