package control

import (
	"errors"
	"fmt"
	"net"
	"slices"
	"sync"
	"syscall"
	"time"

	"github.com/sirupsen/logrus"
)

// maxWaiting bounds the connections that have yet to say who they are, beside a club's members. One more pushes out the oldest.
const maxWaiting = 64

// A Listener greets all who connect at the same time, so that no stray holds a client up.
type Listener struct {
	tcp      net.Listener
	protocol Protocol
	club     *Club // or nil
	room     int   // for those that wait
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
	return (&Listener{protocol: p, room: maxWaiting, check: check, log: log}).listen(address)
}

func (l *Listener) listen(address string) (_ *Listener, err error) {
	if l.tcp, err = net.Listen("tcp", address); err != nil {
		return nil, err
	}
	l.greeted, l.failed = make(chan *caller), make(chan error, 1)
	l.tasks.Go(l.admit)
	return l, nil
}

// Addr returns where it listens.
func (l *Listener) Addr() net.Addr { return l.tcp.Addr() }

func (l *Listener) admit() {
	for {
		tcp, err := l.tcp.Accept()
		if errors.Is(err, syscall.EMFILE) && l.dropOldest(errNoFiles) {
			continue
		} else if err != nil {
			l.failed <- err
			return
		}
		c := &caller{Conn: newConn(tcp, l.protocol, "client"), dropped: make(chan struct{})}
		l.mu.Lock()
		l.waiting = append(l.waiting, c)
		crowded, closed := len(l.waiting) > l.room, l.closed
		l.mu.Unlock()
		if closed {
			l.drop(c, errTooLate)
		} else if crowded {
			l.dropOldest(fmt.Errorf("it was the oldest of more than %d that had not said who they are", l.room))
		}
		l.tasks.Go(func() { l.greet(c) })
	}
}

func (l *Listener) greet(c *caller) {
	_ = c.tcp.SetReadDeadline(time.Now().Add(l.protocol.Timeout)) // if it fails, so does the read
	if l.club != nil {
		c.limit = maxGreeting
	}
	err := c.readLine()
	if err == nil || errors.As(err, new(versionError)) {
		_ = c.write([]byte(l.protocol.line())) // likewise
		// Closing with the first message unread would reset the connection, and might lose the line above.
		var readErr error
		if _, c.hello, readErr = c.readFrame(); err == nil {
			err = readErr
		}
	}
	if err == nil && l.club != nil {
		c.hello, err = l.club.answer(c.Conn, c.hello)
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

// dropOldest reports whether any connection was waiting.
func (l *Listener) dropOldest(why error) bool {
	l.mu.Lock()
	oldest := slices.Clone(l.waiting[:min(1, len(l.waiting))])
	l.mu.Unlock()
	for _, c := range oldest {
		l.drop(c, why)
	}
	return len(oldest) > 0
}

// Accept returns the next client and its first message, or nil if none comes within wait.
func (l *Listener) Accept(wait time.Duration) (*Conn, []byte, error) {
	select {
	case c := <-l.greeted:
		if l.take(c) {
			if l.club != nil {
				_ = c.writeFrame(kindHeartbeat, nil) // the client's Dial waits for it; if it fails, so does the next read
			}
			c.start()
			return c.Conn, c.hello, nil
		}
	case err := <-l.failed:
		return nil, nil, err
	case <-time.After(wait):
	}
	return nil, nil, nil
}

var (
	errTooLate = errors.New("the server takes no more clients")
	errNoFiles = errors.New("it had not said who it is, and this process has reached its limit on open files")
)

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
