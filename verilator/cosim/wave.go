package cosim

import (
	"fmt"
	"io"
	"os"

	"golang.org/x/sys/unix"

	"github.com/uetnic/uetnic/internal/atomicfile"
)

// A wave is a VCD file in the making. Verilator corrupts its heap when a write
// fails, as on a full disk, so it writes to a pipe that always takes its bytes.
type wave struct {
	file   *atomicfile.File
	copied chan error
}

// Wave records the core's signals from now on in a VCD file, which appears when
// the simulation is closed. The core must have been built with tracing.
func (c *Card) Wave(path string) error {
	const pipeBytes = 1 << 20
	if c.wave != nil {
		return fmt.Errorf("card %d already records a wave", c.index)
	}
	file, err := atomicfile.Create(path)
	if err != nil {
		return err
	}
	r, w, err := os.Pipe()
	if err != nil {
		file.Abort()
		return err
	}
	_, _ = unix.FcntlInt(w.Fd(), unix.F_SETPIPE_SZ, pipeBytes) // a small pipe is only slower
	started := &wave{file, make(chan error, 1)}
	go started.copyFrom(r) // first, since the model writes a header that is longer than the pipe
	err = c.model.Wave(fmt.Sprintf("/proc/self/fd/%d", w.Fd()))
	_ = w.Close() // the model has opened its own
	if err != nil {
		<-started.copied
		file.Abort()
		return err
	}
	c.wave = started
	return nil
}

func (w *wave) copyFrom(pipe *os.File) {
	_, err := io.Copy(w.file, pipe)
	_, _ = io.Copy(io.Discard, pipe)
	_ = pipe.Close()
	w.copied <- err
}

// finish puts the file in place, if it is whole. The model must be closed.
func (w *wave) finish() error {
	if err := <-w.copied; err != nil {
		return err
	}
	return w.file.Commit()
}
