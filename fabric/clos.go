package fabric

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/uetnic/uetnic/fabric/internal/hollow"
	"github.com/uetnic/uetnic/fabric/internal/wiring"
)

// ClosConfig describes the switches of a [Clos], and what happens to its links. Its zero value is the default.
type ClosConfig struct {
	NoTrim       bool // a full queue drops instead of trimming
	NoLastHopECN bool // ports toward hosts mark nothing
	Classes      Classes
	Faults       Faults // met once, on the last hop

	// QueueBytes is the data that an output holds before it overflows. 0 means the
	// bandwidth-delay product in whole packets, or five times that under NoTrim.
	QueueBytes int
	// The chance of an ECN mark rises from 0 to 1 between these depths.
	// 0 means 0.2 and 0.8 of the bandwidth-delay product.
	MarkFrom, MarkTo int

	Changes []LinkChange
	// Reroute is how long routing takes to learn that a link has died or returned. With 0 it never does.
	Reroute time.Duration
	// Sample is the period of the traces in [Clos.Ports]; 0 means no traces.
	Sample time.Duration
}

func (c ClosConfig) withDefaults(t Topology) ClosConfig {
	q := wiring.DefaultQueues(t.HostGbps(), t.RoundTrip(wiring.QueueUnit, wiring.AckUnit))
	if c.NoTrim {
		c.QueueBytes = cmp.Or(c.QueueBytes, q.Dropping)
	}
	c.QueueBytes, c.MarkFrom, c.MarkTo = cmp.Or(c.QueueBytes, q.Trimming), cmp.Or(c.MarkFrom, q.MarkFrom), cmp.Or(c.MarkTo, q.MarkTo)
	c.Classes = c.Classes.orDefault()
	c.Changes = slices.Clone(c.Changes)
	return c
}

// Validate refuses what [Network.NewClos] would.
func (c ClosConfig) Validate(t Topology) error {
	_, err := New(0).NewClos(t, c)
	return err
}

func (c ClosConfig) checkRanges() error {
	switch {
	case c.QueueBytes < 1 || c.QueueBytes > maxBuffer:
		return fmt.Errorf("a queue of %d bytes is out of range; it must be from 1 to %d", c.QueueBytes, maxBuffer)
	case c.MarkFrom < 1 || c.MarkFrom > c.MarkTo || c.MarkTo > maxBuffer:
		return fmt.Errorf("marking from %d to %d bytes is out of range; the depths must rise, from 1 to %d", c.MarkFrom, c.MarkTo, maxBuffer)
	case c.Reroute < 0 || c.Reroute > maxDelay:
		return fmt.Errorf("the reroute delay is %v; it must be from 0 to %v", c.Reroute, maxDelay)
	case c.Sample < 0 || c.Sample > maxDelay:
		return fmt.Errorf("the sample period is %v; it must be from 0 to %v", c.Sample, maxDelay)
	case len(c.Changes) > maxChanges:
		return fmt.Errorf("the schedule has %d link changes; the most is %d", len(c.Changes), maxChanges)
	case c.Classes.trimmable(c.Classes.Trimmed) || c.Classes.trimmable(c.Classes.TrimmedLastHop):
		return fmt.Errorf("the classes are %+v; a switch could not tell trimmed frames from data", c.Classes)
	}
	return cmp.Or(c.Faults.Validate(), c.Classes.Validate())
}

// A Clos is a fabric of two or three tiers of store-and-forward switches.
type Clos struct {
	net      *Network
	topology Topology
	cfg      ClosConfig
	random   *rand.Rand

	plan    *wiring.Plan
	cuts    *wiring.Cuts // made when first needed
	tiers   [][]*node
	cables  []*cable
	outputs []*output // of all switches
	hosts   []*output // toward each host
	byMAC   map[[6]byte]int
	spare   []*packet

	interior hollow.Interior // if set, it stands in for the switches

	start   Time // of the schedule; Never until Start
	samples int  // the most in one trace
	counts  ClosCounts
}

// NewClos returns a fabric without stations.
func (n *Network) NewClos(t Topology, cfg ClosConfig) (*Clos, error) {
	if err := t.Validate(); err != nil {
		return nil, err
	}
	t.Tiers, cfg = slices.Clone(t.Tiers), cfg.withDefaults(t)
	if err := cfg.checkRanges(); err != nil {
		return nil, err
	}
	c := &Clos{net: n, topology: t, cfg: cfg, random: n.newRandom(), byMAC: map[[6]byte]int{}, start: Never}
	c.wire()
	c.samples = samplesFor(len(c.outputs))
	if err := c.schedule(); err != nil {
		return nil, err
	}
	return c, nil
}

// HostLink describes the links that [Clos.Attach] makes.
func (c *Clos) HostLink() LinkConfig {
	return LinkConfig{Gbps: c.topology.HostGbps(), Latency: c.topology.Tiers[0].Latency, Classes: c.cfg.Classes}
}

// Attach plugs the station with this address in as a host, counted from 0.
func (c *Clos) Attach(host int, station Receiver, mac [6]byte) (*Port, error) {
	_, taken := c.byMAC[mac]
	switch err := checkAddress(mac, taken); {
	case host < 0 || host >= len(c.hosts):
		return nil, fmt.Errorf("there is no host %d; the topology has hosts 0 to %d", host, len(c.hosts)-1)
	case c.hosts[host].station != nil:
		return nil, fmt.Errorf("host %d is already attached", host)
	case err != nil:
		return nil, err
	}
	out := c.hosts[host]
	in := &hostIngress{clos: c, host: host, leaf: out.from}
	p, err := c.net.newPort(station, in, c.HostLink())
	if err != nil {
		return nil, err
	}
	p.Up.cable, in.link = out.cable, p.Up
	p.Down.faults, p.Down.classes.Trimmed = c.cfg.Faults, c.cfg.Classes.TrimmedLastHop
	out.station, c.byMAC[mac] = p.Down, host
	return p, nil
}

// Start makes now time 0 of the schedule, the counts and the traces.
func (c *Clos) Start() { c.StartAt(c.net.Now()) }

// StartAt is [Clos.Start] for a caller whose clock is a little ahead of the network's.
// What the fabric does until then counts as done at time 0.
func (c *Clos) StartAt(t Time) {
	c.start, c.counts = max(t, c.net.Now()), ClosCounts{}
	for _, out := range c.outputs {
		out.counts, out.trace = PortCounts{}, trace{period: TimeOf(c.cfg.Sample)}
	}
	if c.interior != nil {
		c.interior.StartAt(int64(c.start))
	}
}
