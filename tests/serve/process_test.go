package serve

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"github.com/uetnic/uetnic/driver/remote"
	"github.com/uetnic/uetnic/internal/rundir"
	"github.com/uetnic/uetnic/tests/internal/programs"
)

// life is the longest that a process may run, which ends any wait for it. A server may have to build the core.
const life = 20 * time.Minute

func TestMain(m *testing.M) {
	if orders := os.Getenv(ordersVariable); orders != "" {
		if err := obey(orders); err != nil {
			fmt.Fprintln(os.Stderr, "client:", err)
			os.Exit(1)
		}
		return
	}
	programs.Main(m)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// A process prints JSON objects, and is killed when the test ends.
type process struct {
	*exec.Cmd
	t      *testing.T
	out    *json.Decoder
	stderr bytes.Buffer // whole once it has ended
}

func spawn(t *testing.T, variable, path string, args ...string) *process {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), life)
	p := &process{Cmd: exec.CommandContext(ctx, path, args...), t: t}
	r, w, err := os.Pipe()
	must(t, err)
	p.Env, p.Stdout, p.Stderr, p.out = append(os.Environ(), variable), w, &p.stderr, json.NewDecoder(r)
	must(t, p.Start())
	must(t, w.Close())
	t.Cleanup(func() {
		cancel()
		if _, _ = p.Wait(), r.Close(); t.Failed() && p.stderr.Len() > 0 {
			t.Logf("%s said:\n%s", p, &p.stderr)
		}
	})
	return p
}

func (p *process) read(object any) {
	p.t.Helper()
	if err := p.out.Decode(object); err != nil {
		p.t.Fatalf("reading from %s: %v", p, err)
	}
}

// end sends a signal, and returns the exit code.
func (p *process) end(signal syscall.Signal) int {
	p.t.Helper()
	must(p.t, p.Process.Signal(signal))
	return p.exitCode()
}

func (p *process) exitCode() int {
	_ = p.Wait()
	return p.ProcessState.ExitCode()
}

type server struct {
	*process
	Ready   bool
	PID     int
	Seed    uint64
	Sockets []string
}

func runFolder(t *testing.T) string { return filepath.Join(t.TempDir(), "run") }

func spawnServer(t *testing.T, dir string, flags ...string) *process {
	t.Helper()
	path, err := programs.Uetnic()
	must(t, err)
	return spawn(t, rundir.Variable+"="+dir, path, append([]string{"sim", "serve", "--json"}, flags...)...)
}

func startServer(t *testing.T, dir string, flags ...string) *server {
	t.Helper()
	s := &server{process: spawnServer(t, dir, flags...)}
	if s.read(s); !s.Ready || s.PID != s.Process.Pid {
		t.Fatalf("process %d reported %+v", s.Process.Pid, s)
	}
	return s
}

func (s *server) open(card int) *remote.Bus {
	s.t.Helper()
	bus, err := remote.Open(s.Sockets[card])
	must(s.t, err)
	s.t.Cleanup(func() { must(s.t, bus.Close()) })
	return bus
}
