package roce

import (
	"fmt"

	"github.com/uetnic/uetnic/fabric/model/internal/engine"
	"github.com/uetnic/uetnic/fabric/model/internal/param"
	"github.com/uetnic/uetnic/internal/units"
)

const us = engine.Microsecond

// A published is a default, with its source.
type published[T any] struct {
	value  T
	source param.Source
}

func public[T any](v T) published[T]   { return published[T]{v, param.Public} }
func recalled[T any](v T) published[T] { return published[T]{v, param.Recalled} }
func assumed[T any](v T) published[T]  { return published[T]{v, param.Assumed} }

// A dcqcnSet is a public set of DCQCN's parameters. Rates are in Mb/s.
type dcqcnSet struct {
	nic              bool
	kmin, kmax       published[int]
	pmax             published[float64]
	n, k, t          published[engine.Time]
	f                int
	rai, rhai, floor published[float64]
}

// setNamed returns a set for hosts of some rate. Only HPCC's has a rule that follows it.
func setNamed(name string, gbps float64) dcqcnSet {
	if name == "original" {
		return dcqcnSet{
			kmin: recalled(5_000), kmax: recalled(200_000), pmax: recalled(0.01), n: public(50 * us), k: public(55 * us), t: public(55 * us),
			f: 5, rai: recalled(40.0), rhai: assumed(400.0), floor: assumed(100.0),
		}
	}
	s := dcqcnSet{
		nic: true, kmin: public(100_000), kmax: public(400_000), pmax: public(0.2), n: assumed(4 * us), k: public(us), t: public(300 * us),
		f: 1, rai: public(40.0), rhai: public(100.0), floor: public(100.0),
	}
	if name == "hpcc" {
		s.kmin.value, s.kmax.value = int(4_000*gbps), int(16_000*gbps)
		s.rai.value, s.rhai.value, s.floor.value = gbps/5, 2*gbps, 1000
	}
	return s
}

// readDCQCN returns nil if it is off.
func readDCQCN(n *engine.Network, set param.Scope) (*dcqcn, error) {
	name := set.Choice("dcqcn", []string{"hpcc", "conweave", "original", "off"}, param.Public,
		"the law and its defaults: a NIC's as in either simulator, the first paper's, or none")
	if name == "off" {
		return nil, nil
	}
	s := setNamed(name, n.HostGbps())
	size := func(name string, p published[int], doc string) int {
		return set.Size(name, p.value, 1, 1<<30, p.source, doc)
	}
	time := func(name string, p published[engine.Time], doc string) engine.Time {
		return set.Time(name, p.value, us, 10*engine.Millisecond, p.source, doc)
	}
	gbps := func(name string, p published[float64], least float64, doc string) float64 {
		return set.Float(name, p.value, least, 1e7, p.source, doc+", in Mb/s") / 1000
	}
	d := &dcqcn{
		net: n, nic: s.nic, line: n.HostGbps(), cnps: n.Counter("cnps"), cuts: n.Counter("rate_cuts"),
		marking: engine.Marking{
			From: size("kmin", s.kmin, "the queue at which marking starts"),
			To:   size("kmax", s.kmax, "the queue beyond which all is marked"),
			Most: set.Float("pmax", s.pmax.value, 0, 1, s.pmax.source, "the chance of a mark at kmax"),
		},
		cnpPeriod:   time("cnp_period", s.n, "N: the least time between a queue pair's CNPs"),
		alphaPeriod: time("alpha_period", s.k, "K: between updates of the sender's estimate of congestion"),
		risePeriod:  time("rise_period", s.t, "T: between rises of the rate"),
		g:           set.Float("g", 1.0/256, 1e-4, 1, param.Public, "the gain of the estimate"),
		fastSteps:   set.Int("fast_steps", s.f, 0, 100, param.Public, "F: rises toward the old rate, before the target rises too"),
		rai:         gbps("rai", s.rai, 0.1, "the additive step"),
		rhai:        gbps("rhai", s.rhai, 0.1, "the hyper step"),
		floor:       min(gbps("floor", s.floor, 10, "the least rate"), n.HostGbps()),
	}
	if s.nic {
		d.cutPeriod = time("cut_period", public(4*us), "the least time between cuts")
	} else {
		d.riseBytes = size("rise_bytes", public(10_000_000), "B: sent between rises of the rate")
	}
	if m := d.marking; m.From > m.To {
		return nil, fmt.Errorf("roce.kmin is %v; it must not be above roce.kmax, %v", units.Size(m.From), units.Size(m.To))
	}
	return d, nil
}
