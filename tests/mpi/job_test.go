//go:build mpi

package mpi

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/uetnic/uetnic/tests/internal/programs"
)

func TestAGoJobStartsUnderMpirun(t *testing.T) {
	ring := filepath.Join(t.TempDir(), "ring")
	_, err := programs.Output("go", "build", "-ldflags=-s", "-o", ring, "../../host/job/example")
	must(t, err)
	// Without UETNIC_JOB and UETNIC_MASTER, all that places a rank is mpirun's.
	r := onCards(t, []string{"-n", "3"}, "env", "-u", "UETNIC_JOB", "-u", "UETNIC_MASTER",
		"mpirun", "--oversubscribe", "--mca", "oob_tcp_if_include", "lo", "-n", "3", ring)
	want := []string{`rank 0 of 3 got "hello from rank 2"`, `rank 1 of 3 got "hello from rank 0"`, `rank 2 of 3 got "hello from rank 1"`}
	if got := slices.Sorted(strings.SplitSeq(strings.TrimSpace(r.output), "\n")); !slices.Equal(got, want) {
		t.Errorf("got %q; want %q", got, want)
	}
}
