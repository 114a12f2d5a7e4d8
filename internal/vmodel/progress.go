package vmodel

import (
	"fmt"
	"io"
	"sync"
	"time"
)

// progress prints a line every few seconds while a build lasts, so a cached or
// quick build prints nothing.
type progress struct {
	mu          sync.Mutex
	phase       string
	done, total int
}

const (
	firstReport = 2 * time.Second
	reportEvery = 5 * time.Second
)

// report writes to w until stop is called.
func (p *progress) report(w io.Writer, top string) (stop func()) {
	if w == nil {
		return func() {}
	}
	quit := make(chan struct{})
	var wg sync.WaitGroup
	wg.Go(func() {
		start := time.Now()
		for wait := firstReport; ; wait = reportEvery {
			select {
			case <-quit:
				return
			case <-time.After(wait):
				_, _ = fmt.Fprintf(w, "building the simulator of %s: %s, %.0f s\n", top, p, time.Since(start).Seconds())
			}
		}
	})
	return func() { close(quit); wg.Wait() }
}

func (p *progress) begin(phase string, steps int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.phase, p.done, p.total = phase, 0, steps
}

func (p *progress) advance() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.done++
}

func (p *progress) String() string {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.total == 0 {
		return p.phase
	}
	return fmt.Sprintf("%s (%d of %d done)", p.phase, p.done, p.total)
}
