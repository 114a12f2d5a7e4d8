package qemu

import (
	"fmt"
	"io"
	"net"
	"testing"
	"time"

	"golang.org/x/sys/unix"
)

// The numbers in these tests are written out from the specifications, and not taken from the package.

const (
	ramBytes   = 8 << 20
	bar0, bar2 = 0xf800_0000, 0xf900_0000

	rootAt, contextAt, interruptsAt = 0x1000, 0x2000, 0x3000
	topTableAt                      = 0x10000
)

// A fakeCore notes what reaches it. A register reads as its offset plus 0x100.
type fakeCore struct {
	log  *[]string
	down bool
}

func (s *fakeCore) note(format string, args ...any) {
	*s.log = append(*s.log, fmt.Sprintf(format, args...))
}
func (s *fakeCore) Write32(offset, value uint32) { s.note("write %#x %#x", offset, value) }
func (s *fakeCore) Now() time.Duration           { return 0x12_3456_789a }
func (s *fakeCore) LinkUp() bool                 { return !s.down }
func (s *fakeCore) SetPort(tx, rx bool)          { s.note("port %v %v", tx, rx) }
func (s *fakeCore) release() error               { return nil }
func (s *fakeCore) reset() error                 { s.note("reset"); return nil }
func (s *fakeCore) Read32(offset uint32) uint32 {
	s.note("read %#x", offset)
	return offset + 0x100
}

// A rig plays QEMU and the guest's kernel to a Device at 03:00.0.
type rig struct {
	*Device
	t      *testing.T
	conn   *net.UnixConn
	served chan error

	file      int
	ram       []byte
	levels    int
	nextTable uint64

	fake     fakeCore
	log      []string
	faults   []error
	messages []message
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newRig(t *testing.T, levels int) *rig {
	r := &rig{t: t, levels: levels, nextTable: topTableAt + 0x1000, served: make(chan error, 1)}
	r.fake.log = &r.log
	r.Device = &Device{
		requester: 0x0300,
		iommu:     iommu{rootTable: rootAt, interruptTable: interruptsAt | 7}, // 256 interrupts
		core:      &r.fake,
		interrupt: func(m message) { r.messages = append(r.messages, m) },
		fault:     func(err error) { r.faults = append(r.faults, err) },
	}
	check(t, r.reset())

	var err error
	r.file, err = unix.MemfdCreate("ram", unix.MFD_CLOEXEC)
	check(t, err)
	check(t, unix.Ftruncate(r.file, ramBytes))
	r.ram, err = unix.Mmap(r.file, 0, ramBytes, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_SHARED)
	check(t, err)
	r.poke(rootAt+3*16, contextAt|1)
	r.poke(contextAt, topTableAt|1)
	r.poke(contextAt+8, 0x500|uint64(levels-2)) // domain 5

	device, far, err := socketPair()
	check(t, err)
	conn, err := net.FileConn(far)
	check(t, err)
	check(t, far.Close())
	check(t, conn.SetDeadline(time.Now().Add(time.Minute)))
	check(t, device.SetDeadline(time.Now().Add(time.Minute)))
	r.conn = conn.(*net.UnixConn)
	go func() {
		r.served <- serveProxy(device, r.Device)
		close(r.served)
	}()
	t.Cleanup(func() {
		for _, err := range []error{conn.Close(), <-r.served, device.Close(), r.close(), unix.Munmap(r.ram), unix.Close(r.file)} {
			check(t, err)
		}
	})

	r.shareMemory(span{0, ramBytes, 0})
	r.bringUp()
	return r
}

// bringUp assigns the BARs, and enables memory and bus mastering.
func (r *rig) bringUp() {
	r.setConfig(0x10, 4, bar0)
	r.setConfig(0x18, 4, bar2)
	r.setConfig(0x04, 2, 6)
	r.log = nil
}

func (r *rig) send(command uint32, body []byte, files ...int) {
	header := le.AppendUint64(le.AppendUint64(nil, uint64(command)), uint64(len(body)))
	var rights []byte
	if len(files) > 0 {
		rights = unix.UnixRights(files...)
	}
	_, _, err := r.conn.WriteMsgUnix(append(header, body...), rights, nil)
	check(r.t, err)
}

func (r *rig) ask(command uint32, body []byte) uint64 {
	r.send(command, body)
	answer := make([]byte, 24)
	_, err := io.ReadFull(r.conn, answer)
	check(r.t, err)
	if le.Uint32(answer) != 1 || le.Uint64(answer[8:]) != 8 {
		r.t.Fatalf("the answer is % x", answer)
	}
	return le.Uint64(answer[16:])
}

func (r *rig) shareMemory(spans ...span) {
	body := make([]byte, 192)
	var files []int
	for i, s := range spans {
		le.PutUint64(body[8*i:], s.start)
		le.PutUint64(body[64+8*i:], s.size)
		le.PutUint64(body[128+8*i:], s.offset)
		files = append(files, r.file)
	}
	r.send(0, body, files...)
}

func configBody(offset, length, value uint32) []byte {
	return le.AppendUint32(le.AppendUint32(le.AppendUint32(nil, offset), value), length)
}

func barBody(address, length, value uint64) []byte {
	return le.AppendUint64(le.AppendUint64(le.AppendUint64(nil, address), value), length|1<<32)
}

func (r *rig) setConfig(offset, length, value uint32) { r.ask(2, configBody(offset, length, value)) }
func (r *rig) getConfig(offset, length uint32) uint32 {
	return uint32(r.ask(3, configBody(offset, length, 0)))
}
func (r *rig) write(address, length, value uint64) { r.ask(4, barBody(address, length, value)) }
func (r *rig) read(address, length uint64) uint64  { return r.ask(5, barBody(address, length, 0)) }

func (r *rig) poke(address, value uint64) { le.PutUint64(r.ram[address:], value) }

// mapPage puts an entry in the page tables, at level 1 for a page of 4 KiB, 2 for 2 MiB or 3 for 1 GiB.
func (r *rig) mapPage(iova uint64, level int, entry uint64) {
	table := uint64(topTableAt)
	for l := r.levels; ; l-- {
		at := table + iova>>(3+9*l)&511*8
		if l == level {
			r.poke(at, entry)
			return
		}
		if le.Uint64(r.ram[at:]) == 0 {
			r.poke(at, r.nextTable|3)
			r.nextTable += 0x1000
		}
		table = le.Uint64(r.ram[at:]) &^ 3
	}
}
