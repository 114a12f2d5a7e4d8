package job

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/uetnic/uetnic/host/stripe"
	"github.com/uetnic/uetnic/host/uet"
	"github.com/uetnic/uetnic/internal/fep"
)

// A fabric is a rank's FEPs, and what it has opened of them.
type fabric struct {
	file      fep.File
	feps      []fep.FEP
	agreement *uet.Agreement // nil without TSS
	keyLog    io.WriteCloser
	cards     []*card // by plane, once open
	stripes   []*stripe.Group
	endpoints []*uet.Endpoint // the plain ones
	serving   bool
}

// A card is an open FEP.
type card struct {
	*fep.Card
	lost error
}

// Simulated reports whether the rank has open cards, and they are simulated.
func (j *Job) Simulated() bool { return len(j.cards) > 0 && j.cards[0].Simulated }

// openCards opens them unless they are open.
func (j *Job) openCards() error {
	if j.cards != nil {
		return nil
	}
	key, err := j.agree()
	if err == nil {
		j.keyLog, err = fep.KeyLog(os.Getenv)
	}
	if err != nil {
		return err
	}
	cfg := uet.Config{Domain: uet.DomainConfig{Key: key, Generation: uint64(j.step / 2), PacketLimit: j.cfg.PacketLimit}, KeyLog: j.keyLog, OnAlarm: j.alarm}
	for _, p := range j.feps {
		c, err := j.file.Open(p, cfg)
		if err != nil {
			return err
		}
		if j.cards = append(j.cards, &card{Card: c}); j.agreement != nil {
			if err := j.catchUp(c.Domain()); err != nil {
				return err
			}
		}
	}
	return nil
}

// eachCard calls do for each card that is not lost. Losing one is an error only if it is the last.
func (j *Job) eachCard(do func(*card) error) error {
	live := 0
	for i, c := range j.cards {
		if c.lost != nil {
			continue
		}
		switch err := do(c); {
		case err == nil:
			live++
		case !errors.Is(err, uet.ErrLost):
			return fmt.Errorf("the FEP %v: %w", c.IP(), err)
		default:
			c.lost = fmt.Errorf("the FEP %v: %w", c.IP(), err)
			j.cfg.Log.WithField("rank", j.Rank()).Warnf("plane %d has lost its card: %v", j.feps[i].Plane, c.lost)
		}
	}
	if live == 0 && len(j.cards) > 0 {
		return j.cards[0].lost
	}
	return nil
}

// Poll answers the cards' neighbours and takes the rank's steps in the rotation of keys. Its error is the job's.
// It waits only while a key is worn and cannot be replaced, because another rank has not polled since the last rotation.
//
// The job's calls that wait, and the Poll and Wait of its stripe groups, do all that too. So call it
// in a loop over plain endpoints, and now and then in a long computation.
func (j *Job) Poll() error {
	for _, c := range j.cards {
		if c.lost == nil && j.Err() == nil {
			_ = c.Wait(c.Now()) // which looks for alarms; if the card has failed, so does its link
		}
	}
	return j.poll()
}

// poll is Poll for a caller that polls the cards' endpoints.
func (j *Job) poll() error {
	if err := j.Err(); err != nil {
		return err
	}
	err := j.eachCard(func(c *card) error { return c.Link.Poll() })
	if err == nil {
		err = j.rotate()
	}
	if err != nil {
		return j.Abort(err)
	}
	return j.holdBack()
}

// serve is what a rank does while it waits for others. It reports whether there are cards to look after.
func (j *Job) serve() bool {
	if !j.serving {
		j.serving = true
		defer func() { j.serving = false }()
		// A worn key is not for new work, and a stripe group whose hook is holding back must not be entered again.
		if j.Poll() == nil && !j.worn && !j.holding {
			// Completions and errors stay there for the owner to find.
			j.stripes = slices.DeleteFunc(j.stripes, func(s *stripe.Group) bool { return closed(s.Poll(nil)) })
			j.endpoints = slices.DeleteFunc(j.endpoints, func(e *uet.Endpoint) bool { return closed(e.Poll(nil)) })
		}
	}
	return len(j.cards) > 0
}

func closed(_ int, err error) bool { return errors.Is(err, uet.ErrClosed) }

func (j *Job) closeCards() (err error) {
	for _, s := range j.stripes {
		err = cmp.Or(err, s.Close())
	}
	for _, c := range j.cards {
		err = cmp.Or(err, c.Close())
	}
	if j.keyLog != nil {
		err = cmp.Or(err, j.keyLog.Close())
	}
	return err
}
