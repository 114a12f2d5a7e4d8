// Package member lets package node give a card a sealing key of its own, and load the keys of the cards that
// it meets. Package uet, which exports no way to do either, sets the functions when it is loaded.
package member

import "net/netip"

// A Life is the random number from which an opened card's sealing keys follow, under a secret and a job. It is public.
type Life [32]byte

// A Keyring holds the keys of one card of a job. No call chooses the life with which that card seals.
type Keyring interface {
	// Life returns the card's own, which was drawn from crypto/rand.
	Life() Life
	// Key returns the uet.DomainKey with which to open the card, once.
	Key() any
	// Admit has a *uet.Domain of that key open the packets that ip seals in a life, in the generation first and
	// the next, and no others of ip. A key that is loaded already keeps its replay horizon. Only the first call
	// for an address needs room in the card. After an error the card has no key of ip.
	Admit(domain any, ip netip.Addr, life Life, first uint64) error
}

var (
	// NewKeyring draws a life, under a uet.Secret.
	NewKeyring func(secret any, job uint32) (Keyring, error)
	// Meet tells a *uet.Card the MAC address by which to answer the large sends of ip, although it has no peer there.
	Meet func(card any, ip netip.Addr, mac [6]byte)
)
