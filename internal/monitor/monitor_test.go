package monitor

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/uetnic/uetnic/internal/rundir"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func socket(t *testing.T) string { return filepath.Join(t.TempDir(), "run", "card.monitor") }

func serve(t *testing.T, path string, read func() (Snapshot, error)) *Server {
	s, err := Serve(path, read)
	must(t, err)
	t.Cleanup(func() { must(t, s.Close()) })
	return s
}

func TestReadingsAreFreshAndSpacedOut(t *testing.T) {
	path, reads := socket(t), uint64(0)
	serve(t, path, func() (Snapshot, error) {
		reads++
		return Snapshot{Time: time.Now(), Counters: map[string]uint64{"n": reads}}, nil
	})
	var last time.Time
	for want := range uint64(3) {
		s, err := Fetch(t.Context(), path)
		must(t, err)
		if s.Counters["n"] != want+1 || s.PID != os.Getpid() || s.Time.Sub(last) < 50*time.Millisecond {
			t.Errorf("after %v, reading %d is %+v", last, want+1, s)
		}
		last = s.Time
	}
}

func TestACrowdSharesAReadingAndTheRestAreRefused(t *testing.T) {
	path, reading, release := socket(t), make(chan struct{}, 10), make(chan struct{})
	var reads atomic.Int32
	serve(t, path, func() (Snapshot, error) {
		reads.Add(1)
		reading <- struct{}{}
		<-release
		return Snapshot{}, nil
	})
	results := make(chan error)
	ask := func() { _, err := Fetch(t.Context(), path); results <- err }
	go ask()
	<-reading
	for range 33 {
		go ask()
	}
	if err := <-results; err == nil || !strings.Contains(err.Error(), "32 readers are waiting") {
		t.Errorf("one reader too many got %v", err)
	}
	close(release)
	for range 33 {
		must(t, <-results)
	}
	if reads.Load() != 2 {
		t.Errorf("the card was read %d times, not twice", reads.Load())
	}
}

func TestASlowReadingIsNotAStoppedOwner(t *testing.T) {
	defer func(d time.Duration) { patience = d }(patience)
	patience = 2 * time.Second
	path, slow := socket(t), patience+100*time.Millisecond
	serve(t, path, func() (Snapshot, error) { time.Sleep(slow); return Snapshot{}, nil })
	_, err := Fetch(t.Context(), path)
	must(t, err)
}

func TestCloseDoesNotWaitAndLeavesNothing(t *testing.T) {
	path, reading, release := socket(t), make(chan struct{}), make(chan struct{})
	s := serve(t, path, func() (Snapshot, error) { close(reading); <-release; return Snapshot{}, nil })
	result := make(chan error)
	go func() { _, err := Fetch(t.Context(), path); result <- err }()
	<-reading
	must(t, s.Close())
	close(release)
	if _, gone := os.Lstat(path); !errors.Is(<-result, ErrNoOwner) || gone == nil {
		t.Error("the reading or the socket outlived Close")
	}
}

func TestADeadOwnersSocketIsNobodysAndIsReplaced(t *testing.T) {
	path := socket(t)
	must(t, rundir.Make(filepath.Dir(path)))
	t.Chdir(filepath.Dir(path))
	dead, err := net.ListenUnix("unix", &net.UnixAddr{Name: filepath.Base(path)})
	must(t, err)
	dead.SetUnlinkOnClose(false)
	must(t, dead.Close())
	if _, err := Fetch(t.Context(), path); !errors.Is(err, ErrNoOwner) {
		t.Errorf("a dead socket gave %v", err)
	}
	serve(t, path, func() (Snapshot, error) { return Snapshot{}, nil })
	_, err = Fetch(t.Context(), path)
	must(t, err)
}

func TestFetchNamesWhatIsWrongWithAnOwner(t *testing.T) {
	path := socket(t)
	listener, err := rundir.Listen(path)
	must(t, err)
	defer func() { must(t, listener.Close()) }()
	for answer, want := range map[string]string{
		`{"protocol":2,"snapshot":{}}`:     "does not speak version 1",
		`{"protocol":1}`:                   "does not speak version 1",
		`{"protocol":1,"snap`:              "does not speak version 1",
		`{"protocol":1,"error":"\u001bc"}`: `says "\x1bc"`,
		strings.Repeat(" ", 70_000):        "more than 65536 bytes",
	} {
		go func() {
			if conn, err := listener.Accept(); err == nil {
				fmt.Fprint(conn, answer)
				_ = conn.Close()
			}
		}()
		if _, err := Fetch(t.Context(), path); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.30q gave %v", answer, err)
		}
	}
	ctx, cancel := context.WithTimeout(t.Context(), time.Millisecond)
	defer cancel()
	if _, err := Fetch(ctx, path); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("an interrupted wait gave %v", err)
	}
	defer func(d time.Duration) { patience = d }(patience)
	patience = time.Millisecond
	if _, err := Fetch(t.Context(), path); err == nil || !strings.Contains(err.Error(), "may be stopped") {
		t.Errorf("a stopped owner gave %v", err)
	}
}

func TestAVisitorDelaysAnOwnerButDoesNotFailIt(t *testing.T) {
	defer func() { self = os.Getpid }()
	for _, early := range []bool{true, false} { // or else the visitor comes just before the owner's first try
		path, waiting := socket(t), make(chan struct{})
		self = func() int { close(waiting); return -1 }
		var visiting atomic.Bool
		visit := func() {
			leave := Visit(path)
			visiting.Store(true)
			go func() { <-waiting; visiting.Store(false); leave() }()
		}
		if early {
			visit()
		}
		tries := 0
		_, err := AfterVisit(path, func() (int, error) {
			if tries++; tries == 1 && !early {
				visit()
			}
			if visiting.Load() {
				return 0, errors.New("busy")
			}
			return 0, nil
		})
		if err != nil || early != (tries == 1) {
			t.Errorf("early %v: %v after %d tries", early, err, tries)
		}
	}
}
