package keeper

import (
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"strconv"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// grace is how long a command may take to end once it has been told to. Then it is killed.
var grace = 10 * time.Second

// A Command is what to run. It gets the caller's standard input, terminal and process group.
type Command struct {
	Path           string // from [Find]
	Args, Env      []string
	Stdout, Stderr io.Writer
	Litter         []string        // files and folders that are removed by Close, or when the caller dies
	Abort          <-chan struct{} // closing it ends the command as SIGTERM would
}

// A Result is how a command ended.
type Result struct {
	Code      int   // its exit code, or 128 and the number of the signal that killed it
	Ended     int   // processes that it left behind
	Survivors []int // those that could not be ended
}

// A StartError means that the command could not be started.
type StartError struct {
	Name string
	Err  error
}

func (e StartError) Error() string { return fmt.Sprintf("cannot run %s: %v", e.Name, e.Err) }

// Code is the exit code that a shell would give.
func (e StartError) Code() int {
	if errors.Is(e.Err, exec.ErrNotFound) || errors.Is(e.Err, fs.ErrNotExist) {
		return 127
	}
	return 126
}

// Find looks for a program as a shell would, and fails with a [StartError].
func Find(name string) (string, error) {
	path, err := exec.LookPath(name)
	if failure := new(exec.Error); errors.As(err, &failure) && !errors.Is(err, exec.ErrDot) {
		return "", StartError{name, failure.Err}
	}
	return path, nil
}

// A Keeper runs one command. The caller must Close it.
type Keeper struct {
	signals chan os.Signal
	process *exec.Cmd
	litter  []string
	link    *os.File
	orders  *gob.Encoder
}

// New takes over, for good, the signals that would end the caller. Run passes them on.
func New() *Keeper { return &Keeper{signals: catch()} }

// Run returns when the command has ended, and all that it started too.
func (k *Keeper) Run(c Command) (Result, error) {
	k.litter = c.Litter
	strangers := children() // which the program had before it was exec'd
	adoptOrphans()
	w, err := startWitness()
	if err != nil {
		return Result{}, fmt.Errorf("start a helper process: %w", err)
	}
	if err := k.start(c); err != nil {
		w.stop()
		return Result{}, fmt.Errorf("start a helper process: %w", err)
	}
	_ = k.orders.Encode(task{c.Path, c.Args, c.Litter}) // if that fails, so does the read
	var last notice
	notices := gob.NewDecoder(k.link)
	if err = notices.Decode(&last); err == nil && last.Errno == 0 {
		done := make(chan error, 1)
		go func() { done <- notices.Decode(&last) }()
		err = k.relay(w, c.Abort, done)
	}
	w.stop()
	switch {
	case err != nil:
		k.hangUp()
		endChildren(strangers)
		return Result{}, fmt.Errorf("%s was ended, since its parent process, %s, was lost: %v", c.Args[0], keeperName, k.process.ProcessState)
	case last.Errno != 0:
		return Result{}, StartError{c.Args[0], last.Errno}
	}
	return last.Result, nil
}

func (k *Keeper) start(c Command) error {
	fds, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return err
	}
	defer func() { _ = unix.Close(fds[1]) }()
	k.link = os.NewFile(uintptr(fds[0]), "keeper")
	// ExtraFiles would take descriptor 3, which the command may be meant to inherit.
	if _, err := unix.FcntlInt(uintptr(fds[1]), unix.F_SETFD, 0); err != nil {
		return err
	}
	cmd := helper(keeperName, strconv.Itoa(fds[1]))
	cmd.Env, cmd.Stdin, cmd.Stdout, cmd.Stderr, cmd.WaitDelay = c.Env, os.Stdin, c.Stdout, c.Stderr, time.Second
	if err := cmd.Start(); err != nil {
		return err
	}
	k.process, k.orders = cmd, gob.NewEncoder(k.link)
	return nil
}

// relay passes signals on until the keeper is done.
func (k *Keeper) relay(w *witness, abort <-chan struct{}, done <-chan error) error {
	var deadline <-chan time.Time
	early := len(k.signals) // these came before the command was there to have them
	for {
		var o order
		select {
		case err := <-done:
			return err
		case s := <-k.signals:
			o.Signal = s.(syscall.Signal)
			o.ToGroup = w.alsoGot(o.Signal) && early <= 0
			early--
		case <-abort:
			o.Signal, abort = syscall.SIGTERM, nil
		case <-deadline:
			o.Signal = syscall.SIGKILL
		}
		if o.isFinal() && deadline == nil {
			deadline = time.After(grace)
		}
		_ = k.orders.Encode(o)
	}
}

// Close removes the litter, and waits for the keeper to end.
func (k *Keeper) Close() {
	remove(k.litter)
	k.hangUp()
}

func (k *Keeper) hangUp() {
	if k.link != nil {
		_ = k.link.Close()
	}
	if k.process != nil && k.process.ProcessState == nil {
		_ = k.process.Wait()
	}
}
