package serve

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"time"

	"golang.org/x/sys/unix"

	"github.com/uetnic/uetnic/internal/iommu"
	"github.com/uetnic/uetnic/internal/simlink"
)

// A memoryFile is a process's /proc/PID/mem. An access fails if the process has died, or has freed the memory.
type memoryFile interface {
	io.ReaderAt
	io.WriterAt
}

// A process is the [Host] that a client is.
type process struct {
	memory memoryFile
	page   *simlink.Page

	mu       sync.Mutex // held during DMA
	mappings iommu.Table
	alarm    time.Duration // when to wake it, if no write does so first; never if it does not sleep
}

// checkMemory refuses any file but a process's memory, since another might keep the rack waiting.
func checkMemory(file *os.File) error {
	if file == nil {
		return errors.New("the greeting came without a descriptor of /proc/self/mem")
	}
	var fs unix.Statfs_t
	name, err := os.Readlink(fmt.Sprint("/proc/self/fd/", file.Fd()))
	if err != nil || !strings.HasSuffix(name, "/mem") || unix.Fstatfs(int(file.Fd()), &fs) != nil || fs.Type != unix.PROC_SUPER_MAGIC {
		return errors.New("the greeting's descriptor is not of /proc/self/mem")
	}
	return nil
}

func (p *process) ReadDMA(iova uint64, data []byte) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.mappings.Allows(iova, iommu.Read) && move(p.memory.ReadAt, iova, data)
}

// WriteDMA stores the last byte after all others. The kernel copies in no fixed order, and
// the card writes each record with one DMA that ends in the phase bit, which the host polls.
func (p *process) WriteDMA(iova uint64, data []byte) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	last := len(data) - 1
	if !p.mappings.Allows(iova, iommu.Write) || !move(p.memory.WriteAt, iova, data[:last]) || !move(p.memory.WriteAt, iova+uint64(last), data[last:]) {
		return false
	}
	p.page.Writes.Add(1)
	if p.alarm != never {
		p.wake()
	}
	return true
}

func move(at func([]byte, int64) (int, error), addr uint64, data []byte) bool {
	_, err := at(data, int64(addr))
	return err == nil
}

func (p *process) follow(now time.Duration, linkUp bool) time.Duration {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.page.Now.Store(int64(now))
	p.page.LinkUp.Store(linkUp)
	if now >= p.alarm {
		p.wake()
	}
	return p.alarm
}

func (p *process) wake() {
	p.alarm = never
	p.page.Wake()
}

// setAlarm wakes the process at a time, or once it has not seen all writes.
func (p *process) setAlarm(at time.Duration, seen uint64) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.alarm = min(at, never-1); p.page.Writes.Load() != seen {
		p.wake()
	}
}

// change maps or unmaps, between two DMAs.
func (p *process) change(m simlink.Message) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	if m.Kind == simlink.Unmap {
		return p.mappings.Remove(m.Address, int(m.Length))
	}
	return p.mappings.Add(m.Address, int(m.Length), iommu.Rights(min(m.Word, 0xff)))
}
