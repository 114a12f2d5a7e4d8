package uet

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"net/netip"

	"github.com/uetnic/uetnic/driver"
	"github.com/uetnic/uetnic/wire"
)

// sdi is the number on the wire of a card's one secure domain.
const sdi = 1

// A DomainKey is the secret that the cards of a secure domain share. Each card
// seals with a key derived from it, the card's [driver.SourceID] and its [Config.Epoch].
//
// A card's nonces restart whenever it is opened, so a DomainKey opens each
// address once in each epoch: to open a card again, raise its epoch. For the
// same reason it cannot be made from bytes, saved or printed. Copies are the
// same key, and are safe for concurrent use.
type DomainKey struct {
	// The secret is in closures, where fmt and reflect cannot reach it.
	derive func(source netip.Addr, epoch uint16) driver.Key
	claim  func(source netip.Addr, epoch uint16) error
}

// NewDomainKey draws a key from random, or from crypto/rand if that is nil.
// Outside a simulation, the source must never give the same bytes twice.
func NewDomainKey(random io.Reader) (DomainKey, error) {
	if random == nil {
		random = rand.Reader
	}
	domain := wire.Domain{Mode: wire.KeyCluster}
	if _, err := io.ReadFull(random, domain.Key[:]); err != nil {
		return DomainKey{}, fmt.Errorf("draw a domain key: %w", err)
	}
	if domain.Key == [32]byte{} {
		return DomainKey{}, errors.New("draw a domain key: the source of randomness gave only zeros")
	}
	claimed := &claims{latest: map[[4]byte]claim{}}
	return DomainKey{
		derive: func(source netip.Addr, epoch uint16) driver.Key {
			k := domain.Derive(netip.AddrFrom4(driver.SourceID(source)), uint64(epoch)<<48) // the top of the TSC
			return driver.Key{AES: k.AES, IVMask: k.IVMask, SDI: sdi, Epoch: epoch}
		},
		claim: claimed.take,
	}, nil
}

// String names the type and no more.
func (DomainKey) String() string { return "uet.DomainKey" }
