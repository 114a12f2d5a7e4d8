package vfio

import (
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"time"

	"golang.org/x/sys/unix"
)

// An event is an eventfd. It is safe for concurrent use, also against Close.
type event struct{ *os.File }

func newEvent() (event, error) {
	fd, err := unix.Eventfd(0, unix.EFD_CLOEXEC|unix.EFD_NONBLOCK)
	if err != nil {
		return event{}, fmt.Errorf("make an eventfd: %w", err)
	}
	return event{os.NewFile(uintptr(fd), "eventfd")}, nil
}

// use runs f while the descriptor stays open.
func (e event) use(f func(fd int) error) error {
	conn, err := e.SyscallConn()
	if err != nil {
		return err
	}
	if closed := conn.Control(func(fd uintptr) { err = f(int(fd)) }); closed != nil {
		return closed
	}
	return err
}

// park holds the goroutine until e is signalled (true) or closed.
func (e event) park() bool {
	_, err := e.Read(make([]byte, 8))
	return err == nil
}

// sleep holds the thread until e is signalled (true), or for at most d. Go's
// poller would round d up to a millisecond, and add a hand-over between threads.
func (e event) sleep(d time.Duration) (signalled bool, err error) {
	err = e.use(func(fd int) error {
		timeout := unix.NsecToTimespec(int64(d))
		n, err := unix.Ppoll([]unix.PollFd{{Fd: int32(fd), Events: unix.POLLIN}}, &timeout, nil)
		if n > 0 {
			var count [8]byte
			_, err = unix.Read(fd, count[:])
			signalled = err == nil
		}
		return err
	})
	if errors.Is(err, unix.EINTR) || errors.Is(err, unix.EAGAIN) {
		return false, nil
	}
	return signalled, err
}

// signal wakes whoever sleeps on e, if it is open.
func (e event) signal() { _, _ = e.Write(binary.NativeEndian.AppendUint64(nil, 1)) }
