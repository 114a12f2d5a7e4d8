// Command levels synthesises one module of the RTL in a folder, and prints its
// area and every path that is too deep. It exits with 1 if there is such a path.
//
//	go run ./internal/synth/cmd/levels [-limit N] DIR TOP
//
// DIR/files.f lists the sources.
package main

import (
	"context"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/uetnic/uetnic/internal/synth"
)

func main() {
	limit := flag.Int("limit", synth.DefaultLevelLimit, "print the paths with more LUT levels than this")
	flag.Usage = func() {
		fmt.Fprintln(os.Stderr, "usage: levels [-limit N] DIR TOP")
		flag.PrintDefaults()
	}
	flag.Parse()
	if flag.NArg() != 2 || *limit < 1 {
		flag.Usage()
		os.Exit(2)
	}
	if err := run(flag.Arg(0), flag.Arg(1), *limit); err != nil {
		fmt.Fprintln(os.Stderr, "levels:", err)
		os.Exit(1)
	}
}

func run(dir, top string, limit int) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	d, err := synth.ReadDesign(dir, top)
	if err != nil {
		return err
	}
	r, err := synth.Run(ctx, d, synth.Options{Progress: os.Stderr, LevelLimit: limit})
	if err != nil {
		return err
	}
	if err := r.WriteText(os.Stdout); err != nil {
		return err
	}
	if len(r.Paths) > 0 {
		return fmt.Errorf("%s has %d levels, and the limit is %d", top, r.MaxLogicLevels, limit)
	}
	return nil
}
