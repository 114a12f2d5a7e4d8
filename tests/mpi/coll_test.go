//go:build mpi

package mpi

import (
	"encoding/json"
	"testing"

	"github.com/uetnic/uetnic/tests/internal/programs"
)

func TestCollRunsAsAJobUnderMpirun(t *testing.T) {
	program, err := programs.WithProvider()
	must(t, err)
	r := onCards(t, []string{"-n", "3", "--planes", "2", "--loss", "0.01"}, "mpirun", "-n", "3", "--oversubscribe", "--mca", "oob_tcp_if_include", "lo",
		program, "coll", "all_reduce", "-b", "8", "-e", "128K", "-f", "128", "-n", "2", "--master", "127.0.0.1", "--json")
	var got struct {
		Verified, Simulated bool
		Ranks, Planes       int
		Rows                []any
	}
	must(t, json.Unmarshal([]byte(r.output), &got)) // which only rank 0 may have printed
	if !got.Verified || !got.Simulated || got.Ranks != 3 || got.Planes != 2 || len(got.Rows) != 3 {
		t.Errorf("got %s", r.output)
	}
	for _, card := range r.Cards {
		if card.TxBytes < 128<<10 {
			t.Errorf("the card at %s sent only %d bytes", card.IP, card.TxBytes)
		}
	}
}
