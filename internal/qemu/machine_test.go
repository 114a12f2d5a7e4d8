package qemu

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/sirupsen/logrus"
	"golang.org/x/sys/unix"

	"github.com/uetnic/uetnic/internal/serve"
)

const patience = 5 * time.Minute

// attend runs a shell script in QEMU's place. The script has the console as descriptor 3.
func attend(t *testing.T, script string, in io.Reader, out io.Writer) error {
	program := filepath.Join(t.TempDir(), "qemu")
	check(t, os.WriteFile(program, []byte("#!/bin/sh\nulimit -c 0\n"+script), 0o700))
	t.Setenv("UETNIC_QEMU_SYSTEM_X86_64", program)
	rack, err := serve.New(t.Context(), serve.Config{Cards: 1})
	check(t, err)
	defer func() { check(t, rack.Close()) }()
	m, err := Start(rack, Config{Kernel: program, Initrd: program, Cards: 1, IOMMUBits: 39, Log: logrus.New()})
	check(t, err)
	if _, err := rack.Claim(0, nil); err == nil {
		t.Error("another host took the card of a guest that was booting")
	}

	ctx, cancel := context.WithTimeout(t.Context(), patience)
	defer cancel()
	result := m.Attend(ctx, in, out)
	check(t, ctx.Err())
	_, err = rack.Claim(0, nil)
	check(t, err)
	return result
}

func TestAttendTellsHowTheGuestEnded(t *testing.T) {
	for _, c := range []struct{ script, says string }{
		{"exit 0", "<nil>"},
		{"echo no such machine >&2; exit 1", "QEMU failed (exit status 1)\nno such machine"},
		{"kill -SEGV $$", "segmentation fault"},
		{"echo '[ 9.1] reboot: Power down' >&3; kill -SEGV $$", "<nil>"},
		{"echo '[ 2.5] Kernel panic - not syncing' >&3", "panicked"},
		{`echo '{"error": {"desc": "not today"}}' >&5; exec sleep 600`, "QEMU refused qmp_capabilities: not today"},
		{`echo '{"QMP": {}} {"return": {}}' >&5; echo FAIL >&6; exec sleep 600`, `QEMU answered "FAIL\n"`},
		{`echo '{"return": {}}' >&5; printf 'OK 0x82000000\nOK 0x1400\n' >&6; exec sleep 600`, "legacy mode"},
	} {
		if err := attend(t, c.script, strings.NewReader(""), io.Discard); !strings.Contains(fmt.Sprint(err), c.says) {
			t.Errorf("%s: got %v, want %q", c.script, err, c.says)
		}
	}
}

// A typist answers what the console shows.
type typist struct {
	keys    io.Writer
	answers map[string]string
}

func (t typist) Write(p []byte) (int, error) {
	_, err := io.WriteString(t.keys, t.answers[strings.TrimSpace(string(p))])
	return len(p), err
}

func TestTerminalPassesControlKeysAndIsRestored(t *testing.T) {
	keys, err := os.OpenFile("/dev/ptmx", os.O_RDWR|unix.O_NOCTTY, 0)
	check(t, err)
	defer func() { check(t, keys.Close()) }()
	check(t, unix.IoctlSetPointerInt(int(keys.Fd()), unix.TIOCSPTLCK, 0))
	number, err := unix.IoctlGetInt(int(keys.Fd()), unix.TIOCGPTN)
	check(t, err)
	terminal, err := os.OpenFile(fmt.Sprint("/dev/pts/", number), os.O_RDWR|unix.O_NOCTTY, 0)
	check(t, err)
	defer func() { check(t, terminal.Close()) }()
	settings := func() unix.Termios {
		s, err := unix.IoctlGetTermios(int(terminal.Fd()), unix.TCGETS)
		check(t, err)
		return *s
	}
	before := settings()
	const script = "echo type >&3; head -c 2 <&3 | od -An -tx1 >&3; exec sleep 600"
	check(t, attend(t, script, terminal, typist{keys, map[string]string{"type": "\x03\r", "03 0d": "\x1d"}}))
	if after := settings(); after != before {
		t.Errorf("the terminal was %+v, and is %+v", before, after)
	}
}

func TestQEMUEndsWhenItsOwnerIsKilled(t *testing.T) {
	if os.Getenv("UETNIC_TEST_OWNER") != "" {
		t.Fatal(attend(t, "echo $$ >&3; exec sleep 600", strings.NewReader(""), os.Stdout))
	}
	owner := exec.CommandContext(t.Context(), os.Args[0], "-test.run", t.Name())
	owner.Env = append(os.Environ(), "UETNIC_TEST_OWNER=1", "GOTMPDIR="+t.TempDir(), "TMPDIR="+t.TempDir())
	console, err := owner.StdoutPipe()
	check(t, err)
	check(t, owner.Start())
	var pid int
	_, err = fmt.Fscanln(bufio.NewReader(console), &pid)
	check(t, err)
	process, err := unix.PidfdOpen(pid, 0)
	check(t, err)
	defer func() { check(t, unix.Close(process)) }()

	check(t, owner.Process.Kill())
	_ = owner.Wait() // it was killed
	ended, err := 0, error(unix.EINTR)
	for errors.Is(err, unix.EINTR) {
		ended, err = unix.Poll([]unix.PollFd{{Fd: int32(process), Events: unix.POLLIN}}, int(time.Minute.Milliseconds()))
	}
	if ended != 1 {
		t.Errorf("QEMU has outlived its owner (%v)", err)
		check(t, unix.PidfdSendSignal(process, unix.SIGKILL, nil, 0))
	}
}
