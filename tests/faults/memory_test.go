package faults

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/uetnic/uetnic/host/uet"
	"github.com/uetnic/uetnic/sim"
)

func mmap(t *testing.T, fd, size, protection, flags int) []byte {
	t.Helper()
	mem, err := unix.Mmap(fd, 0, size, protection, flags)
	must(t, err)
	t.Cleanup(func() { must(t, unix.Munmap(mem)) })
	return mem
}

const readWrite, anonymous = unix.PROT_READ | unix.PROT_WRITE, unix.MAP_PRIVATE | unix.MAP_ANONYMOUS

// remap drops the pages of mem and maps fresh ones there. It takes one call, so that nothing else can get the address.
func remap(t *testing.T, mem []byte) {
	t.Helper()
	_, err := unix.MmapPtr(-1, 0, unsafe.Pointer(&mem[0]), uintptr(len(mem)), readWrite, anonymous|unix.MAP_FIXED)
	must(t, err)
}

// In spdk/spdk#1705 a partial unmap unmapped nothing, and DMA went to the old pages. The simulated IOMMU
// follows the process's addresses, so here it is the count of mappings that would show stale pages.
func TestRegionsThatShareAPageLeaveNoMappingBehind(t *testing.T) {
	mem := mmap(t, -1, 12*kib, readWrite, anonymous)
	r := newRig(t, sim.Config{})
	before := r.mappings()
	first, second := r.register(r.b, mem[:6000], uet.RemoteWrite), r.register(r.b, mem[5000:12000], uet.RemoteWrite)
	must(t, first.Deregister())
	for round := range 2 {
		data := pattern(7000, round)
		r.posted(r.a.Write(uet.Write{To: r.a.peer, Data: data, Key: second.Key()}))
		r.succeed(r.a, 1)
		expectBytes(t, "the memory", mem, slices.Concat(make([]byte, 5000), data, make([]byte, len(mem)-12000)))
		must(t, second.Deregister())
		expect(t, "mappings", r.mappings(), before)
		remap(t, mem)
		second = r.register(r.b, mem[5000:12000], uet.RemoteWrite)
	}
}

// In ofiwg/libfabric#10960 every registration asked for write access, so a constant could not be sent.
func TestReadOnlyMemoryCanBeSentAndReadButNotWritten(t *testing.T) {
	const literal = "This lies in the program's read-only data, and is too long to be copied into a descriptor."
	want, path := pattern(mib, 0), filepath.Join(t.TempDir(), "data")
	must(t, os.WriteFile(path, want, 0o400))
	file, err := os.Open(path)
	must(t, err)
	mem := mmap(t, int(file.Fd()), mib, unix.PROT_READ, unix.MAP_SHARED)
	must(t, file.Close())

	r := newRig(t, sim.Config{})
	r.deliver(r.a, r.b, unsafe.Slice(unsafe.StringData(literal), len(literal)))
	r.deliver(r.a, r.b, mem)
	readable, got := r.register(r.a, mem, uet.RemoteRead), blank(mib)
	r.posted(r.b.Read(uet.Read{From: r.b.peer, Data: got, Key: readable.Key()}))
	r.succeed(r.b, 1)
	expectBytes(t, "the read", got, want)

	refuse := func() {
		t.Helper()
		if _, err := r.a.Register(mem, uet.RemoteWrite); err == nil || !strings.Contains(err.Error(), "the process cannot write") {
			t.Errorf("registering it for writes gave %v", err)
		}
	}
	refuse()
	must(t, readable.Deregister())
	refuse()
}

// In ofi-cray/libfabric-cray#1350 a cached registration outlived its memory, and reads gave the previous round's data.
func TestNoMappingOutlivesItsOperationOrRegion(t *testing.T) { moveFreshPages(t, 32*kib) }

