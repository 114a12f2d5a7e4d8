package main

import (
	"fmt"
	"io"
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

// perfProgress draws a bar on a terminal. Elsewhere it prints a line now and then, so a short run prints nothing.
type perfProgress struct {
	w        io.Writer
	terminal bool
	bar      *progressbar.ProgressBar
	next     time.Time
}

func newPerfProgress(w io.Writer) *perfProgress {
	f, isFile := w.(*os.File)
	return &perfProgress{w: w, terminal: isFile && term.IsTerminal(int(f.Fd()))}
}

func (p *perfProgress) update(done, total int64) {
	now := time.Now()
	if now.Before(p.next) {
		return
	}
	if !p.terminal {
		if !p.next.IsZero() {
			fmt.Fprintf(p.w, "simulating: %.0f%% has arrived\n", 100*float64(done)/float64(total))
		}
		p.next = now.Add(10 * time.Second)
		return
	}
	if p.bar == nil {
		p.bar = progressbar.NewOptions64(total, progressbar.OptionSetWriter(p.w),
			progressbar.OptionSetDescription("simulating"), progressbar.OptionClearOnFinish())
	}
	_ = p.bar.Set64(done) // a bar that cannot be drawn must not stop the run
	p.next = now.Add(100 * time.Millisecond)
}

func (p *perfProgress) clear() {
	if p.bar != nil {
		_ = p.bar.Clear()
	}
}
