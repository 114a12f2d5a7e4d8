package channel

import (
	"context"
	"errors"
	"fmt"
	"net"
	"sync"
	"sync/atomic"
	"time"

	"github.com/uetnic/uetnic/internal/control"
	"github.com/uetnic/uetnic/internal/printable"
)

const serveEvery = time.Millisecond

// How a job ends.
var (
	ErrFailed = errors.New("the job failed")
	ErrClosed = errors.New("the job is closed")
)

// An ID is drawn anew for each job.
type ID [16]byte

// A Member is a rank's end of the channel. It belongs to one goroutine, but any may call Err, Done and Fail.
type Member struct {
	ID ID
	// Serve, if set, is called while the rank waits: after news, and every millisecond for as long as it asks for more.
	Serve func() (more bool)

	cfg      Config
	conn     *control.Conn
	hub      *hub // rank 0's
	watching map[int]bool

	life    context.Context
	end     context.CancelCauseFunc
	news    chan struct{}
	stopped chan struct{} // closed with the connection

	begun, agreed atomic.Int64

	mu       sync.Mutex
	table    [][]byte // each rank's host and entry
	parts    [][]byte // of the next answer
	size     int      // their bytes
	answer   *message
	mail     map[source][][]byte
	mailCost int
	left     map[int]bool
}

type source struct{ group, rank int }

func newMember(cfg Config, conn *control.Conn, h *hub) *Member {
	m := &Member{
		cfg: cfg, conn: conn, hub: h, watching: map[int]bool{}, news: make(chan struct{}, 1), stopped: make(chan struct{}),
		mail: map[source][][]byte{}, left: map[int]bool{},
	}
	m.life, m.end = context.WithCancelCause(context.Background())
	go func() {
		defer close(m.stopped)
		err := m.listen()
		if h != nil {
			select {
			case <-h.told:
			case <-time.After(tellingTime):
			}
		}
		m.end(err)
		_ = conn.Close(nil)
	}()
	return m
}

// listen takes the hub's messages as they come, whatever the rank's program does, and returns how the job ended.
func (m *Member) listen() error {
	for {
		select {
		case <-m.life.Done():
			return nil
		case b, open := <-m.conn.Messages():
			if !open {
				return fmt.Errorf("%w: %s, the master,%s", ErrFailed, m.masterName(), fate(m.conn))
			}
			msg, err := decode(b)
			switch {
			case err == nil && msg.kind == kindVerdict && len(msg.values) == 0:
				return ErrClosed
			case err == nil && msg.kind == kindVerdict:
				return fmt.Errorf("%w: %s", ErrFailed, printable.Text(msg.values[0]))
			case err == nil:
				err = m.take(msg)
			}
			if err != nil {
				return fmt.Errorf("%w: %s, the master, broke the protocol: %w", ErrFailed, m.masterName(), err)
			}
			select {
			case m.news <- struct{}{}:
			default:
			}
		}
	}
}

func (m *Member) masterName() string {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.table != nil {
		return nameOf(0, m.table[0])
	}
	host, _, _ := net.SplitHostPort(m.cfg.Addresses[0])
	return nameOf(0, []byte(host))
}

func (m *Member) take(msg message) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	switch inJob := msg.rank >= 0 && msg.rank < m.cfg.Size; {
	case (msg.kind == kindPart || msg.kind == kindAnswer) && m.answer == nil && m.size < maxAnswer:
		m.parts, m.size = append(m.parts, msg.values...), m.size+control.MaxMessage
		if msg.kind == kindAnswer {
			m.answer, m.parts, m.size = &message{group: msg.group, values: m.parts}, nil, 0
		}
	case msg.kind == kindMail && inJob && len(msg.values) == 1:
		m.keep(source{msg.group, msg.rank}, msg.values[0])
	case msg.kind == kindLeft && inJob:
		m.left[msg.rank] = true
	case msg.kind == kindSteps: // they may come in any order
		m.begun.Store(max(m.begun.Load(), int64(msg.a)))
		m.agreed.Store(max(m.agreed.Load(), int64(msg.b)))
	default:
		return fmt.Errorf("its message of the kind %q is out of place", msg.kind)
	}
	return nil
}

func (m *Member) keep(from source, value []byte) {
	if m.mailCost > maxMail {
		return // the job is failing
	}
	m.mail[from] = append(m.mail[from], value)
	if m.mailCost += mailOverhead + len(value); m.mailCost > maxMail {
		go func() {
			_ = m.Fail(fmt.Sprintf("has more than %d bytes of messages that it has not received, the last from rank %d", maxMail, from.rank))
		}()
	}
}

// Entry returns a rank's row of the table.
func (m *Member) Entry(rank int) (host string, entry []byte) {
	return printable.Text(m.table[2*rank]), m.table[2*rank+1]
}

// Name returns words such as "rank 3 on n07".
func (m *Member) Name(rank int) string { return nameOf(rank, m.table[2*rank]) }

// Done is closed when the job has ended.
func (m *Member) Done() <-chan struct{} { return m.life.Done() }

// Err returns nil until then, and after that ErrClosed or an error that wraps ErrFailed. It makes no system call.
func (m *Member) Err() error {
	select {
	case <-m.life.Done():
		return context.Cause(m.life)
	default:
		return nil
	}
}

func (m *Member) send(msg message) error {
	if m.Err() == nil {
		_ = m.conn.Send(msg.encode()) // if the connection is broken, listen says why
	}
	return m.Err()
}

// Fail fails the job, unless it has ended, and returns the error that all ranks get. what follows the rank's name in that.
func (m *Member) Fail(what string) error { return m.fail(0, what) }

func (m *Member) fail(awaited kind, what string) error {
	_ = m.send(message{kind: kindFail, a: int(awaited), values: text(what)})
	select {
	case <-m.life.Done():
	case <-time.After(m.cfg.Silence + tellingTime):
		m.end(fmt.Errorf("%w: %s %s", ErrFailed, nameOf(m.cfg.Rank, []byte(m.cfg.Host)), what))
	}
	return m.Err()
}

// wait returns nil once ready says so. If ctx or the timeout, unless that is 0, ends first, the job fails:
// the hub then names the ranks that kept a message of the kind awaited from its answer.
func (m *Member) wait(ctx context.Context, timeout time.Duration, awaited kind, place string, ready func() bool) error {
	if timeout > 0 {
		var cancel func()
		ctx, cancel = context.WithTimeoutCause(ctx, timeout, fmt.Errorf("%w after %v", context.DeadlineExceeded, timeout))
		defer cancel()
	}
	for {
		var soon <-chan time.Time
		if m.Serve != nil && m.Err() == nil && m.Serve() {
			soon = time.After(serveEvery)
		}
		switch ended := m.Err(); { // before ready, so that an answer which came first counts
		case ready():
			return nil
		case ended != nil:
			return ended
		case ctx.Err() != nil:
			return gaveUp{m.fail(awaited, fmt.Sprintf("gave up waiting in %s (%v)", place, context.Cause(ctx))), ctx.Err()}
		}
		select {
		case <-m.news:
		case <-m.life.Done():
		case <-ctx.Done():
		case <-soon:
		}
	}
}

// gaveUp is the job's error at the rank whose context ended.
type gaveUp struct {
	error
	cause error
}

func (e gaveUp) Unwrap() []error { return []error{e.error, e.cause} }

// finish returns when the connection and any hub are closed. The job must have ended.
func (m *Member) finish(ctx context.Context) {
	if m.hub != nil {
		m.hub.close(ctx)
	}
	<-m.stopped
}
