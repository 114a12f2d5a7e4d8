// Package node is a FEP for programs that have no control channel. Its card meets others by introductions, a few
// datagrams after which each holds the other's keys and MAC address, and it rotates its own sealing key.
//
// All of that happens in [Node.Poll], for the sake of other cards too: a program that computes for long must have
// something else poll meanwhile. A Node, like its card, is not safe for concurrent use.
package node

import (
	"cmp"
	"crypto/rand"
	"encoding/hex"
	"errors"
	"io"
	"math"
	"net/netip"
	"time"

	"github.com/sirupsen/logrus"

	"github.com/uetnic/uetnic/host/internal/datagram"
	"github.com/uetnic/uetnic/host/internal/member"
	"github.com/uetnic/uetnic/host/uet"
	"github.com/uetnic/uetnic/internal/fep"
)

const never = time.Duration(math.MaxInt64)

// linkPolls, of 64 frames each, empty a full raw queue. A flood can hold Poll no longer.
const linkPolls = 64

type settings struct {
	job         uint32
	tss         bool
	secret      uet.Secret
	keyLog      io.WriteCloser // nil if there is none; the Node closes it
	packetLimit uint32         // 0 means the most
}

// A Node is an open card of a job.
type Node struct {
	settings
	card        *fep.Card
	port        datagram.Port
	ring        member.Keyring
	tagger      tagger
	fingerprint [8]byte
	log         logrus.FieldLogger
	closed      bool

	peers   map[netip.Addr]*peer
	known   []*peer       // the same, in the order met
	self    *peer         // its card opens its own packets too
	busy    []*peer       // those that may have a timer running
	nextDue time.Duration // no timer of theirs is sooner
	seeking bool          // one that is wanted waits for its next hop's MAC address

	challenges        [32]byte // the key from which they follow
	replies, refusals budget
	strangers         uint64 // greetings of another secret or job

	rotation
}

// start opens a card by open, and tells its neighbours.
func start(cfg settings, open func(uet.Config) (*fep.Card, error)) (*Node, error) {
	n := &Node{
		settings: cfg, peers: map[netip.Addr]*peer{}, nextDue: never,
		replies: budget{each: replyInterval, burst: replyBurst}, refusals: budget{each: refusalInterval, burst: refusalBurst},
	}
	if err := n.start(open); err != nil {
		return nil, errors.Join(err, n.Close())
	}
	return n, nil
}

func (n *Node) start(open func(uet.Config) (*fep.Card, error)) (err error) {
	_, _ = rand.Read(n.challenges[:]) // it never fails
	cfg := uet.Config{OnAlarm: n.alarm}
	if n.ring, n.tagger = newClearRing(), checksum; n.tss {
		if n.ring, err = member.NewKeyring(n.secret, n.job); err != nil {
			return err
		}
		cfg.Domain, cfg.KeyLog = uet.DomainConfig{Key: n.ring.Key().(uet.DomainKey), PacketLimit: n.packetLimit}, n.keyLog
		n.tagger = secretTagger(n.secret)
		_, _ = hex.Decode(n.fingerprint[:], []byte(n.secret.Fingerprint()))
	}
	if n.card, err = open(cfg); err != nil {
		return err
	}
	n.log = logrus.WithField("card", n.card.IP().String())
	n.port = datagram.Listen(n.card.Link, udpPort, n.card.Network().Classes.Control, n.take)
	n.self = n.add(n.card.IP())
	n.prove(n.self, n.card.MAC())
	if err := n.stepTo(0); err != nil {
		return err
	}
	return n.send(message{Kind: arrival, Life: n.ring.Life()}, netip.Addr{}, [6]byte{})
}

// alarm logs all that the Node does not see to itself.
func (n *Node) alarm(a uet.Alarm) {
	if a.Kind != uet.AlarmKeyWorn && n.log != nil {
		n.log.Warn(a.String())
	}
}

// Card returns the card. Its domain's keys are the Node's business.
func (n *Node) Card() *uet.Card { return n.card.Card }

// JobID returns the job's ID, for the card's endpoints.
func (n *Node) JobID() uint32 { return n.job }

// Simulated reports whether the card is one of `uetnic sim serve`.
func (n *Node) Simulated() bool { return n.card.Simulated }

// Poll answers ARP, pings and introductions, repeats its own, and rotates the sealing key. It does not wait, and while
// there is nothing to do it allocates nothing. Its error is about the card or the key log.
func (n *Node) Poll() (err error) {
	for i, more := 0, true; more && i < linkPolls; i++ {
		if more, err = n.port.Poll(); err != nil {
			return err
		}
	}
	now := n.card.Now()
	if now >= n.nextLook {
		err = n.rotate(now) // it may fail for good, and the peers' timers must still run
	}
	if now >= n.nextDue || n.seeking {
		err = cmp.Or(err, n.tendAll(now))
	}
	return err
}

// Close closes the card and the key log.
func (n *Node) Close() (err error) {
	if n.closed {
		return nil
	}
	if n.closed = true; n.card != nil {
		err = n.card.Close()
	}
	if n.keyLog != nil {
		err = cmp.Or(err, n.keyLog.Close())
	}
	return err
}

// A clearRing stands for the keys of a card without TSS.
type clearRing struct{ life member.Life }

func newClearRing() (r clearRing) {
	_, _ = rand.Read(r.life[:]) // it never fails
	return r
}

func (r clearRing) Life() member.Life                              { return r.life }
func (clearRing) Key() any                                         { return nil }
func (clearRing) Admit(any, netip.Addr, member.Life, uint64) error { return nil }
