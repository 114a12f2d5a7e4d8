//go:build vfio

// Package guest is the part of the VFIO suite that runs inside QEMU. Its test binary holds the
// tests that call the driver directly, and the agent through which the host runs programs.
package guest

import (
	"errors"
	"fmt"
	"net/rpc"
	"os"
	"os/exec"
	"sync"
	"syscall"

	"golang.org/x/term"
)

// Ready is the line that the agent prints on the console once the host may call it.
const Ready = "the agent is listening"

// Mark is the kernel argument by which the tests know that they are in their guest.
const Mark = "uetnic.test=vfio"

// An Agent runs programs for the host, which calls it by net/rpc over the second serial port.
type Agent struct {
	children sync.Map // *exec.Cmd by process ID
}

// Serve runs an Agent for as long as the guest lasts.
func Serve() error {
	port, err := os.OpenFile("/dev/ttyS1", os.O_RDWR|syscall.O_NOCTTY, 0)
	if err != nil {
		return err
	}
	if _, err := term.MakeRaw(int(port.Fd())); err != nil {
		return err
	}
	if err := rpc.Register(new(Agent)); err != nil {
		return err
	}
	fmt.Println(Ready)
	rpc.ServeConn(port)
	return errors.New("the serial port broke")
}

// Start starts a program.
func (a *Agent) Start(args []string, pid *int) error {
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Stdout, cmd.Stderr = new(Output), new(Output)
	if err := cmd.Start(); err != nil {
		return err
	}
	*pid = cmd.Process.Pid
	a.children.Store(*pid, cmd)
	return nil
}

// A Result is how a program ended.
type Result struct {
	Status         string // "exit status 0" or "signal: killed", say
	Stdout, Stderr string
}

// Wait waits for the end of a program that Start started.
func (a *Agent) Wait(pid int, result *Result) error {
	child, ok := a.children.Load(pid)
	if !ok {
		return fmt.Errorf("the agent has no child %d", pid)
	}
	defer a.children.Delete(pid)
	cmd := child.(*exec.Cmd)
	if err := cmd.Wait(); cmd.ProcessState == nil {
		return err
	}
	*result = Result{cmd.ProcessState.String(), fmt.Sprint(cmd.Stdout), fmt.Sprint(cmd.Stderr)}
	return nil
}

// Stderr returns what a program that Start started has said so far.
func (a *Agent) Stderr(pid int, text *string) error {
	if child, ok := a.children.Load(pid); ok {
		*text = fmt.Sprint(child.(*exec.Cmd).Stderr)
	}
	return nil
}

// An Output collects text. It is safe for concurrent use.
type Output struct {
	mu   sync.Mutex
	text []byte
}

func (o *Output) Write(p []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.text = append(o.text, p...)
	return len(p), nil
}

func (o *Output) String() string {
	o.mu.Lock()
	defer o.mu.Unlock()
	return string(o.text)
}

// A Signal is for a program that Start started.
type Signal struct {
	PID    int
	Number syscall.Signal
}

// Signal sends a signal, and reports whether the program was still there.
func (a *Agent) Signal(s Signal, sent *bool) error {
	if child, ok := a.children.Load(s.PID); ok {
		*sent = child.(*exec.Cmd).Process.Signal(s.Number) == nil
	}
	return nil
}

// Read reads a whole file.
func (*Agent) Read(path string, data *[]byte) (err error) {
	*data, err = os.ReadFile(path)
	return err
}

// A Patch is some bytes of a file.
type Patch struct {
	Path   string
	Offset int64
	Data   []byte
}

// Write writes into a file that exists.
func (*Agent) Write(p Patch, written *int) error {
	file, err := os.OpenFile(p.Path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	*written, err = file.WriteAt(p.Data, p.Offset)
	return errors.Join(err, file.Close())
}
