// Package programs builds the project's programs for a suite of tests, and runs them. The suite's folder must lie directly in tests.
package programs

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"
)

var folder string

// Main runs the tests, with a folder for what they build.
func Main(m *testing.M) {
	var err error
	if folder, err = os.MkdirTemp("", "uetnic-test"); err != nil {
		panic(err)
	}
	defer func() { _ = os.RemoveAll(folder) }()
	m.Run()
}

// Folder returns the folder of what the tests build.
func Folder() string { return folder }

// Output runs a tool, and returns its standard output.
func Output(args ...string) (string, error) {
	out, err := exec.Command(args[0], args[1:]...).Output()
	if err != nil {
		var said []byte
		if failure := new(exec.ExitError); errors.As(err, &failure) {
			said = failure.Stderr
		}
		err = fmt.Errorf("%s: %w\n%s%s", strings.Join(args, " "), err, out, said)
	}
	return strings.TrimSpace(string(out)), err
}

// Uetnic builds the program once, and returns its path.
var Uetnic = sync.OnceValues(func() (string, error) {
	path := filepath.Join(folder, "uetnic")
	_, err := Output("go", "build", "-ldflags=-s", "-o", path, "../../cmd/uetnic")
	return path, err
})

// WithProvider is Uetnic, with the provider beside the program as in build/.
var WithProvider = sync.OnceValues(func() (string, error) {
	path, err := Uetnic()
	if err == nil {
		_, err = Output("make", "-C", "../..", "provider")
	}
	if err == nil {
		_, err = Output("cp", "../../build/libuetnic-fi.so", folder)
	}
	return path, err
})

// Command returns a command that is asked to end when ctx does, or the tests' process.
func Command(ctx context.Context, path string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, path, args...)
	cmd.Cancel, cmd.WaitDelay = func() error { return cmd.Process.Signal(syscall.SIGTERM) }, time.Minute
	cmd.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGTERM}
	return cmd
}

// Isolated is Command as root in a network of its own, which has only loopback.
func Isolated(ctx context.Context, args ...string) *exec.Cmd {
	enter := []string{"--map-root-user", "--net", "sh", "-c", `PATH=$PATH:/usr/sbin:/sbin ip link set lo up && exec "$@"`, "sh"}
	return Command(ctx, "unshare", slices.Concat(enter, args)...)
}
