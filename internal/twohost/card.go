package twohost

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/netip"
	"time"

	"github.com/uetnic/uetnic/host/link"
	"github.com/uetnic/uetnic/host/uet"
	"github.com/uetnic/uetnic/internal/fep"
)

// openCard opens the card, with what is this host's own added to cfg, and waits for its link.
func (s *session) openCard(ctx context.Context, cfg uet.Config) (err error) {
	cfg.Timing.LinkGbps = s.LinkGbps
	cfg.Network.VLAN, cfg.Network.Priority = s.VLAN, s.Priority
	cfg.OnAlarm = func(a uet.Alarm) { s.Log.Warn(a.String()) }
	place := fep.FEP{IP: s.Prefix, Gateway: s.Gateway, MAC: s.MAC}
	if s.card, err = place.Start(s.device, cfg); err != nil {
		return err
	}
	return s.persist(ctx, s.card.Link.WaitUp)
}

// reach returns the address by which frames get to the other card. It asks on the wire, which also
// waits out a switch port that is up but does not forward yet: UET would give up in milliseconds.
func (s *session) reach(ctx context.Context, ip netip.Addr) (uet.Address, error) {
	to := uet.Address{IP: ip}
	err := s.persist(ctx, func(timeout time.Duration) (err error) {
		to.MAC, err = s.card.Link.Resolve(to.IP, timeout)
		return err
	})
	return to, err
}

// persist waits for the network in short tries, between which an interrupt or the other host may end the run.
func (s *session) persist(ctx context.Context, try func(timeout time.Duration) error) error {
	const tries, each = 20, 500 * time.Millisecond
	for n := 1; ; n++ {
		switch err := try(each); {
		case !errors.Is(err, link.ErrDown) && !errors.Is(err, link.ErrNoAnswer):
			return err
		case n == tries:
			return fmt.Errorf("%d times, %w", tries, err)
		}
		err := ctx.Err()
		if s.conn != nil {
			err = cmp.Or(err, s.conn.Err())
		}
		if err != nil {
			return err
		}
	}
}

func (s *session) closeCard() error {
	card := s.card
	if s.card = nil; card == nil {
		return nil
	}
	return card.Close()
}
