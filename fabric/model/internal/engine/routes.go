package engine

import (
	"slices"

	"github.com/uetnic/uetnic/fabric/internal/wiring"
)

// A Forwarder is what every switch does with a packet, once its latency has passed. It owns p,
// and sooner or later gives it to [Port.Send] or a [Source], or frees it.
type Forwarder interface{ Forward(at *Node, p *Packet) }

// Toward returns the ports of a switch that lead to a host by a shortest path, dead or not.
func (s *Node) Toward(host int) []*Port {
	if !s.Above(host) {
		return s.Uplinks
	}
	return s.Downlinks[s.Down(host):][:s.Bundle]
}

// Hash digests what ECMP reads of a packet, with the switch's own salt.
func (s *Node) Hash(p *Packet) uint64 {
	return wiring.Mix((uint64(p.Entropy) | uint64(p.Src)<<32 | uint64(p.Dst)<<48) ^ s.salt)
}

// Discard counts p as having no route, and frees it.
func (n *Network) Discard(p *Packet) {
	n.Counts.Unroutable++
	n.Free(p)
}

// A View is what a routing protocol believes of the links. It learns of each change after a delay, and knows those of time 0.
type View struct {
	speeds []float64 // by cable
	dead   int
	routes map[[2]int][]*Port // by switch and leaf
	leaf   int                // hosts on each
}

// NewView returns a view that lags by so long.
func (n *Network) NewView(delay Time) *View {
	v := &View{speeds: slices.Repeat([]float64{1}, len(n.Ports)/2), routes: map[[2]int][]*Port{}, leaf: n.Switches[0].Span}
	for cable := range v.speeds {
		v.learn(cable, n.Ports[2*cable].Speed())
	}
	n.OnChange(func(lower *Port) {
		speed := lower.Speed()
		n.After(delay, func() { v.learn(lower.ID/2, speed) })
	})
	return v
}

func (v *View) learn(cable int, speed float64) {
	if was := v.speeds[cable]; was == 0 && speed != 0 {
		v.dead--
	} else if was != 0 && speed == 0 {
		v.dead++
	}
	v.speeds[cable] = speed
	clear(v.routes)
}

// Speed returns [Port.Speed] as the view has it.
func (v *View) Speed(o *Port) float64 { return v.speeds[o.ID/2] }

// Toward is [Node.Toward] without the ports from which the host's leaf cannot be reached. The caller must not change it.
func (v *View) Toward(s *Node, host int) []*Port {
	all := s.Toward(host)
	if v.dead == 0 || all[0].toHost {
		return all
	}
	key := [2]int{s.ID, host / v.leaf}
	live, known := v.routes[key]
	if !known {
		leadsNowhere := func(o *Port) bool { return v.Speed(o) == 0 || len(v.Toward(o.far, host)) == 0 }
		if live = all; slices.ContainsFunc(all, leadsNowhere) {
			live = slices.DeleteFunc(slices.Clone(all), leadsNowhere)
		}
		v.routes[key] = live
	}
	return live
}

// ECMP forwards by hash.
type ECMP struct {
	view *View // nil if it never learns
}

// NewECMP returns switches that avoid a dead link once so long has passed, or with 0 never.
func (n *Network) NewECMP(reroute Time) *ECMP {
	if reroute == 0 {
		return &ECMP{}
	}
	return &ECMP{n.NewView(reroute)}
}

// Forward implements Forwarder. If the hash picks a known dead end, a second one picks
// among the others, so that flows on sound paths stay where they are.
func (e *ECMP) Forward(at *Node, p *Packet) {
	choices, hash := at.Toward(int(p.Dst)), at.Hash(p)
	out := choices[wiring.Scale(hash, len(choices))]
	if e.view != nil && e.view.dead > 0 {
		live := e.view.Toward(at, int(p.Dst))
		if len(live) == 0 {
			at.net.Discard(p)
			return
		}
		if len(live) < len(choices) && !slices.Contains(live, out) {
			out = live[wiring.Scale(wiring.Mix(hash), len(live))]
		}
	}
	out.Send(p)
}
