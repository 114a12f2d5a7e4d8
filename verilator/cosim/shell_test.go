package cosim

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/uetnic/uetnic/driver"
	"github.com/uetnic/uetnic/fabric"
)

func TestDMACopiesAtAnyAlignment(t *testing.T) {
	for _, width := range []int{128, 512, 2048} {
		for _, hostile := range []bool{false, true} {
			t.Run(fmt.Sprintf("width=%d,hostile=%v,seed=1", width, hostile), func(t *testing.T) {
				p := newPairOf(t, testCore(t, width, false), Config{Seed: 1, Hostile: hostile}, fabric.LinkConfig{})
				src, from := mapped(t, p.A, 4, 1)
				dst, to := mapped(t, p.A, 4, 2)
				want := slices.Clone(dst)
				var rams [channels][2][1 << 17]byte
				random := rand.New(rand.NewPCG(1, 1))
				for range 60 {
					channel, sel := random.IntN(2), random.IntN(2)
					ram := &rams[channel][sel]
					pick := func() (host, addr, n int) { // near the top of the RAM, to wrap
						return random.IntN(8192), (len(ram) - 3000 + random.IntN(4000)) % len(ram), 1 + random.IntN(1<<random.IntN(14))
					}
					host, addr, n := pick()
					expect(t, "read error", dma(t, p.A, 2*channel, from+uint64(host), sel<<17|addr, n), 0)
					for i := range n {
						ram[(addr+i)%len(ram)] = src[host+i]
					}
					host, addr, n = pick()
					expect(t, "write error", dma(t, p.A, 2*channel+1, to+uint64(host), sel<<17|addr, n), 0)
					for i := range n {
						want[host+i] = ram[(addr+i)%len(ram)]
					}
					if !bytes.Equal(dst, want) {
						t.Fatalf("host memory is wrong after %d bytes from RAM %#x to offset %d", n, addr, host)
					}
				}
			})
		}
	}
}

func TestHostileShellReordersReadsAndKeepsFrames(t *testing.T) {
	p := newPair(t, Config{Seed: 1, Hostile: true})
	_, iova := mapped(t, p.A, 1, 1)
	describe(p.A, iova, 0, 64)
	overtaken := 0
	for range 30 {
		p.A.Write32(regStart, 1<<ctrlRead|1<<dataRead)
		must(t, p.Sleep(5*us))
		if cycleAt(p.A, regStatusTime+4*ctrlRead) > cycleAt(p.A, regStatusTime+4*dataRead)+500 {
			overtaken++
		}
	}
	if overtaken == 0 {
		t.Error("no read was overtaken")
	}
	start := p.Now()
	send(p.A, 1001, 200)
	must(t, p.Sleep(100*us))
	expect(t, "what arrived", p.B.Read32(regRxHash), hashOfFrames(1001, 200))
	if took := cycleAt(p.A, regTxDone) - start; took <= 320+200*82 {
		t.Errorf("sending took %v, as if nothing stalled", took)
	}
}

func TestIOMMUGuardsHostMemory(t *testing.T) {
	p := newPair(t, Config{})
	mem := pages(t, 3, 1)
	before := slices.Clone(mem)
	readOnly, err := mapBytes(p.A, mem[:4096], driver.DeviceRead)
	must(t, err)
	writeOnly, err := mapBytes(p.A, mem[8192:], driver.DeviceWrite)
	must(t, err)

	expect(t, "a read", dma(t, p.A, dataRead, readOnly, 0, 4096), 0)
	expect(t, "a read past the mapping", dma(t, p.A, dataRead, readOnly+4000, 0, 97), 10)
	expect(t, "a read without the right", dma(t, p.A, dataRead, writeOnly, 0, 8), 10)
	expect(t, "a read by another card", dma(t, p.B, dataRead, readOnly, 0, 8), 10)
	expect(t, "a read of the last address", dma(t, p.A, dataRead, math.MaxUint64, 0, 8), 10)
	expect(t, "a refused write", dma(t, p.A, dataWrite, readOnly+4096-256, 0, 512), 0)
	must(t, unmapBytes(p.A, mem[8192:]))
	expect(t, "a write after Unmap", dma(t, p.A, dataWrite, writeOnly, 0, 8), 0)
	expect(t, "dropped writes", p.A.Stats().DroppedWrites, 3)
	expect(t, "memory is untouched", bytes.Equal(mem, before), true)
}

