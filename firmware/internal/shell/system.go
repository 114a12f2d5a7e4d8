package shell

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sys/unix"
	"mvdan.cc/sh/v3/interp"

	"github.com/uetnic/uetnic/internal/pci"
)

const noArguments = usage("")

func dmesg(args []string) error {
	if len(args) > 0 {
		return noArguments
	}
	size, err := unix.Klogctl(unix.SYSLOG_ACTION_SIZE_BUFFER, nil)
	if err != nil {
		return err
	}
	log := make([]byte, 2*size) // with room for each line's time
	if size, err = unix.Klogctl(unix.SYSLOG_ACTION_READ_ALL, log); err != nil {
		return err
	}
	_, err = os.Stdout.Write(regexp.MustCompile(`(?m)^<\d+>`).ReplaceAll(log[:size], nil))
	return err
}

func grep(args []string) error {
	const how = usage("[-i] [-q] [-v] REGEXP [FILE...]")
	var options string
	for ; len(args) > 0 && strings.HasPrefix(args[0], "-"); args = args[1:] {
		options += args[0][1:]
	}
	if len(args) == 0 || strings.Trim(options, "iqvE") != "" {
		return how
	}
	pattern, files := args[0], args[1:]
	if strings.Contains(options, "i") {
		pattern = "(?i)" + pattern
	}
	re, err := regexp.Compile(pattern)
	if err != nil {
		return err
	}
	var status error = interp.ExitStatus(1)
	search := func(r io.Reader, label string) error {
		lines := bufio.NewScanner(r)
		for lines.Buffer(nil, 1<<30); lines.Scan(); {
			if re.Match(lines.Bytes()) == strings.Contains(options, "v") {
				continue
			}
			if status = nil; strings.Contains(options, "q") {
				break
			}
			fmt.Println(label + lines.Text())
		}
		return lines.Err()
	}
	if len(files) == 0 {
		err = search(os.Stdin, "")
	}
	for _, file := range files {
		label := ""
		if len(files) > 1 {
			label = file + ":"
		}
		f, failed := os.Open(file)
		if failed == nil {
			failed = errors.Join(search(f, label), f.Close())
		}
		err = errors.Join(err, failed)
	}
	if err != nil {
		return err
	}
	return status
}

func kill(args []string) (err error) {
	const how = usage("[-SIGNAL] PID...  (ps lists them; $! is no PID in this shell)")
	signal := unix.SIGTERM
	if len(args) > 0 && strings.HasPrefix(args[0], "-") {
		name := strings.ToUpper(args[0][1:])
		if n, err := strconv.ParseUint(name, 10, 6); err == nil {
			signal = unix.Signal(n)
		} else if signal = unix.SignalNum("SIG" + strings.TrimPrefix(name, "SIG")); signal == 0 {
			return how
		}
		args = args[1:]
	}
	if len(args) == 0 {
		return how
	}
	for _, arg := range args {
		pid, bad := strconv.ParseInt(arg, 10, 32)
		if bad != nil || pid <= 0 {
			return how
		}
		if failed := unix.Kill(int(pid), signal); failed != nil {
			err = errors.Join(err, fmt.Errorf("%d: %w", pid, failed))
		}
	}
	return err
}

func lspci(args []string) error {
	if len(args) > 0 {
		return noArguments
	}
	devices, err := pci.System.Devices()
	for _, d := range devices {
		fmt.Printf("%s %04x:%04x class %06x group %d %s\n", d.Address, d.Vendor, d.Device, d.Class, d.Group, d.Driver)
	}
	return err
}

// ps lists the processes, but for the kernel's own.
func ps(args []string) error {
	if len(args) > 0 {
		return noArguments
	}
	entries, err := os.ReadDir("/proc")
	var pids []int
	for _, entry := range entries {
		if pid, err := strconv.Atoi(entry.Name()); err == nil {
			pids = append(pids, pid)
		}
	}
	slices.Sort(pids)
	for _, pid := range pids {
		if line, _ := os.ReadFile(fmt.Sprintf("/proc/%d/cmdline", pid)); len(line) > 0 {
			fmt.Println(pid, strings.TrimSpace(strings.ReplaceAll(string(line), "\x00", " ")))
		}
	}
	return err
}

func sleep(args []string) error {
	text := strings.Join(args, " ")
	d, err := time.ParseDuration(text)
	if err != nil {
		d, err = time.ParseDuration(text + "s")
	}
	if err != nil || d < 0 {
		return usage("SECONDS")
	}
	time.Sleep(d)
	return nil
}

func stopMachine(how int) func([]string) error {
	return func(args []string) error {
		if len(args) > 0 {
			return noArguments
		}
		unix.Sync()
		return unix.Reboot(how)
	}
}
