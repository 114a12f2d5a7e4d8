//go:build long

package provider

import (
	"os"
	"path/filepath"
	"slices"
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

// Field fault B3.
func TestACoreWithoutAtomicsOffersNone(t *testing.T) {
	path := filepath.Join(t.TempDir(), "core.toml")
	must(t, os.WriteFile(path, []byte("tss = false\natomics = false\nrccc = false"), 0o600))
	trial{name: "no_atomics", flags: "--tss off --config " + path, says: []string{"FI_SUM on FI_UINT64 is not supported: this card was generated without"}}.check(t)
}
