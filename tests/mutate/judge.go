package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"regexp"
	"strings"
	"sync"
	"time"
)

const (
	proofTag   = "formal"
	proofNames = "^TestProof"
	// setupFailed is how package hdltest says that a test never came to run its design.
	setupFailed = "no design to test: "
)

var (
	failedTest   = regexp.MustCompile(`(?m)^--- FAIL: (\S+)`)
	compileError = regexp.MustCompile(`(?m)^\S+\.go:\d+:\d+: (.*)`)
)

// A mutant's tests may take slack, and slowdown times as long as the unmutated ones.
const slowdown = 5

var slack = 10 * time.Minute

// A stage is the tests of one package, or its proofs.
type stage struct {
	dir    string
	proofs bool
}

func (s stage) String() string {
	if s.proofs {
		return "proofs of " + strings.TrimPrefix(s.dir, blocksDir)
	}
	return "tests of " + strings.TrimPrefix(s.dir, blocksDir)
}

// args runs the stage up to its first failure, but for the tests named.
func (s stage) args(skipped ...string) []string {
	args, skip := []string{"-test.failfast"}, []string{"^$"}
	for _, name := range skipped {
		skip = append(skip, "^"+name+"$")
	}
	if s.proofs {
		args = append(args, "-test.run", proofNames)
	} else {
		skip = append(skip, proofNames)
	}
	return append(args, "-test.skip", strings.Join(skip, "|"))
}

// A judge gives mutants their verdicts. It is safe for concurrent use.
type judge struct {
	tree      *tree
	progress  *log.Logger
	digest    string   // of the unmutated core
	baselines sync.Map // for each stage, a function that runs it once without a mutant
}

func newJudge(ctx context.Context, t *tree, progress *log.Logger) (*judge, error) {
	w, err := newWorkshop()
	if err != nil {
		return nil, err
	}
	defer w.close()
	j := &judge{tree: t, progress: progress}
	program, err := w.buildDigest(ctx)
	if err == nil {
		j.digest, err = w.output(ctx, program)
	}
	if err != nil {
		return nil, fmt.Errorf("the unmutated core: %w", err)
	}
	return j, nil
}

// baseline makes sure that a stage passes without a mutant, and returns how long that took.
func (j *judge) baseline(ctx context.Context, s stage) (time.Duration, error) {
	once, _ := j.baselines.LoadOrStore(s, sync.OnceValues(func() (time.Duration, error) {
		w, err := newWorkshop()
		if err != nil {
			return 0, err
		}
		defer w.close()
		program, err := w.buildTests(ctx, s.dir)
		if err != nil {
			return 0, err
		}
		start := time.Now()
		if stdout, stderr, err := w.run(ctx, toolDeadline, s.dir, program, s.args()...); err != nil {
			return 0, fmt.Errorf("the %s fail without a mutant: %w\n%s", s, err, clip(stdout+stderr))
		}
		j.progress.Printf("the %s pass without a mutant, %.0f s", s, w.cpu.Seconds())
		return time.Since(start), nil
	}))
	return once.(func() (time.Duration, error))()
}

// judge fails only if no mutant could be judged.
func (j *judge) judge(ctx context.Context, m *mutant) (result, error) {
	w, err := newWorkshop()
	if err != nil {
		return result{}, err
	}
	defer w.close()
	if err := w.mutate(m); err != nil {
		return result{}, err
	}
	o, err := j.screen(ctx, w)
	if err == nil && o.Verdict != void {
		o, err = j.test(ctx, w, j.tree.testers(m.in.pkg))
	}
	if ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	return result{Mutant: m, outcome: o, CPUSeconds: w.cpu.Seconds()}, err
}

// screen finds the changes that make no new circuit.
func (j *judge) screen(ctx context.Context, w *workshop) (outcome, error) {
	program, err := w.buildDigest(ctx)
	if err != nil {
		if found := compileError.FindStringSubmatch(err.Error()); found != nil {
			return outcome{void, "it does not compile: " + found[1]}, nil
		}
		return outcome{}, err
	}
	digest, messages, err := w.run(ctx, toolDeadline, "", program)
	switch {
	case err != nil && messages == "":
		return outcome{}, fmt.Errorf("generate the core: %w", err)
	case err != nil:
		return outcome{void, "the core does not elaborate: " + firstLine(messages)}, nil //nolint:nilerr // that is a verdict
	case digest == j.digest:
		return outcome{void, "the core's logic is the same"}, nil
	}
	return outcome{}, nil
}

// test runs the tests in the folders and then their proofs, until one fails.
func (j *judge) test(ctx context.Context, w *workshop, dirs []string) (outcome, error) {
	final := outcome{Verdict: survived}
	for _, proofs := range []bool{false, true} {
		for _, dir := range dirs {
			s := stage{dir, proofs}
			usual, err := j.baseline(ctx, s)
			if err == nil {
				err = w.borrowCache()
			}
			if err != nil {
				return outcome{}, err
			}
			switch o := w.runStage(ctx, s, slack+slowdown*usual); o.Verdict {
			case caught, late:
				return o, nil
			case broken:
				final = o
			}
		}
	}
	return final, nil
}

// runStage goes on past tests that could not be set up, since another may still catch the mutant.
func (w *workshop) runStage(ctx context.Context, s stage, deadline time.Duration) outcome {
	program, err := w.buildTests(ctx, s.dir)
	if err != nil {
		return outcome{broken, clip(err.Error())}
	}
	final := outcome{Verdict: survived}
	var skipped []string
	for {
		stdout, stderr, err := w.run(ctx, deadline, s.dir, program, s.args(skipped...)...)
		failed := failedTest.FindStringSubmatch(stdout)
		switch {
		case err == nil:
			return final
		case errors.Is(err, errDeadline):
			return outcome{late, fmt.Sprintf("the %s ran for %v", s, deadline.Round(time.Second))}
		case failed == nil:
			return outcome{broken, fmt.Sprintf("the %s: %v\n%s", s, err, clip(stdout+stderr))}
		}
		detail := fmt.Sprintf("%s %s\n%s", strings.TrimPrefix(s.dir, blocksDir), failed[1], clip(stdout+stderr))
		if !strings.Contains(stdout, setupFailed) {
			return outcome{caught, detail}
		}
		final, skipped = outcome{broken, detail}, append(skipped, failed[1])
	}
}

func clip(text string) string {
	const most = 2000
	return strings.TrimSpace(strings.ToValidUTF8(text[:min(len(text), most)], ""))
}
