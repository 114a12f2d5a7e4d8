// Command mutate flips conditions and constants in the generators of PDS, CMS and TSS, and reports
// the mutants that no test or proof of the blocks notices. docs/mutation.md describes it.
//
// It exits with 1 if the run failed or fell short, and with 2 on misuse.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"os/signal"
	"strings"
	"syscall"
)

// Paths from the module's root, where the command runs.
const (
	blocksDir     = "hdlgen/internal/"
	dslDir        = blocksDir + "hdl"
	digestDir     = "tests/mutate/digest"
	survivorsFile = "tests/mutate/survivors.toml"
)

// mutatedDirs are the folders in blocksDir whose packages are mutated.
var mutatedDirs = []string{"cms", "pds", "tss"}

const maxJobs = 256

type options struct {
	seed          uint64
	mutants, jobs int
	only          []string
	keep          store
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	context.AfterFunc(ctx, stop)
	os.Exit(command(ctx, os.Args[1:], os.Stdout, os.Stderr))
}

func command(ctx context.Context, args []string, stdout, stderr io.Writer) int {
	var o options
	flags := flag.NewFlagSet("mutate", flag.ContinueOnError)
	flags.SetOutput(stderr)
	flags.Uint64Var(&o.seed, "seed", 1, "chooses the sample")
	flags.IntVar(&o.mutants, "mutants", 100, "the size of the sample")
	flags.IntVar(&o.jobs, "jobs", 1, "how many mutants to judge at once")
	flags.StringVar((*string)(&o.keep), "keep", "", "keep each result in this `folder`, and reuse the catches that are there")
	only := flags.String("only", "", "in place of a sample, judge afresh the mutants with these `ids`, parted by commas")
	if flags.Parse(args) != nil {
		return 2
	}
	o.only = strings.Fields(strings.ToLower(strings.ReplaceAll(*only, ",", " ")))
	var err error
	switch {
	case flags.NArg() > 0:
		err = fmt.Errorf("%q is not a flag", flags.Arg(0))
	case o.mutants < 1:
		err = errors.New("-mutants must be at least 1")
	case o.jobs < 1 || o.jobs > maxJobs:
		err = fmt.Errorf("-jobs must be 1 to %d", maxJobs)
	}
	if err != nil {
		fmt.Fprintln(stderr, "mutate:", err)
		return 2
	}
	if err := run(ctx, o, stdout, log.New(stderr, "", log.Ltime)); err != nil {
		fmt.Fprintln(stderr, "mutate:", err)
		return 1
	}
	return 0
}

func run(ctx context.Context, o options, stdout io.Writer, progress *log.Logger) error {
	explained, err := readExplanations(survivorsFile)
	if err != nil {
		return err
	}
	if err := o.keep.create(); err != nil {
		return err
	}
	tree, err := loadTree(ctx)
	if err != nil {
		return err
	}
	all, err := tree.mutants()
	if err != nil {
		return err
	}
	queue, size := ranked(all, o.seed), o.mutants
	title := fmt.Sprintf("Seed %d, %d possible changes", o.seed, len(all))
	if len(o.only) > 0 {
		if queue, err = named(all, o.only); err != nil {
			return err
		}
		size, title = len(queue), "Chosen by id"
	}
	progress.Print(title)
	j, err := newJudge(ctx, tree, progress)
	if err != nil {
		return err
	}
	results, err := judgeSample(ctx, queue, size, o.jobs, func(ctx context.Context, m *mutant) (result, error) {
		r, stands, err := o.keep.catch(m)
		if err != nil || stands && len(o.only) == 0 {
			return r, err
		}
		if r, err = j.judge(ctx, m); err != nil {
			return r, err
		}
		progress.Printf("%s %s: %s, %.0f s: %s", m.ID, m.position(), r.Verdict, r.CPUSeconds, firstLine(r.Detail))
		return r, o.keep.put(r)
	})
	if err != nil {
		return err
	}
	r := report{title: title, results: results, explained: explained, all: all, sampled: len(o.only) == 0}
	r.print(stdout)
	return r.check()
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	return line
}
