package uet

import (
	"encoding/binary"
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
	held   map[netip.Addr]*[2]heldKey // by AN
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
	r := &keyring{secret: secret, job: job, life: draw(), held: map[netip.Addr]*[2]heldKey{}}
	r.own = localKey(r.root(r.life))
	r.own.unshared = true
	return r, nil
}

func (r *keyring) root(life member.Life) [32]byte {
	return r.secret.key.expand("member key", append(binary.BigEndian.AppendUint32(nil, r.job), life[:]...))
}

func (r *keyring) Life() member.Life { return r.life }
func (r *keyring) Key() any          { return r.own }

func (r *keyring) Admit(domain any, ip netip.Addr, life member.Life, first, last uint64) error {
	if r.held[ip] == nil {
		r.held[ip] = new([2]heldKey)
	}
	held := r.held[ip]
	for an, k := range held {
		if k.PeerKey != nil && (k.life != life || k.generation != first && k.generation != last) {
			held[an] = heldKey{}
			if err := k.Close(); err != nil {
				return err
			}
		}
	}
	theirs := DomainKey{root: hide(r.root(life))} // without epochs it cannot seal
	for _, generation := range []uint64{first, last} {
		an := anOf(generation)
		if held[an].PeerKey != nil {
			continue
		}
		key := theirs.opener(ip, 0, generation)
		loaded, err := domain.(*Domain).dev.AddPeer(ip, driver.Key{AES: key.AES, IVMask: key.IVMask, AN: an})
		if err != nil {
			return err
		}
		held[an] = heldKey{loaded, life, generation}
	}
	return nil
}

// meet notes a card that may send to this one although the caller has no peer on it.
func (c *Card) meet(ip netip.Addr, mac [6]byte) {
	c.macs[ip], c.met[ip] = mac, true
	c.closeIdleReplies(func(p *Peer) bool { return p.address.IP == ip && p.address.MAC != mac })
}
