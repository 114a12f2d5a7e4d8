package node

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/binary"
	"net/netip"
	"slices"

	"github.com/uetnic/uetnic/host/internal/member"
	"github.com/uetnic/uetnic/host/uet"
	"github.com/uetnic/uetnic/internal/secrettag"
)

// udpPort is the source and the destination of every message. docs/keys.md has the format.
const udpPort = 4794

const (
	magic        = "uetnic\x00\x01" // it ends with the version
	bodyBytes    = 136
	messageBytes = bodyBytes + sha256.Size
)

// The kinds of message.
const (
	greeting = iota + 1 // the sender's keys, and what it holds of the receiver's
	refusal             // the answer to a greeting of another secret or job
	arrival             // to all on the Ethernet: the sender has just been opened
)

// mostReplies is how many messages may follow a greeting that a timer sent.
const mostReplies = 3

// A step says which of a card's generations its peers must open: 2g while it seals with g, and 2g + 1 once g + 1 is to follow.
type step uint64

const lastStep = 1<<63 - 1

func (s step) sealing() uint64 { return uint64(s) / 2 }
func (s step) newest() uint64  { return uint64(s+1) / 2 }

// covers reports whether a card that holds the keys of s opens the packets of one that has got to now.
func (s step) covers(now step) bool { return s.newest() >= now.sealing() }

type nonce [16]byte

// A message is the body of a datagram, field by field.
type message struct {
	Magic   [8]byte
	Kind    uint8
	Replies uint8 // that may still follow; 0 wants none
	NoRoom  uint8 // 1 if the sender's card could not take the receiver's keys
	_       uint8
	Job     uint32

	Fingerprint [8]byte // of the secret; zero without TSS

	Life member.Life
	Step step

	HeldLife member.Life // of the receiver; zero if the sender holds none of its keys
	HeldStep step

	Challenge, Echo nonce
}

// A tagger authenticates bytes.
type tagger func([]byte) []byte

func secretTagger(secret uet.Secret) tagger {
	return func(b []byte) []byte { return secrettag.Of(secret, "introduction", b) }
}

// checksum is the tagger of a card without TSS. Anyone can make its tags.
func checksum(b []byte) []byte {
	sum := sha256.Sum256(b)
	return sum[:]
}

// tag covers both addresses, so that a message serves no other pair of cards, nor the way back.
func (t tagger) tag(from, to netip.Addr, body []byte) []byte {
	source, destination := from.As16(), to.As16()
	return t(slices.Concat(source[:], destination[:], body))
}

// encode returns the payload. An arrival goes to the zero Addr.
func (t tagger) encode(m message, from, to netip.Addr) []byte {
	copy(m.Magic[:], magic)
	body, _ := binary.Append(make([]byte, 0, messageBytes), binary.BigEndian, m) // it refuses only what has no fixed size
	return append(body, t.tag(from, to, body)...)
}

// decode reports whether the payload is a message at all, and whether its tag is right.
func (t tagger) decode(payload []byte, from, to netip.Addr) (m message, formed, authentic bool) {
	if len(payload) != messageBytes || string(payload[:len(magic)]) != magic {
		return m, false, false
	}
	_, err := binary.Decode(payload, binary.BigEndian, &m)
	if err != nil || m.Kind < greeting || m.Kind > arrival || m.Replies > mostReplies || m.NoRoom > 1 || max(m.Step, m.HeldStep) > lastStep {
		return m, false, false
	}
	if m.Kind == arrival {
		to = netip.Addr{}
	}
	return m, true, hmac.Equal(payload[bodyBytes:], t.tag(from, to, payload[:bodyBytes]))
}
