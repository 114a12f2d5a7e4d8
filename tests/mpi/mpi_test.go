//go:build mpi

package mpi

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/uetnic/uetnic/tests/internal/programs"
)

const ranks = 4

// An mpi is an installation, with the program of testdata built for it.
type mpi struct {
	launch  []string // starts the ranks
	overTCP []string // does so without the cards
	program string
}

func (m *mpi) compile(t *testing.T, compiler string, flags ...string) {
	t.Helper()
	sources, err := filepath.Glob("testdata/*.c")
	must(t, err)
	m.program = filepath.Join(t.TempDir(), "tour")
	_, err = programs.Output(slices.Concat([]string{compiler, "-O1", "-Wall", "-Wextra", "-o", m.program}, sources, flags)...)
	must(t, err)
}

func tool(t *testing.T, name string) string {
	t.Helper()
	path, err := programs.Output("../../scripts/tool", name)
	must(t, err)
	return path
}

// openMPI keeps the TCP BTL to sends, since its own puts and gets write past a receive that is too short.
func openMPI(launcher, baseline string) *mpi {
	launch := []string{launcher, "-n", fmt.Sprint(ranks), "--oversubscribe", "--mca", "oob_tcp_if_include", "lo"}
	tcp := strings.Fields("--mca pml ob1 --mca btl tcp,self --mca btl_tcp_if_include lo --mca btl_tcp_flags send " + baseline)
	return &mpi{launch: launch, overTCP: slices.Concat(launch, tcp)}
}

// systemMPI is Debian's Open MPI 4, on libfabric 1.
func systemMPI(t *testing.T) *mpi {
	launcher := tool(t, "mpirun")
	m := openMPI(launcher, "--mca osc ^sm,ucx")
	m.compile(t, filepath.Join(filepath.Dir(launcher), strings.Replace(filepath.Base(launcher), "mpirun", "mpicc", 1)))
	return m
}

// baseline returns the output of the program's parts over TCP, and the bytes that it says each rank got from the others.
func (m *mpi) baseline(t *testing.T, parts []string) (text string, crossed [ranks]uint64) {
	t.Helper()
	text, _ = isolated(t, slices.Concat(m.overTCP, []string{m.program}, parts)...)
	told := 0
	for line := range strings.Lines(text) {
		var rank int
		var bytes uint64
		if _, err := fmt.Sscanf(line, "rank %d: got %d bytes from other ranks", &rank, &bytes); err == nil {
			crossed[rank] = bytes
			told++
		}
	}
	if told != ranks || crossed[1] == 0 {
		t.Fatalf("over TCP the program did not finish:\n%s", text)
	}
	return text, crossed
}

// compare runs parts of the program over TCP and on cards, with flags for sim exec and options for the launcher.
func (m *mpi) compare(t *testing.T, parts string, flags, options []string) run {
	t.Helper()
	want, crossed := m.baseline(t, strings.Fields(parts))
	r := onCards(t, append([]string{"-n", fmt.Sprint(ranks)}, flags...), slices.Concat(m.launch, options, []string{m.program}, strings.Fields(parts))...)
	if r.output != want {
		t.Errorf("on the cards it printed:\n%s\nand over TCP:\n%s", r.output, want)
	}
	// Cards go by local rank, which Open MPI 5 does not give out in order.
	slices.Sort(crossed[:])
	slices.SortFunc(r.Cards, func(a, b card) int { return cmp.Compare(a.RxBytes, b.RxBytes) })
	for i, c := range r.Cards {
		if c.RxBytes < crossed[i] || c.Counters["rx_frames"]*4096 < crossed[i] {
			t.Errorf("the ranks got %v bytes from each other, but the card in place %d only %d, in %d frames", crossed, i, c.RxBytes, c.Counters["rx_frames"])
		}
	}
	return r
}

const tour = "messages collectives windows"

func TestOpenMPIGivesTheSameOutputAsOverTCP(t *testing.T) {
	r := systemMPI(t).compare(t, tour, []string{"--loss", "0.01"}, nil)
	if r.total("resends") == 0 {
		t.Error("the cards resent nothing")
	}
}

// Field fault L3. The program checks the order.
func TestAFloodOfUnexpectedMessagesMatchesInOrder(t *testing.T) {
	systemMPI(t).compare(t, "flood", nil, nil)
}
