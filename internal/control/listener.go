package control

import (
	"errors"
	"fmt"
	"net"
	"slices"
	"sync"
	"time"

	"github.com/sirupsen/logrus"
)

// maxWaiting bounds the connections that have yet to say who they are. One more pushes out the oldest.
const maxWaiting = 64

// A Listener greets all who connect at the same time, so that no stray holds a client up.
type Listener struct {
	tcp      net.Listener
	protocol Protocol
	check    func(hello []byte) error
	log      logrus.FieldLogger
	greeted  chan *caller
	failed   chan error
	tasks    sync.WaitGroup

	mu      sync.Mutex
	waiting []*caller
	closed  bool
}

// A caller is a connection that has not been accepted or dropped.
type caller struct {
	*Conn
	hello   []byte
	dropped chan struct{}
}

// Listen listens on a TCP address. It drops, with one line in log, each connection
// that does not speak the protocol in time, or whose first message check refuses.
func Listen(address string, p Protocol, check func(hello []byte) error, log logrus.FieldLogger) (*Listener, error) {
	tcp, err := net.Listen("tcp", address)
	if err != nil {
		return nil, err
	}
	l := &Listener{tcp: tcp, protocol: p, check: check, log: log, greeted: make(chan *caller), failed: make(chan error, 1)}
	l.tasks.Go(l.admit)
	return l, nil
}

// Addr returns where it listens.
func (l *Listener) Addr() net.Addr { return l.tcp.Addr() }

func (l *Listener) admit() {
	for {
		tcp, err := l.tcp.Accept()
		if err != nil {
			l.failed <- err
			return
		}
		c := &caller{Conn: newConn(tcp, l.protocol, "client"), dropped: make(chan struct{})}
		l.mu.Lock()
		l.waiting = append(l.waiting, c)
		oldest, crowded, closed := l.waiting[0], len(l.waiting) > maxWaiting, l.closed
		l.mu.Unlock()
		if closed {
			l.drop(c, errTooLate)
		} else if crowded {
			l.drop(oldest, fmt.Errorf("it was the oldest of more than %d that had not said who they are", maxWaiting))
		}
		l.tasks.Go(func() { l.greet(c) })
	}
}

func (l *Listener) greet(c *caller) {
	_ = c.tcp.SetReadDeadline(time.Now().Add(l.protocol.Timeout)) // if it fails, so does the read
	err := c.readLine()
	if err == nil || errors.As(err, new(versionError)) {
		_ = c.write([]byte(l.protocol.line())) // likewise
		// Closing with the first message unread would reset the connection, and might lose the line above.
		var readErr error
		if _, c.hello, readErr = c.readFrame(); err == nil {
			err = readErr
		}
	}
	if err == nil {
		err = l.check(c.hello)
	}
	if err != nil {
		l.drop(c, c.explain(err))
		return
	}
	select {
	case l.greeted <- c:
	case <-c.dropped:
	}
}

// take reports whether c was still waiting.
func (l *Listener) take(c *caller) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	i := slices.Index(l.waiting, c)
	if i >= 0 {
		l.waiting = slices.Delete(l.waiting, i, i+1)
	}
	return i >= 0
}

func (l *Listener) drop(c *caller, why error) {
	if l.take(c) {
		l.log.Warnf("dropped a connection from %v: %v", c.tcp.RemoteAddr(), why)
		_ = c.tcp.Close()
		close(c.dropped)
	}
}

// Accept returns the next client and its first message, or nil if none comes within wait.
func (l *Listener) Accept(wait time.Duration) (*Conn, []byte, error) {
	select {
	case c := <-l.greeted:
		if l.take(c) {
			c.start()
			return c.Conn, c.hello, nil
		}
	case err := <-l.failed:
		return nil, nil, err
	case <-time.After(wait):
	}
	return nil, nil, nil
}

var errTooLate = errors.New("the server takes no more clients")

// Close stops listening, and drops all connections that Accept has not returned.
func (l *Listener) Close() error {
	err := l.tcp.Close()
	l.mu.Lock()
	l.closed = true
	waiting := slices.Clone(l.waiting)
	l.mu.Unlock()
	for _, c := range waiting {
		l.drop(c, errTooLate)
	}
	l.tasks.Wait()
	return err
}
