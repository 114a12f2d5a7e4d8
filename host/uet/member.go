package uet

import (
	"encoding/binary"
	"errors"
	"net/netip"

	"github.com/uetnic/uetnic/driver"
	"github.com/uetnic/uetnic/host/internal/member"
)

func init() {
	member.NewKeyring = func(secret any, job uint32) (member.Keyring, error) { return newKeyring(secret.(Secret), job) }
	member.Meet = func(card any, ip netip.Addr, mac [6]byte) { card.(*Card).meet(ip, mac) }
}

// A keyring is a [member.Keyring]. Each member of its domain has a root of its own, so
// their epochs are all 0, and their generations have nothing to do with one another.
type keyring struct {
	secret Secret
	job    uint32
	life   member.Life
	own    DomainKey
	held   map[netip.Addr][2]heldKey // by AN
}

type heldKey struct {
	*driver.PeerKey // nil if there is none
	life            member.Life
	generation      uint64
}

func newKeyring(secret Secret, job uint32) (member.Keyring, error) {
	if secret.key == nil {
		return nil, errNoSecret
	}
	r := &keyring{secret: secret, job: job, life: draw(), held: map[netip.Addr][2]heldKey{}}
	r.own = localKey(r.root(r.life))
	r.own.unshared = true
	return r, nil
}

func (r *keyring) root(life member.Life) [32]byte {
	return r.secret.key.expand("member key", append(binary.BigEndian.AppendUint32(nil, r.job), life[:]...))
}

func (r *keyring) Life() member.Life { return r.life }
func (r *keyring) Key() any          { return r.own }

func (r *keyring) Admit(domain any, ip netip.Addr, life member.Life, first uint64) error {
	held := r.held[ip]
	theirs := DomainKey{root: hide(r.root(life))} // without epochs it cannot seal
	for _, generation := range []uint64{first, first + 1} {
		an := anOf(generation)
		k := &held[an]
		if k.PeerKey != nil && k.life == life && k.generation == generation {
			continue
		}
		secret := theirs.opener(ip, 0, generation)
		key := driver.Key{AES: secret.AES, IVMask: secret.IVMask, AN: an}
		var err error
		if k.life, k.generation = life, generation; k.PeerKey != nil {
			err = k.Replace(key)
		} else {
			k.PeerKey, err = domain.(*Domain).dev.AddPeer(ip, key)
		}
		if err != nil {
			delete(r.held, ip)
			if other := held[1-an]; other.PeerKey != nil {
				err = errors.Join(err, other.Close())
			}
			return err
		}
	}
	r.held[ip] = held
	return nil
}

// meet notes a card that may send to this one although the caller has no peer on it.
func (c *Card) meet(ip netip.Addr, mac [6]byte) {
	c.macs[ip], c.met[ip] = mac, true
	c.closeIdleReplies(func(p *Peer) bool { return p.address.IP == ip && p.address.MAC != mac })
}
