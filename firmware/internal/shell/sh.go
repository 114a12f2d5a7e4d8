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
		interp.CallHandler(func(_ context.Context, args []string) ([]string, error) {
			if args[0] == "kill" {
				return append([]string{"/bin/kill"}, args[1:]...), nil
			}
			return args, nil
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
	err = run(context.Background(), runner, script)
	_ = run(context.Background(), runner, "wait") // the script's status is the one that counts
	return err
}

func run(ctx context.Context, runner *interp.Runner, script string) error {
	file, err := parse(script)
	if err != nil {
		return err
	}
	return runner.Run(ctx, file)
}

// interact runs the scripts in files, and then a prompt in the same shell, which keeps their variables and jobs.
func interact(files []string) error {
	runner, err := newRunner(nil)
	if err != nil {
		return err
	}
	interrupts := make(chan os.Signal, 1)
	signal.Notify(interrupts, os.Interrupt, syscall.SIGQUIT)
	for _, file := range files {
		script, err := os.ReadFile(file)
		if err != nil {
			return err
		}
		if err := runUntil(interrupts, runner, string(script)); err != nil {
			fmt.Fprintf(os.Stderr, "sh: %s: %v\n", file, err)
		}
		_ = run(context.Background(), runner, "set +eux") // a mistake at the prompt must not end the shell
	}
	fmt.Println("Commands: uetnic", strings.Join(Commands(), " "))
	for p := newPrompt(); ; {
		script, err := p.readStatements(runner.Dir + "# ")
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		err = runUntil(interrupts, runner, script)
		if errors.Is(err, errInterrupted) {
			fmt.Println()
			continue
		}
		if runner.Exited() {
			return err
		}
		if err != nil && !errors.As(err, new(interp.ExitStatus)) {
			fmt.Fprintln(os.Stderr, "sh:", err)
		}
	}
}

var errInterrupted = errors.New("interrupted")

// runUntil runs a script until it ends or is interrupted. Only an interrupt ends its background jobs.
func runUntil(interrupts <-chan os.Signal, runner *interp.Runner, script string) error {
	select {
	case <-interrupts: // meant for the last one
	default:
	}
	ctx, cancel := context.WithCancelCause(context.Background())
	done := make(chan error, 1)
	go func() { done <- run(ctx, runner, script) }()
	select {
	case err := <-done:
		_ = cancel
		return err
	case <-interrupts:
		cancel(errInterrupted)
		<-done
		return errInterrupted
	}
}
