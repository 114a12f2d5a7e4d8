package uet

import (
	"fmt"

	"github.com/uetnic/uetnic/fabric/model/internal/engine"
	"github.com/uetnic/uetnic/fabric/model/internal/nscc"
)

const (
	mostProbes    = 3 // before the first timeout
	mostDoublings = 6
)

// A timer watches a PDC that has packets in flight or waits for credit. Without progress it probes, then times out with
// a doubling wait, and at last fails. Progress only moves the time, which the event that is pending finds out.
type timer struct {
	due             engine.Time
	probes, retries uint8
	active, armed   bool
	inside          bool // none of the packets in flight has left the card
	grace           bool // none has since the wait began, and the first to do so begins it anew
}

func (w *timer) restart(t *transport) {
	w.due, w.probes, w.retries, w.grace = t.net.Now()+t.probeTime, 0, 0, true
}

func (w *timer) departed(t *transport) {
	if w.grace {
		w.restart(t)
	}
	w.inside, w.grace = false, false
}

// isStarved ends without a grant if a late ACK covers the resend that wanted one.
func (d *pdc) isStarved() bool { return d.credit != nil && d.credit.starved && d.hasWork() }

// watch tells the timer of an event. first says that it cut the only packet in flight.
func (d *pdc) watch(progress, first bool) {
	w := &d.timer
	if progress || !w.active {
		w.restart(d.t)
		w.inside = first && !w.active
	}
	if w.active = d.head < d.cut || d.isStarved(); w.active && !w.armed {
		d.sleep()
	}
}

// sleep lasts no longer than the first back-off, since progress can bring the time forward.
func (d *pdc) sleep() {
	d.timer.armed = true
	d.t.net.At(min(d.timer.due, d.t.net.Now()+d.t.retryTime), (*alarm)(d), nil)
}

// An alarm is a PDC as its timer wakes.
type alarm pdc

func (a *alarm) Handle(*engine.Packet) {
	d := (*pdc)(a)
	t, w, now := d.t, &d.timer, d.t.net.Now()
	switch {
	case !w.active:
		w.armed = false
		return
	case now < w.due:
	case w.probes < mostProbes:
		if w.probes, w.due = w.probes+1, now+t.probeTime; !w.inside {
			d.enquire(false)
		}
	case int(w.retries) >= t.retries:
		d.fail()
		return
	default:
		w.retries, w.due, w.grace = w.retries+1, now+t.backOff(int(w.retries)), false
		d.timeOut()
	}
	d.sleep()
}

// enquire asks the target what has come, and for the credit that the PDC lacks.
func (d *pdc) enquire(volley bool) {
	if d.head < d.cut {
		d.sendControl(probe, volley, d.t.counts.probes)
	}
	if d.isStarved() {
		d.sendControl(creditRequest, volley, d.t.counts.requests)
	}
}

// timeOut resends the oldest packet. A PDC whose target may be dead must not fill the window of the others.
func (d *pdc) timeOut() {
	d.t.net.Counts.Timeouts++
	if d.head < d.cut {
		d.paused = true
		d.setShare(d.waiting, d.waiting)
		if tr := d.tracker(d.head); !tr.pending {
			if !tr.due {
				d.miss(tr, nscc.TimedOut)
			}
			d.resend(d.head)
		}
	}
	d.enquire(true)
	d.context.proceed(d.t)
}

func (d *pdc) fail() {
	if d.head < d.cut {
		d.tracker(d.head).message.Fail(fmt.Errorf("its peer did not answer through %d timeouts", d.t.retries))
	} else {
		d.queue[0].Fail(fmt.Errorf("its peer gave no credit through %d timeouts", d.t.retries))
	}
}
