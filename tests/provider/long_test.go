//go:build long

package provider

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
)

func TestFieldFaultsAtFullSize(t *testing.T) {
	trials := slices.Clone(sizedFaults)
	for i := range trials {
		trials[i].full = true
	}
	checkAll(t, trials)
}

func TestAPeerThatNeverAnswersEndsItsTransfers(t *testing.T) {
	trial{name: "absent_peer", says: []string{"cannot reach 10.0.0.99"}}.check(t)
}

func TestIdlePeersGiveUpTheirRoutes(t *testing.T) { trial{name: "many_peers"}.check(t) }

// A server that stands still may wake and write. It takes the client two minutes to give up on it.
func TestClosingSaysThatACardStillHoldsMemory(t *testing.T) {
	t.Parallel()
	server, env := serve(t)
	var stderr strings.Builder
	cmd := command(t, "check", "frozen_card")
	cmd.Env, cmd.Stderr = append(cmd.Env, env...), &stderr
	awaitLine(t, cmd, "waiting")
	must(t, server.Process.Signal(syscall.SIGSTOP))
	err := cmd.Wait()
	must(t, server.Process.Signal(syscall.SIGCONT))
	if err != nil || !strings.Contains(stderr.String(), "may still reach the memory") {
		t.Errorf("it ended with %v, and said:\n%s", err, &stderr)
	}
}

// Field fault B3.
func TestACoreWithoutAtomicsOffersNone(t *testing.T) {
	path := filepath.Join(t.TempDir(), "core.toml")
	must(t, os.WriteFile(path, []byte("tss = false\natomics = false\nrccc = false"), 0o600))
	trial{name: "no_atomics", flags: "--tss off --config " + path, says: []string{"FI_SUM on FI_UINT64 is not supported: this card was generated without"}}.check(t)
}
