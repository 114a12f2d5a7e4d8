package serve

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/sirupsen/logrus"

	"github.com/uetnic/uetnic/internal/monitor"
	"github.com/uetnic/uetnic/internal/rundir"
	"github.com/uetnic/uetnic/internal/simlink"
)

const (
	// greetingTime is how long a client may take to say Hello.
	greetingTime = time.Minute
	// maxConnections is how many one card's socket may have at once.
	maxConnections = 64
)

// A Server offers a rack's cards to other processes of this user, each on a socket of its own.
type Server struct {
	doors   []*door
	ctx     context.Context // ends with Close
	cancel  context.CancelFunc
	workers sync.WaitGroup
}

// A door is the socket of one card.
type door struct {
	card     int
	listener *rundir.Listener
	log      logrus.FieldLogger
	rack     *Rack

	mu    sync.Mutex
	owner *client // the latest
}

// Listen makes the sockets of so many cards in dir, and refuses if another server has one. Clients wait until Serve.
// The caller must Close the server.
func Listen(dir string, cards int, log logrus.FieldLogger) (*Server, error) {
	s := new(Server)
	s.ctx, s.cancel = context.WithCancel(context.Background())
	for card := range cards {
		listener, err := rundir.Listen(filepath.Join(dir, rundir.Card(card)))
		if errors.Is(err, rundir.ErrInUse) {
			err = fmt.Errorf("%w: end that server, or set $%s to another folder", err, rundir.Variable)
		}
		if err != nil {
			return nil, errors.Join(err, s.Close())
		}
		s.doors = append(s.doors, &door{card: card, listener: listener, log: log.WithField("card", card)})
	}
	return s, nil
}

// Sockets returns the path of each card's socket.
func (s *Server) Sockets() (paths []string) {
	for _, d := range s.doors {
		paths = append(paths, d.listener.Addr().String())
	}
	return paths
}

// Serve starts to let clients claim the rack's cards. Call it once.
func (s *Server) Serve(rack *Rack) {
	for _, d := range s.doors {
		d.rack = rack
		s.workers.Go(func() { s.accept(d) })
	}
}

// Close removes the sockets, and takes the cards from their clients.
func (s *Server) Close() (err error) {
	s.cancel()
	for _, d := range s.doors {
		_ = os.Remove(monitor.ForServed(d.listener.Addr().String())) // which a killed client leaves
		err = errors.Join(err, d.listener.Close())
	}
	s.workers.Wait()
	return err
}

func (s *Server) accept(d *door) {
	places := make(chan struct{}, maxConnections)
	for {
		conn, err := d.listener.AcceptConn()
		if errors.Is(err, net.ErrClosed) {
			return
		}
		if err != nil { // such as too many open files
			d.log.WithError(err).Warn("cannot accept a client")
			time.Sleep(100 * time.Millisecond)
			continue
		}
		select {
		case places <- struct{}{}:
			s.workers.Go(func() {
				d.receive(s.ctx, conn)
				<-places
			})
		default:
			_ = simlink.Refuse(conn, simlink.RefusedOther, fmt.Sprintf("card %d has %d connections, which is the most", d.card, maxConnections))
			_ = conn.Close()
		}
	}
}

// receive serves one connection. It hangs up only when the card can no longer touch the client's memory.
func (d *door) receive(ctx context.Context, conn *rundir.Conn) {
	defer func() { _ = conn.Close() }()
	log := d.log.WithField("pid", conn.PID)
	_ = conn.SetReadDeadline(time.Now().Add(greetingTime))
	stop := context.AfterFunc(ctx, func() { _ = conn.CloseRead() })
	hello, memory, err := simlink.ReceiveWithFile(conn.UnixConn)
	stop()
	if errors.Is(err, io.EOF) {
		return // it only wanted to know whether the socket is alive
	}
	if memory != nil {
		defer func() { _ = memory.Close() }()
	}
	if err == nil {
		err = checkHello(hello, memory)
	}
	if err == nil {
		_ = conn.SetReadDeadline(time.Time{})
		err = d.lend(ctx, &client{conn: conn, process: process{memory: memory, alarm: never}}, log)
	}
	if err != nil {
		log.WithError(err).Warn("refused a client")
		reason := uint32(simlink.RefusedOther)
		if errors.Is(err, ErrClaimed) {
			reason = simlink.RefusedInUse
		}
		_ = simlink.Refuse(conn, reason, err.Error())
	}
}

func checkHello(m simlink.Message, memory *os.File) error {
	switch {
	case m.Kind != simlink.Hello || m.Address != simlink.Magic:
		return errors.New("this socket is for package driver/remote, and that was not its greeting")
	case m.Word != simlink.Version:
		return fmt.Errorf("the client speaks version %d of the protocol and the server version %d: use one release for both", m.Word, simlink.Version)
	}
	return checkMemory(memory)
}

// lend serves the client until it or its card is gone. An error means that it never had the card.
func (d *door) lend(ctx context.Context, c *client, log logrus.FieldLogger) error {
	page, file, err := simlink.NewPage()
	if err != nil {
		return err
	}
	defer page.Free()
	defer func() { _ = file.Close() }()
	c.page = page
	c.follow(d.rack.Now(), true)
	if err := d.claim(c); err != nil {
		return err
	}
	log.Info("a client has the card")
	go func() {
		select {
		case <-ctx.Done():
			c.slot.end(ErrStopped)
		case <-c.slot.Done():
		}
		_ = c.conn.SetReadDeadline(time.Now()) // which ends serve
	}()
	why := errHungUp
	if simlink.SendWithFile(c.conn.UnixConn, simlink.Message{Kind: simlink.Welcome, Word: uint32(d.card)}, file) == nil {
		why = c.serve()
	}
	c.slot.end(why)
	if why = c.slot.Err(); errors.Is(why, errHungUp) || errors.Is(why, ErrStopped) {
		log.Info("the card is free")
	} else {
		log.WithError(why).Warn("took the card from its client")
	}
	page.End(fmt.Sprintf("`uetnic sim serve`, process %d, took the card back: %v", os.Getpid(), why))
	return nil
}

// claim gives c the card, even if its owner has only just died.
func (d *door) claim(c *client) (err error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if o := d.owner; o != nil && o.slot.Err() == nil {
		if !o.hungUp() {
			return fmt.Errorf("card %d %w by process %d", d.card, ErrClaimed, o.conn.PID)
		}
		o.slot.end(errHungUp)
	}
	if c.slot, err = d.rack.Claim(d.card, c); errors.Is(err, ErrClaimed) {
		return fmt.Errorf("%w by the server itself, process %d", err, os.Getpid())
	}
	if err == nil {
		d.owner = c
	}
	return err
}
