//go:build mpi

package mpi

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/uetnic/uetnic/tests/internal/programs"
)

func TestASweepUnderMpirunPrintsWhatOneProcessDoes(t *testing.T) {
	program, err := programs.WithProvider()
	must(t, err)
	sweep := append([]string{program}, strings.Fields("sim compare --transport uet,roce --nodes 16 --size 256K --flows 4 --json")...)
	alone, _ := isolated(t, append(sweep, "--no-store")...)
	ranks, messages := isolated(t, slices.Concat(strings.Fields("mpirun --oversubscribe --mca oob_tcp_if_include lo -n 3"), sweep, []string{"--store", t.TempDir()})...)
	realTime := regexp.MustCompile(`"wall_s": .*`)
	if realTime.ReplaceAllString(alone, "") != realTime.ReplaceAllString(ranks, "") || !strings.Contains(alone, `"failed_runs": 0`) || strings.Contains(messages, "every run itself") {
		t.Errorf("one process printed %d bytes, and three ranks %d, and\n%s", len(alone), len(ranks), messages)
	}
}