func TestMapRefusesWhatTheKernelDoes(t *testing.T) {
	c := newPair(t, Config{}).A
	mem := pages(t, 5, 1)
	constant := mem[4*4096:]
	must(t, unix.Mprotect(constant, unix.PROT_READ))
	iova, err := mapBytes(c, mem[4096:3*4096], readWrite)
	must(t, err)
	expect(t, "IOVA", fmt.Sprintf("%#x", iova), fmt.Sprintf("%p", &mem[4096]))

	tryMap := func(mem []byte, rights driver.Rights) error { _, err := mapBytes(c, mem, rights); return err }
	for _, try := range []struct {
		what      string
		got, want error
	}{
		{"nothing", tryMap(nil, readWrite), syscall.EINVAL},
		{"half a page", tryMap(mem[:2048], readWrite), syscall.EINVAL},
		{"unaligned", tryMap(mem[8:4104], readWrite), syscall.EINVAL},
		{"no rights", tryMap(mem[:4096], 0), syscall.EINVAL},
		{"overlap below", tryMap(mem[:2*4096], readWrite), syscall.EEXIST},
		{"overlap above", tryMap(mem[2*4096:4*4096], readWrite), syscall.EEXIST},
		{"constants to write", tryMap(constant, readWrite), syscall.EFAULT},
		{"constants to read", tryMap(constant, driver.DeviceRead), nil},
		{"unmap of a part", unmapBytes(c, mem[4096:2*4096]), syscall.EINVAL},
		{"unmap of nothing", unmapBytes(c, mem[:4096]), syscall.ENOENT},
		{"a neighbour", tryMap(mem[:4096], readWrite), nil},
		{"unmap", unmapBytes(c, mem[4096:3*4096]), nil},
	} {
		if !errors.Is(try.got, try.want) {
			t.Errorf("%s: got %v, want %v", try.what, try.got, try.want)
		}
	}
	expect(t, "mappings left", c.Stats().Mappings, 2)
}

func TestMemoryTakenFromUnderAMappingIsAnError(t *testing.T) {
	p := newPair(t, Config{})
	mem, iova := mapped(t, p.A, 1, 1)
	must(t, unix.Mprotect(mem, unix.PROT_NONE))
	if _, err := mapBytes(p.B, mem, driver.DeviceRead); !errors.Is(err, syscall.EFAULT) {
		t.Errorf("mapping unreadable memory gave %v", err)
	}
	describe(p.A, iova, 0, 64)
	p.A.Write32(regStart, 1<<dataWrite)
	if err := p.Sleep(5 * us); err == nil || !strings.Contains(err.Error(), "while it was mapped") {
		t.Errorf("got %v, want an error about the memory", err)
	}
}

func TestReadErrors(t *testing.T) {
	p := newPair(t, Config{})
	_, iova := mapped(t, p.A, 1, 1)
	p.A.FailRead = func(addr uint64, _ int) bool { return addr == iova+1024 }
	expect(t, "a read with one failed request", dma(t, p.A, dataRead, iova, 0, 4096), 10)
	expect(t, "bytes returned", p.A.Stats().ReadBytes, 4096-512)
	expect(t, "the next read", dma(t, p.A, dataRead, iova, 0, 1024), 0)

	p = newPair(t, Config{ReadErrors: 1})
	_, iova = mapped(t, p.A, 1, 1)
	expect(t, "a read when all fail", dma(t, p.A, ctrlRead, iova, 0, 4), 10)
}

