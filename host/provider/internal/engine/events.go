package engine

import (
	"bytes"
	"errors"
	"sync"
	"time"

	"github.com/uetnic/uetnic/host/internal/fifo"
	"github.com/uetnic/uetnic/host/provider/internal/fi"
)

// maxEvents bounds those in an event queue.
const maxEvents = 1 << 16

// Events is an event queue. The provider's control calls all end before they return,
// so it holds only what the program writes. The zero value is empty.
type Events struct {
	mu     sync.Mutex
	events fifo.Queue[event]
}

type event struct {
	kind uint32
	data []byte
}

// Write adds an event.
func (q *Events) Write(kind uint32, data []byte) error {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.events.Len() >= maxEvents {
		return fi.EAGAIN
	}
	q.events.Push(event{kind, bytes.Clone(data)})
	return nil
}

// Read waits for an event for up to timeout, and copies it. With peek it stays in the queue.
func (q *Events) Read(out []byte, peek bool, timeout time.Duration) (kind uint32, n int, err error) {
	for start := time.Now(); ; time.Sleep(shortestTick) {
		if kind, n, err = q.take(out, peek); !errors.Is(err, fi.EAGAIN) || time.Since(start) >= timeout {
			return kind, n, err
		}
	}
}

func (q *Events) take(out []byte, peek bool) (kind uint32, n int, err error) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.events.Len() == 0 {
		return 0, 0, fi.EAGAIN
	}
	e := *q.events.At(0)
	if len(out) < len(e.data) {
		return 0, 0, fi.ETOOSMALL
	}
	if !peek {
		q.events.Pop()
	}
	return e.kind, copy(out, e.data), nil
}
