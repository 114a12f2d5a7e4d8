package sim_test

import (
	"bytes"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/uetnic/uetnic/fabric"
	"github.com/uetnic/uetnic/host/uet"
	"github.com/uetnic/uetnic/internal/pcap"
	"github.com/uetnic/uetnic/sim"
	"github.com/uetnic/uetnic/wire"
)

func newCluster(t *testing.T, n int, cfg sim.Config) (*sim.Cluster, []sim.Member) {
	t.Helper()
	c, err := sim.NewCluster(t.Context(), n, cfg)
	must(t, err)
	t.Cleanup(func() { must(t, c.Close()) })
	members, err := c.Connect(uet.EndpointConfig{Depth: 4})
	must(t, err)
	return c, members
}

// write moves a few bytes from one member to another, and checks them if the write succeeds.
func write(t *testing.T, members []sim.Member, from, to int) error {
	t.Helper()
	data, memory := []byte{'u', byte(from), byte(to)}, make([]byte, 3)
	region, err := members[to].Register(memory, uet.RemoteWrite)
	must(t, err)
	defer func() { must(t, region.Deregister()) }()
	_, err = members[from].Write(uet.Write{To: members[from].Peers[to], Data: data, Key: region.Key()})
	must(t, err)
	var done [1]uet.Completion
	_, err = members[from].Wait(done[:], 50*time.Millisecond)
	must(t, err)
	if done[0].Err == nil && !bytes.Equal(memory, data) {
		t.Errorf("node %d holds %x from node %d", to, memory, from)
	}
	return done[0].Err
}

func TestAClusterMeetsEachFaultOnceAndCapturesEachFrameOnce(t *testing.T) {
	var capture bytes.Buffer
	filtered := 0
	c, members := newCluster(t, 3, sim.Config{Pcap: &capture, Faults: fabric.Faults{Dup: 1},
		Filter: func(*fabric.Frame) fabric.Verdict { filtered++; return fabric.Verdict{} }})
	for i := range 3 {
		must(t, errors.Join(write(t, members, i, (i+1)%3), write(t, members, i, (i+2)%3)))
	}
	must(t, errors.Join(c.Sim.Sleep(10*time.Microsecond), c.Close()))
	records, err := pcap.ReadAll(&capture)
	must(t, err)
	var sent, copies uint64
	for _, n := range c.Nodes {
		sent, copies = sent+n.Out.Counts().Frames, copies+n.Out.Counts().Duplicated+n.In.Counts().Duplicated
	}
	if n := uint64(len(records)); n < 12 || sent != n || copies != n || filtered != len(records) || c.Switch.Counts() != (fabric.SwitchCounts{Forwarded: n}) {
		t.Errorf("captured %d frames; sent %d, copied %d, filtered %d; the switch counts %+v", n, sent, copies, filtered, c.Switch.Counts())
	}
}

func TestIdleCardsAreNotClocked(t *testing.T) {
	c, members := newCluster(t, 3, sim.Config{})
	must(t, c.Sim.Sleep(10*time.Microsecond))
	before := c.Nodes[2].Bus.Stats().Clocked
	must(t, errors.Join(write(t, members, 0, 1), c.Sim.Sleep(time.Millisecond)))
	if n := c.Nodes[2].Bus.Stats().Clocked - before; n > 1000 {
		t.Errorf("a bystander was clocked for %d of 250,000 cycles", n)
	}
}

func TestARestartedCardHasANewKeyAndItsPeersStay(t *testing.T) {
	var keys bytes.Buffer
	c, members := newCluster(t, 3, sim.Config{KeyLog: &keys})
	must(t, errors.Join(members[2].Close(), c.Rejoin(members, 2)))
	for _, i := range []int{1, 2, 1} {
		must(t, write(t, members, 0, i))
		must(t, errors.Join(c.Restart(i), c.Rejoin(members, i)))
		for j := range members {
			if j != i {
				must(t, errors.Join(write(t, members, j, i), write(t, members, i, j)))
			}
		}
	}
	log, err := wire.ReadKeyLog(&keys)
	must(t, err)
	distinct := map[wire.Key]bool{}
	for _, e := range log {
		distinct[e.Key] = true
	}
	if len(distinct) != 6 {
		t.Errorf("three cards and three restarts used %d keys", len(distinct))
	}
	for want, err := range map[string]error{
		"old packets": c.Nodes[0].Domain().SetPeerEpoch(c.Nodes[1].IP, 1),
		"this card":   c.Nodes[0].Domain().SetPeerEpoch(c.Nodes[0].IP, 1),
		"no node 3":   c.Restart(3),
		"others know": c.Rejoin(members, 0),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}