func TestBadFCSReachesTheCore(t *testing.T) {
	p := newPair(t, Config{})
	p.Link.AtoB.Filter = func(f *fabric.Frame) fabric.Verdict { return fabric.Verdict{BadFCS: f.Bytes[0] == 1} }
	send(p.A, 200, 3)
	must(t, p.Sleep(2*us))
	p.Link.AtoB.Inject(fabric.Frame{Bytes: make([]byte, 64), At: fabric.TimeOf(p.Now())})
	must(t, p.Sleep(us))
	expect(t, "bad and all frames", p.B.Read32(regRxCount), 1<<16|4)
	expect(t, "the injected frame", cycleAt(p.B, regRxLast), 2308)
}

func TestBadMannersStopTheSimulation(t *testing.T) {
	twoReads := func(c *Card) { describe(c, 0, 0, 4096); c.Write32(regStart, 1<<ctrlRead|1<<dataRead) }
	for want, c := range map[string]struct {
		vice    uint32
		provoke func(*Card)
	}{
		"paused inside a frame":              {vicePause, func(c *Card) { send(c, 200, 1) }},
		"frame of 59 bytes":                  {0, func(c *Card) { send(c, 59, 1) }},
		"over 9214 bytes":                    {0, func(c *Card) { send(c, 9215, 1) }},
		"tx_keep_o":                          {viceHoles, func(c *Card) { send(c, 64, 1) }},
		"length 0":                           {0, func(c *Card) { c.Write32(regStart, 1<<dataWrite) }},
		"dropped data_dma_read_desc_valid_o": {viceFickle, twoReads},
		"changed the payload":                {viceRestless, twoReads},
		"register 0x8 unanswered":            {viceMute, func(c *Card) { expect(t, "value", c.Read32(8), 0xffffffff) }},
		"claimed to be idle":                 {viceLiar, func(c *Card) { send(c, 60, 0); c.Write32(regAlarm, 200) }},
		"asked to fail":                      {viceAssertion, func(*Card) {}},
		"multiple of 4":                      {0, func(c *Card) { c.Write32(2, 0) }},
	} {
		p := newPair(t, Config{NoSkip: true})
		p.B.Write32(regVice, c.vice)
		c.provoke(p.B)
		for _, err := range []error{p.A.Wait(5 * us), p.Close()} {
			if err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "card 1") {
				t.Errorf("got %v, want an error of card 1 with %q", err, want)
			}
		}
	}
}

func TestEndlessWaitOnIdleCardsFails(t *testing.T) {
	p := newPair(t, Config{})
	must(t, p.A.Wait(time.Hour))
	expect(t, "time", p.Now(), time.Hour)
	expect(t, "a wait for ever", p.A.Wait(math.MaxInt64), errStalled)
}

func TestWaveSpansSkippedTime(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a.vcd")
	p := newPairOf(t, testCore(t, 512, true), Config{}, fabric.LinkConfig{})
	must(t, p.A.Wave(path))
	sleepUntil(t, p, time.Millisecond)
	p.A.Read32(regScratch)
	must(t, p.Close())
	vcd, err := os.ReadFile(path)
	must(t, err)
	for _, want := range []string{"axil_arvalid_i", "\n#1000304000\n"} {
		expect(t, "the wave has "+want, bytes.Contains(vcd, []byte(want)), true)
	}
}

func TestWaveOnAFullDiskIsAnError(t *testing.T) {
	p := newPairOf(t, testCore(t, 512, true), Config{NoSkip: true}, fabric.LinkConfig{})
	must(t, p.A.Wave("/dev/full"))
	sleepUntil(t, p, 200*time.Microsecond) // more than a pipe holds
	if err := p.Close(); !errors.Is(err, syscall.ENOSPC) {
		t.Errorf("got %v", err)
	}
}
