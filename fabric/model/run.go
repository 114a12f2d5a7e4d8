package model

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/uetnic/uetnic/fabric"
	"github.com/uetnic/uetnic/fabric/model/internal/engine"
	"github.com/uetnic/uetnic/fabric/model/internal/link"
	"github.com/uetnic/uetnic/fabric/model/internal/param"
)

// maxDeadline keeps sums of times from overflowing.
const maxDeadline = 24 * time.Hour

// A run is a network with its transports and workloads, ready to start.
type run struct {
	cfg        Config
	set        *param.Set
	net        *engine.Network
	transports map[string]engine.Transport // by name
	transport  engine.Transport

	load       load
	background *flowLoad
	tracer     *tracer // nil unless it has started, and has a trace
}

// A load is the workload for which a run waits.
type load interface {
	// Start begins it, and has done called at its end.
	Start(done func())
	// payload returns the bytes that it will send through the fabric.
	payload() int64
	// report fills in what is known of it.
	report(r *Result)
}

// Validate refuses what [Run] would, without running. It returns the parameters that the run would have.
func (c Config) Validate() ([]Parameter, error) {
	r, err := newRun(c)
	if err != nil {
		return nil, err
	}
	return r.parameters(), nil
}

// Run runs a workload. After an error the result holds what is known; it has no Parameters if the run never began.
func Run(ctx context.Context, c Config) (Result, error) {
	began := time.Now()
	r, err := newRun(c)
	if err != nil {
		return Result{}, err
	}
	r.net.BringUp(ctx)
	r.start()
	r.load.Start(r.net.Finish)
	var tick func()
	if c.Progress != nil {
		total := r.load.payload()
		tick = func() { c.Progress(min(r.net.Delivered, total), total) }
	}
	err = r.net.RunToEnd(ctx, fabric.TimeOf(cmp.Or(c.Deadline, maxDeadline)), tick)
	result := r.result()
	r.load.report(&result)
	result.Verified, result.Wall = err == nil, time.Since(began)
	return result, err
}

func newRun(c Config) (*run, error) {
	switch {
	case c.Deadline < 0 || c.Deadline > maxDeadline:
		return nil, fmt.Errorf("the deadline is %v; it must be from 0 to %v", c.Deadline, maxDeadline)
	case c.Job != nil && len(c.Traffic.Flows) > 0:
		return nil, errors.New("there are both flows and a job; make the flows the background")
	}
	r, err := newFabric(c)
	if err != nil {
		return nil, err
	}
	if c.Job != nil {
		r.load, err = r.newJobLoad(*c.Job)
	} else {
		r.load, err = r.newFlowLoad(r.transport, c.Traffic)
	}
	if err = cmp.Or(r.set.Check(), err); err != nil {
		return nil, err
	}
	return r, nil
}

// newFabric builds all of a run but its load.
func newFabric(c Config) (*run, error) {
	spec, err := findSpec(c.Transport)
	if err != nil {
		return nil, err
	}
	r := &run{cfg: c, set: param.New(c.Set), transports: map[string]engine.Transport{}}
	planes := 1
	if spec.Planes != nil {
		planes = spec.Planes(r.set.Scope(spec.Name))
	}
	r.net, err = engine.New(engine.Setup{
		Topology: c.Topology, Changes: c.Changes, Reroute: c.Reroute, Loss: c.Loss, BitErrors: c.BitErrors, Seed: c.Seed,
		Endpoint: engine.ReadEndpoint(r.set.Scope("host")),
	}, planes)
	if err == nil {
		r.transport, err = r.fit(spec)
	}
	if err == nil && c.Background != nil {
		err = r.addBackground(spec, *c.Background)
	}
	if err == nil {
		err = link.Fit(r.net, spec, r.set.Scope("link"))
	}
	return r, cmp.Or(r.set.Err(), err)
}

// fit gives the network a transport, unless it has that one.
func (r *run) fit(spec engine.Spec) (t engine.Transport, err error) {
	if t = r.transports[spec.Name]; t == nil {
		t, err = spec.New(r.net, r.set.Scope(spec.Name))
		r.transports[spec.Name] = t
	}
	return t, err
}

func (r *run) addBackground(own engine.Spec, b Background) error {
	spec, err := findSpec(cmp.Or(b.Transport, own.Name))
	if err != nil {
		return fmt.Errorf("background: %w", err)
	}
	if spec.Name != own.Name && (!spec.Shares || !own.Shares) {
		return fmt.Errorf("%s cannot share a fabric with %s, since they need different switches", own.Name, spec.Name)
	}
	t, err := r.fit(spec)
	if err == nil {
		r.background, err = r.newFlowLoad(t, b.Traffic)
	}
	if err != nil {
		return fmt.Errorf("background: %w", err)
	}
	return nil
}

func (r *run) start() {
	if r.net.Start(); r.background != nil {
		r.background.Start(func() {})
	}
	if r.cfg.Trace {
		r.tracer = newTracer(r.net)
	}
}

func (r *run) parameters() (all []Parameter) {
	for _, v := range r.set.Values() {
		all = append(all, Parameter{v.Name, v.Value, v.Default, string(v.Source), v.Doc})
	}
	return all
}

// result returns all that does not depend on the load.
func (r *run) result() Result {
	n, traits := r.net, r.transport.Traits()
	sum := n.Totals()
	for _, host := range n.Hosts {
		for _, o := range host.Uplinks {
			sum.Frames -= o.Counts.Packets // no switch has forwarded these
		}
	}
	result := Result{
		RoundTrip: r.roundTrip(r.transport), PacketBytes: engine.MTU + traits.Overhead, Delivered: n.Delivered,
		Packets: n.Counts.Packets, Retransmits: n.Counts.Retransmits, Timeouts: n.Counts.Timeouts,
		Switches: fabric.ClosCounts{
			Forwarded: sum.Frames, Trims: sum.Trims, Drops: sum.Drops, Marks: sum.Marks, Lost: sum.Lost,
			Unroutable: n.Counts.Unroutable, Damaged: n.Counts.Damaged,
		},
		Counters: n.Counters(), Parameters: r.parameters(), Trace: r.tracer.soFar(),
	}
	if r.background != nil {
		result.Background = r.background.flows()
	}
	return result
}

func (r *run) roundTrip(t engine.Transport) time.Duration {
	traits := t.Traits()
	return r.net.RoundTrip(engine.MTU+traits.Overhead, traits.AckBytes).Duration()
}
