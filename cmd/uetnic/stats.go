package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"strings"
	"time"

	"github.com/sirupsen/logrus"
	"github.com/spf13/cobra"

	"github.com/uetnic/uetnic/internal/device"
	"github.com/uetnic/uetnic/internal/pci"
	"github.com/uetnic/uetnic/internal/stats"
	"github.com/uetnic/uetnic/internal/units"
)

const (
	defaultInterval  = "1s"
	shortestInterval = 100 * time.Millisecond
	longestInterval  = 24 * time.Hour
)

type statsFlags struct {
	watcher           stats.Watcher
	watch, prometheus string
	all               bool
	interval          time.Duration
}

func newStatsCommand() *cobra.Command {
	f := statsFlags{watcher: stats.Watcher{Tree: pci.System}}
	cmd := &cobra.Command{
		Use:   "stats [--watch [INTERVAL]] [--prometheus [ADDRESS]]",
		Short: "Show the counters of cards in use",
		Long:  "Stats asks the process that has a card, which must be this user's. It never opens a card itself.",
		RunE: func(cmd *cobra.Command, args []string) error {
			switch err := f.check(cmd, args); {
			case err != nil:
				return misuse(err)
			case f.prometheus != "":
				return f.export(cmd)
			case f.watch != "":
				return f.follow(cmd.Context(), func(r stats.Report) error { return f.printNext(cmd, r) })
			}
			return f.printOnce(cmd)
		},
	}
	flags := cmd.Flags()
	flags.StringVarP(&f.watcher.Device, "device", "d", "", "show only this `CARD`: "+cardNames)
	flags.StringVar(&f.watch, "watch", "", "print again in each `INTERVAL`, with rates; under --json, one object a line")
	flags.StringVar(&f.prometheus, "prometheus", "", "serve /metrics on this `ADDRESS`, and read the cards as often as --watch says")
	flags.Lookup("watch").NoOptDefVal, flags.Lookup("prometheus").NoOptDefVal = defaultInterval, stats.DefaultAddress
	flags.BoolVar(&f.all, "all", false, "also print the counters that are zero")
	addJSONFlag(cmd)
	return cmd
}

// check also takes the values that followed their flags after a space, which the parser leaves as arguments.
func (f *statsFlags) check(cmd *cobra.Command, args []string) (err error) {
	bareWatch, bareAddress := f.watch == defaultInterval, f.prometheus == stats.DefaultAddress
	for _, arg := range args {
		switch _, notAddress := stats.ParseAddress(arg); {
		case bareAddress && (notAddress == nil || !bareWatch):
			f.prometheus, bareAddress = arg, false
		case bareWatch:
			f.watch, bareWatch = arg, false
		default:
			return fmt.Errorf("%q follows neither --watch nor --prometheus; --device names a card", arg)
		}
	}
	given := cmd.Flags().Changed
	if f.interval = time.Second; given("watch") {
		if f.interval, err = units.ParseDuration(f.watch); err != nil {
			return fmt.Errorf("--watch: %w", err)
		}
		if f.interval < shortestInterval || f.interval > longestInterval {
			return fmt.Errorf("--watch is %s; it must be from %v to 24h", f.watch, shortestInterval)
		}
	}
	if given("prometheus") {
		if f.prometheus, err = stats.ParseAddress(f.prometheus); err != nil {
			return fmt.Errorf("--prometheus: %w", err)
		}
	}
	if strings.EqualFold(strings.TrimSpace(f.watcher.Device), "sim") {
		return errors.New("the cards of --device sim live only inside one command, which reports their counters itself")
	} else if given("device") {
		return device.Check(f.watcher.Device, device.Options{})
	}
	return nil
}

func (f *statsFlags) printOnce(cmd *cobra.Command) error {
	r, err := f.watcher.Look(cmd.Context())
	if err != nil {
		return err
	}
	return errors.Join(report(cmd, r, func(w io.Writer) error { return r.Print(w, f.all) }), ownerErrors(r))
}

func ownerErrors(r stats.Report) (err error) {
	for _, c := range r.Cards {
		if c.Error != "" {
			err = errors.Join(err, fmt.Errorf("card %s: %s", c.Device, c.Error))
		}
	}
	return err
}

func (f *statsFlags) printNext(cmd *cobra.Command, r stats.Report) error {
	if asJSON, _ := cmd.Flags().GetBool("json"); asJSON {
		return json.NewEncoder(cmd.OutOrStdout()).Encode(r)
	}
	if len(r.Cards) > 0 {
		defer fmt.Fprintln(cmd.OutOrStdout())
	}
	return r.Print(cmd.OutOrStdout(), f.all)
}

// follow outlives cards and their owners, and logs each trouble when it begins.
func (f *statsFlags) follow(ctx context.Context, see func(stats.Report) error) error {
	var logged string
	return f.watcher.Watch(ctx, f.interval, func(r stats.Report, err error) error {
		if err = errors.Join(err, ownerErrors(r)); err == nil {
			logged = ""
		} else if err.Error() != logged {
			logged = err.Error()
			logrus.Warn(logged)
		}
		return see(r)
	})
}

func (f *statsFlags) export(cmd *cobra.Command) error {
	listener, err := net.Listen("tcp", f.prometheus)
	if err != nil {
		return fmt.Errorf("--prometheus: %w", err)
	}
	if !listener.Addr().(*net.TCPAddr).IP.IsLoopback() {
		logrus.Warnf("anyone who can reach %v can read the counters", listener.Addr())
	}
	ctx, stop := context.WithCancel(cmd.Context())
	defer stop()
	var exporter stats.Exporter
	served := make(chan error, 1)
	go func() {
		served <- exporter.Serve(ctx, listener)
		stop()
	}()
	url, announced := fmt.Sprintf("http://%v/metrics", listener.Addr()), false
	err = f.follow(ctx, func(r stats.Report) error {
		if exporter.Set(r); announced {
			return nil
		}
		announced = true
		return report(cmd, map[string]string{"url": url}, func(w io.Writer) error {
			_, err := fmt.Fprintln(w, "serving", url)
			return err
		})
	})
	stop()
	return errors.Join(err, <-served)
}
