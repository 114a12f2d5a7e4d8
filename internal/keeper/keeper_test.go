package keeper

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"
)

const (
	patience = 3 * time.Minute

	// The names under which the test binary plays a part.
	callerName, listenerName = "caller", "listener"
)

func TestMain(m *testing.M) {
	Main()
	switch filepath.Base(os.Args[0]) {
	case callerName:
		call(os.Args[1], os.Args[2:])
	case listenerName:
		listen()
	default:
		m.Run()
	}
}

// call runs a command and prints the result. SIGWINCH aborts it.
func call(litter string, args []string) {
	grace /= 10
	hearing *= 8 // the machine may be slow
	abort, winch := make(chan struct{}), make(chan os.Signal, 1)
	signal.Notify(winch, syscall.SIGWINCH)
	go func() { <-winch; close(abort) }()
	k := New()
	defer k.Close()
	path, err := Find(args[0])
	var result Result
	if err == nil {
		result, err = k.Run(Command{Path: path, Args: args, Env: os.Environ(), Stdout: os.Stdout, Stderr: os.Stderr, Litter: []string{litter}, Abort: abort})
	}
	if refusal := (StartError{}); errors.As(err, &refusal) {
		result.Code = refusal.Code()
	}
	fmt.Printf("code %d, ended %d, error %v\n", result.Code, result.Ended, err)
}

