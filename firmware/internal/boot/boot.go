// Package boot is the init of an image.
package boot

import (
	"errors"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"
	"time"

	"github.com/vishvananda/netlink"
	"golang.org/x/sys/unix"
)

// What an image tells its init.
const (
	ModuleList = "/etc/uetnic/modules" // a line for each, in order: its file, and any parameters
	Script     = "/etc/uetnic/run"     // optional
)

// Mounts are the kernel's file systems that init mounts.
var Mounts = []struct{ Path, Type string }{{"/dev", "devtmpfs"}, {"/proc", "proc"}, {"/sys", "sysfs"}}

// Run starts the machine and keeps a shell on its console. The kernel panics if init ends, so
// it reports what fails and goes on. It returns only if the process is not an image's init.
func Run() error {
	modules, err := os.ReadFile(ModuleList)
	if os.Getpid() != 1 || err != nil {
		return errors.New("this runs only as the first process of an image that `uetnic image` made")
	}
	signal.Notify(make(chan os.Signal, 1)) // ignoring them instead would be inherited
	for _, m := range Mounts {
		report("mount "+m.Path, unix.Mount(m.Type, m.Path, m.Type, 0, ""))
	}
	for line := range strings.Lines(string(modules)) {
		file, parameters, _ := strings.Cut(strings.TrimSpace(line), " ")
		report("load "+file, loadModule(file, parameters))
	}
	report("bring up lo", netlink.LinkSetUp(&netlink.Device{LinkAttrs: netlink.LinkAttrs{Index: 1}}))
	report("set the environment", errors.Join(os.Setenv("PATH", "/bin"), os.Setenv("HOME", "/root")))
	report("watch for cards", bindCards())
	say("ready")

	args := []string{"sh", "-i"}
	if _, err := os.Stat(Script); err == nil {
		args = append(args, Script)
	}
	for ; ; args = args[:2] {
		started := time.Now()
		report("run the shell", runShell(args))
		time.Sleep(time.Second - time.Since(started))
	}
}

func say(format string, args ...any) { fmt.Printf("init: "+format+"\n", args...) }

func report(what string, err error) {
	if err != nil {
		say("could not %s: %v", what, err)
	}
}

func loadModule(file, parameters string) error {
	data, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	switch err := unix.InitModule(data, parameters); {
	case errors.Is(err, unix.EEXIST):
		return nil
	case errors.Is(err, unix.ENOEXEC), errors.Is(err, unix.EINVAL), errors.Is(err, unix.ENOENT):
		return fmt.Errorf("%w; the image may have been made for another kernel: dmesg says more", err)
	default:
		return err
	}
}

// runShell runs a shell until it ends, and reaps every orphan meanwhile.
func runShell(args []string) error {
	// With the console as its terminal the shell gets Ctrl-C. A machine may have none.
	attr := &syscall.ProcAttr{Dir: "/root", Env: os.Environ(), Files: []uintptr{0, 1, 2}, Sys: &syscall.SysProcAttr{Setsid: true, Setctty: true}}
	shell, err := syscall.ForkExec("/bin/sh", args, attr)
	if err != nil {
		attr.Sys.Setctty = false
		if shell, err = syscall.ForkExec("/bin/sh", args, attr); err != nil {
			return err
		}
	}
	for {
		if pid, err := unix.Wait4(-1, nil, 0, nil); pid == shell || err != nil && !errors.Is(err, unix.EINTR) {
			return err
		}
	}
}
