package shell

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"mvdan.cc/sh/v3/interp"
	"mvdan.cc/sh/v3/syntax"
)

// parse reads a script, also as an editor on Windows saves it.
func parse(script string) (*syntax.File, error) {
	script = strings.ReplaceAll(strings.TrimPrefix(script, "\ufeff"), "\r\n", "\n")
	return syntax.NewParser().Parse(strings.NewReader(script), "")
}

// Check reports an error in a script's syntax.
func Check(script string) error {
	_, err := parse(script)
	return err
}

func sh(args []string) error {
	switch {
	case len(args) == 0 && !onTerminal():
		script, err := io.ReadAll(os.Stdin)
		if err != nil {
			return err
		}
		return runScript(string(script), nil)
	case len(args) == 0:
		return interact(nil)
	case args[0] == "-i" && len(args) <= 2:
		return interact(args[1:])
	case args[0] == "-c" && len(args) >= 2:
		return runScript(args[1], args[min(3, len(args)):])
	case strings.HasPrefix(args[0], "-"):
		return usage("[FILE [ARG...] | -c SCRIPT | -i [FILE]]")
	}
	script, err := os.ReadFile(args[0])
	if err != nil {
		return err
	}
	return runScript(string(script), args[1:])
}

func newRunner(args []string) (*interp.Runner, error) {
	return interp.New(
		interp.StdIO(os.Stdin, os.Stdout, os.Stderr),
		interp.Params(append([]string{"--"}, args...)...),
		// The interpreter claims kill as its own, and does not implement it.
		interp.CallHandler(func(ctx context.Context, args []string) ([]string, error) {
			if args[0] != "kill" {
				return args, nil
			}
			shell := interp.HandlerCtx(ctx)
			program, err := interp.LookPathDir(shell.Dir, shell.Env, "kill")
			return append([]string{program}, args[1:]...), err
		}),
		// The terminal sends Ctrl-C to programs itself. A second signal would cut their clean-up short.
		interp.ExecHandlers(func(next interp.ExecHandlerFunc) interp.ExecHandlerFunc {
			return func(ctx context.Context, args []string) error { return next(context.WithoutCancel(ctx), args) }
		}),
	)
}

// runScript also waits for the script's background jobs, which are goroutines and would end with the process.
func runScript(script string, args []string) error {
	runner, err := newRunner(args)
	if err != nil {
		return err
	}
	err = run(runner, script)
	_ = run(runner, "wait") // the script's status is the one that counts
	return err
}

func run(runner *interp.Runner, script string) error {
	file, err := parse(script)
	if err != nil {
		return err
	}
	return runner.Run(context.Background(), file)
}

// A session is an interactive shell.
type session struct {
	*interp.Runner
	interrupts chan os.Signal
	ctx        context.Context // of all that has been started since the last interrupt
	cancel     context.CancelFunc
}

// interact runs the scripts in files, and then a prompt in the same shell, which keeps their variables and jobs.
func interact(files []string) error {
	runner, err := newRunner(nil)
	if err != nil {
		return err
	}
	s := &session{Runner: runner, interrupts: make(chan os.Signal, 1)}
	s.ctx, s.cancel = context.WithCancel(context.Background())
	signal.Notify(s.interrupts, os.Interrupt, syscall.SIGQUIT)
	for _, file := range files {
		script, err := os.ReadFile(file)
		if err != nil {
			return err
		}
		if _, err := s.run(string(script)); err != nil {
			fmt.Fprintf(os.Stderr, "sh: %s: %v\n", file, err)
		}
		_, _ = s.run("set +eux") // a mistake at the prompt must not end the shell
	}
	fmt.Println("Commands: uetnic", strings.Join(Commands(), " "))
	for p := newPrompt(); ; {
		script, err := p.readStatements(s.Dir + "# ")
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		if exited, err := s.run(script); exited {
			return err
		} else if err != nil && !errors.As(err, new(interp.ExitStatus)) {
			fmt.Fprintln(os.Stderr, "sh:", err)
		}
	}
}

// run runs a script until it ends or is interrupted, and reports whether it asked to exit.
func (s *session) run(script string) (exited bool, err error) {
	file, err := parse(script)
	if err != nil {
		return false, err
	}
	select {
	case <-s.interrupts: // meant for the last one
	default:
	}
	done := make(chan error)
	go func(ctx context.Context) { done <- s.Run(ctx, file) }(s.ctx)
	select {
	case err := <-done:
		return s.Exited(), err
	case <-s.interrupts:
		s.cancel()
		<-done
		s.ctx, s.cancel = context.WithCancel(context.Background())
		return false, errors.New("interrupted")
	}
}
