//go:build long

package cosim

import (
	"bytes"
	"errors"
	"testing"
	"time"

	"github.com/uetnic/uetnic/hdlgen"
	"github.com/uetnic/uetnic/host/uet"
	"github.com/uetnic/uetnic/sim"
)

// fourPDCs is a core with the fewest PDCs.
func fourPDCs() hdlgen.Config {
	core := hdlgen.DefaultConfig()
	core.PDCs = 4
	return core
}

func TestSixteenPeersShareFourPDCs(t *testing.T) {
	t.Parallel()
	for name, cfg := range map[string]sim.Config{
		"sealed":           {},
		"sealed, faults":   {Faults: everyFault, Hostile: true},
		"in clear, faults": {Faults: everyFault, Protection: uet.CRC},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			const peers, rounds, size = 16, 3, 5000
			cfg.Core = fourPDCs()
			r := newRig(t, cfg, 0)
			ends := []sim.End{r.a, r.b}
			data := random(peers * rounds * size)
			var memories [2][]byte
			for side, from := range ends {
				to := ends[1-side]
				memories[side] = make([]byte, len(data))
				region, err := to.Register(memories[side], uet.RemoteWrite)
				must(t, err)
				source, err := from.Register(data, uet.Source)
				must(t, err)
				var all [peers]*uet.Peer
				for i := range all {
					all[i], err = from.Connect(to.Address())
					must(t, err)
				}
				for i := range peers * rounds {
					_, err = from.Write(uet.Write{To: all[i%peers], Data: data[i*size:][:size], From: source, Key: region.Key(), Offset: uint64(i * size)})
					must(t, err)
				}
			}
			for side, from := range ends {
				for range peers * rounds {
					var done [1]uet.Completion
					_, err := from.Wait(done[:], 50*time.Millisecond)
					must(t, errors.Join(err, done[0].Err))
				}
				if !bytes.Equal(memories[side], data) {
					t.Errorf("the writes of side %d left wrong bytes", side)
				}
			}
			t.Logf("simulated: done after %v", r.A.Now())
			r.settle()
			r.expectCounts(r.A, map[string]uint64{"requests_received": 2 * peers * rounds, "completions": peers*rounds + 1})
			r.expectCounts(r.B, map[string]uint64{"requests_received": 2*peers*rounds + 1, "completions": peers * rounds})
		})
	}
}

func TestSixteenCardsShareATargetWithFourPDCs(t *testing.T) {
	t.Parallel()
	const peers, rounds, size = 16, 2, 9000
	c := openCluster(t, peers+1, sim.Config{Core: fourPDCs()})
	var ends []*uet.Endpoint
	for i, n := range c.Nodes {
		e, err := n.OpenEndpoint(uet.EndpointConfig{JobID: 1, Rank: uint32(i), Depth: 2 * rounds})
		must(t, err)
		ends = append(ends, e)
	}
	target := ends[peers]
	data := random(peers * rounds * size)
	written, read := make([]byte, len(data)), make([]byte, len(data))
	writeKey, readKey := registered(t, target, written, uet.RemoteWrite).Key(), registered(t, target, data, uet.RemoteRead).Key()
	var to [peers]*uet.Peer
	for i := range peers {
		_, err := target.Connect(ends[i].Address())
		must(t, err)
		to[i], err = ends[i].Connect(target.Address())
		must(t, err)
	}
	start := c.Sim.Now()
	for part := range peers * rounds {
		i, at := part%peers, part*size
		_, writeErr := ends[i].Write(uet.Write{To: to[i], Data: data[at:][:size], Key: writeKey, Offset: uint64(at)})
		_, readErr := ends[i].Read(uet.Read{From: to[i], Data: read[at:][:size], Key: readKey, Offset: uint64(at)})
		must(t, errors.Join(writeErr, readErr))
	}
	collect(t, ends[:peers], 2*peers*rounds, func(int, uet.Completion) {})
	t.Logf("simulated: done after %v", c.Sim.Now()-start)
	if !bytes.Equal(written, data) || !bytes.Equal(read, data) {
		t.Errorf("the writes are right: %v; the reads: %v", bytes.Equal(written, data), bytes.Equal(read, data))
	}
	counts, err := c.Nodes[peers].Counters()
	must(t, err)
	if counts["pdcs_accepted"] < peers || counts["closes_asked"]+counts["rx_bad_pdc"] == 0 {
		t.Errorf("the target accepted %d PDCs, and was never short of one", counts["pdcs_accepted"])
	}
}
