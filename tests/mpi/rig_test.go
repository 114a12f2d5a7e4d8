//go:build mpi

package mpi

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/uetnic/uetnic/tests/internal/programs"
)

var (
	patience = flag.Duration("patience", 20*time.Minute, "how long a job may run, the core's build included")
	seed     = flag.Uint("seed", uint(rand.Uint32()), "seed the links' faults")
	live     = flag.Bool("live", false, "show each job's command and standard error as it runs")
)

func TestMain(m *testing.M) { programs.Main(m) }

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// environment has none of the user's settings for what is tested. In its namespace a job is root, which Open MPI must be allowed.
func environment(t *testing.T) []string {
	env := slices.DeleteFunc(os.Environ(), func(entry string) bool {
		return slices.ContainsFunc([]string{"FI_", "OMPI_", "MPIR_", "UETNIC_FEPS=", "UETNIC_SECRET=", "UETNIC_JOB=", "UETNIC_KEYLOG="}, func(start string) bool {
			return strings.HasPrefix(entry, start) && !strings.HasPrefix(entry, "FI_LOG")
		})
	})
	return append(env, "OMPI_ALLOW_RUN_AS_ROOT=1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1", "LC_ALL=C",
		"TMPDIR="+t.TempDir(), "PATH="+os.Getenv("PATH")+":/usr/sbin:/sbin")
}

// isolated runs a command that must succeed, in a network that has only loopback: launchers listen on every address.
func isolated(t *testing.T, args ...string) (stdout, stderr string) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), *patience)
	defer cancel()
	cmd := programs.Isolated(ctx, args...)
	var out, messages strings.Builder
	cmd.Env, cmd.Stdout, cmd.Stderr = environment(t), &out, &messages
	if *live {
		t.Log(strings.Join(args, " "))
		cmd.Stderr = io.MultiWriter(&messages, os.Stderr)
	}
	if err := cmd.Run(); err != nil {
		t.Fatalf("%s: %v\n%s\n%s", strings.Join(args, " "), errors.Join(err, ctx.Err()), &messages, &out)
	}
	return out.String(), messages.String()
}

// A run is what sim exec reports, and what its command printed.
type run struct {
	Cards  []card
	output string
}

type card struct {
	IP       string
	TxBytes  uint64 `json:"tx_bytes"`
	RxBytes  uint64 `json:"rx_bytes"`
	Counters map[string]uint64
}

// onCards runs a command under sim exec.
func onCards(t *testing.T, flags []string, command ...string) (r run) {
	t.Helper()
	program, err := programs.WithProvider()
	must(t, err)
	t.Logf("-seed %d", *seed)
	path := filepath.Join(t.TempDir(), "output")
	report, _ := isolated(t, slices.Concat([]string{program, "sim", "exec", "--json", "--seed", fmt.Sprint(*seed)}, flags,
		[]string{"--", "sh", "-c", `"$@" >"$0" || { cat "$0"; exit 1; }`, path}, command)...)
	must(t, json.Unmarshal([]byte(report), &r))
	text, err := os.ReadFile(path)
	must(t, err)
	r.output = string(text)
	return r
}

// total adds up one counter of all cards.
func (r run) total(name string) (sum uint64) {
	for _, card := range r.Cards {
		sum += card.Counters[name]
	}
	return sum
}
