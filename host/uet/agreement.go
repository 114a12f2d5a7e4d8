package uet

import (
	"bytes"
	"crypto/hmac"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/netip"
	"slices"
	"sync"

	"github.com/uetnic/uetnic/driver"
)

var errTooManyMembers = fmt.Errorf("a secure domain may have at most %d addresses", maxMembers)

// An Agreement makes a fresh domain key with other processes that have the same [Secret]. Each
// sends its [Agreement.Offer] to the others over any channel, and calls [Agreement.Key] with them all.
// The channel needs no protection: whoever tampers with it can only keep the members from talking.
//
// An Agreement cannot be saved, so a process that starts again needs a new one, and all members
// a new key. Copies are the same agreement, and are safe for concurrent use.
type Agreement struct {
	secret Secret
	own    Offer
	keys   *sync.Map // DomainKey by the digest of the offers, so that each root has one count of epochs
}

// Offer starts an agreement for the cards, at these addresses, that this process will open.
func (s Secret) Offer(ips ...netip.Addr) (*Agreement, error) {
	switch {
	case s.key == nil:
		return nil, errNoSecret
	case len(ips) == 0:
		return nil, errors.New("an offer needs the address of at least one card")
	}
	if err := (members{}).add(ips); err != nil {
		return nil, err
	}
	o := Offer{fingerprint: s.Fingerprint(), random: draw(), ips: slices.SortedFunc(slices.Values(ips), netip.Addr.Compare)}
	o.tag = [32]byte(s.tag("offer", o.body()))
	return &Agreement{secret: s, own: o, keys: new(sync.Map)}, nil
}

// Offer returns what this process sends to the other members.
func (a *Agreement) Offer() Offer {
	if a == nil {
		return Offer{}
	}
	return a.own
}

// Key returns the domain key of the members that made these offers, in any order. They must
// include this agreement's own, and no address twice. The key opens only this agreement's addresses.
//
// The same offers give the same key again, with the epochs that it has used. Other offers give an unrelated key.
func (a *Agreement) Key(offers ...Offer) (DomainKey, error) {
	if a == nil || a.keys == nil {
		return DomainKey{}, errors.New("the Agreement is nil or the zero value: get one from Secret.Offer")
	}
	digest, err := a.digest(offers)
	if err != nil {
		return DomainKey{}, err
	}
	// Any other process with this root saw these offers too, and so opens other source IDs.
	key, own := localKey(a.secret.key.expand("agreed key", digest[:])), a.own.ips
	next := key.epochs
	key.epochs = func(ip netip.Addr) (uint16, uint64, error) {
		if _, found := slices.BinarySearchFunc(own, ip, netip.Addr.Compare); !found {
			return 0, 0, fmt.Errorf("the key cannot open %v, which was not among the addresses given to Secret.Offer", ip)
		}
		return next(ip)
	}
	first, _ := a.keys.LoadOrStore(digest, key)
	return first.(DomainKey), nil
}

// digest checks the offers and hashes them.
func (a *Agreement) digest(offers []Offer) (sum [32]byte, err error) {
	var bodies [][]byte
	all := members{}
	for i, o := range offers {
		body := o.body()
		switch {
		case len(o.ips) == 0:
			err = errNoOffer
		case o.fingerprint != a.own.fingerprint:
			err = fmt.Errorf("%v has another secret: its fingerprint is %s, and this host's is %s", o.ips[0], o.fingerprint, a.own.fingerprint)
		case !hmac.Equal(o.tag[:], a.secret.tag("offer", body)):
			err = fmt.Errorf("it names %v, but was changed on its way or forged", o.ips[0])
		default:
			err = all.add(o.ips)
		}
		if err != nil {
			return sum, fmt.Errorf("offer %d of %d: %w", i+1, len(offers), err)
		}
		bodies = append(bodies, body)
	}
	slices.SortFunc(bodies, bytes.Compare)
	if _, found := slices.BinarySearchFunc(bodies, a.own.body(), bytes.Compare); !found {
		return sum, errors.New("the offers lack this agreement's own, without which the key may be an old one")
	}
	return sha256.Sum256(bytes.Join(bodies, nil)), nil
}

// members holds addresses by source ID.
type members map[[4]byte]netip.Addr

func (m members) add(ips []netip.Addr) error {
	if len(m)+len(ips) > maxMembers {
		return errTooManyMembers
	}
	for _, ip := range ips {
		if err := checkSource(ip); err != nil {
			return err
		}
		id := driver.SourceID(ip)
		if holder, taken := m[id]; holder == ip {
			return fmt.Errorf("%v is offered twice, but only one process may open it", ip)
		} else if taken {
			return sameSource(ip, holder)
		}
		m[id] = ip
	}
	return nil
}
