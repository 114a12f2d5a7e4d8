package job

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/sirupsen/logrus/hooks/test"

	"github.com/uetnic/uetnic/host/uet"
	"github.com/uetnic/uetnic/internal/fep"
)

// patience is for what must happen, however busy the machine.
const patience = 2 * time.Minute

func TestMain(m *testing.M) {
	for _, name := range []string{fep.JobVariable, masterVariable} {
		_ = os.Unsetenv(name)
	}
	if config := os.Getenv(victimVariable); config == "" {
		m.Run()
	} else if err := beVictim(config); err != nil {
		fmt.Fprintln(os.Stderr, err)
	}
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// secretPaths has the file of each secret, by its fingerprint.
var secretPaths sync.Map

func newSecret(t testing.TB) uet.Secret {
	t.Helper()
	path := filepath.Join(t.TempDir(), "secret")
	must(t, uet.CreateSecret(path))
	secret, err := uet.ReadSecret(path)
	must(t, err)
	secretPaths.Store(secret.Fingerprint(), path)
	return secret
}

// reserve returns a loopback address that refuses connections until the test listens there, and that the kernel gives nobody else.
func reserve(t testing.TB) string {
	t.Helper()
	fd, err := syscall.Socket(syscall.AF_INET, syscall.SOCK_STREAM|syscall.SOCK_CLOEXEC, 0)
	must(t, err)
	t.Cleanup(func() { _ = syscall.Close(fd) })
	must(t, syscall.Bind(fd, &syscall.SockaddrInet4{Addr: [4]byte{127, 0, 0, 1}}))
	must(t, syscall.SetsockoptInt(fd, syscall.SOL_SOCKET, syscall.SO_REUSEADDR, 1))
	bound, err := syscall.Getsockname(fd)
	must(t, err)
	return fmt.Sprint("127.0.0.1:", bound.(*syscall.SockaddrInet4).Port)
}

// configs returns those of a job's ranks, which share a log.
func configs(t testing.TB, size int) ([]Config, *test.Hook) {
	log, lines := test.NewNullLogger()
	cfg := Config{Size: size, Name: "test", Master: reserve(t), Secret: newSecret(t), NoFEPs: true, JoinTimeout: patience, WaitTimeout: patience, Silence: patience, Log: log}
	all := make([]Config, size)
	for rank := range all {
		all[rank], all[rank].Rank = cfg, rank
	}
	return all, lines
}

// withFEPs gives a rank a host of its own, whose FEP file has these settings and one FEP on each plane.
func withFEPs(t testing.TB, cfg *Config, settings string, planes ...int) {
	text := "version = 1\n" + settings + "\n"
	for _, plane := range planes {
		text += fmt.Sprintf("[[fep]]\ndevice = \"absent%d.sock\"\nip = \"10.%[1]d.%d.%d/16\"\nplane = %[1]d\n", plane, cfg.Rank/250, cfg.Rank%250+1)
	}
	cfg.NoFEPs, cfg.FEPFile = false, filepath.Join(t.TempDir(), "feps.toml")
	must(t, os.WriteFile(cfg.FEPFile, []byte(strings.ReplaceAll(text, "absent", "./absent")), 0o600))
}

// run joins, calls body and closes, on all ranks at once. It returns each one's first error.
func run(t testing.TB, all []Config, body func(ctx context.Context, j *Job) error) []error {
	errs := make([]error, len(all))
	var ranks sync.WaitGroup
	for i, cfg := range all {
		ranks.Go(func() { errs[i] = runRank(t.Context(), cfg, body) })
	}
	ranks.Wait()
	return errs
}

func runRank(ctx context.Context, cfg Config, body func(ctx context.Context, j *Job) error) error {
	j, err := Join(ctx, cfg)
	if err != nil {
		return err
	}
	if err = body(ctx, j); err != nil {
		_ = j.Abort(err)
		_ = j.Close(ctx)
		return err
	}
	return j.Close(ctx)
}

func barrier(ctx context.Context, j *Job) error { return j.Barrier(ctx) }

func succeed(t testing.TB, errs []error) {
	t.Helper()
	must(t, errors.Join(errs...))
}

// says checks that err has the words, in which HOST stands for this host's name.
func says(t testing.TB, err error, words string) {
	t.Helper()
	host, _ := os.Hostname()
	if words = strings.ReplaceAll(words, "HOST", host); err == nil || !strings.Contains(err.Error(), words) {
		t.Errorf("got the error: %v\nwant: %s", err, words)
	}
}

func allFail(t testing.TB, errs []error, words string) {
	t.Helper()
	for i, err := range errs {
		if says(t, err, words); !errors.Is(err, ErrFailed) {
			t.Fatalf("the error of process %d does not wrap ErrFailed", i)
		}
	}
}

func eventually(t testing.TB, what string, done func() bool) {
	t.Helper()
	for end := time.Now().Add(patience); !done(); time.Sleep(time.Millisecond) {
		if time.Now().After(end) {
			t.Fatalf("after %v: not %s", patience, what)
		}
	}
}

func connect(ctx context.Context, j *Job) error {
	_, err := j.Connect(ctx, uet.EndpointConfig{})
	return err
}
