package node

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"net/netip"
	"time"

	"github.com/uetnic/uetnic/host/internal/datagram"
	"github.com/uetnic/uetnic/host/internal/member"
	"github.com/uetnic/uetnic/host/uet"
	"github.com/uetnic/uetnic/internal/fep"
)

// What datagrams can make the card send. A reply is as long as what it answers.
const (
	replyInterval, replyBurst     = 50 * time.Microsecond, 8192
	refusalInterval, refusalBurst = 10 * time.Millisecond, 64
	strangersPerWarning           = 1000
)

// A budget allows one event in each interval, and a burst of them after a rest.
type budget struct {
	each   time.Duration
	burst  int
	fullAt time.Duration
}

func (b *budget) spend(now time.Duration) bool {
	fullAt := max(b.fullAt, now) + b.each
	if fullAt-now > time.Duration(b.burst)*b.each {
		return false
	}
	b.fullAt = fullAt
	return true
}

// challenge returns what ip must echo to show that it lives. It needs no memory of a stranger, and
// cannot be foreseen. Once a life has been admitted or doubted, no earlier challenge comes again.
func (n *Node) challenge(ip netip.Addr) nonce {
	var round uint64
	if p := n.peers[ip]; p != nil {
		round = p.round
	}
	mac := hmac.New(sha256.New, n.challenges[:])
	mac.Write(binary.BigEndian.AppendUint64(ip.AsSlice(), round))
	return nonce(mac.Sum(nil))
}

func (n *Node) send(m message, ip netip.Addr, mac [6]byte) error {
	m.Job, m.Fingerprint = n.job, n.fingerprint
	return n.port.Send(datagram.Datagram{IP: ip, MAC: mac, Payload: n.tagger.encode(m, n.card.IP(), ip)})
}

// greet tells ip how things stand. It asks for a reply only if something is missing.
func (n *Node) greet(ip netip.Addr, mac [6]byte, echo nonce, replies uint8) error {
	m := message{Kind: greeting, Replies: replies, Life: n.ring.Life(), Step: n.step, Challenge: n.challenge(ip), Echo: echo}
	if p := n.peers[ip]; p != nil {
		if m.HeldLife, m.HeldStep = p.life, p.held; p.noRoom != nil {
			m.NoRoom = 1
		}
	}
	return n.send(m, ip, mac)
}

// take handles a datagram from anyone.
func (n *Node) take(d datagram.Datagram) error {
	m, formed, authentic := n.tagger.decode(d.Payload, d.IP, n.card.IP())
	switch {
	case !formed || d.IP == n.card.IP() || !authentic && m.Fingerprint == n.fingerprint:
		return nil
	case m.Fingerprint != n.fingerprint || m.Job != n.job:
		return n.takeForeign(m, d)
	case m.Life == member.Life{}:
		return nil
	case m.Kind == greeting:
		return n.takeGreeting(m, d)
	case m.Kind == arrival:
		return n.takeArrival(m, d)
	}
	return nil
}

func (n *Node) takeGreeting(m message, d datagram.Datagram) error {
	p, challenge := n.peers[d.IP], n.challenge(d.IP)
	fresh := hmac.Equal(m.Echo[:], challenge[:])
	if fresh && p == nil && len(n.peers) < maxPeers {
		p = n.add(d.IP)
	}
	// The facts of one life only move forward, so those of the life that is admitted need not be fresh.
	believed := p != nil && (fresh || m.Life == p.life)
	if believed {
		n.believe(p, m, d.MAC, fresh)
	}
	if m.Replies == 0 || !n.replies.spend(n.card.Now()) {
		return nil
	}
	if believed && n.ready(p) && !n.behind(p) {
		return n.greet(d.IP, d.MAC, m.Challenge, 0)
	}
	return n.greet(d.IP, d.MAC, m.Challenge, m.Replies-1)
}

var errTheirTable = fmt.Errorf("%w: its card has no room for this one's keys; use consecutive addresses, fewer cards, or a core with more keys", uet.ErrFull)

func (n *Node) believe(p *peer, m message, mac [6]byte, fresh bool) {
	if m.Life != p.life {
		p.round++
		p.proven, p.holds, p.holdsStep = false, false, 0
	}
	if fresh && !p.proven {
		n.prove(p, mac)
	}
	n.follow(p, m.Life, m.Step)
	if m.HeldLife == n.ring.Life() && m.HeldStep <= n.step {
		p.holds, p.holdsStep = true, max(p.holdsStep, m.HeldStep)
	}
	if p.refused = nil; m.NoRoom != 0 {
		p.refused = errTheirTable
	}
	if p.wanted = p.wanted && !n.ready(p); n.behind(p) && p.sendAt == never {
		p.pause = firstPauseTrips * n.card.Timing().BaseRoundTrip()
		p.sendAt = n.card.Now() + p.pause
		n.watch(p)
	}
	n.noteProgress()
}

// prove takes the MAC address only from the first answer to a challenge, since no tag covers it.
func (n *Node) prove(p *peer, mac [6]byte) {
	p.proven, p.mac, p.seeking = true, mac, false
	member.Meet(n.card.Card, p.ip, mac)
}

// takeArrival greets a card that was known in another life, or is wanted. An arrival may be a replay, so it changes no key.
func (n *Node) takeArrival(m message, d datagram.Datagram) error {
	p := n.peers[d.IP]
	if p == nil || m.Life == p.life || !n.replies.spend(n.card.Now()) {
		return nil
	}
	if n.Forget(d.IP); !p.wanted {
		n.want(p)
	}
	return n.greet(d.IP, d.MAC, nonce{}, mostReplies)
}

// takeForeign handles a message of another secret or job. Nothing authenticates the former.
func (n *Node) takeForeign(m message, d datagram.Datagram) error {
	switch p := n.peers[d.IP]; {
	case m.Kind == refusal && p != nil && m.Echo == n.challenge(d.IP):
		p.refused = n.difference(m)
	case m.Kind == greeting && n.refusals.spend(n.card.Now()):
		if n.strangers++; n.strangers%strangersPerWarning == 1 {
			n.log.Warnf("refused a greeting from %v: %v", d.IP, n.difference(m))
		}
		return n.send(message{Kind: refusal, Echo: m.Challenge}, d.IP, d.MAC)
	}
	return nil
}

// difference says what keeps this card and the sender of a foreign message apart.
func (n *Node) difference(m message) error {
	switch {
	case m.Fingerprint == n.fingerprint:
		return fmt.Errorf("it is in job %d, and this process in job %d: give both the same %s", m.Job, n.job, fep.JobVariable)
	case !n.tss:
		return errors.New("it says that it uses TSS, and this card does not: give both FEP files the same tss")
	case m.Fingerprint == [8]byte{}:
		return errors.New("it says that it does not use TSS, and this card does: give both FEP files the same tss")
	}
	return fmt.Errorf("it says that it has another secret, whose fingerprint is %x, and this one's is %x: give both the same file in %s",
		m.Fingerprint, n.fingerprint, fep.SecretVariable)
}
