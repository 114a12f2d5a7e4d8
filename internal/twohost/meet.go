package twohost

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/netip"
	"syscall"
	"time"

	"github.com/uetnic/uetnic/driver"
	"github.com/uetnic/uetnic/host/uet"
	"github.com/uetnic/uetnic/internal/control"
)

// version changes with the hello, and with anything that package measure sends or expects in a buffer.
const version = 1

// lookEvery is how often a host that waits for the other looks at its card and its context.
const lookEvery = 10 * time.Millisecond

// A hello is each host's first message.
type hello struct {
	IP     netip.Addr `json:"ip"`
	MAC    [6]byte    `json:"mac"`             // only so that two alike are refused
	Offer  string     `json:"offer,omitzero"`  // under TSS; it is public
	Params Params     `json:"params,omitzero"` // from the client
}

func parseHello(text []byte) (h hello, err error) {
	if json.Unmarshal(text, &h) != nil || driver.CheckAddress(h.IP, h.MAC) != nil {
		return h, errors.New("its first message does not introduce a card")
	}
	return h, nil
}

func (s *session) protocol() control.Protocol {
	return control.Protocol{Name: "perf", Version: version, Timeout: s.Timeout}
}

// introduce returns this host's hello, and under TSS the agreement that it offers.
func (s *session) introduce() (text []byte, agreement *uet.Agreement, err error) {
	own := hello{IP: s.Prefix.Addr(), MAC: s.MAC}
	if s.Client {
		own.Params = s.Params
	}
	if s.Params.TSS != "off" {
		if agreement, err = s.Secret.Offer(own.IP); err != nil {
			return nil, nil, err
		}
		if text, err = agreement.Offer().MarshalText(); err != nil {
			return nil, nil, err
		}
		own.Offer = string(text)
	}
	text, err = json.Marshal(own)
	return text, agreement, err
}

// agree checks that the two cards can talk, and under TSS gives their key.
func (s *session) agree(other hello, agreement *uet.Agreement) (key uet.DomainKey, err error) {
	s.result.Peer = other.IP
	switch own := s.Prefix.Addr(); {
	case other.IP == own:
		return key, fmt.Errorf("both cards have the address %v: give each its own --ip", own)
	case other.IP.Is4() != own.Is4():
		return key, fmt.Errorf("the cards have the addresses %v and %v: give --ip as IPv4 on both hosts, or as IPv6 on both", own, other.IP)
	case other.MAC == s.MAC:
		return key, errors.New("both cards have the same MAC address: give each its own --mac")
	case agreement == nil:
		return key, nil
	}
	var offer uet.Offer
	if err = offer.UnmarshalText([]byte(other.Offer)); err == nil {
		key, err = agreement.Key(agreement.Offer(), offer)
	}
	if err != nil {
		return key, fmt.Errorf("agree a key under --secret: %w", err)
	}
	return key, nil
}

// call is the client's way to meet the server.
func (s *session) call(ctx context.Context) (other hello, key uet.DomainKey, err error) {
	text, agreement, err := s.introduce()
	if err != nil {
		return other, key, err
	}
	if s.conn, err = control.Dial(ctx, s.Address, s.protocol(), text); errors.Is(err, syscall.ECONNREFUSED) {
		err = fmt.Errorf("%w: first start the server there, by this command without SERVER", err)
	}
	for text = nil; text == nil && err == nil; err = cmp.Or(err, ctx.Err()) {
		text, err = s.conn.Receive(lookEvery)
	}
	if err != nil {
		return other, key, err
	}
	if other, err = parseHello(text); err != nil {
		return other, key, fmt.Errorf("%s: %w", s.conn.Peer(), err)
	}
	key, err = s.agree(other, agreement)
	return other, key, err
}

// serve is the server's way to meet a client.
func (s *session) serve(ctx context.Context) (other hello, key uet.DomainKey, err error) {
	text, agreement, err := s.introduce()
	if err == nil {
		other, err = s.await(ctx)
	}
	if err == nil {
		err = s.Params.admit(other.Params, s.Given)
	}
	if err == nil {
		s.result.Params = other.Params
		key, err = s.agree(other, agreement)
	}
	if err == nil {
		err = s.conn.Send(text)
	}
	return other, key, cmp.Or(err, s.closeCard())
}

// await waits for a client. Meanwhile the card is open, without keys or endpoints, so
// that it answers pings and its faults show before anyone comes.
func (s *session) await(ctx context.Context) (hello, error) {
	if err := s.openCard(ctx, uet.Config{Protection: uet.CRC}); err != nil {
		return hello{}, err
	}
	listener, err := control.Listen(s.Address, s.protocol(), func(text []byte) error {
		_, err := parseHello(text)
		return err
	}, s.Log)
	if err != nil {
		return hello{}, fmt.Errorf("%w; --listen and --port choose another address", err)
	}
	defer func() { _ = listener.Close() }()
	s.Listening(listener.Addr())
	for {
		var text []byte
		if s.conn, text, err = listener.Accept(lookEvery); s.conn != nil {
			return parseHello(text)
		}
		if err := cmp.Or(err, ctx.Err(), s.card.Wait(s.card.Now()), s.card.Link.Poll()); err != nil {
			return hello{}, err
		}
	}
}
