package monitor

import (
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"sync"
	"time"

	"github.com/uetnic/uetnic/internal/rundir"
)

const (
	// rest is the least time between two readings of the card, however many ask.
	rest = 50 * time.Millisecond
	// maxWaiting is how many readers may wait for the next reading.
	maxWaiting = 32
	// writeTime is how long all the readers of one reading may take to accept it.
	writeTime = time.Second
)

// A Server shows one card.
type Server struct {
	listener *rundir.Listener
	waiting  chan net.Conn
	done     chan struct{}
	close    sync.Once
}

// Serve shows what read returns on a socket at path. It calls read from a
// goroutine of its own, and only when somebody asks. The caller must Close it.
func Serve(path string, read func() (Snapshot, error)) (*Server, error) {
	listener, err := rundir.Listen(path)
	// A killed owner may give up its card a moment before its socket.
	for tries := 0; errors.Is(err, rundir.ErrInUse) && tries < 20; tries++ {
		time.Sleep(rest)
		listener, err = rundir.Listen(path)
	}
	if err != nil {
		return nil, err
	}
	s := &Server{listener: listener, waiting: make(chan net.Conn, maxWaiting), done: make(chan struct{})}
	go s.accept()
	go s.answer(read)
	return s, nil
}

// Close removes the socket. It does not wait for a reading that is under way, so read may call it.
func (s *Server) Close() (err error) {
	s.close.Do(func() {
		close(s.done)
		err = s.listener.Close()
	})
	return err
}

func (s *Server) accept() {
	defer close(s.waiting)
	for {
		conn, err := s.listener.Accept()
		if errors.Is(err, net.ErrClosed) {
			return
		} else if err != nil { // such as too many open files
			time.Sleep(rest)
			continue
		}
		_, _ = conn.Write([]byte{' '}) // a sign of life, which a new socket has room for
		select {
		case s.waiting <- conn:
		default:
			send(message{Error: fmt.Sprintf("%d readers are waiting, which is the most", maxWaiting)}, conn)
			time.Sleep(time.Millisecond)
		}
	}
}

// answer gives one fresh reading to all who wait for it.
func (s *Server) answer(read func() (Snapshot, error)) {
	var last time.Time
	for first := range s.waiting {
		time.Sleep(rest - time.Since(last))
		readers := []net.Conn{first}
		for range len(s.waiting) {
			readers = append(readers, <-s.waiting)
		}
		var snapshot Snapshot
		var err error
		if !s.closed() {
			snapshot, err = read()
		}
		switch last = time.Now(); {
		case s.closed(): // the reading may be of a card that has gone
			for _, conn := range readers {
				_ = conn.Close()
			}
		case err != nil:
			send(message{Error: err.Error()}, readers...)
		default:
			send(message{Snapshot: &snapshot}, readers...)
		}
	}
}

func (s *Server) closed() bool {
	select {
	case <-s.done:
		return true
	default:
		return false
	}
}

// send hangs up afterwards. A reader that has left is nobody's loss.
func send(m message, readers ...net.Conn) {
	m.Protocol = protocol
	text, _ := json.Marshal(m) // it holds nothing that JSON cannot
	deadline := time.Now().Add(writeTime)
	for _, conn := range readers {
		_ = conn.SetWriteDeadline(deadline)
		_, _ = conn.Write(text)
		_ = conn.Close()
	}
}
