package sim

import (
	"errors"
	"fmt"
	"maps"
	"strings"

	"github.com/uetnic/uetnic/fabric"
	"github.com/uetnic/uetnic/fabric/model"
	"github.com/uetnic/uetnic/host/uet"
)

// shareWith puts the scenario's background on a fabric. It returns nil if there is none.
// Its uet hosts, and the switches, are set as the cards are unless the scenario says otherwise.
func (p *plan) shareWith(clos *fabric.Clos) (*model.Shared, error) {
	if p.Background == nil {
		if len(p.Set) > 0 {
			return nil, errors.New("parameters are for models, and this run has only cards")
		}
		return nil, nil
	}
	c := p.cfg.Congestion
	overflow := map[bool]string{false: "trim", true: "drop"}[c.NoTrim]
	set := map[string]string{
		"uet.cc": c.Algorithm.String(), "uet.spray": c.Spraying.String(), "uet.tss": fmt.Sprint(p.cfg.Protection == uet.TSS),
		"uet.overflow": overflow,
	}
	for name, value := range p.Set {
		own := strings.ToLower(strings.TrimSpace(name))
		if own == "uet.overflow" && !strings.EqualFold(strings.TrimSpace(value), overflow) {
			return nil, fmt.Errorf("uet.overflow is %.40q, but the cards expect switches to %s", value, overflow)
		}
		delete(set, own)
	}
	maps.Copy(set, p.Set)
	return model.Share(clos, p.hosts, model.Config{
		Transport: "uet", Set: set, Topology: p.Topology, Changes: p.Changes, Reroute: p.Reroute,
		Loss: p.cfg.Faults.Loss, Background: p.Background, Seed: p.cfg.Seed, Trace: p.Trace,
	})
}

// readFabric notes what the switches have done, and the background.
func (r *run) readFabric() error {
	r.out.Switches = r.Clos.Counts()
	if r.shared == nil {
		r.out.Ports = r.Clos.Ports()
		return nil
	}
	result, err := r.shared.Result()
	edge := r.out.Switches
	r.out.Switches, r.out.Background, r.out.Parameters = result.Switches, result.Background, result.Parameters
	if result.Trace != nil {
		r.out.Ports = result.Trace.Ports
	}
	r.out.Switches.Lost += edge.Lost
	r.out.Switches.Damaged += edge.Damaged
	r.out.Switches.Unroutable += edge.Unroutable
	return err
}
