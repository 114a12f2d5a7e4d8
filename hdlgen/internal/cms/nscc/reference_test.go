package nscc_test

import "math"

// A reference is one context of NSCC in floating point. Beyond the published rules, quick adapt
// starts a new period after a pause, and spares a flow that did not press all through the last one.
// The rules leave the average open; here a decrease takes it back to the target.
type reference struct {
	card
	seen map[string]int // how often each case came up

	ceiling, cwnd, maxwnd, saved, inflight   float64
	baseRTT, avg                             float64
	acc, rcvd, achieved, calmed              float64
	ignored, toIgnore                        float64
	tAdj, tDec, tQA                          int
	fast, armed, timing, pressed, hasDrained bool
}

func newReference(c card, ceiling, now int, seen map[string]int) *reference {
	r := &reference{card: c, seen: seen, ceiling: float64(ceiling), cwnd: float64(ceiling), tAdj: now, tDec: now}
	r.setBase(float64(c.base))
	return r
}

func (r *reference) setBase(base float64) {
	r.baseRTT = base
	r.maxwnd = min(r.ceiling, max(float64(r.full), math.Floor(float64(r.windowGain)*(base+float64(r.cardTime))/16)))
}

func (r *reference) clamp() { r.cwnd = min(r.maxwnd, max(float64(r.full), r.cwnd)) }

func (r *reference) fly(bytes int) {
	r.inflight = float64(bytes)
	r.hasDrained = r.hasDrained || bytes == 0
}

func (r *reference) take(now int, s signal) {
	if r.hasDrained {
		r.timing = false
	}
	r.armed = r.armed && r.timing
	r.hasDrained = r.inflight == 0
	n := float64(s.bytes)
	r.ignored += n
	if rtt := float64(s.roundTrip); rtt > 0 && rtt < r.baseRTT {
		r.seen["base falls"]++
		r.setBase(rtt)
	}
	pressed := r.inflight+n >= min(math.Floor(r.cwnd)/2, r.maxwnd/4)
	r.pressed = r.pressed && pressed

	switch {
	case s.kind == ack:
		r.penalise(s)
		r.acknowledge(now, s, pressed)
	case s.kind == timeout:
		r.seen["timeout"]++
		r.cwnd -= n
	case s.kind == trim && s.lastHop && r.credited:
		r.seen["last-hop trim"]++
		r.sample(float64(r.base))
	case s.kind == trim:
		r.sample(float64(r.base))
		r.congested(now, n, pressed, "trim")
	case r.avg > float64(r.target):
		r.congested(now, n, pressed, "loss")
	default:
		r.seen["loss without delay"]++
	}
	r.clamp()
}

func (r *reference) penalise(s signal) {
	switch {
	case s.penalty > 0:
		r.seen["penalty"]++
		if r.saved == 0 {
			r.saved = r.cwnd
		}
		r.cwnd = max(float64(r.full), min(r.cwnd, r.inflight)-float64(s.penalty*s.bytes)/128)
	case s.restore && r.saved > 0:
		r.seen["restore"]++
		r.cwnd, r.saved = r.saved, 0
	}
}

func (r *reference) sample(delay float64) { r.avg += (delay - r.avg) / 80 }

func (r *reference) congested(now int, size float64, pressed bool, cause string) {
	r.armed = true
	if !r.quickAdapt(now, true, 0, pressed, cause) {
		r.seen["cut by "+cause]++
		r.cwnd -= size
	}
}

// quickAdapt reports whether to stop.
func (r *reference) quickAdapt(now int, marked bool, d float64, pressed bool, cause string) bool {
	if marked && r.ignored < r.toIgnore {
		r.seen["ignore"]++
		r.acc, r.rcvd = 0, 0
		return true
	}
	if r.timing && now <= r.tQA {
		return false
	}
	fires := r.timing && (r.armed || d > float64(r.quick)) && r.achieved < r.maxwnd/float64(int(1)<<r.gate)
	if fires && !r.pressed {
		r.seen["spared"]++
		fires = false
	}
	if fires {
		if !r.armed {
			cause = "delay"
		}
		r.seen["quick adapt by "+cause]++
		r.cwnd, r.toIgnore = max(r.achieved, float64(r.full)), r.inflight
		r.ignored, r.armed, r.acc, r.rcvd = 0, false, 0, 0
	}
	r.achieved, r.tQA, r.timing, r.pressed = 0, now+int(r.baseRTT)+r.target, true, pressed
	return fires
}

func (r *reference) acknowledge(now int, s signal, pressed bool) {
	n, target, d := float64(s.bytes), float64(r.target), r.avg
	r.rcvd += n
	r.achieved += n
	if s.roundTrip == 0 {
		r.seen["untimed"]++
	} else if d = float64(s.roundTrip) - r.baseRTT; !s.marked && d > target {
		r.sample(r.baseRTT / 4)
	} else {
		r.sample(d)
	}
	if r.quickAdapt(now, s.marked, d, pressed, "earlier trim") {
		return
	}

	switch {
	case s.marked && d < target:
		r.seen["no change"]++
	case s.marked:
		r.fast, r.calmed = false, 0
		if r.avg > target && float64(now-r.tDec) > r.baseRTT {
			r.seen["decrease"]++
			if 0.8*(r.avg-target)/r.avg > 0.5 {
				r.seen["halving"]++
			}
			r.cwnd *= max(0.5, 1-0.8*(r.avg-target)/r.avg)
			r.tDec, r.avg = now, target
		}
	case s.penalty > 0:
	case d >= target:
		r.seen["fair"]++
		r.acc += float64(r.fair) * n
	case r.fastIncrease(n, d):
		r.seen["fast"]++
	default:
		r.seen["proportional"]++
		r.acc += min(float64(r.alpha)/4096*(target-d), 1<<24) * n // at most 16 MiB a round trip
	}

	r.clamp()
	if due := now-r.tAdj > r.base; due || r.rcvd > 8*float64(r.full) {
		r.cwnd += r.acc / r.cwnd
		if due {
			r.cwnd += float64(r.eta)
			r.tAdj = now
		}
		r.acc, r.rcvd = 0, 0
	}
}

func (r *reference) fastIncrease(n, d float64) bool {
	if d >= float64(r.calm) {
		r.calmed, r.fast = 0, false
		return false
	}
	r.calmed += n
	if r.fast = r.fast || r.calmed > r.cwnd; r.fast {
		r.cwnd += float64(r.fastGain) / 4096 * n
	}
	return r.fast
}
