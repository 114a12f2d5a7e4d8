package job

import (
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/uetnic/uetnic/host/uet"
	"github.com/uetnic/uetnic/tests/internal/programs"
)

const (
	patience = 10 * time.Minute
	// roleVariable names what the test program does as a rank.
	roleVariable = "JOB_TEST_ROLE"
)

// srun defines a function that starts ranks of the program $0 in a job step, as in "srun STEP RANKS". Each says how it ended.
const srun = `srun() {
	for rank in $(seq 0 $(($2 - 1))); do
		env -u UETNIC_JOB -u UETNIC_MASTER SLURM_JOB_ID=811 SLURM_STEP_ID=$1 SLURM_STEP_NUM_TASKS=$2 \
			SLURM_PROCID=$rank SLURM_LOCALID=$rank 'SLURM_STEP_NODELIST=127.0.0.[1-3,7]' "$0" &
	done
}
`

func TestMain(m *testing.M) {
	if role := os.Getenv(roleVariable); role != "" {
		fmt.Printf("rank %s: %s\n", os.Getenv("SLURM_PROCID"), play(role))
		return
	}
	programs.Main(m)
}

// launch runs a script of srun calls under a command, in a network of its own, where the jobs' default ports are free.
// It checks that the ranks' lines, in order, start with those of want, in which HOST stands for this host's name.
func launch(t *testing.T, command []string, role, script string, want ...string) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	defer cancel()
	cmd := programs.Isolated(ctx, slices.Concat(command, []string{"sh", "-c", srun + script + "; wait", os.Args[0]})...)
	cmd.Env = append(os.Environ(), roleVariable+"="+role, "TMPDIR="+t.TempDir())
	out, err := cmd.CombinedOutput()
	host, _ := os.Hostname()
	lines := slices.DeleteFunc(slices.Sorted(strings.Lines(string(out))), func(line string) bool { return !strings.HasPrefix(line, "rank ") })
	if err != nil || !slices.EqualFunc(lines, want, func(line, start string) bool { return strings.HasPrefix(line, strings.ReplaceAll(start, "HOST", host)) }) {
		t.Fatalf("%v\n%s\nwant %q", err, out, want)
	}
	t.Logf("%s", out)
}

func onCards(t *testing.T, flags string) []string {
	path, err := programs.Uetnic()
	if err != nil {
		t.Fatal(err)
	}
	seed := rand.Uint32()
	t.Logf("seed %d", seed)
	return append([]string{path}, strings.Fields(fmt.Sprintf("sim exec --seed %d %s --", seed, flags))...)
}

// The two steps' names have CRCs that are alike modulo 8,000, so they want the same ports.
func TestTwoStepsThatWantOnePortStayApart(t *testing.T) {
	secret := filepath.Join(t.TempDir(), "secret")
	if err := uet.CreateSecret(secret); err != nil {
		t.Fatal(err)
	}
	launch(t, []string{"env", "UETNIC_SECRET=" + secret}, "steps", "srun 322 2; srun 77 2",
		"rank 0: [322 322]", "rank 0: [77 77]", "rank 1: [322 322]", "rank 1: [77 77]")
}

func TestKeysRotateUnderTrafficOnTwoPlanes(t *testing.T) {
	launch(t, onCards(t, "-n 2 --planes 2 --mtu 1024"), "rotate", "srun 0 2", "rank 0: verified", "rank 1: verified")
}

func TestARankThatSleepsHoldsTheOthersBackAndCatchesUp(t *testing.T) {
	launch(t, onCards(t, "-n 3 --mtu 1024"), "sleep", "srun 0 3", "rank 0: verified", "rank 1: verified", "rank 2: verified")
}

func TestGatewaysAreResolvedAndADeathEndsAWaitOnTheCards(t *testing.T) {
	const gone = "the job failed: rank 2 on HOST is gone"
	launch(t, onCards(t, "-n 3 --planes 2 --tss off"), "route", "srun 0 3", "rank 0: "+gone, "rank 1: "+gone)
}