// listen names each signal that it gets.
func listen() {
	signals := catch()
	fmt.Println("ready")
	for s := range signals {
		fmt.Println(unix.SignalName(s.(syscall.Signal)))
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// A caller leads a process group. Every process of its run holds the pipe, so the end of that shows that all have gone.
type caller struct {
	*testing.T
	pid    int
	litter string
	out    *bufio.Reader
}

func start(t *testing.T, stdin string, args ...string) caller {
	t.Helper()
	c := caller{T: t, litter: filepath.Join(t.TempDir(), "litter")}
	must(t, os.MkdirAll(c.litter+"/more", 0o700))
	r, w, err := os.Pipe()
	must(t, err)
	must(t, r.SetReadDeadline(time.Now().Add(patience)))
	cmd := helper(callerName, append([]string{c.litter}, args...)...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr, cmd.ExtraFiles = strings.NewReader(stdin), w, w, []*os.File{w}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	must(t, errors.Join(cmd.Start(), w.Close()))
	t.Cleanup(func() { _, _, _ = cmd.Process.Kill(), cmd.Wait(), r.Close() })
	c.pid, c.out = cmd.Process.Pid, bufio.NewReader(r)
	return c
}

func (c caller) line() string {
	c.Helper()
	line, err := c.out.ReadString('\n')
	must(c.T, err)
	return strings.TrimSpace(line)
}

func (c caller) expect(want string) {
	c.Helper()
	if got := c.line(); !strings.HasPrefix(got, want) {
		c.Fatalf("got %q, want %q", got, want)
	}
}

func (c caller) expectNothingLeft() {
	c.Helper()
	if rest, err := io.ReadAll(c.out); err != nil || len(rest) > 0 {
		c.Fatalf("a process is left, or said more: %q, %v", rest, err)
	}
	if _, err := os.Stat(c.litter); err == nil {
		c.Error("the litter is still there")
	}
}

func TestTheCommandHasTheCallersFilesAndGivesItsCode(t *testing.T) {
	c := start(t, "typed\n", "sh", "-c", `cat; echo "$1" >&2; echo third >&3; exit 42`, "sh", "not \xff text")
	for _, want := range []string{"typed", "not \xff text", "third", "code 42, ended 0, error <nil>"} {
		c.expect(want)
	}
	c.expectNothingLeft()

	c = start(t, "", "sh", "-c", "kill -KILL $$")
	c.expect("code 137, ended 0, error <nil>")
	c.expectNothingLeft()
}

func TestACommandThatCannotStartIsNamed(t *testing.T) {
	junk := filepath.Join(t.TempDir(), "junk")
	must(t, os.WriteFile(junk, []byte{0, 1, 2}, 0o700))
	for name, want := range map[string]string{
		"no-such-program": "code 127, ended 0, error cannot run no-such-program",
		"/dev/null":       "code 126, ended 0, error cannot run /dev/null: permission denied",
		junk:              "code 126, ended 0, error cannot run " + junk + ": exec format error",
	} {
		start(t, "", name).expect(want)
	}
}

// brood starts one child in a session of its own, and one that ignores SIGTERM.
const brood = `setsid sleep 600 & trap '' TERM; sleep 600 & trap - TERM; `

func TestChildrenLeftBehindAreEnded(t *testing.T) {
	t.Parallel()
	c := start(t, "", "sh", "-c", brood+"exit 0")
	c.expect("code 0, ended 2, error <nil>")
	c.expectNothingLeft()
}

func TestNothingIsLeftWhoeverIsKilled(t *testing.T) {
	for name, c := range map[string]struct {
		victim func(caller, keeper int) int
		says   string
	}{
		"caller": {func(caller, _ int) int { return caller }, ""},
		"group":  {func(caller, _ int) int { return -caller }, ""},
		"keeper": {func(_, keeper int) int { return keeper }, "code 0, ended 0, error sh was ended, since its parent process"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			run := start(t, "", "sh", "-c", brood+"echo $PPID; wait")
			keeper, err := strconv.Atoi(run.line())
			must(t, err)
			for group, _ := unix.Getpgid(keeper); group == run.pid; group, _ = unix.Getpgid(keeper) {
				time.Sleep(time.Millisecond)
			}
			must(t, unix.Kill(c.victim(run.pid, keeper), unix.SIGKILL))
			if c.says != "" {
				run.expect(c.says)
			}
			run.expectNothingLeft()
		})
	}
}

func startListener(t *testing.T, through ...string) caller {
	t.Helper()
	self, err := os.Executable()
	must(t, err)
	path := filepath.Join(t.TempDir(), listenerName)
	must(t, os.Symlink(self, path))
	c := start(t, "", append(through, path)...)
	c.expect("ready")
	must(t, unix.Kill(c.pid, unix.SIGUSR2)) // once that has come through, the caller knows that the command runs
	c.expect("SIGUSR2")
	return c
}

func TestSignalsArePassedOnAndACommandThatStaysIsKilled(t *testing.T) {
	for sent, got := range map[syscall.Signal]string{unix.SIGINT: "SIGINT", unix.SIGTERM: "SIGTERM", unix.SIGQUIT: "SIGQUIT", unix.SIGWINCH: "SIGTERM"} {
		t.Run(sent.String(), func(t *testing.T) {
			t.Parallel()
			c := startListener(t)
			must(t, unix.Kill(c.pid, sent))
			c.expect(got)
			c.expect("code 137, ended 0, error <nil>")
			c.expectNothingLeft()
		})
	}
}

func TestAKeyOfTheTerminalArrivesOnceAndEndsNothing(t *testing.T) {
	for name, through := range map[string][]string{"in the group": nil, "outside it": {"setsid"}} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			c := startListener(t, through...)
			must(t, unix.Kill(c.pid, unix.SIGSTOP)) // or a second SIGINT could merge with the first
			must(t, unix.Waitid(unix.P_PID, c.pid, new(unix.Siginfo), unix.WSTOPPED, nil))
			must(t, unix.Kill(-c.pid, unix.SIGINT))
			if through == nil {
				c.expect("SIGINT")
			}
			if must(t, unix.Kill(c.pid, unix.SIGCONT)); through != nil {
				c.expect("SIGINT")
			}
			time.Sleep(2 * grace / 10)
			must(t, unix.Kill(c.pid, unix.SIGUSR1))
			c.expect("SIGUSR1")
			must(t, unix.Kill(c.pid, unix.SIGKILL))
			c.expect("SIGTERM")
			c.expectNothingLeft()
		})
	}
}

func TestAnIgnoredHangUpStaysIgnored(t *testing.T) {
	self, err := os.Executable()
	must(t, err)
	path := filepath.Join(t.TempDir(), callerName)
	must(t, os.Symlink(self, path))
	out, err := exec.CommandContext(t.Context(), "nohup", path, t.TempDir(), "sh", "-c", "kill -HUP $$; echo alive").Output()
	if want := "alive\ncode 0, ended 0, error <nil>\n"; string(out) != want || err != nil {
		t.Errorf("got %q, %v; want %q", out, err, want)
	}
}
