package cosim

import (
	_ "embed"
	"fmt"
	"math/bits"
	"math/rand/v2"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/uetnic/uetnic/driver"
	"github.com/uetnic/uetnic/fabric"
	"github.com/uetnic/uetnic/internal/vmodel"
	"github.com/uetnic/uetnic/verilator/internal/built"
)

// The test core's registers. Times are in cycles.
const (
	regScratch    = 4 * 0
	regWriteTime  = 4 * 1 // of the last register write, a cycle after the core took it
	regHostLow    = 4 * 2
	regHostHigh   = 4 * 3
	regRAMAddr    = 4 * 4 // bit 17 is ram_sel
	regLength     = 4 * 5
	regTag        = 4 * 6
	regStart      = 4 * 7 // a bit for each engine; descriptors are valid a cycle after regWriteTime
	regTxLength   = 4 * 8
	regTxCount    = 4 * 9 // sends so many frames, from a cycle after regWriteTime
	regRxFirst    = 4 * 10
	regRxLast     = 4 * 11
	regRxCount    = 4 * 12 // bad frames in the high half, all in the low
	regRxHash     = 4 * 13
	regAlarm      = 4 * 14 // sends a frame from the cycle after this one
	regVice       = 4 * 15
	regStatusTime = 4 * 16 // + 4 x engine
	regStatus     = 4 * 20 // + 4 x engine: count in 31:20, error in 19:16, tag
	regTxDone     = 4 * 24
	regReply      = 4 * 25 // answer each frame with one
)

// Its DMA engines.
const (
	ctrlRead = iota
	ctrlWrite
	dataRead
	dataWrite
)

// The ways it can misbehave.
const (
	vicePause = 1 + iota
	viceFickle
	viceRestless
	viceMute
	viceLiar
	viceHoles
	viceAssertion
)

const (
	us        = time.Microsecond
	readWrite = driver.DeviceRead | driver.DeviceWrite
)

//go:embed testdata/test_core.sv
var testCoreSource string

var portLine = regexp.MustCompile(`(input|output) +logic +(?:\[(\S+):0\])? +(\w+)`)

func testCore(t testing.TB, width int, trace bool) *Core {
	t.Helper()
	s := max(width, 256)
	widths := map[string]int{
		"": 1, "W-1": width, "W/8-1": width / 8,
		"2*S-1": 2 * s, "2*S/8-1": s / 4, "2*A-1": 2 * (17 - bits.TrailingZeros(uint(s/4))),
	}
	text := strings.Replace(testCoreSource, "W = 512", fmt.Sprint("W = ", width), 1)
	d := vmodel.Design{Top: "test_core", Files: []vmodel.File{{Name: "test_core.sv", Text: text}}}
	header, _, _ := strings.Cut(text, ");")
	for _, m := range portLine.FindAllStringSubmatch(header, -1)[1:] {
		if msb, err := strconv.Atoi(m[2]); err == nil {
			widths[m[2]] = msb + 1
		}
		d.Ports = append(d.Ports, vmodel.Port{Name: m[3], Width: widths[m[2]], Input: m[1] == "input"})
	}
	lib, err := vmodel.Build(t.Context(), d, vmodel.Options{Trace: trace, Zeroed: true})
	must(t, err)
	return (*Core)(built.Wrap(lib))
}

func newPairOf(t testing.TB, core *Core, cfg Config, link fabric.LinkConfig) *Pair {
	t.Helper()
	p, err := NewPair(core, cfg, link)
	must(t, err)
	t.Cleanup(func() { _ = p.Close() })
	return p
}

// newPair returns default cards. Their first register access is in cycle 75.
func newPair(t testing.TB, cfg Config) *Pair {
	t.Helper()
	return newPairOf(t, testCore(t, 512, false), cfg, fabric.LinkConfig{})
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func expect[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

// pages returns page-aligned memory full of bytes that follow seed.
func pages(t testing.TB, n int, seed byte) []byte {
	t.Helper()
	mem, err := unix.Mmap(-1, 0, n*driver.PageSize, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_ANON|unix.MAP_PRIVATE)
	must(t, err)
	t.Cleanup(func() { must(t, unix.Munmap(mem)) })
	_, _ = rand.NewChaCha8([32]byte{seed}).Read(mem)
	return mem
}

func mapped(t testing.TB, c *Card, n int, seed byte) ([]byte, uint64) {
	t.Helper()
	mem := pages(t, n, seed)
	iova, err := mapBytes(c, mem, readWrite)
	must(t, err)
	return mem, iova
}

// describe sets the descriptor that a write to regStart will issue.
func describe(c *Card, host uint64, ram, length int) {
	c.Write32(regHostLow, uint32(host))
	c.Write32(regHostHigh, uint32(host>>32))
	c.Write32(regRAMAddr, uint32(ram))
	c.Write32(regLength, uint32(length))
}

// sleepUntil lets the writes so far settle, so that times start afresh.
func sleepUntil(t testing.TB, p *Pair, at time.Duration) {
	t.Helper()
	must(t, p.Sleep(at-p.Now()))
}

// dma runs one transfer to its status, and returns the error code.
func dma(t testing.TB, c *Card, engine int, host uint64, ram, length int) uint32 {
	t.Helper()
	status := uint32(regStatus + 4*engine)
	before := c.Read32(status)
	tag := uint32(length % 8192)
	describe(c, host, ram, length)
	c.Write32(regTag, tag)
	c.Write32(regStart, 1<<engine)
	for deadline := c.Now() + 200*us; c.Now() < deadline; {
		s := c.Read32(status)
		must(t, c.sim.Err())
		if s != before {
			expect(t, "statuses", s>>20, before>>20+1)
			expect(t, "tag", s&0x1fff, tag)
			return s >> 16 & 0xf
		}
	}
	t.Fatal("no DMA status")
	return 0
}

func send(c *Card, length, count int) {
	c.Write32(regTxLength, uint32(length))
	c.Write32(regTxCount, uint32(count))
}

// hashOfFrames is what regRxHash should hold after the far core's first frames.
func hashOfFrames(length, count int) (hash uint32) {
	for n := range count {
		for i := range length {
			hash = hash*31 + uint32(byte(i+n))
		}
	}
	return hash
}

func addressOf(mem []byte) uint64 { return uint64(uintptr(unsafe.Pointer(unsafe.SliceData(mem)))) }

func mapBytes(c *Card, mem []byte, rights driver.Rights) (uint64, error) {
	return c.Map(addressOf(mem), len(mem), rights)
}

func unmapBytes(c *Card, mem []byte) error { return c.Unmap(addressOf(mem), len(mem)) }
