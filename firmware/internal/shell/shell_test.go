package shell

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"
)

func TestMain(m *testing.M) {
	if name := filepath.Base(os.Args[0]); commands[name] != nil {
		os.Exit(Run(name, os.Args[1:]))
	}
	os.Exit(m.Run())
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// newShell prepares a shell in an empty folder. It has only commands that leave this machine as it is.
func newShell(t *testing.T, args ...string) *exec.Cmd {
	self, err := os.Executable()
	must(t, err)
	bin := t.TempDir()
	for _, name := range strings.Fields("sh cat cp grep kill ls mkdir ps sleep") {
		must(t, os.Symlink(self, filepath.Join(bin, name)))
	}
	cmd := exec.CommandContext(t.Context(), filepath.Join(bin, "sh"), args...)
	cmd.Env, cmd.Dir = []string{"PATH=" + bin}, t.TempDir()
	return cmd
}

func TestScriptsRun(t *testing.T) {
	for _, c := range []struct {
		script, want string
		code         int
	}{
		{"mkdir d; cd d; echo One >a; echo two >b; cp a c; cat * | grep -iv TWO; grep w a b", "One\nOne\nb:two\n", 0},
		{"\ufeffif true\r\nthen echo $1\r\nfi\r\n", "first\n", 0},
		{"(sleep 0.05; echo late) & exit 3", "late\n", 3},
		{"echo a | grep -q b", "", 1},
		{"ps | grep -q \"^$$ \" && kill -0 $$ && kill -cont $$", "", 0},
		{"sleep soon", "usage: sleep SECONDS\n", 2},
		{"cat missing", "cat: open missing: no such file or directory\n", 1},
	} {
		cmd := newShell(t, "-c", c.script, "sh", "first")
		if out, _ := cmd.CombinedOutput(); string(out) != c.want || cmd.ProcessState.ExitCode() != c.code {
			t.Errorf("%q gave %q and %v, want %q and %d", c.script, out, cmd.ProcessState, c.want, c.code)
		}
	}
}

// onNewTerminal starts cmd on a terminal of its own, and returns the user's side.
func onNewTerminal(t *testing.T, cmd *exec.Cmd) *os.File {
	fd, err := unix.Open("/dev/ptmx", unix.O_RDWR|unix.O_NOCTTY|unix.O_NONBLOCK|unix.O_CLOEXEC, 0)
	must(t, err)
	must(t, unix.IoctlSetPointerInt(fd, unix.TIOCSPTLCK, 0))
	number, err := unix.IoctlGetUint32(fd, unix.TIOCGPTN)
	must(t, err)
	terminal, err := os.OpenFile(fmt.Sprint("/dev/pts/", number), os.O_RDWR|unix.O_NOCTTY, 0)
	must(t, err)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = terminal, terminal, terminal
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true}
	must(t, cmd.Start())
	must(t, terminal.Close())
	user := os.NewFile(uintptr(fd), "terminal")
	t.Cleanup(func() { must(t, user.Close()) })
	must(t, user.SetDeadline(time.Now().Add(3*time.Minute)))
	return user
}

func TestThePromptOutlivesMistakesAndInterrupts(t *testing.T) {
	cmd := newShell(t, "-i", "start")
	must(t, os.WriteFile(filepath.Join(cmd.Dir, "start"), []byte("set -e; cd /; n=40; false; n=0"), 0o644))
	user := onNewTerminal(t, cmd)
	for _, step := range []struct{ keys, want string }{
		{"", "start: exit status 1"}, {"", "/# "},
		{"false; echo $((++n))\r", "41"}, {"", "/# "},
		{"\x1b[A\r", "42"}, {"", "/# "},
		{"if true\r", "> "}, {"then exit\x03", "/# "},
		{"for i in 1\r", "> "}, {"do echo $((++n)); done\r", "43"}, {"", "/# "},
		{"echo $((++n)); while :; do :; done\r", "44"}, {"\x03", "interrupted"}, {"", "/# "},
		{"fi\r", "can only be used"}, {"", "/# "},
		{"exit $n\r", ""},
	} {
		_, err := user.WriteString(step.keys)
		must(t, err)
		for screen, b := []byte{}, make([]byte, 1); !bytes.HasSuffix(screen, []byte(step.want)); screen = append(screen, b...) {
			if _, err := user.Read(b); err != nil {
				t.Fatalf("after %q: %v; got %q, want %q", step.keys, err, screen, step.want)
			}
		}
	}
	if err := cmd.Wait(); cmd.ProcessState.ExitCode() != 44 {
		t.Errorf("the shell ended with %v, want 44", err)
	}
}
