//go:build vfio

package guest

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/uetnic/uetnic/host/uet"
)

func TestRegionsThatShareAPageAreUnmappedOneByOne(t *testing.T) {
	near, far := openPair(t)
	const size, readWrite, anonymous = 3 * 4096, unix.PROT_READ | unix.PROT_WRITE, unix.MAP_PRIVATE | unix.MAP_ANONYMOUS
	memory, err := unix.Mmap(-1, 0, size, readWrite, anonymous)
	check(t, err)
	pinned := pinnedKiB(t)
	writeInto := func(region *uet.Region, seed byte) {
		t.Helper()
		sent := fill(make([]byte, 7000), seed)
		check(t, posted(far.Write(uet.Write{To: far.peer, Data: sent, Key: region.Key()})))
		complete(t, far)
		if !bytes.Equal(memory[5000:12000], sent) {
			t.Errorf("write %d is not in the pages that the process sees", seed)
		}
		check(t, region.Deregister())
		if left := pinnedKiB(t) - pinned; left != 0 {
			t.Errorf("%d KiB are still pinned after write %d", left, seed)
		}
	}

	first, second := near.register(t, memory[:6000], uet.RemoteWrite), near.register(t, memory[5000:12000], uet.RemoteWrite)
	if got := pinnedKiB(t) - pinned; got != size>>10 {
		t.Errorf("the two regions pin %d KiB, want %d", got, size>>10)
	}
	check(t, first.Deregister())
	writeInto(second, 1)

	_, err = unix.MmapPtr(-1, 0, unsafe.Pointer(&memory[0]), size, readWrite, anonymous|unix.MAP_FIXED)
	check(t, err)
	writeInto(near.register(t, memory[5000:12000], uet.RemoteWrite), 2)
}

func TestReadOnlyMemoryCanBeSentButNotWritten(t *testing.T) {
	near, far := openPair(t)
	const literal = "A string literal lies in read-only memory, and this one is too long for the card to take inline."
	content := fill(make([]byte, 1<<20), 3)
	path := filepath.Join(t.TempDir(), "constant")
	check(t, os.WriteFile(path, content, 0o400))
	file, err := os.Open(path)
	check(t, err)
	mapping, err := unix.Mmap(int(file.Fd()), 0, len(content), unix.PROT_READ, unix.MAP_SHARED)
	check(t, errors.Join(err, file.Close()))

	for _, sent := range [][]byte{unsafe.Slice(unsafe.StringData(literal), len(literal)), mapping} {
		got := make([]byte, len(sent))
		check(t, posted(far.Receive(uet.Receive{Data: got})))
		check(t, posted(near.Send(uet.Send{To: near.peer, Data: sent})))
		complete(t, near, far)
		if !bytes.Equal(got, sent) {
			t.Errorf("the send of %d bytes arrived changed", len(sent))
		}
	}

	region := near.register(t, mapping, uet.RemoteRead)
	if _, err := near.Register(mapping, uet.RemoteWrite); err == nil || !strings.Contains(err.Error(), "read-only") {
		t.Errorf("registering it for remote writes too: %v", err)
	}
	got := make([]byte, len(mapping))
	check(t, posted(far.Read(uet.Read{From: far.peer, Data: got, Key: region.Key()})))
	complete(t, far)
	if !bytes.Equal(got, content) {
		t.Error("the remote read arrived changed")
	}
	check(t, region.Deregister())
	if _, err := near.Register(mapping, uet.RemoteWrite); !errors.Is(err, unix.EFAULT) {
		t.Errorf("registering it for remote writes alone: %v", err)
	}
}

// Before its first store a page is the kernel's zero page or a file's, and the store replaces it.
func TestSourceFollowsStoresAfterItIsRegistered(t *testing.T) {
	near, far := openPair(t)
	const page, readWrite = 4096, unix.PROT_READ | unix.PROT_WRITE
	path := filepath.Join(t.TempDir(), "original")
	check(t, os.WriteFile(path, fill(make([]byte, 3*page), 5), 0o400))
	file, err := os.Open(path)
	check(t, err)
	defer func() { check(t, file.Close()) }()

	for i, c := range []struct {
		name                  string
		file, size, protected int
	}{
		{"fresh memory", -1, 3 * page, 0},
		{"fresh memory after a read-only page", -1, 3 * page, page},
		{"a private mapping of a file", int(file.Fd()), 3 * page, 0},
		{"a large buffer", -1, 257 << 20, 0},
	} {
		flags := unix.MAP_PRIVATE
		if c.file < 0 {
			flags |= unix.MAP_ANONYMOUS
		}
		memory, err := unix.Mmap(c.file, 0, c.size, readWrite, flags)
		check(t, err)
		if c.protected > 0 {
			check(t, unix.Mprotect(memory[:c.protected], unix.PROT_READ))
		}
		source, got := near.register(t, memory, uet.Source), make([]byte, 2*page)
		sent := fill(memory[c.size-len(got):], byte(6+i))
		check(t, posted(far.Receive(uet.Receive{Data: got})))
		check(t, posted(near.Send(uet.Send{To: near.peer, Data: sent, From: source})))
		complete(t, near, far)
		if !bytes.Equal(got, sent) {
			t.Errorf("%s: the card sent the pages from before the store", c.name)
		}
		check(t, errors.Join(source.Deregister(), unix.Munmap(memory)))
	}
}

func TestHugePagesCarryData(t *testing.T) {
	const reserve, hugePage = "/proc/sys/vm/nr_hugepages", 2 << 20
	check(t, os.WriteFile(reserve, []byte("4"), 0))
	t.Cleanup(func() { check(t, os.WriteFile(reserve, []byte("0"), 0)) })
	var buffers [2][]byte
	for i := range buffers {
		var err error
		buffers[i], err = uet.Alloc(2 * hugePage)
		check(t, err)
		t.Cleanup(func() { check(t, uet.Free(buffers[i])) })
	}
	if free := kernelFigure(t, "/proc/meminfo", "HugePages_Free"); free != 0 {
		t.Fatalf("%d of 4 huge pages are still free", free)
	}

	near, far := openPair(t) // whose rings now find none left
	from, into := near.register(t, buffers[0], uet.Source), far.register(t, buffers[1], uet.RemoteWrite)
	const source, target, length = hugePage - 30001, hugePage - 10003, 64 << 10 // both cross into the second page
	sent := fill(buffers[0][source:][:length], 4)
	check(t, posted(near.Write(uet.Write{To: near.peer, Data: sent, From: from, Key: into.Key(), Offset: target})))
	complete(t, near)
	want := make([]byte, 2*hugePage)
	copy(want[target:], sent)
	if !bytes.Equal(buffers[1], want) {
		t.Error("the target differs from what was written")
	}
}
