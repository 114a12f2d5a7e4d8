package serve

import (
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/uetnic/uetnic/driver"
	"github.com/uetnic/uetnic/driver/remote"
	"github.com/uetnic/uetnic/hw/abi"
)

func expectLost(t *testing.T, bus *remote.Bus, want string) {
	t.Helper()
	if err := bus.Wait(math.MaxInt64); err == nil || !strings.Contains(err.Error(), want) || bus.Read32(abi.InfoOffset) != math.MaxUint32 {
		t.Errorf("the client got %v, want %q and registers of all ones", err, want)
	}
}

func TestSocketsArePrivateAndGoneAfterASignal(t *testing.T) {
	dir := runFolder(t)
	defer syscall.Umask(syscall.Umask(0))
	for _, signal := range []syscall.Signal{syscall.SIGTERM, syscall.SIGQUIT} {
		s := startServer(t, dir, "--cards", "3")
		if want := []string{dir + "/card0.sock", dir + "/card1.sock", dir + "/card2.sock"}; !slices.Equal(s.Sockets, want) {
			t.Fatalf("the sockets are %q, want %q", s.Sockets, want)
		}
		for _, path := range append(s.Sockets, dir) {
			if info, err := os.Stat(path); err != nil || info.Mode()&0o077 != 0 {
				t.Errorf("%s is %v, %v; want no rights for others", path, fs.FormatFileInfo(info), err)
			}
		}
		bus := s.open(2)
		code := s.end(signal)
		if left, err := os.ReadDir(dir); code != 0 || len(left) > 0 || err != nil || s.out.More() {
			t.Errorf("after %v the server exited with %d and left %v, %v, or printed more", signal, code, left, err)
		}
		expectLost(t, bus, "the simulation has stopped")
	}
}

func TestAKilledServerFailsItsClientsAndGivesWayToANewOne(t *testing.T) {
	dir := runFolder(t)
	s := startServer(t, dir, "--cards", "1")
	second := spawnServer(t, dir)
	if code := second.exitCode(); code != 1 || !strings.Contains(second.stderr.String(), fmt.Sprint("in use by process ", s.PID)) {
		t.Errorf("a second server exited with %d: %s", code, &second.stderr)
	}
	bus := s.open(0)
	e, err := openEndpoint(bus, newSecret(t), 1)
	must(t, err)
	s.end(syscall.SIGKILL)
	expectLost(t, bus, fmt.Sprintf("process %d, has gone", s.PID))
	if err := finish(e); !errors.Is(err, driver.ErrLost) {
		t.Errorf("an endpoint's wait gave %v", err)
	}
	must(t, e.Card().Close())
	if got := startServer(t, dir, "--cards", "1").open(0).Read32(abi.InfoOffset); got != abi.Magic {
		t.Errorf("a new server's card reads %#x", got)
	}
}

func TestTimeNeverOutrunsTheWallClockNorMakesUpLag(t *testing.T) {
	const grain = 4 * time.Millisecond // a leap that is under way, and one that has been slept for
	s := startServer(t, runFolder(t), "--cards", "1")
	bus := s.open(0)
	check := func(what string, wall time.Time, start time.Duration, pause func()) {
		t.Helper()
		for passed := time.Duration(0); passed < 50*time.Millisecond; {
			pause()
			if passed = bus.Now() - start; passed > time.Since(wall)+grain {
				t.Fatalf("%s, %v passed for the card in %v", what, passed, time.Since(wall))
			}
		}
	}
	nap := func() {
		must(t, bus.Wait(0))
		time.Sleep(time.Millisecond)
	}
	check("with a client that waits", time.Now(), bus.Now(), func() { must(t, bus.Wait(bus.Now()+700*time.Microsecond)) })
	check("with a client that only looks", time.Now(), bus.Now(), nap)

	must(t, s.Process.Signal(syscall.SIGSTOP))
	must(t, unix.Waitid(unix.P_PID, s.PID, new(unix.Siginfo), unix.WSTOPPED, nil))
	time.Sleep(300 * time.Millisecond)
	wall, start := time.Now(), bus.Now()
	must(t, s.Process.Signal(syscall.SIGCONT))
	check("after a stop", wall, start, nap)
}

func TestMisuseIsRefusedAndLeavesNothing(t *testing.T) {
	dir := t.TempDir()
	for flags, want := range map[string]string{
		"--cards 0":                      "--cards is 0; it must be from 1 to 254",
		"--cards 255":                    "--cards is 255",
		"--loss 2":                       "loss is 2",
		"--delay 1s":                     "delay is 1s",
		"--pcap=":                        "--pcap needs the name of a file",
		"--pcap " + dir + "/no/run.pcap": "no/run.pcap",
		"--config " + dir + "/absent":    "absent",
		"extra":                          "unknown command",
	} {
		p := spawnServer(t, filepath.Join(dir, "run"), strings.Fields(flags)...)
		if code := p.exitCode(); code != 2 || !strings.Contains(p.stderr.String(), want) {
			t.Errorf("%s: exit %d and %q, want 2 and %q", flags, code, &p.stderr, want)
		}
	}
	if left, err := os.ReadDir(dir); len(left) > 0 || err != nil {
		t.Errorf("they left %v, %v", left, err)
	}
}
