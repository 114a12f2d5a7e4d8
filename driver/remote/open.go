// Package remote is the [driver.Bus] of a simulated card that `uetnic sim serve` runs in
// another process. As under VFIO, the card can be given any memory of this process, and one
// process has it at a time. The package handles no signals, so it suits a shared library.
package remote

import (
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"time"

	"github.com/uetnic/uetnic/driver"
	"github.com/uetnic/uetnic/internal/monitor"
	"github.com/uetnic/uetnic/internal/rundir"
	"github.com/uetnic/uetnic/internal/simlink"
)

// patience is how long, by the wall clock, the server may leave a message unanswered or its clock unchanged.
const patience = time.Minute

// Open takes the card that is offered on a socket. If another process has it, the error
// wraps [driver.ErrBusy] and names that process. The caller must Close the Bus.
//
// Until then it shows the card's counters to `uetnic stats`, on a socket beside that one.
func Open(socket string) (*Bus, error) {
	path := monitor.ForServed(socket)
	b, err := monitor.AfterVisit(path, func() (*Bus, error) { return connect(socket) })
	if err == nil {
		b.shown.Start(path, b, true)
	}
	return b, err
}

func connect(socket string) (*Bus, error) {
	conn, err := rundir.Dial(socket)
	if errors.Is(err, rundir.ErrNoServer) {
		return nil, fmt.Errorf("%w: start `uetnic sim serve` with enough --cards, and the same $%s", err, rundir.Variable)
	}
	if err != nil {
		return nil, err
	}
	page, err := greet(conn)
	if err != nil {
		return nil, errors.Join(fmt.Errorf("open %s: %w", socket, err), conn.Close())
	}
	return newBus(socket, conn, page, patience), nil
}

func newBus(socket string, conn *rundir.Conn, page *simlink.Page, patience time.Duration) *Bus {
	b := &Bus{socket: socket, conn: conn, page: page, patience: patience, watched: make(chan struct{})}
	runtime.AddCleanup(b, (*simlink.Page).Free, page) // not in Close, so that Now needs no lock
	go b.watch()
	return b
}

// A refusal is the server's own words.
type refusal struct {
	text   string
	reason uint32
}

func (r refusal) Error() string { return r.text }

func (r refusal) Is(target error) bool {
	return target == driver.ErrBusy && r.reason == simlink.RefusedInUse
}

func greet(conn *rundir.Conn) (*simlink.Page, error) {
	// This descriptor leads to this process's memory for good, whoever gets its PID later.
	memory, err := os.OpenFile("/proc/self/mem", os.O_RDWR, 0)
	if err != nil {
		return nil, fmt.Errorf("the card needs this process's memory, which takes /proc and a program that is not set-user-ID: %w", err)
	}
	defer func() { _ = memory.Close() }()
	_ = conn.SetDeadline(time.Now().Add(patience))
	sendErr := simlink.SendWithFile(conn.UnixConn, simlink.Message{Kind: simlink.Hello, Word: simlink.Version, Address: simlink.Magic}, memory)
	answer, file, err := simlink.ReceiveWithFile(conn.UnixConn) // a refusal may have come first
	if errors.Is(err, os.ErrDeadlineExceeded) {
		return nil, fmt.Errorf("process %d has not answered for %v; it may still be building its core, so wait for its ready line", conn.PID, patience)
	}
	if err != nil {
		return nil, fmt.Errorf("process %d did not answer as `uetnic sim serve` does: %w", conn.PID, errors.Join(sendErr, err))
	}
	if file != nil {
		defer func() { _ = file.Close() }()
	}
	switch {
	case answer.Kind == simlink.Welcome && file != nil:
		return simlink.OpenPage(file)
	case answer.Kind == simlink.Refusal:
		text, err := simlink.ReadRefusal(conn, answer)
		if err != nil {
			return nil, err
		}
		return nil, refusal{text, answer.Word}
	}
	return nil, fmt.Errorf("process %d is not `uetnic sim serve`", conn.PID)
}

// watch notices that the server has gone or stands still, even while the caller only polls memory.
// It counts its own looks, so that a process which was itself suspended does not blame the server.
func (b *Bus) watch() {
	defer close(b.watched)
	const looks = 60
	for last, still := int64(-1), 0; still < looks; still++ {
		if simlink.Poll(b.conn.UnixConn, 0, int(b.patience.Milliseconds()/looks)) {
			b.fail(io.EOF)
			return
		}
		if now := b.page.Now.Load(); now != last {
			last, still = now, 0
		}
	}
	b.fail(os.ErrDeadlineExceeded)
}

// fail explains an error of the socket, and loses the card.
func (b *Bus) fail(err error) {
	switch why := b.page.Ended(); {
	case why != "":
		b.lose(errors.New(why))
	case errors.Is(err, os.ErrDeadlineExceeded):
		b.lose(fmt.Errorf("`uetnic sim serve`, process %d, has not answered for %v", b.conn.PID, b.patience))
	default:
		b.lose(fmt.Errorf("`uetnic sim serve`, process %d, has gone", b.conn.PID))
	}
}

// A loss is why and when the card went out of use.
type loss struct {
	err  error
	now  time.Duration
	wall time.Time
}

// lose puts the card out of use for good. The first cause stands. The server then frees the card, and hangs up.
func (b *Bus) lose(cause error) {
	b.shown.Stop() // first, so that the next owner finds the socket free
	if b.lost.CompareAndSwap(nil, &loss{fmt.Errorf("card %s: %w", b.socket, cause), b.Now(), time.Now()}) {
		_ = b.conn.CloseWrite()
		b.page.Nudge()
	}
}

func (b *Bus) err() error {
	if l := b.lost.Load(); l != nil {
		return l.err
	}
	return nil
}

// awaitHangUp returns nil once the server has let go of this process's memory. The caller holds mu, and the card is lost.
func (b *Bus) awaitHangUp() error {
	_ = b.conn.SetReadDeadline(time.Now().Add(b.patience))
	if _, err := io.Copy(io.Discard, b.conn); errors.Is(err, os.ErrDeadlineExceeded) {
		return fmt.Errorf("card %s: `uetnic sim serve`, process %d, does not answer, and may still touch mapped memory", b.socket, b.conn.PID)
	}
	return nil
}

// Close ends all mappings and frees the card, which forgets everything. Closing twice does no harm.
func (b *Bus) Close() error {
	b.lose(fmt.Errorf("its bus is %w", driver.ErrClosed))
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.closed {
		return nil
	}
	err := b.letGo()
	b.closed = true
	_ = b.conn.CloseRead() // which ends the watch
	<-b.watched
	return errors.Join(err, b.conn.Close())
}

// letGo is awaitHangUp, but waits only the first time.
func (b *Bus) letGo() error {
	if !b.awaited {
		b.awaited, b.stillHeld = true, b.awaitHangUp()
	}
	return b.stillHeld
}
