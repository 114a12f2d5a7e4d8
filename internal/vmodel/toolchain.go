package vmodel

import (
	"bytes"
	"context"
	"fmt"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/uetnic/uetnic/internal/tools"
)

// A tool is a program whose version goes into cache keys.
type tool struct{ path, version string }

// versions remembers each tool by path, as asking Verilator takes 0.1 s.
var versions sync.Map

func identify(ctx context.Context, path string) (tool, error) {
	if t, ok := versions.Load(path); ok {
		return t.(tool), nil
	}
	version, err := run(ctx, "", path, "--version")
	if err != nil {
		return tool{}, err
	}
	t := tool{path, version}
	versions.Store(path, t)
	return t, nil
}

func findVerilator(ctx context.Context) (tool, error) {
	path, err := tools.Find("verilator")
	if err != nil {
		return tool{}, err
	}
	return identify(ctx, path)
}

// findCompiler finds the system's compiler. Verilator's own makefiles may name
// one that is not installed, and optimise for size, which halves the speed.
func findCompiler(ctx context.Context) (tool, error) {
	path, err := tools.Compiler()
	if err != nil {
		return tool{}, err
	}
	return identify(ctx, path)
}

// run runs a program in dir and returns its standard output. If it fails, the
// error holds the start of what it printed.
func run(ctx context.Context, dir, program string, args ...string) (string, error) {
	const maxMessage = 16 << 10
	var stdout, stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = dir, &stdout, &stderr
	// Both tools are drivers that start the real program, so cancel the group.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	cmd.WaitDelay = time.Second
	if err := cmd.Run(); err != nil {
		if ctx.Err() != nil {
			return "", context.Cause(ctx)
		}
		text := strings.TrimSpace(stderr.String() + stdout.String())
		return "", fmt.Errorf("%s: %w\n%s", filepath.Base(program), err, text[:min(len(text), maxMessage)])
	}
	return strings.TrimSpace(stdout.String()), nil
}

// compileAll runs the compiler in dir once for each list of arguments, on all
// cores, and stops at the first failure.
func compileAll(ctx context.Context, cxx tool, dir string, jobs [][]string, p *progress) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	slots := make(chan struct{}, runtime.GOMAXPROCS(0))
	var wg sync.WaitGroup
	for _, args := range jobs {
		slots <- struct{}{}
		wg.Go(func() {
			defer func() { <-slots }()
			if _, err := run(ctx, dir, cxx.path, args...); err != nil {
				cancel(err)
			}
			p.advance()
		})
	}
	wg.Wait()
	return context.Cause(ctx)
}