func moveFreshPages(t *testing.T, size int) {
	source, target := mmap(t, -1, size, readWrite, anonymous), mmap(t, -1, size, readWrite, anonymous)
	r := newRig(t, sim.Config{})
	before := r.mappings()
	for round := range 20 {
		want := bytes.Repeat([]byte{byte(1 + round)}, size)
		for _, move := range []func(){
			func() {
				r.posted(r.b.Receive(uet.Receive{Data: target}))
				r.posted(r.a.Send(uet.Send{To: r.a.peer, Data: source}))
				r.succeed(r.a, 1)
				r.succeed(r.b, 1)
			},
			func() {
				from, into := r.register(r.a, source, uet.RemoteRead), r.register(r.b, target, uet.Destination)
				r.posted(r.b.Read(uet.Read{From: r.b.peer, Data: target, Into: into, Key: from.Key()}))
				r.succeed(r.b, 1)
				must(t, from.Deregister())
				must(t, into.Deregister())
			},
		} {
			remap(t, source)
			remap(t, target)
			copy(source, want)
			move()
			expectBytes(t, "the data", target, want)
			expect(t, "mappings", r.mappings(), before)
		}
	}
}

func TestAFailedDMAReadFailsItsOperationAndDeliversNoBadByte(t *testing.T) {
	send := func(r *rig, data, into []byte) (failed []uet.Completion) {
		r.posted(r.b.Receive(uet.Receive{Data: into}))
		r.posted(r.a.Send(uet.Send{To: r.a.peer, Data: data}))
		return append(r.take(r.a, 1), r.take(r.b, 1)...)
	}
	read := func(r *rig, data, into []byte) (failed []uet.Completion) {
		r.posted(r.b.Read(uet.Read{From: r.b.peer, Data: into, Key: r.register(r.a, data, uet.RemoteRead).Key()}))
		return r.take(r.b, 1)
	}
	write := func(r *rig, data, into []byte) (failed []uet.Completion) {
		key := r.register(r.b, into, uet.RemoteWrite).Key()
		r.posted(r.a.Write(uet.Write{To: r.a.peer, Data: data, Key: key, Flags: uet.WithImmediate}))
		return r.take(r.a, 1) // and the target must not be told of it
	}
	for name, c := range map[string]struct {
		move    func(r *rig, data, into []byte) []uet.Completion
		packets int
		options []uet.Option
		want    []error
	}{
		"write with immediate data": {write, 3, nil, []error{uet.ErrDMA}},
		"send":                      {send, 3, nil, []error{uet.ErrDMA, uet.ErrIncomplete}},
		"rendezvous":                {send, 6, nil, []error{uet.ErrRefused, uet.ErrRefused}},
		"deferrable send":           {send, 6, []uet.Option{uet.Deferrable()}, []error{uet.ErrDMA, uet.ErrIncomplete}},
		"target of a read":          {read, 3, nil, []error{uet.ErrRefused}},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, sim.Config{}, c.options...)
			r.deliver(r.a, r.b, nil)
			data, into := pattern(c.packets*mtu, 0), blank(c.packets*mtu)
			middle := uint64(uintptr(unsafe.Pointer(&data[mtu+mtu/2])))
			r.A.Bus.FailRead = func(address uint64, length int) bool { return middle-address < uint64(length) }
			for i, done := range c.move(r, data, into) {
				expectIs(t, done.Kind.String(), done.Err, c.want[i])
			}
			r.expectQuiet()
			failed := r.A.Bus.Stats().FailedReads
			if counted := r.count(r.A, "dma_read_errors"); counted == 0 || counted != failed {
				t.Errorf("%d reads failed, and %d were counted", failed, counted)
			}
			for at := 0; at < len(into); at += mtu {
				if got := into[at:][:mtu]; at == mtu || !bytes.Equal(got, data[at:][:mtu]) {
					expectBytes(t, "a packet that failed or was never sent", got, blank(mtu))
				}
			}
			r.A.Bus.FailRead = nil
			r.deliver(r.a, r.b, data)
		})
	}
}
