package hosts

import (
	"bytes"
	"context"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/uetnic/uetnic/host/uet"
	"github.com/uetnic/uetnic/internal/rundir"
	"github.com/uetnic/uetnic/tests/internal/programs"
)

// life is the longest that a process may run, which ends any wait for it. A rack may have to build the core.
const life = 20 * time.Minute

func TestMain(m *testing.M) { programs.Main(m) }

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// A stream is what a process has printed so far.
type stream struct {
	mu   sync.Mutex
	text bytes.Buffer
}

func (s *stream) Write(p []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.text.Write(p)
}

func (s *stream) String() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.text.String()
}

// A process is killed when its test ends.
type process struct {
	*exec.Cmd
	t              *testing.T
	stdout, stderr stream
	ended          chan struct{}
}

// await returns the last group of a pattern, once the process has printed a match.
func (p *process) await(s *stream, pattern string) string {
	p.t.Helper()
	for expression, ended := regexp.MustCompile(pattern), false; ; {
		if match := expression.FindStringSubmatch(s.String()); match != nil {
			return match[len(match)-1]
		} else if ended {
			p.t.Fatalf("%v ended without printing %q:\n%s", p.Args[1:], pattern, &p.stderr)
		}
		select {
		case <-p.ended:
			ended = true
		case <-time.After(20 * time.Millisecond):
		}
	}
}

// expect waits for the exit code, and looks for each text on standard error.
func (p *process) expect(code int, texts ...string) {
	p.t.Helper()
	<-p.ended
	if got := p.ProcessState.ExitCode(); got != code {
		p.t.Fatalf("%v: exit %d, want %d:\n%s", p.Args[1:], got, code, &p.stderr)
	}
	for _, text := range texts {
		if !strings.Contains(p.stderr.String(), text) {
			p.t.Errorf("%v did not say %q:\n%s", p.Args[1:], text, &p.stderr)
		}
	}
}

// object returns the JSON of a process that has ended.
func (p *process) object() (object map[string]any) {
	p.t.Helper()
	must(p.t, json.Unmarshal([]byte(p.stdout.String()), &object))
	return object
}

// A site is a run folder, which also holds the secrets "ours" and "theirs".
type site struct {
	t            *testing.T
	dir, program string
}

func newSite(t *testing.T) *site {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "run")
	must(t, os.Mkdir(dir, 0o700))
	must(t, uet.CreateSecret(filepath.Join(dir, "ours")))
	must(t, uet.CreateSecret(filepath.Join(dir, "theirs")))
	program, err := programs.Uetnic()
	must(t, err)
	return &site{t, dir, program}
}

func (s *site) start(line string) *process {
	s.t.Helper()
	ctx, cancel := context.WithTimeout(s.t.Context(), life)
	p := &process{Cmd: exec.CommandContext(ctx, s.program, strings.Fields(line)...), t: s.t, ended: make(chan struct{})}
	p.Dir, p.Env, p.Stdout, p.Stderr = s.dir, append(os.Environ(), rundir.Variable+"="+s.dir), &p.stdout, &p.stderr
	s.t.Cleanup(cancel)
	must(s.t, p.Start())
	go func() {
		_ = p.Wait()
		close(p.ended)
	}()
	s.t.Cleanup(func() { <-p.ended })
	return p
}

// rack starts the two cards.
func (s *site) rack(flags string) *process {
	s.t.Helper()
	p := s.start("sim serve --seed 1 " + flags)
	p.await(&p.stdout, "ready")
	return p
}

// server starts perf on card 0, and returns its port. Later flags override earlier ones.
func (s *site) server(operationAndFlags string) (p *process, port string) {
	s.t.Helper()
	operation, flags, _ := strings.Cut(operationAndFlags, " ")
	p = s.start("perf " + operation + " -d serve:0 --ip 192.0.2.1/24 --listen 127.0.0.1 -p 0 " + flags)
	return p, p.await(&p.stderr, `waiting for a client on 127\.0\.0\.1:(\d+)\n`)
}

func (s *site) client(port, operationAndFlags string) *process {
	s.t.Helper()
	operation, flags, _ := strings.Cut(operationAndFlags, " ")
	return s.start("perf " + operation + " -d serve:1 --ip 192.0.2.2/24 -p " + port + " " + flags + " 127.0.0.1")
}

func (s *site) pair(serverLine, clientLine string) (server, client *process) {
	s.t.Helper()
	server, port := s.server(serverLine)
	return server, s.client(port, clientLine)
}
