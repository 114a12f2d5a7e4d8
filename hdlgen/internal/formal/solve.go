package formal

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/uetnic/uetnic/internal/tools"
)

// run gives a tool's output, even if it fails.
func run(ctx context.Context, dir string, input []byte, tool string, args ...string) (string, error) {
	path, err := tools.Find(tool)
	if err != nil {
		return "", err
	}
	cmd := exec.CommandContext(ctx, path, args...)
	cmd.Dir, cmd.Stdin, cmd.WaitDelay = dir, bytes.NewReader(input), time.Second
	cmd.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL} // a solver must not outlive a test that is killed
	out, err := cmd.CombinedOutput()
	switch {
	case ctx.Err() != nil:
		return "", fmt.Errorf("%s was stopped: %w", tool, context.Cause(ctx))
	case err != nil:
		return string(out), fmt.Errorf("%s: %w\n%s", tool, err, out)
	}
	return string(out), nil
}

// solve gives a value for each node under which goal is true, or nil if there is none.
func (g *graph) solve(ctx context.Context, goal literal) ([]bool, error) {
	const satisfiable, unsatisfiable = 10, 20 // a SAT solver's exit codes
	if goal == never {
		return nil, nil
	}
	clauses, nodes := g.dimacs(goal)
	out, err := run(ctx, "", clauses, "cadical", "-q")
	switch exit, _ := errors.AsType[*exec.ExitError](err); {
	case exit != nil && exit.ExitCode() == unsatisfiable:
		return nil, nil
	case exit == nil || exit.ExitCode() != satisfiable:
		return nil, errors.Join(errors.New("the solver gave no answer"), err)
	}
	values := make([]bool, len(g.gates))
	for word := range strings.FieldsSeq(out) {
		if n, err := strconv.Atoi(word); err == nil && n > 0 && n < len(nodes) {
			values[nodes[n]] = true
		}
	}
	if g.evaluate(values); !goal.in(values) {
		return nil, errors.New("the solver's answer does not satisfy the circuit")
	}
	return values, nil
}
