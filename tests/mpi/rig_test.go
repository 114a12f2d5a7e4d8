//go:build mpi

package mpi

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"math/rand/v2"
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

var (
	patience = flag.Duration("patience", 20*time.Minute, "how long a job may run, the core's build included")
	seed     = flag.Uint("seed", uint(rand.Uint32()), "seed the links' faults")
	live     = flag.Bool("live", false, "show each job's command and standard error as it runs")
)

var folder string // of what the tests build

func TestMain(m *testing.M) {
	var err error
	if folder, err = os.MkdirTemp("", "uetnic-mpi-test"); err != nil {
		panic(err)
	}
	defer func() { _ = os.RemoveAll(folder) }()
	m.Run()
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// output runs a tool, and returns its standard output.
func output(args ...string) (string, error) {
	out, err := exec.Command(args[0], args[1:]...).Output()
	if failure := new(exec.ExitError); errors.As(err, &failure) {
		err = fmt.Errorf("%s: %w\n%s", strings.Join(args, " "), err, failure.Stderr)
	}
	return strings.TrimSpace(string(out)), err
}

// uetnic builds the program, with the provider beside it as in build/.
var uetnic = sync.OnceValues(func() (string, error) {
	path := filepath.Join(folder, "uetnic")
	_, programErr := output("go", "build", "-ldflags=-s", "-o", path, "../../cmd/uetnic")
	_, providerErr := output("make", "-C", "../..", "provider")
	_, copyErr := output("cp", "../../build/libuetnic-fi.so", folder)
	return path, errors.Join(programErr, providerErr, copyErr)
})

// environment has none of the user's settings for what is tested. In its namespace a job is root, which Open MPI must be allowed.
func environment(t *testing.T) []string {
	env := slices.DeleteFunc(os.Environ(), func(entry string) bool {
		return slices.ContainsFunc([]string{"FI_", "OMPI_", "MPIR_", "UETNIC_FEPS=", "UETNIC_SECRET=", "UETNIC_JOB=", "UETNIC_KEYLOG="}, func(start string) bool {
			return strings.HasPrefix(entry, start) && !strings.HasPrefix(entry, "FI_LOG")
		})
	})
	return append(env, "OMPI_ALLOW_RUN_AS_ROOT=1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1", "LC_ALL=C",
		"TMPDIR="+t.TempDir(), "PATH="+os.Getenv("PATH")+":/usr/sbin:/sbin")
}

// isolated runs a command that must succeed, in a network that has only loopback: launchers listen on every address.
func isolated(t *testing.T, args ...string) (stdout, stderr string) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), *patience)
	defer cancel()
	enter := []string{"--map-root-user", "--net", "sh", "-c", `ip link set lo up && exec "$@"`, "sh"}
	cmd := exec.CommandContext(ctx, "unshare", append(enter, args...)...)
	var out, messages strings.Builder
	cmd.Env, cmd.Stdout, cmd.Stderr, cmd.WaitDelay = environment(t), &out, &messages, time.Minute
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) }
	cmd.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGTERM}
	if *live {
		t.Log(strings.Join(args, " "))
		cmd.Stderr = io.MultiWriter(&messages, os.Stderr)
	}
	if err := cmd.Run(); err != nil {
		t.Fatalf("%s: %v\n%s\n%s", strings.Join(args, " "), errors.Join(err, ctx.Err()), &messages, &out)
	}
	return out.String(), messages.String()
}

// A run is what sim exec reports, and what its command printed.
type run struct {
	Cards  []card
	output string
}

type card struct {
	IP       string
	TxBytes  uint64 `json:"tx_bytes"`
	RxBytes  uint64 `json:"rx_bytes"`
	Counters map[string]uint64
}

// onCards runs a command under sim exec.
func onCards(t *testing.T, flags []string, command ...string) (r run) {
	t.Helper()
	program, err := uetnic()
	must(t, err)
	t.Logf("-seed %d", *seed)
	path := filepath.Join(t.TempDir(), "output")
	report, _ := isolated(t, slices.Concat([]string{program, "sim", "exec", "--json", "--seed", fmt.Sprint(*seed)}, flags,
		[]string{"--", "sh", "-c", `"$@" >"$0" || { cat "$0"; exit 1; }`, path}, command)...)
	must(t, json.Unmarshal([]byte(report), &r))
	text, err := os.ReadFile(path)
	must(t, err)
	r.output = string(text)
	return r
}

// total adds up one counter of all cards.
func (r run) total(name string) (sum uint64) {
	for _, card := range r.Cards {
		sum += card.Counters[name]
	}
	return sum
}
