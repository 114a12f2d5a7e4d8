package qemu

import (
	"bytes"
	"context"
	"errors"
	"io"
	"os"

	"golang.org/x/sys/unix"
	"golang.org/x/term"
)

// QuitKey, typed at a terminal, ends [Machine.Attend]. It is Ctrl-].
const QuitKey = 0x1d

// Attend plugs the cards in and joins the guest's console to in and out. It closes the machine
// when the guest powers off or fails, or ctx ends. If in is a terminal, all keys but QuitKey go to the guest.
func (m *Machine) Attend(ctx context.Context, in io.Reader, out io.Writer) (err error) {
	ctx, quit := context.WithCancel(ctx)
	defer quit()
	if file, ok := in.(*os.File); ok && term.IsTerminal(int(file.Fd())) {
		restore, rawErr := passKeys(int(file.Fd()))
		if rawErr != nil {
			return errors.Join(rawErr, m.Close())
		}
		defer func() { err = errors.Join(err, restore()) }()
		in = untilQuitKey{in, quit}
	}
	go io.Copy(m.Console(), in) //nolint:errcheck // the guest goes on without input

	var watch lastWords
	shown := make(chan error, 1)
	go func() {
		_, err := io.Copy(io.MultiWriter(out, &watch), m.Console())
		shown <- err
	}()
	m.Plug(ctx)
	stop := context.AfterFunc(ctx, func() { m.end(errClosed) })
	defer stop()
	if err := <-shown; err != nil && !hungUp(err) {
		m.end(err)
	}
	<-m.exited
	return watch.judge(m.Close())
}

// passKeys has a terminal hand over each key as it is typed. Output stays as it is, for the sake of log lines.
func passKeys(terminal int) (restore func() error, err error) {
	before, err := unix.IoctlGetTermios(terminal, unix.TCGETS)
	if err != nil {
		return nil, err
	}
	raw := *before
	raw.Iflag &^= unix.ICRNL | unix.IXON
	raw.Lflag &^= unix.ECHO | unix.ICANON | unix.ISIG | unix.IEXTEN
	raw.Cc[unix.VMIN], raw.Cc[unix.VTIME] = 1, 0
	restore = func() error { return unix.IoctlSetTermios(terminal, unix.TCSETS, before) }
	return restore, unix.IoctlSetTermios(terminal, unix.TCSETS, &raw)
}

type untilQuitKey struct {
	io.Reader
	quit func()
}

func (u untilQuitKey) Read(p []byte) (int, error) {
	n, err := u.Reader.Read(p)
	if at := bytes.IndexByte(p[:n], QuitKey); at >= 0 {
		u.quit()
		return at, io.EOF
	}
	return n, err
}

// lastWords are the end of the console's text. QEMU's exit status does not tell how the guest ended: it is
// 0 after a panic, and QEMU 7.2 may crash when a kernel turns its IOMMU off on the way to powering off.
type lastWords struct{ tail }

func (w *lastWords) judge(qemuErr error) error {
	switch {
	case bytes.Contains(w.tail, []byte("] Kernel panic - ")):
		return errors.Join(errors.New("the guest's kernel panicked"), qemuErr)
	case bytes.Contains(w.tail, []byte("] reboot: ")) && errors.Is(qemuErr, errCrashed):
		return nil
	}
	return qemuErr
}
