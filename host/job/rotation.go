package job

import (
	"fmt"
	"slices"
	"time"

	"github.com/uetnic/uetnic/host/uet"
)

// A rotation is a rank's progress through the steps that rotate the job's keys. All ranks take each before any takes the next.
//
// At an odd step a rank switches. At an even one it retires the old generation and at once prepares the next, as it does when it
// opens its cards. So a rank whose key is worn switches without asking, and the others have until its next key is worn to follow.
type rotation struct {
	step     int
	worn     bool          // some card's key, in the present generation
	holding  bool          // the rank waits in holdBack
	retireAt time.Duration // by the first live card's clock; 0 until all have switched
}

func (r *rotation) generation() uint64 { return uint64(r.step+1) / 2 }

func (r *rotation) switched() bool { return r.step%2 == 1 }

func (j *Job) alarm(a uet.Alarm) {
	switch {
	case a.Kind == uet.AlarmKeyWorn && j.owns(a.Domain):
		j.worn = j.worn || a.Generation == j.generation()
	case j.cfg.OnAlarm != nil:
		j.cfg.OnAlarm(a)
	default:
		j.cfg.Log.WithField("rank", j.Rank()).Warn(a.String())
	}
}

// owns reports whether d is the job's domain on one of the cards, and not one that the program has joined.
func (j *Job) owns(d *uet.Domain) bool {
	return slices.ContainsFunc(j.cards, func(c *card) bool { return c.Domain() == d })
}

// catchUp brings a card that was opened in the generation of the last even step to the rank's step.
func (r *rotation) catchUp(d *uet.Domain) error {
	if err := d.Prepare(); err != nil || !r.switched() {
		return err
	}
	return d.Switch()
}

// rotate takes the next step if it is due.
func (j *Job) rotate() error {
	var step func(*uet.Domain) error
	switch begun, agreed := j.member.Steps(); {
	case agreed < j.step:
		return nil
	case !j.switched() && (j.worn || begun > j.step):
		step, j.worn = (*uet.Domain).Switch, false
	case j.switched() && j.drained():
		step, j.retireAt = retireAndPrepare, 0
	default:
		return nil
	}
	j.step++
	err := j.eachCard(func(c *card) error { return step(c.Domain()) })
	if err != nil {
		return fmt.Errorf("rotate the keys: %w", err)
	}
	j.member.Step(j.step)
	return nil
}

func retireAndPrepare(d *uet.Domain) error {
	if err := d.Retire(); err != nil {
		return err
	}
	return d.Prepare()
}

// drained reports whether the old generation's packets have had their time to arrive, since the first call after all had switched.
func (j *Job) drained() bool {
	for _, c := range j.cards {
		if c.lost == nil {
			if j.retireAt == 0 {
				j.retireAt = c.Now() + c.Timing().PacketLifetime()
			}
			return c.Now() >= j.retireAt
		}
	}
	return true
}

// holdBack waits while a key is worn and other ranks keep it from being replaced. What is left of it is for ACKs and the work in flight.
func (j *Job) holdBack() error {
	if !j.worn || j.serving {
		return nil
	}
	j.holding = true
	defer func() { j.holding = false }()
	return j.member.AwaitSteps("a rotation of its worn key, for which all ranks must poll", func() bool { return !j.worn })
}
