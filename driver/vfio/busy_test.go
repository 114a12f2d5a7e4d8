package vfio

import (
	"errors"
	"path/filepath"
	"testing"
	"time"

	"github.com/uetnic/uetnic/driver"
	"github.com/uetnic/uetnic/internal/monitor"
)

func TestOpenWaitsForAKilledOwnerButNotForALiveOne(t *testing.T) {
	socket := filepath.Join(t.TempDir(), "run", "card.monitor")
	try := func(limit time.Duration, want error, wantTries int, results ...error) {
		t.Helper()
		tries := 0
		_, err := afterLastOwner(socket, limit, func() (*Bus, error) {
			tries++
			return nil, results[tries-1]
		})
		if !errors.Is(err, want) || tries != wantTries {
			t.Errorf("got %v after %d tries, want %v after %d", err, tries, want, wantTries)
		}
	}
	busy := driver.ErrBusy
	try(time.Minute, nil, 3, busy, busy, nil)
	try(time.Minute, errNoIOMMU, 1, errNoIOMMU, nil)
	try(0, busy, 1, busy, nil)

	owner, err := monitor.Serve(socket, func() (monitor.Snapshot, error) { return monitor.Snapshot{}, nil })
	must(t, err)
	try(time.Minute, busy, 1, busy, nil)
	must(t, owner.Close())
}
