package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"
)

const (
	// toolDeadline bounds a Go build, and a run of unmutated tests.
	toolDeadline = time.Hour
	// grace is how long a program has to end its own children.
	grace = 5 * time.Second
)

var errDeadline = errors.New("past its deadline")

// A process runs programs one after another, and adds up the CPU time of them and their children.
type process struct {
	env []string // beyond our own
	cpu time.Duration
}

// run returns what a program in dir wrote to its standard output and error.
func (p *process) run(ctx context.Context, deadline time.Duration, dir, program string, args ...string) (stdout, stderr string, err error) {
	ctx, cancel := context.WithTimeoutCause(ctx, deadline, errDeadline)
	defer cancel()
	var out, messages strings.Builder
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir, cmd.Stdout, cmd.Stderr, cmd.Env = dir, &out, &messages, append(os.Environ(), p.env...)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGTERM) }
	cmd.WaitDelay = grace
	err = cmd.Run()
	if cmd.ProcessState != nil {
		p.cpu += cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
	}
	if err != nil && ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	return out.String(), messages.String(), err
}

// output runs a tool. If that fails, the error holds its messages.
func (p *process) output(ctx context.Context, program string, args ...string) (string, error) {
	stdout, stderr, err := p.run(ctx, toolDeadline, "", program, args...)
	if err != nil {
		return "", fmt.Errorf("%s: %w\n%s", filepath.Base(program), err, strings.TrimSpace(stderr))
	}
	return stdout, nil
}
