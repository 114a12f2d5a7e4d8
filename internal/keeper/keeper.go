// Package keeper runs a command so that none of its processes, and none of some files, outlives the caller.
//
// Two copies of the program help. The keeper is the command's parent and adopts its orphans. It stands outside the
// caller's process group, and cleans up when the caller hangs up, so a SIGKILL of that whole group is covered too.
// The witness stays in the group, and tells a signal to all of it, such as Ctrl-C, from one to the caller alone.
package keeper

import (
	"encoding/gob"
	"errors"
	"os"
	"os/exec"
	"os/signal"
	"runtime"
	"strconv"
	"syscall"

	"golang.org/x/sys/unix"
)

// The names under which the program runs as a helper.
const (
	keeperName  = "uetnic-keeper"
	witnessName = "uetnic-witness"
)

// A task is the first thing that the caller sends the keeper.
type task struct {
	Path         string
	Args, Litter []string
}

// An order is each later one.
type order struct {
	Signal  syscall.Signal
	ToGroup bool // the caller's whole group has had it
}

// A notice is what the keeper answers: one when the command has started, and one when all its processes have ended.
type notice struct {
	Errno  syscall.Errno // why it did not start
	Result Result
}

// Main does a helper's work and exits, if the process is one. A program that calls [Run] must call it first of all.
func Main() {
	switch {
	case len(os.Args) == 2 && os.Args[0] == keeperName:
		fd, err := strconv.Atoi(os.Args[1])
		if err != nil {
			os.Exit(2)
		}
		unix.CloseOnExec(fd)
		keep(os.NewFile(uintptr(fd), "caller"))
		os.Exit(0)
	case len(os.Args) == 1 && os.Args[0] == witnessName:
		testify()
		os.Exit(0)
	}
}

// keep runs the command, and returns once its processes have ended and the caller has hung up.
func keep(caller *os.File) {
	runtime.LockOSThread() // Pdeathsig follows the thread
	catch()
	exits := make(chan os.Signal, 1)
	signal.Notify(exits, syscall.SIGCHLD)
	adoptOrphans()
	var t task
	from, notices := gob.NewDecoder(caller), gob.NewEncoder(caller)
	if from.Decode(&t) != nil {
		return
	}
	orders := readOrders(from)
	defer func() {
		for range orders {
		}
		remove(t.Litter)
	}()

	group := unix.Getpgrp()
	pid, err := syscall.ForkExec(t.Path, t.Args, &syscall.ProcAttr{
		Env: os.Environ(), Files: []uintptr{0, 1, 2}, Sys: &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL},
	})
	if err != nil {
		errno := syscall.EINVAL
		errors.As(err, &errno)
		_ = notices.Encode(notice{Errno: errno})
		return
	}
	_ = unix.Setpgid(0, 0)
	_ = notices.Encode(notice{})

	var result Result
	for running := true; running; {
		select {
		case <-exits:
			reap(func(child int, status unix.WaitStatus) {
				if child == pid {
					result.Code, running = exitCode(status), false
				}
			})
		case o, open := <-orders:
			if running = open; !open {
				break
			}
			if its, _ := unix.Getpgid(pid); !o.ToGroup || its != group {
				_ = unix.Kill(pid, o.Signal)
			}
		}
	}
	result.Ended, result.Survivors = endChildren(nil)
	_ = notices.Encode(notice{Result: result})
}

// readOrders closes its channel when the caller hangs up or dies.
func readOrders(from *gob.Decoder) <-chan order {
	orders := make(chan order)
	go func() {
		defer close(orders)
		for {
			var o order
			if from.Decode(&o) != nil {
				return
			}
			orders <- o
		}
	}()
	return orders
}

func remove(litter []string) {
	for _, path := range litter {
		_ = os.RemoveAll(path)
	}
}

// exitCode is the code that a shell would give.
func exitCode(status unix.WaitStatus) int {
	if status.Signaled() {
		return 128 + int(status.Signal())
	}
	return status.ExitStatus()
}

// helper prepares a copy of this program, even if its file has been replaced.
func helper(name string, args ...string) *exec.Cmd {
	return &exec.Cmd{Path: "/proc/self/exe", Args: append([]string{name}, args...)}
}
