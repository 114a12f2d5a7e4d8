package node

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/sirupsen/logrus/hooks/test"

	"github.com/uetnic/uetnic/host/uet"
	"github.com/uetnic/uetnic/internal/serve"
)

type variables map[string]string

func (v variables) with(more variables) func(string) string {
	all := maps.Clone(v)
	maps.Copy(all, more)
	return func(name string) string { return all[name] }
}

func localRank(k string) variables {
	return variables{"OMPI_COMM_WORLD_RANK": k, "OMPI_COMM_WORLD_SIZE": "4", "OMPI_COMM_WORLD_LOCAL_RANK": k}
}

// serveTwoCards returns the environment of a host whose FEP file has them on plane 1.
func serveTwoCards(t *testing.T) variables {
	dir := t.TempDir()
	rack, err := serve.New(t.Context(), serve.Config{Cards: 2})
	must(t, err)
	t.Cleanup(func() { must(t, rack.Close()) })
	log, _ := test.NewNullLogger()
	server, err := serve.Listen(filepath.Join(dir, "r"), 2, log)
	must(t, err)
	t.Cleanup(func() { must(t, server.Close()) })
	rack.Start()
	server.Serve(rack)
	text := "version = 1\nmtu = 2048\ncc = 'fixed'\nround_trip = '2us'\n"
	for i, socket := range server.Sockets() {
		text += fmt.Sprintf("[[fep]]\ndevice = %q\nip = '10.0.0.%d/24'\nplane = 1\n", socket, i+1)
	}
	_, secret := newSecret(t)
	env := variables{"UETNIC_FEPS": filepath.Join(dir, "feps.toml"), "UETNIC_SECRET": secret, "UETNIC_JOB": "9", "UETNIC_KEYLOG": filepath.Join(dir, "keys")}
	must(t, errors.Join(os.WriteFile(env["UETNIC_FEPS"], []byte(text), 0o600), os.Remove(secret+".epochs")))
	return env
}

func TestOpen(t *testing.T) {
	env := serveTwoCards(t)
	open := func(more variables, want string) *Node {
		n, err := Open(env.with(more), 1)
		must(t, err)
		t.Cleanup(func() { must(t, n.Close()) })
		if c := n.Card(); c.IP().String() != want || n.JobID() != 9 || !n.Simulated() || c.Protection() != uet.TSS ||
			c.Network().MTU != 2048 || c.Congestion().Algorithm != uet.Fixed || c.Timing().NetworkRoundTrip != 2*time.Microsecond {
			t.Fatalf("it opened %v, not %s, or with other settings", c.IP(), want)
		}
		return n
	}
	refuse := func(more variables, plane int, want ...string) {
		t.Helper()
		_, err := Open(env.with(more), plane)
		expectText(t, err, want...)
	}
	refuse(variables{"UETNIC_JOB": "", "UETNIC_SECRET": ""}, 1, "UETNIC_JOB is not set", "UETNIC_SECRET is not set")
	refuse(nil, 0, "has no plane 0, only [1]")
	refuse(localRank("2"), 1, "local rank 2 has no card on plane 1")
	if feps, err := List(env.with(localRank("1"))); err != nil || len(feps) != 1 || feps[0].IP.String() != "10.0.0.2/24" {
		t.Errorf("List gave %v, %v", feps, err)
	}

	a := open(nil, "10.0.0.1")
	refuse(localRank("0"), 1, "10.0.0.1", "in use by process")
	b := open(nil, "10.0.0.2")
	refuse(nil, 1, "every card of plane 1 is still in use", "10.0.0.1", "10.0.0.2", fmt.Sprint("process ", os.Getpid()))
	must(t, b.Close())
	b = open(localRank("1"), "10.0.0.2")
	for ready := false; !ready; time.Sleep(time.Millisecond) { // Reach has a deadline
		var err error
		_, ready, err = a.Reach(b.Card().IP())
		must(t, errors.Join(err, a.Poll(), b.Poll()))
	}
	if keys, err := os.ReadFile(env["UETNIC_KEYLOG"]); err != nil || strings.Count(string(keys), "\n") != 3 {
		t.Errorf("three cards were opened, and the key log has %q: %v", keys, err)
	}
}
