package torture

import (
	"errors"
	"sync"
	"time"

	"github.com/uetnic/uetnic/fabric"
	"github.com/uetnic/uetnic/host/uet"
	"github.com/uetnic/uetnic/sim"
)

// checkPDCs waits until every PDC that was opened has been freed.
func (b *bench) checkPDCs() {
	timing := b.Nodes[0].Timing()
	deadline := b.Sim.Now() + timing.GiveUpTime() + 2*timing.StaleTime()
	for i, n := range b.Nodes {
		for pause := timing.PacketLifetime(); ; pause *= 2 {
			own := b.sum(n, "pdcs_opened") - b.sum(n, "pdcs_closed")
			peers := b.sum(n, "pdcs_accepted") - b.sum(n, "pdcs_released", "pdcs_expired")
			if own == 0 && peers == 0 {
				break
			}
			if b.Sim.Now() > deadline {
				b.fail("card %d has leaked %d PDCs of its own and %d of its peers", i, own, peers)
			}
			b.must(b.Sim.Sleep(pause))
		}
	}
}

// checkIOMMU checks that no card tried to reach memory that was not its to reach.
func (b *bench) checkIOMMU() {
	for i, n := range b.Nodes {
		if s := n.Bus.Stats(); s.DroppedWrites != 0 || s.FailedReads != b.failedReads[i] {
			b.fail("the IOMMU stopped %d writes and %d reads of card %d", s.DroppedWrites, s.FailedReads-b.failedReads[i], i)
		}
	}
}

// checkLeaks checks cards whose endpoints are closed: they have no mapping, and hold as much work as a new one.
// To show that costs thousands of operations for each card, so it samples half of them, or fewer in a small share of a run.
func (b *bench) checkLeaks(share, sample int) {
	for i, n := range b.Nodes {
		if left := n.Bus.Stats().Mappings; left != 0 {
			b.fail("card %d has no endpoint, but %d mappings", i, left)
		}
		b.tally["clocked-cycles"] += int(n.Bus.Stats().Clocked)
	}
	if share >= maxEpisodeOps/2 {
		sample = cards / 2
	}
	subjects := b.Perm(cards)[:sample]
	if len(subjects) == 0 || !enabled("capacity") {
		return
	}
	b.calm()
	want := b.newCardsCapacity()
	for _, i := range subjects {
		if got := b.capacity(i); got != want {
			b.fail("card %d has room for %+v, but a new one for %+v", i, got, want)
		}
		b.tally["capacity"]++
	}
}

// calm ends the harm on the links.
func (b *bench) calm() {
	for _, n := range b.Nodes {
		n.In.Filter = nil
		b.must(n.In.SetFaults(fabric.Faults{}))
	}
}

// A capacity is what a card holds when nothing can finish.
type capacity struct{ Trackers, ResponseSlots int }

var newCard struct {
	sync.Mutex
	capacity
}

func (b *bench) newCardsCapacity() capacity {
	newCard.Lock()
	defer newCard.Unlock()
	if newCard.capacity == (capacity{}) {
		fresh := newBench(b.t, 0)
		fresh.open()
		c := fresh.capacity(0)
		// Each must be the limit that held the work back.
		if info := fresh.Nodes[0].Info(); c.Trackers < int(info.Trackers)/2 || c.Trackers > int(info.Trackers) || c.ResponseSlots != int(min(info.Trackers, info.WorkSlots)) {
			fresh.fail("a new card has room for %+v, which does not fit %+v", c, info)
		}
		b.t.Logf("a new card has room for %+v", c)
		newCard.capacity = c
	}
	return newCard.capacity
}

// A prober is an endpoint with all of a card's work slots.
type prober struct {
	*uet.Endpoint
	peers []*uet.Peer
}

// capacity fills a card with work that cannot finish, and counts what it takes. Then all of that must succeed.
func (b *bench) capacity(subject int) (c capacity) {
	const peersEach, readBytes = 20, 200
	var probers [cards]prober
	for i, n := range b.Nodes {
		var err error
		probers[i].Endpoint, err = n.OpenEndpoint(uet.EndpointConfig{JobID: job, Depth: int(n.Info().WorkSlots), InboxBytes: 16 << 10})
		b.must(err)
	}
	own, node := &probers[subject], b.Nodes[subject]
	var others []*prober
	for i := range probers {
		if i != subject {
			others = append(others, &probers[i])
		}
	}
	for range peersEach {
		for _, other := range others {
			b.link(own, other)
			b.link(other, own)
		}
	}
	source, err := own.Register(b.pages(readBytes), uet.RemoteRead)
	b.must(err)

	c.Trackers = b.stall(node, "requests_sent", 0, []*prober{own}, own.Depth(), func(p *prober, peer *uet.Peer) (int, error) {
		return p.NoOp(uet.NoOp{To: peer})
	})
	into := b.pages(readBytes)
	for _, other := range others { // mapped once, and not for each read
		_, err := other.Register(into, uet.Destination)
		b.must(err)
	}
	c.ResponseSlots = b.stall(node, "requests_received", readBytes, others, int(node.Info().Trackers)*3/8, func(p *prober, peer *uet.Peer) (int, error) {
		return p.Read(uet.Read{From: peer, Data: into, Key: source.Key()})
	})
	for _, p := range probers {
		b.must(p.Close())
	}
	return c
}

func (b *bench) link(from, to *prober) {
	const wideOpen = 1<<24 - 1
	peer, err := from.Connect(to.Address(), uet.Window(wideOpen))
	b.must(err)
	from.peers = append(from.peers, peer)
}

// stall posts so many operations at each prober, which meanwhile hears no frame longer than heard.
// It returns how far that raises one of the subject's counters.
func (b *bench) stall(subject *sim.Node, counter string, heard int, probers []*prober, each int, post func(*prober, *uet.Peer) (int, error)) int {
	postAll := func(times func(*prober) int) {
		for _, p := range probers {
			for i, posted := 0, 0; posted < times(p); i++ {
				n, err := post(p, p.peers[i%len(p.peers)])
				if posted += n; !errors.Is(err, uet.ErrAgain) || i > 2*each {
					b.must(err)
				}
			}
		}
	}
	finish := func() {
		for _, p := range probers {
			for p.InFlight() > 0 {
				b.await(p.Endpoint)
			}
		}
	}
	postAll(func(p *prober) int { return len(p.peers) }) // opens the PDCs
	finish()
	b.must(b.Sim.Sleep(10 * us))
	before := b.sum(subject, counter)
	for _, n := range b.Nodes {
		for _, p := range probers {
			if p.Card() == n.Card {
				n.In.Filter = func(f *fabric.Frame) fabric.Verdict { return fabric.Verdict{Drop: len(f.Bytes) > heard} }
			}
		}
	}
	postAll(func(*prober) int { return each })
	rise := b.steady(subject, counter) - before
	b.calm()
	finish()
	return rise
}

// steady returns a counter once it has stopped rising.
func (b *bench) steady(n *sim.Node, counter string) int {
	for last := -1; ; {
		b.must(b.Sim.Sleep(20 * us))
		now := b.sum(n, counter)
		if now == last {
			return now
		}
		last = now
	}
}

// await takes some completions, which must be successes, and returns how many.
func (b *bench) await(e *uet.Endpoint) int {
	var done [256]uet.Completion
	n, err := e.Wait(done[:], 3*time.Millisecond)
	b.must(err)
	for _, c := range done[:n] {
		b.must(c.Err)
	}
	return n
}
