// Package engine is the libfabric provider in plain Go: domains, endpoints, queues and regions over package uet.
// All that is made from one card shares a lock, so every call is safe for concurrent use.
package engine

import (
	"errors"
	"fmt"
	"maps"
	"runtime/debug"
	"slices"
	"sync"
	"time"

	"golang.org/x/sys/unix"

	"github.com/uetnic/uetnic/host/internal/node"
	"github.com/uetnic/uetnic/host/provider/internal/fi"
	"github.com/uetnic/uetnic/host/uet"
)

// A device is an open card, which all the process's domains on its plane share.
type device struct {
	plane   int
	domains int // under devices' lock

	mu         sync.Mutex
	node       *node.Node // nil once closed
	board      *Board
	endpoints  []*Endpoint
	homes      []*home
	done       [64]uet.Completion // scratch space
	open       int                // transfers that the card has
	routes     int                // that its endpoints' peers have
	lively     bool               // something has happened since the last tick
	failed     error              // why it can do no more
	nodePolled time.Time
	nodeError  string // the last that was shown
}

var devices = struct {
	sync.Mutex
	byPlane map[int]*device
}{byPlane: map[int]*device{}}

// The pauses between ticks, which make progress while the program does not call.
const shortestTick, longestTick = time.Millisecond, 4 * time.Millisecond

func acquire(getenv func(string) string, plane int) (*device, error) {
	devices.Lock()
	defer devices.Unlock()
	d := devices.byPlane[plane]
	if d == nil {
		nap, set, err := readSetting(getenv, NapVariable, maxNap)
		if err != nil {
			return nil, err
		}
		n, err := node.Open(getenv, plane)
		if err != nil {
			return nil, fi.ENODEV.Errorf("%v", err)
		}
		if !set && n.Simulated() {
			nap = simulatedNap
		}
		board, err := newBoard(nap)
		if err != nil {
			return nil, errors.Join(err, n.Close())
		}
		d = &device{plane: plane, node: n, board: board}
		devices.byPlane[plane] = d
		go d.run()
	}
	d.domains++
	return d, nil
}

func (d *device) release() (err error) {
	devices.Lock()
	defer devices.Unlock()
	if d.domains--; d.domains > 0 {
		return nil
	}
	delete(devices.byPlane, d.plane)
	d.enter()
	defer d.leave(&err)
	return errors.Join(d.close(), d.board.free())
}

// close resets the card, which then touches no memory.
func (d *device) close() error {
	n := d.node
	if n == nil {
		return nil
	}
	d.board.withdraw()
	if d.node = nil; d.failed == nil {
		d.failed = fi.EOPBADSTATE
	}
	return n.Close()
}

// Exit lets the last transfers of a process that is ending arrive, and closes its cards.
func Exit() {
	devices.Lock()
	defer devices.Unlock()
	for _, plane := range slices.Sorted(maps.Keys(devices.byPlane)) {
		if err := devices.byPlane[plane].exit(); err != nil {
			Warn("at exit: %v", err)
		}
	}
}

func (d *device) exit() (err error) {
	d.enter()
	defer d.leave(&err)
	d.settle(slices.Clone(d.endpoints)...)
	return d.close()
}

// enter begins a call, which must defer leave.
func (d *device) enter() {
	debug.SetPanicOnFault(true) // buffers come from C
	d.mu.Lock()
}

// leave turns a panic into an error. Nobody knows the state after one, so it closes the card.
func (d *device) leave(err *error) {
	defer d.mu.Unlock()
	if r := recover(); r != nil {
		d.failed = Panicked(r)
		Warn("the card is closed: %v", d.failed)
		*err = fi.EIO
		defer func() { _ = recover() }()
		_ = d.close() // the cause has been told
	}
}

// fail notes that the card is lost.
func (d *device) fail(err error) {
	if d.failed == nil {
		d.failed = fmt.Errorf("the card can do no more: %w", err)
		Warn("%v", d.failed)
	}
}

// stir notes that the program or the card has done something, so more may follow soon.
func (d *device) stir() {
	d.lively = true
	if d.board.Empties.Load() != 0 {
		d.board.Empties.Store(0)
	}
}

func (d *device) run() {
	for pause := shortestTick; ; pause = min(2*pause, longestTick) {
		time.Sleep(pause)
		lively, err := d.tick()
		if err != nil {
			return
		}
		if lively {
			pause = shortestTick / 2
		}
	}
}

func (d *device) tick() (lively bool, err error) {
	d.enter()
	defer d.leave(&err)
	d.pollNode()
	d.progress()
	lively, d.lively = d.lively, false
	return lively, d.failed
}

func (d *device) pollNode() {
	if d.failed != nil {
		return
	}
	d.nodePolled = time.Now()
	// If the card is lost, the endpoints find that too.
	if err := d.node.Poll(); err != nil && !errors.Is(err, uet.ErrLost) && err.Error() != d.nodeError {
		d.nodeError = err.Error()
		Warn("%v", err)
	}
}

// progress does all that can be done without waiting, and shows on the board when there will be more.
func (d *device) progress() {
	if d.node == nil {
		return
	}
	for _, e := range d.endpoints {
		e.progress()
	}
	for _, h := range d.homes {
		h.progress()
	}
	w := d.board.rewrite()
	for _, e := range d.endpoints {
		w.watch(e.uet)
	}
	for _, h := range d.homes {
		if !h.crowded() {
			w.watch(h.uet)
		}
	}
	w.finish(d.failed == nil)
}

// poll takes a batch of completions, which is valid until the next.
func (d *device) poll(e *uet.Endpoint) []uet.Completion {
	n, err := e.Poll(d.done[:])
	if err != nil {
		d.fail(err)
	}
	if n > 0 {
		d.stir()
	}
	return d.done[:n]
}

// Forever is a timeout that never comes.
const Forever = time.Duration(1<<63 - 1)

// await makes progress until done is true or the wall clock has passed timeout, and reports whether it is.
// The longer it has waited, the longer it sleeps in between, and other calls go ahead meanwhile.
func (d *device) await(timeout time.Duration, done func() bool) bool {
	const spin, patienceOverNap = 100 * time.Microsecond, 8
	for start := time.Now(); ; {
		waited := time.Since(start)
		d.pollNode()
		if d.progress(); done() {
			return true
		}
		if waited >= timeout || d.failed != nil {
			return false
		}
		d.mu.Unlock()
		if waited > spin {
			nap := unix.NsecToTimespec(int64(min(waited/patienceOverNap, shortestTick, timeout-waited)))
			_ = unix.Nanosleep(&nap, nil) // Go's timers are too coarse, and waking early does no harm
		}
		d.mu.Lock()
	}
}
