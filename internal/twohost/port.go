package twohost

import (
	"context"
	"errors"

	"github.com/uetnic/uetnic/host/uet"
)

// A port is an open card on its network.
type port struct {
	card *uet.Card
}

// openPort opens the card, with what is this host's own added to cfg.
func (s *session) openPort(cfg uet.Config) error {
	cfg.IP, cfg.MAC, cfg.Timing.LinkGbps = s.Prefix.Addr(), s.MAC, s.LinkGbps
	cfg.Network.VLAN, cfg.Network.Priority = s.VLAN, s.Priority
	cfg.OnAlarm = func(a uet.Alarm) { s.Log.Warn(a.String()) }
	card, err := uet.Open(s.device.Bus, cfg)
	if err != nil {
		return err
	}
	s.port = &port{card: card}
	return nil
}

func (p *port) poll() error { return nil }

// reach returns the address by which frames get to the other card.
func (s *session) reach(_ context.Context, other hello) (uet.Address, error) {
	if s.Gateway.IsValid() {
		return uet.Address{}, errors.New("a gateway cannot be resolved")
	}
	return uet.Address{IP: other.IP, MAC: other.MAC}, nil
}

func (s *session) closePort() error {
	if s.port == nil {
		return nil
	}
	card := s.port.card
	s.port = nil
	return card.Close()
}
