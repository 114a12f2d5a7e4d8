package rundir

import (
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"sync"
	"time"

	"golang.org/x/sys/unix"
)

// Errors that Listen and Dial wrap.
var (
	ErrInUse    = errors.New("is in use")
	ErrNoServer = errors.New("nothing listens")
)

// patience bounds the waits for a folder's lock and for room in a listener's backlog.
const patience = 10 * time.Second

// user is whom a peer must belong to.
var user = os.Geteuid

// A Conn is a stream to another process of this user.
type Conn struct {
	*net.UnixConn
	PID int // the peer's; 0 if it is outside this PID namespace
}

// A Listener is a [net.Listener] that hangs up on other users.
type Listener struct {
	listener *net.UnixListener
	path     string
	file     fs.FileInfo
	remove   sync.Once
}

// Listen makes a socket at path, in a folder that [Make] accepts. It replaces
// a socket on which nothing listens, and refuses a live one with [ErrInUse].
func Listen(path string) (*Listener, error) {
	if err := Make(filepath.Dir(path)); err != nil {
		return nil, err
	}
	unlock, err := lock(filepath.Dir(path))
	if err != nil {
		return nil, err
	}
	defer unlock()
	if err := removeDead(path); err != nil {
		return nil, err
	}
	l := &Listener{path: path}
	err = withAddress(path, func(addr *net.UnixAddr) (err error) {
		l.listener, err = net.ListenUnix("unix", addr)
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("listen on %s: %w", path, err)
	}
	l.listener.SetUnlinkOnClose(false)
	if l.file, err = os.Lstat(path); err == nil {
		err = os.Chmod(path, 0o600)
	}
	if err != nil {
		return nil, errors.Join(err, l.Close())
	}
	return l, nil
}

// lock keeps two processes from both finding a socket dead and replacing it.
func lock(dir string) (unlock func(), err error) {
	f, err := os.Open(dir)
	if err != nil {
		return nil, err
	}
	fd := int(f.Fd())
	for began := time.Now(); ; time.Sleep(time.Millisecond) {
		if err = unix.Flock(fd, unix.LOCK_EX|unix.LOCK_NB); err == nil {
			return func() { _, _ = unix.Flock(fd, unix.LOCK_UN), f.Close() }, nil
		}
		if !errors.Is(err, unix.EWOULDBLOCK) || time.Since(began) > patience {
			return nil, errors.Join(fmt.Errorf("lock %s: %w", dir, err), f.Close())
		}
	}
}

func removeDead(path string) error {
	info, err := os.Lstat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return err
	case info.Mode()&fs.ModeSocket == 0:
		return fmt.Errorf("%s exists and is not a socket", path)
	}
	conn, err := Dial(path)
	if err == nil {
		return errors.Join(fmt.Errorf("%s %w by process %d", path, ErrInUse, conn.PID), conn.Close())
	}
	if !errors.Is(err, ErrNoServer) {
		return err
	}
	if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// AcceptConn waits for a process of this user. After Close it wraps [net.ErrClosed].
func (l *Listener) AcceptConn() (*Conn, error) {
	for {
		raw, err := l.listener.AcceptUnix()
		if err != nil {
			return nil, err
		}
		if conn, err := identify(raw); err == nil {
			return conn, nil
		}
	}
}

// Accept is AcceptConn for [net.Listener].
func (l *Listener) Accept() (net.Conn, error) {
	conn, err := l.AcceptConn()
	if err != nil {
		return nil, err
	}
	return conn, nil
}

// Addr returns the socket's path.
func (l *Listener) Addr() net.Addr { return &net.UnixAddr{Name: l.path, Net: "unix"} }

// Close removes the socket, unless another has taken its name, and stops listening.
func (l *Listener) Close() (err error) {
	l.remove.Do(func() {
		if now, statErr := os.Lstat(l.path); statErr == nil && os.SameFile(now, l.file) {
			err = os.Remove(l.path)
		}
		err = errors.Join(err, l.listener.Close())
	})
	return err
}

// Dial connects to a process of this user. It wraps [ErrNoServer] if the socket is missing or dead.
func Dial(path string) (*Conn, error) {
	var raw *net.UnixConn
	err := withAddress(path, func(addr *net.UnixAddr) (err error) {
		for began := time.Now(); ; time.Sleep(time.Millisecond) {
			if raw, err = net.DialUnix("unix", nil, addr); !errors.Is(err, unix.EAGAIN) || time.Since(began) > patience {
				return err
			}
		}
	})
	if errors.Is(err, unix.ENOENT) || errors.Is(err, unix.ECONNREFUSED) {
		return nil, fmt.Errorf("%w on %s", ErrNoServer, path)
	}
	var conn *Conn
	if err == nil {
		conn, err = identify(raw)
	}
	if err != nil {
		return nil, fmt.Errorf("connect to %s: %w", path, err)
	}
	return conn, nil
}

// withAddress reaches the socket through a descriptor of its folder, since an address holds only 107 bytes.
// It returns the bare errno, which does not show that detour.
func withAddress(path string, f func(*net.UnixAddr) error) error {
	name, err := filepath.Abs(path) // a leading @ would mean an abstract socket
	if err != nil {
		return err
	}
	if len(name) >= len(unix.RawSockaddrUnix{}.Path) {
		dir, err := unix.Open(filepath.Dir(name), unix.O_PATH|unix.O_DIRECTORY|unix.O_CLOEXEC, 0)
		if err != nil {
			return err
		}
		defer func() { _ = unix.Close(dir) }()
		name = fmt.Sprintf("/proc/self/fd/%d/%s", dir, filepath.Base(name))
	}
	err = f(&net.UnixAddr{Name: name, Net: "unix"})
	if errno := unix.Errno(0); errors.As(err, &errno) {
		return errno
	}
	return err
}

// identify closes a connection whose peer is another user.
func identify(conn *net.UnixConn) (*Conn, error) {
	var peer *unix.Ucred
	raw, err := conn.SyscallConn()
	if err == nil {
		controlErr := raw.Control(func(fd uintptr) { peer, err = unix.GetsockoptUcred(int(fd), unix.SOL_SOCKET, unix.SO_PEERCRED) })
		err = errors.Join(err, controlErr)
	}
	if err == nil && int(peer.Uid) != user() {
		err = fmt.Errorf("process %d at the other end belongs to user %d, not to user %d: %w", peer.Pid, peer.Uid, user(), fs.ErrPermission)
	}
	if err != nil {
		return nil, errors.Join(err, conn.Close())
	}
	return &Conn{conn, int(peer.Pid)}, nil
}
