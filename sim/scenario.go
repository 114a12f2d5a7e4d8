package sim

import (
	"cmp"
	"context"
	"time"

	"github.com/uetnic/uetnic/driver"
	"github.com/uetnic/uetnic/fabric"
	"github.com/uetnic/uetnic/fabric/model"
	"github.com/uetnic/uetnic/fabric/traffic"
)

// The limits of a [Scenario], beside [MaxNodes] hosts with flows and the core's own tables.
const (
	MaxFlows       = 1 << 16
	MaxBufferBytes = 4 << 30 // at senders and receivers together
)

// A Scenario is flows over a fabric. Each flow is one RUD write.
type Scenario struct {
	Fabric
	Traffic  traffic.Matrix
	RateGbps float64 // limits the payload from any card to any other; 0 is no limit

	// Background is flows of model hosts on the same fabric: hosts that have no flow in Traffic.
	// The run ends without waiting for them. Set has the models' parameters, as in [model.Config].
	Background *model.Background
	Set        map[string]string

	// Deadline is the simulated time by which all flows must have ended; 0 sets none. In any
	// case a run fails if nothing arrives for twice as long as a card tries a silent peer.
	Deadline time.Duration

	// Trace records windows and queues, as [Outcome.WriteReport] needs. It changes no time.
	Trace bool
	// Counters reads all the counters of each card after the run.
	Counters bool
	// Progress, if set, is told now and then how much of the payload has arrived.
	Progress func(done, total int64)
}

// An Outcome is what became of a [Scenario]. Its times count from when all PDCs were open, and so do its counts.
type Outcome struct {
	Verified bool          // every flow completed, each byte is right, and none landed elsewhere
	Flows    []FlowOutcome // in the traffic's order
	Cards    int

	Ideal       time.Duration // the last finish by [traffic.Engine.Ideal], with our headers
	RoundTrip   time.Duration // of a full packet and its ACK on the longest path, unloaded
	PacketBytes int           // of a full packet on the wire

	LastFinish              time.Duration
	MinFCT, MeanFCT, MaxFCT time.Duration // of the flows that completed

	Packets, Retransmits, Timeouts uint64 // of all cards; Packets are those sent for the first time
	PDCsOpened                     uint64 // none, unless a PDC was lost or closed
	Switches                       fabric.ClosCounts
	Ports                          []fabric.PortTrace      // with a background, only under [Scenario.Trace]
	Counters                       map[int]driver.Counters // by host, with the set-up; see [Scenario.Counters]

	Background []model.Flow
	Parameters []model.Parameter // of the models, if there is a background

	Wall, SetupWall time.Duration // the real time of the run, and of opening and closing its cards

	config   Config
	scenario Scenario
	failure  error
}

// A FlowOutcome is what became of one flow.
type FlowOutcome struct {
	From, To int
	Bytes    int64

	Started bool
	Start   time.Duration // when it was posted
	Finish  time.Duration // when its sender had the completion; 0 if it did not complete
	Ideal   time.Duration // from Start to Finish, with the fabric to itself

	Delivered []Point // the payload in the receiver's memory so far, about 500 times in the run's ideal time
	Window    []Point // under [Scenario.Trace], the sender's window toward the receiver
}

// A Point is a number of bytes at a time.
type Point struct {
	At    time.Duration
	Bytes int64
}

// FCT returns the flow's completion time, or 0 if it did not complete.
func (f FlowOutcome) FCT() time.Duration { return max(0, f.Finish-f.Start) }

// DeliveredBy returns the payload that had arrived at the last point of Delivered up to a time.
func (f FlowOutcome) DeliveredBy(at time.Duration) (bytes int64) {
	for _, p := range f.Delivered {
		if p.At <= at {
			bytes = p.Bytes
		}
	}
	return bytes
}

// ValidateScenario refuses a run that cards of this configuration could not make, without building them.
// It returns the files that a Wave would write.
func (c Config) ValidateScenario(s Scenario) (waves []string, err error) {
	p, err := newPlan(c, s)
	if err != nil {
		return nil, err
	}
	return c.hostWaves(p.hosts), nil
}

// Run runs a scenario, with a card for each host that has a flow, and verifies every byte.
// After an error the outcome holds what is known. It has no Flows if there never were cards.
func Run(ctx context.Context, cfg Config, s Scenario) (Outcome, error) {
	p, err := newPlan(cfg, s)
	if err != nil {
		return Outcome{}, err
	}
	if s.Trace {
		s.Sample = cmp.Or(s.Sample, p.period)
	}
	// PDCs stay open until the last flow needs them, for 2^15 patrols at the least.
	p.cfg.Timing.IdleTime = cmp.Or(p.cfg.Timing.IdleTime, p.cfg.Timing.PacketLifetime()<<15)
	var shared *model.Shared
	cluster, err := newClosCluster(ctx, s.Fabric, p.hosts, p.cfg, func(clos *fabric.Clos) (err error) {
		shared, err = p.shareWith(clos)
		return err
	})
	if err != nil {
		return Outcome{}, err
	}
	r := newRun(p, cluster)
	r.shared = shared
	err = r.all(ctx)
	err = cmp.Or(err, cluster.rack.abandon())
	r.out.SetupWall = time.Since(cluster.rack.built) - r.out.Wall
	r.out.Verified, r.out.failure = err == nil, err
	r.out.summarize()
	return r.out, err
}

func (o *Outcome) summarize() {
	var total, completed time.Duration
	for _, f := range o.Flows {
		if f.Finish > 0 {
			o.LastFinish, o.MaxFCT = max(o.LastFinish, f.Finish), max(o.MaxFCT, f.FCT())
			o.MinFCT = min(cmp.Or(o.MinFCT, f.FCT()), f.FCT())
			total, completed = total+f.FCT(), completed+1
		}
	}
	o.MeanFCT = total / max(completed, 1)
}
