package keeper

import (
	"io"
	"os"
	"os/signal"
	"syscall"
	"time"
)

// hearing is how far apart the caller and the witness may learn of one signal.
var hearing = 250 * time.Millisecond

// catch takes the signals that are passed on. It leaves alone one that is ignored, as under nohup, so that the command ignores it too.
func catch() chan os.Signal {
	signals := make(chan os.Signal, 16)
	for _, s := range []os.Signal{syscall.SIGHUP, syscall.SIGINT, syscall.SIGQUIT, syscall.SIGTERM, syscall.SIGUSR1, syscall.SIGUSR2} {
		if !signal.Ignored(s) {
			signal.Notify(signals, s)
		}
	}
	return signals
}

// isFinal reports whether the command must end after the order. What a terminal's keys mean is for the command to say.
func (o order) isFinal() bool {
	if o.Signal == syscall.SIGINT || o.Signal == syscall.SIGQUIT {
		return !o.ToGroup
	}
	return o.Signal == syscall.SIGTERM || o.Signal == syscall.SIGHUP
}

// testify writes a zero, and then the number of each signal, until standard input ends.
func testify() {
	signals := catch()
	_, _ = os.Stdout.Write([]byte{0})
	go func() {
		for s := range signals {
			_, _ = os.Stdout.Write([]byte{byte(s.(syscall.Signal))})
		}
	}()
	_, _ = io.Copy(io.Discard, os.Stdin)
}

// A witness is the caller's end of one. Go does not tell who sent a signal.
type witness struct {
	heard chan testimony
	stop  func()
}

type testimony struct {
	signal syscall.Signal
	at     time.Time
}

func startWitness() (*witness, error) {
	cmd := helper(witnessName)
	if _, err := cmd.StdinPipe(); err != nil {
		return nil, err
	}
	out, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return nil, err
	}
	w := &witness{heard: make(chan testimony, 16), stop: func() { _, _ = cmd.Process.Kill(), cmd.Wait() }}
	number := make([]byte, 1)
	_, _ = out.Read(number) // it is ready, or dead: then every signal is passed on
	go func() {
		for {
			if _, err := out.Read(number); err != nil {
				return
			}
			select {
			case w.heard <- testimony{syscall.Signal(number[0]), time.Now()}:
			default:
			}
		}
	}()
	return w, nil
}

// alsoGot reports whether the witness has had the signal that the caller has just had.
func (w *witness) alsoGot(s syscall.Signal) bool {
	began, timeout := time.Now(), time.After(hearing)
	for {
		select {
		case t := <-w.heard:
			if t.signal == s && began.Sub(t.at) < hearing {
				return true
			}
		case <-timeout:
			return false
		}
	}
}
