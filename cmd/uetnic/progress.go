package main

import (
	"fmt"
	"io"
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

// progress draws a bar on a terminal. Elsewhere it prints a line now and then, so a short run prints nothing.
type progress struct {
	w            io.Writer
	doing, state string
	terminal     bool
	bar          *progressbar.ProgressBar
	next         time.Time
}

func newProgress(w io.Writer) *progress {
	f, isFile := w.(*os.File)
	return &progress{w: w, doing: "simulating", state: "has arrived", terminal: isFile && term.IsTerminal(int(f.Fd()))}
}

func (p *progress) update(done, total int64) {
	now := time.Now()
	if now.Before(p.next) {
		return
	}
	if !p.terminal {
		if !p.next.IsZero() {
			fmt.Fprintf(p.w, "%s: %.0f%% %s\n", p.doing, 100*float64(done)/float64(total), p.state)
		}
		p.next = now.Add(10 * time.Second)
		return
	}
	if p.bar == nil {
		p.bar = progressbar.NewOptions64(total, progressbar.OptionSetWriter(p.w),
			progressbar.OptionSetDescription(p.doing), progressbar.OptionClearOnFinish())
	}
	_ = p.bar.Set64(done) // a bar that cannot be drawn must not stop the run
	p.next = now.Add(100 * time.Millisecond)
}

func (p *progress) clear() {
	if p.bar != nil {
		_ = p.bar.Clear()
		p.bar = nil
	}
}
