// Package control carries small messages between two hosts over TCP, and tells each at once when the other fails or dies.
//
// Each side starts with the line "uetnic NAME VERSION". Frames follow: a byte of kind, a big-endian
// length of four bytes, and that many bytes. Only the members of a [Club] authenticate and encrypt them.
package control

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"sync"
	"time"

	"github.com/uetnic/uetnic/internal/printable"
)

// MaxMessage is the length of the longest message.
const MaxMessage = 64 << 10

const (
	beatsPerTimeout = 10
	farewellTime    = 2 * time.Second
)

// Errors that Receive and Close wrap.
var (
	ErrGone   = errors.New("is gone")
	ErrFailed = errors.New("failed")
	errEnded  = errors.New("has ended")
)

// A Protocol is what both sides must speak.
type Protocol struct {
	Name    string
	Version int
	Timeout time.Duration // the longest silence; each side sends heartbeats well within its own, and every second
}

func (p Protocol) line() string { return fmt.Sprintf("uetnic %s %d\n", p.Name, p.Version) }

// A Conn is one side of a connection. Only one goroutine may use it, but any may call Send.
type Conn struct {
	protocol Protocol
	tcp      net.Conn
	in       *bufio.Reader
	peer     string // as errors name it
	limit    int    // on the body of a frame that comes

	sealer, opener *stream // nil outside a club

	writing  sync.Mutex
	messages chan []byte // closed once err is set
	err      error
	ended    chan struct{} // likewise
	closing  chan struct{}
}

func newConn(tcp net.Conn, p Protocol, role string) *Conn {
	const longestLine = 64
	return &Conn{protocol: p, tcp: tcp, in: bufio.NewReaderSize(tcp, longestLine), peer: fmt.Sprintf("the %s at %v", role, tcp.RemoteAddr()),
		limit: MaxMessage, messages: make(chan []byte, 4), ended: make(chan struct{}), closing: make(chan struct{})}
}

// Dial connects to a Listener, and sends it the first message.
func Dial(ctx context.Context, address string, p Protocol, hello []byte) (*Conn, error) {
	return dial(ctx, address, p, func(c *Conn) error { return c.open(kindMessage, hello) })
}

// open sends the client's line and first frame, and reads the server's line.
func (c *Conn) open(kind byte, body []byte) error {
	if err := c.write(append([]byte(c.protocol.line()), frame(kind, body)...)); err != nil {
		return err
	}
	_ = c.tcp.SetReadDeadline(time.Now().Add(c.protocol.Timeout)) // if it fails, so does the read
	return c.readLine()
}

func dial(ctx context.Context, address string, p Protocol, greet func(*Conn) error) (*Conn, error) {
	tcp, err := (&net.Dialer{Timeout: p.Timeout}).DialContext(ctx, "tcp", address)
	if err != nil {
		return nil, err
	}
	defer context.AfterFunc(ctx, func() { _ = tcp.Close() })()
	c := newConn(tcp, p, "server")
	if err := greet(c); err != nil {
		_ = tcp.Close()
		return nil, fmt.Errorf("%s: %w", c.peer, c.explain(err))
	}
	c.start()
	return c, nil
}

// Peer names the other side, as in "the server at 192.0.2.1:18515".
func (c *Conn) Peer() string { return c.peer }

func (c *Conn) start() {
	go c.read()
	go c.beat()
}

func (c *Conn) read() {
	defer close(c.messages)
	defer close(c.ended)
	for c.err == nil {
		_ = c.tcp.SetReadDeadline(time.Now().Add(c.protocol.Timeout)) // if it fails, so does the read
		switch kind, body, err := c.readFrame(); {
		case err != nil:
			c.err = fmt.Errorf("%s %w: %w", c.peer, ErrGone, c.explain(err))
		case kind == kindEnd && len(body) > 0:
			c.err = fmt.Errorf("%s %w: %s", c.peer, ErrFailed, printable.Text(body))
		case kind == kindEnd:
			c.err = fmt.Errorf("%s %w", c.peer, errEnded)
		case kind == kindMessage:
			select {
			case c.messages <- body:
			case <-c.closing:
			}
		}
	}
}

func (c *Conn) beat() {
	tick := time.NewTicker(min(c.protocol.Timeout/beatsPerTimeout, time.Second))
	defer tick.Stop()
	for c.writeFrame(kindHeartbeat, nil) == nil {
		select {
		case <-tick.C:
		case <-c.closing:
			return
		}
	}
}

func (c *Conn) writeFrame(kind byte, body []byte) error {
	c.writing.Lock()
	defer c.writing.Unlock()
	if c.sealer != nil {
		return c.write(c.sealer.frame(kind, body))
	}
	return c.write(frame(kind, body))
}

func (c *Conn) write(b []byte) error {
	_ = c.tcp.SetWriteDeadline(time.Now().Add(c.protocol.Timeout)) // if it fails, so does the write
	_, err := c.tcp.Write(b)
	return err
}

// Send sends a message. If the connection is broken, Receive tells why.
func (c *Conn) Send(message []byte) error {
	if len(message) > MaxMessage {
		return fmt.Errorf("a control message of %d bytes is longer than the limit of %d", len(message), MaxMessage)
	}
	if err := c.writeFrame(kindMessage, message); errors.Is(err, os.ErrDeadlineExceeded) {
		return fmt.Errorf("%s %w: it has read nothing for %v", c.peer, ErrGone, c.protocol.Timeout)
	}
	return nil
}

// Receive returns the next message, or nil if none comes within wait. With a wait of 0 it makes no system call.
func (c *Conn) Receive(wait time.Duration) ([]byte, error) {
	var message []byte
	open := true
	select {
	case message, open = <-c.messages:
	default:
		if wait > 0 {
			select {
			case message, open = <-c.messages:
			case <-time.After(wait):
			}
		}
	}
	if !open {
		return nil, c.err
	}
	return message, nil
}

// Messages gives the messages to a caller that waits for other things too. Once it is closed, Err tells why.
func (c *Conn) Messages() <-chan []byte { return c.messages }

// Err returns why the connection has ended, or nil. It takes no message.
func (c *Conn) Err() error {
	select {
	case <-c.ended:
		return c.err
	default:
		return nil
	}
}

// Close tells the other side of err, which may be nil, and waits a moment for its last word.
// It returns err, behind any failure or death of the other side, which may well be the cause.
func (c *Conn) Close(err error) error {
	var text []byte
	theirs := errors.Is(err, ErrFailed) || errors.Is(err, ErrGone)
	if err != nil && !theirs {
		text = []byte(err.Error())
	}
	close(c.closing)
	_ = c.writeFrame(kindEnd, text[:min(len(text), MaxMessage)]) // it may be gone
	defer func() { _ = c.tcp.Close() }()
	for late := time.After(farewellTime); ; {
		select {
		case <-late:
			return err
		case _, open := <-c.messages:
			switch {
			case open:
			case err == nil || theirs || errors.Is(c.err, errEnded):
				return err
			default:
				return errors.Join(c.err, err)
			}
		}
	}
}
