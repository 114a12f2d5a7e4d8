package sim

import (
	"errors"
	"fmt"
	"io"
	"net/netip"

	"github.com/uetnic/uetnic/host/uet"
	"github.com/uetnic/uetnic/internal/seededkey"
)

// newKey returns a domain key for all the nodes.
func (r *rack) newKey() (key uet.DomainKey, err error) {
	if r.cfg.hasSecret() {
		return r.agree()
	}
	var root [32]byte
	if _, err := io.ReadFull(r.random, root[:]); err != nil {
		return key, err
	}
	return seededkey.New(root).(uet.DomainKey), nil
}

// agree has this process, which opens every card, agree a key with itself.
func (r *rack) agree() (uet.DomainKey, error) {
	var ips []netip.Addr
	for _, n := range r.nodes {
		ips = append(ips, n.IP)
	}
	agreement, err := r.cfg.Secret.Offer(ips...)
	if err != nil {
		return uet.DomainKey{}, err
	}
	return agreement.Key(agreement.Offer())
}

// rotate passes over closed cards, which catch up at their restart. After an error it goes on where it stopped.
func (r *rack) rotate() error {
	if r.cfg.Protection != uet.TSS {
		return errors.New("only cards under TSS have keys to rotate")
	}
	if len(r.unswitched) == 0 {
		var prepared []*uet.Domain
		for _, n := range r.nodes {
			switch err := n.Domain().Prepare(); {
			case err == nil, errors.Is(err, uet.ErrOutOfOrder):
				prepared = append(prepared, n.Domain())
			case !errors.Is(err, uet.ErrClosed):
				return fmt.Errorf("the card at %v: %w", n.IP, err)
			}
		}
		r.unswitched = prepared
	}
	for ; len(r.unswitched) > 0; r.unswitched = r.unswitched[1:] {
		if err := r.unswitched[0].Switch(); err != nil && !errors.Is(err, uet.ErrClosed) {
			return err
		}
	}
	return nil
}

// generation is the latest that a card has sealed with.
func (r *rack) generation() (latest uint64) {
	for _, n := range r.nodes {
		if d := n.Domain(); d != nil {
			latest = max(latest, d.Generation())
		}
	}
	return latest
}

// exchangeEpochs tells a card that has just opened the epochs of the others, and them its own.
func (r *rack) exchangeEpochs(n *Node) (failed error) {
	for _, other := range r.nodes {
		if other == n {
			continue
		}
		err := other.Domain().SetPeerEpoch(n.IP, n.Domain().Epoch())
		if errors.Is(err, uet.ErrClosed) {
			err = nil // it learns all epochs at its own restart
		}
		failed = errors.Join(failed, err, n.Domain().SetPeerEpoch(other.IP, other.Domain().Epoch()))
	}
	return failed
}
