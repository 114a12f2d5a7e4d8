// Command scenarios runs the files in scenarios/ on RTL cards, holds the results to their
// limits and to htsim's, holds the uet model to them, and prints Markdown tables. docs/scenarios.md describes it.
//
// It exits with 1 if a run failed or a limit was missed, and with 2 on misuse.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop)
	os.Exit(command(ctx, os.Args[1:], os.Stdout, os.Stderr))
}

func command(ctx context.Context, args []string, stdout, stderr io.Writer) int {
	flags := flag.NewFlagSet("scenarios", flag.ContinueOnError)
	flags.SetOutput(stderr)
	var (
		dir       = flags.String("dir", "scenarios", "the `folder` of the scenarios")
		scenarios = flags.String("scenarios", "", "only these `names`, parted by commas")
		variants  = flags.String("variants", "", "only these `names`; the variant both runs only if named")
		seeds     = flags.String("seeds", "", "only these of the `seeds` 1,2,3")
		keep      = flags.String("keep", "", "keep each result in this `folder`, and reuse those that are there")
		tables    = flags.Bool("tables", false, "run no RTL, and print the tables of the results that are kept")
		models    = flags.Uint("model", 100, "run the model with so many `seeds`; 0 leaves it out")
	)
	if flags.Parse(args) != nil {
		return 2
	}
	s := &suite{keep: *keep, results: map[run]result{}, log: stderr, modelSeeds: int(*models)}
	var err error
	if s.scenarios, err = loadScenarios(*dir); err == nil {
		s.runs, err = selectRuns(s.scenarios, *scenarios, *variants, *seeds)
	}
	if *models > mostModelSeeds {
		err = fmt.Errorf("-model is %d; the most is %d", *models, mostModelSeeds)
	}
	if flags.NArg() > 0 {
		err = fmt.Errorf("%q is not a flag", flags.Arg(0))
	}
	if err != nil {
		fmt.Fprintln(stderr, "scenarios:", err)
		return 2
	}
	if !*tables {
		err = s.runAll(ctx)
	}
	if err = errors.Join(err, s.loadKept()); err == nil {
		err = s.print(ctx, stdout)
	}
	if err != nil {
		fmt.Fprintln(stderr, "scenarios:", err)
		return 1
	}
	return 0
}
