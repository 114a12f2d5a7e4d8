package simlink

import (
	"errors"
	"fmt"
	"math"
	"os"
	"sync/atomic"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

// A Page is memory that the server writes and one client reads, so that polling takes no system call.
type Page struct {
	Now    atomic.Int64  // simulated nanoseconds
	Writes atomic.Uint64 // DMA writes that have landed
	LinkUp atomic.Bool

	wakes    atomic.Uint32 // a futex
	endBytes atomic.Uint32
	end      [MaxText]byte
}

const (
	pageBytes = int(unsafe.Sizeof(Page{}))
	// seals keep a client from writing the page, and either side from cutting it short under the other.
	seals = unix.F_SEAL_SHRINK | unix.F_SEAL_GROW | unix.F_SEAL_FUTURE_WRITE | unix.F_SEAL_SEAL

	futexWait, futexWake = 0, 1
)

// NewPage returns a page for the server, and the file that shows it to the client.
func NewPage() (*Page, *os.File, error) {
	fd, err := unix.MemfdCreate("uetnic-card", unix.MFD_CLOEXEC|unix.MFD_ALLOW_SEALING)
	if err != nil {
		return nil, nil, fmt.Errorf("make the shared page: %w", err)
	}
	file := os.NewFile(uintptr(fd), "shared page")
	var p *Page
	if err = file.Truncate(int64(pageBytes)); err == nil {
		p, err = mapPage(file, unix.PROT_READ|unix.PROT_WRITE)
	}
	if err == nil {
		if _, err = unix.FcntlInt(uintptr(fd), unix.F_ADD_SEALS, seals); err != nil {
			p.Free()
		}
	}
	if err != nil {
		return nil, nil, errors.Join(fmt.Errorf("make the shared page: %w", err), file.Close())
	}
	return p, file, nil
}

// OpenPage maps the server's page, read-only.
func OpenPage(file *os.File) (*Page, error) {
	has, err := unix.FcntlInt(file.Fd(), unix.F_GET_SEALS, 0)
	info, statErr := file.Stat()
	if err != nil || statErr != nil || has&seals != seals || info.Size() != int64(pageBytes) {
		return nil, errors.New("the shared page is not a sealed file of the right size")
	}
	return mapPage(file, unix.PROT_READ)
}

func mapPage(file *os.File, protection int) (*Page, error) {
	at, err := unix.MmapPtr(int(file.Fd()), 0, nil, uintptr(pageBytes), protection, unix.MAP_SHARED)
	if err != nil {
		return nil, err
	}
	return (*Page)(at), nil
}

// Free unmaps the page, which nothing may use any more.
func (p *Page) Free() { _ = unix.MunmapPtr(unsafe.Pointer(p), uintptr(pageBytes)) }

// End tells the client why the server is about to hang up.
func (p *Page) End(why string) {
	p.endBytes.Store(uint32(copy(p.end[:], why)))
	p.Wake()
}

// Ended returns what End was given, or "".
func (p *Page) Ended() string { return string(p.end[:min(p.endBytes.Load(), MaxText)]) }

// Wakes counts the calls of Wake.
func (p *Page) Wakes() uint32 { return p.wakes.Load() }

// Sleep returns after Wake, Nudge or the timeout, and at once if Wakes is no longer that.
func (p *Page) Sleep(wakes uint32, timeout time.Duration) {
	limit := unix.NsecToTimespec(int64(timeout))
	_, _, _ = unix.Syscall6(unix.SYS_FUTEX, uintptr(unsafe.Pointer(&p.wakes)), futexWait, uintptr(wakes), uintptr(unsafe.Pointer(&limit)), 0, 0)
}

// Wake ends a Sleep, even one that has yet to begin. Only the server can call it.
func (p *Page) Wake() {
	p.wakes.Add(1)
	p.Nudge()
}

// Nudge ends a Sleep that has begun.
func (p *Page) Nudge() {
	_, _, _ = unix.Syscall(unix.SYS_FUTEX, uintptr(unsafe.Pointer(&p.wakes)), futexWake, math.MaxInt32)
}
