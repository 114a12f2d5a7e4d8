package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/sirupsen/logrus"
	"github.com/spf13/cobra"

	"github.com/uetnic/uetnic/internal/rundir"
	"github.com/uetnic/uetnic/internal/serve"
)

// A serveAddition joins something other than a client process to the rack.
type serveAddition interface {
	// register adds its flags.
	register(cmd *cobra.Command)
	// check refuses bad flags, before the core is built.
	check(cmd *cobra.Command, cards int) error
	// attach is called before the rack starts, and may add to the report. It returns nil if its flags ask for nothing.
	// Otherwise run is called on a goroutine of its own, and must return when ctx ends. If it returns sooner, the server ends.
	attach(cmd *cobra.Command, rack *serve.Rack, out *serveReport) (run func(ctx context.Context) error, err error)
}

// serveAdditions lists them.
func serveAdditions() []serveAddition {
	return []serveAddition{new(serveTAP), new(serveGuest)}
}

// serveReport is what the server prints once it is ready.
type serveReport struct {
	Ready   bool     `json:"ready"`
	PID     int      `json:"pid"`
	Seed    uint64   `json:"seed"`
	Sockets []string `json:"sockets"`
	Guest   []string `json:"guest_cards,omitempty"` // their PCI addresses
	TAP     string   `json:"tap,omitempty"`

	lines []string // more for people, after the sockets
}

func (r *serveReport) print(w io.Writer) error {
	for card, socket := range r.Sockets {
		fmt.Fprintf(w, "serve:%d  %s\n", card, socket)
	}
	for _, line := range r.lines {
		fmt.Fprintln(w, line)
	}
	_, err := fmt.Fprintf(w, "ready: process %d, seed %d\n", r.PID, r.Seed)
	return err
}

func newServeCommand() *cobra.Command {
	var flags serveFlags
	additions := serveAdditions()
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Offer simulated cards on a switch to other programs",
		Long: `Offer simulated cards on a switch to other programs, until a signal ends it.

Each card has a socket, private to the user, in $UETNIC_RUN, else in
$XDG_RUNTIME_DIR/uetnic, else in uetnic-UID in the temporary folder.
A client opens card N as --device serve:N, and chooses its own address, keys and settings.
With --planes, the cards of plane 0 come first, then those of plane 1.
Faults are fractions of frames, from 0 to 1, and strike on the way out of the switch.`,
		Example: `  uetnic sim serve
  uetnic sim serve --cards 4 --loss 0.01 --pcap run.pcap`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return runServe(cmd, &flags, additions) },
	}
	cmd.Flags().IntVar(&flags.cards, "cards", 2, "offer `N` cards on each plane")
	flags.register(cmd)
	for _, a := range additions {
		a.register(cmd)
	}
	return cmd
}

func runServe(cmd *cobra.Command, flags *serveFlags, additions []serveAddition) (err error) {
	cfg, err := flags.config(cmd, "--cards")
	for i := 0; err == nil && i < len(additions); i++ {
		err = additions[i].check(cmd, cfg.AllCards())
	}
	if err != nil {
		return misuse(err)
	}
	files, err := flags.createFiles(&cfg)
	defer files.abort()
	if err != nil {
		return misuse(err)
	}
	ctx, stop := untilSignal(cmd.Context())
	defer stop()

	dir, err := rundir.Dir()
	if err != nil {
		return err
	}
	server, err := serve.Listen(dir, cfg.AllCards(), logrus.StandardLogger())
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, server.Close()) }()
	rack, err := serve.New(ctx, cfg)
	if err != nil {
		return err
	}
	out := &serveReport{Ready: true, PID: os.Getpid(), Seed: cfg.Seed, Sockets: server.Sockets()}
	var runs []func(context.Context) error
	for _, a := range additions {
		run, err := a.attach(cmd, rack, out)
		if err != nil {
			return errors.Join(err, rack.Close())
		}
		if run != nil {
			runs = append(runs, run)
		}
	}
	rack.Start()
	server.Serve(rack)
	if err = report(cmd, out, out.print); err == nil {
		err = runBeside(ctx, rack, runs)
	}
	err = errors.Join(err, rack.Close(), files.commit(nil))
	if warnOfUnmade(rack.Unmade()); err != nil {
		return finalError{fmt.Errorf("%w (seed %d)", err, cfg.Seed)}
	}
	return nil
}

// untilSignal also ends on the signals, beside main's, that would kill the process with its sockets in place.
// It leaves alone one that is ignored, as under nohup. A broken pipe becomes an error of the write.
func untilSignal(parent context.Context) (context.Context, context.CancelFunc) {
	signals := []os.Signal{syscall.SIGQUIT}
	if !signal.Ignored(syscall.SIGHUP) {
		signals = append(signals, syscall.SIGHUP)
	}
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	return signal.NotifyContext(parent, signals...)
}

// runBeside returns when ctx ends, the rack stops or one of runs returns, and the others have too.
func runBeside(ctx context.Context, rack *serve.Rack, runs []func(context.Context) error) (err error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	results := make(chan error, len(runs))
	for _, run := range runs {
		go func() {
			results <- run(ctx)
			cancel()
		}()
	}
	select {
	case <-ctx.Done():
	case <-rack.Done():
		cancel()
	}
	for range runs {
		if result := <-results; !errors.Is(result, context.Canceled) {
			err = errors.Join(err, result)
		}
	}
	return err
}
