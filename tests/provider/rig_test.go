package provider

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/uetnic/uetnic/tests/internal/programs"
)

var (
	patience = flag.Duration("patience", 15*time.Minute, "how long a case may run, the core's build included")
	seed     = flag.Uint("seed", uint(rand.Uint32()), "seed the links' faults")
)

func TestMain(m *testing.M) { programs.Main(m) }

// build makes uetnic, the provider beside it, and the program of testdata.
var build = sync.OnceValue(func() error {
	sources, err := filepath.Glob("testdata/*.c")
	if err != nil {
		return err
	}
	if _, err = programs.WithProvider(); err == nil {
		_, err = programs.Output(slices.Concat([]string{"cc", "-Wall", "-Wextra", "-pthread", "-o", filepath.Join(programs.Folder(), "check")}, sources, []string{"-lfabric"})...)
	}
	return err
})

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// command returns one of the programs built, which has none of the user's settings and ends with the test.
func command(t testing.TB, program string, args ...string) *exec.Cmd {
	t.Helper()
	must(t, build())
	ctx, cancel := context.WithTimeout(t.Context(), *patience)
	t.Cleanup(cancel)
	cmd := programs.Command(ctx, filepath.Join(programs.Folder(), program), args...)
	cmd.Env = slices.DeleteFunc(os.Environ(), func(entry string) bool {
		return slices.ContainsFunc([]string{"FI_", "OMPI_", "PMI", "SLURM_", "RANK=", "UETNIC_FEPS=", "UETNIC_SECRET=", "UETNIC_JOB=", "UETNIC_KEYLOG="},
			func(start string) bool { return strings.HasPrefix(entry, start) })
	})
	return cmd
}

// A trial is a case of the C program, and how to run it.
type trial struct {
	name  string
	flags string   // for sim exec
	env   string   // arguments for env(1), between sim exec and the program
	says  []string // each in some line that the provider writes, which writes no other
	full  bool
}

// run returns what the program wrote, which must succeed.
func (c trial) run(t testing.TB) (stdout, stderr string) {
	t.Helper()
	dir := t.TempDir()
	out, messages := filepath.Join(dir, "out"), filepath.Join(dir, "messages")
	args := slices.Concat([]string{"sim", "exec", "--seed", fmt.Sprint(*seed)}, strings.Fields(c.flags),
		[]string{"--", "sh", "-c", `out=$1 && shift && exec env "$@" >"$out" 2>"$0"`, messages, out},
		strings.Fields(c.env), []string{filepath.Join(programs.Folder(), "check"), c.name})
	if c.full {
		args = append(args, "full")
	}
	report, err := command(t, "uetnic", args...).CombinedOutput()
	text, outErr := os.ReadFile(out)
	said, saidErr := os.ReadFile(messages)
	if err := errors.Join(err, outErr, saidErr); err != nil {
		t.Fatalf("with -seed %d: %v\n%s%s%s", *seed, err, said, text, report)
	}
	return string(text), string(said)
}

func (c trial) check(t *testing.T) {
	t.Parallel()
	_, stderr := c.run(t)
	for _, want := range c.says {
		if !strings.Contains(stderr, want) {
			t.Errorf("it did not say %q:\n%s", want, stderr)
		}
	}
	for line := range strings.Lines(stderr) {
		if strings.HasPrefix(line, "uetnic:") && !slices.ContainsFunc(c.says, func(want string) bool { return strings.Contains(line, want) }) {
			t.Errorf("with -seed %d it also said: %s", *seed, line)
		}
	}
}

func checkAll(t *testing.T, trials []trial) {
	t.Parallel()
	for _, c := range trials {
		t.Run(c.name, c.check)
	}
}
