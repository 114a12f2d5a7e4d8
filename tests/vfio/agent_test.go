//go:build vfio

package vfio_test

import (
	"fmt"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/uetnic/uetnic/tests/vfio/guest"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func call(method string, argument, result any) error {
	select {
	case c := <-agent.Go("Agent."+method, argument, result, nil).Done:
		return c.Error
	case <-time.After(patience):
		return fmt.Errorf("the guest has not answered %s(%v) after %v", method, argument, patience)
	}
}

// A process is a program in the guest.
type process struct {
	t      *testing.T
	name   string
	pid    int
	ended  chan struct{}
	result guest.Result // once it has ended
	err    error
}

// start starts a command line, which it splits at spaces. The process does not outlast the test.
func start(t *testing.T, format string, args ...any) *process {
	t.Helper()
	p := &process{t: t, name: fmt.Sprintf(format, args...), ended: make(chan struct{})}
	check(t, call("Start", strings.Fields(p.name), &p.pid))
	go func() {
		defer close(p.ended)
		p.err = agent.Call("Agent.Wait", p.pid, &p.result)
	}()
	t.Cleanup(func() {
		if p.running() {
			p.signal(syscall.SIGKILL)
			if r := p.wait(); t.Failed() {
				t.Logf("%s had said:\n%s%s", p.name, r.Stdout, r.Stderr)
			}
		}
	})
	return p
}

func (p *process) running() bool {
	select {
	case <-p.ended:
		return false
	default:
		return true
	}
}

// awaitWords returns the process's standard error, once that holds the words.
func (p *process) awaitWords(words string) (said string) {
	p.t.Helper()
	p.await("say "+words, func() bool {
		check(p.t, call("Stderr", p.pid, &said))
		return strings.Contains(said, words)
	})
	return said
}

// await waits for something that the process must bring about before it ends.
func (p *process) await(what string, done func() bool) {
	p.t.Helper()
	if !eventually(func() bool { return !p.running() || done() }) {
		p.t.Fatalf("%s did not %s", p.name, what)
	}
	if !p.running() {
		p.t.Fatalf("%s was to %s, but ended: %+v", p.name, what, p.result)
	}
}

func (p *process) signal(number syscall.Signal) {
	p.t.Helper()
	check(p.t, call("Signal", guest.Signal{PID: p.pid, Number: number}, new(bool)))
}

func (p *process) wait() guest.Result {
	p.t.Helper()
	select {
	case <-p.ended:
	case <-time.After(patience):
		p.t.Fatalf("%s has not ended after %v", p.name, patience)
	}
	check(p.t, p.err)
	return p.result
}

// The ways in which a process ends.
const (
	succeeded = "exit status 0"
	failed    = "exit status 1"
	killed    = "signal: killed"
)

// expect waits for the process to end in that way, having said those things on either stream.
func (p *process) expect(status string, says ...string) guest.Result {
	p.t.Helper()
	r := p.wait()
	ok := r.Status == status
	for _, words := range says {
		ok = ok && strings.Contains(r.Stdout+r.Stderr, words)
	}
	if !ok {
		p.t.Fatalf("%s: want %s and the words %q, but got %s:\n%s%s", p.name, status, says, r.Status, r.Stdout, r.Stderr)
	}
	return r
}
