package cosim

import (
	"bytes"
	"encoding/binary"
	"testing"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/uetnic/uetnic/driver"
	"github.com/uetnic/uetnic/hw/abi"
	"github.com/uetnic/uetnic/sim"
)

const (
	armed    = 1
	rightNow = 2
)

// A vector is a word of host memory that stands in for the interrupt controller.
type vector struct {
	*rig
	card    *sim.Node
	page    []byte
	address uint64
	raised  int
	news    bool // the card has written something else since the last interrupt
	onRaise func()
}

func newVector(r *rig, card *sim.Node) *vector {
	page, err := unix.Mmap(-1, 0, driver.PageSize, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANONYMOUS)
	must(r.t, err)
	start := uint64(uintptr(unsafe.Pointer(&page[0])))
	_, err = card.Bus.Map(start, len(page), driver.DeviceWrite)
	must(r.t, err)
	r.t.Cleanup(func() { must(r.t, card.Bus.Unmap(start, len(page))); must(r.t, unix.Munmap(page)) })
	v := &vector{rig: r, card: card, page: page, address: start + 0x24}
	card.Bus.OnWrite = func(addr uint64, length int, _ time.Duration) {
		if v.news = addr != v.address; v.news {
			return
		}
		if v.raised++; length != 4 {
			r.t.Errorf("an interrupt of %d bytes", length)
		}
		if v.onRaise != nil {
			v.onRaise()
		}
	}
	return v
}

func (v *vector) arm(data, bits uint32) {
	for i, word := range []uint32{uint32(v.address), uint32(v.address >> 32), data} {
		v.card.Bus.Write32(abi.InterruptOffset+4*uint32(i), word)
	}
	v.card.Bus.Write32(abi.ArmOffset, bits)
}

func (v *vector) expect(when string, raised int, data uint32) {
	v.t.Helper()
	must(v.t, v.Sim.Sleep(8*us))
	want := make([]byte, driver.PageSize)
	if binary.LittleEndian.PutUint32(want[0x24:], data); v.raised != raised || !bytes.Equal(v.page, want) {
		v.t.Fatalf("%s: %d interrupts and the data %x, want %d and %#x", when, v.raised, v.page[0x20:0x2c], raised, data)
	}
}

func TestInterruptsComeOnceForEachRequestWithNews(t *testing.T) {
	r := newRig(t, sim.Config{}, 100)
	v := newVector(r, r.A)
	write := func() { r.post(random(100), 0); must(t, r.await()) }

	v.expect("before any request", 0, 0)
	v.arm(0x81020304, armed)
	v.expect("a request after a completion", 1, 0x81020304)
	v.arm(2, armed)
	v.expect("a request without news", 1, 0x81020304)
	write()
	v.expect("a completion after a request", 2, 2)
	write()
	v.expect("a second completion", 2, 2)
	v.arm(3, armed)
	v.expect("news that was kept", 3, 3)
	v.arm(4, rightNow)
	v.arm(4, armed)
	v.arm(4, 0)
	write()
	v.expect("a request that was withdrawn", 3, 3)
	v.arm(5, armed)
	v.expect("news after that", 4, 5)
	v.arm(6, armed|rightNow)
	v.expect("a forced interrupt", 5, 6)
	expectCounters(t, r.A, map[string]int{"interrupts": 5})

	v.arm(7, armed)
	must(t, r.Reopen())
	rigOn(t, r.Pair, 100)
	v.expect("after a reset", 5, 6)
}

// A host that arms again after each interrupt must hear of the last byte, however the shell delays things.
func TestNoWriteGoesUnannounced(t *testing.T) {
	r := newRig(t, sim.Config{Hostile: true}, 40*kib)
	v := newVector(r, r.B)
	v.onRaise = func() { v.arm(1, armed) }
	v.arm(1, armed)
	for _, size := range []int{1, 40 * kib, 4097, 64, 9000} {
		before := v.raised
		r.post(random(size), 0)
		must(t, r.await())
		must(t, r.Sim.Sleep(10*us))
		if r.checkMemory(); v.news || v.raised == before {
			t.Errorf("no interrupt followed the last of %d bytes", size)
		}
	}
}
