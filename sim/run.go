package sim

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/uetnic/uetnic/driver"
	"github.com/uetnic/uetnic/fabric/model"
	"github.com/uetnic/uetnic/host/perf"
	"github.com/uetnic/uetnic/host/uet"
)

// A run is a plan on its cards. One host task drives them all.
type run struct {
	*plan
	*Cluster
	shared   *model.Shared // nil without a background
	stations []*station
	byHost   map[int]*station
	out      Outcome

	zero     time.Duration // the simulation's time at the start
	lastSign time.Duration // and when something last started, arrived or ended
	patience time.Duration // for the next such sign

	arrived     []int // flows whose last byte has just landed
	open, ended int   // flows
	delivered   int64
	over        bool
	done        [16]uet.Completion // scratch space
}

func newRun(p *plan, c *Cluster) *run {
	r := &run{plan: p, Cluster: c, byHost: map[int]*station{}, patience: 2 * p.cfg.Timing.GiveUpTime()}
	if p.RateGbps != 0 {
		r.patience += 2 * time.Duration(8*float64(p.cfg.mtu())/p.RateGbps)
	}
	for _, n := range c.Nodes {
		r.byHost[n.Host] = &station{Node: n, peers: map[int]*uet.Peer{}}
		r.stations = append(r.stations, r.byHost[n.Host])
	}
	r.out = Outcome{
		Cards: len(c.Nodes), Ideal: p.ideal, RoundTrip: p.cfg.roundTrip(p.Topology), PacketBytes: int(p.cfg.wireBytes(p.cfg.mtu())),
		config: p.cfg, scenario: p.Scenario,
	}
	for i, f := range p.Traffic.Flows {
		r.out.Flows = append(r.out.Flows, FlowOutcome{From: f.From, To: f.To, Bytes: f.Bytes, Ideal: p.flows[i].ideal})
	}
	return r
}

func (r *run) all(ctx context.Context) error {
	err := r.connect(ctx)
	if err == nil {
		err = r.warmUp(ctx)
	}
	if err == nil {
		err = r.measure(ctx)
	}
	if err == nil {
		err = r.checkAgain()
	}
	if r.Counters {
		err = cmp.Or(err, r.readCounters())
	}
	return err
}

// measure runs the flows, and counts what they cost.
func (r *run) measure(ctx context.Context) error {
	before, err := r.count()
	if err != nil {
		return err
	}
	r.Clos.Start()
	r.zero = r.Sim.Now()
	var failed error // kept from Run, which would cut short a probe's call to its card
	tasks := []func() error{func() error {
		failed, r.over = r.drive(ctx), true
		failed = cmp.Or(failed, r.readFabric())
		return nil
	}}
	for _, s := range r.stations {
		if r.Trace && len(s.sources.slots) > 0 {
			tasks = append(tasks, r.Sim.Probe(func() error { return r.watchWindows(s) }))
		}
	}
	began := time.Now()
	err = r.Sim.Run(tasks...)
	r.out.Wall = time.Since(began)
	if err = cmp.Or(err, r.settle()); err != nil {
		return err
	}
	after, err := r.count()
	if err == nil {
		for i, to := range []*uint64{&r.out.Packets, &r.out.Retransmits, &r.out.Timeouts, &r.out.PDCsOpened} {
			*to = after[i] - before[i]
		}
	}
	return cmp.Or(failed, err)
}

// count sums only the counters that an Outcome names, as each costs cycles to read.
func (r *run) count() (sums [4]uint64, err error) {
	for _, s := range r.stations {
		for i, name := range []string{"requests_sent", "resends", "timeouts", "pdcs_opened"} {
			if len(s.sources.slots) > 0 && err == nil {
				var n uint64
				n, err = s.Counter(name)
				sums[i] += n
			}
		}
	}
	return sums, err
}

func (r *run) readCounters() (err error) {
	r.out.Counters = map[int]driver.Counters{}
	for _, s := range r.stations {
		if r.out.Counters[s.Host], err = s.Counters(); err != nil {
			return err
		}
	}
	return nil
}

func (r *run) now() time.Duration { return r.Sim.Now() - r.zero }

// drive starts each flow when its time or its trigger says, until all have ended.
func (r *run) drive(ctx context.Context) error {
	timed, deadline := r.engine.Timed(), cmp.Or(r.Deadline, math.MaxInt32*time.Second)
	for {
		for ; len(timed) > 0 && r.Traffic.Flows[timed[0]].Start <= r.now(); timed = timed[1:] {
			r.start(timed[0])
		}
		for ; len(r.arrived) > 0; r.arrived = r.arrived[1:] {
			r.start(r.engine.Received(r.arrived[0])...)
		}
		if err := r.serve(r.post, r.complete); err != nil || r.ended == len(r.flows) {
			return err
		}
		if r.open == 0 && len(timed) > 0 {
			r.lastSign = r.Sim.Now()
		}
		until := min(r.zero+deadline, r.lastSign+r.patience)
		switch {
		case r.now() >= deadline:
			return r.late(fmt.Sprintf("the run reached its deadline of %v", deadline))
		case r.Sim.Now() >= until:
			return r.late(fmt.Sprintf("nothing has arrived for %v", r.patience))
		case len(timed) > 0:
			until = min(until, r.zero+r.Traffic.Flows[timed[0]].Start)
		}
		if err := r.wait(ctx, until); err != nil {
			return err
		}
	}
}

