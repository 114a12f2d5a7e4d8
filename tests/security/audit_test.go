package security

import (
	"bytes"
	"crypto/aes"
	"crypto/cipher"
	"crypto/subtle"
	"encoding/binary"
	"fmt"
	"net/netip"
	"slices"
	"strings"
	"testing"
)

// This file reads the key log and the wire format by itself, without package wire.

// A loggedKey is a line of a key log.
type loggedKey struct {
	source    netip.Addr
	an        byte
	key, mask []byte
	gcm       cipher.AEAD
}

func readKeys(t testing.TB, log string) (keys []loggedKey) {
	t.Helper()
	for line := range strings.Lines(log) {
		var k loggedKey
		var source string
		_, err := fmt.Sscanf(line, "%s %d %x %x", &source, &k.an, &k.key, &k.mask)
		must(t, err)
		k.source, err = netip.ParseAddr(source)
		must(t, err)
		block, err := aes.NewCipher(k.key)
		must(t, err)
		k.gcm, err = cipher.NewGCM(block)
		must(t, err)
		keys = append(keys, k)
	}
	return keys
}

// An envelope is the parts of a sealed frame without a VLAN tag.
type envelope struct {
	source    netip.Addr
	an        byte
	counter   uint64
	iv        []byte // before the mask
	aad, text []byte
}

func unwrap(frame []byte) envelope {
	const udpBytes, tscBytes = 8, 8
	addresses, size, tssBytes, id := 26, 4, 12, 26 // over IPv4, the source address begins the IV
	if binary.BigEndian.Uint16(frame[12:]) == 0x86dd {
		addresses, size, tssBytes, id = 22, 16, 16, 66 // and over IPv6 the SSI
	}
	tss := addresses + 2*size + udpBytes
	text := tss + tssBytes
	tsc := frame[text-tscBytes : text]
	e := envelope{an: frame[tss] & 1, counter: binary.BigEndian.Uint64(tsc) & (1<<48 - 1),
		iv: slices.Concat(frame[id:id+4], tsc), aad: bytes.Clone(frame[addresses:text]), text: frame[text:]}
	e.source, _ = netip.AddrFromSlice(frame[addresses : addresses+size])
	clear(e.aad[2*size+udpBytes-2:][:2]) // the UDP checksum
	return e
}

// An audit takes captures, and fails on a frame that no logged key opens, on a key that is
// logged twice, and on a key and nonce that it has seen before.
type audit struct {
	keys   map[[32]byte]int // the frames that each has opened
	nonces map[keyAndNonce]bool
}

type keyAndNonce struct {
	key   [32]byte
	nonce [12]byte
}

func newAudit() *audit { return &audit{map[[32]byte]int{}, map[keyAndNonce]bool{}} }

func (a *audit) add(t testing.TB, log string, frames []record) {
	t.Helper()
	keys := readKeys(t, log)
	for i, k := range keys {
		if _, again := a.keys[[32]byte(k.key)]; again {
			t.Errorf("key %d, of %v, has been given to a card before", i, k.source)
		}
		a.keys[[32]byte(k.key)] = 0
	}
	likely := 0 // the key of the last frame is near that of the next
	for i, f := range frames {
		used, found := keyAndNonce{}, false
		e := unwrap(f.bytes)
		for try := 0; try < len(keys) && !found; try++ {
			at := (likely + try) % len(keys)
			if used, found = keys[at].open(e); found {
				likely = max(0, at-4)
			}
		}
		switch {
		case !found:
			t.Fatalf("no key opens frame %d: %.80x", i, f.bytes)
		case a.nonces[used]:
			t.Fatalf("frame %d, from %v with counter %d, repeats a key and nonce", i, e.source, e.counter)
		}
		a.nonces[used] = true
		a.keys[used.key]++
	}
}

func (k loggedKey) open(e envelope) (used keyAndNonce, ok bool) {
	if k.source != e.source || k.an != e.an {
		return used, false
	}
	used.key = [32]byte(k.key)
	subtle.XORBytes(used.nonce[:], e.iv, k.mask)
	_, err := k.gcm.Open(nil, used.nonce[:], e.text, e.aad)
	return used, err == nil
}

// keysUsed counts the keys that have opened a frame.
func (a *audit) keysUsed() (n int) {
	for _, frames := range a.keys {
		n += min(frames, 1)
	}
	return n
}
