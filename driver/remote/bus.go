package remote

import (
	"errors"
	"fmt"
	"io"
	"math"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/uetnic/uetnic/driver"
	"github.com/uetnic/uetnic/driver/internal/publish"
	"github.com/uetnic/uetnic/hw/abi"
	"github.com/uetnic/uetnic/internal/bay"
	"github.com/uetnic/uetnic/internal/iommu"
	"github.com/uetnic/uetnic/internal/rundir"
	"github.com/uetnic/uetnic/internal/simlink"
)

// A Bus is an open card. Its methods are safe for concurrent use, but only one goroutine may Wait.
type Bus struct {
	socket   string
	conn     *rundir.Conn
	page     *simlink.Page // mapped for as long as the Bus is reachable
	patience time.Duration
	lost     atomic.Pointer[loss]
	latest   atomic.Int64 // what Now has returned
	watched  chan struct{}
	shown    publish.Publisher
	seen     uint64 // the count of writes when Wait last returned

	mu              sync.Mutex // guards the rest, and the order of messages
	mappings        iommu.Table
	buffer          [simlink.MessageBytes]byte
	unsent          []byte // the words of a push, which wait for the next message
	closed, awaited bool
	stillHeld       error
}

var (
	_ driver.Bus  = (*Bus)(nil)
	_ driver.Port = (*Bus)(nil)
)

// send reports whether the message went. The caller holds mu.
func (b *Bus) send(m simlink.Message) bool {
	if b.lost.Load() != nil {
		return false
	}
	_ = b.conn.SetWriteDeadline(time.Now().Add(b.patience))
	b.unsent = m.Append(b.unsent)
	_, err := b.conn.Write(b.unsent)
	clear(b.unsent) // it may be part of a key
	b.unsent = b.unsent[:0]
	if err != nil {
		b.fail(err)
	}
	return err == nil
}

// call sends a message and waits for its answer. The caller holds mu.
func (b *Bus) call(m simlink.Message) (word uint32, ok bool) {
	if !b.send(m) {
		return 0, false
	}
	_ = b.conn.SetReadDeadline(time.Now().Add(b.patience))
	if _, err := io.ReadFull(b.conn, b.buffer[:]); err != nil {
		b.fail(err)
		return 0, false
	}
	answer := simlink.Parse(b.buffer[:])
	if answer.Kind != simlink.Answer {
		b.lose(fmt.Errorf("the server answered with a message of kind %d", answer.Kind))
	}
	return answer.Word, answer.Kind == simlink.Answer
}

// checkOffset loses the card to a driver that has gone astray.
func (b *Bus) checkOffset(offset uint32) {
	if offset%4 != 0 || offset >= bay.RegisterSpace {
		b.lose(fmt.Errorf("register offset %#x must be a multiple of 4 below %#x", offset, bay.RegisterSpace))
	}
}

// Read32 implements [driver.Bus].
func (b *Bus) Read32(offset uint32) uint32 {
	b.checkOffset(offset)
	b.mu.Lock()
	defer b.mu.Unlock()
	if value, ok := b.call(simlink.Message{Kind: simlink.Read, Address: uint64(offset)}); ok {
		return value
	}
	return math.MaxUint32
}

// Write32 implements [driver.Bus]. It blocks only while the card is hundreds of writes behind.
func (b *Bus) Write32(offset, value uint32) {
	if offset == abi.ControlOffset {
		b.shown.BeginReset()
		defer b.shown.EndReset()
	}
	b.checkOffset(offset)
	b.mu.Lock()
	defer b.mu.Unlock()
	m := simlink.Message{Kind: simlink.Write, Address: uint64(offset), Word: value}
	// A push does nothing before its doorbell, so the two go in one system call.
	if offset >= abi.DoorbellsOffset && offset%abi.DoorbellPageBytes >= abi.PushOffset && len(b.unsent) < abi.SlotBytes/4*simlink.MessageBytes {
		b.unsent = m.Append(b.unsent)
		return
	}
	b.send(m)
}

// Map implements [driver.Bus]. The card's address is the process's.
func (b *Bus) Map(addr uint64, length int, rights driver.Rights) (iova uint64, err error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if err := b.err(); err != nil {
		return 0, err
	}
	// Only this process can check its rights: /proc/self/mem would overrule them.
	if err := b.mappings.AddOwn(addr, length, iommu.Rights(rights)); err != nil {
		return 0, err
	}
	if _, ok := b.call(simlink.Message{Kind: simlink.Map, Address: addr, Length: uint64(length), Word: uint32(rights)}); !ok {
		return 0, errors.Join(b.err(), b.mappings.Remove(addr, length))
	}
	return addr, nil
}

// Unmap implements [driver.Bus]. It works on a lost card too, unless the server is there but does not answer.
func (b *Bus) Unmap(addr uint64, length int) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	if err := b.mappings.Remove(addr, length); err != nil {
		return err
	}
	if _, ok := b.call(simlink.Message{Kind: simlink.Unmap, Address: addr, Length: uint64(length)}); !ok {
		return b.letGo()
	}
	return nil
}

// Now implements [driver.Bus]. It is simulated time, and takes no system call.
// Once the card is lost it goes on by the wall clock, so that waits still end.
func (b *Bus) Now() time.Duration {
	now := b.page.Now.Load()
	if l := b.lost.Load(); l != nil {
		now = int64(l.now + time.Since(l.wall))
	}
	for {
		if latest := b.latest.Load(); now <= latest || b.latest.CompareAndSwap(latest, now) {
			return time.Duration(max(now, latest))
		}
	}
}

// Wait implements [driver.Bus]. It sleeps, but takes no system call if there is news or the deadline has passed.
func (b *Bus) Wait(deadline time.Duration) error {
	const nap = 200 * time.Millisecond // in case a loss comes just before the sleep
	for armed := false; ; armed = true {
		wakes, writes := b.page.Wakes(), b.page.Writes.Load()
		if err := b.err(); err != nil || writes != b.seen || b.Now() >= deadline {
			b.seen = writes
			return err
		}
		if !armed {
			b.mu.Lock()
			b.send(simlink.Message{Kind: simlink.Alarm, Address: writes, Length: uint64(deadline)})
			b.mu.Unlock()
			continue
		}
		b.page.Sleep(wakes, nap)
	}
}

// LinkUp implements [driver.Port].
func (b *Bus) LinkUp() bool {
	defer runtime.KeepAlive(b)
	return b.lost.Load() == nil && b.page.LinkUp.Load()
}