func (r *run) late(why string) error {
	i := slices.IndexFunc(r.out.Flows, func(f FlowOutcome) bool { return f.Finish == 0 })
	f := r.out.Flows[i]
	return fmt.Errorf("%w: %s, with %d of %d flows unfinished; the first is %s, with %d of %d bytes delivered",
		uet.ErrDeadline, why, len(r.flows)-r.ended, len(r.flows), r.Traffic.Name(i), f.DeliveredBy(r.now()), f.Bytes)
}

func (r *run) start(flows ...int) {
	for _, i := range flows {
		f := &r.out.Flows[i]
		r.flows[i].fill(r.cfg.Seed, i, int(f.Bytes))
		s := r.byHost[f.From]
		s.enqueue(i)
		s.sending = append(s.sending, i)
		f.Started, f.Start, r.lastSign = true, r.now(), r.Sim.Now()
		r.open++
	}
}

func (r *run) post(s *station, i int) (int, error) {
	f := r.flows[i]
	return s.endpoint.Write(uet.Write{
		To: f.peer, Data: f.source, From: s.source, Key: r.byHost[f.to].target.Key(), Offset: uint64(f.offset), Context: uint64(i),
	})
}

func (r *run) complete(c uet.Completion) error {
	i := int(c.Context)
	f := &r.out.Flows[i]
	if c.Err != nil {
		return fmt.Errorf("%s failed at %v, with %d of %d bytes delivered: %w", r.Traffic.Name(i), r.now(), f.DeliveredBy(r.now()), f.Bytes, c.Err)
	}
	if err := r.flows[i].check(); err != nil {
		return r.corrupt(i, err)
	}
	s := r.byHost[f.From]
	s.sending = slices.DeleteFunc(s.sending, func(other int) bool { return other == i })
	f.Finish, r.lastSign = r.now(), r.Sim.Now()
	r.open, r.ended = r.open-1, r.ended+1
	r.start(r.engine.Sent(i)...)
	return nil
}

func (r *run) corrupt(flow int, err error) error {
	return fmt.Errorf("%s: %w: %w", r.Traffic.Name(flow), perf.ErrCorrupt, err)
}

// checkAgain finds what was written after its flow's completion, twice, or outside all buffers.
func (r *run) checkAgain() error {
	for _, s := range r.slots {
		if err := s.check(); err != nil {
			return r.corrupt(s.flow, err)
		}
	}
	for i, f := range r.out.Flows {
		if got := f.DeliveredBy(r.now()); got != f.Bytes {
			return r.corrupt(i, fmt.Errorf("the card wrote %d bytes for a payload of %d", got, f.Bytes))
		}
	}
	return r.rack.checkStrayWrites()
}

// written notes a write to a station's memory: payload, or else perhaps a completion.
func (r *run) written(s *station, addr uint64, length int, at time.Duration) {
	slot := s.targets.find(addr)
	if slot == nil || slot.flow < 0 {
		s.stirred = true
		return
	}
	f := &r.out.Flows[slot.flow]
	point := Point{At: at - r.zero, Bytes: int64(length)}
	if last := len(f.Delivered) - 1; last >= 0 {
		if point.Bytes += f.Delivered[last].Bytes; f.Delivered[last].At/r.period == point.At/r.period {
			f.Delivered = f.Delivered[:last]
		}
	}
	f.Delivered = append(f.Delivered, point)
	if point.Bytes == f.Bytes {
		r.arrived = append(r.arrived, slot.flow)
	}
	if r.delivered, r.lastSign = r.delivered+int64(length), at; r.Progress != nil {
		r.Progress(r.delivered, r.bytes)
	}
}

// watchWindows samples the window of each flow that a station is sending, until the run is over.
func (r *run) watchWindows(s *station) error {
	for !r.over {
		began := r.now()
		for _, i := range slices.Clone(s.sending) {
			f := &r.out.Flows[i]
			window, err := s.peers[f.To].Window()
			if err != nil {
				return err
			}
			if f.Finish == 0 {
				f.Window = append(f.Window, Point{r.now(), int64(window)})
			}
		}
		// A run that far outlasts its ideal is sampled ever less often.
		if err := r.Sim.Sleep(max(0, began+max(r.period, began/1000)-r.now())); err != nil {
			return err
		}
	}
	return nil
}
