package serve

import (
	"errors"
	"fmt"
	"io"
	"sync/atomic"
	"time"

	"golang.org/x/sys/unix"

	"github.com/uetnic/uetnic/internal/bay"
	"github.com/uetnic/uetnic/internal/rundir"
	"github.com/uetnic/uetnic/internal/simlink"
)

// A client is a process that has a card.
type client struct {
	process
	conn *rundir.Conn
	slot *Slot
	busy atomic.Bool // it has sent messages that have been read but not acted on
}

var errHungUp = errors.New("it hung up")

func (c *client) calling() bool {
	// In this order, since busy is set before the socket is emptied.
	return simlink.Poll(c.conn.UnixConn, unix.POLLIN, 0) || c.busy.Load()
}

// hungUp reports whether the client has closed the card or died, even if serve has yet to read that far.
// A child that it forked may keep the socket open, but the memory of a dead process reads as empty.
func (c *client) hungUp() bool {
	_, err := c.memory.ReadAt(make([]byte, 1), 0)
	return errors.Is(err, io.EOF) || simlink.Poll(c.conn.UnixConn, 0, 0)
}

// serve acts on the client's messages, and returns why it has stopped.
func (c *client) serve() error {
	buffer, held := make([]byte, 64*simlink.MessageBytes), 0
	for {
		n, err := c.read(buffer[held:])
		if err != nil {
			return errHungUp
		}
		rest := buffer[:held+n]
		for ; len(rest) >= simlink.MessageBytes; rest = rest[simlink.MessageBytes:] {
			if err := c.obey(simlink.Parse(rest)); err != nil {
				return err
			}
		}
		held = copy(buffer, rest)
	}
}

// read waits for bytes, and keeps the client busy from before it takes them.
func (c *client) read(p []byte) (n int, err error) {
	raw, err := c.conn.SyscallConn()
	if err != nil {
		return 0, err
	}
	waitErr := raw.Read(func(fd uintptr) bool {
		c.busy.Store(true)
		n, err = unix.Read(int(fd), p)
		c.busy.Store(n > 0)
		return !errors.Is(err, unix.EAGAIN)
	})
	if n == 0 {
		err = io.EOF
	}
	return n, errors.Join(waitErr, err)
}

func (c *client) obey(m simlink.Message) error {
	if isAccess := m.Kind == simlink.Read || m.Kind == simlink.Write; isAccess && (m.Address%4 != 0 || m.Address >= bay.RegisterSpace) {
		return fmt.Errorf("there is no register at %#x", m.Address)
	}
	switch m.Kind {
	case simlink.Write:
		c.slot.Write32(uint32(m.Address), m.Word)
	case simlink.Read:
		value := c.slot.Read32(uint32(m.Address))
		if err := c.slot.Err(); err != nil {
			return err
		}
		return c.answer(value)
	case simlink.Map, simlink.Unmap:
		if err := c.change(m); err != nil {
			return err
		}
		return c.answer(0)
	case simlink.Alarm:
		c.setAlarm(time.Duration(m.Length), m.Address)
		c.slot.rack.kick()
	default:
		return fmt.Errorf("there is no message of kind %d", m.Kind)
	}
	return nil
}

// answer never waits: a client asks one thing at a time, so its socket has room.
func (c *client) answer(word uint32) error {
	raw, err := c.conn.SyscallConn()
	if err != nil {
		return errHungUp
	}
	var buffer [simlink.MessageBytes]byte
	message := simlink.Message{Kind: simlink.Answer, Word: word}.Append(buffer[:0])
	controlErr := raw.Control(func(fd uintptr) { err = unix.Send(int(fd), message, unix.MSG_DONTWAIT|unix.MSG_NOSIGNAL) })
	switch {
	case errors.Is(err, unix.EAGAIN):
		return errors.New("it does not read its answers")
	case err != nil || controlErr != nil:
		return errHungUp
	}
	return nil
}
