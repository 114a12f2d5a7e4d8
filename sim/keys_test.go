package sim_test

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"testing"

	"github.com/uetnic/uetnic/host/uet"
	"github.com/uetnic/uetnic/sim"
)

// A flakyLog fails one write: the one that follows so many good ones.
type flakyLog struct {
	bytes.Buffer
	good int
}

func (l *flakyLog) Write(p []byte) (int, error) {
	if l.good--; l.good == -1 {
		return 0, io.ErrShortWrite
	}
	return l.Buffer.Write(p)
}

func TestAClusterRotatesThroughAFailureAndARestart(t *testing.T) {
	log := &flakyLog{good: 4}
	c, members := newCluster(t, 3, sim.Config{KeyLog: log})
	all := func(generation uint64) {
		t.Helper()
		for i, n := range c.Nodes {
			if got := n.Domain().Generation(); got != generation {
				t.Fatalf("node %d is in generation %d, want %d", i, got, generation)
			}
			must(t, write(t, members, i, (i+1)%3))
		}
	}
	if err := c.Rotate(); !errors.Is(err, io.ErrShortWrite) {
		t.Fatalf("with a key log that fails, got %v", err)
	}
	must(t, errors.Join(write(t, members, 0, 1), c.Rotate()))
	all(1)
	must(t, errors.Join(c.Nodes[1].Close(), c.Rotate(), c.Rotate(), c.Restart(1), c.Rejoin(members, 1)))
	all(3)
	must(t, c.Rotate())
	all(4)
	// Three opens and a restart; two rotations of three cards, and two of two.
	if got := bytes.Count(log.Bytes(), []byte("\n")); got != 14 {
		t.Errorf("the key log has %d lines", got)
	}
}

func TestASpentDomainWorksAgainAfterARotation(t *testing.T) {
	type told struct {
		node int
		kind uet.AlarmKind
	}
	var alarms []told
	cfg := sim.Config{PacketLimit: 12, OnAlarm: func(node int, a uet.Alarm) { alarms = append(alarms, told{node, a.Kind}) }}
	cfg.Timing.MaxRetries = 2
	c, members := newCluster(t, 3, cfg)
	var err error
	for i := 0; err == nil && i < 12; i++ {
		err = write(t, members, 2, i%2)
	}
	if !errors.Is(err, uet.ErrKeySpent) || !slices.Equal(alarms, []told{{2, uet.AlarmKeyWorn}, {2, uet.AlarmKeySpent}}) {
		t.Errorf("got %v, and the alarms %v", err, alarms)
	}
	must(t, errors.Join(c.Rotate(), write(t, members, 2, 0), write(t, members, 2, 1)))
}
