package uet

import (
	"crypto/hkdf"
	"crypto/rand"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"net/netip"
	"sync"

	"github.com/uetnic/uetnic/driver"
	"github.com/uetnic/uetnic/internal/seededkey"
	"github.com/uetnic/uetnic/wire"
)

// A DomainKey is what the cards of a secure domain share. Each card seals with a key
// derived from it, the generation, and the card's [driver.SourceID] and epoch.
//
// A card's nonces restart whenever it is opened, so a DomainKey gives an address a new
// epoch each time that it joins. For the same reason it cannot be made from bytes, saved
// or printed. Copies are the same key, and are safe for concurrent use. The zero value is no key.
type DomainKey struct {
	root   hidden
	epochs epochSource

	unshared bool // it is one card's own, and its keyring loads the others' keys
}

// A hidden is key material in a closure, where fmt and reflect cannot reach it.
type hidden func() [32]byte

func hide(key [32]byte) hidden { return func() [32]byte { return key } }

// expand derives a key for one purpose. No label has a zero byte, so none can pass for another.
func (h hidden) expand(label string, context []byte) [32]byte {
	key := h()
	derived, err := hkdf.Expand(sha256.New, key[:], "uetnic v1 "+label+"\x00"+string(context), len(key))
	if err != nil {
		panic(err) // only for lengths other than these
	}
	return [32]byte(derived)
}

// draw returns bytes from crypto/rand, which never fails.
func draw() (b [32]byte) {
	_, _ = rand.Read(b[:])
	return b
}

// An epochSource gives a source ID an epoch that it has never had under the key, and a start for its nonces.
type epochSource func(ip netip.Addr) (epoch uint16, firstNonce uint64, err error)

// NewDomainKey draws a key from crypto/rand, for cards that this process opens.
func NewDomainKey() (DomainKey, error) { return localKey(draw()), nil }

func init() { seededkey.New = func(root [32]byte) any { return localKey(root) } }

// localKey counts epochs in memory, so no other DomainKey with this root may open the same addresses.
func localKey(root [32]byte) DomainKey {
	var mu sync.Mutex
	taken := claims{}
	return DomainKey{root: hide(root), epochs: func(ip netip.Addr) (uint16, uint64, error) {
		mu.Lock()
		defer mu.Unlock()
		epoch, err := taken.take(ip)
		return epoch, 0, err
	}}
}

// String names the type and no more.
func (DomainKey) String() string { return "uet.DomainKey" }

func (k DomainKey) valid() bool { return k.root != nil }

// claim takes the next epoch of ip. No two claims share a key, a source ID and an epoch.
func (k DomainKey) claim(ip netip.Addr) (*sealer, error) {
	if !k.valid() {
		return nil, errors.New("the DomainKey is the zero value, which is no key")
	}
	if err := checkSource(ip); err != nil {
		return nil, err
	}
	epoch, firstNonce, err := k.epochs(ip)
	if err != nil {
		return nil, err
	}
	return &sealer{epoch: epoch, firstNonce: firstNonce, domain: k, source: ip}, nil
}

// opener returns the key with which source seals. It must only be used to open packets. k must be valid.
func (k DomainKey) opener(source netip.Addr, epoch uint16, generation uint64) wire.Key {
	domain := wire.Domain{Mode: wire.KeyCluster, Key: k.root.expand("generation", binary.BigEndian.AppendUint64(nil, generation))}
	return domain.Derive(netip.AddrFrom4(driver.SourceID(source)), uint64(epoch)<<48) // the top of the TSC
}

// A sealer is the right to seal as one source in one epoch.
type sealer struct {
	epoch      uint16
	firstNonce uint64 // where the card's counter should start

	domain DomainKey
	source netip.Addr

	mu      sync.Mutex
	started bool
	latest  uint64 // the generation last given, once started
}

// key gives out the sealing key of a generation, once. Generations must rise.
func (s *sealer) key(generation uint64) (wire.Key, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.started && generation <= s.latest {
		return wire.Key{}, fmt.Errorf("%v has sealed with generation %d, so it cannot start on generation %d", s.source, s.latest, generation)
	}
	s.started, s.latest = true, generation
	return s.domain.opener(s.source, s.epoch, generation), nil
}
